//! Reading maps and saving results, in the command line's formats.

use crate::error::{Result, bad_value, wrong_type};
use crate::grid::Grid;
use crate::interrupt::{interruptible, interruptible_to_the_end};
use crate::keywords::{Keywords, cell_size, count, flag, number, text};
use crate::map::LabelledMap;
use crate::places::typed_places;
use crate::terrain::set_elevation;
use gridwave_app::options::UNKNOWNS;
use gridwave_app::{Answer, Basemap, MARKERS, MapFile, Medium, Style, pick_vectors};
use gridwave_formats::{Input, LinkSource, OutputFormat, ReadOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyString};
use std::path::{Path, PathBuf};

const READ_OPTIONS: &[&str] = &[
    "wall",
    "solid",
    "costs",
    "plain",
    "encoding",
    "cell_size",
    "unknown",
    "threshold",
    "band",
    "format",
    "max_cells",
    "layers",
    "links",
    "elevation",
    "cost_table",
    "min_wall",
    "open",
    "block",
];

/// Read a map in any format that the command line reads, and return a Grid.
///
/// The formats are character maps, tables of numbers, .npy, Moving AI maps and voxels, PNG, JPEG,
/// PGM and BMP images, ROS maps, Esri ASCII grids, GeoTIFF and building files. `wall` and `solid` are values or
/// characters, one or a list. Numbers are costs unless `wall` is given without `costs=True`. Then
/// they must all be the same, unless `plain=True` says that they are all open. `encoding` is that of
/// text files, such as "cp949". `unknown` ("wall" or "open") is for ROS maps, and `threshold` is the grey below
/// which a pixel is a wall. `band` picks one band of a TIFF, counted from 1. `layers` cuts the
/// rows into so many equal layers, and `links` is the path of a CSV file of links. `cost_table`
/// is that of a CSV file of class,cost. `elevation` is an array, a path, or True if the file itself
/// holds the heights. Strokes thinner than `min_wall`, in the map's units, are no walls. `open` and
/// `block` are places as the command line takes them, one or a list, such as "line:40,10:40,28".
/// On a cost map, a place to open ends in "=COST".
///
///     >>> _ = pathlib.Path("room.txt").write_text("..#\n...\n")
///     >>> gw.load("room.txt")
///     <Grid 2 x 3, plain, 5 open>
#[pyfunction]
#[pyo3(
    signature = (path, **options),
    text_signature = "(path, *, wall=None, solid=None, costs=False, cell_size=None, \
        unknown='wall', threshold=None, format=None, max_cells=None, band=None, layers=None, links=None, \
        elevation=None, cost_table=None, min_wall=None, open=None, block=None, plain=False, encoding=None)"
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
    let elevation = keywords.get("elevation");
    let is_elevation = elevation.and_then(|given| Some(given.cast::<PyBool>().ok()?.is_true()));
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
        plain: keywords.read("plain", flag)?.unwrap_or_default(),
        encoding: (keywords.read("encoding", text)?)
            .map_or(Ok(Default::default()), |name| name.parse())?,
        band: keywords.read("band", size)?,
        layers: keywords.read("layers", size)?,
        links: Vec::from_iter(keywords.read("links", table)?.map(LinkSource::Table)),
        cost_table: keywords.read("cost_table", table)?,
        heights: is_elevation == Some(true),
        min_wall: keywords.read("min_wall", number)?,
        opened: keywords.read("open", typed_places)?.unwrap_or_default(),
        blocked: keywords.read("block", typed_places)?.unwrap_or_default(),
        pick_vectors: Some(pick_vectors),
        ..ReadOptions::default()
    };
    let map = py.detach(|| gridwave_formats::read_map(input, &options))?;
    map.warnings()
        .iter()
        .try_for_each(|warning| warn(py, warning))?;
    let mut file = MapFile::of(&map);
    for (cells, (marker, _)) in file.markers.iter_mut().zip(MARKERS) {
        *cells = map.marked(marker)?;
    }
    let mut map = LabelledMap::from(Basemap::new(map.into_grid(), file));
    if let (Some(heights), None) = (elevation, is_elevation) {
        set_elevation(&mut map, heights)?;
    }
    Ok(map.into())
}

fn table(path: &Bound<'_, PyAny>, name: &str) -> PyResult<PathBuf> {
    path.extract()
        .map_err(|_| wrong_type(name, "the path of a CSV file", path))
}

fn size(value: &Bound<'_, PyAny>, name: &str) -> PyResult<usize> {
    Ok(count(value, name)?.try_into().unwrap_or(usize::MAX))
}

pub fn warn(py: Python<'_>, warning: &str) -> PyResult<()> {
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

/// The words and bands that the keywords of a `save` give.
pub fn style(options: Option<&Bound<'_, PyDict>>, path: &Path) -> Result<Style> {
    let keywords = Keywords::new("save", options, &[&["title", "units", "levels"]])?;
    let format = OutputFormat::of(path)?;
    for name in ["title", "units", "levels"] {
        let applies = format.is_picture() || (name, format) == ("levels", OutputFormat::GeoJson);
        if keywords.get(name).is_some() && !applies {
            return Err(bad_value(name, "is for a picture: end the name in .png or .gif").into());
        }
    }
    let levels = keywords.read("levels", |levels, name| {
        let levels =
            (levels.try_iter()).map_err(|_| wrong_type(name, "a list of numbers", levels))?;
        levels.map(|level| number(&level?, name)).collect()
    })?;
    let style = Style {
        title: keywords.read("title", text)?,
        units: keywords.read("units", text)?,
        levels: levels.unwrap_or_default(),
    };
    Ok(style.check().map(|()| style)?)
}

/// Writes a picture or data, by the extension.
pub fn save(py: Python<'_>, answer: &dyn Answer, path: &Path, style: &Style) -> Result<()> {
    if let Some(warning) = answer.map().output_warning(path) {
        warn(py, &warning)?;
    }
    interruptible_to_the_end(py, |progress| Ok(answer.save(path, style, progress)?))
}
