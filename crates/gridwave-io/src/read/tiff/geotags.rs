//! What a GeoTIFF's tags say of its place and its no-data.

use super::directory::{Directory, tag};
use crate::crs::{Crs, GeoKeys};
use crate::error::{bail, error, quoted};
use crate::text::{parse_decimal_comma, parse_number};
use crate::{Georef, Message, Result, memory};

/// The bit of `NewSubfileType` that marks a transparency mask.
const MASK: usize = 4;

pub fn no_data(image: &Directory) -> Result<Option<f64>> {
    let text = image.text(tag::GDAL_NO_DATA)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let value = parse_number(text.trim()).or_else(|| parse_decimal_comma(text.trim()));
    value.map(Some).ok_or_else(|| {
        error!(
            Format,
            "the no-data value {} is not a number; set it with gdal_translate -a_nodata",
            quoted(&text)
        )
    })
}

pub fn georef(image: &Directory, rows: usize, cols: usize) -> Result<Option<Georef>> {
    let Some(mut transform) = transform(image)? else {
        return Ok(None);
    };
    let mut keys = geo_keys(image)?;
    if keys.as_mut().is_some_and(GeoKeys::make_pixels_areas) {
        transform[0] -= (transform[1] + transform[2]) / 2.0;
        transform[3] -= (transform[4] + transform[5]) / 2.0;
    }
    Georef::new(rows, cols, transform, keys.map(Crs::Keys)).map(Some)
}

fn transform(image: &Directory) -> Result<Option<[f64; 6]>> {
    let scale = image.floats(tag::PIXEL_SCALE)?;
    let tie_points = image.floats(tag::TIE_POINTS)?;
    let matrix = image.floats(tag::TRANSFORMATION)?;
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

fn geo_keys(image: &Directory) -> Result<Option<GeoKeys>> {
    let directory = memory::collect(image.integers(tag::GEO_KEYS)?.map(|key| key as u16))?;
    if directory.is_empty() {
        return Ok(None);
    }
    let doubles = image.floats(tag::GEO_DOUBLES)?;
    if !doubles.iter().all(|value| value.is_finite()) {
        bail!(
            Format,
            "a parameter of the coordinate system is not finite; set the system with gdal_translate -a_srs"
        );
    }
    let ascii = image.text(tag::GEO_TEXT)?;
    Ok(Some(GeoKeys {
        directory: directory.as_chunks().0.to_vec(),
        doubles,
        ascii,
    }))
}

/// Warnings for what changes the values in some tools but not here.
pub fn ignored_parts(image: &Directory) -> Vec<Message> {
    let mut warnings = Vec::new();
    let metadata = image.text(tag::GDAL_METADATA).unwrap_or_default();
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
    if let Ok(Some(next)) = image.next()
        && next
            .integer(tag::SUBFILE_TYPE)
            .is_ok_and(|kind| kind.unwrap_or(0) & MASK != 0)
    {
        warnings.push(
            "the mask band is not applied; to turn it into no-data, use gdalwarp -dstnodata".into(),
        );
    }
    warnings
}
