//! A map that has been read, and its coordinates.

use std::path::Path;

use gridwave::{Cell, Grid};
use gridwave_formats::{Input, read_map};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Format, Marker, Message, ReadOptions, Result};

/// Opens a map file in any supported format. The [crate's page](crate) has an example.
///
/// # Errors
///
/// A file that is damaged, unsupported or ambiguous is refused. The error says where, and what to do.
pub fn load(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Map> {
    let inner = read_map(Input::Path(path.as_ref()), &options.0).map_err(Error)?;
    Ok(Map {
        georef: inner.georef().cloned().map(Georef),
        warnings: inner.warnings().iter().cloned().map(Message).collect(),
        inner,
    })
}

/// A grid, with the rest of what its file held: its values, its coordinates and any warnings.
#[derive(Debug)]
pub struct Map {
    inner: gridwave_formats::Map,
    georef: Option<Georef>,
    warnings: Vec<Message>,
}

impl Map {
    /// The walls, costs, layers, links and cell size.
    pub fn grid(&self) -> &Grid {
        self.inner.grid()
    }

    /// Gives up the rest of the map for its grid, which can then be edited.
    pub fn into_grid(self) -> Grid {
        self.inner.into_grid()
    }

    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        Format::of(self.inner.format())
    }

    /// The map's coordinates, if its file has any.
    pub fn georef(&self) -> Option<&Georef> {
        self.georef.as_ref()
    }

    /// What the user should know about how the file was read.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// The character that a cell was drawn with, on a character or Moving AI map.
    pub fn char_at(&self, cell: Cell) -> Option<char> {
        self.inner.char_at(cell)
    }

    /// The number that a cell held in the file, with NaN for no-data, on a map that isn't characters.
    pub fn number_at(&self, cell: Cell) -> Option<f64> {
        self.inner.number_at(cell)
    }

    /// The open cells of a character map that hold a marker, in row order. If a building file lists
    /// exits, those are its goals, in their own order.
    ///
    /// # Errors
    ///
    /// It fails only if there is no memory for the list.
    pub fn marked(&self, marker: Marker) -> Result<Vec<Cell>> {
        self.inner.marked(marker).map_err(Error)
    }
}

/// The link between a map's cells and its own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Georef(gridwave_formats::Georef);

impl Georef {
    /// The coordinates of a cell's centre.
    pub fn xy(&self, cell: Cell) -> (f64, f64) {
        self.0.xy(cell)
    }

    /// The cell that holds a point.
    ///
    /// A point between two cells belongs to the one with the greater x or y, and the map's outline to the map.
    pub fn cell(&self, x: f64, y: f64) -> Result<Cell> {
        self.0.cell(x, y).map_err(Error)
    }

    /// The least x, the least y, the greatest x and the greatest y.
    pub fn extent(&self) -> [f64; 4] {
        self.0.extent()
    }

    /// The affine transform from (col, row) to (x, y), in GDAL's order.
    pub fn transform(&self) -> [f64; 6] {
        self.0.transform()
    }

    /// A cell's height and width, in the coordinates' unit.
    pub fn cell_size(&self) -> (f64, f64) {
        self.0.cell_size()
    }

    /// Whether the coordinates are longitude and latitude.
    pub fn in_degrees(&self) -> bool {
        self.0.in_degrees()
    }
}

impl Serialize for Georef {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Georef {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Georef, D::Error> {
        Deserialize::deserialize(source).map(Georef)
    }
}
