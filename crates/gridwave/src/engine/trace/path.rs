//! The one form in which every solver gives a route.

use crate::graph::{BudgetMove, Graph, MoveKind, Offset};
use crate::memory::{extend, push};
use crate::{Cell, Result};

/// Some cells in order, with the kind of each step between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path {
    pub cells: Vec<Cell>,
    /// Each step that is not a walk, by the index of the cell that it leaves.
    pub kinds: Vec<(usize, MoveKind)>,
    /// When the walker arrives in each cell, how long it stands idle there, and which way it faces on arriving. Each
    /// list is empty unless the search knew it.
    pub times: Vec<f64>,
    pub waits: Vec<f64>,
    pub headings: Vec<Offset>,
}

impl Path {
    /// A path whose steps are all walks.
    pub fn walk(cells: Vec<Cell>) -> Self {
        Self {
            cells,
            ..Self::default()
        }
    }

    pub fn reversed(mut self) -> Self {
        debug_assert!(self.times.is_empty());
        self.cells.reverse();
        self.kinds.reverse();
        for (step, _) in &mut self.kinds {
            *step = self.cells.len() - 2 - *step;
        }
        self
    }

    /// The value in each cell, for a walker who starts with 0 in the first. Breaks cost what walks do.
    pub fn values<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = f64> {
        self.values_with_breaks(graph, 0.0)
    }

    /// The same, where each break adds `break_cost`.
    pub fn values_with_breaks<'a>(
        &'a self,
        graph: &'a Graph,
        break_cost: f64,
    ) -> impl Iterator<Item = f64> {
        let (mut kinds, mut value) = (self.kinds.iter().peekable(), 0.0);
        let rest = self.cells.windows(2).enumerate().map(move |(at, pair)| {
            let kind = kinds
                .next_if(|kind| kind.0 == at)
                .map_or(MoveKind::Walk, |kind| kind.1);
            let (from, to) = (pair[0], pair[1]);
            value = match kind {
                MoveKind::Jump => (graph
                    .budget_predecessors(BudgetMove::Jump, to, |cell| cell == from))
                .filter(|step| step.from == from)
                .fold(f64::INFINITY, |least, step| {
                    least.min(graph.after(value, &step))
                }),
                MoveKind::Break => graph.after_step(value, from, to, kind) + break_cost,
                _ => graph.after_step(value, from, to, kind),
            };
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

    /// Goes on along another path, which begins where this one ends.
    pub fn join(&mut self, rest: &Self) -> Result<()> {
        let done = self.cells.len() - 1;
        extend(
            &mut self.kinds,
            rest.kinds.iter().map(|&(step, kind)| (done + step, kind)),
        )?;
        extend(&mut self.cells, rest.cells[1..].iter().copied())
    }

    pub fn steps(&self, wanted: MoveKind) -> impl Iterator<Item = usize> {
        let kinds = self.kinds.iter();
        kinds.filter_map(move |&(step, kind)| (kind == wanted).then_some(step))
    }
}
