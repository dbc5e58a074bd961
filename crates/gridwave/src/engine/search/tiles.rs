//! Dijkstra's search, or A* where there are goals, on a wave's own tiles.

use std::ops::ControlFlow;

use super::frontier::{cell_entry, cell_of, with_heap};
use super::{Entry, Frontier, Heap, Space};
use crate::engine::kernel::{Block, edge};
use crate::engine::tiles::{Attempt, Band, Halt, Rule, TileLane, TileQueue, reserve_heap};
use crate::graph::{BudgetMove, CostTile, Graph, Move, SIDE, TileCell};
use crate::simd::{prefetch, prefetch_at};
use crate::workers::Workers;
use crate::{Cell, Result};

/// A cell with its value.
type Node = (Cell, f64);

struct Tiles<'r, T: TileLane> {
    rule: Rule<'r, T>,
    spend: Option<BudgetMove>,
    has_only_plain_walks: bool,
}

/// Empties the queue of a band that is the whole map, and settles its budget level.
/// With `spend`, those moves can be made any number of times.
pub(crate) fn finish<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    spend: Option<BudgetMove>,
    workers: &Workers,
) -> Attempt<()> {
    debug_assert_eq!(band.first, 0);
    let has_only_plain_walks =
        spend.is_none() && !rule.graph.metric.is_weighted && rule.graph.terrain.links.is_empty();
    let space = Tiles {
        rule: *rule,
        spend,
        has_only_plain_walks,
    };
    with_heap(|heap| {
        while let Some(tile) = band.state.queue.pop(f64::INFINITY) {
            take_over(band, rule, tile as usize, heap)?;
        }
        let done = band.state.effort.cells;
        super::run(&space, band, heap, done, workers)
    })?;
    // The integer kernel reads a fire's first and last columns from their copies.
    for &tile in band.state.history.changed.iter().filter(|_| T::IS_INTEGER) {
        merge_sides(&mut band.blocks[tile as usize]);
    }
    band.state.halt.take().map_or(Ok(()), Err)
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

impl<T: TileLane> Space<Band<'_, T>> for Tiles<'_, T> {
    type Node = Node;

    fn graph(&self) -> &Graph<'_> {
        &self.rule.graph
    }

    #[inline(always)]
    fn entry(&self, node: Node) -> Entry {
        entry(&self.rule, node)
    }

    #[inline(always)]
    fn node(&self, band: &Band<T>, entry: Entry) -> Option<Node> {
        let at = self.rule.graph.terrain.layout.tile_cell(cell_of(entry));
        let node = (cell_of(entry), band.blocks[at.tile][at.row][at.col].into());
        (entry.key() <= key(&self.rule, node)).then_some(node)
    }

    #[inline(always)]
    fn expand(
        &self,
        band: &mut Band<T>,
        node @ (cell, value): Node,
        frontier: &mut Frontier<Node>,
    ) -> ControlFlow<()> {
        let rule = &self.rule;
        let bound = &mut band.state.bound;
        let from = rule.graph.terrain.layout.tile_cell(cell);
        if bound.end < f64::INFINITY && bound.prunes(key(rule, node)) {
            return ControlFlow::Break(());
        }
        if value > T::ROOM.into() {
            band.state.halt.get_or_insert(Halt::Overflow);
            return ControlFlow::Break(());
        }
        if (rule.heuristic.as_ref()).is_some_and(|goals| goals.is_goal(from)) {
            bound.reach_goal(from, value);
        }
        let costs = rule.graph.cost_tile(from.tile);
        rule.graph.for_plain_successors(
            cell,
            #[inline(always)]
            |step| relax(band, rule, (from, value, costs), step, frontier),
        );
        if !self.has_only_plain_walks {
            relax_the_rest(band, rule, node, self.spend, frontier.heap);
        }
        ControlFlow::Continue(())
    }

    fn prepare(&self, band: &mut Band<T>, _: usize) -> Attempt<()> {
        band.state.halt.take().map_or(Ok(()), Err)
    }
}

