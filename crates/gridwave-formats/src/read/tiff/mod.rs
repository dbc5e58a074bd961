//! GeoTIFF.
//!
//! Libraries do the decompressing. The container is read here, so that every allocation can fail
//! cleanly and a sample's value is the number stored, whatever colour it stands for.

mod band;
mod codec;
mod directory;
pub mod geotags;
pub mod picture;
mod pixels;

pub use directory::{Directory, recognises, tag};

use self::band::Band;
use super::dtype::{Class, Dtype};
use super::side_files::SideFiles;
use super::{Content, Purpose, Request};
use crate::error::{bail, error};
use crate::samples::Samples;
use crate::{Format, Result};

/// These bits of an image's subfile type mark an overview and a mask.
const OVERVIEW: usize = 1;
const MASK: usize = 4;

/// A damaged file may chain its images in a loop.
const MAX_IMAGES: usize = 256;

pub fn read(bytes: &[u8], request: &Request) -> Result<Content> {
    let image = Directory::first(bytes)?;
    let (rows, cols) = image.size()?;
    request.limit.check(rows, cols)?;
    if request.options.threshold.is_some() && request.options.format.is_none() && !request.is_floor
    {
        return super::image::read(bytes, request);
    }
    let index = choose_band(&image, request)?;
    let band = Band::new(&image, index)?;
    let dtype = band.format.dtype;

    let mut side = SideFiles::of(request);
    let mut metadata = side.aux_xml(index)?;
    geotags::complete(&mut metadata, &image, index)?;
    side.place_by_world_file(&mut metadata)?;
    let mut samples = band.read(metadata.no_data.unwrap_or(0.0))?;
    let mut mask = match internal_mask(&image)? {
        Some(mask) => Some(read_mask(&mask, index, (rows, cols))?),
        None => side.mask(index, (rows, cols))?,
    };
    // As in GDAL, a mask or a no-data value overrules the alpha band.
    let last = image.bands()? - 1;
    if mask.is_none() && metadata.no_data.is_none() && index != last && has_alpha(&image, dtype)? {
        mask = Some(Band::new(&image, last)?.read(0.0)?);
    }
    if metadata.transform.is_none() && picture::may_be_picture(&image, &samples, request)? {
        if request.is_floor {
            return super::image::read(bytes, request);
        }
        bail!(
            Ambiguous,
            "this TIFF has no coordinates, so it could be a picture or a table of numbers; set `format` to image if dark is wall, or `costs` if its numbers are costs"
        );
    }
    metadata.interpret(&mut samples, dtype.class == Class::Float, mask)?;
    let content = Content::numbers(Format::GeoTiff, rows, cols, samples);
    side.finish(content, metadata)
}

/// The index, from 0, of the band to read.
fn choose_band(image: &Directory, request: &Request) -> Result<usize> {
    let bands = image.bands()?;
    let is_grey_and_alpha = bands == 2 && has_alpha(image, Band::new(image, 0)?.format.dtype)?;
    match request.options.band {
        Some(band) if (1..=bands).contains(&band) => Ok(band - 1),
        Some(band) => bail!(
            Option,
            "`band` must be from 1 to {bands} for this file, not {band}"
        ),
        None if bands == 1 || is_grey_and_alpha => Ok(0),
        None if request.purpose == Purpose::Map => bail!(
            Ambiguous,
            "the TIFF has {bands} bands, but a map has one; pick it with `band`, or set `format` to image if it is a picture"
        ),
        None => bail!(
            Ambiguous,
            "the TIFF has {bands} bands, but one is needed; pick it with gdal_translate -b 1"
        ),
    }
}

/// Whether the last band is an alpha band of the kind that GDAL takes for a mask.
fn has_alpha(image: &Directory, dtype: Dtype) -> Result<bool> {
    let bands = image.bands()?;
    if !matches!(bands, 2 | 4) || dtype.class != Class::Unsigned || dtype.bytes > 2 {
        return Ok(false);
    }
    // GDAL tags any four bands of bytes as RGBA, and notes beside that what they really are.
    Ok(
        match geotags::band_property(image, bands - 1, "colorinterp")? {
            Some(meaning) => meaning.eq_ignore_ascii_case("alpha"),
            None => matches!(image.integers(tag::EXTRA_SAMPLES)?.last(), Some(1 | 2)),
        },
    )
}

/// The full-size mask among the images that follow the first.
fn internal_mask<'a>(image: &Directory<'a>) -> Result<Option<Directory<'a>>> {
    let search = || -> Result<Option<Directory<'a>>> {
        let mut current = *image;
        for _ in 0..MAX_IMAGES {
            let Some(next) = current.next()? else { break };
            let kind = next.integer(tag::SUBFILE_TYPE)?.unwrap_or(0);
            if kind & (MASK | OVERVIEW) == MASK && next.size()? == image.size()? {
                return Ok(Some(next));
            }
            current = next;
        }
        Ok(None)
    };
    search().map_err(|_| {
        error!(Format, "the TIFF is damaged after its first image, where its mask of no-data would be; copy it again")
    })
}

/// A mask has one band for all, or one for each.
pub fn read_mask(mask: &Directory, index: usize, (rows, cols): (usize, usize)) -> Result<Samples> {
    if mask.size()? != (rows, cols) {
        bail!(
            Format,
            "the mask is not of its raster's size, {rows} x {cols}; remove it if it is stale"
        );
    }
    Band::new(mask, index.min(mask.bands()? - 1))?.read(0.0)
}
