//! Turning a tile's rows into its columns. Portable interleaving crosses the halves of an AVX2
//! register at every round, so that level has its own shuffles.

use fearless_simd::{prelude::*, u16x8, u32x4};

use super::Line;
use crate::graph::SIDE;

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn halves<S: Simd>(simd: S, from: &[Line<u16>; SIDE], to: &mut [Line<u16>; SIDE]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return x86::halves(avx2, from, to);
    }
    // A square of 8 × 8 stays in registers of 128 bits.
    for square in 0..4 {
        let (top, left) = (square / 2 * 8, square % 2 * 8);
        let (rows, columns) = (&from[top..][..8], &mut to[left..][..8]);
        macro_rules! load {
            ($($at:literal)*) => { [$(u16x8::from_slice(simd, &rows[$at][left..][..8])),*] };
        }
        let [even, odd] = [load!(0 2 4 6), load!(1 3 5 7)];
        let (even, odd) = (interleave_twice(even), interleave_twice(odd));
        for at in 0..4 {
            let (first, second) = even[at].interleave(odd[at]);
            first.store_slice(&mut columns[2 * at][top..][..8]);
            second.store_slice(&mut columns[2 * at + 1][top..][..8]);
        }
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn words<S: Simd>(simd: S, from: &[Line<u32>; SIDE], to: &mut [Line<u32>; SIDE]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return x86::words(avx2, from, to);
    }
    for (down, rows) in from.as_chunks::<4>().0.iter().enumerate() {
        for across in 0..4 {
            let mut square = [u32x4::splat(simd, 0); 4];
            for at in 0..4 {
                square[at] = u32x4::from_slice(simd, &rows[at][4 * across..][..4]);
            }
            let square = interleave_twice(square);
            for at in 0..4 {
                square[at].store_slice(&mut to[4 * across + at][4 * down..][..4]);
            }
        }
    }
}

#[inline(always)]
fn interleave_twice<S: Simd, V: SimdBase<S>>([a, b, c, d]: [V; 4]) -> [V; 4] {
    let ((left_ac, right_ac), (left_bd, right_bd)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) =
        (left_ac.interleave(left_bd), right_ac.interleave(right_bd));
    [first, second, third, fourth]
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_mut, cast_ref};

    use super::{Line, SIDE};

    fearless_simd::kernel!(
        #[cfg_attr(not(target_family = "wasm"), inline(always))]
        pub fn halves(_avx2: Avx2, from: &[Line<u16>; SIDE], to: &mut [Line<u16>; SIDE]) {
            let halves: &[[[u16; 8]; 2]; SIDE] = cast_ref(from);
            // Loading rows r and r + 8 side by side leaves two 8 × 8 transposes, one in each half.
            for half in 0..2 {
                let mut a = [_mm256_setzero_si256(); 8];
                for at in 0..8 {
                    a[at] = _mm256_set_m128i(cast(halves[at + 8][half]), cast(halves[at][half]));
                }
                let mut b = a;
                for at in 0..4 {
                    b[at] = _mm256_unpacklo_epi16(a[2 * at], a[2 * at + 1]);
                    b[at + 4] = _mm256_unpackhi_epi16(a[2 * at], a[2 * at + 1]);
                }
                for at in [0, 2, 4, 6] {
                    let (group, pair) = (at & 4, at / 2 % 2);
                    a[group + pair] = _mm256_unpacklo_epi32(b[at], b[at + 1]);
                    a[group + pair + 2] = _mm256_unpackhi_epi32(b[at], b[at + 1]);
                }
                for at in [0, 2, 4, 6] {
                    to[8 * half + at] = cast(_mm256_unpacklo_epi64(a[at], a[at + 1]));
                    to[8 * half + at + 1] = cast(_mm256_unpackhi_epi64(a[at], a[at + 1]));
                }
            }
        }
    );

    fearless_simd::kernel!(
        #[cfg_attr(not(target_family = "wasm"), inline(always))]
        pub fn words(_avx2: Avx2, from: &[Line<u32>; SIDE], to: &mut [Line<u32>; SIDE]) {
            let quarters: &[[[u32; 4]; 4]; SIDE] = cast_ref(from);
            let halves: &mut [[[u32; 8]; 2]; SIDE] = cast_mut(to);
            // Loading rows r and r + 4 side by side leaves two 4 × 4 transposes, one in each half.
            for half in 0..2 {
                for quarter in 0..4 {
                    let mut a = [_mm256_setzero_si256(); 4];
                    for at in 0..4 {
                        let (low, high) = (&quarters[8 * half + at], &quarters[8 * half + at + 4]);
                        a[at] = _mm256_set_m128i(cast(high[quarter]), cast(low[quarter]));
                    }
                    let low = [
                        _mm256_unpacklo_epi32(a[0], a[1]),
                        _mm256_unpacklo_epi32(a[2], a[3]),
                    ];
                    let high = [
                        _mm256_unpackhi_epi32(a[0], a[1]),
                        _mm256_unpackhi_epi32(a[2], a[3]),
                    ];
                    for (at, [upper, lower]) in [(4 * quarter, low), (4 * quarter + 2, high)] {
                        halves[at][half] = cast(_mm256_unpacklo_epi64(upper, lower));
                        halves[at + 1][half] = cast(_mm256_unpackhi_epi64(upper, lower));
                    }
                }
            }
        }
    );
}
