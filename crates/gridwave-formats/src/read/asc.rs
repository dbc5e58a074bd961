//! Esri ASCII grids.

use super::fields::Separator;
use super::metadata::Metadata;
use super::side_files::SideFiles;
use super::{Content, Purpose, Request, plain_lines};

use crate::error::{bail, error, quoted};

use crate::samples::Samples;
use crate::text::{Line, Lines, parse_decimal};
use crate::{Format, Message, Result, memory, message};

/// The format can't hold infinity, so this number stands for it.
pub const INFINITY: f64 = 1e30;

/// This is Esri's no-data value for a header that gives none.
const DEFAULT_NO_DATA: f64 = -9999.0;

/// GRASS writes this for no-data, in the header and in the cells.
const STAR: &str = "*";

const KEYS: [&str; 12] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "xllcentre",
    "yllcentre",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

#[derive(Default)]
struct Header {
    /// The value of each of [`KEYS`].
    values: [Option<f64>; KEYS.len()],
    has_star: bool,
}

/// The index of a header line's key, and the text of its value.
fn entry<'a>(line: &Line<'a>) -> Option<(usize, &'a str)> {
    let words = line.text.trim_start().split_once([' ', '\t']);
    let (key, value) = words.unwrap_or((line.text, ""));
    let is_key = |known: &&str| known.eq_ignore_ascii_case(key);
    Some((KEYS.iter().position(is_key)?, value.trim()))
}

pub fn starts_header(line: &Line) -> bool {
    entry(line).is_some_and(|(key, value)| key < 2 && !value.is_empty() && !value.contains(' '))
}

impl Header {
    fn read(lines: &mut Lines) -> Result<Header> {
        let mut header = Header::default();
        lines.skip_all(|line| entry(line).is_none());
        while let Some(line) = lines.next_if(|line| line.is_blank() || entry(line).is_some()) {
            let Some((key, text)) = entry(&line) else {
                continue;
            };
            let is_star = text == STAR && KEYS[key] == "nodata_value";
            header.has_star |= is_star;
            let Some(value) = parse_decimal(text).or(is_star.then_some(f64::NAN)) else {
                bail!(
                    Format,
                    line: line.number,
                    "line {line}: {} must be a number, not {}",
                    KEYS[key],
                    quoted(text)
                );
            };
            if header.values[key].replace(value).is_some() {
                bail!(
                    Format,
                    line: line.number,
                    "line {line}: the header gives {} twice; keep one",
                    KEYS[key]
                );
            }
        }
        Ok(header)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.values[KEYS.iter().position(|&known| known == key)?]
    }

    fn count(&self, key: &str) -> Result<usize> {
        match self.get(key).ok_or_else(|| missing(key))? {
            count if count >= 1.0 && count.fract() == 0.0 => Ok(count as usize),
            count => bail!(
                Format,
                "{key} must be a whole number from 1 up, not {count}"
            ),
        }
    }

    fn side(&self, key: &str) -> Result<f64> {
        let side = self.get(key).or(self.get("cellsize"));
        match side.ok_or_else(|| missing("cellsize"))? {
            side if side > 0.0 => Ok(side),
            side => bail!(Format, "cellsize, dx and dy must be positive, not {side}"),
        }
    }

    fn corner(&self, axis: char, side: f64) -> Result<f64> {
        let get = |suffix| self.get(&format!("{axis}ll{suffix}"));
        match (get("corner"), get("center").or(get("centre"))) {
            (Some(corner), _) => Ok(corner),
            (None, Some(centre)) => Ok(centre - side / 2.0),
            (None, None) => Err(missing(&format!("{axis}llcorner"))),
        }
    }
}

fn missing(key: &str) -> crate::Error {
    error!(
        Format,
        "the header has no {key}; an Esri ASCII grid needs ncols, nrows, xllcorner, yllcorner and cellsize"
    )
}

