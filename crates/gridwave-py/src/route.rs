//! `gridwave.route`, `gridwave.tradeoff` and `gridwave.Route`.

use crate::arrays::list;
use crate::error::Result;
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, MOVE_OPTIONS, SEARCH_OPTIONS, count, number};
use crate::map::LabelledMap;
use crate::places::{cell, places};
use gridwave_app::{Basemap, Progress, RouteAnswer, RouteRequest, SearchOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use std::path::PathBuf;

const ROUTE_OPTIONS: &[&str] = &["breaks", "jumps", "break_cost", "solid"];

/// The cheapest Route from `start` to `goal`, or None if there is none.
///
/// `goal` may be several places, and then any of them will do. Of equally cheap routes, the one
/// that spends least of its budget is returned.
///
/// breaks: the most wall cells that the route may enter.
/// jumps: the most knight's jumps that it may make. It doesn't combine with `breaks`.
/// break_cost: what breaking a wall adds. It is 0 on a plain map, and required on a cost map.
/// solid: cells, or a boolean mask, that are walls and never break.
///
/// help(gridwave) describes the options that every search has.
///
///     >>> grid = gw.Grid.from_text(".#.\n.#.\n...")
///     >>> gw.route(grid, (0, 0), (0, 2))
///     <Route from (0, 0) to (0, 2), cost 6>
///     >>> gw.route(grid, (0, 0), (0, 2), breaks=1).broken
///     [(0, 1)]
#[pyfunction]
#[pyo3(
    signature = (grid, start, goal, **options),
    text_signature = "(grid, start, goal, *, breaks=None, jumps=None, break_cost=None, solid=None, \
        moves=4, diagonal=None, corners=None, cost_model='mean', cell_size=None, clearance=None, \
        threads=None, progress=None)"
)]
pub fn route<'py>(
    grid: &Bound<'py, PyAny>,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Option<Route>> {
    ask(
        "route",
        [grid, start, goal],
        options,
        |request, progress| {
            let route = request.query(progress)?.run()?;
            Ok(route.map(|route| Route::new(route, request.map, request.options)))
        },
    )
}

/// Each budget, up to `breaks` or `jumps`, at which a route first exists or gets cheaper.
///
/// It returns a list of (budget, cost). The arguments are those of `route`.
///
///     >>> gw.tradeoff(gw.Grid.from_text(".#.\n.#.\n..."), (0, 0), (0, 2), breaks=8)
///     [(0, 6.0), (1, 2.0)]
#[pyfunction]
#[pyo3(signature = (grid, start, goal, **options))]
pub fn tradeoff<'py>(
    grid: &Bound<'py, PyAny>,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Vec<(u64, f64)>> {
    ask(
        "tradeoff",
        [grid, start, goal],
        options,
        |request, progress| Ok(request.query(progress)?.tradeoff()?),
    )
}

/// Builds the request of a call, and has `answer` run it without the GIL.
fn ask<'py, T: Send>(
    function: &str,
    [grid, start, goal]: [&Bound<'py, PyAny>; 3],
    options: Option<&Bound<'py, PyDict>>,
    answer: fn(RouteRequest, Progress) -> Result<T>,
) -> Result<T> {
    let known = [ROUTE_OPTIONS, MOVE_OPTIONS, SEARCH_OPTIONS];
    let keywords = Keywords::new(function, options, &known)?;
    let options = keywords.search_options()?;
    let breaks = keywords.read("breaks", count)?;
    let jumps = keywords.read("jumps", count)?;
    let break_cost = keywords.read("break_cost", number)?;
    let map = LabelledMap::for_search(grid, &keywords)?;
    let (start, goals) = (cell(start, "start")?, places(goal, "goal", &map)?);
    let map = map.base;
    interruptible(grid.py(), keywords.get("progress"), |progress| {
        let goals = goals.on(&map.grid, &options)?;
        let request = RouteRequest {
            map,
            options,
            start,
            goals,
            breaks,
            jumps,
            break_cost,
        };
        answer(request, progress)
    })
}

/// A route: its cells, its cost, and the budget that it spends.
///
///     >>> route = gw.route(gw.Grid.from_text(".#\n##\n#."), (0, 0), (2, 1), jumps=1)
///     >>> route.cells, route.cost, route.jumps
///     ([(0, 0), (2, 1)], 1.0, 1)
#[pyclass(module = "gridwave", frozen)]
pub struct Route {
    route: gridwave::Route,
    /// What a picture needs. It lists no goals, since the route's end is marked as one.
    request: RouteRequest,
}

impl Route {
    pub fn new(route: gridwave::Route, map: Basemap, options: SearchOptions) -> Self {
        let request = RouteRequest::new(map, options, route.cells()[0], Vec::new());
        Self { route, request }
    }

    fn answer(&self) -> RouteAnswer<'_> {
        RouteAnswer {
            request: &self.request,
            route: Some(&self.route),
            tradeoff: None,
        }
    }
}

/// A number for a `repr`, to three decimals at most.
pub fn rounded(number: f64) -> String {
    if number != 0.0 && !(0.01..1e15).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    ((number * 1e3).round() / 1e3).to_string()
}

#[pymethods]
impl Route {
    /// The cells as a list of (row, col), both ends included.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        list(py, self.route.cells().iter())
    }

    /// The cost of all its moves, break costs included.
    #[getter]
    fn cost(&self) -> f64 {
        self.route.cost()
    }

    /// The wall cells that it enters, in order.
    #[getter]
    fn broken<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        list(py, self.route.broken().iter())
    }

    /// How many knight's jumps it makes.
    #[getter]
    fn jumps(&self) -> usize {
        self.route.jumps()
    }

    /// The centres of its cells as a list of (x, y), or None on a map without coordinates.
    #[getter]
    fn xy<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, PyList>>> {
        let (georef, cells) = (self.request.map.georef(), self.route.cells().iter());
        georef
            .map(|georef| list(py, cells.map(|&cell| georef.xy(cell))))
            .transpose()
    }

    /// Write the cells to .csv, .txt or .npy, or a picture to .png or .gif.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        files::save(py, &self.answer(), &path)
    }

    fn __repr__(&self) -> String {
        let (cells, cost) = (self.route.cells(), rounded(self.cost()));
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        format!("<Route from {first:?} to {last:?}, cost {cost}>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.answer())
    }
}
