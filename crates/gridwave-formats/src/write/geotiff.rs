//! GeoTIFF: a header, the cells in compressed strips, then the tags.

use std::io::{self, Seek, SeekFrom, Write};

use super::Layer;
use super::deflate::{Deflater, predict_floats, predict_integers};
use super::raster::Cells;
use crate::crs::Crs;
use crate::progress::poll;
use crate::read::tiff::tag;
use crate::{Georef, memory};

/// A classic TIFF ends at 4 GiB. This leaves room for its tags, and for strips that grow.
const MAX_CLASSIC_BYTES: u64 = 4_000_000_000;

const STRIP_BYTES: u64 = 1 << 18;

const DEFLATE: u64 = 8;

/// A tag's number, its type, how many values it has, and their bytes.
struct Entry(u16, u16, usize, Vec<u8>);

fn integers(tag: u16, size: usize, values: impl IntoIterator<Item = u64>) -> Entry {
    let low_bytes = |value: u64| value.to_le_bytes().into_iter().take(size);
    let bytes: Vec<u8> = values.into_iter().flat_map(low_bytes).collect();
    let kind = match size {
        2 => 3,
        4 => 4,
        _ => 16,
    };
    Entry(tag, kind, bytes.len() / size, bytes)
}

fn doubles(tag: u16, values: &[f64]) -> Entry {
    let bytes = values.iter().flat_map(|value| value.to_le_bytes());
    Entry(tag, 12, values.len(), bytes.collect())
}

fn text(tag: u16, text: &str) -> Entry {
    Entry(tag, 2, text.len() + 1, format!("{text}\0").into_bytes())
}

type Predict = fn(&[f64], &mut [u8]);

/// How a raster's values are stored: the bytes in each, TIFF's codes for their format and predictor, and that predictor.
fn storage(raster: &Layer) -> (usize, u64, u64, Predict) {
    match raster.cells {
        Cells::Distances(_) | Cells::Slack(_) => (8, 3, 3, predict_floats),
        Cells::Steps(_) | Cells::Labels(_) => (4, 2, 2, predict_integers::<4>),
        Cells::Directions { .. } => (1, 1, 2, predict_integers::<1>),
    }
}

pub fn write(
    raster: &Layer,
    georef: Option<&Georef>,
    mut out: impl Write + Seek,
) -> io::Result<()> {
    let side = |cells| u32::try_from(cells).map_err(io::Error::other);
    let rows = u64::from(side(raster.grid.rows())?);
    let cols = u64::from(side(raster.grid.cols())?);
    let (size, format, predictor, _) = storage(raster);
    let no_data = raster.no_data()?;
    let row_bytes = cols * size as u64;
    let (signature, offset_size): (&[u8], usize) = match rows * row_bytes <= MAX_CLASSIC_BYTES {
        true => (b"II*\0", 4),
        false => (b"II+\0\x08\0\0\0", 8),
    };
    out.write_all(signature)?;
    out.write_all(&[0; 8][..offset_size])?;
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes).min(rows);
    let lengths = write_strips(raster, no_data, strip_rows as usize, &mut out)?;

    let mut end = 2 * offset_size as u64;
    let offsets = lengths.iter().map(|length| {
        end += length;
        end - length
    });
    let mut entries = vec![
        integers(tag::WIDTH, 4, [cols]),
        integers(tag::HEIGHT, 4, [rows]),
        integers(tag::BITS_PER_SAMPLE, 2, [8 * size as u64]),
        integers(tag::COMPRESSION, 2, [DEFLATE]),
        integers(tag::PHOTOMETRIC, 2, [1]),
        integers(tag::STRIP_OFFSETS, offset_size, offsets),
        integers(tag::BANDS, 2, [1]),
        integers(tag::STRIP_ROWS, 4, [strip_rows]),
        integers(tag::STRIP_LENGTHS, offset_size, lengths),
        integers(tag::PREDICTOR, 2, [predictor]),
        integers(tag::SAMPLE_FORMAT, 2, [format]),
    ];
    let crs = georef.and_then(|georef| georef.crs.as_ref());
    add_place(&mut entries, raster.transform(georef), crs);
    entries.push(text(tag::GDAL_NO_DATA, &no_data.to_string()));

    let directory = end.next_multiple_of(2);
    out.write_all(&[0][..end as usize % 2])?;
    out.write_all(&directory_bytes(&entries, directory, offset_size))?;
    out.seek(SeekFrom::Start(signature.len() as u64))?;
    out.write_all(&directory.to_le_bytes()[..offset_size])
}

