//! A way across a map, as queries give it.

use crate::graph::MoveKind;
use crate::{Cell, Result};

/// Some cells in order, with the kind of each step between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Path {
    pub cells: Vec<Cell>,
    /// Each step that is no walk, by the index of the cell that it leaves.
    pub kinds: Vec<(usize, MoveKind)>,
}

impl Path {
    pub fn reversed(mut self) -> Self {
        self.cells.reverse();
        self.kinds.reverse();
        for (step, _) in &mut self.kinds {
            *step = self.cells.len() - 2 - *step;
        }
        self
    }

    fn steps(&self, wanted: MoveKind) -> impl Iterator<Item = usize> {
        let kinds = self.kinds.iter();
        kinds.filter_map(move |&(step, kind)| (kind == wanted).then_some(step))
    }
}

/// A way across a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    path: Path,
    cost: f64,
    broken: Vec<Cell>,
    complete: bool,
}

impl Route {
    pub(super) fn new(path: Path, cost: f64) -> Result<Self> {
        debug_assert!(!path.cells.is_empty() && cost >= 0.0);
        let mut broken = Vec::new();
        for step in path.steps(MoveKind::Break) {
            crate::memory::push(&mut broken, path.cells[step + 1])?;
        }
        Ok(Self {
            path,
            cost,
            broken,
            complete: true,
        })
    }

    /// This route, marked as incomplete unless it ends in one of `goals`.
    pub(super) fn toward(self, goals: &[Cell]) -> Self {
        let complete = self.cells().last().is_some_and(|end| goals.contains(end));
        Self { complete, ..self }
    }

    /// Whether the route ends in a goal. Only [`closest`](crate::RouteQuery::closest) gives one that doesn't.
    pub fn complete(&self) -> bool {
        self.complete
    }

    /// The cells in order, both ends included.
    pub fn cells(&self) -> &[Cell] {
        &self.path.cells
    }

    /// The sum of the moves' costs, break costs included.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The walls that the route goes through, in order.
    pub fn broken(&self) -> &[Cell] {
        &self.broken
    }

    /// How many knight's jumps the route makes.
    pub fn jumps(&self) -> usize {
        self.path.steps(MoveKind::Jump).count()
    }
}
