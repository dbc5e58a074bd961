//! Reading a whole sheet: into a row-major array, or for its largest value.

use super::lane::Block;
use super::{Crew, Lane, Line, Sheet, Wave};
use crate::layout::SIDE;
use crate::simd::with_simd;

/// Tiles are copied this many at a time, so that they stay in the first-level cache while each of
/// their rows goes out as one long run.
const RUN: usize = 32;

impl<T: Lane> Sheet<T> {
    /// Row `row` of a tile.
    #[inline(always)]
    pub fn line(&self, tile: usize, row: usize) -> &Line<T> {
        &self.block(tile).unwrap_or(T::BLANK)[row]
    }

    /// Fills `out` with `convert(values, tile, row)` for each row of each tile.
    pub fn write<O: Copy + Send>(
        &self,
        crew: &Crew,
        out: &mut [O],
        convert: impl Fn(&Line<T>, usize, usize) -> Line<O> + Sync,
    ) {
        let (layout, level) = (self.layout, crew.tuning.level);
        let (blocks, marks) = (&*self.storage.blocks, &self.storage.marks);
        crew.for_chunks(out, SIDE * layout.cols, |tile_row, out| {
            with_simd!(level, _simd => {
                let tiles = layout.tiles_of_row(tile_row * SIDE);
                for first in tiles.clone().step_by(RUN) {
                    let mut run: [&Block<T>; RUN] = [T::BLANK; RUN];
                    for (block, tile) in run.iter_mut().zip(first..tiles.end) {
                        *block = if marks[tile].is_touched() { &blocks[tile] } else { *block };
                    }
                    let left = (first - tiles.start) * SIDE;
                    let cols = left..(left + RUN * SIDE).min(layout.cols);
                    for (row, line) in (0..SIDE).zip(out.chunks_exact_mut(layout.cols)) {
                        let (whole, rest) = line[cols.clone()].as_chunks_mut::<SIDE>();
                        for ((cells, block), tile) in whole.iter_mut().zip(&run).zip(first..) {
                            *cells = convert(&block[row], tile, row);
                        }
                        if !rest.is_empty() {
                            let cells = convert(&run[whole.len()][row], first + whole.len(), row);
                            rest.copy_from_slice(&cells[..rest.len()]);
                        }
                    }
                }
            });
        });
    }

    /// The largest value up to `limit` in a cell that is reached.
    pub fn largest(&self, crew: &Crew, limit: f64) -> Option<f64> {
        let (limit, lowest) = (T::from_f64(limit), T::from_f64(f64::NEG_INFINITY));
        let (mut largest, mut any) = ([lowest; SIDE], [false; SIDE]);
        with_simd!(crew.tuning.level, _simd => {
            for (_, block) in self.touched() {
                for line in &block[..SIDE] {
                    for lane in 0..SIDE {
                        let counts = (line[lane] < T::NEVER) & (line[lane] <= limit);
                        let value = if counts { line[lane] } else { lowest };
                        largest[lane] = if value > largest[lane] { value } else { largest[lane] };
                        any[lane] |= counts;
                    }
                }
            }
        });
        any.contains(&true).then(|| {
            largest
                .into_iter()
                .map(Into::into)
                .fold(f64::NEG_INFINITY, f64::max)
        })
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
