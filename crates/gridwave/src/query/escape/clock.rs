//! The unit of time that the engine counts in.

use fearless_simd::{Simd, f64x4};

use super::Escape;
use crate::engine::kernel::{Lane, Line, join_quads};
use crate::engine::tiles::Convert;
use crate::graph::Metric;
use crate::plan::{Features, simple_ratio};
use crate::query::options::Settings;
use crate::{Result, TOLERANCE};

/// Where all moves are equally long and the speeds are in a simple ratio, both the fire's step and
/// the walker's take a whole number of ticks. Every comparison is then exact, and 16 bits may do.
pub(super) struct Clock {
    pub ticks: bool,
    /// A count is `count × length ÷ rate` of time.
    length: f64,
    rate: f64,
    /// The moves of the fire and of the walker, priced in counts.
    pub fire: Metric,
    pub walker: Metric,
}

impl Clock {
    /// `walking` is the query's settings, as `min_gap` leaves them for the walker.
    pub fn new(query: &Escape, walking: &Settings) -> Result<Self> {
        let flat = walking.lengths(Features::NONE)?;
        let walker = walking.metric(Features::NONE)?;
        let links = query.settings.grid.links();
        let starts_at_0 = query.fires.get()?.iter().all(|&(_, time)| time == 0.0);
        let is_spread_only = starts_at_0 && query.arrival.is_none() && query.state.is_none();
        let length = walker.uniform().filter(|&length| {
            is_spread_only && links.iter().all(|link| is_whole(link.cost() / length))
        });
        let steps = simple_ratio(query.pace() / query.fire_speed);
        if let Some((length, [fire_step, step])) = length.zip(steps) {
            return Ok(Self {
                ticks: true,
                length,
                rate: query.pace() * step,
                fire: flat.in_counts(fire_step, fire_step).for_fire(),
                walker: flat.in_counts(step, step),
            });
        }
        let walker = walker.at_speed(query.pace());
        walking.priced()?.graph(walker).check_sums()?;
        Ok(Self {
            ticks: false,
            length: 1.0,
            rate: 1.0,
            fire: flat.at_speed(query.fire_speed).for_fire(),
            walker,
        })
    }

    #[inline(always)]
    pub fn time(&self, count: f64) -> f64 {
        count * self.length / self.rate
    }

    #[inline(always)]
    pub fn times<S: Simd>(&self, counts: f64x4<S>) -> f64x4<S> {
        // A division takes longer than all the rest of writing a time. Hiding the divisor keeps the compiler from
        // doing it anyway.
        match self.rate == 1.0 {
            true => counts * self.length,
            false => counts * self.length / std::hint::black_box(self.rate),
        }
    }

    /// The one comparison behind every verdict: a walker is safe whose slack, in counts, is above this.
    pub fn needed(&self, delay: f64) -> f64 {
        match self.ticks {
            // Only the delay can have been rounded.
            true => (delay * self.rate / self.length * (1.0 + TOLERANCE)).floor() + 0.5,
            false => delay,
        }
    }
}

/// Whether a number of steps is whole but for rounding, and small enough to add up exactly.
fn is_whole(steps: f64) -> bool {
    steps < 1e9 && (steps - steps.round()).abs() <= steps * 4.0 * f64::EPSILON
}

impl<T: Lane> Convert<T, f64> for &Clock {
    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, counts: &Line<T>, _: usize, _: usize) -> Line<f64> {
        let mut quads = T::quads(simd, counts);
        for quad in &mut quads {
            *quad = self.times(*quad);
        }
        join_quads(quads)
    }
}
