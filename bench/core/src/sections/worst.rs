//! The maps that defeat sweeps, at two sizes.

use super::fields::{Generator, time_costs, time_plain};
use crate::Result;
use crate::maps::{Mask, generate};
use crate::options::Options;
use crate::table::{Table, figure, verdict};
use crate::timing::Times;

pub fn run(options: &Options) -> Result<()> {
    let small = options.side(2048);
    let large = (small as f64 * 10f64.sqrt()).round() as usize;
    let mut table = Table::new(
        "Worst cases",
        "Whole fields on one thread, in ns per reached cell. Plain maps have 4 moves and are set \
         against a queue, cost maps have 8 and are set against a binary heap. Growth is the time \
         per cell at ten times the cells over that at the smaller size.",
        &[
            "case",
            &format!("textbook, {small}²"),
            &format!("gridwave, {small}²"),
            "ratio",
            &format!("textbook, {large}²"),
            &format!("gridwave, {large}²"),
            "ratio",
            "growth, textbook",
            "growth, gridwave",
            "target",
        ],
    );
    let mut row = |name: &str, measure: &dyn Fn(&str, usize) -> Result<Times>| -> Result<()> {
        if options.wants(name) {
            let (small, large) = (measure(name, small)?, measure(name, large)?);
            table.row(&cells(name, small, large, options));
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
    row(
        "serpentine along rows from the middle, plain",
        &|name, side| {
            let middle = (side / 4 * 2, side / 2);
            time_plain(
                name,
                &generate::serpentine_along_rows(side),
                &[middle],
                patience,
            )
        },
    )?;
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

fn cells(name: &str, small: Times, large: Times, options: &Options) -> Vec<String> {
    let mut cells = vec![name.to_owned()];
    for times in [small, large] {
        cells.push(figure(times.baseline * 1e9));
        cells.push(figure(times.ours * 1e9));
        cells.push(format!("{}×", figure(times.ratio())));
    }
    let growth = large.ours / small.ours;
    cells.push(figure(large.baseline / small.baseline));
    cells.push(figure(growth));
    cells.push(options.target(1.0).map_or(String::new(), |target| {
        let never_slower = verdict("1×", small.ratio().min(large.ratio()) >= target);
        format!("{never_slower}; {}", verdict("no growth", growth <= 1.0))
    }));
    cells
}
