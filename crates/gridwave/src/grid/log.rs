//! The recent edits of a map. Derived maps read them to catch up, and snapshots to go back.

use super::Edit;
use crate::graph::{Layout, Terrain, UNCLASSED};
use crate::memory::{collect, reserve};
use crate::{Cell, Result};

/// A change to a cell, or to what leaving it by one of its sides costs.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Cell { edit: Edit, class: u16 },
    Crossing { way: usize, price: f64 },
}

impl Change {
    pub fn crossing(self) -> Option<(usize, f64)> {
        match self {
            Self::Cell { .. } => None,
            Self::Crossing { way, price } => Some((way, price)),
        }
    }

    /// The change of the same kind that gives a cell what it holds in `terrain`.
    pub fn restoring(self, terrain: &Terrain, cell: Cell) -> Self {
        let layout = &terrain.layout;
        match self {
            Self::Cell { .. } => Self::Cell {
                edit: Edit::restoring(terrain, cell),
                class: (terrain.classes.as_ref())
                    .map_or(UNCLASSED, |all| all.cells[layout.index(cell)]),
            },
            Self::Crossing { way, .. } => {
                let price = terrain.fences.get(layout.tile_cell(cell), way);
                Self::Crossing { way, price }
            }
        }
    }

    #[inline]
    pub fn apply(self, terrain: &mut Terrain, cell: Cell) -> Result<()> {
        match self {
            Self::Cell { edit, class } => {
                if let Some(classes) = &mut terrain.classes {
                    classes.cells[terrain.layout.index(cell)] = class;
                }
                edit.apply(terrain, cell)?;
            }
            Self::Crossing { way, price } => terrain.fences.set(terrain.layout, cell, way, price),
        }
        Ok(())
    }
}

/// How many changes have been logged. It starts again from 0 whenever the log has no reader.
pub(super) type Revision = u64;

#[derive(Default)]
pub(super) struct EditLog {
    /// The revision of the map before the first entry.
    first: Revision,
    /// Each edited cell, oldest first, with what undoes its change.
    entries: Vec<(Cell, Change)>,
}

impl EditLog {
    /// How many edits a reader may fall behind. Beyond this, starting again from a copy of the map is cheaper.
    pub fn most_lag(layout: Layout) -> usize {
        64 + layout.cells() / 64
    }

    pub fn revision(&self) -> Revision {
        self.first + self.entries.len() as Revision
    }

    /// The entries made since a revision. Its reader must not have fallen too far behind.
    pub fn since(&self, revision: Revision) -> &[(Cell, Change)] {
        &self.entries[(revision - self.first) as usize..]
    }

    /// A log for a copy of the map, which needs only the entries since a revision.
    pub fn copy_since(&self, first: Revision) -> Result<Self> {
        let entries = collect(self.since(first).iter().copied())?;
        Ok(Self { first, entries })
    }

    /// Makes room for `more` entries. Those from before the `oldest` reader are dropped once they are
    /// half of the log, so that each entry is moved once on average.
    pub fn make_room(&mut self, more: usize, oldest: Revision) -> Result<()> {
        let unread = (oldest - self.first) as usize;
        if 2 * unread >= self.entries.len() {
            self.entries.drain(..unread);
            self.first = oldest;
        }
        reserve(&mut self.entries, more)
    }

    /// Adds an entry, for which room has been made.
    pub fn record(&mut self, cell: Cell, undo: Change) {
        self.entries.push((cell, undo));
    }
}
