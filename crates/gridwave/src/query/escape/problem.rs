//! An escape query, checked, and given to a solver.

use std::borrow::Cow;
use std::sync::Arc;

use super::check::check_options;
use super::clock::Clock;
use super::waves::Fire;
use super::{Escape, Outcome, Slack};
use crate::graph::{Graph, Metric};
use crate::memory::{ItemList, collect, copied};
use crate::plan::{Features, Job, Plan, Solver, Units};
use crate::query::options::missing;
use crate::query::places::is_breakable;
use crate::query::search::Solution;
use crate::query::state::StateProblem;
use crate::workers::Workers;
use crate::{Cell, Edit, Error, Grid, Result, Route, Wrap};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parts {
    Time,
    Outcome,
    Slack,
    Both,
}

/// An escape query that has been checked.
pub(super) struct EscapeProblem<'a> {
    pub query: &'a Escape<'a>,
    start: Option<Cell>,
    pub fires: Arc<Vec<(Cell, f64)>>,
    pub walkable: Cow<'a, Grid>,
    /// The exits, or the border cells that the walker can be in.
    pub ends: Arc<Vec<Cell>>,
    pub clock: Clock,
    pub workers: Workers<'a>,
    state: Option<StateProblem>,
}

impl<'a> EscapeProblem<'a> {
    pub fn new(query: &'a Escape<'a>) -> Result<Self> {
        let (mut settings, grid) = (query.settings.clone(), query.settings.grid);
        check_options(query)?;
        settings.options.shun_gaps(query.min_gap)?;
        let clock = Clock::new(query, &settings)?;
        let workers = settings.workers()?;
        let mut walkable = settings.walkable()?;
        let place_start = |start| settings.place(&walkable, "start", start);
        let start = query.start.map(place_start).transpose()?;
        let fires = settings.place_all(query.fires.get()?, &workers, |(fire, time)| {
            Ok((settings.place(grid, "fire", fire)?, time))
        })?;
        let mut ends = match &query.exits {
            Some(exits) if exits.get()?.is_empty() => return Err(missing("exit")),
            Some(exits) => {
                settings.place_all(exits.get()?, &workers, |exit| {
                    match is_breakable(&walkable, exit, query.breaks) {
                        true => Ok(exit),
                        false => settings.place(&walkable, "exit", exit),
                    }
                })?
            }
            None => {
                let passable = |&cell: &Cell| {
                    walkable.is_open(cell) || is_breakable(&walkable, cell, query.breaks)
                };
                // A square walker is named by its top left cell.
                let trim = settings.options.side().unwrap_or(1) - 1;
                let border = grid.terrain().layout.border(trim);
                Arc::clone(ItemList::new(border.filter(passable)).get()?)
            }
        };
        let gaps = grid.gaps(query.min_gap)?;
        if !gaps.is_empty() {
            let shut = walkable.to_mut();
            shut.edit(gaps.into_iter().map(|cell| (cell, Edit::Wall)))?;
            Arc::make_mut(&mut ends)
                .retain(|&end| shut.is_open(end) || is_breakable(shut, end, query.breaks));
            if let Some(start) = start.filter(|&start| !shut.is_open(start)) {
                let name = grid.terrain().layout.name(start);
                let message = format!("the start {name} is in a narrow gap; move it, or lower ");
                return Err(grid.bad_place(start, message).naming("min_gap", ""));
            }
        }
        if walkable.has_rules() {
            walkable = Cow::Owned(walkable.toward(&ends)?.into_owned());
        }
        let check = |options| {
            let units = Units::floats(clock.walker);
            let mut state = StateProblem::new(options, &settings, (&walkable, &units), 0)?;
            if let Some(timetable) = &mut state.rules.timetable {
                (timetable.origin, timetable.linger) = (query.delay, step_off(query, &clock));
            }
            Ok(state)
        };
        Ok(Self {
            state: query.state.as_deref().map(check).transpose()?,
            query,
            start,
            fires,
            walkable,
            ends,
            clock,
            workers,
        })
    }

