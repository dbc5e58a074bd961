//! Dijkstra's search, or A* where there are goals, on a wave's own tiles.

use std::cell::RefCell;
use std::collections::BinaryHeap;

use super::Fallback;
use crate::engine::kernel::{Block, edge};
use crate::engine::tiles::{Band, Halt, Keyed, Rule, TileLane, TileQueue, reserve_heap};
use crate::graph::{BudgetMove, CostTile, Move, SIDE, TileCell};
use crate::simd::{prefetch, prefetch_at, with_simd};
use crate::workers::Workers;
use crate::{Cell, Result};

const CELLS_PER_COUNT: usize = 1 << 10;
const MOST_SPARE_BYTES: usize = 32 << 20;

type Entry = Keyed<u64>;

/// The cells whose values have not spread yet.
type Frontier = BinaryHeap<Entry>;

thread_local!(static SPARE: RefCell<Frontier> = const { RefCell::new(Frontier::new()) });

pub(super) fn release_scratch() {
    SPARE.take();
}

#[inline(always)]
fn key<T: TileLane>(rule: &Rule<T>, cell: Cell, value: f64) -> f64 {
    match &rule.heuristic {
        Some(heuristic) => value + heuristic.estimate(cell, 1),
        None => value,
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn entry<T: TileLane>(rule: &Rule<T>, (cell, value): (Cell, f64)) -> Entry {
    Keyed::new(
        key(rule, cell, value),
        (cell.0 as u64) << 32 | cell.1 as u64,
    )
}

/// Empties the queue of a band that is the whole map, and settles its layer unless the band halts.
/// With `spend`, those moves can be made any number of times.
pub(crate) fn finish<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    spend: Option<BudgetMove>,
    workers: &Workers,
) -> Result<()> {
    debug_assert_eq!(band.first, 0);
    let mut frontier = SPARE.try_with(RefCell::take).unwrap_or_default();
    while let Some(tile) = band.state.queue.pop(f64::INFINITY) {
        take_over(band, rule, tile as usize, &mut frontier)?;
    }
    while !frontier.is_empty() && band.state.halt.is_none() {
        reserve_heap(&mut frontier, rule.graph.most_moves(CELLS_PER_COUNT))?;
        // Integer lanes come here too seldom to earn a copy for each instruction set.
        match T::IS_INTEGER {
            true => settle_some(band, rule, spend, &mut frontier),
            false => {
                with_simd!(workers.tuning.level, _simd => settle_some(band, rule, spend, &mut frontier))
            }
        }
        let work = Fallback::Dijkstra.work_per_cell(frontier.len() / SIDE);
        let share = band.state.effort.cells as f64 / rule.graph.terrain.open_count as f64;
        workers.count(CELLS_PER_COUNT as u64 * work, share)?;
    }
    // The integer kernel reads a fire's first and last columns from their copies.
    for &tile in band.state.layers.changed.iter().filter(|_| T::IS_INTEGER) {
        merge_sides(&mut band.blocks[tile as usize]);
    }
    frontier.clear();
    if frontier.capacity() * size_of::<Entry>() <= MOST_SPARE_BYTES {
        let _ = SPARE.try_with(|spare| spare.replace(frontier));
    }
    Ok(())
}

/// Makes a tile's first and last columns agree with their copies.
fn merge_sides<T: TileLane>(block: &mut Block<T>) {
    for row in 0..SIDE {
        for side in [edge::LEFT, edge::RIGHT] {
            let least = block[side][row].lesser(block[row][edge::position(side)]);
            (block[side][row], block[row][edge::position(side)]) = (least, least);
        }
    }
}

/// Moves the values of a waiting tile that have not spread into the frontier.
fn take_over<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    tile: usize,
    frontier: &mut Frontier,
) -> Result<()> {
    let (state, block) = (&mut band.tiles[tile], &mut band.blocks[tile]);
    state.key = f64::INFINITY;
    let fresh = std::mem::take(&mut state.fresh);
    reserve_heap(frontier, SIDE * SIDE)?;
    merge_sides(block);
    for (row, col) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
        if (fresh.rows >> row | fresh.cols >> col) & 1 != 0 && block[row][col] < T::NEVER {
            let cell = rule.graph.terrain.layout.cell(TileCell { tile, row, col });
            frontier.push(entry(rule, (cell, block[row][col].into())));
        }
    }
    Ok(())
}

