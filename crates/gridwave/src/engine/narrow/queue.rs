//! Breadth-first search without branches, on a padded byte mask. It finishes a field of whole steps
//! where corridors are too narrow for sweeps, or routes too long for 16 bits.

use std::cell::RefCell;

use fearless_simd::{mask8x16, prelude::*, u16x16};

use super::front::{Entry, Front, Moves};
use crate::engine::agenda::Agenda;
use crate::engine::{Lane, Sheet, Wave};
use crate::layout::{Layout, SIDE, ones};
use crate::memory::{push, zeroed};
use crate::simd::with_simd;
use crate::{Cell, Result};

const MOST_SPARE_BYTES: usize = 128 << 20;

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

pub(crate) fn release_scratch() {
    SPARE.take();
}

/// An odd number of tiles' widths keeps the rows of a column in different cache sets.
fn mask_stride(layout: Layout) -> usize {
    (layout.stride | 1) * SIDE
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
        (layout.rows + 2).saturating_mul(mask_stride(layout)) < u32::MAX as usize
    }

    /// The work of setting a queue up.
    pub fn setup_work(layout: Layout) -> u64 {
        1000 + layout.cells() as u64 / 16
    }

    /// Takes over from a wave that has halted.
    pub fn new<'w: 'a>(wave: &'a mut Wave<'w, u16>) -> Self {
        let lowest = wave.sheet.storage.ledger.agenda.lowest();
        let stride = mask_stride(wave.sheet.layout);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tall_map_fits_only_while_its_padded_mask_does() {
        assert!(Queue::fits(Layout::new(89_000_000, 1).unwrap()));
        assert!(!Queue::fits(Layout::new(90_000_000, 1).unwrap()));
    }
}
