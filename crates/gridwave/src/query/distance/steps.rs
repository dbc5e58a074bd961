//! A field of plain steps, as a part of another query.

use super::Distance;
use super::value::Sealed;
use crate::engine::kernel::Line;
use crate::graph::SIDE;
use crate::memory::Aligned;
use crate::query::options::Settings;
use crate::{Cell, Grid, Moves, Result, UNREACHED};

pub(in crate::query) struct StepField {
    values: Aligned<Line<i32>>,
    rows: usize,
    cols: usize,
}

impl StepField {
    /// `grid` is plain, and `settings` have four moves. There need not be a source.
    pub fn new(grid: &Grid, settings: &Settings, sources: &[Cell]) -> Result<Self> {
        let (rows, cols, mut grid) = (grid.rows(), grid.cols(), grid.clone());
        grid.set_cell_size(1.0, 1.0)?;
        let mut values: Aligned<Line<i32>> = Aligned::zeroed((rows * cols).div_ceil(SIDE))?;
        let out = &mut values.as_flattened_mut()[..rows * cols];
        if sources.is_empty() {
            out.fill(UNREACHED);
        } else {
            let mut query = Distance::new(&grid)
                .moves(Moves::FOUR)
                .sources(sources.iter().copied());
            query.settings.options.threads = settings.options.threads;
            query.settings.progress = settings.progress;
            query.run_into(out)?;
        }
        Ok(Self { values, rows, cols })
    }

    pub fn row(&self, row: usize) -> &[i32] {
        &self.values.as_flattened()[row * self.cols..][..self.cols]
    }

    /// +∞ if the cell is unreached.
    pub fn get(&self, (row, col): Cell) -> f64 {
        self.row(row)[col].to_f64()
    }

    /// Fills `least` with the least of each cell's four neighbours.
    pub fn least_beside(&self, row: usize, least: &mut [i32]) {
        let field = &self.values.as_flattened()[..self.rows * self.cols];
        least_beside(field, row, least);
    }
}

/// Fills `least` with the least of the four neighbours of each cell in a row of a field.
#[inline(always)]
pub(super) fn least_beside(field: &[i32], row: usize, least: &mut [i32]) {
    #[inline(always)]
    fn lower(least: &mut [i32], others: &[i32]) {
        for (least, &other) in least.iter_mut().zip(others) {
            *least = other.min(*least);
        }
    }
    let cols = least.len();
    let line = |row: usize| field.chunks_exact(cols).nth(row).unwrap_or_default();
    least.fill(UNREACHED);
    lower(least, &line(row)[1..]);
    lower(&mut least[1..], line(row));
    lower(least, line(row.wrapping_sub(1)));
    lower(least, line(row + 1));
}
