//! Recognising maps whose walls have so many corners that jump point search is slower than a wave.

use fearless_simd::Level;

use crate::Cell;
use crate::graph::{Bits, Graph, SIDE, open_count};
use crate::simd::with_simd;

/// With more corners than this to a tile, sweeping it is quicker than turning at each of them.
const MOST_CORNERS: u32 = 32;

/// What some tiles hold, in all.
#[derive(Default)]
pub(super) struct Walls {
    tiles: u32,
    open: u32,
    corners: u32,
    clearings: u32,
    has_diagonals: bool,
}

impl Walls {
    /// Samples the tiles of some cells.
    pub fn at(graph: &Graph, cells: impl Iterator<Item = Cell>) -> Self {
        let (terrain, layout, mut sum) = (graph.terrain, graph.terrain.layout, Self::default());
        // Counting bits takes one instruction with AVX2, and a dozen without.
        with_simd!(Level::new(), _simd => for cell in cells.filter(|&cell| layout.contains(cell)) {
            let walls = &terrain.walls[layout.tile_cell(cell).tile];
            let (corners, clearings) = count_squares(walls);
            (sum.corners, sum.clearings) = (sum.corners + corners, sum.clearings + clearings);
            (sum.tiles, sum.open) = (sum.tiles + 1, sum.open + open_count(walls) as u32);
        });
        sum.has_diagonals = graph.metric.stencil.has_diagonals();
        sum
    }

    /// Samples a cell's tile and those beside it.
    pub fn around(graph: &Graph, (row, col): Cell) -> Self {
        let beside = |middle: usize, at: usize| (middle + at * SIDE).wrapping_sub(SIDE);
        Self::at(
            graph,
            (0..9).map(|at| (beside(row, at / 3), beside(col, at % 3))),
        )
    }

    /// Whether the ways are one cell wide, so that sweeps gain nothing.
    pub fn are_corridors(&self) -> bool {
        self.clearings <= self.tiles
    }

    /// Whether there are walls, and they are mostly more than specks.
    pub fn are_long(&self) -> bool {
        3 * self.corners + self.open < self.tiles * (SIDE * SIDE) as u32
    }

    /// Whether sweeps would be quicker, by a `margin` from 1 up.
    pub fn are_rough(&self, margin: u32) -> bool {
        // Sweeps with four moves are so cheap that they also win in caves, where the way winds a lot.
        let is_cave =
            !self.has_diagonals && 2 * margin * self.open < self.tiles * (SIDE * SIDE) as u32;
        (self.corners > margin * MOST_CORNERS * self.tiles || is_cave) && !self.are_corridors()
    }
}

/// How many 2 × 2 squares of a tile hold one wall, and how many hold none.
#[inline(always)]
fn count_squares(walls: &Bits) -> (u32, u32) {
    let word = |row: usize| {
        bytemuck::pod_read_unaligned::<u64>(bytemuck::cast_slice(&walls[row..row + 4]))
    };
    let (mut corners, mut clearings) = (0, 0);
    // A word holds four rows, so the last overlaps the one before it by a row.
    for (row, lanes) in [
        (0, EACH_ROW),
        (4, EACH_ROW),
        (8, EACH_ROW),
        (11, EACH_ROW << 16),
    ] {
        let (a, b, c, d) = (word(row), word(row) >> 1, word(row + 1), word(row + 1) >> 1);
        corners += ((a ^ b ^ c ^ d) & !(a & b | c & d) & lanes).count_ones();
        clearings += (!(a | b | c | d) & lanes).count_ones();
    }
    (corners, clearings)
}

/// All but the last column, in each of a word's four rows.
const EACH_ROW: u64 = 0x7FFF_7FFF_7FFF_7FFF;
