//! `gridwave.route`, `routes` and `tradeoff`, and `gridwave.Route`.

use crate::arrays::list;
use crate::error::{Result, bad_value};
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, Object};
use crate::map::LabelledMap;
use crate::parts::{HasParts, Kept};
use crate::places::{self, Picked, picked_for, places_for};
use gridwave::{Cell, Snapshot};
use gridwave_app::options::scope::{ROUTE, ROUTES, TRADEOFF};
use gridwave_app::results::RouteParts;
use gridwave_app::{Basemap, MapFile, Options, Progress, RouteAnswer, RouteRequest, RoutesRequest};
use gridwave_formats::{Shape, counted, memory};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use std::path::PathBuf;
use std::sync::Arc;

#[doc = signature!(route)]
/// The cheapest Route from `start` to `goal`, or None if there is none.
///
/// `goal` may be several places, and then any of them will do. Of equally cheap routes, the one
/// that spends least of its budget is returned.
///
#[doc = own_options!(route)]
/// help(gridwave) describes the options that every search has.
///
///     >>> grid = gw.Grid.from_text(".#.\n.#.\n...")
///     >>> gw.route(grid, (0, 0), (0, 2))
///     <Route from (0, 0) to (0, 2), cost 6>
///     >>> gw.route(grid, (0, 0), (0, 2), breaks=1).broken
///     [(0, 1)]
#[pyfunction]
#[pyo3(signature = (grid, start, goal, **options), text_signature = None)]
pub fn route<'py>(
    grid: &Bound<'py, PyAny>,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Option<Route>> {
    ask(
        [grid, start, goal],
        Keywords::new("route", ROUTE, options)?,
        |request, progress| {
            let route = request.query(progress)?.run()?;
            Ok(route.map(|route| {
                Route::new(
                    route,
                    Setting::new(&request.map, request.options),
                    &request.goals,
                )
            }))
        },
    )
}

#[doc = signature!(routes)]
/// A list with the Route from each of `starts` to the same one of `goals`, or None where there is none.
///
/// Both are sequences of cells, or arrays of them. Long jobs use several threads. The
/// options are those of `route`. Where many walkers share a goal, one `distance` field is quicker.
///
///     >>> gw.routes(gw.Grid.from_text("..#."), [(0, 0), (0, 0)], [(0, 1), (0, 3)])
///     [<Route from (0, 0) to (0, 1), cost 1>, None]
#[pyfunction]
#[pyo3(signature = (grid, starts, goals, **options), text_signature = None)]
pub fn routes<'py>(
    grid: &Bound<'py, PyAny>,
    starts: &Bound<'py, PyAny>,
    goals: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Bound<'py, PyList>> {
    let (options, keywords) = Keywords::new("routes", ROUTES, options)?;
    let map = LabelledMap::for_search(grid, &options, &keywords)?;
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
        pairs,
    };
    let routes = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(request.query(progress)?.run()?)
    })?;
    let setting = Setting::new(&request.map, request.options);
    let wrap = |(route, &(_, goal)): (Option<_>, _)| {
        route.map(|route| Route::new(route, setting.clone(), &[goal]))
    };
    list(grid.py(), routes.into_iter().zip(&request.pairs).map(wrap))
}

#[doc = signature!(tradeoff)]
/// Each budget, up to `breaks` or `jumps`, at which a route first exists or gets cheaper.
///
/// It returns a list of (budget, cost). The arguments are those of `route`, without `closest`.
///
///     >>> gw.tradeoff(gw.Grid.from_text(".#.\n.#.\n..."), (0, 0), (0, 2), breaks=8)
///     [(0, 6.0), (1, 2.0)]
#[pyfunction]
#[pyo3(signature = (grid, start, goal, **options), text_signature = None)]
pub fn tradeoff<'py>(
    grid: &Bound<'py, PyAny>,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Vec<(u64, f64)>> {
    ask(
        [grid, start, goal],
        Keywords::new("tradeoff", TRADEOFF, options)?,
        |request, progress| Ok(request.query(progress)?.tradeoff()?),
    )
}

/// Builds the request for one route, and has `answer` run it without the GIL.
fn ask<'py, T: Send>(
    [grid, start, goal]: [Object<'_, 'py>; 3],
    (options, keywords): (Options, Keywords<'py>),
    answer: impl Send + FnOnce(RouteRequest, Progress) -> Result<T>,
) -> Result<T> {
    let map = LabelledMap::for_search(grid, &options, &keywords)?;
    let start = places::start(start, &map, &options)?;
    let (goals, map) = (places_for(goal, "goal", &map, &options)?, map.base);
    interruptible(goal.py(), keywords.get("progress"), |progress| {
        let goals = goals.on(&map.grid, &options)?;
        answer(
            RouteRequest {
                map,
                options,
                start,
                goals,
            },
            progress,
        )
    })
}

/// The map and the options that a route was found with, for its picture.
pub struct Setting {
    /// A clone would make the next edit copy the map, and a game makes an edit and a route in every frame.
    grid: Snapshot,
    shape: Shape,
    file: Option<Arc<MapFile>>,
    options: Options,
}

impl Setting {
    pub fn new(map: &Basemap, options: Options) -> Arc<Self> {
        Arc::new(Self {
            grid: map.grid.snapshot(),
            shape: map.shape(),
            file: map.file.clone(),
            options,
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
    setting: Arc<Setting>,
    /// The goals that it did not reach. The end of a complete route is marked as its goal.
    missed: Vec<Cell>,
    kept: Kept,
}

impl HasParts for Route {
    type Parts<'a> = RouteParts<'a>;

    fn parts(&self) -> RouteParts<'_> {
        let file = self.setting.file.as_ref();
        RouteParts(&self.route, file.and_then(|file| file.georef.as_ref()))
    }

    fn shape(&self) -> Shape {
        self.setting.shape
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }

    fn setting(&self) -> Arc<Setting> {
        self.setting.clone()
    }
}

impl Route {
    pub fn new(route: gridwave::Route, setting: Arc<Setting>, goals: &[Cell]) -> Self {
        let missed = if route.complete() { &[] } else { goals }.to_vec();
        Self {
            route,
            setting,
            missed,
            kept: Kept::default(),
        }
    }

    fn with_answer<T>(
        &self,
        animates: bool,
        work: impl FnOnce(&RouteAnswer) -> Result<T>,
    ) -> Result<T> {
        let cells = self.route.cells();
        let reached = cells.last().filter(|_| self.route.complete());
        let request = &RouteRequest {
            map: Basemap {
                grid: self.setting.grid.restore()?,
                file: self.setting.file.clone(),
            },
            options: self.setting.options.clone(),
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
        let (cells, cost) = (self.route.cells(), rounded(self.route.cost()));
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let [first, last] = [first, last].map(|cell| self.shape().position(cell));
        let note = if self.route.complete() {
            ""
        } else {
            ", incomplete"
        };
        format!("<Route from {first:?} to {last:?}, cost {cost}{note}>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        self.with_answer(false, |answer| files::png(py, answer))
    }
}
