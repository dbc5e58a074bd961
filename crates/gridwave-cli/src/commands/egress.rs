//! `gridwave egress`

use std::io::Write;
use std::path::PathBuf;

use gridwave::Moves;
use gridwave_app::options::SEALED;
use gridwave_app::text::counted;
use gridwave_app::{EgressAnswer, EgressRequest, Role, SearchOptions};
use gridwave_formats::Place;

use super::{PLACES, Verdict};
use crate::error::Result;
use crate::options::{MapOptions, Snap};
use crate::outputs::{CHECKS, Outputs};
use crate::people::Occupants;
use crate::progress::ProgressBar;
use crate::terminal::{self, Out, Screen};
use crate::{load, values};

/// More exits than this would push the verdict off the screen.
const MOST_EXITS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  gridwave egress building.yaml --max-travel 45 --people 300 -o report.html
  gridwave egress plan.png --cell-size 0.05 --min-wall 0.12 --exit line:40,10:40,28 -o plan-checked.png
  gridwave egress building.yaml --max-travel 45 --block line:0,40,10:0,40,28

Lengths are metres. Everyone leaves at once, walks to the nearest exit, and queues there. Inner
doors and stairs have no queue, and the model certifies no building. The paper around the
building is not counted, unless --outside is none.

-o writes a report as .html, a picture as .png, or every cell's distance as .npy .csv .txt
.asc .tif or .geojson. With --max-travel, the status is 1 if a way out is longer, or if a
room has none.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The plan's file or a building file, or - for standard input
    #[arg(value_name = "PLAN")]
    map: PathBuf,

    /// A way out, from wall to wall (repeatable) [default: the building's exits, or G and E]
    #[arg(long = "exit", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    exits: Vec<Place>,

    /// Fail if a way out is longer than so many metres
    #[arg(long, value_name = "L", value_parser = values::non_negative, allow_hyphen_values = true)]
    max_travel: Option<f64>,

    /// Whether a room that is drawn with no way out fails, or is taken for a shaft [default: fail]
    #[arg(long, value_name = "RULE", value_parser = values::word(SEALED))]
    sealed: Option<bool>,

    #[command(flatten)]
    occupants: Occupants,

    /// The walking speed, in metres a second [default: 1.19]
    #[arg(long, value_name = "V", value_parser = values::positive, allow_hyphen_values = true)]
    speed: Option<f64>,

    /// The people who pass each metre of an exit in a second [default: 1.3]
    #[arg(long, value_name = "F", value_parser = values::positive, allow_hyphen_values = true)]
    flow: Option<f64>,

    /// When everyone leaves, in seconds [default: 0]
    #[arg(long, value_name = "T", value_parser = values::non_negative, allow_hyphen_values = true)]
    delay: Option<f64>,

    #[command(flatten)]
    snap: Snap,

    #[command(flatten)]
    options: MapOptions,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let options = args.snap.add_to(args.options.search_or(Some(Moves::ANY))?);
    let mut outputs = Outputs::plan(&args.options, CHECKS, &args.map)?;
    let bar = ProgressBar::default();
    let mut reading = args.options.reading(&[], &args.exits)?;
    // The check refuses `--walk` by name, which it can only once the plan is read as one.
    reading.heights = false;
    // A door is as wide as it is drawn, however wide the walker is.
    let thin = SearchOptions {
        clearance: None,
        size: None,
        ..options
    };
    let mut locator = load::read_map(&args.map, &reading, &thin, &bar)?;
    let request = EgressRequest {
        exits: locator.at_least_one(Role::EXIT, &args.exits)?,
        people: args.occupants.population(&mut locator)?,
        map: locator.basemap(),
        options,
        outside: args.occupants.outside,
        max_travel: args.max_travel,
        min_gap: args.occupants.min_gap,
        ignore_sealed: args.sealed,
        speed: args.speed,
        flow: args.flow,
        delay: args.delay,
    };
    outputs.check_against(&request.map)?;

    bar.stage("Searching");
    let check = request.run(&|done| bar.share(done));
    let check = check.map_err(|error| locator.explain(error))?;
    let answer = EgressAnswer {
        request: &request,
        check: &check,
    };
    outputs.save("-o", &answer, &bar)?;
    bar.finish();

    match args.options.json {
        true => terminal::print_json(&answer.report())?,
        false => terminal::print(|out| write_answer(out, args, &answer))?,
    }
    Ok(check.passed().unwrap_or(true).into())
}

fn write_answer(out: &mut Out, args: &Args, answer: &EgressAnswer) -> Result<()> {
    let mut lines = answer.findings();
    lines.extend(answer.exit_lines().take(MOST_EXITS));
    let more = answer.check.exits().len().saturating_sub(MOST_EXITS);
    lines.extend((more > 0).then(|| format!("--json lists {} more", counted(more, "exit"))));
    let screen = Screen::detect().below(lines.len());
    match answer.check.passed() {
        Some(passed) => screen.write_verdict(out, passed.into(), &lines[0])?,
        None => writeln!(out, "{}", lines[0])?,
    }
    writeln!(out, "{}", lines[1..].join("\n"))?;
    match args.options.outputs.is_empty() {
        true => screen.write_picture(out, answer),
        false => Ok(()),
    }
}
