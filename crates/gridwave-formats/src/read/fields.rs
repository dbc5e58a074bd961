//! The fields of a table of numbers: how they are separated, and how numbers are spelt in them.

use super::Purpose;
use crate::Result;
use crate::error::{bail, quoted};
use crate::text::{
    Line, could_be_thousands, parse_count, parse_decimal_comma, parse_number, unquoted,
};

/// The fields of a line that aren't empty, whatever separates them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', ',', ';', '"'])
        .filter(|field| !field.is_empty())
}

/// How many of a line's first fields are numbers, whatever separates them.
#[derive(Default)]
pub struct FieldCounts {
    pub fields: usize,
    pub numbers: usize,
    /// How many numbers come before anything else.
    pub leading_numbers: usize,
}

impl FieldCounts {
    pub fn of(line: &Line) -> FieldCounts {
        let mut counts = FieldCounts::default();
        for field in words(line.text).take(256) {
            let is_number = parse_number(field).is_some();
            counts.leading_numbers +=
                usize::from(is_number && counts.leading_numbers == counts.fields);
            counts.fields += 1;
            counts.numbers += usize::from(is_number);
        }
        counts
    }

    /// Whether the line has letters that are no part of a number.
    pub fn has_words(&self, line: &Line) -> bool {
        self.numbers < self.fields && line.text.contains(char::is_alphabetic)
    }

    /// Whether the line has words, and is not likelier to be a row with a mistake in it.
    pub fn is_caption(&self, line: &Line) -> bool {
        self.has_words(line) && self.numbers * 2 + self.leading_numbers.min(1) <= self.fields
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// Any run of spaces and tabs.
    Blanks,
    /// One comma, semicolon or tab.
    Mark(u8),
}

impl Separator {
    /// The separator of a table with this text.
    pub fn of(text: &str) -> Separator {
        let has = |byte| memchr::memchr(byte, text.as_bytes()).is_some();
        if has(b';') {
            Separator::Mark(b';')
        } else if !has(b',') {
            match has(b'\t') && has_empty_field_between_tabs(text) {
                true => Separator::Mark(b'\t'),
                false => Separator::Blanks,
            }
        } else if memchr::memchr_iter(b'\t', text.as_bytes())
            .any(|at| is_between_digits(text.as_bytes(), at))
        {
            Separator::Mark(b'\t')
        } else {
            Separator::Mark(b',')
        }
    }

    /// The fields of a line, without blanks and quotes around them, and without empty ones at its end.
    pub fn split(self, text: &str) -> Fields<'_> {
        let rest = match self {
            Separator::Blanks => text,
            Separator::Mark(mark) => text.trim_end_matches([char::from(mark), ' ']),
        };
        Fields {
            rest,
            separator: self,
        }
    }
}

/// Whether a tab-separated file has an empty field.
/// If its tabs were read as a run of blanks, the rest of that row would shift left.
fn has_empty_field_between_tabs(text: &str) -> bool {
    let mut rows = (text.lines().map(str::trim_end)).filter(|row| !row.is_empty());
    let is_indented = rows.clone().all(|row| row.starts_with('\t'));
    rows.any(|row| {
        let row = if is_indented { row.trim_start() } else { row };
        (row.starts_with('\t') || row.contains("\t\t")) && !row.contains(' ')
    })
}

fn is_between_digits(text: &[u8], at: usize) -> bool {
    at > 0 && matches!(text[at - 1..], [b'0'..=b'9', _, b'0'..=b'9' | b'-', ..])
}

pub struct Fields<'a> {
    rest: &'a str,
    separator: Separator,
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        if self.separator == Separator::Blanks {
            self.rest = self.rest.trim_ascii_start();
        }
        let bytes = self.rest.as_bytes();
        let quote_end = match bytes.first()? {
            b'"' => memchr::memchr(b'"', &bytes[1..]).map_or(0, |at| at + 1),
            _ => 0,
        };
        let mut after = bytes[quote_end..].iter();
        let length = match self.separator {
            Separator::Blanks => after.position(u8::is_ascii_whitespace),
            Separator::Mark(mark) => after.position(|&byte| byte == mark),
        };
        let end = length.map_or(bytes.len(), |length| quote_end + length);
        let field = &self.rest[..end];
        self.rest = self.rest.get(end + 1..).unwrap_or("");
        Some(unquoted(field.trim_ascii()).trim_ascii())
    }
}

