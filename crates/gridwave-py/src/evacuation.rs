//! `gridwave.slack` and `escape_everyone`, and the latter's result.

use crate::arrays::adopt;
use crate::error::Result;
use crate::escape::{request, save};
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, Object};
use crate::parts::{HasParts, Kept};
use crate::route::Setting;
use gridwave::{Headcount, Slack};
use gridwave_app::options::scope::{EVERYONE, SLACK};
use gridwave_app::results::EvacuationParts;
use gridwave_app::{EscapeAnswer, EscapeRequest, Options};
use gridwave_formats::Shape;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use std::path::PathBuf;
use std::sync::Arc;

#[doc = signature!(slack)]
/// How long a walker in each cell can wait and still get out, as a float64 array.
///
/// It is +inf where some route never burns, -inf where none leads out, and NaN in walls. It is
/// not the fire's time minus the distance to the exit, which overlooks a fire that cuts the route.
/// The arguments are those of `escape`, without `start`, `delay` and `safest`.
///
///     >>> gw.slack(gw.Grid.from_text("....."), fires=[(0, 0)], exits=[(0, 3)])
///     array([[0., 1., 2., 3., 2.]])
#[pyfunction]
#[pyo3(signature = (grid, fires=None, exits=None, **options), text_signature = None)]
pub fn slack<'py>(
    grid: Object<'_, 'py>,
    fires: Option<Object<'_, 'py>>,
    exits: Option<Object<'_, 'py>>,
    options: Option<&Bound<'py, PyDict>>,
) -> Result<Py<PyAny>> {
    let everyone = Evacuation::new(grid, fires, exits, Keywords::new("slack", SLACK, options)?)?;
    Ok(adopt(
        grid.py(),
        everyone.request.map.shape(),
        everyone.slack.into_values(),
    )?)
}

#[doc = signature!(escape_everyone)]
/// Who gets out when everyone leaves at `delay`, as an Evacuation.
///
/// The arguments are those of `escape`, without `start` and `safest`. `people` is a number, spread
/// evenly where there is a way out, or an array of people per cell.
///
///     >>> hall = gw.Grid.from_text(".....#.")
///     >>> gw.escape_everyone(hall, fires=[(0, 0)], exits=[(0, 3)], delay=1)
///     <Evacuation: 3 safe, 2 trapped, 1 sealed>
#[pyfunction]
#[pyo3(signature = (grid, fires=None, exits=None, **options), text_signature = None)]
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
        Keywords::new("escape_everyone", EVERYONE, options)?,
    )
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
    request: EscapeRequest,
    slack: Slack,
    headcount: Option<Headcount>,
    kept: Kept,
}

impl HasParts for Evacuation {
    type Parts<'a> = EvacuationParts<'a>;

    fn parts(&self) -> EvacuationParts<'_> {
        EvacuationParts {
            grid: &self.request.map.grid,
            slack: &self.slack,
            people: self.headcount,
        }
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

impl Evacuation {
    fn new<'py>(
        grid: Object<'_, 'py>,
        fires: Option<Object<'_, 'py>>,
        exits: Option<Object<'_, 'py>>,
        (options, keywords): (Options, Keywords<'py>),
    ) -> Result<Self> {
        let request = request(grid, None, [fires, exits], (options, &keywords))?;
        let slack = interruptible(grid.py(), keywords.get("progress"), |progress| {
            Ok(request.query(progress)?.slack()?)
        })?;
        Ok(Self {
            headcount: grid.py().detach(|| request.headcount(&slack))?,
            request,
            slack,
            kept: Kept::default(),
        })
    }

    fn answer(&self) -> EscapeAnswer<'_> {
        EscapeAnswer {
            request: &self.request,
            outcome: None,
            slack: Some(&self.slack),
            counts_everyone: true,
            headcount: self.headcount,
            animates: false,
            infinity: None,
        }
    }
}

#[pymethods]
impl Evacuation {
    /// Write the slack to .npy, .csv, .txt, .asc or .tif, its picture to .png or .gif, or a report to .html.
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

    fn __repr__(&self) -> String {
        let (safe, trapped) = (self.slack.safe(), self.slack.trapped());
        let sealed = self.slack.sealed();
        format!("<Evacuation: {safe} safe, {trapped} trapped, {sealed} sealed>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.answer())
    }
}
