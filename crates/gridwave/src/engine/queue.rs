//! Breadth-first search without branches, on a padded byte mask. It finishes a field of whole steps
//! where corridors are too narrow for sweeps, or routes too long for 16 bits.

use std::cell::RefCell;

use fearless_simd::{mask8x16, prelude::*, u16x16, u64x4};

use super::agenda::Agenda;
use super::{Lane, Sheet, Wave};
use crate::layout::{Layout, SIDE, ones};
use crate::memory::{push, reserve, zeroed};
use crate::simd::with_simd;
use crate::{Cell, Result};

/// A cell's index in the output, in the high half, and in the mask, in the low half. One addition
/// moves both.
type Entry = u64;

/// For each set of open neighbours (up, left, right, down, from the lowest bit), what to add to an
/// entry to get to them, packed to the front.
type Moves = [[Entry; 4]; 16];

/// Where a new entry goes depends on a load, and some CPUs hold every load until the addresses of all
/// earlier stores are known. Doing the loads of several cells first shares that wait among them.
const BATCH: usize = 4;

const MOST_SPARE_BYTES: usize = 128 << 20;
const CELLS_PER_COUNT: usize = 1 << 16;

#[derive(Default)]
struct Scratch {
    /// 1 where a cell is open and not reached yet.
    mask: Vec<u8>,
    level: Vec<Entry>,
    next: Vec<Entry>,
    /// The sources that the wave has not got to, by their start.
    late: Vec<(i64, Cell)>,
}

thread_local!(static SPARE: RefCell<Scratch> = RefCell::default());

pub(super) fn release_scratch() {
    SPARE.take();
}

pub(crate) struct Queue<'a> {
    wave: &'a Wave<'a, u16>,
    /// The wave's values below this are final.
    pub settled_below: u16,
    /// The length of a row of the mask.
    stride: usize,
}

impl<'a> Queue<'a> {
    /// Whether entries can number the map's cells.
    pub fn fits(layout: Layout) -> bool {
        (layout.rows + 2).saturating_mul(layout.cols + 2 * SIDE) < u32::MAX as usize
    }

    /// The work of setting a queue up.
    pub fn setup_work(layout: Layout) -> u64 {
        1000 + layout.cells() as u64 / 16
    }

    /// Takes over from a wave that has halted.
    pub fn new<'w: 'a>(wave: &'a mut Wave<'w, u16>) -> Self {
        let lowest = wave.sheet.storage.ledger.agenda.lowest();
        // An odd number of tiles' widths keeps the rows of a column in different cache sets.
        let stride = (wave.sheet.layout.stride | 1) * SIDE;
        Self {
            settled_below: lowest.min(u16::ROOM.into()) as u16,
            wave,
            stride,
        }
    }

    pub fn sheet(&self) -> &Sheet<u16> {
        &self.wave.sheet
    }

    fn entry(&self, (row, col): Cell) -> Entry {
        ((row * self.wave.sheet.layout.cols + col) as u64) << 32
            | ((row + 1) * self.stride + col) as u64
    }

    fn moves(&self) -> Moves {
        let middle = self.entry((1, 1));
        let around =
            [(0, 1), (1, 0), (1, 2), (2, 1)].map(|cell| self.entry(cell).wrapping_sub(middle));
        std::array::from_fn(|open| {
            let mut ways = ones(open as u32).map(|way| around[way]);
            std::array::from_fn(|_| ways.next().unwrap_or(0))
        })
    }

