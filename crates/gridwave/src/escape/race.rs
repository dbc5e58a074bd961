//! The three waves of an escape: the fire, the slack back from the exits, and the walker.

use std::borrow::Cow;

use super::backward::Backward;
use super::check::check_options;
use super::clock::Clock;
use super::{Escape, Outcome, Slack};
use crate::engine::{
    Crew, Findings, Gate, Halt, Lane, Rule, Run, Search, Sheet, Spend, Staging, Want, Wave,
    narrow_or_wide, stage,
};
use crate::memory::{Gathered, reserve, zeroed};
use crate::settings::missing;
use crate::{Cell, Grid, Result, Route, TOLERANCE, Travel};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asked {
    Time,
    Outcome,
    Slack,
    Both,
}

/// An escape query that has been checked.
pub(super) struct Race<'a> {
    pub query: &'a Escape<'a>,
    pub walkable: Cow<'a, Grid>,
    /// The exits, or the border cells that the walker can be in.
    pub ends: Gathered<Cell>,
    pub clock: Clock,
    pub crew: Crew<'a>,
}

impl<'a> Race<'a> {
    pub fn new(query: &'a Escape<'a>) -> Result<Self> {
        let (settings, grid) = (&query.settings, query.settings.grid);
        check_options(query)?;
        let (clock, crew, walkable) = (Clock::new(query)?, settings.crew()?, settings.walkable()?);
        query.start.map_or(Ok(()), |start| {
            settings.check_place(&walkable, "start", start)
        })?;
        query
            .fires
            .get()?
            .iter()
            .try_for_each(|&fire| grid.check_open("fire", fire))?;
        let ends = match &query.exits {
            Some(exits) => settings
                .check_ends(&walkable, "exit", exits.get()?, query.breaks)
                .map(|()| exits.clone())?,
            None => {
                let passable = |&cell: &Cell| {
                    walkable.is_open(cell) || query.breaks > 0 && !walkable.is_solid(cell)
                };
                Gathered::new(grid.terrain().layout.border().filter(passable))
            }
        };
        Ok(Self {
            query,
            walkable,
            ends,
            clock,
            crew,
        })
    }

    pub(super) fn fits_narrow_lanes(&self) -> bool {
        self.clock.ticks && self.clock.fire.corners.is_none() && self.query.breaks == 0
    }

    /// The part that was not asked for is empty.
    pub fn run(&self, asked: Asked) -> Result<(Outcome, Slack)> {
        let start = match asked {
            Asked::Slack => None,
            _ => Some(self.query.start.ok_or_else(|| missing("start"))?),
        };
        narrow_or_wide(
            self.fits_narrow_lanes(),
            || self.run_in::<u16>(asked, start),
            || match start {
                Some(start) if asked == Asked::Time && self.is_decided_at_the_exits() => {
                    Ok((self.time_from_fields(start)?, self.no_slack()))
                }
                _ => self.run_in::<f64>(asked, start),
            },
        )
    }

    fn no_slack(&self) -> Slack {
        Slack::new(self.walkable.terrain().layout, Vec::new(), 0.0)
    }

    /// When a walker is out who reaches an end after `count`.
    pub(super) fn time_out(&self, count: f64) -> f64 {
        let step_off = if self.query.exits.is_none() {
            self.clock.forward.vertical.length()
        } else {
            0.0
        };
        self.query.delay + self.clock.time(count + step_off)
    }

    pub fn fire_times(&self) -> Result<Vec<f64>> {
        narrow_or_wide(
            self.fits_narrow_lanes(),
            || self.fire_times_in::<u16>(),
            || self.fire_times_in::<f64>(),
        )
    }

    fn fire_times_in<T: Lane>(&self) -> Run<Vec<f64>> {
        let (fire, clock) = (self.spread_fire::<T>()?, &self.clock);
        let mut times = zeroed(fire.layout.cells())?;
        fire.write(&self.crew, &mut times, clock)?;
        Ok(times)
    }

