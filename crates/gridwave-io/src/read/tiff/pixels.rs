//! How a TIFF stores the samples in one row of a strip or tile.

use super::directory::{Directory, damaged, tag};
use crate::Result;
use crate::error::bail;
use crate::read::dtype::{Class, Dtype};

/// What was subtracted from each sample to make it compress better.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Predictor {
    None,
    /// The sample to its left.
    Samples,
    /// The byte to the left, after the row's bytes were grouped by significance.
    Bytes,
}

pub struct PixelFormat {
    /// The type of what [`decode_row`](Self::decode_row) gives.
    pub dtype: Dtype,
    bits: usize,
    predictor: Predictor,
}

impl PixelFormat {
    pub fn of(image: &Directory) -> Result<PixelFormat> {
        let class = match image.integer(tag::SAMPLE_FORMAT)?.unwrap_or(1) {
            1 => Class::Unsigned,
            2 => Class::Signed,
            3 => Class::Float,
            _ => bail!(
                Format,
                "the TIFF holds complex or untyped samples; convert it with gdal_translate -ot Float64"
            ),
        };
        let predictor = match image.integer(tag::PREDICTOR)?.unwrap_or(1) {
            1 => Predictor::None,
            2 => Predictor::Samples,
            3 => Predictor::Bytes,
            _ => return Err(damaged("its predictor is unknown")),
        };
        let bits = image.integer(tag::BITS_PER_SAMPLE)?.unwrap_or(1);
        let is_packed = class == Class::Unsigned && matches!(bits, 1 | 2 | 4);
        let big_endian = image.big_endian || predictor == Predictor::Bytes;
        let dtype = Dtype::new(class, bits.div_ceil(8), big_endian);
        let Some(dtype) = dtype.filter(|_| is_packed || bits % 8 == 0) else {
            bail!(
                Format,
                "the TIFF has {bits}-bit samples; convert it with gdal_translate -ot Float64"
            );
        };
        Ok(PixelFormat {
            dtype,
            bits,
            predictor,
        })
    }

    pub fn row_bytes(&self, cols: usize) -> usize {
        cols.saturating_mul(self.bits).div_ceil(8)
    }

    /// Gives a row's first samples, as many as fit in `spare`. They are left in either buffer.
    pub fn decode_row<'a>(&self, row: &'a mut [u8], spare: &'a mut [u8]) -> &'a [u8] {
        let size = self.dtype.bytes;
        let samples = if self.predictor == Predictor::Bytes {
            accumulate::<1>(row, false);
            for (byte, group) in row.chunks_exact(row.len() / size).enumerate() {
                let slots = spare[byte..].iter_mut().step_by(size);
                slots.zip(group).for_each(|(slot, &value)| *slot = value);
            }
            spare
        } else if self.bits < 8 {
            for (slot, bit) in spare.iter_mut().zip((0..).step_by(self.bits)) {
                *slot = (row[bit / 8] << (bit % 8)) >> (8 - self.bits);
            }
            spare
        } else {
            &mut row[..spare.len()]
        };
        match (self.predictor, size) {
            (Predictor::Samples, 1) => accumulate::<1>(samples, false),
            (Predictor::Samples, 2) => accumulate::<2>(samples, self.dtype.big_endian),
            (Predictor::Samples, 4) => accumulate::<4>(samples, self.dtype.big_endian),
            (Predictor::Samples, _) => accumulate::<8>(samples, self.dtype.big_endian),
            _ => {}
        }
        samples
    }
}

/// Replaces integers of `N` bytes by their running sums, which wrap around.
fn accumulate<const N: usize>(row: &mut [u8], big_endian: bool) {
    let swap = |value: u64| match big_endian {
        true => value.swap_bytes() >> (64 - 8 * N),
        false => value,
    };
    let mut sum = 0_u64;
    for sample in row.as_chunks_mut::<N>().0 {
        let mut padded = [0; 8];
        padded[..N].copy_from_slice(sample);
        sum = sum.wrapping_add(swap(u64::from_le_bytes(padded)));
        sample.copy_from_slice(&swap(sum).to_le_bytes()[..N]);
    }
}
