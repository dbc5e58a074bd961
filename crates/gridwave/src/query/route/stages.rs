//! Every layer of a route's search in full, for pictures of its wave.

use super::{RouteProblem, RouteQuery};
use crate::engine::tiles::{Attempt, Halt, Rule};
use crate::engine::{LayerSeeds, Wave};
use crate::graph::Graph;
use crate::memory::{push, zeroed};
use crate::plan::Features;
use crate::workers::Workers;
use crate::{Cell, Result, TOLERANCE};

impl RouteQuery<'_> {
    /// Item k holds each cell's cost from the start with at most k breaks or jumps, in row order, or +∞
    /// if that is past `limit`. The list ends with the budget, or before an item that would gain nothing.
    #[doc(hidden)]
    pub fn stages(&self, limit: f64) -> Result<Vec<Vec<f64>>> {
        self.settings
            .check(self.options.features() | Features::STAGES)?;
        self.with_problem(|problem, start, _, workers| {
            problem
                .stages(start, limit, workers)
                .map_err(|halt| match halt {
                    Halt::Failed(error) => error,
                    _ => unreachable!("a wave of floats with no goal never gives up"),
                })
        })
    }
}

impl RouteProblem<'_> {
    fn stages(&self, start: Cell, limit: f64, workers: &Workers) -> Attempt<Vec<Vec<f64>>> {
        let graph = Graph::new(self.walkable.terrain(), self.units.metric);
        graph.check_sums()?;
        let (layout, (spend, budget)) = (graph.terrain.layout, self.budget());
        let last = self.units.last_within(limit * (1.0 + TOLERANCE));
        let mut wave = Wave::new(Rule::<f64>::new(graph), workers)?;
        let (mut seeds, mut stages) = (LayerSeeds::default(), Vec::new());
        wave.set_end(last.next_up());
        wave.seed(start, 0.0);
        for layer in 0..=budget {
            if layer > 0 && !wave.spend(spend, &mut seeds)? {
                break;
            }
            wave.settle()?;
            let mut costs = zeroed(layout.cells())?;
            for (cost, cell) in costs.iter_mut().zip(layout.all_cells()) {
                *cost = match wave.values.get(cell) {
                    count if count <= last => self.units.length(count),
                    _ => f64::INFINITY,
                };
            }
            if stages.last() == Some(&costs) {
                break;
            }
            push(&mut stages, costs)?;
        }
        Ok(stages)
    }
}
