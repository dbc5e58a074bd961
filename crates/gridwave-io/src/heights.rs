//! Gives a grid its elevation, and refuses heights that are not metres on the same ground.

use std::path::PathBuf;

use gridwave::Grid;

use crate::error::{bail, quoted};
use crate::raster::{decode_overlay, take_numbers};
use crate::read::Content;
use crate::{Error, Georef, Input, Message, Result, Shape, message};

/// The deepest trench and the highest summit lie within these heights.
const ON_EARTH: std::ops::RangeInclusive<f64> = -11_000.0..=8_900.0;

const METRES: [&str; 6] = ["m", "metre", "metres", "meter", "meters", "unknown"];

/// Gives each cell its height, and returns any warnings.
pub fn set_elevation(
    grid: &mut Grid,
    georef: Option<&Georef>,
    heights: &[f64],
) -> Result<Vec<Message>> {
    grid.set_elevation(heights)?;
    Ok(warnings(grid, georef, first_odd(heights)))
}

/// As [`set_elevation`]. `fill` writes the heights from the cell with an index on, a row at a time.
pub(crate) fn set_elevation_rows(
    grid: &mut Grid,
    georef: Option<&Georef>,
    fill: impl Fn(usize, &mut [f64]),
) -> Result<Vec<Message>> {
    let mut odd = None;
    grid.set_elevation_rows(|row, heights| {
        let start = row * heights.len();
        fill(start, heights);
        odd = odd.or_else(|| first_odd(heights).map(|(col, height)| (start + col, height)));
    })?;
    Ok(warnings(grid, georef, odd))
}

/// The first height that is unlikely to be one, with its index.
fn first_odd(heights: &[f64]) -> Option<(usize, f64)> {
    let is_odd =
        |height: f64| (height == -9999.0) | !(height.is_nan() | ON_EARTH.contains(&height));
    // Most maps have none, and this test vectorises.
    let has_any = heights
        .iter()
        .fold(false, |any, &height| any | is_odd(height));
    let mut all = heights.iter().copied().enumerate();
    has_any.then(|| all.find(|&(_, height)| is_odd(height)))?
}

fn warnings(grid: &Grid, georef: Option<&Georef>, odd: Option<(usize, f64)>) -> Vec<Message> {
    let odd_height = odd.map(|(at, height)| {
        let cell = Shape::of(grid).position((at / grid.cols(), at % grid.cols()));
        message!("cell {cell:?} is {height} m high; if that means no-data, declare it so, and if it is not in metres, convert the heights")
    });
    let odd_cells = georef.filter(|georef| may_be_degrees(georef, grid)).map(|georef| {
        let side = georef.cell_size().0;
        message!("cells are taken to be {side} m wide; if those are degrees, give the map its coordinate system")
    });
    odd_height.into_iter().chain(odd_cells).collect()
}

fn may_be_degrees(georef: &Georef, grid: &Grid) -> bool {
    let is_on_globe = georef.extent().iter().all(|edge| edge.abs() <= 360.0);
    !georef.has_crs() && is_on_globe && grid.cell_size().0 < 0.01
}

/// As [`set_elevation`], from a raster. It returns the files that were read, too.
pub fn read_elevation(
    grid: &mut Grid,
    georef: Option<&Georef>,
    input: Input,
) -> Result<(Vec<Message>, Vec<PathBuf>)> {
    let mut read = || {
        let mut content = decode_overlay(input, &input.bytes()?, Shape::of(grid), georef)?;
        let in_file = |error: Error| error.in_file(input);
        check_unit(&content).map_err(in_file)?;
        check_lengths(&content, grid, georef).map_err(in_file)?;
        let heights = take_numbers(&mut content, input)?;
        let fill = |start, row: &mut [f64]| heights.copy_to(start, row);
        let warnings = set_elevation_rows(grid, georef, fill).map_err(in_file)?;
        let named = warnings
            .into_iter()
            .map(|warning| warning.within(input.name()));
        content.warnings.extend(named);
        Ok((content.warnings, content.inputs))
    };
    read().map_err(|error: Error| error.within("`elevation`").naming("elevation"))
}

/// Refuses a raster that says that its heights are not metres.
pub(crate) fn check_unit(content: &Content) -> Result<()> {
    let of_system = || content.georef.as_ref()?.crs.as_ref()?.height_unit();
    let unit = content.unit.as_deref().or_else(of_system).map(str::trim);
    let is_metres = |unit: &str| {
        let first = unit.split([' ', '(', '.']).next().unwrap_or(unit);
        first.is_empty() || METRES.iter().any(|name| name.eq_ignore_ascii_case(first))
    };
    match unit.filter(|unit| !is_metres(unit)) {
        Some(unit) => bail!(
            Format,
            "its heights are in {}, but must be metres; convert them with gdal_calc, or if they are metres, say so with gdal_edit -units m",
            quoted(unit)
        ),
        None => Ok(()),
    }
}

/// Refuses heights whose own coordinates contradict the map's lengths.
fn check_lengths(content: &Content, grid: &Grid, map: Option<&Georef>) -> Result<()> {
    let Some(own) = &content.georef else {
        return Ok(());
    };
    let has_no_size = map.is_none() && grid.cell_size() == (1.0, 1.0);
    if has_no_size && (own.in_degrees() || own.cell_size() != (1.0, 1.0)) {
        bail!(
            Ambiguous,
            "it has coordinates, but the map has none, so its cells count as 1 m wide; give a `cell_size` in metres"
        );
    }
    let differs =
        |map: &&Georef| map.has_crs() && own.has_crs() && map.in_degrees() != own.in_degrees();
    if map.filter(differs).is_some() {
        let which = if own.in_degrees() { "is" } else { "is not" };
        bail!(
            Format,
            "it {which} in degrees, unlike the map; resample it to the map's grid with gdalwarp"
        );
    }
    Ok(())
}
