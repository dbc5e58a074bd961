//! Telling the ground on which jump points are too many to pay.

use crate::Cell;
use crate::graph::{Bits, Graph, SIDE, open_count};

/// With more corners than this to a tile, sweeping it is quicker than turning at each of them.
const MOST_CORNERS: u32 = 32;

/// Whether the tiles of some cells have `margin` times more corners than pays. Narrow corridors
/// never do, since sweeps gain nothing in them.
pub(super) fn is_rough(graph: &Graph, cells: impl Iterator<Item = Cell>, margin: u32) -> bool {
    let (terrain, layout) = (graph.terrain, graph.terrain.layout);
    let (mut tiles, mut open, mut corners, mut clearings) = (0, 0, 0, 0);
    for cell in cells.filter(|&cell| layout.contains(cell)) {
        let walls = &terrain.walls[layout.tile_cell(cell).tile];
        let squares = count_squares(walls);
        (corners, clearings) = (corners + squares.0, clearings + squares.1);
        (tiles, open) = (tiles + 1, open + open_count(walls) as u32);
    }
    // Sweeps with four moves are so cheap that they also win in caves, where the way winds a lot.
    let is_cave =
        !graph.metric.stencil.has_diagonals() && 2 * margin * open < tiles * (SIDE * SIDE) as u32;
    (corners > margin * MOST_CORNERS * tiles || is_cave) && clearings > tiles
}

/// How many 2 × 2 squares of a tile hold one wall, and how many hold none.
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
