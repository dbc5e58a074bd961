//! `gridwave egress`

use std::io::Write;
use std::path::PathBuf;

use gridwave_app::text::counted;
use gridwave_app::{EgressAnswer, EgressRequest, Role, UNWATCHED};
use gridwave_formats::Place;

use super::{PLACES, Verdict};
use crate::error::Result;
use crate::files::{Explain, Files, print_plan};
use crate::flags::Flags;
use crate::outputs::{CHECKS, Outputs};
use crate::people::Occupants;
use crate::progress::ProgressBar;
use crate::terminal::{self, Out, Screen};
use crate::{load, values};
use gridwave_app::options::scope::EGRESS;

/// More exits than this would push the verdict off the screen.
const MOST_EXITS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  gridwave egress building.yaml --max-travel 45 --people 300 -o report.html
  gridwave egress building.yaml --people 300 -o crowd.gif --waits waits.png --tracks tracks.txt
  gridwave egress plan.png --cell-size 0.05 --min-wall 0.12 --exit line:40,10:40,28 -o plan-checked.png
  gridwave egress building.yaml --max-travel 45 --block line:0,40,10:0,40,28

Lengths are metres. People walk to the nearest exit, slow down in a crowd, and queue at every
door and stair. The model certifies no building. The paper around the building is not counted,
unless --outside is none.

-o writes a report as .html, a picture as .png, the crowd's animation as .gif, or every cell's
distance as .npy .csv .txt .asc .tif or .geojson. With --max-travel, the status is 1 if a way
out is longer, or if a room has none.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The plan's file or a building file, or - for standard input
    #[arg(value_name = "PLAN")]
    map: PathBuf,

    /// A way out, from wall to wall (repeatable) [default: the building's exits, or G and E]
    #[arg(long = "exit", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    exits: Vec<Place>,

    #[command(flatten)]
    occupants: Occupants,

    #[command(flatten)]
    flags: Flags<EGRESS>,

    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    explain: Explain,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let mut options = args.flags.options()?;
    let mut outputs = Outputs::plan(&args.files, &options, CHECKS, &args.map)?;
    let bar = ProgressBar::default();
    let mut reading = args
        .files
        .reading(&options, args.exits.iter().chain(args.flags.places()))?;
    // The check refuses `--walk` by name, which it can only once the plan is read as one.
    reading.heights = false;
    // A door is as wide as it is drawn, however wide the walker is.
    let mut locator = load::read_map(&args.map, &reading, &options.without_width(), &bar)?;
    args.flags.locate(&mut locator, &mut options)?;
    let request = EgressRequest {
        exits: locator.at_least_one(Role::EXIT, &args.exits)?,
        people: args.occupants.population(&mut locator)?,
        map: locator.basemap(),
        options,
    };
    args.occupants
        .claim(&mut outputs, request.people.as_ref())?;
    outputs.check_against(&request.map)?;

    if args.explain.explain {
        bar.finish();
        return print_plan(
            request
                .with_query(UNWATCHED, |query| query.plan())
                .map_err(|error| locator.explain(error))?,
        );
    }
    bar.stage(match request.people {
        Some(_) => "Moving the crowd",
        None => "Searching",
    });
    let check = request.with_query(&|done| bar.share(done), |query| query.run());
    let check = check.map_err(|error| locator.explain(error))?;
    let answer = EgressAnswer {
        request: &request,
        check: &check,
    };
    outputs.save("-o", &answer, &bar)?;
    args.occupants.save(&outputs, &answer, &bar)?;
    bar.finish();

    match args.files.json {
        true => terminal::print_json(&answer)?,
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
    match args.files.outputs.is_empty() {
        true => screen.write_picture(out, answer),
        false => Ok(()),
    }
}
