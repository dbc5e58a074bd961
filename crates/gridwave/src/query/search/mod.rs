//! The cheapest route from a start to any goal, by each of the solvers that a plan can name.

mod by_levels;
mod cost_bound;
mod goal_probe;
mod trace_back;

pub(super) use by_levels::FEW_LEVELS;

use crate::Cell;
use crate::engine::search::{Cones, JumpPoints};
use crate::engine::tiles::{Attempt, Halt, Rule};
use crate::engine::trace::{Path, pulled_taut};
use crate::graph::{Budget, Graph};
use crate::workers::Workers;

/// How much of the answer the caller needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Answer {
    Cost,
    Route,
    /// The cost at every budget, not only at the best.
    Tradeoff,
}

pub(super) struct RouteSearch<'a> {
    pub start: Cell,
    pub goals: &'a [Cell],
    pub budget: Budget,
    pub want: Answer,
    /// Whether to explore every equally cheap route, so that the one traced does not depend on the lane type.
    pub keep_ties: bool,
}

/// What a search found. It is empty if there is no route.
#[derive(Default)]
pub(super) struct Solution {
    /// The budgets at which the cost falls. Only the last is sure, unless the trade-off was wanted.
    pub costs: Vec<(u64, f64)>,
    /// This runs from the start to the goal. It may be empty unless a route was wanted.
    pub path: Path,
}

impl Solution {
    fn of(route: Option<(Path, f64)>) -> Self {
        route.map_or_else(Self::default, |(path, cost)| Self {
            costs: vec![(0, cost)],
            path,
        })
    }

    /// A solver that has proved the goals out of reach has finished too.
    fn or_no_route(route: Attempt<(Path, f64)>) -> Attempt<Self> {
        match route {
            Err(Halt::NoRoute) => Ok(Self::default()),
            route => Ok(Self::of(Some(route?))),
        }
    }

    pub fn cost(&self) -> Option<f64> {
        self.costs.last().map(|&(_, cost)| cost)
    }
}

impl RouteSearch<'_> {
    /// For a few goals, and no budget.
    pub fn by_jump_points(&self, graph: &Graph, workers: &Workers) -> Attempt<Solution> {
        let search = JumpPoints {
            graph,
            start: self.start,
            goals: self.goals,
            wants_cells: self.want == Answer::Route,
            watch: &|work| self.probe_goals(graph, work, workers),
            may_give_up: workers.tuning.jump_points.is_none(),
        };
        Solution::or_no_route(search.run(workers))
    }

    /// For one goal at any angle.
    #[inline(never)]
    pub fn by_cones(&self, graph: Graph, workers: &Workers) -> Attempt<Solution> {
        let search = Cones {
            graph,
            start: self.start,
            goal: self.goals[0],
            watch: &|work| self.probe_goals(&graph, work, workers),
        };
        Solution::or_no_route(search.run(workers))
    }

    /// For any map at any angle. The cost is that of the route once it is taut, so one is always traced.
    pub fn by_pulling_taut(&self, graph: Graph, workers: &Workers) -> Attempt<Solution> {
        let want = Answer::Route;
        let mut found = Self { want, ..*self }.by_levels(Rule::<f64>::new(graph), workers)?;
        if let [(_, cost)] = &mut found.costs[..] {
            (found.path, *cost) = pulled_taut(&graph, &found.path)?;
        }
        Ok(found)
    }
}
