//! The cells of a GeoTIFF.

use std::borrow::Cow;
use std::io::Cursor;

use tiff::decoder::{ChunkType, Limits};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::bitmap::DEFLATE_RATIO;
use super::dtype::{Class, Dtype};
use super::{Request, Sheet, Values, geotags};
use crate::error::{bail, error, escaped};
use crate::samples::Samples;
use crate::{Error, Format, Result, memory};

pub type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

const BLACK_IS_ZERO: u8 = 1;

/// The decoder allocates a tile's row without asking, so tiles can't be absurdly wide.
const WIDEST_TILE: usize = 1 << 20;

pub fn recognises(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..]
    )
}

impl From<TiffError> for Error {
    fn from(cause: TiffError) -> Error {
        match cause {
            TiffError::UnsupportedError(cause) => {
                error!(
                    Format,
                    "this kind of TIFF is not supported ({}); convert it with gdal_translate",
                    escaped(cause)
                )
            }
            cause => error!(
                Format,
                "the TIFF is truncated or damaged ({}); copy or save it again",
                escaped(cause).replace("\\u{60}", "\"")
            ),
        }
    }
}

pub fn read(bytes: &[u8], request: &Request) -> Result<Sheet> {
    if !recognises(bytes) {
        bail!(
            Format,
            "this is not a TIFF: it lacks the signature; check the file, or name its `format`"
        );
    }
    let bytes = without_colours(bytes)?;
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = bytes.len();
    let mut decoder = Decoder::new(Cursor::new(&bytes))?.with_limits(limits);
    let (cols, rows) = decoder.dimensions()?;
    let (rows, cols) = (rows as usize, cols as usize);
    request.limit.check(rows, cols)?;

    let band = Band::new(&mut decoder, rows, cols)?;
    band.check_fits(&mut decoder, bytes.len())?;
    let no_data = geotags::no_data(&mut decoder)?;
    let georef = geotags::georef(&mut decoder, rows, cols)?;
    let mut samples = band.read(&mut decoder, no_data)?;
    // An integer band has no cell that a fractional no-data value could round to.
    if let Some(no_data) =
        no_data.filter(|value| band.class == Class::Float || value.fract() == 0.0)
    {
        samples.blank(no_data);
    }
    let warnings = geotags::ignored_parts(&mut decoder);
    Ok(Sheet {
        georef,
        warnings,
        ..Sheet::new(Format::GeoTiff, rows, cols, Values::Numbers(samples))
    })
}

/// Relabels a palette or white-is-zero band as plain grey.
///
/// A raster's values are its stored numbers, but the decoder refuses the first kind and inverts the second.
fn without_colours(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let little = bytes[0] == b'I';
    let number = |at: usize, size: usize| {
        let raw = bytes.get(at..at.checked_add(size)?)?;
        let append = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        usize::try_from(if little {
            raw.iter().rev().fold(0, append)
        } else {
            raw.iter().fold(0, append)
        })
        .ok()
    };
    let find_value = || {
        // The sizes of an offset and of the count of entries. BigTIFF's are wider.
        let (offset, count) = if number(2, 2)? == 43 { (8, 8) } else { (4, 2) };
        let directory = number(offset, offset)?;
        let entries = (0..number(directory, count)?.min(256))
            .map(|index| directory + count + index * (4 + 2 * offset));
        let photometric = usize::from(Tag::PhotometricInterpretation.to_u16());
        let value = entries
            .into_iter()
            .find(|&entry| number(entry, 2) == Some(photometric))?
            + 4
            + offset;
        matches!(number(value, 2)?, 0 | 3).then_some(value + usize::from(!little))
    };
    let Some(low_byte) = find_value() else {
        return Ok(Cow::Borrowed(bytes));
    };
    let mut copy = memory::collect(bytes.iter().copied())?;
    copy[low_byte] = BLACK_IS_ZERO;
    Ok(Cow::Owned(copy))
}

/// How the one band is stored. A chunk is a strip or a tile.
struct Band {
    rows: usize,
    cols: usize,
    class: Class,
    bits: usize,
    dtype: Dtype,
    chunk_rows: usize,
    chunk_cols: usize,
    /// Each chunk's offset and length in the file. A sparse file leaves out its empty chunks.
    chunks: Vec<(u64, u64)>,
}

fn tag_or(decoder: &mut Decoder, tag: Tag, default: u16) -> TiffResult<u16> {
    Ok(decoder
        .find_tag_unsigned_vec(tag)?
        .and_then(|values| values.first().copied())
        .unwrap_or(default))
}

