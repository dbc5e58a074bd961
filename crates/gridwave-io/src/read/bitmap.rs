//! Decodes PNG, Netpbm and BMP files to greys and opacities.

use std::io::{Cursor, Read};

use image::codecs::bmp::BmpDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};
use image::{ImageDecoder, ImageError};

use crate::error::{bail, error, escaped};
use crate::memory::{self, CellLimit};
use crate::{Error, Result};

const PNG_MAGIC: &[u8] = b"\x89PNG";

/// The most that Deflate can shrink data.
pub const DEFLATE_RATIO: usize = 1032;

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG_MAGIC) || is_bmp(bytes) || is_netpbm(bytes)
}

/// "BM" could start a text, which would hold no zero byte.
fn is_bmp(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BM") && bytes.iter().take(18).any(|&byte| byte == 0)
}

/// "P2" could be two markers or a title, so a width must follow.
fn is_netpbm(bytes: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] = bytes else {
        return false;
    };
    let lines = bytes[2..]
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_start);
    let mut uncommented = lines
        .filter_map(<[u8]>::first)
        .filter(|&&first| first != b'#');
    uncommented
        .next()
        .map_or(bytes[2..].trim_ascii().is_empty(), u8::is_ascii_digit)
}

/// A pixel's Rec. 601 luma and its opacity, as whole numbers so that thresholds are exact.
#[derive(Clone, Copy)]
pub struct Pixel {
    /// From 0 to 1000 times `full`.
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
        let (white, alpha, full) = (
            f64::from(1000 * self.full),
            f64::from(self.alpha),
            f64::from(self.full),
        );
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
    /// Whether a sample takes two bytes, in native order.
    wide: bool,
    /// The file's own white, where the decoder stretched that to the type's.
    maxval: Option<u32>,
    data: Vec<u8>,
}

impl Bitmap {
    pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
        if bytes.starts_with(PNG_MAGIC) {
            decode_png(bytes, limit)
        } else if is_bmp(bytes) {
            decode_bmp(bytes, limit)
        } else if is_netpbm(bytes.trim_ascii_start()) {
            decode_netpbm(bytes.trim_ascii_start(), limit)
        } else {
            bail!(
                Format,
                "this is not a PNG, PGM or BMP image: it lacks their signatures; save it as one of those"
            )
        }
    }

    /// Judges every pixel, and gives both parts of the verdicts in row order.
    pub fn split<A: Copy, B: Copy>(
        &self,
        judge: impl Fn(Pixel) -> (A, B),
    ) -> Result<(Vec<A>, Vec<B>)> {
        let cells = self.rows * self.cols;
        let mut verdicts = (memory::with_capacity(cells)?, memory::with_capacity(cells)?);
        let stride = self.channels << usize::from(self.wide);
        if stride == 1 {
            let table: [(A, B); 256] = std::array::from_fn(|grey| judge(self.pixel(&[grey as u8])));
            verdicts.extend(self.data.iter().map(|&grey| table[usize::from(grey)]));
            return Ok(verdicts);
        }
        // Maps are mostly runs of one colour.
        let mut last = (
            &self.data[..stride],
            judge(self.pixel(&self.data[..stride])),
        );
        verdicts.extend(self.data.chunks_exact(stride).map(|raw| {
            if !raw.iter().eq(last.0) {
                last = (raw, judge(self.pixel(raw)));
            }
            last.1
        }));
        Ok(verdicts)
    }

    fn pixel(&self, raw: &[u8]) -> Pixel {
        let stored_full = if self.wide { 0xffff } else { 0xff };
        let full = self.maxval.unwrap_or(stored_full);
        let sample = |channel: usize| {
            let stored = match self.wide {
                true => u32::from(u16::from_ne_bytes([raw[2 * channel], raw[2 * channel + 1]])),
                false => u32::from(raw[channel]),
            };
            self.maxval.map_or(stored, |maxval| {
                (stored * maxval + stored_full / 2) / stored_full
            })
        };
        let luma = if self.channels < 3 {
            1000 * sample(0)
        } else {
            299 * sample(0) + 587 * sample(1) + 114 * sample(2)
        };
        let alpha = if matches!(self.channels, 2 | 4) {
            sample(self.channels - 1)
        } else {
            full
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
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut data = memory::zeroed(reader.output_buffer_size().unwrap_or(usize::MAX))?;
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    reader.finish().map_err(damaged)?;
    if (frame.height as usize, frame.width as usize) != (rows, cols) {
        bail!(
            Format,
            "the first frame of this animated PNG doesn't fill it; save a still image"
        );
    }
    let wide = frame.bit_depth == png::BitDepth::Sixteen;
    if wide {
        data.as_chunks_mut()
            .0
            .iter_mut()
            .for_each(|pair| *pair = u16::from_be_bytes(*pair).to_ne_bytes());
    }
    Ok(Bitmap {
        rows,
        cols,
        channels: frame.color_type.samples(),
        wide,
        maxval: None,
        data,
    })
}

fn decode_bmp(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(|cause| damaged("BMP", cause))?;
    // Two bytes of run-length code give at most 255 pixels; else a pixel takes at least a bit.
    let is_run_length = matches!(bytes.get(30..34), Some([1 | 2, 0, 0, 0]));
    let most_cells = bytes
        .len()
        .saturating_mul(if is_run_length { 128 } else { 8 });
    decode_with(decoder, "BMP", most_cells, limit)
}

fn decode_netpbm(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let damaged = |cause| damaged("PGM", cause);
    let probe = PnmDecoder::new(bytes).map_err(damaged)?;
    let (subtype, size) = (probe.subtype(), probe.total_bytes());
    let (data, header) = probe.into_inner();
    let mut head = &bytes[..bytes.len() - data.len()];
    // One blank ends the header. Only the file's length can show that it was written as CRLF.
    if subtype.sample_encoding() == SampleEncoding::Binary
        && data.starts_with(b"\n")
        && data.len() as u64 - 1 == size
    {
        head = head.strip_suffix(b"\r").unwrap_or(head);
    }
    let most_cells = data
        .len()
        .saturating_mul(if matches!(subtype, PnmSubtype::Bitmap(_)) {
            8
        } else {
            1
        });
    let bitmap = decode_with(
        PnmDecoder::new(head.chain(data)).map_err(damaged)?,
        "PGM",
        most_cells,
        limit,
    )?;
    Ok(Bitmap {
        maxval: Some(header.maximal_sample()),
        ..bitmap
    })
}

fn decode_with(
    decoder: impl ImageDecoder,
    kind: &str,
    most_cells: usize,
    limit: CellLimit,
) -> Result<Bitmap> {
    let (cols, rows) = decoder.dimensions();
    let (rows, cols, color) = (rows as usize, cols as usize, decoder.color_type());
    let cells = limit.check(rows, cols)?;
    if cells > most_cells {
        return Err(memory::truncated(rows, cols));
    }
    let mut data = memory::zeroed(cells * usize::from(color.bytes_per_pixel()))?;
    decoder.read_image(&mut data).map_err(|cause| match cause {
        ImageError::IoError(_) => memory::truncated(rows, cols),
        cause => damaged(kind, cause),
    })?;
    let wide = color.bytes_per_pixel() > color.channel_count();
    Ok(Bitmap {
        rows,
        cols,
        channels: color.channel_count().into(),
        wide,
        maxval: None,
        data,
    })
}
