//! The options that every query has.

use crate::error::{LARGEST, check_range};
use crate::graph::Metric;
use crate::plan::{Features, Job, Plan, Units};
use crate::workers::{Progress, Workers};
use crate::{Cell, Corners, CostModel, Error, ErrorKind, Grid, Moves, Result, Walk};

const MOST_THREADS: usize = 4096;

/// These own all that they hold, so a result can keep them and solve its map again.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Options {
    /// This is `None` until it is set.
    pub moves: Option<Moves>,
    pub walk: Option<Walk>,
    pub max_slope: Option<f64>,
    pub cost_model: CostModel,
    pub clearance: Option<f64>,
    pub size: Option<usize>,
    pub snap: Option<f64>,
    pub threads: Option<usize>,
}

impl Options {
    /// The moves, for work that only needs to know how the cells lie, on which all defaults agree.
    pub fn moves(&self) -> Moves {
        self.moves.unwrap_or_default()
    }

    /// Checks a `min_gap`. Two walls that touch at a corner leave no gap at all, so no move may pass there.
    pub fn shun_gaps(&mut self, min_gap: f64) -> Result<()> {
        check_range("min_gap", min_gap, 0.0, LARGEST)?;
        let moves = self.moves();
        if min_gap > 0.0 && moves.corner_rule() == Some(Corners::Always) {
            self.moves = Some(moves.corners(Corners::One));
        }
        Ok(())
    }

    /// The clearance, if it has an effect.
    pub fn radius(&self) -> Option<f64> {
        self.clearance.filter(|&radius| radius != 0.0)
    }

    /// The size, if it has an effect.
    pub fn side(&self) -> Option<usize> {
        self.size.filter(|&side| side != 1)
    }

    pub fn workers<'a>(&self, progress: Option<Progress<'a>>) -> Result<Workers<'a>> {
        match self.threads {
            Some(count) if !(1..=MOST_THREADS).contains(&count) => Err(Error::in_option(
                "threads",
                format!("must be from 1 to {MOST_THREADS}, not {count}"),
            )),
            threads => Ok(Workers::new(threads, progress)),
        }
    }
}

/// A query's options, with what it borrows.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub grid: &'a Grid,
    pub options: Options,
    pub progress: Option<Progress<'a>>,
}

impl<'a> Settings<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            options: Options {
                moves: grid.chosen_moves(),
                ..Options::default()
            },
            progress: None,
        }
    }

    /// Refuses options that don't combine with each other, with the map, or with the query's own
    /// `features`. Returns the moves.
    #[inline]
    pub fn check(&self, features: Features) -> Result<Moves> {
        let (options, grid) = (&self.options, self.grid);
        let moves = (options.moves).map_or_else(|| grid.default_moves_with(options.walk), Ok)?;
        let enters = options.cost_model == CostModel::Enter && grid.has_costs();
        let features = features
            | Features::WALK.when(options.walk.is_some())
            | Features::MAX_SLOPE.when(options.max_slope.is_some())
            | Features::ENTER_COSTS.when(enters)
            | Features::CLEARANCE.when(options.radius().is_some())
            | Features::SIZE.when(options.side().is_some());
        features.check(grid, moves).map(|()| moves)
    }

    /// The moves, priced at their lengths alone, after a [check](Settings::check).
    pub fn lengths(&self, features: Features) -> Result<Metric> {
        let metric = Metric::lengths(self.check(features)?, self.grid.sides())?;
        Ok(match self.grid.latitudes() {
            Some(_) => metric.in_degrees(),
            None => metric,
        })
    }

    /// The walker's moves, for a wave that runs in the way of travel, after a [check](Settings::check).
    pub fn metric(&self, features: Features) -> Result<Metric> {
        let (options, mut metric) = (&self.options, self.lengths(features)?);
        if options.walk.is_some() || options.max_slope.is_some() {
            check_range("max_slope", options.max_slope.unwrap_or(0.0), 0.0, LARGEST)?;
            metric = metric.on_slopes(options.walk, options.max_slope);
        }
        if self.grid.has_costs() {
            metric = metric.with_costs(options.cost_model);
            self.grid.graph(metric).check_sums()?;
        }
        Ok(metric)
    }

    /// The units of a field that has these sources, each with its start value.
    pub fn units(&self, metric: Metric, sources: &[(Cell, f64)]) -> Units {
        let starts = sources.iter().map(|source| source.1);
        Units::choose(metric, &self.grid.terrain().links, starts)
    }

    /// The plan of a field whose sources all start at 0.
    pub fn field_plan(&self) -> Result<Plan> {
        let (metric, walkable) = (self.metric(Features::NONE)?, self.walkable()?);
        let units = self.units(metric, &[]);
        let graph = walkable.graph(units.metric);
        let job = Job::Field { largest_start: 0.0 };
        Ok(Plan::new(job, &graph, units.whole, &self.workers()?.tuning))
    }

    pub fn workers(&self) -> Result<Workers<'a>> {
        self.options.workers(self.progress)
    }
}

pub(super) fn missing(role: &str) -> Error {
    let message = format!("there is no {role}; give an open cell as one");
    Error::new(ErrorKind::Place, message)
}

impl std::fmt::Debug for Settings<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("grid", self.grid)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

/// The builder methods of a query that has a `settings` field and a lifetime `'a`.
macro_rules! shared_options {
    () => {
        /// The moves allowed. The default is [the map's](crate::Grid::default_moves), or eight with a `walk`.
        pub fn moves(mut self, moves: crate::Moves) -> Self {
            self.settings.options.moves = Some(moves);
            self
        }

        /// Prices each move in seconds, by its slope. The map needs an [elevation](crate::Grid::set_elevation),
        /// and its lengths and heights are metres.
        pub fn walk(mut self, walk: crate::Walk) -> Self {
            self.settings.options.walk = Some(walk);
            self
        }

        /// Forbids each move whose rise or fall, divided by its length on the flat, is above `slope`. Both
        /// halves count of a knight's move, and of a diagonal that cuts no corner. The map needs an [elevation](crate::Grid::set_elevation).
        pub fn max_slope(mut self, slope: f64) -> Self {
            self.settings.options.max_slope = Some(slope);
            self
        }

        /// How cell costs price a move. The default is [`CostModel::Mean`](crate::CostModel::Mean).
        pub fn cost_model(mut self, model: crate::CostModel) -> Self {
            self.settings.options.cost_model = model;
            self
        }

        /// The walker's radius, 0 or more, in the unit of the cell size. See
        /// [`Grid::with_clearance`](crate::Grid::with_clearance).
        pub fn clearance(mut self, radius: f64) -> Self {
            self.settings.options.clearance = Some(radius);
            self
        }

        /// Makes the walker a square of `side` × `side` cells. Its top left cell is where it is said
        /// to be, and the one whose cost it pays. This does not combine with clearance or breaks. See
        /// [`Grid::with_size`](crate::Grid::with_size).
        pub fn size(mut self, side: usize) -> Self {
            self.settings.options.size = Some(side);
            self
        }

        /// Moves each place that is in a wall, or too near one for the walker, to the nearest open
        /// cell `within` this distance. Farther is still an error. See [`Grid::snap_onto`](crate::Grid::snap_onto).
        pub fn snap(mut self, within: f64) -> Self {
            self.settings.options.snap = Some(within);
            self
        }

        /// The most threads to use, from 1. The default is one for each core. Small queries start
        /// none, and the result is the same bits at any count.
        pub fn threads(mut self, count: usize) -> Self {
            self.settings.options.threads = Some(count);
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
pub(super) use shared_options;
