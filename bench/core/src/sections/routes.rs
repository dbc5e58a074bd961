//! Single routes, against A*.

use std::time::Duration;

use gridwave::{Cell, Moves, RouteQuery};

use crate::maps::{Map, Mask, generate, movingai};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::AStar;
use crate::timing::{Times, duel};
use crate::{Result, agree};

const RIVALS: [&str; 2] = ["A*", "gridwave"];

pub fn scenarios(options: &Options) -> Result<()> {
    let count = if options.quick { 2 } else { 24 };
    let mut table = Comparison::new(
        "Single routes",
        &format!(
            "{count} evenly spaced scenarios of each file, 8 moves, one thread, routes traced. A* \
             has a binary heap and the octile distance, breaks ties toward the goal, and clears \
             nothing between queries."
        ),
        RIVALS,
        Unit::MicrosPerRoute,
    );
    let mut rows = Vec::new();
    for (name, path) in movingai::files(options, "scen")? {
        let (map, sample) = movingai::sample(&path, count)?;
        let trips: Vec<_> = sample.iter().map(|one| (one.start, one.goal)).collect();
        let (times, costs) = time_routes(&name, &map, &trips, options.patience(400))?;
        for (scenario, cost) in sample.iter().zip(costs) {
            // The files print as few as 6 digits.
            let near = |length: f64| cost.is_some_and(|c| (c - length).abs() <= 5e-3 + 1e-6 * c);
            if !scenario.length.is_some_and(near) {
                agree::value(&name, scenario.length, cost)?;
            }
        }
        table.row(&name, times);
        rows.push(times);
    }
    table.mean("scenario files", &rows);
    Ok(())
}

pub fn near(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "A near goal",
        "The same 200 routes, between cells at most 48 rows and columns apart, in the middle of \
         ever larger cities. 8 moves, one thread.",
        RIVALS,
        Unit::MicrosPerRoute,
    );
    const DISTRICT: usize = 256;
    let district = generate::city(DISTRICT);
    let pairs = district.largest_region().near_pairs();
    for side in [DISTRICT, options.side(8192)] {
        let name = format!("city, {side}²");
        if options.wants(&name) {
            let map = Map::square(side, |cell| district.tiled(cell));
            let offset = side / DISTRICT / 2 * DISTRICT;
            let shift = |(row, col): Cell| (row + offset, col + offset);
            let trips: Vec<_> = pairs.iter().map(|&(a, b)| (shift(a), shift(b))).collect();
            let (times, _) = time_routes(&name, &map, &trips, options.patience(500))?;
            table.row(&name, times);
        }
    }
    Ok(())
}

/// Seconds per route, and the cost of each.
fn time_routes(
    name: &str,
    map: &Mask,
    trips: &[(Cell, Cell)],
    patience: Duration,
) -> Result<(Times, Vec<Option<f64>>)> {
    let (grid, mut astar) = (map.grid()?, AStar::new(map));
    let route = |&(start, goal): &(Cell, Cell)| {
        let query = RouteQuery::new(&grid, start, goal);
        query.moves(Moves::EIGHT).threads(1).run()
    };
    let (times, paths, routes) = duel(
        patience,
        || Vec::from_iter(trips.iter().map(|&(start, goal)| astar.run(start, goal))),
        || Vec::from_iter(trips.iter().map(route)),
    );
    let mut costs = Vec::new();
    for (path, route) in paths.iter().zip(routes) {
        let route = route?;
        agree::routes(name, path.as_ref(), route.as_ref())?;
        costs.push(route.map(|route| route.cost()));
    }
    Ok((times.per(trips.len()), costs))
}
