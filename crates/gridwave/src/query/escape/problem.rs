//! The three waves of an escape: the fire, the slack back from the exits, and the walker.

use std::borrow::Cow;

use super::backward::Backward;
use super::check::check_options;
use super::clock::Clock;
use super::{Escape, Outcome, Slack};
use crate::engine::kernel::FireRule;
use crate::engine::tiles::{Attempt, Halt, Rule, TileLane, TileValues};
use crate::engine::{LayerSeeds, Wave};
use crate::graph::{BudgetMove, Graph, Metric};
use crate::memory::{ItemList, reserve, zeroed};
use crate::query::options::missing;
use crate::query::planner::{self, Job, Solver};
use crate::query::search::{Found, RouteSearch, Want, stage};
use crate::workers::Workers;
use crate::{Cell, Grid, Result, Route, TOLERANCE};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asked {
    Time,
    Outcome,
    Slack,
    Both,
}

/// An escape query that has been checked.
pub(super) struct EscapeProblem<'a> {
    pub query: &'a Escape<'a>,
    pub walkable: Cow<'a, Grid>,
    /// The exits, or the border cells that the walker can be in.
    pub ends: ItemList<Cell>,
    pub clock: Clock,
    pub workers: Workers<'a>,
}

impl<'a> EscapeProblem<'a> {
    pub fn new(query: &'a Escape<'a>) -> Result<Self> {
        let (settings, grid) = (&query.settings, query.settings.grid);
        check_options(query)?;
        let (clock, workers, walkable) = (
            Clock::new(query)?,
            settings.workers()?,
            settings.walkable()?,
        );
        if let Some(start) = query.start {
            settings.check_place(&walkable, "start", start)?;
        }
        for &fire in query.fires.get()?.iter() {
            grid.check_open("fire", fire)?;
        }
        let ends = match &query.exits {
            Some(exits) => settings
                .check_ends(&walkable, "exit", exits.get()?, query.breaks)
                .map(|()| exits.clone())?,
            None => {
                let passable = |&cell: &Cell| {
                    walkable.is_open(cell) || query.breaks > 0 && !walkable.is_solid(cell)
                };
                ItemList::new(grid.terrain().layout.border().filter(passable))
            }
        };
        Ok(Self {
            query,
            walkable,
            ends,
            clock,
            workers,
        })
    }

