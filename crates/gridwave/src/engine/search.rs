//! The cheapest route from a start to any goal: one layer of the wave for each unit of budget.

use super::aim::Aim;
use super::lane::Block;
use super::spend::Staging;
use super::trace::Trace;
use super::{Crew, Lane, Rule, Run, Spend, Wave};
use crate::layout::{SIDE, Spot};
use crate::memory::{push, reserve};
use crate::{Cell, TOLERANCE};

/// Into how many spans a replay cuts its layers, at least.
const LEAST_PARTS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Want {
    Cost,
    Route,
    /// The cost at every budget, not only at the best.
    Tradeoff,
}

pub(crate) struct Search<'a> {
    pub start: Cell,
    pub goals: &'a [Cell],
    pub spend: Spend,
    pub budget: u64,
    pub want: Want,
    /// Explores every equally cheap route, so that the one traced does not depend on the lane type.
    pub keep_ties: bool,
}

/// Budgets, each with its cost.
type Costs = Vec<(u64, f64)>;

#[derive(Default)]
pub(crate) struct Findings {
    /// The budgets at which the cost falls. Only the last is sure, unless the trade-off was wanted.
    pub costs: Costs,
    /// From the start to the goal, if wanted and found.
    pub cells: Vec<Cell>,
}

impl Findings {
    pub fn cost(&self) -> Option<f64> {
        self.costs.last().map(|&(_, cost)| cost)
    }
}

