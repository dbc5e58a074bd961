//! One visit to a tile of whole steps with four moves, or six.

use fearless_simd::Simd;

use super::{Band, Rule};
use crate::engine::kernel::straight::{Transposed, offers_across, settle_tile};
use crate::engine::kernel::{Lane, rows_of};
use crate::graph::SIDE;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_WORK: u64 = 55;
const SWEEP_WORK: u64 = 22;

/// The work of the offers to another layer.
const LAYER_WORK: u64 = 50;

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
    debug_assert!(!metric.stencil.has_diagonals() && metric.uniform().is_some());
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

/// The same for voxels, which then make their moves to the two layers beside.
#[inline(always)]
pub(super) fn visit_voxels<S: Simd>(
    simd: S,
    band: &mut Band<u16>,
    rule: &Rule<u16>,
    tile: usize,
    space: &mut Transposed,
) -> u64 {
    let (terrain, step) = (rule.graph.terrain, rule.graph.metric.vertical.enter as u16);
    let work = visit(simd, band, rule, tile, space);
    let mut offers = [u16::BLANK[0]; SIDE];
    for other in [-1, 1]
        .into_iter()
        .filter_map(|deep| terrain.layout.in_layer_beside(tile, deep))
    {
        let (walls, fire) = (&terrain.walls[other], rule.fire_in(other));
        for (row, values) in rows_of(&band.blocks[tile - band.first]).iter().enumerate() {
            offers[row] = offers_across(simd, values, row, walls, step, fire);
        }
        band.deliver_rows(simd, rule, other, 0..SIDE, &mut offers);
    }
    work + 2 * LAYER_WORK
}
