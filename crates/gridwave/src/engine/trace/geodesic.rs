//! Bending the legs of a route on a map in degrees, where the shortest way is a curve across the grid.

use super::cost_of_legs;
use crate::graph::{Graph, OFFSETS};
use crate::memory::push;
use crate::{Cell, Result};

const MOST_PASSES: usize = 12;

/// A new bend must save this share of its leg, and another pass this share of the route.
const LEAST_SAVING: f64 = 1e-4;

/// Moves each bend to where it is cheapest, and splits each leg that gains by a bend, until little is left to save.
pub(super) fn along_geodesics(graph: &Graph, mut bends: Vec<Cell>) -> Result<Vec<Cell>> {
    for _ in 0..MOST_PASSES {
        let (mut better, mut from) = (vec![bends[0]], bends[0]);
        for (at, &bend) in bends.iter().enumerate().skip(1) {
            let to =
                (bends.get(at + 1)).map_or(bend, |&next| best_bend(graph, [from, bend, next]).0);
            let halfway = (from.0.midpoint(to.0), from.1.midpoint(to.1));
            let (middle, cost) = best_bend(graph, [from, halfway, to]);
            if cost < graph.leg_cost(from, to) * (1.0 - LEAST_SAVING) {
                push(&mut better, middle)?;
            }
            push(&mut better, to)?;
            from = to;
        }
        let [before, after] = [&bends, &better].map(|bends| cost_of_legs(graph, 0.0, bends));
        bends = better;
        if after >= before * (1.0 - LEAST_SAVING) {
            break;
        }
    }
    Ok(bends)
}

/// Searches around `bend` in ever smaller steps for the cheapest cell to go by. The cost is +∞ if no legs were clear.
fn best_bend(graph: &Graph, [from, bend, to]: [Cell; 3]) -> (Cell, f64) {
    let terrain = graph.terrain;
    let cost_by = |by: Cell| match terrain.layout.contains(by)
        && terrain.is_clear(from, by)
        && terrain.is_clear(by, to)
    {
        true => cost_of_legs(graph, 0.0, &[from, by, to]),
        false => f64::INFINITY,
    };
    let mut best = (bend, cost_by(bend));
    let mut step = (from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) / 4).max(1) as isize;
    while step > 0 {
        let (row, col) = best.0;
        for &[down, right] in &OFFSETS[..4] {
            let by = (
                row.wrapping_add_signed(step * isize::from(down)),
                col.wrapping_add_signed(step * isize::from(right)),
            );
            let cost = cost_by(by);
            if cost < best.1 * (1.0 - 1e-12) {
                best = (by, cost);
            }
        }
        if best.0 == (row, col) {
            step /= 2;
        }
    }
    best
}
