//! Many routes on one map, on several threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{RouteOptions, RouteProblem, route_options};
use crate::memory::{ItemList, collect, reserve};
use crate::query::options::{Settings, shared_options};
use crate::query::state::StateOptions;
use crate::workers::Workers;
use crate::{Cell, ErrorKind, Grid, Result, Route};

/// The least work of a route, and of each cell between its ends.
const ROUTE_WORK: u64 = 1000;
const CELL_WORK: u64 = 50;

/// A query for the cheapest route between each of many pairs of cells. Each is the one that a
/// [`RouteQuery`](crate::RouteQuery) with the same options gives.
///
/// Where many walkers share a goal, one [`Distance`](crate::Distance) field is quicker.
///
/// ```
/// use gridwave::{Grid, Routes};
///
/// let grid = Grid::from_rows(&["..#."])?;
/// let routes = Routes::new(&grid, [((0, 0), (0, 1)), ((0, 0), (0, 3))]).run()?;
/// assert_eq!(routes[0].as_ref().unwrap().cost(), 1.0);
/// assert_eq!(routes[1], None);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct Routes<'a> {
    settings: Settings<'a>,
    pairs: ItemList<(Cell, Cell)>,
    options: RouteOptions,
    state: Option<Box<StateOptions>>,
}

impl<'a> Routes<'a> {
    /// From the start to the goal of each pair. There need not be any.
    pub fn new(grid: &'a Grid, pairs: impl IntoIterator<Item = (Cell, Cell)>) -> Self {
        Self {
            settings: Settings::new(grid),
            pairs: ItemList::new(pairs),
            options: RouteOptions::default(),
            state: None,
        }
    }

    route_options!();
    shared_options!();

    /// The route for each pair, or `None` if it has none, as when its start is blocked. Any other bad place is an
    /// error for all.
    pub fn run(&self) -> Result<Vec<Option<Route>>> {
        let problem = RouteProblem::new(&self.settings, self.options, self.state.as_deref())?;
        let pairs = self.placed_pairs(&problem)?;
        let mut routes = collect(std::iter::repeat_n(None, pairs.len()))?;
        let (done, has_proved_long) = (AtomicUsize::new(0), AtomicBool::new(false));
        let report = |_| {
            has_proved_long.store(true, Relaxed);
            let share = done.load(Relaxed) as f64 / pairs.len() as f64;
            (self.settings.progress).map_or(ControlFlow::Continue(()), |report| report(share))
        };
        let workers = self.settings.options.workers(Some(&report))?;
        let solve = |at: usize, workers: &Workers| {
            let route = pairs[at].map_or(Ok(None), |(start, goal)| {
                problem.route(start, Some(&[goal]), workers)
            });
            done.fetch_add(1, Relaxed);
            workers.count(ROUTE_WORK, 0.0).and(route)
        };
        let least_work = pairs.iter().flatten().map(|&((top, left), (row, col))| {
            ROUTE_WORK + CELL_WORK * top.abs_diff(row).max(left.abs_diff(col)) as u64
        });
        let looks_long = least_work.fold(0, u64::saturating_add) >= workers.tuning.threads_from;
        let is_long = || looks_long || has_proved_long.load(Relaxed);
        workers.fill_each(&mut routes, is_long, solve)?;
        Ok(routes)
    }

    /// All places are checked first, so that the error does not depend on the threads.
    fn placed_pairs(&self, problem: &RouteProblem) -> Result<Vec<Option<(Cell, Cell)>>> {
        let (given, mut pairs) = (self.pairs.get()?, Vec::new());
        reserve(&mut pairs, given.len())?;
        for (number, &(start, goal)) in given.iter().enumerate() {
            let placed = || {
                self.settings.grid.check_on_map("start", start)?;
                let start = match problem.start(start) {
                    Err(error) if error.kind() == ErrorKind::Place => None,
                    start => Some(start?),
                };
                let goal = problem.goal(goal)?;
                problem.check_goal_room(&[goal])?;
                Ok(start.zip(Some(goal)))
            };
            let in_pair = |error: crate::Error| error.then(&format!(" (pair {number})"));
            pairs.push(placed().map_err(in_pair)?);
        }
        Ok(pairs)
    }
}
