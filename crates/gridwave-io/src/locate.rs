//! Finds the cells that a place names.

use std::path::{Path, PathBuf};

use gridwave::Cell;

use crate::characters::single;
use crate::error::{bail, quoted};
use crate::raster::take_numbers;
use crate::read::{Values, is_binary};
use crate::text::{Line, Lines, parse_count, parse_number};
use crate::{Input, Map, Place, Result, decode_text, memory};

/// The cells of a place.
#[derive(Debug, Default)]
pub struct Located {
    /// At least one cell, and all on the map.
    pub cells: Vec<Cell>,
    /// Whether the place picks only open cells, as `border` and a raster do. Others may name walls.
    pub is_mask: bool,
    /// Every file that was read for it.
    pub inputs: Vec<PathBuf>,
    /// What the user should know about how they were read.
    pub warnings: Vec<String>,
}

impl Map {
    /// The cells that a place names. A place that names none is an error.
    pub fn resolve(&self, place: &Place) -> Result<Located> {
        let cells = match place {
            Place::Cell(cell) => vec![self.on_map(*cell)?],
            Place::Xy(x, y) => vec![self.cell_of(*x, *y)?],
            Place::Value(value) => self.cells_holding(value)?,
            Place::File(path) => return self.resolve_file(path),
            Place::Border => self.grid().border(),
        };
        if cells.is_empty() {
            bail!(
                Place,
                "every cell on the map's border is a wall; name another place"
            );
        }
        Ok(Located {
            cells,
            is_mask: *place == Place::Border,
            ..Located::default()
        })
    }

    fn on_map(&self, (row, col): Cell) -> Result<Cell> {
        let (rows, cols) = (self.sheet.rows, self.sheet.cols);
        if row >= rows || col >= cols {
            bail!(
                Place,
                "cell ({row}, {col}) is off the map, which has {rows} x {cols} cells; cells are (row, col), counted from 0"
            );
        }
        Ok((row, col))
    }

    fn cell_of(&self, x: f64, y: f64) -> Result<Cell> {
        match self.georef() {
            Some(georef) => georef.cell(x, y),
            None => bail!(
                Place,
                "xy:{x},{y} needs a map with coordinates, such as a ROS map, .asc or GeoTIFF; on this one, write ROW,COL"
            ),
        }
    }

    fn cells_holding(&self, value: &str) -> Result<Vec<Cell>> {
        let cells = match (&self.sheet.values, single(value), parse_number(value)) {
            (Values::Characters(characters), Some(c), _) => {
                memory::collect(characters.positions(c).map(|index| self.cell_at(index)))?
            }
            (Values::Numbers(samples), _, Some(number)) => {
                memory::collect(samples.positions(number).map(|index| self.cell_at(index)))?
            }
            _ => Vec::new(),
        };
        if cells.is_empty() {
            bail!(
                Place,
                "no cell of the map holds {}; name a value that it holds, or a cell as ROW,COL",
                quoted(value)
            );
        }
        Ok(cells)
    }

    fn resolve_file(&self, path: &Path) -> Result<Located> {
        let input = Input::Path(path);
        let bytes = input.bytes()?;
        if !is_binary(&bytes) {
            let listed = decode_text(&bytes).and_then(|text| self.read_list(Lines::new(&text)));
            if let Some(cells) = listed.map_err(|error| error.within(input.name()))? {
                return Ok(Located {
                    cells,
                    inputs: input.paths(),
                    ..Located::default()
                });
            }
        }
        let mut sheet = self.decode_overlay(input, &bytes)?;
        let mask = take_numbers(&mut sheet, input)?;
        let picked = mask
            .iter()
            .enumerate()
            .filter(|(_, value)| *value != 0.0 && !value.is_nan());
        let cells = memory::collect(
            picked
                .map(|(index, _)| self.cell_at(index))
                .filter(|&cell| self.grid().is_open(cell)),
        )?;
        if cells.is_empty() {
            bail!(
                Place,
                "{}: the raster picks no open cell; it picks those that hold anything but 0 and no-data",
                input.name()
            );
        }
        Ok(Located {
            cells,
            is_mask: true,
            inputs: sheet.inputs,
            warnings: sheet.warnings,
        })
    }

