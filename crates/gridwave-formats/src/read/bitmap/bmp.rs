//! Windows bitmaps: with a palette, plain or run-length coded, or in direct colour.
//!
//! No library serves as well. zune-bmp accepts truncated files, and gets some palette and 16-bit
//! images wrong. The `image` crate, which the tests compare with, is slow to build.

use super::{Bitmap, damaged};
use crate::Result;
use crate::memory::{self, CellLimit};

type Rgba = [u8; 4];

const BLACK: Rgba = [0, 0, 0, 255];

/// "BM" could start a text, which would hold no zero byte.
pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BM") && bytes.iter().take(18).any(|&byte| byte == 0)
}

fn little_endian(raw: &[u8]) -> u32 {
    raw.iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u32::from(byte))
}

struct Header<'a> {
    rows: usize,
    cols: usize,
    is_top_down: bool,
    bits: usize,
    is_in_runs: bool,
    /// Which bits of a pixel hold red, green, blue and alpha.
    masks: [u32; 4],
    palette: [Rgba; 256],
    data: &'a [u8],
}

impl Header<'_> {
    fn parse(bytes: &[u8]) -> Option<Header<'_>> {
        let field = |at: usize, size: usize| bytes.get(at..at + size).map(little_endian);
        let length = field(14, 4)? as usize;
        // The oldest header has 16-bit sides and no compression.
        let (side, compression, entry_size) = match length {
            12 => (2, 0, 3),
            40..=124 => (4, field(30, 4)?, 4),
            _ => return None,
        };
        let (cols, rows) = (field(18, side)?, field(18 + side, side)?);
        let bits = field(20 + 2 * side, 2)?;
        let masks = match (compression, bits) {
            (0, 1 | 2 | 4 | 8) | (1, 8) | (2, 4) => [0; 4],
            (0, 16) => [0x7c00, 0x3e0, 0x1f, 0],
            (0, 24 | 32) => [0xff_0000, 0xff00, 0xff, 0],
            (3, 16 | 32) => {
                let alpha = if length >= 56 { field(66, 4)? } else { 0 };
                [field(54, 4)?, field(58, 4)?, field(62, 4)?, alpha]
            }
            _ => return None,
        };
        let (head, data) = bytes.split_at_checked(field(10, 4)? as usize)?;
        let mut palette = [BLACK; 256];
        let entries = head.get(14 + length..)?.chunks_exact(entry_size);
        for (colour, raw) in palette.iter_mut().zip(entries) {
            *colour = [raw[2], raw[1], raw[0], 255];
        }
        Some(Header {
            rows: (rows as i32).unsigned_abs() as usize,
            cols: usize::try_from(cols as i32).ok()?,
            is_top_down: (rows as i32) < 0,
            bits: bits as usize,
            is_in_runs: matches!(compression, 1 | 2),
            masks,
            palette,
            data,
        })
    }

    /// The colour of the pixel at `index` among those that `packed` holds.
    fn colour(&self, packed: &[u8], index: usize) -> Rgba {
        let (byte, bit) = (index * self.bits / 8, index * self.bits % 8);
        match self.bits {
            ..=8 => self.palette[usize::from(packed[byte] << bit >> (8 - self.bits))],
            24 => [packed[byte + 2], packed[byte + 1], packed[byte], 255],
            _ => {
                let pixel = little_endian(&packed[byte..byte + self.bits / 8]);
                self.masks.map(|mask| match u64::from(mask) {
                    0 => 255,
                    full => ((u64::from(pixel & mask) * 255 + full / 2) / full) as u8,
                })
            }
        }
    }

    /// Pixels that the runs skip stay as they are.
    fn expand_runs(&self, pixels: &mut [Rgba]) -> Option<()> {
        let (mut data, mut row, mut col) = (self.data, 0, 0);
        while row < self.rows {
            let code = data.split_off(..2)?;
            let (count, packed, period) = match (usize::from(code[0]), usize::from(code[1])) {
                (0, 0) => {
                    (row, col) = (row + 1, 0);
                    continue;
                }
                (0, 1) => break,
                (0, 2) => {
                    let step = data.split_off(..2)?;
                    (row, col) = (row + usize::from(step[1]), col + usize::from(step[0]));
                    continue;
                }
                (0, count) => (
                    count,
                    data.split_off(..(count * self.bits).div_ceil(16) * 2)?,
                    count,
                ),
                (count, _) => (count, &code[1..], 8 / self.bits),
            };
            let line = pixels[row * self.cols..][..self.cols].iter_mut();
            for (pixel, index) in line.skip(col).zip(0..count) {
                *pixel = self.colour(packed, index % period);
            }
            col += count;
        }
        Some(())
    }
}

pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    let header =
        Header::parse(bytes).ok_or_else(|| damaged("BMP", "its header is of no known kind"))?;
    let (rows, cols, data) = (header.rows, header.cols, header.data);
    let cells = limit.check(rows, cols)?;
    let stride = (cols * header.bits).div_ceil(32) * 4;
    // Two bytes of run-length code give at most 255 pixels.
    let least = if header.is_in_runs {
        cells / 128
    } else {
        rows * stride
    };
    if data.len() < least {
        return Err(memory::truncated(rows, cols));
    }
    let mut pixels = memory::with_capacity(cells)?;
    if header.is_in_runs {
        pixels.resize(cells, BLACK);
        header
            .expand_runs(&mut pixels)
            .ok_or_else(|| memory::truncated(rows, cols))?;
    } else {
        for row in data.chunks_exact(stride).take(rows) {
            pixels.extend((0..cols).map(|col| header.colour(row, col)));
        }
    }
    if !header.is_top_down {
        pixels.reverse();
        pixels.chunks_exact_mut(cols).for_each(<[Rgba]>::reverse);
    }
    Ok(Bitmap::of_bytes(rows, cols, 4, pixels.into_flattened()))
}
