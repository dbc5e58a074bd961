//! What `--schedule` takes: a place with its times, a file of those, or a route to keep clear of.

use std::path::{Path, PathBuf};

use gridwave_app::options::Row;
use gridwave_app::{Entry, Locator, Spots, Timetable};
use gridwave_formats::{Encoding, Place, Position, decode_text, escaped, memory, read_file};
use serde_json::Value;

use crate::error::{Error, Result, bail};
use crate::values;

const FORM: &str =
    "write PLACE=START..END, as in 3,4=0..5; leave out END for ever, or add /PERIOD to repeat it";

#[derive(Clone)]
pub struct Booking {
    file: Option<PathBuf>,
    blocks: Vec<Block>,
    route: Option<Entry>,
}

#[derive(Clone)]
struct Block {
    place: Place,
    start: f64,
    end: f64,
    every: Option<f64>,
    /// What a message calls it.
    name: String,
}

impl Booking {
    pub fn parse(text: &str) -> Result<Booking> {
        let (file, route, path) = (None, None, Path::new(text));
        if text.contains('=') && !path.exists() {
            let blocks = vec![Block::parse(text, escaped(text).to_string())?];
            return Ok(Booking {
                file,
                blocks,
                route,
            });
        }
        let bytes = read_file(path)
            .map_err(|error| Error::new(format!("{}. Or {FORM}", Error::from(error))))?;
        let (text, file) = (decode_text(&bytes, Encoding::default())?, Some(path.into()));
        if text.trim_start().starts_with('{') {
            let (blocks, route) = (Vec::new(), Some(reserved(&text)?));
            return Ok(Booking {
                file,
                blocks,
                route,
            });
        }
        // A command that failed leaves such a file, and a route that ignored it could collide.
        if text.trim().is_empty() {
            bail!("the file is empty; if nothing is ever shut, leave the flag out");
        }
        let mut blocks = Vec::new();
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            if !(line.is_empty() || line == "#" || line.starts_with("# ")) {
                let name = format!("{}, line {number}", escaped(path.display()));
                let block = Block::parse(line, name)
                    .map_err(|error| error.within(format_args!("line {number}")));
                memory::push(&mut blocks, block?)?;
            }
        }
        Ok(Booking {
            file,
            blocks,
            route,
        })
    }

    pub fn places(&self) -> Vec<&Place> {
        self.blocks.iter().map(|block| &block.place).collect()
    }

    pub fn add_to(
        &self,
        timetable: &mut Timetable,
        row: &Row,
        locator: &mut Locator,
    ) -> Result<()> {
        let under = |name: &dyn std::fmt::Display, error| {
            Error::from(error).within(format_args!("--schedule {name}"))
        };
        let shape = locator.map.shape();
        for &Block {
            ref place,
            start,
            end,
            every,
            ref name,
        } in &self.blocks
        {
            let cells = locator.for_option(row, place)?.into_iter();
            let spots = Spots::Listed(memory::collect(cells.map(|cell| shape.position(cell)))?);
            let added = timetable.add(vec![Entry::Block {
                spots,
                start,
                end,
                every,
            }]);
            added.map_err(|error| under(name, error))?;
        }
        if let Some(path) = &self.file {
            let added = timetable.add(Vec::from_iter(self.route.clone()));
            added.map_err(|error| under(&escaped(path.display()), error))?;
            locator.file.inputs.push(path.clone());
        }
        Ok(())
    }
}

impl Block {
    fn parse(text: &str, name: String) -> Result<Block> {
        let Some((place, times)) = text.rsplit_once('=') else {
            bail!("{FORM}");
        };
        let (span, every) = times
            .split_once('/')
            .map_or((times, None), |(span, every)| (span, Some(every)));
        // Three dots could end the first number, or begin the second.
        let Some((start, end)) = span.split_once("..").filter(|_| !span.contains("...")) else {
            bail!("{FORM}");
        };
        let time = |text: &str| values::number(text).map_err(|_| Error::new(FORM));
        Ok(Block {
            place: values::parsed(place.trim())?,
            start: time(start)?,
            end: if end.trim().is_empty() {
                f64::INFINITY
            } else {
                time(end)?
            },
            every: every.map(time).transpose()?,
            name,
        })
    }
}

/// The route in what `route --json` or `escape --json` printed.
fn reserved(text: &str) -> Result<Entry> {
    let advice = "it must hold what gridwave route --json prints for a route that was found";
    let json: Value =
        serde_json::from_str(text).map_err(|error| Error::new(format!("{error}; {advice}")))?;
    let position = |cell: &Value| {
        let indices = cell
            .as_array()?
            .iter()
            .map(|index| index.as_u64()?.try_into().ok());
        Position::new(&indices.collect::<Option<Vec<usize>>>()?)
    };
    let entry = || {
        let cells = json["route"]
            .as_array()
            .filter(|cells| !cells.is_empty())?
            .iter()
            .map(position);
        let times = json["times"].as_array()?.iter().map(Value::as_f64);
        Some(Entry::Route(
            cells.collect::<Option<_>>()?,
            times.collect::<Option<_>>()?,
        ))
    };
    entry().ok_or_else(|| Error::new(format!("it has no route with times; {advice}")))
}
