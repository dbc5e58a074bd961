//! Getting out ahead of a spreading fire.

mod backward;
mod check;
mod clock;
mod everyone;
mod problem;
mod results;
mod square;
mod stateful;
mod ties;
mod two_fields;
mod waves;

use std::borrow::Cow;

use problem::{EscapeProblem, Parts};
pub use results::{Outcome, Slack};

use super::crowd::{Rules, crowd_options};
use super::options::{Settings, shared_options};
use super::state::{StateOptions, door_and_schedule_options};
use crate::memory::{ItemList, zeroed};
use crate::plan::Features;
use crate::{Cell, Grid, People, Plan, Result, Walk};

/// A query for a walker's way out ahead of a fire.
///
/// The fire has the walker's moves, and ignores costs, slopes, clearance and size. The walker
/// may be in a cell only strictly before the fire: a tie burns. One with a size is in every cell of
/// its square. Only [`Escape::crowd`] has people in each other's way. The model certifies no building.
///
/// ```
/// use gridwave::{Escape, Grid};
///
/// let hall = Grid::open(1, 7)?;
/// let query = Escape::new(&hall, (0, 3)).fires([(0, 0)]).exits([(0, 6)]);
/// let out = query.run()?;
/// assert_eq!((out.time(), out.slack()), (Some(3.0), 3.0));
/// assert!(!query.delay(3.0).run()?.escaped());
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a query does nothing until it is run"]
pub struct Escape<'a> {
    settings: Settings<'a>,
    start: Option<Cell>,
    /// Each cell, with the time at which it starts to burn.
    fires: ItemList<(Cell, f64)>,
    exits: Option<ItemList<Cell>>,
    speed: Option<f64>,
    min_gap: f64,
    fire_speed: f64,
    arrival: Option<&'a [f64]>,
    until: Option<f64>,
    within: Option<&'a Grid>,
    delay: f64,
    safest: bool,
    breaks: u64,
    people: Option<People<'a>>,
    rules: Rules,
    state: Option<Box<StateOptions>>,
}

impl<'a> Escape<'a> {
    /// For a walker who starts in an open cell.
    pub fn new(grid: &'a Grid, start: Cell) -> Self {
        Self {
            start: Some(start),
            ..Self::everyone(grid)
        }
    }

    /// With no start, for [`Escape::crowd`], [`Escape::slack`] and [`Escape::fire_times`].
    pub fn everyone(grid: &'a Grid) -> Self {
        Self::with_settings(Settings::new(grid))
    }

    /// A query with the options of another.
    pub(super) fn with_settings(settings: Settings<'a>) -> Self {
        Self {
            settings,
            start: None,
            fires: ItemList::new([]),
            exits: None,
            speed: None,
            min_gap: 0.0,
            fire_speed: 1.0,
            arrival: None,
            until: None,
            within: None,
            delay: 0.0,
            safest: false,
            breaks: 0,
            people: None,
            rules: Rules::default(),
            state: None,
        }
    }

    /// Adds open cells that burn from time 0. There need not be any.
    pub fn fires(self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.fires_with_times(cells.into_iter().map(|cell| (cell, 0.0)))
    }

