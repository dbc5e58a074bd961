//! Whole distance fields on ordinary maps.

use std::time::Duration;

use gridwave::{Cell, Distance, Moves, UNREACHED};

use crate::maps::{Costs, Mask, generate, movingai};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::{Bfs, Dijkstra};
use crate::timing::{Times, duel};
use crate::{Result, agree};

pub type Generator<M> = fn(usize) -> M;

pub fn plain(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Plain fields",
        "4 moves, one thread, map prepared, output reused. Seeded sources in each map's largest \
         region, one at a time. Times are per reached cell.",
        ["queue", "gridwave"],
        Unit::NanosPerCell,
    );
    let measure = |name: &str, map: &Mask| {
        let sources = if options.quick { 1 } else { 5 };
        let sources = map.largest_region().sample(sources);
        time_plain(name, map, &sources, options.patience(60))
    };

    let mut rows = Vec::new();
    for (name, path) in movingai::files(options, "map")? {
        let times = measure(&name, &movingai::read_map(&path)?)?;
        table.row(&name, times);
        rows.push(times);
    }
    table.mean("Moving AI maps", &rows);

    let generated: [(&str, Generator<Mask>); 6] = [
        ("open", generate::open),
        ("city", generate::city),
        ("rooms", generate::rooms),
        ("noise, 10% walls", |side| generate::noise(side, 0.1)),
        ("noise, 35% walls", |side| generate::noise(side, 0.35)),
        ("maze", generate::maze),
    ];
    let side = options.side(1024);
    rows.clear();
    for (kind, make) in generated {
        let name = format!("generated {kind}, {side}²");
        if options.wants(&name) {
            let times = measure(&name, &make(side))?;
            table.row(&name, times);
            rows.push(times);
        }
    }
    table.mean("generated maps", &rows);
    Ok(())
}

pub fn costs(options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Fields with costs",
        "8 moves, costs from 1 to 9, one thread, map prepared, output reused. Three sources, one \
         at a time.",
        ["binary heap", "gridwave"],
        Unit::NanosPerCell,
    );
    let white_noise = |side| generate::white_noise(&generate::open(side));
    let kinds: [(&str, Generator<Costs>); 2] = [
        ("smooth terrain", generate::smooth),
        ("white noise", white_noise),
    ];
    let side = options.side(1024);
    let sources = [(side / 2, side / 2), (0, 0), (side / 5, side * 2 / 3)];
    for (kind, make) in kinds {
        let name = format!("{kind}, {side}²");
        if options.wants(&name) {
            let times = time_costs(&name, &make(side), &sources, options.patience(700))?;
            table.row(&name, times);
        }
    }
    Ok(())
}

/// Seconds per reached cell, with 4 moves.
pub fn time_plain(name: &str, map: &Mask, sources: &[Cell], patience: Duration) -> Result<Times> {
    if sources.is_empty() {
        return Err(format!("{name} has no open cell").into());
    }
    let grid = map.grid()?;
    let (mut bfs, mut out) = (Bfs::default(), vec![UNREACHED; map.cells.len()]);
    let (mut total, mut reached) = (Times::default(), 0);
    for &source in sources {
        let query = || Distance::new(&grid).sources([source]).threads(1);
        let (times, (), outcome) = duel(
            patience,
            || bfs.run(map, &[source]),
            || query().run_into(&mut out).map(drop),
        );
        outcome?;
        agree::fields(name, &bfs.steps, &out)?;
        total += times;
        reached += out.iter().filter(|&&steps| steps != UNREACHED).count();
    }
    Ok(total.per(reached))
}

/// Seconds per reached cell, with 8 moves.
pub fn time_costs(name: &str, map: &Costs, sources: &[Cell], patience: Duration) -> Result<Times> {
    let grid = map.grid()?;
    let (mut dijkstra, mut out) = (Dijkstra::default(), vec![f64::NAN; map.cells.len()]);
    let (mut total, mut reached) = (Times::default(), 0);
    for &source in sources {
        let query = || Distance::new(&grid).sources([source]).threads(1);
        let (times, (), outcome) = duel(
            patience,
            || dijkstra.run(map, source),
            || query().moves(Moves::EIGHT).run_into(&mut out).map(drop),
        );
        outcome?;
        agree::fields(name, &dijkstra.values, &out)?;
        total += times;
        reached += out.iter().filter(|value| value.is_finite()).count();
    }
    Ok(total.per(reached))
}
