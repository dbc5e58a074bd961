//! The solvers, and which of them suit a query.

use crate::engine::kernel::{MOST_BREAK_COST, MOST_STEP};
use crate::engine::search::{BreadthFirst, Cones, JumpPoints};
use crate::graph::{Budget, Graph, SIDE, Stencil};
use crate::tuning::Tuning;
use crate::{Cell, UNREACHED};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Solver {
    /// For a field on a very thin map.
    Flat,
    /// For a few goals among walls with few corners.
    JumpPoints,
    /// For one goal at any angle.
    Cones,
    Tiles16,
    /// For diagonals of √2.
    Tiles32,
    /// Their breadth-first search is by far the quickest along corridors that are too long for 16 bits.
    TwoFields,
    FloatTiles,
    /// For a field whose only state is a heading.
    Turns,
    /// For doors, with no other state than waypoints.
    Legs,
    /// For any state.
    Labels,
}

impl Solver {
    pub(super) const QUICKEST_FIRST: [Self; 10] = [
        Self::Flat,
        Self::JumpPoints,
        Self::Cones,
        Self::Tiles16,
        Self::Tiles32,
        Self::TwoFields,
        Self::FloatTiles,
        Self::Turns,
        Self::Legs,
        Self::Labels,
    ];

    #[inline(always)]
    pub(super) fn bit(self) -> u16 {
        1 << self as u8
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Flat => "Dijkstra's search in the output",
            Self::JumpPoints => "jump point search",
            Self::Cones => "cones of rays from the corners of walls",
            Self::Tiles16 => "a wave on 16-bit tiles",
            Self::Tiles32 => "a wave on 32-bit tiles",
            Self::TwoFields => "two plain fields",
            Self::FloatTiles => "a wave on 64-bit tiles",
            Self::Turns => "a wave with a plane for each heading",
            Self::Legs => "a search over keys and doors, with waves between them",
            Self::Labels => "a search over cells and states",
        }
    }

    /// When the solver leaves the query to the next one, if ever.
    pub(super) fn gives_up(self) -> Option<&'static str> {
        match self {
            Self::JumpPoints => Some("on rough ground, or once a wave would be quicker"),
            Self::Cones => Some("once a wave would be quicker"),
            Self::Tiles16 | Self::Tiles32 => Some("when a value outgrows them"),
            Self::Legs => Some("among very many doors"),
            Self::Flat | Self::TwoFields | Self::FloatTiles | Self::Turns | Self::Labels => None,
        }
    }
}

/// What the choice of solver depends on, beyond the graph.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Job {
    Field {
        largest_start: f64,
    },
    Route {
        only_cost: bool,
        budget: Budget,
        goals_are_open: bool,
        /// The start and the first goal, and how many goals there are.
        ends: [Cell; 2],
        goals: usize,
    },
    Escape {
        breaks: u64,
        /// Whether only the time out is wanted, of a walker who is no faster than the fire and sees
        /// the same walls. A fire that catches them anywhere is then at their exit first too.
        decided_at_the_exits: bool,
    },
    /// A route or a field for a walker with a state.
    State {
        is_route: bool,
        budget: Budget,
        only_doors: bool,
        only_turns: bool,
    },
}

impl Job {
    /// The [bits](Solver::bit) of the solvers that suit the job. `whole` says whether every value is a whole number.
    #[inline]
    pub(super) fn solvers(self, graph: &Graph, whole: bool, tuning: &Tuning) -> u16 {
        let (layout, metric) = (graph.terrain.layout, &graph.metric);
        let whole = whole && self.fits_integers(graph);
        // The steps of two routes must add up in 32 bits.
        let has_plain_fields = whole
            && metric.stencil == Stencil::Four
            && graph.is_simple()
            && layout.cells() <= 1 << 30;
        let mut solvers = Solver::FloatTiles.bit();
        let mut add = |solver: Solver, suits: bool| solvers |= solver.bit() * u16::from(suits);
        if whole && tuning.integer_lanes {
            let is_narrow = metric.diagonal.enter <= MOST_STEP.into();
            add(Solver::Tiles16, is_narrow);
            add(Solver::Tiles32, !is_narrow);
        }
        match self {
            Self::State {
                is_route,
                only_doors,
                only_turns,
                ..
            } => {
                add(Solver::Legs, only_doors && tuning.state_waves);
                add(Solver::Turns, only_turns && !is_route);
                return solvers & !Solver::FloatTiles.bit() | Solver::Labels.bit();
            }
            Self::Field { .. } => {
                let padding = layout.tile_rows() * layout.stride * SIDE * SIDE - layout.cells();
                // That search knows no angles, but a plain line of cells has none. Costs would round differently.
                let is_plain_line =
                    (layout.layer_rows() == 1 || layout.cols == 1) && !metric.priced;
                let is_thin = padding > (tuning.most_padding)(layout.cells());
                add(
                    Solver::Flat,
                    is_thin && (is_plain_line || !metric.is_any_angle),
                );
            }
            Self::Route {
                only_cost,
                budget: Budget { breaks, jumps, .. },
                goals_are_open,
                ends,
                goals,
            } => {
                if (breaks, jumps) == (0, 0) {
                    let pays = || {
                        tuning
                            .jump_points
                            .unwrap_or_else(|| JumpPoints::pays(graph, ends))
                    };
                    add(
                        Solver::JumpPoints,
                        whole && JumpPoints::fits(graph, goals) && pays(),
                    );
                    add(Solver::Cones, goals == 1 && Cones::fits(graph));
                }
                let follows = only_cost && goals_are_open && breaks <= 1 && jumps == 0;
                add(Solver::TwoFields, has_plain_fields && follows);
            }
            Self::Escape {
                breaks,
                decided_at_the_exits,
            } => add(
                Solver::TwoFields,
                has_plain_fields && decided_at_the_exits && breaks == 0,
            ),
        }
        solvers
    }

    /// Whether the job's own numbers fit integer lanes.
    #[inline]
    fn fits_integers(self, graph: &Graph) -> bool {
        match self {
            Self::Field { largest_start } => {
                largest_start < UNREACHED.into() && BreadthFirst::fits(graph.terrain.layout)
            }
            Self::Route { budget, .. } => budget.break_cost <= MOST_BREAK_COST.into(),
            Self::State { .. } => false,
            // Only the kernel for straight moves without tolls knows of fire.
            Self::Escape { .. } => !graph.metric.stencil.has_diagonals() && !graph.has_tolls(),
        }
    }
}
