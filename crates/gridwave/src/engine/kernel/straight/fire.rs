//! What the fire does to a line of whole steps.

use fearless_simd::{prelude::*, u16x16};

use crate::engine::kernel::{Line, Whole};

/// A [`FireRule`](crate::engine::kernel::FireRule) as a type, so that each has a sweep of its own.
pub(super) trait LineFireRule<S: Simd>: Copy {
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S>;

    /// What `values` offer to the next line, where entering each cell adds `steps`.
    #[inline(always)]
    fn enter(self, values: u16x16<S>, steps: &Line<u16>, fire: &Line<u16>) -> u16x16<S> {
        self.apply(values.saturating_add(u16::load(values.simd, steps)), fire)
    }
}

#[derive(Clone, Copy)]
pub(super) struct NoFire;

impl<S: Simd> LineFireRule<S> for NoFire {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, _: &Line<u16>) -> u16x16<S> {
        offers
    }
}

/// It holds the least whole lead over the fire that is enough.
#[derive(Clone, Copy)]
pub(super) struct Before<S: Simd>(u16x16<S>);

impl<S: Simd> Before<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, margin: f64) -> Self {
        Self(u16x16::splat(simd, (margin as u16).saturating_add(1)))
    }
}

impl<S: Simd> LineFireRule<S> for Before<S> {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S> {
        let in_time = (offers.saturating_add(self.0)).simd_le(u16::load(offers.simd, fire));
        offers | !in_time.to_vector().bitcast::<u16x16<S>>()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Floor<S: Simd>(u16x16<S>);

impl<S: Simd> Floor<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, top: f64) -> Self {
        Self(u16x16::splat(simd, top as u16))
    }
}

impl<S: Simd> LineFireRule<S> for Floor<S> {
    #[inline(always)]
    fn apply(self, offers: u16x16<S>, fire: &Line<u16>) -> u16x16<S> {
        offers.max(self.0.saturating_sub(u16::load(offers.simd, fire)))
    }
}
