//! A way across a map, as queries give it.

use crate::graph::{Graph, MoveKind};
use crate::memory::push;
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

    /// The value in each cell, for a walker who starts with 0 in the first. Breaks cost what walks do.
    pub fn values<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = f64> {
        let (mut kinds, mut value) = (self.kinds.iter().peekable(), 0.0);
        let rest = self.cells.windows(2).enumerate().map(move |(at, pair)| {
            let kind = kinds
                .next_if(|kind| kind.0 == at)
                .map_or(MoveKind::Walk, |kind| kind.1);
            value = graph.after_step(value, pair[0], pair[1], kind);
            value
        });
        std::iter::once(0.0).chain(rest)
    }

    /// Goes on to a cell, by a step of this kind.
    #[inline(always)]
    pub fn push(&mut self, cell: Cell, kind: MoveKind) -> Result<()> {
        if kind != MoveKind::Walk {
            push(&mut self.kinds, (self.cells.len() - 1, kind))?;
        }
        push(&mut self.cells, cell)
    }

    pub fn steps(&self, wanted: MoveKind) -> impl Iterator<Item = usize> {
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
    links: Vec<usize>,
    complete: bool,
}

impl Route {
    pub(super) fn new(path: Path, cost: f64) -> Result<Self> {
        debug_assert!(!path.cells.is_empty() && cost >= 0.0);
        let (mut broken, mut links) = (Vec::new(), Vec::new());
        (path.steps(MoveKind::Link)).try_for_each(|step| push(&mut links, step))?;
        for step in path.steps(MoveKind::Break) {
            push(&mut broken, path.cells[step + 1])?;
        }
        Ok(Self {
            path,
            cost,
            broken,
            links,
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
        self.path.steps(MoveKind::Jump).count()
    }
}