impl Search<'_> {
    pub fn run<T: Lane>(&self, rule: &Rule<T>, crew: &Crew) -> Run<Findings> {
        let (terrain, metric) = (rule.terrain, rule.metric);
        let mut goals: Vec<Spot> = Vec::new();
        reserve(&mut goals, self.goals.len())?;
        goals.extend(self.goals.iter().map(|&goal| terrain.layout.spot(goal)));
        goals.sort_unstable();
        let mut least_cost = terrain
            .costs
            .as_ref()
            .filter(|_| metric.priced)
            .map_or(1.0, |costs| costs.least);
        if self.budget > 0 && matches!(self.spend, Spend::Break { .. }) {
            least_cost = least_cost.min(1.0);
        }
        let aim = Aim::new(terrain, &metric, &goals, least_cost);

        // A layer in which the goal is far or cut off would flood the map, though the next layer may
        // find it close by. So look within a ceiling on the cost first, and raise that as needed.
        let length = metric.diagonal.length();
        let typical_cost = terrain.cost(self.start).max(least_cost);
        let mut reach = 2.0 * Aim::new(terrain, &metric, &goals, 1.0).estimate(self.start, 1)
            + 2.0 * SIDE as f64 * length;
        let whole_map = (terrain.layout.rows + terrain.layout.cols) as f64 * length;
        let mut ceiling = reach * typical_cost;
        loop {
            let limited = self.budget > 0 && self.want != Want::Tradeoff && reach < whole_map / 2.0;
            let mut wave = Wave::new(
                Rule {
                    aim: Some(aim),
                    ..*rule
                },
                crew,
            )?;
            wave.set_bound(if limited { ceiling } else { f64::INFINITY });
            let (costs, goal) = self.climb(&mut wave)?;
            let least_pruned = wave.sheet.storage.ledger.least_pruned;
            match (goal, costs.last()) {
                (Some(goal), Some(&best)) if self.want == Want::Route => {
                    return Ok(Findings {
                        cells: self.descend(&mut wave, goal, best)?,
                        costs,
                    });
                }
                (None, _) if least_pruned < f64::INFINITY => {
                    ceiling = (3.0 * ceiling).max(1.5 * least_pruned).next_up();
                    let side =
                        (wave.sheet.storage.ledger.touched.len() as f64).sqrt() * SIDE as f64;
                    reach = reach.max(3.0 * side * length);
                }
                _ => {
                    return Ok(Findings {
                        costs,
                        cells: Vec::new(),
                    });
                }
            }
        }
    }

    fn aim_for<T: Lane>(&self, wave: &mut Wave<T>, budget_left: u64) {
        if let (Spend::Jump, Some(aim)) = (self.spend, &mut wave.rule.aim) {
            aim.allow_jumps(budget_left);
        }
    }

    /// Solves layer after layer while a cheaper route is possible. Returns the costs, and the best goal.
    fn climb<T: Lane>(&self, wave: &mut Wave<T>) -> Run<(Costs, Option<Spot>)> {
        let (mut costs, mut goal, mut staging) = (Vec::new(), None, Staging::default());
        wave.sheet.storage.ledger.leeway = Some(if self.keep_ties {
            TOLERANCE / 10.0
        } else {
            0.0
        });
        self.aim_for(wave, self.budget);
        let least_possible = wave
            .rule
            .aim
            .as_ref()
            .map_or(0.0, |aim| aim.estimate(self.start, 1));
        wave.seed(self.start, 0.0);
        let mut first_thinned = None;
        for layer in 0..=self.budget {
            wave.crew
                .begin_stage(stage(layer, self.budget), stage(layer + 1, self.budget));
            if layer > 0 {
                if self.want == Want::Route {
                    // Once the history is full, each span is as long as all since then together.
                    if wave.sheet.storage.ledger.history.bytes() >= wave.crew.tuning.history_bytes {
                        first_thinned.get_or_insert(layer);
                    }
                    wave.sheet.remember(
                        layer,
                        first_thinned.map_or(0, |first| (layer - first).div_ceil(2)),
                    );
                }
                self.aim_for(wave, self.budget - layer);
                if !wave.spend(self.spend, &mut staging)? {
                    break;
                }
            }
            wave.settle()?;
            if let Some((cost, spot)) = wave.sheet.storage.ledger.best.take() {
                push(&mut costs, (layer, cost))?;
                goal = Some(spot);
                // More budget must buy more than rounding.
                let bound = cost * (1.0 - TOLERANCE);
                wave.set_bound(bound);
                if bound <= least_possible {
                    break;
                }
            }
        }
        Ok((costs, goal))
    }

    /// Walks back from the goal, undoing the layers. Spans of several are replayed in shorter ones.
    fn descend<T: Lane>(
        &self,
        wave: &mut Wave<T>,
        goal: Spot,
        (spent, cost): (u64, f64),
    ) -> Run<Vec<Cell>> {
        let mut trace = Trace::new(self.start, wave.sheet.layout.cell(goal));
        let mut staging = Staging::default();
        wave.sheet.storage.ledger.leeway = None;
        wave.set_bound((cost * (1.0 + TOLERANCE)).next_up());
        while let Some(span) = wave.sheet.storage.ledger.history.spans.last() {
            let (first, layers) = (span.first, span.layers);
            if first > spent {
                wave.sheet.undo();
            } else if layers == 1 {
                trace.walk(wave)?;
                wave.sheet.undo();
                trace.drop_a_layer(wave, self.spend)?;
            } else {
                wave.sheet.undo();
                let layers = layers.min(spent + 1 - first);
                let span_length = layers.div_ceil(affordable_spans(wave).max(LEAST_PARTS));
                for done in 0..layers {
                    wave.sheet
                        .remember(first + done, if done == 0 { 0 } else { span_length });
                    self.aim_for(wave, spent - first - done);
                    wave.spend(self.spend, &mut staging)?;
                    wave.settle()?;
                }
            }
        }
        trace.walk(wave)?;
        Ok(trace.finish())
    }
}

fn affordable_spans<T: Lane>(wave: &Wave<T>) -> u64 {
    (wave.crew.tuning.history_bytes
        / (wave.sheet.storage.ledger.touched.len() * size_of::<Block<T>>())) as u64
}

/// The share of the work that lies before a layer. A huge budget is never used up, so it counts less.
pub(crate) fn stage(layer: u64, budget: u64) -> f64 {
    layer as f64 / (budget as f64 + 1.0).min(layer as f64 + 64.0)
}
