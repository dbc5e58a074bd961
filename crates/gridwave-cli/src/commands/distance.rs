//! `gridwave distance`

use std::io::Write;
use std::path::PathBuf;

use anstyle::{Ansi256Color, Style};
use gridwave::{Cell, Distance, Field, Travel};
use gridwave_io::{Layer, Marker, Source};
use gridwave_picture::Picture;
use serde::Serialize;

use super::{PLACES, Verdict};
use crate::error::{Result, bail};
use crate::json::{self, Number};
use crate::load::{Loaded, Role};
use crate::options::{MapOptions, MoveCount, with_rules};
use crate::outputs::{Outputs, RASTERS, RASTERS_AND_PICTURES};
use crate::progress::Progress;
use crate::terminal::{self, Out, Screen, counted, rounded};
use crate::values;

const EXAMPLES: &str = "\
Examples:
  gridwave distance level.txt
  gridwave distance table.csv --wall 0 --to 2 -o field.npy -o field.png
  gridwave distance cost.tif --from @towns.txt --moves 8 -o cost.asc --nearest town.asc
  gridwave distance level.txt --to 1,1 --to 3,4=-10 --limit 20 --json

It prints the field, with # for a wall and - for a cell that isn't reached.
-o writes it as .npy .csv .txt .asc or .tif, or draws it as .png or .gif.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    /// Measure the way to this source; PLACE=START gives it a start value (repeatable) [default: G and E]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Source>, allow_hyphen_values = true)]
    to: Vec<Source>,

    /// Measure the way from this source instead (repeatable)
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Source>, allow_hyphen_values = true, conflicts_with = "to")]
    from: Vec<Source>,

    /// Stop at this distance; cells past it are unreached
    #[arg(long, value_name = "D", value_parser = values::number, allow_hyphen_values = true)]
    limit: Option<f64>,

    /// Write the number of each cell's nearest source, from 0 in the order given
    #[arg(long, value_name = "FILE")]
    nearest: Option<PathBuf>,

    /// Write each cell's next move: (d_row, d_col) in .npy, and D8 codes in other formats
    #[arg(long, value_name = "FILE")]
    directions: Option<PathBuf>,

    #[command(flatten)]
    options: MapOptions,
}

#[derive(Serialize)]
struct Report {
    rows: usize,
    cols: usize,
    reached: usize,
    unreached: usize,
    max: Option<Number>,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let rules = args.options.rules(MoveCount::Four)?;
    let (given, flag, travel) = match args.from.as_slice() {
        [] => (&args.to, "--to", Travel::To),
        _ => (&args.from, "--from", Travel::From),
    };
    if args.limit.is_some_and(|limit| limit < 0.0) && given.iter().all(|source| source.start >= 0.0)
    {
        bail!(
            "--limit is negative, so no cell could be reached; make it 0 or more, or give a source a negative start value"
        );
    }
    let mut outputs = Outputs::plan(&args.options.outputs, RASTERS_AND_PICTURES, &args.map)?;
    for (flag, path) in [
        ("--nearest", &args.nearest),
        ("--directions", &args.directions),
    ] {
        path.as_ref()
            .map(|path| outputs.claim(flag, path, RASTERS))
            .transpose()?;
    }

    let progress = Progress::default();
    let role = Role {
        noun: "source",
        flag,
        marker: Marker::Goal,
    };
    let mut reading = args.options.reading();
    reading.markers = role.values(
        &given
            .iter()
            .map(|source| source.place.clone())
            .collect::<Vec<_>>(),
    );
    let mut loaded = Loaded::read(&args.map, &reading, rules.clearance, &progress)?;
    let sources = Sources::locate(&mut loaded, role, given)?;
    outputs.protect(&loaded.inputs)?;

    progress.measured_stage("Searching");
    let on_progress = |done| progress.share(done);
    let mut query = with_rules!(Distance::new(loaded.grid()), rules)
        .travel(travel)
        .progress(&on_progress);
    for (cells, start) in sources.groups() {
        query = query.sources_with_starts(cells.iter().map(|&cell| (cell, start)));
    }
    if let Some(limit) = args.limit {
        query = query.limit(limit);
    }
    let field = query.run().map_err(|error| loaded.explain(error))?;

