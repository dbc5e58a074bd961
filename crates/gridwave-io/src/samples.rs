//! The numbers of a raster, in a type no wider than they need.

use crate::{Result, memory};

/// One number to a cell, in row order. No-data reads as NaN.
#[derive(Debug)]
pub(crate) enum Samples {
    Bytes {
        values: Vec<u8>,
        no_data: Option<u8>,
    },
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
}

impl Samples {
    pub fn bytes(values: Vec<u8>) -> Samples {
        Samples::Bytes {
            values,
            no_data: None,
        }
    }

    /// Room for `cells` numbers to [`push`](Self::push). They stay bytes for as long as they fit.
    pub fn with_capacity(cells: usize) -> Result<Samples> {
        memory::with_capacity(cells).map(Samples::bytes)
    }

    pub fn len(&self) -> usize {
        match self {
            Samples::Bytes { values, .. } => values.len(),
            Samples::Singles(values) => values.len(),
            Samples::Doubles(values) => values.len(),
        }
    }

    #[inline]
    pub fn push(&mut self, value: f64) -> Result<()> {
        match self {
            Samples::Bytes {
                values,
                no_data: None,
            } if f64::from(value as u8) == value => memory::push(values, value as u8),
            Samples::Doubles(values) => memory::push(values, value),
            _ => self.widen_and_push(value),
        }
    }

    pub fn truncate(&mut self, len: usize) {
        match self {
            Samples::Bytes { values, .. } => values.truncate(len),
            Samples::Singles(values) => values.truncate(len),
            Samples::Doubles(values) => values.truncate(len),
        }
    }

    pub fn fill(&mut self, cells: std::ops::Range<usize>, value: f64) {
        match self {
            Samples::Bytes { values, .. } => values[cells].fill(value as u8),
            Samples::Singles(values) => values[cells].fill(value as f32),
            Samples::Doubles(values) => values[cells].fill(value),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, value: f64) -> Result<()> {
        let room = match self {
            Samples::Bytes { values, .. } => values.capacity(),
            _ => self.len(),
        };
        let mut wide = memory::with_capacity(room)?;
        wide.extend(self.iter());
        memory::push(&mut wide, value)?;
        *self = Samples::Doubles(wide);
        Ok(())
    }

    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        match self {
            Samples::Bytes { values, no_data } if Some(values[index]) == *no_data => f64::NAN,
            Samples::Bytes { values, .. } => f64::from(values[index]),
            Samples::Singles(values) => f64::from(values[index]),
            Samples::Doubles(values) => values[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The indices of the cells that hold a typed value, in order.
    pub fn positions(&self, value: f64) -> Box<dyn Iterator<Item = usize> + '_> {
        match self {
            Samples::Bytes { values, no_data }
                if f64::from(value as u8) == value && *no_data != Some(value as u8) =>
            {
                Box::new(memchr::memchr_iter(value as u8, values))
            }
            _ => {
                let value = self.rounded(value);
                Box::new((0..self.len()).filter(move |&index| self.get(index) == value))
            }
        }
    }

    /// Fills `out` with the numbers from `start` on.
    pub fn copy_to(&self, start: usize, out: &mut [f64]) {
        match self {
            Samples::Doubles(values) => out.copy_from_slice(&values[start..][..out.len()]),
            Samples::Singles(values) => out
                .iter_mut()
                .zip(&values[start..])
                .for_each(|(slot, &value)| *slot = value.into()),
            Samples::Bytes { .. } => out
                .iter_mut()
                .zip(start..)
                .for_each(|(slot, index)| *slot = self.get(index)),
        }
    }

    /// What a typed value is once stored here: 0.1 in a file of f32 is not the f64 0.1.
    pub fn rounded(&self, value: f64) -> f64 {
        match self {
            Samples::Singles(_) => f64::from(value as f32),
            _ => value,
        }
    }

    /// The shortest text that a user could type for one of these numbers.
    pub fn spelt(&self, value: f64) -> String {
        let text = match self {
            Samples::Singles(_) => format!("{:?}", value as f32),
            _ => format!("{value:?}"),
        };
        text.trim_end_matches(".0").to_owned()
    }

    /// Turns the cells that hold this value into no-data.
    pub fn mark_no_data(&mut self, value: f64) {
        // The extreme f32 is a common choice, which headers and cells round to different digits.
        let is_extreme =
            |number: f64| (number / f64::from(f32::MAX).copysign(value) - 1.0).abs() < 1e-5;
        let (exact, loosely) = (self.rounded(value), is_extreme(value));
        let matches = |number: f64| number == exact || (loosely && is_extreme(number));
        match self {
            Samples::Bytes { no_data, .. } => {
                *no_data = Some(value as u8).filter(|&byte| f64::from(byte) == value)
            }
            Samples::Singles(values) => values
                .iter_mut()
                .for_each(|v| *v = if matches((*v).into()) { f32::NAN } else { *v }),
            Samples::Doubles(values) => values
                .iter_mut()
                .for_each(|v| *v = if matches(*v) { f64::NAN } else { *v }),
        }
    }

    pub fn into_doubles(self) -> Result<Vec<f64>> {
        match self {
            Samples::Doubles(values) => Ok(values),
            narrow => memory::collect(narrow.iter()),
        }
    }
}
