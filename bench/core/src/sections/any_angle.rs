//! Fields and routes at any angle.

use gridwave::{Cell, Distance, Grid, Moves, RouteQuery};

use crate::Result;
use crate::maps::{Mask, generate, movingai};
use crate::options::Options;
use crate::table::{Table, figure};
use crate::textbook::TrueDistance;
use crate::timing::duel;

/// Nearer than this to the source, a share of the distance says little.
const NEAR: f64 = 20.0;

/// Noise and mazes have too many corners for the exact search.
const SKIPPED: [&str; 2] = ["random", "maze"];

pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new(
        "Any angle",
        "The error is how far above the exact distance an answer is, as the mean and the worst of 300 cells \
         beyond 20 cells from one source. Times are on one thread, with those of 8 moves in brackets.",
        &[
            "map",
            "field's error",
            "routes' error",
            "field, ns/cell",
            "route, µs",
        ],
    );
    let mut maps = vec![(
        "generated city".to_owned(),
        generate::city(options.side(512)),
    )];
    for (name, path) in movingai::files(options, "map")? {
        if !options.quick && options.wants(&name) && !SKIPPED.iter().any(|kind| name.contains(kind))
        {
            maps.push((name, movingai::read_map(&path)?));
        }
    }
    for (name, map) in maps.iter().filter(|(name, _)| options.wants(name)) {
        table.row(&measure(name, map, options)?);
    }
    Ok(())
}

fn measure(name: &str, map: &Mask, options: &Options) -> Result<[String; 5]> {
    let (grid, region) = (map.grid()?, map.largest_region());
    let places = region.sample(if options.quick { 30 } else { 301 });
    let (source, truth) = (places[0], TrueDistance::new(map, &grid, places[0]));
    let goals = Vec::from_iter(
        places
            .iter()
            .map(|&cell| (cell, truth.to(cell)))
            .filter(|goal| goal.1 > NEAR),
    );
    let field = |moves| {
        Distance::new(&grid)
            .sources([source])
            .moves(moves)
            .threads(1)
    };
    let (mut lengths, mut values) = (vec![0.0; map.cells.len()], vec![0.0; map.cells.len()]);
    let (fields, eight, any) = duel(
        options.patience(300),
        || field(Moves::EIGHT).run_into(&mut lengths).map(drop),
        || field(Moves::ANY).run_into(&mut values).map(drop),
    );
    eight.and(any)?;
    let routes_with = |moves| {
        goals
            .iter()
            .map(|goal| route_length(&grid, source, goal.0, moves))
            .collect::<Result<Vec<_>>>()
    };
    let (routes, _, costs) = duel(
        options.patience(300),
        || routes_with(Moves::EIGHT),
        || routes_with(Moves::ANY),
    );
    let (fields, routes) = (fields.per(region.0.len()), routes.per(goals.len()));
    Ok([
        name.to_owned(),
        error(
            name,
            &goals,
            goals.iter().map(|goal| values[map.index(goal.0)]),
        )?,
        error(name, &goals, costs?.into_iter())?,
        format!(
            "{} ({})",
            figure(fields.ours * 1e9),
            figure(fields.baseline * 1e9)
        ),
        format!(
            "{} ({})",
            figure(routes.ours * 1e6),
            figure(routes.baseline * 1e6)
        ),
    ])
}

fn route_length(grid: &Grid, start: Cell, goal: Cell, moves: Moves) -> Result<f64> {
    let route = RouteQuery::new(grid, start, goal).moves(moves).run()?;
    Ok(route.ok_or("a route is missing")?.cost())
}

fn error(name: &str, goals: &[(Cell, f64)], answers: impl Iterator<Item = f64>) -> Result<String> {
    let shares = Vec::from_iter(
        answers
            .zip(goals)
            .map(|(answer, goal)| 100.0 * (answer / goal.1 - 1.0)),
    );
    if let Some(at) = shares.iter().position(|share| !(-0.5..8.3).contains(share)) {
        return Err(format!(
            "{name}: {:?} is {}% off the true distance",
            goals[at].0, shares[at]
        )
        .into());
    }
    let (mean, worst) = (
        shares.iter().sum::<f64>() / shares.len() as f64,
        shares.iter().fold(0.0, |a: f64, &b| a.max(b)),
    );
    Ok(format!("{:.2}%, {worst:.2}%", mean.max(0.0)))
}
