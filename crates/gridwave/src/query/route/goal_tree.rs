//! Goals as a k-d tree, which finds the nearest among millions.

use crate::graph::{Layout, SIDE};
use crate::grid::{Globe, Nearest, Point, squared_length};
use crate::memory::{collect, push};
use crate::{Cell, Grid, Result};

/// The least and the greatest coordinate of a box along each axis.
type Bounds = [[f64; 2]; 3];

type Goal = (Point, Cell);

pub(super) struct GoalTree {
    /// The middle goal of each part splits the rest across the longest side of the part's bounds.
    goals: Vec<Goal>,
    bounds: Bounds,
    /// The length of one unit of each coordinate.
    steps: [f64; 3],
    /// On a map in degrees, points lie in space and distances are in metres. Otherwise both are as in [`Nearest`].
    globe: Option<Globe>,
    layout: Layout,
}

impl GoalTree {
    /// There must be a goal.
    pub fn new(grid: &Grid, cells: &[Cell], nearest: &Nearest) -> Result<Self> {
        let globe = Globe::new(grid)?;
        let point =
            |cell| (globe.as_ref()).map_or_else(|| nearest.point(cell), |globe| globe.point(cell));
        let mut goals = collect(cells.iter().map(|&cell| (point(cell), cell)))?;
        // Beyond each seam of a flat map, the goals come again.
        for (axis, period) in (1..)
            .zip(grid.terrain().layout.periods())
            .filter(|_| globe.is_none())
        {
            for at in 0..goals.len() {
                for shift in period
                    .into_iter()
                    .flat_map(|period| [period as f64, -(period as f64)])
                {
                    let mut image = goals[at];
                    image.0[axis] += shift;
                    push(&mut goals, image)?;
                }
            }
        }
        let bounds = bounds_of(&mut goals.iter().map(|goal| goal.0));
        arrange(&mut goals, bounds);
        Ok(Self {
            goals,
            bounds,
            steps: globe.as_ref().map_or(nearest.steps, |_| [1.0; 3]),
            globe,
            layout: grid.terrain().layout,
        })
    }

    /// A lower bound on the squared distance from the goals to the tile with this top left cell.
    pub fn square_to_tile(&self, corner @ (top, left): Cell, nearest: &Nearest) -> f64 {
        if let Some(globe) = &self.globe {
            let cells = (0..SIDE * SIDE).map(|at| (top + at / SIDE, left + at % SIDE));
            let on_map = cells.filter(|&cell| self.layout.contains(cell));
            let from = bounds_of(&mut on_map.map(|cell| globe.point(cell)));
            return Globe::least_metres(self.least_square(from, f64::INFINITY)).powi(2);
        }
        // Hexagons lie up to half a cell off the corner's lines.
        let [layer, row, col] = nearest.point(corner);
        let [rows, cols] = [row, col].map(|at| [at - 0.5, at + SIDE as f64 - 0.5]);
        self.least_square([[layer; 2], rows, cols], f64::INFINITY)
    }

    /// The squared distance from a cell to the nearest goal, or some number beyond the limit of `nearest` if it is.
    pub fn square_to_cell(&self, cell: Cell, nearest: &Nearest) -> f64 {
        let Some(globe) = &self.globe else {
            return self.least_square(nearest.point(cell).map(|at| [at; 2]), nearest.limit());
        };
        let (from, mut least) = (globe.point(cell).map(|at| [at; 2]), f64::INFINITY);
        let mut limit = Globe::chord_limit(nearest.limit().sqrt());
        let mut measure = |goal, _| {
            least = least.min(globe.metres(cell, goal));
            Globe::chord_limit(least)
        };
        self.descend(&self.goals, self.bounds, from, &mut limit, &mut measure);
        least * least
    }

    /// The least squared length of a straight line from a box to a goal, or +∞ if that is above `limit`.
    fn least_square(&self, from: Bounds, mut limit: f64) -> f64 {
        let mut least = f64::INFINITY;
        let mut note = |_, square: f64| {
            least = square;
            square.next_down()
        };
        self.descend(&self.goals, self.bounds, from, &mut limit, &mut note);
        least
    }

    /// Calls `visit` with each goal whose squared distance from a box is within `limit`, and that square.
    /// It lowers the limit to what `visit` returns.
    fn descend(
        &self,
        goals: &[Goal],
        bounds: Bounds,
        from: Bounds,
        limit: &mut f64,
        visit: &mut dyn FnMut(Cell, f64) -> f64,
    ) {
        let square = |to: Bounds| {
            let gap = |[a, b]: [f64; 2], [c, d]: [f64; 2]| (a - d).max(c - b).max(0.0);
            squared_length([0, 1, 2].map(|axis| gap(from[axis], to[axis])), self.steps)
        };
        if goals.is_empty() || square(bounds) > *limit {
            return;
        }
        let (at, (middle, cell)) = (goals.len() / 2, goals[goals.len() / 2]);
        let own = square(middle.map(|at| [at; 2]));
        if own <= *limit {
            *limit = limit.min(visit(cell, own));
        }
        let [before, after] = halves(bounds, middle);
        let mut parts = [(&goals[..at], before), (&goals[at + 1..], after)];
        if square(after) < square(before) {
            parts.reverse();
        }
        for (goals, bounds) in parts {
            self.descend(goals, bounds, from, limit, visit);
        }
    }
}

fn bounds_of(points: &mut dyn Iterator<Item = Point>) -> Bounds {
    let mut bounds = [[f64::INFINITY, f64::NEG_INFINITY]; 3];
    for point in points {
        for ([first, last], at) in bounds.iter_mut().zip(point) {
            (*first, *last) = (at.min(*first), at.max(*last));
        }
    }
    bounds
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

fn arrange(goals: &mut [Goal], bounds: Bounds) {
    if goals.len() > 1 {
        let axis = longest_axis(bounds);
        let (before, middle, after) =
            goals.select_nth_unstable_by(goals.len() / 2, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let halves = halves(bounds, middle.0);
        arrange(before, halves[0]);
        arrange(after, halves[1]);
    }
}
