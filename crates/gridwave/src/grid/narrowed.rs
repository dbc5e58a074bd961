//! The map as wider walkers see it. A few such maps are kept, and each is mended around the edits
//! when it is next asked for.

use std::sync::{Mutex, MutexGuard};

use super::body::{Body, Shadow, Window};
use super::{Edit, Grid};
use crate::error::{LARGEST, check_range};
use crate::memory::push;
use crate::sorting::sort_by_key;
use crate::{Cell, Error, Moves, Result, TOLERANCE};

const MOST_KEPT: usize = 8;

/// How much the copies of a map's costs may take. The latest is kept whatever its size.
const MOST_COST_BYTES: usize = 512 << 20;

/// How often to try for the lock before doing without.
const LOCK_TRIES: usize = 2000;

impl Grid {
    /// This map with a wall in every cell where a disc of this `radius`, in the unit of the cell size,
    /// would overlap a wall's square. It may touch one. The map's edge is no wall, and a stack is floors.
    ///
    /// Queries do this themselves for their `clearance` option. The first call for a radius reads
    /// the whole map. The last few results are kept, so later calls do work only around new edits.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#...", "...."])?.with_clearance(0.6)?;
    /// assert!(!grid.is_open((0, 1)) && grid.is_open((1, 1)));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_clearance(&self, radius: f64) -> Result<Self> {
        self.with_clearance_for(Moves::FOUR, radius)
    }

    /// [`Grid::with_clearance`] for a walker with these moves: a ball among the cubes of voxels, and a
    /// disc among the circles within hexagons. For those two, an edit makes the next call read the whole map.
    pub fn with_clearance_for(&self, moves: Moves, radius: f64) -> Result<Self> {
        check_range("clearance", radius, 0.0, LARGEST)?;
        if radius == 0.0 {
            return Ok(self.clone());
        }
        self.check_not_in_degrees("clearance")?;
        let (cell_size, sides) = (self.cell_size, self.sides());
        self.narrowed(match moves.joins_layers() || moves.hex_layout().is_some() {
            true => Body::Round {
                radius,
                sides,
                moves,
            },
            false => Body::Disc { radius, cell_size },
        })
    }

    /// This map as a square of `side` × `side` cells sees it: a cell is open if the square that has
    /// it at the top left is all on the map and open. `side` is 1 or more.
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
        match side {
            0 => Err(Error::in_option("size", "must be 1 or more, not 0")),
            1 => Ok(self.clone()),
            _ => {
                self.check_not_in_degrees("size")?;
                self.narrowed(Body::Square { side })
            }
        }
    }

    fn narrowed(&self, body: Body) -> Result<Self> {
        if let Some(known) = self.map.narrowed.find(body, self)? {
            return Ok(known);
        }
        let (terrain, mut narrowed) = (self.terrain(), self.terrain().try_clone()?);
        let mut block = |cell, is_blocked| {
            if is_blocked {
                narrowed.set(cell, None);
            }
        };
        if let Some(shadow) = Shadow::new(body, terrain.layout)? {
            Window::layers(terrain.layout)
                .try_for_each(|layer| shadow.cast(terrain, &layer, &mut block))?;
        } else if let Body::Round { radius, moves, .. } = body {
            for (cell, room) in terrain.layout.all_cells().zip(self.room_for(moves)?) {
                block(
                    cell,
                    room < radius * (1.0 - TOLERANCE) && !terrain.is_wall(cell),
                );
            }
        }
        let grid = Self {
            map: Self::of(narrowed).map,
            ..*self
        };
        self.map.narrowed.keep(body, &grid);
        Ok(grid)
    }
}

/// The narrowed maps of one map, the latest used last.
#[derive(Default)]
pub(super) struct NarrowedMaps(Mutex<Vec<Kept>>);

#[derive(Clone)]
struct Kept {
    body: Body,
    grid: Grid,
    /// The cells of the original that have been edited since.
    edited: Vec<Cell>,
}

