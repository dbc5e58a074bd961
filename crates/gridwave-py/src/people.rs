//! The options that say who is in a building, and where its doors are.

use crate::arrays::{check_shape, floats};
use crate::error::Result;
use crate::keywords::{Keywords, Object, number};
use crate::map::LabelledMap;
use crate::places::places_for;
use gridwave_app::{Options, Places, Population};
use gridwave_formats::{Marker, memory};
use pyo3::prelude::*;

/// `people`: one number, or an array with one for each cell.
pub fn population(keywords: &Keywords, map: &LabelledMap) -> PyResult<Option<Population>> {
    keywords.read("people", |people, name| match floats(people, name, map)? {
        (_, shape) if shape.is_empty() => number(people, name).map(Population::Evenly),
        (counts, shape) => {
            check_shape(name, &shape, &map.base.grid).map(|()| Population::PerCell(counts))
        }
    })
}

/// The exits that were given, or else those that the map marks.
pub fn exits(given: Option<Object>, map: &LabelledMap, options: &Options) -> Result<Places> {
    let files = map.base.file.iter();
    let marked = files.flat_map(|file| &file.markers[Marker::Goal as usize]);
    Ok(match given {
        Some(exits) => places_for(exits, "exits", map, options)?,
        None => Places::doors(memory::collect(marked.copied())?),
    })
}
