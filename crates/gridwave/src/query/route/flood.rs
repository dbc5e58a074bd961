//! The cells that a walker can reach within a budget, whatever they cost.

use super::RouteProblem;
use crate::Cell;
use crate::engine::search::LabelSearch;
use crate::engine::tiles::{Attempt, Rule};
use crate::engine::{BudgetLevels, Wave};
use crate::graph::{Budget, Graph};
use crate::query::search::{FEW_LEVELS, refuse_labels};
use crate::workers::Workers;

impl RouteProblem<'_> {
    /// Every cell that the budget lets the walker reach. Moves are free, so a budget level changes only new cells.
    pub(super) fn flood<'w>(&'w self, start: Cell, workers: &'w Workers) -> Attempt<Wave<'w, f64>> {
        let graph = Graph::new(self.walkable.terrain(), self.units.metric.in_steps_of(0.0));
        let budget = Budget {
            break_cost: 0.0,
            ..self.budget
        };
        let mut wave = Wave::new(Rule::new(graph), workers)?;
        if budget.is_mixed() {
            let search = LabelSearch {
                graph,
                start,
                budget,
                heuristic: None,
                past_fire: None,
                workers,
            };
            let cells = search
                .reachable()
                .map_err(|halt| refuse_labels(&search, halt))?;
            wave.seed_all(cells.map(|cell| (cell, 0.0)))?;
            return wave.values.take_halt().map_or(Ok(wave), Err);
        }
        wave.seed(start, 0.0);
        // No way has more moves than the map has cells, so such a budget never runs out.
        let (spend, most) = budget.only();
        if most > FEW_LEVELS && most >= graph.terrain.layout.cells() as u64 {
            return wave.settle_spending(spend).map(|()| wave);
        }
        let mut levels = BudgetLevels::new(budget);
        while levels.settle_next(&mut wave)?.is_some() {}
        Ok(wave)
    }
}
