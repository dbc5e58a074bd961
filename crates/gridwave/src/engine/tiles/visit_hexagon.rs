//! One visit to a tile of whole steps between hexagons.

use fearless_simd::Simd;

use super::{Band, Rule};
use crate::engine::kernel::Changes;
use crate::engine::kernel::hexagon::{Space, offers_across, settle_tile};
use crate::graph::Stencil;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 90;
const SWEEP_WORK: u64 = 26;

#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    space: &mut Space,
) -> u64 {
    let (walls, metric, at) = (
        &rule.graph.terrain.walls,
        &rule.graph.metric,
        tile - band.first,
    );
    let (Stencil::Hex(hex), None) = (metric.stencil, rule.fire) else {
        unreachable!("this kernel is chosen for hexagons without fire")
    };
    let step = metric.vertical.enter as u16;
    band.tiles[at].fresh = Changes::default();
    let sweeps = settle_tile(simd, &mut band.blocks[at], &walls[tile], step, hex, space);
    band.offer_edges(
        simd,
        rule,
        tile,
        #[inline(always)]
        |values, next, side| offers_across(simd, values, side, &walls[next], step, hex),
    );
    band.offer_corners(simd, rule, tile, Changes::ALL);
    VISIT_WORK + SWEEP_WORK * sweeps
}
