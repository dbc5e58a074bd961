//! `gridwave escape`

use std::io::Write;
use std::path::PathBuf;

use gridwave::{Cell, Escape, Outcome, Route, Slack};
use gridwave_io::{Layer, OutputFormat, Place};
use gridwave_picture::Picture;
use serde::Serialize;

use super::{PLACES, Verdict};
use crate::error::Result;
use crate::json::{self, Centres, Number};
use crate::load::{Loaded, Role};
use crate::options::{MapOptions, MoveCount, with_rules};
use crate::outputs::{Outputs, RASTERS_AND_PICTURES};
use crate::progress::Progress;
use crate::sketch::{Mark, Sketch};
use crate::terminal::{self, Out, Screen, counted, rounded};
use crate::values;

const EXAMPLES: &str = "\
Examples:
  gridwave escape floor.txt
  gridwave escape floor.txt --fire-speed 0.5 --delay 10 -o escape.gif
  gridwave escape plan.png --fire 40,60 --exit @doors.txt --everyone -o slack.png
  gridwave escape valley.asc --from xy:5200,880 --arrival flood.asc --speed 1.2 --safest

The walker must be in each cell strictly before the fire. A cell's slack is how long one
may wait there and still get out. The model has no crowding and certifies no building.

-o writes every cell's slack as .npy .csv .txt .asc or .tif, draws it as .png, or animates
the escape as .gif. The status is 1 if there is no escape, and always 0 with --everyone.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    /// Where the walker starts [default: S or J]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    from: Option<Place>,

    /// Where a fire starts, at time 0 (repeatable) [default: F]
    #[arg(long = "fire", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    fires: Vec<Place>,

    /// A way out (repeatable) [default: G and E, or else a step off the map]
    #[arg(long = "exit", value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    exits: Vec<Place>,

    /// The walker's speed, in length per unit of time [default: 1]
    #[arg(long, value_name = "V", value_parser = values::positive, allow_hyphen_values = true)]
    speed: Option<f64>,

    /// The fire's speed [default: 1]
    #[arg(long, value_name = "V", value_parser = values::positive, allow_hyphen_values = true)]
    fire_speed: Option<f64>,

    /// A raster of the times when fire, smoke or flood arrives; the earlier time counts
    #[arg(long, value_name = "FILE")]
    arrival: Option<PathBuf>,

    /// When the walker leaves [default: 0]
    #[arg(long, value_name = "T", value_parser = values::non_negative, allow_hyphen_values = true)]
    delay: Option<f64>,

    /// Take the route with the most slack, not the quickest
    #[arg(long, conflicts_with = "everyone")]
    safest: bool,

    /// Enter at most K wall cells
    #[arg(long, value_name = "K", value_parser = values::count, allow_hyphen_values = true)]
    breaks: Option<u64>,

    /// A character or number that is a wall and never breaks (repeatable)
    #[arg(long = "solid", value_name = "VALUE", allow_hyphen_values = true)]
    solids: Vec<String>,

    /// Find the slack of every cell, and count who gets out; it needs no start
    #[arg(long)]
    everyone: bool,

    #[command(flatten)]
    options: MapOptions,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let rules = args.options.rules(MoveCount::Four)?;
    let mut outputs = Outputs::plan(&args.options.outputs, RASTERS_AND_PICTURES, &args.map)?;

    let progress = Progress::default();
    let mut reading = args.options.reading();
    reading.solids.clone_from(&args.solids);
    reading.markers = [
        Role::START.values(args.from.as_slice()),
        Role::FIRE.values(&args.fires),
        Role::EXIT.values(&args.exits),
    ]
    .concat();
    let mut loaded = Loaded::read(&args.map, &reading, rules.clearance, &progress)?;
    let scene = Scene::locate(args, &mut loaded)?;
    outputs.protect(&loaded.inputs)?;

    let on_progress = |done| progress.share(done);
    let query = with_rules!(scene.query(args, &loaded), rules).progress(&on_progress);
    progress.measured_stage("Searching");
    let needs_slack = args.everyone || outputs.has(|format| format != OutputFormat::Gif);
    let found = match scene.start {
        None => query.slack().map(|slack| (None, Some(slack))),
        Some(_) if needs_slack => query
            .run_with_slack()
            .map(|(outcome, slack)| (Some(outcome), Some(slack))),
        Some(_) => query.run().map(|outcome| (Some(outcome), None)),
    };
    let (outcome, slack) = found.map_err(|error| loaded.explain(error))?;
    let answer = Answer {
        args,
        loaded: &loaded,
        scene: &scene,
        query: &query,
        outcome,
        slack,
    };

    progress.stage("Writing");
    let summaries = answer.summaries();
    for file in &outputs.files {
        match &answer.slack {
            Some(slack) if !file.format.is_picture() => {
                loaded.save(
                    &Layer::slack(loaded.grid(), slack.values())?,
                    &file.path,
                    &outputs.inputs,
                )?;
            }
            _ => answer.draw(file.format == OutputFormat::Gif, |picture| {
                outputs.save_picture(file, &picture.title(&summaries[0]))
            })?,
        }
    }
    progress.finish();

    let verdict =
        Verdict::from(args.everyone || answer.outcome.as_ref().is_some_and(Outcome::escaped));
    if args.options.json {
        return json::print(&answer.report()).map(|()| verdict);
    }
    terminal::print(|out| {
        let screen = Screen::detect().below(summaries.len());
        match args.everyone {
            true => writeln!(out, "{}", summaries.join("\n"))?,
            false => screen.write_verdict(out, verdict, &summaries[0])?,
        }
        if outputs.is_empty() {
            answer.write_map(out, &screen)
        } else {
            Ok(())
        }
    })?;
    Ok(verdict)
}

