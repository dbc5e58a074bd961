//! Dijkstra's search in a row-major array, for a map so thin that its tiles would be mostly padding.

use std::ops::ControlFlow;

use super::frontier::{cell_entry, cell_of, with_heap};
use super::{Entry, Frontier, Space};
use crate::Cell;
use crate::engine::tiles::{Attempt, reserve_heap};
use crate::graph::Graph;
use crate::workers::Workers;

struct Array<'a> {
    graph: &'a Graph<'a>,
    end: f64,
}

/// Lowers `values`, which start as +∞, to the wave's values below `end`.
pub(crate) fn settle_array(
    graph: &Graph,
    sources: &mut dyn Iterator<Item = (Cell, f64)>,
    end: f64,
    workers: &Workers,
    values: &mut [f64],
) -> Attempt<()> {
    let array = Array { graph, end };
    with_heap(|heap| {
        for (cell, start) in sources {
            reserve_heap(heap, 1)?;
            if array.lower(values, cell, start) {
                heap.push(cell_entry(start, cell));
            }
        }
        super::run(&array, values, heap, 0, workers)
    })
}

impl Array<'_> {
    /// Returns whether the cell gained.
    fn lower(&self, values: &mut [f64], cell: Cell, value: f64) -> bool {
        let held = &mut values[self.graph.terrain.layout.index(cell)];
        let gains = value < self.end && value < *held;
        if gains {
            *held = value;
        }
        gains
    }
}

impl Space<[f64]> for Array<'_> {
    type Node = Entry;

    fn graph(&self) -> &Graph<'_> {
        self.graph
    }

    fn entry(&self, node: Entry) -> Entry {
        node
    }

    fn node(&self, values: &[f64], entry: Entry) -> Option<Entry> {
        let index = self.graph.terrain.layout.index(cell_of(entry));
        (entry.key() == values[index]).then_some(entry)
    }

    #[inline(always)]
    fn expand(
        &self,
        values: &mut [f64],
        node: Entry,
        frontier: &mut Frontier<Entry>,
    ) -> ControlFlow<()> {
        let graph = self.graph;
        graph.for_successors(
            cell_of(node),
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            |step| {
                let value = graph.after(node.key(), &step);
                if self.lower(values, step.to, value) {
                    frontier.push(cell_entry(value, step.to), |entry| entry);
                }
            },
        );
        ControlFlow::Continue(())
    }
}
