//! Two threads against one.

use gridwave::{Cell, Distance, Grid, Moves, Value};

use crate::maps::generate;
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::timing::{Times, duel};
use crate::{Result, agree};

pub fn run(options: &Options) -> Result<()> {
    let side = options.side(8192);
    let mut table = Comparison::new(
        "Threads",
        &format!(
            "Whole fields at {side}², map prepared, output reused. Times are per reached cell, \
             and both results are the same bits."
        ),
        ["one thread", "two threads"],
        Unit::NanosPerCell,
    );
    // The city's roads run along the edges of its copies, so both sources are open.
    let block = side / 8;
    for (place, source) in [("centre", (side / 2, side / 2)), ("corner", (0, 0))] {
        let name = format!("city, 4 moves, from the {place}");
        if options.wants(&name) {
            let grid = generate::city(block).tiled_grid(side)?;
            let times = measure::<i32>(&name, &grid, source, options)?;
            table.row(&name, times);
        }
    }
    let name = "smooth costs, 8 moves, from off centre";
    if options.wants(name) {
        let grid = generate::smooth(block).tiled_grid(side)?;
        let times = measure::<f64>(name, &grid, (side / 3, side * 2 / 5), options)?;
        table.row(name, times);
    }
    Ok(())
}

fn measure<T>(name: &str, grid: &Grid, source: Cell, options: &Options) -> Result<Times>
where
    T: Value + Copy + From<i8> + PartialEq,
{
    let diagonals = grid.has_costs();
    let moves = if diagonals { Moves::EIGHT } else { Moves::FOUR };
    let query = Distance::new(grid).sources([source]).moves(moves);
    let mut alone = vec![T::from(-1); grid.rows() * grid.cols()];
    let mut shared = alone.clone();
    let (times, first, second) = duel(
        options.patience(1500),
        || query.clone().threads(1).run_into(&mut alone).map(drop),
        || query.clone().threads(2).run_into(&mut shared).map(drop),
    );
    first.and(second)?;
    if alone != shared {
        return Err(format!("{name}: two threads gave another field than one").into());
    }
    let field = query.attach(&shared)?;
    agree::equation(name, &field, source, diagonals)?;
    Ok(times.per(field.reached()))
}