#[inline(always)]
fn settle_some<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    spend: Option<BudgetMove>,
    frontier: &mut Frontier,
) {
    // This is the last cell to gain. In a corridor it is the next to go, and needs no heap.
    let mut latest: Option<(Cell, f64)> = None;
    let has_only_plain_walks =
        !rule.graph.metric.is_weighted && rule.graph.terrain.links.is_empty();
    for _ in 0..CELLS_PER_COUNT {
        let Some((cell, value)) = next_cell(band, rule, frontier, latest.take()) else {
            return;
        };
        let (bound, from) = (
            &mut band.state.bound,
            rule.graph.terrain.layout.tile_cell(cell),
        );
        if bound.end < f64::INFINITY && bound.prunes(key(rule, cell, value)) {
            return frontier.clear();
        }
        if value > T::ROOM.into() {
            band.state.halt.get_or_insert(Halt::Outgrown);
            return;
        }
        if (rule.heuristic.as_ref()).is_some_and(|goals| goals.is_goal(from)) {
            bound.reach_goal(from, value);
        }
        let costs = rule.graph.cost_tile(from.tile);
        rule.graph.for_plain_successors(
            cell,
            #[inline(always)]
            |step| {
                relax(
                    band,
                    rule,
                    (from, value, costs),
                    step,
                    (frontier, &mut latest),
                )
            },
        );
        if spend.is_some() || !has_only_plain_walks {
            relax_the_rest(band, rule, (cell, value), spend, frontier);
        }
    }
    frontier.extend(latest.map(|latest| entry(rule, latest)));
}

/// Makes the moves from a cell that are no plain walks.
#[inline(never)]
fn relax_the_rest<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    (cell, value): (Cell, f64),
    spend: Option<BudgetMove>,
    frontier: &mut Frontier,
) {
    let (from, mut latest) = (rule.graph.terrain.layout.tile_cell(cell), None);
    let costs = rule.graph.cost_tile(from.tile);
    let bought = spend
        .into_iter()
        .flat_map(|spend| rule.graph.budget_successors(spend, cell));
    for step in rule.graph.other_successors(cell).chain(bought) {
        // Only a link can take a value so far past the room in integer lanes that it would be lost.
        if T::IS_INTEGER && rule.graph.after(value, &step) >= T::NEVER.into() {
            band.offer_cell(rule, step.to, rule.graph.after(value, &step));
            continue;
        }
        relax(
            band,
            rule,
            (from, value, costs),
            step,
            (frontier, &mut latest),
        );
    }
    frontier.extend(latest.map(|latest| entry(rule, latest)));
}

/// Makes a move from a cell with its value. If the other end gains, it becomes `latest`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn relax<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    (from, value, costs): (TileCell, f64, &CostTile),
    step: Move,
    (frontier, latest): (&mut Frontier, &mut Option<(Cell, f64)>),
) {
    let to = rule.graph.terrain.layout.tile_cell(step.to);
    let mut costs_there = costs;
    if to.tile != from.tile {
        costs_there = rule.graph.cost_tile(to.tile);
        open(band, rule, to.tile);
        if frontier.len() < SIDE {
            fetch_beyond(band, rule, from, to);
        }
    }
    let offer = step.after(
        value,
        costs[from.row][from.col],
        costs_there[to.row][to.col],
    );
    let offer = rule.past_fire(to, offer);
    let held = &mut band.blocks[to.tile][to.row][to.col];
    if T::from_f64(offer) < *held {
        *held = T::from_f64(offer);
        if let Some(earlier) = latest.replace((step.to, offer)) {
            frontier.push(entry(rule, earlier));
        }
    }
}

/// The cell with the lowest key, of the frontier's and `latest`, with its value.
#[inline(always)]
fn next_cell<T: TileLane>(
    band: &Band<T>,
    rule: &Rule<T>,
    frontier: &mut Frontier,
    latest: Option<(Cell, f64)>,
) -> Option<(Cell, f64)> {
    let Some(mut top) = frontier.peek_mut() else {
        return latest;
    };
    // Replacing the top does a push and a pop in one pass down the heap.
    let mut next = match latest.map(|latest| entry(rule, latest)) {
        Some(entry) if entry >= *top => return latest,
        Some(entry) => std::mem::replace(&mut *top, entry),
        None => *top,
    };
    drop(top);
    if latest.is_none() {
        frontier.pop();
    }
    loop {
        let cell = ((next.item >> 32) as usize, next.item as u32 as usize);
        let at = rule.graph.terrain.layout.tile_cell(cell);
        let value = band.blocks[at.tile][at.row][at.col].into();
        if next.key() <= key(rule, cell, value) {
            return Some((cell, value));
        }
        next = frontier.pop()?;
    }
}

/// Starts loading the cells where a straight corridor, which has just crossed between two tiles,
/// will cross the next one.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn fetch_beyond<T: TileLane>(band: &Band<T>, rule: &Rule<T>, from: TileCell, to: TileCell) {
    let tile = (2 * to.tile).wrapping_sub(from.tile);
    // A row is two cache lines, and a column sixteen.
    let (first, gap, count) = match from.row == to.row {
        true => (to.row * SIDE, SIDE / 2, 2),
        false => (to.col, SIDE, SIDE),
    };
    for at in (0..count).map(|at| first + at * gap) {
        if let Some(block) = band.blocks.get(tile) {
            prefetch(block.as_flattened(), at);
        }
        if let Some(costs) = rule.graph.costs() {
            prefetch_at(costs.cells.address(tile, at));
        }
    }
}

#[inline(never)]
fn open<T: TileLane>(band: &mut Band<T>, rule: &Rule<T>, tile: usize) {
    band.open(rule, tile);
}
