//! `gridwave.slack` and `escape_everyone`, and the latter's result.

use crate::arrays::adopt;
use crate::error::Result;
use crate::escape::{request, save};
use crate::files;
use crate::keywords::{Dict, Object};
use crate::parts::{Context, HasParts};
use crate::route::Setting;
use gridwave::{Headcount, Slack};
use gridwave_app::options::scope::{EVERYONE, SLACK, Scope};
use gridwave_app::results::EvacuationParts;
use gridwave_app::{EscapeAnswer, EscapeRequest};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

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
pub fn slack(
    grid: Object,
    fires: Option<Object>,
    exits: Option<Object>,
    options: Option<Dict>,
) -> Result<Py<PyAny>> {
    let everyone = Evacuation::new(grid, "slack", SLACK, [fires, exits], options)?;
    let shape = everyone.request.map.shape();
    adopt(grid.py(), shape, everyone.slack.into_values())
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
pub fn escape_everyone(
    grid: Object,
    fires: Option<Object>,
    exits: Option<Object>,
    options: Option<Dict>,
) -> Result<Evacuation> {
    Evacuation::new(grid, "escape_everyone", EVERYONE, [fires, exits], options)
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
    context: Context,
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

    fn context(&self) -> &Context {
        &self.context
    }
}

impl Evacuation {
    fn new(
        grid: Object,
        function: &str,
        query: Scope,
        [fires, exits]: [Option<Object>; 2],
        options: Option<Dict>,
    ) -> Result<Self> {
        let py = grid.py();
        let (request, keywords) = request(grid, [None, fires, exits], function, query, options)?;
        let slack = keywords.run(py, |progress| Ok(request.query(progress)?.slack()?))?;
        Ok(Self {
            context: Setting::new(&request.map, request.options.clone()).into(),
            headcount: py.detach(|| request.headcount(&slack))?,
            request,
            slack,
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
        infinity: Option<Object>,
        style: Option<Dict>,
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
