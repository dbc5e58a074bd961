//! NumPy's .npy arrays.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::dtype::{Class, Dtype};
use super::{Purpose, Request, Sheet, Values};
use crate::error::{bail, error, escaped};
use crate::samples::Samples;
use crate::terrain::Terrain;
use crate::{Format, Result, memory};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

/// How many rows of a Fortran-order array are transposed at a time, so that they stay in cache.
const BAND: usize = 64;

pub fn read(bytes: &[u8], request: &Request) -> Result<Sheet> {
    vet_header(bytes)?;
    let mut data = bytes;
    let header = NpyHeader::from_reader(&mut data).map_err(|cause| {
        error!(
            Format,
            "the .npy header is damaged ({}); save the array again",
            escaped(cause.to_string().lines().next().unwrap_or(""))
        )
    })?;
    let (dtype, type_char) = number_type(&header)?;
    let &[rows, cols] = header.shape() else {
        bail!(
            Format,
            "the array has the shape {:?}, but a map has two dimensions",
            header.shape()
        );
    };
    let [rows, cols] = [rows, cols].map(|side| usize::try_from(side).unwrap_or(usize::MAX));
    let cells = request.limit.check(rows, cols)?;
    let data = data
        .get(..cells * dtype.bytes)
        .ok_or_else(|| memory::truncated(rows, cols))?;

    let mut samples = dtype.samples(cells)?;
    match header.order() {
        Order::C => dtype.store(data, &mut samples, 0, 1),
        Order::Fortran => {
            for top in (0..rows).step_by(BAND) {
                let band = top * dtype.bytes..rows.min(top + BAND) * dtype.bytes;
                for (col, column) in data.chunks_exact(rows * dtype.bytes).enumerate() {
                    dtype.store(&column[band.clone()], &mut samples, top * cols + col, cols);
                }
            }
        }
    }
    // A field that gridwave wrote may come back as arrival times.
    if request.purpose == Purpose::Numbers && type_char == TypeChar::Int && dtype.bytes == 4 {
        samples.blank(f64::from(i32::MAX));
    }
    let terrain = match &samples {
        Samples::Bytes { values, .. } if type_char == TypeChar::Bool => Some(memory::collect(
            values.iter().map(|&value| Terrain::open_if(value != 0)),
        )?),
        _ => None,
    };
    Ok(Sheet {
        terrain,
        ..Sheet::new(Format::Npy, rows, cols, Values::Numbers(samples))
    })
}

/// The header's parser trusts its length, recurses on brackets and multiplies the shape unchecked.
fn vet_header(bytes: &[u8]) -> Result<()> {
    let (length, rest) = match bytes.strip_prefix(MAGIC) {
        None => bail!(
            Format,
            "this is not a .npy file: it lacks the signature; write it with numpy.save"
        ),
        Some(&[1, _, a, b, ref rest @ ..]) => (usize::from(u16::from_le_bytes([a, b])), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => {
            (u32::from_le_bytes([a, b, c, d]) as usize, rest)
        }
        Some(rest) => (usize::MAX, rest),
    };
    let Some(text) = rest.get(..length).filter(|_| length <= LONGEST_HEADER) else {
        bail!(
            Format,
            "the .npy header is truncated or damaged; save the array again"
        );
    };
    if text.iter().filter(|byte| b"([{+-".contains(byte)).count() > 2 {
        bail!(
            Format,
            "the array holds records, or its header is damaged; save a plain array of numbers or booleans"
        );
    }
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    let mut sides = words.filter(|word| word.first().is_some_and(u8::is_ascii_digit));
    let product = sides.try_fold(1_u64, |product, side| {
        product.checked_mul(str::from_utf8(side).ok()?.parse::<u64>().ok()?.max(1))
    });
    if product.is_none() {
        bail!(
            Format,
            "the .npy header gives a shape that no file could hold; save the array again"
        );
    }
    Ok(())
}

fn number_type(header: &NpyHeader) -> Result<(Dtype, TypeChar)> {
    if header.uses_pickled_array() {
        bail!(
            Format,
            "the array holds pickled objects, which are never loaded; save it with a numeric dtype"
        );
    }
    let dtype = header.dtype();
    if let DType::Plain(plain) = &dtype {
        let class = match plain.type_char() {
            TypeChar::Bool | TypeChar::Uint => Some(Class::Unsigned),
            TypeChar::Int => Some(Class::Signed),
            TypeChar::Float => Some(Class::Float),
            _ => None,
        };
        let big_endian = plain.endianness() == Endianness::Big;
        if let Some(known) =
            class.and_then(|class| Dtype::new(class, plain.num_bytes()?, big_endian))
        {
            return Ok((known, plain.type_char()));
        }
    }
    bail!(
        Format,
        "the array has the dtype {}; save it as booleans, integers, or floats of up to 64 bits",
        escaped(dtype.descr())
    )
}
