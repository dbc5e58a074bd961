//! `gridwave.egress`, and its result.

use crate::error::Result;
use crate::files;
use crate::keywords::{Dict, Object};
use crate::map::LabelledMap;
use crate::parts::{Context, HasParts};
use crate::people;
use crate::route::Setting;
use gridwave::EgressCheck;
use gridwave_app::options::scope::EGRESS;
use gridwave_app::{CrowdPart, EgressAnswer, EgressRequest, Options};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

#[doc = signature!(egress)]
/// Check a plan with no fire: its longest way out, and how long its people take to leave.
///
/// Lengths are metres, so an array or an image needs a `cell_size`. `moves` is "any" by default.
/// `exits` are places, from wall to wall, such as
/// "line:40,10:40,28". The default is a building file's exits, or a text map's G and E. With
/// `people`, a crowd walks to the nearest exits, and queues at every door and stair. A group is
/// `dict(where=PLACE, count=N, speed=V, delay=T, exit=I)`, of which only `count` is needed. Its
/// `speed` and `delay` may be `(low, high)`. The model certifies no building.
///
#[doc = own_options!(egress)]
/// help(gridwave) describes the options that every search has.
///
///     >>> room = gw.Grid.from_text("######\n#....E\n######")
///     >>> check = gw.egress(room, max_travel=3, people=13)
///     >>> check.farthest, check.passed, check.area_over, len(check.times_out)
///     (4.0, False, 1.0, 13)
#[pyfunction]
#[pyo3(signature = (grid, exits=None, **options), text_signature = None)]
pub fn egress(grid: Object, exits: Option<Object>, options: Option<Dict>) -> Result<Egress> {
    let (map, options, keywords) = LabelledMap::for_search(grid, "egress", EGRESS, options)?;
    let request = EgressRequest {
        exits: people::exits(exits, &map, &Options::default())?.as_drawn(&map.base.grid)?,
        people: people::population(&keywords, &map)?,
        map: map.base,
        options: *options,
    };
    let check = keywords.run(grid.py(), |progress| {
        Ok(request.with_query(progress, |query| query.run())?)
    })?;
    Ok(Egress {
        context: Setting::new(&request.map, request.options.clone()).into(),
        request,
        check,
    })
}

/// The result of `egress`. It is true unless `passed` is False.
///
///     >>> check = gw.egress(gw.Grid.from_text("######\n#.#..E\n######"))
///     >>> check.area, check.sealed_rooms
///     (4.0, [Room(cell=(1, 1), area=1.0)])
///     >>> check.exits
///     [Exit(cell=(1, 5), width=1.0, people=None, time=None, area=3.0, farthest=2.0)]
#[pyclass(module = "gridwave", frozen)]
pub struct Egress {
    request: EgressRequest,
    check: EgressCheck,
    context: Context,
}

impl HasParts for Egress {
    type Parts<'a> = EgressAnswer<'a>;

    fn parts(&self) -> EgressAnswer<'_> {
        let (request, check) = (&self.request, &self.check);
        EgressAnswer { request, check }
    }

    fn context(&self) -> &Context {
        &self.context
    }
}

#[pymethods]
impl Egress {
    /// Write a report to .html, a picture to .png, the crowd's animation to .gif, or `values` to .npy,
    /// .csv, .txt, .asc, .tif or .geojson.
    ///
    /// A report or a picture takes `title`, `units` and `levels`, as in `Field.save`.
    #[pyo3(signature = (path, **style))]
    fn save(&self, py: Python<'_>, path: PathBuf, style: Option<Dict>) -> Result<()> {
        files::save(py, &self.parts(), &path, style)
    }

    /// Write the crowd's longest wait in each cell to .npy, .csv, .txt, .asc or .tif, or to a .png
    /// that names the bottlenecks.
    #[pyo3(signature = (path, **style))]
    fn save_waits(&self, py: Python<'_>, path: PathBuf, style: Option<Dict>) -> Result<()> {
        people::save(py, &self.parts(), CrowdPart::Waits, &path, style)
    }

    /// Write how many people are still inside over time, to .png or .csv.
    #[pyo3(signature = (path, **style))]
    fn save_curve(&self, py: Python<'_>, path: PathBuf, style: Option<Dict>) -> Result<()> {
        people::save(py, &self.parts(), CrowdPart::Curve, &path, style)
    }

    /// Write everyone's track to a .txt file that PedPy opens, with `frame_rate` frames a second.
    #[pyo3(signature = (path, *, frame_rate=None), text_signature = "($self, path, *, frame_rate=5)")]
    fn save_tracks(&self, py: Python<'_>, path: PathBuf, frame_rate: Option<Object>) -> Result<()> {
        people::save(py, &self.parts(), people::tracks(frame_rate)?, &path, None)
    }

    fn __bool__(&self) -> bool {
        self.check.passed() != Some(false)
    }

    fn __repr__(&self) -> String {
        format!("<Egress: {}>", self.parts().verdict())
    }

    fn _repr_png_(&self, py: Python<'_>) -> Result<Py<PyBytes>> {
        files::png(py, &self.parts())
    }
}
