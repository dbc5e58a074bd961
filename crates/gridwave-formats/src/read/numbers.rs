//! Tables of numbers, CSV among them.

use super::fields::{FieldCounts, FieldParser, Separator, words};
use super::preamble::{SizeLine, no_rows, uneven_rows};
use super::{Content, Purpose, Request, plain_lines};
use crate::characters::single;
use crate::error::{bail, quoted};
use crate::samples::Samples;
use crate::text::{Line, Lines};
use crate::{Format, Result};

pub fn read(lines: Lines, request: &Request) -> Result<Content> {
    let mut lines = lines.without_last(is_filler);
    let last = lines.clone().last().ok_or_else(no_rows)?;
    let row = FieldCounts::of(&last);
    let is_title = |line: &Line| line.number < last.number && is_title(line, &row);
    lines.skip_all(is_title);
    let size = take_size(&mut lines, is_title)?;
    read_rows(lines, size, request)
}

/// Spreadsheets write an empty row as bare separators.
pub fn is_filler(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// Whether a line is a title or a header. `row` has the counts of a line that is known to be a row.
fn is_title(line: &Line, row: &FieldCounts) -> bool {
    let (text, counts) = (line.text.trim_start(), FieldCounts::of(line));
    if counts.numbers == counts.fields {
        return counts.fields == 0;
    }
    // This is a whole row with a remark after it, or a row whose first formula failed.
    if counts.leading_numbers >= row.fields || starts_with_spreadsheet_error(text) {
        return false;
    }
    let is_comment = ["#", "%", "//"].iter().any(|mark| text.starts_with(mark));
    if counts.fields != row.fields {
        // A row with a stray word in it still holds about a row of numbers.
        let is_mistyped_row =
            counts.numbers * 2 > counts.fields && counts.numbers + 1 >= row.fields;
        return is_comment || (counts.has_words(line) && !is_mistyped_row);
    }
    // The line is as wide as a row, so it may be one with a mistake or a marker in it: "S 1 G".
    let has_long_word = text
        .split(|c: char| !c.is_alphabetic())
        .any(|word| word.len() > 1);
    let is_heading = counts.numbers == 0 || (has_long_word && counts.leading_numbers == 0);
    let is_comment = is_comment && !text[1..].starts_with([',', ';']);
    if is_row_of_letters(text) || (!is_comment && repeats_a_word(text)) {
        return false;
    }
    (is_comment && !text.split([' ', ',']).all(is_printed_cell))
        || (is_heading && counts.is_caption(line))
}

/// Errors such as "#DIV/0!" and "#NAME?" start like comments.
fn starts_with_spreadsheet_error(text: &str) -> bool {
    let field = words(text).next().unwrap_or_default();
    field.len() > 2
        && field.starts_with('#')
        && field.ends_with(['!', '?'])
        && !field.contains(char::is_lowercase)
}

/// Columns have different names, so "wall,wall,open" is a row.
fn repeats_a_word(text: &str) -> bool {
    let first_words = || words(text).take(256);
    first_words()
        .enumerate()
        .any(|(index, word)| first_words().take(index).any(|earlier| earlier == word))
}

/// Single characters are cells, as in "#,#,x", unless they run through the alphabet, as in "x,y,z".
fn is_row_of_letters(text: &str) -> bool {
    let letters = || words(text).map(single);
    let is_next = |(a, b): (Option<char>, Option<char>)| {
        a.zip(b)
            .is_some_and(|(a, b)| a.is_alphabetic() && a as u32 + 1 == b as u32)
    };
    letters().all(|letter| letter.is_some()) && !letters().zip(letters().skip(1)).all(is_next)
}

/// Whether the first row counts 0, 1, 2 and so on, as the header that pandas writes does.
fn numbers_the_columns(samples: &Samples, cols: usize) -> bool {
    // On a map of 0 and 1 with two columns, "0,1" is far more likely to be a row.
    let is_likely = || cols == 2 && samples.iter().all(|value| value == 0.0 || value == 1.0);
    samples.len() > cols
        && cols > 1
        && (0..cols).all(|col| samples.get(col) == col as f64)
        && !is_likely()
}

/// The same for the first column, as the index that pandas writes does.
fn numbers_the_rows(samples: &Samples, cols: usize) -> bool {
    let rows = samples.len() / cols;
    cols > 1 && rows > 2 && (0..rows).all(|row| samples.get(row * cols) == row as f64)
}

fn is_printed_cell(field: &str) -> bool {
    matches!(field, "#" | "-") || field.parse::<f64>().is_ok()
}

fn take_size<'a>(
    lines: &mut Lines<'a>,
    is_title: impl Fn(&Line<'a>) -> bool,
) -> Result<Option<SizeLine>> {
    let mut below = lines.clone();
    let Some(size) = SizeLine::take(&mut below, is_title) else {
        return Ok(None);
    };
    let separator = Separator::of(below.rest());
    let is_not_pair = |line: Line| separator.split(line.text).count() != 2;
    if below.peek().is_some_and(is_not_pair) {
        *lines = below;
        return Ok(Some(size));
    }
    if size.fits(below.count(), 2) {
        let (first, second) = size.pair;
        bail!(
            Ambiguous,
            line: size.number,
            "line {line}: {first} and {second} could be a header with the table's size, or its first row; remove a header, or write {first} as {first}.0 to keep the row"
        );
    }
    Ok(None)
}

fn read_rows(lines: Lines, size: Option<SizeLine>, request: &Request) -> Result<Content> {
    let separator = Separator::of(lines.rest());
    let width = |line: &Line| separator.split(line.text).count();
    let first = lines.peek().ok_or_else(no_rows)?;
    let cols = width(&first);
    // In a single column, a blank line may be a missing value.
    let is_gap = |line: &Line| line.is_blank() && cols > 1;
    let table = lines.clone().filter(|line| !is_gap(line));
    let rows = table.clone().count();
    // Every number takes a byte, so a larger size can only come from uneven rows.
    if rows.saturating_mul(cols) > lines.rest().len() {
        return Err(uneven_rows(&lines, cols > 1, &width));
    }
    let mut samples = Samples::with_capacity(request.limit.check(rows, cols)?)?;
    let mut parser = FieldParser::new(separator, request.purpose);
    for (line, row) in table.clone().zip(1..) {
        push_row(&mut samples, &line, &mut parser)?;
        if samples.len() == (row - 1) * cols && !line.is_blank() {
            bail!(
                Ambiguous,
                line: line.number,
                "line {line} has only empty fields, so it could be a gap or a row of no-data; remove it, or write nan in each"
            );
        }
        if samples.len() != row * cols {
            return Err(uneven_rows(&lines, cols > 1, &width));
        }
    }
    parser.check(lines.rest())?;
    size.map_or(Ok(()), |size| size.check(rows, cols))?;

    // A raster that is laid over a map must have the map's shape, so only the map itself needs these checks.
    if request.options.format.is_none() && request.purpose == Purpose::Map && size.is_none() {
        let is_csv = first.text.contains([',', ';', '\t']);
        if is_csv && !first.text.contains('.') && numbers_the_columns(&samples, cols) {
            bail!(
                Ambiguous,
                line: first.number,
                "line {line}: {} could number the columns or be a row; remove it (in pandas, header=False), or set `format` to numbers to keep it",
                quoted(first.text)
            );
        }
        if is_csv && numbers_the_rows(&samples, cols) {
            bail!(
                Ambiguous,
                "the first column counts 0, 1, 2, so it could number the rows or be cells; remove it (in pandas, index=False), or set `format` to numbers to keep it"
            );
        }
        if cols > 1 {
            refuse_blocks(&lines, rows)?;
        }
    }
    Ok(Content::numbers(Format::Numbers, rows, cols, samples))
}

/// Refuses blank lines that part the rows into equal blocks, which may be the layers of a stack.
fn refuse_blocks(lines: &Lines, rows: usize) -> Result<()> {
    let height = lines.clone().take_while(|line| !line.is_blank()).count();
    let count = rows / height.max(1);
    let has_gaps = || (lines.clone().joining_blocks(count)).any(|line| line.is_blank());
    if height > 1 && count > 1 && !has_gaps() {
        bail!(
            Ambiguous,
            "blank lines part the rows into {count} equal blocks; set `layers` to {count} if those are layers, or `format` to numbers if they are one map"
        );
    }
    Ok(())
}

fn push_row<'a>(
    samples: &mut Samples,
    line: &Line<'a>,
    parser: &mut FieldParser<'a>,
) -> Result<()> {
    if plain_lines::push_line(samples, line.text, parser.separator)? {
        return Ok(());
    }
    for (field, column) in parser.separator.split(line.text).zip(1..) {
        let value = parser.parse(field).map_err(|error| {
            let place = format!("line {}, column {column}", line.number);
            error.with_line(line.number).within(place)
        })?;
        samples.push(value)?;
    }
    Ok(())
}
