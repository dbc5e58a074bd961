//! A* over a cell and a state. A *label* is one way to reach a cell. A cell has a list of them for each [`State`], and a
//! list keeps each label that no other beats in both cost and what it has spent of each budget.
//!
//! A large budget that does not bind would fill the lists for nothing. The search can treat it as unlimited, and check
//! afterwards that the route is within it.

mod lists;
mod successors;
mod trace;

use std::ops::ControlFlow;
use std::rc::Rc;

use lists::{Label, Pass, TIE};

use super::frontier::with_heap;
use super::{Entry, Frontier, Space};
use crate::engine::heuristic::Heuristic;
use crate::engine::state::{State, StateRules};
use crate::engine::tiles::{Attempt, Halt};
use crate::engine::trace::Path;
use crate::graph::{Budget, Graph, TileCell};
use crate::memory::reserve;
use crate::workers::Workers;
use crate::{Cell, Result};

/// So many comparisons take about as long as making a label, and count toward the same limit.
const COMPARISONS_PER_LABEL: u64 = 64;

/// A search for a plain walker halts as too slow once it has made so many labels, and two more for each cell of the map.
const SPARE_LABELS: u64 = 1 << 23;

/// The least that a state takes: its label, itself, and the head of its list.
pub(crate) const STATE_BYTES: u64 =
    (size_of::<Label>() + size_of::<State>() + size_of::<u32>()) as u64;

#[derive(Clone, Copy)]
pub(crate) struct LabelSearch<'a> {
    pub graph: Graph<'a>,
    /// Each cell in which the search starts, with its cost there.
    pub starts: &'a [(Cell, f64)],
    pub budget: Budget,
    /// Which of the two budgets limit the search. The others count as unlimited.
    pub is_tracked: [bool; 2],
    pub walker: Walker<'a>,
    /// What a fire leaves of a cost that arrives in a cell: all of it, more, or +∞.
    pub past_fire: Option<&'a dyn Fn(TileCell, f64) -> f64>,
    pub workers: &'a Workers<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Walker<'a> {
    /// One that has only its budgets, and heads for the goals of a heuristic.
    Plain(&'a Heuristic<'a>),
    Stateful(&'a StateSpace<'a>),
}

/// Cells that the walker can reach from one, each with the cost of the way there.
pub(crate) type Legs = Rc<Vec<(Cell, f64)>>;

pub(crate) struct StateSpace<'a> {
    pub rules: &'a StateRules,
    /// A field has none.
    pub aim: Option<&'a dyn Aim>,
    /// No label or route may cost more.
    pub limit: f64,
    /// With these, a walker who is not in a door crosses the ground between doors in single moves.
    pub legs: Option<&'a dyn Fn(Cell) -> Attempt<Legs>>,
    /// The search halts as too slow once its states take this much memory.
    pub most_bytes: usize,
    /// How many states a field is taken to need for each set of keys, so that one which is far too large ends early.
    pub states_per_key_set: u64,
    /// A field tells this each cell whose value it is sure of, and ends once it answers that there is no other.
    pub is_last: Option<&'a dyn Fn(Cell) -> bool>,
}

/// The goals of a route, and its heuristic.
pub(crate) trait Aim {
    fn is_goal(&self, cell: Cell) -> bool;

    /// The least that a route can cost which has come so far.
    fn least_through(&self, cell: Cell, state: &State, cost: f64) -> f64;
}

impl LabelSearch<'_> {
    /// The cheapest route with its cost. Of equal ones, it spends the least in all. The search halts as too slow
    /// if that route overspends a budget, or if its labels grow too many.
    pub fn route(&self) -> Attempt<Option<(Path, f64)>> {
        let mut least_gap = 0.0;
        loop {
            let mut pass = self.run(least_gap)?;
            // A route may end so dear that a label dropped near the start was a tie after all.
            let tie = TIE * pass.least_cost;
            if pass.goals.is_empty() || pass.least_gap_dropped > tie {
                return match pass.best() {
                    Some((_, best)) if self.overspends(best) => Err(Halt::TooSlow),
                    Some((number, &best)) => Ok(Some((pass.trace(number)?, best.cost))),
                    None => Ok(None),
                };
            }
            least_gap = 2.0 * tie;
        }
    }

    /// Calls `reach` with each cell in which the walker may end, and a cost. It may do so many times for a cell, and the
    /// least cost counts. It halts as [`LabelSearch::route`] does, before the first call.
    pub fn field(&self, reach: &mut dyn FnMut(Cell, f64) -> Result<()>) -> Attempt<()> {
        let Walker::Stateful(StateSpace { rules, .. }) = self.walker else {
            unreachable!("a plain walker's field is a wave")
        };
        let pass = self.run(0.0)?;
        let ends = (pass.labels.iter().zip(&pass.states))
            .filter(|(label, state)| !label.is_beaten() && rules.may_end(state, label.cost));
        if ends.clone().any(|(label, _)| self.overspends(label)) {
            return Err(Halt::TooSlow);
        }
        Ok((self.workers).for_all(ends, |(label, _)| reach(label.cell(), label.cost))?)
    }

    fn run(&self, least_gap: f64) -> Attempt<Pass<'_>> {
        let mut pass = Pass::new(self, least_gap)?;
        with_heap(|heap| {
            let mut frontier = Frontier::new(heap);
            (self.workers).for_all(self.starts, |&start| pass.start(start, &mut frontier))?;
            frontier.finish(|entry| entry);
            super::run(self, &mut pass, heap, 0, self.workers)
        })?;
        pass.halt.take().map_or(Ok(pass), Err)
    }

    fn overspends(&self, label: &Label) -> bool {
        let mut amounts = label.spent.iter().zip(self.budget.counts());
        amounts.any(|(&spent, most)| u64::from(spent) > most)
    }
}

impl Space<Pass<'_>> for LabelSearch<'_> {
    type Node = Entry;

    fn graph(&self) -> &Graph<'_> {
        &self.graph
    }

    fn entry(&self, node: Entry) -> Entry {
        node
    }

    fn node(&self, pass: &Pass, entry: Entry) -> Option<Entry> {
        (!pass.labels[entry.item as usize].is_beaten()).then_some(entry)
    }

    fn expand(
        &self,
        pass: &mut Pass,
        node: Entry,
        frontier: &mut Frontier<Entry>,
    ) -> ControlFlow<()> {
        pass.expand(node, frontier)
    }

    fn prepare(&self, pass: &mut Pass, nodes: usize) -> Attempt<()> {
        let compared = pass.comparisons / COMPARISONS_PER_LABEL;
        let is_too_large = match self.walker {
            Walker::Plain(_) => {
                let most = SPARE_LABELS + 2 * self.graph.terrain.layout.cells() as u64;
                pass.labels.len() as u64 + compared > most.min(1 << 30)
            }
            Walker::Stateful(space) => {
                let foreseen = space.states_per_key_set * pass.key_sets.len() as u64;
                let bytes = pass.bytes() as u64 + compared * size_of::<Label>() as u64;
                bytes.max(foreseen * STATE_BYTES) > space.most_bytes as u64
            }
        };
        match is_too_large {
            true => Err(Halt::TooSlow),
            false => Ok(reserve(&mut pass.labels, nodes)?),
        }
    }
}
