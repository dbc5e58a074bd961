//! `gridwave.escape` and its result, and the arguments that every escape has.

use crate::arrays::{check_shape, floats, list};
use crate::error::{Result, bad_value};
use crate::files;
use crate::interrupt::interruptible;
use crate::kept_list::KeptList;
use crate::keywords::{Keywords, MOVE_OPTIONS, Object, SEARCH_OPTIONS, count, flag, number, text};
use crate::map::LabelledMap;
use crate::moment::Moment;
use crate::people;
use crate::places::{self, places_for};
use crate::route::{Route, rounded};
use crate::start_values::StartValues;
use gridwave::{Cell, Outcome};
use gridwave_app::options::OUTSIDES;
use gridwave_app::{EscapeAnswer, EscapeRequest, SearchOptions};
use gridwave_formats::{OutputFormat, memory};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyList};
use std::path::{Path, PathBuf};

const FIRE_OPTIONS: &[&str] = &[
    "speed",
    "fire_speed",
    "fire_times",
    "arrival",
    "until",
    "hazard",
    "breaks",
    "solid",
    "min_wall",
    "min_gap",
    "outside",
];

pub fn keywords<'py>(
    function: &str,
    options: Option<&Bound<'py, PyDict>>,
    own: &[&'static str],
) -> PyResult<Keywords<'py>> {
    let known = [own, FIRE_OPTIONS, MOVE_OPTIONS, SEARCH_OPTIONS];
    Keywords::new(function, options, &known)
}

pub fn request<'py>(
    grid: Object<'_, 'py>,
    start: Option<Object<'_, 'py>>,
    [fires, exits]: [Option<Object<'_, 'py>>; 2],
    keywords: &Keywords<'py>,
) -> Result<EscapeRequest> {
    let (py, options) = (grid.py(), keywords.search_options()?);
    let map = LabelledMap::for_search(grid, keywords)?;
    let start = start
        .map(|start| places::start(start, &map, &options))
        .transpose()?;
    let grid = &map.base.grid;
    // A fire has no width, and a door is as wide as it is drawn.
    let thin = SearchOptions::default();
    let (fires, fire_times) = match fires {
        Some(fires) => timed_fires(fires, keywords, &map)?,
        None if keywords.get("fire_times").is_some() => {
            return Err(bad_value("fire_times", "needs `fires` to start").into());
        }
        None => Default::default(),
    };
    let exits_for = |walker: &SearchOptions| -> Result<_> {
        Ok(match people::exits(exits, &map, walker)? {
            mask if mask.is_mask => py.detach(|| mask.on(grid, walker))?,
            listed => listed.cells,
        })
    };
    let has_exits = exits.is_some() || map.base.plan().is_building();
    let mut request = EscapeRequest {
        fires,
        fire_times,
        exits: has_exits.then(|| exits_for(&options)).transpose()?,
        until: keywords.read("until", number)?,
        hazard: keywords.read("hazard", text)?,
        people: people::population(keywords, &map)?,
        inside: None,
        arrival: keywords.read("arrival", |arrival, name| {
            let (times, shape) = floats(arrival, name, &map)?;
            check_shape(name, &shape, grid).map(|()| times)
        })?,
        min_gap: keywords.read("min_gap", number)?,
        speed: keywords.read("speed", number)?,
        fire_speed: keywords.read("fire_speed", number)?,
        delay: keywords.read("delay", number)?,
        safest: keywords.read("safest", flag)?.unwrap_or_default(),
        breaks: keywords.read("breaks", count)?,
        map: map.base.clone(),
        options,
        start,
    };
    let outside = keywords.choose("outside", OUTSIDES)?;
    if request.has_outside(outside)? {
        let doors = exits_for(&thin)?;
        py.detach(|| request.find_inside(outside, &doors))?;
    }
    Ok(request)
}

