//! Fields and routes at any angle.

use gridwave::Moves;

use crate::Result;
use crate::accuracy::{Excess, Trial};
use crate::maps::{Mask, generate, movingai};
use crate::options::Options;
use crate::table::{Table, figure};
use crate::timing::{Times, duel, time};

/// Noise and mazes have too many corners for the textbook's exact search.
const SKIPPED: [&str; 2] = ["random", "maze"];

pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new(
        "Any angle",
        "An error is how far above the exact distance an answer is, as the mean and the worst of 300 cells \
         beyond 20 cells from one source. Routes on the plain map must be exact, and a link makes them come \
         from a wave. Times are on one thread, with those of 8 moves in brackets.",
        &[
            "map",
            "field's error",
            "`route_from`'s error",
            "error of a wave's route",
            "field, ns/cell",
            "route, µs",
            "wave's route, µs",
        ],
    );
    let mut maps = vec![(
        "generated city".to_owned(),
        generate::city(options.side(512)),
    )];
    for (name, path) in movingai::files(options, "map")? {
        if !options.quick && !SKIPPED.iter().any(|kind| name.contains(kind)) {
            maps.push((name, movingai::read_map(&path)?));
        }
    }
    for (name, map) in maps.iter().filter(|(name, _)| options.wants(name)) {
        table.row(&measure(name, map, options).map_err(|error| format!("{name}: {error}"))?);
    }
    Ok(())
}

fn measure(name: &str, map: &Mask, options: &Options) -> Result<[String; 7]> {
    let trial = Trial::new(map, if options.quick { 30 } else { 300 })?;
    let (mut lengths, mut values) = (vec![0.0; map.cells.len()], vec![0.0; map.cells.len()]);
    let (fields, eight, any) = duel(
        options.patience(300),
        || trial.field(Moves::EIGHT).run_into(&mut lengths).map(drop),
        || trial.field(Moves::ANY).run_into(&mut values).map(drop),
    );
    eight.and(any)?;
    let (routes, _, exact) = duel(
        options.patience(300),
        || trial.routes(&trial.grid, Moves::EIGHT),
        || trial.routes(&trial.grid, Moves::ANY),
    );
    let excess = trial.excess_of_routes(&exact?)?;
    if !excess.is_none() {
        return Err(format!("routes are not the shortest: {excess:?}").into());
    }
    let (wave_time, by_wave) = time(|| trial.routes(&trial.linked, Moves::ANY));
    let ([field, down_the_field], count) = (trial.excess_of_field()?, trial.goals.len());
    Ok([
        name.to_owned(),
        error(field)?,
        error(down_the_field)?,
        error(trial.excess_of_routes(&by_wave?)?)?,
        beside_eight(fields.per(map.largest_region().0.len()), 1e9),
        beside_eight(routes.per(count), 1e6),
        figure(wave_time / count as f64 * 1e6),
    ])
}

fn beside_eight(times: Times, per_second: f64) -> String {
    let [any, eight] = [times.ours, times.baseline].map(|time| figure(time * per_second));
    format!("{any} ({eight})")
}

fn error(excess: Excess) -> Result<String> {
    if excess.least < -0.5 || excess.worst > 8.3 {
        return Err(format!("answers are far from the true distance: {excess:?}").into());
    }
    Ok(format!(
        "{:.2}%, {:.2}%",
        excess.mean.max(0.0),
        excess.worst
    ))
}
