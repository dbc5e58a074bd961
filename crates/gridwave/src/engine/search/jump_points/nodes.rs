//! The cells at which a route may turn, and the order in which they are expanded.

use crate::{Cell, Result};
use std::hint::select_unpredictable;

use crate::engine::search::nodes::{InCell, NONE, NodeStore};
use crate::memory::reserve;

/// A row and a column.
pub(super) type Point = [i32; 2];

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub point: [u16; 2],
    pub cost: u32,
    /// The cost, plus the least that the way on to the goal can cost.
    pub key: u32,
    /// The number of the node that this one was found from, or `NONE`.
    pub parent: u32,
    pub way_in: u8,
    /// The moves that are worth making from here, as [`ways_on`](super::turns::ways_on) gives them.
    pub ways_on: u8,
    /// Whether the way from the parent follows a corridor around bends.
    pub has_bends: bool,
}

struct Entry {
    node: Node,
    /// The number of the node under this one in its bucket.
    under: u32,
}

impl InCell for Entry {
    #[inline(always)]
    fn cell(&self) -> [u16; 2] {
        self.node.point
    }
}

/// So many buckets share a word of bits.
const GROUP: usize = u64::BITS as usize;

#[derive(Default)]
pub(crate) struct Nodes {
    /// Each cell is marked with its least cost.
    entries: NodeStore<Entry>,
    /// The top node of each bucket of keys, which is a linked stack.
    tops: Vec<[u32; GROUP]>,
    /// A bit for each bucket that has a node. The others' tops mean nothing. The groups before `cursor` have none.
    filled: Vec<u64>,
    cursor: usize,
    /// A key's bucket is what it has above the first key, without so many low bits.
    first_key: u32,
    shift: u32,
}

impl Nodes {
    /// Starts a search in which no key is below `first_key`, and a straight move costs `straight`.
    pub fn reset(&mut self, first_key: u32, straight: u32) {
        self.entries.clear();
        self.filled.clear();
        (self.cursor, self.shift) = (0, straight.ilog2());
        self.first_key = first_key >> self.shift << self.shift;
    }

    /// No straight move costs less than 2 to this power.
    pub fn shift(&self) -> u32 {
        self.shift
    }

    pub fn get(&self, number: u32) -> Node {
        self.entries[number].node
    }

    /// Makes room to add `more` nodes, with keys up to `key`.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize, key: u32) -> Result<()> {
        let groups = self.bucket(key) / GROUP + 1;
        if groups > self.filled.len() {
            self.add_groups(groups + 4)?;
        }
        self.entries.make_room(more)
    }

    #[inline(never)]
    fn add_groups(&mut self, groups: usize) -> Result<()> {
        if groups > self.tops.len() {
            reserve(&mut self.tops, groups)?;
            reserve(&mut self.filled, groups)?;
            self.tops.resize(groups, [NONE; GROUP]);
        }
        self.filled.resize(groups, 0);
        Ok(())
    }

    /// This is also about how many moves a key is above the first.
    #[inline(always)]
    pub fn bucket(&self, key: u32) -> usize {
        ((key - self.first_key) >> self.shift) as usize
    }

    /// Queues a node, unless its cell has been reached as cheaply.
    #[inline(always)]
    pub fn add(&mut self, point: [u16; 2], cost: u32, node: impl FnOnce() -> Node) {
        let slot = self.entries.find(point);
        if cost < self.entries.mark(slot) {
            let node = node();
            let (group, at) = (self.bucket(node.key) / GROUP, self.bucket(node.key) % GROUP);
            debug_assert!(group >= self.cursor, "keys never fall along a route");
            let top = std::mem::replace(&mut self.tops[group][at], self.entries.next_number());
            let under = select_unpredictable(self.filled[group] >> at & 1 != 0, top, NONE);
            self.filled[group] |= 1 << at;
            self.entries.add(Entry { node, under }, slot, node.cost);
        }
    }

    /// Takes the latest node of the lowest bucket, with its number, unless that bucket lies past `key`.
    #[inline(always)]
    pub fn pop(&mut self, key: u32) -> Option<(Node, u32)> {
        loop {
            while *self.filled.get(self.cursor)? == 0 {
                self.cursor += 1;
            }
            let at = self.filled[self.cursor].trailing_zeros() as usize % GROUP;
            if self.cursor * GROUP + at > self.bucket(key) {
                return None;
            }
            let number = self.tops[self.cursor][at];
            let entry = &self.entries[number];
            self.tops[self.cursor][at] = entry.under;
            self.filled[self.cursor] ^= u64::from(entry.under == NONE) << at;
            if entry.node.cost == self.entries.mark_of(number) {
                return Some((entry.node, number));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.entries.bytes() + self.tops.capacity() * size_of::<[u32; GROUP]>()
    }
}

impl Node {
    #[inline(always)]
    pub fn cell(&self) -> Cell {
        (self.point[0].into(), self.point[1].into())
    }

    #[inline(always)]
    pub fn point(&self) -> Point {
        self.point.map(i32::from)
    }
}
