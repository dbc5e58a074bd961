//! The distances along one line of cells, given the nearest wall at right angles to each place on it.
//!
//! The squared distance to each place's wall is a parabola, and a cell gets the lowest of them. The nearest place
//! never moves back as the cell moves on. So the nearest places of a few cells, found by halving, leave each block of
//! cells between them a short list of places to try. Trying one for a whole block takes no branch and no division.

use fearless_simd::{Level, f64x4, prelude::*};

use crate::Result;
use crate::memory::{collect, filled, zeroed};
use crate::simd::with_simd;

const LANES: usize = 4;
const BLOCK: usize = 4 * LANES;

/// Measures lines of one length.
pub(super) struct Envelope {
    level: Level,
    len: usize,
    pitch: f64,
    unit: f64,
    /// The square of the distance along the line from a place to a cell, at `len + cell - place`.
    along: Vec<f64>,
    /// The same at `len + place - cell`.
    back: Vec<f64>,
    /// The square of each place's gap, and then a vector of +∞.
    squares: Vec<f64>,
    /// The nearest place to the first cell of each block.
    nearest: Vec<usize>,
}

impl Envelope {
    /// Cells lie `pitch` apart, and place `i` lies at cell `i + shift`, which is less than a cell further on. The pitch
    /// and the gaps are in `unit`s.
    pub fn new(len: usize, pitch: f64, unit: f64, shift: f64) -> Result<Self> {
        let squares = |shift: f64| {
            let lengths = (0..2 * len + BLOCK).map(|at| (at as f64 - len as f64 - shift) * pitch);
            collect(lengths.map(|length| length * length))
        };
        Ok(Self {
            level: crate::tuning::get().level,
            len,
            pitch,
            unit,
            along: squares(shift)?,
            back: squares(-shift)?,
            squares: filled(len + LANES, f64::INFINITY)?,
            nearest: zeroed(len.div_ceil(BLOCK) + 1)?,
        })
    }

    /// Writes each cell's distance to the nearest wall. There is a gap for each cell, which is +∞ if it sees no wall.
    pub fn measure(&mut self, gaps: &[f64], line: &mut [f64]) {
        with_simd!(self.level, simd => {
            (self.squares.iter_mut().zip(gaps)).for_each(|(square, gap)| *square = gap * gap);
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

    #[inline(always)]
    fn find_nearest<S: Simd>(&mut self, simd: S, gaps: &[f64]) {
        let (blocks, per_gap) = (self.nearest.len() - 1, 1.0 / self.pitch);
        self.nearest[blocks] = self.len - 1;
        let mut step = blocks.next_power_of_two() / 2;
        while step > 0 {
            let mut block = step;
            while block < blocks {
                // No place that lies further along the line than the cell's own gap can be nearer.
                let cell = block * BLOCK;
                let reach = ((gaps[cell] * per_gap) as u32 as usize).saturating_add(1);
                let last = self.nearest[blocks.min(block + step)];
                let first = self.nearest[block - step]
                    .max(cell.saturating_sub(reach))
                    .min(last);
                let last = last.min(cell.saturating_add(reach)).max(first);
                self.nearest[block] = self.nearest_to(simd, cell, first, last);
                block += 2 * step;
            }
            step /= 2;
        }
    }

    /// A place from `first` to `last` that is nearest to a cell.
    #[inline(always)]
    fn nearest_to<S: Simd>(&self, simd: S, cell: usize, first: usize, last: usize) -> usize {
        let len = (last + 1 - first).next_multiple_of(LANES);
        let gaps = self.squares[first..][..len].as_chunks::<LANES>().0;
        let along = self.back[self.len + first - cell..][..len]
            .as_chunks::<LANES>()
            .0;
        let mut places = f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0]);
        let (mut least, mut best) = (f64x4::splat(simd, f64::INFINITY), places);
        for (gaps, along) in gaps.iter().zip(along) {
            let squares = f64x4::from_slice(simd, gaps) + f64x4::from_slice(simd, along);
            best = squares.simd_lt(least).select(places, best);
            (least, places) = (least.min(squares), places + LANES as f64);
        }
        let is_least = least.simd_eq(least.reduce_min());
        let best = is_least.select(best, places).reduce_min();
        last.min(first + best as u32 as usize)
    }

    #[inline(always)]
    fn measure_block<S: Simd>(&self, simd: S, block: usize) -> [f64; BLOCK] {
        let (first, last) = (self.nearest[block], self.nearest[block + 1]);
        let start = self.len + block * BLOCK;
        let along = self.along[start - last..start - first + BLOCK].windows(BLOCK);
        let mut least = [f64x4::splat(simd, f64::INFINITY); BLOCK / LANES];
        for (&gap, along) in self.squares[first..=last].iter().rev().zip(along) {
            for (part, least) in least.iter_mut().enumerate() {
                *least = least.min(f64x4::from_slice(simd, &along[LANES * part..][..LANES]) + gap);
            }
        }
        let mut cells = [0.0; BLOCK];
        for (cells, least) in cells.chunks_exact_mut(LANES).zip(least) {
            (least.sqrt() * self.unit).store_slice(cells);
        }
        cells
    }
}