#[inline(always)]
fn key<T: TileLane>(rule: &Rule<T>, (cell, value): Node) -> f64 {
    match &rule.heuristic {
        Some(heuristic) => value + heuristic.estimate(cell, 1),
        None => value,
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn entry<T: TileLane>(rule: &Rule<T>, node: Node) -> Entry {
    cell_entry(key(rule, node), node.0)
}

/// Moves the values of a waiting tile that have not spread into the heap.
fn take_over<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    tile: usize,
    heap: &mut Heap,
) -> Result<()> {
    let (state, block) = (&mut band.tiles[tile], &mut band.blocks[tile]);
    state.key = f64::INFINITY;
    let fresh = std::mem::take(&mut state.fresh);
    reserve_heap(heap, SIDE * SIDE)?;
    merge_sides(block);
    for (row, col) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
        if (fresh.rows >> row | fresh.cols >> col) & 1 != 0 && block[row][col] < T::NEVER {
            let cell = rule.graph.terrain.layout.cell(TileCell { tile, row, col });
            heap.push(entry(rule, (cell, block[row][col].into())));
        }
    }
    Ok(())
}

/// Makes the moves from a cell that are not plain walks.
#[inline(never)]
fn relax_the_rest<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    (cell, value): Node,
    spend: Option<BudgetMove>,
    heap: &mut Heap,
) {
    let from = rule.graph.terrain.layout.tile_cell(cell);
    let mut frontier = Frontier::new(heap);
    let costs = rule.graph.cost_tile(from.tile);
    let mut visit = |step: Move| {
        // A link can take a value past what integer lanes hold. `offer_cell` reports that as an overflow.
        match T::IS_INTEGER && rule.graph.after(value, &step) >= T::NEVER.into() {
            true => band.offer_cell(rule, step.to, rule.graph.after(value, &step)),
            false => relax(band, rule, (from, value, costs), step, &mut frontier),
        }
    };
    rule.graph.other_successors(cell).for_each(&mut visit);
    if let Some(spend) = spend {
        rule.graph.for_budget_successors(spend, cell, visit);
    }
    frontier.finish(|node| entry(rule, node));
}

/// Makes one move from a cell, and adds the other end to the frontier if that gains.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn relax<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    (from, value, costs): (TileCell, f64, &CostTile),
    step: Move,
    frontier: &mut Frontier<Node>,
) {
    let (to, mut costs_there) = (rule.graph.terrain.layout.tile_cell(step.to), costs);
    if to.tile != from.tile {
        costs_there = rule.graph.cost_tile(to.tile);
        let heading = if from.row == to.row {
            (true, to.row)
        } else {
            (false, to.col)
        };
        let corridor = (frontier.heap.len() < SIDE).then_some(heading);
        cross(band, rule, [to.tile, from.tile], corridor);
    }
    let (left, entered) = (costs[from.row][from.col], costs_there[to.row][to.col]);
    let offer = rule.past_fire(to, step.after(value, left, entered));
    let held = &mut band.blocks[to.tile][to.row][to.col];
    if T::from_f64(offer) < *held {
        *held = T::from_f64(offer);
        frontier.push(
            (step.to, offer),
            #[inline(always)]
            |node| entry(rule, node),
        );
    }
}

/// Opens the tile that a move crosses into. A corridor is likely to run straight on, so there it also
/// starts loading its row or column in the tile after that.
#[inline(never)]
fn cross<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    [tile, from_tile]: [usize; 2],
    corridor: Option<(bool, usize)>,
) {
    band.open(rule, tile);
    let Some((is_along_row, line)) = corridor else {
        return;
    };
    let tile = (2 * tile).wrapping_sub(from_tile);
    // A row is two cache lines, and a column sixteen.
    let (first, gap, count) = match is_along_row {
        true => (line * SIDE, SIDE / 2, 2),
        false => (line, SIDE, SIDE),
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
