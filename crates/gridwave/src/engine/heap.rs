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

const CELLS_PER_COUNT: u64 = 1 << 13;

struct Frontier<'a> {
    rule: &'a Rule<'a, f64>,
    cells: BinaryHeap<Keyed<[u32; 2]>>,
}

impl Frontier<'_> {
    #[inline(always)]
    fn key(&self, cell: Cell, value: f64) -> f64 {
        self.rule
            .aim
            .as_ref()
            .map_or(value, |aim| value + aim.estimate(cell, 1))
    }

    #[inline(always)]
    fn push(&mut self, cell: Cell, key: f64) {
        self.cells
            .push(Keyed::new(key, [cell.0 as u32, cell.1 as u32]));
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) -> Result<()> {
        self.cells
            .try_reserve(more)
            .map_err(|_| Error::out_of_memory(self.cells.len() * 32))
    }
}

/// `band` is the whole sheet.
pub(super) fn finish(band: &mut Band<f64>, rule: &Rule<f64>, crew: &Crew) -> Run<()> {
    let (terrain, metric, layout) = (rule.terrain, &rule.metric, rule.terrain.layout);
    let mut frontier = Frontier {
        rule,
        cells: BinaryHeap::new(),
    };
    while let Some(tile) = Agenda::pop(&mut band.ledger.agenda, f64::INFINITY) {
        take_over(band, tile as usize, &mut frontier)?;
    }

    let prices = OFFSETS.map(|offset| metric.price(offset));
    let costs = terrain
        .costs
        .as_ref()
        .filter(|_| metric.priced)
        .map(|costs| &*costs.tiles);
    let cost_at = |spot: Spot| costs.map_or(1.0, |tiles| tiles[spot.tile][spot.row][spot.col]);
    let mut settled = 0u64;
    while let Some(entry) = frontier.cells.pop() {
        let cell = (entry.item[0] as usize, entry.item[1] as usize);
        let spot = layout.spot(cell);
        let value = band.blocks[spot.tile][spot.row][spot.col];
        if band.ledger.prunes(entry.key()) {
            break;
        }
        if entry.key() > frontier.key(cell, value) {
            continue;
        }
        if rule.aim.as_ref().is_some_and(|aim| aim.is_goal(spot)) {
            band.ledger.reach_goal(spot, value);
        }
        frontier.reserve(OFFSETS.len())?;
        let cost = cost_at(spot);
        for way in ones(legal_moves(rule, cell, spot)) {
            let next = shifted(cell, OFFSETS[way % 8]);
            let to = layout.spot(next);
            let offer = rule.gated(to, prices[way % 8].after(value, cost, cost_at(to)));
            let held = &mut band.open(rule, to.tile)[to.row][to.col];
            if offer < *held {
                *held = offer;
                frontier.push(next, frontier.key(next, offer));
            }
        }
        settled += 1;
        if settled.is_multiple_of(CELLS_PER_COUNT) {
            crew.count(
                CELLS_PER_COUNT * f64::WORK_PER_CELL,
                band.ledger.cells as f64 / terrain.open_count as f64,
            )?;
        }
    }
    band.ledger.halt.take().map_or(Ok(()), Err)
}

/// Moves the values of a waiting tile that have not spread into the frontier.
fn take_over(band: &mut Band<f64>, tile: usize, frontier: &mut Frontier) -> Result<()> {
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
            let cell = frontier.rule.terrain.layout.cell(Spot { tile, row, col });
            frontier.push(cell, frontier.key(cell, block[row][col]));
        }
    }
    Ok(())
}

/// A bit for each of [`OFFSETS`] that leads from `cell` to an open cell.
#[inline(always)]
fn legal_moves(rule: &Rule<f64>, cell: Cell, spot: Spot) -> u32 {
    let (terrain, inner) = (rule.terrain, 1..SIDE - 1);
    // The walls of the rows above, at and below the cell, three bits each.
    let [above, level, below] = if inner.contains(&spot.row) && inner.contains(&spot.col) {
        let rows = &terrain.walls[spot.tile];
        [spot.row - 1, spot.row, spot.row + 1].map(|row| u32::from(rows[row]) >> (spot.col - 1) & 7)
    } else {
        [-1, 0, 1].map(|down| {
            let at = terrain.layout.spot(shifted(cell, [down, 0]));
            let [left, here, right] = [at.tile - 1, at.tile, at.tile + 1]
                .map(|tile| u64::from(terrain.walls[tile][at.row]));
            ((left | here << SIDE | right << (2 * SIDE)) >> (SIDE - 1 + at.col) & 7) as u32
        })
    };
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
