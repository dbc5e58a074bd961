//! The ways to make a [`Grid`].

use super::{Bitmap, Grid, Terrain};
use crate::graph::Layout;
use crate::memory::zeroed;
use crate::{Cell, Error, ErrorKind, Result};

impl Grid {
    /// A plain map with no walls.
    ///
    /// ```
    /// assert_eq!(gridwave::Grid::open(3, 4)?.open_count(), 12);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn open(rows: usize, cols: usize) -> Result<Self> {
        let mut terrain = Terrain::walled(Layout::new(rows, cols)?)?;
        let mut line = zeroed(cols)?;
        line.fill(1);
        (0..rows).for_each(|row| terrain.open_rows(row, &line));
        Ok(Self::of(terrain))
    }

    /// A plain map from its cells in row order. `true` is open.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_mask(1, 2, &[true, false])?;
    /// assert!(grid.is_open((0, 0)) && !grid.is_open((0, 1)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn from_mask(rows: usize, cols: usize, open: &[bool]) -> Result<Self> {
        Self::from_bytes(rows, cols, bytemuck::cast_slice(open))
    }

    /// A plain map from its cells in row order. 0 is a wall and any other byte is open.
    pub fn from_bytes(rows: usize, cols: usize, open: &[u8]) -> Result<Self> {
        let layout = Layout::new(rows, cols)?;
        layout.check_len(open.len(), |error| error.then("the mask"))?;
        let mut terrain = Terrain::walled(layout)?;
        terrain.open_rows(0, open);
        Ok(Self::of(terrain))
    }

    /// A plain map that asks `is_open` about each cell, in row order.
    ///
    /// ```
    /// let pillars = gridwave::Grid::from_fn(5, 5, |(row, col)| row % 2 == 0 || col % 2 == 0)?;
    /// assert_eq!(pillars.open_count(), 21);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Self> {
        let mut terrain = Terrain::walled(Layout::new(rows, cols)?)?;
        let mut line = zeroed(cols)?;
        for row in 0..rows {
            for (col, byte) in line.iter_mut().enumerate() {
                *byte = u8::from(is_open((row, col)));
            }
            terrain.open_rows(row, &line);
        }
        Ok(Self::of(terrain))
    }

    /// A plain map with these open cells, this map's layers and cell size, and no links, fences or seams.
    pub(crate) fn redrawn(&self, open: &Bitmap) -> Result<Self> {
        let mut layout = open.layout;
        (layout.wraps, layout.wraps_rows) = (false, false);
        let mut grid = Self::of(Terrain::walled(layout)?).with_all(true, open)?;
        grid.meta.cell_size = self.cell_size();
        Ok(grid)
    }

    /// A plain map drawn with `#` for walls and `.` for open cells. Any other character is an error.
    pub fn from_rows(rows: &[&str]) -> Result<Self> {
        let cols = rows.first().map_or(0, |row| row.len());
        for (row, line) in rows.iter().enumerate() {
            if let Some((col, other)) = line
                .char_indices()
                .find(|(_, mark)| !matches!(mark, '#' | '.'))
            {
                let message = format!(
                    "cell ({row}, {col}) is {other:?}; use '#' for a wall and '.' for an open cell"
                );
                return Err(Error::new(ErrorKind::Shape, message).at((row, col), None));
            }
            if line.len() != cols {
                let message = format!("row {row} has {} cells, but row 0 has {cols}", line.len());
                return Err(Error::new(ErrorKind::Shape, message));
            }
        }
        Self::from_fn(rows.len(), cols, |(row, col)| {
            rows[row].as_bytes()[col] == b'.'
        })
    }

    /// A cost map from its cells in row order. A cost is 0 or more. +∞ is a wall, and NaN is a
    /// solid wall, which never breaks.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_costs(1, 3, &[2.0, f64::INFINITY, 0.0])?;
    /// assert_eq!([0, 1, 2].map(|col| grid.cost((0, col))), [Some(2.0), None, Some(0.0)]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn from_costs(rows: usize, cols: usize, costs: &[f64]) -> Result<Self> {
        let layout = Layout::new(rows, cols)?;
        layout.check_len(costs.len(), |error| error.then("the array of costs"))?;
        let mut terrain = Terrain::priced(layout)?;
        for (row, line) in costs.chunks_exact(cols).enumerate() {
            terrain.price_row(row, line)?;
        }
        Ok(Self::of(terrain))
    }

    /// As [`Grid::from_costs`], without a whole array: `fill` gets each row's number, from the top,
    /// and must write all of that row's costs.
    pub fn from_cost_rows(
        rows: usize,
        cols: usize,
        mut fill: impl FnMut(usize, &mut [f64]),
    ) -> Result<Self> {
        let mut terrain = Terrain::priced(Layout::new(rows, cols)?)?;
        let mut line = zeroed(cols)?;
        for row in 0..rows {
            fill(row, &mut line);
            terrain.price_row(row, &line)?;
        }
        Ok(Self::of(terrain))
    }
}
