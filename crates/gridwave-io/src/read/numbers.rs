//! Tables of numbers, CSV among them.

use super::fields::{FieldCounts, FieldParser, Separator, words};
use super::preamble::{SizeLine, no_rows, uneven_rows};
use super::{Content, Request, Values, plain_lines};
use crate::characters::single;
use crate::error::{bail, quoted};
use crate::samples::Samples;
use crate::text::{Line, Lines};
use crate::{Format, Message, Result, message};

pub fn read(lines: Lines, request: &Request) -> Result<Content> {
    let mut lines = lines.without_last(is_filler);
    let last = lines.clone().last().ok_or_else(no_rows)?;
    let row = FieldCounts::of(&last);
    let is_title = |line: &Line| line.number < last.number && is_title(line, &row);
    let top = lines.clone().find(|line| !line.is_blank());
    lines.skip_all(is_title);
    let size = take_size(&mut lines, is_title)?;
    let mut content = read_rows(lines, size, request)?;
    if let Some(line) = top.filter(|line| line.text.chars().all(is_filler)) {
        content.warnings.push(message!(
            "line {} has only empty fields, and is skipped; if it is a row of no-data, write nan in each",
            line.number
        ));
    }
    Ok(content)
}

/// Spreadsheets write an empty row as bare separators.
fn is_filler(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// `row` counts the fields of a line that is surely a row.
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
        let is_marred_row = counts.numbers * 2 > counts.fields && counts.numbers + 1 >= row.fields;
        return is_comment || (counts.has_words(line) && !is_marred_row);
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
    // On a narrow map of 0 and 1, such a row is too likely to be worth a word.
    let is_likely = || cols == 2 && samples.iter().all(|value| value == 0.0 || value == 1.0);
    samples.len() > cols
        && cols > 1
        && (0..cols).all(|col| samples.get(col) == col as f64)
        && !is_likely()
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
    if below
        .peek()
        .is_some_and(|line| separator.split(line.text).count() != 2)
    {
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
        return Err(uneven_rows(table, width));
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
            return Err(uneven_rows(table, width));
        }
    }
    parser.check(lines.rest())?;
    size.map_or(Ok(()), |size| size.check(rows, cols))?;

    let mut warnings = Vec::new();
    if numbers_the_columns(&samples, cols)
        && first.text.contains([',', ';', '\t'])
        && !first.text.contains('.')
    {
        warnings.push(message!("line {}: {} is read as a row; if it numbers the columns, remove it (in pandas, header=False)", first.number, quoted(first.text)));
    }
    warnings.extend(lines.clone().find(is_gap).map(gap_warning));
    let mut content = Content::new(Format::Numbers, rows, cols, Values::Numbers(samples));
    content.warnings = warnings;
    Ok(content)
}

fn gap_warning(gap: Line) -> Message {
    message!(
        "line {} is blank, and the rows around it are read as one map",
        gap.number
    )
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
