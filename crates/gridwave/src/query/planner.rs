//! The one place that decides which solver answers a query.

use super::search::Want;
use crate::engine::kernel::{MOST_BREAK_COST, MOST_STEP};
use crate::engine::scalar::{BreadthFirst, Cones, JumpPoints};
use crate::engine::tiles::{Attempt, Halt};
use crate::graph::{BudgetMove, Graph, SIDE, Stencil};
use crate::tuning::Tuning;
use crate::{Cell, Link, Result, UNREACHED};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Solver {
    /// Dijkstra's search in the output itself, for a field on a very thin map.
    Flat,
    /// Jump point search, for one goal among walls with few corners.
    JumpPoints,
    /// Cones of rays from the corners of walls, for one goal at any angle.
    Cones,
    /// A wave in 16-bit lanes.
    Tiles16,
    /// A wave in 32-bit lanes, for diagonals of √2.
    Tiles32,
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
        /// The start, and the goal if there is only one.
        ends: Option<[Cell; 2]>,
    },
    Escape {
        breaks: u64,
        /// Whether only the time out is wanted, of a walker who is no faster than the fire and sees
        /// the same walls. A fire that catches them anywhere is then at their exit first too.
        decided_at_the_exits: bool,
    },
}

impl Job {
    /// Whether the job's own numbers fit integer lanes.
    fn fits_integers(self, graph: &Graph) -> bool {
        match self {
            Self::Field { largest_start } => {
                largest_start < UNREACHED.into() && BreadthFirst::fits(graph.terrain.layout)
            }
            Self::Route { spend, .. } => match spend {
                BudgetMove::Break { extra } => extra <= MOST_BREAK_COST.into(),
                BudgetMove::Jump => true,
            },
            // Only the kernel for straight moves knows of fire, and only where it goes wherever the walker can.
            Self::Escape { breaks, .. } => {
                let is_mutual = |link: &Link| link.carries_fire() && !link.is_one_way();
                breaks == 0
                    && !graph.metric.stencil.has_diagonals()
                    && graph.terrain.links.all().iter().all(is_mutual)
            }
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
                ..
            } => want == Want::Cost && goals_are_open && budget <= 1 && spend != BudgetMove::Jump,
            Self::Escape {
                decided_at_the_exits,
                ..
            } => decided_at_the_exits,
        }
    }
}

impl Solver {
    const QUICKEST_FIRST: [Self; 7] = [
        Self::Flat,
        Self::JumpPoints,
        Self::Cones,
        Self::Tiles16,
        Self::Tiles32,
        Self::TwoFields,
        Self::FloatTiles,
    ];

    fn suits(self, job: Job, graph: &Graph, whole: bool, tuning: &Tuning) -> bool {
        let whole = whole && job.fits_integers(graph);
        let (steps, integers) = (
            whole && graph.is_simple() && graph.metric.stencil == Stencil::Four,
            whole && tuning.integer_lanes,
        );
        let layout = graph.terrain.layout;
        match self {
            Self::Flat => {
                let padding = layout.tile_rows() * layout.stride * SIDE * SIDE - layout.cells();
                // This search knows no angles, but a plain line of cells has none. Costs would round differently.
                let is_plain_line =
                    (layout.layer_rows() == 1 || layout.cols == 1) && !graph.metric.priced;
                matches!(job, Job::Field { .. })
                    && (is_plain_line || !graph.metric.is_any_angle)
                    && padding > (tuning.most_padding)(layout.cells())
            }
            Self::JumpPoints => match job {
                Job::Route {
                    budget: 0,
                    ends: Some(ends),
                    ..
                } if whole && JumpPoints::fits(graph) => tuning
                    .jump_points
                    .unwrap_or_else(|| JumpPoints::pays(graph, ends)),
                _ => false,
            },
            Self::Cones => matches!(job, Job::Route { ends: Some(_), .. }) && Cones::fits(graph),
            Self::Tiles16 => integers && graph.metric.diagonal.enter <= MOST_STEP.into(),
            Self::Tiles32 => integers && graph.metric.diagonal.enter > MOST_STEP.into(),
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
    tuning: &Tuning,
    mut attempt: impl FnMut(Solver) -> Attempt<R>,
) -> Result<R> {
    for solver in Solver::QUICKEST_FIRST {
        if solver.suits(job, graph, whole, tuning) {
            match attempt(solver) {
                Ok(answer) => return Ok(answer),
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => {}
            }
        }
    }
    unreachable!("a wave in f64 neither overflows nor gives up")
}
