//! Reading a route out of settled values, from its far end back to where the wave began.

mod geodesic;
mod path;
mod taut;

pub(crate) use path::Path;
pub(crate) use taut::{cost_of_legs, pulled_taut};

use crate::graph::{Bits, BudgetMove, Graph, Move, MoveKind, Offset3};
use crate::memory::{push, reserve, zeroed};
use crate::workers::Workers;
use crate::{Cell, Result};

/// The work of looking around one cell.
const CELL_WORK: u64 = 30;

/// A graph with a settled value in each cell, and +∞ in those just off the map. A move is *tight* if the value at its
/// start, plus its cost, gives the value at its end. Cheapest routes consist of tight moves.
pub(crate) struct Settled<'a, V> {
    pub graph: Graph<'a>,
    pub value: V,
}

impl<V: Fn(Cell) -> f64> Settled<'_, V> {
    /// See [`Metric::for_level_ground`](crate::graph::Metric::for_level_ground).
    pub fn on_level_ground(mut self) -> Self {
        self.graph.metric = self.graph.metric.for_level_ground();
        self
    }

    /// Of some moves, those that arrive with at most `level`, each with the value at its start.
    #[inline(always)]
    fn tight(
        &self,
        moves: impl Iterator<Item = Move>,
        level: f64,
    ) -> impl Iterator<Item = (Move, f64)> {
        moves.filter_map(
            #[inline(always)]
            move |step| Some((step, self.start_if_tight(&step, level)?)),
        )
    }

    #[inline(always)]
    fn start_if_tight(&self, step: &Move, level: f64) -> Option<f64> {
        let value = (self.value)(step.from);
        (value <= level && self.graph.after(value, step) <= level).then_some(value)
    }

    /// The tight walks and links into a cell whose value is `level`, each with the value at its start.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn tight_walks(&self, cell: Cell, level: f64) -> impl Iterator<Item = (Move, f64)> {
        let is_low_enough = move |from| (self.value)(from) <= level;
        self.tight(self.graph.predecessors_among(cell, is_low_enough), level)
    }

    /// The first of them that starts lower.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn way_down(&self, cell: Cell, level: f64) -> Option<(Move, f64)> {
        if self.graph.metric.is_weighted && self.graph.metric.is_any_angle {
            let (graph, value): (_, &dyn Fn(Cell) -> f64) = (self.graph, &self.value);
            return Settled { graph, value }.steepest_way_down(cell, level);
        }
        self.tight_walks(cell, level).find(|walk| walk.1 < level)
    }
}

impl Settled<'_, &dyn Fn(Cell) -> f64> {
    /// At any angle in degrees, a move that is 45° off the way still counts as tight, so the first would
    /// be a poor choice. A tight link is exact, and comes before any walk.
    #[inline(never)]
    fn steepest_way_down(&self, cell: Cell, level: f64) -> Option<(Move, f64)> {
        let (mut best, mut steepest) = (None, -1.0);
        for (step, value) in self.tight_walks(cell, level) {
            let slope = match step.kind {
                MoveKind::Link => f64::INFINITY,
                _ => (level - value) / self.graph.after(0.0, &step),
            };
            if value < level && slope > steepest {
                (best, steepest) = (Some((step, value)), slope);
            }
        }
        best
    }
}

pub(crate) struct Tracer<'a> {
    workers: &'a Workers<'a>,
    /// The way back so far.
    path: Path,
    /// The value in the path's last cell.
    level: f64,
    /// Where no tight move leads lower, the tracer searches the cells of equal value that free moves join. Each is
    /// listed with the index of the cell that it leads to, and the kind of that move. The first is the path's last.
    plateau: Vec<(Cell, usize, MoveKind)>,
    /// The cells of the plateau but its first, by tile. It is empty until there is one.
    seen: Vec<Bits>,
}

impl<'a> Tracer<'a> {
    pub fn new(end: Cell, workers: &'a Workers<'a>) -> Self {
        Self {
            workers,
            path: Path::walk(vec![end]),
            level: 0.0,
            plateau: Vec::new(),
            seen: Vec::new(),
        }
    }

    /// Makes room for about this many more cells, which spares the path from growing step by step.
    pub fn expect(&mut self, cells: usize) -> Result<()> {
        reserve(&mut self.path.cells, cells + 8)
    }

    pub fn here(&self) -> Cell {
        self.path.cells[self.path.cells.len() - 1]
    }

    pub fn finish(self) -> Path {
        self.path
    }

