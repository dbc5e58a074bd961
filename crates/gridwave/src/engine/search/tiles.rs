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

struct Tiles<'a, 'r, T: TileLane> {
    band: Band<'a, T>,
    rule: &'a Rule<'r, T>,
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
    let mut space = Tiles {
        band: band.copy(),
        rule,
        spend,
        has_only_plain_walks,
    };
    with_heap(|heap| {
        while let Some(tile) = space.band.state.queue.pop(f64::INFINITY) {
            space.take_over(tile as usize, heap)?;
        }
        super::run(&mut space, heap, workers)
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

impl<T: TileLane> Space for Tiles<'_, '_, T> {
    type Node = Node;

    const IS_HOT: bool = !T::IS_INTEGER;

    fn graph(&self) -> &Graph<'_> {
        &self.rule.graph
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn entry(&self, node: Node) -> Entry {
        cell_entry(self.key(node), node.0)
    }

    #[inline(always)]
    fn node(&self, entry: Entry) -> Option<Node> {
        let at = self.rule.graph.terrain.layout.tile_cell(cell_of(entry));
        let node = (
            cell_of(entry),
            self.band.blocks[at.tile][at.row][at.col].into(),
        );
        (entry.key() <= self.key(node)).then_some(node)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node @ (cell, value): Node,
        frontier: &mut Frontier<Node>,
    ) -> ControlFlow<()> {
        let (rule, from) = (self.rule, self.rule.graph.terrain.layout.tile_cell(cell));
        if self.band.state.bound.end < f64::INFINITY {
            let key = self.key(node);
            if self.band.state.bound.prunes(key) {
                return ControlFlow::Break(());
            }
        }
        if value > T::ROOM.into() {
            self.band.state.halt.get_or_insert(Halt::Overflow);
            return ControlFlow::Break(());
        }
        if (rule.heuristic.as_ref()).is_some_and(|goals| goals.is_goal(from)) {
            self.band.state.bound.reach_goal(from, value);
        }
        let costs = rule.graph.cost_tile(from.tile);
        rule.graph.for_plain_successors(
            cell,
            #[inline(always)]
            |step| self.relax((from, value, costs), step, frontier),
        );
        if !self.has_only_plain_walks {
            // Lending a copy lets the loop keep its own in registers.
            let mut copy = Tiles {
                band: self.band.copy(),
                ..*self
            };
            copy.relax_the_rest(node, frontier.heap);
        }
        ControlFlow::Continue(())
    }

    fn prepare(&mut self, _: usize) -> Attempt<u64> {
        let state = &mut self.band.state;
        state.halt.take().map_or(Ok(state.effort.cells), Err)
    }
}

impl<T: TileLane> Tiles<'_, '_, T> {
    #[inline(always)]
    fn key(&self, (cell, value): Node) -> f64 {
        match &self.rule.heuristic {
            Some(heuristic) => value + heuristic.estimate(cell, 1),
            None => value,
        }
    }

    /// Moves the values of a waiting tile that have not spread into the heap.
    fn take_over(&mut self, tile: usize, heap: &mut Heap) -> Result<()> {
        let state = &mut self.band.tiles[tile];
        state.key = f64::INFINITY;
        let fresh = std::mem::take(&mut state.fresh);
        reserve_heap(heap, SIDE * SIDE)?;
        merge_sides(&mut self.band.blocks[tile]);
        for (row, col) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
            let value = self.band.blocks[tile][row][col];
            if (fresh.rows >> row | fresh.cols >> col) & 1 != 0 && value < T::NEVER {
                let cell = self
                    .rule
                    .graph
                    .terrain
                    .layout
                    .cell(TileCell { tile, row, col });
                heap.push(self.entry((cell, value.into())));
            }
        }
        Ok(())
    }

    /// Makes the moves from a cell that are not plain walks.
    #[inline(never)]
    fn relax_the_rest(&mut self, (cell, value): Node, heap: &mut Heap) {
        let (rule, mut frontier) = (self.rule, Frontier::new(heap));
        let from = rule.graph.terrain.layout.tile_cell(cell);
        let costs = rule.graph.cost_tile(from.tile);
        let bought =
            (self.spend.into_iter()).flat_map(|spend| rule.graph.budget_successors(spend, cell));
        for step in rule.graph.other_successors(cell).chain(bought) {
            // A link can take a value past what integer lanes hold. `offer_cell` reports that as an overflow.
            if T::IS_INTEGER && rule.graph.after(value, &step) >= T::NEVER.into() {
                self.band
                    .offer_cell(rule, step.to, rule.graph.after(value, &step));
                continue;
            }
            self.relax((from, value, costs), step, &mut frontier);
        }
        frontier.finish(self);
    }

    /// Makes one move from a cell, and adds the other end to the frontier if that gains.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn relax(
        &mut self,
        (from, value, costs): (TileCell, f64, &CostTile),
        step: Move,
        frontier: &mut Frontier<Node>,
    ) {
        let (band, rule) = (&mut self.band, self.rule);
        let (to, mut costs_there) = (rule.graph.terrain.layout.tile_cell(step.to), costs);
        if to.tile != from.tile {
            costs_there = rule.graph.cost_tile(to.tile);
            open(&mut band.copy(), rule, to.tile);
            if frontier.heap.len() < SIDE {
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
            frontier.push(self, (step.to, offer));
        }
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
