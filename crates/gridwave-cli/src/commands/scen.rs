//! `gridwave scen`

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;

use gridwave::{Grid, RouteQuery};
use gridwave_io::{OutputFormat, Scenario};
use serde::Serialize;

use super::Verdict;
use crate::error::{Error, Result, bail, filled};
use crate::json;
use crate::load::{Loaded, Origin, is_stdin, name_of};
use crate::options::{MapOptions, MoveCount, Rules, with_rules};
use crate::outputs::Outputs;
use crate::progress::Progress;
use crate::terminal::{self, Screen, counted};

const EXAMPLES: &str = "\
Examples:
  gridwave scen den520d.map.scen
  gridwave scen warehouse-even-1.scen --map maps/warehouse.map --json

Lengths are for 8 moves that cut no corner, and match within 0.005 plus a millionth.
-o writes every scenario's result as .csv. The status is 1 if any disagrees.";

/// How many disagreements are spelled out.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The scenario file, or - for standard input
    #[arg(value_name = "FILE.scen")]
    file: PathBuf,

    /// The map [default: the one that each scenario names, beside the file]
    #[arg(long)]
    map: Option<PathBuf>,

    #[command(flatten)]
    options: MapOptions,
}

#[derive(Serialize)]
struct Report {
    scenarios: usize,
    matched: usize,
    mismatched: usize,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let rules = args.options.rules(MoveCount::Eight)?;
    if is_stdin(&args.file) && args.map.as_deref().is_some_and(is_stdin) {
        bail!("the scenarios and --map can't both come from standard input; give one as a file");
    }
    let mut outputs = Outputs::plan(&args.options.outputs, &[OutputFormat::Csv], &args.file)?;
    let scenarios = gridwave_io::read_scenarios(Origin::open(&args.file)?.input())?;
    let progress = Progress::default();
    let grids = read_maps(args, &scenarios, &mut outputs, &progress)?;

    progress.counted_stage("Scenarios", scenarios.len());
    let costs = solve_all(&scenarios, rules, |scenario| {
        let query = RouteQuery::new(&grids[scenario.map.as_str()], scenario.start, scenario.goal);
        // Whole scenarios go to the threads, which shares the work better than splitting each.
        let cost = with_rules!(query, rules).threads(1).cost();
        progress.count_one();
        cost.map_err(|error| on_line(&args.file, scenario, error.into()))
    })?;
    progress.finish();

    let results = || scenarios.iter().zip(costs.iter().copied());
    for file in &outputs.files {
        gridwave_io::write_atomically(&file.path, &outputs.inputs, |out| {
            write_csv(out, results())
        })?;
    }
    let disagreements = || results().filter(|&(scenario, cost)| !scenario.agrees(cost));
    let mismatched = disagreements().count();
    let report = Report {
        scenarios: scenarios.len(),
        matched: scenarios.len() - mismatched,
        mismatched,
    };
    let verdict = Verdict::from(mismatched == 0);
    if args.options.json {
        return json::print(&report).map(|()| verdict);
    }
    terminal::print(|out| {
        let length =
            |cost: Option<f64>| cost.map_or("no route".into(), |cost| format!("{cost:.3}"));
        for (
            scenario @ Scenario {
                line, start, goal, ..
            },
            cost,
        ) in disagreements().take(LISTED)
        {
            writeln!(
                out,
                "line {line}: {start:?} to {goal:?}: expected {}, found {}",
                length(scenario.expected()),
                length(cost)
            )?;
        }
        if mismatched > LISTED {
            writeln!(
                out,
                "and {} more; -o FILE.csv lists all",
                mismatched - LISTED
            )?;
        }
        let total = counted(report.scenarios, "scenario");
        Screen::detect().write_verdict(
            out,
            verdict,
            format!(
                "{total}: {} matched, {mismatched} mismatched",
                report.matched
            ),
        )
    })?;
    Ok(verdict)
}

fn on_line(file: &Path, scenario: &Scenario, error: Error) -> Error {
    error.within(format_args!("{}: line {}", name_of(file), scenario.line))
}

/// The grid for each name in the scenarios' map column. Every file is read once.
fn read_maps<'a>(
    args: &Args,
    scenarios: &'a [Scenario],
    outputs: &mut Outputs,
    progress: &Progress,
) -> Result<HashMap<&'a str, Grid>> {
    let mut read = |path: &Path| -> Result<Grid> {
        let loaded = Loaded::read(
            path,
            &args.options.reading(),
            args.options.clearance,
            progress,
        )?;
        outputs.protect(&loaded.inputs)?;
        Ok(loaded.grid().clone())
    };
    let given = args.map.as_deref().map(&mut read).transpose()?;
    let mut grids = HashMap::new();
    for scenario in scenarios {
        let name = scenario.map.as_str();
        if !grids.contains_key(name) {
            let grid = match &given {
                Some(grid) => grid.clone(),
                None => read(&scenario.find_map(&args.file)?)?,
            };
            grids.insert(name, grid);
        }
        scenario
            .check_size(&grids[name])
            .map_err(|error| Error::from(error).within(name_of(&args.file)))?;
    }
    Ok(grids)
}

/// Each scenario's cost, in order, or the error of the first that has one, at any thread count.
fn solve_all(
    scenarios: &[Scenario],
    rules: Rules,
    solve: impl Fn(&Scenario) -> Result<Option<f64>> + Sync,
) -> Result<Vec<Option<f64>>> {
    let mut costs = filled(scenarios.len(), None)?;
    let waiting = Mutex::new(scenarios.iter().zip(&mut costs));
    let queue = || {
        waiting
            .lock()
            .expect("nothing panics while it holds the queue")
    };
    let take = || queue().next();
    let work = || {
        while let Some((scenario, cost)) = take() {
            match solve(scenario) {
                Ok(found) => *cost = found,
                Err(error) => {
                    // Earlier scenarios are all taken, so later ones no longer matter.
                    queue().by_ref().for_each(drop);
                    return Some((scenario.line, error));
                }
            }
        }
        None
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = rules
        .threads
        .unwrap_or(cores)
        .min(cores)
        .min(scenarios.len());
    let first_error = thread::scope(|scope| {
        // A thread that can't be started leaves its share to the others.
        let others: Vec<_> = (1..threads)
            .filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok())
            .collect();
        let own = work();
        let others = others.into_iter().filter_map(|other| {
            other
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        others.chain(own).min_by_key(|(line, _)| *line)
    });
    first_error.map_or(Ok(costs), |(_, error)| Err(error))
}

fn write_csv<'a>(
    out: &mut impl Write,
    results: impl Iterator<Item = (&'a Scenario, Option<f64>)>,
) -> io::Result<()> {
    let length = |cost: Option<f64>| cost.map(|cost| cost.to_string()).unwrap_or_default();
    writeln!(
        out,
        "line,start_row,start_col,goal_row,goal_col,expected,found,matched"
    )?;
    for (
        scenario @ Scenario {
            line, start, goal, ..
        },
        cost,
    ) in results
    {
        let (expected, found, matched) = (
            length(scenario.expected()),
            length(cost),
            scenario.agrees(cost),
        );
        writeln!(
            out,
            "{line},{},{},{},{},{expected},{found},{matched}",
            start.0, start.1, goal.0, goal.1
        )?;
    }
    Ok(())
}
