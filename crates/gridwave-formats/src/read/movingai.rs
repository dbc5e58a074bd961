//! Moving AI benchmark maps.

use super::{Content, Request, Values};
use crate::characters::Characters;
use crate::error::{bail, counted, quoted};
use crate::text::{Line, Lines, parse_count};
use crate::{Format, Result, memory};

/// A header line's key, in lower case, and its value.
fn entry<'a>(line: &Line<'a>) -> Option<(String, &'a str)> {
    let mut words = line.text.split_ascii_whitespace();
    if line.text.len() >= 80 || words.clone().count() > 2 {
        return None;
    }
    let key = words.next()?.to_ascii_lowercase();
    Some((key, words.next().unwrap_or("")))
}

/// Whether these lines are a Moving AI header. Many published maps lack the "type" line, so the other three are enough.
pub fn has_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> bool {
    let mut sides = 0;
    lines.filter_map(|line| entry(&line)).any(|(key, value)| {
        sides +=
            usize::from(matches!(key.as_str(), "height" | "width") && parse_count(value).is_some());
        (key == "type" && value.eq_ignore_ascii_case("octile")) || (key == "map" && sides >= 2)
    })
}

pub fn read(mut lines: Lines, request: &Request) -> Result<Content> {
    let (rows, cols) = read_header(&mut lines)?;
    if request.limit.check(rows, cols)? > lines.rest().len() + cols.min(1 << 16) {
        return Err(memory::truncated(rows, cols));
    }
    lines.skip_all(Line::is_blank);
    let (mut ahead, mut found) = (lines.clone(), 0);
    let mut counted_rows = ahead.by_ref().take(rows).inspect(|_| found += 1);
    if let Some(line) = counted_rows.find(|line| line.width() != cols) {
        bail!(
            Format,
            line: line.number,
            "line {line} has {}, but the header gives a width of {cols}",
            counted(line.width(), "cell")
        );
    }
    found += ahead.count();
    if found != rows {
        let cause = if found < rows {
            "the file is truncated, or the header is wrong"
        } else {
            "mend one or the other"
        };
        bail!(
            Format,
            "the header gives a height of {rows}, but the map has {}; {cause}",
            counted(found, "row")
        );
    }
    let values = Values::Characters(Characters::from_rows(lines, rows, cols)?);
    Ok(Content::new(Format::MovingAi, rows, cols, values))
}

fn read_header(lines: &mut Lines) -> Result<(usize, usize)> {
    let (mut height, mut width) = (None, None);
    for line in lines {
        let Some((key, value)) = entry(&line) else {
            continue;
        };
        let side = || match parse_count(value) {
            None => bail!(
                Format,
                line: line.number,
                "line {line}: the {key} must be a whole number, not {}",
                quoted(value)
            ),
            side => Ok(side),
        };
        match (key.as_str(), height.zip(width)) {
            ("height", _) => height = side()?,
            ("width", _) => width = side()?,
            ("map", Some(size)) if value.is_empty() => return Ok(size),
            _ => {}
        }
    }
    let missing = match (height, width) {
        (None, _) => "height",
        (_, None) => "width",
        _ => "map",
    };
    bail!(
        Format,
        "the header has no \"{missing}\" line; a Moving AI map starts with \"type octile\", \"height H\", \"width W\" and \"map\""
    )
}
