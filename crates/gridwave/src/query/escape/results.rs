//! The answers to an escape query.

use crate::graph::{Layout, SIDE, ones};
use crate::simd::with_simd;
use crate::{Cell, Grid, Headcount, People, Result, Route, tuning};

/// How an [`Escape`](crate::Escape) ends for one walker.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub(super) time: Option<f64>,
    pub(super) route: Option<Route>,
    pub(super) times: Vec<f64>,
    pub(super) slack: f64,
}

impl Outcome {
    pub(super) fn empty() -> Self {
        Self {
            time: None,
            route: None,
            times: Vec::new(),
            slack: f64::NEG_INFINITY,
        }
    }

    /// Whether the walker gets out. That is so exactly when the delay is below the slack.
    pub fn escaped(&self) -> bool {
        self.time.is_some()
    }

    /// The moment out, with the delay and any step off the map.
    pub fn time(&self) -> Option<f64> {
        self.time
    }

    /// The way from the start to the exit, or to the border cell.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// When the walker is in each cell of the route.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// The start's slack. See [`Slack`].
    pub fn slack(&self) -> f64 {
        self.slack
    }
}

/// How long a walker in each cell may wait: the best, over the routes from the cell to an exit, of
/// the least lead over the fire along the route.
///
/// It is +∞ where some route never burns, and -∞ where none leads out. It is not the fire's time
/// minus the distance to the exit, since the fire may cut a route anywhere.
#[derive(Clone, Debug)]
pub struct Slack {
    layout: Layout,
    values: Vec<f64>,
    /// This is the delay, with the tolerance for ties.
    needed: f64,
}

impl Slack {
    pub(super) fn new(layout: Layout, values: Vec<f64>, needed: f64) -> Self {
        Self {
            layout,
            values,
            needed,
        }
    }

    pub(super) fn keep_within(&mut self, counted: &Grid) {
        let (terrain, layout) = (counted.terrain(), counted.terrain().layout);
        for (row, slacks) in self.values.chunks_exact_mut(layout.cols).enumerate() {
            let tiles = &terrain.walls[layout.tiles_of_row(row)];
            for (slacks, walls) in slacks.chunks_mut(SIDE).zip(tiles) {
                let on_map = u16::MAX >> (SIDE - slacks.len());
                match walls[layout.row_in_tile(row)] & on_map {
                    walls if walls == on_map => slacks.fill(f64::NAN),
                    walls => ones(walls.into()).for_each(|col| slacks[col] = f64::NAN),
                }
            }
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.layout.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.layout.cols
    }

    /// Every cell's slack, in row order, with NaN in walls.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// [`Slack::values`], without a copy.
    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    /// A cell's slack. `None` in a wall and off the map.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        let slack = (self.layout.contains(cell)).then(|| self.values[self.layout.index(cell)]);
        slack.filter(|slack| !slack.is_nan())
    }

    /// Whether a walker in the cell gets out after the query's delay. A tie burns.
    pub fn is_safe(&self, cell: Cell) -> bool {
        self.get(cell).is_some_and(|slack| slack > self.needed)
    }

    /// Counts the cells from which a walker gets out.
    pub fn safe(&self) -> usize {
        self.count(|slack| slack > self.needed)
    }

    /// Counts the cells that have a way out, but not in time.
    pub fn trapped(&self) -> usize {
        self.count(|slack| slack <= self.needed && slack > f64::NEG_INFINITY)
    }

    /// Counts the open cells that have no way out, fire or not.
    pub fn sealed(&self) -> usize {
        self.count(|slack| slack == f64::NEG_INFINITY)
    }

    /// Counts people in place of cells.
    ///
    /// ```
    /// use gridwave::{Escape, Grid, People};
    ///
    /// let hall = Grid::open(1, 4)?;
    /// let slack = Escape::everyone(&hall).fires([(0, 0)]).exits([(0, 3)]).slack()?;
    /// let count = slack.headcount(People::Evenly(100.0))?;
    /// assert_eq!((count.safe, count.trapped), (75.0, 25.0));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn headcount(&self, people: People) -> Result<Headcount> {
        // With no way out anywhere, an even spread still has to stand somewhere.
        let (ways_out, sealed) = (self.count(|slack| slack > f64::NEG_INFINITY), self.sealed());
        let holds_people = |slack: f64| match ways_out {
            0 => !slack.is_nan(),
            _ => slack > f64::NEG_INFINITY,
        };
        let crowd = people.over(self.layout, if ways_out > 0 { ways_out } else { sealed })?;
        // Neighbours mostly share their fate, so its sum is kept at hand.
        let (mut fates, mut current, mut sum) = ([0.0; 4], 0, 0.0);
        for (index, &slack) in self.values.iter().enumerate() {
            let fate = match slack {
                _ if slack > self.needed => 0,
                _ if slack > f64::NEG_INFINITY => 1,
                f64::NEG_INFINITY => 2,
                _ => 3,
            };
            if fate != current {
                fates[current] = sum;
                (current, sum) = (fate, fates[fate]);
            }
            sum += crowd.shares(index, holds_people(slack));
        }
        fates[current] = sum;
        Ok(crowd.headcount(fates))
    }

    fn count(&self, counts: impl Fn(f64) -> bool) -> usize {
        with_simd!(tuning::get().level, _simd => {
            let mut count = 0;
            for &slack in &self.values {
                count += usize::from(counts(slack));
            }
            count
        })
    }
}
