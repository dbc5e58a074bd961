//! Queries whose walker has a state: a heading, keys, waypoints or a time. `docs/state.md` gives their meaning.

mod distances;
mod estimate;
mod legs;
mod options;
mod search;
mod turns;

use options::MOST_NAMES;
pub(super) use options::{StateOptions, door_and_schedule_options, state_options};
pub(super) use search::StateSearch;

use super::options::Settings;
use super::places::is_breakable;
use crate::engine::state::{Footprint, Headings, Outline, Poses, StateRules, Timetable};
use crate::engine::trace::Path;
use crate::error::{LARGEST, check_range};
use crate::hashing::slot;
use crate::memory::{ItemList, push};
use crate::plan::Units;
use crate::workers::Workers;
use crate::{Cell, Error, Grid, Result};

const MOST_VISITS: usize = 16;
const MOST_VIA: usize = u16::MAX as usize;

/// [`StateOptions`] that have been checked against a map, and put in the units of a search.
#[derive(Clone, Debug, Default)]
pub(super) struct StateProblem {
    pub rules: StateRules,
    /// The name of each key, by its bit.
    names: Vec<String>,
    pub delay: f64,
}

impl StateProblem {
    /// `walkable` is the map as the walker sees it, and `breaks` says whether a waypoint may be a wall.
    pub fn new(
        options: &StateOptions,
        settings: &Settings,
        (walkable, units): (&Grid, &Units),
        breaks: u64,
    ) -> Result<Self> {
        check_range("turn_cost", options.turn_cost.unwrap_or(0.0), 0.0, LARGEST)?;
        check_range("delay", options.delay, 0.0, LARGEST)?;
        let (mut problem, workers) = (Self::default(), settings.workers()?);
        problem.delay = options.delay;
        problem.rules.headings = headings(options, settings.grid, units, &workers)?;
        problem.add_locks(options, settings, walkable, &workers)?;
        let place = |cell| match is_breakable(walkable, cell, breaks) {
            true => Ok(cell),
            false => settings.place(walkable, "waypoint", cell),
        };
        let rules = &mut problem.rules;
        rules.via = waypoints("via", &options.via, MOST_VIA, place)?;
        rules.visit = waypoints("visit", &options.visit, MOST_VISITS, place)?;
        for (number, &cell) in rules.visit.iter().enumerate() {
            slot(&mut rules.marks, cell)?.visits |= 1 << number;
        }
        if let Some(schedule) = &options.schedule {
            schedule.check_on_map(settings.grid)?;
            rules.timetable = Some(Timetable {
                schedule: schedule.clone(),
                origin: options.delay,
                linger: if options.stay { f64::INFINITY } else { 0.0 },
            });
        }
        Ok(problem)
    }

    fn add_locks(
        &mut self,
        options: &StateOptions,
        settings: &Settings,
        walkable: &Grid,
        workers: &Workers,
    ) -> Result<()> {
        if options.locks.len() > MOST_NAMES {
            let complaint = format!(" may have {MOST_NAMES} names at most; leave some out");
            return Err(Error::in_option("keys", "and ").naming("doors", complaint));
        }
        let (rules, grid) = (&mut self.rules, settings.priced()?);
        for (number, lock) in options.locks.iter().enumerate() {
            let bit = 1 << number;
            // A wide walker may have no room in a cell, which is no fault of the key or the door there.
            workers.for_all(lock.keys.get()?.iter(), |&cell| {
                let cell = settings.snap(walkable, cell)?;
                grid.check_open("key", cell)?;
                slot(&mut rules.marks, cell)?.keys |= bit;
                rules.keys |= bit;
                Ok(())
            })?;
            workers.for_all(lock.doors.get()?.iter(), |&cell| {
                grid.check_open("door", cell)?;
                slot(&mut rules.marks, cell)?.doors |= bit;
                rules.doors |= bit;
                Ok(())
            })?;
            self.names.push(lock.name.clone());
        }
        Ok(())
    }

