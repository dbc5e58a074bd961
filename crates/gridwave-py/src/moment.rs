//! A map as it once was, for the picture of a route.
//!
//! A clone of the grid would do, but the next edit would then copy the whole map, and a game makes
//! an edit and a route in every frame. So a route follows the edits, and keeps what undoes them.

use crate::error::Result;
use gridwave::{Cell, Edit, Grid};
use gridwave_app::{Basemap, MapFile, restoring};
use gridwave_formats::{CellSize, Georef, Shape, memory};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// After an edit for each of this many cells, a copy of the map is the cheaper to keep.
const CELLS_PER_UNDO: usize = 64;

/// It is locked only under the GIL, so a fork never finds it held.
struct Past {
    /// The map after all the edits. It is absent only while one is being made.
    latest: Option<Grid>,
    undo: Vec<(Cell, Edit)>,
}

fn lock(past: &Mutex<Past>) -> MutexGuard<'_, Past> {
    past.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub struct Moment {
    past: Arc<Mutex<Past>>,
    /// How many edits came before it.
    edits: usize,
    /// The size that the call gave, in place of the map's.
    pub cell_size: Option<CellSize>,
    pub shape: Shape,
    file: Option<Arc<MapFile>>,
}

impl Moment {
    /// A moment that follows no edits.
    pub fn of(map: Basemap) -> Self {
        Journal::default().now(map)
    }

    pub fn georef(&self) -> Option<&Georef> {
        self.file.as_ref()?.georef.as_ref()
    }

    pub fn map(&self) -> Result<Basemap> {
        let past = lock(&self.past);
        let mut grid = past.latest.clone().expect("no edit is being made");
        grid.edit(past.undo[self.edits..].iter().rev().copied())?;
        self.cell_size
            .map_or(Ok(()), |size| size.apply(&mut grid))?;
        let file = self.file.clone();
        Ok(Basemap { grid, file })
    }
}

/// The edits of one grid, for as long as a [`Moment`] needs them.
#[derive(Default)]
pub struct Journal(Weak<Mutex<Past>>);

impl Journal {
    /// `map` is the one whose edits all go through this journal.
    pub fn now(&mut self, Basemap { grid, file }: Basemap) -> Moment {
        let shape = Shape::of(&grid);
        let past = self.0.upgrade().unwrap_or_else(|| {
            let (latest, undo) = (Some(grid), Vec::new());
            Arc::new(Mutex::new(Past { latest, undo }))
        });
        self.0 = Arc::downgrade(&past);
        let edits = lock(&past).undo.len();
        Moment {
            past,
            edits,
            cell_size: None,
            shape,
            file,
        }
    }

    /// Leaves earlier moments the map as it is, before a change that can't be undone.
    pub fn close(&mut self) {
        self.0 = Weak::new();
    }

    pub fn edit(
        &mut self,
        grid: &mut Grid,
        edits: impl ExactSizeIterator<Item = (Cell, Edit)> + Clone,
    ) -> Result<()> {
        let Some(past) = self.0.upgrade() else {
            return Ok(grid.edit(edits)?);
        };
        let mut past = lock(&past);
        let is_cost = |(_, edit)| matches!(edit, Edit::Cost(_));
        let is_for_good = !grid.has_costs() && edits.clone().any(is_cost);
        let most = CELLS_PER_UNDO + grid.rows() * grid.cols() / CELLS_PER_UNDO;
        if is_for_good || past.undo.len() + edits.len() > most {
            self.close();
            return Ok(grid.edit(edits)?);
        }
        for (cell, _) in edits.clone() {
            memory::push(&mut past.undo, (cell, restoring(grid, cell)))?;
        }
        past.latest = None;
        let edited = grid.edit(edits);
        past.latest = Some(grid.clone());
        Ok(edited?)
    }
}