    /// The cells that a text lists, or nothing if it is not a list.
    fn read_list(&self, lines: Lines) -> Result<Option<Vec<Cell>>> {
        let mut entries = lines
            .filter(|line| !line.is_blank() && !is_comment(line))
            .peekable();
        let mut has_header = false;
        while let Some(title) = entries.next_if(|line| {
            !is_point(line)
                && line
                    .text
                    .trim_start()
                    .starts_with(|c: char| c.is_alphabetic() || c == '"')
                && listed_cell(line, true).is_none()
        }) {
            let mut names = fields(&title).map(str::to_ascii_lowercase);
            match (names.next().as_deref(), names.next().as_deref()) {
                (Some("row"), Some("col" | "column")) => has_header = true,
                (Some("x" | "col" | "column"), Some("y" | "row")) => bail!(
                    Ambiguous,
                    "line {}: the header {} doesn't put the row first; list cells as ROW,COL, or points as xy:X,Y",
                    title.number,
                    quoted(title.text)
                ),
                (Some("ncols" | "nrows" | "nan" | "inf" | "na"), _) => return Ok(None),
                _ => {}
            }
        }
        let Some(first) = entries.peek().copied() else {
            bail!(Place, "the file lists no cell; write one ROW,COL to a line");
        };
        if !has_header && !is_point(&first) {
            let has_comma = first.text.contains(',');
            let is_map_shaped = self.sheet.cols == 2 && entries.clone().count() == self.sheet.rows;
            // "3 4" above rows of another kind is a raster's size line.
            let is_list = fields(&first).count() == 2
                && (has_comma || entries.clone().all(|line| line.pair().is_some()));
            if !is_list || (is_map_shaped && !has_comma) {
                return Ok(None);
            }
            if is_map_shaped {
                bail!(
                    Ambiguous,
                    "this could be a list of cells or a raster of the map's shape; start a list with the line \"row,col\", or separate a raster's numbers with spaces"
                );
            }
        }
        let mut cells = Vec::new();
        for line in entries {
            let cell = self
                .read_entry(&line, has_header)
                .map_err(|error| error.within(format_args!("line {}", line.number)))?;
            memory::push(&mut cells, cell)?;
        }
        Ok(Some(cells))
    }

    fn read_entry(&self, line: &Line, has_header: bool) -> Result<Cell> {
        if let Some(cell) = listed_cell(line, has_header) {
            return self.on_map(cell);
        }
        match line.text.trim_start().parse() {
            Ok(Place::Cell(cell)) => self.on_map(cell),
            Ok(Place::Xy(x, y)) => self.cell_of(x, y),
            _ => bail!(
                Place,
                "{} is not a cell; write ROW,COL with whole numbers from 0, or xy:X,Y",
                quoted(line.text)
            ),
        }
    }
}

/// A row of a printed field may also start with "#", but holds no letters.
fn is_comment(line: &Line) -> bool {
    line.text.trim_start().starts_with('#') && line.text.contains(char::is_alphabetic)
}

fn is_point(line: &Line) -> bool {
    line.text.trim_start().starts_with("xy:")
}

fn fields<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
    line.text
        .split([',', ';', ' ', '\t', '"'])
        .filter(|field| !field.is_empty())
}

/// Under a header, other columns may follow the row and the column, as in a saved route.
fn listed_cell(line: &Line, has_header: bool) -> Option<Cell> {
    let mut fields = fields(line);
    let cell = (parse_count(fields.next()?)?, parse_count(fields.next()?)?);
    (has_header || fields.next().is_none()).then_some(cell)
}
