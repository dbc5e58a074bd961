//! Dijkstra's search, or A*, on the sheet itself. It finishes an f64 wave whose routes wind too
//! much for sweeps, and so bounds the worst case.

use std::collections::BinaryHeap;

use super::agenda::{Agenda, Keyed};
use super::band::Band;
use super::lane::edge;
use super::{Crew, Lane, Rule, Run};
use crate::layout::{SIDE, Spot, ones, shifted};
use crate::metric::OFFSETS;
use crate::{Cell, Error, Result};

const CELLS_PER_COUNT: usize = 1 << 10;

type Entry = Keyed<[u32; 2]>;

/// The cells whose values have not spread yet.
#[derive(Default)]
struct Frontier {
    heap: BinaryHeap<Entry>,
    /// The latest entry. In a corridor it is the next to go, and never needs the heap.
    latest: Option<Entry>,
}

impl Frontier {
    #[inline(always)]
    fn push(&mut self, cell: Cell, key: f64) {
        if let Some(earlier) = self
            .latest
            .replace(Keyed::new(key, [cell.0 as u32, cell.1 as u32]))
        {
            self.heap.push(earlier);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Entry> {
        let Some(latest) = self.latest.take() else {
            return self.heap.pop();
        };
        match self.heap.peek_mut() {
            Some(mut top) if *top > latest => Some(std::mem::replace(&mut *top, latest)),
            _ => Some(latest),
        }
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Result<()> {
        self.heap
            .try_reserve(more)
            .map_err(|_| Error::out_of_memory(2 * self.heap.len() * size_of::<Entry>()))
    }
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
    let mut frontier = Frontier::default();
    while let Some(tile) = Agenda::pop(&mut band.ledger.agenda, f64::INFINITY) {
        take_over(band, rule, tile as usize, &mut frontier)?;
    }
    while frontier.latest.is_some() || !frontier.heap.is_empty() {
        frontier.reserve(OFFSETS.len() * CELLS_PER_COUNT)?;
        settle_some(band, rule, &mut frontier);
        let work = CELLS_PER_COUNT as u64 * f64::work_per_cell(frontier.heap.len() / SIDE);
        crew.count(
            work,
            band.ledger.cells as f64 / rule.terrain.open_count as f64,
        )?;
    }
    band.ledger.halt.take().map_or(Ok(()), Err)
}

#[inline(never)]
fn settle_some(band: &mut Band<f64>, rule: &Rule<f64>, frontier: &mut Frontier) {
    let (metric, layout) = (&rule.metric, rule.terrain.layout);
    let costs = rule
        .terrain
        .costs
        .as_ref()
        .filter(|_| metric.priced)
        .map(|costs| &*costs.tiles);
    let cost_at = |spot: Spot| costs.map_or(1.0, |tiles| tiles[spot.tile][spot.row][spot.col]);
    for _ in 0..CELLS_PER_COUNT {
        let Some(entry) = frontier.pop() else { return };
        let cell = (entry.item[0] as usize, entry.item[1] as usize);
        let spot = layout.spot(cell);
        let value = band.blocks[spot.tile][spot.row][spot.col];
        if band.ledger.prunes(entry.key()) {
            return frontier.heap.clear();
        }
        if entry.key() > key(rule, cell, value) {
            continue;
        }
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
                    }
                    let offer = rule.gated(to, metric.price(OFFSETS[$way]).after(value, cost, cost_at(to)));
                    let held = &mut band.blocks[to.tile][to.row][to.col];
                    if offer < *held {
                        *held = offer;
                        frontier.push(next, key(rule, next, offer));
                    }
                }
            )*};
        }
        try_moves!(0 1 2 3);
        if ways >> 4 != 0 {
            try_moves!(4 5 6 7);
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
    frontier.reserve(SIDE * SIDE)?;
    for row in ones(rows.into()) {
        block[row][0] = block[edge::LEFT][row].lesser(block[row][0]);
        block[row][SIDE - 1] = block[edge::RIGHT][row].lesser(block[row][SIDE - 1]);
        for col in ones(cols.into()).filter(|&col| block[row][col] < f64::NEVER) {
            let cell = rule.terrain.layout.cell(Spot { tile, row, col });
            frontier.push(cell, key(rule, cell, block[row][col]));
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
