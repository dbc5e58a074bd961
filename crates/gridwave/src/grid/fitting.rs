//! Where a walker fits on hexagons, on voxels, across seams and on the earth. Unlike an [`Inflation`](super::footprint::Inflation),
//! these work on the whole map at once.

use super::Grid;
use super::footprint::Footprint;
use crate::graph::{Degrees, Seam};
use crate::memory::zeroed;
use crate::{Cell, Result, TOLERANCE};

type Visit<'a> = &'a mut dyn FnMut(Cell, bool);

impl Grid {
    /// Calls `visit` with each cell, perhaps several times. The walker is blocked there if any call says so.
    pub(super) fn fit(&self, footprint: Footprint, visit: Visit) -> Result<()> {
        match (footprint, self.terrain().degrees.as_deref()) {
            (_, None) if self.wrap().is_some() => self.fit_across_seams(footprint, visit),
            (Footprint::Disc { radius }, None) => self.fit_ball(radius, visit),
            (Footprint::Square { side }, None) => self.fit_cube(side, visit),
            (Footprint::Disc { radius }, Some(earth)) => self.fit_on_earth(radius, earth, visit),
            (Footprint::Square { side }, Some(earth)) => {
                let period = earth.period(self.cols()).unwrap_or(self.cols());
                self.fit_square_across_seam(side, period, visit)
            }
        }
    }

    fn fit_across_seams(&self, footprint: Footprint, visit: Visit) -> Result<()> {
        let (height, width) = self.cell_size();
        // Lines of hexagons are closer than a cell's size, but never half as close.
        let (reach, is_too_wide) = match footprint {
            Footprint::Disc { radius } => (
                [height, width].map(|side| (2.0 * radius / side + 1.0) as usize),
                false,
            ),
            Footprint::Square { side } => (
                [side; 2],
                self.terrain()
                    .layout
                    .periods()
                    .iter()
                    .flatten()
                    .any(|&period| side > period),
            ),
        };
        let (unrolled, place) = self.unrolled(reach)?;
        let fitted = unrolled.inflate(footprint)?;
        for cell in self.terrain().layout.all_cells() {
            visit(cell, is_too_wide || !fitted.is_open(place(cell)));
        }
        Ok(())
    }

    /// A disc among hexagons, or a ball among voxels.
    fn fit_ball(&self, radius: f64, visit: Visit) -> Result<()> {
        let (distances, wall_radius) = match self.lattice().hex_layout() {
            Some(hex) => (self.wall_distance_among(hex)?, self.cell_size().0 / 2.0),
            None => (self.distance_to_cubes()?, 0.0),
        };
        for (cell, distance) in self.terrain().layout.all_cells().zip(distances) {
            visit(cell, distance - wall_radius < radius * (1.0 - TOLERANCE));
        }
        Ok(())
    }

    /// A cube fits where a square fits in `side` layers in a row.
    fn fit_cube(&self, side: usize, visit: Visit) -> Result<()> {
        let squares = self.with_moves(None).with_size(side)?;
        let mut runs = zeroed::<usize>(self.layer_rows() * self.cols())?;
        for row in (0..self.rows()).rev() {
            let line = &mut runs[row % self.layer_rows() * self.cols()..][..self.cols()];
            for (col, run) in line.iter_mut().enumerate() {
                let fits = squares.is_open((row, col));
                *run = if fits { *run + 1 } else { 0 };
                visit((row, col), *run < side);
            }
        }
        Ok(())
    }

    /// A square on a map that goes round the earth in `period` columns. It is fitted on a copy that carries on
    /// past the seam. A square that is wider than the earth fits nowhere.
    fn fit_square_across_seam(&self, side: usize, period: usize, visit: Visit) -> Result<()> {
        let cols = if side <= period { period + side - 1 } else { 1 };
        let unrolled = Self::from_fn(self.rows(), cols, |(row, col)| {
            // If the last column repeats the first, both must be open.
            let mut copies = (col % period..self.cols()).step_by(period);
            copies.all(|col| self.is_open((row, col)))
        })?;
        let squares = unrolled.with_size(side)?;
        for cell @ (row, col) in self.terrain().layout.all_cells() {
            visit(cell, !squares.is_open((row, col % period)));
        }
        Ok(())
    }

    /// A disc on a map in degrees, for which all cells are as large as those of its own row.
    fn fit_on_earth(&self, radius: f64, degrees: &Degrees, visit: Visit) -> Result<()> {
        let (cols, radius) = (self.cols(), radius * (1.0 - TOLERANCE));
        let laps = if degrees.seam == Seam::Apart { 1 } else { 2 };
        let mut scratch = zeroed(self.rows() * cols)?;
        self.scan_columns(0, &mut scratch, |row, gaps, reaches| {
            // The nearest wall of each column blocks the centres that are less than so many columns from it.
            let (height, width) = degrees.cell_size(row);
            for (reach, gap) in reaches.iter_mut().zip(gaps) {
                let rise = (gap - 0.5).max(0.0) * height;
                *reach = match rise < radius {
                    true => ((radius - rise) * (radius + rise)).sqrt() / width + 0.5,
                    false => 0.0,
                };
            }
            // A sweep each way carries the reach along the row. A second lap carries it across the seam.
            for is_east in [true, false] {
                let mut left_over = 0.0_f64;
                for step in (0..laps).flat_map(|_| 0..cols) {
                    let col = if is_east { step } else { cols - 1 - step };
                    let moves_on = step > 0 || degrees.seam != Seam::Repeated;
                    left_over = (left_over - f64::from(moves_on)).max(reaches[col]);
                    visit((row, col), left_over > 0.0);
                }
            }
            Ok(())
        })
    }
}
