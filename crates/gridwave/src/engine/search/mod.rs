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
mod passages;
pub(super) mod tiles;

use std::ops::ControlFlow;

pub(crate) use array::settle_array;
pub(crate) use breadth_first::BreadthFirst;
pub(crate) use cones::Cones;
pub(crate) use fallback::Fallback;
use frontier::{Entry, Frontier, Heap};
pub(crate) use jump_points::JumpPoints;
pub(crate) use labels::{Aim, LabelSearch, Legs, STATE_BYTES, StateSpace, Walker};

use super::tiles::{Attempt, reserve_heap};
use crate::graph::{Graph, SIDE};
use crate::workers::Workers;

/// Memory is reserved, and work is counted, once for so many nodes.
const BATCH: usize = 1 << 10;

/// The rules of a best-first search, whose values are kept in a `V`. They are apart so that the compiler
/// knows that writing a value changes no rule, and can keep those in registers.
trait Space<V: ?Sized> {
    /// A node with its value, in whatever form is quickest to expand.
    type Node: Copy;

    fn graph(&self) -> &Graph<'_>;

    /// The node as the heap holds it. Its key is its value plus the heuristic.
    fn entry(&self, node: Self::Node) -> Entry;

    /// The node of an entry, or `None` if a better way to it was found while it waited.
    fn node(&self, values: &V, entry: Entry) -> Option<Self::Node>;

    /// Adds each successor that gains to the frontier, or ends the search.
    fn expand(
        &self,
        values: &mut V,
        node: Self::Node,
        frontier: &mut Frontier<Self::Node>,
    ) -> ControlFlow<()>;

    /// Makes room for so many new nodes, or halts the search.
    fn prepare(&self, _values: &mut V, _nodes: usize) -> Attempt<()> {
        Ok(())
    }
}

/// Expands nodes, lowest key first, until none is left or the space ends the search. So many cells are
/// `done` already, which matters only for reports of progress.
#[inline(never)]
fn run<V: ?Sized>(
    space: &impl Space<V>,
    values: &mut V,
    heap: &mut Heap,
    mut done: u64,
    workers: &Workers,
) -> Attempt<()> {
    let most_new = space.graph().most_moves(BATCH);
    loop {
        reserve_heap(heap, most_new)?;
        space.prepare(values, most_new)?;
        let mut frontier = Frontier::new(heap);
        for _ in 0..BATCH {
            let Some(node) = frontier.pop(space, values) else {
                return Ok(());
            };
            if space.expand(values, node, &mut frontier).is_break() {
                return Ok(());
            }
        }
        frontier.finish(|node| space.entry(node));
        done += BATCH as u64;
        let work = BATCH as u64 * Fallback::Dijkstra.work_per_cell(heap.len() / SIDE);
        workers.count(work, done as f64 / space.graph().terrain.open_count as f64)?;
    }
}

pub(super) fn release_scratch() {
    breadth_first::SPARE.take();
    frontier::SPARE.take();
    jump_points::SPARE.take();
}
