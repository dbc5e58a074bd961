//! Fields with 16 moves, on slopes, and in degrees.

use gridwave::{Cell, Distance, Moves, Travel, Walk};

use crate::maps::{Costs, generate};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::textbook::General;
use crate::timing::duel;
use crate::{Result, agree};

/// A cell's side in metres, and about the same in degrees.
const METRES: f64 = 30.0;
const DEGREES: f64 = 1.0 / 3600.0;

pub fn run(options: &Options) -> Result<()> {
    let side = options.side(1024);
    let mut table = Comparison::new(
        "Terrain",
        &format!(
            "Smooth costs and hills at {side}², one source, one thread. The textbook is a binary heap. Times are per cell."
        ),
        ["textbook", "gridwave"],
        Unit::NanosPerCell,
    );
    let (costs, source) = (generate::smooth(side), (side / 3, side * 2 / 5));
    let hills = Costs::square(side, |(row, col)| 40.0 * costs.get((col, row)));
    let mut grid = costs.grid()?;
    grid.set_cell_size(METRES, METRES)?;
    grid.set_elevation(&hills.cells)?;
    let (mut search, mut values) = (General::default(), vec![0.0; side * side]);
    let query = Distance::new(&grid)
        .sources([source])
        .travel(Travel::From)
        .threads(1);
    for (name, count, walk) in [
        ("16 moves", 16, None),
        ("8 moves, r.walk", 8, Some(Walk::RWalk)),
        ("16 moves, r.walk", 16, Some(Walk::RWalk)),
        ("8 moves, Tobler", 8, Some(Walk::Tobler)),
    ] {
        if !options.wants(name) {
            continue;
        }
        let query = query.clone().moves(if count == 8 {
            Moves::EIGHT
        } else {
            Moves::SIXTEEN
        });
        let query = walk.into_iter().fold(query, Distance::walk);
        let (costs, offsets) = (&costs, &offsets(count));
        let moves = |cell| {
            offsets
                .iter()
                .filter_map(move |&offset| costs.step(cell, offset))
        };
        let (times, (), solved) = duel(
            options.patience(500),
            || {
                search.add_up((side, side), source, moves, |from, to| {
                    price(costs, &hills, walk, [from, to])
                })
            },
            || query.run_into(&mut values).map(drop),
        );
        solved?;
        agree::fields(name, &search.values, &values)?;
        table.row(name, times.per(values.len()));
    }
    degrees(&costs, source, options)
}

fn offsets(count: usize) -> Vec<(isize, isize)> {
    let all = (0..25).map(|way: isize| (way / 5 - 2, way % 5 - 2));
    all.filter(|&(down, right)| match down * down + right * right {
        1 | 2 => true,
        square => square == 5 && count == 16,
    })
    .collect()
}

fn price(costs: &Costs, hills: &Costs, walk: Option<Walk>, [from, to]: [Cell; 2]) -> f64 {
    let (down, across) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    let (run, mut cost) = (
        METRES * ((down * down + across * across) as f64).sqrt(),
        (costs.get(from) + costs.get(to)) / 2.0,
    );
    if down + across == 3 {
        let (rows, cols) = (from.0 + to.0, from.1 + to.1);
        cost = cost / 2.0
            + (costs.get((rows / 2, cols / 2)) + costs.get((rows.div_ceil(2), cols.div_ceil(2))))
                / 4.0;
    }
    let rise = || hills.get(to) - hills.get(from);
    match walk {
        None => run * cost,
        Some(Walk::Tobler) => run * 0.6 * (3.5 * (rise() / run + 0.05).abs()).exp() * cost,
        Some(_) if rise() >= 0.0 => run * (0.72 + cost) + 6.0 * rise(),
        Some(_) => {
            run * (0.72 + cost)
                + rise()
                    * if rise() / run < -0.2125 {
                        -1.9998
                    } else {
                        1.9998
                    }
        }
    }
}

/// At the equator, small cells in degrees are rectangles to within a millionth.
fn degrees(costs: &Costs, source: Cell, options: &Options) -> Result<()> {
    let mut table = Comparison::new(
        "Degrees",
        "The same costs at the equator, in degrees and projected. The ratio is below 1 where degrees take longer.",
        ["projected", "in degrees"],
        Unit::NanosPerCell,
    );
    let (mut projected, mut round) = (costs.grid()?, costs.grid()?);
    round.set_degrees(costs.rows as f64 / 2.0 * DEGREES, DEGREES, DEGREES)?;
    projected.set_cell_size(round.cell_size().0, round.cell_size().1)?;
    for (name, moves) in [
        ("degrees, 8 moves", Moves::EIGHT),
        ("degrees, 16 moves", Moves::SIXTEEN),
    ] {
        if !options.wants(name) {
            continue;
        }
        let [flat, curved] = [&projected, &round].map(|grid| {
            Distance::new(grid)
                .sources([source])
                .moves(moves)
                .threads(1)
        });
        let [mut expected, mut values] = [(); 2].map(|()| vec![0.0; costs.cells.len()]);
        let (times, first, second) = duel(
            options.patience(500),
            || flat.run_into(&mut expected).map(drop),
            || curved.run_into(&mut values).map(drop),
        );
        first.and(second)?;
        if expected
            .iter()
            .zip(&values)
            .any(|(expected, value): (&f64, _)| (expected - value).abs() > 1e-5 * expected)
        {
            return Err(format!("{name}: the two fields differ").into());
        }
        table.row(name, times.per(values.len()));
    }
    Ok(())
}