/// The cells that burn, and their `fire_times`, if those are given.
fn timed_fires(
    given: Object<'_, '_>,
    keywords: &Keywords,
    map: &LabelledMap,
) -> Result<(Vec<Cell>, Option<Vec<f64>>)> {
    let fires = places_for(given, "fires", map, &SearchOptions::default())?;
    fires.check_burning(&map.base.grid)?;
    if keywords.get("fire_times").is_none() {
        let on_map = || fires.on(&map.base.grid, &SearchOptions::default());
        return Ok((given.py().detach(on_map)?, None));
    }
    // A line or a box is one fire, as on the command line.
    let sizes = places::figures(given, "fires", map.base.shape())?
        .into_iter()
        .flatten()
        .map(|cells| cells.len());
    let owners = memory::collect(
        sizes
            .enumerate()
            .flat_map(|(fire, size)| std::iter::repeat_n(fire, size)),
    )?;
    let count = owners.last().map_or(fires.cells.len(), |last| last + 1);
    let starts = StartValues::new(keywords, ("fire_times", "fire"), count, map)?;
    let burns = |&(_, &cell): &(usize, &Cell)| !fires.is_mask || map.base.grid.is_open(cell);
    let burning = fires.cells.iter().enumerate().filter(burns);
    let times = burning
        .clone()
        .map(|(index, &cell)| starts.of(owners.get(index).map_or(index, |&fire| fire), cell));
    let cells = memory::collect(burning.map(|(_, &cell)| cell))?;
    Ok((cells, Some(memory::collect(times)?)))
}

pub fn save(
    py: Python<'_>,
    mut answer: EscapeAnswer,
    path: &Path,
    infinity: Option<Object<'_, '_>>,
    style: Option<&Bound<'_, PyDict>>,
) -> Result<()> {
    answer.infinity = infinity
        .map(|value| number(value, "infinity"))
        .transpose()?;
    if infinity.is_some() && OutputFormat::of(path)?.is_picture() {
        return Err(bad_value("infinity", "is for data files, and this is a picture").into());
    }
    files::save(py, &answer, path, &files::style(style, path)?)
}

/// The quickest way out from `start` that stays strictly ahead of the fire, as an Escape.
///
/// `fires` and `exits` are places, like the sources of `distance`. With no exits, the walker
/// takes those of a building file, or steps off the map from a border cell; a stack needs exits. The
/// model has no crowding, and certifies no building.
///
/// delay: when the walker leaves.
/// fire_times: when the fires start: one number, one for each fire, or one for each cell. The default is 0.
/// safest: take the quickest of the routes with the most time to spare.
/// speed, fire_speed: the length that the walker and the fire cover in a unit of time. With
///     `walk`, `speed` is metres a second on level ground, and the default is the formula's own.
/// arrival: an array of the times at which each cell burns, with NaN or inf for never, and
///     -inf for from the start. It replaces `fires` or joins them, and the earlier time counts.
/// until: the hazard is known only up to this time, so every cell counts as reached by then.
/// hazard: what pictures and reports call it, such as "smoke" or "water".
/// outside, min_wall: as in `egress`. Only a building file, or a number of `people`, has an outside
///     by default. It is in no count, and its slack is NaN.
/// min_gap: as in `egress`, but the fire passes any gap. It is 0.4 on a building's plan, and else 0.
/// breaks, solid: as in `route`.
///
/// help(gridwave) describes the options that every search has.
///
///     >>> hall = gw.Grid.from_text(".......")
///     >>> out = gw.escape(hall, (0, 4), fires=[(0, 0)], exits=[(0, 6)])
///     >>> out.escaped, out.time, out.slack
///     (True, 2.0, 4.0)
///     >>> gw.escape(hall, (0, 4), fires=[(0, 0)], exits=[(0, 6)], delay=4).escaped
///     False
#[pyfunction]
#[pyo3(
    signature = (grid, start, fires=None, exits=None, **options),
    text_signature = "(grid, start, fires=None, exits=None, *, delay=0, safest=False, speed=None, \
        fire_speed=1, fire_times=None, arrival=None, until=None, hazard='fire', outside=None, min_wall=None, min_gap=None, \
        breaks=None, solid=None, moves=None, hex=None, diagonal=None, corners=None, \
        cost_model='mean', cell_size=None, clearance=None, size=None, snap=None, \
        elevation=None, walk=None, max_slope=None, threads=None, progress=None)"
)]
pub fn escape<'py>(
    grid: Object<'_, 'py>,
    start: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Escape> {
    let keywords = keywords("escape", options, &["delay", "safest"])?;
    let request = request(grid, Some(start), [fires, exits], &keywords)?;
    let outcome = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(request.query(progress)?.run()?)
    })?;
    Ok(Escape {
        request,
        outcome,
        route: PyOnceLock::new(),
        times: KeptList::default(),
    })
}

