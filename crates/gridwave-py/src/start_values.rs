//! An option that gives each of some places a number: `start_values` or `fire_times`.

use crate::arrays::{floats, shape_text};
use crate::error::bad_value;
use crate::keywords::Keywords;
use crate::map::LabelledMap;
use gridwave::Cell;
use pyo3::prelude::*;

pub enum StartValues {
    Same(f64),
    BySource(Vec<f64>),
    ByCell(Vec<f64>, [usize; 2]),
}

impl StartValues {
    /// `noun` is what messages call one of the places.
    pub fn new(
        keywords: &Keywords,
        (name, noun): (&str, &str),
        count: usize,
        map: &LabelledMap,
    ) -> PyResult<Self> {
        let Some(given) = keywords.get(name) else {
            return Ok(Self::Same(0.0));
        };
        let (starts, shape) = floats(given, name, map)?;
        let (grid, sides) = (&map.base.grid, map.base.shape().sides());
        match shape[..] {
            [] => Ok(Self::Same(starts[0])),
            [len] if len == count => Ok(Self::BySource(starts)),
            _ if shape == *sides => Ok(Self::ByCell(starts, [grid.rows(), grid.cols()])),
            _ => {
                let complaint = format!(
                    "has shape {}: give one number, one for each {noun} (shape ({count},)), \
                     or one for each cell (shape {sides:?})",
                    shape_text(&shape)
                );
                Err(bad_value(name, complaint))
            }
        }
    }

    pub fn of(&self, index: usize, (row, col): Cell) -> f64 {
        match self {
            Self::Same(start) => *start,
            Self::BySource(starts) => starts[index],
            Self::ByCell(starts, [rows, cols]) if row < *rows && col < *cols => {
                starts[row * cols + col]
            }
            // The library reports a place off the map.
            Self::ByCell(..) => 0.0,
        }
    }
}
