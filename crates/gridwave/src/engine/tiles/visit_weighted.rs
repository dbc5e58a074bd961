//! One visit to a tile whose moves have weights, or are at any angle.

use fearless_simd::Simd;

use super::{Band, Rule};
use crate::engine::kernel::weighted::{AnyAngle, Ground, Space};
use crate::engine::kernel::{Lane, Padded, RIM, WIDTH, rows_of, split_block};
use crate::graph::SIDE;

/// The work of reading the ground of one layer, and of delivering to it.
const LAYER_WORK: u64 = 600;

/// At any angle, gains below these shares of a move do not spread. In a field they are rounding. A route
/// needs its wave only to tell on which side to pass each wall, and meets tiles out of order, so that such gains are many.
const LEAST_FIELD_GAIN: f64 = 1e-10;
const LEAST_ROUTE_GAIN: f64 = 1e-2;

#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    space: &mut Space,
) -> u64 {
    let (graph, at) = (&rule.graph, tile - band.first);
    let fresh = std::mem::take(&mut band.tiles[at].fresh);
    read(space.ground(), rule, tile);
    let (rows, _) = split_block(&mut band.blocks[at]);
    let (changed, mut work) = space.settle(simd, graph, rows, fresh);
    deliver(simd, band, rule, tile, space.values(), false);
    for deep in [-1, 1] {
        if graph.metric.stencil.joins_layers()
            && let Some(other) = graph.terrain.layout.in_layer_beside(tile, deep)
        {
            read(&mut space.beyond, rule, other);
            let (offers, more_work) = space.offers_beyond(simd, graph, deep, changed);
            deliver(simd, band, rule, other, offers, true);
            work += LAYER_WORK + more_work;
        }
    }
    LAYER_WORK + work
}

/// The band must be the whole map, so that it knows the values around the tile.
#[inline(always)]
pub(super) fn visit_any_angle<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    space: &mut AnyAngle,
) -> u64 {
    debug_assert!(band.first == 0 && rule.fire.is_none());
    let fresh = std::mem::take(&mut band.tiles[tile].fresh);
    space.read(simd, &rule.graph, tile, |tile| rows_of(band.held(tile)));
    let (rows, _) = split_block(&mut band.blocks[tile]);
    let least_gain = rule
        .heuristic
        .map_or(LEAST_FIELD_GAIN, |_| LEAST_ROUTE_GAIN);
    let (values, work) = space.settle(simd, &rule.graph, rows, fresh, least_gain);
    deliver(simd, band, rule, tile, values, false);
    LAYER_WORK + work
}

#[inline(always)]
fn read(ground: &mut Ground, rule: &Rule<f64>, tile: usize) {
    ground.read(&rule.graph, tile);
    if let Some((fire, fire_rule)) = rule.fire {
        let times = |tile| rows_of(fire.block(tile).unwrap_or(f64::BLANK));
        ground.read_fire(&rule.graph, tile, times, fire_rule);
    }
}

/// Delivers the rim of a window to the eight tiles around one, and perhaps its `middle` too.
#[inline(never)]
fn deliver<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    window: &Padded<f64>,
    middle: bool,
) {
    let (layout, mut offers) = (&rule.graph.terrain.layout, [[0.0; SIDE]; SIDE]);
    let has_room = |tile: usize| rule.graph.terrain.walls[tile] != [u16::MAX; SIDE];
    for (down, rows, first) in [
        (-1, SIDE - RIM..SIDE, 0),
        (0, 0..SIDE, RIM),
        (1, 0..RIM, RIM + SIDE),
    ] {
        let lines = || rows.clone().map(|row| row % SIDE).zip(&window[first..]);
        let next = layout.beside(tile, down, 0);
        if (down != 0 || middle) && has_room(next) {
            lines().for_each(|(row, line)| offers[row].copy_from_slice(&line[RIM..][..SIDE]));
            band.deliver_rows(simd, rule, next, rows.clone(), &mut offers);
        }
        for (right, from, to) in [(-1, 0, SIDE - RIM), (1, WIDTH - RIM, 0)] {
            let next = layout.beside(tile, down, right);
            let held = band.held(next);
            let gains = |(row, line): (usize, &[f64; WIDTH])| {
                (0..RIM).fold(false, |any, at| {
                    any | (line[from + at] < held[row][to + at])
                })
            };
            if lines().fold(false, |any, line| any | gains(line)) && has_room(next) {
                for (row, line) in lines() {
                    offers[row] = f64::BLANK[0];
                    offers[row][to..][..RIM].copy_from_slice(&line[from..][..RIM]);
                }
                band.deliver_rows(simd, rule, next, rows.clone(), &mut offers);
            }
        }
    }
}
