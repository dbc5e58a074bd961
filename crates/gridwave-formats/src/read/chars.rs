//! Character maps.

use super::preamble::{Legend, SizeLine, no_rows, uneven_rows};
use super::separated::Spacing;
use super::{Content, Request, Values};
use crate::characters::Characters;
use crate::error::{bail, quoted};
use crate::text::{Line, Lines};
use crate::{Format, Result, memory};

pub fn read(mut lines: Lines, request: &Request) -> Result<Content> {
    let (legend, format) = (Legend::new(request.options), request.options.format);
    let size = skip_preamble(&mut lines, &legend)?;
    let spacing = match (format, Spacing::of(&lines, request.options)) {
        (Some(Format::Spaced), found) => Some(found.unwrap_or_else(|| Spacing::single(&lines))),
        (None, found) => found,
        _ => None,
    };
    let Some(spacing) = spacing else {
        if format.is_none() && lines.clone().nth(1).is_some() {
            refuse_prose(&lines, &legend)?;
        }
        return read_rows(lines, size, &legend, request);
    };
    let joined = spacing.join(&lines)?;
    if format.is_none() {
        spacing.check(&lines)?;
    }
    let mut rows = lines.replaced_by(&joined);
    rows.skip_all(Line::is_blank);
    // The letters had separators between them, so they are cells even if they now spell a word.
    read_rows(rows, size, &legend.with_letters_of(&joined), request)
}

/// Removes an indent that all rows share.
/// This is only done on a map that draws open ground as dots, where spaces are unlikely to be cells.
fn unindented(rows: &Lines) -> Result<Option<String>> {
    let indents = || {
        rows.filled()
            .map(|line| line.text.len() - line.text.trim_start_matches(' ').len())
    };
    if indents().any(|indent| indent == 0) || !rows.rest().contains('.') {
        return Ok(None);
    }
    let indent = indents().min().unwrap_or(0);
    if let Some(line) = rows.filled().find(|line| line.text[indent..].contains(' ')) {
        bail!(
            Ambiguous,
            line: line.number,
            "every row starts with a space, which could be an indent, or an open cell like that in line {line}; remove an indent, or set `format` to chars to keep it"
        );
    }
    let mut text = memory::string_with_capacity(rows.rest().len())?;
    rows.clone()
        .for_each(|line| text.extend([line.text.get(indent..).unwrap_or(""), "\n"]));
    Ok(Some(text))
}

/// Whether the text is a character map with separators between its cells.
pub fn is_separated(mut lines: Lines, request: &Request) -> bool {
    skip_preamble(&mut lines, &Legend::new(request.options)).is_ok()
        && Spacing::of(&lines, request.options).is_some()
}

fn read_rows(
    lines: Lines,
    size: Option<SizeLine>,
    legend: &Legend,
    request: &Request,
) -> Result<Content> {
    let (mut rows, mut narrowest, mut cols) = (0, usize::MAX, 0);
    for width in lines.clone().map(|line| line.width()) {
        (rows, narrowest, cols) = (rows + 1, narrowest.min(width), cols.max(width));
    }
    if cols == 0 {
        return Err(no_rows());
    }
    let keeps_indent =
        request.options.format.is_some() || size.is_some_and(|size| size.fits(rows, cols));
    if !keeps_indent && let Some(text) = unindented(&lines)? {
        return read_rows(lines.replaced_by(&text), size, legend, request);
    }
    if narrowest < cols && !uses_spaces(&lines, cols, legend) {
        return Err(uneven_rows(&lines, false, &|line| line.width()));
    }
    if let Some(size) = size {
        // Only a header can show that blanks at the end of every row are cells.
        let with_blanks = |line: Line| line.width() + line.untrimmed.len() - line.text.len();
        let wide = lines.clone().map(with_blanks).max().unwrap_or(cols);
        if !size.fits(rows, cols) && size.fits(rows, wide) {
            cols = wide;
        }
        size.check(rows, cols)?;
    }
    request.limit.check(rows, cols)?;
    let values = Values::Characters(Characters::from_rows(lines, rows, cols)?);
    Ok(Content::new(Format::Chars, rows, cols, values))
}

