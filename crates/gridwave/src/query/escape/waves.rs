//! The three waves of an escape: the fire, the slack back from the exits, and the walker.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use super::backward::Backward;
use super::problem::{EscapeProblem, Parts};
use super::ties::{Timing, close_slacks};
use super::{Outcome, Slack};
use crate::engine::kernel::FireRule;
use crate::engine::tiles::{Attempt, Halt, Rule, TileLane, TileValues};
use crate::engine::{BudgetLevels, Wave};
use crate::graph::Budget;
use crate::memory::zeroed;
use crate::query::search::{Answer, FEW_LEVELS, RouteSearch, Solution};
use crate::{Cell, Link, Result};

/// When each cell burns, in the clock's counts.
pub(super) struct Fire<'a, T: TileLane> {
    pub problem: &'a EscapeProblem<'a>,
    pub times: TileValues<T>,
    /// The latest of all times, and of those that the fire took to spread.
    pub latest: f64,
    pub spread_for: f64,
}

impl<'a, T: TileLane> Fire<'a, T> {
    pub fn spread(problem: &'a EscapeProblem) -> Attempt<Self> {
        let (query, workers) = (problem.query, &problem.workers);
        workers.begin_stage(0.0, 0.3);
        let (graph, priced) = (
            query.settings.grid.graph(problem.clock.fire),
            query.settings.priced()?,
        );
        let mut wave = Wave::new(Rule::new(graph), workers)?;
        wave.seed_all(problem.fires.iter().copied())?;
        wave.settle()?;
        let largest = |wave: &Wave<T>| wave.values.largest(workers, f64::INFINITY).unwrap_or(0.0);
        let last = largest(&wave);
        let first = (problem.fires.iter()).fold(last, |first, fire| first.min(fire.1));
        let latest = match query.arrival {
            Some(times) => {
                wave.overlay(times)?;
                // A table of costs can open cells to the walker that are walls to the fire.
                if let Cow::Owned(priced) = &priced {
                    wave.rule.graph = priced.graph(problem.clock.fire);
                    wave.overlay(times)?;
                }
                largest(&wave)
            }
            None => last,
        };
        Ok(Self {
            problem,
            times: wave.values,
            latest,
            spread_for: last - first,
        })
    }

    pub fn into_times(self) -> Result<Vec<f64>> {
        let mut times = zeroed(self.times.layout.cells())?;
        (self.times).write(&self.problem.workers, &mut times, &self.problem.clock)?;
        Ok(times)
    }

    /// The part that was not asked for is empty.
    pub fn race(&self, asked: Parts, start: Option<Cell>) -> Attempt<(Outcome, Slack)> {
        let (problem, clock, query) = (self.problem, &self.problem.clock, self.problem.query);
        let (mut outcome, needed) = (Outcome::empty(), clock.time(clock.needed(query.delay)));
        // In whole ticks the walker's own wave cannot disagree with the slack, so a time needs none.
        let (mut start_slack, mut slacks, mut has_close) = (f64::INFINITY, Vec::new(), false);
        if asked != Parts::Time || !clock.ticks || query.safest {
            let top = match T::IS_INTEGER {
                true => self.latest + self.headroom().unwrap_or(0.0),
                false => 0.0,
            };
            let backward = self.spread_slack(Timing::exact(top))?;
            if matches!(asked, Parts::Slack | Parts::Both) {
                slacks = zeroed(self.times.layout.cells())?;
                (backward.values).write(&problem.workers, &mut slacks, &backward)?;
                has_close = backward.has_close.load(Ordering::Relaxed);
            }
            start_slack = start.map_or(start_slack, |start| backward.slack_at(start));
        }
        if !clock.ticks {
            let doubted = if has_close { &mut slacks[..] } else { &mut [] };
            let cells = self.times.layout.all_cells().zip(doubted);
            self.settle_ties(cells.chain(start.zip(Some(&mut start_slack))))?;
        }
        outcome.slack = clock.time(start_slack);
        if let Some(start) = start.filter(|_| outcome.slack > needed) {
            // Without ticks the search uses a shifted `Timing`, so the true time must be added up along the route.
            let only_time = asked == Parts::Time && clock.ticks;
            let want = if only_time {
                Answer::Cost
            } else {
                Answer::Route
            };
            problem.describe(self.walk(start, start_slack, want)?, &mut outcome)?;
        }
        Ok((outcome, Slack::new(self.times.layout, slacks, needed)))
    }