/// Writes the cells, and returns the length of each strip.
fn write_strips(
    raster: &Layer,
    no_data: f64,
    strip_rows: usize,
    out: &mut impl Write,
) -> io::Result<Vec<u64>> {
    let (rows, cols) = (raster.grid.rows(), raster.grid.cols());
    let (size, .., predict) = storage(raster);
    let row_bytes = cols * size;
    let mut values = memory::zeroed(cols).map_err(io::Error::other)?;
    let mut strip = memory::zeroed(strip_rows * row_bytes).map_err(io::Error::other)?;
    let (mut deflater, mut lengths) = (Deflater::new(), Vec::new());
    for first in (0..rows).step_by(strip_rows) {
        // The file checks for cancellation on each write, but strips that compress well stay in the buffer for long.
        // So check here too.
        poll(raster.progress, first as f64 / rows as f64).map_err(io::Error::other)?;
        let strip = &mut strip[..strip_rows.min(rows - first) * row_bytes];
        for (row, bytes) in (first..).zip(strip.chunks_exact_mut(row_bytes)) {
            raster.copy_to(row * cols, &mut values, no_data);
            predict(&values, bytes);
        }
        let packed = deflater.pack(strip)?;
        out.write_all(packed)?;
        lengths.push(packed.len() as u64);
    }
    Ok(lengths)
}

fn add_place(entries: &mut Vec<Entry>, [x, a, b, y, d, e]: [f64; 6], crs: Option<&Crs>) {
    if b == 0.0 && d == 0.0 && a > 0.0 && e < 0.0 {
        entries.push(doubles(tag::PIXEL_SCALE, &[a, -e, 0.0]));
        entries.push(doubles(tag::TIE_POINTS, &[0.0, 0.0, 0.0, x, y, 0.0]));
    } else {
        let matrix = [
            [a, b, 0.0, x],
            [d, e, 0.0, y],
            [0.0; 4],
            [0.0, 0.0, 0.0, 1.0],
        ];
        entries.push(doubles(tag::TRANSFORMATION, matrix.as_flattened()));
    }
    let Some(keys) = crs.and_then(Crs::keys) else {
        return;
    };
    let directory = keys.directory.as_flattened().iter();
    entries.push(integers(tag::GEO_KEYS, 2, directory.map(|&key| key.into())));
    if !keys.doubles.is_empty() {
        entries.push(doubles(tag::GEO_DOUBLES, &keys.doubles));
    }
    if !keys.ascii.is_empty() {
        entries.push(text(tag::GEO_TEXT, &keys.ascii));
    }
}

/// A directory that will stand at `position`, followed by the values that don't fit in its entries.
fn directory_bytes(entries: &[Entry], position: u64, offset_size: usize) -> Vec<u8> {
    debug_assert!(entries.is_sorted_by_key(|entry| entry.0));
    let count_size = if offset_size == 8 { 8 } else { 2 };
    let length = count_size + entries.len() * (4 + 2 * offset_size) + offset_size;
    let mut directory = (entries.len() as u64).to_le_bytes()[..count_size].to_vec();
    let mut long_values = Vec::new();
    for Entry(tag, kind, count, bytes) in entries {
        let mut value = [0; 8];
        if bytes.len() <= offset_size {
            value[..bytes.len()].copy_from_slice(bytes);
        } else {
            value = (position + (length + long_values.len()) as u64).to_le_bytes();
            long_values.extend(bytes);
            long_values.resize(long_values.len().next_multiple_of(2), 0);
        }
        directory.extend([tag.to_le_bytes(), kind.to_le_bytes()].as_flattened());
        directory.extend(&(*count as u64).to_le_bytes()[..offset_size]);
        directory.extend(&value[..offset_size]);
    }
    directory.resize(length, 0);
    [directory, long_values].concat()
}
