//! What a walk costs where one price for each of vertical, horizontal and diagonal moves is not enough: for hexagons,
//! voxels and knight's moves, on slopes, and in degrees.

use super::stencil::passed_over;
use super::{Metric, Offset3, Stencil, Walk, is_diagonal};
use crate::number::Number;

/// Tobler's exponent stops growing here, at a slope of 57, so that every time is finite.
const MOST_EXPONENT: f64 = 200.0;

/// The slope at which going down is quickest under `r.walk`, and the seconds that it saves for each metre down.
const EASIEST_DESCENT: f64 = -0.2125;
const DESCENT_SECONDS: f64 = 1.9998;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weights {
    /// A cell's depth, height and width, and its diagonal within a layer.
    sides: [f64; 3],
    diagonal: f64,
    pub in_degrees: bool,
    /// How much of a move pays the cost of the cell that it leaves.
    pub share_left: f64,
    pub walk: Option<Walk>,
    pub max_slope: Option<f64>,
    pub per_speed: f64,
    /// What every move weighs instead, unless it is too steep.
    pub count: Option<f64>,
}

impl Weights {
    pub fn new(sides: [f64; 3], diagonal: f64) -> Self {
        Self {
            sides,
            diagonal,
            per_speed: 1.0,
            ..Self::default()
        }
    }
}

impl Walk {
    /// The seconds that a move takes. `cost` is `None` on a plain map.
    #[inline(always)]
    pub(super) fn time<N: Number>(self, run: N, rise: N, cost: Option<N>) -> N {
        let slope = rise / run;
        match self {
            Self::Tobler => {
                let exponent = ((slope + 0.05).size() * 3.5).at_most(run.filled(MOST_EXPONENT));
                let time = run * 0.6 * exponent.exponential();
                if let Some(cost) = cost {
                    time * cost
                } else {
                    time
                }
            }
            Self::RWalk => {
                let [gentle, steep] = [rise * DESCENT_SECONDS, rise * -DESCENT_SECONDS];
                let down = slope.if_below(run.filled(EASIEST_DESCENT), steep, gentle);
                let time = run * 0.72 + rise.if_below(run.filled(0.0), down, rise * 6.0);
                if let Some(cost) = cost {
                    time + run * cost
                } else {
                    time
                }
            }
        }
    }

    /// The rise for each unit of run at which a move is quickest.
    fn easiest_slope(self) -> f64 {
        match self {
            Self::Tobler => -0.05,
            Self::RWalk => EASIEST_DESCENT,
        }
    }
}

impl Metric {
    #[inline(always)]
    pub fn reads_heights(&self) -> bool {
        self.weights.walk.is_some() || self.weights.max_slope.is_some()
    }

    /// A move's length, unless the map is in degrees.
    #[inline(always)]
    pub fn length(&self, offset: Offset3) -> f64 {
        let sides @ [depth, height, width] = self.weights.sides;
        match offset {
            [0, 0, _] => width,
            [0, _, 0] => height,
            [_, 0, 0] => depth,
            [0, -1 | 1, -1 | 1] => self.weights.diagonal,
            _ => {
                let [deep, down, right] =
                    [0, 1, 2].map(|axis| sides[axis] * f64::from(offset[axis]));
                (deep * deep + down * down + right * right).sqrt()
            }
        }
    }

    /// What a move of length `run` adds to a value, or +∞ if it is too steep. `cost` and `height` are
    /// those at an offset from its start. Every solver uses this one formula, on cells or on lines.
    #[inline(always)]
    pub fn weigh<N: Number>(
        &self,
        offset: Offset3,
        run: N,
        cost: impl Fn(Offset3) -> N,
        height: impl Fn(Offset3) -> N,
    ) -> N {
        let weights = &self.weights;
        let cost = match self.priced {
            true => Some(self.mean_cost(offset, cost)),
            false => None,
        };
        let rise = match (self.reads_heights(), self.is_backward) {
            (false, _) => run.filled(0.0),
            (true, false) => height(offset) - height([0; 3]),
            (true, true) => height([0; 3]) - height(offset),
        };
        let weight = match (weights.count, weights.walk, cost) {
            (Some(count), ..) => run.filled(count),
            (_, Some(walk), _) => walk.time(run, rise, cost) * weights.per_speed,
            (.., Some(cost)) => run * weights.per_speed * cost,
            _ => run * weights.per_speed,
        };
        match weights.max_slope {
            Some(most) => {
                // A move that passes over a ridge or a ditch may be level from end to end.
                let climb = match self.cells_passed(offset) {
                    Some([one, other]) => {
                        let middle = (height(one) + height(other)) * 0.5;
                        let halves = [middle - height([0; 3]), height(offset) - middle];
                        halves[0].size().at_least(halves[1].size()) * 2.0
                    }
                    None => rise.size(),
                };
                (run.filled(most)).if_below(climb / run, run.filled(f64::INFINITY), weight)
            }
            None => weight,
        }
    }

    /// The two cells that a move passes half way, if it needs both to be open.
    #[inline(always)]
    fn cells_passed(&self, offset @ [_, down, right]: Offset3) -> Option<[Offset3; 2]> {
        let needs_sides = is_diagonal([down, right]) && self.stencil.stopped(1, 0) & 1 != 0;
        passed_over(offset).or(needs_sides.then_some([[0, down, 0], [0, 0, right]]))
    }

    /// What the cost model gives for a unit of a move's length.
    #[inline(always)]
    fn mean_cost<N: Number>(&self, offset: Offset3, cost: impl Fn(Offset3) -> N) -> N {
        let (left, entered) = (self.weights.share_left, 1.0 - self.weights.share_left);
        let ends = cost([0; 3]) * left + cost(offset) * entered;
        match passed_over(offset) {
            None => ends,
            Some([one, other]) if left == entered => ends * 0.5 + (cost(one) + cost(other)) * 0.25,
            Some([one, other]) => (ends + (cost(one) + cost(other))) * (1.0 / 3.0),
        }
    }

    /// The least that a move of length `run` can weigh, if no cell costs less than `cost`.
    pub(super) fn least_weight(&self, run: f64, cost: f64) -> f64 {
        let weights = &self.weights;
        let cost = self.priced.then_some(cost);
        let time = |walk: Walk| walk.time(1.0, walk.easiest_slope(), cost);
        let pace = weights.walk.map_or(cost.unwrap_or(1.0), time);
        weights.count.unwrap_or(run * pace * weights.per_speed)
    }

    /// No move's weight is more than this many times its length and its greatest cost.
    pub(super) fn greatest_pace(&self) -> f64 {
        let most = |_| MOST_EXPONENT.exponential();
        self.weights.walk.map_or(1.0, most)
    }

    /// Whether all moves weigh the same, if those within a layer have one price.
    pub(super) fn has_even_weights(&self) -> bool {
        let [depth, height, _] = self.weights.sides;
        let is_even = match self.stencil {
            Stencil::Hex(_) => true,
            Stencil::Six => depth == height || self.weights.count.is_some(),
            _ => false,
        };
        is_even && !self.is_in_degrees() && !self.reads_heights()
    }
}
