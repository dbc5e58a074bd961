//! Esri ASCII grids.

use std::path::{Path, PathBuf};

use super::fields::Separator;
use super::{Content, Purpose, Request, Values, plain_lines};
use crate::crs::Crs;
use crate::error::{bail, error, quoted};
use crate::input::pinned;
use crate::samples::Samples;
use crate::text::{Line, Lines, parse_decimal_comma, parse_number};
use crate::{Format, Georef, Result, decode_text, memory, message, read_file};

/// What stands for infinity in a format that has none.
pub const INFINITY: f64 = 1e30;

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

/// The value of each of [`KEYS`].
struct Header([Option<f64>; KEYS.len()]);

/// The index of a header line's key, and the text of its value.
fn entry<'a>(line: &Line<'a>) -> Option<(usize, &'a str)> {
    let (key, value) = line
        .text
        .trim_start()
        .split_once([' ', '\t'])
        .unwrap_or((line.text, ""));
    Some((
        KEYS.iter()
            .position(|known| known.eq_ignore_ascii_case(key))?,
        value.trim(),
    ))
}

pub fn starts_header(line: &Line) -> bool {
    entry(line).is_some_and(|(key, value)| key < 2 && !value.is_empty() && !value.contains(' '))
}

/// ArcGIS writes decimal commas in some locales.
#[inline]
fn number(text: &str) -> Option<f64> {
    parse_number(text).or_else(|| parse_decimal_comma(text))
}

impl Header {
    fn read(lines: &mut Lines) -> Result<Header> {
        let mut header = Header([None; KEYS.len()]);
        lines.skip_all(|line| entry(line).is_none());
        while let Some(line) = lines.next_if(|line| line.is_blank() || entry(line).is_some()) {
            let Some((key, text)) = entry(&line) else {
                continue;
            };
            let Some(value) = number(text) else {
                bail!(
                    Format,
                    line: line.number,
                    "line {line}: {} must be a number, not {}",
                    KEYS[key],
                    quoted(text)
                );
            };
            if header.0[key].replace(value).is_some() {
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
        self.0[KEYS.iter().position(|&known| known == key)?]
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
        match self
            .get(key)
            .or(self.get("cellsize"))
            .ok_or_else(|| missing("cellsize"))?
        {
            side if side > 0.0 => Ok(side),
            side => bail!(Format, "cellsize, dx and dy must be positive, not {side}"),
        }
    }

    fn corner(&self, axis: char, side: f64) -> Result<f64> {
        let get = |suffix| self.get(&format!("{axis}ll{suffix}"));
        let from_centre = get("center")
            .or(get("centre"))
            .map(|centre| centre - side / 2.0);
        get("corner")
            .or(from_centre)
            .ok_or_else(|| missing(&format!("{axis}llcorner")))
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
    let mut samples = read_cells(&lines, rows, cols)?;
    if let Some(no_data) = header.get("nodata_value") {
        samples.mark_no_data(no_data);
    }
    if let (Samples::Doubles(values), Purpose::Numbers) = (&mut samples, request.purpose) {
        values
            .iter_mut()
            .filter(|value| value.abs() == INFINITY)
            .for_each(|value| *value *= f64::INFINITY);
    }

    let prj = request.input.path().and_then(prj_beside);
    let crs = prj.as_deref().map(read_prj).transpose()?;
    let transform = [
        left,
        width,
        0.0,
        bottom + height * rows as f64,
        0.0,
        -height,
    ];
    let mut content = Content::new(Format::Asc, rows, cols, Values::Numbers(samples));
    content.georef = Some(Georef::new(rows, cols, transform, crs)?);
    content.inputs.extend(prj.as_deref().map(pinned));
    let has_rows_for_columns = |line: Line| line.text.split_ascii_whitespace().count() == rows;
    if rows != cols && rows > 1 && cols > 1 && lines.all(has_rows_for_columns) {
        content.warnings.push(message!(
            "every line has {rows} numbers, but they are wrapped into rows of {cols}; check that ncols and nrows aren't swapped"
        ));
    }
    Ok(content)
}

/// Rows may wrap, so only the count of numbers is fixed.
fn read_cells(lines: &Lines, rows: usize, cols: usize) -> Result<Samples> {
    let cells = rows * cols;
    let mut samples = Samples::with_capacity(cells)?;
    let mut first_uneven_line = None;
    for line in lines.clone() {
        if !plain_lines::push_line(&mut samples, line.text, Separator::Blanks)? {
            for (field, column) in line.text.split_ascii_whitespace().zip(1..) {
                let Some(value) = number(field) else {
                    bail!(
                        Format,
                        line: line.number,
                        "line {line}, column {column}: {} is not a number",
                        quoted(field)
                    );
                };
                samples.push(value)?;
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

fn prj_beside(path: &Path) -> Option<PathBuf> {
    ["prj", "PRJ"]
        .into_iter()
        .map(|extension| path.with_extension(extension))
        .find(|prj| prj != path && prj.is_file())
}

fn read_prj(path: &Path) -> Result<Crs> {
    let bytes = read_file(path)?;
    let text = decode_text(&bytes).map_err(|error| error.in_file(crate::Input::Path(path)))?;
    Ok(Crs::Prj(text.into_owned()))
}
