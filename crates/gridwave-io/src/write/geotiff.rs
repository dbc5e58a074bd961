//! GeoTIFF.

use std::io::{self, Seek, Write};

use tiff::encoder::colortype::{ColorType, Gray8, Gray64Float, GrayI32};
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind, TiffValue};
use tiff::tags::{Tag, Type};
use tiff::{Directory, TiffError, TiffResult};

use super::Layer;
use super::layer::Cells;
use crate::Georef;
use crate::crs::Crs;

/// A classic TIFF ends at 4 GiB. This leaves room for its tags.
const MOST_CLASSIC_BYTES: u64 = 4_000_000_000;

pub fn write(layer: &Layer, georef: Option<&Georef>, out: impl Write + Seek) -> io::Result<()> {
    let cells = layer.grid.rows() as u64 * layer.grid.cols() as u64;
    let written = if cells * if layer.holds_floats() { 8 } else { 4 } <= MOST_CLASSIC_BYTES {
        TiffEncoder::new(out).and_then(|encoder| write_typed(layer, georef, encoder))
    } else {
        TiffEncoder::new_big(out).and_then(|encoder| write_typed(layer, georef, encoder))
    };
    written.map_err(|cause| match cause {
        TiffError::IoError(cause) => cause,
        cause => io::Error::other(cause),
    })
}

fn write_typed<W: Write + Seek, K: TiffKind>(
    layer: &Layer,
    georef: Option<&Georef>,
    encoder: TiffEncoder<W, K>,
) -> TiffResult<()> {
    match layer.cells {
        Cells::Distances(_) | Cells::Slack(_) => {
            write_band::<Gray64Float, W, K>(layer, georef, encoder, |value| value)
        }
        Cells::Steps(_) | Cells::Nearest(_) => {
            write_band::<GrayI32, W, K>(layer, georef, encoder, |value| value as i32)
        }
        Cells::Directions { .. } => {
            write_band::<Gray8, W, K>(layer, georef, encoder, |value| value as u8)
        }
    }
}

fn write_band<C: ColorType, W: Write + Seek, K: TiffKind>(
    layer: &Layer,
    georef: Option<&Georef>,
    mut encoder: TiffEncoder<W, K>,
    narrow: impl Fn(f64) -> C::Inner,
) -> TiffResult<()>
where
    [C::Inner]: TiffValue,
{
    let mut image =
        encoder.new_image::<C>(layer.grid.cols().try_into()?, layer.grid.rows().try_into()?)?;
    let no_data = layer.no_data();
    image
        .encoder()
        .write_tag(Tag::GdalNodata, no_data.to_string().as_str())?;
    match georef {
        Some(georef) => write_place(image.encoder(), georef.transform(), georef.crs.as_ref())?,
        None => write_place(image.encoder(), layer.default_transform(), None)?,
    }
    let (mut strip, mut start) = (Vec::new(), 0);
    while let count @ 1.. = image.next_strip_sample_count() as usize {
        strip.clear();
        strip.try_reserve(count).map_err(io::Error::from)?;
        strip.extend(
            (start..start + count).map(|index| narrow(layer.get(index).unwrap_or(no_data))),
        );
        image.write_strip(&strip)?;
        start += count;
    }
    image.finish()
}

fn write_place<W: Write + Seek, K: TiffKind>(
    tags: &mut DirectoryEncoder<W, K>,
    [x, a, b, y, d, e]: [f64; 6],
    crs: Option<&Crs>,
) -> TiffResult<()> {
    if b == 0.0 && d == 0.0 && a > 0.0 && e < 0.0 {
        tags.write_tag(Tag::ModelPixelScaleTag, &[a, -e, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..])?;
    } else {
        let matrix = [
            [a, b, 0.0, x],
            [d, e, 0.0, y],
            [0.0; 4],
            [0.0, 0.0, 0.0, 1.0],
        ];
        tags.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
    }
    let Some(keys) = crs.and_then(Crs::keys) else {
        return Ok(());
    };
    tags.write_tag(Tag::GeoKeyDirectoryTag, keys.directory.as_flattened())?;
    if !keys.doubles.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &keys.doubles[..])?;
    }
    if !keys.ascii.is_empty() {
        // As bytes, since the encoder refuses a name with an accent.
        let entry = tags.write_entry_bytes(Type::ASCII, format!("{}\0", keys.ascii).as_bytes())?;
        tags.extend_from(&Directory::from_iter([(Tag::GeoAsciiParamsTag, entry)]));
    }
    Ok(())
}
