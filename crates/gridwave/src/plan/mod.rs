//! How a query is answered: [`refusals`] checks that its options combine, [`units`] chooses what it
//! counts in, and a [`Plan`] lists the solvers that suit it and runs them.

mod refusals;
mod solver;
mod units;

use std::fmt;

pub(crate) use refusals::Features;
pub(crate) use solver::{Job, Solver};
pub(crate) use units::{Units, simple_ratio};

use crate::Result;
use crate::engine::tiles::{Attempt, Halt};
use crate::graph::{Graph, Metric, Stencil};
use crate::tuning::Tuning;

/// How a query will be answered. It prints as a few lines for people, whose wording may change.
///
/// ```
/// use gridwave::{Distance, Grid};
///
/// let plan = Distance::new(&Grid::open(64, 64)?).sources([(0, 0)]).plan()?.to_string();
/// assert!(plan.starts_with("moves: 4\ncounts in: whole steps\n"));
/// # Ok::<(), gridwave::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    job: Job,
    metric: Metric,
    /// Whether every value is a whole number of counts.
    whole: bool,
    /// A bit for each of [`Solver::QUICKEST_FIRST`] that suits the job.
    solvers: u16,
}

impl Plan {
    #[inline]
    pub(crate) fn new(job: Job, graph: &Graph, whole: bool, tuning: &Tuning) -> Self {
        Self {
            job,
            metric: graph.metric,
            whole,
            solvers: job.solvers(graph, whole, tuning),
        }
    }

    #[inline]
    pub(crate) fn solvers(&self) -> impl Iterator<Item = Solver> {
        let all = Solver::QUICKEST_FIRST.into_iter();
        all.filter(|&solver| self.solvers & solver.bit() != 0)
    }

    /// Tries each solver in turn, until one finishes.
    #[inline]
    pub(crate) fn run<R>(&self, mut attempt: impl FnMut(Solver) -> Attempt<R>) -> Result<R> {
        for solver in self.solvers() {
            match attempt(solver) {
                Ok(answer) => return Ok(answer),
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => {}
            }
        }
        unreachable!("the last solver of a plan never gives up")
    }

    /// Leaves out the solvers after the first that never gives up.
    fn solvers_in_reach(&self) -> impl Iterator<Item = Solver> {
        let mut is_needed = true;
        self.solvers().take_while(move |solver| {
            std::mem::replace(&mut is_needed, solver.gives_up().is_some())
        })
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (metric, job) = (&self.metric, self.job);
        match metric.stencil {
            _ if metric.is_any_angle => write!(f, "moves: any angle"),
            Stencil::Hex(_) => write!(f, "moves: 6, between hexagons"),
            stencil => write!(f, "moves: {}", stencil.walks().len()),
        }?;
        for (applies, text) in [
            (metric.stencil.joins_layers(), ", between voxels"),
            (metric.priced, ", with costs"),
            (metric.reads_heights(), ", on slopes"),
            (metric.is_in_degrees(), ", in degrees"),
        ] {
            f.write_str(if applies { text } else { "" })?;
        }
        let [straight, diagonal] = [metric.vertical, metric.diagonal].map(|price| price.enter);
        match job {
            _ if !self.whole => write!(f, "\ncounts in: 64-bit floats"),
            Job::Escape { .. } => write!(f, "\ncounts in: whole ticks, {straight} to a step"),
            _ if straight == diagonal => write!(f, "\ncounts in: whole steps"),
            _ => write!(
                f,
                "\ncounts in: whole numbers, {straight} to a straight move and {diagonal} to a diagonal"
            ),
        }?;
        for (number, solver) in (1..).zip(self.solvers_in_reach()) {
            write!(f, "\nsolver {number}: {}", solver.name())?;
            if let Some(when) = solver.gives_up() {
                write!(f, "; gives up {when}")?;
            }
        }
        let (heuristic, [breaks, jumps]) = match job {
            Job::Field { .. } => ("none", [0, 0]),
            Job::Route { budget, .. } => (
                "the least cost to the goals, were there no walls",
                budget.counts(),
            ),
            Job::State {
                is_route: false,
                budget,
                ..
            } => ("none", budget.counts()),
            Job::State { budget, .. } => (
                "the least cost to the goals by way of any waypoints, were nothing shut or locked",
                budget.counts(),
            ),
            Job::Escape { breaks, .. } => (
                "the walker's least time to the exits, were there no walls",
                [breaks, 0],
            ),
        };
        write!(f, "\nheuristic: {heuristic}\nbudget: ")?;
        match (breaks, jumps) {
            (0, 0) => write!(f, "none"),
            (_, 0) => write!(f, "breaks up to {breaks}"),
            (0, _) => write!(f, "jumps up to {jumps}"),
            _ => write!(f, "breaks up to {breaks}, and jumps up to {jumps}"),
        }
    }
}
