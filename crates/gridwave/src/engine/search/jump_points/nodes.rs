//! The cells at which a route may turn, and the order in which they are expanded.

use crate::Result;
use crate::engine::search::nodes::{InCell, NodeStore};
use crate::memory::reserve;

/// A row and a column.
pub(super) type Point = [i32; 2];

#[derive(Clone, Copy)]
pub(crate) struct Node {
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
    /// Whether a cheaper node has been found in this cell since.
    is_stale: bool,
    /// The number of the node under this one in its bucket.
    under: u32,
}

impl InCell for Entry {
    #[inline(always)]
    fn cell(&self) -> [u16; 2] {
        self.node.point
    }
}

/// This is no node's number.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Nodes {
    entries: NodeStore<Entry>,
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
        self.entries.clear();
        self.tops.clear();
        (self.cursor, self.first_key, self.shift) = (0, first_key, straight.ilog2());
    }

    pub fn get(&self, number: u32) -> Node {
        self.entries.all[number as usize].node
    }

    /// Makes room to add `more` nodes, with keys up to `key`.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, key: u32) -> Result<()> {
        let buckets = self.bucket(key) + 1;
        if buckets > self.tops.len() {
            reserve(&mut self.tops, buckets + 256)?;
            self.tops.resize(buckets + 256, NONE);
        }
        self.entries.make_room(more)
    }

    #[inline(always)]
    fn bucket(&self, key: u32) -> usize {
        ((key - self.first_key) >> self.shift) as usize
    }

    /// Queues a node, unless its cell has been reached as cheaply.
    #[inline(always)]
    pub fn add(&mut self, node: Node) {
        let bucket = self.bucket(node.key);
        debug_assert!(bucket >= self.cursor, "keys never fall along a route");
        let top = &mut self.tops[bucket];
        let entry = Entry {
            node,
            is_stale: false,
            under: *top,
        };
        let replaces = |other: &mut Entry| {
            other.is_stale = node.cost < other.node.cost;
            other.is_stale
        };
        if let Some(number) = self.entries.add(entry, replaces) {
            *top = number;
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
            let entry = &self.entries.all[number as usize];
            self.tops[self.cursor] = entry.under;
            if !entry.is_stale {
                return Some((entry.node, number));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes() + self.tops.capacity() * 4
    }
}

impl Node {
    #[inline(always)]
    pub fn point(&self) -> Point {
        self.point.map(i32::from)
    }
}
