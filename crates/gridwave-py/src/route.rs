//! `gridwave.route`, `routes` and `tradeoff`, and `gridwave.Route`.

use crate::arrays::list;
use crate::error::{Result, bad_value};
use crate::files;
use crate::grid::Grid;
use crate::interrupt::interruptible;
use crate::kept_list::KeptList;
use crate::keywords::{Keywords, MOVE_OPTIONS, SEARCH_OPTIONS, cell_size, count, flag, number};
use crate::map::LabelledMap;
use crate::moment::Moment;
use crate::places::{self, Picked, cell_list, picked_for, places_for};
use gridwave::Cell;
use gridwave_app::{
    Progress, RouteAnswer, RouteOptions, RouteRequest, RoutesRequest, SearchOptions,
};
use gridwave_formats::{counted, memory};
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
/// closest: if no goal can be reached, end as near to one as possible, in a straight line. The
///     route is then not `complete`. A goal may be a wall.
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
        closest=False, moves=None, hex=None, diagonal=None, corners=None, cost_model='mean', cell_size=None, \
        clearance=None, size=None, snap=None, elevation=None, walk=None, max_slope=None, \
        threads=None, progress=None)"
)]
pub fn route<'py>(
    grid: &Bound<'py, PyAny>,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Option<Route>> {
    let call = Call::new("route", grid, options, &["closest"])?;
    let (moment, options) = (call.moment.clone(), call.options);
    call.ask(start, goal, |request, progress| {
        let route = request.query(progress)?.run()?;
        Ok(route.map(|route| {
            Route::new(route, moment, options, &request.goals).within(request.routing)
        }))
    })
}

/// A list with the Route from each of `starts` to the same one of `goals`, or None where there is none.
///
/// Both are sequences of cells, or arrays of them. Long jobs use several threads. The
/// options are those of `route`. Where many walkers share a goal, one `distance` field is quicker.
///
///     >>> gw.routes(gw.Grid.from_text("..#."), [(0, 0), (0, 0)], [(0, 1), (0, 3)])
///     [<Route from (0, 0) to (0, 1), cost 1>, None]
#[pyfunction]
#[pyo3(signature = (grid, starts, goals, **options))]
pub fn routes<'py>(
    grid: &Bound<'py, PyAny>,
    starts: &Bound<'py, PyAny>,
    goals: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Bound<'py, PyList>> {
    let Call {
        keywords,
        options,
        routing,
        map,
        moment,
    } = Call::new("routes", grid, options, &["closest"])?;
    let listed = |cells, name| match picked_for(cells, name, &map, &Default::default(), &options)? {
        Picked::Cells(places) if !places.is_mask => Ok(places.cells),
        Picked::Features(points) if points.cells.len() == points.count() => Ok(points.cells),
        _ => Err(bad_value(name, "must list cells, one for each route")),
    };
    let (starts, goals) = (listed(starts, "starts")?, listed(goals, "goals")?);
    if starts.len() != goals.len() {
        let (starts, goals) = (starts.len(), counted(goals.len(), "cell"));
        let complaint = format!("has {goals}, but `starts` has {starts}: give one for each start");
        return Err(bad_value("goals", complaint).into());
    }
    let pairs = memory::collect(starts.into_iter().zip(goals))?;
    let request = RoutesRequest {
        map: map.base,
        options,
        routing,
        pairs,
    };
    let routes = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(request.query(progress)?.run()?)
    })?;
    let wrap = |(route, &(_, goal)): (Option<_>, _)| {
        route.map(|route| Route::new(route, moment.clone(), options, &[goal]).within(routing))
    };
    list(grid.py(), routes.into_iter().zip(&request.pairs).map(wrap))
}

/// Each budget, up to `breaks` or `jumps`, at which a route first exists or gets cheaper.
///
/// It returns a list of (budget, cost). The arguments are those of `route`, without `closest`.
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
    let call = Call::new("tradeoff", grid, options, &[])?;
    call.ask(start, goal, |request, progress| {
        Ok(request.query(progress)?.tradeoff()?)
    })
}

/// The map and the options of a call.
struct Call<'py> {
    keywords: Keywords<'py>,
    options: SearchOptions,
    routing: RouteOptions,
    map: LabelledMap,
    moment: Moment,
}

