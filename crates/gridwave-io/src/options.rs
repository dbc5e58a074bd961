//! How a map is to be read.

use std::fmt;
use std::str::FromStr;

use crate::error::{bail, error, quoted};
use crate::{Error, Result};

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
    /// PNG, PGM or BMP.
    Image,
    /// A ROS map's YAML file.
    Ros,
    /// An Esri ASCII grid.
    Asc,
    /// A one-band TIFF.
    GeoTiff,
}

impl Format {
    const ALL: [Format; 9] = {
        use Format::*;
        [
            Chars, Numbers, Digits, Npy, MovingAi, Image, Ros, Asc, GeoTiff,
        ]
    };

    /// The names that users type.
    pub const NAMES: [&str; 9] = [
        "chars", "numbers", "digits", "npy", "movingai", "image", "ros", "asc", "geotiff",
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

    /// The marker's letters in both cases, for [`ReadOptions::markers`].
    pub fn values(self) -> Vec<String> {
        self.letters().chars().map(String::from).collect()
    }
}

/// The options of [`read_map`](crate::read_map).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Overrides the format that the content and the extension suggest.
    pub format: Option<Format>,
    /// Values that are walls, as typed.
    pub walls: Vec<String>,
    /// Values that are walls and never break, as typed.
    pub solids: Vec<String>,
    /// Whether numbers are costs.
    pub costs: bool,
    /// What the unknown cells of a ROS map are.
    pub unknown: Unknown,
    /// The share of full scale below which an image's grey is a wall.
    pub threshold: Option<f64>,
    /// A cell's height and width, in place of the file's.
    pub cell_size: Option<(f64, f64)>,
    /// The most cells that the map may have.
    pub max_cells: Option<u64>,
    /// Values that the caller uses as places, which therefore draw no warning.
    pub markers: Vec<String>,
}

impl ReadOptions {
    pub(crate) fn check(&self) -> Result<()> {
        if let Some(threshold) = self.threshold.filter(|t| !(0.0..=1.0).contains(t)) {
            bail!(
                Option,
                "`threshold` is a share of full scale, from 0 to 1, not {threshold}"
            );
        }
        Ok(())
    }
}
