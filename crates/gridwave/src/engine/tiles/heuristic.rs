//! The goals of a wave, and a lower bound on the cost that is left, as in A*.

use fearless_simd::{f64x4, prelude::*};

use crate::Cell;
use crate::engine::kernel::{Lane, Line, edge};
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
    /// Jumps leave at least this share of the walk's cost, and save at most this amount.
    share: f64,
    rebate: f64,
}

impl<'a> Heuristic<'a> {
    pub fn new(graph: &Graph, goals: &'a [TileCell], least_cost: f64) -> Self {
        debug_assert!(goals.is_sorted());
        let (layout, metric) = (graph.terrain.layout, graph.metric);
        let (mut rows, mut cols) = ([f64::INFINITY, 0.0], [f64::INFINITY, 0.0]);
        for &goal in goals {
            let (row, col) = layout.cell(goal);
            rows = [rows[0].min(row as f64), rows[1].max(row as f64)];
            cols = [cols[0].min(col as f64), cols[1].max(col as f64)];
        }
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
            goals,
            rows,
            cols,
            vertical,
            horizontal,
            shortcut,
            share: 1.0,
            rebate: 0.0,
        }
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
        greater(walk * self.share, walk - self.rebate)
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
            key = key.min(part + (walk * self.share).max(walk - self.rebate));
            lanes += 4.0;
        }
        key.reduce_min()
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
