//! Text files that list cells.

use gridwave::Cell;

use crate::error::{bail, quoted};
use crate::text::{Line, Lines, parse_count, parse_number};
use crate::{Located, Map, Place, Position, Result, memory};

/// The cells that a text lists, or nothing if it is not a list.
pub(crate) fn read_list(lines: Lines, map: &Map) -> Result<Option<Located>> {
    let mut entries = lines
        .filter(|line| fields(line).next().is_some() && !is_comment(line))
        .map(without_remark)
        .peekable();
    let (shape, form) = (map.shape(), map.shape().form());
    // If there is a header, this is how many of a line's first fields give the cell.
    let mut headed = None;
    while let Some(title) = entries.next_if(|line| headed.is_none() && is_title(line)) {
        let names = fields(&title).take(3).map(str::to_ascii_lowercase);
        let names: Vec<_> = names.collect();
        match names.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["row", "col" | "column", ..] => headed = Some(2),
            ["layer", "row", "col" | "column"] => headed = Some(3),
            ["ncols" | "nrows" | "p2" | "voxel", ..] => return Ok(None),
            [_, second, third] if shape.layers.is_some() && is_out_of_order(second, third) => {
                bail!(Ambiguous, line: title.number, "line {line}: the header {} is in another order; list cells as {form}", quoted(title.text))
            }
            [first, second, ..] => check_title(&title, Some((first, second)), map)?,
            _ => check_title(&title, None, map)?,
        }
    }
    let Some(first) = entries.peek().copied() else {
        bail!(Place, "the file lists no cell; write one {form} to a line");
    };
    if headed.is_none() && !is_point(&first) {
        let (width, has_comma) = (fields(&first).count(), first.text.contains(','));
        let is_map_shaped = shape.cols == width && entries.clone().count() == shape.all_rows();
        // If the other lines have another width, two numbers on the first are a raster's size, not a cell.
        let is_list = (2..=shape.axes().len()).contains(&width)
            && (has_comma || entries.clone().all(|line| fields(&line).count() == width));
        if !is_list || (is_map_shaped && (!has_comma || width < shape.axes().len())) {
            return Ok(None);
        }
        if is_map_shaped {
            bail!(
                Ambiguous,
                "this could be a list of cells or a raster of the map's shape; start a list with the line \"{}\", or separate a raster's numbers with spaces",
                form.to_lowercase()
            );
        }
    }
    let mut list = Located::default();
    for line in entries {
        let cell = read_entry(&line, headed, map).map_err(|error| error.in_line(line.number))?;
        memory::push(&mut list.cells, cell)?;
        memory::push(&mut list.lines, line.number)?;
    }
    Ok(Some(list))
}

/// Refuses a title that can't safely be skipped. `names` are its first two fields.
fn check_title(title: &Line, names: Option<(&str, &str)>, map: &Map) -> Result<()> {
    let form = map.shape().form();
    if names.is_some_and(|(first, second)| puts_column_first(first, second)) {
        bail!(Ambiguous, line: title.number, "line {line}: the header {} doesn't put the row first; list cells as {form}, or points as xy:X,Y", quoted(title.text));
    }
    if holds_place(title, map) {
        bail!(Ambiguous, line: title.number, "line {line}: {} could be a title or a place; list only {form} or xy:X,Y, and start a title with \"# \"", quoted(title.text));
    }
    Ok(())
}

