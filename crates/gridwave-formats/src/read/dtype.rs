//! Binary numbers of any common type, to [`Samples`].

use crate::samples::Samples;
use crate::{Result, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

/// A type of number that can be read.
#[derive(Clone, Copy, Debug)]
pub struct Dtype {
    pub class: Class,
    pub bytes: usize,
    pub big_endian: bool,
}

impl Dtype {
    pub fn new(class: Class, bytes: usize, big_endian: bool) -> Option<Dtype> {
        let known = matches!(bytes, 2 | 4 | 8) || (bytes == 1 && class != Class::Float);
        known.then_some(Dtype {
            class,
            bytes,
            big_endian,
        })
    }

    /// Zeroes, in the narrowest type that holds this one's values.
    pub fn samples(self, cells: usize) -> Result<Samples> {
        Ok(match (self.class, self.bytes) {
            (Class::Unsigned, 1) => Samples::bytes(memory::zeroed(cells)?),
            (_, 1 | 2) | (Class::Float, 4) => Samples::Singles(memory::zeroed(cells)?),
            _ => Samples::Doubles(memory::zeroed(cells)?),
        })
    }

    /// Stores the numbers in `raw` at `start`, `start + step` and so on, in this type's [`samples`](Self::samples).
    pub fn store(self, raw: &[u8], samples: &mut Samples, start: usize, step: usize) {
        let copy = Transfer {
            raw,
            start,
            step,
            big_endian: self.big_endian,
        };
        match (samples, self.class, self.bytes) {
            (Samples::Bytes { values, .. }, ..) => copy.store(values, u8::from_le_bytes),
            (Samples::Singles(out), _, 1) => copy.store(out, |raw| i8::from_le_bytes(raw).into()),
            (Samples::Singles(out), _, 4) => copy.store(out, f32::from_le_bytes),
            (Samples::Singles(out), Class::Unsigned, _) => {
                copy.store(out, |raw| u16::from_le_bytes(raw).into())
            }
            (Samples::Singles(out), Class::Signed, _) => {
                copy.store(out, |raw| i16::from_le_bytes(raw).into())
            }
            (Samples::Singles(out), Class::Float, _) => {
                copy.store(out, |raw| from_half(u16::from_le_bytes(raw)))
            }
            (Samples::Doubles(out), Class::Float, _) => copy.store(out, f64::from_le_bytes),
            (Samples::Doubles(out), Class::Unsigned, 4) => {
                copy.store(out, |raw| u32::from_le_bytes(raw).into())
            }
            (Samples::Doubles(out), Class::Signed, 4) => {
                copy.store(out, |raw| i32::from_le_bytes(raw).into())
            }
            (Samples::Doubles(out), Class::Unsigned, _) => {
                copy.store(out, |raw| u64::from_le_bytes(raw) as f64)
            }
            (Samples::Doubles(out), Class::Signed, _) => {
                copy.store(out, |raw| i64::from_le_bytes(raw) as f64)
            }
        }
    }
}

/// Widens a 16-bit float.
fn from_half(bits: u16) -> f32 {
    // An f32's exponent has a bias that is 112 greater. Multiplying by 2^112 corrects that, for subnormal numbers too.
    let size = match bits & 0x7fff {
        0x7c00 => f32::INFINITY,
        0x7c01.. => f32::NAN,
        finite => f32::from_bits(u32::from(finite) << 13) * (1_u128 << 112) as f32,
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// Raw numbers, and where they go.
struct Transfer<'a> {
    raw: &'a [u8],
    start: usize,
    step: usize,
    big_endian: bool,
}

impl Transfer<'_> {
    fn store<T, const N: usize>(self, out: &mut [T], from_le_bytes: impl Fn([u8; N]) -> T) {
        let numbers = self.raw.as_chunks::<N>().0.iter().map(|&(mut raw)| {
            if self.big_endian {
                raw.reverse();
            }
            from_le_bytes(raw)
        });
        let slots = out[self.start..].iter_mut();
        match self.step {
            1 => slots.zip(numbers).for_each(|(slot, number)| *slot = number),
            step => slots
                .step_by(step)
                .zip(numbers)
                .for_each(|(slot, number)| *slot = number),
        }
    }
}
