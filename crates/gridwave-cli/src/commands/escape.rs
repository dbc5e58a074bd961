//! `gridwave escape`

use std::io::Write;
use std::path::PathBuf;

use gridwave::{Cell, Crowd, Outcome};
use gridwave_app::{EscapeAnswer, EscapeRequest, Fate, Locator, Options, Role};
use gridwave_formats::{OutputFormat, Place, Source, memory};

use super::{PLACES, Verdict};
use crate::error::{Result, bail};
use crate::files::{Explain, Files, print_plan};
use crate::flags::Flags;
use crate::frames::Simulation;
use crate::outputs::{ESCAPES, Outputs};
use crate::people::Occupants;
use crate::progress::ProgressBar;
use crate::sketch::{Highlight, Sketch};
use crate::terminal::{self, Out, Screen};
use crate::{load, values};
use gridwave_app::options::scope;

const EXAMPLES: &str = "\
Examples:
  gridwave escape floor.txt
  gridwave escape floor.txt --fire-speed 0.5 --delay 10 -o escape.gif
  gridwave escape plan.png --cell-size 0.05 --fire 40,60 --exit @doors.txt --everyone -o slack.png
  gridwave escape building.yaml --fire 0,40,60=30 --hazard smoke --everyone --people 300 -o report.html
  gridwave escape valley.asc --from xy:5200,880 --arrival flood.asc --speed 1.2 --safest

The walker must be in each cell strictly before the fire. A cell's slack is how long one
may wait there and still get out, if alone. With --people, a crowd queues at every door
and stair, and whoever the fire reaches is trapped. The model certifies no building.

-o writes every cell's slack as .npy .csv .txt .asc or .tif, draws it as .png, animates the
escape as .gif, or writes a report as .html. The status is 1 if there is no escape, and always 0
with --everyone. The outside of a building file, or around a number of --people, is not counted.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    /// Where the walker starts [default: S or J]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    from: Option<Place>,

    /// Where a fire starts, at time 0 or at the TIME given (repeatable) [default: F]
    #[arg(long = "fire", value_name = "PLACE[=TIME]", value_parser = values::parsed::<Source>, allow_hyphen_values = true)]
    fires: Vec<Source>,

    /// A way out (repeatable) [default: the building's exits, G and E, or else a step off the map]
    #[arg(long = "exit", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    exits: Vec<Place>,

    #[command(flatten)]
    simulation: Simulation,

    /// Find the slack of every cell, and count who gets out; it needs no start
    #[arg(long, conflicts_with = "safest")]
    everyone: bool,

    #[command(flatten)]
    occupants: Occupants,

    /// In data files, write an infinite slack as V or -V, so that GIS statistics work
    #[arg(long, value_name = "V", value_parser = values::positive, allow_hyphen_values = true)]
    infinity: Option<f64>,

    #[command(flatten)]
    flags: Flags<{ scope::ESCAPES }>,

    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    explain: Explain,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let mut options = args.flags.options()?;
    let mut outputs = args.outputs(&options)?;
    let bar = ProgressBar::default();
    let fires = args.fires.iter().map(|fire| &fire.place);
    let reading = args.files.reading(
        &options,
        fires
            .chain(&args.from)
            .chain(&args.exits)
            .chain(args.flags.places()),
    )?;
    let mut locator = load::read_map(&args.map, &reading, &options, &bar)?;
    args.flags.locate(&mut locator, &mut options)?;
    let mut request = args.request(&mut locator, options)?;
    let found = request.find_inside(|| locator.doors(&args.exits));
    found.map_err(|error| locator.explain(error))?;
    args.occupants
        .claim(&mut outputs, request.people.as_ref())?;
    outputs.check_against(&request.map)?;

    bar.stage("Searching");
    let progress = |done| bar.share(done);
    let query = request.query(&progress)?;
    if args.explain.explain {
        bar.finish();
        return print_plan(query.plan().map_err(|error| locator.explain(error))?);
    }
    let found = match request.start {
        None => query.slack().map(|slack| (None, Some(slack))),
        Some(_) if args.everyone || (request.options.schedule.is_none() && args.needs_slack()) => {
            query
                .run_with_slack()
                .map(|(outcome, slack)| (Some(outcome), Some(slack)))
        }
        Some(_) => query.run().map(|outcome| (Some(outcome), None)),
    };
    let (outcome, slack) = found.map_err(|error| locator.explain(error))?;
    if request.people.is_some() {
        bar.stage("Moving the crowd");
    }
    let turnout = slack
        .as_ref()
        .map(|slack| request.turnout(slack, &progress));
    let turnout = turnout
        .transpose()
        .map_err(|error| locator.explain(error))?
        .flatten();
    let answer = EscapeAnswer {
        turnout: turnout.as_ref(),
        request: &request,
        outcome: outcome.as_ref(),
        slack: slack.as_ref(),
        counts_everyone: args.everyone,
        animates: true,
        infinity: args.infinity,
    };
    outputs.save("-o", &answer, &bar)?;
    args.occupants.save(&outputs, &answer, &bar)?;
    bar.finish();

    match args.files.json {
        true => terminal::print_json(&answer)?,
        false => terminal::print(|out| write_answer(out, args, &answer, &locator))?,
    }
    Ok((args.everyone || answer.outcome.is_some_and(Outcome::escaped)).into())
}

