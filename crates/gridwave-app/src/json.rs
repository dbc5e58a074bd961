//! Reports as JSON.

use std::io::{self, Write};

use gridwave::Cell;
use gridwave_formats::{Georef, Shape};
use serde::{Serialize, Serializer};

/// Writes one object on one line, with the version of its keys first.
pub fn write(out: &mut dyn Write, report: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        report: &'a T,
    }
    serde_json::to_writer(&mut *out, &Versioned { schema: 1, report })?;
    writeln!(out)
}

/// A whole number prints as `14`, not `14.0`, and an infinite one as `null`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if self.0.fract() == 0.0 && self.0.abs() <= EXACT {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// Cells as `[row, col]`, or `[layer, row, col]` on a stack.
pub(crate) struct Cells<'a>(pub Shape, pub &'a [Cell]);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&cell| self.0.position(cell)))
    }
}

/// The centres of cells, as `[x, y]` in the map's coordinates.
pub(crate) struct Centres<'a>(pub &'a Georef, pub &'a [Cell]);

impl Serialize for Centres<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&cell| self.0.xy(cell)))
    }
}
