//! One visit to a tile of whole steps with four moves.

use fearless_simd::Simd;

use super::{Band, Rule};
use crate::engine::kernel::straight::{Transposed, offers_across, settle_tile};
use crate::graph::Stencil;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 55;
const SWEEP_WORK: u64 = 22;

#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    space: &mut Transposed,
) -> u64 {
    let (walls, metric, at) = (
        &rule.graph.terrain.walls,
        &rule.graph.metric,
        tile - band.first,
    );
    debug_assert!(metric.stencil == Stencil::Four && metric.uniform().is_some());
    let (step, fire) = (metric.vertical.enter as u16, rule.fire_in(tile));
    let (block, fresh) = (
        &mut band.blocks[at],
        std::mem::take(&mut band.tiles[at].fresh),
    );
    let sweeps = settle_tile(simd, block, &walls[tile], step, fire, fresh, space);
    band.offer_edges(
        simd,
        rule,
        tile,
        #[inline(always)]
        |values, next, side| {
            offers_across(simd, values, side, &walls[next], step, rule.fire_in(next))
        },
    );
    VISIT_WORK + SWEEP_WORK * sweeps
}
