//! An escape with keys, doors or a schedule, by the label search.

use super::problem::Parts;
use super::ties::{Timing, close_slacks};
use super::waves::Fire;
use super::{Outcome, Slack};
use crate::engine::state::StateRules;
use crate::engine::trace::Path;
use crate::graph::{Budget, TileCell};
use crate::memory::{collect, zeroed};
use crate::plan::Units;
use crate::query::search::Solution;
use crate::query::state::{StateProblem, StateSearch};
use crate::{Cell, Result, TOLERANCE};

impl Fire<'_, f64> {
    /// The part that was not asked for is empty.
    pub fn race_with_state(
        &self,
        state: &StateProblem,
        asked: Parts,
        start: Option<Cell>,
    ) -> Result<(Outcome, Slack)> {
        let (problem, query) = (self.problem, self.problem.query);
        let (mut outcome, mut slacks) = (Outcome::empty(), Vec::new());
        problem.workers.begin_stage(0.3, 1.0);
        if matches!(asked, Parts::Slack | Parts::Both) {
            slacks = self.slacks(state)?;
        }
        if let Some(start) = start {
            let wary = Timing::losing_ties(query.delay, self.spread_for);
            let mut way = self.way_out(state, start, wary)?;
            if asked != Parts::Time || (query.safest && way.is_some()) {
                let (slack, safest) = self.best_lead(state, start, way.clone())?;
                // A lead that is too small to get the walker out is a tie.
                outcome.slack = if way.is_some() {
                    slack
                } else {
                    slack.min(query.delay)
                };
                way = way.and_then(|quickest| if query.safest { safest } else { Some(quickest) });
            }
            if let Some(path) = way {
                let costs = Vec::new();
                problem.describe(Solution { costs, path }, &mut outcome)?;
                outcome
                    .route
                    .iter_mut()
                    .for_each(|route| route.set_keys(state));
            }
        }
        Ok((outcome, Slack::new(self.times.layout, slacks, query.delay)))
    }

    fn time_at(&self, at: TileCell) -> f64 {
        let block = self.times.block(at.tile);
        block.map_or(f64::INFINITY, |block| block[at.row][at.col])
    }

    /// The quickest way out that stays strictly ahead of the fire. Its times count from the walker's departure.
    fn way_out(&self, state: &StateProblem, start: Cell, timing: Timing) -> Result<Option<Path>> {
        if self.problem.ends.is_empty() {
            return Ok(None);
        }
        let past_fire = |at, time: f64| match timing.clock(time) < self.time_at(at) {
            true => time,
            false => f64::INFINITY,
        };
        let search = StateSearch {
            past_fire: Some(&past_fire),
            ..self.problem.state_search(&state.rules)
        };
        let found = search.route(start, Some(&self.problem.ends))?;
        Ok(found.map(|(path, _)| path))
    }

    /// The least over a path of the fire's time in a cell, less the walker's when it sets off from there.
    fn lead_along(&self, path: &Path) -> f64 {
        let leads = path.cells.iter().enumerate().map(|(at, &cell)| {
            self.times.get(cell) - (path.times[at] + path.waits.get(at).unwrap_or(&0.0))
        });
        leads.fold(f64::INFINITY, f64::min)
    }

    /// The start's slack, and the quickest way that attains it. With a schedule no backward pass can find that, so
    /// this asks by turns for a way that leads by any more than the best so far, and for one that leads by much more.
    fn best_lead(
        &self,
        state: &StateProblem,
        start: Cell,
        known: Option<Path>,
    ) -> Result<(f64, Option<Path>)> {
        let leading_by = |lead| self.way_out(state, start, Timing::exact(lead));
        let known = known.map_or_else(|| leading_by(f64::NEG_INFINITY), |path| Ok(Some(path)))?;
        let Some(mut best) = known else {
            return Ok((f64::NEG_INFINITY, None));
        };
        let (mut low, mut high) = (self.lead_along(&best), self.times.get(start));
        while low < high {
            let walked = best.times[best.times.len() - 1];
            let just_more = low + TOLERANCE / 1e3 * (low.abs() + walked);
            // A way that meets no fire leads by more than any number.
            let much_more = if high == f64::INFINITY {
                f64::MAX
            } else {
                low.midpoint(high)
            };
            let before = low;
            for lead in [just_more, much_more] {
                let found = if lead >= low {
                    leading_by(lead)?
                } else {
                    continue;
                };
                match found.map(|path| (self.lead_along(&path), path)) {
                    Some(better) if better.0 > low => (low, best) = better,
                    _ => high = lead.min(self.latest),
                }
                if low == before {
                    return Ok((low, Some(best)));
                }
            }
        }
        Ok((low, Some(best)))
    }

    /// The slack of every cell, for a walker who starts there with no keys.
    fn slacks(&self, state: &StateProblem) -> Result<Vec<f64>> {
        let delay = self.problem.query.delay;
        let mut slacks = self.slacks_at(state, Timing::exact(0.0))?;
        let [low, high] = close_slacks(delay, self.latest);
        let is_close = |slack: f64| low < slack && slack <= high;
        if slacks.iter().any(|&slack| is_close(slack)) {
            let wary = self.slacks_at(state, Timing::losing_ties(delay, self.spread_for))?;
            for (slack, wary) in slacks.iter_mut().zip(wary) {
                if is_close(*slack) && wary <= 0.0 {
                    *slack = delay;
                }
            }
        }
        Ok(slacks)
    }

    /// Each cell's slack less the time of departure. The search finds least values, so it holds those negated.
    fn slacks_at(&self, state: &StateProblem, timing: Timing) -> Result<Vec<f64>> {
        let (problem, layout) = (self.problem, self.times.layout);
        let rules = StateRules {
            is_backward: true,
            ..state.rules.clone()
        };
        let floor = |at, value: f64| value.max(timing.departure - self.time_at(at));
        let mut search = problem.state_search(&rules);
        search.past_fire = Some(&floor);
        search.units.metric = timing.apply(search.units.metric).reversed();
        let mut slacks = zeroed(layout.cells())?;
        problem
            .workers
            .for_all(layout.all_cells().zip(&mut slacks), |(cell, slack)| {
                *slack = if problem.walkable.is_open(cell) {
                    f64::NEG_INFINITY
                } else {
                    f64::NAN
                };
                Ok(())
            })?;
        let exits = collect(problem.ends.iter().map(|&end| (end, f64::NEG_INFINITY)))?;
        search.field_by_labels(&exits, &mut |cell, value| {
            let slack: &mut f64 = &mut slacks[layout.index(cell)];
            *slack = slack.max(0.0 - value);
            Ok(())
        })?;
        Ok(slacks)
    }
}

impl super::EscapeProblem<'_> {
    pub fn state_search<'s>(&'s self, rules: &'s StateRules) -> StateSearch<'s> {
        let units = Units::floats(self.clock.walker);
        let has_period = (rules.timetable.as_ref()).is_some_and(|own| own.schedule.has_period());
        StateSearch {
            walkable: &self.walkable,
            units,
            plain: units,
            rules,
            budget: Budget::default(),
            // Only a period could keep a search that ignores the fire from ending.
            limit: self
                .query
                .until
                .filter(|_| has_period)
                .map_or(f64::INFINITY, |until| units.last_count(until)),
            past_fire: None,
            workers: &self.workers,
        }
    }
}
