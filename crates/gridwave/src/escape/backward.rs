//! Reading the slack out of the backward wave.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::clock::Clock;
use crate::Cell;
use crate::engine::{Convert, Lane, Line, Sheet, join_quads};
use crate::layout::Bits;

/// Sixteen-bit lanes have no room for an infinite slack. But they run only without breaks or arrival
/// times, where a walker whose own cell never burns can meet no fire at all.
pub(super) struct Backward<'a, T: Lane> {
    /// `top` minus the slack, so that lower is better, as in any wave.
    pub values: Sheet<T>,
    pub top: f64,
    pub fire: &'a Sheet<T>,
    pub walls: &'a [Bits],
    pub clock: &'a Clock,
}

impl<T: Lane> Backward<'_, T> {
    /// In the clock's counts.
    pub fn slack_at(&self, cell: Cell) -> f64 {
        let value = self.values.get(cell);
        let never_burns = T::IS_NARROW && self.fire.get(cell) == f64::NEVER && value < f64::NEVER;
        if never_burns {
            f64::INFINITY
        } else {
            self.top - value
        }
    }
}

/// [`Backward::slack_at`] as a time, with NaN in walls.
impl<T: Lane> Convert<T, f64> for &Backward<'_, T> {
    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, values: &Line<T>, tile: usize, row: usize) -> Line<f64> {
        let walls = self.walls[tile][row];
        let never_burns = if T::IS_NARROW {
            T::reached(simd, values) & !T::reached(simd, self.fire.line(tile, row))
        } else {
            0
        };
        let mut quads = T::quads(simd, values);
        for (at, quad) in quads.iter_mut().enumerate() {
            *quad = self.clock.times(f64x4::splat(simd, self.top) - *quad);
            for (bits, value) in [(never_burns, f64::INFINITY), (walls, f64::NAN)] {
                *quad = mask64x4::from_bitmask(simd, u64::from(bits >> (4 * at)))
                    .select(f64x4::splat(simd, value), *quad);
            }
        }
        join_quads(quads)
    }
}
