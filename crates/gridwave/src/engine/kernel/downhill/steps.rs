//! The way down a field of steps with four moves. Reached neighbours are at most one step apart, so the low bits of their
//! values tell which is lower, and twice as many of those fit a vector.

use bytemuck::cast;
use fearless_simd::{i16x16, i32x8, prelude::*};

use super::{LEVEL, MostWalls, Reader, Strip, beside};
use crate::UNREACHED;
use crate::graph::{OFFSETS, SIDE};

/// An unreached cell is held as -1.
const LOW_BITS: i16 = i16::MAX;

pub(crate) struct Steps<'a>(pub &'a [i32]);

impl Reader for Steps<'_> {
    type Strip = Strip<i16>;
    type Value = i32;
    const UNREACHED: i32 = UNREACHED;

    #[inline(always)]
    fn blank() -> Self::Strip {
        Strip([0; _])
    }

    #[inline(always)]
    fn values(&self) -> &[i32] {
        self.0
    }

    #[inline(always)]
    fn put<S: Simd>(
        &self,
        simd: S,
        values: &[i32; SIDE],
        _: (usize, usize),
        (strip, at): (&mut Self::Strip, usize),
    ) {
        let mut halves = [
            i32x8::from_slice(simd, &values[..8]),
            i32x8::from_slice(simd, &values[8..]),
        ];
        for half in &mut halves {
            *half = *half & i32::from(LOW_BITS) | half.simd_eq(UNREACHED).to_vector();
        }
        halves[0]
            .saturating_narrow(halves[1])
            .store_slice(&mut strip.0[at..][..SIDE]);
    }

    #[inline(always)]
    fn moves<S: Simd>(
        &self,
        simd: S,
        strips: [&Self::Strip; 3],
        at: usize,
        _: Option<&MostWalls>,
    ) -> i16x16<S> {
        let here = i16x16::from_slice(simd, &strips[1].0[at..][..SIDE]);
        let (lower, mut pick) = ((here - 1) & LOW_BITS, i16x16::splat(simd, cast(LEVEL)));
        // The last move that is tried wins, so they are tried in reverse.
        macro_rules! try_ways {
            ($($way:literal)*) => {$(
                let (strip, there) = beside(strips, at, OFFSETS[$way]);
                let is_tight = i16x16::from_slice(simd, &strip.0[there..][..SIDE]).simd_eq(lower);
                pick = is_tight.select(i16x16::splat(simd, cast(OFFSETS[$way])), pick);
            )*};
        }
        try_ways!(3 2 1 0);
        // `STAY` is 0.
        pick & !(here >> 15)
    }
}
