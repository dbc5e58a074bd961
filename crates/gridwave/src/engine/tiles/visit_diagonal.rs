//! One visit to a tile of whole counts with eight moves.

use fearless_simd::Simd;

use super::{Band, Rule, TileLane};
use crate::engine::kernel::diagonal::{Space, Steps};
use crate::engine::kernel::{Changes, Whole};

/// The work of a visit, and of each sweep with its transpose, for each byte of a lane.
const VISIT_WORK: u64 = 35;
const SWEEP_WORK: u64 = 20;

#[inline(always)]
pub(super) fn visit<S: Simd, T: TileLane + Whole>(
    simd: S,
    band: &mut Band<T>,
    rule: &Rule<T>,
    tile: usize,
    space: &mut Space<T>,
) -> u64 {
    debug_assert!(rule.fire.is_none());
    let (walls, at) = (&rule.graph.terrain.walls, tile - band.first);
    let (steps, fresh) = (
        Steps::new(simd, &rule.graph.metric),
        std::mem::take(&mut band.tiles[at].fresh),
    );
    let sweeps = steps.settle_tile(&mut band.blocks[at], &walls[tile], fresh, space);
    band.offer_edges(
        simd,
        rule,
        tile,
        #[inline(always)]
        |values, next, side| steps.offers_across(values, side, &walls[tile], &walls[next]),
    );
    band.offer_corners(simd, rule, tile, Changes::ALL);
    (VISIT_WORK + SWEEP_WORK * sweeps) * size_of::<T>() as u64
}
