//! The cells that a walker can reach within a budget, whatever they cost.

use super::RouteProblem;
use crate::Cell;
use crate::engine::tiles::{Attempt, Halt, Rule};
use crate::engine::{BudgetLevels, BudgetTable, Wave};
use crate::graph::{Budget, Graph};
use crate::query::search::FEW_LEVELS;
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
        wave.seed(start, 0.0);
        // No way has more moves than the map has cells, so such a budget never runs out.
        let layout = graph.terrain.layout;
        let is_endless = |most| most > FEW_LEVELS && most >= layout.cells() as u64;
        let others = [
            Budget {
                breaks: 0,
                ..budget
            },
            Budget { jumps: 0, ..budget },
        ];
        for ((spend, most), other) in budget.moves().into_iter().zip(others) {
            if is_endless(most) {
                let mut levels = BudgetLevels::new(other);
                wave.settle_spending(spend)?;
                for _ in 0..levels.most {
                    wave.spend(&mut levels)?;
                    if wave.values.state().history.changed.is_empty() {
                        break;
                    }
                    wave.settle_spending(spend)?;
                }
                return Ok(wave);
            }
        }
        if budget.is_mixed() {
            return match BudgetTable::new(budget, layout.tiles(), false)?
                .fill(&mut wave, &|_| false)
            {
                Err(Halt::TooSlow) => Err(BudgetTable::refusal(&wave)),
                result => result.map(|()| wave),
            };
        }
        let mut levels = BudgetLevels::new(budget);
        while levels.settle_next(&mut wave)?.is_some() {}
        Ok(wave)
    }
}
