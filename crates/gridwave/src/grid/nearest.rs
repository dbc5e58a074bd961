//! Straight lines between cells: whether one is clear, and which cells are nearest whatever lies between.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Grid;
use crate::error::{LARGEST, check_range};
use crate::graph::{Graph, Layout, Metric, SIDE, sides_differ};
use crate::memory::push;
use crate::{Cell, Hex, Moves, Result, TOLERANCE};

/// Squared distances that differ by less than this share are a tie. This absorbs the rounding on oblong cells.
const TIE: f64 = 1e-13;

/// The distance between two lines of hexagons, in cell sizes. It is √3 ÷ 2.
pub(super) const HEX_PITCH: f64 = 0.866_025_403_784_438_6;

/// A cell's centre as its layer, row and column. For a shifted hexagon, one of them ends in a half.
pub(crate) type Point = [f64; 3];

impl Grid {
    /// Whether a square one cell wide can slide straight from one centre to another without overlapping
    /// a wall, or a fence that can't be crossed one way or the other. It cannot from or to a cell that is off the map, nor from one layer to another.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["....", "...#", "...."])?;
    /// assert!(grid.is_clear((0, 0), (2, 2)) && !grid.is_clear((0, 0), (2, 3)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn is_clear(&self, from: Cell, to: Cell) -> bool {
        let is_on_one_floor =
            self.is_open(from) && self.is_open(to) && self.position(from).0 == self.position(to).0;
        is_on_one_floor && self.terrain().is_clear(from, to) && !self.terrain().is_fenced(from, to)
    }

    /// The open cell nearest to a cell of the map, if one is `within` that distance: a straight line
    /// between centres, in the unit of the cell size. On a tie it is the first in row order. An open
    /// cell snaps to itself. On a stack a cell stays in its layer, unless the [moves](Grid::with_moves) are those of voxels.
    ///
    /// Queries do this themselves for their `snap` option, as [`Grid::snap_onto`] says.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["###..."])?;
    /// assert_eq!(grid.snap((0, 1), 1.5)?, None);
    /// assert_eq!(grid.snap((0, 1), 2.0)?, Some((0, 3)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn snap(&self, cell: Cell, within: f64) -> Result<Option<Cell>> {
        self.snap_onto(self, cell, within)
    }

    /// [`Grid::snap`] onto `walkable`, which is this map as a wider walker sees it. A cell that is open
    /// here never moves across a wall: it moves through open cells, each farther from it than the last.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let grid = Grid::from_rows(&["...#.#..."])?;
    /// let walkable = grid.with_clearance(1.0)?;
    /// assert_eq!(grid.snap_onto(&walkable, (0, 2), 5.0)?, Some((0, 1)));
    /// assert_eq!(grid.snap_onto(&walkable, (0, 4), 5.0)?, None);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn snap_onto(&self, walkable: &Self, cell: Cell, within: f64) -> Result<Option<Cell>> {
        check_snap(within)?;
        self.check_on_map("cell", cell)?;
        walkable.check_on_map("cell", cell)?;
        if walkable.is_open(cell) {
            return Ok(Some(cell));
        }
        let mut nearest = Nearest::new(walkable, self.lattice(), cell, within * (1.0 + TOLERANCE));
        match self.is_open(cell) {
            true => nearest.walk_outward(self, cell, walkable)?,
            false => nearest.look_around(walkable, cell, false)?,
        }
        Ok(nearest.cells.into_iter().min())
    }
}

/// A side of a cell divided by its height. It is exactly 1 if they differ only by rounding.
pub(super) fn in_heights(side: f64, height: f64) -> f64 {
    match sides_differ(side, height) {
        true => side / height,
        false => 1.0,
    }
}

/// The square of the length of a line that takes so many steps of a given length along each axis.
#[inline]
pub(crate) fn squared_length(gaps: [f64; 3], steps: [f64; 3]) -> f64 {
    let [deep, down, across] = [0, 1, 2].map(|axis| gaps[axis] * steps[axis]);
    deep * deep + down * down + across * across
}

pub(crate) fn check_snap(within: f64) -> Result<()> {
    match within {
        f64::INFINITY => Ok(()),
        _ => check_range("snap", within, 0.0, LARGEST),
    }
}

