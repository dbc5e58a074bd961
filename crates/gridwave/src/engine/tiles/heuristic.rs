//! The goals of a wave, and a lower bound on the cost that is left, as in A*.

use fearless_simd::{f64x4, prelude::*};

use super::Goals;
use crate::Cell;
use crate::engine::kernel::{Lane, Line, Ramp, edge};
use crate::graph::{Graph, Layout, SIDE, TileCell};

/// Overestimating by this factor settles ties in favour of the tile nearer the goal. It is above
/// rounding noise, and far below the tolerance of a result.
const LEAN: f64 = 1.0 + 1e-11;

#[derive(Clone, Copy)]
pub(crate) struct Heuristic<'a> {
    layout: Layout,
    /// These are sorted.
    goals: &'a [TileCell],
    /// The first and last row, and column, that hold a goal.
    rows: [f64; 2],
    cols: [f64; 2],
    /// The least that a move can cost.
    vertical: f64,
    horizontal: f64,
    /// What a diagonal saves over two straight moves.
    shortcut: f64,
    /// Jumps, or a few cheap cells, leave at least this share of the walk's cost, and save at most
    /// this amount. They save nothing on a walk that costs up to `too_near`.
    share: f64,
    rebate: f64,
    too_near: f64,
    /// The same box, step and saving as whole numbers, for lanes that hold those.
    whole: ([[u32; 2]; 2], u16, u16),
}

impl<'a> Heuristic<'a> {
    pub fn new(graph: &Graph, goals: &'a Goals, least_cost: f64) -> Self {
        let (layout, metric) = (graph.terrain.layout, graph.metric);
        let [rows, cols] = goals.bounds.map(|ends| ends.map(f64::from));
        let [vertical, horizontal, diagonal] =
            [metric.vertical, metric.horizontal, metric.diagonal]
                .map(|price| price.length() * least_cost * LEAN);
        let shortcut = if metric.stencil.has_diagonals() {
            vertical + horizontal - diagonal
        } else {
            0.0
        };
        Self {
            layout,
            goals: &goals.cells,
            rows,
            cols,
            vertical,
            horizontal,
            shortcut,
            share: 1.0,
            rebate: 0.0,
            too_near: 0.0,
            whole: (
                goals.bounds,
                (vertical + 0.5) as u16,
                (shortcut + 0.5) as u16,
            ),
        }
    }

    /// A bound for walking, and for breaking walls if `most` is what those cost. It sets a few cheap
    /// tiles apart, where they would make it much weaker.
    pub fn around_cheap_cells(graph: &Graph, goals: &'a Goals, most: f64) -> Self {
        let Some(costs) = graph.costs() else {
            return Self::new(graph, goals, 1.0);
        };
        let (least, cheap) = (costs.least.overall.min(most), costs.least.cheap_tiles());
        let usual = cheap.usual.min(most);
        if usual <= 1.05 * least {
            return Self::new(graph, goals, least);
        }
        let (mut bound, mut saved, mut nearest) =
            (Self::new(graph, goals, usual), 0.0, f64::INFINITY);
        for &tile in &cheap.tiles {
            let cells = costs.open_in(tile, &graph.terrain.walls[tile]);
            saved += cells.map(|cost| greater(usual - cost, 0.0)).sum::<f64>();
            nearest = nearest.min(bound.estimate(bound.layout.corner(tile), SIDE));
        }
        // A cell counts for one diagonal at most. The margin covers rounding where the rebate cancels the walk.
        bound.rebate = 1.01 * saved * graph.metric.diagonal.length();
        (bound.share, bound.too_near) = (least / usual, nearest - bound.rebate);
        bound
    }

    /// Keeps the bound valid while `jumps` knight's jumps are left.
    pub fn allow_jumps(&mut self, jumps: u64) {
        let longest =
            self.vertical + self.horizontal - self.shortcut + self.vertical.max(self.horizontal);
        if longest > 0.0 {
            self.share = self.vertical / longest;
            self.rebate = (longest - self.vertical) * jumps as f64;
        }
    }

