//! The options that every query has.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::engine::Crew;
use crate::metric::Metric;
use crate::{Cell, CostModel, Error, ErrorKind, Grid, Moves, Result, Travel};

pub(crate) type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

const MOST_THREADS: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct Settings<'a> {
    pub grid: &'a Grid,
    pub moves: Moves,
    pub cost_model: CostModel,
    pub clearance: Option<f64>,
    pub threads: Option<usize>,
    pub progress: Option<Progress<'a>>,
}

impl<'a> Settings<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            moves: Moves::FOUR,
            cost_model: CostModel::Mean,
            clearance: None,
            threads: None,
            progress: None,
        }
    }

    pub fn metric(&self, travel: Travel) -> Result<Metric> {
        let metric = Metric::new(self.grid, self.moves, self.cost_model, travel)?;
        metric.check_sums(self.grid)?;
        Ok(metric)
    }

    pub fn crew(&self) -> Result<Crew<'a>> {
        match self.threads {
            Some(count) if !(1..=MOST_THREADS).contains(&count) => Err(Error::in_option(
                "threads",
                format!("must be from 1 to {MOST_THREADS}, not {count}"),
            )),
            threads => Ok(Crew::new(threads, self.progress)),
        }
    }

    /// The map that the walker sees.
    pub fn walkable(&self) -> Result<Cow<'a, Grid>> {
        match self.clearance {
            Some(radius) if radius != 0.0 => self.grid.with_clearance(radius).map(Cow::Owned),
            _ => Ok(Cow::Borrowed(self.grid)),
        }
    }

    pub fn check_breaks(&self, breaks: u64) -> Result<()> {
        if breaks > 0 && self.clearance.is_some_and(|radius| radius != 0.0) {
            return Err(Error::in_option("clearance", "does not combine with ")
                .naming("breaks", "; leave one of them out"));
        }
        Ok(())
    }

    /// Checks a place where the walker must be able to stand.
    #[inline]
    pub fn check_place(&self, walkable: &Grid, role: &str, cell: Cell) -> Result<()> {
        if walkable.is_open(cell) {
            return Ok(());
        }
        self.grid.check_open(role, cell)?;
        let message = format!("the {role} {cell:?} is too near a wall; move it, or lower ");
        Err(Error::new(ErrorKind::Place, message)
            .naming("clearance", "")
            .at(cell))
    }

    /// Checks goals or exits, which may be breakable walls if there are breaks to spend.
    pub fn check_ends(
        &self,
        walkable: &Grid,
        role: &str,
        ends: &[Cell],
        breaks: u64,
    ) -> Result<()> {
        if ends.is_empty() {
            return Err(missing(role));
        }
        let breakable = |cell| {
            breaks > 0 && walkable.terrain().layout.contains(cell) && !walkable.is_solid(cell)
        };
        ends.iter()
            .filter(|&&cell| !breakable(cell))
            .try_for_each(|&cell| self.check_place(walkable, role, cell))
    }
}

pub(crate) fn missing(role: &str) -> Error {
    Error::new(
        ErrorKind::Place,
        format!("there is no {role}; give an open cell as one"),
    )
}

impl std::fmt::Debug for Settings<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("grid", self.grid)
            .field("moves", &self.moves)
            .field("cost_model", &self.cost_model)
            .field("clearance", &self.clearance)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// The builder methods of a query that has a `settings` field and a lifetime `'a`.
macro_rules! shared_options {
    () => {
        /// The moves allowed. The default is [`Moves::FOUR`](crate::Moves::FOUR).
        pub fn moves(mut self, moves: crate::Moves) -> Self {
            self.settings.moves = moves;
            self
        }

        /// How cell costs price a move. The default is [`CostModel::Mean`](crate::CostModel::Mean).
        pub fn cost_model(mut self, model: crate::CostModel) -> Self {
            self.settings.cost_model = model;
            self
        }

        /// The walker's radius, 0 or more, in the unit of the cell size. See
        /// [`Grid::with_clearance`](crate::Grid::with_clearance).
        pub fn clearance(mut self, radius: f64) -> Self {
            self.settings.clearance = Some(radius);
            self
        }

        /// The most threads to use, from 1. The default is one for each core. Small queries start
        /// none, and the result is the same bits at any count.
        pub fn threads(mut self, count: usize) -> Self {
            self.settings.threads = Some(count);
            self
        }

        /// Calls `report` every few milliseconds of a long search, on the calling thread, with a
        /// rough share of the work done, from 0 to 1. If it answers `Break`, the query ends with
        /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
        pub fn progress(
            mut self,
            report: &'a (dyn Fn(f64) -> std::ops::ControlFlow<()> + Sync),
        ) -> Self {
            self.settings.progress = Some(report);
            self
        }
    };
}
pub(crate) use shared_options;
