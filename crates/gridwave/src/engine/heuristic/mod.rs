//! The heuristic of A*: a lower bound on the cost from a cell to the nearest goal.

mod goals;
mod open_cost;

use fearless_simd::{f64x4, prelude::*};

pub(crate) use goals::Goals;
use open_cost::OpenCost;

use crate::Cell;
use crate::engine::kernel::{Lane, Line, Ramp, edge};
use crate::graph::{Graph, Layout, Move, SIDE, TileCell};
use crate::number::Number;
use crate::simd::vectorized;

#[derive(Clone, Copy)]
pub(crate) struct Heuristic<'a> {
    layout: Layout,
    /// These are sorted.
    goals: &'a [TileCell],
    /// The first and last layer, row and column that hold a goal.
    bounds: [[f64; 2]; 3],
    open: OpenCost,
    /// Jumps, or a few cheap cells, can make a route cheaper than the walk that `open` prices. It still costs at
    /// least `share` of that walk, and at least the walk less `rebate`. A walk that costs up to `too_near` ends
    /// before it meets a cheap cell, so it saves nothing.
    share: f64,
    rebate: f64,
    too_near: f64,
    /// The goals' rows and columns, the price of a straight move and what a diagonal saves, for integer lanes.
    whole: ([[u32; 2]; 2], u16, u16),
}

impl<'a> Heuristic<'a> {
    pub fn new(graph: &Graph, goals: &'a Goals, least_cost: f64) -> Self {
        let (layout, open) = (graph.terrain.layout, OpenCost::new(graph, least_cost));
        let mut bound = Self {
            layout,
            goals: &goals.cells,
            bounds: goals.bounds.map(|ends| ends.map(f64::from)),
            open,
            share: 1.0,
            rebate: 0.0,
            too_near: 0.0,
            whole: (
                [goals.bounds[1], goals.bounds[2]],
                (open.vertical + 0.5) as u16,
                (open.shortcut + 0.5) as u16,
            ),
        };
        if !graph.terrain.links.is_empty() {
            bound.allow_links(graph, goals.start);
        }
        bound
    }

    /// A teleporter can make the straight-line estimate too high. So the estimate is capped at the cost of the best
    /// such link plus the estimate from its far end. A link that is no shortcut, such as a stair, changes nothing.
    ///
    /// Looking at every link would slow a short route. There the estimate is also capped at about twice the start's,
    /// so that links which end farther than that from the goals cannot matter.
    fn allow_links(&mut self, graph: &Graph, start: Cell) {
        let through = |step: Move| {
            let through = graph.after(self.estimate(step.to, 1), &step);
            (through < self.estimate(step.from, 1)).then_some(through)
        };
        let (layout, open) = (self.layout, self.open);
        let horizon = 2.0 * self.estimate(start, 1) + SIDE as f64 * open.vertical;
        let [rows, cols] = [
            (1, open.vertical, layout.layer_rows()),
            (2, open.horizontal, layout.cols),
        ]
        .map(|(axis, step, len)| {
            let ([low, high], reach) = (self.bounds[axis], (horizon / step).min(len as f64));
            (low - reach) as usize / SIDE..((high + reach) as usize).min(len - 1) / SIDE + 1
        });
        let (tiles, mut most) = (layout.layers() * rows.len() * cols.len(), horizon);
        if tiles > graph.terrain.links.len() / 4 || 2 * tiles > layout.tiles() {
            let shortcuts = graph.link_moves().filter_map(through);
            most = shortcuts.fold(f64::INFINITY, f64::min);
        } else {
            for top in (0..layout.rows).step_by(layout.layer_rows()) {
                for row in rows.clone() {
                    let first = layout.tiles_of_row(top + row * SIDE).start;
                    for col in cols.clone() {
                        let arriving = graph.links_of_tile(first + col, false);
                        most = arriving.filter_map(through).fold(most, f64::min);
                    }
                }
            }
        }
        self.open = self.open.at_most(most);
    }

    /// The heuristic for a walker without jumps. `most` is the cost of a broken wall, or +∞ without breaks. One cheap
    /// cell would weaken the estimate everywhere. So if only a few tiles have such cells, it uses the usual cost, and
    /// subtracts all that those cells could save.
    pub fn around_cheap_cells(graph: &Graph, goals: &'a Goals, most: f64) -> Self {
        let Some(costs) = graph.costs() else {
            return Self::new(graph, goals, 1.0);
        };
        let (least, cheap) = (costs.least.overall.min(most), costs.least.cheap_tiles());
        let usual = cheap.usual.min(most);
        if usual <= 1.05 * least || graph.metric.is_weighted {
            return Self::new(graph, goals, least);
        }
        let (mut bound, mut saved, mut nearest) =
            (Self::new(graph, goals, usual), 0.0, f64::INFINITY);
        for &tile in &cheap.tiles {
            let cells = costs.open_in(tile, &graph.terrain.walls[tile]);
            saved += cells.map(|cost| (usual - cost).at_least(0.0)).sum::<f64>();
            nearest = nearest.min(bound.estimate(bound.layout.corner(tile), SIDE));
        }
        // A route crosses a cell once, so the cell saves at most a diagonal's length. The extra 1% covers rounding.
        bound.rebate = 1.01 * saved * graph.metric.diagonal.length();
        (bound.share, bound.too_near) = (least / usual, nearest - bound.rebate);
        bound
    }

