//! The nodes of a search that stops in few cells, as jump points and cones do.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::memory::reserve;
use crate::{Error, Result};

/// Nodes by number, and the latest one in each cell.
pub(super) struct NodeStore<N> {
    pub all: Vec<N>,
    /// Each cell with the number of its latest node. Unlike an array over the map, this stays in the cache.
    latest: HashTable<[u32; 2]>,
}

impl<N> Default for NodeStore<N> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            latest: HashTable::new(),
        }
    }
}

#[inline(always)]
fn hash(cell: u32) -> u64 {
    u64::from(cell)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .rotate_left(32)
}

impl<N> NodeStore<N> {
    pub fn clear(&mut self) {
        if self.latest.capacity() > 64 * self.all.len().max(256) {
            self.latest = HashTable::new();
        }
        self.latest.clear();
        self.all.clear();
    }

    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        reserve(&mut self.all, more)?;
        let bytes = self.bytes();
        (self.latest.try_reserve(more, |slot| hash(slot[0])))
            .map_err(|_| Error::out_of_memory(bytes))
    }

    /// Adds a node in a cell, and returns its number. If the cell has one, `replaces` sees it first, and decides.
    #[inline(always)]
    pub fn add(
        &mut self,
        cell: [u16; 2],
        node: N,
        replaces: impl FnOnce(&mut N) -> bool,
    ) -> Option<u32> {
        let (cell, number) = (bytemuck::cast(cell), self.all.len() as u32);
        match self
            .latest
            .entry(hash(cell), |slot| slot[0] == cell, |slot| hash(slot[0]))
        {
            Entry::Occupied(slot) => {
                let latest = &mut slot.into_mut()[1];
                if !replaces(&mut self.all[*latest as usize]) {
                    return None;
                }
                *latest = number;
            }
            Entry::Vacant(slot) => drop(slot.insert([cell, number])),
        }
        self.all.push(node);
        Some(number)
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<N>() + self.latest.capacity() * 9
    }
}