    let in_steps = query.gives_integers() && sources.groups().all(|(_, start)| start == 0.0);
    let unit = loaded.unit().unwrap_or(if in_steps { "steps" } else { "" });
    let picture = || {
        loaded
            .frame(Picture::field(loaded.grid(), field.values()))
            .sources(&sources.cells)
            .unit(unit)
    };
    progress.stage("Writing");
    let save = |layer: Layer, path| loaded.save(&layer, path, &outputs.inputs);
    for file in &outputs.files {
        match file.format.is_picture() {
            true => outputs.save_picture(file, &picture().title(&Report::of(&field).summary()))?,
            false => save(Layer::field(&field), &file.path)?,
        }
    }
    if let Some(path) = &args.nearest {
        save(Layer::nearest(&field)?, path)?;
    }
    if let Some(path) = &args.directions {
        save(Layer::directions(&field)?, path)?;
    }
    progress.finish();

    if args.options.json {
        json::print(&Report::of(&field))?;
    } else if outputs.is_empty() {
        terminal::print(|out| write_field(out, &field, &picture()))?;
    } else {
        terminal::print(|out| Ok(writeln!(out, "{}", Report::of(&field).summary())?))?;
    }
    Ok(Verdict::Yes)
}

/// The sources, in the order that numbers them.
struct Sources {
    cells: Vec<Cell>,
    /// For each place: its range of `cells`, and their start value.
    places: Vec<(std::ops::Range<usize>, f64)>,
}

impl Sources {
    fn locate(loaded: &mut Loaded, role: Role, given: &[Source]) -> Result<Self> {
        if given.is_empty() {
            let cells = loaded.at_least_one(role, &[])?;
            return Ok(Sources {
                places: vec![(0..cells.len(), 0.0)],
                cells,
            });
        }
        let (mut cells, mut places) = (Vec::new(), Vec::new());
        for source in given {
            let more = loaded.locate(role, &source.place)?;
            places.push((cells.len()..cells.len() + more.len(), source.start));
            cells.try_reserve(more.len())?;
            cells.extend(more);
        }
        Ok(Sources { cells, places })
    }

    fn groups(&self) -> impl Iterator<Item = (&[Cell], f64)> {
        self.places
            .iter()
            .map(|(range, start)| (&self.cells[range.clone()], *start))
    }
}

impl Report {
    fn of(field: &Field) -> Self {
        let reached = field.reached();
        Report {
            rows: field.rows(),
            cols: field.cols(),
            reached,
            unreached: field.grid().open_count() - reached,
            max: field.max().map(Number),
        }
    }

    fn summary(&self) -> String {
        let farthest = self
            .max
            .map(|max| format!(", the farthest at {}", rounded(max.0)))
            .unwrap_or_default();
        format!(
            "Reached {} of {}{farthest}",
            self.reached,
            counted(self.reached + self.unreached, "open cell")
        )
    }
}

/// Every digit for a pipe. For a terminal, a table if it fits, and else a picture.
fn write_field(out: &mut Out, field: &Field, picture: &Picture) -> Result<()> {
    let screen = Screen::detect().below(0);
    if !screen.is_terminal() {
        return Ok(Layer::field(field).print(out)?);
    }
    let (rows, cols) = (field.rows(), field.cols());
    let fits = |width: usize| screen.fits(cols * (width + 1) - 1, rows);
    if fits(1) {
        let values =
            || (0..rows * cols).filter_map(|index| field.get((index / cols, index % cols)));
        let width = values()
            .map(|value| rounded(value).len())
            .max()
            .unwrap_or(1);
        if fits(width) {
            let least = values().fold(f64::INFINITY, f64::min);
            return write_table(out, &screen, field, width, least);
        }
    }
    writeln!(out, "{}", Report::of(field).summary())?;
    Screen::detect().below(1).write_picture(out, picture)
}

fn write_table(
    out: &mut Out,
    screen: &Screen,
    field: &Field,
    width: usize,
    least: f64,
) -> Result<()> {
    let span = field.max().map_or(0.0, |max| max - least);
    for row in 0..field.rows() {
        for col in 0..field.cols() {
            let (text, style) = match field.get((row, col)) {
                Some(value) => (rounded(value), shade((value - least) / span)),
                None if field.grid().is_open((row, col)) => ("-".into(), Style::new()),
                None => ("#".into(), Style::new().dimmed()),
            };
            let (style, width) = (screen.style(style), width + usize::from(col > 0));
            write!(out, "{style}{text:>width$}{style:#}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Readable text on the pictures' scale, bright to dark for a share from 0 to 1, in 256 colours.
fn shade(share: f64) -> Style {
    const RAMP: [u8; 12] = [226, 184, 149, 113, 78, 72, 36, 30, 24, 60, 54, 53];
    const WHITE: Ansi256Color = Ansi256Color(231);
    const BLACK: Ansi256Color = Ansi256Color(16);
    let step = (share * (RAMP.len() - 1) as f64).round() as usize;
    (if step < 7 { BLACK } else { WHITE }).on(Ansi256Color(RAMP[step]))
}
