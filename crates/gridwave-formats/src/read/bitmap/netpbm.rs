//! PBM, PGM and PPM images, in text or binary.
//!
//! No library serves as well. The `image` crate rounds samples to 8 or 16 bits, which moves them across a
//! threshold and changes a raster's numbers. It also shifts every pixel after a header that ends in CRLF.

use super::{Bitmap, damaged};
use crate::Result;
use crate::memory::{self, CellLimit};

/// "P2" could be two markers or a title, so a width must follow.
pub fn recognises(bytes: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', b' ' | b'\t' | b'\r' | b'\n' | b'#', ..] = bytes else {
        return false;
    };
    let first = skip_filler(&bytes[2..]).first();
    first.map_or(bytes[2..].trim_ascii().is_empty(), u8::is_ascii_digit)
}

/// Skips blanks and comments.
fn skip_filler(mut text: &[u8]) -> &[u8] {
    while let [b'#', comment @ ..] = text.trim_ascii_start() {
        text = &comment[memchr::memchr2(b'\n', b'\r', comment).unwrap_or(comment.len())..];
    }
    text.trim_ascii_start()
}

fn take_number(text: &mut &[u8], most_digits: usize) -> Option<usize> {
    *text = skip_filler(text);
    let head = text.iter().take(most_digits);
    let digits = text.split_off(..head.take_while(|byte| byte.is_ascii_digit()).count())?;
    str::from_utf8(digits).ok()?.parse().ok()
}

pub fn decode(bytes: &[u8], limit: CellLimit) -> Result<Bitmap> {
    debug_assert!(recognises(bytes));
    let (kind, mut data) = (bytes[1], &bytes[2..]);
    let is_bilevel = matches!(kind, b'1' | b'4');
    let mut number = || take_number(&mut data, usize::MAX);
    let size = number().zip(number());
    let full = if is_bilevel { Some(1) } else { number() };
    let (Some((cols, rows)), Some(full @ 1..=0xffff)) = (size, full) else {
        let why = "its header lacks a width, a height or a maxval up to 65535";
        return Err(damaged("PGM", why));
    };
    let channels = if matches!(kind, b'3' | b'6') { 3 } else { 1 };
    let count = limit.check(rows, cols)? * channels;
    let size = match kind {
        b'4' => rows * cols.div_ceil(8),
        b'5' | b'6' if full > 0xff => 2 * count,
        _ => count,
    };
    // One blank ends the header, and the next byte is a pixel.
    // If that blank is CR and LF follows, only the file's length can tell whether the LF is a pixel.
    let start = 1 + usize::from(data.starts_with(b"\r\n") && data.len() == size + 2);
    let body = data
        .get(start..start + size)
        .ok_or_else(|| memory::truncated(rows, cols))?;
    let data = match kind {
        b'1'..=b'3' => parse_samples(data, count, full, is_bilevel)?,
        b'4' => {
            let bit = |row: &[u8], col: usize| !row[col / 8] >> (7 - col % 8) & 1;
            let mut greys = memory::with_capacity(count)?;
            for row in body.chunks_exact(cols.div_ceil(8)) {
                greys.extend((0..cols).map(|col| bit(row, col)));
            }
            greys
        }
        _ => memory::collect(body.iter().copied())?,
    };
    Ok(Bitmap {
        rows,
        cols,
        channels,
        full: full as u32,
        data,
    })
}

/// In a bilevel image 1 is black, and digits need no blank between them.
fn parse_samples(mut text: &[u8], count: usize, full: usize, is_bilevel: bool) -> Result<Vec<u8>> {
    let size = if full > 0xff { 2 } else { 1 };
    let mut data = memory::with_capacity(count * size)?;
    for _ in 0..count {
        let sample = match take_number(&mut text, if is_bilevel { 1 } else { usize::MAX }) {
            Some(bit @ 0..=1) if is_bilevel => 1 - bit,
            Some(sample) if !is_bilevel && sample >> (8 * size) == 0 => sample,
            _ => {
                let why = "a pixel is missing, or is no number up to the maxval";
                return Err(damaged("PGM", why));
            }
        };
        data.extend_from_slice(&(sample as u16).to_be_bytes()[2 - size..]);
    }
    Ok(data)
}
