//! CSV files of links.

use gridwave::{Cell, Link};

use super::Purpose;
use super::fields::{FieldParser, Separator, words};
use crate::error::{bail, error, quoted};
use crate::text::{Line, Lines, parse_number};
use crate::{Message, Position, Result, Shape, message};

/// The columns that mean something. A table with no header has the first five, in this order.
const NAMES: [&str; 10] = [
    "from_row",
    "from_col",
    "to_row",
    "to_col",
    "cost",
    "from_layer",
    "to_layer",
    "one_way",
    "fire",
    "width",
];

/// Hands each link to `add`, and returns the warnings.
pub fn read(
    lines: Lines,
    shape: Shape,
    mut add: impl FnMut(Link) -> Result<()>,
) -> Result<Vec<Message>> {
    let table = lines.rest();
    let mut rows = lines.filter(|line| !is_filler(line));
    let (mut columns, warnings) = match rows.clone().find(is_header) {
        Some(header) => {
            let mut titles = rows.by_ref().take_while(|line| line.number < header.number);
            if let Some(line) = titles.find(is_numbers) {
                bail!(Format, line: line.number, "line {line}: this link stands above the header; move it below");
            }
            let columns = check_other_columns(&header, rows.clone())
                .and_then(|()| Columns::named(&header, shape));
            columns.map_err(|error| error.in_line(header.number))?
        }
        None => (Columns::unnamed(rows.clone().next(), shape)?, Vec::new()),
    };
    for line in rows {
        let added = columns.link(&line, shape).and_then(&mut add);
        added.map_err(|error| error.in_line(line.number))?;
    }
    columns.numbers.check(table)?;
    Ok(warnings)
}

/// Refuses a column that we don't know, but that may say whether or which way a link can be taken.
fn check_other_columns<'a>(
    header: &Line,
    rows: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<()> {
    const DIRECTIONS: [&str; 7] = [
        "dir", "bidir", "undir", "oneway", "twoway", "both", "revers",
    ];
    const NUMBERINGS: [&str; 5] = ["", "id", "fid", "index", "name"];
    let separator = separator_of(header);
    let headings = separator.split(header.text.trim_start_matches("# "));
    let is_other = |(_, heading): &(usize, &str)| known_name(heading).is_none();
    for (column, heading) in headings.enumerate().filter(is_other).take(64) {
        let name = letters(heading).to_lowercase();
        let fields = rows
            .clone()
            .filter_map(|line| separator.split(line.text).nth(column));
        let mut fields = fields.filter(|field| !field.is_empty()).peekable();
        let is_flag = fields.peek().is_some() && fields.all(|field| truth_of(field).is_some());
        if DIRECTIONS.iter().any(|start| name.starts_with(start))
            || is_flag && !NUMBERINGS.contains(&name.as_str())
        {
            bail!(
                Ambiguous,
                "the column {} may say how a link can be taken, but only one_way and fire do; rename it, or remove it",
                quoted(heading)
            );
        }
    }
    Ok(())
}

fn truth_of(field: &str) -> Option<bool> {
    match (field.to_lowercase().as_str(), parse_number(field)) {
        ("true" | "yes" | "t" | "y", _) | (_, Some(1.0)) => Some(true),
        ("false" | "no" | "f" | "n", _) | (_, Some(0.0)) => Some(false),
        _ => None,
    }
}

fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether a line is empty or a comment. NumPy writes a header as a comment.
fn is_filler(line: &Line) -> bool {
    words(line.text).next().is_none() || (line.text.starts_with("# ") && !is_header(line))
}

fn is_numbers(line: &Line) -> bool {
    words(line.text).count() >= 5 && words(line.text).all(|word| parse_number(word).is_some())
}

fn is_header(line: &Line) -> bool {
    let names = separator_of(line).split(line.text).filter_map(known_name);
    names.count() > 1
}

fn separator_of(line: &Line) -> Separator {
    let mark = [b';', b',', b'\t']
        .into_iter()
        .find(|mark| line.text.as_bytes().contains(mark));
    mark.map_or(Separator::Blanks, Separator::Mark)
}

/// The column that a heading names, however it is spaced or capitalised.
fn known_name(heading: &str) -> Option<&'static str> {
    let heading = letters(heading).to_lowercase().replace("column", "col");
    NAMES.into_iter().find(|name| letters(name) == heading)
}

/// The columns that a map of this shape needs.
fn needed(shape: Shape) -> &'static [&'static str] {
    &NAMES[..if shape.layers.is_some() { 7 } else { 5 }]
}

struct Columns<'a> {
    names: Vec<Option<&'static str>>,
    numbers: FieldParser<'a>,
}

