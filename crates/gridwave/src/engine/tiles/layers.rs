//! The layers of a budget search. Earlier ones are kept as the old contents of the tiles that changed.

use crate::Result;
use crate::engine::kernel::{Block, Lane};
use crate::memory::push;

/// Consecutive layers that can only be undone together.
pub(crate) struct Span {
    /// The budget of the first layer, and how many there are.
    pub first: u64,
    pub layers: u64,
    first_stamp: u32,
    first_saved: usize,
    /// The tiles that changed in the layer before, from which the first one starts.
    changed_before: Vec<u32>,
}

pub(crate) struct Layers<T> {
    /// This names the current layer. It starts at 1 and only grows, even when layers are undone.
    pub stamp: u32,
    /// The tiles that the current layer has changed.
    pub changed: Vec<u32>,
    /// The work of all layers before the current one.
    pub work: u64,
    pub spans: Vec<Span>,
    saved: Vec<(u32, Block<T>)>,
}

impl<T> Default for Layers<T> {
    fn default() -> Self {
        Self {
            stamp: 1,
            work: 0,
            changed: Vec::new(),
            spans: Vec::new(),
            saved: Vec::new(),
        }
    }
}

impl<T: Lane> Layers<T> {
    /// Notes the current layer's first change to a tile that last changed at `stamp`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn note_change(&mut self, tile: usize, stamp: u32, block: &Block<T>) -> Result<()> {
        debug_assert!(stamp < self.stamp);
        push(&mut self.changed, tile as u32)?;
        match self.spans.last() {
            Some(span) if stamp < span.first_stamp => push(&mut self.saved, (tile as u32, *block)),
            _ => Ok(()),
        }
    }

    /// Makes the next layer, whose budget is `layer`, undoable: as part of the last span if that has
    /// fewer than `span_length` layers, and else as a new one.
    pub fn remember(&mut self, layer: u64, span_length: u64) -> Result<()> {
        if let Some(span) = self
            .spans
            .last_mut()
            .filter(|span| span.layers < span_length)
        {
            span.layers += 1;
            return Ok(());
        }
        let span = Span {
            first: layer,
            layers: 1,
            first_stamp: self.stamp + 1,
            first_saved: self.saved.len(),
            changed_before: crate::memory::copied(&self.changed)?,
        };
        push(&mut self.spans, span)
    }

    /// Takes `blocks` back to the layer before the last span.
    pub(super) fn undo(&mut self, blocks: &mut [Block<T>]) {
        let Some(span) = self.spans.pop() else { return };
        for (tile, block) in self.saved.drain(span.first_saved..) {
            blocks[tile as usize] = block;
        }
        self.changed = span.changed_before;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.saved[..])
    }

    pub(super) fn capacity_bytes(&self) -> usize {
        self.saved.capacity() * size_of::<Block<T>>()
    }

    pub(super) fn clear(&mut self) {
        (self.stamp, self.work) = (1, 0);
        self.changed.clear();
        self.spans.clear();
        self.saved.clear();
    }
}
