//! A TIFF as a picture, such as a scanned plan, whose samples stand for colours.

use super::band::Band;
use super::codec::YCBCR;
use super::{Directory, tag};
use crate::Result;
use crate::error::bail;
use crate::memory::{self, CellLimit};
use crate::read::bitmap::{Bitmap, level as level_of};
use crate::read::{Purpose, Request};
use crate::samples::Samples;

/// What the photometric tag says that the samples are.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
const PALETTE: usize = 3;

const JPEG_COMPRESSION: usize = 7;

/// The greatest sample, unless the samples are of a kind that no picture has.
fn full_scale(image: &Directory) -> Result<Option<f64>> {
    let bits = image.integer(tag::BITS_PER_SAMPLE)?.unwrap_or(1);
    let is_unsigned = image.integer(tag::SAMPLE_FORMAT)?.unwrap_or(1) == 1;
    Ok((is_unsigned && (1..=16).contains(&bits)).then(|| f64::from((1 << bits) - 1)))
}

/// Whether a TIFF could be a picture: no option says what its numbers mean, and it has a palette or
/// both dark and light samples.
pub fn may_be_picture(image: &Directory, samples: &Samples, request: &Request) -> Result<bool> {
    let options = request.options;
    let is_explained = options.format.is_some()
        || options.band.is_some()
        || options.cost_table.is_some()
        || !(options.walls.is_empty() && options.solids.is_empty())
        || options.costs
        || options.plain
        || options.heights;
    let Some(full) =
        full_scale(image)?.filter(|_| !is_explained && request.purpose == Purpose::Map)
    else {
        return Ok(false);
    };
    let is_light = |sample| sample > full / 2.0;
    let has = |wanted| samples.iter().any(|sample| is_light(sample) == wanted);
    Ok(image.integer(tag::PHOTOMETRIC)? == Some(PALETTE) || has(true) && has(false))
}

pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let image = Directory::first(bytes)?;
    let ((rows, cols), bands) = (image.size()?, image.bands()?);
    let (cells, kind) = (limit.check(rows, cols)?, image.integer(tag::PHOTOMETRIC)?);
    let is_jpeg = image.integer(tag::COMPRESSION)? == Some(JPEG_COMPRESSION);
    let is_known = match kind.unwrap_or(BLACK_IS_ZERO) {
        WHITE_IS_ZERO | BLACK_IS_ZERO => bands <= 2,
        PALETTE => bands == 1,
        RGB => matches!(bands, 3 | 4),
        other => other == YCBCR && is_jpeg && bands == 3,
    };
    let Some(full) = full_scale(&image)?.filter(|_| is_known) else {
        bail!(
            Format,
            "this TIFF is not a picture in grey, RGB or a palette; save it as PNG, or leave out `format` and `threshold` to read its numbers"
        );
    };
    let has_palette = kind == Some(PALETTE);
    let palette = memory::collect(image.integers(tag::PALETTE)?.map(|part| (part >> 8) as u8))?;
    let channels = if has_palette { 3 } else { bands };
    let mut data = memory::zeroed(cells.saturating_mul(channels))?;
    for channel in 0..channels {
        let samples = Band::new(&image, channel.min(bands - 1))?.read(0.0)?;
        let is_negative = kind == Some(WHITE_IS_ZERO) && channel == 0;
        let levels = data[channel..].iter_mut().step_by(channels);
        for (level, sample) in levels.zip(samples.iter()) {
            // A palette lists all its reds, then its greens and its blues.
            let in_palette = || palette.get(channel * palette.len() / 3 + sample as usize);
            *level = match (has_palette, is_negative) {
                (true, _) => in_palette().copied().unwrap_or(0),
                (_, true) => level_of(1.0 - sample / full),
                _ => level_of(sample / full),
            };
        }
    }
    Ok(Bitmap::of_bytes(rows, cols, channels, data))
}
