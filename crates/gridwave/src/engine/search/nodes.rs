//! The nodes of a search that stops in few cells, as jump points and cones do.
//!
//! The hash table is our own, since jump point search is about a tenth slower with `hashbrown`.

use crate::Result;
use crate::memory::{reserve, zeroed};

const LEAST_SLOTS: usize = 256;

pub(super) trait InCell {
    fn cell(&self) -> [u16; 2];
}

/// Nodes by number, and the latest one in each cell.
pub(super) struct NodeStore<N> {
    pub all: Vec<N>,
    /// Each cell, and the number of its latest node plus `base`. Unlike an array over the map, this stays in the cache.
    slots: Vec<[u32; 2]>,
    /// A slot that holds less than this is empty. So raising it empties the table, with no need to write to that.
    base: u32,
}

impl<N> Default for NodeStore<N> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            slots: Vec::new(),
            base: 1,
        }
    }
}

impl<N: InCell> NodeStore<N> {
    pub fn clear(&mut self) {
        let is_oversized = self.slots.len() > 64 * self.all.len().max(1024);
        self.base += self.all.len() as u32;
        self.all.clear();
        if is_oversized || self.base > 1 << 30 {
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
        self.slots = zeroed(count)?;
        for (node, number) in self.all.iter().zip(self.base..) {
            let cell = bytemuck::cast(node.cell());
            let at = self.find(cell);
            self.slots[at] = [cell, number];
        }
        Ok(())
    }

    /// Where a cell is in the table, or would be.
    #[inline(always)]
    fn find(&self, cell: u32) -> usize {
        let last = self.slots.len() - 1;
        let mut at = (u64::from(cell).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & last;
        // Both tests take one branch, which is nearly never taken.
        while (self.slots[at][0] ^ cell).min(u32::from(self.slots[at][1] >= self.base)) != 0 {
            at = (at + 1) & last;
        }
        at
    }

    /// Adds a node, and returns its number. If its cell has one already, `replaces` sees that, and decides.
    /// There must be [room](NodeStore::make_room).
    ///
    /// In an empty cell `replaces` is shown the new node itself, and its answer is ignored. That spares a
    /// branch which is hard to predict.
    #[inline(always)]
    pub fn add(&mut self, node: N, replaces: impl FnOnce(&mut N) -> bool) -> Option<u32> {
        let (cell, number) = (bytemuck::cast(node.cell()), self.all.len() as u32);
        let at = self.find(cell);
        // The number in an empty slot wraps around, to past the last node.
        let latest = self.slots[at][1].wrapping_sub(self.base).min(number);
        self.all.push(node);
        if !(replaces(&mut self.all[latest as usize]) | (latest == number)) {
            self.all.pop();
            return None;
        }
        self.slots[at] = [cell, self.base + number];
        Some(number)
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<N>() + size_of_val(&self.slots[..])
    }
}