pub fn read(mut lines: Lines, request: &Request) -> Result<Content> {
    let header = Header::read(&mut lines)?;
    let (cols, rows) = (header.count("ncols")?, header.count("nrows")?);
    let cells = request.limit.check(rows, cols)?;
    let (height, width) = (header.side("dy")?, header.side("dx")?);
    let (left, bottom) = (header.corner('x', width)?, header.corner('y', height)?);
    if cells > lines.rest().len().div_ceil(2) {
        return Err(memory::truncated(rows, cols));
    }
    let (mut side, mut warnings) = (SideFiles::of(request), Vec::new());
    let mut samples = read_cells(&lines, (rows, cols), header.has_star, &mut warnings)?;
    let top = bottom + height * rows as f64;
    let no_data = header.get("nodata_value").unwrap_or(DEFAULT_NO_DATA);
    let metadata = Metadata {
        transform: Some([left, width, 0.0, top, 0.0, -height]),
        crs: side.prj()?,
        no_data: Some(no_data),
        ..side.aux_xml(0)?
    };
    // GDAL takes a grid for integers unless something in it says otherwise.
    let are_floats = f64::from(no_data as i32) != no_data
        || (matches!(samples, Samples::Doubles(_)) && has_fractions(lines.rest()));
    metadata.interpret(&mut samples, are_floats, side.mask(0, (rows, cols))?)?;
    if let (Samples::Doubles(values), Purpose::Numbers) = (&mut samples, request.purpose) {
        values
            .iter_mut()
            .filter(|value| value.abs() == INFINITY)
            .for_each(|value| *value *= f64::INFINITY);
    }

    let has_rows_for_columns = |line: Line| line.text.split_ascii_whitespace().count() == rows;
    let may_be_swapped = rows != cols && rows > 1 && cols > 1 && request.options.format.is_none();
    if may_be_swapped && lines.all(has_rows_for_columns) {
        bail!(
            Ambiguous,
            "there are {cols} lines of {rows} numbers, but the header gives {rows} rows of {cols}; swap ncols and nrows, or set `format` to asc if the rows wrap"
        );
    }
    let mut content = Content::numbers(Format::Asc, rows, cols, samples);
    content.warnings = warnings;
    side.finish(content, metadata)
}

fn has_fractions(text: &str) -> bool {
    let text = text.as_bytes();
    memchr::memchr2(b'.', b',', text)
        .or_else(|| memchr::memchr2(b'e', b'E', text))
        .is_some()
}

/// Reads the cells. A row may wrap over several lines, so only the total count of numbers is checked.
fn read_cells(
    lines: &Lines,
    (rows, cols): (usize, usize),
    has_star: bool,
    warnings: &mut Vec<Message>,
) -> Result<Samples> {
    let cells = rows * cols;
    let mut samples = Samples::with_capacity(cells)?;
    let mut first_uneven_line = None;
    for line in lines.clone() {
        if let Some((column, word)) = push_line(&mut samples, line.text, has_star)? {
            if samples.len() < cells {
                bail!(Format, line: line.number, "line {line}, column {column}: {} is not a number", quoted(word));
            } else if samples.len() == cells {
                warnings.push(message!(
                    "line {}: the text after the last cell, from {}, is ignored",
                    line.number,
                    quoted(word)
                ));
                break;
            }
        }
        if samples.len() > cells {
            bail!(
                Format,
                line: line.number,
                "line {line}: there are more numbers than the header's {rows} x {cols}; mend nrows or ncols"
            );
        }
        if samples.len() % cols != 0 {
            first_uneven_line.get_or_insert(line.number);
        }
    }
    if samples.len() < cells {
        let hint = first_uneven_line.map_or(String::new(), |number| {
            format!(" (line {number} is the first to end inside a row)")
        });
        bail!(
            Format,
            "the header gives {rows} x {cols} cells, but there are only {} numbers{hint}; the file is truncated, or a row is short",
            samples.len()
        );
    }
    Ok(samples)
}

/// Pushes a line's numbers, and stops at the first word that is not one. Returns that word and its column.
fn push_line<'a>(
    samples: &mut Samples,
    text: &'a str,
    has_star: bool,
) -> Result<Option<(usize, &'a str)>> {
    if plain_lines::push_line(samples, text, Separator::Blanks)? {
        return Ok(None);
    }
    for (column, field) in (1..).zip(text.split_ascii_whitespace()) {
        match parse_decimal(field) {
            Some(value) => samples.push(value)?,
            None if has_star && field == STAR => samples.push(f64::NAN)?,
            None => return Ok(Some((column, field))),
        }
    }
    Ok(None)
}
