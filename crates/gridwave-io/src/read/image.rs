//! Images as maps: dark is wall.

use super::bitmap::{Bitmap, level};
use super::{Content, Purpose, Request, Values};
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::{Format, Result};

const DEFAULT_THRESHOLD: f64 = 0.5;

pub fn read(bytes: &[u8], request: &Request) -> Result<Content> {
    let bitmap = Bitmap::decode(bytes, request.limit)?;
    let threshold = request.options.threshold.unwrap_or(DEFAULT_THRESHOLD);
    let (samples, terrain) = match request.purpose {
        Purpose::Map => {
            let (greys, terrain) = bitmap.split(|pixel| {
                let grey = pixel.over_white();
                (level(grey), Terrain::open_if(grey >= threshold))
            })?;
            (Samples::bytes(greys), Some(terrain))
        }
        // The file's own numbers: a 1 in a 16-bit mask must not round to 0.
        Purpose::Numbers => (
            Samples::Singles(bitmap.split(|pixel| (pixel.number(), ()))?.0),
            None,
        ),
    };
    Ok(Content {
        terrain,
        ..Content::new(
            Format::Image,
            bitmap.rows,
            bitmap.cols,
            Values::Numbers(samples),
        )
    })
}
