//! Parsers for the values of flags. Clap puts the flag's name before their complaints.
//!
//! They refuse what is wrong on any map, before it is read. The library checks the rest.

use std::ffi::OsString;
use std::num::IntErrorKind;
use std::path::Path;
use std::str::FromStr;

use gridwave_app::options::{CostTable, Range};
use gridwave_formats::{CellSize, class_named};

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

/// Numbers with commas or colons between them, and maybe in brackets.
pub fn numbers(text: &str) -> Result<Vec<f64>> {
    let bare = text.replace(['(', ')', '[', ']'], "");
    let numbers: Result<_> = bare.split([',', ':']).map(number).collect();
    numbers.or_else(|_| bail!("it must be numbers with commas between them"))
}

/// The corners of a polygon, as x and y in turn. They are typed as pairs, or as the sides of a rectangle.
pub fn outline(text: &str) -> Result<Vec<f64>> {
    let corners = match text.split_once(['x', '×']) {
        Some((length, width)) => (positive(length).ok().zip(positive(width).ok()))
            .map(|(length, width)| (length / 2.0, width / 2.0))
            .map(|(x, y)| vec![x, y, -x, y, -x, -y, x, -y]),
        None => numbers(text).ok().filter(|numbers| {
            let is_pair = |corner: &str| corner.matches(',').count() == 1;
            numbers.len() % 2 == 0 && (!text.contains(':') || text.split(':').all(is_pair))
        }),
    };
    corners.ok_or_else(|| {
        Error::new(
            "it must be a length and a width such as 1.2x0.5, or corners such as 1,0:-1,1:-1,-1",
        )
    })
}

/// A cost from 0 up, or the word wall.
pub fn cost(text: &str) -> Result<f64> {
    match number(text) {
        Ok(cost) if cost >= 0.0 => Ok(cost),
        _ if text.trim() == "wall" => Ok(f64::INFINITY),
        _ => bail!("a cost must be a number from 0 up, or wall"),
    }
}

/// `CLASS=COST`, or else a file.
pub fn cost_table(word: OsString) -> Result<CostTable> {
    let pair = word.to_str().and_then(|text| text.rsplit_once('='));
    Ok(match pair.filter(|_| !Path::new(&word).exists()) {
        Some((class, price)) => CostTable {
            costs: vec![(class_named(class)?, cost(price)?)],
            file: None,
        },
        None => CostTable {
            costs: Vec::new(),
            file: Some(word.into()),
        },
    })
}

/// A place, a source or a name that `gridwave_formats` reads.
pub fn parsed<T: FromStr<Err = gridwave_formats::Error>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::from)
}
