//! A map as part of the earth's surface: its heights, and its place in degrees.

use std::sync::Arc;

use super::{Edit, Grid, MapKind};
use crate::error::{LARGEST, check_positive, short};
use crate::graph::{CellNumbers, Degrees, Heights, LEEWAY, Layout, Seam};
use crate::memory::zeroed;
use crate::{Cell, Error, ErrorKind, Result};

impl Grid {
    /// Gives each cell, in row order, a height, in the unit of the cell size. A cell whose height is
    /// NaN becomes a solid wall. Heights count only in a query with `walk` or `max_slope`.
    ///
    /// ```
    /// use gridwave::{Grid, RouteQuery, Walk};
    ///
    /// let mut grid = Grid::open(1, 2)?;
    /// grid.set_cell_size(100.0, 100.0)?;
    /// grid.set_elevation(&[0.0, 10.0])?;
    /// let uphill = RouteQuery::new(&grid, (0, 0), (0, 1)).walk(Walk::RWalk);
    /// assert_eq!(uphill.cost()?, Some(72.0 + 60.0));
    /// assert_eq!(uphill.max_slope(0.05).cost()?, None);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn set_elevation(&mut self, heights: &[f64]) -> Result<()> {
        let layout = self.terrain().layout;
        layout.check_len(heights.len(), |error| error.naming("elevation", ""))?;
        self.set_elevation_rows(|row, line| {
            line.copy_from_slice(&heights[row * layout.cols..][..layout.cols]);
        })
    }

    /// As [`Grid::set_elevation`], without a whole array: `fill` gets each row's number, from the top,
    /// and must write all of that row's heights.
    pub fn set_elevation_rows(&mut self, mut fill: impl FnMut(usize, &mut [f64])) -> Result<()> {
        self.raise(&mut fill)
    }

    fn raise(&mut self, fill: &mut dyn FnMut(usize, &mut [f64])) -> Result<()> {
        let layout = self.terrain().layout;
        let (mut cells, mut missing) = (CellNumbers::zeroed(layout)?, Vec::new());
        let mut line = zeroed(layout.cols)?;
        for row in 0..layout.rows {
            fill(row, &mut line);
            let is_plain = |height: f64| height.abs() <= LARGEST;
            // Most rows need no second look, and this test vectorises.
            if !line.iter().fold(true, |all, &next| all & is_plain(next)) {
                for (col, height) in line.iter_mut().enumerate() {
                    if height.is_nan() {
                        if missing.is_empty() {
                            missing = zeroed(layout.tiles())?;
                        }
                        layout.tile_cell((row, col)).set(&mut missing, true);
                        *height = 0.0;
                    } else if !is_plain(*height) {
                        return Err(refusing_height(layout, (row, col), *height));
                    }
                }
            }
            cells.set_row(layout, row, &line);
        }
        let terrain = self.own_terrain()?;
        if !missing.is_empty() {
            for cell in layout.all_cells() {
                if layout.tile_cell(cell).is_set(&missing) {
                    terrain.make_solid(cell)?;
                }
            }
        }
        terrain.heights = Some(Arc::new(Heights { cells, missing }));
        Ok(())
    }

    /// Whether the cells have heights.
    pub fn has_elevation(&self) -> bool {
        self.terrain().heights.is_some()
    }

    /// A cell's height. `None` if it has none, or is off the map.
    #[inline]
    pub fn height(&self, cell: Cell) -> Option<f64> {
        let layout = &self.terrain().layout;
        (self.terrain().heights.as_ref())
            .filter(|_| layout.contains(cell))?
            .get(layout.tile_cell(cell))
    }

    /// Each cell's height, as [`Grid::set_elevation`] takes them, if they have been set.
    pub fn to_elevation(&self) -> Result<Option<Vec<f64>>> {
        let (layout, Some(heights)) = (self.terrain().layout, &self.terrain().heights) else {
            return Ok(None);
        };
        let mut all = zeroed(layout.cells())?;
        for (height, cell) in all.iter_mut().zip(layout.all_cells()) {
            *height = heights.get(layout.tile_cell(cell)).unwrap_or(f64::NAN);
        }
        Ok(Some(all))
    }

    /// A cell with no height must stay a solid wall.
    pub(super) fn check_has_height(&self, cell: Cell, edit: Edit) -> Result<()> {
        let (layout, heights) = (&self.terrain().layout, self.terrain().heights.as_ref());
        let stays_solid = edit == Edit::Solid || matches!(edit, Edit::Cost(cost) if cost.is_nan());
        if stays_solid || heights.is_none_or(|all| all.get(layout.tile_cell(cell)).is_some()) {
            return Ok(());
        }
        let message = format!(
            "cell {} has no height, so it stays a solid wall; give it one in ",
            layout.name(cell)
        );
        Err(self.bad_place(cell, message).naming("elevation", " first"))
    }

    /// Puts the map in longitude and latitude. A move's length is then the distance in metres between
    /// its two centres on WGS 84, and a map that spans 360° joins at its seam, even if
    /// `width` was rounded or the last column repeats the first.
    ///
    /// `top` is the latitude of the edge above row 0. `height` and `width` are a cell's, in degrees,
    /// and `height` is negative if the rows run north. [`Grid::cell_size`] becomes that of the middle row, in metres.
    ///
    /// ```
    /// use gridwave::{Grid, RouteQuery};
    ///
    /// let mut equator = Grid::open(1, 360)?;
    /// equator.set_degrees(0.5, 1.0, 1.0)?;
    /// let metres = RouteQuery::new(&equator, (0, 0), (0, 359)).cost()?.unwrap();
    /// assert_eq!(metres.round(), 111_319.0);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn set_degrees(&mut self, top: f64, height: f64, width: f64) -> Result<()> {
        check_positive("cell_size", height.abs())?;
        let latitude = |row: usize| top - (row as f64 + 0.5) * height;
        self.put_on_earth(&latitude, width, Some((top, height, width)))
    }

    /// [`Grid::set_degrees`] for rows of different heights, as on a Mercator map. `latitudes` has that
    /// of each row's centres, and must rise all the way or fall all the way.
    pub fn set_latitudes(&mut self, latitudes: &[f64], width: f64) -> Result<()> {
        let last = self.rows() - 1;
        let is_steady = latitudes.is_sorted_by(f64::lt) || latitudes.is_sorted_by(f64::gt);
        if latitudes.len() != self.rows() || !is_steady {
            let complaint = format!("must be {} numbers that all rise or all fall", self.rows());
            return Err(Error::in_option("latitudes", complaint));
        }
        let last_step = match last {
            0 => -width * 0.5,
            _ => latitudes[last] - latitudes[last - 1],
        };
        let latitude =
            |row: usize| latitudes[row.min(last)] + row.saturating_sub(last) as f64 * last_step;
        self.put_on_earth(&latitude, width, None)
    }

    fn put_on_earth(
        &mut self,
        latitude: &dyn Fn(usize) -> f64,
        width: f64,
        even_rows: Option<(f64, f64, f64)>,
    ) -> Result<()> {
        check_positive("cell_size", width)?;
        let (rows, cols) = (self.rows(), self.cols());
        let (span, wraps) = (width * cols as f64, Seam::of(cols, width) != Seam::Apart);
        let (centres, height) = ([0, rows - 1].map(latitude), latitude(0) - latitude(1));
        let is_on_earth = |centre: &f64| centre.abs() <= 90.0 + LEEWAY * height.abs();
        let is_too_wide = !wraps && span > 360.0 + LEEWAY * width;
        if !centres.iter().all(is_on_earth) || is_too_wide || self.is_stack() {
            let [top, bottom, span] =
                [centres[0] + height / 2.0, centres[1] - height / 2.0, span].map(short);
            let what = if self.is_stack() { "a stack" } else { "a map" };
            let message = format!(
                "{what} from latitude {top} to {bottom}, and {span}° wide, cannot lie on the earth; check its coordinates, or give a "
            );
            return Err(Error::new(ErrorKind::Shape, message).naming("cell_size", ""));
        }
        if self.wrap().is_some() {
            return Err(Self::wrapping_the_earth());
        }
        let mut degrees = Degrees::new([rows, cols], latitude, width)?;
        degrees.even_rows = even_rows;
        let cell_size = degrees.cell_size((rows - 1) / 2);
        self.join_edges(false, wraps)?;
        self.own_terrain()?.degrees = Some(Arc::new(degrees));
        (self.meta.cell_size, self.meta.kind) = (cell_size, MapKind::Ground);
        Ok(())
    }

    /// What [`Grid::set_degrees`] was given, if that placed the map.
    pub fn degrees(&self) -> Option<(f64, f64, f64)> {
        self.terrain().degrees.as_ref()?.even_rows
    }

    /// The latitude of each row and the degrees of longitude in a cell, if lengths are measured on the earth.
    pub fn latitudes(&self) -> Option<(&[f64], f64)> {
        let degrees = self.terrain().degrees.as_ref()?;
        Some((&degrees.latitudes, degrees.width))
    }

    /// Whether the map goes all round the earth, so that its last column lies beside its first.
    pub fn wraps(&self) -> bool {
        self.terrain().layout.wraps && self.latitudes().is_some()
    }
}

fn refusing_height(layout: Layout, cell: Cell, height: f64) -> Error {
    let (height, name) = (short(height), layout.name(cell));
    let complaint = format!("is {height} in cell {name}; if the cell has no height, give NaN");
    layout.blame(cell, Error::in_option("elevation", complaint))
}
