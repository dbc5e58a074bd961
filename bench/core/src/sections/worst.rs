//! The maps that defeat sweeps, at two sizes.

use super::fields::{Generator, time_costs, time_plain};
use crate::Result;
use crate::maps::{Mask, generate};
use crate::options::Options;
use crate::table::{Table, figure};
use crate::timing::Times;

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
            time_costs(name, &map, &[(0, 0)], patience)
        })?;
    }
    row("costs over 12 orders of magnitude", &|name, side| {
        let map = generate::log_uniform(side);
        time_costs(name, &map, &[(side / 2, side / 2)], patience)
    })
}

fn table(small: usize, large: usize) -> Table {
    let mut columns = vec!["case".to_owned()];
    for side in [small, large] {
        columns.extend(["textbook", "gridwave"].map(|rival| format!("{rival}, {side}²")));
        columns.push("ratio".to_owned());
    }
    columns.extend(["growth, textbook", "growth, gridwave"].map(String::from));
    Table::new(
        "Worst cases",
        "Whole fields on one thread, in ns per reached cell. Plain maps have 4 moves and are set \
         against a queue, cost maps have 8 and are set against a binary heap. Growth is the time \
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