    /// Whether the best move from a cell can depend on more than the waypoints that were passed in order.
    pub fn needs_labels(&self) -> bool {
        let rules = &self.rules;
        rules.headings.is_some()
            || rules.doors != 0
            || !rules.visit.is_empty()
            || rules.timetable.is_some()
    }

    /// Refuses places of which the walker's footprint fits in none. `end` is 0 where it starts, and 1 where it ends.
    pub fn check_room(
        &self,
        grid: &Grid,
        (role, end): (&str, usize),
        cells: &mut dyn Iterator<Item = Cell>,
    ) -> Result<()> {
        let Some(headings) = &self.rules.headings else {
            return Ok(());
        };
        let Some(footprint) = &headings.footprint else {
            return Ok(());
        };
        let (mut poses, wanted, mut first) = (
            Poses::new(grid.terrain(), footprint)?,
            headings.ends[end],
            None,
        );
        for cell in cells {
            first.get_or_insert(cell);
            for heading in 0..headings.all.len() as u8 {
                if wanted.is_none_or(|wanted| wanted == heading) && poses.fits(cell, heading)? {
                    return Ok(());
                }
            }
        }
        let Some(cell) = first else { return Ok(()) };
        let name = grid.terrain().layout.name(cell);
        let error = grid.bad_place(
            cell,
            format!("the {role} {name} is too near a wall for the "),
        );
        Err(match wanted {
            Some(_) => (error.naming("footprint", " at this "))
                .naming(["heading", "final_heading"][end], "; move it, or turn it"),
            None => error.naming("footprint", " at any heading; move it"),
        })
    }

    /// Each key that is taken along a path, with the index of its cell there.
    pub fn keys_along(&self, path: &Path) -> (Vec<String>, Vec<usize>) {
        let (mut left, mut names, mut steps) = (self.rules.keys, Vec::new(), Vec::new());
        for (step, &cell) in path.cells.iter().enumerate() {
            if left == 0 {
                break;
            }
            let taken = self.rules.marks(cell).keys & left;
            for number in crate::graph::ones(taken.into()) {
                names.push(self.names[number].clone());
                steps.push(step);
            }
            left &= !taken;
        }
        (names, steps)
    }
}

fn headings(
    options: &StateOptions,
    grid: &Grid,
    units: &Units,
    workers: &Workers,
) -> Result<Option<Headings>> {
    let Some(mut headings) = options.bare_headings(grid, &units.metric) else {
        return Ok(None);
    };
    for turn in &mut headings.turns {
        *turn = units.count(*turn);
    }
    for (end, option) in ["heading", "final_heading"].into_iter().enumerate() {
        let number = options.headings[end].map(|given| headings.number(option, given));
        headings.ends[end] = number.transpose()?;
    }
    if let Some(corners) = &options.footprint {
        let periods = grid.terrain().layout.periods();
        let (sides, wraps) = (
            grid.cell_size().into(),
            periods.map(|period| period.is_some()),
        );
        let outline = Outline::new(corners.get()?, sides, headings.hex())?;
        headings.footprint = Some(Footprint::new(
            &outline,
            &headings,
            (sides, wraps),
            workers,
        )?);
    }
    Ok(Some(headings))
}

fn waypoints(
    option: &'static str,
    given: &Option<ItemList<Cell>>,
    most: usize,
    place: impl Fn(Cell) -> Result<Cell>,
) -> Result<Vec<Cell>> {
    let mut placed = Vec::new();
    if let Some(given) = given {
        let count = given.get()?.len();
        if count > most {
            let complaint = format!("may have {most} cells at most, not {count}; leave some out");
            return Err(Error::in_option(option, complaint));
        }
        (given.get()?.iter()).try_for_each(|&cell| push(&mut placed, place(cell)?))?;
    }
    Ok(placed)
}
