//! The options of a crowd, which an egress check and an escape share.

use crate::error::check_range;
use crate::{Cell, Egress, Error, People, Result};

const MOST_RUNS: usize = 10_000;

/// How people pick their way out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Everyone keeps to the way that they would take alone, whatever its queues.
    #[default]
    Nearest,
    /// People weigh the queues on their way against those on others, and change their minds.
    Quickest,
}

/// Some people who have a place, a speed, a delay or an exit of their own.
///
/// ```
/// use gridwave::{Egress, Grid, Group, People};
///
/// let hall = Grid::open(1, 21)?;
/// let groups = [Group::new(1).within([(0, 2)]).speed(0.5, 0.5).delay(10.0, 10.0).exit(1)];
/// let query = Egress::new(&hall).outside(&[]).exits([(0, 0), (0, 20)]);
/// let time = query.people(People::Groups(&groups)).run()?.time().unwrap();
/// assert_eq!(time.round(), 10.0 + 18.0 / 0.5);
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Group {
    pub(super) count: usize,
    pub(super) cells: Option<Vec<Cell>>,
    pub(super) speed: Option<[f64; 2]>,
    pub(super) delay: Option<[f64; 2]>,
    pub(super) exit: Option<usize>,
}

impl Group {
    /// So many people, spread evenly over the counted cells that have a way out, with the query's speed and delay.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            cells: None,
            speed: None,
            delay: None,
            exit: None,
        }
    }

    /// Spreads them over those of these cells that are counted and have a way out. If none has, they are sealed in.
    pub fn within(mut self, cells: impl IntoIterator<Item = Cell>) -> Self {
        self.cells = Some(cells.into_iter().collect());
        self
    }

    /// Draws each one's speed evenly from a range, in metres a second.
    pub fn speed(mut self, low: f64, high: f64) -> Self {
        self.speed = Some([low, high]);
        self
    }

    /// Draws the time at which each one sets off evenly from a range.
    pub fn delay(mut self, low: f64, high: f64) -> Self {
        self.delay = Some([low, high]);
        self
    }

    /// Sends them to one exit, counted from 0 in the order of [`Grid::group_exits`](crate::Grid::group_exits).
    pub fn exit(mut self, index: usize) -> Self {
        self.exit = Some(index);
        self
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct Rules {
    pub flow: f64,
    pub boundary: f64,
    pub choice: Choice,
    pub seed: u64,
    pub runs: usize,
    pub queues: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            flow: Egress::FLOW,
            boundary: Egress::BOUNDARY,
            choice: Choice::Nearest,
            seed: 0,
            runs: 1,
            queues: true,
        }
    }
}

impl Rules {
    pub fn check(&self, people: Option<People>) -> Result<()> {
        crate::error::check_positive("flow", self.flow)?;
        check_range("boundary", self.boundary, 0.0, crate::error::LARGEST)?;
        if !(1..=MOST_RUNS).contains(&self.runs) {
            let complaint = format!("must be from 1 to {MOST_RUNS}, not {}", self.runs);
            return Err(Error::in_option("runs", complaint));
        }
        if self.choice == Choice::Quickest && !self.queues {
            let error = Error::in_option("choice", "of \"quickest\" weighs the queues; turn ");
            return Err(error.naming("queues", " on, or leave it out"));
        }
        // A crowd is followed second by second, which a trickle would make endless.
        people.map_or(Ok(()), |_| check_range("flow", self.flow, 0.01, 1e30))
    }
}

/// The builder methods of a query that has the fields `people` and `rules`, and a lifetime `'a`.
macro_rules! crowd_options {
    () => {
        /// The people who leave, as a [`Crowd`](crate::Crowd).
        pub fn people(mut self, people: crate::People<'a>) -> Self {
            self.people = Some(people);
            self
        }

        /// The people who pass each metre of a narrowing in a second, its boundaries aside: 0.01 or more, and
        /// [`Egress::FLOW`](crate::Egress::FLOW) by default.
        pub fn flow(mut self, flow: f64) -> Self {
            self.rules.flow = flow;
            self
        }

        /// The metres on each side of a narrowing or a stair that no one uses: 0 or more, and
        /// [`Egress::BOUNDARY`](crate::Egress::BOUNDARY) by default.
        pub fn boundary(mut self, metres: f64) -> Self {
            self.rules.boundary = metres;
            self
        }

        /// How people pick their way out. The default is [`Choice::Nearest`](crate::Choice::Nearest).
        pub fn choice(mut self, choice: crate::Choice) -> Self {
            self.rules.choice = choice;
            self
        }

        /// Decides where each person stands, and each draw of a speed or a delay. The default is 0.
        pub fn seed(mut self, seed: u64) -> Self {
            self.rules.seed = seed;
            self
        }

        /// How many times the crowd is drawn and moved: from 1, the default, to 10,000.
        pub fn runs(mut self, count: usize) -> Self {
            self.rules.runs = count;
            self
        }

        /// Whether people are in each other's way, as they are by default. If not, each walks as if alone.
        pub fn queues(mut self, queues: bool) -> Self {
            self.rules.queues = queues;
            self
        }
    };
}
pub(in crate::query) use crowd_options;
