//! The cheapest route between places, with a budget of breaks or jumps.

mod two_fields;

use super::Route;
use super::options::{Settings, shared_options};
use super::planner::{self, Job, Solver, Units};
use super::search::{Found, RouteSearch, Want};
use crate::engine::tiles::Rule;
use crate::error::{LARGEST, check_range};
use crate::graph::{BudgetMove, Graph};
use crate::memory::ItemList;
use crate::{Cell, Error, Grid, Result};

/// A query for the cheapest route from a start to any goal. Of equally cheap routes, it gives one
/// that spends the least of its budget.
///
/// The work follows the area around the route, not the size of the map. Each unit of budget that
/// still helps adds a pass over part of that area, and the rest of a budget costs nothing.
///
/// ```
/// use gridwave::{Grid, RouteQuery};
///
/// let grid = Grid::from_rows(&[".#.", ".#.", "..."])?;
/// let query = RouteQuery::new(&grid, (0, 0), (0, 2)).breaks(5);
/// assert_eq!(query.run()?.unwrap().broken(), [(0, 1)]);
/// assert_eq!(query.tradeoff()?, [(0, 6.0), (1, 2.0)]);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct RouteQuery<'a> {
    settings: Settings<'a>,
    start: Cell,
    goals: ItemList<Cell>,
    breaks: u64,
    jumps: u64,
    break_cost: Option<f64>,
}

impl<'a> RouteQuery<'a> {
    /// From an open cell to one goal.
    pub fn new(grid: &'a Grid, start: Cell, goal: Cell) -> Self {
        Self::to_any(grid, start, [goal])
    }

    /// From an open cell to whichever goal is cheapest.
    pub fn to_any(grid: &'a Grid, start: Cell, goals: impl IntoIterator<Item = Cell>) -> Self {
        Self {
            settings: Settings::new(grid),
            start,
            goals: ItemList::new(goals),
            breaks: 0,
            jumps: 0,
            break_cost: None,
        }
    }

    /// Lets the route enter up to `most` walls that are not solid, and lets a goal be such a wall. A
    /// broken wall costs 1, and still stands for the corner rule. This does not combine with jumps
    /// or clearance.
    pub fn breaks(mut self, most: u64) -> Self {
        self.breaks = most;
        self
    }

    /// What entering a wall costs on top of the move: 0 or more, and not scaled by the cell size. It
    /// is 0 by default on a plain map, and required on a cost map, where digging could undercut walking.
    pub fn break_cost(mut self, cost: f64) -> Self {
        self.break_cost = Some(cost);
        self
    }

    /// Lets the route make up to `most` knight's jumps. A jump is priced as one straight move, passes
    /// over anything, and lands on an open cell.
    pub fn jumps(mut self, most: u64) -> Self {
        self.jumps = most;
        self
    }

    shared_options!();

    /// The route, or `None` if there is none.
    pub fn run(&self) -> Result<Option<Route>> {
        let found = self.search(Want::Route)?;
        found
            .cost()
            .map(|cost| Route::new(found.path, cost))
            .transpose()
    }

    /// The route's cost alone, which takes less time and memory.
    pub fn cost(&self) -> Result<Option<f64>> {
        Ok(self.search(Want::Cost)?.cost())
    }

    /// Each budget, from 0 up to the one given, at which a route first exists or its cost falls, with
    /// that cost.
    pub fn tradeoff(&self) -> Result<Vec<(u64, f64)>> {
        Ok(self.search(Want::Tradeoff)?.costs)
    }

    fn checked_break_cost(&self) -> Result<f64> {
        self.settings.check_breaks(self.breaks)?;
        if self.breaks > 0 && self.jumps > 0 {
            return Err(Error::in_option("jumps", "does not combine with ")
                .naming("breaks", "; a route spends one kind of budget"));
        }
        match self.break_cost {
            Some(_) if self.jumps > 0 => Err(Error::in_option(
                "break_cost",
                "does not apply to ").naming("jumps", "; leave it out")),
            Some(cost) => check_range("break_cost", cost, 0.0, LARGEST).map(|()| cost),
            None if self.breaks > 0 && self.settings.grid.has_costs() => Err(Error::in_option(
                "break_cost",
                "is required with ").naming("breaks", " on a cost map, where digging could undercut walking; give 0 if a wall is to cost only 1",
            )),
            None => Ok(0.0),
        }
    }

    fn search(&self, want: Want) -> Result<Found> {
        let (settings, extra) = (&self.settings, self.checked_break_cost()?);
        let (metric, workers) = (settings.metric()?, settings.workers()?);
        let (walkable, goals) = (settings.walkable()?, self.goals.get()?);
        settings.check_place(&walkable, "start", self.start)?;
        settings.check_ends(&walkable, "goal", goals, self.breaks)?;

        let units = Units::choose(metric, |step| {
            extra == 0.0 || step == 1.0 && extra.fract() == 0.0
        });
        let graph = Graph::new(walkable.terrain(), units.metric);
        let (spend, budget) = match self.jumps {
            0 => (BudgetMove::Break { extra }, self.breaks),
            jumps => (BudgetMove::Jump, jumps),
        };
        let search = RouteSearch {
            start: self.start,
            goals,
            spend,
            budget,
            want,
            keep_ties: false,
        };
        let goals_are_open = goals.iter().all(|&goal| walkable.is_open(goal));
        let job = Job::Route {
            want,
            spend,
            budget,
            goals_are_open,
        };
        let mut found = planner::solve(job, &graph, units.whole, |solver| match solver {
            Solver::IntegerTiles => search.run(Rule::<u16>::new(graph), &workers),
            Solver::TwoFields => Ok(two_fields::cost(&search, extra, &walkable, settings)?),
            _ => search.run(Rule::<f64>::new(graph), &workers),
        })?;
        for (_, cost) in &mut found.costs {
            *cost *= units.scale;
        }
        Ok(found)
    }
}
