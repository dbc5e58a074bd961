//! Sources as an array of start values, for a query in which most cells are one.

use super::Values;
use super::value::Sealed;
use crate::graph::{Layout, SIDE};
use crate::memory::with_room;
use crate::number::Number;
use crate::simd::with_simd;
use crate::{Cell, Result, tuning};

/// How many cells are looked at together. Separate minima for them vectorise, where a single one would not.
const PART: usize = SIDE;

/// The sources are numbered in row order, and all are open cells.
#[derive(Debug)]
pub(super) struct Starts {
    /// These are +∞ where there is no source.
    pub values: Vec<f64>,
    pub count: usize,
    pub lowest: f64,
    pub highest: f64,
}

impl Starts {
    /// Each reached cell of a field starts at its value times `factor`.
    pub fn scaled(field: Values, factor: f64) -> Result<Self> {
        match field {
            Values::Int(values) => Self::of(values, factor),
            Values::Float(values) => Self::of(values, factor),
        }
    }

    fn of<T: Sealed>(field: &[T], factor: f64) -> Result<Self> {
        const NONE: f64 = f64::INFINITY;
        let mut values = with_room(field.len())?;
        let (lowest, highest, counts) = with_simd!(tuning::get().level, _simd => {
            let (mut lowest, mut highest, mut counts) = ([NONE; PART], [-NONE; PART], [0u64; PART]);
            let (parts, rest) = field.as_chunks::<PART>();
            let mut last = [T::from_f64(NONE); PART];
            last[..rest.len()].copy_from_slice(rest);
            for at in 0..=parts.len() {
                let (part, mut starts) = (parts.get(at).unwrap_or(&last), [NONE; PART]);
                for lane in 0..PART {
                    let value = part[lane].to_f64();
                    // Adding 0 turns -0 into 0. A product that overflows must not pass for a cell without a source.
                    let start = (value * factor + 0.0).at_most(f64::MAX);
                    starts[lane] = value.if_below(NONE, start, NONE);
                    lowest[lane] = starts[lane].at_most(lowest[lane]);
                    highest[lane] = value.if_below(NONE, start, -NONE).at_least(highest[lane]);
                    counts[lane] += u64::from(value < NONE);
                }
                match at < parts.len() {
                    true => values.extend_from_slice(&starts),
                    false => values.extend_from_slice(&{ starts }[..rest.len()]),
                }
            }
            (lowest, highest, counts)
        });
        Ok(Self {
            values,
            count: counts.iter().sum::<u64>() as usize,
            lowest: lowest.into_iter().fold(NONE, f64::min),
            highest: highest.into_iter().fold(-NONE, f64::max),
        })
    }

    /// Each source with its start value, in the order of their numbers.
    pub fn listed(&self, layout: Layout) -> impl Iterator<Item = (Cell, f64)> {
        let cells = layout.all_cells().zip(self.values.iter().copied());
        cells.filter(|source| source.1 < f64::INFINITY)
    }

    /// Calls `found` with the index and the number of each source whose cell holds its start value, in row order.
    pub fn for_held<T: Sealed>(
        &self,
        field: &[T],
        mut found: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<()> {
        let is_held =
            |(&start, value): (&f64, &T)| (start < f64::INFINITY) & (start == value.to_f64());
        let parts = self.values.chunks(4 * PART).zip(field.chunks(4 * PART));
        let mut number = 0;
        with_simd!(tuning::get().level, _simd => {
            for (first, (starts, values)) in (0..).step_by(4 * PART).zip(parts) {
                if !starts.iter().zip(values).fold(false, |any, pair| any | is_held(pair)) {
                    number += starts.iter().filter(|&&start| start < f64::INFINITY).count();
                    continue;
                }
                for (index, pair) in (first..).zip(starts.iter().zip(values)) {
                    if is_held(pair) {
                        found(index, number)?;
                    }
                    number += usize::from(*pair.0 < f64::INFINITY);
                }
            }
            Ok(())
        })
    }
}
