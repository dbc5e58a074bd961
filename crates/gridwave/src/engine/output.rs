//! Reading a whole sheet: into a row-major array, or for its largest value.

use std::hint::select_unpredictable;

use fearless_simd::Simd;

use super::lane::rows_of;
use super::{Crew, Lane, Line, Sheet, Wave};
use crate::Result;
use crate::layout::SIDE;
use crate::simd::{prefetch_at, with_simd};

/// How many lines ahead to fetch the output. The CPU's own prefetcher starts afresh on every page.
const AHEAD: usize = 48;

/// Turns a row of a tile into output. A closure could not be generic over the instruction set.
pub(crate) trait Convert<T, O>: Copy + Sync {
    fn line<S: Simd>(&self, simd: S, values: &Line<T>, tile: usize, row: usize) -> Line<O>;
}

impl<T: Lane> Sheet<T> {
    /// Row `row` of a tile.
    #[inline(always)]
    pub fn line(&self, tile: usize, row: usize) -> &Line<T> {
        &self.block(tile).unwrap_or(T::BLANK)[row]
    }

    /// Fills `out` with every cell, in row order.
    pub fn write<O: Copy + Send>(
        &self,
        crew: &Crew,
        out: &mut [O],
        convert: impl Convert<T, O>,
    ) -> Result<()> {
        let (layout, level) = (self.layout, crew.tuning.level);
        let (blocks, marks) = (&*self.storage.blocks, &self.storage.marks);
        crew.for_chunks(out, SIDE * layout.cols, |tile_row, out| {
            with_simd!(level, simd => {
                // A local copy stays in registers.
                let (convert, tiles) = (convert, layout.tiles_of_row(tile_row * SIDE));
                let (blocks, marks) = (&blocks[tiles.clone()], &marks[tiles.clone()]);
                for (row, line) in (0..SIDE).zip(out.chunks_exact_mut(layout.cols)) {
                    let (whole, rest) = line.as_chunks_mut::<SIDE>();
                    let (last, ahead) = (whole.len(), whole.as_ptr().wrapping_add(AHEAD));
                    for (at, ((cells, block), mark)) in whole.iter_mut().zip(blocks).zip(marks).enumerate() {
                        prefetch_at(simd, ahead.wrapping_add(at));
let block = select_unpredictable(mark.is_touched(), block, T::BLANK);
                        *cells = convert.line(simd, &block[row], tiles.start + at, row);
                    }
                    if !rest.is_empty() {
                        let tile = tiles.start + last;
                        let cells = convert.line(simd, self.line(tile, row), tile, row);
                        rest.copy_from_slice(&cells[..rest.len()]);
                    }
                }
            });
        })
    }

    /// The largest value up to `limit` in a cell that is reached.
    pub fn largest(&self, crew: &Crew, limit: f64) -> Option<f64> {
        let end = limit.next_up();
        let largest = with_simd!(crew.tuning.level, simd => {
            let mut largest = f64::NEG_INFINITY;
            for (_, block) in self.touched() {
                largest = largest.max(T::largest_below(simd, rows_of(block), end));
            }
            largest
        });
        Some(largest).filter(|&largest| largest > f64::NEG_INFINITY)
    }
}

impl<T: Lane> Wave<'_, T> {
    /// Lowers each open cell to its finite number in the row-major `values`. Nothing spreads.
    pub fn overlay(&mut self, values: &[f64]) {
        let (layout, mut band) = (self.sheet.layout, self.sheet.band());
        for (row, line) in values.chunks_exact(layout.cols).enumerate() {
            for (part, tile) in line.chunks(SIDE).zip(layout.tiles_of_row(row)) {
                let walls = self.rule.terrain.walls[tile][row % SIDE];
                let held = &mut band.open(&self.rule, tile)[row % SIDE];
                for (col, (held, &value)) in held.iter_mut().zip(part).enumerate() {
                    // Adding 0 turns -0 into 0.
                    *held = if value.is_finite() && walls >> col & 1 == 0 {
                        T::from_f64(value + 0.0).lesser(*held)
                    } else {
                        *held
                    };
                }
            }
        }
    }
}