    /// Adds open cells with the times at which they start to burn: 0 or more.
    ///
    /// ```
    /// use gridwave::{Escape, Grid};
    ///
    /// let hall = Grid::open(1, 4)?;
    /// let query = Escape::everyone(&hall).fires_with_times([((0, 0), 10.0), ((0, 3), 11.5)]);
    /// assert_eq!(query.fire_times()?, [10.0, 11.0, 12.0, 11.5]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn fires_with_times(mut self, fires: impl IntoIterator<Item = (Cell, f64)>) -> Self {
        // Adding 0 turns -0 into 0.
        self.fires = (self.fires).and(fires.into_iter().map(|(cell, time)| (cell, time + 0.0)));
        self
    }

    /// Adds cells in which the walker is out. Once this is called, there must be at least one. Until
    /// then the walker steps off the map from any border cell, which takes one more cell length. A
    /// stack needs exits.
    pub fn exits(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.exits = Some(self.exits.unwrap_or_else(|| ItemList::new([])).and(cells));
        self
    }

    /// The cost that the walker covers in a unit of time: above 0, and 1 by default. With a
    /// [`Walk`](crate::Walk) it is metres a second on level ground, and the default is the formula's own.
    pub fn speed(mut self, speed: f64) -> Self {
        self.speed = Some(speed);
        self
    }

    /// Keeps the walker out of openings narrower than this, as [`Grid::with_min_gap`] does. The fire
    /// still passes them. The default is 0.
    pub fn min_gap(mut self, width: f64) -> Self {
        self.min_gap = width;
        self
    }

    /// The length that the fire covers in a unit of time: above 0, and 1 by default.
    pub fn fire_speed(mut self, speed: f64) -> Self {
        self.fire_speed = speed;
        self
    }

    /// When each cell, in row order, is lost according to another model of fire, smoke or flood. NaN
    /// and +∞ mean never, and −∞ from the start. These times do not spread. With fires too, the earlier time counts.
    pub fn arrival(mut self, times: &'a [f64]) -> Self {
        self.arrival = Some(times);
        self
    }

    /// The hazard is known only up to this time, as when a simulation ends. So every cell counts as reached by then.
    pub fn until(mut self, time: f64) -> Self {
        self.until = Some(time);
        self
    }

    /// Counts only the cells that are open on another map of this size, such as the plan's [inside](Grid::inside).
    /// The others have no [`Slack`], as walls have none. The fire and the walker still cross them.
    pub fn within(mut self, counted: &'a Grid) -> Self {
        self.within = Some(counted);
        self
    }

    /// When the walker sets off: 0 or more, and 0 by default.
    pub fn delay(mut self, delay: f64) -> Self {
        self.delay = delay;
        self
    }

    /// Asks for the quickest of the routes that attain the start's slack, not the quickest of all.
    pub fn safest(mut self, safest: bool) -> Self {
        self.safest = safest;
        self
    }

    /// Lets the walker enter up to `most` walls that are not solid. The fire spreads over the intact
    /// map, and a wall never burns. That is true to life only where fire behind the walker cannot
    /// catch up, so this is refused with costs, arrival times, `until`, or a fire faster than the walker. It
    /// does not combine with clearance or size.
    pub fn breaks(mut self, most: u64) -> Self {
        self.breaks = most;
        self
    }

    door_and_schedule_options!();
    crowd_options!();
    shared_options!();

    /// Checks the query, and says how [`Escape::run`] would solve it.
    pub fn plan(&self) -> Result<Plan> {
        self.with_problem(|problem| Ok(problem.plan(false)))
    }

    /// Whether the walker gets out, when, by which way, and with what slack.
    pub fn run(&self) -> Result<Outcome> {
        Ok(self.solve(Parts::Outcome)?.0)
    }

    /// The earliest moment out alone, or `None`. It is often much quicker than [`Escape::run`].
    pub fn time(&self) -> Result<Option<f64>> {
        Ok(self.solve(Parts::Time)?.0.time())
    }

    /// The slack of every cell, from one backward pass. A [schedule](Escape::schedule) leaves none.
    ///
    /// ```
    /// use gridwave::{Escape, Grid};
    ///
    /// let hall = Grid::open(1, 4)?;
    /// let slack = Escape::everyone(&hall).fires([(0, 1)]).exits([(0, 3)]).slack()?;
    /// assert_eq!(slack.values(), [-1.0, 0.0, 1.0, 2.0]);
    /// assert_eq!((slack.safe(), slack.trapped(), slack.sealed()), (2, 2, 0));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn slack(&self) -> Result<Slack> {
        Ok(self.solve(Parts::Slack)?.1)
    }

    /// [`Escape::run`] and [`Escape::slack`] at once, with no pass done twice.
    pub fn run_with_slack(&self) -> Result<(Outcome, Slack)> {
        self.solve(Parts::Both)
    }

    /// When each cell burns, in row order. It is +∞ in walls and where the fire never comes.
    pub fn fire_times(&self) -> Result<Vec<f64>> {
        let mut times = EscapeProblem::new(self)?.fire_times()?;
        let Some(until) = self.until else {
            return Ok(times);
        };
        // A table of costs can open cells to the walker that are walls to the fire.
        let (priced, mut open) = (self.settings.priced()?, zeroed(self.settings.grid.cols())?);
        let other = matches!(priced, Cow::Owned(_)).then_some(&*priced);
        for grid in std::iter::once(self.settings.grid).chain(other) {
            for (row, times) in times.chunks_exact_mut(open.len()).enumerate() {
                grid.terrain().read_row(row, &mut open);
                for (time, &is_open) in times.iter_mut().zip(&open) {
                    *time = if is_open & (until < *time) {
                        until
                    } else {
                        *time
                    };
                }
            }
        }
        Ok(times)
    }

    fn state_features(&self) -> Features {
        (self.state.as_deref()).map_or(Features::NONE, StateOptions::features)
    }

    /// The cost that the walker covers in a unit of time. A walk's costs are seconds at its own speed.
    fn pace(&self) -> f64 {
        let level_speed = (self.settings.options.walk).map_or(1.0, Walk::level_speed);
        self.speed.map_or(1.0, |speed| speed / level_speed)
    }

    fn solve(&self, asked: Parts) -> Result<(Outcome, Slack)> {
        let (outcome, mut slack) = self.with_problem(|problem| problem.run(asked))?;
        if let Some(counted) = self.within {
            slack.keep_within(counted);
        }
        Ok((outcome, slack))
    }

    /// Checks the query, and calls `solve` with it. `size` and `until` change when each cell is lost, so
    /// those times are found first, and given to the problem as arrival times.
    fn with_problem<R>(&self, solve: impl FnOnce(&EscapeProblem) -> Result<R>) -> Result<R> {
        let side = self.settings.options.side();
        if side.is_none() && self.until.is_none() {
            return solve(&EscapeProblem::new(self)?);
        }
        let mut times = self.fire_times()?;
        if let Some(side) = side {
            let is_cube = self.settings.check(Features::NONE)?.joins_layers();
            square::spread_over_squares(&mut times, self.settings.grid, side, is_cube)?;
        }
        let query = Escape {
            fires: ItemList::new([]),
            arrival: Some(&times),
            ..self.clone()
        };
        solve(&EscapeProblem::new(&query)?)
    }
}
