//! Images as maps: dark is wall.

use super::bitmap::{Bitmap, jpeg, level};
use super::side_files::SideFiles;
use super::{Content, Purpose, Request, tiff};
use crate::error::bail;
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::{Format, Result};

const DEFAULT_THRESHOLD: f64 = 0.5;

pub fn read(bytes: &[u8], request: &Request) -> Result<Content> {
    if request.purpose == Purpose::Numbers && jpeg::recognises(bytes) {
        bail!(
            Format,
            "JPEG blurs its numbers, so it can't be a mask or a raster of times; draw it as PNG"
        );
    }
    let mut bitmap = Bitmap::decode(bytes, request.limit)?;
    let mut side = SideFiles::of(request);
    let mut metadata = side.aux_xml(0)?;
    if tiff::recognises(bytes) {
        tiff::geotags::complete(&mut metadata, &tiff::Directory::first(bytes)?, 0)?;
    }
    side.place_by_world_file(&mut metadata)?;
    // Coordinates refer to the pixels as they are stored, so an image that has them is never turned upright.
    if metadata.transform.is_none() {
        bitmap = bitmap.upright(bytes)?;
    }
    let (rows, cols) = (bitmap.rows, bitmap.cols);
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
    let mut content = Content::numbers(Format::Image, rows, cols, samples);
    content.terrain = terrain;
    side.finish(content, metadata)
}
