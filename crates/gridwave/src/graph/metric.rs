//! What each move costs.

use super::{CostModel, Moves, Offset, Stencil};
use crate::{Error, Result, TOLERANCE};

/// What each unit of cost adds, in the cell that a move leaves and in the one that it enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub leave: f64,
    pub enter: f64,
}

impl Price {
    /// Every solver prices a move with this one expression, which is why they all give the same bits.
    #[inline(always)]
    pub fn after(self, value: f64, cost_left: f64, cost_entered: f64) -> f64 {
        (value + cost_left * self.leave) + cost_entered * self.enter
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.leave + self.enter
    }
}

/// The walking moves with their prices, on no map in particular.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    pub stencil: Stencil,
    /// Whether cell costs count. If not, each is 1 and `leave` is 0.
    pub priced: bool,
    pub vertical: Price,
    pub horizontal: Price,
    pub diagonal: Price,
}

impl Metric {
    /// Prices each move at its length, whatever the cells cost.
    pub fn lengths(moves: Moves, (height, width): (f64, f64)) -> Result<Self> {
        let stencil = moves.stencil()?;
        let oblong = (height - width).abs() > TOLERANCE * height.max(width);
        let (width, diagonal) = match (oblong, moves.diagonal_length()) {
            (false, length) => (height, height * length.unwrap_or(std::f64::consts::SQRT_2)),
            // Unlike `hypot`, a square root rounds the same way on every platform.
            (true, None) => (width, (height * height + width * width).sqrt()),
            (true, Some(_)) => {
                let complaint = format!(
                    "does not apply to oblong cells ({height} × {width}), whose diagonal is their hypotenuse; leave it out"
                );
                return Err(Error::in_option("diagonal", complaint));
            }
        };
        let [vertical, horizontal, diagonal] =
            [height, width, diagonal].map(|enter| Price { leave: 0.0, enter });
        Ok(Self {
            stencil,
            priced: false,
            vertical,
            horizontal,
            diagonal,
        })
    }

    /// Multiplies the lengths by the cells' costs.
    pub fn with_costs(self, model: CostModel) -> Self {
        let share_left = match model {
            CostModel::Mean => 0.5,
            CostModel::Enter => 0.0,
        };
        let split = |price: Price| Price {
            leave: price.length() * share_left,
            enter: price.length() * (1.0 - share_left),
        };
        Self {
            priced: true,
            ..self.map(split)
        }
    }

    /// The prices for a wave that runs against the way of travel.
    pub fn reversed(self) -> Self {
        let swap = |Price { leave, enter }| Price {
            leave: enter,
            enter: leave,
        };
        if self.priced { self.map(swap) } else { self }
    }

    /// Prices times in place of lengths.
    pub fn at_speed(self, speed: f64) -> Self {
        self.map(|price| Price {
            leave: price.leave / speed,
            enter: price.enter / speed,
        })
    }

    /// The same moves, each priced `step` whatever the cells cost.
    pub fn in_steps_of(self, step: f64) -> Self {
        self.in_counts(step, step)
    }

    /// The same moves, with these prices whatever the cells cost.
    pub fn in_counts(self, straight: f64, diagonal: f64) -> Self {
        let [vertical, horizontal, diagonal] =
            [straight, straight, diagonal].map(|enter| Price { leave: 0.0, enter });
        Self {
            priced: false,
            vertical,
            horizontal,
            diagonal,
            ..self
        }
    }

    fn map(self, change: impl Fn(Price) -> Price) -> Self {
        Self {
            vertical: change(self.vertical),
            horizontal: change(self.horizontal),
            diagonal: change(self.diagonal),
            ..self
        }
    }

    /// The price of a move, if all have the same. A search can then count in whole steps.
    pub fn uniform(&self) -> Option<f64> {
        let length = self.vertical.enter;
        let mut offsets = self.stencil.offsets().iter();
        (!self.priced && offsets.all(|&offset| self.price(offset).enter == length))
            .then_some(length)
    }

    #[inline(always)]
    pub fn price(&self, offset: Offset) -> Price {
        match offset {
            [0, _] => self.horizontal,
            [_, 0] => self.vertical,
            _ => self.diagonal,
        }
    }
}
