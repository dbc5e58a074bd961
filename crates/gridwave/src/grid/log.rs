//! The recent edits of a map. Inflated maps read them to catch up, and snapshots to go back.

use super::Edit;
use crate::graph::Layout;
use crate::memory::{collect, reserve};
use crate::{Cell, Result};

/// How many edits of single cells have been logged. It starts again from 0 whenever the log has no reader.
pub(super) type Revision = u64;

#[derive(Default)]
pub(super) struct EditLog {
    /// The revision of the map before the first entry.
    first: Revision,
    /// Each edited cell, oldest first, with the edit that undoes its change.
    entries: Vec<(Cell, Edit)>,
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
    pub fn since(&self, revision: Revision) -> &[(Cell, Edit)] {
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
    pub fn record(&mut self, cell: Cell, undo: Edit) {
        self.entries.push((cell, undo));
    }
}
