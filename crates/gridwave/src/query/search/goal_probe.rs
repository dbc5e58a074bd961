//! Noticing that the goals are shut in a small room, before a search has flooded the rest of the map.

use super::RouteSearch;
use crate::engine::Wave;
use crate::engine::tiles::{Attempt, Halt, Rule, TileLane};
use crate::graph::Graph;
use crate::workers::Workers;

/// The goals are first probed after this much work, which is before a wave would hand over.
const FIRST_LOOK: u64 = 16_000;

/// Each probe may take one part in so many of the work so far, and at least enough for a few tiles.
const SHARE: u64 = 24;
const LEAST_LOOK: u64 = 900;

/// About what flooding a tile takes, and seeding a goal.
const FLOOD_WORK: u64 = 100;
const SEED_WORK: u64 = 50;

impl RouteSearch<'_> {
    /// A search calls this with its work so far, from 0, and is told when to call again. It halts
    /// with `NoRoute` if a short flood from the goals ends without meeting the start.
    pub(super) fn probe_goals(&self, graph: &Graph, work: u64, workers: &Workers) -> Attempt<u64> {
        // Walls don't shut out a walker who has a budget.
        if self.budget.counts() != [0; 2] {
            return Ok(u64::MAX);
        }
        let first = workers.tuning.first_look.unwrap_or(FIRST_LOOK);
        if work < first {
            return Ok(first);
        }
        // Once the search has done more than a whole flood takes, little is left to save.
        let flood = FLOOD_WORK * graph.terrain.layout.tiles() as u64;
        if work > flood || self.goals.len() as u64 * SEED_WORK > work.max(FIRST_LOOK) {
            return Ok(u64::MAX);
        }
        let (metric, most_work) = (
            graph.metric.in_steps_of(1.0).reversed(),
            LEAST_LOOK.max(work / SHARE),
        );
        let graph = graph.with_metric(metric);
        match metric.is_weighted && metric.uniform().is_none() {
            true => self.flood::<f64>(graph, most_work, workers)?,
            false => self.flood::<u16>(graph, most_work, workers)?,
        }
        Ok(4 * work.max(FIRST_LOOK))
    }

    fn flood<T: TileLane>(&self, graph: Graph, most_work: u64, workers: &Workers) -> Attempt<()> {
        let mut wave = Wave::<T>::new(Rule::new(graph), workers)?;
        for &goal in self.goals {
            wave.seed(goal, 0.0);
        }
        match wave.settles_within(most_work) && wave.values.get(self.start) == f64::INFINITY {
            true => Err(Halt::NoRoute),
            false => Ok(()),
        }
    }
}
