//! The cells that are nearest in a straight line, whatever lies between.

use super::Grid;
use crate::error::{LARGEST, check_range};
use crate::memory::push;
use crate::{Cell, Result, TOLERANCE};

/// Squares of distances this close, relatively, are a tie. Only those on oblong cells are rounded.
const TIE: f64 = 1e-13;

impl Grid {
    /// The open cell nearest to a cell of the map, if one is `within` that distance: a straight line
    /// between centres, in the unit of the cell size. On a tie it is the first in row order. An open
    /// cell snaps to itself.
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
        check_snap(within)?;
        self.check_on_map("cell", cell)?;
        if self.is_open(cell) {
            return Ok(Some(cell));
        }
        let mut nearest = Nearest::new(self, within * (1.0 + TOLERANCE));
        nearest.look_around(self, cell, |cell| self.is_open(cell))?;
        Ok(nearest.cells.into_iter().min())
    }

    /// A cell's width, in heights.
    pub(super) fn aspect(&self) -> f64 {
        let (height, width) = self.cell_size;
        let is_oblong = (height - width).abs() > TOLERANCE * height.max(width);
        if is_oblong { width / height } else { 1.0 }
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
    aspect: f64,
}

impl Nearest {
    pub fn new(grid: &Grid, within: f64) -> Self {
        let heights = within / grid.cell_size.0;
        Self {
            cells: Vec::new(),
            square: heights * heights,
            aspect: grid.aspect(),
        }
    }

    /// The square of the distance across so many rows and columns, in cell heights.
    #[inline]
    pub fn square(&self, rows: usize, cols: usize) -> f64 {
        let (down, across) = (rows as f64, cols as f64 * self.aspect);
        down * down + across * across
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

    /// Offers the cells around `centre` that `count`, from the nearest rows and columns outward.
    pub fn look_around(
        &mut self,
        grid: &Grid,
        centre @ (row, col): Cell,
        counts: impl Fn(Cell) -> bool,
    ) -> Result<()> {
        let layout = grid.terrain().layout;
        debug_assert!(layout.contains(centre));
        let either_side = |at: usize, gap: usize| {
            [at.wrapping_sub(gap), at + gap]
                .into_iter()
                .take(1 + gap.min(1))
        };
        for down in 0..(row + 1).max(layout.rows - row) {
            if !self.admits(self.square(down, 0)) {
                break;
            }
            for across in 0..(col + 1).max(layout.cols - col) {
                let square = self.square(down, across);
                if !self.admits(square) {
                    break;
                }
                for row in either_side(row, down) {
                    for cell in either_side(col, across).map(|col| (row, col)) {
                        if layout.contains(cell) && counts(cell) {
                            self.offer(cell, square)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
