//! Routes with a budget, and escapes.

use gridwave_bench::Result;
use gridwave_bench::maps::generate;
use gridwave_bench::options::Options;
use gridwave_bench::sections::{Section, section};
use gridwave_bench::table::Unit;

use crate::{both, compare, table};

pub const SECTIONS: &[Section] = &[
    section("budgets", budgets, "routes with breaks or jumps"),
    section("escape", escapes, "escapes, and the slack of every cell"),
];

fn budgets(options: &Options) -> Result<()> {
    let side = options.side(1024);
    let method = format!("Corner to corner across {side}² of random walls, with 4 moves.");
    let mut table = table("Budgets", &method, Unit::NanosPerCell);
    for (breaks, jumps, walls) in [(1, 0, 0.2), (16, 0, 0.38), (0, 16, 0.1), (0, 16, 0.38)] {
        let name = format!(
            "{breaks} breaks, {jumps} jumps, {:.0}% walls",
            walls * 100.0
        );
        let map = &generate::noise(side, walls);
        let region = map.largest_region();
        let (start, goal) = (region.nearest((0, 0)), region.nearest((side, side)));
        let versions = both!(api => {
            let grid = api::Grid::from_mask(side, side, &map.cells)?;
            move |_| {
                let query = api::RouteQuery::new(&grid, start, goal).breaks(breaks).jumps(jumps);
                Vec::from_iter(query.run().expect("both ends are open").map(|route| route.cost()))
            }
        });
        table.row(&name, compare(&name, options, versions)?.per(side * side));
    }
    Ok(())
}

fn escapes(options: &Options) -> Result<()> {
    let side = options.side(2048);
    let method = format!("A {side}² floor plan with four exits and one fire, on one thread.");
    let (mut table, map) = (
        table("Escape", &method, Unit::NanosPerCell),
        &generate::rooms(side),
    );
    let (floor, middle, last) = (map.largest_region(), side / 2, side - 1);
    let exits =
        [(0, middle), (middle, 0), (last, middle), (middle, last)].map(|exit| floor.nearest(exit));
    let (start, fire) = (
        floor.nearest((middle, middle)),
        floor.nearest((side * 3 / 8, side / 3)),
    );
    for (clock, fire_speed) in [("whole ticks", 1.0 / 3.0), ("any speed", 0.3371)] {
        for part in ["time", "route", "slack"] {
            let versions = both!(api => {
                let grid = api::Grid::from_mask(side, side, &map.cells)?;
                move |_| {
                    let query = api::Escape::new(&grid, start).fires([fire]).exits(exits);
                    let query = query.fire_speed(fire_speed).threads(1);
                    let answer = match part {
                        "time" => query.time().map(Vec::from_iter),
                        "route" => query.run().map(|outcome| Vec::from_iter(outcome.time())),
                        _ => query.slack().map(api::Slack::into_values),
                    };
                    answer.expect("all places are open")
                }
            });
            let name = format!("{part}, {clock}");
            table.row(&name, compare(&name, options, versions)?.per(floor.0.len()));
        }
    }
    Ok(())
}
