//! Reading maps and saving results, in the command line's formats.

use crate::error::{Result, bad_value, wrong_type};
use crate::grid::Grid;
use crate::interrupt::{interruptible, interruptible_to_the_end};
use crate::keywords::{Keywords, cell_size, count, flag, number, text};
use crate::map::LabelledMap;
use gridwave_app::options::UNKNOWNS;
use gridwave_app::{Answer, Basemap, MARKERS, MapFile, Medium};
use gridwave_io::{Input, LinkSource, OutputFormat, ReadOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use std::path::{Path, PathBuf};

const READ_OPTIONS: &[&str] = &[
    "wall",
    "solid",
    "costs",
    "cell_size",
    "unknown",
    "threshold",
    "band",
    "format",
    "max_cells",
    "layers",
    "links",
];

/// Read a map in any format that the command line reads, and return a Grid.
///
/// The formats are character maps, tables of numbers, .npy, Moving AI maps and voxels, PNG, JPEG,
/// PGM and BMP images, ROS maps, Esri ASCII grids and GeoTIFF. `wall` and `solid` are values or
/// characters, one or a list. Numbers are costs unless `wall` is given without
/// `costs=True`. `unknown` ("wall" or "open") is for ROS maps, and `threshold` is the grey below
/// which a pixel is a wall. `band` picks one band of a TIFF, counted from 1. `layers` cuts the
/// rows into so many equal layers, and `links` is the path of a CSV file of links.
///
///     >>> _ = pathlib.Path("room.txt").write_text("..#\n...\n")
///     >>> gw.load("room.txt")
///     <Grid 2 x 3, plain, 5 open>
#[pyfunction]
#[pyo3(
    signature = (path, **options),
    text_signature = "(path, *, wall=None, solid=None, costs=False, cell_size=None, \
        unknown='wall', threshold=None, format=None, max_cells=None, band=None, layers=None, links=None)"
)]
pub fn load(py: Python<'_>, path: PathBuf, options: Option<&Bound<'_, PyDict>>) -> Result<Grid> {
    read(py, "load", Input::Path(&path), options)
}

pub fn read(
    py: Python<'_>,
    function: &str,
    input: Input<'_>,
    options: Option<&Bound<'_, PyDict>>,
) -> Result<Grid> {
    let keywords = Keywords::new(function, options, &[READ_OPTIONS])?;
    let options = ReadOptions {
        format: keywords
            .read("format", text)?
            .map(|name| name.parse())
            .transpose()?,
        walls: keywords.read("wall", spellings)?.unwrap_or_default(),
        solids: keywords.read("solid", spellings)?.unwrap_or_default(),
        costs: keywords.read("costs", flag)?.unwrap_or_default(),
        unknown: keywords.choose("unknown", UNKNOWNS)?.unwrap_or_default(),
        threshold: keywords.read("threshold", number)?,
        cell_size: keywords.read("cell_size", cell_size)?,
        max_cells: keywords.read("max_cells", count)?,
        markers: MARKERS
            .iter()
            .flat_map(|(marker, _)| marker.values())
            .collect(),
        band: keywords.read("band", size)?,
        layers: keywords.read("layers", size)?,
        links: Vec::from_iter(keywords.read("links", |path, name| {
            let path = path
                .extract()
                .map_err(|_| wrong_type(name, "the path of a CSV file", path))?;
            Ok(LinkSource::Table(path))
        })?),
        ..ReadOptions::default()
    };
    let map = py.detach(|| gridwave_io::read_map(input, &options))?;
    map.warnings()
        .iter()
        .try_for_each(|warning| warn(py, warning))?;
    let mut file = MapFile::of(&map);
    for (cells, (marker, _)) in file.markers.iter_mut().zip(MARKERS) {
        *cells = map.marked(marker)?;
    }
    Ok(LabelledMap::from(Basemap::new(map.into_grid(), file)).into())
}

fn size(value: &Bound<'_, PyAny>, name: &str) -> PyResult<usize> {
    Ok(count(value, name)?.try_into().unwrap_or(usize::MAX))
}

fn warn(py: Python<'_>, warning: &str) -> PyResult<()> {
    py.import("warnings")?
        .call_method1("warn", (warning,))
        .map(drop)
}

/// One value or several, as they would be typed on the command line.
fn spellings(values: &Bound<'_, PyAny>, name: &str) -> PyResult<Vec<String>> {
    let spell = |value: &Bound<'_, PyAny>| {
        text(value, name)
            .or_else(|_| number(value, name).map(|number| number.to_string()))
            .map_err(|_| wrong_type(name, "a number, a character or a list of them", value))
    };
    match values.try_iter() {
        Ok(items) if !values.is_instance_of::<PyString>() => {
            items.map(|item| spell(&item?)).collect()
        }
        _ => Ok(vec![spell(values)?]),
    }
}

pub fn png(py: Python<'_>, answer: &dyn Answer) -> Result<Py<PyBytes>> {
    let png = interruptible(py, None, |progress| {
        Ok(answer.draw(Medium::Png, &Default::default(), progress)?)
    })?;
    // Unlike `PyBytes::new`, this raises if memory is refused.
    let bytes = PyBytes::new_with(py, png.len(), |bytes| {
        bytes.copy_from_slice(&png);
        Ok(())
    });
    Ok(bytes?.unbind())
}

pub fn check_animate(animate: bool, path: &Path) -> Result<()> {
    if animate && OutputFormat::of(path)? != OutputFormat::Gif {
        return Err(bad_value("animate", "is for a GIF: end the name in .gif").into());
    }
    Ok(())
}

/// Writes a picture or data, by the extension.
pub fn save(py: Python<'_>, answer: &dyn Answer, path: &Path) -> Result<()> {
    if let Some(warning) = answer.map().output_warning(path) {
        warn(py, &warning)?;
    }
    interruptible_to_the_end(py, |progress| {
        Ok(answer.save(path, &Default::default(), progress)?)
    })
}