    /// Lowers each slack that ties with the delay to the delay. Only a close one needs a second wave.
    fn settle_ties<'s>(&self, slacks: impl Iterator<Item = (Cell, &'s mut f64)>) -> Attempt<()> {
        let delay = self.problem.query.delay;
        let [low, high] = close_slacks(delay, self.latest);
        let mut close = slacks.filter(|(_, slack)| low < **slack && **slack <= high);
        if let Some(first) = close.next() {
            let wary = self.spread_slack(Timing::losing_ties(delay, self.spread_for))?;
            for (cell, slack) in std::iter::once(first).chain(close) {
                if wary.values.get(cell) >= 0.0 {
                    *slack = delay;
                }
            }
        }
        Ok(())
    }

    /// Whole lanes start the exits at 0, so a way out that meets no fire holds its own length, and any other holds at
    /// least this. None is needed if the fire goes wherever the walker can: a way from a cell that never burns then
    /// meets no fire.
    fn headroom(&self) -> Option<f64> {
        let (query, room) = (self.problem.query, T::ROOM.into());
        let is_mutual = |link: &Link| link.carries_fire() && !link.is_one_way();
        let follows = query.breaks == 0 && query.settings.grid.links().iter().all(is_mutual);
        (T::IS_INTEGER && !follows).then(|| ((room - self.latest) / 2.0).floor().max(0.0))
    }

    /// Spreads the slack back from the exits. A wave finds least values, so each holds the departure time minus the
    /// slack.
    fn spread_slack(&self, timing: Timing) -> Attempt<Backward<'_, T>> {
        let (problem, top, breaks) = (self.problem, timing.departure, self.problem.query.breaks);
        if top > T::ROOM.into() {
            return Err(Halt::Overflow);
        }
        let graph = problem.graph(timing.apply(problem.clock.walker).reversed());
        let rule = Rule::new(graph).with_fire(&self.times, FireRule::Floor { top });
        let mut wave = Wave::new(rule, &problem.workers)?;
        let out = if T::IS_INTEGER {
            0.0
        } else {
            f64::NEG_INFINITY
        };
        let walls = graph.terrain.layout.cells() - graph.terrain.open_count;
        let unlimited = breaks > FEW_LEVELS && breaks >= walls as u64;
        let seed_ends = |wave: &mut Wave<T>, level: u64| {
            // An exit in a wall takes one break.
            let is_due =
                |&end: &Cell| unlimited || u64::from(!problem.walkable.is_open(end)) == level;
            let due = problem.ends.iter().copied().filter(is_due);
            wave.seed_all(due.map(|end| (end, out)))
        };
        let headroom = self.headroom();
        let longest_move = (graph.link_moves().filter(|_| headroom.is_some()))
            .map(|link| graph.after(0.0, &link))
            .fold(graph.metric.vertical.enter, f64::max);
        // A way without fire that outgrew the headroom would pass for one with fire.
        let check_headroom = |wave: &Wave<T>| {
            let Some(room) = headroom else { return Ok(()) };
            let longest = wave.values.largest(&problem.workers, room - 1.0);
            match longest.unwrap_or(0.0) + longest_move < room {
                true => Ok(()),
                false => Err(Halt::Overflow),
            }
        };
        if unlimited {
            problem.workers.begin_stage(0.3, 0.7);
            seed_ends(&mut wave, 0)?;
            wave.settle_spending(self.budget().only().0)?;
            check_headroom(&wave)?;
        } else {
            let mut levels = BudgetLevels::new(self.budget());
            levels.progress = Some((0.3, 0.7));
            while levels
                .seed_and_settle_next(&mut wave, &seed_ends)?
                .is_some()
            {
                check_headroom(&wave)?;
            }
        }
        Ok(Backward {
            values: wave.values,
            fire: &self.times,
            top,
            unhurried_below: headroom.map_or(T::NEVER, T::from_f64),
            walls: &graph.terrain.walls,
            clock: &problem.clock,
            close: close_slacks(problem.query.delay, self.latest),
            has_close: false.into(),
        })
    }

    fn budget(&self) -> Budget {
        let breaks = self.problem.query.breaks;
        Budget {
            breaks,
            ..Budget::default()
        }
    }

    /// The way out for a walker whose slack is enough.
    fn walk(&self, start: Cell, slack: f64, want: Answer) -> Attempt<Solution> {
        let (query, clock) = (self.problem.query, &self.problem.clock);
        self.problem.workers.begin_stage(0.7, 1.0);
        if clock.ticks {
            let departure = if query.safest {
                slack - 0.5
            } else {
                clock.needed(query.delay)
            };
            return self.walk_at(Timing::exact(departure), start, want);
        }
        let first = Timing::losing_ties(query.delay, self.spread_for);
        let last = Timing::winning_ties(slack, self.spread_for);
        let timing = if query.safest && last.departure > first.departure {
            last
        } else {
            first
        };
        // The slack, which was summed backward, has already decided that the walker escapes. A forward sum rounds
        // differently, so the search is eased until it agrees.
        let mut found = Solution::default();
        for rounding in [0.0, 1e-15, 1e-13, 1e-11, 1e-9, 1e-7] {
            found = self.walk_at(timing.eased(rounding), start, want)?;
            if found.cost().is_some() {
                break;
            }
        }
        debug_assert!(found.cost().is_some());
        Ok(found)
    }

    /// The quickest way out that stays strictly ahead of the fire.
    fn walk_at(&self, timing: Timing, start: Cell, want: Answer) -> Attempt<Solution> {
        let (problem, goals) = (self.problem, &self.problem.ends);
        if goals.is_empty() {
            return Ok(Solution::default());
        }
        // An infinite margin still leaves the cells that never burn.
        let margin = timing.departure.min(f64::MAX);
        let rule = Rule::new(problem.graph(timing.apply(problem.clock.walker)));
        let search = RouteSearch {
            budget: self.budget(),
            want,
            // Threads can change whether the fire outgrew 16 bits, and must not change the route.
            keep_ties: true,
            ..RouteSearch::leg(start, goals)
        };
        search.by_levels(
            rule.with_fire(&self.times, FireRule::Before { margin }),
            &problem.workers,
        )
    }
}
