//! The `transform` and `crs` of a map that is made from an array.

use crate::error::{Result, bad_value};
use crate::grid::Grid;
use crate::map::ArrayOptions;
use gridwave_app::{Basemap, MapFile};
use gridwave_io::{Georef, Shape};
use pyo3::prelude::*;
use std::sync::Arc;

/// Gives the map its coordinates, if the options have any, and the lengths that they imply.
pub fn place(map: &mut Basemap, options: &ArrayOptions<'_, '_>) -> Result<()> {
    let transform = match (options.transform, options.crs) {
        (Some(transform), _) => transform,
        (None, Some(_)) => return Err(bad_value("crs", "needs a `transform`").into()),
        (None, None) => return Ok(()),
    };
    let convert = |name: &str, value: &Bound<'_, PyAny>| -> PyResult<Py<PyAny>> {
        let module = value.py().import("gridwave._crs")?;
        Ok(module.call_method1(name, (value,))?.unbind())
    };
    let (py, Shape { layers, rows, cols }) = (transform.py(), map.shape());
    if layers.is_some() {
        return Err(bad_value("transform", "is for flat maps, and this one is a stack").into());
    }
    let georef =
        Georef::from_transform(rows, cols, convert("to_transform", transform)?.extract(py)?)
            .map_err(|cause| bad_value("transform", format!("is not usable: {cause}")))?;
    let georef = match options.crs.map(|crs| (crs, crs.cast::<Grid>())) {
        Some((_, Ok(other))) => georef.with_crs_of(other.get().snapshot().base.georef()),
        Some((crs, Err(_))) => georef.with_wkt(convert("to_wkt", crs)?.extract(py)?),
        None => georef,
    };
    if options.cell_size.is_none() {
        georef.measure(&mut map.grid)?;
    }
    map.file = Some(Arc::new(MapFile {
        georef: Some(georef),
        ..MapFile::default()
    }));
    Ok(())
}
