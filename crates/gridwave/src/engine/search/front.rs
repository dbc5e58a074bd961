//! Moving a breadth-first front over a padded byte mask, a level at a time. A cell is closed as soon as it is found.

use fearless_simd::{prelude::*, u64x4};

use crate::Result;
use crate::memory::{push, reserve};

pub(super) const CELLS_PER_COUNT: usize = 1 << 16;

/// A cell's index in the output, in the high half, and in the mask, in the low half. One addition
/// moves both.
pub(super) type Entry = u64;

/// For each set of open neighbours (up, left, right, down, from the lowest bit), what to add to an
/// entry to get to them, packed to the front.
pub(super) type EntryMoves = [[Entry; 4]; 16];

/// Where a new entry goes depends on a load, and some CPUs hold every load until the addresses of all
/// earlier stores are known. Doing the loads of several cells first shares that wait among them.
const BATCH: usize = 4;

/// The cells at one distance: the first `len` of `level`.
pub(super) struct Front<'a> {
    pub mask: &'a mut [u8],
    pub stride: usize,
    pub moves: EntryMoves,
    pub level: &'a mut Vec<Entry>,
    pub next: &'a mut Vec<Entry>,
    pub len: usize,
    /// The most steps that have been written.
    pub farthest: i64,
}

impl<'a> Front<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn add(&mut self, entry: Entry) -> Result<()> {
        self.level.truncate(self.len);
        self.len += 1;
        push(self.level, entry)
    }

    /// Writes `convert(steps)` to each level's cells and moves on to their unreached neighbours, up to
    /// the level `stop` or for a few milliseconds. Returns the next level's steps, and the cells done.
    #[inline(always)]
    pub(super) fn advance<S: Simd, O: Copy>(
        &mut self,
        simd: S,
        mut steps: i64,
        stop: i64,
        out: &mut [O],
        convert: impl Fn(i64) -> O + Copy,
    ) -> Result<(i64, usize)> {
        // These bounds on the stride let the compiler drop most index checks.
        let stride = (self.stride as u32 as usize).max(1);
        let (mask, moves) = (&mut *self.mask, &self.moves);
        let (mut level, mut next) = (&mut *self.level, &mut *self.next);
        let (mut len, mut cells) = (self.len, 0);
        let mut swapped = false;
        while len > 0 && steps < stop && cells < CELLS_PER_COUNT {
            grow(next, 4 * (len + BATCH))?;
            let found = if len < BATCH {
                expand_few(mask, stride, &moves[15], &level[..len], next)
            } else {
                // Repeating an entry changes nothing, so it fills the last batch.
                grow(level, len + BATCH)?;
                let filler = level[0];
                level[len..][..BATCH].fill(filler);
                let batches = &level[..len.next_multiple_of(BATCH)];
                expand(simd, mask, stride, moves, batches, next)
            };
            let value = convert(steps);
            for entry in &level[..len] {
                out[(entry >> 32) as usize] = value;
            }
            (level, next, swapped) = (next, level, !swapped);
            (steps, cells, len) = (steps + 1, cells + len, found);
        }
        self.len = len;
        if cells > 0 {
            self.farthest = steps - 1;
        }
        if swapped {
            std::mem::swap(&mut self.level, &mut self.next);
        }
        Ok((steps, cells))
    }
}

/// Moves the open neighbours of `level` from the mask to `next`. Returns how many.
#[inline(always)]
fn expand<S: Simd>(
    simd: S,
    mask: &mut [u8],
    stride: usize,
    moves: &EntryMoves,
    level: &[Entry],
    next: &mut [Entry],
) -> usize {
    let mut found = 0;
    let len = mask.len() - 2 * stride;
    let mask = std::cell::Cell::from_mut(mask).as_slice_of_cells();
    let sides = [
        &mask[..len],
        &mask[stride - 1..][..len],
        &mask[stride + 1..][..len],
        &mask[2 * stride..][..len],
    ];
    for &batch in level.as_chunks::<BATCH>().0 {
        let mut places = [0; BATCH];
        for at in 0..BATCH {
            places[at] = (batch[at] as u32 as usize).wrapping_sub(stride);
        }
        assert!(places.iter().all(|&place| place < len));
        let slots = &mut next[found..][..4 * BATCH + 4];
        let mut open = [0; BATCH];
        for at in 0..BATCH {
            for way in 0..4 {
                open[at] += usize::from(sides[way][places[at]].take()) << way;
            }
            open[at] %= 16;
        }
        let mut taken = 0;
        for at in 0..BATCH {
            let reached = u64x4::load_array_ref(simd, &moves[open[at]]) + batch[at];
            reached.store_slice(&mut slots[taken..][..4]);
            taken += open[at].count_ones() as usize;
        }
        found += taken;
    }
    found
}

/// This is [`expand`] with branches, which are quicker when there is too little work to overlap.
#[inline(always)]
fn expand_few(
    mask: &mut [u8],
    stride: usize,
    ways: &[Entry; 4],
    level: &[Entry],
    next: &mut [Entry],
) -> usize {
    let mut found = 0;
    for &entry in level {
        let around = around(mask, stride, entry);
        for (way, place) in [(0, 0), (1, stride - 1), (2, stride + 1), (3, 2 * stride)] {
            if around[place] != 0 {
                around[place] = 0;
                next[found] = entry.wrapping_add(ways[way]);
                found += 1;
            }
        }
    }
    found
}

#[inline(always)]
pub(super) fn grow(entries: &mut Vec<Entry>, len: usize) -> Result<()> {
    if entries.len() < len {
        reserve(entries, 2 * len)?;
        entries.resize(2 * len, 0);
    }
    Ok(())
}

/// The mask from the cell above an entry to the cell below it.
#[inline(always)]
fn around(mask: &mut [u8], stride: usize, entry: Entry) -> &mut [u8] {
    &mut mask[entry as u32 as usize - stride..][..=2 * stride]
}
