//! What a walker carries from cell to cell, and the rules by which that changes.
//!
//! [`Graph`](crate::graph::Graph) says which moves exist and what they cost. These rules say which of them a walker in
//! some [`State`] may make, and when. `docs/state.md` gives their meaning.

mod footprint;
mod headings;
mod outline;
mod timetable;

pub(crate) use footprint::{Footprint, Poses};
pub(crate) use headings::Headings;
pub(crate) use outline::Outline;
pub(crate) use timetable::Timetable;

use crate::Cell;
use crate::graph::{Flanks, Graph, Move, MoveKind};
use crate::hashing::Table;

/// All that matters of a walker's past, but for its cost and its budgets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct State {
    /// A bit for each key held. A search that runs backward holds the keys that must still be found instead.
    pub keys: u16,
    /// A bit for each cell to visit that has been visited.
    pub visited: u16,
    /// How many of the cells to pass in order have been passed.
    pub via: u16,
    /// The number of the way that the walker faces.
    pub heading: u8,
    /// When the walker's cell next shuts. This names the safe interval that the walker is in.
    pub until: f64,
}

impl State {
    pub const FIRST: Self = Self {
        keys: 0,
        visited: 0,
        via: 0,
        heading: 0,
        until: f64::INFINITY,
    };

    /// The state as words to hash.
    #[inline(always)]
    pub fn words(&self) -> (u64, u64) {
        let parts = [self.keys, self.visited, self.via, self.heading.into()];
        (bytemuck::cast(parts), self.until.to_bits())
    }
}

/// What a cell holds, each as bits.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub keys: u16,
    pub doors: u16,
    pub visits: u16,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StateRules {
    pub headings: Option<Headings>,
    pub marks: Table<Cell, Marks>,
    /// The names that some door has, and those that some key has. A key that opens nothing is no part of the state.
    pub doors: u16,
    pub keys: u16,
    pub via: Vec<Cell>,
    pub visit: Vec<Cell>,
    pub timetable: Option<Timetable>,
    /// Whether the search runs against the way of travel.
    pub is_backward: bool,
}

impl StateRules {
    #[inline]
    pub fn marks(&self, cell: Cell) -> Marks {
        self.marks.get(&cell).copied().unwrap_or_default()
    }

    pub fn is_door(&self, cell: Cell) -> bool {
        self.marks(cell).doors != 0
    }

    pub fn has_waypoints(&self) -> bool {
        !self.via.is_empty() || !self.visit.is_empty()
    }

    /// The state once the walker has taken what a cell holds.
    #[inline]
    pub fn on_reaching(&self, cell: Cell, mut state: State) -> State {
        let marks = self.marks(cell);
        match self.is_backward {
            true => state.keys &= !marks.keys,
            false => state.keys |= marks.keys & self.doors,
        }
        state.visited |= marks.visits;
        while self.via.get(usize::from(state.via)) == Some(&cell) {
            state.via += 1;
        }
        state
    }

    /// The state after a move, unless a door forbids that. The walker really enters `to`, or `from` if the search runs
    /// backward.
    #[inline]
    pub fn after_move(&self, from: Cell, to: Cell, mut state: State) -> Option<State> {
        let is_let_in = if self.is_backward {
            state.keys |= self.marks(from).doors;
            state.keys & !self.keys == 0
        } else {
            self.doors == 0 || self.marks(to).doors & !state.keys == 0
        };
        is_let_in.then(|| self.on_reaching(to, state))
    }

    /// What the doors beside a move add to it, as walls there would. They stop it, which is +∞, or leave it only the way round
    /// its corner that has the dearer fences.
    #[inline]
    pub fn door_toll(&self, graph: &Graph, step: &Move) -> f64 {
        let (terrain, stencil) = (graph.terrain, graph.metric.stencil);
        let has_flanks = matches!(step.kind, MoveKind::Walk | MoveKind::Break);
        if self.doors == 0 || !has_flanks || matches!(stencil.flanks(step.offset), Flanks::None) {
            return 0.0;
        }
        let stands = |part| {
            let beside = terrain.layout.moved(step.from, part);
            u16::from(beside.is_none_or(|cell| terrain.is_wall(cell) || self.is_door(cell)))
        };
        if stencil.barred(step.offset, 0, stands) & 1 != 0 {
            return f64::INFINITY;
        } else if terrain.fences.is_empty() {
            return 0.0;
        }
        let is_door = |at| self.is_door(terrain.layout.cell(at));
        graph.toll_among(step.from, step.offset, is_door) - graph.toll(step.from, step.offset)
    }

    /// Whether the search may end with a walker who is in this state at this cost.
    #[inline]
    pub fn may_end(&self, state: &State, cost: f64) -> bool {
        let faces_right = |headings: &Headings| {
            let wanted = headings.ends[usize::from(!self.is_backward)];
            wanted.is_none_or(|wanted| wanted == state.heading)
        };
        usize::from(state.via) == self.via.len()
            && u32::from(state.visited) + 1 == 1 << self.visit.len()
            && (state.keys == 0 || !self.is_backward)
            && self.headings.as_ref().is_none_or(faces_right)
            && (self.timetable.as_ref()).is_none_or(|times| times.may_end(cost, state.until))
    }
}
