//! `gridwave matrix`

use std::io::Write;
use std::path::PathBuf;

use gridwave_app::{MatrixAnswer, MatrixRequest, Role, UNWATCHED, Warn};
use gridwave_formats::Place;

use super::{PLACES, Verdict};
use crate::error::Result;
use crate::files::{Explain, Files, print_plan};
use crate::flags::Flags;
use crate::outputs::{Outputs, TABLES};
use crate::progress::ProgressBar;
use crate::{load, terminal, values};
use gridwave_app::options::scope::MATRIX;

const EXAMPLES: &str = "\
Examples:
  gridwave matrix level.txt --from S --to G
  gridwave matrix friction.tif --from @villages.csv --to @clinics.geojson --id name -o minutes.csv
  gridwave matrix cover.tif --cost-table costs.csv --from @woods.tif --to @woods.tif --id value

It prints CSV with a line for each origin, and inf for no route. -o writes that as .csv, or the costs as .npy.";

#[derive(clap::Args)]
#[command(after_help = format!("{EXAMPLES}\n\n{PLACES}"))]
pub struct Args {
    /// The map's file, or - for standard input
    map: PathBuf,

    /// Origins: each cell, or each feature of a file, is a row (repeatable) [default: S and J]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    from: Vec<Place>,

    /// Destinations, which are the columns (repeatable) [default: G and E]
    #[arg(long, value_name = "PLACE", value_parser = values::parsed::<Place>, allow_hyphen_values = true)]
    to: Vec<Place>,

    #[command(flatten)]
    flags: Flags<MATRIX>,

    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    explain: Explain,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let mut options = args.flags.options()?;
    let mut outputs = Outputs::plan(&args.files, &options, TABLES, &args.map)?;
    let bar = ProgressBar::default();
    let reading = args.files.reading(
        &options,
        args.from.iter().chain(&args.to).chain(args.flags.places()),
    )?;
    let mut locator = load::read_map(&args.map, &reading, &options, &bar)?;
    args.flags.locate(&mut locator, &mut options)?;
    locator.grouping.keeps_overlaps = true;
    let request = &MatrixRequest {
        origins: locator.patches(Role::ORIGIN, &args.from)?,
        destinations: locator.patches(Role::DESTINATION, &args.to)?,
        map: locator.basemap(),
        options,
    };
    outputs.check_against(&request.map)?;

    if args.explain.explain {
        bar.finish();
        return print_plan(
            request
                .query(UNWATCHED)?
                .plan()
                .map_err(|error| locator.explain(error))?,
        );
    }
    bar.stage("Searching");
    let found = request.query(&|done| bar.share(done))?.run();
    let costs = &found.map_err(|error| locator.explain(error))?;
    let answer = MatrixAnswer { request, costs };
    outputs.save("-o", &answer, &bar)?;
    if let Some(joining) = answer
        .joining()
        .filter(|_| args.files.json || args.files.outputs.is_empty())
    {
        bar.warn(&joining.into());
    }
    bar.finish();

    if args.files.json {
        terminal::print_json(&answer)?;
    } else if args.files.outputs.is_empty() {
        terminal::print(|out| Ok(answer.print(out)?))?;
    } else {
        terminal::print(|out| Ok(writeln!(out, "{}", answer.summary())?))?;
    }
    Ok(Verdict::Yes)
}
