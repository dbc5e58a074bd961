//! GeoTIFF.
//!
//! Libraries do the decompressing. The container is read here, so that every allocation can fail
//! cleanly and a sample's value is the number stored, whatever colour it stands for.

mod band;
mod codec;
mod directory;
mod geotags;
mod pixels;

pub use directory::{recognises, tag};

use self::band::Band;
use self::directory::{Directory, damaged};
use super::dtype::Class;
use super::{Content, Request, Values};
use crate::error::bail;
use crate::{Format, Result};

pub fn read(bytes: &[u8], request: &Request) -> Result<Content> {
    let image = Directory::first(bytes)?;
    let size = image.integer(tag::HEIGHT)?.zip(image.integer(tag::WIDTH)?);
    let (rows, cols) = size.ok_or_else(|| damaged("it gives no size"))?;
    request.limit.check(rows, cols)?;
    let bands = image.integer(tag::BANDS)?.unwrap_or(1);
    if bands != 1 {
        bail!(
            Format,
            "the TIFF has {bands} bands, but a map has one; pick it with gdal_translate -b 1, or save a picture as PNG"
        );
    }
    let band = Band::new(&image, rows, cols)?;
    let no_data = geotags::no_data(&image)?;
    let georef = geotags::georef(&image, rows, cols)?;
    let holds_floats = band.format.dtype.class == Class::Float;
    let mut samples = band.read(no_data.unwrap_or(0.0))?;
    // An integer band has no cell that a fractional no-data value could round to.
    if let Some(no_data) = no_data.filter(|value| holds_floats || value.fract() == 0.0) {
        samples.mark_no_data(no_data);
    }
    Ok(Content {
        georef,
        warnings: geotags::ignored_parts(&image),
        ..Content::new(Format::GeoTiff, rows, cols, Values::Numbers(samples))
    })
}
