//! A line of a tile with its rim, in five vectors.
//!
//! The cells are interleaved: vector `j` holds cells `j`, `j + 5`, `j + 10` and `j + 15`. A cell's neighbour is
//! then in the same lane of the next vector, so shifting a whole line by one cell takes one shuffle, not five.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f64x4, mask64x4, prelude::*, u64x4};

use crate::engine::kernel::WIDTH;
use crate::number::Number;

/// How many vectors a line takes.
pub(super) const PARTS: usize = WIDTH / 4;

#[derive(Clone, Copy)]
pub(super) struct Row<S: Simd>(pub [f64x4<S>; PARTS]);

/// Builds a [`Row`] from an expression for each of its vectors. A closure might not be inlined.
macro_rules! row {
    (|$part:ident| $vector:expr) => {
        Row([
            {
                let $part: usize = 0;
                $vector
            },
            {
                let $part: usize = 1;
                $vector
            },
            {
                let $part: usize = 2;
                $vector
            },
            {
                let $part: usize = 3;
                $vector
            },
            {
                let $part: usize = 4;
                $vector
            },
        ])
    };
}
pub(super) use row;

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x4::splat(simd, value); PARTS])
    }

    #[inline(always)]
    pub fn load(simd: S, parts: &[[f64; 4]]) -> Self {
        let parts = &parts[..PARTS];
        row!(|part| f64x4::load_array_ref(simd, &parts[part]))
    }

    #[inline(always)]
    pub fn store(self, parts: &mut [[f64; 4]]) {
        for (vector, place) in self.0.into_iter().zip(&mut parts[..PARTS]) {
            vector.store_array(place);
        }
    }

    /// +∞ in the cells whose bits are set, and 0 in the others.
    #[inline(always)]
    pub fn barrier(simd: S, bits: u32) -> Self {
        let first = u64x4::load_array(simd, [0, 1, 2, 3].map(|lane| 1 << (PARTS * lane)));
        row!(|part| barrier(u64x4::splat(simd, bits.into()), first << part as u32))
    }

    /// Moves each cell so many places to the right, from -2 to 2. The cells that come in are +∞.
    #[inline(always)]
    pub fn shifted(self, right: i8) -> Self {
        self.shifted_in(right, f64::INFINITY)
    }

    /// The same, where the cells that come in are `fill`.
    #[inline(always)]
    pub fn shifted_in(self, right: i8, fill: f64) -> Self {
        let ([a, b, c, d, e], fill) = (self.0, self.0[0].filled(fill));
        Self(match right {
            2 => [fill.slide::<3>(d), fill.slide::<3>(e), a, b, c],
            1 => [fill.slide::<3>(e), a, b, c, d],
            0 => self.0,
            -1 => [b, c, d, e, a.slide::<1>(fill)],
            _ => [c, d, e, a.slide::<1>(fill), b.slide::<1>(fill)],
        })
    }

    /// Whether some cell is lower than in `other`.
    #[inline(always)]
    pub fn is_below(self, other: Self) -> bool {
        let mut below: mask64x4<S> = self.0[0].simd_lt(other.0[0]);
        for part in 1..PARTS {
            below |= self.0[part].simd_lt(other.0[part]);
        }
        below.any_true()
    }
}

/// +∞ in the lanes where `words` has `bit`, and 0 in the others.
#[inline(always)]
pub(super) fn barrier<S: Simd>(words: u64x4<S>, bit: u64x4<S>) -> f64x4<S> {
    let is_set: u64x4<S> = (words & bit).simd_eq(bit).to_vector().bitcast();
    (is_set & f64::INFINITY.to_bits()).bitcast()
}

/// Moves each lane to the next one, which is five cells to the right.
#[inline(always)]
pub(super) fn lane_up<S: Simd>(vector: f64x4<S>) -> f64x4<S> {
    vector.filled(f64::INFINITY).slide::<3>(vector)
}

#[inline(always)]
pub(super) fn lane_down<S: Simd>(vector: f64x4<S>) -> f64x4<S> {
    vector.slide::<1>(vector.filled(f64::INFINITY))
}

/// Defines methods that apply the same method to each vector.
macro_rules! by_parts {
    ($($method:ident($($other:ident),*))*) => {$(
        #[inline(always)]
        fn $method(self, $($other: Self),*) -> Self {
            row!(|part| self.0[part].$method($($other.0[part]),*))
        }
    )*};
}

macro_rules! operators {
    ($($name:ident $method:ident)*) => {$(
        impl<S: Simd> $name for Row<S> {
            type Output = Self;

            by_parts!($method(other));
        }

        impl<S: Simd> $name<f64> for Row<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(self.filled(other))
            }
        }
    )*};
}
operators!(Add add Sub sub Mul mul Div div);

impl<S: Simd> Number for Row<S> {
    #[inline(always)]
    fn filled(self, value: f64) -> Self {
        Self::splat(self.0[0].simd, value)
    }

    by_parts! {
        if_below(other, then, otherwise)
        at_most(other)
        at_least(other)
        root()
        size()
        power_of_two()
    }
}
