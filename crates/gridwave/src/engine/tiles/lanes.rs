//! Which kernel and which queue serve each number type.

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::thread::LocalKey;

use super::queue::Buckets;
use super::values::Scratch;
use super::{Band, Keyed, Rule, TileQueue, visit_float, visit_whole};
use crate::engine::kernel::Lane;
use crate::engine::kernel::float::KeptTile;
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

/// Implements [`TileLane`] from a table. The first row whose condition holds gives the visit, and the rule that it
/// sees. Each row has a loop of its own, in which the compiler drops what that rule leaves out.
macro_rules! tile_lane {
    ($lane:ty, $queue:ty, |$rule:ident, $metric:ident| { $($applies:expr => $visit:path, $seen:expr;)* }) => {
        impl TileLane for $lane {
            type Queue = $queue;

            fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>> {
                thread_local!(static SPARE: RefCell<Vec<Scratch<$lane>>> = const { RefCell::new(Vec::new()) });
                &SPARE
            }

            fn run(band: &mut Band<Self>, tuning: &Tuning, $rule: &Rule<Self>, limit: RunLimit) {
                let $metric = &$rule.graph.metric;
                $(if $applies {
                    return with_simd!(tuning.level, simd => {
                        // A local copy stays in registers, which the compiler cannot assume of the original.
                        let (rule, mut space) = (&$seen, Default::default());
                        band.visit_all(rule, limit, #[inline(always)] |band, tile| $visit(simd, band, rule, tile, &mut space))
                    });
                })*
            }
        }
    };
}

tile_lane!(u16, Buckets<2>, |rule, metric| {
    matches!(metric.stencil, Stencil::Hex(_)) => visit_whole::hexagons, rule.without_fire();
    metric.stencil == Stencil::Six => visit_whole::voxels, { *rule };
    metric.stencil.has_diagonals() => visit_whole::eight_moves, rule.without_fire();
    // A plain field's visits are so short that a loop without the tests for fire, goals and tolls is measurably quicker.
    rule.fire.is_none() && rule.heuristic.is_none() && !rule.graph.has_tolls() => visit_whole::four_moves, Rule::new(rule.graph);
    true => visit_whole::four_moves_or_tolls, { *rule };
});

tile_lane!(u32, Buckets<15>, |rule, _metric| {
    true => visit_whole::eight_moves, rule.without_fire();
});

tile_lane!(f64, BinaryHeap<Keyed<u32>>, |rule, _metric| {
    true => visit_float::visit, { *rule };
});

pub(crate) fn release_scratch() {
    u16::spare().take();
    u32::spare().take();
    f64::spare().take();
    KeptTile::release();
}
