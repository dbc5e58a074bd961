//! Dijkstra's search, or A*, on the sheet itself. It finishes an f64 wave whose routes wind too
//! much for sweeps, and so bounds the worst case.

use std::collections::BinaryHeap;

use fearless_simd::Simd;

use crate::engine::agenda::{Agenda, Keyed};
use crate::engine::band::Band;
use crate::engine::lane::{Block, edge};
use crate::engine::{Crew, Lane, Rule, Run};
use crate::grid::CostTile;
use crate::layout::{SIDE, Spot, ones, shifted};
use crate::metric::OFFSETS;
use crate::simd::{prefetch, with_simd};
use crate::{Cell, Error, Result};

const CELLS_PER_COUNT: usize = 1 << 10;

type Entry = Keyed<u64>;

/// The cells whose values have not spread yet.
pub(crate) type Frontier = BinaryHeap<Entry>;

#[inline(always)]
fn entry(key: f64, (row, col): Cell) -> Entry {
    Keyed::new(key, (row as u64) << 32 | col as u64)
}

fn reserve(frontier: &mut Frontier, more: usize) -> Result<()> {
    frontier
        .try_reserve(more)
        .map_err(|_| Error::out_of_memory(2 * frontier.len() * size_of::<Entry>()))
}

#[inline(always)]
fn key(rule: &Rule<f64>, cell: Cell, value: f64) -> f64 {
    match &rule.aim {
        Some(aim) => value + aim.estimate(cell, 1),
        None => value,
    }
}

/// `band` is the whole sheet.
pub(super) fn finish(band: &mut Band<f64>, rule: &Rule<f64>, crew: &Crew) -> Run<()> {
    let mut frontier = std::mem::take(&mut band.ledger.frontier);
    while let Some(tile) = Agenda::pop(&mut band.ledger.agenda, f64::INFINITY) {
        take_over(band, rule, tile as usize, &mut frontier)?;
    }
    while !frontier.is_empty() {
        reserve(&mut frontier, OFFSETS.len() * CELLS_PER_COUNT)?;
        with_simd!(crew.tuning.level, simd => settle_some(simd, band, rule, &mut frontier));
        let work = CELLS_PER_COUNT as u64 * f64::work_per_cell(frontier.len() / SIDE);
        crew.count(
            work,
            band.ledger.cells as f64 / rule.terrain.open_count as f64,
        )?;
    }
    band.ledger.frontier = frontier;
    band.ledger.halt.take().map_or(Ok(()), Err)
}

#[inline(always)]
fn settle_some<S: Simd>(simd: S, band: &mut Band<f64>, rule: &Rule<f64>, frontier: &mut Frontier) {
    let (metric, layout) = (&rule.metric, rule.terrain.layout);
    let costs = rule.costs().map_or(&[][..], |costs| &costs.tiles);
    let cost_at = |spot: Spot| {
        costs
            .get(spot.tile)
            .map_or(1.0, |tile| tile[spot.row][spot.col])
    };
    // The last cell to gain, with its value. In a corridor it is the next to go, and needs no heap.
    let mut latest: Option<(Cell, f64)> = None;
    for _ in 0..CELLS_PER_COUNT {
        let (cell, value) = match latest.take() {
            Some(lone) if frontier.is_empty() => lone,
            latest => {
                let latest = latest.map(|(cell, value)| entry(key(rule, cell, value), cell));
                let Some(next) = swap_for_lowest(frontier, latest) else {
                    return;
                };
                let cell = ((next.item >> 32) as usize, next.item as u32 as usize);
                let spot = layout.spot(cell);
                let value = band.blocks[spot.tile][spot.row][spot.col];
                if next.key() > key(rule, cell, value) {
                    continue;
                }
                (cell, value)
            }
        };
        if band.ledger.bound < f64::INFINITY && band.ledger.prunes(key(rule, cell, value)) {
            return frontier.clear();
        }
        let spot = layout.spot(cell);
        if rule.aim.as_ref().is_some_and(|aim| aim.is_goal(spot)) {
            band.ledger.reach_goal(spot, value);
        }
        let (cost, ways) = (cost_at(spot), legal_moves(rule, cell, spot));
        // A branch for each move lets the CPU run ahead, where a loop over the bits would wait for them.
        macro_rules! try_moves {
            ($($way:literal)*) => {$(
                if ways >> $way & 1 != 0 {
                    let next = shifted(cell, OFFSETS[$way]);
                    let to = layout.spot(next);
                    if to.tile != spot.tile {
                        open(band, rule, to.tile);
                        if frontier.len() < SIDE {
                            fetch_beyond(simd, band.blocks, costs, spot, to);
                        }
                    }
                    let offer = rule.gated(to, metric.price(OFFSETS[$way]).after(value, cost, cost_at(to)));
                    let held = &mut band.blocks[to.tile][to.row][to.col];
                    if offer < *held {
                        *held = offer;
                        if let Some((cell, value)) = latest.replace((next, offer)) {
                            frontier.push(entry(key(rule, cell, value), cell));
                        }
                    }
                }
            )*};
        }
        try_moves!(0 1 2 3);
        if ways >> 4 != 0 {
            try_moves!(4 5 6 7);
        }
    }
    frontier.extend(latest.map(|(cell, value)| entry(key(rule, cell, value), cell)));
}