    /// Goes back by one move.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn step_to(&mut self, cell: Cell, kind: MoveKind) -> Result<()> {
        self.path.push(cell, kind)
    }

    /// Takes the first tight move from a lower value, and returns it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn step_down(&mut self, settled: &Settled<impl Fn(Cell) -> f64>) -> Result<Option<Move>> {
        let (cell, level) = (self.here(), (settled.value)(self.here()));
        self.workers.count(CELL_WORK, 1.0)?;
        self.level = level;
        let Some((step, value)) = settled.way_down(cell, level) else {
            return Ok(None);
        };
        self.level = value;
        self.step_to(step.from, step.kind)?;
        Ok(Some(step))
    }

    /// Repeats the last step for as long as that is tight and leads lower. That is quick, since the branch is
    /// predictable, and it gives routes with few turns.
    #[inline(always)]
    fn keep_straight(
        &mut self,
        settled: &Settled<impl Fn(Cell) -> f64>,
        back: Offset3,
        origin: Cell,
    ) -> Result<()> {
        let (graph, mut cell, mut level) = (&settled.graph, self.here(), self.level);
        while cell != origin {
            let step = match (graph.metric.is_weighted, back) {
                (false, [_, down, right]) => graph.predecessor(cell, [down, right]),
                _ => (graph.terrain.layout.moved(cell, back))
                    .filter(|&from| (settled.value)(from) < level && !graph.terrain.is_wall(cell))
                    .and_then(|from| graph.weighted_move(from, cell, back.map(|way| -way))),
            };
            let Some(step) = step else { break };
            match settled.start_if_tight(&step, level) {
                Some(lower) if lower < level => (cell, level) = (step.from, lower),
                _ => break,
            }
            self.step_to(cell, MoveKind::Walk)?;
        }
        self.level = level;
        Ok(())
    }

    /// Goes back over tight walks and links, free ones included, until none is left.
    pub fn walk(&mut self, settled: &Settled<impl Fn(Cell) -> f64>, origin: Cell) -> Result<()> {
        let layout = settled.graph.terrain.layout;
        loop {
            for (cell, ..) in self.plateau.drain(..).skip(1) {
                layout.tile_cell(cell).set(&mut self.seen, false);
            }
            while self.here() != origin
                && let Some(step) = self.step_down(settled)?
            {
                let metric = &settled.graph.metric;
                if step.kind == MoveKind::Walk && !(metric.is_weighted && metric.is_any_angle) {
                    self.keep_straight(settled, step.offset.map(|way| -way), origin)?;
                }
            }
            if self.here() == origin || !self.cross_plateau(settled, origin)? {
                return Ok(());
            }
        }
    }

    /// Searches the moves that cost nothing breadth first, which cannot circle. Returns whether
    /// they led to lower ground or to the origin.
    fn cross_plateau(
        &mut self,
        settled: &Settled<impl Fn(Cell) -> f64>,
        origin: Cell,
    ) -> Result<bool> {
        let (first, level, mut at) = (self.here(), self.level, 0);
        let layout = settled.graph.terrain.layout;
        push(&mut self.plateau, (first, 0, MoveKind::Walk))?;
        while let Some(&(here, ..)) = self.plateau.get(at) {
            for (
                Move {
                    from: before, kind, ..
                },
                value,
            ) in settled.tight_walks(here, level)
            {
                if value < level || before == origin {
                    return self.leave_plateau(at, before, kind).map(|()| true);
                }
                if self.seen.is_empty() {
                    self.seen = zeroed(layout.tiles())?;
                }
                if before != first && !layout.tile_cell(before).is_set(&self.seen) {
                    layout.tile_cell(before).set(&mut self.seen, true);
                    push(&mut self.plateau, (before, at, kind))?;
                }
            }
            at += 1;
            self.workers.count(CELL_WORK, 1.0)?;
        }
        Ok(false)
    }

    /// Goes back over the break or the jump at which [`Tracer::walk`] stopped, into the budget level `below`. It does
    /// nothing if that level already had the same value here. Returns whether that level explains the value.
    pub fn drop_a_level(
        &mut self,
        below: &Settled<impl Fn(Cell) -> f64>,
        spend: BudgetMove,
    ) -> Result<bool> {
        let level = self.level;
        let was_as_low = |cell| (below.value)(cell) <= level;
        if self.plateau.is_empty() || was_as_low(self.here()) {
            return Ok(true);
        }
        for at in 0..self.plateau.len() {
            let (cell, next, kind) = self.plateau[at];
            if was_as_low(cell) {
                return self.leave_plateau(next, cell, kind).map(|()| true);
            }
            let moves = below.graph.budget_predecessors(spend, cell, was_as_low);
            if let Some((step, _)) = below.tight(moves, level).next() {
                return self.leave_plateau(at, step.from, step.kind).map(|()| true);
            }
        }
        Ok(false)
    }

    /// Goes back over the plateau to its cell number `at`, and from there to `before`.
    fn leave_plateau(&mut self, mut at: usize, before: Cell, kind: MoveKind) -> Result<()> {
        let mut steps = Vec::new();
        while at != 0 {
            let (cell, next, kind) = self.plateau[at];
            push(&mut steps, (cell, kind))?;
            at = next;
        }
        (steps.into_iter().rev()).try_for_each(|(cell, kind)| self.step_to(cell, kind))?;
        self.step_to(before, kind)
    }
}