impl<'a> Columns<'a> {
    fn new(names: Vec<Option<&'static str>>, line: &Line) -> Self {
        let numbers = FieldParser::new(separator_of(line), Purpose::Map);
        Columns { names, numbers }
    }

    fn named(header: &Line, shape: Shape) -> Result<(Self, Vec<Message>)> {
        let text = header.text.trim_start_matches("# ");
        let (mut names, mut others) = (Vec::new(), Vec::new());
        for heading in separator_of(header).split(text) {
            match known_name(heading) {
                Some(name) if names.contains(&Some(name)) => {
                    bail!(Format, "two columns are named {name}; remove one")
                }
                None if !heading.is_empty() && others.len() < 8 => others.push(quoted(heading)),
                _ => {}
            }
            names.push(known_name(heading));
        }
        let is_missing = |name: &&&str| !names.contains(&Some(**name));
        if let Some(name) = needed(shape).iter().find(is_missing) {
            let needed = needed(shape).join(",");
            bail!(Format, "the header has no {name}; this map needs {needed}");
        }
        let warning = (!others.is_empty()).then(|| {
            let (others, known) = (others.join(", "), NAMES.join(","));
            message!("a link has no {others}, so that is ignored; its columns are {known}")
        });
        Ok((Columns::new(names, header), warning.into_iter().collect()))
    }

    fn unnamed(first: Option<Line>, shape: Shape) -> Result<Self> {
        let is_plain = |line: &Line| {
            is_numbers(line) && separator_of(line).split(line.text).count() == needed(shape).len()
        };
        match first.filter(|line| shape.layers.is_none() && is_plain(line)) {
            Some(line) => {
                let names = needed(shape).iter().copied().map(Some);
                Ok(Columns::new(names.collect(), &line))
            }
            None => bail!(
                Format,
                "no line names the columns; start the file with {}",
                needed(shape).join(",")
            ),
        }
    }

    fn link(&mut self, line: &Line<'a>, shape: Shape) -> Result<Link> {
        let fields = self.numbers.separator.split(line.text).count();
        if fields > self.names.len() {
            bail!(
                Format,
                "there are {fields} fields, but {} columns; put a field with a comma in quotes",
                self.names.len()
            );
        }
        let from = self.end(line, ["from_layer", "from_row", "from_col"], shape)?;
        let to = self.end(line, ["to_layer", "to_row", "to_col"], shape)?;
        let mut link = Link::new(from, to, self.number(line, "cost")?);
        if self.field(line, "width").is_some() {
            link = match self.number(line, "width")? {
                width @ 1e-30..=1e30 => link.width(width),
                width => bail!(Format, "width must be a number above 0, not {width}"),
            };
        }
        Ok(link
            .one_way(self.truth(line, "one_way")?.unwrap_or(false))
            .fire(self.truth(line, "fire")?.unwrap_or(true)))
    }

    /// A line's field in a column, unless either is missing or it is empty.
    fn field(&self, line: &Line<'a>, name: &str) -> Option<&'a str> {
        let index = self.names.iter().position(|&known| known == Some(name))?;
        let field = self.numbers.separator.split(line.text).nth(index);
        field.filter(|field| !field.is_empty())
    }

    fn number(&mut self, line: &Line<'a>, name: &str) -> Result<f64> {
        let field = self.field(line, name);
        let field = field.ok_or_else(|| error!(Format, "{name} is empty; write a number"))?;
        let number = self.numbers.parse(field);
        number.map_err(|_| error!(Format, "{name} must be a number, not {}", quoted(field)))
    }

    fn end(&mut self, line: &Line<'a>, [layer, row, col]: [&str; 3], shape: Shape) -> Result<Cell> {
        let has_layer = self.field(line, layer).is_some();
        let mut index = |name| match self.number(line, name)? {
            index if index >= 0.0 && index.fract() == 0.0 => Ok(index as usize),
            index => bail!(Place, "{name} must be a whole number from 0, not {index}"),
        };
        let (row, col) = (index(row)?, index(col)?);
        let layer = if has_layer { Some(index(layer)?) } else { None };
        shape.cell(match (layer, shape.layers) {
            // A flat map is its own layer 0.
            (None, _) | (Some(0), None) => Position::from((row, col)),
            (Some(layer), _) => (layer, row, col).into(),
        })
    }

    fn truth(&self, line: &Line<'a>, name: &str) -> Result<Option<bool>> {
        let Some(field) = self.field(line, name) else {
            return Ok(None);
        };
        match truth_of(field) {
            None => bail!(
                Format,
                "{name} must be true, false, 1 or 0, not {}",
                quoted(field)
            ),
            truth => Ok(truth),
        }
    }
}
