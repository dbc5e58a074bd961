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
        macro_rules! store {
            ($out:ident, $convert:expr) => {
                self.convert(raw, &mut $out[start..], step, $convert)
            };
        }
        use {Class::*, Samples::*};
        match (samples, self.class, self.bytes) {
            (Bytes { values, .. }, ..) => store!(values, u8::from_le_bytes),
            (Singles(out), _, 1) => store!(out, |raw| i8::from_le_bytes(raw).into()),
            (Singles(out), _, 4) => store!(out, f32::from_le_bytes),
            (Singles(out), Unsigned, _) => store!(out, |raw| u16::from_le_bytes(raw).into()),
            (Singles(out), Signed, _) => store!(out, |raw| i16::from_le_bytes(raw).into()),
            (Singles(out), Float, _) => store!(out, |raw| from_half(u16::from_le_bytes(raw))),
            (Doubles(out), Float, _) => store!(out, f64::from_le_bytes),
            (Doubles(out), Unsigned, 4) => store!(out, |raw| u32::from_le_bytes(raw).into()),
            (Doubles(out), Signed, 4) => store!(out, |raw| i32::from_le_bytes(raw).into()),
            (Doubles(out), Unsigned, _) => store!(out, |raw| u64::from_le_bytes(raw) as f64),
            (Doubles(out), Signed, _) => store!(out, |raw| i64::from_le_bytes(raw) as f64),
        }
    }

    fn convert<T, const N: usize>(
        self,
        raw: &[u8],
        out: &mut [T],
        step: usize,
        from_le_bytes: impl Fn([u8; N]) -> T,
    ) {
        let numbers = raw.as_chunks::<N>().0.iter().map(|&(mut raw)| {
            if self.big_endian {
                raw.reverse();
            }
            from_le_bytes(raw)
        });
        let set = |(slot, number): (&mut T, T)| *slot = number;
        match step {
            1 => out.iter_mut().zip(numbers).for_each(set),
            _ => out.iter_mut().step_by(step).zip(numbers).for_each(set),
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
