//! Searches that settle one node at a time.
//!
//! [`run`] is Dijkstra's search, or A*, over any [`Space`]: a wave's [`tiles`], a plain [`array`], or
//! [`labels`] of a cell and a state. Jump points, cones and the breadth-first search have tuned loops of their own.

mod array;
mod breadth_first;
mod cones;
mod extent;
mod fallback;
mod front;
mod frontier;
mod jump_points;
mod labels;
mod nodes;
pub(super) mod tiles;

use std::ops::ControlFlow;

pub(crate) use array::settle_array;
pub(crate) use breadth_first::BreadthFirst;
pub(crate) use cones::Cones;
pub(crate) use fallback::Fallback;
use frontier::{Entry, Frontier, Heap};
pub(crate) use jump_points::JumpPoints;
pub(crate) use labels::LabelSearch;

use super::tiles::{Attempt, reserve_heap};
use crate::graph::{Graph, SIDE};
use crate::simd::with_simd;
use crate::workers::Workers;

/// Memory is reserved, and work is counted, once for so many nodes.
const BATCH: usize = 1 << 10;

/// What a best-first search explores. The space keeps the values, and the search only the order.
trait Space {
    /// A node with its value, in whatever form is quickest to expand.
    type Node: Copy;

    /// Whether the loop gains enough from AVX2 to be compiled twice.
    const IS_HOT: bool = false;

    fn graph(&self) -> &Graph<'_>;

    /// The node as the heap holds it. Its key is its value plus the heuristic.
    fn entry(&self, node: Self::Node) -> Entry;

    /// The node of an entry, or `None` if a better way to it was found while it waited.
    fn node(&self, entry: Entry) -> Option<Self::Node>;

    /// Adds each successor that gains to the frontier, or ends the search.
    fn expand(&mut self, node: Self::Node, frontier: &mut Frontier<Self::Node>) -> ControlFlow<()>;

    /// Makes room for so many new nodes. Returns how many cells have been reached, for reports of progress.
    fn prepare(&mut self, nodes: usize) -> Attempt<u64>;
}

/// Expands nodes, lowest key first, until none is left or the space ends the search.
fn run<S: Space>(space: &mut S, heap: &mut Heap, workers: &Workers) -> Attempt<()> {
    let (most_new, cells) = (
        space.graph().most_moves(BATCH),
        space.graph().terrain.open_count,
    );
    loop {
        reserve_heap(heap, most_new)?;
        let reached = space.prepare(most_new)?;
        let flow = match S::IS_HOT {
            true => with_simd!(workers.tuning.level, _simd => expand_batch(space, heap)),
            false => expand_batch(space, heap),
        };
        let work = BATCH as u64 * Fallback::Dijkstra.work_per_cell(heap.len() / SIDE);
        workers.count(work, reached as f64 / cells as f64)?;
        if flow.is_break() {
            return Ok(());
        }
    }
}

#[inline(always)]
fn expand_batch<S: Space>(space: &mut S, heap: &mut Heap) -> ControlFlow<()> {
    let mut frontier = Frontier::new(heap);
    for _ in 0..BATCH {
        let Some(node) = frontier.pop(space) else {
            return ControlFlow::Break(());
        };
        space.expand(node, &mut frontier)?;
    }
    frontier.finish(|node| space.entry(node));
    ControlFlow::Continue(())
}

pub(super) fn release_scratch() {
    breadth_first::release_scratch();
    frontier::release_scratch();
    jump_points::release_scratch();
}
