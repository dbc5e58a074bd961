//! The cells that a walker can reach within a budget, whatever they cost.

use super::RouteProblem;
use crate::Cell;
use crate::engine::tiles::{Attempt, Rule};
use crate::engine::{LayerSeeds, Wave};
use crate::graph::{BudgetMove, Graph};
use crate::query::search::FEW_LAYERS;
use crate::workers::Workers;

impl RouteProblem<'_> {
    /// Every cell that the budget lets the walker reach. Moves are free, so a layer changes only new cells.
    pub(super) fn flood<'w>(&'w self, start: Cell, workers: &'w Workers) -> Attempt<Wave<'w, f64>> {
        let graph = Graph::new(self.walkable.terrain(), self.units.metric.in_steps_of(0.0));
        let (spend, budget) = match self.budget() {
            (BudgetMove::Break { .. }, most) => (BudgetMove::Break { extra: 0.0 }, most),
            other => other,
        };
        let (mut wave, mut seeds) = (Wave::new(Rule::new(graph), workers)?, LayerSeeds::default());
        wave.seed(start, 0.0);
        // No way has more moves than the map has cells, so such a budget never runs out.
        if budget > FEW_LAYERS && budget >= graph.terrain.layout.cells() as u64 {
            return wave.settle_spending(spend).map(|()| wave);
        }
        wave.settle()?;
        for _ in 0..budget {
            if !wave.spend(spend, &mut seeds)? {
                break;
            }
            wave.settle()?;
        }
        Ok(wave)
    }
}