/// A push of `latest` and a pop, in one pass down the heap at most.
#[inline(always)]
fn swap_for_lowest(frontier: &mut Frontier, latest: Option<Entry>) -> Option<Entry> {
    let Some(latest) = latest else {
        return frontier.pop();
    };
    match frontier.peek_mut() {
        Some(mut top) if *top > latest => Some(std::mem::replace(&mut *top, latest)),
        _ => Some(latest),
    }
}

/// Starts loading the cells where a straight corridor, which has just crossed between two tiles,
/// will cross the next one.
#[inline(always)]
fn fetch_beyond<S: Simd>(simd: S, blocks: &[Block<f64>], costs: &[CostTile], from: Spot, to: Spot) {
    let tile = (2 * to.tile).wrapping_sub(from.tile);
    // A row is two cache lines, and a column sixteen.
    let (first, gap, count) = if from.row == to.row {
        (to.row * SIDE, SIDE / 2, 2)
    } else {
        (to.col, SIDE, SIDE)
    };
    let tiles = [
        blocks.get(tile).map(|block| &block[..SIDE]),
        costs.get(tile).map(|lines| &lines[..]),
    ];
    for lines in tiles.into_iter().flatten() {
        for at in 0..count {
            prefetch(simd, lines.as_flattened(), first + at * gap);
        }
    }
}

#[inline(never)]
fn open(band: &mut Band<f64>, rule: &Rule<f64>, tile: usize) {
    band.open(rule, tile);
}

/// Moves the values of a waiting tile that have not spread into the frontier.
fn take_over(
    band: &mut Band<f64>,
    rule: &Rule<f64>,
    tile: usize,
    frontier: &mut Frontier,
) -> Result<()> {
    let (mark, block) = (&mut band.marks[tile], &mut band.blocks[tile]);
    mark.key = f64::INFINITY;
    let (rows, cols) = (
        std::mem::take(&mut mark.rows),
        std::mem::take(&mut mark.cols),
    );
    reserve(frontier, SIDE * SIDE)?;
    for row in ones(rows.into()) {
        block[row][0] = block[edge::LEFT][row].lesser(block[row][0]);
        block[row][SIDE - 1] = block[edge::RIGHT][row].lesser(block[row][SIDE - 1]);
        for col in ones(cols.into()).filter(|&col| block[row][col] < f64::NEVER) {
            let cell = rule.terrain.layout.cell(Spot { tile, row, col });
            frontier.push(entry(key(rule, cell, block[row][col]), cell));
        }
    }
    Ok(())
}

/// A bit for each of [`OFFSETS`] that leads from `cell` to an open cell.
#[inline(always)]
fn legal_moves(rule: &Rule<f64>, cell: Cell, spot: Spot) -> u32 {
    let terrain = rule.terrain;
    // The walls of the rows above, at and below the cell, three bits each.
    let mut walls = [0; 3];
    for (down, three) in (-1..).zip(&mut walls) {
        let at = terrain.layout.spot(shifted(cell, [down, 0]));
        let row = |tile: usize| u32::from(terrain.walls[tile][at.row]);
        *three = 7 & match spot.col {
            0 => row(at.tile) << 1 | row(at.tile - 1) >> (SIDE - 1),
            col if col == SIDE - 1 => row(at.tile) >> (col - 1) | row(at.tile + 1) << 2,
            col => row(at.tile) >> (col - 1),
        };
    }
    let [above, level, below] = walls;
    let (up, left, right, down) = (above >> 1 & 1, level & 1, level >> 2, below >> 1 & 1);
    let straight = up | left << 1 | right << 2 | down << 3;
    if rule.metric.corners.is_none() {
        return !straight & 15;
    }
    let diagonal = above & 1 | (above >> 2) << 1 | (below & 1) << 2 | (below >> 2) << 3;
    let stopped = rule
        .metric
        .stopped(up * 0b0011 + down * 0b1100, left * 0b0101 + right * 0b1010);
    !(straight | (diagonal | stopped) << 4) & 255
}
