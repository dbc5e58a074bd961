//! Snapping and checking the cells that a query names.

use std::borrow::Cow;
use std::sync::Arc;

use super::options::Settings;
use crate::error::short;
use crate::grid::check_snap;
use crate::memory::reserve;
use crate::plan::Features;
use crate::workers::Workers;
use crate::{Cell, Error, Grid, Result};

impl<'a> Settings<'a> {
    /// The map that the walker sees. If there are rules, a search needs it [between](Grid::between) its ends.
    #[inline]
    pub(super) fn walkable(&self) -> Result<Cow<'a, Grid>> {
        self.options.snap.map_or(Ok(()), check_snap)?;
        match (&self.lists, self.options.radius(), self.options.side()) {
            (None, None, None) => Ok(Cow::Borrowed(self.grid)),
            _ => self.shaped().map(Cow::Owned),
        }
    }

    #[inline(never)]
    fn shaped(&self) -> Result<Grid> {
        let (radius, side) = (self.options.radius(), self.options.side());
        let priced = self.priced()?.with_moves(self.check(Features::NONE)?);
        let inflated = match radius {
            Some(radius) => priced.with_clearance(radius)?,
            None => priced.with_size(side.unwrap_or(1))?,
        };
        let (walkable, rules) = (inflated.with_moves(self.grid.chosen_moves()), self.rules());
        let Some(lists) = self.lists.as_ref().filter(|_| rules != [false; 2]) else {
            return Ok(walkable);
        };
        let (occupied, stops) = (lists.occupied.get()?, lists.stop_at.get()?);
        for (role, cells) in [("occupied cell", occupied), ("cell to stop at", stops)] {
            (cells.iter()).try_for_each(|&cell| self.grid.check_on_map(role, cell))?;
        }
        let body = if rules[0] {
            priced.body(radius, side)?
        } else {
            Vec::new()
        };
        walkable.with_rules(occupied, stops, body)
    }

    /// Where `snap` moves a cell on `walkable`. If no open cell is near enough, the cell is returned as it is.
    #[inline]
    pub(super) fn snap(&self, walkable: &Grid, cell: Cell) -> Result<Cell> {
        let is_on_map = |_: &f64| walkable.terrain().layout.contains(cell);
        let Some(within) = self.options.snap.filter(is_on_map) else {
            return Ok(cell);
        };
        let grid = self.priced()?.with_moves(self.options.moves);
        Ok(grid.snap_onto(walkable, cell, within)?.unwrap_or(cell))
    }

    /// Applies `snap` to each item if the option is set. Otherwise the items are shared, not copied.
    pub(super) fn snap_all<T: Clone>(
        &self,
        items: &Arc<Vec<T>>,
        snap: impl Fn(&T) -> Result<T>,
    ) -> Result<Arc<Vec<T>>> {
        if self.options.snap.is_none() {
            return Ok(Arc::clone(items));
        }
        let mut snapped = Vec::new();
        reserve(&mut snapped, items.len())?;
        for item in &**items {
            snapped.push(snap(item)?);
        }
        Ok(Arc::new(snapped))
    }

    /// Checks a place, already snapped, where the walker must be able to stand.
    #[inline]
    pub(super) fn check_place(&self, walkable: &Grid, role: &str, cell: Cell) -> Result<()> {
        match walkable.is_open(cell) {
            true => Ok(()),
            false => Err(self.misplaced(role, cell)),
        }
    }

    /// Snaps and checks a place.
    pub(super) fn place(&self, walkable: &Grid, role: &str, cell: Cell) -> Result<Cell> {
        let cell = self.snap(walkable, cell)?;
        self.check_place(walkable, role, cell).map(|()| cell)
    }

    /// Snaps and checks each cell with `place`. Without the `snap` option, the cells are shared, not copied.
    pub(super) fn place_all<T: Copy>(
        &self,
        cells: &Arc<Vec<T>>,
        workers: &Workers,
        place: impl Fn(T) -> Result<T>,
    ) -> Result<Arc<Vec<T>>> {
        workers.for_all(cells.iter(), |&cell| place(cell).map(drop))?;
        self.snap_all(cells, |&cell| place(cell))
    }

    #[cold]
    fn misplaced(&self, role: &str, cell: Cell) -> Error {
        let is_open = self
            .priced()
            .and_then(|priced| priced.check_open(role, cell));
        let error = is_open.err().unwrap_or_else(|| {
            let complaint = match self.options.side() {
                Some(_) if self.options.moves().joins_layers() => {
                    "is the first corner of a cube that meets a wall or leaves the map"
                }
                Some(_) => "is the top left of a square that meets a wall or leaves the map",
                None => "is too near a wall",
            };
            let option = self.options.side().map_or("clearance", |_| "size");
            let name = self.grid.terrain().layout.name(cell);
            let message = format!("the {role} {name} {complaint}; move it, or lower ");
            self.grid.bad_place(cell, message).naming(option, "")
        });
        match self.options.snap {
            Some(within) if self.grid.terrain().layout.contains(cell) => {
                let advice = format!(", since no cell within {} will do", short(within));
                error.then(", or raise ").naming("snap", advice)
            }
            _ => error,
        }
    }
}

/// Whether a goal or an exit is a wall that the walker may break, and so needs no open cell.
pub(super) fn is_breakable(walkable: &Grid, cell: Cell, breaks: u64) -> bool {
    breaks > 0 && walkable.terrain().layout.contains(cell) && !walkable.is_solid(cell)
}
