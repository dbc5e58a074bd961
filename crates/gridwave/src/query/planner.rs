//! The one place that decides what a query counts in, and which solver answers it.

use super::search::Want;
use crate::engine::kernel::MOST_BREAK_COST;
use crate::engine::scalar::BreadthFirst;
use crate::engine::tiles::{Attempt, Halt};
use crate::graph::{BudgetMove, Graph, Metric, SIDE, Stencil};
use crate::{Result, UNREACHED, tuning};

/// What the solvers of a query count in. All use the same, so the answer does not depend on which
/// one finishes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    /// The moves, priced in counts.
    pub metric: Metric,
    /// Whether every value is a whole number of counts.
    pub whole: bool,
    /// The length of a count.
    pub scale: f64,
}

impl Units {
    /// Counts steps where all moves are equally long and `is_whole`, given that length, agrees that
    /// all else that the query adds is a whole number of steps.
    pub fn choose(metric: Metric, is_whole: impl Fn(f64) -> bool) -> Self {
        match metric.uniform().filter(|&step| is_whole(step)) {
            Some(scale) => Self {
                metric: metric.in_steps_of(1.0),
                whole: true,
                scale,
            },
            None => Self {
                metric,
                whole: false,
                scale: 1.0,
            },
        }
    }

    /// Whether counts are the lengths themselves, and whole.
    pub fn are_integers(&self) -> bool {
        self.whole && self.scale == 1.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Solver {
    /// Dijkstra's search in the output itself, for a field on a very thin map.
    Flat,
    /// A wave in 16-bit lanes.
    IntegerTiles,
    /// Two plain fields, whose breadth-first search is by far the quickest along corridors that are
    /// too long for 16 bits.
    TwoFields,
    /// A wave in f64, which can answer anything.
    FloatTiles,
}

/// What the planner needs to know of a query, beyond its graph.
#[derive(Clone, Copy)]
pub(super) enum Job {
    Field {
        largest_start: f64,
    },
    Route {
        want: Want,
        spend: BudgetMove,
        budget: u64,
        goals_are_open: bool,
    },
    Escape {
        breaks: u64,
        /// Whether only the time out is wanted, of a walker who is no faster than the fire and sees
        /// the same walls. A fire that catches them anywhere is then at their exit first too.
        decided_at_the_exits: bool,
    },
}

impl Job {
    /// Whether the job's own numbers fit 16-bit lanes.
    fn fits_integers(self, graph: &Graph) -> bool {
        match self {
            Self::Field { largest_start } => {
                largest_start < UNREACHED.into() && BreadthFirst::fits(graph.terrain.layout)
            }
            Self::Route { spend, .. } => match spend {
                BudgetMove::Break { extra } => extra <= MOST_BREAK_COST.into(),
                BudgetMove::Jump => true,
            },
            Self::Escape { breaks, .. } => breaks == 0,
        }
    }

    fn follows_from_two_fields(self) -> bool {
        match self {
            Self::Field { .. } => false,
            Self::Route {
                want,
                spend,
                budget,
                goals_are_open,
            } => want == Want::Cost && goals_are_open && budget <= 1 && spend != BudgetMove::Jump,
            Self::Escape {
                decided_at_the_exits,
                ..
            } => decided_at_the_exits,
        }
    }
}

impl Solver {
    const QUICKEST_FIRST: [Self; 4] = [
        Self::Flat,
        Self::IntegerTiles,
        Self::TwoFields,
        Self::FloatTiles,
    ];

    fn suits(self, job: Job, graph: &Graph, whole: bool) -> bool {
        let steps = whole && graph.metric.stencil == Stencil::Four && job.fits_integers(graph);
        let layout = graph.terrain.layout;
        match self {
            Self::Flat => {
                let padding = layout.tile_rows() * layout.stride * SIDE * SIDE - layout.cells();
                matches!(job, Job::Field { .. })
                    && padding > (tuning::get().most_padding)(layout.cells())
            }
            Self::IntegerTiles => steps && tuning::get().integer_lanes,
            // The steps of two routes must add up in 32 bits.
            Self::TwoFields => steps && job.follows_from_two_fields() && layout.cells() <= 1 << 30,
            Self::FloatTiles => true,
        }
    }
}

/// Tries each solver that suits the job, until one finishes. `whole` says whether every value is a
/// whole number.
#[inline]
pub(super) fn solve<R>(
    job: Job,
    graph: &Graph,
    whole: bool,
    mut attempt: impl FnMut(Solver) -> Attempt<R>,
) -> Result<R> {
    for solver in Solver::QUICKEST_FIRST {
        if solver.suits(job, graph, whole) {
            match attempt(solver) {
                Ok(answer) => return Ok(answer),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Outgrown | Halt::Wasteful) => {}
            }
        }
    }
    unreachable!("a wave in f64 neither overflows nor gives up")
}
