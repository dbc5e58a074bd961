//! The few places that a route must head for: its goals, and the links that lead nearer to them.

use crate::Cell;
use crate::graph::{Graph, Move};

/// Each target adds to the time of every estimate.
pub(crate) const MOST_TARGETS: usize = 8;

/// A map with more links than this is not searched for targets.
pub(crate) const MOST_LINKS: usize = 64;

/// Calls `add` for up to `room` cells from which a link is a shortcut, with the least that the rest of the way can cost
/// from there. Returns a cap on every estimate, which covers the links that are left out, and is +∞ if there are none.
///
/// `to_goal` and `between` give the cost without walls or links. This is Dijkstra's search backward over the links.
pub(crate) fn find_shortcuts(
    graph: &Graph,
    mut room: usize,
    to_goal: &dyn Fn(Cell) -> f64,
    between: &dyn Fn(Cell, Cell) -> f64,
    add: &mut dyn FnMut(Cell, f64),
) -> f64 {
    debug_assert!(graph.terrain.links.len() <= MOST_LINKS);
    let with_estimates = |step: Move| (step, [step.from, step.to].map(to_goal));
    let mut links = Vec::from_iter(graph.link_moves().map(with_estimates));
    loop {
        let mut best = (f64::INFINITY, (0, 0));
        for (step, [before, after]) in &links {
            let rest = graph.after(*after, step);
            if rest < before.min(best.0) {
                best = (rest, step.from);
            }
        }
        let (rest, entrance) = best;
        if room == 0 || rest == f64::INFINITY {
            return rest;
        }
        room -= 1;
        add(entrance, rest);
        for (step, estimates) in &mut links {
            for (estimate, end) in estimates.iter_mut().zip([step.from, step.to]) {
                *estimate = estimate.min(between(end, entrance) + rest);
            }
        }
    }
}
