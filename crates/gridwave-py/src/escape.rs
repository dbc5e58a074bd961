//! `gridwave.escape`, `slack` and `escape_everyone`, and their results.

use crate::arrays::{adopt, filled, mask_where};
use crate::error::Result;
use crate::field::Part;
use crate::files::{Encode, Saveable};
use crate::keywords::{Keywords, Object};
use crate::places::cell;
use crate::route::{Route, rounded};
use crate::scenario::{Scenario, keywords};
use crate::search::{UNWATCHED, interruptible};
use crate::site::Site;
use gridwave::{Cell, Outcome, Slack};
use gridwave_picture::Picture;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::{Path, PathBuf};

/// The quickest way out from `start` that stays strictly ahead of the fire, as an Escape.
///
/// `fires` and `exits` are places, like the sources of `distance`. With no exits, the walker
/// steps off the map from a border cell. The model has no crowding, and certifies no building.
///
/// delay: when the walker leaves. The fire starts at time 0.
/// safest: take the quickest of the routes with the most time to spare.
/// speed, fire_speed: the length that the walker and the fire cover in a unit of time.
/// arrival: an array of the times at which each cell burns, with NaN or inf for never. It
///     replaces `fires` or joins them, and the earlier time counts.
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
    text_signature = "(grid, start, fires=None, exits=None, *, delay=0, safest=False, speed=1, \
        fire_speed=1, arrival=None, breaks=None, solid=None, moves=4, diagonal=None, corners=None, \
        cost_model='mean', cell_size=None, clearance=None, threads=None, progress=None)"
)]
pub fn escape<'py>(
    grid: Object<'_, 'py>,
    start: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Escape> {
    let keywords = keywords("escape", options, &["delay", "safest"])?;
    let start = cell(start, "start")?;
    let scenario = Scenario::new(grid, Some(start), fires, exits, &keywords)?;
    let outcome = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(scenario.query(progress).run()?)
    })?;
    Ok(Escape { scenario, outcome })
}

/// How long a walker in each cell can wait and still get out, as a float64 array.
///
/// It is +inf where some route never burns, -inf where none leads out, and NaN in walls. It is
/// not the fire's time minus the distance to the exit, which overlooks a fire that cuts the route.
/// The arguments are those of `escape`, without `start`, `delay` and `safest`.
///
///     >>> gw.slack(gw.Grid.from_text("....."), fires=[(0, 0)], exits=[(0, 3)])
///     array([[0., 1., 2., 3., 2.]])
#[pyfunction]
#[pyo3(signature = (grid, fires=None, exits=None, **options))]
pub fn slack<'py>(
    grid: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Py<PyAny>> {
    let everyone = Evacuation::new(grid, fires, exits, &keywords("slack", options, &[])?)?;
    Ok(adopt(
        grid.py(),
        &everyone.scenario.site.grid,
        everyone.slack.into_values(),
    )?)
}

/// Who gets out when everyone leaves at `delay`, as an Evacuation.
///
/// The arguments are those of `escape`, without `start` and `safest`.
///
///     >>> hall = gw.Grid.from_text(".....#.")
///     >>> gw.escape_everyone(hall, fires=[(0, 0)], exits=[(0, 3)], delay=1)
///     <Evacuation: 3 safe, 2 trapped, 1 sealed>
#[pyfunction]
#[pyo3(signature = (grid, fires=None, exits=None, **options))]
pub fn escape_everyone<'py>(
    grid: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Evacuation> {
    Evacuation::new(
        grid,
        fires,
        exits,
        &keywords("escape_everyone", options, &["delay"])?,
    )
}

/// The result of `escape`. It is true if the walker gets out.
///
///     >>> out = gw.escape(gw.Grid.from_text("###\n#..\n###"), (1, 1), delay=10)
///     >>> bool(out), out.route.cells, out.times, out.time
///     (True, [(1, 1), (1, 2)], [10.0, 11.0], 12.0)
#[pyclass(module = "gridwave", frozen)]
pub struct Escape {
    scenario: Scenario,
    outcome: Outcome,
}

impl Escape {
    fn verdict(&self) -> String {
        let slack = rounded(self.outcome.slack());
        match self.outcome.time() {
            Some(time) => format!("out at time {}, slack {slack}", rounded(time)),
            None => format!("no way out in time, slack {slack}"),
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
    fn route(&self) -> Option<Route> {
        let Scenario { site, search, .. } = &self.scenario;
        Some(Route::new(self.outcome.route()?.clone(), site, *search))
    }

    /// When the walker is in each cell of the route.
    #[getter]
    fn times(&self) -> Vec<f64> {
        self.outcome.times().to_vec()
    }

    /// The start's slack: the walker gets out with any delay below it.
    #[getter]
    fn slack(&self) -> f64 {
        self.outcome.slack()
    }

    /// Write a picture to .png, an animation to .gif, or every cell's slack to .npy, .csv, .txt,
    /// .asc or .tif.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        self.save_as(py, &path)
    }

    fn __bool__(&self) -> bool {
        self.escaped()
    }

    fn __repr__(&self) -> String {
        format!("<Escape: {}>", self.verdict())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.png(py)
    }
}

impl Saveable for Escape {
    fn site(&self) -> &Site {
        &self.scenario.site
    }

