//! A field as a list of the cells that it reaches.

use std::borrow::Cow;

use super::solve::{Output, check_fits, seeded};
use super::stateful::FieldState;
use super::value::Stored;
use super::{Distance, FieldProblem, Value, Values};
use crate::engine::Wave;
use crate::engine::tiles::{Attempt, Halt, TileLane};
use crate::graph::SIDE;
use crate::memory::{collect, extend, push, reserve};
use crate::plan::Solver;
use crate::sorting::sort_by_key;
use crate::workers::Workers;
use crate::{Cell, Result, Travel};

/// The work of listing the cells of one tile.
const TILE_WORK: u64 = 500;

/// The cells that a [`Distance`] query reaches, with their values: a unit's movement range.
///
/// ```
/// use gridwave::{Distance, Grid, Values};
///
/// let grid = Grid::from_rows(&[".#..", "...."])?;
/// let range = Distance::new(&grid).sources([(0, 0)]).limit(2.0).reach()?;
/// assert_eq!(range.cells(), [(0, 0), (1, 0), (1, 1)]);
/// assert_eq!(range.values(), Values::Int(&[0, 1, 2]));
/// assert_eq!((range.get((1, 1)), range.get((1, 2))), (Some(2.0), None));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reach {
    cells: Vec<Cell>,
    values: Stored<'static>,
}

impl Reach {
    /// The reached cells, in row order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The value of each of [`Reach::cells`].
    pub fn values(&self) -> Values<'_> {
        self.values.view()
    }

    /// A cell's value, or `None` if it is not reached.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        let at = self.cells.binary_search(&cell).ok()?;
        Some(self.values.get(at))
    }
}

impl Distance<'_> {
    /// Lists the reached cells, with the cost of coming to each from the sources, unless
    /// [`Distance::travel`] says otherwise. Time and memory follow their number, so with a small
    /// [limit](Distance::limit) this is quick on any map.
    pub fn reach(&self) -> Result<Reach> {
        let problem = FieldProblem::travelled(self, Travel::From)?;
        reach(&problem, &self.settings.workers()?)
    }
}

fn reach(problem: &FieldProblem, workers: &Workers) -> Result<Reach> {
    problem
        .plan(workers)
        .run(|solver| match (solver, &problem.state) {
            (_, Some(state)) => with_state(problem, state, solver, workers),
            // This one works in an array of the map's size.
            (Solver::Flat, _) => Err(Halt::TooSlow),
            (Solver::Tiles16, _) => spread::<u16>(problem, workers),
            (Solver::Tiles32, _) => spread::<u32>(problem, workers),
            _ => spread::<f64>(problem, workers),
        })
}

fn with_state(
    problem: &FieldProblem,
    state: &FieldState,
    solver: Solver,
    workers: &Workers,
) -> Attempt<Reach> {
    let mut found = Vec::new();
    if solver == Solver::Legs {
        let (plain, doors) = problem.without_doors(state, workers)?;
        let rest = reach(&plain, workers)?;
        found = doors;
        extend(
            &mut found,
            (0..)
                .zip(rest.cells)
                .map(|(at, cell)| (cell, rest.values.get(at))),
        )?;
    } else if solver == Solver::Turns {
        problem.by_turns(state, workers, &mut |(top, left), lines| {
            let cells = (0..SIDE * SIDE).map(|at| (top + at / SIDE, left + at % SIDE));
            let values = cells.zip(lines.as_flattened().iter().copied());
            extend(&mut found, values.filter(|own| own.1 < f64::INFINITY))
        })?;
    } else {
        problem.by_labels(state, workers, &mut |cell, value| {
            push(&mut found, (cell, value))
        })?;
    }
    sort_by_key(&mut found, |&(cell, _)| cell);
    let by_cell = || found.chunk_by(|a, b| a.0 == b.0);
    let least = by_cell().map(|all| {
        all.iter()
            .fold(f64::INFINITY, |least, one| least.min(one.1))
    });
    let values = match problem.gives_integers() {
        true => {
            least.clone().try_for_each(check_fits::<i32>)?;
            Stored::Int(collect(least.map(|value| value as i32))?.into())
        }
        false => Stored::Float(collect(least)?.into()),
    };
    let cells = collect(by_cell().map(|all| all[0].0))?;
    Ok(Reach { cells, values })
}

fn spread<T: TileLane>(problem: &FieldProblem, workers: &Workers) -> Attempt<Reach> {
    let (mut wave, Output { base, end, .. }) = seeded::<T>(problem, workers)?;
    wave.settle()?;
    let value = |count: f64| problem.units.length(count + base);
    Ok(match problem.gives_integers() {
        true => list::<T, i32>(&wave, end, value)?,
        false => list::<T, f64>(&wave, end, value)?,
    })
}

/// The cells whose counts are below `end`.
fn list<T: TileLane, O: Value>(
    wave: &Wave<T>,
    end: f64,
    value: impl Fn(f64) -> f64,
) -> Result<Reach> {
    let layout = wave.values.layout;
    let real = (wave.values.touched()).filter(|&(tile, _)| layout.is_real(tile));
    let mut tiles = collect(real.map(|(tile, block)| (layout.corner(tile), block)))?;
    sort_by_key(&mut tiles, |&(corner, _)| corner);
    let (mut cells, mut values) = (Vec::new(), Vec::new());
    for abreast in tiles.chunk_by(|a, b| a.0.0 == b.0.0) {
        wave.workers.count(TILE_WORK * abreast.len() as u64, 1.0)?;
        for row in 0..SIDE {
            reserve(&mut cells, SIDE * abreast.len())?;
            reserve(&mut values, SIDE * abreast.len())?;
            for &((top, left), block) in abreast {
                let counts = (left..).zip(block[row].iter().copied().map(T::widened));
                for (col, count) in counts.filter(|&(_, count)| count < end) {
                    check_fits::<O>(value(count))?;
                    cells.push((top + row, col));
                    values.push(O::from_f64(value(count)));
                }
            }
        }
    }
    let values = O::store(Cow::Owned(values));
    Ok(Reach { cells, values })
}
