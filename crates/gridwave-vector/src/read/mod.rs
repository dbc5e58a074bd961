//! Files of features.

mod geojson;
mod points;
mod well_known;

use std::fmt;

use gridwave_formats::{Error, Result, quoted};

use crate::system::System;
use crate::{Point, Polygon};

/// The features of one file, in its own coordinates.
pub struct Vectors {
    pub(crate) coordinates: Coordinates,
    pub(crate) features: Vec<Feature>,
}

pub(crate) enum Coordinates {
    In(Box<System>),
    OfTheMap,
    /// Either the map's own coordinates, or longitude and latitude. The numbers decide which.
    Unnamed,
}

impl From<System> for Coordinates {
    fn from(system: System) -> Self {
        Coordinates::In(system.into())
    }
}

pub(crate) struct Feature {
    pub origin: Origin,
    pub id: Option<String>,
    pub name: Option<String>,
    pub geometry: Geometry,
}

/// Any geometry, with its collections flattened.
#[derive(Default)]
pub(crate) struct Geometry {
    pub points: Vec<Point>,
    pub lines: Vec<Vec<Point>>,
    pub polygons: Vec<Polygon>,
}

impl Geometry {
    pub fn vertices(&self) -> impl Iterator<Item = &Point> {
        let paths = self.lines.iter().chain(self.polygons.iter().flatten());
        self.points.iter().chain(paths.flatten())
    }

    pub fn has_edges(&self) -> bool {
        !(self.lines.is_empty() && self.polygons.is_empty())
    }
}

/// Where something stands in its file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// Counted from 0, as GDAL and `nearest` do.
    Feature(usize),
    Line(usize),
}

impl Vectors {
    /// Reads GeoJSON, or CSV with columns of coordinates or one of WKT. Any other text gives `None`.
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