/// Moves past titles and a size line. A line of words is a title when its width isn't the map's.
fn skip_preamble(lines: &mut Lines, legend: &Legend) -> Result<Option<SizeLine>> {
    lines.skip_all(Line::is_blank);
    let size = take_size(lines, legend);
    if !lines.peek().is_some_and(|line| legend.has_words(&line)) {
        return Ok(size);
    }
    let is_drawn = |line: &Line| line.pair().is_none() && !legend.has_words(line);
    let widths = lines.filled().filter(is_drawn).map(|line| line.width());
    let last_width = || lines.clone().last().map(|line| line.width());
    let width = widths.max().or_else(last_width);
    let mut ahead = lines.clone();
    while let Some(line) = ahead.next_if(|line| line.is_blank() || legend.has_words(line)) {
        if line.is_blank() {
            continue;
        } else if width.is_some_and(|cols| is_row_with_remark(&line, cols, legend)) {
            bail!(
                Ambiguous,
                line: line.number,
                "line {line}: {} could be a title, or a row with a remark after it; remove the title or the remark",
                quoted(line.text)
            );
        } else if Some(line.width()) != width && !ahead.rest().is_empty() {
            *lines = ahead.clone();
        } else if !is_prose(&line, legend) {
            break;
        }
    }
    lines.skip_all(Line::is_blank);
    Ok(size.or_else(|| take_size(lines, legend)))
}

/// Whether a line is a whole row, then a blank and something more.
fn is_row_with_remark(line: &Line, cols: usize, legend: &Legend) -> bool {
    let Some((end, ' ' | '\t')) = line.text.char_indices().nth(cols) else {
        return false;
    };
    let row = Line {
        text: &line.text[..end],
        ..*line
    };
    cols > 2
        && row.text.contains(['#', '█', '.'])
        && !row.text.ends_with(' ')
        && legend.could_draw(&row)
}

fn take_size(lines: &mut Lines, legend: &Legend) -> Option<SizeLine> {
    let mut below = lines.clone();
    let size = SizeLine::take(&mut below, |_| false)?;
    // "1 2" may also be a row with two markers, on a map that draws open ground as spaces.
    let width = below.clone().map(|line| line.width()).max()?;
    if lines.peek()?.width() == width
        && !size.fits(below.clone().count(), width)
        && uses_spaces(&below, width, legend)
    {
        return None;
    }
    *lines = below;
    Some(size)
}

/// Whether the map draws open ground as spaces, which editors trim from the ends of lines.
fn uses_spaces(rows: &Lines, cols: usize, legend: &Legend) -> bool {
    rows.clone().any(|line| {
        let blanks = line.untrimmed.len() - line.text.len();
        let ends_in_open_cells = line.untrimmed.ends_with(' ') && line.width() + blanks == cols;
        (line.text.contains([' ', '\u{a0}']) || ends_in_open_cells)
            && !legend.is_foreign(&line)
            && !legend.has_words(&line)
    })
}

/// Whether a line reads as language more than as cells.
fn is_prose(line: &Line, legend: &Legend) -> bool {
    let lower_case = line.text.bytes().filter(u8::is_ascii_lowercase).count();
    lower_case >= 3 && legend.has_words(line) && legend.is_foreign(line)
}

/// Refuses a first or last line of prose that could also be a row, unless all rows are like it.
fn refuse_prose(rows: &Lines, legend: &Legend) -> Result<()> {
    let mut ends = [rows.peek(), rows.clone().last()].into_iter().flatten();
    if let Some(line) = ends.find(|line| is_prose(line, legend))
        && rows.filled().any(|line| !legend.has_words(&line))
    {
        bail!(
            Ambiguous,
            line: line.number,
            "line {line}: {} could be a title or a row of the map; remove it, or set `format` to chars to keep it as a row",
            quoted(line.text)
        );
    }
    Ok(())
}
