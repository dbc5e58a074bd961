//! A plain wave whose values are only looked up, and never written out.

use crate::engine::Wave;
use crate::engine::tiles::{Attempt, Bound, Halt, Rule, TileLane};
use crate::graph::{Graph, SIDE};
use crate::plan::{Job, Plan, Solver};
use crate::workers::Workers;
use crate::{Cell, Result};

pub(super) struct Distances {
    value: Box<dyn Fn(Cell) -> f64>,
    /// The wave left out the cells from this value up. It is +∞ if it left out none.
    pub end: f64,
    /// How many cells its tiles have.
    pub cells: usize,
}

impl Distances {
    /// Spreads `seeds` as far as `end` at least. `whole` says whether they and all moves are whole numbers.
    pub fn new(
        (graph, whole): (Graph, bool),
        seeds: &[(Cell, f64)],
        end: f64,
        workers: &Workers,
    ) -> Result<Self> {
        let largest_start = (seeds.iter()).fold(0.0, |most: f64, seed| most.max(seed.1.abs()));
        let plan = Plan::new(Job::Field { largest_start }, &graph, whole, &workers.tuning);
        plan.run(|solver| match solver {
            Solver::Flat => Err(Halt::TooSlow),
            Solver::Tiles16 => Self::in_lanes::<u16>(graph, seeds, end, workers),
            Solver::Tiles32 => Self::in_lanes::<u32>(graph, seeds, end, workers),
            _ => Self::in_lanes::<f64>(graph, seeds, end, workers),
        })
    }

    fn in_lanes<T: TileLane>(
        graph: Graph,
        seeds: &[(Cell, f64)],
        end: f64,
        workers: &Workers,
    ) -> Attempt<Self> {
        let lowest = (seeds.iter()).fold(0.0, |least: f64, seed| least.min(seed.1));
        let (base, end) = match T::IS_INTEGER {
            true => (lowest, (end - lowest).min(Bound::FAR_END).floor() + 1.0),
            false => (0.0, end.next_up()),
        };
        let mut wave = Wave::<T>::new(Rule::new(graph), workers)?;
        wave.set_end(end);
        wave.may_share = false;
        wave.seed_all(seeds.iter().map(|&(cell, start)| (cell, start - base)))?;
        wave.settle()?;
        let values = wave.values;
        let end = match values.state().bound.least_pruned < f64::INFINITY {
            true => end + base,
            false => f64::INFINITY,
        };
        let cells = values.state().touched.len() * SIDE * SIDE;
        let value = Box::new(move |cell| values.get(cell) + base);
        Ok(Self { value, end, cells })
    }

    /// A cell's value, if the wave got that far.
    pub fn get(&self, cell: Cell) -> Option<f64> {
        Some((self.value)(cell)).filter(|&value| value < self.end)
    }

    /// The least that a cell's value can be.
    #[inline]
    pub fn at_least(&self, cell: Cell) -> f64 {
        (self.value)(cell).min(self.end)
    }
}

/// A first guess at how far a wave must spread to get from one cell to another.
pub(super) fn first_end(graph: &Graph, from: Cell, to: Cell) -> f64 {
    let layout = &graph.terrain.layout;
    let [from_at, to_at] = [from, to].map(|cell| layout.position(cell));
    let steps = (0..3)
        .map(|axis| from_at[axis].abs_diff(to_at[axis]))
        .sum::<usize>();
    let cost = graph.costs().map_or(1.0, |_| {
        graph.terrain.cost(from).max(graph.terrain.cost(to))
    });
    let step = graph.least_price([0, 1, 0], cost);
    // Free ground says nothing of the scale.
    (1.5 * steps as f64 + 16.0) * if step > 0.0 { step } else { f64::INFINITY }
}