    /// Writes `convert(steps)` to the cells from `settled_below` to `last` steps away, and returns the
    /// most steps that it wrote. `sources` come with the steps that they start at.
    pub fn finish<O: Copy>(
        &self,
        sources: impl Iterator<Item = (i64, Cell)>,
        last: i64,
        out: &mut [O],
        convert: impl Fn(i64) -> O + Copy,
    ) -> Result<i64> {
        let mut scratch = SPARE.try_with(RefCell::take).unwrap_or_default();
        self.prepare(&mut scratch)?;
        let Scratch {
            mask,
            level,
            next,
            late,
        } = &mut scratch;
        let open_count = self.wave.rule.terrain.open_count as f64;
        let mut steps = i64::from(self.settled_below) - 1;
        late.clear();
        sources
            .filter(|source| source.0 > steps)
            .try_for_each(|source| push(late, source))?;
        late.sort_unstable();
        let mut sources = late.iter().peekable();
        let mut front = Front {
            mask,
            stride: self.stride,
            moves: self.moves(),
            len: level.len(),
            level,
            next,
        };
        let (mut most, mut done) = (0, 0);
        // Each turn starts with the cells that are `steps` away in the level.
        loop {
            while let Some(&(_, cell)) = sources.next_if(|source| source.0 == steps) {
                front.add(self.entry(cell))?;
            }
            let next_start = sources.peek().map_or(i64::MAX, |source| source.0);
            let (before, stop) = (steps, next_start.min(last + 1));
            let cells;
            (steps, cells) = with_simd!(self.wave.crew.tuning.level, simd => front.advance(simd, before, stop, out, convert))?;
            most = if cells > 0 { steps - 1 } else { most };
            done += cells;
            self.wave.crew.count(
                cells as u64 * u16::work_per_cell(0),
                done as f64 / open_count,
            )?;
            if front.len == 0 {
                steps = next_start;
            }
            if steps > last {
                break;
            }
        }
        if scratch.mask.len() <= MOST_SPARE_BYTES {
            let _ = SPARE.try_with(|spare| spare.replace(scratch));
        }
        Ok(most)
    }