/// The nearest of the cells that have been offered, with all that tie.
pub(crate) struct Nearest {
    pub cells: Vec<Cell>,
    /// The square of their distance, in cell heights. Before any is found, it is that of the search radius.
    square: f64,
    /// The length of a step along each axis, in cell heights.
    pub steps: [f64; 3],
    moves: Moves,
    layout: Layout,
}

impl Nearest {
    /// On a map in degrees, all cells count as large as those in the row of `near`.
    pub fn new(grid: &Grid, moves: Moves, near: Cell, within: f64) -> Self {
        let (layout, degrees) = (grid.terrain().layout, grid.terrain().degrees.as_ref());
        let (height, width) =
            degrees.map_or(grid.meta.cell_size, |degrees| degrees.cell_size(near.0));
        let (down, across) = match moves.hex_layout() {
            Some(hex) if hex.shifts_rows() => (HEX_PITCH, 1.0),
            Some(_) => (1.0, HEX_PITCH),
            None => (1.0, in_heights(width, height)),
        };
        let deep = match moves.joins_layers() {
            true => in_heights(grid.cell_depth(), height),
            // A step longer than a floor's diagonal makes every cell of a floor nearer than any of the next.
            false => layout.layer_rows() as f64 * down + layout.cols as f64 * across,
        };
        Self {
            cells: Vec::new(),
            square: (within / height) * (within / height),
            steps: [deep, down, across],
            moves,
            layout,
        }
    }

    #[inline]
    pub fn point(&self, cell: Cell) -> Point {
        let [layer, row, col] = self.layout.position(cell);
        let half = |hex: Hex, line| if hex.shifts(line) { 0.5 } else { 0.0 };
        let (down, right) = match self.moves.hex_layout() {
            Some(hex) if hex.shifts_rows() => (0.0, half(hex, row)),
            Some(hex) => (half(hex, col), 0.0),
            None => (0.0, 0.0),
        };
        [layer as f64, row as f64 + down, col as f64 + right]
    }

    /// The square of the distance across so many layers, rows and columns, in cell heights.
    #[inline]
    fn square(&self, gaps: [f64; 3]) -> f64 {
        squared_length(gaps, self.steps)
    }

    /// The square of the greatest distance at which a cell would still be among the nearest.
    #[inline]
    pub fn limit(&self) -> f64 {
        self.square * (1.0 + TIE)
    }

    #[inline]
    pub fn admits(&self, square: f64) -> bool {
        square <= self.limit()
    }

    pub fn offer(&mut self, cell: Cell, square: f64) -> Result<()> {
        if square < self.square * (1.0 - TIE) {
            self.cells.clear();
            self.square = square;
        }
        match self.admits(square) {
            true => push(&mut self.cells, cell),
            false => Ok(()),
        }
    }

    /// The square of the distance from a point to a cell.
    fn square_to(&self, from: Point, cell: Cell) -> f64 {
        let to = self.point(cell);
        self.square([0, 1, 2].map(|axis| to[axis] - from[axis]))
    }

    /// Whether all cells that are at least so many layers, rows and columns away are too far to be among the nearest.
    fn is_too_far(&self, gaps: [usize; 3]) -> bool {
        let lean = self.moves.hex_layout().map_or(0.0, |_| 0.5);
        !self.admits(self.square(gaps.map(|gap| (gap as f64 - lean).max(0.0))))
    }

