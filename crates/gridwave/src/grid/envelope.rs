//! The distances along one line of cells, given the nearest wall at right angles to each place on it.
//!
//! The squared distance to each place's wall is a parabola, and a cell gets the lowest of them. The nearest place
//! never moves back as the cell moves on. So the nearest places of a few cells, found by halving, leave each block of
//! cells between them a short list of places to try. Trying one for a whole block takes no branch and no division.

use fearless_simd::{Level, f64x4, prelude::*};

use crate::Result;
use crate::memory::{filled, zeroed};
use crate::number::Number;
use crate::simd::with_simd;

const LANES: usize = 4;
const BLOCK: usize = 4 * LANES;

/// Measures lines of one length.
pub(super) struct Envelope {
    level: Level,
    len: usize,
    cells_per_unit: f64,
    unit: f64,
    /// The square of the distance along the line from a place to a cell, at `len + cell - place`.
    along: Vec<f64>,
    /// The same squares are at `mirror + place - cell`.
    mirror: usize,
    /// The square of each place's gap, and then a vector of +∞.
    squares: Vec<f64>,
    /// The nearest place to the first cell of each block, and then to the last cell.
    nearest: Vec<usize>,
}

impl Envelope {
    /// Cells lie `pitch` apart. Each place is at a cell's centre, or else `is_between` that and the next. The pitch and
    /// the gaps are in `unit`s.
    pub fn new(len: usize, pitch: f64, unit: f64, is_between: bool) -> Result<Self> {
        let mut along = zeroed::<f64>(2 * len + BLOCK)?;
        let mut cells = -(len as f64) - if is_between { 0.5 } else { 0.0 };
        for square in &mut along {
            (*square, cells) = ((cells * pitch) * (cells * pitch), cells + 1.0);
        }
        Ok(Self {
            level: crate::tuning::get().level,
            len,
            cells_per_unit: 1.0 / pitch,
            unit,
            along,
            mirror: len + usize::from(is_between),
            squares: filled(len + LANES, f64::INFINITY)?,
            nearest: zeroed(len.div_ceil(BLOCK) + 1)?,
        })
    }

    /// Writes each cell's distance to the nearest wall. There is a gap for each cell, which is +∞ if it sees no wall.
    pub fn measure(&mut self, gaps: &[f64], line: &mut [f64]) {
        with_simd!(self.level, simd => {
            self.find_nearest(simd, gaps);
            let (whole, rest) = line.as_chunks_mut::<BLOCK>();
            for (block, cells) in whole.iter_mut().enumerate() {
                *cells = self.measure_block(simd, block);
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.measure_block(simd, whole.len())[..rest.len()]);
            }
        })
    }

    /// Writes the place that has each cell's nearest wall.
    pub fn locate(&mut self, gaps: &[f64], places: &mut [u32]) {
        with_simd!(self.level, simd => {
            self.find_nearest(simd, gaps);
            for (block, cells) in places.chunks_mut(BLOCK).enumerate() {
                let mut least = [f64x4::splat(simd, f64::INFINITY); BLOCK / LANES];
                let mut best = [f64x4::splat(simd, 0.0); BLOCK / LANES];
                self.try_places(simd, block, #[inline(always)] |place, part, squares| {
                    let place = f64x4::splat(simd, place as f64);
                    best[part] = squares.simd_lt(least[part]).select(place, best[part]);
                    least[part] = least[part].at_most(squares);
                });
                for (at, cell) in cells.iter_mut().enumerate() {
                    *cell = best[at / LANES][at % LANES] as u32;
                }
            }
        })
    }

    #[inline(always)]
    fn find_nearest<S: Simd>(&mut self, simd: S, gaps: &[f64]) {
        (self.squares.iter_mut().zip(gaps)).for_each(|(square, gap)| *square = gap * gap);
        let (blocks, end) = (self.nearest.len() - 1, self.len - 1);
        if blocks == 1 {
            self.nearest[1] = end;
            return;
        }
        self.nearest[0] = self.nearest_to(simd, gaps, 0, [0, end]);
        self.nearest[blocks] = self.nearest_to(simd, gaps, end, [self.nearest[0], end]);
        let mut step = blocks.next_power_of_two() / 2;
        while step > 0 {
            let mut block = step;
            while block < blocks {
                let among =
                    [block - step, blocks.min(block + step)].map(|block| self.nearest[block]);
                self.nearest[block] = self.nearest_to(simd, gaps, block * BLOCK, among);
                block += 2 * step;
            }
            step /= 2;
        }
    }

    /// A place from `first` to `last` that is nearest to a cell.
    #[inline(always)]
    fn nearest_to<S: Simd>(
        &self,
        simd: S,
        gaps: &[f64],
        cell: usize,
        [first, last]: [usize; 2],
    ) -> usize {
        // No place that lies further along the line than the cell's own gap can be nearer.
        let reach = ((gaps[cell] * self.cells_per_unit) as u32 as usize).saturating_add(1);
        let first = first.max(cell.saturating_sub(reach)).min(last);
        let last = last.min(cell.saturating_add(reach)).max(first);
        if first == last {
            return first;
        }
        let len = (last + 1 - first).next_multiple_of(LANES);
        let gaps = self.squares[first..][..len].as_chunks::<LANES>().0;
        let along = self.along[self.mirror + first - cell..][..len]
            .as_chunks::<LANES>()
            .0;
        let mut places = f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0]);
        let (mut least, mut best) = (f64x4::splat(simd, f64::INFINITY), places);
        for (gaps, along) in gaps.iter().zip(along) {
            let squares = f64x4::from_slice(simd, gaps) + f64x4::from_slice(simd, along);
            best = squares.simd_lt(least).select(places, best);
            (least, places) = (least.at_most(squares), places + LANES as f64);
        }
        let is_least = least.simd_eq(least.reduce_min());
        let best = is_least.select(best, places).reduce_min();
        last.min(first + best as u32 as usize)
    }

    /// Calls `each` with every place that may be nearest to a cell of a block, with the number of each vector of those
    /// cells, and with their squared distances to the place's wall.
    #[inline(always)]
    fn try_places<S: Simd>(
        &self,
        simd: S,
        block: usize,
        mut each: impl FnMut(usize, usize, f64x4<S>),
    ) {
        let (first, last) = (self.nearest[block], self.nearest[block + 1]);
        let start = self.len + block * BLOCK;
        let along = self.along[start - last..start - first + BLOCK].windows(BLOCK);
        for ((at, &gap), along) in self.squares[first..=last]
            .iter()
            .enumerate()
            .rev()
            .zip(along)
        {
            for part in 0..BLOCK / LANES {
                each(
                    first + at,
                    part,
                    f64x4::from_slice(simd, &along[LANES * part..][..LANES]) + gap,
                );
            }
        }
    }

    #[inline(always)]
    fn measure_block<S: Simd>(&self, simd: S, block: usize) -> [f64; BLOCK] {
        let mut least = [f64x4::splat(simd, f64::INFINITY); BLOCK / LANES];
        self.try_places(
            simd,
            block,
            #[inline(always)]
            |_, part, squares| least[part] = least[part].at_most(squares),
        );
        let mut cells = [0.0; BLOCK];
        for (cells, least) in cells.chunks_exact_mut(LANES).zip(least) {
            (least.sqrt() * self.unit).store_slice(cells);
        }
        cells
    }
}
