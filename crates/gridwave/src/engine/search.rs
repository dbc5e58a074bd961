//! The cheapest route from a start to any goal: one layer of the wave for each unit of budget.

use super::aim::Aim;
use super::lane::Block;
use super::spend::Staging;
use super::trace::Trace;
use super::{Crew, Halt, Lane, Rule, Run, Spend, Wave};
use crate::layout::{SIDE, Spot};
use crate::memory::{push, reserve};
use crate::metric::Metric;
use crate::{Cell, TOLERANCE};

/// Up to this budget, solving the layers in full is quicker than trying again under a low ceiling.
const FEW_LAYERS: u64 = 24;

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

/// Until a layer reaches the goal, only this bounds the search. Without it, a goal that is close
/// but walled in would flood the map, and a large budget would solve each poor layer in full.
struct Ceiling {
    /// The least that a route can cost.
    floor: f64,
    room: f64,
    /// So much room that it prunes little on the way to the goal.
    generous: f64,
}

impl Ceiling {
    fn height(&self) -> f64 {
        (self.floor + self.room).next_up()
    }

    fn raise(&mut self, least_pruned: f64, covered_much: bool) {
        self.room = 4.0
            * self
                .room
                .max(least_pruned - self.floor)
                .max(self.floor * TOLERANCE);
        if covered_much && self.room > self.generous {
            self.room = f64::INFINITY;
        }
    }
}

impl Search<'_> {
    pub fn run<T: Lane>(&self, rule: &Rule<T>, crew: &Crew) -> Run<Findings> {
        let (terrain, metric) = (rule.terrain, rule.metric);
        let mut goals: Vec<Spot> = Vec::new();
        reserve(&mut goals, self.goals.len())?;
        goals.extend(self.goals.iter().map(|&goal| terrain.layout.spot(goal)));
        goals.sort_unstable();
        let mut least_cost = rule.costs().map_or(1.0, |costs| costs.least);
        if self.budget > 0 && matches!(self.spend, Spend::Break { .. }) {
            least_cost = least_cost.min(1.0);
        }
        let aim = Aim::new(terrain, &metric, &goals, least_cost);

        let mut may_be_sealed = self.budget > FEW_LAYERS
            && matches!(self.spend, Spend::Break { .. })
            && !terrain.solid.is_empty();
        let mut ceiling = self.first_ceiling(rule, aim, Aim::new(terrain, &metric, &goals, 1.0));
        loop {
            let mut wave = Wave::new(
                Rule {
                    aim: Some(aim),
                    ..*rule
                },
                crew,
            )?;
            // Long detours in poor layers must not end the use of narrow lanes.
            let most = if self.want == Want::Tradeoff {
                f64::INFINITY
            } else {
                T::ROOM.into()
            };
            wave.set_bound(ceiling.height().min(most));
            let (costs, goal) = self.climb(&mut wave)?;
            let ledger = &wave.sheet.storage.ledger;
            match (goal, costs.last()) {
                // A thriftier route of the same cost may have been just over the ceiling.
                (_, Some(&(_, cost))) if cost * (1.0 + 2.0 * TOLERANCE) >= ceiling.height() => {
                    ceiling.raise(cost, false)
                }
                (Some(goal), Some(&best)) if self.want == Want::Route => {
                    return Ok(Findings {
                        cells: self.descend(&mut wave, goal, best)?,
                        costs,
                    });
                }
                (None, _) if ledger.least_pruned < f64::INFINITY => {
                    if ceiling.height() >= most {
                        return Err(Halt::Outgrown);
                    }
                    let covered_much = 8 * ledger.touched.len() > terrain.layout.tiles();
                    if covered_much
                        && std::mem::take(&mut may_be_sealed)
                        && self.is_sealed(rule, crew)?
                    {
                        return Ok(Findings::default());
                    }
                    ceiling.raise(ledger.least_pruned, covered_much);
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

    /// Whether solid walls alone cut the goals off, so that no number of breaks can help.
    fn is_sealed<T: Lane>(&self, rule: &Rule<T>, crew: &Crew) -> Run<bool> {
        let (razed, steps) = (
            rule.terrain.razed()?,
            Metric {
                priced: false,
                ..rule.metric.in_steps_of(1.0)
            },
        );
        let walk = Self {
            budget: 0,
            want: Want::Cost,
            ..*self
        };
        Ok(walk
            .run(&Rule::<T>::new(&razed, steps), crew)?
            .cost()
            .is_none())
    }

    /// `by_length` estimates as if every cell cost 1.
    fn first_ceiling<T: Lane>(&self, rule: &Rule<T>, mut aim: Aim, by_length: Aim) -> Ceiling {
        if let Spend::Jump = self.spend {
            aim.allow_jumps(self.budget);
        }
        let (tile, cost) = (
            SIDE as f64 * rule.metric.diagonal.length(),
            rule.terrain.cost(self.start),
        );
        let generous = (by_length.estimate(self.start, 1) + 2.0 * tile) * cost;
        let room = match self.budget {
            _ if self.want == Want::Tradeoff => f64::INFINITY,
            0 => f64::INFINITY,
            1..=FEW_LAYERS => generous,
            _ => tile * cost,
        };
        Ceiling {
            floor: aim.estimate(self.start, 1),
            room,
            generous,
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