    fn run_in<T: Lane>(&self, asked: Asked, start: Option<Cell>) -> Run<(Outcome, Slack)> {
        let (query, clock) = (self.query, &self.clock);
        self.crew.begin_stage(0.0, 0.3);
        let fire = self.spread_fire::<T>()?;
        let latest = fire.largest(&self.crew, f64::INFINITY).unwrap_or(0.0);
        let (tie, needed) = (latest.abs() * TOLERANCE, clock.needed(query.delay, latest));

        let (mut outcome, mut slack) = (Outcome::empty(), self.no_slack());
        // In whole ticks the walker's own wave cannot disagree with the slack, so a time needs none.
        let mut start_slack = f64::INFINITY;
        if asked != Asked::Time || !clock.ticks || query.safest {
            let backward = self.trace_back(&fire, latest)?;
            if matches!(asked, Asked::Slack | Asked::Both) {
                let mut values = zeroed(fire.layout.cells())?;
                backward.values.write(&self.crew, &mut values, &backward)?;
                slack = Slack::new(fire.layout, values, clock.time(needed));
            }
            if let Some(start) = start {
                start_slack = backward.slack_at(start);
                outcome.slack = clock.time(start_slack);
            }
        }
        let Some(start) = start.filter(|_| clock.time(start_slack) > clock.time(needed)) else {
            return Ok((outcome, slack));
        };

        self.crew.begin_stage(0.7, 1.0);
        let want = if asked == Asked::Time {
            Want::Cost
        } else {
            Want::Route
        };
        let findings = if clock.ticks {
            self.walk(
                &fire,
                start,
                if query.safest {
                    start_slack - 0.5
                } else {
                    needed
                },
                want,
            )?
        } else {
            // Sums round differently forward and backward. The slack has decided, so the walk must
            // be allowed whatever that difference is.
            let margin = if query.safest {
                needed.max(start_slack - tie)
            } else {
                needed
            };
            let mut rounding = (tie * 1e-4).max(f64::MIN_POSITIVE);
            loop {
                let findings = self.walk(&fire, start, margin.min(start_slack - rounding), want)?;
                if findings.cost().is_some() || !rounding.is_finite() {
                    break findings;
                }
                rounding *= 100.0;
            }
        };
        self.describe(findings, &mut outcome)?;
        Ok((outcome, slack))
    }

    fn spread_fire<T: Lane>(&self) -> Run<Sheet<T>> {
        let mut wave = Wave::new(
            Rule::new(self.query.settings.grid.terrain(), self.clock.fire),
            &self.crew,
        )?;
        self.query
            .fires
            .get()?
            .iter()
            .for_each(|&fire| wave.seed(fire, 0.0));
        wave.settle()?;
        if let Some(times) = self.query.arrival {
            wave.overlay(times);
        }
        Ok(wave.sheet)
    }

    fn trace_back<'f, T: Lane>(&'f self, fire: &'f Sheet<T>, latest: f64) -> Run<Backward<'f, T>> {
        let (top, out) = if T::IS_NARROW {
            (latest, 0.0)
        } else {
            (0.0, f64::NEG_INFINITY)
        };
        if top > T::ROOM.into() {
            return Err(Halt::Outgrown);
        }
        let rule = Rule {
            fire: Some((fire, Gate::Floor { top })),
            ..Rule::new(self.walkable.terrain(), self.clock.backward)
        };
        let (mut wave, mut staging, breaks) = (
            Wave::new(rule, &self.crew)?,
            Staging::default(),
            self.query.breaks,
        );
        for layer in 0..=breaks {
            self.crew.begin_stage(
                0.3 + 0.4 * stage(layer, breaks),
                0.3 + 0.4 * stage(layer + 1, breaks),
            );
            if layer > 0 && !wave.spend(Spend::Break { extra: 0.0 }, &mut staging)? && layer > 1 {
                break;
            }
            // An exit in a wall takes one break.
            let ends = self
                .ends
                .get()?
                .iter()
                .filter(|&&end| u64::from(!self.walkable.is_open(end)) == layer);
            ends.for_each(|&end| wave.seed(end, out));
            wave.settle()?;
        }
        Ok(Backward {
            values: wave.sheet,
            fire,
            top,
            walls: &self.walkable.terrain().walls,
            clock: &self.clock,
        })
    }

    /// The quickest way out that stays more than `margin` ahead of the fire.
    fn walk<T: Lane>(
        &self,
        fire: &Sheet<T>,
        start: Cell,
        margin: f64,
        want: Want,
    ) -> Run<Findings> {
        let goals = self.ends.get()?;
        if goals.is_empty() {
            return Ok(Findings::default());
        }
        // An infinite margin still leaves the cells that never burn.
        let gate = Gate::Before {
            margin: margin.min(f64::MAX),
        };
        let rule = Rule {
            fire: Some((fire, gate)),
            ..Rule::new(self.walkable.terrain(), self.clock.forward)
        };
        // Threads can change whether the fire outgrew 16 bits, and must not change the route.
        let search = Search {
            start,
            goals,
            spend: Spend::Break { extra: 0.0 },
            budget: self.query.breaks,
            want,
            keep_ties: true,
        };
        search.run(&rule, &self.crew)
    }

    fn describe(&self, findings: Findings, outcome: &mut Outcome) -> Result<()> {
        let (query, clock, terrain) = (self.query, &self.clock, self.walkable.terrain());
        let Some(count) = findings.cost() else {
            return Ok(());
        };
        outcome.time = Some(self.time_out(count));
        let cells = || findings.cells.iter().copied();
        reserve(&mut outcome.times, findings.cells.len())?;
        outcome.times.extend(
            clock
                .forward
                .along(terrain, cells())
                .map(|count| query.delay + clock.time(count)),
        );
        let metric = query.settings.metric(Travel::From)?;
        let cost = match metric.uniform() {
            Some(length) => findings
                .cells
                .len()
                .checked_sub(1)
                .map(|steps| steps as f64 * length),
            None => metric.along(terrain, cells()).last(),
        };
        outcome.route = cost.map(|cost| Route::across(&self.walkable, findings.cells, cost));
        Ok(())
    }
}
