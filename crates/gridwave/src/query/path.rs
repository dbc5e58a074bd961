//! A way across a map, as queries give it.

use crate::engine::trace::Path;
use crate::graph::MoveKind;
use crate::memory::collect;
use crate::{Cell, Result};

/// A way across a map.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    path: Path,
    cost: f64,
    broken: Vec<Cell>,
    links: Vec<usize>,
    jumps: Vec<usize>,
    complete: bool,
}

impl Route {
    pub(super) fn new(path: Path, cost: f64) -> Result<Self> {
        debug_assert!(!path.cells.is_empty() && cost >= 0.0);
        let entered = path.steps(MoveKind::Break).map(|step| path.cells[step + 1]);
        Ok(Self {
            broken: collect(entered)?,
            links: collect(path.steps(MoveKind::Link))?,
            jumps: collect(path.steps(MoveKind::Jump))?,
            path,
            cost,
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

    /// Each `i` for which the step from `cells()[i]` to the next cell is over a link.
    pub fn links(&self) -> &[usize] {
        &self.links
    }

    /// How many knight's jumps the route makes.
    pub fn jumps(&self) -> usize {
        self.jumps.len()
    }

    /// Each `i` for which the step from `cells()[i]` to the next cell is a jump. With 16 moves, a
    /// knight's step may also be a walk, so the cells alone don't tell.
    pub fn jump_steps(&self) -> &[usize] {
        &self.jumps
    }
}