/// Who and what is where on the map.
struct Scene {
    /// None under `--everyone`, unless `--from` asks about one walker too.
    start: Option<Cell>,
    fires: Vec<Cell>,
    exits: Vec<Cell>,
    arrival: Option<Vec<f64>>,
}

impl Scene {
    fn locate(args: &Args, loaded: &mut Loaded) -> Result<Self> {
        let has_walker = !args.everyone || args.from.is_some();
        let start = has_walker
            .then(|| loaded.start(args.from.as_ref()))
            .transpose()?;
        let (fires, exits) = (
            loaded.any(Role::FIRE, &args.fires)?,
            loaded.any(Role::EXIT, &args.exits)?,
        );
        let arrival = args
            .arrival
            .as_ref()
            .map(|path| loaded.raster("--arrival", path))
            .transpose()?;
        Ok(Scene {
            start,
            fires,
            exits,
            arrival,
        })
    }

    fn query<'a>(&'a self, args: &Args, loaded: &'a Loaded) -> Escape<'a> {
        let mut query = match self.start {
            Some(start) => Escape::new(loaded.grid(), start),
            None => Escape::everyone(loaded.grid()),
        };
        query = query
            .fires(self.fires.iter().copied())
            .safest(args.safest)
            .delay(args.delay.unwrap_or(0.0));
        if !self.exits.is_empty() {
            query = query.exits(self.exits.iter().copied());
        }
        if let Some(speed) = args.speed {
            query = query.speed(speed);
        }
        if let Some(speed) = args.fire_speed {
            query = query.fire_speed(speed);
        }
        if let Some(times) = &self.arrival {
            query = query.arrival(times);
        }
        if let Some(breaks) = args.breaks {
            query = query.breaks(breaks);
        }
        query
    }
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    everyone: Option<Counts>,
    #[serde(flatten)]
    walker: Option<Walker<'a>>,
}

#[derive(Serialize)]
struct Counts {
    safe: usize,
    trapped: usize,
    sealed: usize,
}

#[derive(Serialize)]
struct Walker<'a> {
    escaped: bool,
    time: Option<Number>,
    route: &'a [Cell],
    broken: &'a [Cell],
    slack: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    route_xy: Option<Centres<'a>>,
}

/// What the search found, in each form that it is shown.
struct Answer<'a> {
    args: &'a Args,
    loaded: &'a Loaded<'a>,
    scene: &'a Scene,
    query: &'a Escape<'a>,
    outcome: Option<Outcome>,
    slack: Option<Slack>,
}

