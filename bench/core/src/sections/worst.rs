//! The maps that defeat sweeps, at two sizes.

use std::time::Duration;

use gridwave::{Cell, Distance, Moves};

use super::tuned::time_plain;
use crate::maps::generate::{self, Generator};
use crate::maps::{Costs, Mask};
use crate::options::Options;
use crate::table::{Table, figure};
use crate::textbook::Dijkstra;
use crate::timing::{Times, duel};
use crate::{Result, agree};

pub fn run(options: &Options) -> Result<()> {
    let small = options.side(2048);
    let large = (small as f64 * 10f64.sqrt()).round() as usize;
    let mut table = table(small, large);
    let mut row = |name: &str, measure: &dyn Fn(&str, usize) -> Result<Times>| -> Result<()> {
        if options.wants(name) {
            let (small, large) = (measure(name, small)?, measure(name, large)?);
            table.row(&cells(name, small, large));
        }
        Ok(())
    };

    let corridors: [(&str, Generator<Mask>); 3] = [
        ("serpentine along rows", generate::serpentine_along_rows),
        (
            "serpentine along columns",
            generate::serpentine_along_columns,
        ),
        ("spiral", generate::spiral),
    ];
    let patience = options.patience(500);
    for (kind, make) in corridors {
        row(&format!("{kind}, plain"), &|name, side| {
            time_plain(name, &make(side), &[(0, 0)], patience)
        })?;
    }
    let name = "serpentine along rows from the middle, plain";
    row(name, &|name, side| {
        let map = generate::serpentine_along_rows(side);
        time_plain(name, &map, &[(side / 4 * 2, side / 2)], patience)
    })?;
    for (kind, make) in corridors {
        row(&format!("{kind}, costs 1 to 9"), &|name, side| {
            let map = generate::white_noise(&make(side));
            time_costs(name, &map, (0, 0), patience)
        })?;
    }
    row("costs over 12 orders of magnitude", &|name, side| {
        let map = generate::log_uniform(side);
        time_costs(name, &map, (side / 2, side / 2), patience)
    })
}

/// Seconds per reached cell, with 8 moves. The baseline is a heap, since no ring of buckets spans wild costs.
fn time_costs(name: &str, map: &Costs, source: Cell, patience: Duration) -> Result<Times> {
    let grid = map.grid()?;
    let (mut dijkstra, mut out) = (Dijkstra::default(), vec![f64::NAN; map.cells.len()]);
    let query = Distance::new(&grid)
        .sources([source])
        .moves(Moves::EIGHT)
        .threads(1);
    let (times, (), outcome) = duel(
        patience,
        || dijkstra.run(map, source),
        || query.run_into(&mut out).map(drop),
    );
    outcome?;
    agree::fields(name, &dijkstra.values, &out)?;
    Ok(times.per(out.iter().filter(|value| value.is_finite()).count()))
}

fn table(small: usize, large: usize) -> Table {
    let mut columns = vec!["case".to_owned()];
    for side in [small, large] {
        columns.extend(["baseline", "gridwave"].map(|rival| format!("{rival}, {side}²")));
        columns.push("ratio".to_owned());
    }
    columns.extend(["growth, baseline", "growth, gridwave"].map(String::from));
    Table::new(
        "Worst cases",
        "Whole fields on one thread, in ns per reached cell. Plain maps have 4 moves and are set \
         against the tuned search, cost maps have 8 and are set against a binary heap. Growth is the time \
         per cell at ten times the cells over that at the smaller size.",
        &columns,
    )
}

fn cells(name: &str, small: Times, large: Times) -> Vec<String> {
    let mut cells = vec![name.to_owned()];
    for times in [small, large] {
        cells.push(figure(times.baseline * 1e9));
        cells.push(figure(times.ours * 1e9));
        cells.push(format!("{}×", figure(times.ratio())));
    }
    cells.push(figure(large.baseline / small.baseline));
    cells.push(figure(large.ours / small.ours));
    cells
}
