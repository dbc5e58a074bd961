//! The costs from one patch to some cells, from a wave that stops once they are all sure.

use std::cell::Cell as Shared;

use super::SMALL_MAP;
use crate::engine::Wave;
use crate::engine::heuristic::{Guide, Heuristic};
use crate::engine::search::{BreadthFirst, Fallback};
use crate::engine::tiles::{Attempt, Halt, Rule, TileLane};
use crate::graph::{Budget, Graph, Stencil};
use crate::memory::collect;
use crate::workers::Workers;
use crate::{Cell, TOLERANCE};

/// The wave first looks whether it has reached every end after this much work, and then each time that its work has
/// grown by one part in so many.
const FIRST_LOOK: u64 = 2000;
const GROWTH: u64 = 8;

/// The value in each of the `ends`, with the same bits as in a whole field. It halts where a field would be quicker.
pub(super) fn values_at<T: TileLane>(
    graph: Graph,
    sources: &[Cell],
    ends: &[Cell],
    workers: &Workers,
) -> Attempt<Vec<f64>> {
    let (budget, mut rule) = (Budget::default(), Rule::<T>::new(graph));
    // A heuristic would keep a large map's wave on one thread.
    let is_guided = graph.terrain.layout.cells() <= SMALL_MAP && are_close_together(&graph, ends);
    let guide = is_guided.then(|| Guide::new(&graph, sources[0], ends, budget, workers));
    let guide = guide.transpose()?;
    rule.heuristic = (guide.as_ref()).map(|guide| Heuristic::new(&graph, guide, budget));
    let next_look = Shared::new(FIRST_LOOK);
    // Halting is the wave's way to pause. It never halts for this reason by itself.
    let watch = |work| match work < next_look.get() {
        true => Ok(next_look.get()),
        false => {
            next_look.set(work + work / GROWTH);
            Err(Halt::NoRoute)
        }
    };
    let mut wave = Wave::new(rule, workers)?;
    if T::IS_INTEGER && graph.is_simple() && graph.metric.stencil == Stencil::Four {
        if BreadthFirst::is_quicker(graph.terrain) {
            return Err(Halt::TooSlow);
        }
        wave.fallback = Fallback::BreadthFirst;
    }
    wave.watch = Some(&watch);
    workers.for_all(sources, |&cell| {
        wave.seed(cell, 0.0);
        Ok(())
    })?;
    let mut unreached = ends;
    loop {
        match wave.settle() {
            Err(Halt::NoRoute) => {}
            result => break result?,
        }
        let reached = unreached
            .iter()
            .take_while(|&&end| wave.values.get(end) < f64::INFINITY);
        unreached = &unreached[reached.count()..];
        if unreached.is_empty() {
            let greatest = ends
                .iter()
                .map(|&end| wave.values.get(end))
                .fold(0.0, f64::max);
            wave.set_end((greatest * (1.0 + TOLERANCE)).next_up());
            wave.watch = None;
        }
    }
    Ok(collect(ends.iter().map(|&end| wave.values.get(end)))?)
}

/// Whether the box around some cells is so small a part of the map that heading for it pays.
fn are_close_together(graph: &Graph, cells: &[Cell]) -> bool {
    let span = |place: fn(&Cell) -> usize| {
        let (low, high) = (cells.iter().map(place)).fold((usize::MAX, 0), |(low, high), at| {
            (at.min(low), at.max(high))
        });
        high - low
    };
    span(|cell| cell.0) * span(|cell| cell.1) < graph.terrain.layout.cells() / 2
}
