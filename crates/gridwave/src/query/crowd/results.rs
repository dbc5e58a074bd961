//! What becomes of a crowd.

use std::sync::Arc;

use super::patches::flood_patch;
use super::scene::Scene;
use crate::memory::{collect, zeroed};
use crate::{Cell, Exit, Headcount, Result};

/// How a crowd of individuals leaves: they slow down where they are dense, and queue at every narrowing and stair.
/// The model certifies no building.
///
/// After several runs, [`Crowd::time`] is the 95th percentile of their times. The rest describes the run at the 95th
/// percentile of the people trapped, and then of the time. If no one is trapped, that is the same run.
///
/// ```
/// use gridwave::{Egress, Grid, Passage, People};
///
/// // A room of 5 × 8 m has a door of 1 m, which leads to a hall with a wide exit.
/// let plan = Grid::from_fn(5, 12, |(row, col)| col != 8 || row == 2)?;
/// let room = Vec::from_iter((0..60).map(|at| if at % 12 < 8 { 2.0 } else { 0.0 }));
/// let query = Egress::new(&plan).outside(&[]).exits((0..5).map(|row| (row, 11)));
/// let check = query.people(People::PerCell(&room)).run()?;
/// let crowd = check.crowd().unwrap();
/// let worst = crowd.bottlenecks()[0];
/// assert_eq!((worst.kind, worst.cell, worst.width), (Passage::Narrowing, (2, 8), 1.0));
/// assert!(crowd.time() > 80.0 / (1.3 * 0.7));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone)]
pub struct Crowd {
    pub(super) scene: Arc<Scene>,
    pub(super) time: f64,
    pub(super) run: usize,
    pub(super) run_times: Vec<f64>,
    pub(super) run_trapped: Vec<f64>,
    pub(super) record: Record,
}

/// What one run found.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub persons: Vec<Person>,
    pub times_out: Vec<f64>,
    pub headcount: Headcount,
    pub exits: Vec<ExitUse>,
    pub bottlenecks: Vec<Bottleneck>,
    /// A cell of each patch where someone queued, and the longest wait there.
    pub waits: Vec<(Cell, f64)>,
}

impl Record {
    pub fn time(&self) -> f64 {
        self.exits.iter().map(|exit| exit.time).fold(0.0, f64::max)
    }
}

impl Crowd {
    /// The people who go down each metre of a stair's width in a second, its boundaries aside.
    pub const STAIR_FLOW: f64 = 1.01;

    /// The share of their own speed at which people go down a stair.
    pub const STAIR_SPEED: f64 = 0.8;

    /// The share of both of those that is left on the way up to a higher floor.
    pub const UPSTAIRS: f64 = 0.8;

    /// When the last of those who get out is out, or 0 if no one does.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// When the last person is out or trapped.
    pub fn end(&self) -> f64 {
        let times = self.persons().iter().map(|person| person.time);
        times.filter(|time| time.is_finite()).fold(0.0, f64::max)
    }

    /// Which run this describes, from 0.
    pub fn run(&self) -> usize {
        self.run
    }

    /// The [time](Crowd::time) of each run.
    pub fn run_times(&self) -> &[f64] {
        &self.run_times
    }

    /// How many are trapped in each run.
    pub fn run_trapped(&self) -> &[f64] {
        &self.run_trapped
    }

    /// How many meet each fate. These add up to the people that were given, even if that is no whole number.
    pub fn headcount(&self) -> Headcount {
        self.record.headcount
    }

    /// The individuals, with the groups in order. A fraction of a person is rounded up.
    pub fn persons(&self) -> &[Person] {
        &self.record.persons
    }

    /// When each of the [persons](Crowd::persons) is out, or +∞ for never.
    pub fn times_out(&self) -> &[f64] {
        &self.record.times_out
    }

    /// The use of each exit, in the order of [`Grid::group_exits`](crate::Grid::group_exits).
    pub fn exits(&self) -> &[ExitUse] {
        &self.record.exits
    }

    /// The places where someone lost a second or more in a queue, the worst first.
    pub fn bottlenecks(&self) -> &[Bottleneck] {
        &self.record.bottlenecks
    }

    /// For each cell, in row order, the longest that anyone there had been queueing. It is 0 where no one
    /// queued, and NaN in walls. Cells are taken together in patches of about a square metre.
    pub fn waits(&self) -> Result<Vec<f64>> {
        let site = &self.scene.site;
        let (layout, open) = (site.layout(), site.plan.to_mask()?);
        let mut waits = collect(open.iter().map(|&open| if open { 0.0 } else { f64::NAN }))?;
        let (mut is_seen, mut cells) = (zeroed::<u32>(layout.cells())?, Vec::new());
        for &(first, wait) in &self.record.waits {
            flood_patch(&self.scene, first, (&mut is_seen, 1), &mut cells)?;
            (cells.iter()).for_each(|&cell| waits[layout.index(cell)] = wait);
        }
        Ok(waits)
    }
}

impl std::fmt::Debug for Crowd {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Crowd")
            .field("time", &self.time())
            .field("headcount", &self.headcount())
            .finish_non_exhaustive()
    }
}

/// One of a [`Crowd`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Person {
    /// Where they stood at first.
    pub start: Cell,
    /// The index of their [`Group`](crate::Group), if there are groups.
    pub group: Option<usize>,
    /// Their speed when no one is in their way.
    pub speed: f64,
    /// When they set off.
    pub delay: f64,
    /// What became of them.
    pub fate: Fate,
    /// The index of the exit that they left by.
    pub exit: Option<usize>,
    /// Where they left, or stayed.
    pub end: Cell,
    /// When they were out or trapped. It is +∞ for the sealed.
    pub time: f64,
}

/// What becomes of a [`Person`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// They get out.
    Safe,
    /// The hazard reaches them.
    Trapped,
    /// They have no way out, or none to the exit of their group.
    Sealed,
}

/// The people who leave by one exit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExitUse {
    /// Its cells and its width.
    pub exit: Exit,
    /// How many get out there.
    pub people: f64,
    /// When the last of them is through, or 0 if no one comes.
    pub time: f64,
}

/// A place that passes only so many people a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Passage {
    /// An inner door, a corridor, or any other gap between two walls.
    Narrowing,
    /// The exit with this index.
    Exit(usize),
    /// The link with this index in [`Grid::links`](crate::Grid::links).
    Stair(usize),
}

/// A passage at which people queued.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bottleneck {
    /// What it is.
    pub kind: Passage,
    /// Its middle, or the end of a stair at which the longest wait was.
    pub cell: Cell,
    /// Its whole width, in metres.
    pub width: f64,
    /// How many passed it.
    pub people: f64,
    /// The most seconds that anyone lost on the way to it, since their last queue.
    pub longest_wait: f64,
}

/// The result of a query when one exit or one stair is shut. The same people stand in the same places.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// The exit or the stair.
    pub shut: Passage,
    /// The exit's middle, or the stair's first cell.
    pub cell: Cell,
    /// The longest way to an exit. It is `None` if no exit is left, and in an escape.
    pub farthest: Option<f64>,
    /// The counted area that has no way out.
    pub area_sealed: f64,
    /// Whether the check passes, if it has a `max_travel`.
    pub passed: Option<bool>,
    /// The crowd's [time](Crowd::time), if there are people.
    pub time: Option<f64>,
    /// What becomes of them. Those who are cut off are sealed.
    pub headcount: Option<Headcount>,
}
