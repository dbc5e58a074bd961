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
    class: Class,
    pub bytes: usize,
    big_endian: bool,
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
        let run = Run {
            raw,
            start,
            step,
            big_endian: self.big_endian,
        };
        match (samples, self.class, self.bytes) {
            (Samples::Bytes { values, .. }, ..) => run.store(values, u8::from_le_bytes),
            (Samples::Singles(out), _, 1) => run.store(out, |raw| i8::from_le_bytes(raw).into()),
            (Samples::Singles(out), _, 4) => run.store(out, f32::from_le_bytes),
            (Samples::Singles(out), Class::Unsigned, _) => {
                run.store(out, |raw| u16::from_le_bytes(raw).into())
            }
            (Samples::Singles(out), Class::Signed, _) => {
                run.store(out, |raw| i16::from_le_bytes(raw).into())
            }
            (Samples::Singles(out), Class::Float, _) => {
                run.store(out, |raw| half::f16::from_le_bytes(raw).into())
            }
            (Samples::Doubles(out), Class::Float, _) => run.store(out, f64::from_le_bytes),
            (Samples::Doubles(out), Class::Unsigned, 4) => {
                run.store(out, |raw| u32::from_le_bytes(raw).into())
            }
            (Samples::Doubles(out), Class::Signed, 4) => {
                run.store(out, |raw| i32::from_le_bytes(raw).into())
            }
            (Samples::Doubles(out), Class::Unsigned, _) => {
                run.store(out, |raw| u64::from_le_bytes(raw) as f64)
            }
            (Samples::Doubles(out), Class::Signed, _) => {
                run.store(out, |raw| i64::from_le_bytes(raw) as f64)
            }
        }
    }
}

struct Run<'a> {
    raw: &'a [u8],
    start: usize,
    step: usize,
    big_endian: bool,
}

impl Run<'_> {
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
