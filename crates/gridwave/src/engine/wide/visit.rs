//! One visit to a tile: settling it, and offering its edges and corners to the neighbours.

use fearless_simd::prelude::*;

use super::relax::{Ground, Stride, relax};
use super::settle::{Changes, Frame, settle, turn};
use super::{LAST, Lines, load};
use crate::engine::band::Band;
use crate::engine::lane::{edge, rows_of};
use crate::engine::transpose::column_bits;
use crate::engine::{Lane, Line, Quads, Rule, join_quads};
use crate::grid::CostTile;
use crate::layout::{Bits, SIDE, shifted};
use crate::metric::OFFSETS;
use crate::simd::prefetch;

static ONES: CostTile = [[1.0; SIDE]; SIDE];

/// The work of a visit, its sweeps aside.
const VISIT_WORK: u64 = 400;

/// The tile turned over, so that horizontal moves run from line to line.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Turned {
    values: Lines,
    costs: Lines,
    fire: Lines,
    walls: Bits,
}

/// See [`Lane::visit`].
#[inline(always)]
pub(super) fn visit<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    turned: &mut Turned,
) -> u64 {
    let mark = &mut band.marks[tile - band.first];
    let fresh = Changes {
        lines: std::mem::take(&mut mark.rows),
        lanes: std::mem::take(&mut mark.cols),
    };
    fetch_ahead(simd, band, rule, tile);
    let fire = rule.fire_in(tile);
    let upright = Frame {
        costs: costs_of(rule, tile),
        walls: &rule.terrain.walls[tile],
        fire: fire.map(|(fire, gate)| (rows_of(fire), gate)),
        stride: Stride::new(&rule.metric, rule.metric.vertical),
    };
    if rule.metric.priced {
        turn(simd, upright.costs, &mut turned.costs);
    }
    if let Some((fire, _)) = upright.fire {
        turn(simd, fire, &mut turned.fire);
    }
    turned.walls = [0; SIDE];
    if *upright.walls != [0; SIDE] {
        for col in 0..SIDE {
            turned.walls[col] = column_bits(simd, upright.walls, col);
        }
    }
    let sideways = Frame {
        costs: &turned.costs,
        walls: &turned.walls,
        fire: fire.map(|(_, gate)| (&turned.fire, gate)),
        stride: Stride::new(&rule.metric, rule.metric.horizontal),
    };
    // On square cells, a diagonal and then a straight move back never beat one straight move.
    let may_turn_back = rule.metric.corners.is_some()
        && rule.metric.vertical.length() != rule.metric.horizontal.length();
    let block = &mut band.blocks[tile - band.first];
    let (changed, work) = settle(
        simd,
        block,
        &mut turned.values,
        [&upright, &sideways],
        fresh,
        may_turn_back,
    );

    for (ours, down, right, theirs) in edge::CROSSINGS {
        let (frame, lines) = if right == 0 {
            (&upright, changed.lines)
        } else {
            (&sideways, changed.lanes)
        };
        let line = if down + right < 0 { 0 } else { LAST };
        if lines >> line & 1 != 0 {
            let neighbour = rule.terrain.layout.beside(tile, down, right);
            let values = load(simd, &band.blocks[tile - band.first][ours]);
            if let Some(offers) = offers_across(simd, rule, frame, line, values, neighbour, theirs)
            {
                band.deliver(simd, rule, neighbour, theirs, &offers);
            }
        }
    }
    if rule.metric.corners.is_some() {
        offer_at_corners(simd, band, rule, tile, changed);
    }
    VISIT_WORK + work
}

#[inline(always)]
fn costs_of<'a>(rule: &Rule<'a, f64>, tile: usize) -> &'a CostTile {
    rule.costs().map_or(&ONES, |costs| &costs.tiles[tile])
}

/// Starts loading the tiles that this visit is likely to touch for the first time.
#[inline(always)]
fn fetch_ahead<S: Simd>(simd: S, band: &Band<f64>, rule: &Rule<f64>, tile: usize) {
    for &[down, right] in rule.metric.offsets() {
        let neighbour = rule.terrain.layout.beside(tile, down.into(), right.into());
        let at = neighbour.wrapping_sub(band.first);
        if rule.aim.is_none() && band.marks.get(at).is_some_and(|mark| !mark.is_touched()) {
            prefetch(simd, std::slice::from_ref(costs_of(rule, neighbour)), 0);
            band.fetch(simd, rule, neighbour);
        }
    }
}

/// What `values`, in `line` of `frame`, offer to the edge `side` of `neighbour`. `None` if that is all wall.
#[inline(always)]
fn offers_across<S: Simd>(
    simd: S,
    rule: &Rule<f64>,
    frame: &Frame,
    line: usize,
    values: Quads<S>,
    neighbour: usize,
    side: usize,
) -> Option<Line<f64>> {
    let (walls, across) = (&rule.terrain.walls[neighbour], LAST - line);
    let walls = if side < SIDE {
        walls[across]
    } else {
        column_bits(simd, walls, across)
    };
    if walls == u16::MAX {
        return None;
    }
    let costs = edge_of(costs_of(rule, neighbour), side);
    let fire = rule
        .fire_in(neighbour)
        .map(|(fire, gate)| (edge_of(rows_of(fire), side), gate));
    let (ours, theirs) = (
        frame.ground(line),
        Ground {
            costs: &costs,
            walls,
            fire: fire.as_ref().map(|(fire, gate)| (fire, *gate)),
        },
    );
    Some(join_quads(if frame.stride.corners.is_some() {
        relax::<S, true, false>(simd, values, &ours, &theirs, &frame.stride)
    } else {
        relax::<S, false, false>(simd, values, &ours, &theirs, &frame.stride)
    }))
}

#[inline(always)]
fn edge_of(lines: &Lines, side: usize) -> Line<f64> {
    if side < SIDE {
        return lines[side];
    }
    let (col, mut column) = (if side == edge::LEFT { 0 } else { LAST }, [0.0; SIDE]);
    for row in 0..SIDE {
        column[row] = lines[row][col];
    }
    column
}

/// The four diagonal moves that leave by the tile's corners.
#[inline(always)]
fn offer_at_corners<S: Simd>(
    simd: S,
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    changed: Changes,
) {
    let (terrain, metric) = (rule.terrain, &rule.metric);
    let (top, left) = terrain.layout.corner(tile);
    for &offset in &OFFSETS[4..] {
        let (row, col) = (
            usize::from(offset[0] > 0) * LAST,
            usize::from(offset[1] > 0) * LAST,
        );
        let from = (top + row, left + col);
        let to = shifted(from, offset);
        if (changed.lines >> row) & (changed.lanes >> col) & 1 == 0
            || terrain.is_wall(to)
            || !metric.passes(terrain, from, offset)
        {
            continue;
        }
        let spot = terrain.layout.spot(to);
        let offer = metric.arrive(
            terrain,
            metric.diagonal,
            band.blocks[tile - band.first][row][col],
            from,
            to,
        );
        let at = spot.tile.wrapping_sub(band.first);
        if band
            .marks
            .get(at)
            .is_some_and(|mark| mark.is_touched() && band.blocks[at][spot.row][spot.col] <= offer)
        {
            continue;
        }
        let mut offers = [f64::NEVER; SIDE];
        offers[spot.col] = rule.gated(spot, offer);
        band.deliver(simd, rule, spot.tile, spot.row, &offers);
    }
}
