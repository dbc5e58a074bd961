//! The one form in which every solver gives a route.

use crate::graph::{Graph, MoveKind};
use crate::memory::push;
use crate::{Cell, Result};

/// Some cells in order, with the kind of each step between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path {
    pub cells: Vec<Cell>,
    /// Each step that is not a walk, by the index of the cell that it leaves.
    pub kinds: Vec<(usize, MoveKind)>,
}

impl Path {
    /// A path whose steps are all walks.
    pub fn walk(cells: Vec<Cell>) -> Self {
        let kinds = Vec::new();
        Self { cells, kinds }
    }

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
