//! The options that give a walker a state, as users gave them.

use crate::engine::state::Headings;
use crate::graph::Metric;
use crate::memory::ItemList;
use crate::plan::Features;
use crate::{Cell, Grid, Schedule};

/// The keys and the doors of one name.
#[derive(Clone, Debug)]
pub(in crate::query) struct Lock {
    pub name: String,
    pub keys: ItemList<Cell>,
    pub doors: ItemList<Cell>,
}

/// A query holds these in a box that it makes on first use, so that one without them pays nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::query) struct StateOptions {
    pub turn_cost: Option<f64>,
    /// The first heading and the last.
    pub headings: [Option<(i32, i32)>; 2],
    pub footprint: Option<ItemList<(f64, f64)>>,
    pub locks: Vec<Lock>,
    pub via: Option<ItemList<Cell>>,
    pub visit: Option<ItemList<Cell>>,
    pub schedule: Option<Schedule>,
    pub delay: f64,
    pub stay: bool,
}

pub(super) const MOST_NAMES: usize = 16;

impl StateOptions {
    pub fn add_lock(
        &mut self,
        name: &str,
        keys: impl IntoIterator<Item = Cell>,
        doors: impl IntoIterator<Item = Cell>,
    ) {
        let lock = match self.locks.iter().position(|lock| lock.name == name) {
            Some(known) => &mut self.locks[known],
            // One name too many is enough to refuse the query.
            None if self.locks.len() > MOST_NAMES => return,
            None => {
                let (name, keys, doors) = (name.to_owned(), ItemList::new([]), ItemList::new([]));
                self.locks.push(Lock { name, keys, doors });
                self.locks.last_mut().expect("a lock was just added")
            }
        };
        lock.keys = std::mem::replace(&mut lock.keys, ItemList::new([])).and(keys);
        lock.doors = std::mem::replace(&mut lock.doors, ItemList::new([])).and(doors);
    }

    fn has_turns(&self) -> bool {
        self.turn_cost.is_some() || self.headings != [None; 2]
    }

    pub fn features(&self) -> Features {
        let has_period = self.schedule.as_ref().is_some_and(Schedule::has_period);
        let has_cells = |list: &Option<ItemList<Cell>>| {
            list.as_ref()
                .is_some_and(|list| !list.get().is_ok_and(|cells| cells.is_empty()))
        };
        Features::TURNS.when(self.has_turns())
            | Features::FOOTPRINT.when(self.footprint.is_some())
            | Features::DOORS.when(!self.locks.is_empty())
            | Features::VIA.when(has_cells(&self.via))
            | Features::VISIT.when(has_cells(&self.visit))
            | Features::SCHEDULE.when(self.schedule.is_some())
            | Features::PERIOD.when(has_period)
    }

    /// The walker's headings, if they matter. They have no footprint or ends yet.
    pub fn bare_headings(&self, grid: &Grid, metric: &Metric) -> Option<Headings> {
        let ((height, width), turn_cost) = (grid.cell_size(), self.turn_cost.unwrap_or(0.0));
        let sides = match crate::graph::sides_differ(height, width) {
            true => [height, width],
            false => [height; 2],
        };
        (self.has_turns() || self.footprint.is_some())
            .then(|| Headings::new(metric.stencil, sides, turn_cost + 0.0))
    }

    /// What these options can add to a cost, for the choice of [units](crate::plan::Units). A wait can be any amount,
    /// so NaN stands for it, which is never whole.
    pub fn amounts(&self, grid: &Grid, metric: &Metric) -> impl Iterator<Item = f64> + use<> {
        let turns = self.bare_headings(grid, metric).map(|all| all.turns);
        (turns.into_iter().flatten()).chain(self.schedule.as_ref().map(|_| f64::NAN))
    }
}

/// The builder methods for keys, doors and a schedule, of a query whose `state` is an optional box of [`StateOptions`].
macro_rules! door_and_schedule_options {
    () => {
        /// Puts a key of this name in each of these open cells. The walker takes it on entering one, or by starting
        /// there, and keeps it. Keys and doors may have 16 names.
        pub fn key(mut self, name: &str, cells: impl IntoIterator<Item = crate::Cell>) -> Self {
            self.state.get_or_insert_default().add_lock(name, cells, []);
            self
        }

        /// Makes these open cells doors, which only a walker with the [key](Self::key) of this name may enter. For the
        /// corner rule a door is a wall, with its key or without.
        pub fn door(mut self, name: &str, cells: impl IntoIterator<Item = crate::Cell>) -> Self {
            self.state.get_or_insert_default().add_lock(name, [], cells);
            self
        }

        /// Keeps the walker out of cells while they are shut. It may wait, and arrives as early as it can. Later
        /// changes to the schedule don't reach this query.
        pub fn schedule(mut self, schedule: &crate::Schedule) -> Self {
            self.state.get_or_insert_default().schedule = Some(schedule.clone());
            self
        }
    };
}
pub(in crate::query) use door_and_schedule_options;

/// Those, and the rest that routes and fields share.
macro_rules! state_options {
    () => {
        crate::query::state::door_and_schedule_options!();

        /// What a turn by a right angle costs: 0 or more. Other turns cost in proportion. The walker faces along its
        /// moves and turns on the spot, and a link or a jump leaves its heading as it is.
        pub fn turn_cost(mut self, cost: f64) -> Self {
            self.state.get_or_insert_default().turn_cost = Some(cost);
            self
        }

        /// The way that the walker faces as it sets off, as `(down, right)` along one of its moves. Without this, it
        /// may face any way for nothing. Between hexagons, (±1, ±1) are the slanted moves.
        pub fn heading(mut self, heading: (i32, i32)) -> Self {
            self.state.get_or_insert_default().headings[0] = Some(heading);
            self
        }

        /// The way that the walker must face in the end. It pays for turning to that.
        pub fn final_heading(mut self, heading: (i32, i32)) -> Self {
            self.state.get_or_insert_default().headings[1] = Some(heading);
            self
        }

        /// The corners of the walker's outline, each as how far it lies ahead of its cell's centre and how far to its
        /// left, in the unit of the cell size. The outline may touch a wall, but never overlaps one in any cell of the
        /// route, at any heading that the walker has or turns through.
        pub fn footprint(mut self, corners: impl IntoIterator<Item = (f64, f64)>) -> Self {
            self.state.get_or_insert_default().footprint =
                Some(crate::memory::ItemList::new(corners));
            self
        }

        /// When the walker sets off: 0 or more, and 0 by default. A route's times and a field's values include this.
        pub fn delay(mut self, delay: f64) -> Self {
            self.state.get_or_insert_default().delay = delay + 0.0;
            self
        }

        /// Whether the walker must be able to remain for ever in the cell where it ends, as its
        /// [schedule](Self::schedule) has it.
        pub fn stay(mut self, stay: bool) -> Self {
            self.state.get_or_insert_default().stay = stay;
            self
        }
    };
}
pub(in crate::query) use state_options;