impl<'py> Call<'py> {
    fn new(
        function: &str,
        grid: &Bound<'py, PyAny>,
        options: Option<&Bound<'py, PyDict>>,
        own: &[&'static str],
    ) -> Result<Self> {
        let known = [ROUTE_OPTIONS, own, MOVE_OPTIONS, SEARCH_OPTIONS];
        let keywords = Keywords::new(function, options, &known)?;
        let options = keywords.search_options()?;
        let routing = RouteOptions {
            breaks: keywords.read("breaks", count)?,
            jumps: keywords.read("jumps", count)?,
            break_cost: keywords.read("break_cost", number)?,
            closest: keywords.read("closest", flag)?.unwrap_or_default(),
        };
        // No Python code runs between this and the snapshot, so the two are of one map.
        let shared = grid.cast::<Grid>().ok().filter(|_| {
            keywords
                .get("solid")
                .or(keywords.get("elevation"))
                .is_none()
        });
        let moment = shared.map(|grid| grid.get().moment());
        let map = LabelledMap::for_search(grid, &keywords)?;
        let mut moment = moment.unwrap_or_else(|| Moment::of(map.base.clone()));
        moment.cell_size = keywords.read("cell_size", cell_size)?;
        Ok(Self {
            keywords,
            options,
            routing,
            map,
            moment,
        })
    }

    /// Builds the request for one route, and has `answer` run it without the GIL.
    fn ask<T: Send>(
        self,
        start: &Bound<'py, PyAny>,
        goal: &Bound<'py, PyAny>,
        answer: impl Send + FnOnce(RouteRequest, Progress) -> Result<T>,
    ) -> Result<T> {
        let (start, goals) = (
            places::start(start, &self.map, &self.options)?,
            places_for(goal, "goal", &self.map, &self.options)?,
        );
        let (map, options, routing) = (self.map.base, self.options, self.routing);
        interruptible(goal.py(), self.keywords.get("progress"), |progress| {
            let goals = goals.on(&map.grid, &options)?;
            answer(
                RouteRequest {
                    map,
                    options,
                    routing,
                    start,
                    goals,
                },
                progress,
            )
        })
    }
}

/// A route: its cells, its cost, and the budget that it spends.
///
///     >>> route = gw.route(gw.Grid.from_text(".#\n##\n#."), (0, 0), (2, 1), jumps=1)
///     >>> route.cells, route.cost, route.jumps
///     ([(0, 0), (2, 1)], 1.0, 1)
#[pyclass(module = "gridwave", frozen)]
pub struct Route {
    route: gridwave::Route,
    /// The rest is what a picture needs.
    moment: Moment,
    options: SearchOptions,
    routing: RouteOptions,
    /// The goals that it did not reach. The end of a complete route is marked as its goal.
    missed: Vec<Cell>,
    /// These are `cells`, `broken`, `links` and `xy`.
    lists: [KeptList; 4],
}

impl Route {
    pub fn new(
        route: gridwave::Route,
        moment: Moment,
        options: SearchOptions,
        goals: &[Cell],
    ) -> Self {
        let missed = if route.complete() { &[] } else { goals }.to_vec();
        Self {
            route,
            moment,
            options,
            routing: RouteOptions::default(),
            missed,
            lists: Default::default(),
        }
    }

    /// Notes the budget that it was found with.
    fn within(self, routing: RouteOptions) -> Self {
        Self { routing, ..self }
    }

    fn with_answer<T>(
        &self,
        animates: bool,
        work: impl FnOnce(&RouteAnswer) -> Result<T>,
    ) -> Result<T> {
        let cells = self.route.cells();
        let reached = cells.last().filter(|_| self.route.complete());
        let request = &RouteRequest {
            map: self.moment.map()?,
            options: self.options,
            routing: self.routing,
            start: cells[0],
            goals: self.missed.iter().chain(reached).copied().collect(),
        };
        work(&RouteAnswer {
            request,
            route: Some(&self.route),
            tradeoff: None,
            names: [None; 2],
            animates,
        })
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
    /// The cells as a list of tuples, both ends included.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.lists[0].get(py, || cell_list(py, self.moment.shape, self.route.cells()))
    }

    /// The cost of all its moves, break costs included.
    #[getter]
    fn cost(&self) -> f64 {
        self.route.cost()
    }

    /// Whether it ends at a goal. Only `closest=True` gives a route that doesn't.
    #[getter]
    fn complete(&self) -> bool {
        self.route.complete()
    }

    /// The wall cells that it enters, in order.
    #[getter]
    fn broken<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.lists[1].get(py, || cell_list(py, self.moment.shape, self.route.broken()))
    }

    /// How many knight's jumps it makes.
    #[getter]
    fn jumps(&self) -> usize {
        self.route.jumps()
    }

    /// Each i where the move from `cells[i]` to `cells[i + 1]` is a link.
    #[getter]
    fn links<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.lists[2].get(py, || list(py, self.route.links().iter()))
    }

    /// The centres of its cells as a list of (x, y), or None on a map without coordinates.
    #[getter]
    fn xy<'py>(&self, py: Python<'py>) -> Result<Option<Bound<'py, PyList>>> {
        let (georef, cells) = (self.moment.georef(), self.route.cells().iter());
        georef
            .map(|georef| self.lists[3].get(py, || list(py, cells.map(|&cell| georef.xy(cell)))))
            .transpose()
    }

    /// Write the cells to .csv, .txt or .npy, a line to .geojson, or a picture to .png or .gif.
    ///
    /// With `animate`, a .gif shows the wave step by step. A picture takes a `title`.
    #[pyo3(signature = (path, *, animate=false, **style))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        animate: bool,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        let style = files::style(style, &path)?;
        files::check_animate(animate, &path)?;
        self.with_answer(animate, |answer| files::save(py, answer, &path, &style))
    }

    fn __repr__(&self) -> String {
        let (cells, cost) = (self.route.cells(), rounded(self.cost()));
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let [first, last] = [first, last].map(|cell| self.moment.shape.position(cell));
        let note = if self.complete() { "" } else { ", incomplete" };
        format!("<Route from {first:?} to {last:?}, cost {cost}{note}>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        self.with_answer(false, |answer| files::png(py, answer))
    }
}
