//! The cheapest route between places, with a budget of breaks and jumps.

mod closest;
mod flood;
mod goal_tree;
mod many;
mod options;
mod stages;
mod two_fields;

use std::borrow::Cow;

pub use many::Routes;
use options::{RouteOptions, route_options};

use super::Route;
use super::options::{Settings, missing, shared_options};
use super::places::is_breakable;
use super::search::{Answer, RouteSearch, Solution};
use crate::engine::tiles::Rule;
use crate::error::{LARGEST, check_range};
use crate::graph::{Budget, Graph};
use crate::memory::ItemList;
use crate::plan::{Features, Job, Plan, Solver, Units};
use crate::workers::Workers;
use crate::{Cell, Grid, Result};

/// A query for the cheapest route from a start to any goal. Of equally cheap routes, it gives one
/// with the fewest breaks and jumps.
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
    options: RouteOptions,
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
            options: RouteOptions::default(),
        }
    }

    route_options!();
    shared_options!();

    /// Checks the query, and says how [`RouteQuery::run`] would solve it.
    pub fn plan(&self) -> Result<Plan> {
        self.with_problem(|problem, start, goals, workers| {
            Ok(problem.plan(&problem.graph(), start, goals, Answer::Route, workers))
        })
    }

    /// The route, or `None` if there is none.
    pub fn run(&self) -> Result<Option<Route>> {
        self.with_problem(|problem, start, goals, workers| problem.route(start, goals, workers))
    }

    /// The route's cost alone, which takes less time and memory.
    pub fn cost(&self) -> Result<Option<f64>> {
        Ok(self.find(Answer::Cost)?.cost())
    }

    /// Each budget, from 0 up to the one given, at which a route first exists or its cost falls, with
    /// that cost. This does not combine with `closest`, or with both `breaks` and `jumps`.
    pub fn tradeoff(&self) -> Result<Vec<(u64, f64)>> {
        self.settings
            .check(self.options.features() | Features::TRADEOFF)?;
        Ok(self.find(Answer::Tradeoff)?.costs)
    }

    fn find(&self, want: Answer) -> Result<Solution> {
        self.with_problem(|problem, start, goals, workers| {
            problem.find(start, goals, want, workers)
        })
    }

    /// Checks the query, and calls `solve` with its start and goals.
    fn with_problem<R>(
        &self,
        solve: impl FnOnce(&RouteProblem, Cell, &[Cell], &Workers) -> Result<R>,
    ) -> Result<R> {
        let problem = RouteProblem::new(&self.settings, self.options)?;
        let (workers, start) = (self.settings.workers()?, problem.start(self.start)?);
        let goals =
            (self.settings).place_all(self.goals.get()?, &workers, |goal| problem.goal(goal))?;
        if goals.is_empty() {
            return Err(missing("goal"));
        }
        solve(&problem, start, &goals, &workers)
    }
}

/// A map with checked options, ready for any number of routes.
struct RouteProblem<'a> {
    settings: &'a Settings<'a>,
    options: RouteOptions,
    walkable: Cow<'a, Grid>,
    units: Units,
    budget: Budget,
}

impl<'a> RouteProblem<'a> {
    fn new(settings: &'a Settings<'a>, options: RouteOptions) -> Result<Self> {
        let (metric, extra) = (
            settings.metric(options.features())?,
            options.break_cost.unwrap_or(0.0),
        );
        check_range("break_cost", extra, 0.0, LARGEST)?;
        let units = Units::choose(metric, &settings.grid.terrain().links, [extra].into_iter());
        Ok(Self {
            settings,
            options,
            walkable: settings.walkable()?,
            units,
            budget: Budget {
                breaks: options.breaks,
                jumps: options.jumps,
                break_cost: units.count(extra),
            },
        })
    }

    fn start(&self, cell: Cell) -> Result<Cell> {
        self.settings.place(&self.walkable, "start", cell)
    }

    fn goal(&self, cell: Cell) -> Result<Cell> {
        if is_breakable(&self.walkable, cell, self.options.breaks) {
            Ok(cell)
        } else if self.options.closest {
            self.walkable.check_on_map("goal", cell)?;
            self.settings.snap(&self.walkable, cell)
        } else {
            self.settings.place(&self.walkable, "goal", cell)
        }
    }

    fn route(&self, start: Cell, goals: &[Cell], workers: &Workers) -> Result<Option<Route>> {
        let found = self.find(start, goals, Answer::Route, workers)?;
        let route = found.cost().map(|cost| Route::new(found.path, cost));
        Ok(route.transpose()?.map(|route| route.toward(goals)))
    }

    fn find(
        &self,
        start: Cell,
        goals: &[Cell],
        want: Answer,
        workers: &Workers,
    ) -> Result<Solution> {
        match self.options.closest {
            true => self.closest(start, goals, want, workers),
            false => self.search(start, goals, want, workers),
        }
    }

    #[inline]
    fn plan(
        &self,
        graph: &Graph,
        start: Cell,
        goals: &[Cell],
        want: Answer,
        workers: &Workers,
    ) -> Plan {
        let job = Job::Route {
            only_cost: want == Answer::Cost,
            budget: self.budget,
            goals_are_open: goals.iter().all(|&goal| self.walkable.is_open(goal)),
            ends: [start, goals[0]],
            goals: goals.len(),
        };
        Plan::new(job, graph, self.units.whole, &workers.tuning)
    }

    #[inline(always)]
    fn graph(&self) -> Graph<'_> {
        self.walkable.graph(self.units.metric)
    }

    fn search(
        &self,
        start: Cell,
        goals: &[Cell],
        want: Answer,
        workers: &Workers,
    ) -> Result<Solution> {
        let (walkable, units) = (&*self.walkable.between(&[start], goals)?, &self.units);
        let graph = walkable.graph(units.metric);
        let search = RouteSearch {
            start,
            goals,
            budget: self.budget,
            want,
            keep_ties: false,
        };
        let mut found =
            self.plan(&graph, start, goals, want, workers)
                .run(|solver| match solver {
                    Solver::JumpPoints => search.by_jump_points(&graph, workers),
                    Solver::Cones => search.by_cones(graph, workers),
                    Solver::Tiles16 => search.by_levels(Rule::<u16>::new(graph), workers),
                    Solver::Tiles32 => search.by_levels(Rule::<u32>::new(graph), workers),
                    Solver::TwoFields => Ok(two_fields::cost(&search, walkable, self.settings)?),
                    _ if graph.metric.is_any_angle => search.by_pulling_taut(graph, workers),
                    _ => search.by_levels(Rule::<f64>::new(graph), workers),
                })?;
        for (_, cost) in &mut found.costs {
            *cost = units.length(*cost);
        }
        Ok(found)
    }
}
