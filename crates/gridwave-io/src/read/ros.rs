//! ROS maps, as nav2's map server reads them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::bitmap::{Bitmap, level};
use super::{Request, Sheet, Values};
use crate::error::{bail, error, escaped, quoted};
use crate::input::pinned;
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::text::{Line, Lines};
use crate::{Format, Georef, Result, Unknown, read_file};

const OCCUPIED: u8 = 100;

/// Far more than any real description, and small enough to parse at once.
const LONGEST_YAML: usize = 1 << 20;

#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: Number,
    origin: Vec<Number>,
    free_thresh: Number,
    occupied_thresh: Number,
    negate: Option<Number>,
    mode: Option<String>,
}

/// A number, which nav2 also takes in quotes. A boolean is 0 or 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Number(f64);

impl TryFrom<String> for Number {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Number, String> {
        match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(Number(1.0)),
            "false" | "no" | "off" => Ok(Number(0.0)),
            other => other
                .parse()
                .map(Number)
                .map_err(|_| format!("{} is not a number", quoted(&text))),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

/// Whether a line starts with a key that marks a ROS map.
pub fn is_telltale(line: &Line) -> bool {
    let key = line.text.trim_start().trim_start_matches('"');
    key.starts_with("occupied_thresh") || key.starts_with("free_thresh")
}

impl Description {
    fn parse(mut lines: Lines) -> Result<Description> {
        if lines.rest().len() > LONGEST_YAML {
            bail!(Format, "this is too long to be a ROS map's YAML file");
        }
        lines.skip_all(|line| !line.text.contains([':', '{']));
        // Blank lines stand in for a title, so that the parser's line numbers stay true.
        let title_lines = lines.peek().map_or(0, |line| line.number - 1);
        let yaml = "\n".repeat(title_lines) + lines.rest();
        let description: Description = serde_saphyr::from_str(&yaml).map_err(|cause| {
            error!(
                Format,
                "{}; a ROS map's YAML file needs image, resolution, origin, free_thresh and occupied_thresh",
                escaped(cause.without_snippet().to_string().replace('`', "\""))
            )
        })?;
        if !(description.resolution.0 > 0.0 && description.resolution.0.is_finite()) {
            bail!(
                Format,
                "resolution must be a positive number, not {}",
                description.resolution.0
            );
        }
        for (key, value) in [
            ("free_thresh", description.free_thresh.0),
            ("occupied_thresh", description.occupied_thresh.0),
        ] {
            if !(0.0..=1.0).contains(&value) {
                bail!(Format, "{key} must be from 0 to 1, not {value}");
            }
        }
        Ok(description)
    }

    fn mode(&self) -> Result<Mode> {
        match self.mode.as_deref().map(str::to_ascii_lowercase).as_deref() {
            None | Some("trinary") => Ok(Mode::Trinary),
            Some("scale") => Ok(Mode::Scale),
            Some("raw") => Ok(Mode::Raw),
            Some(other) => bail!(
                Format,
                "mode must be trinary, scale or raw, not {}",
                quoted(other)
            ),
        }
    }

    /// From 0 to 100, or nothing for unknown. In f32, to fall on the same side of a threshold as nav2.
    fn occupancy(&self, mode: Mode, grey: u8) -> Option<u8> {
        let negate = self.negate.is_some_and(|negate| negate.0 != 0.0);
        let shade = f32::from(grey) / 255.0;
        let p = if negate { shade } else { 1.0 - shade };
        let (free, occupied) = (self.free_thresh.0 as f32, self.occupied_thresh.0 as f32);
        match mode {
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

pub fn read(lines: Lines, request: &Request) -> Result<Sheet> {
    let description = Description::parse(lines)?;
    let mode = description.mode()?;
    let &[Number(x), Number(y), Number(yaw)] = description.origin.as_slice() else {
        bail!(Format, "origin must be three numbers: [x, y, yaw]");
    };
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
        let occupancy = description
            .occupancy(mode, grey)
            .filter(|_| pixel.is_opaque());
        (
            grey,
            occupancy.map_or(unknown, |occupancy| Terrain::open_if(occupancy < OCCUPIED)),
        )
    })?;
    let (rows, cols) = (bitmap.rows, bitmap.cols);
    Ok(Sheet {
        terrain: Some(terrain),
        georef: Some(Georef::from_bottom_left(
            rows,
            cols,
            [x, y, yaw],
            description.resolution.0,
        )?),
        inputs: vec![pinned(&path)],
        ..Sheet::new(
            Format::Ros,
            rows,
            cols,
            Values::Numbers(Samples::bytes(greys)),
        )
    })
}
