//! What the difference in height to the goals adds to a walker's least time.

use super::goals::Goals;
use crate::graph::{CellNumbers, Graph, Tangent};
use crate::number::Number;

pub(super) struct Climb<'a> {
    pub heights: &'a CellNumbers,
    /// Each comes with the height of the goal for which it gives the least.
    tangents: [(Tangent, f64); 4],
}

impl<'a> Climb<'a> {
    /// `None` unless slopes set the pace, or if a link could change the walker's height for nothing.
    pub fn new(graph: &Graph<'a>, goals: &Goals, least_cost: f64) -> Option<Self> {
        let terrain = graph.terrain;
        let heights = &(terrain
            .heights
            .as_ref()
            .filter(|_| terrain.links.is_empty()))?
        .cells;
        let tangents = graph.metric.tangents(least_cost)?;
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for height in goals.cells.iter().map(|&goal| heights.get(goal)) {
            (low, high) = (low.min(height), high.max(height));
        }
        let tangents = tangents.map(|line| (line, if line.per_rise > 0.0 { low } else { high }));
        Some(Self { heights, tangents })
    }

    /// Raises a bound that assumes the easiest slope all the way, for cells at some `height`.
    #[inline(always)]
    pub fn raise<N: Number>(&self, easiest: N, height: N) -> N {
        let mut bound = easiest;
        for (line, goal) in self.tangents {
            bound = bound.at_least(easiest * line.stretch - (height + -goal) * line.per_rise);
        }
        bound
    }
}