    /// Offers the open cells around `centre`, and with `or_breakable` the breakable walls too. Unless they are voxels, it stays in one layer.
    pub fn look_around(&mut self, grid: &Grid, centre: Cell, or_breakable: bool) -> Result<()> {
        let (layout, terrain) = (self.layout, grid.terrain());
        debug_assert!(layout.contains(centre));
        let [layer, row, col] = layout.position(centre);
        let layers = match self.moves.joins_layers() {
            true => 0..layout.layers(),
            false => layer..layer + 1,
        };
        let counts = |cell| !terrain.is_wall(cell) || or_breakable && !terrain.is_solid(cell);
        for (deep, layer) in outward(layer, layers) {
            if self.is_too_far([deep, 0, 0]) {
                break;
            }
            let top = layer * layout.layer_rows();
            for (down, rows) in tiles_outward(row, layout.layer_rows()) {
                if self.is_too_far([deep, down, 0]) {
                    break;
                }
                for (across, cols) in tiles_outward(col, layout.cols) {
                    let tile = layout.tile_cell((top + rows.start, cols.start)).tile;
                    if self.is_too_far([deep, down, across]) {
                        break;
                    } else if or_breakable || terrain.walls[tile] != [u16::MAX; SIDE] {
                        self.look_in(centre, layer, [rows.clone(), cols], counts)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Offers the cells in some rows and columns of a layer for which `counts` holds.
    fn look_in(
        &mut self,
        centre: Cell,
        layer: usize,
        [rows, cols]: [Range<usize>; 2],
        counts: impl Fn(Cell) -> bool,
    ) -> Result<()> {
        let ([own_layer, row, col], from) = (self.layout.position(centre), self.point(centre));
        let deep = layer.abs_diff(own_layer);
        for (down, row) in outward(row, rows) {
            if self.is_too_far([deep, down, 0]) {
                break;
            }
            for (across, col) in outward(col, cols.clone()) {
                let cell = (layer * self.layout.layer_rows() + row, col);
                if self.is_too_far([deep, down, across]) {
                    break;
                } else if counts(cell) {
                    self.offer(cell, self.square_to(from, cell))?;
                }
            }
        }
        Ok(())
    }

    /// Offers the open cells of `walkable` that can be reached on `grid` by steps that all lead away from `centre`.
    fn walk_outward(&mut self, grid: &Grid, centre: Cell, walkable: &Grid) -> Result<()> {
        let steps = match self.moves.hex_layout() {
            Some(hex) => Moves::hex(hex),
            None if self.moves.joins_layers() => Moves::SIX,
            None => Moves::FOUR,
        };
        let graph = Graph::new(
            grid.terrain(),
            Metric::lengths(steps, [1.0; 3])?.on_map(grid.terrain(), false),
        );
        let (from, mut last) = (self.point(centre), None);
        // Floats that are not negative sort as their bits do. A cell that was pushed twice is popped twice in a row.
        let mut waiting = BinaryHeap::from([Reverse((0, centre))]);
        while let Some(Reverse((bits, cell))) = waiting.pop() {
            let square = f64::from_bits(bits);
            if !self.admits(square) {
                break;
            } else if last.replace(cell) == Some(cell) {
                continue;
            } else if walkable.is_open(cell) {
                self.offer(cell, square)?;
            }
            for &offset in graph.metric.stencil.walks() {
                let next = graph.weighted_successor(cell, offset).map(|step| step.to);
                // Snapping crosses no seam.
                let next = next.filter(|_| !self.layout.crosses_edge(cell, offset));
                let away = next.map(|next| (self.square_to(from, next), next));
                if let Some((farther, next)) = away.filter(|away| away.0 > square * (1.0 + TIE)) {
                    waiting.push(Reverse((farther.to_bits(), next)));
                }
            }
        }
        Ok(())
    }
}

/// Each number of a range as `(its distance from middle, the number)`, the nearest first.
fn outward(middle: usize, range: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let first = middle.clamp(range.start, range.end - 1);
    let gaps = 0..(first + 1 - range.start).max(range.end - first);
    let both_sides = gaps.flat_map(move |gap| [first.wrapping_sub(gap), first + gap]);
    let within = both_sides.skip(1).filter(move |at| range.contains(at));
    within.map(move |at| (at.abs_diff(middle), at))
}

/// The tiles along a line of `len` cells, outward from the cell `middle`. Each comes as a lower bound on the
/// distance to it and to all later tiles, and its range of cells.
fn tiles_outward(middle: usize, len: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let near_side = (middle % SIDE).min(SIDE - 1 - middle % SIDE);
    outward(middle / SIDE, 0..len.div_ceil(SIDE)).map(move |(tiles, tile)| {
        let gap = (tiles * SIDE + near_side + 1).saturating_sub(SIDE);
        (gap, tile * SIDE..len.min((tile + 1) * SIDE))
    })
}
