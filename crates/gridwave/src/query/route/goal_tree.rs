//! Goals as a k-d tree, which finds the nearest among millions.

use crate::grid::{Nearest, Point};
use crate::memory::zeroed;
use crate::{Cell, Result};

/// The first and last layer, row and column of a box.
type Bounds = [[f64; 2]; 3];

pub(super) struct GoalTree {
    /// The middle goal of each part splits the rest across the longest side of the part's bounds.
    goals: Vec<Point>,
    bounds: Bounds,
}

impl GoalTree {
    /// There must be a goal.
    pub fn new(cells: &[Cell], nearest: &Nearest) -> Result<Self> {
        let (mut goals, mut bounds) = (zeroed(cells.len())?, [[f64::INFINITY, 0.0]; 3]);
        for (goal, &cell) in goals.iter_mut().zip(cells) {
            *goal = nearest.point(cell);
            for ([first, last], at) in bounds.iter_mut().zip(*goal) {
                (*first, *last) = (at.min(*first), at.max(*last));
            }
        }
        arrange(&mut goals, bounds);
        Ok(Self { goals, bounds })
    }

    /// The least square of a distance from a goal to a square of `side` cells from `corner`, or a bit
    /// less unless that is one cell. If `nearest` does not admit it, it is some number that is not admitted.
    pub fn least_square(&self, corner: Cell, side: usize, nearest: &Nearest) -> f64 {
        let ([layer, row, col], mut least) = (nearest.point(corner), f64::INFINITY);
        // Hexagons lie up to half a cell off the corner's lines.
        let lean = if side > 1 { 0.5 } else { 0.0 };
        let [rows, cols] = [row, col].map(|at| [at - lean, at + (side - 1) as f64 + lean]);
        descend(
            &self.goals,
            self.bounds,
            [[layer; 2], rows, cols],
            nearest,
            &mut least,
        );
        least
    }
}

fn longest_axis(bounds: Bounds) -> usize {
    let [layers, rows, cols] = bounds.map(|[first, last]| last - first);
    match rows.max(cols) {
        most if layers > most => 0,
        _ => 1 + usize::from(cols > rows),
    }
}

/// The bounds of the goals before and after the one that splits them.
fn halves(bounds: Bounds, middle: Point) -> [Bounds; 2] {
    let (axis, [mut before, mut after]) = (longest_axis(bounds), [bounds; 2]);
    (before[axis][1], after[axis][0]) = (middle[axis], middle[axis]);
    [before, after]
}

fn arrange(goals: &mut [Point], bounds: Bounds) {
    if goals.len() > 1 {
        let axis = longest_axis(bounds);
        let (before, middle, after) =
            goals.select_nth_unstable_by(goals.len() / 2, |a, b| a[axis].total_cmp(&b[axis]));
        let halves = halves(bounds, *middle);
        arrange(before, halves[0]);
        arrange(after, halves[1]);
    }
}

fn descend(goals: &[Point], bounds: Bounds, from: Bounds, nearest: &Nearest, least: &mut f64) {
    let square = |to: Bounds| {
        let gap = |[a, b]: [f64; 2], [c, d]: [f64; 2]| (a - d).max(c - b).max(0.0);
        nearest.square([0, 1, 2].map(|axis| gap(from[axis], to[axis])))
    };
    if goals.is_empty() || square(bounds) >= *least || !nearest.admits(square(bounds)) {
        return;
    }
    let (at, middle) = (goals.len() / 2, goals[goals.len() / 2]);
    *least = least.min(square(middle.map(|at| [at, at])));
    let [before, after] = halves(bounds, middle);
    let mut parts = [(&goals[..at], before), (&goals[at + 1..], after)];
    if square(after) < square(before) {
        parts.reverse();
    }
    for (goals, bounds) in parts {
        descend(goals, bounds, from, nearest, least);
    }
}
