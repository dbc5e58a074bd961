//! A distance query, checked, and put in the units that the engine will count in.

use std::sync::Arc;

use super::Distance;
use crate::error::{check_range, short};
use crate::field::Value;
use crate::metric::Metric;
use crate::settings::missing;
use crate::{Cell, CostModel, Error, Grid, Moves, Result, TOLERANCE, Travel};

const LARGEST_START: f64 = 1e300;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// With the clearance applied.
    pub grid: Grid,
    pub sources: Arc<Vec<(Cell, f64)>>,
    /// The lowest and the highest start value.
    pub starts: (f64, f64),
    pub metric: Metric,
    /// Whether the engine counts whole steps. Each is `scale` long. Otherwise `scale` is 1.
    pub whole_steps: bool,
    pub scale: f64,
    pub integers: bool,
    /// The largest value that counts as reached, before scaling.
    pub last: f64,
    /// What solving the same map again takes.
    pub options: (Moves, CostModel, Travel, Option<usize>),
}

#[inline]
pub(super) fn is_whole(value: f64) -> bool {
    // Floats from 2⁵² up are all whole. This avoids a library call on CPUs without rounding.
    value as i64 as f64 == value || value.abs() > 1e18
}

impl Plan {
    pub(super) fn new(query: &Distance) -> Result<Self> {
        let settings = &query.settings;
        let metric = settings.metric(query.travel)?;
        let grid = settings.walkable()?.into_owned();
        let sources = Arc::clone(query.sources.get()?);
        if sources.is_empty() {
            return Err(missing("source"));
        }
        let (mut lowest, mut highest, mut whole) = (f64::INFINITY, f64::NEG_INFINITY, true);
        for &(cell, start) in &*sources {
            settings.check_place(&grid, "source", cell)?;
            check_range("start_values", start, -LARGEST_START, LARGEST_START)
                .map_err(|error| error.at(cell))?;
            (lowest, highest, whole) = (
                lowest.min(start),
                highest.max(start),
                whole && is_whole(start),
            );
        }
        let limit = query.limit;
        if limit.is_nan() || limit < lowest.min(0.0) {
            let complaint = format!(
                "must be a number from {} up, not {}",
                short(lowest.min(0.0)),
                short(limit)
            );
            return Err(Error::in_option("limit", complaint));
        }

        let step = metric.uniform().filter(|&step| {
            if step == 1.0 {
                whole
            } else {
                (lowest, highest) == (0.0, 0.0)
            }
        });
        let integers = step == Some(1.0);
        let scale = step.unwrap_or(1.0);
        // The tolerance is for a limit that was rounded, and must not let in a whole step more.
        let tolerance = (limit.abs() * TOLERANCE).min(if integers { 0.25 } else { f64::INFINITY });
        let last = (limit + tolerance) / scale;
        Ok(Self {
            grid,
            sources,
            starts: (lowest, highest),
            metric: if step.is_some() {
                metric.in_steps_of(1.0)
            } else {
                metric
            },
            whole_steps: step.is_some(),
            scale,
            integers,
            last: if step.is_some() { last.floor() } else { last },
            options: (
                settings.moves,
                settings.cost_model,
                query.travel,
                settings.threads,
            ),
        })
    }

    pub(super) fn check_array<T: Value>(&self, len: usize) -> Result<()> {
        if T::IS_INTEGER && !self.integers {
            let complaint = "holds integers, which takes a plain map, moves of length 1 and whole start values; use 64-bit floats";
            return Err(Error::in_option("out", complaint));
        }
        self.grid
            .terrain()
            .layout
            .check_len(len, |error| error.then("the array"))
    }
}
