//! Reads a picture's cells, one at a time.

use gridwave::{Cell, UNREACHED, Values};

use super::block::{Cover, Ground};
use super::{Picture, Subject, Wave};

/// The tolerance for a tie grows with the largest slack and the delay, but only up to this.
/// Otherwise one huge value would turn every small margin into a tie.
const MOST_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    picture: &'a Picture<'a>,
    /// A slack this close to the delay is a tie, which the fire wins.
    tie: f64,
}

impl<'a> Reader<'a> {
    pub fn new(picture: &'a Picture<'a>) -> Self {
        let tie = match picture.subject {
            Subject::Slack { slack, delay } => {
                (1e-9 * largest_finite(slack).max(delay)).clamp(f64::MIN_POSITIVE, MOST_TOLERANCE)
            }
            _ => 0.0,
        };
        Self { picture, tie }
    }

    pub fn cell(&self, level: usize, cell: Cell) -> (Ground, Option<Cover>) {
        let (grid, subject) = (self.picture.grid, &self.picture.subject);
        let index = cell.0 * grid.cols() + cell.1;
        if self.is_outside(cell) {
            // A fire still spreads there, but a crowd has no business with it.
            let has_crowd = self.picture.crowd.is_some();
            return match subject {
                Subject::Escape(fire_times) if !has_crowd && fire_times[index].is_finite() => {
                    (Ground::Value(fire_times[index]), None)
                }
                _ => (Ground::Floor, Some(Cover::Outside)),
            };
        } else if !grid.is_open(cell) {
            let is_solid = grid.is_solid(cell);
            let cover = Some(if is_solid { Cover::Solid } else { Cover::Wall });
            if let Subject::Wave(wave) = subject
                && let entered @ Ground::Value(_) = wave_ground(wave, level, index)
            {
                return (entered, cover);
            }
            return (Ground::Floor, cover);
        }
        if (self.picture.drawn).is_some_and(|drawn| !drawn.is_open(cell)) {
            return (Ground::Floor, Some(Cover::Erased));
        }
        let margin = (self.picture.walkable)
            .is_some_and(|seen| !seen.is_open(cell))
            .then_some(Cover::Margin);
        let finite_or = |value: f64, other| match value.is_finite() {
            true => Ground::Value(value),
            false => other,
        };
        let ground = match *subject {
            // Fire ignores clearance.
            Subject::Escape(fire_times) => finite_or(fire_times[index], Ground::Floor),
            Subject::Waits(waits) if waits[index] > 0.0 => Ground::Value(waits[index]),
            _ if margin.is_some() => Ground::Floor,
            Subject::Map if grid.has_costs() => {
                grid.cost(cell).map_or(Ground::Floor, Ground::Value)
            }
            Subject::Map | Subject::Waits(_) => Ground::Floor,
            Subject::Field(Values::Int(values)) => match values[index] {
                UNREACHED => self.unreached(cell),
                steps => Ground::Value(steps.into()),
            },
            Subject::Field(Values::Float(values)) => {
                finite_or(self.clamp_to_limit(values[index]), self.unreached(cell))
            }
            Subject::Wave(wave) => wave_ground(wave, level, index),
            Subject::Areas { labels, .. } => match labels[index] {
                ..0 => self.unreached(cell),
                label => Ground::Area { label, tint: 0 },
            },
            Subject::Slack { slack, delay } => match slack[index] {
                f64::INFINITY => Ground::NeverBurns,
                // Only clearance leaves an open cell without a slack.
                blocked if blocked.is_nan() => return (Ground::Floor, Some(Cover::Margin)),
                f64::NEG_INFINITY => Ground::CutOff,
                slack => finite_or(self.time_to_spare(cell, slack - delay), Ground::CutOff),
            },
        };
        (ground, margin)
    }

    /// Whether a cell is outside the building, or pads a floor that is smaller than the rest.
    fn is_outside(&self, cell: Cell) -> bool {
        let Picture { grid, floors, .. } = *self.picture;
        let inside = self.picture.inside;
        if grid.is_open(cell) || floors.is_empty() {
            return inside.is_some_and(|inside| grid.is_open(cell) && !inside.is_open(cell));
        }
        let (layer, row, col) = grid.position(cell);
        (floors.get(layer)).is_some_and(|floor| row >= floor.rows || col >= floor.cols)
    }

    /// `egress` passes a distance that is over the limit only by rounding, so the picture does too.
    fn clamp_to_limit(&self, value: f64) -> f64 {
        match self.picture.limit {
            Some(limit) if value <= limit * (1.0 + 1e-9) => value.min(limit),
            _ => value,
        }
    }

    fn unreached(&self, cell: Cell) -> Ground {
        match self.picture.reachable.and_then(|field| field.get(cell)) {
            Some(_) => Ground::PastLimit,
            None => Ground::CutOff,
        }
    }

    /// The result is negative exactly when the cell is trapped.
    fn time_to_spare(&self, cell: Cell, margin: f64) -> f64 {
        match self.picture.verdicts.map(|slack| slack.is_safe(cell)) {
            None => margin - self.tie,
            Some(true) => (margin - self.tie).max(0.0),
            Some(false) => margin.min(0.0) - self.tie,
        }
    }

    /// The number to print for a block's value. It undoes the shift in `time_to_spare`.
    pub fn shown(&self, value: f64) -> f64 {
        let value = value + self.tie;
        if (value - value.round()).abs() <= self.tie {
            value.round()
        } else {
            value
        }
    }
}

fn wave_ground(wave: &Wave, level: usize, index: usize) -> Ground {
    let before = level.checked_sub(1).map(|level| wave.stages[level][index]);
    match wave.stages[level][index] {
        value if !value.is_finite() => Ground::Floor,
        // Costs this close count as equal, as they do in a search.
        value if before.is_some_and(|before| before <= value * (1.0 + 1e-9)) => {
            Ground::NoGain(value)
        }
        value => Ground::Value(value),
    }
}

/// The largest magnitude among the finite values, or 0.
pub fn largest_finite(values: &[f64]) -> f64 {
    values
        .iter()
        .filter(|value| value.is_finite())
        .fold(0.0, |most, value| value.abs().max(most))
}
