//! `gridwave.slack` and `escape_everyone`, and the latter's result.

use crate::arrays::{adopt, filled, mask_where};
use crate::error::Result;
use crate::escape::{keywords, request, save};
use crate::field::LazyArray;
use crate::files;
use crate::interrupt::interruptible;
use crate::keywords::{Keywords, Object};
use gridwave::{Headcount, Slack};
use gridwave_app::{EscapeAnswer, EscapeRequest, Fate};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use std::path::PathBuf;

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
        &everyone.request.map.grid,
        everyone.slack.into_values(),
    )?)
}

/// Who gets out when everyone leaves at `delay`, as an Evacuation.
///
/// The arguments are those of `escape`, without `start` and `safest`. `people` is a number, spread
/// evenly where there is a way out, or an array of people per cell.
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
    let keywords = keywords("escape_everyone", options, &["delay", "people"])?;
    Evacuation::new(grid, fires, exits, &keywords)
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
    values: LazyArray,
    /// There is one for each `Fate`.
    masks: [LazyArray; 3],
}

impl Evacuation {
    fn new<'py>(
        grid: Object<'_, 'py>,
        fires: Option<Object<'_, 'py>>,
        exits: Option<Object<'_, 'py>>,
        keywords: &Keywords<'py>,
    ) -> Result<Self> {
        let request = request(grid, None, [fires, exits], keywords)?;
        let slack = interruptible(grid.py(), keywords.get("progress"), |progress| {
            Ok(request.query(progress)?.slack()?)
        })?;
        let (values, masks) = Default::default();
        Ok(Self {
            headcount: grid.py().detach(|| request.headcount(&slack))?,
            request,
            slack,
            values,
            masks,
        })
    }

    fn mask(&self, py: Python<'_>, fate: Fate) -> Result<&Py<PyAny>> {
        let holds = |cell| Fate::of(&self.slack, cell) == Some(fate);
        self.masks[fate as usize].get(|| Ok(mask_where(py, &self.request.map.grid, holds)?))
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
    /// The array that `gridwave.slack` gives.
    #[getter]
    fn slack(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        let copy = |out: &mut [f64]| out.copy_from_slice(self.slack.values());
        self.values
            .get(|| Ok(filled(py, &self.request.map.shape().sides(), copy)?))
    }

    /// The cells from which a walker gets out. Unlike `delay < slack`, rounding never decides it.
    #[getter]
    fn safe(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.mask(py, Fate::Safe)
    }

    /// The other open cells that have a way out.
    #[getter]
    fn trapped(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.mask(py, Fate::Trapped)
    }

    /// The open cells that have no way out.
    #[getter]
    fn sealed(&self, py: Python<'_>) -> Result<&Py<PyAny>> {
        self.mask(py, Fate::Sealed)
    }

    /// How many of the `people` get out, or None if none were given.
    #[getter]
    fn people_safe(&self) -> Option<f64> {
        self.headcount.map(|count| count.safe)
    }

    /// How many have a way out, but not in time.
    #[getter]
    fn people_trapped(&self) -> Option<f64> {
        self.headcount.map(|count| count.trapped)
    }

    /// How many have no way out.
    #[getter]
    fn people_sealed(&self) -> Option<f64> {
        self.headcount.map(|count| count.sealed)
    }

    /// How many an array puts in a wall, too near one, or outside. They are in no other count.
    #[getter]
    fn people_left_out(&self) -> Option<f64> {
        self.headcount.map(|count| count.left_out)
    }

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
