//! The options of one route, or of many.

use crate::Result;
use crate::error::{LARGEST, check_range};
use crate::graph::Budget;
use crate::plan::{Features, Units};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::query) struct RouteOptions {
    pub breaks: u64,
    pub jumps: u64,
    pub break_cost: Option<f64>,
    pub closest: bool,
    pub limit: Option<f64>,
}

impl RouteOptions {
    #[inline]
    pub fn features(&self) -> Features {
        let (breaks, jumps) = (self.breaks > 0, self.jumps > 0);
        Features::BREAKS.when(breaks)
            | Features::UNPRICED_BREAKS.when(breaks && self.break_cost.is_none())
            | Features::JUMPS.when(jumps)
            | Features::ONLY_JUMPS.when(jumps && !breaks)
            | Features::TWO_BUDGETS.when(jumps && breaks)
            | Features::BREAK_COST.when(self.break_cost.is_some())
            | Features::CLOSEST.when(self.closest)
            | Features::LIMITED_CLOSEST.when(self.closest && self.limit.is_some())
            | Features::NO_LIMIT.when(self.limit.is_none())
    }

    /// What a break costs on top of its move.
    pub fn checked_break_cost(&self) -> Result<f64> {
        let cost = self.break_cost.unwrap_or(0.0);
        check_range("break_cost", cost, 0.0, LARGEST).map(|()| cost)
    }

    pub fn budget(&self, units: &Units) -> Budget {
        Budget {
            breaks: self.breaks,
            jumps: self.jumps,
            break_cost: units.count(self.break_cost.unwrap_or(0.0)),
        }
    }
}

/// The builder methods for the budgets of a query whose `options` are [`RouteOptions`].
macro_rules! budget_options {
    () => {
        /// Lets the route enter up to `most` walls that are not solid, and lets a goal be such a wall. A
        /// broken wall costs 1, and still stands for the corner rule. This does not combine with
        /// clearance or size.
        pub fn breaks(mut self, most: u64) -> Self {
            self.options.breaks = most;
            self
        }

        /// What entering a wall costs on top of the move: 0 or more, and not scaled by the cell size. It
        /// is 0 by default on a plain map, and required on a cost map, where digging could undercut walking.
        pub fn break_cost(mut self, cost: f64) -> Self {
            self.options.break_cost = Some(cost);
            self
        }

        /// Lets the route make up to `most` knight's jumps. A jump is priced as one straight move, passes
        /// over anything, and lands on an open cell. On slopes or in degrees, that move runs north or south,
        /// between the costs and heights of the jump's two ends. Hexagons, voxels and any angle have no jumps.
        ///
        /// Together with breaks, the search has a level for each pair of amounts. It is refused once those take 1 GiB.
        pub fn jumps(mut self, most: u64) -> Self {
            self.options.jumps = most;
            self
        }
    };
}
pub(in crate::query) use budget_options;

/// Those, and the rest that one route and many share.
macro_rules! route_options {
    () => {
        crate::query::route::budget_options!();
        crate::query::state::state_options!();

        /// Adds cells that the route must pass, in this order, before it ends in a goal.
        pub fn via(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
            let via = &mut self.state.get_or_insert_default().via;
            *via = Some(via.take().unwrap_or_else(|| ItemList::new([])).and(cells));
            self
        }

        /// Adds cells that the route must pass, in whichever order is cheapest. There may be 16 in all.
        pub fn visit(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
            let visit = &mut self.state.get_or_insert_default().visit;
            *visit = Some(visit.take().unwrap_or_else(|| ItemList::new([])).and(cells));
            self
        }

        /// Gives no route that costs more than this, which is 0 or more. With [`closest`](Self::closest), the route ends
        /// as near a goal as this allows.
        pub fn limit(mut self, limit: f64) -> Self {
            self.options.limit = Some(limit).filter(|&limit| limit != f64::INFINITY);
            self
        }

        /// Where no goal can be reached, ends the route in the reachable cell that is nearest to a goal
        /// in a straight line, and the cheapest of those. It is then not [complete](crate::Route::complete).
        /// A goal may be any wall.
        ///
        /// ```
        /// use gridwave::{Grid, RouteQuery};
        ///
        /// let grid = Grid::from_rows(&["..#."])?;
        /// let route = RouteQuery::new(&grid, (0, 0), (0, 3)).closest(true).run()?.unwrap();
        /// assert_eq!((route.cells(), route.complete()), (&[(0, 0), (0, 1)][..], false));
        /// # Ok::<(), gridwave::Error>(())
        /// ```
        pub fn closest(mut self, closest: bool) -> Self {
            self.options.closest = closest;
            self
        }
    };
}
pub(super) use route_options;
