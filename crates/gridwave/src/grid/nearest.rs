//! Straight lines between cells: whether one is clear, and which cells are nearest whatever lies between.

use std::ops::Range;

use super::Grid;
use crate::error::{LARGEST, check_range};
use crate::graph::{Layout, sides_differ};
use crate::memory::push;
use crate::{Cell, Hex, Moves, Result, TOLERANCE};

/// Squares of distances this close, relatively, are a tie. Only those on oblong cells are rounded.
const TIE: f64 = 1e-13;

/// The distance between two lines of hexagons, in cell sizes. It is √3 ÷ 2.
pub(super) const HEX_PITCH: f64 = 0.866_025_403_784_438_6;

/// A place, as its layer, row and column. A shifted hexagon's has a half in it.
pub(crate) type Point = [f64; 3];

impl Grid {
    /// Whether a square one cell wide can slide straight from one centre to another without overlapping
    /// a wall. It cannot from or to a cell that is off the map, nor from one layer to another.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["....", "...#", "...."])?;
    /// assert!(grid.is_clear((0, 0), (2, 2)) && !grid.is_clear((0, 0), (2, 3)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn is_clear(&self, from: Cell, to: Cell) -> bool {
        let is_on_one_floor =
            self.is_open(from) && self.is_open(to) && self.position(from).0 == self.position(to).0;
        is_on_one_floor && self.terrain().is_clear(from, to)
    }

    /// The open cell nearest to a cell of the map, if one is `within` that distance: a straight line
    /// between centres, in the unit of the cell size. On a tie it is the first in row order. An open
    /// cell snaps to itself, and on a stack a cell stays in its layer.
    ///
    /// Queries do this themselves for their `snap` option, on the map that the walker sees.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["###..."])?;
    /// assert_eq!(grid.snap((0, 1), 1.5)?, None);
    /// assert_eq!(grid.snap((0, 1), 2.0)?, Some((0, 3)));
    /// assert_eq!(grid.with_clearance(1.0)?.snap((0, 3), 2.0)?, Some((0, 4)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn snap(&self, cell: Cell, within: f64) -> Result<Option<Cell>> {
        self.snap_for(Moves::FOUR, cell, within)
    }

    /// [`Grid::snap`] for a walker with these moves: across layers for voxels, and between the true centres for hexagons.
    pub fn snap_for(&self, moves: Moves, cell: Cell, within: f64) -> Result<Option<Cell>> {
        check_snap(within)?;
        self.check_on_map("cell", cell)?;
        if self.is_open(cell) {
            return Ok(Some(cell));
        }
        let mut nearest = Nearest::new(self, moves, cell, within * (1.0 + TOLERANCE));
        nearest.look_around(cell, |cell| self.is_open(cell))?;
        Ok(nearest.cells.into_iter().min())
    }
}

/// One side of a cell in heights, which is exactly 1 if the two are as good as equal.
pub(super) fn in_heights(side: f64, height: f64) -> f64 {
    if sides_differ(side, height) {
        side / height
    } else {
        1.0
    }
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
    /// The square of their distance, in cell heights. Until there is one, it is the most allowed.
    square: f64,
    /// The length of a step along each axis, in cell heights.
    steps: [f64; 3],
    moves: Moves,
    layout: Layout,
}

impl Nearest {
    /// On a map in degrees, cells are as large as those `near` this one.
    pub fn new(grid: &Grid, moves: Moves, near: Cell, within: f64) -> Self {
        let (layout, degrees) = (grid.terrain().layout, grid.terrain().degrees.as_ref());
        let (height, width) = degrees.map_or(grid.cell_size, |degrees| degrees.cell_size(near.0));
        let (down, across) = match moves.hex_layout() {
            Some(hex) if hex.shifts_rows() => (HEX_PITCH, 1.0),
            Some(_) => (1.0, HEX_PITCH),
            None => (1.0, in_heights(width, height)),
        };
        let deep = match moves.joins_layers() {
            true => in_heights(grid.cell_depth(), height),
            // Any cell of a floor is nearer than one of the next.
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
    pub fn square(&self, gaps: [f64; 3]) -> f64 {
        let [deep, down, across] = [0, 1, 2].map(|axis| gaps[axis] * self.steps[axis]);
        deep * deep + down * down + across * across
    }

    /// Whether a cell so far away would count.
    #[inline]
    pub fn admits(&self, square: f64) -> bool {
        square <= self.square * (1.0 + TIE)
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

    /// Offers the cells around `centre` that `count`, from the nearest outward. It stays on one floor.
    pub fn look_around(&mut self, centre: Cell, counts: impl Fn(Cell) -> bool) -> Result<()> {
        let (layout, from) = (self.layout, self.point(centre));
        debug_assert!(layout.contains(centre));
        let [layer, row, col] = layout.position(centre);
        let layers = if self.moves.joins_layers() {
            0..layout.layers()
        } else {
            layer..layer + 1
        };
        let lean = if self.moves.hex_layout().is_some() {
            0.5
        } else {
            0.0
        };
        let is_too_far = |nearest: &Self, gaps: [usize; 3]| {
            !nearest.admits(nearest.square(gaps.map(|gap| (gap as f64 - lean).max(0.0))))
        };
        for (deep, layer) in outward(layer, layers) {
            if is_too_far(self, [deep, 0, 0]) {
                break;
            }
            for (down, row) in outward(row, 0..layout.layer_rows()) {
                if is_too_far(self, [deep, down, 0]) {
                    break;
                }
                for (across, col) in outward(col, 0..layout.cols) {
                    let cell = (layer * layout.layer_rows() + row, col);
                    if is_too_far(self, [deep, down, across]) {
                        break;
                    } else if counts(cell) {
                        let to = self.point(cell);
                        self.offer(
                            cell,
                            self.square([0, 1, 2].map(|axis| to[axis] - from[axis])),
                        )?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The numbers of a range, each after its distance from `middle`, the nearest first.
fn outward(middle: usize, range: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let gaps = 0..(middle + 1 - range.start).max(range.end - middle);
    let both_sides =
        gaps.flat_map(move |gap| [(gap, middle.wrapping_sub(gap)), (gap, middle + gap)]);
    both_sides.skip(1).filter(move |(_, at)| range.contains(at))
}
