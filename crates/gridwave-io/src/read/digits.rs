//! Joined digits, as contests give them.

use super::preamble::{SizeLine, no_rows, uneven_rows};
use super::{Request, Sheet, Values};
use crate::error::{bail, error, quoted};
use crate::samples::Samples;
use crate::text::{Line, Lines};
use crate::{Format, Result, memory};

pub fn read(mut lines: Lines, request: &Request) -> Result<Sheet> {
    let size = SizeLine::take(&mut lines, is_title);
    let width = |line: &Line| line.text.trim_start().chars().count();
    let cols = width(&lines.peek().ok_or_else(no_rows)?);
    if lines.clone().any(|line| width(&line) != cols) {
        let uneven = uneven_rows(&lines, width);
        return Err(error!(
            Format,
            "{uneven} (if each line is one number, set `format` to numbers)"
        ));
    }
    let rows = lines.clone().count();
    size.map_or(Ok(()), |size| size.check(rows, cols))?;
    let mut values = memory::with_capacity(request.limit.check(rows, cols)?)?;
    for line in lines {
        let digits = line.text.trim_start();
        if !digits
            .bytes()
            .fold(true, |all, byte| all & byte.is_ascii_digit())
        {
            let (column, c) = (1..)
                .zip(line.text.chars())
                .skip(line.width() - cols)
                .find(|(_, c)| !c.is_ascii_digit())
                .unwrap_or_default();
            bail!(
                Format,
                "line {}, column {column}: {} is not a digit",
                line.number,
                quoted(&c.to_string())
            );
        }
        values.extend(digits.bytes().map(|digit| digit - b'0'));
    }
    Ok(Sheet::new(
        Format::Digits,
        rows,
        cols,
        Values::Numbers(Samples::bytes(values)),
    ))
}

/// A row with a mistyped digit is no title.
fn is_title(line: &Line) -> bool {
    let letters = line.text.chars().filter(|c| c.is_alphabetic()).count();
    letters > 1
        || line.text.starts_with("# ")
        || (letters == 1 && line.text.trim_start().contains(' '))
}
