//! The map with its walls inflated, so that a walker who is wider than a cell can be searched for as a point.
//!
//! The last few inflated maps are cached. When one is next asked for, it is updated around the cells that
//! have been edited since.

use std::sync::{Mutex, MutexGuard};

use super::footprint::{Footprint, Inflation, Window};
use super::log::Revision;
use super::{Bitmap, Edit, Grid};
use crate::error::{LARGEST, check_range};
use crate::memory::{collect, push};
use crate::plan::Features;
use crate::sorting::sort_by_key;
use crate::{Cell, Error, Result};

const MOST_CACHED: usize = 8;

/// Each inflated map has its own copy of the costs. Together they may take this much, but the latest is always kept.
const MOST_COST_BYTES: usize = 512 << 20;

/// How often to try for the lock before doing without.
const LOCK_TRIES: usize = 2000;

impl Grid {
    /// This map with a wall in every cell where a disc of this `radius`, in the unit of the cell size,
    /// would overlap a wall's square. It may touch one. The map's edge is no wall.
    /// With the [moves](Grid::with_moves) of voxels it is a ball among cubes, and with those of hexagons a
    /// disc among the circles inscribed in them. On a map in degrees the radius is in metres, all cells count
    /// as large as those in the row of the disc's centre, and the disc reaches across the seam.
    ///
    /// Queries do this themselves for their `clearance` option. The first call for a radius reads
    /// the whole map. The last few results are kept, so later calls do work only around new edits,
    /// except on voxels, on hexagons and in degrees.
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
        if let Some(known) = self.map.inflated.find(footprint, self)? {
            return Ok(known);
        }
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
        let grid = self.with_all(false, &blocked)?;
        (self.map.inflated).insert(footprint, &grid, self.map.log.revision());
        Ok(grid)
    }
}

/// The cache of one map's inflated maps, with the most recently used last.
#[derive(Default)]
pub(super) struct InflatedMaps(Mutex<Vec<Cached>>);

#[derive(Clone)]
struct Cached {
    footprint: Footprint,
    grid: Grid,
    /// The revision of the original that `grid` shows.
    revision: Revision,
}

impl InflatedMaps {
    /// In a forked child the lock may be held for ever, so nothing waits long for it.
    fn lock(&self) -> Option<MutexGuard<'_, Vec<Cached>>> {
        (0..LOCK_TRIES).find_map(|_| {
            let tried = self.0.try_lock();
            tried.inspect_err(|_| std::thread::yield_now()).ok()
        })
    }

    /// The cached map for a footprint, brought up to date with `original`. `None` if it must be made anew.
    fn find(&self, footprint: Footprint, original: &Grid) -> Result<Option<Grid>> {
        let Some(mut all) = self.lock() else {
            return Ok(None);
        };
        let Some(at) = all.iter().position(|old| old.serves(footprint, original)) else {
            return Ok(None);
        };
        let mut cached = all.remove(at);
        if cached.revision != original.map.log.revision() && !cached.update(original)? {
            return Ok(None);
        }
        let grid = Grid {
            map: cached.grid.map.clone(),
            ..*original
        };
        all.push(cached);
        Ok(Some(grid))
    }

    fn insert(&self, footprint: Footprint, grid: &Grid, revision: Revision) {
        let Some(mut all) = self.lock() else { return };
        all.retain(|cached| !cached.serves(footprint, grid));
        let most = match grid.has_costs() {
            true => MOST_COST_BYTES / size_of::<f64>() / grid.terrain().layout.cells(),
            false => MOST_CACHED,
        };
        let surplus = (all.len() + 1).saturating_sub(most.clamp(1, MOST_CACHED));
        all.drain(..surplus);
        all.push(Cached {
            footprint,
            grid: grid.clone(),
            revision,
        });
    }

    /// Drops the maps from before a revision, and returns the oldest revision of the rest.
    pub fn keep_since(&mut self, horizon: Revision) -> Option<Revision> {
        // A poisoned lock is never taken again, so its maps no longer read the log.
        let all = self.0.get_mut().ok()?;
        all.retain(|cached| cached.revision >= horizon);
        all.iter().map(|cached| cached.revision).min()
    }
}

impl Clone for InflatedMaps {
    fn clone(&self) -> Self {
        let all = self.lock().map(|all| all.clone());
        Self(Mutex::new(all.unwrap_or_default()))
    }
}

impl Cached {
    /// Clones share the cache, but each has its own cell size and moves, on which a disc's cells depend.
    fn serves(&self, footprint: Footprint, grid: &Grid) -> bool {
        let is_square = matches!(footprint, Footprint::Square { .. });
        let fits_alike = is_square || self.grid.sides() == grid.sides();
        self.footprint == footprint && self.grid.lattice() == grid.lattice() && fits_alike
    }

    /// Catches up with the original's edits, taking those in one tile together. Returns false if they are so
    /// widespread that inflating the whole map again is cheaper.
    fn update(&mut self, original: &Grid) -> Result<bool> {
        let (terrain, layout) = (original.terrain(), original.terrain().layout);
        let Some(inflation) = Inflation::new(self.footprint, original)? else {
            return Ok(false);
        };
        let as_original = |cell| (cell, Edit::restoring(terrain, cell));
        let entries = original.map.log.since(self.revision);
        let mut edited = collect(entries.iter().map(|&(cell, _)| cell))?;
        let mut changes = collect(edited.iter().copied().map(as_original))?;
        let tile = |cell: &Cell| layout.tile_cell(*cell).tile;
        sort_by_key(&mut edited, tile);
        let groups = edited.chunk_by(|a, b| tile(a) == tile(b));
        let windows = groups.map(|cells| inflation.spread(&Window::around(cells)));
        let work = |window| inflation.spread(&window).cells();
        if windows.clone().map(work).fold(0, usize::saturating_add) > layout.cells() {
            return Ok(false);
        }
        self.grid.apply(&changes)?;
        for window in windows {
            changes.clear();
            let mut listed = Ok(());
            inflation.scan(terrain, &window, |cell, is_blocked| {
                if is_blocked == self.grid.is_open(cell) && listed.is_ok() {
                    let change = match is_blocked {
                        true => (cell, Edit::Wall),
                        false => as_original(cell),
                    };
                    listed = push(&mut changes, change);
                }
            })?;
            listed?;
            self.grid.apply(&changes)?;
        }
        self.revision = original.map.log.revision();
        Ok(true)
    }
}
