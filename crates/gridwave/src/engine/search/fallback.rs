//! When a wave hands over to a search by cells. That finishes a wave whose routes wind too much for
//! sweeps, and so bounds the worst case.

use crate::graph::Graph;
use crate::tuning::Tuning;

/// The work of weighing one move by itself.
const WEIGHT_WORK: u64 = 15;

/// The search that a wave hands over to.
#[derive(Clone, Copy)]
pub(crate) enum Fallback {
    /// This serves any wave.
    Dijkstra,
    /// This serves a field of whole steps.
    BreadthFirst,
}

impl Fallback {
    /// The work of settling a cell, while the front spans `waiting` tiles.
    pub fn work_per_cell(self, waiting: usize) -> u64 {
        match self {
            Self::Dijkstra => 12 + 8 * u64::from(waiting.max(1).ilog2()),
            Self::BreadthFirst => 2 + u64::from(waiting > 2),
        }
    }

    /// How much work the sweeps may do before they hand over: what this search would have needed for the same
    /// `cells`. So the worst case takes twice as long as this search alone. A wave at any angle never hands over.
    pub fn allowance(self, tuning: &Tuning, graph: &Graph, cells: u64, waiting: usize) -> u64 {
        if graph.metric.is_any_angle {
            return u64::MAX;
        }
        let setup = match self {
            Self::Dijkstra => 20_000,
            Self::BreadthFirst => 1000 + graph.terrain.layout.cells() as u64 / 16,
        };
        let weighing = match graph.metric.is_weighted {
            true => WEIGHT_WORK * graph.metric.stencil.walks().len() as u64,
            false => 0,
        };
        (tuning.hand_over_at).unwrap_or(setup + cells * (self.work_per_cell(waiting) + weighing))
    }
}
