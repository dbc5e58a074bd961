//! Routes that spend breaks or jumps.

use gridwave::RouteQuery;

use crate::maps::generate;
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::{Budget, PrunedSearch, StateSearch};
use crate::timing::duel;
use crate::{Result, agree};

pub fn breaks(options: &Options) -> Result<()> {
    let cases = [(Budget::Breaks(1), 0.2), (Budget::Breaks(16), 0.38)];
    compare("Breaks", &cases, options)
}

pub fn jumps(options: &Options) -> Result<()> {
    let cases = [(Budget::Jumps(16), 0.1), (Budget::Jumps(16), 0.38)];
    compare("Jumps", &cases, options)
}

/// Each case is a budget and the share of walls.
fn compare(title: &str, cases: &[(Budget, f64)], options: &Options) -> Result<()> {
    let side = options.side(1024);
    let mut table = Comparison::new(
        title,
        &format!(
            "A traced route across {side}² of random walls, corner to corner, with 4 moves on one \
             thread. Times are per cell of the map. The textbook searches over (cell, budget \
             spent); pruned, it enters a cell again only with less spent."
        ),
        ["textbook", "gridwave"],
        Unit::NanosPerCell,
    );
    let patience = options.patience(1200);
    for &(budget, walls) in cases {
        let map = generate::noise(side, walls);
        let (grid, region) = (map.grid()?, map.largest_region());
        let (start, goal) = (region.nearest((0, 0)), region.nearest((side, side)));
        let query = RouteQuery::new(&grid, start, goal).threads(1);
        let (query, spending) = match budget {
            Budget::Breaks(most) => (query.breaks(most.into()), format!("breaks: {most}")),
            Budget::Jumps(most) => (query.jumps(most.into()), format!("jumps: {most}")),
        };
        let (mut states, mut pruned) = (StateSearch::default(), PrunedSearch::default());
        for prune in [false, true] {
            let suffix = if prune { ", textbook pruned" } else { "" };
            let name = format!("{spending}, {:.0}% walls{suffix}", walls * 100.0);
            if !options.wants(&name) {
                continue;
            }
            let textbook = || match prune {
                true => pruned.run(&map, start, goal, budget),
                false => states.run(&map, start, goal, budget),
            };
            let (times, path, route) = duel(patience, textbook, || query.run());
            agree::routes(&name, path.as_ref(), route?.as_ref())?;
            table.row(&name, times.per(side * side));
        }
    }
    Ok(())
}
