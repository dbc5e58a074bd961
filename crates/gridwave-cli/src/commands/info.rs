//! `gridwave info`

use std::io::Write;
use std::path::PathBuf;

use gridwave::Grid;
use gridwave_io::{Georef, Inspection, Marker, Summary};
use gridwave_picture::Picture;
use serde::Serialize;

use super::Verdict;
use crate::error::{Error, Result, with_flags};
use crate::json::{self, Number};
use crate::load::{Loaded, Origin};
use crate::options::{MapOptions, MoveCount};
use crate::outputs::{Outputs, PICTURES};
use crate::progress::Progress;
use crate::terminal::{self, Out, Screen, counted, harmless, rounded};

const EXAMPLES: &str = "\
Examples:
  gridwave info depot.yaml
  gridwave info depot.yaml --clearance 0.4 --moves 8 --json
  gridwave info plan.png --threshold 0.8 -o walls.png

For numbers that could be read in two ways, it lists the values.
-o draws the map as it was read, as .png or .gif.";

const MARKERS: [(Marker, &str); 3] = [
    (Marker::Start, "start"),
    (Marker::Goal, "goal"),
    (Marker::Fire, "fire"),
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    #[command(flatten)]
    options: MapOptions,
}

/// The counts are null for a map whose reading is ambiguous.
#[derive(Serialize)]
struct Report {
    format: &'static str,
    rows: usize,
    cols: usize,
    open: Option<usize>,
    walls: Option<usize>,
    cell_size: [Number; 2],
    regions: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extent: Option<[Number; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<Tally>>,
}

#[derive(Serialize)]
struct Tally {
    value: Number,
    cells: usize,
}

/// A line of the text form: a label and what it says.
type Fact = (&'static str, String);

pub fn run(args: &Args) -> Result<Verdict> {
    let rules = args.options.rules(MoveCount::Four)?;
    let mut outputs = Outputs::plan(&args.options.outputs, PICTURES, &args.map)?;
    let mut reading = args.options.reading();
    reading.markers = MARKERS
        .iter()
        .flat_map(|(marker, _)| marker.values())
        .collect();

    let origin = Origin::open(&args.map)?;
    let progress = Progress::default();
    progress.stage("Reading");
    let loaded = match gridwave_io::inspect(origin.input(), &reading)? {
        Inspection::Map(map) => Loaded::new(map, &args.map, rules.clearance, &progress)?,
        Inspection::Ambiguous(summary) if outputs.is_empty() => {
            summary
                .warnings
                .iter()
                .for_each(|warning| progress.warn(warning));
            progress.finish();
            return describe_ambiguous(&summary, args.options.json).map(|()| Verdict::Yes);
        }
        Inspection::Ambiguous(summary) => return Err(Error::new(with_flags(&summary.reason))),
    };
    drop(origin);
    outputs.protect(&loaded.inputs)?;

    progress.stage("Counting regions");
    let grid = &loaded.seen;
    let (open, regions) = (grid.open_count(), grid.regions(rules.moves)?);
    let walls = grid.rows() * grid.cols() - open;
    let report = Report {
        open: Some(open),
        walls: Some(walls),
        regions: Some(regions),
        ..Report::outline(
            loaded.map.format().name(),
            (grid.rows(), grid.cols()),
            grid.cell_size(),
            loaded.map.georef(),
        )
    };
    let picture = loaded.frame(Picture::map(loaded.grid()));
    for file in &outputs.files {
        outputs.save_picture(file, &picture)?;
    }
    progress.finish();
    if args.options.json {
        return json::print(&report).map(|()| Verdict::Yes);
    }

    let mut facts = report.facts();
    let moves = if rules.move_count == MoveCount::Four {
        4
    } else {
        8
    };
    facts.extend([
        ("open", open.to_string()),
        ("walls", walls.to_string()),
        ("regions", format!("{regions}, with {moves} moves")),
    ]);
    facts.extend(cost_range(grid).map(|range| ("costs", span(range))));
    for (marker, label) in MARKERS {
        match loaded.map.marked(marker).as_slice() {
            [] => {}
            [cell] => facts.push((label, format!("{cell:?}"))),
            [first, rest @ ..] => facts.push((label, format!("{first:?} and {} more", rest.len()))),
        }
    }
    terminal::print(|out| {
        write_facts(out, &facts)?;
        if outputs.is_empty() {
            Screen::detect()
                .below(facts.len())
                .write_picture(out, &picture)
        } else {
            Ok(())
        }
    })?;
    Ok(Verdict::Yes)
}

fn describe_ambiguous(summary: &Summary, as_json: bool) -> Result<()> {
    let report = Report::outline(
        summary.format.name(),
        (summary.rows, summary.cols),
        summary.cell_size,
        summary.georef.as_ref(),
    );
    if as_json {
        terminal::report_warning(&summary.reason);
        let values = summary.values.iter().map(|&(value, cells)| Tally {
            value: Number(value),
            cells,
        });
        return json::print(&Report {
            values: Some(values.collect()),
            ..report
        });
    }
    let mut facts = report.facts();
    facts.extend(summary.range.map(|range| ("values", span(range))));
    facts.extend(
        summary
            .values
            .iter()
            .map(|&(value, cells)| ("", format!("{value} in {}", counted(cells, "cell")))),
    );
    if summary.more_values {
        facts.push(("", "and others".into()));
    }
    if summary.no_data > 0 {
        facts.push(("no data", counted(summary.no_data, "cell")));
    }
    facts.push(("to use it", harmless(&with_flags(&summary.reason))));
    terminal::print(|out| write_facts(out, &facts))
}

impl Report {
    /// What is known of a map however its values are read.
    fn outline(
        format: &'static str,
        (rows, cols): (usize, usize),
        cell_size: (f64, f64),
        georef: Option<&Georef>,
    ) -> Self {
        let (cell_size, extent) = (
            [cell_size.0, cell_size.1].map(Number),
            georef.map(|georef| georef.extent().map(Number)),
        );
        Report {
            format,
            rows,
            cols,
            open: None,
            walls: None,
            cell_size,
            regions: None,
            extent,
            values: None,
        }
    }

    fn facts(&self) -> Vec<Fact> {
        let [height, width] = self.cell_size.map(|side| rounded(side.0));
        let mut facts = vec![
            ("format", self.format.into()),
            (
                "size",
                format!(
                    "{}, {}",
                    counted(self.rows, "row"),
                    counted(self.cols, "column")
                ),
            ),
            (
                "cell size",
                if height == width {
                    height
                } else {
                    format!("{height} high, {width} wide")
                },
            ),
        ];
        if let Some([left, bottom, right, top]) = self.extent {
            facts.push((
                "extent",
                format!(
                    "x {}, y {}",
                    span((left.0, right.0)),
                    span((bottom.0, top.0))
                ),
            ));
        }
        facts
    }
}

fn span((least, most): (f64, f64)) -> String {
    format!("{} to {}", rounded(least), rounded(most))
}

fn cost_range(grid: &Grid) -> Option<(f64, f64)> {
    if !grid.has_costs() {
        return None;
    }
    let costs = (0..grid.rows())
        .flat_map(|row| (0..grid.cols()).filter_map(move |col| grid.cost((row, col))));
    costs
        .map(|cost| (cost, cost))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn write_facts(out: &mut Out, facts: &[Fact]) -> Result<()> {
    Ok(facts
        .iter()
        .try_for_each(|(label, text)| writeln!(out, "{label:<10} {text}"))?)
}
