//! The nodes that wait to be expanded: the open list of a best-first search.

use std::cell::RefCell;
use std::collections::BinaryHeap;

use super::Space;
use crate::Cell;
use crate::engine::tiles::Keyed;

const MOST_SPARE_BYTES: usize = 32 << 20;

/// A node's key, and whatever number its space knows it by.
pub(super) type Entry = Keyed<u64>;
pub(super) type Heap = BinaryHeap<Entry>;

thread_local!(pub(super) static SPARE: RefCell<Heap> = const { RefCell::new(Heap::new()) });

/// Lends `search` an empty heap, whose memory this thread keeps for the next search.
pub(super) fn with_heap<R>(search: impl FnOnce(&mut Heap) -> R) -> R {
    let mut heap = SPARE.try_with(RefCell::take).unwrap_or_default();
    let result = search(&mut heap);
    heap.clear();
    if heap.capacity() * size_of::<Entry>() <= MOST_SPARE_BYTES {
        let _ = SPARE.try_with(|spare| spare.replace(heap));
    }
    result
}

#[inline(always)]
pub(super) fn cell_entry(key: f64, (row, col): Cell) -> Entry {
    Keyed::new(key, (row as u64) << 32 | col as u64)
}

#[inline(always)]
pub(super) fn cell_of(entry: Entry) -> Cell {
    ((entry.item >> 32) as usize, entry.item as u32 as usize)
}

/// A heap, and the latest node, which is kept out of it. In a corridor that node is the next to be
/// expanded, so the search runs along without touching the heap.
pub(super) struct Frontier<'h, N> {
    pub heap: &'h mut Heap,
    latest: Option<N>,
}

impl<'h, N: Copy> Frontier<'h, N> {
    #[inline(always)]
    pub fn new(heap: &'h mut Heap) -> Self {
        Self { heap, latest: None }
    }

    /// `entry` is called only for a node that has to go into the heap.
    #[inline(always)]
    pub fn push(&mut self, node: N, entry: impl FnOnce(N) -> Entry) {
        if let Some(earlier) = self.latest.replace(node) {
            self.heap.push(entry(earlier));
        }
    }

    /// Takes the node with the lowest key.
    #[inline(always)]
    pub fn pop<V: ?Sized>(&mut self, space: &impl Space<V, Node = N>, values: &V) -> Option<N> {
        let latest = self.latest.take();
        let Some(mut top) = self.heap.peek_mut() else {
            return latest;
        };
        // Entries compare in reverse. Replacing the top does a push and a pop in one pass down the heap.
        let mut next = match latest.map(|node| space.entry(node)) {
            Some(entry) if entry >= *top => return latest,
            Some(entry) => std::mem::replace(&mut *top, entry),
            None => *top,
        };
        drop(top);
        if latest.is_none() {
            self.heap.pop();
        }
        loop {
            if let Some(node) = space.node(values, next) {
                return Some(node);
            }
            next = self.heap.pop()?;
        }
    }

    /// Leaves all the nodes in the heap.
    #[inline(always)]
    pub fn finish(self, entry: impl FnOnce(N) -> Entry) {
        if let Some(node) = self.latest {
            self.heap.push(entry(node));
        }
    }
}
