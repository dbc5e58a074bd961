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
    values: &'a mut [f64],
    end: f64,
    expanded: u64,
}

/// Lowers `values`, which start as +∞, to the wave's values below `end`.
pub(crate) fn settle_array(
    graph: &Graph,
    sources: &mut dyn Iterator<Item = (Cell, f64)>,
    end: f64,
    workers: &Workers,
    values: &mut [f64],
) -> Attempt<()> {
    let mut array = Array {
        graph,
        values,
        end,
        expanded: 0,
    };
    with_heap(|heap| {
        for (cell, start) in sources {
            reserve_heap(heap, 1)?;
            if array.lower(cell, start) {
                heap.push(cell_entry(start, cell));
            }
        }
        super::run(&mut array, heap, workers)
    })
}

impl Array<'_> {
    /// Returns whether the cell gained.
    fn lower(&mut self, cell: Cell, value: f64) -> bool {
        let held = &mut self.values[self.graph.terrain.layout.index(cell)];
        let gains = value < self.end && value < *held;
        if gains {
            *held = value;
        }
        gains
    }
}

impl Space for Array<'_> {
    type Node = Entry;

    fn graph(&self) -> &Graph<'_> {
        self.graph
    }

    fn entry(&self, node: Entry) -> Entry {
        node
    }

    fn node(&self, entry: Entry) -> Option<Entry> {
        let index = self.graph.terrain.layout.index(cell_of(entry));
        (entry.key() == self.values[index]).then_some(entry)
    }

    fn expand(&mut self, node: Entry, frontier: &mut Frontier<Entry>) -> ControlFlow<()> {
        let graph = self.graph;
        graph.for_successors(cell_of(node), |step| {
            let value = graph.after(node.key(), &step);
            if self.lower(step.to, value) {
                frontier.push(cell_entry(value, step.to), |entry| entry);
            }
        });
        self.expanded += 1;
        ControlFlow::Continue(())
    }

    fn prepare(&mut self, _: usize) -> Attempt<u64> {
        Ok(self.expanded)
    }
}
