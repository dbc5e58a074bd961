//! The options of one route, or of many.

use crate::error::{LARGEST, check_range};
use crate::graph::{Metric, refusing_any_angle};
use crate::query::options::{Settings, conflict};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RouteOptions {
    pub breaks: u64,
    pub jumps: u64,
    pub break_cost: Option<f64>,
    pub closest: bool,
}

impl RouteOptions {
    /// Refuses what needs squares of one size.
    pub fn check_map(&self, settings: &Settings, metric: &Metric) -> Result<()> {
        if self.closest {
            settings.grid.check_not_in_degrees("closest")?;
        }
        for (option, budget) in [("breaks", self.breaks), ("jumps", self.jumps)] {
            if budget > 0 && metric.is_any_angle {
                return Err(refusing_any_angle(option));
            }
        }
        if self.jumps == 0 || !metric.is_weighted {
            return Ok(());
        }
        settings.grid.check_not_in_degrees("jumps")?;
        Err(match settings.options.slope_option() {
            Some(option) => conflict("jumps", option),
            None => metric.stencil.refusing("jumps"),
        })
    }

    pub fn checked_break_cost(&self, settings: &Settings) -> Result<f64> {
        settings.check_breaks(self.breaks)?;
        if self.breaks > 0 && self.jumps > 0 {
            return Err(Error::in_option("jumps", "does not combine with ")
                .naming("breaks", "; a route spends one kind of budget"));
        }
        match self.break_cost {
            Some(_) if self.jumps > 0 => Err(Error::in_option(
                "break_cost",
                "does not apply to ").naming("jumps", "; leave it out")),
            Some(cost) => check_range("break_cost", cost, 0.0, LARGEST).map(|()| cost),
            None if self.breaks > 0 && settings.grid.has_costs() => Err(Error::in_option(
                "break_cost",
                "is required with ").naming("breaks", " on a cost map, where digging could undercut walking; give 0 if a wall is to cost only 1",
            )),
            None => Ok(0.0),
        }
    }
}

/// The builder methods of a query whose `options` are [`RouteOptions`].
macro_rules! route_options {
    () => {
        /// Lets the route enter up to `most` walls that are not solid, and lets a goal be such a wall. A
        /// broken wall costs 1, and still stands for the corner rule. This does not combine with jumps,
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
        /// over anything, and lands on an open cell. It goes with four or eight moves on level ground only.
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
