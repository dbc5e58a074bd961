//! A map whose opposite edges join.

use super::Grid;
use crate::graph::Stencil;
use crate::memory::collect;
use crate::{Cell, Error, Result};

/// Which opposite edges of a map join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The last column lies beside the first.
    Cols,
    /// The last row of each layer lies beside its first.
    Rows,
    /// Both do, which makes a torus.
    Both,
}

/// With fewer rows or columns, two cells would share two sides.
const LEAST_PERIOD: usize = 3;

impl Grid {
    /// Joins opposite edges, or parts them again with `None`, which takes down the fences across them.
    ///
    /// ```
    /// use gridwave::{Grid, RouteQuery, Wrap};
    ///
    /// let mut grid = Grid::open(1, 9)?;
    /// grid.set_wrap(Some(Wrap::Cols))?;
    /// assert_eq!(RouteQuery::new(&grid, (0, 1), (0, 8)).cost()?, Some(2.0));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn set_wrap(&mut self, wrap: Option<Wrap>) -> Result<()> {
        if wrap == self.wrap() {
            return Ok(());
        } else if self.latitudes().is_some() {
            return Err(Self::wrapping_the_earth());
        }
        let [rows, cols] =
            [Wrap::Rows, Wrap::Cols].map(|axis| wrap == Some(axis) || wrap == Some(Wrap::Both));
        for (wraps, len, name) in [
            (rows, self.layer_rows(), "rows"),
            (cols, self.cols(), "columns"),
        ] {
            if wraps && len < LEAST_PERIOD {
                let complaint =
                    format!("needs at least {LEAST_PERIOD} {name}, but the map has {len}");
                return Err(Error::in_option("wrap", complaint));
            }
        }
        self.join_edges(rows, cols)
    }

    pub(super) fn wrapping_the_earth() -> Error {
        Error::in_option(
            "wrap",
            "does not apply to a map in degrees, which wraps by itself if it goes round the earth",
        )
    }

    /// Sets which edges join. No fence stays across one that doesn't.
    pub(super) fn join_edges(&mut self, rows: bool, cols: bool) -> Result<()> {
        let is_parted = |from: Cell, to: Cell| {
            !rows && from.0.abs_diff(to.0) > 1 || !cols && from.1.abs_diff(to.1) > 1
        };
        let mut parted = self.fences()?;
        parted.retain(|fence| is_parted(fence.from(), fence.to()));
        (parted.iter()).try_for_each(|fence| self.unfence(fence.from(), fence.to()).map(drop))?;
        let layout = &mut self.own_terrain()?.layout;
        (layout.wraps_rows, layout.wraps) = (rows, cols);
        Ok(())
    }

    /// What [`Grid::set_wrap`] was given.
    #[inline]
    pub fn wrap(&self) -> Option<Wrap> {
        let terrain = self.terrain();
        match (
            terrain.layout.wraps_rows,
            terrain.layout.wraps && terrain.degrees.is_none(),
        ) {
            (false, false) => None,
            (false, true) => Some(Wrap::Cols),
            (true, false) => Some(Wrap::Rows),
            (true, true) => Some(Wrap::Both),
        }
    }

    /// Refuses hexagons that don't mesh at a seam. Every second line is shifted, so the lines must come in pairs.
    #[inline]
    pub(crate) fn check_seams(&self, stencil: Stencil) -> Result<()> {
        let Stencil::Hex(hex) = stencil else {
            return Ok(());
        };
        let (axis, name) = if hex.shifts_rows() {
            (0, "rows")
        } else {
            (1, "columns")
        };
        match self.terrain().layout.periods()[axis] {
            Some(len) if len % 2 == 1 => {
                let complaint = format!(
                    "needs an even number of {name} for these hexagons to mesh, but the map has {len}"
                );
                Err(Error::in_option("wrap", complaint))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn wall_distance_across_seams(&self) -> Result<Vec<f64>> {
        self.check_seams(self.lattice().stencil()?)?;
        let (unrolled, place) =
            self.unrolled([self.layer_rows(), self.cols()].map(|len| len / 2 + 1))?;
        let (distances, layout) = (unrolled.wall_distance()?, unrolled.terrain().layout);
        collect(
            self.terrain()
                .layout
                .all_cells()
                .map(|cell| distances[layout.index(place(cell))]),
        )
    }

    /// A plain map of the same walls that carries on past each seam for at least `reach` rows and columns, or all the way round.
    /// What is measured on it knows of the cells beyond. Also returns where it has each cell of this map.
    pub(super) fn unrolled(
        &self,
        reach: [usize; 2],
    ) -> Result<(Self, impl Fn(Cell) -> Cell + use<>)> {
        let layout = self.terrain().layout;
        // Even margins keep the same lines of hexagons shifted.
        let [above, left] = [0, 1].map(|axis| {
            layout.periods()[axis].map_or(0, |period| reach[axis].min(period).next_multiple_of(2))
        });
        let (rows, cols) = (layout.layer_rows(), layout.cols);
        let height = rows + 2 * above;
        let mut wide = Self::from_fn(layout.layers() * height, cols + 2 * left, |(row, col)| {
            self.is_open((
                row / height * rows + (row % height + 2 * rows - above) % rows,
                (col + 2 * cols - left) % cols,
            ))
        })?;
        if self.is_stack() {
            wide.set_layers(layout.layers())?;
        }
        wide.meta = self.meta;
        Ok((wide, move |(row, col): Cell| {
            (row / rows * height + row % rows + above, col + left)
        }))
    }
}
