//! Parsers for the values of flags. Clap puts the flag's name before their complaints.
//!
//! They refuse what is wrong on any map, before it is read. The library checks the rest.

use std::num::IntErrorKind;
use std::str::FromStr;

use gridwave_app::options::Range;
use gridwave_formats::CellSize;

use crate::error::{Error, Result, bail};

pub fn number(text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(value) if !value.is_nan() => Ok(value),
        _ => bail!("it must be a number, such as 2 or 0.5"),
    }
}

pub fn within(range: Range, text: &str) -> Result<f64> {
    match (range, number(text)?) {
        (Range::NonNegative, value) if value < 0.0 || value.is_infinite() => {
            bail!("it must be a finite number, 0 or more")
        }
        (Range::Positive, value) if value <= 0.0 || value.is_infinite() => {
            bail!("it must be a finite number above 0")
        }
        (Range::Between(least, most), value) if !(least..=most).contains(&value) => {
            bail!("it must be from {least} to {most}")
        }
        (_, value) => Ok(value),
    }
}

pub fn positive(text: &str) -> Result<f64> {
    within(Range::Positive, text)
}

pub fn count(text: &str) -> Result<u64> {
    whole(text, 0)
}

pub fn positive_count(text: &str) -> Result<u64> {
    whole(text, 1)
}

pub fn whole(text: &str, least: u64) -> Result<u64> {
    match text.trim().parse::<u64>() {
        Ok(value) if value >= least => Ok(value),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            bail!("it must be at most {}", u64::MAX)
        }
        _ => bail!("it must be a whole number, {least} or more"),
    }
}

/// `S`, `H,W` or `D,H,W`.
pub fn cell_size(text: &str) -> Result<CellSize> {
    let sides: Result<Vec<_>> = text.split(',').map(positive).collect();
    match sides.ok().as_deref().and_then(CellSize::new) {
        Some(size) => Ok(size),
        None => bail!(
            "it must be one size, or a height and a width such as 2,3, finite and above 0; on a stack, a depth comes first"
        ),
    }
}

/// A place, a source or a name that `gridwave_formats` reads.
pub fn parsed<T: FromStr<Err = gridwave_formats::Error>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::from)
}
