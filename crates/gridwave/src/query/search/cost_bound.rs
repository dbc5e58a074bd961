//! A guess at the most that a route with a budget costs, which is raised until it proves right.
//!
//! Until some budget level reaches the goal, nothing else limits the search. A goal that is close but
//! walled in would make level 0 flood the map, and a large budget would solve each low level in full.

use super::{Answer, FEW_LEVELS, RouteSearch};
use crate::TOLERANCE;
use crate::engine::heuristic::{Guide, Heuristic};
use crate::graph::{Graph, SIDE};

pub(super) struct CostBound {
    /// The least that a route can cost.
    least: f64,
    margin: f64,
    /// A margin so wide that it prunes little on the way to the goal.
    wide_margin: f64,
}

impl CostBound {
    pub fn first(
        search: &RouteSearch,
        graph: &Graph,
        heuristic: &Heuristic,
        guide: &Guide,
    ) -> Self {
        let tile = SIDE as f64 * graph.metric.diagonal.length();
        let (cost, most) = (
            graph.terrain.cost(search.start),
            search.budget.breaks.max(search.budget.jumps),
        );
        let wide_margin = match most {
            0 => f64::INFINITY,
            _ => (guide.length(graph) + 2.0 * tile) * cost,
        };
        let margin = match most {
            _ if search.want == Answer::Tradeoff => f64::INFINITY,
            0..=FEW_LEVELS => wide_margin,
            _ => tile * cost,
        };
        let least = heuristic.estimate(search.start, 1);
        Self {
            least,
            margin,
            wide_margin,
        }
    }

    pub fn end(&self) -> f64 {
        (self.least + self.margin).next_up()
    }

    /// Raises the bound well past `least_pruned`. Once a wave has covered much of the map, it is dropped.
    pub fn raise(&mut self, least_pruned: f64, covered_much: bool) {
        let needed = (least_pruned - self.least).max(self.least * TOLERANCE);
        self.margin = 4.0 * self.margin.max(needed);
        if covered_much && self.margin > self.wide_margin {
            self.margin = f64::INFINITY;
        }
    }
}