    fn draw(&self, animated: bool, encode: Encode) -> Result<Vec<u8>> {
        let query = self.scenario.query(UNWATCHED);
        let (fire_times, slack);
        let mut picture = if animated {
            fire_times = query.fire_times()?;
            Picture::escape(&self.site().grid, &fire_times)
        } else {
            slack = query.slack()?;
            self.scenario.slack_picture(&slack)
        };
        if let Some(route) = self.outcome.route() {
            picture = picture.walker(route.cells(), self.outcome.times());
        }
        self.scenario
            .finish(picture, &format!("Escape: {}", self.verdict()), encode)
    }

    fn save_data(&self, path: &Path) -> Result<()> {
        self.scenario
            .save_slack(&self.scenario.query(UNWATCHED).slack()?, path)
    }
}

/// The result of `escape_everyone`: the slack of every cell, and three masks of the open cells.
///
///     >>> hall = gw.Grid.from_text("...#.")
///     >>> everyone = gw.escape_everyone(hall, fires=[(0, 0)], exits=[(0, 2)])
///     >>> everyone.slack
///     array([[  0.,   1.,   2.,  nan, -inf]])
///     >>> everyone.safe
///     array([[False,  True,  True, False, False]])
#[pyclass(module = "gridwave", frozen)]
pub struct Evacuation {
    scenario: Scenario,
    slack: Slack,
    values: Part,
    safe: Part,
    trapped: Part,
    sealed: Part,
}

impl Evacuation {
    fn new<'py>(
        grid: Object<'_, 'py>,
        fires: Option<Object<'_, 'py>>,
        exits: Option<Object<'_, 'py>>,
        keywords: &Keywords<'py>,
    ) -> Result<Self> {
        let scenario = Scenario::new(grid, None, fires, exits, keywords)?;
        let slack = interruptible(grid.py(), keywords.get("progress"), |progress| {
            Ok(scenario.query(progress).slack()?)
        })?;
        let (values, safe, trapped, sealed) = Default::default();
        Ok(Self {
            scenario,
            slack,
            values,
            safe,
            trapped,
            sealed,
        })
    }

    fn mask(&self, py: Python<'_>, test: impl Sync + Fn(Cell, f64) -> bool) -> Result<Py<PyAny>> {
        let holds = |cell| self.slack.get(cell).is_some_and(|slack| test(cell, slack));
        Ok(mask_where(py, &self.site().grid, holds)?)
    }

    fn caption(&self) -> String {
        let (safe, trapped, sealed) =
            (self.slack.safe(), self.slack.trapped(), self.slack.sealed());
        format!("Evacuation: {safe} safe, {trapped} trapped, {sealed} sealed")
    }
}

#[pymethods]
impl Evacuation {
    /// The array that `gridwave.slack` gives.
    #[getter]
    fn slack(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        let copy = |out: &mut [f64]| out.copy_from_slice(self.slack.values());
        self.values
            .get(|| Ok(filled(py, self.site().shape(), copy)?))
    }

    /// The cells from which a walker gets out. Unlike `delay < slack`, rounding never decides it.
    #[getter]
    fn safe(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.safe
            .get(|| self.mask(py, |cell, _| self.slack.is_safe(cell)))
    }

    /// The other open cells that have a way out.
    #[getter]
    fn trapped(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        let is_trapped = |cell, slack| slack > f64::NEG_INFINITY && !self.slack.is_safe(cell);
        self.trapped.get(|| self.mask(py, is_trapped))
    }

    /// The open cells that have no way out.
    #[getter]
    fn sealed(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.sealed
            .get(|| self.mask(py, |_, slack| slack == f64::NEG_INFINITY))
    }

    /// Write the slack to .npy, .csv, .txt, .asc or .tif, or its picture to .png or .gif.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        self.save_as(py, &path)
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.caption())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.png(py)
    }
}

impl Saveable for Evacuation {
    fn site(&self) -> &Site {
        &self.scenario.site
    }

    fn draw(&self, _animated: bool, encode: Encode) -> Result<Vec<u8>> {
        self.scenario.finish(
            self.scenario.slack_picture(&self.slack),
            &self.caption(),
            encode,
        )
    }

    fn save_data(&self, path: &Path) -> Result<()> {
        self.scenario.save_slack(&self.slack, path)
    }
}
