//! The options of one route, or of many.

use crate::plan::Features;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RouteOptions {
    pub breaks: u64,
    pub jumps: u64,
    pub break_cost: Option<f64>,
    pub closest: bool,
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
    }
}

/// The builder methods of a query whose `options` are [`RouteOptions`].
macro_rules! route_options {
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
