//! The cheapest route between places, with a budget of breaks or jumps.

mod shortcut;

use crate::distance::Steps;
use crate::engine::{Findings, MOST_BREAK_COST, Rule, Search, Spend, Want, narrow_or_wide};
use crate::error::{LARGEST, check_range};
use crate::memory::Gathered;
use crate::settings::{Settings, shared_options};
use crate::{Cell, Error, Grid, Result, Travel};

/// A way across a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    cost: f64,
    broken: Vec<Cell>,
    jumps: usize,
}

impl Route {
    pub(crate) fn walked(cells: Vec<Cell>, cost: f64) -> Self {
        Self {
            cells,
            cost,
            broken: Vec::new(),
            jumps: 0,
        }
    }

    /// Reads the breaks and the jumps off the cells.
    pub(crate) fn across(grid: &Grid, cells: Vec<Cell>, cost: f64) -> Self {
        let broken = cells
            .iter()
            .copied()
            .filter(|&cell| !grid.is_open(cell))
            .collect();
        let jumps = cells
            .windows(2)
            .filter(|pair| pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1) == 3)
            .count();
        Self {
            cells,
            cost,
            broken,
            jumps,
        }
    }

    /// The cells in order, both ends included.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The sum of the moves' costs, break costs included.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The walls that the route goes through, in order.
    pub fn broken(&self) -> &[Cell] {
        &self.broken
    }

    /// How many knight's jumps the route makes.
    pub fn jumps(&self) -> usize {
        self.jumps
    }
}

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
    goals: Gathered<Cell>,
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
            goals: Gathered::new(goals),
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
        let findings = self.search(Want::Route)?;
        Ok(findings
            .cost()
            .map(|cost| Route::across(self.settings.grid, findings.cells, cost)))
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

    fn search(&self, want: Want) -> Result<Findings> {
        let (settings, extra) = (&self.settings, self.checked_break_cost()?);
        let (metric, crew, walkable) = (
            settings.metric(Travel::From)?,
            settings.crew()?,
            settings.walkable()?,
        );
        let goals = self.goals.get()?;
        settings.check_place(&walkable, "start", self.start)?;
        settings.check_ends(&walkable, "goal", goals, self.breaks)?;

        let step = metric.uniform().filter(|&step| step == 1.0 || extra == 0.0);
        let metric = if step.is_some() {
            metric.in_steps_of(1.0)
        } else {
            metric
        };
        let narrow = step.is_some()
            && metric.corners.is_none()
            && extra.fract() == 0.0
            && extra <= MOST_BREAK_COST.into();
        let spend = if self.jumps > 0 {
            Spend::Jump
        } else {
            Spend::Break { extra }
        };
        let search = Search {
            start: self.start,
            goals,
            spend,
            budget: self.breaks.max(self.jumps),
            want,
            keep_ties: false,
        };
        let mut findings = narrow_or_wide(
            narrow,
            || search.run(&Rule::<u16>::new(walkable.terrain(), metric), &crew),
            || {
                let one_break = self.breaks <= 1
                    && self.jumps == 0
                    && goals.iter().all(|&goal| walkable.is_open(goal));
                if !(narrow && one_break && want == Want::Cost && Steps::fit(&walkable)) {
                    return search.run(&Rule::<f64>::new(walkable.terrain(), metric), &crew);
                }
                let break_cost = (self.breaks == 1).then_some(extra);
                let cost =
                    shortcut::cost_from_fields(&walkable, settings, self.start, goals, break_cost)?;
                let costs = Vec::from_iter(cost.is_finite().then_some((self.breaks, cost)));
                Ok(Findings {
                    costs,
                    cells: Vec::new(),
                })
            },
        )?;
        findings
            .costs
            .iter_mut()
            .for_each(|(_, cost)| *cost *= step.unwrap_or(1.0));
        Ok(findings)
    }
}
