//! Reading the slack out of the backward wave.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::clock::Clock;
use crate::Cell;
use crate::engine::kernel::{Line, join_quads};
use crate::engine::tiles::{Convert, TileLane, TileValues};
use crate::graph::{Bits, SIDE};

/// The finished backward wave. Sixteen-bit lanes cannot hold an infinite slack, so there it is inferred: a walker meets
/// no fire whose own cell never burns, and whose value is below `unhurried_below`.
pub(super) struct Backward<'a, T: TileLane> {
    /// These are `top` minus the slack, so that lower is better, as in any wave.
    pub values: TileValues<T>,
    pub top: f64,
    pub unhurried_below: T,
    pub fire: &'a TileValues<T>,
    pub walls: &'a [Bits],
    pub clock: &'a Clock,
    /// A slack above the first and up to the second may tie with the delay. Writing one sets `has_close`.
    pub close: [f64; 2],
    pub has_close: AtomicBool,
}

impl<T: TileLane> Backward<'_, T> {
    /// A cell's slack, in the clock's counts.
    pub fn slack_at(&self, cell: Cell) -> f64 {
        let value = self.values.get(cell);
        let never_burns = T::IS_INTEGER && self.fire.get(cell) == f64::INFINITY;
        if never_burns && value < self.unhurried_below.widened() {
            f64::INFINITY
        } else {
            self.top - value
        }
    }
}

/// This is [`Backward::slack_at`] as a time, with NaN in walls.
impl<T: TileLane> Convert<T, f64> for &Backward<'_, T> {
    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, values: &Line<T>, tile: usize, row: usize) -> Line<f64> {
        let walls = self.walls[tile][row];
        let is_unhurried = if T::IS_INTEGER {
            let low = T::gains(simd, values, &[self.unhurried_below; SIDE]);
            T::reached(simd, &low) & !T::reached(simd, self.fire.line(tile, row))
        } else {
            0
        };
        let mut quads = T::quads(simd, values);
        for (at, quad) in quads.iter_mut().enumerate() {
            *quad = self.clock.times(f64x4::splat(simd, self.top) - *quad);
            for (bits, value) in [(is_unhurried, f64::INFINITY), (walls, f64::NAN)] {
                *quad = mask64x4::from_bitmask(simd, u64::from(bits >> (4 * at)))
                    .select(f64x4::splat(simd, value), *quad);
            }
        }
        if !T::IS_INTEGER {
            let mut is_close = mask64x4::splat(simd, false);
            for quad in &quads {
                is_close |= quad.simd_gt(self.close[0]) & quad.simd_le(self.close[1]);
            }
            if is_close.any_true() {
                self.has_close.store(true, Ordering::Relaxed);
            }
        }
        join_quads(quads)
    }
}