impl Args {
    fn outputs(&self, options: &Options) -> Result<Outputs> {
        let is_picture =
            |path: &PathBuf| OutputFormat::of(path).is_ok_and(OutputFormat::is_picture);
        if self.infinity.is_some() && self.files.outputs.iter().all(is_picture) {
            bail!("--infinity is for data files; add one, such as -o slack.tif, or leave it out");
        }
        if let Some(fire) = self.fires.iter().find(|fire| fire.start < 0.0) {
            bail!(
                "--fire {} starts before time 0; start it at 0, and add the difference to --delay",
                fire.place
            );
        }
        if self.occupants.has_people() && !self.everyone {
            bail!("--people are counted by --everyone; add that, or leave it out");
        }
        if options.lose_each_exit.is_some() && !self.everyone {
            bail!("--lose-each-exit is for --everyone; add that, or leave it out");
        }
        Outputs::plan(&self.files, options, ESCAPES, &self.map)
    }

    fn request(&self, locator: &mut Locator, mut options: Options) -> Result<EscapeRequest> {
        // Under --everyone there is no walker, unless --from asks about one too.
        let has_walker = !self.everyone || self.from.is_some();
        let start = has_walker.then(|| locator.start(self.from.as_ref()));
        let (start, (fires, fire_times)) = (start.transpose()?, self.fires(locator)?);
        Ok(EscapeRequest {
            start,
            fires,
            fire_times,
            exits: Some(locator.any(Role::EXIT, &self.exits)?).filter(|exits| !exits.is_empty()),
            arrival: self.simulation.arrival(locator, &mut options)?,
            people: match self.everyone {
                true => self.occupants.population(locator)?,
                false => None,
            },
            map: locator.basemap(),
            inside: None,
            options,
        })
    }

    /// The cells of the fires, and when each starts, unless they are the map's markers.
    fn fires(&self, locator: &mut Locator) -> Result<(Vec<Cell>, Option<Vec<f64>>)> {
        if self.fires.is_empty() {
            return Ok((locator.any(Role::FIRE, &[])?, None));
        }
        let (mut cells, mut times) = (Vec::new(), Vec::new());
        for fire in &self.fires {
            for cell in locator.locate(Role::FIRE, &fire.place)?.cells {
                memory::push(&mut cells, cell)?;
                memory::push(&mut times, fire.start)?;
            }
        }
        Ok((cells, Some(times)))
    }

    /// Solving the slack together with the walker is quicker than one after the other.
    fn needs_slack(&self) -> bool {
        let is_gif = |path: &PathBuf| matches!(OutputFormat::of(path), Ok(OutputFormat::Gif));
        !self.files.outputs.iter().all(is_gif)
    }
}

fn write_answer(
    out: &mut Out,
    args: &Args,
    answer: &EscapeAnswer,
    locator: &Locator,
) -> Result<()> {
    let (request, summaries) = (answer.request, answer.summaries());
    let screen = Screen::detect().below(summaries.len());
    match args.everyone {
        true => writeln!(out, "{}", summaries.join("\n"))?,
        false => screen.write_verdict(out, answer.route().is_some().into(), &summaries[0])?,
    }
    if !args.files.outputs.is_empty() {
        return Ok(());
    }
    if !Sketch::fits(locator, &screen) {
        return screen.write_picture(out, answer);
    }
    let mut sketch = Sketch::new(locator)?;
    if let Some(slack) = answer.slack {
        sketch.mark_each(|cell| match Fate::of(slack, cell)? {
            Fate::Safe => Some(Highlight::Safe),
            Fate::Trapped => Some(Highlight::Trapped),
            Fate::Sealed => Some(Highlight::Sealed),
        });
    }
    // In a crowd, some are trapped who would have got out alone.
    let persons = answer
        .turnout
        .iter()
        .flat_map(|turnout| &turnout.crowd)
        .flat_map(Crowd::persons);
    let trapped = persons.filter(|person| person.fate == gridwave::Fate::Trapped);
    sketch
        .mark(
            Highlight::Trapped,
            &memory::collect(trapped.map(|person| person.start))?,
        )
        .mark_route(answer.route())
        .mark(
            Highlight::Exit,
            request.exits.as_deref().unwrap_or_default(),
        )
        .mark(Highlight::Fire, &request.fires)
        .mark(Highlight::Start, request.start.as_slice())
        .write(out, &screen)
}