    /// Keeps the bound valid while `jumps` knight's jumps are left.
    pub fn allow_jumps(&mut self, jumps: u64) {
        let (vertical, horizontal) = (self.open.vertical, self.open.horizontal);
        let longest = vertical + horizontal - self.open.shortcut + vertical.max(horizontal);
        if longest > 0.0 {
            self.share = vertical / longest;
            self.rebate = (longest - vertical) * jumps as f64;
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn goals_in(&self, tile: usize) -> &'a [TileCell] {
        let from_here = &self.goals[self.goals.partition_point(|goal| goal.tile < tile)..];
        let inside = from_here.iter().take_while(|goal| goal.tile == tile);
        &from_here[..inside.count()]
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

    /// The bound for the best cell in a square of `side` cells from `corner`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn estimate(&self, corner: Cell, side: usize) -> f64 {
        let float = |at: usize| f64::from(at as u32);
        match self.layout.is_flat() && self.open.is_flat() {
            true => self.bound(0.0, float(corner.0), float(corner.1), float(side - 1)),
            false => self.estimate_anywhere(corner, side),
        }
    }

    #[inline(never)]
    fn estimate_anywhere(&self, corner: Cell, side: usize) -> f64 {
        let [layer, row, col] = self.layout.position(corner).map(|at| at as f64);
        self.bound(layer, row, col, (side - 1) as f64)
    }

    /// The bound for squares that reach `extent` down and right from a row and a column of a layer.
    #[inline(always)]
    fn bound<N: Number>(&self, layer: f64, row: N, col: N, extent: f64) -> N {
        let [layers, rows, cols] = self.bounds;
        let walk = self.open.across(
            gap(layer, 0.0, layers),
            gap(row, extent, rows),
            gap(col, extent, cols),
        );
        ((walk * self.share).at_least(walk + -self.rebate))
            .at_least(walk.at_most(walk.filled(self.too_near)))
    }

    /// The least of value plus bound along a line of a tile.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn key<S: Simd, T: Lane>(
        &self,
        simd: S,
        tile: usize,
        side: usize,
        values: &Line<T>,
    ) -> f64 {
        let corner = self.layout.corner_position(tile).map(|at| at as u32);
        if !self.open.is_flat() {
            Self::float_key_apart(&{ *self }, simd, corner, side, values)
        } else if T::IS_INTEGER && self.rebate == 0.0 {
            self.whole_key(simd, [corner[1], corner[2]], side, values)
        } else {
            self.float_key(simd, corner, side, values)
        }
    }

    /// All kernels share this one copy for the rarer heuristics, which shortens the build. They pass it a copy of the
    /// heuristic, so that they can keep their own in registers.
    #[inline(never)]
    fn float_key_apart<S: Simd, T: Lane>(
        &self,
        simd: S,
        corner: [u32; 3],
        side: usize,
        values: &Line<T>,
    ) -> f64 {
        vectorized!(simd, self.float_key(simd, corner, side, values))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn float_key<S: Simd, T: Lane>(
        &self,
        simd: S,
        corner: [u32; 3],
        side: usize,
        values: &Line<T>,
    ) -> f64 {
        let [layer, top, left] = corner.map(f64::from);
        let line = f64::from(edge::position(side) as u32);
        let (row, row_step, col, col_step) = match side {
            edge::LEFT | edge::RIGHT => (top, 1.0, left + line, 0.0),
            _ => (top + line, 0.0, left, 1.0),
        };
        let mut key = f64x4::splat(simd, f64::INFINITY);
        let mut lanes = f64x4::load_array(simd, [0.0, 1.0, 2.0, 3.0]);
        for &part in &T::quads(simd, values) {
            key = key.at_most(
                part + self.bound(layer, lanes * row_step + row, lanes * col_step + col, 0.0),
            );
            lanes += 4.0;
        }
        key.reduce_min()
    }

    /// [`Heuristic::key`] in integers. The lanes of an edge differ in one coordinate only, and by less than a tile.
    /// So the estimate is split into a large part that all share, and a small ramp that fits the lanes.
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
        let nearest = gap(first, first + last, goals[along]);
        let fixed = gap(line, line, goals[across]);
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

/// How far the range from `first` to `first + extent` is from another.
#[inline(always)]
fn gap<N: Number>(first: N, extent: f64, [low, high]: [f64; 2]) -> N {
    ((first.filled(low - extent) - first).at_least(first + -high)).at_least(first.filled(0.0))
}