    #[inline(always)]
    pub fn goals_in(&self, tile: usize) -> &'a [TileCell] {
        let from_here = &self.goals[self.goals.partition_point(|goal| goal.tile < tile)..];
        &from_here[..from_here
            .iter()
            .take_while(|goal| goal.tile == tile)
            .count()]
    }

    #[inline(always)]
    pub fn is_goal(&self, spot: TileCell) -> bool {
        match self.goals {
            [goal] => *goal == spot,
            [first, .., last] if first.tile <= spot.tile && spot.tile <= last.tile => {
                self.goals.binary_search(&spot).is_ok()
            }
            _ => false,
        }
    }

    /// The bound for the best cell in a square of `side` cells from `(row, col)`.
    #[inline(always)]
    pub fn estimate(&self, (row, col): Cell, side: usize) -> f64 {
        let gap = |first: usize, [low, high]: [f64; 2]| {
            greater(
                greater(
                    low - f64::from((first + side - 1) as u32),
                    f64::from(first as u32) - high,
                ),
                0.0,
            )
        };
        let (down, across) = (gap(row, self.rows), gap(col, self.cols));
        let walk =
            down * self.vertical + across * self.horizontal - down.lesser(across) * self.shortcut;
        greater(
            greater(walk * self.share, walk - self.rebate),
            walk.lesser(self.too_near),
        )
    }

    /// The least of value plus bound along an edge of a tile.
    #[inline(always)]
    pub fn key<S: Simd, T: Lane>(
        &self,
        simd: S,
        tile: usize,
        side: usize,
        values: &Line<T>,
    ) -> f64 {
        let (top, left) = self.layout.corner(tile);
        if T::IS_INTEGER && self.rebate == 0.0 {
            return self.whole_key(simd, [top as u32, left as u32], side, values);
        }
        let (top, left) = (f64::from(top as u32), f64::from(left as u32));
        let last = (SIDE - 1) as f64;
        let (row, row_step, col, col_step) = match side {
            edge::TOP => (top, 0.0, left, 1.0),
            edge::BOTTOM => (top + last, 0.0, left, 1.0),
            edge::LEFT => (top, 1.0, left, 0.0),
            _ => (top, 1.0, left + last, 0.0),
        };
        let mut key = f64x4::splat(simd, f64::INFINITY);
        let mut lanes = f64x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]);
        for &part in &T::quads(simd, values) {
            let down = gaps(lanes * row_step + row, self.rows);
            let across = gaps(lanes * col_step + col, self.cols);
            let walk =
                down * self.vertical + across * self.horizontal - down.min(across) * self.shortcut;
            let bound = (walk * self.share).max(walk - self.rebate);
            key = key.min(part + bound.max(walk.min(self.too_near)));
            lanes += 4.0;
        }
        key.reduce_min()
    }

    /// Across the edge, all lanes are equally far from the goals. Along it, only the distance beyond
    /// that of the nearest lane varies, and that is small.
    #[inline(always)]
    fn whole_key<S: Simd, T: Lane>(
        &self,
        simd: S,
        corner: [u32; 2],
        side: usize,
        values: &Line<T>,
    ) -> f64 {
        let ((goals, step, saving), last) = (self.whole, SIDE as u32 - 1);
        let (along, across) = (usize::from(side < SIDE), usize::from(side >= SIDE));
        let gap = |first: u32, last: u32, [low, high]: [u32; 2]| {
            low.saturating_sub(last) + first.saturating_sub(high)
        };
        let (first, line) = (corner[along], corner[across] + edge::position(side) as u32);
        let (nearest, fixed) = (
            gap(first, first + last, goals[along]),
            gap(line, line, goals[across]),
        );
        let lane = |place: u32, origin| place.saturating_sub(origin).min(last) as u16;
        let [low, high] = goals[along].map(|end| lane(end, first));
        let ramp = Ramp {
            low,
            high,
            step,
            saving,
            slanted: lane(fixed, nearest),
        };
        let shared = i64::from(step) * i64::from(nearest + fixed)
            - i64::from(saving) * i64::from(nearest.min(fixed));
        T::least_on_ramp(simd, values, ramp).into() + shared as f64
    }
}

/// This is `f64::max` without its care for NaN.
#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn gaps<S: Simd>(positions: f64x4<S>, [low, high]: [f64; 2]) -> f64x4<S> {
    (-positions + low).max(positions - high).max(0.0)
}
