//! Joined digits, as contests give them.

use super::preamble::{SizeLine, no_rows, uneven_rows};
use super::{Content, Request};
use crate::error::{bail, quoted};
use crate::samples::Samples;
use crate::text::{Line, Lines};
use crate::{Format, Result, memory, message};

pub fn read(mut lines: Lines, request: &Request) -> Result<Content> {
    let last_width = (lines.clone().last()).map_or(0, |line| line.text.trim_start().len());
    let size = SizeLine::take(&mut lines, |line| is_title(line, last_width));
    let width = |line: &Line| line.text.trim_start().chars().count();
    let cols = width(&lines.peek().ok_or_else(no_rows)?);
    if lines.clone().any(|line| width(&line) != cols) {
        let advice = message!(" (if each line is one number, set `format` to numbers)");
        return Err(uneven_rows(&lines, false, &width).advising(advice));
    }
    let rows = lines.clone().count();
    size.map_or(Ok(()), |size| size.check(rows, cols))?;
    let mut values = memory::with_capacity(request.limit.check(rows, cols)?)?;
    for line in lines {
        let digits = line.text.trim_start();
        if !(digits.bytes()).fold(true, |all, byte| all & byte.is_ascii_digit()) {
            let mut cells = (1..).zip(line.text.chars()).skip(line.width() - cols);
            let (column, c) = cells.find(|(_, c)| !c.is_ascii_digit()).unwrap_or_default();
            bail!(
                Format,
                line: line.number,
                "line {line}, column {column}: {} is not a digit",
                quoted(&c.to_string())
            );
        }
        values.extend(digits.bytes().map(|digit| digit - b'0'));
    }
    Ok(Content::numbers(
        Format::Digits,
        rows,
        cols,
        Samples::bytes(values),
    ))
}

/// Whether a line is a title.
/// A line that starts with a whole row, or is mostly digits with no space, is taken for a row with a mistake instead.
fn is_title(line: &Line, cols: usize) -> bool {
    let text = line.text.trim_start();
    if text.bytes().take_while(u8::is_ascii_digit).count() == cols {
        return false;
    }
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    text.starts_with("# ")
        || (text.contains(char::is_alphabetic) && (text.contains(' ') || digits * 2 < text.len()))
}
