//! What a GeoTIFF's tags say of its place, its no-data and its scale.

use super::directory::{Directory, tag};
use crate::crs::{Crs, GeoKeys};
use crate::error::bail;
use crate::read::metadata::{Metadata, optional_number, placed_by_control_points};
use crate::text::xml;
use crate::{Result, memory};

/// Fills in what the metadata lacks. As in GDAL, an `.aux.xml` overrules the tags.
pub fn complete(metadata: &mut Metadata, image: &Directory, band: usize) -> Result<()> {
    let mut keys = geo_keys(image)?;
    let is_by_centres = keys.as_mut().is_some_and(GeoKeys::make_pixels_areas);
    metadata.crs = metadata.crs.take().or(keys.map(Crs::Keys));
    if metadata.transform.is_none() {
        metadata.transform = transform(image)?.map(|[x, a, b, y, d, e]| match is_by_centres {
            true => [x - (a + b) / 2.0, a, b, y - (d + e) / 2.0, d, e],
            false => [x, a, b, y, d, e],
        });
    }
    let no_data = optional_number("no-data value", Some(&image.text(tag::GDAL_NO_DATA)?))?;
    metadata.no_data = metadata.no_data.or(no_data);
    if metadata.unit.is_none() {
        metadata.unit = band_property(image, band, "unittype")?;
    }

    if metadata.scale.or(metadata.offset).is_none() {
        let number = |role| optional_number(role, band_property(image, band, role)?.as_deref());
        (metadata.scale, metadata.offset) = (number("scale")?, number("offset")?);
    }
    Ok(())
}

/// What GDAL's own tag gives as a band's "scale", "offset", "unittype" or "colorinterp".
pub fn band_property(image: &Directory, band: usize, role: &str) -> Result<Option<String>> {
    let (text, label) = (image.text(tag::GDAL_METADATA)?, band.to_string());
    // The tag is often long and seldom holds the role, so it is parsed only if it might.
    if !text.split(['"', '\'']).any(|value| value == role) {
        return Ok(None);
    }
    let document = xml::parse(&text, "the TIFF's GDAL_METADATA tag")?;
    let item = document.root_element().children().find(|item| {
        item.attribute("role") == Some(role) && item.attribute("sample") == Some(&label)
    });
    item.map(xml::text).map(memory::copy_of).transpose()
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
        (&[width, height, ..], &[col, row, _, x, y, ..], _) => {
            let (left, top) = (x - col * width, y + row * height);
            Ok(Some([left, width, 0.0, top, 0.0, -height]))
        }
        (_, _, &[a, b, _, x, d, e, _, y, ..]) => Ok(Some([x, a, b, y, d, e])),
        (&[width, height, ..], [], []) => Ok(Some([0.0, width, 0.0, 0.0, 0.0, -height])),
        ([], [], []) => Ok(None),
        _ => Err(placed_by_control_points()),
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
