//! The options that every query has.

use std::borrow::Cow;

use crate::error::{LARGEST, check_range};
use crate::graph::Metric;
use crate::memory::ItemList;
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

/// The options that are lists. Few queries have any.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    pub occupied: ItemList<Cell>,
    pub stop_at: ItemList<Cell>,
    pub cost_table: Option<ItemList<(i64, f64)>>,
}

/// A query's options, with what it borrows.
#[derive(Clone)]
pub(super) struct Settings<'a> {
    pub grid: &'a Grid,
    pub options: Options,
    pub lists: Option<Box<Lists>>,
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
            lists: None,
            progress: None,
        }
    }

    /// The same options for the map that the walker sees, on which those that shape it have had their effect.
    pub fn on_walkable(
        walkable: &'a Grid,
        options: Options,
        progress: Option<Progress<'a>>,
    ) -> Self {
        let (clearance, size) = (None, None);
        let options = Options {
            clearance,
            size,
            ..options
        };
        Self {
            grid: walkable,
            options,
            lists: None,
            progress,
        }
    }

    pub fn change_lists(&mut self, change: impl FnOnce(Lists) -> Lists) {
        let none = || Lists {
            occupied: ItemList::new([]),
            stop_at: ItemList::new([]),
            cost_table: None,
        };
        self.lists = Some(Box::new(change(
            self.lists.take().map_or_else(none, |lists| *lists),
        )));
    }

    /// Whether any cell is occupied, and whether any is a stop.
    #[inline]
    pub fn rules(&self) -> [bool; 2] {
        let has_cells = |list: &ItemList<Cell>| !list.get().is_ok_and(|cells| cells.is_empty());
        (self.lists.as_ref()).map_or([false; 2], |lists| {
            [&lists.occupied, &lists.stop_at].map(has_cells)
        })
    }

    #[inline]
    fn has_cost_table(&self) -> bool {
        (self.lists.as_ref()).is_some_and(|lists| lists.cost_table.is_some())
    }

    /// The map with the walker's own costs.
    #[inline]
    pub fn priced(&self) -> Result<Cow<'a, Grid>> {
        match self
            .lists
            .as_ref()
            .and_then(|lists| lists.cost_table.as_ref())
        {
            Some(table) => self.grid.with_cost_table(table.get()?).map(Cow::Owned),
            None => Ok(Cow::Borrowed(self.grid)),
        }
    }

    /// Refuses options that don't combine with each other, with the map, or with the query's own
    /// `features`. Returns the moves.
    #[inline]
    pub fn check(&self, features: Features) -> Result<Moves> {
        let (options, grid) = (&self.options, self.grid);
        let moves = (options.moves).map_or_else(|| grid.default_moves_with(options.walk), Ok)?;
        let enters =
            options.cost_model == CostModel::Enter && (grid.has_costs() || self.has_cost_table());
        let [occupied, stop_at] = self.rules();
        let features = features
            | Features::WALK.when(options.walk.is_some())
            | Features::MAX_SLOPE.when(options.max_slope.is_some())
            | Features::ENTER_COSTS.when(enters)
            | Features::OCCUPIED.when(occupied)
            | Features::STOP_AT.when(stop_at)
            | (Features::COST_TABLE | Features::COSTS).when(self.has_cost_table())
            | Features::CLEARANCE.when(options.radius().is_some())
            | Features::SIZE.when(options.side().is_some());
        features.check(grid, moves).map(|()| moves)
    }

    /// The moves, priced at their lengths alone, after a [check](Settings::check).
    pub fn lengths(&self, features: Features) -> Result<Metric> {
        self.grid
            .lengths(self.check(features)?, self.rules() != [false; 2])
    }

    /// The walker's moves, for a wave that runs in the way of travel, after a [check](Settings::check).
    pub fn metric(&self, features: Features) -> Result<Metric> {
        let (options, mut metric) = (&self.options, self.lengths(features)?);
        if options.walk.is_some() || options.max_slope.is_some() {
            check_range("max_slope", options.max_slope.unwrap_or(0.0), 0.0, LARGEST)?;
            metric = metric.on_slopes(options.walk, options.max_slope);
        }
        let priced = self.priced()?;
        if priced.has_costs() {
            metric = metric.with_costs(options.cost_model);
            priced.graph(metric).check_sums()?;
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
            .field("lists", &self.lists)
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

        /// Adds cells that the walker can't enter or pass, such as those of other units. It may start in one, and a
        /// source or a goal may be one. They are no walls for the corner rule. The map does not change.
        pub fn occupied(mut self, cells: impl IntoIterator<Item = crate::Cell>) -> Self {
            self.settings
                .change_lists(|lists| crate::query::options::Lists {
                    occupied: lists.occupied.and(cells),
                    ..lists
                });
            self
        }

        /// Adds cells that the walker may enter but not leave, unless it starts there: zones of control.
        pub fn stop_at(mut self, cells: impl IntoIterator<Item = crate::Cell>) -> Self {
            self.settings
                .change_lists(|lists| crate::query::options::Lists {
                    stop_at: lists.stop_at.and(cells),
                    ..lists
                });
            self
        }

        /// Gives some [classes](crate::Grid::set_classes) of cells other costs for this walker. See
        /// [`Grid::with_cost_table`](crate::Grid::with_cost_table).
        pub fn cost_table(mut self, costs: impl IntoIterator<Item = (i64, f64)>) -> Self {
            let cost_table = Some(crate::memory::ItemList::new(costs));
            self.settings
                .change_lists(|lists| crate::query::options::Lists {
                    cost_table,
                    ..lists
                });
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
