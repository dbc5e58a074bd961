//! Files of features.

mod geojson;
mod points;

use std::fmt;

use gridwave_io::{Error, Result, quoted};

use crate::system::System;
use crate::{Point, Polygon};

/// The features of one file, in its own coordinates.
pub struct Vectors {
    /// `None` stands for the system of the map.
    pub(crate) system: Option<System>,
    pub(crate) features: Vec<Feature>,
}

pub(crate) struct Feature {
    pub origin: Origin,
    pub id: Option<String>,
    pub geometry: Geometry,
}

/// Any geometry, with its collections flattened.
#[derive(Default)]
pub(crate) struct Geometry {
    pub points: Vec<Point>,
    pub lines: Vec<Vec<Point>>,
    pub polygons: Vec<Polygon>,
}

/// Where something stands in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Counted from 0, as GDAL and `nearest` do.
    Feature(usize),
    Line(usize),
}

impl Vectors {
    /// Reads GeoJSON, or CSV with columns of coordinates. Any other text gives `None`.
    ///
    /// `id` is a property or column that every feature must have.
    pub fn parse(text: &str, id: Option<&str>) -> Result<Option<Vectors>> {
        match text.trim_start().starts_with(['{', '\u{1e}']) {
            true => geojson::read(text, id).map(Some),
            false => points::read(text, id),
        }
    }
}

impl Origin {
    /// Starts an error with this place, and the ID that it has.
    pub fn blame(self, id: Option<&str>, error: Error) -> Error {
        let error = error.within(self.with_id(id));
        match self {
            Origin::Line(line) => error.with_line(line),
            Origin::Feature(_) => error,
        }
    }

    pub fn with_id(self, id: Option<&str>) -> String {
        id.map_or(self.to_string(), |id| format!("{self} ({})", quoted(id)))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Feature(number) => write!(f, "feature {number}"),
            Origin::Line(number) => write!(f, "line {number}"),
        }
    }
}
