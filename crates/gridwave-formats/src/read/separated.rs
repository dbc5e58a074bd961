//! Character maps with a separator between cells, as spreadsheets and print loops write them.

use crate::characters::single;
use crate::error::{bail, quoted};
use crate::text::{Line, Lines, unquoted};
use crate::{Marker, ReadOptions, Result, memory};

/// What stands between the cells. An empty field, or a space in a cell's column, is an open cell.
#[derive(Clone, Copy)]
pub enum Spacing {
    /// A comma, semicolon or tab, with any blanks and quotes around the cells.
    Mark(char),
    /// Spaces: the first cell follows `indent` of them, and the next ones come every `pitch` columns.
    Columns { indent: usize, pitch: usize },
}

fn fields<'a>(line: &Line<'a>, mark: char) -> impl Iterator<Item = &'a str> {
    line.untrimmed
        .split(mark)
        .map(|field| unquoted(field.trim()).trim())
}

/// The columns of a line that hold anything but a space.
fn filled_columns<'a>(line: &Line<'a>) -> impl Iterator<Item = usize> + use<'a> {
    line.text
        .chars()
        .enumerate()
        .filter_map(|(column, c)| (c != ' ').then_some(column))
}

/// Whether something other than spaces could draw the open ground, or the walls aren't the usual ones.
fn has_other_letters(rows: &Lines) -> bool {
    let is_known = |c| "#█".contains(c) || Marker::LETTERS.contains(c);
    let is_usual = |c: char| c.is_whitespace() || c.is_ascii_digit() || is_known(c);
    !rows.rest().chars().all(is_usual)
}

impl Spacing {
    /// The spacing of these rows, unless their characters are side by side.
    pub fn of(rows: &Lines, options: &ReadOptions) -> Option<Spacing> {
        let is_free = |c: char| !options.named_characters().any(|named| named == c);
        let mut marks = ['\t', ';', ','].into_iter().filter(|&mark| is_free(mark));
        let mark = marks.find(|&mark| Spacing::is_mark(rows, mark));
        mark.map(Spacing::Mark)
            .or_else(|| Spacing::columns(rows).filter(|_| is_free(' ')))
    }

    /// Whether `mark` separates the cells.
    /// A majority of the rows is enough, so that a mistyped row is reported as an error.
    fn is_mark(rows: &Lines, mark: char) -> bool {
        let Some(first) = rows.peek().filter(|first| first.text.contains(mark)) else {
            return false;
        };
        let filled = || rows.filled();
        let is_row = |line: &Line| {
            line.text.contains(mark)
                && fields(line, mark).all(|field| field.chars().nth(1).is_none())
        };
        // Some games draw grass as commas, side by side in rows of one width.
        let is_drawn = mark != '\t'
            && !rows.rest().contains([' ', '"'])
            && filled().all(|line| line.width() == first.width())
            && filled().any(|line| fields(&line, mark).any(str::is_empty))
            && filled().any(|line| fields(&line, mark).count() != fields(&first, mark).count());
        !is_drawn && 2 * filled().filter(is_row).count() > filled().count()
    }

    /// The first and last rows must have a character in each of the same evenly spaced columns.
    fn columns(rows: &Lines) -> Option<Spacing> {
        let first = rows.peek()?;
        let mut columns = filled_columns(&first);
        let indent = columns.next()?;
        let pitch = columns
            .next()
            .map(|second| second - indent)
            .filter(|&pitch| pitch > 1)?;
        let is_full = |line: &Line| filled_columns(line).eq((indent..first.width()).step_by(pitch));
        if !is_full(&first) || !is_full(&rows.clone().last()?) {
            return None;
        }
        let is_in_columns = |line: &Line| {
            filled_columns(line).all(|at| at >= indent && (at - indent).is_multiple_of(pitch))
        };
        let (count, full) = (rows.clone().count(), rows.clone().filter(is_full).count());
        let cells = filled_columns(&first).count();
        let is_spaced = if has_other_letters(rows) && full == count {
            (count > 1 || rows.rest().contains('.')) && (cells > 2 || pitch == 2)
        } else {
            // A row that is too long is a mistake in a spaced map, and is reported as one.
            let is_mistyped = |line: &Line| line.width() > first.width() && has_other_letters(rows);
            let stray = rows.clone().find(|line| !is_in_columns(line));
            cells > 2 && count > 2 && pitch == 2 && stray.as_ref().is_none_or(is_mistyped)
        };
        (is_spaced && count > 1).then_some(Spacing::Columns { indent, pitch })
    }

    /// One space between the cells.
    pub fn single(rows: &Lines) -> Spacing {
        let indents = rows.clone().filter_map(|line| filled_columns(&line).next());
        let indent = indents.min().unwrap_or(0);
        Spacing::Columns { indent, pitch: 2 }
    }

    /// Refuses spaces between the cells that could be open ground between pillars.
    pub fn check(self, rows: &Lines) -> Result<()> {
        let cells = |line: Line| filled_columns(&line).count();
        let is_full = rows
            .clone()
            .all(|line| Some(cells(line)) == rows.peek().map(cells));
        let is_sure = matches!(self, Spacing::Mark(_)) || (is_full && has_other_letters(rows));
        if !is_sure {
            bail!(
                Ambiguous,
                "every second column is blank; set `format` to spaced if those only separate the cells, or to chars if they are open cells"
            );
        }
        Ok(())
    }

    /// The same lines with the separators removed.
    pub fn join(self, rows: &Lines) -> Result<String> {
        let mut text = memory::string_with_capacity(2 * rows.rest().len() + 2)?;
        for line in rows.clone() {
            match self {
                Spacing::Mark(mark) => join_fields(&line, mark, &mut text)?,
                Spacing::Columns { indent, pitch } => {
                    let mut filled = filled_columns(&line);
                    if let Some(at) =
                        filled.find(|&at| at < indent || !(at - indent).is_multiple_of(pitch))
                    {
                        bail!(Format, line: line.number, "line {line}, column {}: a character stands between the cells of the other rows; write one character for each cell", at + 1);
                    }
                    text.extend(line.untrimmed.chars().skip(indent).step_by(pitch));
                }
            }
            text.push('\n');
        }
        refuse_column_numbers(&text, rows)?;
        Ok(text)
    }
}

fn join_fields(line: &Line, mark: char, text: &mut String) -> Result<()> {
    for (field, column) in fields(line, mark).zip(1..) {
        match single(field) {
            Some(c) => text.push(c),
            None if field.is_empty() => text.push(' '),
            None => {
                bail!(Format, line: line.number, "line {line}, column {column}: {} is more than one character; write one for each cell, and no header or index", quoted(field))
            }
        }
    }
    Ok(())
}

/// Refuses a header of column numbers.
/// It would be read as a row of open cells, which opens a way around the plan's walls.
fn refuse_column_numbers(joined: &str, rows: &Lines) -> Result<()> {
    let first = joined.lines().next().unwrap_or_default().trim();
    let is_count = |names: &str| first.len() > 2 && names.starts_with(first);
    if (is_count("0123456789") || is_count("123456789"))
        && let Some(line) = rows.peek()
    {
        bail!(Ambiguous, line: line.number, "line {line}: {} could number the columns or be a row; remove it (in pandas, header=False), or remove the separators", quoted(line.text));
    }
    Ok(())
}
