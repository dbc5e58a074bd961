//! Breadth-first search without branches, on a padded byte mask. It finishes a field of whole steps
//! where corridors are too narrow for sweeps, or routes too long for 16 bits.

use std::cell::RefCell;

use fearless_simd::{mask8x16, prelude::*, u16x16};

use super::Fallback;
use super::front::{Entry, EntryMoves, Front};
use crate::engine::kernel::Lane;
use crate::engine::tiles::{TileQueue, TileValues};
use crate::graph::{Graph, Layout, SIDE, Stencil, ones, shifted};
use crate::memory::{extend, push, zeroed};
use crate::simd::with_simd;
use crate::sorting::sort;
use crate::workers::Workers;
use crate::{Cell, Result};

const MOST_SPARE_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Buffers {
    /// This is 1 where a cell is open and not reached yet.
    mask: Vec<u8>,
    level: Vec<Entry>,
    next: Vec<Entry>,
    /// The sources that the wave has not got to, by their start.
    late: Vec<(i64, Cell)>,
}

thread_local!(pub(super) static SPARE: RefCell<Buffers> = RefCell::default());

/// An odd number of tiles' widths keeps the rows of a column in different cache sets.
fn mask_stride(layout: Layout) -> usize {
    (layout.stride | 1) * SIDE
}

pub(crate) struct BreadthFirst<'a> {
    graph: Graph<'a>,
    workers: &'a Workers<'a>,
    pub values: TileValues<u16>,
    /// The values below this are final.
    pub settled_below: u16,
    /// The length of a row of the mask.
    stride: usize,
}

impl<'a> BreadthFirst<'a> {
    /// Whether entries can number the map's cells.
    pub fn fits(layout: Layout) -> bool {
        (layout.rows + 2).saturating_mul(mask_stride(layout)) < u32::MAX as usize
    }

    /// Takes over the values of a wave that has halted.
    pub fn new(graph: Graph<'a>, mut values: TileValues<u16>, workers: &'a Workers<'a>) -> Self {
        debug_assert!(
            graph.is_simple() && graph.metric.stencil == Stencil::Four && Self::fits(values.layout)
        );
        let lowest = values.state_mut().queue.lowest();
        Self {
            graph,
            workers,
            settled_below: lowest.min(u16::ROOM.into()) as u16,
            stride: mask_stride(values.layout),
            values,
        }
    }

    fn entry(&self, (row, col): Cell) -> Entry {
        ((row * self.values.layout.cols + col) as u64) << 32
            | ((row + 1) * self.stride + col) as u64
    }

    fn moves(&self) -> EntryMoves {
        let (offsets, middle) = (self.graph.metric.stencil.offsets(), self.entry((1, 1)));
        let by = |way: usize| {
            self.entry(shifted((1, 1), offsets[way]))
                .wrapping_sub(middle)
        };
        std::array::from_fn(|open| {
            let mut ways = ones(open as u32).map(by);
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
        let mut steps = i64::from(self.settled_below) - 1;
        scratch.late.clear();
        extend(&mut scratch.late, sources.filter(|source| source.0 > steps))?;
        sort(&mut scratch.late);
        self.fill_mask(&mut scratch.mask)?;
        self.close_settled(&mut scratch.mask, &mut scratch.level)?;
        let mut sources = scratch.late.iter().peekable();
        let mut front = Front {
            mask: &mut scratch.mask,
            stride: self.stride,
            moves: self.moves(),
            len: scratch.level.len(),
            level: &mut scratch.level,
            next: &mut scratch.next,
        };
        let (mut most, mut done, level) = (0, 0, self.workers.tuning.level);
        // Each turn starts with the cells that are `steps` away in the front.
        while steps <= last {
            while let Some(&(_, cell)) = sources.next_if(|source| source.0 == steps) {
                front.add(self.entry(cell))?;
            }
            let next_start = sources.peek().map_or(i64::MAX, |source| source.0);
            let stop = next_start.min(last + 1);
            let (next, cells) =
                with_simd!(level, simd => front.advance(simd, steps, stop, out, convert))?;
            most = if cells > 0 { next - 1 } else { most };
            steps = if front.is_empty() { next_start } else { next };
            done += cells;
            let work = cells as u64 * Fallback::BreadthFirst.work_per_cell(0);
            (self.workers).count(work, done as f64 / self.graph.terrain.open_count as f64)?;
        }
        if scratch.mask.len() <= MOST_SPARE_BYTES {
            let _ = SPARE.try_with(|spare| spare.replace(scratch));
        }
        Ok(most)
    }

    fn fill_mask(&self, mask: &mut Vec<u8>) -> Result<()> {
        let (terrain, layout, stride) = (self.graph.terrain, self.values.layout, self.stride);
        let len = (layout.rows + 2) * stride;
        if mask.len() < len {
            *mask = zeroed(len)?;
        }
        mask[..stride].fill(0);
        mask[len - stride..len].fill(0);
        with_simd!(self.workers.tuning.level, simd => {
            for (row, line) in mask[stride..len - stride].chunks_exact_mut(stride).enumerate() {
                let (line, padding) = line.split_at_mut((layout.stride - 1) * SIDE);
                padding.fill(0);
                let tiles = &terrain.walls[layout.tiles_of_row(row)];
                for (bytes, walls) in line.as_chunks_mut::<SIDE>().0.iter_mut().zip(tiles) {
                    *bytes = open_bytes(simd, walls[row % SIDE]);
                }
            }
        });
        Ok(())
    }

    /// Takes the cells whose values are final out of the mask, and lists the farthest of them.
    fn close_settled(&self, mask: &mut [u8], farthest: &mut Vec<Entry>) -> Result<()> {
        let (terrain, layout, stride) = (self.graph.terrain, self.values.layout, self.stride);
        farthest.clear();
        let Some(last_final) = self.settled_below.checked_sub(1) else {
            return Ok(());
        };
        with_simd!(self.workers.tuning.level, simd => {
            for (tile, block) in self.values.touched() {
                let (top, left) = layout.corner(tile);
                for (row, values) in (top..layout.rows).zip(&block[..SIDE]) {
                    let values = u16x16::load_array_ref(simd, values);
                    let settled = values.simd_le(last_final).to_bitmask() as u16;
                    let bytes = open_bytes(simd, terrain.walls[tile][row % SIDE] | settled);
                    mask[(row + 1) * stride + left..][..SIDE].copy_from_slice(&bytes);
                    for col in ones(values.simd_eq(last_final).to_bitmask() as u32) {
                        push(farthest, self.entry((row, left + col)))?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Gives 1 for each bit that is not set.
#[inline(always)]
fn open_bytes<S: Simd>(simd: S, closed: u16) -> [u8; SIDE] {
    bytemuck::cast((mask8x16::from_bitmask(simd, closed.into()).to_vector() + 1).to_array())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tall_map_fits_only_while_its_padded_mask_does() {
        assert!(BreadthFirst::fits(Layout::new(89_000_000, 1).unwrap()));
        assert!(!BreadthFirst::fits(Layout::new(90_000_000, 1).unwrap()));
    }
}
