//! The map as an agent of some radius sees it.

use std::sync::{Arc, Mutex};

use super::{Grid, Terrain};
use crate::error::{LARGEST, check_range};
use crate::memory::zeroed;
use crate::{Result, TOLERANCE};

impl Grid {
    /// This map with a wall in every cell whose centre is within `radius` of a wall's centre
    /// (inclusive, Euclidean, in the unit of the cell size). The map's edge is no wall.
    ///
    /// Queries do this themselves for their `clearance` option. The last result is remembered.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#...", "...."])?.with_clearance(1.0)?;
    /// assert!(!grid.is_open((0, 1)) && grid.is_open((1, 1)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_clearance(&self, radius: f64) -> Result<Self> {
        check_range("clearance", radius, 0.0, LARGEST)?;
        // Never waiting for the lock keeps this safe in a forked child.
        let remembered = self
            .narrowed
            .try_lock()
            .ok()
            .and_then(|narrowed| narrowed.clone());
        let terrain = match remembered {
            Some((known, terrain)) if known == radius => terrain,
            _ => Arc::new(narrow(&self.terrain, self.cell_size, radius)?),
        };
        if let Ok(mut narrowed) = self.narrowed.try_lock() {
            *narrowed = Some((radius, Arc::clone(&terrain)));
        }
        Ok(Self {
            terrain,
            cell_size: self.cell_size,
            narrowed: Mutex::default(),
        })
    }
}

/// A separable, exact distance transform, cut off at `radius`. The nearest wall in each column
/// blocks a span of the row, so the time does not depend on the radius.
fn narrow(terrain: &Terrain, (height, width): (f64, f64), radius: f64) -> Result<Terrain> {
    let (rows, cols) = (terrain.layout.rows, terrain.layout.cols);
    let radius = radius * (1.0 + TOLERANCE);
    // How many cells a wall blocks to one side, its own column included, by its distance in rows.
    let mut spans: Vec<usize> = zeroed(((radius / height) as usize).min(rows) + 1)?;
    for (gap, span) in spans.iter_mut().enumerate() {
        let rise = gap as f64 * height;
        *span =
            ((((radius - rise) * (radius + rise)).max(0.0).sqrt() / width) as usize).min(cols) + 1;
    }

    const FAR: usize = usize::MAX / 2;
    let next_wall = |from: usize, col| {
        (from..rows)
            .find(|&row| terrain.is_wall((row, col)))
            .unwrap_or(FAR)
    };
    let (mut above, mut below, mut reach) = (zeroed(cols)?, zeroed(cols)?, zeroed::<usize>(cols)?);
    above.fill(FAR);
    below
        .iter_mut()
        .enumerate()
        .for_each(|(col, row)| *row = next_wall(0, col));

    let mut narrowed = terrain.try_clone()?;
    for row in 0..rows {
        let mut left = 0usize;
        for col in 0..cols {
            if below[col] == row {
                (above[col], below[col]) = (row, next_wall(row + 1, col));
            }
            let gap = row.abs_diff(above[col]).min(below[col] - row);
            left = left
                .saturating_sub(1)
                .max(spans.get(gap).copied().unwrap_or(0));
            reach[col] = spans.get(gap).copied().unwrap_or(0).max(left.min(1));
        }
        let mut right = 0usize;
        for col in (0..cols).rev() {
            right = right.saturating_sub(1).max(reach[col]);
            if right > 0 && above[col] != row {
                narrowed.set((row, col), None);
            }
        }
    }
    Ok(narrowed)
}
