//! NumPy's .npy arrays.

use super::dtype::{Class, Dtype};
use super::{Content, Purpose, Request};
use crate::error::{bail, error, escaped};
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::{Format, Result, Shape, memory};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// This is NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// How many rows of a Fortran-order array are transposed at a time, so that they stay in cache.
const BAND: usize = 64;

pub fn read(bytes: &[u8], request: &Request) -> Result<Content> {
    let (header, data) = Header::parse(bytes)?;
    let dtype = number_type(header.descr)?;
    let Some(shape) = Shape::from_sides(&header.shape) else {
        bail!(
            Format,
            "the array has the shape {:?}, but a map has two dimensions, or three for a stack of layers",
            header.shape
        );
    };
    let (rows, cols) = (shape.all_rows(), shape.cols);
    if rows.checked_mul(cols).is_none() {
        bail!(
            Format,
            "the .npy header gives a shape that no file could hold; save the array again"
        );
    }
    let cells = request.limit.check(rows, cols)?;
    let data = data
        .get(..cells * dtype.bytes)
        .ok_or_else(|| memory::truncated(rows, cols))?;

    let mut samples = dtype.samples(cells)?;
    if header.is_fortran_order {
        transpose(data, dtype, shape, &mut samples);
    } else {
        dtype.store(data, &mut samples, 0, 1);
    }
    // gridwave saves an unreached cell as i32::MAX, and such a field may be read back as arrival times.
    if request.purpose == Purpose::Numbers && header.descr.ends_with("i4") {
        samples.mark_no_data(f64::from(i32::MAX));
    }
    let terrain = match &samples {
        Samples::Bytes { values, .. } if header.descr.ends_with("b1") => Some(memory::collect(
            values.iter().map(|&value| Terrain::open_if(value != 0)),
        )?),
        _ => None,
    };
    Ok(Content {
        layers: shape.layers,
        terrain,
        ..Content::numbers(Format::Npy, rows, cols, samples)
    })
}

/// Stores numbers that are in Fortran order, where the first index changes fastest.
fn transpose(data: &[u8], dtype: Dtype, shape: Shape, samples: &mut Samples) {
    // A flat array is laid out as a stack whose layers have one row.
    let (first, middle) = shape
        .layers
        .map_or((shape.rows, 1), |layers| (layers, shape.rows));
    let step = middle * shape.cols;
    for top in (0..first).step_by(BAND) {
        let band = top * dtype.bytes..first.min(top + BAND) * dtype.bytes;
        for (index, run) in data.chunks_exact(first * dtype.bytes).enumerate() {
            let start = top * step + index % middle * shape.cols + index / middle;
            dtype.store(&run[band.clone()], samples, start, step);
        }
    }
}

/// The header is a Python dictionary with these three keys.
struct Header<'a> {
    descr: &'a str,
    is_fortran_order: bool,
    shape: Vec<usize>,
}

impl<'a> Header<'a> {
    /// Gives the header and the bytes that follow it.
    fn parse(bytes: &'a [u8]) -> Result<(Header<'a>, &'a [u8])> {
        let (length, rest) = match bytes.strip_prefix(MAGIC) {
            None => bail!(
                Format,
                "this is not a .npy file: it lacks the signature; write it with numpy.save"
            ),
            Some(&[1, _, a, b, ref rest @ ..]) => (usize::from(u16::from_le_bytes([a, b])), rest),
            Some(&[2 | 3, _, a, b, c, d, ref rest @ ..]) => {
                (u32::from_le_bytes([a, b, c, d]) as usize, rest)
            }
            Some(rest) => (usize::MAX, rest),
        };
        let damaged = || {
            error!(
                Format,
                "the .npy header is truncated or damaged; save the array again"
            )
        };
        let parts = rest
            .split_at_checked(length)
            .filter(|_| length <= LONGEST_HEADER);
        let (text, data) = parts.ok_or_else(damaged)?;
        if text.contains(&b'[') {
            bail!(
                Format,
                "the array holds records, or its header is damaged; save a plain array of numbers or booleans"
            );
        }
        let header = str::from_utf8(text).ok().and_then(Header::from_dictionary);
        Ok((header.ok_or_else(damaged)?, data))
    }

    fn from_dictionary(text: &'a str) -> Option<Header<'a>> {
        const QUOTES: [char; 2] = ['\'', '"'];
        let text = text.trim().strip_prefix('{')?.strip_suffix('}')?;
        let after = |key: &str| {
            let rest = text.split_once(key)?.1.strip_prefix(QUOTES)?;
            Some(rest.trim_start().strip_prefix(':')?.trim_start())
        };
        let sides = after("shape")?.strip_prefix('(')?.split_once(')')?.0;
        let sides = sides.trim().split_terminator(',');
        // Python 2 wrote an "L" after a long integer, and a "u" before a Unicode string.
        let sides = sides.map(|side| side.trim().trim_end_matches('L').parse().ok());
        let descr = after("descr")?.trim_start_matches('u');
        Some(Header {
            descr: descr.strip_prefix(QUOTES)?.split_once(QUOTES)?.0,
            is_fortran_order: match after("fortran_order")?.split(',').next()?.trim() {
                "True" => true,
                "False" => false,
                _ => return None,
            },
            shape: sides.collect::<Option<_>>()?,
        })
    }
}

/// The type that a description such as "<f8" names.
fn number_type(descr: &str) -> Result<Dtype> {
    let known = match *descr.as_bytes() {
        [_, b'O', ..] => bail!(
            Format,
            "the array holds pickled objects, which are never loaded; save it with a numeric dtype"
        ),
        [order @ (b'<' | b'>' | b'|'), letter, size @ b'1'..=b'8'] => {
            let dtype = |class| Dtype::new(class, usize::from(size - b'0'), order == b'>');
            match (letter, size) {
                (b'b', b'1') | (b'u', _) => dtype(Class::Unsigned),
                (b'i', _) => dtype(Class::Signed),
                (b'f', _) => dtype(Class::Float),
                _ => None,
            }
        }
        _ => None,
    };
    known.ok_or_else(|| error!(Format, "the array has the dtype '{}'; save it as booleans, integers, or floats of up to 64 bits", escaped(descr)))
}
