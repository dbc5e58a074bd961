//! What `--json` prints.

use std::io::{self, Write};

use gridwave::Cell;
use gridwave_io::Georef;
use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::terminal;

/// Prints one object on one line, with the version of its keys first.
pub fn print(report: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        report: &'a T,
    }
    terminal::print(|out| {
        serde_json::to_writer(&mut *out, &Versioned { schema: 1, report })
            .map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}

/// A whole number prints as `14`, not `14.0`, and an infinite one as `null`.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if self.0.fract() == 0.0 && self.0.abs() <= EXACT {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// The centres of cells, as `[x, y]` in the map's coordinates.
pub struct Centres<'a>(pub &'a Georef, pub &'a [Cell]);

impl Serialize for Centres<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|&cell| self.0.xy(cell)))
    }
}
