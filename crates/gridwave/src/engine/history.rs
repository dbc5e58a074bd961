//! Earlier layers of a budget search, kept as the old contents of the tiles that have changed.

use super::lane::Block;
use super::{Lane, Sheet};
use crate::Result;
use crate::memory::push;

/// Consecutive layers that can only be undone together.
pub(crate) struct Span {
    /// The budget of the first layer, and how many there are.
    pub first: u64,
    pub layers: u64,
    first_stamp: u32,
    first_entry: usize,
    /// The tiles that changed in the layer before, from which the first one starts.
    changed_before: Vec<u32>,
}

pub(crate) struct History<T> {
    pub spans: Vec<Span>,
    entries: Vec<(u32, Block<T>)>,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        Self {
            spans: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl<T: Lane> History<T> {
    /// Whether a tile that last changed at `stamp` must be saved before it changes again.
    #[inline(always)]
    pub fn wants(&self, stamp: u32) -> bool {
        self.spans
            .last()
            .is_some_and(|span| stamp < span.first_stamp)
    }

    pub fn save(&mut self, tile: usize, block: &Block<T>) -> Result<()> {
        push(&mut self.entries, (tile as u32, *block))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }

    pub fn capacity_bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Block<T>>()
    }

    pub fn clear(&mut self) {
        self.spans.clear();
        self.entries.clear();
    }
}

impl<T: Lane> Sheet<T> {
    /// Makes the next layer, whose budget is `layer`, undoable: as part of the last span if that has
    /// fewer than `span_length` layers, and else as a new one.
    pub(super) fn remember(&mut self, layer: u64, span_length: u64) {
        let ledger = &mut self.storage.ledger;
        match ledger.history.spans.last_mut() {
            Some(span) if span.layers < span_length => span.layers += 1,
            _ => ledger.history.spans.push(Span {
                first: layer,
                layers: 1,
                first_stamp: ledger.stamp + 1,
                first_entry: ledger.history.entries.len(),
                changed_before: ledger.changed.clone(),
            }),
        }
    }

    /// Goes back to the layer before the last span.
    pub(super) fn undo(&mut self) {
        let (blocks, ledger) = (&mut *self.storage.blocks, &mut self.storage.ledger);
        let Some(span) = ledger.history.spans.pop() else {
            return;
        };
        for (tile, block) in ledger.history.entries.drain(span.first_entry..) {
            blocks[tile as usize] = block;
        }
        ledger.changed = span.changed_before;
    }
}
