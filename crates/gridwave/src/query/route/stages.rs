//! Every budget level of a route's search in full.

use super::{RouteProblem, RouteQuery};
use crate::engine::tiles::{Attempt, Halt, Rule};
use crate::engine::{BudgetLevels, Wave};
use crate::error::check_range;
use crate::memory::{push, zeroed};
use crate::plan::Features;
use crate::query::state::StateOptions;
use crate::workers::Workers;
use crate::{Cell, Result};

impl RouteQuery<'_> {
    /// The cost from the start to every cell, at each level of the budget, as for a picture of the search.
    ///
    /// Item k holds the costs with at most k breaks or jumps, in row order, and +∞ where that is past `limit`.
    /// The list ends with the budget, or before an item that would gain nothing. The goals play no part, and
    /// `breaks` together with `jumps` is refused.
    ///
    /// ```
    /// use gridwave::{Grid, RouteQuery};
    ///
    /// let grid = Grid::from_rows(&[".#."])?;
    /// let stages = RouteQuery::new(&grid, (0, 0), (0, 2)).breaks(5).stages(f64::INFINITY)?;
    /// assert_eq!(stages, [[0.0, f64::INFINITY, f64::INFINITY], [0.0, 1.0, 2.0]]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn stages(&self, limit: f64) -> Result<Vec<Vec<f64>>> {
        let state = (self.state.as_deref()).map_or(Features::NONE, StateOptions::features);
        self.settings
            .check(self.options.features() | state | Features::STAGES)?;
        check_range("limit", limit, 0.0, f64::INFINITY)?;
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
        let walkable = self.walkable.between(&[start], &[])?;
        let graph = walkable.graph(self.units.metric);
        graph.check_sums()?;
        let layout = graph.terrain.layout;
        let last = self.units.last_count(limit).min(self.limit);
        let mut wave = Wave::new(Rule::<f64>::new(graph), workers)?;
        let (mut levels, mut stages) = (BudgetLevels::new(self.budget), Vec::new());
        wave.set_end(last.next_up());
        wave.seed(start, 0.0);
        while levels.settle_next(&mut wave)?.is_some() {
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
