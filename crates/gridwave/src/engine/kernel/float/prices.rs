//! Four or eight moves with one price for each direction: [`Price::after`], a line at a time.

use fearless_simd::prelude::*;

use super::ground::Ground;
use super::row::Row;
use super::settle::{Steps, StepsAlong};
use super::sheet::Sheet;
use crate::graph::{Corners, Metric, Price, Stencil};
use crate::number::Number;

/// The work of the straight moves into a line, and of the diagonals.
const LINE_WORK: u64 = 5;

/// `COSTS` says whether those count. Without `WALLS`, the ground must have none.
pub(super) struct Prices<'a, S, const COSTS: bool, const WALLS: bool> {
    simd: S,
    ground: &'a Ground,
    stencil: Stencil,
    across: Price,
    along: Price,
    diagonal: Price,
}

impl<'a, S: Simd, const COSTS: bool, const WALLS: bool> Prices<'a, S, COSTS, WALLS> {
    #[inline(always)]
    pub fn new(simd: S, metric: &Metric, ground: &'a Ground) -> Self {
        let [across, along] = ground.axis.order([metric.vertical, metric.horizontal]);
        Self {
            simd,
            ground,
            stencil: metric.stencil,
            across,
            along,
            diagonal: metric.diagonal,
        }
    }

    /// Adds what leaving the cells of a line costs.
    #[inline(always)]
    fn leaving(&self, values: Row<S>, line: usize, price: Price) -> Row<S> {
        match COSTS {
            true => values + self.ground.costs.row(self.simd, line) * price.leave,
            false => values,
        }
    }

    /// What entering the cells of a line costs.
    #[inline(always)]
    fn entering(&self, line: usize, price: Price) -> Row<S> {
        match COSTS {
            true => self.ground.costs.row(self.simd, line) * price.enter,
            false => Row::splat(self.simd, price.enter),
        }
    }

    /// Makes the walls of a line +∞, and changes no other cell.
    #[inline(always)]
    fn barred(&self, row: Row<S>, line: usize) -> Row<S> {
        match WALLS {
            true => row + self.ground.barriers.row(self.simd, line),
            false => row,
        }
    }

    /// The lesser of each cell's two diagonal neighbours, among those that the walls let pass.
    #[inline(always)]
    fn better_diagonal(&self, leaving: Row<S>, [from, to]: [usize; 2]) -> Row<S> {
        match self.stencil {
            // A diagonal passes the cell ahead of its start, and the one behind its end.
            Stencil::Eight(Corners::Never) if WALLS => {
                self.barred(beside(self.barred(leaving, to)), from)
            }
            Stencil::Eight(Corners::One) if WALLS => {
                beside(self.barred(leaving, to)).at_most(self.barred(beside(leaving), from))
            }
            _ => beside(leaving),
        }
    }
}

impl<S: Simd, const COSTS: bool, const WALLS: bool> Steps<S> for Prices<'_, S, COSTS, WALLS> {
    #[inline(always)]
    fn reach_and_work(&self) -> (u32, u64) {
        (1, LINE_WORK << u32::from(self.stencil.has_diagonals()))
    }

    #[inline(always)]
    fn across(&self, _: &Sheet, behind: Row<S>, line: usize, is_forward: bool) -> Row<S> {
        let from = if is_forward { line - 1 } else { line + 1 };
        let mut offers = self.leaving(behind, from, self.across) + self.entering(line, self.across);
        if self.stencil.has_diagonals() {
            // Rounding is monotonic, so the better diagonal can be chosen before the last addition.
            let best =
                self.better_diagonal(self.leaving(behind, from, self.diagonal), [from, line]);
            offers = offers.at_most(best + self.entering(line, self.diagonal));
        }
        self.barred(offers, line)
    }

    #[inline(always)]
    fn along(&self, line: usize) -> StepsAlong<S> {
        StepsAlong {
            leave: match COSTS {
                true => Some(self.ground.costs.row(self.simd, line) * self.along.leave),
                false => None,
            },
            enter: [self.barred(self.entering(line, self.along), line); 2],
        }
    }
}

/// The lesser of each cell's two neighbours in its line.
#[inline(always)]
fn beside<S: Simd>(row: Row<S>) -> Row<S> {
    row.shifted(1).at_most(row.shifted(-1))
}
