//! One visit to a tile of f64 values.

use fearless_simd::Simd;

use super::{Band, Rule};
use crate::engine::kernel::float::{Ground, Tile, Transposed};
use crate::engine::kernel::{edge, rows_of};
use crate::graph::CostTile;
use crate::simd::prefetch_at;

/// The work of a visit, its sweeps aside.
const VISIT_WORK: u64 = 400;

#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    space: &mut Transposed,
) -> u64 {
    let (graph, at) = (&rule.graph, tile - band.first);
    let fresh = std::mem::take(&mut band.tiles[at].fresh);
    fetch_ahead(band, rule, tile);
    let mut views = Tile::new(simd, ground(rule, tile), &graph.metric, space);
    let (changed, work) = views.settle(simd, &mut band.blocks[at], fresh);
    for (ours, down, right, theirs) in edge::CROSSINGS {
        let lines = if right == 0 {
            changed.rows
        } else {
            changed.cols
        };
        if lines >> edge::position(ours) & 1 != 0 {
            let next = graph.terrain.layout.beside(tile, down, right);
            let values = &band.blocks[at][ours];
            if let Some(offers) = views.offers_across(simd, values, theirs, &ground(rule, next)) {
                band.deliver(simd, rule, next, theirs, &offers);
            }
        }
    }
    if graph.metric.stencil.has_diagonals() {
        band.offer_corners(simd, rule, tile, changed);
    }
    VISIT_WORK + work
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn ground<'a>(rule: &Rule<'a, f64>, tile: usize) -> Ground<'a> {
    Ground {
        costs: rule.graph.cost_tile(tile),
        walls: &rule.graph.terrain.walls[tile],
        fire: rule.fire_in(tile).map(|(fire, rule)| (rows_of(fire), rule)),
    }
}

/// Starts loading the tiles that this visit is likely to touch for the first time.
#[inline(always)]
fn fetch_ahead(band: &Band<f64>, rule: &Rule<f64>, tile: usize) {
    let graph = &rule.graph;
    for &[down, right] in graph.metric.stencil.offsets() {
        let next = graph.terrain.layout.beside(tile, down.into(), right.into());
        let state = band.tiles.get(next.wrapping_sub(band.first));
        if rule.heuristic.is_none() && state.is_some_and(|state| !state.is_touched()) {
            if let Some(costs) = graph.costs() {
                prefetch_at(costs.cells.address(next, 0).cast::<CostTile>());
            }
            band.fetch(rule, next);
        }
    }
}
