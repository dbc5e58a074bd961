//! The legal moves and their prices, as a wave sees them.

use crate::grid::Terrain;
use crate::layout::shifted;
use crate::{Cell, Corners, CostModel, Error, ErrorKind, Grid, Moves, Result, TOLERANCE, Travel};

/// Every move as `[down, right]`, straight ones first. Ties are broken in this order.
pub(crate) const OFFSETS: [[i8; 2]; 8] = [
    [-1, 0],
    [0, -1],
    [0, 1],
    [1, 0],
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
];

/// What each unit of cost adds, in the cell that the wave leaves and in the one that it enters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub leave: f64,
    pub enter: f64,
}

impl Price {
    /// The one expression for a step. Every path of the engine rounds in this order, which is why
    /// they all give the same bits.
    #[inline(always)]
    pub fn after(self, value: f64, cost_left: f64, cost_entered: f64) -> f64 {
        (value + cost_left * self.leave) + cost_entered * self.enter
    }

    pub fn length(self) -> f64 {
        self.leave + self.enter
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    /// `None` with four moves.
    pub corners: Option<Corners>,
    /// Whether cell costs count. If not, each is 1 and `leave` is 0.
    pub priced: bool,
    pub vertical: Price,
    pub horizontal: Price,
    pub diagonal: Price,
}

impl Metric {
    /// Lengths alone, whatever the cells cost.
    pub fn flat(grid: &Grid, moves: Moves) -> Result<Self> {
        moves.check()?;
        let (height, width) = grid.cell_size();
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
            corners: moves.corner_rule(),
            priced: false,
            vertical,
            horizontal,
            diagonal,
        })
    }

    /// For a wave that starts at the sources of a field travelled in the given way.
    pub fn new(grid: &Grid, moves: Moves, model: CostModel, travel: Travel) -> Result<Self> {
        let flat = Self::flat(grid, moves)?;
        if !grid.has_costs() {
            return Ok(flat);
        }
        let share_left = match (model, travel) {
            (CostModel::Mean, _) => 0.5,
            (CostModel::Enter, Travel::From) => 0.0,
            (CostModel::Enter, Travel::To) => 1.0,
        };
        let split = |price: Price| Price {
            leave: price.enter * share_left,
            enter: price.enter * (1.0 - share_left),
        };
        Ok(Self {
            priced: true,
            ..flat.map(split)
        })
    }

    fn map(self, change: impl Fn(Price) -> Price) -> Self {
        Self {
            vertical: change(self.vertical),
            horizontal: change(self.horizontal),
            diagonal: change(self.diagonal),
            ..self
        }
    }

    /// Prices times in place of lengths.
    pub fn at_speed(self, speed: f64) -> Self {
        self.map(|price| Price {
            leave: price.leave / speed,
            enter: price.enter / speed,
        })
    }

    /// The price of a move, if all have the same. A search can then count in whole steps.
    pub fn uniform(&self) -> Option<f64> {
        let length = self.vertical.enter;
        let same = self.horizontal.enter == length
            && (self.corners.is_none() || self.diagonal.enter == length);
        (same && !self.priced).then_some(length)
    }

    /// The same moves, each priced `step`.
    pub fn in_steps_of(self, step: f64) -> Self {
        self.map(|_| Price {
            leave: 0.0,
            enter: step,
        })
    }

    pub fn offsets(&self) -> &'static [[i8; 2]] {
        &OFFSETS[..if self.corners.is_some() { 8 } else { 4 }]
    }

    #[inline(always)]
    pub fn price(&self, offset: [i8; 2]) -> Price {
        match offset {
            [0, _] => self.horizontal,
            [_, 0] => self.vertical,
            _ => self.diagonal,
        }
    }

    /// Which diagonals the corner rule stops, given the walls in their side cells as bits.
    #[inline(always)]
    pub fn stopped(&self, one_side: u32, other_side: u32) -> u32 {
        match self.corners {
            Some(Corners::Always) => 0,
            Some(Corners::One) => one_side & other_side,
            _ => one_side | other_side,
        }
    }

    /// Whether the corner rule allows a move. Its two ends are not looked at.
    #[inline(always)]
    pub fn passes(&self, terrain: &Terrain, cell: Cell, [down, right]: [i8; 2]) -> bool {
        let wall = |offset| u32::from(terrain.is_wall(shifted(cell, offset)));
        down == 0 || right == 0 || self.stopped(wall([down, 0]), wall([0, right])) == 0
    }

    /// The value with which a wave arrives in `to`.
    #[inline(always)]
    pub fn arrive(&self, terrain: &Terrain, price: Price, value: f64, from: Cell, to: Cell) -> f64 {
        if self.priced {
            price.after(value, terrain.cost(from), terrain.cost(to))
        } else {
            value + price.enter
        }
    }

    /// The value in each cell of a walk, from 0 in the first.
    pub fn along(
        &self,
        terrain: &Terrain,
        cells: impl Iterator<Item = Cell>,
    ) -> impl Iterator<Item = f64> {
        cells.scan(None, move |last: &mut Option<(Cell, f64)>, to| {
            let value = last.map_or(0.0, |(from, value)| {
                let price = self.price([i8::from(from.0 != to.0), i8::from(from.1 != to.1)]);
                self.arrive(terrain, price, value, from, to)
            });
            *last = Some((to, value));
            Some(value)
        })
    }

    /// Refuses costs so large that a route's sum could become infinite, and so pass for a wall.
    pub fn check_sums(&self, grid: &Grid) -> Result<()> {
        let most = 1e300 / self.diagonal.length().max(1.0) / grid.terrain().layout.cells() as f64;
        if !self.priced
            || grid
                .terrain()
                .costs
                .as_ref()
                .is_none_or(|costs| costs.greatest <= most)
        {
            return Ok(());
        }
        let mut cells = grid.terrain().layout.all_cells();
        cells.find(|&cell| grid.cost(cell).is_some_and(|cost| cost > most)).map_or(Ok(()), |cell| {
            let cost = grid.terrain().cost(cell);
            let message = format!("cell {cell:?} costs {cost:e}, which is too large to add up; if it is a wall, make it one");
            Err(Error::new(ErrorKind::Overflow, message).at(cell))
        })
    }
}
