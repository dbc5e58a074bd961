//! Heights, classes and vectors, as Python gives them.

use crate::arrays::{adopt, check_shape, floats};
use crate::error::{Error, Result, wrong_type};
use crate::files::warn;
use crate::keywords::{Object, number};
use crate::map::LabelledMap;
use gridwave_app::{Basemap, Grouping, Options, Patches};
use gridwave_formats::{Classes, Input, Message, Shape};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

fn warn_of(py: Python<'_>, warnings: &[Message]) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| warn(py, warning))
}

/// Gives a map the heights of an array, or of a raster's file.
pub fn set_elevation(map: &mut LabelledMap, given: Object<'_, '_>) -> Result<()> {
    let py = given.py();
    let warnings = match given.extract::<PathBuf>() {
        Ok(path) => py.detach(|| map.base.read_elevation(&path))?,
        Err(_) => {
            let (heights, shape) = floats(given, "elevation", map)?;
            check_shape("elevation", &shape, &map.base.grid)?;
            py.detach(|| map.base.set_elevation(&heights))?;
            Vec::new()
        }
    };
    Ok(warn_of(py, &warnings)?)
}

/// A new array of a map's heights, if it has any.
pub fn heights(py: Python<'_>, grid: &gridwave::Grid) -> Result<Option<Py<PyAny>>> {
    let heights = py.detach(|| grid.to_elevation())?;
    Ok(heights
        .map(|heights| adopt(py, Shape::of(grid), heights))
        .transpose()?)
}

/// A mapping from classes to costs, or the path of a CSV file of them.
pub fn classes(table: Object<'_, '_>) -> Result<Classes> {
    if let Ok(path) = table.extract::<PathBuf>() {
        return Ok(Classes::read(Input::Path(&path), Default::default())?);
    }
    let expected = "a mapping from classes to costs, or the path of a CSV file";
    let entries =
        (table.call_method0("items")).map_err(|_| wrong_type("table", expected, table))?;
    let mut classes = Classes::default();
    for entry in entries.try_iter()? {
        let (class, cost): (Bound<PyAny>, Bound<PyAny>) = entry?.extract()?;
        let cost = match cost.cast::<PyString>() {
            Ok(word) if word == "wall" => f64::INFINITY,
            _ => number(&cost, "table")?,
        };
        classes.insert(number(&class, "table")?, cost)?;
    }
    Ok(classes)
}

/// The value as GeoJSON, if it is geometry.
pub fn geojson(value: Object<'_, '_>) -> PyResult<Option<String>> {
    let module = value.py().import("gridwave._vectors")?;
    module.call_method1("geojson", (value,))?.extract()
}

/// The cells of each feature, for a walker with these options.
pub fn features(
    (py, text): (Python<'_>, &str),
    name: &str,
    map: &Basemap,
    grouping: &Grouping,
    options: &Options,
) -> PyResult<Patches> {
    let (patches, warnings) = py
        .detach(|| map.pick(text, grouping, options))
        .map_err(|error| Error::from(error.within(format_args!("`{name}`"))))?;
    warn_of(py, &warnings).map(|()| patches)
}
