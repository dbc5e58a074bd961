//! How a map is to be read.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::error::{bail, error, quoted};
use crate::{CellSize, Encoding, Error, LinkSource, Opening, PickVectors, Place, Result};

/// A format that maps are read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One character to a cell.
    Chars,
    /// A table of numbers, CSV included.
    Numbers,
    /// One digit to a cell, with no separators.
    Digits,
    /// A NumPy array.
    Npy,
    /// A Moving AI benchmark map.
    MovingAi,
    /// PNG, JPEG, PGM, BMP, or a TIFF that is a picture.
    Image,
    /// A ROS map's YAML file.
    Ros,
    /// An Esri ASCII grid.
    Asc,
    /// One band of a TIFF.
    GeoTiff,
    /// A Moving AI voxel map.
    Voxels,
    /// A YAML file of floors, stairs and exits.
    Building,
    /// One character to a cell, with blanks between the cells.
    Spaced,
}

impl Format {
    const ALL: [Format; 12] = {
        use Format::*;
        [
            Chars, Numbers, Digits, Npy, MovingAi, Image, Ros, Asc, GeoTiff, Voxels, Building,
            Spaced,
        ]
    };

    /// The names that users type.
    pub const NAMES: [&str; 12] = [
        "chars", "numbers", "digits", "npy", "movingai", "image", "ros", "asc", "geotiff", "3dmap",
        "building", "spaced",
    ];

    /// The name that users type.
    pub fn name(self) -> &'static str {
        Format::NAMES[self as usize]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Format> {
        let known = Format::ALL
            .into_iter()
            .find(|format| format.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            error!(
                Option,
                "`format` must be one of {}, not {}",
                Format::NAMES.join(", "),
                quoted(name)
            )
        })
    }
}

/// What the unknown cells of a ROS map are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// Walls that never break.
    #[default]
    Wall,
    /// Open ground.
    Open,
}

impl FromStr for Unknown {
    type Err = Error;

    fn from_str(name: &str) -> Result<Unknown> {
        match name {
            "wall" => Ok(Unknown::Wall),
            "open" => Ok(Unknown::Open),
            _ => bail!(
                Option,
                "`unknown` must be wall or open, not {}",
                quoted(name)
            ),
        }
    }
}

/// A role that a letter has on a character map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// `S` or `J`.
    Start,
    /// `G` or `E`: a goal or an exit.
    Goal,
    /// `F`.
    Fire,
}

impl Marker {
    pub(crate) const ALL: [Marker; 3] = [Marker::Start, Marker::Goal, Marker::Fire];

    pub(crate) fn letters(self) -> &'static str {
        match self {
            Marker::Start => "SsJj",
            Marker::Goal => "GgEe",
            Marker::Fire => "Ff",
        }
    }
}

/// How a file is read. `gridwave_io::ReadOptions` documents each option that has a method.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    pub walls: Vec<String>,
    pub solids: Vec<String>,
    pub costs: bool,
    pub plain: bool,
    pub encoding: Encoding,
    pub unknown: Unknown,
    pub threshold: Option<f64>,
    pub cell_size: Option<CellSize>,
    pub max_cells: Option<u64>,
    pub band: Option<usize>,
    pub layers: Option<usize>,
    pub links: Vec<LinkSource>,
    pub cost_table: Option<PathBuf>,
    pub elevation: Option<PathBuf>,
    pub heights: bool,
    pub min_wall: Option<f64>,
    pub opened: Vec<Opening>,
    pub blocked: Vec<Place>,
    /// Reads a place that is a file of vectors. Without it, such a file is not understood.
    pub pick_vectors: Option<PickVectors>,
    /// Values that the caller uses as places, and which are therefore open ground.
    pub markers: Vec<String>,
}

impl ReadOptions {
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    pub fn wall(mut self, value: impl ToString) -> Self {
        self.walls.push(value.to_string());
        self
    }

    pub fn solid(mut self, value: impl ToString) -> Self {
        self.solids.push(value.to_string());
        self
    }

    pub fn costs(mut self, costs: bool) -> Self {
        self.costs = costs;
        self
    }

    pub fn plain(mut self, plain: bool) -> Self {
        self.plain = plain;
        self
    }

    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = encoding;
        self
    }

    pub fn unknown(mut self, unknown: Unknown) -> Self {
        self.unknown = unknown;
        self
    }

    pub fn threshold(mut self, share: f64) -> Self {
        self.threshold = Some(share);
        self
    }

    pub fn cell_size(mut self, height: f64, width: f64) -> Self {
        self.cell_size = Some(CellSize::Flat(height, width));
        self
    }

    pub fn voxel_size(mut self, depth: f64, height: f64, width: f64) -> Self {
        self.cell_size = Some(CellSize::Deep(depth, height, width));
        self
    }

    pub fn layers(mut self, count: usize) -> Self {
        self.layers = Some(count);
        self
    }

    pub fn links(mut self, path: impl Into<PathBuf>) -> Self {
        self.links.push(LinkSource::Table(path.into()));
        self
    }

    pub fn cost_table(mut self, path: impl Into<PathBuf>) -> Self {
        self.cost_table = Some(path.into());
        self
    }

    pub fn elevation(mut self, path: impl Into<PathBuf>) -> Self {
        self.elevation = Some(path.into());
        self
    }

    pub fn heights(mut self, heights: bool) -> Self {
        self.heights = heights;
        self
    }

    pub fn min_wall(mut self, width: f64) -> Self {
        self.min_wall = Some(width);
        self
    }

    pub fn band(mut self, band: usize) -> Self {
        self.band = Some(band);
        self
    }

    pub fn max_cells(mut self, cells: u64) -> Self {
        self.max_cells = Some(cells);
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        if let Some(threshold) = self.threshold.filter(|t| !(0.0..=1.0).contains(t)) {
            bail!(
                Option,
                "`threshold` is a share of full scale, from 0 to 1, not {threshold}"
            );
        }
        if self.heights && (self.costs || self.cost_table.is_some() || self.elevation.is_some()) {
            bail!(
                Option,
                "the map can't be both heights and costs; with `costs` or `cost_table`, give the heights as `elevation`"
            );
        }
        if self.plain && (self.costs || self.cost_table.is_some()) {
            bail!(
                Option,
                "`plain` does not combine with `costs` or `cost_table`; leave one of them out"
            );
        }
        if self.layers == Some(0) {
            bail!(Option, "`layers` must be at least 1");
        }
        Ok(())
    }
}
