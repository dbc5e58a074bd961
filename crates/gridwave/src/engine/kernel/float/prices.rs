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

/// Without `WALLS`, the ground must have none.
pub(super) struct Prices<'a, S, const WALLS: bool> {
    simd: S,
    ground: &'a Ground,
    stencil: Stencil,
    across: Price,
    along: Price,
    diagonal: Price,
}

impl<'a, S: Simd, const WALLS: bool> Prices<'a, S, WALLS> {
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

impl<S: Simd, const WALLS: bool> Steps<S> for Prices<'_, S, WALLS> {
    #[inline(always)]
    fn reach_and_work(&self) -> (u32, u64) {
        (1, LINE_WORK << u32::from(self.stencil.has_diagonals()))
    }

    #[inline(always)]
    fn across(&self, _: &Sheet, behind: Row<S>, line: usize, is_forward: bool) -> Row<S> {
        let from = if is_forward { line - 1 } else { line + 1 };
        let costs = &self.ground.costs;
        let (left, entered) = (costs.row(self.simd, from), costs.row(self.simd, line));
        let mut offers = (behind + left * self.across.leave) + entered * self.across.enter;
        if self.stencil.has_diagonals() {
            // Rounding is monotonic, so the better diagonal can be chosen before the last addition.
            let best = self.better_diagonal(behind + left * self.diagonal.leave, [from, line]);
            offers = offers.at_most(best + entered * self.diagonal.enter);
        }
        self.barred(offers, line)
    }

    #[inline(always)]
    fn along(&self, line: usize) -> StepsAlong<S> {
        let costs = self.ground.costs.row(self.simd, line);
        StepsAlong {
            leave: Some(costs * self.along.leave),
            enter: [self.barred(costs * self.along.enter, line); 2],
        }
    }
}

/// The lesser of each cell's two neighbours in its line.
#[inline(always)]
fn beside<S: Simd>(row: Row<S>) -> Row<S> {
    row.shifted(1).at_most(row.shifted(-1))
}