fn read_entry(line: &Line, headed: Option<usize>, map: &Map) -> Result<Cell> {
    if is_point(line)
        && let Place::Xy(x, y) = line.text.trim_start().parse()?
    {
        return map.cell_of(x, y);
    }
    // NumPy writes whole numbers as 1.0e+00.
    let index = |field| {
        let number = parse_number(field).filter(|number| *number >= 0.0 && number.fract() == 0.0);
        number.map(|number| number as usize)
    };
    // Under a header other columns may follow, as in a saved route.
    let indices: Option<Vec<_>> = fields(line).take(headed.unwrap_or(4)).map(index).collect();
    let has_gap = line.text.trim_start().starts_with([',', ';']) || line.text.contains(",,");
    let most = headed.unwrap_or(map.shape().axes().len());
    match indices.as_deref().and_then(Position::new) {
        Some(position) if !has_gap && position.len() <= most => map.shape().cell(position),
        _ => bail!(
            Place,
            "{} is not a cell; write {} with whole numbers from 0, or xy:X,Y",
            quoted(line.text),
            map.shape().form()
        ),
    }
}

fn fields<'a>(line: &Line<'a>) -> impl Iterator<Item = &'a str> {
    line.text
        .split([',', ';', ' ', '\t', '"', '(', ')', '[', ']'])
        .filter(|field| !field.is_empty())
}

fn is_point(line: &Line) -> bool {
    let start = line.text.trim_start().get(..3);
    start.is_some_and(|start| start.eq_ignore_ascii_case("xy:"))
}

/// Whether the last two of three names can't be those of the row and the column.
fn is_out_of_order(second: &str, third: &str) -> bool {
    let is_layer = |name| ["layer", "floor", "level", "z"].contains(&name);
    puts_column_first(second, third) || is_layer(second) || is_layer(third)
}

/// Whether two names in lower case head columns of x and y, such as "x_px,y_px" or "lon,lat".
fn puts_column_first(first: &str, second: &str) -> bool {
    let has = |name: &str, parts: &[&str]| {
        name.split(|c: char| !c.is_alphabetic())
            .any(|part| parts.contains(&part))
    };
    let across = [
        "x",
        "c",
        "col",
        "column",
        "lon",
        "lng",
        "long",
        "longitude",
        "easting",
    ];
    let down = ["y", "r", "row", "lat", "latitude", "northing"];
    has(first, &across) && has(second, &down)
}

/// Whether a line that starts with a word could still name cells, as "border", "G" or "door 3 4" do.
fn holds_place(line: &Line, map: &Map) -> bool {
    let names_cells = match line.text.trim_start().parse() {
        Ok(place @ (Place::Border | Place::Value(_))) => map.resolve(&place).is_ok(),
        _ => false,
    };
    let numbers_at_end = fields(line).fold(0, |run, field| match parse_count(field) {
        Some(_) => run + 1,
        None => 0,
    });
    names_cells || (2..=map.shape().axes().len()).contains(&numbers_at_end)
}

/// Drops the remark from "3,4 # door". A "#" with no word after it is a wall of a printed field.
fn without_remark(line: Line) -> Line {
    match line.text.split_once(" #") {
        Some((text, remark)) if remark.split(' ').any(is_word) => Line {
            text: text.trim_end(),
            ..line
        },
        _ => line,
    }
}

/// Whether a line could be an entry or a raster's row with a mistake in it, such as "#REF!,4".
fn ends_like_data(line: &Line) -> bool {
    line.text
        .rsplit_once([',', ';'])
        .is_some_and(|(_, last)| parse_number(last).is_some())
}

/// Whether a text has letters and is not a number, as "inf" and "1e3" are.
fn is_word(text: &str) -> bool {
    text.contains(char::is_alphabetic) && parse_number(text).is_none()
}

/// A comment starts with "#" and has words. A row of a printed field may start with "#" too, but has none.
fn is_comment(line: &Line) -> bool {
    let text = line.text.trim_start();
    text.starts_with('#')
        && text.split(['#', ' ']).any(is_word)
        && (text.starts_with("# ") || !ends_like_data(line))
}

fn is_title(line: &Line) -> bool {
    let starts_with_word = fields(line).next().is_some_and(|field| {
        field.starts_with(char::is_alphabetic) && parse_number(field).is_none()
    });
    starts_with_word && !is_point(line) && !ends_like_data(line)
}
