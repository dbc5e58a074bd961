//! ROS maps, as nav2's map server reads them.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::bitmap::{Bitmap, level};
use super::{Content, Request, Values};
use crate::error::{error, quoted};
use crate::input::pinned;
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::text::yaml::{Node, Value};
use crate::text::{Line, Lines};
use crate::{Format, Georef, Result, Unknown, read_file};

const OCCUPIED: u8 = 100;

struct Description {
    image: String,
    resolution: f64,
    /// The x, y and yaw of the bottom left corner.
    origin: [f64; 3],
    free_thresh: f64,
    occupied_thresh: f64,
    negate: bool,
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// Whether a line starts with a key that marks a ROS map.
pub fn starts_with_threshold(line: &Line) -> bool {
    let key = line.text.trim_start().trim_start_matches('"');
    key.starts_with("occupied_thresh") || key.starts_with("free_thresh")
}

/// A number, which nav2 also takes in quotes. A boolean is 0 or 1.
fn number(node: &Node) -> Result<f64> {
    let text = node.text()?;
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(1.0),
        "false" | "no" | "off" => Ok(0.0),
        other => other
            .parse()
            .map_err(|_| error!(Format, "{} is not a number", quoted(text)).in_line(node.line)),
    }
}

fn mode(node: &Node) -> Result<Mode> {
    match node.text()?.to_ascii_lowercase().as_str() {
        "trinary" => Ok(Mode::Trinary),
        "scale" => Ok(Mode::Scale),
        "raw" => Ok(Mode::Raw),
        other => Err(error!(
            Format,
            "mode must be trinary, scale or raw, not {}",
            quoted(other)
        )
        .in_line(node.line)),
    }
}

fn origin(node: &Node) -> Result<[f64; 3]> {
    match &node.value {
        Value::List(items) if items.len() == 3 => {
            Ok([number(&items[0])?, number(&items[1])?, number(&items[2])?])
        }
        _ => Err(error!(Format, "origin must be three numbers: [x, y, yaw]").in_line(node.line)),
    }
}

impl Description {
    fn parse(mut lines: Lines) -> Result<Description> {
        lines.skip_all(|line| !line.text.contains([':', '{']));
        let yaml = Node::parse(&lines)?;
        let required = |key: &str| {
            yaml.get(key).ok_or_else(|| error!(Format, "missing field \"{key}\"; a ROS map's YAML file needs image, resolution, origin, free_thresh and occupied_thresh"))
        };
        let bounded = |key: &str, range: RangeInclusive<f64>, words: &str| {
            let node = required(key)?;
            match number(node)? {
                value if range.contains(&value) => Ok(value),
                value => {
                    Err(error!(Format, "{key} must be {words}, not {value}").in_line(node.line))
                }
            }
        };
        Ok(Description {
            image: required("image")?.text()?.to_owned(),
            resolution: bounded(
                "resolution",
                f64::MIN_POSITIVE..=f64::MAX,
                "a positive number",
            )?,
            origin: origin(required("origin")?)?,
            free_thresh: bounded("free_thresh", 0.0..=1.0, "from 0 to 1")?,
            occupied_thresh: bounded("occupied_thresh", 0.0..=1.0, "from 0 to 1")?,
            negate: yaml.get("negate").map_or(Ok(0.0), number)? != 0.0,
            mode: yaml.get("mode").map_or(Ok(Mode::Trinary), mode)?,
        })
    }

    /// The occupancy from 0 to 100, or nothing for unknown.
    fn occupancy(&self, grey: u8) -> Option<u8> {
        // In f32, a grey falls on the same side of a threshold as it does in nav2.
        let shade = f32::from(grey) / 255.0;
        let p = if self.negate { shade } else { 1.0 - shade };
        let (free, occupied) = (self.free_thresh as f32, self.occupied_thresh as f32);
        match self.mode {
            Mode::Raw => (grey <= OCCUPIED).then_some(grey),
            _ if p <= free => Some(0),
            _ if p >= occupied => Some(OCCUPIED),
            Mode::Scale => Some(((p - free) / (occupied - free) * 100.0).round() as u8),
            Mode::Trinary => None,
        }
    }

    fn image_path(&self, yaml: Option<&Path>) -> Result<PathBuf> {
        let path = yaml
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .join(&self.image);
        if !path.is_file() {
            let from = if yaml.is_some() {
                "the YAML file's folder"
            } else {
                "the working directory"
            };
            let missing = std::io::Error::new(
                std::io::ErrorKind::NotFound,
                format!("no such file; the image's path is taken from {from}"),
            );
            return Err(crate::Error::io(&path, "read", missing));
        }
        Ok(path)
    }
}

pub fn read(lines: Lines, request: &Request) -> Result<Content> {
    let description = Description::parse(lines)?;
    let path = description.image_path(request.input.path())?;
    let bitmap = Bitmap::decode(&read_file(&path)?, request.limit)
        .map_err(|error| error.in_file(crate::Input::Path(&path)))?;

    let unknown = if request.options.unknown == Unknown::Open {
        Terrain::Open
    } else {
        Terrain::Solid
    };
    let (greys, terrain) = bitmap.split(|pixel| {
        let grey = level(pixel.grey());
        let occupancy = description.occupancy(grey).filter(|_| pixel.is_opaque());
        (
            grey,
            occupancy.map_or(unknown, |occupancy| Terrain::open_if(occupancy < OCCUPIED)),
        )
    })?;
    let (rows, cols) = (bitmap.rows, bitmap.cols);
    Ok(Content {
        terrain: Some(terrain),
        georef: Some(Georef::from_bottom_left(
            rows,
            cols,
            description.origin,
            description.resolution,
        )?),
        inputs: vec![pinned(&path)],
        ..Content::new(
            Format::Ros,
            rows,
            cols,
            Values::Numbers(Samples::bytes(greys)),
        )
    })
}
