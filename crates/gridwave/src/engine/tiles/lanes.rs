//! Which kernel and which queue serve each number type.

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::thread::LocalKey;

use super::queue::Buckets;
use super::values::Scratch;
use super::{
    Band, Keyed, Rule, TileQueue, visit_diagonal, visit_float, visit_hexagon, visit_straight,
    visit_weighted,
};
use crate::engine::kernel::Lane;
use crate::graph::Stencil;
use crate::simd::with_simd;
use crate::tuning::Tuning;

/// When to pause a wave: once its keys pass `horizon`, or its work reaches `most_work`.
#[derive(Clone, Copy)]
pub(crate) struct RunLimit {
    pub horizon: f64,
    pub most_work: u64,
}

pub(crate) trait TileLane: Lane {
    type Queue: TileQueue;

    /// What this thread has kept from earlier waves.
    fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>>;

    /// Visits waiting tiles, with the best instructions that the CPU has.
    fn run(band: &mut Band<Self>, tuning: &Tuning, rule: &Rule<Self>, limit: RunLimit);
}

macro_rules! spare {
    ($lane:ty) => {
        fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>> {
            thread_local!(static SPARE: RefCell<Vec<Scratch<$lane>>> = const { RefCell::new(Vec::new()) });
            &SPARE
        }
    };
}

macro_rules! run {
    ($band:expr, $tuning:expr, $rule:expr, $limit:expr, $visit:path) => {
        with_simd!($tuning.level, simd => {
            // A local copy stays in registers, which the compiler cannot assume of the original.
            let (rule, mut space) = (&$rule, Default::default());
            $band.visit_all(rule, $limit, #[inline(always)] |band, tile| $visit(simd, band, rule, tile, &mut space))
        })
    };
}

impl TileLane for u16 {
    type Queue = Buckets<2>;

    spare!(u16);

    fn run(band: &mut Band<Self>, tuning: &Tuning, rule: &Rule<Self>, limit: RunLimit) {
        if let Stencil::Hex(_) = rule.graph.metric.stencil {
            run!(
                band,
                tuning,
                rule.without_fire(),
                limit,
                visit_hexagon::visit
            );
        } else if rule.graph.metric.stencil == Stencil::Six {
            run!(band, tuning, { *rule }, limit, visit_straight::visit_voxels);
        } else if rule.graph.metric.stencil.has_diagonals() {
            run!(
                band,
                tuning,
                rule.without_fire(),
                limit,
                visit_diagonal::visit
            );
        } else if rule.fire.is_none() && rule.heuristic.is_none() {
            // A plain field's visits are so short that a loop without the tests for fire and goals is measurably
            // quicker.
            run!(
                band,
                tuning,
                Rule::new(rule.graph),
                limit,
                visit_straight::visit
            );
        } else {
            run!(band, tuning, { *rule }, limit, visit_straight::visit);
        }
    }
}

impl TileLane for u32 {
    type Queue = Buckets<15>;

    spare!(u32);

    fn run(band: &mut Band<Self>, tuning: &Tuning, rule: &Rule<Self>, limit: RunLimit) {
        run!(
            band,
            tuning,
            rule.without_fire(),
            limit,
            visit_diagonal::visit
        );
    }
}

impl TileLane for f64 {
    type Queue = BinaryHeap<Keyed<u32>>;

    spare!(f64);

    fn run(band: &mut Band<Self>, tuning: &Tuning, rule: &Rule<Self>, limit: RunLimit) {
        if rule.graph.metric.is_any_angle {
            run!(
                band,
                tuning,
                rule.without_fire(),
                limit,
                visit_weighted::visit_any_angle
            );
        } else if rule.graph.metric.is_weighted {
            run!(band, tuning, { *rule }, limit, visit_weighted::visit);
        } else {
            run!(band, tuning, { *rule }, limit, visit_float::visit);
        }
    }
}

pub(crate) fn release_scratch() {
    u16::spare().take();
    u32::spare().take();
    f64::spare().take();
}
