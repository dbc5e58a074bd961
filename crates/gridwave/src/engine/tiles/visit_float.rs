//! One visit to a tile of f64 values.

use std::cell::RefCell;
use std::collections::BinaryHeap;
use std::thread::LocalKey;

use fearless_simd::Simd;

use super::{Band, Keyed, Rule, Scratch, TileLane};
use crate::engine::kernel::float::{Ground, Tile, Transposed};
use crate::engine::kernel::{Changes, Lane, edge, rows_of};
use crate::graph::{CostTile, OFFSETS, SIDE};
use crate::simd::prefetch_at;

static ONES: CostTile = [[1.0; SIDE]; SIDE];

/// The work of a visit, its sweeps aside.
const VISIT_WORK: u64 = 400;

impl TileLane for f64 {
    type Queue = BinaryHeap<Keyed<u32>>;
    type Workspace = Transposed;

    fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>> {
        thread_local!(static SPARE: RefCell<Vec<Scratch<f64>>> = const { RefCell::new(Vec::new()) });
        &SPARE
    }

    #[inline(always)]
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<f64>,
        rule: &Rule<f64>,
        tile: usize,
        space: &mut Transposed,
    ) -> u64 {
        let (graph, at) = (&rule.graph, tile - band.first);
        let fresh = std::mem::take(&mut band.tiles[at].fresh);
        fetch_ahead(simd, band, rule, tile);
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
                if let Some(offers) = views.offers_across(simd, values, theirs, &ground(rule, next))
                {
                    band.deliver(simd, rule, next, theirs, &offers);
                }
            }
        }
        if graph.metric.stencil.has_diagonals() {
            offer_at_corners(simd, band, rule, tile, changed);
        }
        VISIT_WORK + work
    }
}

#[inline(always)]
fn ground<'a>(rule: &Rule<'a, f64>, tile: usize) -> Ground<'a> {
    Ground {
        costs: rule.graph.costs().map_or(&ONES, |costs| costs.tile(tile)),
        walls: &rule.graph.terrain.walls[tile],
        fire: rule.fire_in(tile).map(|(fire, rule)| (rows_of(fire), rule)),
    }
}

/// Starts loading the tiles that this visit is likely to touch for the first time.
#[inline(always)]
fn fetch_ahead<S: Simd>(simd: S, band: &Band<f64>, rule: &Rule<f64>, tile: usize) {
    let graph = &rule.graph;
    for &[down, right] in graph.metric.stencil.offsets() {
        let next = graph.terrain.layout.beside(tile, down.into(), right.into());
        let state = band.tiles.get(next.wrapping_sub(band.first));
        if rule.heuristic.is_none() && state.is_some_and(|state| !state.is_touched()) {
            if let Some(costs) = graph.costs() {
                prefetch_at(simd, costs.address(next, 0).cast::<CostTile>());
            }
            band.fetch(simd, rule, next);
        }
    }
}

/// Makes the four diagonal moves that leave by the tile's corners.
#[inline(always)]
fn offer_at_corners<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    changed: Changes,
) {
    let (graph, layout) = (&rule.graph, rule.graph.terrain.layout);
    let (top, left) = layout.corner(tile);
    for &offset in &OFFSETS[4..] {
        let [row, col] = offset.map(|way| usize::from(way > 0) * (SIDE - 1));
        if (changed.rows >> row) & (changed.cols >> col) & 1 == 0 {
            continue;
        }
        let Some(step) = graph.successor((top + row, left + col), offset) else {
            continue;
        };
        let offer = graph.after(band.blocks[tile - band.first][row][col], &step);
        let to = layout.tile_cell(step.to);
        let at = to.tile.wrapping_sub(band.first);
        let is_touched = band.tiles.get(at).is_some_and(|state| state.is_touched());
        if !is_touched || offer < band.blocks[at][to.row][to.col] {
            let mut offers = [f64::NEVER; SIDE];
            offers[to.col] = rule.past_fire(to, offer);
            band.deliver(simd, rule, to.tile, to.row, &offers);
        }
    }
}
