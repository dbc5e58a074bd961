//! Arithmetic that is written once, for one cell and for a line of them, so that both give the same bits.

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use std::arch::wasm32::{f64x2_pmax, f64x2_pmin, v128};
use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f64x4, prelude::*, u64x4};

/// Adding and subtracting this rounds to a whole number, on CPUs that have no instruction for it too.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

/// A float, or a vector of them.
pub(crate) trait Number:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// `value`, in as many lanes as this has.
    fn filled(self, value: f64) -> Self;

    /// `then` where this is below `other`, and `otherwise` elsewhere.
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self;

    fn at_most(self, other: Self) -> Self;

    fn at_least(self, other: Self) -> Self;

    fn root(self) -> Self;

    /// 2 to the power of a small whole number, to which [`ROUNDER`] has been added.
    fn power_of_two(self) -> Self;

    /// This is fused on some CPUs only, so the product and the sum must both be exact.
    #[inline(always)]
    fn exact_mul_add(self, factor: f64, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn size(self) -> Self {
        self.at_least(self * -1.0)
    }

    /// e to the power of a number from 0 to 700, to 1 part in 10¹³. The system's function neither
    /// vectorises nor rounds the same way everywhere.
    #[inline(always)]
    fn exponential(self) -> Self {
        let twos = self * std::f64::consts::LOG2_E + ROUNDER;
        let rest = self - (twos + -ROUNDER) * std::f64::consts::LN_2;
        // This is the Padé approximant of degree 5, which takes half the operations of a Taylor series.
        let square = rest * rest;
        let even = (square * 30.0 + 3360.0) * square + 30_240.0;
        let odd = ((square + 420.0) * square + 15_120.0) * rest;
        (even + odd) / (even - odd) * twos.power_of_two()
    }
}

impl Number for f64 {
    #[inline(always)]
    fn filled(self, value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self < other { then } else { otherwise }
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        self.if_below(other, self, other)
    }

    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        other.if_below(self, self, other)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn power_of_two(self) -> Self {
        Self::from_bits((self.to_bits() + 1023) << 52)
    }
}

impl<S: Simd> Number for f64x4<S> {
    #[inline(always)]
    fn filled(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.simd_lt(other).select(then, otherwise)
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return by_halves(other, self, |a, b| f64x2_pmin(a, b));
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.min(other)
    }

    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return by_halves(other, self, |a, b| f64x2_pmax(a, b));
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        self.max(other)
    }

    #[inline(always)]
    fn root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn size(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn power_of_two(self) -> Self {
        ((self.bitcast::<u64x4<S>>() + 1023) << 52).bitcast()
    }

    #[inline(always)]
    fn exact_mul_add(self, factor: f64, term: Self) -> Self {
        self.mul_add(factor, term)
    }
}

/// WebAssembly's usual minimum and maximum take eight instructions on x86, to pass on a NaN. Its other
/// pair takes one, and chooses as the scalar code does.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn by_halves<S: Simd>(a: f64x4<S>, b: f64x4<S>, choose: impl Fn(v128, v128) -> v128) -> f64x4<S> {
    let [a_halves, b_halves]: [[v128; 2]; 2] = bytemuck::cast([a.to_array(), b.to_array()]);
    let chosen = [
        choose(a_halves[0], b_halves[0]),
        choose(a_halves[1], b_halves[1]),
    ];
    f64x4::load_array(a.simd, bytemuck::cast(chosen))
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn the_exponential_matches_the_systems() {
        for step in 0..70_000 {
            let power = f64::from(step) / 100.0;
            assert!(
                (power.exponential() / power.exp() - 1.0).abs() < 1e-13,
                "{power}"
            );
        }
    }
}
