//! The cost from each of many origins to each of many destinations.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::options::{Settings, shared_options};
use crate::memory::{ItemList, filled, push, zeroed};
use crate::workers::Workers;
use crate::{Cell, Distance, Grid, Plan, Result, Travel};

/// Up to this many cells, each thread solves whole fields. On a larger map they share one, to save memory.
const SMALL_MAP: usize = 1 << 22;

/// A query for the cost of the cheapest route from each origin to each destination.
///
/// It solves one field for each origin, or for each destination if those are fewer.
///
/// ```
/// use gridwave::{Grid, Matrix};
///
/// let grid = Grid::from_rows(&["...#."])?;
/// let query = Matrix::new(&grid).origins([(0, 0), (0, 4)]).destination([(0, 1), (0, 2)]);
/// assert_eq!(query.run()?, [1.0, f64::INFINITY]);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct Matrix<'a> {
    settings: Settings<'a>,
    origins: Patches,
    destinations: Patches,
}

/// Numbered groups of cells.
#[derive(Clone, Debug)]
struct Patches {
    /// Each cell with the number of its patch, in the order of those.
    cells: ItemList<(usize, Cell)>,
    count: usize,
}

impl Patches {
    fn new() -> Self {
        let cells = ItemList::new([]);
        Self { cells, count: 0 }
    }

    fn and(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        let numbered = cells.into_iter().map(|cell| (self.count, cell));
        Self {
            cells: self.cells.and(numbered),
            count: self.count + 1,
        }
    }

    /// The cells, snapped and checked.
    fn placed(&self, settings: &Settings, role: &str) -> Result<Vec<(usize, Cell)>> {
        let (walkable, mut placed) = (settings.walkable()?, Vec::new());
        for &(patch, cell) in self.cells.get()?.iter() {
            push(&mut placed, (patch, settings.place(&walkable, role, cell)?))?;
        }
        Ok(placed)
    }
}

impl<'a> Matrix<'a> {
    /// A query with no origins and no destinations yet.
    pub fn new(grid: &'a Grid) -> Self {
        Self {
            settings: Settings::new(grid),
            origins: Patches::new(),
            destinations: Patches::new(),
        }
    }

    /// Adds an origin for each of these open cells.
    pub fn origins(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        (cells.into_iter()).fold(self, |query, cell| query.origin([cell]))
    }

    /// Adds one origin, whose routes start from the best of its cells. With no cells, it has no route.
    pub fn origin(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.origins = self.origins.and(cells);
        self
    }

    /// Adds a destination for each of these open cells.
    pub fn destinations(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        (cells.into_iter()).fold(self, |query, cell| query.destination([cell]))
    }

    /// Adds one destination, whose routes end at the best of its cells.
    pub fn destination(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.destinations = self.destinations.and(cells);
        self
    }

    shared_options!();

    /// Checks the options, and says how each field would be solved.
    pub fn plan(&self) -> Result<Plan> {
        self.settings.field_plan()
    }

    /// The costs in row order, with a row for each origin, and +∞ where there is no route.
    pub fn run(&self) -> Result<Vec<f64>> {
        let origins = self.origins.placed(&self.settings, "origin")?;
        let destinations = self.destinations.placed(&self.settings, "destination")?;
        let (rows, cols) = (self.origins.count, self.destinations.count);
        let mut costs = zeroed(rows.saturating_mul(cols))?;
        if rows <= cols {
            let by_origin = self.lines(Travel::From, &origins, &destinations, [rows, cols])?;
            for (row, line) in by_origin.iter().enumerate() {
                costs[row * cols..][..cols].copy_from_slice(line);
            }
        } else {
            let by_destination = self.lines(Travel::To, &destinations, &origins, [cols, rows])?;
            for (at, cost) in costs.iter_mut().enumerate() {
                *cost = by_destination[at % cols][at / cols];
            }
        }
        Ok(costs)
    }

    /// For each patch of `sources`, its field's least value in each patch of `ends`.
    fn lines(
        &self,
        travel: Travel,
        sources: &[(usize, Cell)],
        ends: &[(usize, Cell)],
        [count, length]: [usize; 2],
    ) -> Result<Vec<Vec<f64>>> {
        let is_shared_out =
            count > 1 && self.settings.grid.rows() * self.settings.grid.cols() <= SMALL_MAP;
        let done = AtomicUsize::new(0);
        let report = |_| match self.settings.progress {
            Some(report) => report(done.load(Relaxed) as f64 / count as f64),
            None => ControlFlow::Continue(()),
        };
        let solve = |patch: usize, workers: &Workers| {
            let from = |patch| sources.partition_point(|source| source.0 < patch);
            let cells = &sources[from(patch)..from(patch + 1)];
            let mut line = filled(length, f64::INFINITY)?;
            if !cells.is_empty() {
                let query = Distance::with_settings(self.settings).travel(travel);
                let query = query.sources(cells.iter().map(|source| source.1));
                let field = match is_shared_out {
                    true => query
                        .threads(1)
                        .progress(&|_| ControlFlow::Continue(()))
                        .run()?,
                    false => query.progress(&report).run()?,
                };
                for &(end, cell) in ends {
                    line[end] = (field.get(cell)).map_or(line[end], |cost| cost.min(line[end]));
                }
            }
            done.fetch_add(1, Relaxed);
            workers.count(self.work_of_a_field(), 0.0).map(|()| line)
        };
        let workers = self.settings.options.workers(Some(&report))?;
        let work = self.work_of_a_field().saturating_mul(count as u64);
        let is_long = is_shared_out && work >= workers.tuning.threads_from;
        let mut lines = vec![Vec::new(); count];
        workers.fill_each(&mut lines, || is_long, solve)?;
        Ok(lines)
    }

    fn work_of_a_field(&self) -> u64 {
        5 * self.settings.grid.open_count() as u64
    }
}