impl Answer<'_> {
    fn everyone(&self) -> Option<&Slack> {
        self.slack.as_ref().filter(|_| self.args.everyone)
    }

    fn route(&self) -> Option<&Route> {
        self.outcome.as_ref()?.route()
    }

    fn report(&self) -> Report<'_> {
        let route = self.route().map_or(&[][..], Route::cells);
        Report {
            everyone: self.everyone().map(|slack| Counts {
                safe: slack.safe(),
                trapped: slack.trapped(),
                sealed: slack.sealed(),
            }),
            walker: self.outcome.as_ref().map(|outcome| Walker {
                escaped: outcome.escaped(),
                time: outcome.time().map(Number),
                route,
                broken: self.route().map_or(&[], Route::broken),
                slack: Number(outcome.slack()),
                route_xy: self
                    .loaded
                    .map
                    .georef()
                    .map(|georef| Centres(georef, route)),
            }),
        }
    }

    /// A line for everyone, a line for the walker, or both.
    fn summaries(&self) -> Vec<String> {
        let Report { everyone, walker } = self.report();
        let everyone = everyone.map(
            |Counts {
                 safe,
                 trapped,
                 sealed,
             }| {
                format!(
                    "Of {}: {safe} safe, {trapped} trapped, {sealed} sealed",
                    counted(safe + trapped + sealed, "open cell")
                )
            },
        );
        everyone
            .into_iter()
            .chain(walker.map(|walker| walker.summary()))
            .collect()
    }

    /// Hands `show` the slack of every cell, or, for `spreading` and where there is none, the fire.
    fn draw(&self, spreading: bool, show: impl FnOnce(Picture) -> Result<()>) -> Result<()> {
        let (grid, scene, fire_times) = (self.loaded.grid(), self.scene, &mut Vec::new());
        let mut picture = match &self.slack {
            Some(slack) if !spreading => {
                Picture::slack(grid, slack.values(), self.args.delay.unwrap_or(0.0)).verdicts(slack)
            }
            _ => {
                *fire_times = self.query.fire_times()?;
                Picture::escape(grid, fire_times)
            }
        };
        if let Some(start) = scene.start {
            picture = picture.start(start);
        }
        if let (Some(route), Some(outcome)) = (self.route(), &self.outcome) {
            picture = picture.walker(route.cells(), outcome.times());
        }
        show(
            self.loaded
                .frame(picture)
                .fires(&scene.fires)
                .exits(&scene.exits),
        )
    }

    fn write_map(&self, out: &mut Out, screen: &Screen) -> Result<()> {
        if !Sketch::fits(self.loaded, screen) {
            return self.draw(false, |picture| screen.write_picture(out, &picture));
        }
        let mut sketch = Sketch::new(self.loaded)?;
        if let Some(slack) = self.everyone() {
            sketch.mark_each(|cell| match slack.get(cell)? {
                _ if slack.is_safe(cell) => Some(Mark::Safe),
                f64::NEG_INFINITY => Some(Mark::Sealed),
                _ => Some(Mark::Trapped),
            });
        }
        if let Some(route) = self.route() {
            sketch
                .mark(Mark::Route, route.cells())
                .mark(Mark::Broken, route.broken());
        }
        sketch
            .mark(Mark::Exit, &self.scene.exits)
            .mark(Mark::Fire, &self.scene.fires)
            .mark(Mark::Start, self.scene.start.as_slice())
            .write(out, screen)
    }
}

impl Walker<'_> {
    fn summary(&self) -> String {
        let slack = rounded(self.slack.0);
        let (Some(time), Some(end)) = (self.time, self.route.last()) else {
            return match self.slack.0 {
                f64::NEG_INFINITY => "No escape: no route leads out".into(),
                margin if margin > 0.0 => {
                    format!("No escape: too late; the walker must leave before time {slack}")
                }
                _ => format!("No escape: the fire cuts off every route (slack {slack})"),
            };
        };
        let mut text = format!("Escaped at time {} through {end:?}", rounded(time.0));
        if !self.broken.is_empty() {
            text += &format!(", {}", counted(self.broken.len(), "broken wall"));
        }
        match self.slack.0 {
            f64::INFINITY => text + ", with a way out that never burns",
            _ => format!("{text}, slack {slack}"),
        }
    }
}