    fn graph(&self, metric: Metric) -> Graph<'_> {
        Graph::new(self.walkable.terrain(), metric)
    }

    fn solve<R>(&self, only_time: bool, attempt: impl FnMut(Solver) -> Attempt<R>) -> Result<R> {
        let (query, clock) = (self.query, &self.clock);
        let same_walls = matches!(self.walkable, Cow::Borrowed(_));
        let fire_keeps_up = clock.fire.vertical.enter <= clock.walker.vertical.enter;
        let job = Job::Escape {
            breaks: query.breaks,
            decided_at_the_exits: only_time && !query.safest && same_walls && fire_keeps_up,
        };
        planner::solve(job, &self.graph(clock.walker), clock.ticks, attempt)
    }

    /// The part that was not asked for is empty.
    pub fn run(&self, asked: Asked) -> Result<(Outcome, Slack)> {
        let start = match asked {
            Asked::Slack => None,
            _ => Some(self.query.start.ok_or_else(|| missing("start"))?),
        };
        self.solve(asked == Asked::Time, |solver| match (solver, start) {
            (Solver::IntegerTiles, _) => self.run_in::<u16>(asked, start),
            (Solver::TwoFields, Some(start)) => {
                Ok((self.time_from_fields(start)?, self.no_slack()))
            }
            _ => self.run_in::<f64>(asked, start),
        })
    }

    fn no_slack(&self) -> Slack {
        Slack::new(self.walkable.terrain().layout, Vec::new(), 0.0)
    }

    /// When a walker is out who reaches an end after `count`.
    pub(super) fn time_out(&self, count: f64) -> f64 {
        let step_off = match self.query.exits {
            None => self.clock.walker.vertical.length(),
            Some(_) => 0.0,
        };
        self.query.delay + self.clock.time(count + step_off)
    }

    pub fn fire_times(&self) -> Result<Vec<f64>> {
        self.solve(false, |solver| match solver {
            Solver::IntegerTiles => self.fire_times_in::<u16>(),
            _ => self.fire_times_in::<f64>(),
        })
    }

    fn fire_times_in<T: TileLane>(&self) -> Attempt<Vec<f64>> {
        let fire = self.spread_fire::<T>()?;
        let mut times = zeroed(fire.layout.cells())?;
        fire.write(&self.workers, &mut times, &self.clock)?;
        Ok(times)
    }

    fn run_in<T: TileLane>(&self, asked: Asked, start: Option<Cell>) -> Attempt<(Outcome, Slack)> {
        let (query, clock) = (self.query, &self.clock);
        self.workers.begin_stage(0.0, 0.3);
        let fire = self.spread_fire::<T>()?;
        let latest = fire.largest(&self.workers, f64::INFINITY).unwrap_or(0.0);
        let (tie, needed) = (latest.abs() * TOLERANCE, clock.needed(query.delay, latest));

        let (mut outcome, mut slack) = (Outcome::empty(), self.no_slack());
        // In whole ticks the walker's own wave cannot disagree with the slack, so a time needs none.
        let mut start_slack = f64::INFINITY;
        if asked != Asked::Time || !clock.ticks || query.safest {
            let backward = self.spread_slack(&fire, latest)?;
            if matches!(asked, Asked::Slack | Asked::Both) {
                let mut values = zeroed(fire.layout.cells())?;
                (backward.values).write(&self.workers, &mut values, &backward)?;
                slack = Slack::new(fire.layout, values, clock.time(needed));
            }
            if let Some(start) = start {
                start_slack = backward.slack_at(start);
                outcome.slack = clock.time(start_slack);
            }
        }
        if let Some(start) = start.filter(|_| clock.time(start_slack) > clock.time(needed)) {
            self.workers.begin_stage(0.7, 1.0);
            let want = if asked == Asked::Time {
                Want::Cost
            } else {
                Want::Route
            };
            let walk = |margin| self.walk(&fire, start, margin, want);
            let found = match clock.ticks {
                true if query.safest => walk(start_slack - 0.5)?,
                true => walk(needed)?,
                false => self.walk_despite_rounding(walk, start_slack, needed, tie)?,
            };
            self.describe(found, &mut outcome)?;
        }
        Ok((outcome, slack))
    }

    /// Sums round differently forward and backward. The slack has decided, so the walk must be
    /// allowed whatever that difference is.
    fn walk_despite_rounding(
        &self,
        walk: impl Fn(f64) -> Attempt<Found>,
        slack: f64,
        needed: f64,
        tie: f64,
    ) -> Attempt<Found> {
        let margin = if self.query.safest {
            needed.max(slack - tie)
        } else {
            needed
        };
        let mut rounding = (tie * 1e-4).max(f64::MIN_POSITIVE);
        loop {
            let found = walk(margin.min(slack - rounding))?;
            if found.cost().is_some() || !rounding.is_finite() {
                return Ok(found);
            }
            rounding *= 100.0;
        }
    }

    fn spread_fire<T: TileLane>(&self) -> Attempt<TileValues<T>> {
        let graph = Graph::new(self.query.settings.grid.terrain(), self.clock.fire);
        let mut wave = Wave::new(Rule::new(graph), &self.workers)?;
        for &fire in self.query.fires.get()?.iter() {
            wave.seed(fire, 0.0);
        }
        wave.settle()?;
        if let Some(times) = self.query.arrival {
            wave.overlay(times)?;
        }
        Ok(wave.values)
    }

    /// Spreads the slack back from the ends.
    fn spread_slack<'f, T: TileLane>(
        &'f self,
        fire: &'f TileValues<T>,
        latest: f64,
    ) -> Attempt<Backward<'f, T>> {
        let (top, out) = if T::IS_INTEGER {
            (latest, 0.0)
        } else {
            (0.0, f64::NEG_INFINITY)
        };
        if top > T::ROOM.into() {
            return Err(Halt::Outgrown);
        }
        let rule = Rule::new(self.graph(self.clock.walker.reversed()));
        let mut wave = Wave::new(rule.with_fire(fire, FireRule::Floor { top }), &self.workers)?;
        let (mut seeds, breaks) = (LayerSeeds::default(), self.query.breaks);
        for layer in 0..=breaks {
            let [from, to] = [layer, layer + 1].map(|layer| 0.3 + 0.4 * stage(layer, breaks));
            self.workers.begin_stage(from, to);
            if layer > 0 && !wave.spend(BudgetMove::FREE_BREAK, &mut seeds)? && layer > 1 {
                break;
            }
            for &end in self.ends.get()?.iter() {
                // An exit in a wall takes one break.
                if u64::from(!self.walkable.is_open(end)) == layer {
                    wave.seed(end, out);
                }
            }
            wave.settle()?;
        }
        Ok(Backward {
            values: wave.values,
            fire,
            top,
            walls: &self.walkable.terrain().walls,
            clock: &self.clock,
        })
    }

    /// The quickest way out that stays more than `margin` ahead of the fire.
    fn walk<T: TileLane>(
        &self,
        fire: &TileValues<T>,
        start: Cell,
        margin: f64,
        want: Want,
    ) -> Attempt<Found> {
        let goals = self.ends.get()?;
        if goals.is_empty() {
            return Ok(Found::default());
        }
        // An infinite margin still leaves the cells that never burn.
        let margin = margin.min(f64::MAX);
        let rule = Rule::new(self.graph(self.clock.walker));
        let search = RouteSearch {
            start,
            goals,
            spend: BudgetMove::FREE_BREAK,
            budget: self.query.breaks,
            want,
            // Threads can change whether the fire outgrew 16 bits, and must not change the route.
            keep_ties: true,
        };
        search.run(
            rule.with_fire(fire, FireRule::Before { margin }),
            &self.workers,
        )
    }

    fn describe(&self, found: Found, outcome: &mut Outcome) -> Result<()> {
        let (query, clock, cells) = (self.query, &self.clock, &found.path.cells);
        outcome.time = found.cost().map(|count| self.time_out(count));
        if cells.is_empty() {
            return Ok(());
        }
        reserve(&mut outcome.times, cells.len())?;
        let (timed, priced) = (
            self.graph(clock.walker),
            self.graph(query.settings.metric()?),
        );
        let counts = timed.along(cells.iter().copied());
        (outcome.times).extend(counts.map(|count| query.delay + clock.time(count)));
        let cost = match priced.metric.uniform() {
            Some(length) => (cells.len() - 1) as f64 * length,
            None => priced.along(cells.iter().copied()).last().unwrap_or(0.0),
        };
        outcome.route = Some(Route::new(found.path, cost)?);
        Ok(())
    }
}
