//! Shutting the openings that are too narrow for anyone: the cracks of a drawing.
//!
//! An opening is narrowest on a line from one wall's corner to another wall, such that the circle with that
//! line as its diameter holds no wall. Only those lines are made walls, so the nooks and corners of a room stay
//! open.

use std::ops::Range;

use super::{Bitmap, Edit, Grid, Runs};
use crate::error::{LARGEST, check_range};
use crate::memory::extend;
use crate::plan::Features;
use crate::{Cell, Moves, Result, TOLERANCE};

/// Such a circle always touches two walls, so it may overlap a wall by this share of its radius.
const GRAZE: f64 = 1e-6;

impl Grid {
    /// The map with a line of wall across each opening that is narrower than `width`, in the unit of the
    /// cell size. Unlike a [clearance](Grid::with_clearance), it leaves all other distances as they are.
    /// The map's edge is no wall.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let plan = Grid::from_rows(&[".......", "#.##..#", "......."])?.with_min_gap(2.0)?;
    /// assert!(!plan.is_open((1, 1)) && plan.is_open((1, 4)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_min_gap(&self, width: f64) -> Result<Self> {
        let mut shut = self.clone();
        shut.edit(self.gaps(width)?.into_iter().map(|cell| (cell, Edit::Wall)))?;
        Ok(shut)
    }

    /// The open cells that [`Grid::with_min_gap`] shuts. Some are listed twice.
    pub(crate) fn gaps(&self, width: f64) -> Result<Vec<Cell>> {
        check_range("min_gap", width, 0.0, LARGEST)?;
        let (width, mut cells) = (width * (1.0 - TOLERANCE), Vec::new());
        if width <= self.meta.cell_size.0.min(self.meta.cell_size.1) {
            return Ok(cells);
        }
        Features::MIN_GAP.check(self, Moves::FOUR)?;
        let runs = Bitmap::of_walls(self.terrain())?.runs()?;
        let walls = Walls { grid: self, runs };
        for (_, row, cols) in walls.runs.iter() {
            for (col, right) in [(cols.start, -1), (cols.end - 1, 1)] {
                for down in [-1, 1] {
                    walls.bridge((row, col), (down, right), width, &mut cells)?;
                }
            }
        }
        Ok(cells)
    }
}

struct Walls<'a> {
    grid: &'a Grid,
    runs: Runs,
}

impl Walls<'_> {
    /// How many columns from a cell the first wall is, to the right (1) or to the left (-1).
    fn next(&self, (row, col): Cell, right: isize) -> Option<usize> {
        let at = self.runs.first_past((row, col));
        let cols = |run| {
            self.runs
                .in_row(row)
                .contains(&run)
                .then(|| self.runs.cols(run))
        };
        match cols(at) {
            Some(run) if run.start <= col => Some(0),
            after if right > 0 => Some(after?.start - col),
            _ => Some(col + 1 - cols(at.checked_sub(1)?)?.end),
        }
    }

    /// Lists the cells across each narrow opening that starts at one corner of a wall's cell.
    fn bridge(
        &self,
        wall: Cell,
        (down, right): (isize, isize),
        width: f64,
        cells: &mut Vec<Cell>,
    ) -> Result<()> {
        let (grid, (tall, wide)) = (self.grid, self.grid.meta.cell_size);
        let floor = grid.terrain().layout.layer_around(wall.0);
        let at = |rows: usize, cols: usize| {
            let row = wall.0.wrapping_add_signed(down * rows as isize);
            (row, wall.1.wrapping_add_signed(right * cols as isize))
        };
        let around = [at(1, 0), at(0, 1), at(1, 1)];
        if !floor.contains(&at(1, 0).0) || !around.iter().all(|&cell| grid.is_open(cell)) {
            return Ok(());
        }
        let corner =
            [(wall.0, down), (wall.1, right)].map(|(at, way)| at as f64 + 0.5 + way as f64 / 2.0);
        // Each row offers its first wall. One that is farther on both axes than an earlier one is hidden behind
        // that.
        let mut least_run = usize::MAX;
        for rows in (0..).take_while(|&rows| floor.contains(&at(rows, 0).0)) {
            let (rise, skipped) = (rows.saturating_sub(1), usize::from(rows == 0));
            if rise as f64 * tall >= width || least_run == 0 {
                break;
            }
            let cols = self
                .next(at(rows, skipped), right)
                .map(|cols| cols + skipped);
            let Some(cols) = cols.filter(|cols| cols.saturating_sub(1) < least_run) else {
                continue;
            };
            least_run = cols.saturating_sub(1);
            let (rise, run) = (rise as f64, least_run as f64);
            let gap = ((rise * tall).powi(2) + (run * wide).powi(2)).sqrt();
            let middle = (
                corner[0] + down as f64 * rise / 2.0,
                corner[1] + right as f64 * run / 2.0,
            );
            if gap < width && self.is_clear(middle, gap / 2.0, &floor) {
                let steps = rows.max(cols);
                let part = |all: usize, step: usize| {
                    (all as f64 * step as f64 / steps as f64).round() as usize
                };
                let line = (1..steps).map(|step| at(part(rows, step), part(cols, step)));
                extend(cells, line.filter(|&cell| grid.is_open(cell)))?;
            }
        }
        Ok(())
    }

    /// Whether a circle holds no wall. Its middle is in cells from the map's top left corner.
    fn is_clear(&self, (y, x): (f64, f64), radius: f64, floor: &Range<usize>) -> bool {
        let (radius, (tall, wide)) = (radius * (1.0 - GRAZE), self.grid.meta.cell_size);
        let [top, bottom] = [y - radius / tall, y + radius / tall].map(|edge| edge as usize);
        (top.max(floor.start)..floor.end.min(bottom + 1)).all(|row| {
            let rise = ((row as f64 + 0.5 - y).abs() - 0.5).max(0.0) * tall;
            let reach = (radius * radius - rise * rise).max(0.0).sqrt() / wide;
            let [left, right] = [x - reach, x + reach].map(|edge| edge as usize);
            self.next((row, left), 1)
                .is_none_or(|cols| left + cols > right)
        })
    }
}
