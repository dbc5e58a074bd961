//! `gridwave.slack` and `escape_everyone`, and the latter's result.

use crate::arrays::adopt;
use crate::error::Result;
use crate::escape::{request, save};
use crate::files;
use crate::keywords::{Dict, Object};
use crate::parts::{Context, HasParts};
use crate::people;
use crate::route::Setting;
use gridwave::Slack;
use gridwave_app::options::scope::{EVERYONE, SLACK, Scope};
use gridwave_app::results::EvacuationParts;
use gridwave_app::{CrowdPart, EscapeAnswer, EscapeRequest, Turnout};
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
/// The arguments are those of `escape`, without `start` and `safest`. With `people`, as in `egress`,
/// a crowd queues at every door and stair, and whoever the fire reaches is trapped. The slack and its
/// masks are always those of someone alone.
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
    turnout: Option<Turnout>,
    context: Context,
}

impl HasParts for Evacuation {
    type Parts<'a> = EvacuationParts<'a>;

    fn parts(&self) -> EvacuationParts<'_> {
        EvacuationParts {
            grid: &self.request.map.grid,
            slack: &self.slack,
            people: self.turnout.as_ref(),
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
        let (slack, turnout) = keywords.run(py, |progress| {
            let slack = request.query(progress)?.slack()?;
            let turnout = request.turnout(&slack, progress)?;
            Ok((slack, turnout))
        })?;
        Ok(Self {
            context: Setting::new(&request.map, request.options.clone()).into(),
            turnout,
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
            turnout: self.turnout.as_ref(),
            animates: false,
            infinity: None,
        }
    }
}

#[pymethods]
impl Evacuation {
    /// Write the slack to .npy, .csv, .txt, .asc or .tif, its picture to .png, or a report to .html.
    /// A .gif is the crowd's animation, or without people the slack.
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

    /// Write the crowd's longest wait in each cell to .npy, .csv, .txt, .asc or .tif, or to a .png
    /// that names the bottlenecks.
    #[pyo3(signature = (path, **style))]
    fn save_waits(&self, py: Python<'_>, path: PathBuf, style: Option<Dict>) -> Result<()> {
        people::save(py, &self.answer(), CrowdPart::Waits, &path, style)
    }

    /// Write how many people are still inside over time, to .png or .csv.
    #[pyo3(signature = (path, **style))]
    fn save_curve(&self, py: Python<'_>, path: PathBuf, style: Option<Dict>) -> Result<()> {
        people::save(py, &self.answer(), CrowdPart::Curve, &path, style)
    }

    /// Write everyone's track to a .txt file that PedPy opens, with `frame_rate` frames a second.
    #[pyo3(signature = (path, *, frame_rate=None), text_signature = "($self, path, *, frame_rate=5)")]
    fn save_tracks(&self, py: Python<'_>, path: PathBuf, frame_rate: Option<Object>) -> Result<()> {
        people::save(py, &self.answer(), people::tracks(frame_rate)?, &path, None)
    }

    fn __repr__(&self) -> String {
        if self.turnout.is_some() {
            return format!("<Evacuation: {}>", self.answer().summaries()[0]);
        }
        let (safe, trapped) = (self.slack.safe(), self.slack.trapped());
        let sealed = self.slack.sealed();
        format!("<Evacuation: {safe} safe, {trapped} trapped, {sealed} sealed>")
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.answer())
    }
}
