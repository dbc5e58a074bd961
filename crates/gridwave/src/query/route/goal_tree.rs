//! Goals as a k-d tree, which finds the nearest among millions.

use crate::grid::Nearest;
use crate::memory::zeroed;
use crate::{Cell, Result};

/// The first and last row, and the first and last column, of a rectangle.
type Bounds = [[usize; 2]; 2];

pub(super) struct GoalTree {
    /// The middle goal of each part splits the rest across the longer side of the part's bounds.
    goals: Vec<[usize; 2]>,
    bounds: Bounds,
}

impl GoalTree {
    /// There must be a goal.
    pub fn new(cells: &[Cell]) -> Result<Self> {
        let (mut goals, mut bounds) = (zeroed(cells.len())?, [[usize::MAX, 0]; 2]);
        for (goal, &(row, col)) in goals.iter_mut().zip(cells) {
            *goal = [row, col];
            for ([first, last], at) in bounds.iter_mut().zip(*goal) {
                (*first, *last) = (at.min(*first), at.max(*last));
            }
        }
        arrange(&mut goals, bounds);
        Ok(Self { goals, bounds })
    }

    /// The least square of a distance from a goal to a square of `side` cells from `(row, col)`,
    /// if `nearest` admits it. If not, it is some number that `nearest` does not admit.
    pub fn least_square(&self, (row, col): Cell, side: usize, nearest: &Nearest) -> f64 {
        let (from, mut least) = ([row, col].map(|at| [at, at + side - 1]), f64::INFINITY);
        descend(&self.goals, self.bounds, from, nearest, &mut least);
        least
    }
}

fn longer_axis([rows, cols]: Bounds) -> usize {
    usize::from(cols[1] - cols[0] > rows[1] - rows[0])
}

/// The bounds of the goals before and after the one that splits them.
fn halves(bounds: Bounds, middle: [usize; 2]) -> [Bounds; 2] {
    let (axis, [mut before, mut after]) = (longer_axis(bounds), [bounds; 2]);
    (before[axis][1], after[axis][0]) = (middle[axis], middle[axis]);
    [before, after]
}

fn arrange(goals: &mut [[usize; 2]], bounds: Bounds) {
    if goals.len() > 1 {
        let axis = longer_axis(bounds);
        let (before, middle, after) =
            goals.select_nth_unstable_by_key(goals.len() / 2, |goal| goal[axis]);
        let halves = halves(bounds, *middle);
        arrange(before, halves[0]);
        arrange(after, halves[1]);
    }
}

fn descend(goals: &[[usize; 2]], bounds: Bounds, from: Bounds, nearest: &Nearest, least: &mut f64) {
    let square = |to: Bounds| {
        let gap =
            |[a, b]: [usize; 2], [c, d]: [usize; 2]| a.saturating_sub(d).max(c.saturating_sub(b));
        nearest.square(gap(from[0], to[0]), gap(from[1], to[1]))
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
