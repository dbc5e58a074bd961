//! `gridwave.escape` and its result, and the arguments that every escape has.

use crate::arrays::{check_shape, floats};
use crate::error::{Result, bad_value};
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, Object, number};
use crate::map::LabelledMap;
use crate::parts::{HasParts, Kept};
use crate::people;
use crate::places::{self, places_for};
use crate::route::Setting;
use crate::route::rounded;
use crate::start_values::StartValues;
use gridwave::{Cell, Outcome};
use gridwave_app::options::scope::ESCAPE;
use gridwave_app::results::EscapeParts;
use gridwave_app::{EscapeAnswer, EscapeRequest, Options};
use gridwave_formats::Shape;
use gridwave_formats::{OutputFormat, memory};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn request<'py>(
    grid: Object<'_, 'py>,
    start: Option<Object<'_, 'py>>,
    [fires, exits]: [Option<Object<'_, 'py>>; 2],
    (options, keywords): (Options, &Keywords<'py>),
) -> Result<EscapeRequest> {
    let (py, map) = (
        grid.py(),
        LabelledMap::for_search(grid, &options, keywords)?,
    );
    let start = start
        .map(|start| places::start(start, &map, &options))
        .transpose()?;
    let grid = &map.base.grid;
    let (fires, fire_times) = match fires {
        Some(fires) => timed_fires(fires, keywords, &map)?,
        None if keywords.get("fire_times").is_some() => {
            return Err(bad_value("fire_times", "needs `fires` to start").into());
        }
        None => Default::default(),
    };
    let exits_for = |walker: &Options| -> Result<_> {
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
        people: people::population(keywords, &map)?,
        inside: None,
        arrival: keywords.read("arrival", |arrival, name| {
            let (times, shape) = floats(arrival, name, &map)?;
            check_shape(name, &shape, grid).map(|()| times)
        })?,
        map: map.base.clone(),
        options,
        start,
    };
    request.find_inside(|| exits_for(&Options::default()))?;
    Ok(request)
}

/// The cells that burn, and their `fire_times`, if those are given.
fn timed_fires(
    given: Object<'_, '_>,
    keywords: &Keywords,
    map: &LabelledMap,
) -> Result<(Vec<Cell>, Option<Vec<f64>>)> {
    let fires = places_for(given, "fires", map, &Options::default())?;
    fires.check_burning(&map.base.grid)?;
    if keywords.get("fire_times").is_none() {
        let on_map = || fires.as_drawn(&map.base.grid);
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

#[doc = signature!(escape)]
/// The quickest way out from `start` that stays strictly ahead of the fire, as an Escape.
///
/// `fires` and `exits` are places, like the sources of `distance`. With no exits, the walker
/// takes those of a building file, or steps off the map from a border cell; a stack needs exits. The
/// model has no crowding, and certifies no building.
///
#[doc = own_options!(escape)]
/// help(gridwave) describes the options that every search has.
///
///     >>> hall = gw.Grid.from_text(".......")
///     >>> out = gw.escape(hall, (0, 4), fires=[(0, 0)], exits=[(0, 6)])
///     >>> out.escaped, out.time, out.slack
///     (True, 2.0, 4.0)
///     >>> gw.escape(hall, (0, 4), fires=[(0, 0)], exits=[(0, 6)], delay=4).escaped
///     False
#[pyfunction]
#[pyo3(signature = (grid, start, fires=None, exits=None, **options), text_signature = None)]
pub fn escape<'py>(
    grid: Object<'_, 'py>,
    start: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Escape> {
    let (options, keywords) = Keywords::new("escape", ESCAPE, options)?;
    let request = request(grid, Some(start), [fires, exits], (options, &keywords))?;
    let outcome = interruptible(grid.py(), keywords.get("progress"), |progress| {
        Ok(request.query(progress)?.run()?)
    })?;
    Ok(Escape {
        request,
        outcome,
        kept: Kept::default(),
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
    kept: Kept,
}

impl HasParts for Escape {
    type Parts<'a> = EscapeParts<'a>;

    fn parts(&self) -> EscapeParts<'_> {
        EscapeParts(&self.outcome)
    }

    fn shape(&self) -> Shape {
        self.request.map.shape()
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }

    fn setting(&self) -> Arc<Setting> {
        Setting::new(&self.request.map, self.request.options.clone())
    }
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
        self.outcome.escaped()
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