/// The result of `escape`. It is true if the walker gets out.
///
///     >>> out = gw.escape(gw.Grid.from_text("###\n#..\n###"), (1, 1), delay=10)
///     >>> bool(out), out.route.cells, out.times, out.time
///     (True, [(1, 1), (1, 2)], [10.0, 11.0], 12.0)
#[pyclass(module = "gridwave", frozen)]
pub struct Escape {
    request: EscapeRequest,
    outcome: Outcome,
    /// These are made once, so that a loop may read them at each step.
    route: PyOnceLock<Py<Route>>,
    times: KeptList,
}

impl Escape {
    fn answer(&self) -> EscapeAnswer<'_> {
        EscapeAnswer {
            request: &self.request,
            outcome: Some(&self.outcome),
            slack: None,
            counts_everyone: false,
            headcount: None,
            animates: true,
            infinity: None,
        }
    }
}

#[pymethods]
impl Escape {
    /// Whether the walker gets out.
    #[getter]
    fn escaped(&self) -> bool {
        self.outcome.escaped()
    }

    /// The moment out, delay included, or None.
    #[getter]
    fn time(&self) -> Option<f64> {
        self.outcome.time()
    }

    /// The Route to the exit or border cell, or None.
    #[getter]
    fn route(&self, py: Python<'_>) -> Result<Option<&Py<Route>>> {
        let (Some(route), request) = (self.outcome.route(), &self.request) else {
            return Ok(None);
        };
        let made = self.route.get_or_try_init(py, || {
            memory::check_room_if_large(size_of_val(route.cells()) + size_of_val(route.broken()))?;
            let moment = Moment::of(request.map.clone());
            Ok(Py::new(
                py,
                Route::new(route.clone(), moment, request.options, &[]),
            )?)
        });
        made.map(Some)
    }

    /// When the walker is in each cell of the route.
    #[getter]
    fn times<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyList>> {
        self.times.get(py, || list(py, self.outcome.times().iter()))
    }

    /// The start's slack: the walker gets out with any delay below it.
    #[getter]
    fn slack(&self) -> f64 {
        self.outcome.slack()
    }

    /// Write a picture to .png, an animation to .gif, a report to .html, or every cell's slack to
    /// .npy, .csv, .txt, .asc or .tif.
    ///
    /// With `infinity`, a data file holds that number, or its negative, for an infinite slack.
    /// A picture takes `title`, `units` and `levels`, as in `Field.save`.
    #[pyo3(signature = (path, *, infinity=None, **style))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        infinity: Option<Object<'_, '_>>,
        style: Option<&Bound<'_, PyDict>>,
    ) -> Result<()> {
        save(py, self.answer(), &path, infinity, style)
    }

    fn __bool__(&self) -> bool {
        self.escaped()
    }

    fn __repr__(&self) -> String {
        let slack = rounded(self.outcome.slack());
        match self.outcome.time() {
            Some(time) => format!("<Escape: out at time {}, slack {slack}>", rounded(time)),
            None => format!("<Escape: no way out in time, slack {slack}>"),
        }
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.answer())
    }
}
