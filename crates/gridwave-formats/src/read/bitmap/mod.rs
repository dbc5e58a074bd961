//! Decodes picture files to greys and opacities.

mod bmp;
pub mod jpeg;
mod netpbm;

use std::io::Cursor;

use super::tiff;
use crate::alignment::Alignment;
use crate::error::{bail, error, escaped};
use crate::memory::{self, CellLimit};
use crate::{Error, Result};

const PNG_MAGIC: &[u8] = b"\x89PNG";

/// The most that Deflate can shrink data.
pub const DEFLATE_RATIO: usize = 1032;

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG_MAGIC)
        || jpeg::recognises(bytes)
        || bmp::recognises(bytes)
        || netpbm::recognises(bytes)
}

/// A pixel's Rec. 601 luma and its opacity, as whole numbers so that thresholds are exact.
#[derive(Clone, Copy)]
pub struct Pixel {
    /// This runs from 0 to 1000 times `full`.
    luma: u32,
    alpha: u32,
    full: u32,
}

impl Pixel {
    /// The grey from 0 to 1, ignoring alpha.
    pub fn grey(self) -> f64 {
        f64::from(self.luma) / f64::from(1000 * self.full)
    }

    /// The grey from 0 to 1, laid over white.
    pub fn over_white(self) -> f64 {
        let white = f64::from(1000 * self.full);
        let alpha = f64::from(self.alpha);
        let full = f64::from(self.full);
        (f64::from(self.luma) * alpha + white * (full - alpha)) / (white * full)
    }

    /// The luma on the file's own scale, or no-data where the pixel is wholly transparent.
    pub fn number(self) -> f32 {
        if self.alpha == 0 {
            f32::NAN
        } else {
            (f64::from(self.luma) / 1000.0) as f32
        }
    }

    pub fn is_opaque(self) -> bool {
        self.alpha == self.full
    }
}

/// A grey from 0 to 1 as the nearest 8-bit level.
pub fn level(grey: f64) -> u8 {
    (grey * 255.0 + 0.5) as u8
}

pub struct Bitmap {
    pub rows: usize,
    pub cols: usize,
    channels: usize,
    /// The value of white. Above 255 a sample takes two bytes, the high one first.
    full: u32,
    pub data: Vec<u8>,
}

impl Bitmap {
    pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
        if bytes.starts_with(PNG_MAGIC) {
            decode_png(bytes, limit)
        } else if jpeg::recognises(bytes) {
            jpeg::decode(bytes, limit)
        } else if tiff::recognises(bytes) {
            tiff::picture::decode(bytes, limit)
        } else if bmp::recognises(bytes) {
            bmp::decode(bytes, limit)
        } else if netpbm::recognises(bytes.trim_ascii_start()) {
            netpbm::decode(bytes.trim_ascii_start(), limit)
        } else {
            bail!(
                Format,
                "this is not a PNG, JPEG, TIFF, PGM or BMP image: it lacks their signatures; save it as one of those"
            )
        }
    }

    pub fn of_bytes(rows: usize, cols: usize, channels: usize, data: Vec<u8>) -> Bitmap {
        Bitmap {
            rows,
            cols,
            channels,
            full: 0xff,
            data,
        }
    }

    /// The picture as viewers show it, if its file asks them to turn or mirror it.
    pub fn upright(mut self, file: &[u8]) -> Result<Bitmap> {
        let exif = jpeg::recognises(file).then(|| jpeg::exif(file)).flatten();
        let tags = tiff::Directory::first(exif.as_deref().unwrap_or(file)).ok();
        let orientation = tags.and_then(|tags| tags.integer(tiff::tag::ORIENTATION).ok()?);
        let Some(alignment) = Alignment::of_exif(orientation.unwrap_or(1), self.rows, self.cols)
        else {
            return Ok(self);
        };
        let stride = self.data.len() / (self.rows * self.cols);
        let mut data = memory::with_capacity(self.data.len())?;
        (alignment.indices())
            .for_each(|index| data.extend_from_slice(&self.data[index * stride..][..stride]));
        ((self.rows, self.cols), self.data) = (alignment.shape, data);
        Ok(self)
    }

    /// Calls `classify` for every pixel, and returns the two parts of its results as separate lists, in row order.
    pub fn split<A: Copy, B: Copy>(
        &self,
        classify: impl Fn(Pixel) -> (A, B),
    ) -> Result<(Vec<A>, Vec<B>)> {
        let cells = self.rows * self.cols;
        let mut results = (memory::with_capacity(cells)?, memory::with_capacity(cells)?);
        let stride = self.channels << usize::from(self.full > 0xff);
        if stride == 1 {
            let table: [(A, B); 256] =
                std::array::from_fn(|grey| classify(self.pixel(&[grey as u8])));
            results.extend(self.data.iter().map(|&grey| table[usize::from(grey)]));
            return Ok(results);
        }
        // Maps are mostly runs of one colour.
        let first = &self.data[..stride];
        let mut last = (first, classify(self.pixel(first)));
        results.extend(self.data.chunks_exact(stride).map(|raw| {
            if !raw.iter().eq(last.0) {
                last = (raw, classify(self.pixel(raw)));
            }
            last.1
        }));
        Ok(results)
    }

    fn pixel(&self, raw: &[u8]) -> Pixel {
        let full = self.full;
        let sample = |channel: usize| match full {
            ..=0xff => full.min(raw[channel].into()),
            _ => full.min(u16::from_be_bytes([raw[2 * channel], raw[2 * channel + 1]]).into()),
        };
        let luma = match self.channels {
            ..3 => 1000 * sample(0),
            _ => 299 * sample(0) + 587 * sample(1) + 114 * sample(2),
        };
        let alpha = match self.channels {
            2 | 4 => sample(self.channels - 1),
            _ => full,
        };
        Pixel { luma, alpha, full }
    }
}

fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    error!(
        Format,
        "the {kind} image is truncated or damaged ({}); copy or save it again",
        escaped(cause)
    )
}

fn decode_png(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let damaged = |cause| damaged("PNG", cause);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(damaged)?;
    let (rows, cols) = (info.height as usize, info.width as usize);
    if limit.check(rows, cols)? * info.bits_per_pixel() / 8 / DEFLATE_RATIO > bytes.len() {
        return Err(memory::truncated(rows, cols));
    }
    // The decoder keeps several rows of up to 8 bytes a pixel, in buffers that grow by doubling.
    let working_room = 16 * (cols * info.bits_per_pixel().max(32) / 8);
    memory::check_room(working_room + bytes.len())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut data = memory::zeroed(reader.output_buffer_size().unwrap_or(usize::MAX))?;
    memory::check_room(working_room)?;
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    if (frame.height as usize, frame.width as usize) != (rows, cols) {
        bail!(
            Format,
            "the first frame of this animated PNG doesn't fill it; save a still image"
        );
    }
    let mut bitmap = Bitmap::of_bytes(rows, cols, frame.color_type.samples(), data);
    if frame.bit_depth == png::BitDepth::Sixteen {
        bitmap.full = 0xffff;
    }
    Ok(bitmap)
}
