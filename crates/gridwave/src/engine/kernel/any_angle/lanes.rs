//! A line of a window in five vectors, with its cells in order.

use fearless_simd::{f64x4, prelude::*};

use crate::number::Number;

#[repr(align(64))]
struct Barriers([[f64; 4]; 16]);

/// For four bits, +∞ in the lanes that are set and -∞ in the rest. A maximum with it blocks the former.
static BARRIERS: Barriers = {
    let mut table = [[f64::NEG_INFINITY; 4]; 16];
    let mut at = 0;
    while at < 64 {
        if (at / 4) >> (at % 4) & 1 != 0 {
            table[at / 4][at % 4] = f64::INFINITY;
        }
        at += 1;
    }
    Barriers(table)
};

#[inline(always)]
pub(super) fn block<S: Simd, const N: usize>(
    simd: S,
    mut values: [f64x4<S>; N],
    bits: impl Into<u32>,
) -> [f64x4<S>; N] {
    let bits = bits.into() as usize;
    for part in 0..N {
        let barrier = &BARRIERS.0[bits >> (4 * part) & 15];
        values[part] = values[part].at_least(f64x4::load_array_ref(simd, barrier));
    }
    values
}

/// Each lane's lower neighbour, and its upper one.
#[inline(always)]
pub(super) fn neighbours<S: Simd, const N: usize>(
    simd: S,
    values: [f64x4<S>; N],
) -> ([f64x4<S>; N], [f64x4<S>; N]) {
    let never = f64x4::splat(simd, f64::INFINITY);
    let (mut lower, mut upper) = (values, values);
    for part in 0..N {
        lower[part] = if part > 0 { values[part - 1] } else { never }.slide::<3>(values[part]);
        upper[part] = values[part].slide::<1>(if part + 1 < N {
            values[part + 1]
        } else {
            never
        });
    }
    (lower, upper)
}
