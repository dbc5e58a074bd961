//! An option that gives each of some places a number: `start_values` or `fire_times`.

use crate::arrays::{floats, shape_text};
use crate::error::bad_value;
use crate::keywords::Keywords;
use crate::map::LabelledMap;
use gridwave::Cell;
use pyo3::prelude::*;

/// The number for a place, given its index and its cell. `noun` is what messages call one of the `count` places.
pub fn start_values(
    keywords: &Keywords,
    name: &str,
    noun: &str,
    count: usize,
    map: &LabelledMap,
) -> PyResult<impl Fn(usize, Cell) -> f64 + use<>> {
    let given = keywords.get(name).map(|given| floats(given, name, map));
    let (starts, shape) = given.transpose()?.unwrap_or_default();
    let sides = map.base.shape().sides();
    let (rows, cols) = (map.base.grid.rows(), map.base.grid.cols());
    if !shape.is_empty() && shape != [count] && shape != *sides {
        let complaint = format!(
            "has shape {}: give one number, one for each {noun} (shape ({count},)), \
             or one for each cell (shape {sides:?})",
            shape_text(&shape)
        );
        return Err(bad_value(name, complaint));
    }
    Ok(move |index: usize, (row, col): Cell| match shape.len() {
        0 => starts.first().copied().unwrap_or(0.0),
        1 => starts[index],
        _ if row < rows && col < cols => starts[row * cols + col],
        // The library reports a place off the map.
        _ => 0.0,
    })
}
