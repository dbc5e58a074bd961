//! Heights, classes and vectors, as Python gives them.

use crate::arrays::{adopt, raster};
use crate::error::{Error, Result, wrong_type};
use crate::files::warn;
use crate::keywords::{Object, number};
use crate::map::LabelledMap;
use gridwave_app::{Basemap, Grouping, Options, Patches};
use gridwave_formats::{Classes, Input, Shape};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// Gives a map the heights of an array, or of a raster's file.
pub fn set_elevation(map: &mut LabelledMap, given: Object) -> Result<()> {
    let py = given.py();
    if let Ok(path) = given.extract::<PathBuf>() {
        return Ok(warn(py, &py.detach(|| map.base.read_elevation(&path))?)?);
    }
    let heights = raster(given, "elevation", map)?;
    Ok(py.detach(|| map.base.set_elevation(&heights))?)
}

/// A new array of a map's heights, if it has any.
pub fn heights(py: Python<'_>, grid: &gridwave::Grid) -> Result<Option<Py<PyAny>>> {
    let heights = py.detach(|| grid.to_elevation())?;
    (heights.map(|heights| adopt(py, Shape::of(grid), heights))).transpose()
}

/// A mapping from classes to costs, or the path of a CSV file of them.
pub fn classes(table: Object) -> Result<Classes> {
    if let Ok(path) = table.extract::<PathBuf>() {
        return Ok(Classes::read(Input::Path(&path), Default::default())?);
    }
    let expected = "a mapping from classes to costs, or the path of a CSV file";
    let mut classes = Classes::default();
    for (class, cost) in entries(table, "table", expected)? {
        classes.insert(number(&class, "table")?, class_cost(&cost, "table")?)?;
    }
    Ok(classes)
}

type Entry<'py> = (Bound<'py, PyAny>, Bound<'py, PyAny>);

/// The keys and values of a mapping.
pub fn entries<'py>(
    mapping: Object<'_, 'py>,
    name: &str,
    expected: &str,
) -> PyResult<Vec<Entry<'py>>> {
    let items = mapping
        .call_method0("items")
        .map_err(|_| wrong_type(name, expected, mapping))?;
    items.try_iter()?.map(|entry| entry?.extract()).collect()
}

/// A number, or "wall".
pub fn class_cost(cost: Object, name: &str) -> PyResult<f64> {
    match cost.cast::<PyString>() {
        Ok(word) if word == "wall" => Ok(f64::INFINITY),
        _ => number(cost, name),
    }
}

/// The value as GeoJSON, if it is geometry.
pub fn geojson<'py>(value: Object<'_, 'py>) -> PyResult<Option<Bound<'py, PyString>>> {
    let module = value.py().import("gridwave._vectors")?;
    Ok(module.call_method1("geojson", (value,))?.cast_into().ok())
}

/// The cells of each feature, for a walker with these options.
pub fn features(
    geojson: &Bound<'_, PyString>,
    name: &str,
    map: &Basemap,
    grouping: &Grouping,
    options: &Options,
) -> PyResult<Patches> {
    let (py, text) = (geojson.py(), geojson.to_str()?);
    let (patches, warnings) = py
        .detach(|| map.pick(text, grouping, options))
        .map_err(|error| Error::from(error.within(format_args!("`{name}`"))))?;
    warn(py, &warnings).map(|()| patches)
}