impl NarrowedMaps {
    /// In a forked child the lock may be held for ever, so nothing waits long for it.
    fn lock(&self) -> Option<MutexGuard<'_, Vec<Kept>>> {
        (0..LOCK_TRIES).find_map(|_| {
            let tried = self.0.try_lock();
            tried.inspect_err(|_| std::thread::yield_now()).ok()
        })
    }

    /// The map for a body, up to date with `original`, if that is cheaper than making it anew.
    fn find(&self, body: Body, original: &Grid) -> Result<Option<Grid>> {
        let Some(mut all) = self.lock() else {
            return Ok(None);
        };
        let Some(at) = all.iter().position(|kept| kept.body == body) else {
            return Ok(None);
        };
        let mut kept = all.remove(at);
        if !kept.edited.is_empty() && !kept.mend(original)? {
            return Ok(None);
        }
        let grid = Grid {
            map: kept.grid.map.clone(),
            ..*original
        };
        all.push(kept);
        Ok(Some(grid))
    }

    fn keep(&self, body: Body, grid: &Grid) {
        let Some(mut all) = self.lock() else { return };
        all.retain(|kept| kept.body != body);
        let cost_bytes = match grid.has_costs() {
            true => grid
                .terrain()
                .layout
                .cells()
                .saturating_mul(size_of::<f64>()),
            false => 1,
        };
        let most = (MOST_COST_BYTES / cost_bytes).clamp(1, MOST_KEPT);
        let surplus = (all.len() + 1).saturating_sub(most);
        all.drain(..surplus);
        let (grid, edited) = (grid.clone(), Vec::new());
        all.push(Kept { body, grid, edited });
    }

    /// Notes an edit of the original. A map that has missed very many is dropped.
    pub fn note(&mut self, cell: Cell) {
        if let Ok(all) = self.0.get_mut() {
            all.retain_mut(|kept| {
                let most = 64 + kept.grid.terrain().layout.cells() / 64;
                kept.edited.len() < most && push(&mut kept.edited, cell).is_ok()
            });
        }
    }
}

impl Clone for NarrowedMaps {
    fn clone(&self) -> Self {
        Self(Mutex::new(
            self.lock().map_or_else(Vec::new, |all| all.clone()),
        ))
    }
}

impl Kept {
    /// Catches up with the edits, a tile's at a time. Returns false if they are too widespread.
    fn mend(&mut self, original: &Grid) -> Result<bool> {
        let (terrain, layout) = (original.terrain(), original.terrain().layout);
        let Some(shadow) = Shadow::new(self.body, layout)? else {
            return Ok(false);
        };
        let tile = |cell: &Cell| layout.tile_cell(*cell).tile;
        sort_by_key(&mut self.edited, tile);
        let groups = self.edited.chunk_by(|a, b| tile(a) == tile(b));
        let windows = groups.map(|cells| shadow.spread(&Window::around(cells)));
        let work = windows.clone().map(|window| shadow.spread(&window).cells());
        let has_gained_costs = original.has_costs() != self.grid.has_costs();
        if has_gained_costs || work.fold(0, usize::saturating_add) > layout.cells() {
            return Ok(false);
        }
        let as_original = |cell| match original.cost(cell) {
            Some(cost) if original.has_costs() => Edit::Cost(cost),
            Some(_) => Edit::Open,
            None if original.is_solid(cell) => Edit::Solid,
            None => Edit::Wall,
        };
        self.grid
            .edit(self.edited.iter().map(|&cell| (cell, as_original(cell))))?;
        let mut changes = Vec::new();
        for window in windows {
            let mut listed = Ok(());
            shadow.cast(terrain, &window, |cell, is_blocked| {
                if is_blocked == self.grid.is_open(cell) && listed.is_ok() {
                    let edit = if is_blocked {
                        Edit::Wall
                    } else {
                        as_original(cell)
                    };
                    listed = push(&mut changes, (cell, edit));
                }
            })?;
            listed?;
            self.grid.apply(&changes)?;
            changes.clear();
        }
        self.edited.clear();
        Ok(true)
    }
}
