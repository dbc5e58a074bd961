//! `Grid.fromText`: a map drawn with one character for each cell.
//!
//! The readers of gridwave-formats would add a third to the engine's module, so they are left to `load`.
//! The package's tests hold this reader against them.

use gridwave::{Cell, Edit, Grid};
use gridwave_formats::{Shape, class_of_letter, memory};

use crate::error::{Error, Result};
use crate::grid;
use crate::options::Given;
use crate::read::{notes, spellings};
use crate::reply::Reply;
use crate::value::{Call, Value, each};

/// The letters of starts, goals and fires.
const MARKERS: [&str; 3] = ["SsJj", "GgEe", "Ff"];

struct Drawing {
    cols: usize,
    cells: Vec<char>,
    is_moving_ai: bool,
}

/// The map, and its markers.
pub fn read(call: &Call) -> Result<(Grid, Reply)> {
    let (text, mut options) = (call.argument(0).text("text")?, Given::at(call, 1)?);
    let walls = options.read("wall", characters)?.unwrap_or_default();
    let solids = options.read("solid", characters)?.unwrap_or_default();
    let layers = options.read("layers", Value::size)?;
    let drawing = Drawing::new(text, layers.is_some())?;
    drawing.refuse_table(!walls.is_empty())?;
    let (own_walls, floors, markers) = match drawing.is_moving_ai {
        true => ("@OTW", ".GS", [""; 3]),
        false => ("#█", ". ", MARKERS),
    };
    let is_wall = |c: char| own_walls.contains(c) || walls.contains(&c) || solids.contains(&c);
    let open = each(&drawing.cells, |&c| Ok(u8::from(!is_wall(c))))?;
    let mut grid = Grid::from_bytes(open.len() / drawing.cols, drawing.cols, &open)?;
    grid.edit(
        drawing
            .find(|c| solids.contains(&c))
            .map(|cell| (cell, Edit::Solid)),
    )?;
    grid.set_classes(drawing.cells.iter().map(|&c| class_of_letter(c)))?;
    layers.map_or(Ok(()), |count| grid.set_layers(count))?;
    grid::arrange(&mut grid, &mut options)?;
    options.finish()?;

    let marked = each(&markers, |letters| {
        Ok(memory::collect(
            drawing.find(|c| letters.contains(c) && !is_wall(c)),
        )?)
    })?;
    let is_marker = |c| markers.iter().any(|letters| letters.contains(c));
    let stray = drawing
        .find(|c| !is_wall(c) && !floors.contains(c) && !is_marker(c))
        .next();
    if let Some(cell @ (row, col)) = stray.filter(|_| walls.is_empty() && solids.is_empty()) {
        let stray = drawing.cells[row * drawing.cols + col];
        let cell = Shape::of(&grid).position(cell);
        let complaint = format_args!(
            "must name each character that is a wall, or just #, since '{stray}' at {cell:?} could be a wall or open ground"
        );
        return Err(Error::bad_value("wall", complaint));
    }
    let notes = notes(&grid, &marked, Vec::new())?;
    Ok((grid, notes))
}

fn characters(values: &Value, name: &str) -> Result<Vec<char>> {
    each(&spellings(values, name)?, |text| {
        let complaint = |_| Error::bad_value(name, "takes one character for each kind of wall");
        text.parse().map_err(complaint)
    })
}

fn refusal(cause: impl std::fmt::Display) -> Error {
    let advice = "it takes one character for each cell, and load() reads other formats";
    Error::bad_value("text", format_args!("{cause}; {advice}"))
}

/// Drops the spaces that all rows start with, on a map that draws its ground as dots.
fn unindent(rows: &mut [&str]) -> Result<()> {
    let indents = rows
        .iter()
        .map(|row| row.len() - row.trim_start_matches(' ').len());
    let indent = indents.min().unwrap_or(0);
    if indent > 0 && rows.iter().any(|row| row.contains('.')) {
        rows.iter_mut().for_each(|row| *row = &row[indent..]);
        if rows.iter().any(|row| row.trim_ascii_end().contains(' ')) {
            return Err(refusal("has spaces that could be an indent or open cells"));
        }
    }
    Ok(())
}

impl Drawing {
    /// Blank lines may part the layers of a stack.
    fn new(text: &str, is_stack: bool) -> Result<Drawing> {
        let all = text.trim_start_matches('\u{feff}').lines();
        let mut lines = memory::collect(all.skip_while(|line| line.trim_ascii_end().is_empty()))?;
        while lines
            .pop_if(|line| line.trim_ascii_end().is_empty())
            .is_some()
        {}
        lines.retain(|line| !(is_stack && line.trim_ascii_end().is_empty()));
        lines.drain(..usize::from(lines.first().is_some_and(|line| line.starts_with("type "))));
        let is_moving_ai = lines.len() > 2 && lines[0].starts_with("height ") && lines[2] == "map";
        let (header, rows) = lines.split_at_mut(if is_moving_ai { 3 } else { 0 });
        unindent(rows)?;
        let width = |row: &&str| row.trim_ascii_end().chars().count();
        let cols = rows.iter().map(width).max().unwrap_or(0);
        if cols == 0 {
            return Err(refusal("has no cells"));
        }
        // Editors add and trim spaces at the ends of lines, so those count only within the widest row.
        let has_spaces = |row: &&str| {
            row.trim_ascii_end().contains(' ') || row.ends_with(' ') && row.chars().count() == cols
        };
        let uneven = rows.iter().position(|row| width(row) != width(&rows[0]));
        if let Some(row) = uneven.filter(|_| !rows.iter().any(has_spaces)) {
            let cols = width(&rows[0]);
            return Err(refusal(format_args!(
                "has {cols} cells in row 0, but not in row {row}"
            )));
        }
        let size = [format!("height {}", rows.len()), format!("width {cols}")];
        if is_moving_ai && header[..2] != size {
            return Err(refusal(format_args!(
                "has {} and {}, unlike its header",
                size[0], size[1]
            )));
        }
        let mut cells = memory::with_capacity(rows.len().saturating_mul(cols))?;
        for (done, row) in (1..).zip(rows) {
            cells.extend(row.trim_ascii_end().chars());
            cells.resize(done * cols, ' ');
        }
        Ok(Drawing {
            cols,
            cells,
            is_moving_ai,
        })
    }

    /// Joined digits are a drawing, once their wall is named. Other numbers are not.
    fn refuse_table(&self, names_walls: bool) -> Result<()> {
        let has = |characters: &str| self.cells.iter().any(|&c| characters.contains(c));
        let has_numbers = has("0123456789") && !has("#█") && (!names_walls || has(" "));
        let first = &self.cells[..self.cols];
        let is_spaced = |word: &[char]| word[0].is_ascii_digit() && word[1] == ' ';
        let has_header = first.windows(2).any(is_spaced) && !first.contains(&'#');
        match has_numbers || has_header || has(",;\t\r") {
            true => Err(refusal("looks like a table")),
            false => Ok(()),
        }
    }

    fn find(&self, wanted: impl Fn(char) -> bool) -> impl Iterator<Item = Cell> {
        let found = (0..self.cells.len()).filter(move |&index| wanted(self.cells[index]));
        found.map(|index| (index / self.cols, index % self.cols))
    }
}
