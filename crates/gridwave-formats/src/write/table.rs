//! A raster as rows of text.

use std::io::{self, Write};

use super::Layer;

/// How much text is gathered for each write.
const BATCH: usize = 1 << 16;

pub struct Style<'a> {
    pub separator: u8,
    pub wall: &'a str,
    pub unreached: &'a str,
    /// Written after a minus sign where it is negative.
    pub infinity: &'a str,
}

impl Style<'_> {
    pub const PRINTED: Style<'static> = Style {
        separator: b' ',
        wall: "#",
        unreached: "-",
        infinity: "inf",
    };
}

pub fn write_table(raster: &Layer, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let (rows, cols) = (raster.grid.rows(), raster.grid.cols());
    let mut text = Vec::with_capacity(BATCH + 64);
    for row in 0..rows {
        for col in 0..cols {
            match raster.get(row * cols + col) {
                Some(value) if value.is_finite() => push_number(&mut text, value),
                Some(value) => {
                    text.extend((value < 0.0).then_some(b'-'));
                    text.extend(style.infinity.bytes());
                }
                None if raster.grid.is_open((row, col)) => text.extend(style.unreached.bytes()),
                None => text.extend(style.wall.bytes()),
            }
            let is_last = col + 1 == cols;
            text.push(if is_last { b'\n' } else { style.separator });
            if text.len() >= BATCH {
                out.write_all(&text)?;
                text.clear();
            }
        }
    }
    out.write_all(&text)
}

/// The shortest text that reads back as this finite number.
#[inline]
fn push_number(text: &mut Vec<u8>, value: f64) {
    let whole = value as i32;
    if f64::from(whole) == value {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        text.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    }
}
