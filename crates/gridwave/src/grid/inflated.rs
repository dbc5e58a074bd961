//! The map with its walls inflated, so that a walker who is wider than a cell can be searched for as a point.

use super::derived::Recipe;
use super::footprint::{Footprint, Inflation};
use super::{Bitmap, Grid};
use crate::error::{LARGEST, check_range};
use crate::plan::Features;
use crate::{Error, Result};

impl Grid {
    /// This map with a wall in every cell where a disc of this `radius`, in the unit of the cell size,
    /// would overlap a wall's square. It may touch one. The map's edge is no wall.
    /// With the [moves](Grid::with_moves) of voxels it is a ball among cubes, and with those of hexagons a
    /// disc among the circles inscribed in them. On a map in degrees the radius is in metres, all cells count
    /// as large as those in the row of the disc's centre, and the disc reaches across the seam.
    ///
    /// Queries do this themselves for their `clearance` option. The first call for a radius reads
    /// the whole map. The last few results are kept, so later calls do work only around new edits,
    /// except on voxels, on hexagons, in degrees and on a map that wraps.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#...", "...."])?.with_clearance(0.6)?;
    /// assert!(!grid.is_open((0, 1)) && grid.is_open((1, 1)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_clearance(&self, radius: f64) -> Result<Self> {
        check_range("clearance", radius, 0.0, LARGEST)?;
        if radius == 0.0 {
            return Ok(self.clone());
        }
        Features::CLEARANCE.check(self, self.lattice())?;
        self.inflated(Footprint::Disc { radius })
    }

    /// This map as a square of `side` × `side` cells sees it: a cell is open if the square that has
    /// it at the top left is all on the map and open. `side` is 1 or more. With the [moves](Grid::with_moves) of
    /// voxels it is a cube, named by its corner of least layer, row and column.
    ///
    /// Queries do this themselves for their `size` option. Results are kept as for
    /// [`Grid::with_clearance`].
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#..", "..."])?.with_size(2)?;
    /// assert!(grid.is_open((0, 1)) && grid.open_count() == 1);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_size(&self, side: usize) -> Result<Self> {
        Features::SIZE.when(side > 1).check(self, self.lattice())?;
        match side {
            0 => Err(Error::in_option("size", "must be 1 or more, not 0")),
            1 => Ok(self.clone()),
            _ => self.inflated(Footprint::Square { side }),
        }
    }

    fn inflated(&self, footprint: Footprint) -> Result<Self> {
        self.derived(Recipe::Inflated(footprint), || self.inflate(footprint))
    }

    pub(super) fn inflate(&self, footprint: Footprint) -> Result<Self> {
        let blocked = match Inflation::new(footprint, self)? {
            Some(inflation) => inflation.blocked(self.terrain())?,
            None => {
                let mut blocked = Bitmap::empty(self.terrain().layout)?;
                self.fit(footprint, &mut |cell, is_blocked| {
                    if is_blocked {
                        blocked.insert(cell);
                    }
                })?;
                blocked
            }
        };
        self.with_all(false, &blocked)
    }

    /// The offsets from a cell at which a walker with a clearance or a size would overlap it.
    pub(crate) fn body(&self, radius: Option<f64>, side: Option<usize>) -> Result<Vec<[isize; 2]>> {
        let (footprint, option) = match (radius, side) {
            (Some(radius), _) => (Footprint::Disc { radius }, "clearance"),
            (_, Some(side)) => (Footprint::Square { side }, "size"),
            _ => return Ok(Vec::new()),
        };
        let inflation = Inflation::new(footprint, self)?;
        let refusal = || {
            let ending =
                " on hexagons, on voxels, in degrees or across a seam; leave one of them out";
            Error::in_option("occupied", "does not combine with ").naming(option, ending)
        };
        inflation.ok_or_else(refusal)?.offsets()
    }
}
