//! How small a lead over the fire is a tie, where times are not whole ticks.
//!
//! Two times tie if rounding could explain their difference. Rounding grows with how long the walker has walked and
//! the fire has spread. It must not depend on a far cell that burns late, or on when the clock starts.

use crate::TOLERANCE;
use crate::graph::Metric;

/// A time that was given, not summed, is trusted to this share of its size.
const GIVEN_TIME_TOLERANCE: f64 = 1e-13;

/// When a walker leaves and how fast they go, both shifted slightly so that a plain comparison with the fire's times
/// decides ties the right way.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// When the walker leaves.
    pub departure: f64,
    /// How many times as long each of its moves takes.
    stretch: f64,
}

impl Timing {
    pub fn exact(departure: f64) -> Self {
        let stretch = 1.0;
        Self { departure, stretch }
    }

    /// For a walker who leaves at `delay`, and burns in a tie. `spread_for` is how long any fire spreads.
    pub fn losing_ties(delay: f64, spread_for: f64) -> Self {
        Self {
            departure: delay + width(delay, spread_for),
            stretch: 1.0 + TOLERANCE,
        }
    }

    /// For a walker who leaves at the last moment, and survives a tie.
    pub fn winning_ties(slack: f64, spread_for: f64) -> Self {
        Self {
            departure: slack - width(slack.min(f64::MAX), spread_for),
            stretch: 1.0 - TOLERANCE,
        }
    }

    /// The same, but leaving earlier and walking faster by a share of each.
    pub fn eased(self, share: f64) -> Self {
        Self {
            departure: self.departure * (1.0 - share),
            stretch: self.stretch * (1.0 - share),
        }
    }

    /// What the clock reads once the walker has been on its way for so long.
    pub fn clock(self, walked: f64) -> f64 {
        self.departure + walked * self.stretch
    }

    pub fn apply(self, walker: Metric) -> Metric {
        walker.at_speed(1.0 / self.stretch)
    }
}

/// The width of a tie at the moment of leaving.
fn width(departure: f64, spread_for: f64) -> f64 {
    departure.min(spread_for) * TOLERANCE + departure * GIVEN_TIME_TOLERANCE
}

/// A slack above the first of these and up to the second may tie with the delay, if no cell burns after `latest`.
pub(super) fn close_slacks(delay: f64, latest: f64) -> [f64; 2] {
    [
        delay,
        (delay + 4.0 * TOLERANCE * latest).next_up().min(f64::MAX),
    ]
}
