//! `gridwave route`

use std::io::Write;
use std::path::PathBuf;

use gridwave::{Cell, Route, RouteQuery};
use gridwave_io::Place;
use gridwave_picture::Picture;
use serde::Serialize;

use super::{PLACES, Verdict};
use crate::error::{Result, bail};
use crate::json::{self, Centres, Number};
use crate::load::{Loaded, Role};
use crate::options::{MapOptions, MoveCount, with_rules};
use crate::outputs::{LISTS_AND_PICTURES, Outputs};
use crate::progress::Progress;
use crate::sketch::{Mark, Sketch};
use crate::terminal::{self, Screen, counted, rounded};
use crate::values;

const EXAMPLES: &str = "\
Examples:
  gridwave route maze.txt
  gridwave route maze.txt --breaks 3 --tradeoff
  gridwave route city.map --from 10,10 --to 200,180 --moves 8 -o route.png
  gridwave route depot.yaml --from xy:2,3 --to xy:20,9 --clearance 0.3 --json

-o writes the route's cells as .csv .txt or .npy, or draws it as .png or .gif.
The status is 1 if there is no route.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    /// The start [default: S or J]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    from: Option<Place>,

    /// A goal; the route ends at the cheapest (repeatable) [default: G and E]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    to: Vec<Place>,

    /// Enter at most K wall cells
    #[arg(long, value_name = "K", value_parser = values::count, allow_hyphen_values = true)]
    breaks: Option<u64>,

    /// Make at most K knight's jumps
    #[arg(long, value_name = "K", value_parser = values::count, allow_hyphen_values = true, conflicts_with_all = ["breaks", "break_cost"])]
    jumps: Option<u64>,

    /// The extra cost of each broken wall; a cost map needs it [default: 0]
    #[arg(long, value_name = "C", value_parser = values::non_negative, allow_hyphen_values = true)]
    break_cost: Option<f64>,

    /// A character or number that is a wall and never breaks (repeatable)
    #[arg(long = "solid", value_name = "VALUE", allow_hyphen_values = true)]
    solids: Vec<String>,

    /// List each budget up to K at which a route first exists or gets cheaper
    #[arg(long)]
    tradeoff: bool,

    #[command(flatten)]
    options: MapOptions,
}

#[derive(Serialize)]
struct Report<'a> {
    found: bool,
    cost: Option<Number>,
    route: &'a [Cell],
    broken: &'a [Cell],
    jumps: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    tradeoff: Option<Vec<Offer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route_xy: Option<Centres<'a>>,
}

#[derive(Serialize)]
struct Offer {
    budget: u64,
    cost: Number,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let rules = args.options.rules(MoveCount::Four)?;
    if args.break_cost.is_some() && args.breaks.is_none() {
        bail!(
            "--break-cost prices broken walls, but none may break; add --breaks K, or leave it out"
        );
    }
    let mut outputs = Outputs::plan(&args.options.outputs, LISTS_AND_PICTURES, &args.map)?;

    let progress = Progress::default();
    let mut reading = args.options.reading();
    reading.solids.clone_from(&args.solids);
    reading.markers = [
        Role::START.values(args.from.as_slice()),
        Role::GOAL.values(&args.to),
    ]
    .concat();
    let mut loaded = Loaded::read(&args.map, &reading, rules.clearance, &progress)?;
    let start = loaded.start(args.from.as_ref())?;
    let goals = loaded.at_least_one(Role::GOAL, &args.to)?;
    outputs.protect(&loaded.inputs)?;

    let on_progress = |done| progress.share(done);
    let query = RouteQuery::to_any(loaded.grid(), start, goals.iter().copied());
    let query = args
        .with_budget(with_rules!(query, rules))
        .progress(&on_progress);
    progress.measured_stage("Searching");
    let route = query.run().map_err(|error| loaded.explain(error))?;
    let tradeoff = if args.tradeoff {
        progress.measured_stage("Comparing budgets");
        Some(
            query
                .tradeoff()?
                .into_iter()
                .map(|(budget, cost)| Offer {
                    budget,
                    cost: Number(cost),
                })
                .collect(),
        )
    } else {
        None
    };
    let cells = route.as_ref().map_or(&[][..], Route::cells);
    let report = Report {
        found: route.is_some(),
        cost: route.as_ref().map(|route| Number(route.cost())),
        route: cells,
        broken: route.as_ref().map_or(&[], Route::broken),
        jumps: route.as_ref().map_or(0, Route::jumps),
        tradeoff,
        route_xy: loaded.map.georef().map(|georef| Centres(georef, cells)),
    };

    let (verdict, summary) = (
        Verdict::from(report.found),
        report.summary(start, loaded.unit()),
    );
    let picture = loaded
        .frame(Picture::route(loaded.grid(), cells))
        .start(start)
        .goals(&goals)
        .title(&summary);
    progress.stage("Writing");
    for file in &outputs.files {
        match file.format.is_picture() {
            true => outputs.save_picture(file, &picture)?,
            false => {
                gridwave_io::save_route(&file.path, cells, loaded.map.georef(), &outputs.inputs)?
            }
        }
    }
    progress.finish();

    if args.options.json {
        return json::print(&report).map(|()| verdict);
    }
    terminal::print(|out| {
        let offers = report.tradeoff.as_deref().unwrap_or_default();
        let screen = Screen::detect().below(1 + offers.len());
        screen.write_verdict(out, verdict, &summary)?;
        for Offer { budget, cost } in offers {
            let budget = counted(
                *budget as usize,
                if args.jumps.is_some() {
                    "jump"
                } else {
                    "break"
                },
            );
            writeln!(out, "  with {budget}: cost {}", rounded(cost.0))?;
        }
        if !outputs.is_empty() {
            return Ok(());
        }
        if !Sketch::fits(&loaded, &screen) {
            return screen.write_picture(out, &picture);
        }
        Sketch::new(&loaded)?
            .mark(Mark::Route, cells)
            .mark(Mark::Broken, report.broken)
            .mark(Mark::Goal, &goals)
            .mark(Mark::Start, &[start])
            .write(out, &screen)
    })?;
    Ok(verdict)
}

impl Args {
    fn with_budget<'a>(&self, mut query: RouteQuery<'a>) -> RouteQuery<'a> {
        if let Some(breaks) = self.breaks {
            query = query.breaks(breaks);
        }
        if let Some(jumps) = self.jumps {
            query = query.jumps(jumps);
        }
        if let Some(cost) = self.break_cost {
            query = query.break_cost(cost);
        }
        query
    }
}

impl Report<'_> {
    fn summary(&self, start: Cell, unit: Option<&str>) -> String {
        let (Some(cost), Some(goal)) = (self.cost, self.route.last()) else {
            return format!("No route from {start:?}");
        };
        let moves = counted(self.route.len() - 1, "move");
        let unit = unit.map(|unit| format!(" {unit}")).unwrap_or_default();
        let mut text = format!(
            "Route from {start:?} to {goal:?}: cost {}{unit} in {moves}",
            rounded(cost.0)
        );
        if !self.broken.is_empty() {
            text += &format!(", {}", counted(self.broken.len(), "broken wall"));
        }
        if self.jumps > 0 {
            text += &format!(", {}", counted(self.jumps, "jump"));
        }
        text
    }
}
