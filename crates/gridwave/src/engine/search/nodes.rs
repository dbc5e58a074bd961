//! The nodes of a search that stops in few cells, as jump points and cones do.
//!
//! The hash table is our own, since jump point search is about a tenth slower with `hashbrown`.

use std::ops::{Index, IndexMut};

use crate::Result;
use crate::memory::{filled, reserve};

const LEAST_SLOTS: usize = 256;

/// An empty slot holds this as its cell and as its mark.
pub(super) const NONE: u32 = u32::MAX;

pub(super) trait InCell {
    fn cell(&self) -> [u16; 2];
}

/// Where a cell is in the table, or would be. It lasts until the table grows.
#[derive(Clone, Copy)]
pub(super) struct Slot(u32);

/// Nodes by number, and a mark for each cell that has one. The mark is whatever the search compares first, so that
/// turning a new node away takes one look at memory.
pub(super) struct NodeStore<N> {
    all: Vec<(N, Slot)>,
    /// Each cell with its mark. Unlike an array over the map, this stays in the cache.
    slots: Vec<[u32; 2]>,
}

impl<N> Default for NodeStore<N> {
    fn default() -> Self {
        let (all, slots) = Default::default();
        Self { all, slots }
    }
}

impl<N: InCell> NodeStore<N> {
    pub fn clear(&mut self) {
        let is_oversized = self.slots.len() > 64 * self.all.len().max(1024);
        for (_, Slot(at)) in self.all.drain(..) {
            self.slots[at as usize] = [NONE; 2];
        }
        if is_oversized {
            *self = Self::default();
        }
    }

    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        match 4 * (self.all.len() + more) > self.slots.len() {
            true => self.grow(more),
            false => Ok(()),
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<()> {
        let count = (8 * (self.all.len() + more))
            .next_power_of_two()
            .max(LEAST_SLOTS);
        let spare = count / 4 - self.all.len();
        reserve(&mut self.all, spare)?;
        let old = std::mem::replace(&mut self.slots, filled(count, [NONE; 2])?);
        for number in 0..self.all.len() {
            let slot = self.find(self.all[number].0.cell());
            let Slot(before) = std::mem::replace(&mut self.all[number].1, slot);
            self.slots[slot.0 as usize] = old[before as usize];
        }
        Ok(())
    }

    #[inline(always)]
    pub fn find(&self, cell: [u16; 2]) -> Slot {
        let (cell, last): (u32, _) = (bytemuck::cast(cell), self.slots.len() - 1);
        let mut at = (u64::from(cell).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & last;
        // Both tests take one branch, which is nearly never taken.
        while (self.slots[at][0] ^ cell).min(!self.slots[at][0]) != 0 {
            at = (at + 1) & last;
        }
        Slot(at as u32)
    }

    #[inline(always)]
    pub fn mark(&self, Slot(at): Slot) -> u32 {
        self.slots[at as usize][1]
    }

    /// The mark of a node's cell.
    #[inline(always)]
    pub fn mark_of(&self, number: u32) -> u32 {
        self.mark(self.all[number as usize].1)
    }

    /// The number that the next node will get.
    #[inline(always)]
    pub fn next_number(&self) -> u32 {
        self.all.len() as u32
    }

    /// Adds a node in the slot of its cell, and marks that. There must be [room](NodeStore::make_room).
    #[inline(always)]
    pub fn add(&mut self, node: N, slot: Slot, mark: u32) {
        self.slots[slot.0 as usize] = [bytemuck::cast(node.cell()), mark];
        self.all.push((node, slot));
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<(N, Slot)>() + size_of_val(&self.slots[..])
    }
}

impl<N> Index<u32> for NodeStore<N> {
    type Output = N;

    #[inline(always)]
    fn index(&self, number: u32) -> &N {
        &self.all[number as usize].0
    }
}

impl<N> IndexMut<u32> for NodeStore<N> {
    #[inline(always)]
    fn index_mut(&mut self, number: u32) -> &mut N {
        &mut self.all[number as usize].0
    }
}
