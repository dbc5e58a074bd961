//! `gridwave route`

use std::io::Write;
use std::path::PathBuf;

use gridwave_app::text::{counted, rounded};
use gridwave_app::{Locator, Role, RouteAnswer, RouteOptions, RouteRequest};
use gridwave_io::Place;

use super::{PLACES, Verdict};
use crate::error::{Result, bail};
use crate::options::{Animate, MapOptions, Snap};
use crate::outputs::{LISTS_AND_PICTURES, Outputs};
use crate::progress::ProgressBar;
use crate::sketch::{Highlight, Sketch};
use crate::terminal::{self, Out, Screen};
use crate::{load, values};

const EXAMPLES: &str = "\
Examples:
  gridwave route maze.txt
  gridwave route maze.txt --breaks 3 --tradeoff
  gridwave route floors.txt --layers 2 --link 0,1,8 1,1,8 4
  gridwave route city.map --from 10,10 --to 200,180 --moves 8 -o route.png
  gridwave route depot.yaml --from xy:2,3 --to xy:20,9 --clearance 0.3 --json

-o writes the route's cells as .csv .txt or .npy, or draws it as .png or .gif.
The status is 1 if no goal can be reached.";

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

    /// If no goal can be reached, go as near to one as possible; a goal may be a wall
    #[arg(long, conflicts_with = "tradeoff")]
    closest: bool,

    #[command(flatten)]
    animate: Animate,

    #[command(flatten)]
    snap: Snap,

    #[command(flatten)]
    options: MapOptions,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let options = args.snap.add_to(args.options.search()?);
    if args.break_cost.is_some() && args.breaks.is_none() {
        bail!(
            "--break-cost prices broken walls, but none may break; add --breaks K, or leave it out"
        );
    }
    let animates = args.animate.is_asked(&args.options)?;
    let mut outputs = Outputs::plan(&args.options.outputs, LISTS_AND_PICTURES, &args.map)?;
    let bar = ProgressBar::default();
    let markers = [Role::START.values(&args.from), Role::GOAL.values(&args.to)];
    let reading = args.options.reading(&args.solids, markers.concat())?;
    let mut locator = load::read_map(&args.map, &reading, &options, &bar)?;
    locator.breaks_walls = args.breaks > Some(0);
    let request = RouteRequest {
        start: locator.start(args.from.as_ref())?,
        goals: locator.at_least_one(Role::GOAL, &args.to)?,
        map: locator.basemap(),
        options,
        routing: RouteOptions {
            breaks: args.breaks,
            jumps: args.jumps,
            break_cost: args.break_cost,
            closest: args.closest,
        },
    };
    outputs.check_against(&request.map)?;

    bar.stage("Searching");
    let progress = |done| bar.share(done);
    let query = request.query(&progress)?;
    let route = query.run().map_err(|error| locator.explain(error))?;
    bar.stage("Comparing budgets");
    let tradeoff = args.tradeoff.then(|| query.tradeoff()).transpose()?;
    let answer = RouteAnswer {
        request: &request,
        route: route.as_ref(),
        tradeoff: tradeoff.as_deref(),
        animates,
    };
    outputs.save("-o", &answer, &bar)?;
    bar.finish();

    match args.options.json {
        true => terminal::print_json(&answer.report())?,
        false => terminal::print(|out| write_answer(out, args, &answer, &locator))?,
    }
    Ok(answer.found().into())
}

fn write_answer(out: &mut Out, args: &Args, answer: &RouteAnswer, locator: &Locator) -> Result<()> {
    let offers = answer.tradeoff.unwrap_or_default();
    let screen = Screen::detect().below(1 + offers.len());
    screen.write_verdict(out, answer.found().into(), answer.summary())?;
    for &(budget, cost) in offers {
        let budget = counted(budget as usize, args.jumps.map_or("break", |_| "jump"));
        writeln!(out, "  with {budget}: cost {}", rounded(cost))?;
    }
    if !args.options.outputs.is_empty() {
        return Ok(());
    }
    if !Sketch::fits(locator, &screen) {
        return screen.write_picture(out, answer);
    }
    Sketch::new(locator)?
        .mark_route(answer.route)
        .mark(Highlight::Goal, &answer.request.goals)
        .mark(Highlight::Start, &[answer.request.start])
        .write(out, &screen)
}
