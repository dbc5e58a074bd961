//! Reading a route out of a wave with a budget, through its levels from the last to the first.

use super::RouteSearch;
use crate::engine::kernel::Block;
use crate::engine::tiles::{Attempt, TileLane};
use crate::engine::trace::{Path, Settled, Tracer};
use crate::engine::{BudgetLevels, BudgetTable, Undo, Wave};
use crate::graph::Graph;
use crate::{Cell, TOLERANCE};

/// A replay of several levels keeps at least so many checkpoints among them.
const LEAST_CHECKPOINTS: u64 = 4;

impl RouteSearch<'_> {
    /// Walks back from the goal. Where one checkpoint covers several levels, those are solved again with more.
    pub(super) fn trace_back<T: TileLane>(
        &self,
        wave: &mut Wave<T>,
        goal: Cell,
        (spent, cost): (u64, f64),
    ) -> Attempt<Path> {
        let mut tracer = Tracer::new(goal, wave.workers);
        let [from, to] = [self.start, goal].map(|cell| wave.values.layout.position(cell));
        tracer.expect(2 * from[1].abs_diff(to[1]).max(from[2].abs_diff(to[2])))?;
        wave.values.state_mut().bound.leeway = None;
        wave.set_end((cost * (1.0 + TOLERANCE)).next_up());
        while let Some(checkpoint) = wave.values.state().history.checkpoints.last() {
            let (first, count) = (checkpoint.first, checkpoint.levels);
            if first > spent {
                wave.values.undo();
            } else if count == 1 {
                tracer.walk(&settled(wave), self.start)?;
                wave.values.undo();
                let Settled { graph, value } = settled(wave);
                tracer.drop_a_level(&shared(graph, &value), self.budget.only().0)?;
            } else {
                wave.values.undo();
                let count = count.min(spent + 1 - first);
                let every = count.div_ceil(affordable_checkpoints(wave).max(LEAST_CHECKPOINTS));
                let mut levels = BudgetLevels::new(self.budget);
                (levels.remaining, levels.most) = (first..=first + count - 1, spent);
                levels.undo = Undo::InGroups { first, every };
                while levels.settle_next(wave)?.is_some() {}
            }
        }
        tracer.walk(&settled(wave), self.start)?;
        // At any angle, rounding can leave a cell with no move that gains enough. One step to any lower cell gets past it.
        while tracer.here() != self.start {
            let Settled { graph, value } = settled(wave);
            let level = shared(graph, &value).on_level_ground();
            if tracer.step_down(&level)?.is_none() {
                tracer.walk(&level, self.start)?;
                break;
            }
            tracer.walk(&settled(wave), self.start)?;
        }
        assert_eq!(
            tracer.here(),
            self.start,
            "every reached cell has a predecessor"
        );
        Ok(tracer.finish().reversed())
    }

    /// Walks back from the goal in a level of two budgets, and drops to whichever lower level explains the value.
    pub(super) fn trace_table<T: TileLane>(
        &self,
        wave: &Wave<T>,
        mut table: BudgetTable<T>,
    ) -> Attempt<Path> {
        let (graph, layout) = (wave.rule.graph, wave.values.layout);
        let (_, goal, mut level) = table.best.expect("a goal was reached");
        let mut tracer = Tracer::new(layout.cell(goal), wave.workers);
        let [(breaking, _), (jumping, _)] = self.budget.moves();
        loop {
            table.go_back_to(level);
            let ([jumps, breaks], table) = (level, &table);
            let [own, fewer_breaks, fewer_jumps] = [
                level,
                [jumps, breaks.saturating_sub(1)],
                [jumps.saturating_sub(1), breaks],
            ]
            .map(|level| {
                move |cell| {
                    let at = layout.tile_cell(cell);
                    table.tile(level, at.tile)[at.row][at.col].widened()
                }
            });
            tracer.walk(&shared(graph, &own), self.start)?;
            if tracer.here() == self.start {
                return Ok(tracer.finish().reversed());
            } else if breaks > 0 && tracer.drop_a_level(&shared(graph, &fewer_breaks), breaking)? {
                level = [jumps, breaks - 1];
            } else {
                let has_dropped =
                    jumps > 0 && tracer.drop_a_level(&shared(graph, &fewer_jumps), jumping)?;
                assert!(has_dropped, "every reached cell has a predecessor");
                level = [jumps - 1, breaks];
            }
        }
    }
}

fn settled<'a, T: TileLane>(wave: &'a Wave<T>) -> Settled<'a, impl Fn(Cell) -> f64> {
    let graph = wave.rule.graph;
    Settled {
        graph: graph.with_metric(graph.metric.for_descent()),
        value: |cell| wave.values.get(cell),
    }
}

/// All lane types share one copy of the tracer's rarer steps, which keeps the build small.
fn shared<'a>(
    graph: Graph<'a>,
    value: &'a dyn Fn(Cell) -> f64,
) -> Settled<'a, &'a dyn Fn(Cell) -> f64> {
    Settled { graph, value }
}

fn affordable_checkpoints<T: TileLane>(wave: &Wave<T>) -> u64 {
    let level_bytes = wave.values.state().touched.len() * size_of::<Block<T>>();
    (wave.workers.tuning.history_bytes / level_bytes) as u64
}
