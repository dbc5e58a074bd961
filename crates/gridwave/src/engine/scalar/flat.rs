//! Dijkstra's search in a row-major array, for a map so thin that its tiles would be mostly padding.

use std::collections::BinaryHeap;

use super::Fallback;
use crate::engine::tiles::{Keyed, reserve_heap};
use crate::graph::Graph;
use crate::workers::Workers;
use crate::{Cell, Result};

/// Lowers `values`, which start as +∞, to the wave's values below `end`.
pub(crate) fn settle_flat(
    graph: &Graph,
    sources: impl Iterator<Item = (Cell, f64)>,
    end: f64,
    workers: &Workers,
    values: &mut [f64],
) -> Result<()> {
    let (cols, mut frontier, mut done) = (graph.terrain.layout.cols, BinaryHeap::new(), 0);
    let values = std::cell::Cell::from_mut(values).as_slice_of_cells();
    let held = |(row, col): Cell| &values[row * cols + col];
    let offer = |frontier: &mut BinaryHeap<_>, cell, value: f64| {
        if value < end && value < held(cell).get() {
            held(cell).set(value);
            frontier.push(Keyed::new(value, cell));
        }
    };
    for (cell, start) in sources {
        reserve_heap(&mut frontier, 1)?;
        offer(&mut frontier, cell, start);
    }
    while let Some(next) = frontier.pop() {
        if next.key() == held(next.item).get() {
            reserve_heap(&mut frontier, graph.most_moves(1))?;
            graph.for_successors(next.item, |step| {
                offer(&mut frontier, step.to, graph.after(next.key(), &step));
            });
            done += 1;
            let share = || done as f64 / graph.terrain.open_count as f64;
            if done % 1024 == 0 {
                workers.count(1024 * Fallback::Dijkstra.work_per_cell(0), share())?;
            }
        }
    }
    Ok(())
}
