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
    /// How many bands are interleaved in a row, and which of them is wanted.
    stride: usize,
    index: usize,
    /// Odd sizes have their high bit first, but GDAL reverses the bytes of 24 bits in a big-endian file.
    is_reversed: bool,
}

impl PixelFormat {
    pub fn of(
        image: &Directory,
        stride: usize,
        index: usize,
        takes_predictor: bool,
    ) -> Result<PixelFormat> {
        debug_assert!(index < stride);
        let class = match image.integer(tag::SAMPLE_FORMAT)?.unwrap_or(1) {
            1 => Class::Unsigned,
            2 => Class::Signed,
            3 => Class::Float,
            _ => bail!(
                Format,
                "the TIFF holds complex or untyped samples; convert it with gdal_translate -ot Float64"
            ),
        };
        let bits = image.integer(tag::BITS_PER_SAMPLE)?.unwrap_or(1);
        let is_whole = matches!(bits, 8 | 16 | 32 | 64);
        let predictor = match image.integer(tag::PREDICTOR)?.filter(|_| takes_predictor) {
            None | Some(1) => Predictor::None,
            Some(2) if is_whole => Predictor::Samples,
            Some(3) if class == Class::Float => Predictor::Bytes,
            _ => return Err(damaged("its predictor doesn't suit its samples")),
        };
        let is_packed = !is_whole && class == Class::Unsigned && (1..32).contains(&bits);
        let is_uniform = image
            .integers(tag::BITS_PER_SAMPLE)?
            .all(|other| other == bits as u64);
        let big_endian = image.big_endian || is_packed || predictor == Predictor::Bytes;
        let dtype = Dtype::new(class, bits.div_ceil(8).next_power_of_two(), big_endian);
        let Some(dtype) = dtype.filter(|_| is_uniform && (is_packed || is_whole)) else {
            bail!(
                Format,
                "the TIFF has {bits}-bit samples of a rare kind; convert it with gdal_translate -ot Float64 -co NBITS=64"
            );
        };
        let is_reversed = bits == 24 && image.big_endian;
        Ok(PixelFormat {
            dtype,
            bits,
            predictor,
            stride,
            index,
            is_reversed,
        })
    }

    pub fn row_bytes(&self, cols: usize) -> usize {
        cols.saturating_mul(self.bits * self.stride).div_ceil(8)
    }

    /// Decodes as many of a row's samples as fit in `spare`. The result points into `row` or into `spare`.
    pub fn decode_row<'a>(&self, row: &'a mut [u8], spare: &'a mut [u8]) -> &'a [u8] {
        let size = self.dtype.bytes;
        let samples = if self.predictor == Predictor::Bytes {
            self.regroup(row, spare);
            spare
        } else if self.bits != 8 * size {
            self.unpack(row, spare);
            spare
        } else if self.stride > 1 {
            let samples = row.chunks_exact(size).skip(self.index).step_by(self.stride);
            spare
                .chunks_exact_mut(size)
                .zip(samples)
                .for_each(|(slot, sample)| slot.copy_from_slice(sample));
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

    /// Undoes [`Predictor::Bytes`].
    fn regroup(&self, row: &mut [u8], out: &mut [u8]) {
        match self.stride {
            1 => accumulate::<1>(row, false),
            stride => {
                (stride..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - stride]))
            }
        }
        let size = self.dtype.bytes;
        for (byte, group) in row.chunks_exact(row.len() / size).enumerate() {
            let pixels = group.chunks_exact(self.stride);
            for (sample, pixel) in out.chunks_exact_mut(size).zip(pixels) {
                sample[byte] = pixel[self.index];
            }
        }
    }

    /// Widens samples whose size is not that of their type.
    fn unpack(&self, row: &[u8], out: &mut [u8]) {
        let size = self.dtype.bytes;
        let starts = (self.index * self.bits..).step_by(self.stride * self.bits);
        for (slot, start) in out.chunks_exact_mut(size).zip(starts) {
            let end = start + self.bits;
            let window = row[start / 8..end.div_ceil(8)]
                .iter()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            let sample =
                (window >> (end.next_multiple_of(8) - end)) as u32 & ((1 << self.bits) - 1);
            let sample = if self.is_reversed {
                sample.swap_bytes() >> 8
            } else {
                sample
            };
            match slot {
                [byte] => *byte = sample as u8,
                _ => slot.copy_from_slice(&sample.to_be_bytes()[4 - size..]),
            }
        }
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