impl Band {
    fn new(decoder: &mut Decoder, rows: usize, cols: usize) -> Result<Band> {
        let bands = tag_or(decoder, Tag::SamplesPerPixel, 1)?;
        if bands != 1 {
            bail!(
                Format,
                "the TIFF has {bands} bands, but a map has one; pick it with gdal_translate -b 1, or save a picture as PNG"
            );
        }
        let class = match tag_or(decoder, Tag::SampleFormat, 1)? {
            1 => Class::Unsigned,
            2 => Class::Signed,
            3 => Class::Float,
            _ => bail!(
                Format,
                "the TIFF holds complex or untyped samples; convert it with gdal_translate -ot Float64"
            ),
        };
        let bits = usize::from(tag_or(decoder, Tag::BitsPerSample, 1)?);
        let whole = bits % 8 == 0 || (class == Class::Unsigned && 8 % bits == 0);
        let Some(dtype) =
            Dtype::new(class, bits.div_ceil(8), cfg!(target_endian = "big")).filter(|_| whole)
        else {
            bail!(
                Format,
                "the TIFF has {bits}-bit samples; convert it with gdal_translate -ot Float64"
            );
        };
        let (offsets, lengths) = match decoder.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let chunks = memory::collect(
            decoder
                .get_tag_u64_vec(offsets)?
                .into_iter()
                .zip(decoder.get_tag_u64_vec(lengths)?),
        )?;
        let (chunk_cols, chunk_rows) = decoder.chunk_dimensions();
        Ok(Band {
            rows,
            cols,
            class,
            bits,
            dtype,
            chunk_rows: chunk_rows as usize,
            chunk_cols: chunk_cols as usize,
            chunks,
        })
    }

    /// A chunk's top row and left column, and how many rows and columns of the map it holds.
    fn window(&self, chunk: usize) -> [usize; 4] {
        let across = self.cols.div_ceil(self.chunk_cols);
        let (top, left) = (
            chunk / across * self.chunk_rows,
            chunk % across * self.chunk_cols,
        );
        [
            top,
            left,
            self.chunk_rows.min(self.rows - top),
            self.chunk_cols.min(self.cols - left),
        ]
    }

    /// Checks that every chunk lies in the file and is long enough for its cells.
    fn check_fits(&self, decoder: &mut Decoder, file_length: usize) -> Result<()> {
        let best_ratio = match tag_or(decoder, Tag::Compression, 1)? {
            1 => 1,
            5 => 4096,
            8 | 32946 => DEFLATE_RATIO as u64,
            32773 => 64,
            code => {
                let name = match code {
                    2..=4 => "CCITT fax",
                    6 | 7 => "JPEG",
                    34887 => "LERC",
                    34925 => "LZMA",
                    50000 => "ZSTD",
                    50001 => "WebP",
                    _ => "an unknown",
                };
                bail!(
                    Format,
                    "the TIFF uses {name} compression; convert it with gdal_translate -co COMPRESS=DEFLATE"
                );
            }
        };
        let row_bytes = (self.chunk_cols as u64 * self.bits as u64).div_ceil(8);
        let fits = |(chunk, &(offset, length)): (usize, &(u64, u64))| {
            let needed = row_bytes.saturating_mul(self.window(chunk)[2] as u64);
            let is_inside = offset.saturating_add(length) <= file_length as u64;
            (offset, length) == (0, 0) || (is_inside && needed <= length * best_ratio)
        };
        if self.chunk_cols > self.cols.max(WIDEST_TILE) || !self.chunks.iter().enumerate().all(fits)
        {
            return Err(memory::truncated(self.rows, self.cols));
        }
        Ok(())
    }

    fn read(&self, decoder: &mut Decoder, no_data: Option<f64>) -> Result<Samples> {
        let mut samples = self.dtype.samples(self.rows * self.cols)?;
        let [_, _, most_rows, most_cols] = self.window(0);
        let mut buffer = memory::zeroed(most_rows * most_cols * self.dtype.bytes)?;
        for (chunk, &(_, length)) in self.chunks.iter().enumerate() {
            let [top, left, rows, cols] = self.window(chunk);
            let starts = (top..top + rows).map(|row| row * self.cols + left);
            if length == 0 {
                starts.for_each(|start| {
                    fill(&mut samples, start..start + cols, no_data.unwrap_or(0.0))
                });
                continue;
            }
            let row_bytes = (cols * self.bits).div_ceil(8);
            let raw = &mut buffer[..rows * row_bytes];
            decoder.read_chunk_bytes(chunk as u32, raw)?;
            for (row, start) in raw.chunks_exact(row_bytes).zip(starts) {
                match &mut samples {
                    Samples::Bytes { values, .. } if self.bits < 8 => {
                        unpack(row, self.bits, &mut values[start..start + cols])
                    }
                    _ => self.dtype.store(row, &mut samples, start, 1),
                }
            }
        }
        Ok(samples)
    }
}

fn fill(samples: &mut Samples, cells: std::ops::Range<usize>, value: f64) {
    match samples {
        Samples::Bytes { values, .. } => values[cells].fill(value as u8),
        Samples::Singles(values) => values[cells].fill(value as f32),
        Samples::Doubles(values) => values[cells].fill(value),
    }
}

/// Spreads samples of 1, 2 or 4 bits, high bits first, over whole bytes.
fn unpack(packed: &[u8], bits: usize, out: &mut [u8]) {
    for (slot, bit) in out.iter_mut().zip((0..).step_by(bits)) {
        *slot = (packed[bit / 8] << (bit % 8)) >> (8 - bits);
    }
}