    pub fn graph(&self, metric: Metric) -> Graph<'_> {
        self.walkable.graph(metric)
    }

    pub fn plan(&self, only_time: bool) -> Plan {
        match &self.state {
            Some(state) => self.state_search(&state.rules).plan(true),
            None => self.plan_of_waves(only_time),
        }
    }

    fn plan_of_waves(&self, only_time: bool) -> Plan {
        let (query, clock) = (self.query, &self.clock);
        let same_walls = matches!(self.walkable, Cow::Borrowed(_));
        let fire_keeps_up = clock.fire.vertical.enter <= clock.walker.vertical.enter;
        let job = Job::Escape {
            breaks: query.breaks,
            decided_at_the_exits: only_time && !query.safest && same_walls && fire_keeps_up,
        };
        let graph = self.graph(clock.walker);
        Plan::new(job, &graph, clock.ticks, &self.workers.tuning)
    }

    pub fn check_exits(&self) -> Result<()> {
        if self.query.exits.is_none() && self.walkable.is_stack() {
            let complaint = "must be given for a stack, where the edge of a layer is no way out";
            return Err(Error::in_option("exits", complaint));
        } else if self.query.exits.is_none() && self.walkable.wrap() == Some(Wrap::Both) {
            return Err(Error::in_option(
                "exits",
                "must be given for a map that wraps both ways, and so has no edge",
            ));
        }
        Ok(())
    }

    /// The part that was not asked for is empty.
    pub fn run(&self, asked: Parts) -> Result<(Outcome, Slack)> {
        let start = match asked {
            Parts::Slack => None,
            _ => Some(self.start.ok_or_else(|| missing("start"))?),
        };
        self.check_exits()?;
        if let Some(state) = &self.state {
            let wants_map = Features::SLACK_MAP.when(matches!(asked, Parts::Slack | Parts::Both));
            (self.query.settings).check(self.query.state_features() | wants_map)?;
            let race = |_| Ok(Fire::<f64>::spread(self)?.race_with_state(state, asked, start)?);
            return self.plan_of_waves(false).run(race);
        }
        self.plan(asked == Parts::Time)
            .run(|solver| match (solver, start) {
                (Solver::Tiles16, _) => Fire::<u16>::spread(self)?.race(asked, start),
                (Solver::TwoFields, Some(start)) => Ok((
                    self.time_from_fields(start)?,
                    Slack::new(self.walkable.terrain().layout, Vec::new(), 0.0),
                )),
                _ => Fire::<f64>::spread(self)?.race(asked, start),
            })
    }

    /// When a walker is out who reaches an end after `count`.
    pub(super) fn time_out(&self, count: f64) -> f64 {
        self.query.delay + self.clock.time(count + step_off(self.query, &self.clock))
    }

    pub fn fire_times(&self) -> Result<Vec<f64>> {
        self.plan_of_waves(false).run(|solver| match solver {
            Solver::Tiles16 => Ok(Fire::<u16>::spread(self)?.into_times()?),
            _ => Ok(Fire::<f64>::spread(self)?.into_times()?),
        })
    }

    pub fn describe(&self, found: Solution, outcome: &mut Outcome) -> Result<()> {
        let (query, clock) = (self.query, &self.clock);
        if found.path.cells.is_empty() {
            outcome.time = found.cost().map(|count| self.time_out(count));
            return Ok(());
        }
        let mut path = found.path;
        if path.times.is_empty() {
            path.times = collect(path.values(&self.graph(clock.walker)))?;
        }
        let moving = path.times[path.times.len() - 1] - path.waits.iter().sum::<f64>();
        outcome.time = path.times.last().map(|&count| self.time_out(count));
        (path.times.iter_mut()).for_each(|count| *count = query.delay + clock.time(*count));
        outcome.times = copied(&path.times)?;
        let priced = self.graph(query.settings.metric(Features::NONE)?);
        let cost = match priced.metric.uniform() {
            _ if self.state.is_some() => (moving * query.pace()).max(0.0),
            Some(length) if priced.terrain.links.is_empty() => {
                (path.cells.len() - 1) as f64 * length
            }
            _ => path.values(&priced).last().unwrap_or(0.0),
        };
        outcome.route = Some(Route::new(path, cost)?);
        Ok(())
    }
}

/// How long the walker takes to get out from an end, in the clock's counts.
fn step_off(query: &Escape, clock: &Clock) -> f64 {
    match query.exits {
        None => clock.walker.vertical.length(),
        Some(_) => 0.0,
    }
}