/// Parses a table's fields, and keeps track of commas that could mark either decimals or thousands.
pub struct FieldParser<'a> {
    pub separator: Separator,
    purpose: Purpose,
    with_comma: Option<&'a str>,
    /// Whether some comma must be a decimal mark, as in "0,125" or "1,5".
    comma_is_decimal: bool,
}

impl<'a> FieldParser<'a> {
    pub fn new(separator: Separator, purpose: Purpose) -> FieldParser<'a> {
        FieldParser {
            separator,
            purpose,
            with_comma: None,
            comma_is_decimal: false,
        }
    }

    #[inline]
    pub fn parse(&mut self, field: &'a str) -> Result<f64> {
        parse_number(field).map_or_else(|| self.parse_unusual(field), Ok)
    }

    fn parse_unusual(&mut self, field: &'a str) -> Result<f64> {
        if self.separator != Separator::Blanks
            && let Some(value) = parse_decimal_comma(field)
        {
            self.with_comma.get_or_insert(field);
            self.comma_is_decimal |= field.starts_with("0,")
                || field.split(',').nth(1).is_some_and(|tail| tail.len() != 3);
            return Ok(value);
        }
        match field {
            // This is how gridwave prints a wall and an unreached cell.
            "#" | "-" if self.purpose == Purpose::Numbers => Ok(f64::NAN),
            "" if self.separator == Separator::Mark(b'\t') => bail!(
                Format,
                "the field is empty; write a number, or nan for no-data, and only one tab between fields"
            ),
            "" => bail!(
                Format,
                "the field is empty; write a number, or nan for no-data, and leave out any index column"
            ),
            _ if field.contains(',') => bail!(
                Format,
                "{} is not a number; write no thousands separators, and use decimal commas only between semicolons or tabs",
                quoted(field)
            ),
            _ if self.purpose == Purpose::Numbers || field.contains([' ', '!', '?']) => bail!(
                Format,
                "{} is not a number; write one, or nan for no-data",
                quoted(field)
            ),
            _ => bail!(
                Format,
                "{} is not a number; mend it, or for a character map, remove any separators and set `format` to chars",
                quoted(field)
            ),
        }
    }

    /// Refuses a table in which a comma or a point could be a thousands separator.
    pub fn check(&self, table: &str) -> Result<()> {
        let Some(example) = self.with_comma.map(quoted) else {
            return self.check_points(table);
        };
        if table.contains('.') {
            bail!(
                Ambiguous,
                "some numbers have a point and others a comma, such as {example}, so one may separate thousands; use one decimal mark and no other"
            );
        }
        if !self.comma_is_decimal && self.separator != Separator::Mark(b';') {
            bail!(
                Ambiguous,
                "the comma in {example} could mark decimals or thousands; write decimal points, and no thousands separators"
            );
        }
        Ok(())
    }

    /// Spreadsheets that write semicolons separate thousands with a point, as in "5;20;1.000".
    fn check_points(&self, table: &str) -> Result<()> {
        if self.separator != Separator::Mark(b';') || !table.contains('.') {
            return Ok(());
        }
        let fields = || table.lines().flat_map(words);
        let pointed = || fields().filter(|field| field.contains('.'));
        let is_whole = |field: &str| parse_count(field).is_some();
        if pointed().all(|field| could_be_thousands(field, '.')) && fields().any(is_whole) {
            bail!(
                Ambiguous,
                "the point in {} could mark decimals or thousands; write no thousands separators, or separate the fields with commas",
                quoted(pointed().next().unwrap_or_default())
            );
        }
        Ok(())
    }
}
