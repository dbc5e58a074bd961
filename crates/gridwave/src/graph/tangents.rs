//! Straight lines that lie under a walker's pace, as a function of the slope. Along a route the rises add up to the
//! difference in height between its ends, so each line gives a lower bound on its time.

use super::Metric;

/// The slopes at which the lines touch. Each pace is convex around them, and lies above these lines everywhere.
const SLOPES: [f64; 4] = [-0.2, 0.001, 0.12, 0.26];

/// A line is drawn through two points that are this far apart, and is then lowered by this share.
const SPAN: f64 = 1e-4;
const MARGIN: f64 = 1e-6;

/// A move weighs at least `stretch` times its [least price](super::Graph::least_price), plus `per_rise` times the
/// height that the wave gains by it.
#[derive(Clone, Copy)]
pub(crate) struct Tangent {
    pub stretch: f64,
    pub per_rise: f64,
}

impl Metric {
    /// The tangents where no cell costs less than `cost`. `None` unless moves are priced by their slope.
    pub fn tangents(&self, cost: f64) -> Option<[Tangent; SLOPES.len()]> {
        let (weights, least) = (&self.weights, self.least_weight([0, 1, 0], 1.0, cost));
        let walk = (weights.walk).filter(|_| weights.count.is_none() && least > 1e-200)?;
        let scale = weights.per_speed * (1.0 - MARGIN);
        let pace = |slope: f64| walk.time(1.0, slope, self.priced.then_some(cost)) * scale;
        // A cost that dwarfs the slope's share of the pace would leave only rounding in the difference.
        let is_exact = (pace(SPAN) - pace(0.0)).abs() > 1e-8 * pace(0.0);
        is_exact.then(|| {
            SLOPES.map(|slope| {
                let per_rise = (pace(slope + SPAN) - pace(slope)) / SPAN;
                Tangent {
                    stretch: (pace(slope) - slope * per_rise) / least,
                    per_rise: if self.is_backward {
                        -per_rise
                    } else {
                        per_rise
                    },
                }
            })
        })
    }
}
