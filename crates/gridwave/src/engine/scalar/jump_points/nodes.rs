//! The cells at which a route may turn, and the order in which they are expanded.

use bytemuck::cast;

use crate::Result;
use crate::memory::reserve;

/// A row and a column.
pub(super) type Point = [i32; 2];

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub point: [u16; 2],
    pub cost: u32,
    /// The cost, plus the least that the way on to the goal can cost.
    pub key: u32,
    /// The number of the node that this one was found from.
    pub parent: u32,
    pub way_in: u8,
}

struct Entry {
    node: Node,
    slot: u32,
    /// The number of the node under this one in its bucket.
    under: u32,
}

/// This is no node and no cell, and any cost is below it.
const NONE: u32 = u32::MAX;

const LEAST_SLOTS: usize = 1024;

#[derive(Default)]
pub(super) struct Nodes {
    entries: Vec<Entry>,
    /// A hash table of cells with their least costs. Unlike an array over the map, it stays in the cache.
    slots: Vec<[u32; 2]>,
    /// The top node of each bucket of keys, which is a linked stack. Those before `cursor` are empty.
    tops: Vec<u32>,
    cursor: usize,
    /// A key's bucket is what it has above the first key, without so many low bits.
    first_key: u32,
    shift: u32,
}

impl Nodes {
    /// Starts a search in which no key is below `first_key`, and a straight move costs `straight`.
    pub fn reset(&mut self, first_key: u32, straight: u32) {
        if self.slots.len() > 64 * self.entries.len().max(LEAST_SLOTS) {
            self.slots.clear();
        } else {
            for entry in &self.entries {
                self.slots[entry.slot as usize] = [NONE; 2];
            }
        }
        self.entries.clear();
        self.tops.clear();
        (self.cursor, self.first_key, self.shift) = (0, first_key, straight.ilog2());
    }

    pub fn get(&self, number: u32) -> Node {
        self.entries[number as usize].node
    }

    /// Makes room to add `more` nodes, with keys up to `key`.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, key: u32) -> Result<()> {
        let buckets = self.bucket(key) + 1;
        if 4 * (self.entries.len() + more) > self.slots.len() || buckets > self.tops.len() {
            self.grow(self.entries.len() + more, buckets)?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, nodes: usize, buckets: usize) -> Result<()> {
        if buckets > self.tops.len() {
            reserve(&mut self.tops, buckets + 256)?;
            self.tops.resize(buckets + 256, NONE);
        }
        if 4 * nodes > self.slots.len() {
            let slots = (8 * nodes).next_power_of_two().max(LEAST_SLOTS);
            self.slots.clear();
            reserve(&mut self.slots, slots)?;
            reserve(&mut self.entries, slots / 4)?;
            self.slots.resize(slots, [NONE; 2]);
            for at in 0..self.entries.len() {
                let Node { point, cost, .. } = self.entries[at].node;
                let slot = self.slot(cast(point));
                (self.slots[slot], self.entries[at].slot) = ([cast(point), cost], slot as u32);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn bucket(&self, key: u32) -> usize {
        ((key - self.first_key) >> self.shift) as usize
    }

    #[inline(always)]
    fn slot(&self, cell: u32) -> usize {
        let last = self.slots.len() - 1;
        let mut at = (u64::from(cell).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & last;
        while (self.slots[at][0] ^ cell).min(!self.slots[at][0]) != 0 {
            at = (at + 1) & last;
        }
        at
    }

    /// Queues a node, unless its cell has been reached as cheaply.
    #[inline(always)]
    pub fn add(&mut self, node: Node) {
        let (slot, bucket) = (self.slot(cast(node.point)), self.bucket(node.key));
        debug_assert!(bucket >= self.cursor, "keys never fall along a route");
        if node.cost < self.slots[slot][1] {
            self.slots[slot] = [cast(node.point), node.cost];
            let under = std::mem::replace(&mut self.tops[bucket], self.entries.len() as u32);
            let slot = slot as u32;
            self.entries.push(Entry { node, slot, under });
        }
    }

    /// Takes the latest node of the lowest bucket, with its number, unless that bucket lies past `key`.
    #[inline(always)]
    pub fn pop(&mut self, key: u32) -> Option<(Node, u32)> {
        // Until the goal is found, `key` is the largest number that a 32-bit `usize` holds.
        let end = self.tops.len().min(self.bucket(key).saturating_add(1));
        loop {
            self.cursor += self.tops[self.cursor..end]
                .iter()
                .position(|&top| top != NONE)?;
            let number = self.tops[self.cursor];
            let entry = &self.entries[number as usize];
            self.tops[self.cursor] = entry.under;
            if self.slots[entry.slot as usize][1] == entry.node.cost {
                return Some((entry.node, number));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.slots.capacity() * 16 + self.tops.capacity() * 4
    }
}

impl Node {
    #[inline(always)]
    pub fn point(&self) -> Point {
        self.point.map(i32::from)
    }
}
