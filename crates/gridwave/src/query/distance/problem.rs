//! A distance query, checked, and put in the units that the engine will count in.

use std::sync::Arc;

use super::{Distance, Value};
use crate::error::{check_range, short};
use crate::graph::{Graph, Stencil};
use crate::memory::extend;
use crate::plan::{Features, Job, Plan, Units};
use crate::query::options::{Options, missing};
use crate::workers::Workers;
use crate::{Cell, Error, Grid, Result, TOLERANCE, Travel};

const LARGEST_START: f64 = 1e300;

#[derive(Clone, Debug)]
pub(super) struct FieldProblem {
    /// The map with the clearance applied.
    pub grid: Grid,
    pub sources: Arc<Vec<(Cell, f64)>>,
    /// The number of each source, if some that change nothing have been left out.
    numbers: Option<Arc<Vec<usize>>>,
    /// The lowest and the highest start value, in counts.
    pub starts: (f64, f64),
    /// The moves are priced for a wave from the sources, whichever way the field is travelled.
    pub units: Units,
    /// The largest count that is reached.
    pub last: f64,
    pub options: Options,
    pub travel: Travel,
}

impl FieldProblem {
    pub fn new(query: &Distance) -> Result<Self> {
        Self::travelled(query, Travel::To)
    }

    /// `usual` is the way of travel if the query names none.
    pub fn travelled(query: &Distance, usual: Travel) -> Result<Self> {
        let (settings, limit) = (&query.settings, query.limit);
        let travel = query.travel.unwrap_or(usual);
        let metric = match travel {
            Travel::From => settings.metric(Features::NONE)?,
            Travel::To => settings.metric(Features::NONE)?.reversed(),
        };
        let mut grid = settings.walkable()?.into_owned();
        let (mut listed, mut numbers) = (Arc::clone(query.sources.get()?), None);
        let (units, workers) = (query.units(metric, &listed), settings.workers()?);
        // Every cell is a source of a flee map, so only the listed ones are exempt from the rules.
        if grid.has_rules() && (!grid.has_ends() || query.fled.is_some()) {
            let place = |source: &(Cell, f64)| settings.place(&grid, "source", source.0);
            let ends = listed.iter().map(place).collect::<Result<Vec<_>>>()?;
            grid = match travel {
                Travel::From => grid.between(&ends, &[])?.into_owned(),
                Travel::To => grid.toward(&ends)?.into_owned(),
            };
        }
        if let Some(fled) = &query.fled {
            // Thicker walls may leave a source no place, which must not go unnoticed.
            let is_inflated =
                settings.options.radius().is_some() || settings.options.side().is_some();
            let mut kept = fled.sources(&grid.graph(metric), is_inflated, &workers)?;
            extend(&mut kept.sources, listed.iter().copied())?;
            extend(&mut kept.numbers, kept.count..kept.count + listed.len())?;
            (listed, numbers) = (Arc::new(kept.sources), Some(Arc::new(kept.numbers)));
        }
        let sources = settings.snap_all(&listed, |&(cell, start)| {
            Ok((settings.snap(&grid, cell)?, start))
        })?;
        if sources.is_empty() {
            return Err(missing("source"));
        }
        let (mut lowest, mut highest) = (f64::INFINITY, f64::NEG_INFINITY);
        workers.for_all(
            sources.iter(),
            #[inline(always)]
            |&(cell, start)| {
                settings.check_place(&grid, "source", cell)?;
                // A start value within the range of the earlier ones is as valid as they are.
                if !(lowest..=highest).contains(&start) {
                    check_range("start_values", start, -LARGEST_START, LARGEST_START)
                        .map_err(|error| grid.terrain().layout.blame(cell, error))?;
                    (lowest, highest) = (lowest.min(start), highest.max(start));
                }
                Ok(())
            },
        )?;
        if limit.is_nan() || limit < lowest.min(0.0) {
            let [least, limit] = [lowest.min(0.0), limit].map(short);
            let complaint = format!("must be a number from {least} up, not {limit}");
            return Err(Error::in_option("limit", complaint));
        }
        let starts = (units.count(lowest), units.count(highest));
        Ok(Self {
            grid,
            sources,
            numbers,
            starts,
            units,
            last: last_count(limit, &units),
            options: settings.options,
            travel,
        })
    }

    pub fn graph(&self) -> Graph<'_> {
        self.grid.graph(self.units.metric)
    }

    pub fn plan(&self, workers: &Workers) -> Plan {
        let largest_start = self.starts.0.abs().max(self.starts.1.abs());
        let job = Job::Field { largest_start };
        Plan::new(job, &self.graph(), self.units.whole, &workers.tuning)
    }

    /// The number by which users know one of the sources.
    pub fn number(&self, source: usize) -> usize {
        self.numbers
            .as_ref()
            .map_or(source, |numbers| numbers[source])
    }

    /// Each source, with its start value in counts.
    pub fn seeds(&self) -> impl Iterator<Item = (Cell, f64)> {
        (self.sources.iter()).map(|&(cell, start)| (cell, self.units.count(start)))
    }

    pub fn gives_integers(&self) -> bool {
        self.units.are_integers()
    }

    /// Whether these are the four moves of one flat map, if their counts are whole.
    pub fn is_in_plain_steps(&self) -> bool {
        self.graph().is_simple() && self.units.metric.stencil == Stencil::Four
    }

    pub fn check_array<T: Value>(&self, len: usize) -> Result<()> {
        if T::IS_INTEGER && !self.gives_integers() {
            let complaint = "holds integers, which takes a plain map, moves of length 1 and whole start values and links; use 64-bit floats";
            return Err(Error::in_option("out", complaint));
        }
        let layout = self.grid.terrain().layout;
        layout.check_len(len, |error| error.then("the array"))
    }
}

fn last_count(limit: f64, units: &Units) -> f64 {
    // The tolerance is for a limit that was rounded, and must not let in a whole step more.
    let most = if units.are_integers() {
        0.25
    } else {
        f64::INFINITY
    };
    units.last_within(limit + (limit.abs() * TOLERANCE).min(most))
}
