//! Comparing neighbours in a field of whole counts.

use bytemuck::cast;
use fearless_simd::{f64x4, i16x16, mask32x8, prelude::*, u64x4};

use super::{Compare, MostWalls, Place, Reader, Strip, compared, counts_at};
use crate::UNREACHED;
use crate::graph::{Graph, Offset, SIDE};
use crate::number::{Number, ROUNDER};

/// Counts up to this size fit 32 bits, with room for a move.
pub(crate) const MOST_COUNT: f64 = 2e9;

/// A type of value that a field of whole counts is stored in.
pub(crate) trait Counted: Copy {
    const UNREACHED: Self;

    /// `per_length` is the count of a length of 1.
    fn counts<S: Simd>(simd: S, values: &[Self; SIDE], per_length: f64) -> [i32; SIDE];
}

impl Counted for i32 {
    const UNREACHED: Self = UNREACHED;

    #[inline(always)]
    fn counts<S: Simd>(_: S, values: &[Self; SIDE], _: f64) -> [i32; SIDE] {
        *values
    }
}

/// Lengths past [`MOST_COUNT`] all get that count.
impl Counted for f64 {
    const UNREACHED: Self = Self::INFINITY;

    #[inline(always)]
    fn counts<S: Simd>(simd: S, lengths: &[Self; SIDE], per_length: f64) -> [i32; SIDE] {
        let mut counts = [u64x4::splat(simd, 0); 4];
        for (counts, lengths) in counts.iter_mut().zip(lengths.as_chunks().0) {
            let lengths = f64x4::load_array_ref(simd, lengths);
            let count = (lengths * per_length - 0.2).at_most(lengths.filled(MOST_COUNT));
            let count = lengths.if_below(
                lengths.filled(Self::INFINITY),
                count,
                lengths.filled(UNREACHED.into()),
            );
            *counts = (count + ROUNDER).bitcast();
        }
        cast([
            counts[0].narrow(counts[1]).to_array(),
            counts[2].narrow(counts[3]).to_array(),
        ])
    }
}

/// Reads a field of whole counts.
pub(crate) struct Counts<'a, T> {
    values: &'a [T],
    per_length: f64,
    straight: i32,
    diagonal: i32,
}

impl<'a, T> Counts<'a, T> {
    /// A count is `scale` long. None may be within a move of the lowest `i32`.
    pub fn new(graph: &Graph, values: &'a [T], scale: f64) -> Self {
        Self {
            values,
            per_length: 1.0 / scale,
            straight: graph.metric.vertical.enter as i32,
            diagonal: graph.metric.diagonal.enter as i32,
        }
    }
}

impl<T: Counted> Reader for Counts<'_, T> {
    type Strip = Strip<i32>;
    type Value = T;
    const UNREACHED: T = T::UNREACHED;

    #[inline(always)]
    fn blank() -> Self::Strip {
        Strip([0; _])
    }

    #[inline(always)]
    fn values(&self) -> &[T] {
        self.values
    }

    #[inline(always)]
    fn put<S: Simd>(
        &self,
        simd: S,
        values: &[T; SIDE],
        _: (usize, usize),
        (strip, at): (&mut Self::Strip, usize),
    ) {
        strip.0[at..][..SIDE].copy_from_slice(&T::counts(simd, values, self.per_length));
    }

    #[inline(always)]
    fn moves<S: Simd>(
        &self,
        simd: S,
        strips: [&Self::Strip; 3],
        at: usize,
        most_walls: Option<&MostWalls>,
    ) -> i16x16<S> {
        compared(simd, self, strips, at, most_walls)
    }
}

impl<T: Counted> Compare for Counts<'_, T> {
    #[inline(always)]
    fn is_reached<S: Simd>(simd: S, cells: Place<Self>) -> mask32x8<S> {
        !Self::is_wall(simd, cells)
    }

    /// An open cell there is no farther than the diagonal's end, so it is reached.
    #[inline(always)]
    fn is_wall<S: Simd>(simd: S, cells: Place<Self>) -> mask32x8<S> {
        counts_at(simd, cells).simd_eq(UNREACHED)
    }

    #[inline(always)]
    fn is_tight<S: Simd>(
        &self,
        simd: S,
        offset: Offset,
        there: Place<Self>,
        here: Place<Self>,
    ) -> mask32x8<S> {
        let step = if offset[0] * offset[1] == 0 {
            self.straight
        } else {
            self.diagonal
        };
        counts_at(simd, there).simd_lt(counts_at(simd, here) - (step - 1))
    }
}
