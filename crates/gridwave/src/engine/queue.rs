//! Breadth-first search without branches, on a padded byte mask. It finishes a field of whole steps
//! where corridors are too narrow for sweeps, or routes too long for 16 bits.

use std::cell::RefCell;

use fearless_simd::{mask8x16, prelude::*};

use super::agenda::Agenda;
use super::{Lane, Sheet, Wave};
use crate::layout::{Layout, SIDE};
use crate::memory::{push, reserve, zeroed};
use crate::simd::with_simd;
use crate::{Cell, Result};

/// A cell's index in the output, in the high half, and in the mask, in the low half. One addition
/// moves both.
type Entry = u64;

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

    /// Writes `convert(steps)` to the cells from `settled_below` to `last` steps away, and returns the
    /// most steps that it wrote. `sources` come with the steps that they start at.
    pub fn finish<O: Copy>(
        &self,
        sources: impl Iterator<Item = (i64, Cell)>,
        last: i64,
        out: &mut [O],
        convert: impl Fn(i64) -> O,
    ) -> Result<i64> {
        let mut scratch = SPARE.try_with(RefCell::take).unwrap_or_default();
        self.prepare(&mut scratch)?;
        let Scratch {
            mask,
            level,
            next,
            late,
        } = &mut scratch;
        let (stride, across) = (self.stride, self.entry((1, 0)) - self.entry((0, 0)));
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
            stride,
            across,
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
            let (stop, mut cells) = (next_start.min(last + 1), 0);
            while front.len > 0 && steps < stop && cells < CELLS_PER_COUNT {
                cells += front.len;
                front.advance(out, convert(steps))?;
                most = steps;
                steps += 1;
            }
            done += cells;
            self.wave
                .crew
                .count(cells as u64 * u16::WORK_PER_CELL, done as f64 / open_count)?;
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
                    *bytes = bytemuck::cast((mask8x16::from_bitmask(simd, walls[row % SIDE].into()).to_vector() + 1).to_array());
                }
            }
        });
        level.clear();
        for (tile, block) in sheet.touched() {
            let (top, left) = layout.corner(tile);
            for (row, values) in (top..layout.rows).zip(&block[..SIDE]) {
                let bytes = &mut mask[(row + 1) * stride + left..][..SIDE];
                let mut any_last = false;
                for (byte, &value) in bytes.iter_mut().zip(values) {
                    *byte &= u8::from(value >= self.settled_below);
                    any_last |= value.saturating_add(1) == self.settled_below;
                }
                for col in (0..SIDE)
                    .filter(|&col| any_last && values[col].saturating_add(1) == self.settled_below)
                {
                    push(level, self.entry((row, left + col)))?;
                }
            }
        }
        Ok(())
    }
}

/// The cells at one distance: the first `len` of `level`.
struct Front<'a> {
    mask: &'a mut [u8],
    stride: usize,
    /// From an entry to the one below it.
    across: Entry,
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

    /// Writes `value` to the level's cells, and moves on to their unreached neighbours.
    #[inline(always)]
    fn advance<O: Copy>(&mut self, out: &mut [O], value: O) -> Result<()> {
        if self.next.len() < 4 * self.len {
            reserve(self.next, 8 * self.len)?;
            self.next.resize(8 * self.len, 0);
        }
        const ALONG: Entry = 1 << 32 | 1;
        let (stride, next, mut found) = (self.stride, &mut self.next[..], 0);
        let moves = [
            (0, self.across.wrapping_neg()),
            (stride - 1, ALONG.wrapping_neg()),
            (stride + 1, ALONG),
            (2 * stride, self.across),
        ];
        // Along a lone corridor, a predicted branch is quicker than waiting for each load.
        let lone = self.len <= 2;
        for &entry in &self.level[..self.len] {
            out[(entry >> 32) as usize] = value;
            let around = &mut self.mask[entry as u32 as usize - stride..][..=2 * stride];
            let slots = &mut next[found..][..4];
            let mut taken = 0;
            if lone {
                for (at, by) in moves {
                    if around[at] != 0 {
                        around[at] = 0;
                        slots[taken % 4] = entry.wrapping_add(by);
                        taken += 1;
                    }
                }
            } else {
                for (at, by) in moves {
                    slots[taken % 4] = entry.wrapping_add(by);
                    taken += usize::from(std::mem::take(&mut around[at]));
                }
            }
            found += taken;
        }
        std::mem::swap(&mut self.level, &mut self.next);
        self.len = found;
        Ok(())
    }
}
