//! What a GeoTIFF's tags say of its place and its no-data.

use tiff::tags::Tag;

use super::geotiff::Decoder;
use crate::crs::{Crs, GeoKeys};
use crate::error::{bail, error, quoted};
use crate::text::{parse_decimal_comma, parse_number};
use crate::{Georef, Message, Result};

const GDAL_METADATA: Tag = Tag::Unknown(42112);

/// The bit of `NewSubfileType` that marks a transparency mask.
const MASK: u32 = 4;

fn doubles(decoder: &mut Decoder, tag: Tag) -> Result<Vec<f64>> {
    Ok(decoder
        .find_tag(tag)?
        .map(|value| value.into_f64_vec())
        .transpose()?
        .unwrap_or_default())
}

/// A text tag. Files in use hold other encodings than the ASCII that TIFF asks for.
fn text(decoder: &mut Decoder, tag: Tag) -> Result<Option<String>> {
    let mut directory = decoder.image_ifd();
    let mut buffer = tiff::tags::ValueBuffer::empty(tiff::tags::Type::ASCII);
    let found = directory.find_tag_buf(tag, &mut buffer)?;
    // Byte for byte, because keys point into the text by offset.
    let ascii = |&byte: &u8| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '?'
        }
    };
    Ok(found.map(|_| {
        buffer
            .as_bytes()
            .iter()
            .take_while(|&&byte| byte != 0)
            .map(ascii)
            .collect()
    }))
}

pub fn no_data(decoder: &mut Decoder) -> Result<Option<f64>> {
    let Some(text) = text(decoder, Tag::GdalNodata)?.filter(|text| !text.trim().is_empty()) else {
        return Ok(None);
    };
    let value = parse_number(text.trim()).or_else(|| parse_decimal_comma(text.trim()));
    value.map(Some).ok_or_else(|| {
        error!(
            Format,
            "the no-data value {} is not a number; set it with gdal_translate -a_nodata",
            quoted(&text)
        )
    })
}

pub fn georef(decoder: &mut Decoder, rows: usize, cols: usize) -> Result<Option<Georef>> {
    let Some(mut transform) = transform(decoder)? else {
        return Ok(None);
    };
    let mut keys = geo_keys(decoder)?;
    if keys.as_mut().is_some_and(GeoKeys::make_pixels_areas) {
        transform[0] -= (transform[1] + transform[2]) / 2.0;
        transform[3] -= (transform[4] + transform[5]) / 2.0;
    }
    Georef::new(rows, cols, transform, keys.map(Crs::Keys)).map(Some)
}

fn transform(decoder: &mut Decoder) -> Result<Option<[f64; 6]>> {
    let scale = doubles(decoder, Tag::ModelPixelScaleTag)?;
    let tie_points = doubles(decoder, Tag::ModelTiepointTag)?;
    let matrix = doubles(decoder, Tag::ModelTransformationTag)?;
    match (&scale[..], &tie_points[..], &matrix[..]) {
        // The standard calls this south-up, and GDAL takes it for a mistake.
        (&[_, height, ..], ..) if height < 0.0 => bail!(
            Ambiguous,
            "the pixel scale is negative, which tools read as either south-up or north-up; rewrite the file with gdal_translate"
        ),
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => Ok(Some([
            x - col * width,
            width,
            0.0,
            y + row * height,
            0.0,
            -height,
        ])),
        (_, _, &[a, b, _, x, d, e, _, y, ..]) => Ok(Some([x, a, b, y, d, e])),
        (&[width, height, ..], [], []) => Ok(Some([0.0, width, 0.0, 0.0, 0.0, -height])),
        ([], [], []) => Ok(None),
        _ => bail!(
            Format,
            "the raster is placed by control points, so it has no cell size; resample it with gdalwarp"
        ),
    }
}

fn geo_keys(decoder: &mut Decoder) -> Result<Option<GeoKeys>> {
    let Some(directory) = decoder.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag)? else {
        return Ok(None);
    };
    let doubles = doubles(decoder, Tag::GeoDoubleParamsTag)?;
    if !doubles.iter().all(|value| value.is_finite()) {
        bail!(
            Format,
            "a parameter of the coordinate system is not finite; set the system with gdal_translate -a_srs"
        );
    }
    let ascii = text(decoder, Tag::GeoAsciiParamsTag)?.unwrap_or_default();
    Ok(Some(GeoKeys {
        directory: directory.as_chunks().0.to_vec(),
        doubles,
        ascii,
    }))
}

/// Warnings for what changes the values in some tools but not here. This moves the decoder on.
pub fn ignored_parts(decoder: &mut Decoder) -> Vec<Message> {
    let mut warnings = Vec::new();
    let metadata = text(decoder, GDAL_METADATA)
        .ok()
        .flatten()
        .unwrap_or_default();
    let differs = |role: &str, neutral: f64| {
        let value = metadata
            .split_once(&format!("role=\"{role}\">"))
            .and_then(|(_, rest)| rest.split('<').next());
        value
            .and_then(parse_number)
            .is_some_and(|value| value != neutral)
    };
    if differs("scale", 1.0) || differs("offset", 0.0) {
        warnings.push("the band's scale and offset are not applied; to apply them, use gdal_translate -unscale -ot Float64".into());
    }
    if decoder.more_images() && has_mask(decoder).unwrap_or(false) {
        warnings.push(
            "the mask band is not applied; to turn it into no-data, use gdalwarp -dstnodata".into(),
        );
    }
    warnings
}

/// GDAL writes a mask straight after the image, before any overviews.
fn has_mask(decoder: &mut Decoder) -> Result<bool> {
    decoder.next_image()?;
    Ok(decoder
        .find_tag_unsigned::<u32>(Tag::NewSubfileType)?
        .is_some_and(|kind| kind & MASK != 0))
}
