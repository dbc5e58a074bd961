//! A route whose budget does not bind, from one search in which breaks or jumps are moves like any other.

use super::path::Path;
use super::search::{Found, RouteSearch};
use crate::engine::Wave;
use crate::engine::tiles::{Attempt, Rule, TileLane};
use crate::graph::{Graph, Move, MoveKind};
use crate::memory::{push, zeroed};
use crate::workers::Workers;
use crate::{Cell, Result, TOLERANCE};

/// A move may be this much dearer than the best, as a share of the whole cost, and still be tried.
const NEARLY: f64 = TOLERANCE / 10.0;

/// A cell's move toward a goal: 0 until it has one, [`END`] in the goal, and else twice the place in row
/// order of the next cell, plus 2, and plus 1 if the move spends budget.
type Onward = usize;

const END: Onward = 1;

impl RouteSearch<'_> {
    /// `None` if the budget binds after all.
    pub(super) fn run_unbudgeted<T: TileLane>(
        &self,
        rule: Rule<T>,
        workers: &Workers,
    ) -> Attempt<Option<Found>> {
        let (graph, mut wave) = (rule.graph, Wave::new(rule, workers)?);
        self.set_budget_left(&mut wave, u64::MAX);
        wave.values.state_mut().bound.leeway = Some(2.0 * NEARLY);
        wave.seed(self.start, 0.0);
        wave.settle_spending(self.spend)?;
        let Some((least, _)) = wave.values.state().bound.best else {
            return Ok(Some(Found::default()));
        };
        let onward = self.thriftiest_moves(&wave, least)?;
        let (path, cost) = self.follow(&graph, &onward)?;
        let spent = path.steps(self.spend.kind()).count() as u64;
        // Many moves that are each nearly the best can add up to a route that is not.
        let is_right = spent <= self.budget && cost <= least * (1.0 + 5.0 * NEARLY);
        let costs = vec![(spent, cost)];
        Ok(is_right.then_some(Found { costs, path }))
    }

    fn moves_into(&self, graph: &Graph, cell: Cell) -> impl Iterator<Item = Move> {
        (graph.predecessors(cell)).chain(graph.budget_predecessors(self.spend, cell, |_| true))
    }

    /// Searches the cheapest routes back from the goals, all that spend less before any that spends
    /// more, until it meets the start. Gives each cell's move toward a goal, in row order.
    fn thriftiest_moves<T: TileLane>(&self, wave: &Wave<T>, least: f64) -> Result<Vec<Onward>> {
        let (graph, layout, leeway) = (&wave.rule.graph, wave.values.layout, least * NEARLY);
        let (mut onward, mut here, mut dearer) = (zeroed(layout.cells())?, Vec::new(), Vec::new());
        for &goal in self.goals {
            if wave.values.get(goal) <= least + leeway {
                push(&mut here, (goal, END))?;
            }
        }
        let mut taken = 0;
        while onward[layout.index(self.start)] == 0 {
            if taken == here.len() {
                (here, taken) = (std::mem::take(&mut dearer), 0);
            }
            let &(cell, next) = here
                .get(taken)
                .expect("every reached cell has a predecessor");
            taken += 1;
            if onward[layout.index(cell)] != 0 {
                continue;
            }
            onward[layout.index(cell)] = next;
            let level = wave.values.get(cell) + leeway;
            for step in self.moves_into(graph, cell) {
                if graph.after(wave.values.get(step.from), &step) <= level {
                    let spends = step.kind == self.spend.kind();
                    let list = if spends { &mut dearer } else { &mut here };
                    push(
                        list,
                        (step.from, 2 * layout.index(cell) + 2 + usize::from(spends)),
                    )?;
                }
            }
            wave.workers.count(100, 1.0)?;
        }
        Ok(onward)
    }

    /// The route that the moves make from the start, with its cost.
    fn follow(&self, graph: &Graph, onward: &[Onward]) -> Result<(Path, f64)> {
        let (layout, mut cell, mut cost) = (graph.terrain.layout, self.start, 0.0);
        let mut path = Path::default();
        path.push(cell, MoveKind::Walk)?;
        while let next @ 2.. = onward[layout.index(cell)] {
            let (index, spends) = (next / 2 - 1, next % 2 == 1);
            let moves = self.moves_into(graph, (index / layout.cols, index % layout.cols));
            let moves = moves
                .filter(|step| step.from == cell && (step.kind == self.spend.kind()) == spends);
            let step = moves.min_by(|a, b| graph.after(cost, a).total_cmp(&graph.after(cost, b)));
            let step = step.expect("the move came from this list");
            path.push(step.to, step.kind)?;
            (cell, cost) = (step.to, graph.after(cost, &step));
        }
        Ok((path, cost))
    }
}