    /// Fills the mask, and makes the last final cells the level.
    fn prepare(&self, Scratch { mask, level, .. }: &mut Scratch) -> Result<()> {
        let (sheet, terrain, stride) = (&self.wave.sheet, self.wave.rule.terrain, self.stride);
        let layout = sheet.layout;
        let len = (layout.rows + 2) * stride;
        if mask.len() < len {
            *mask = zeroed(len)?;
        }
        mask[..stride].fill(0);
        mask[len - stride..len].fill(0);
        with_simd!(self.wave.crew.tuning.level, simd => {
            for (row, line) in mask[stride..len - stride].chunks_exact_mut(stride).enumerate() {
                let (line, padding) = line.split_at_mut((layout.stride - 1) * SIDE);
                padding.fill(0);
                for (bytes, walls) in line.as_chunks_mut::<SIDE>().0.iter_mut().zip(&terrain.walls[layout.tiles_of_row(row)]) {
                    *bytes = open_bytes(simd, walls[row % SIDE]);
                }
            }
        });
        level.clear();
        let last_final = self.settled_below.checked_sub(1);
        with_simd!(self.wave.crew.tuning.level, simd => {
            for (tile, block) in sheet.touched() {
                let Some(last_final) = last_final else { break };
                let (top, left) = layout.corner(tile);
                for (row, values) in (top..layout.rows).zip(&block[..SIDE]) {
                    let values = u16x16::load_array_ref(simd, values);
                    let closed = terrain.walls[tile][row % SIDE] | values.simd_le(last_final).to_bitmask() as u16;
                    mask[(row + 1) * stride + left..][..SIDE].copy_from_slice(&open_bytes(simd, closed));
                    for col in ones(values.simd_eq(last_final).to_bitmask() as u32) {
                        push(level, self.entry((row, left + col)))?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// 1 for each bit that is not set.
#[inline(always)]
fn open_bytes<S: Simd>(simd: S, closed: u16) -> [u8; SIDE] {
    bytemuck::cast((mask8x16::from_bitmask(simd, closed.into()).to_vector() + 1).to_array())
}

/// The cells at one distance: the first `len` of `level`.
struct Front<'a> {
    mask: &'a mut [u8],
    stride: usize,
    moves: Moves,
    level: &'a mut Vec<Entry>,
    next: &'a mut Vec<Entry>,
    len: usize,
}

impl Front<'_> {
    fn add(&mut self, entry: Entry) -> Result<()> {
        if std::mem::take(&mut self.mask[entry as u32 as usize]) != 0 {
            self.level.truncate(self.len);
            push(self.level, entry)?;
            self.len += 1;
        }
        Ok(())
    }

    /// Writes `convert(steps)` to each level's cells and moves on to their unreached neighbours, up to
    /// the level `stop` or for a few milliseconds. Returns the next level's steps, and the cells done.
    #[inline(always)]
    fn advance<S: Simd, O: Copy>(
        &mut self,
        simd: S,
        mut steps: i64,
        stop: i64,
        out: &mut [O],
        convert: impl Fn(i64) -> O + Copy,
    ) -> Result<(i64, usize)> {
        let (mask, stride, moves) = (
            &mut *self.mask,
            (self.stride as u32 as usize).max(1),
            &self.moves,
        );
        let (mut level, mut next) = (&mut *self.level, &mut *self.next);
        let (mut len, mut cells) = (self.len, 0);
        let mut swapped = false;
        while len > 0 && steps < stop && cells < CELLS_PER_COUNT {
            if len == 1 {
                let most = (stop - steps - 1).min(CELLS_PER_COUNT as i64);
                let walked = follow(mask, stride, moves, &mut level[0], most, |at, more| {
                    out[at] = convert(steps + more)
                });
                (steps, cells) = (steps + walked, cells + walked as usize);
            }
            // Repeating an entry changes nothing, so it fills the last batch.
            let padded = len.next_multiple_of(BATCH);
            grow(level, len + BATCH)?;
            grow(next, 4 * (padded + 1))?;
            let filler = level[0];
            level[len..][..BATCH].fill(filler);
            let found = expand(
                simd,
                mask,
                stride,
                moves,
                &level[..padded],
                next,
                out,
                convert(steps),
            );
            (level, next, swapped) = (next, level, !swapped);
            (steps, cells, len) = (steps + 1, cells + len, found);
        }
        self.len = len;
        if swapped {
            std::mem::swap(&mut self.level, &mut self.next);
        }
        Ok((steps, cells))
    }
}

/// Writes `value` to the cells of `level`, and puts their open neighbours in `next`. Returns how many.
#[inline(always)]
fn expand<S: Simd, O: Copy>(
    simd: S,
    mask: &mut [u8],
    stride: usize,
    moves: &Moves,
    level: &[Entry],
    next: &mut [Entry],
    out: &mut [O],
    value: O,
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
    for &entry in level {
        out[(entry >> 32) as usize] = value;
    }
    found
}

#[inline(always)]
fn grow(entries: &mut Vec<Entry>, len: usize) -> Result<()> {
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

/// An index into [`Moves`].
#[inline(always)]
fn open_ways(around: &[u8], stride: usize) -> usize {
    let at = |place: usize| usize::from(around[place]);
    at(0) + 2 * at(stride - 1) + 4 * (at(stride + 1) + 2 * at(2 * stride))
}

/// Walks a lone corridor for up to `most` cells, and returns how many it left behind. Where there is
/// no other work to overlap, a predicted branch is quicker than waiting for each load.
#[inline(always)]
fn follow(
    mask: &mut [u8],
    stride: usize,
    moves: &Moves,
    entry: &mut Entry,
    most: i64,
    mut write: impl FnMut(usize, i64),
) -> i64 {
    let (mut here, mut walked) = (*entry, 0);
    'corridor: loop {
        let way = open_ways(around(mask, stride, here), stride);
        if !way.is_power_of_two() {
            break;
        }
        let by = moves[way % 16][0];
        loop {
            if walked == most {
                break 'corridor;
            }
            write((here >> 32) as usize, walked);
            (here, walked) = (here.wrapping_add(by), walked + 1);
            let ahead = open_ways(around(mask, stride, here), stride);
            mask[here as u32 as usize] = 0;
            if ahead != way {
                break;
            }
        }
    }
    *entry = here;
    walked
}
