//! The cost of the best route through each cell.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::options::{Settings, missing, shared_options};
use crate::memory::{ItemList, zeroed};
use crate::simd::with_simd;
use crate::{Cell, Distance, Grid, Result, Travel, UNREACHED, Value, Values, tuning};

/// A query for a corridor: in each cell, the cost of the cheapest way from a start to a goal that
/// passes through it. The least of these is the cost of the best route.
///
/// ```
/// use gridwave::{Corridor, Grid};
///
/// let grid = Grid::from_rows(&["...", "#.#"])?;
/// let costs = Corridor::new(&grid, [(0, 0)], [(0, 2)]).run()?;
/// assert_eq!(costs, [2.0, 2.0, 2.0, f64::INFINITY, 4.0, f64::INFINITY]);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct Corridor<'a> {
    settings: Settings<'a>,
    starts: ItemList<Cell>,
    goals: ItemList<Cell>,
}

impl<'a> Corridor<'a> {
    /// From any of the starts to any of the goals. All are open cells, and there is at least one of each.
    pub fn new(
        grid: &'a Grid,
        starts: impl IntoIterator<Item = Cell>,
        goals: impl IntoIterator<Item = Cell>,
    ) -> Self {
        Self {
            settings: Settings::new(grid),
            starts: ItemList::new(starts),
            goals: ItemList::new(goals),
        }
    }

    shared_options!();

    /// Each cell's cost, in row order, with +∞ in walls and where no route passes.
    pub fn run(&self) -> Result<Vec<f64>> {
        let walkable = self.settings.walkable()?;
        let (starts, goals) = (
            self.placed(&walkable, "start", &self.starts)?,
            self.placed(&walkable, "goal", &self.goals)?,
        );
        let walkable = walkable.between(&starts, &goals)?;
        let half = |cells: &[Cell], travel| {
            let settings = Settings::on_walkable(&walkable, self.settings.options, None);
            Distance::with_settings(settings)
                .sources(cells.iter().copied())
                .travel(travel)
        };
        let (from_starts, to_goals) = (half(&starts, Travel::From), half(&goals, Travel::To));
        let report = |share: f64| {
            self.settings
                .progress
                .map_or(ControlFlow::Continue(()), |report| report(share))
        };
        let mut costs = zeroed(self.settings.grid.rows() * self.settings.grid.cols())?;
        from_starts
            .progress(&|share| report(share / 2.0))
            .run_into(&mut costs)?;
        let second_half = |share| report(0.5 + share / 2.0);
        let to_goals = to_goals.progress(&second_half);
        // Integers take half the memory, but a link can make them overflow.
        match to_goals.gives_integers()
            && self.settings.grid.links().is_empty()
            && costs.len() < 1 << 30
        {
            true => add::<i32>(&to_goals, &mut costs)?,
            false => add::<f64>(&to_goals, &mut costs)?,
        }
        Ok(costs)
    }

    fn placed(
        &self,
        walkable: &Grid,
        role: &str,
        cells: &ItemList<Cell>,
    ) -> Result<Arc<Vec<Cell>>> {
        let settings = &self.settings;
        let place = |cell| settings.place(walkable, role, cell);
        let cells = settings.place_all(cells.get()?, &settings.workers()?, place)?;
        match cells.is_empty() {
            true => Err(missing(role)),
            false => Ok(cells),
        }
    }
}

/// Adds a field to `costs`.
fn add<T: Value>(half: &Distance, costs: &mut [f64]) -> Result<()> {
    let mut values = zeroed::<T>(costs.len())?;
    let field = half.run_into(&mut values)?;
    with_simd!(tuning::get().level, _simd => match field.values() {
        Values::Int(rests) => {
            for (cost, &rest) in costs.iter_mut().zip(rests) {
                *cost += if rest == UNREACHED { f64::INFINITY } else { rest.into() };
            }
        }
        Values::Float(rests) => costs.iter_mut().zip(rests).for_each(|(cost, rest)| *cost += rest),
    });
    Ok(())
}
