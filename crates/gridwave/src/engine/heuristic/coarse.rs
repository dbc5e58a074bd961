//! The distance to the goals on a coarse map, on which every cell costs the least that its tile has.
//!
//! A move that pays the mean of its cells costs what a straight line through them would. And where each tile has one
//! cost, a cheapest line between two corners of tiles keeps to their sides and diagonals. So a search over the corners
//! gives a lower bound. Along a side the distance is concave, and so at least what its two ends interpolate to.

use std::collections::BinaryHeap;

use super::goals::{Goals, cells_between};
use super::open_cost::OpenCost;
use crate::Result;
use crate::engine::tiles::push_keyed;
use crate::graph::{Costs, Graph, SIDE, Stencil, TileCell};
use crate::memory::filled;
use crate::number::Number;
use crate::workers::Workers;

/// The work of one corner.
const CORNER_WORK: u64 = 80;

/// The tiles on the way must cost this many times the least of all, or the search would gain too little.
const LEAST_CONTRAST: f64 = 1.2;

pub(super) struct Coarse<'a> {
    costs: &'a Costs,
    stride: usize,
    /// The prices of the moves where cells cost 1.
    unit: OpenCost,
    /// Where they cost `c`, those prices are multiplied by `pace[0] + pace[1] * c`.
    pace: [f64; 2],
    /// The distance from each tile's top left corner. It is at least `reach` where this is more.
    corners: Vec<f64>,
    reach: f64,
}

impl<'a> Coarse<'a> {
    /// For a walker without a budget. `None` if it does not apply to the map, or would not pay.
    pub fn new(graph: &Graph<'a>, goals: &Goals, workers: &Workers) -> Result<Option<Self>> {
        let (metric, layout) = (&graph.metric, graph.terrain.layout);
        let applies = metric.vertical.leave == metric.vertical.enter
            && !metric.is_any_angle
            && !metric.stencil.joins_layers()
            && !matches!(metric.stencil, Stencil::Hex(_))
            && layout.is_flat()
            && graph.terrain.links.is_empty();
        let pays = |costs| (workers.tuning.coarse).unwrap_or_else(|| pays(graph, costs, goals));
        let Some(costs) = graph.costs().filter(|&costs| applies && pays(costs)) else {
            return Ok(None);
        };
        let [free, one] = [0.0, 1.0].map(|cost| graph.least_price([0, 1, 0], cost));
        let mut coarse = Self {
            costs,
            stride: layout.stride,
            unit: OpenCost::new(graph, 1.0),
            pace: [free / one, 1.0 - free / one],
            corners: filled(layout.tiles(), f64::INFINITY)?,
            reach: 0.0,
        };
        coarse.search(goals, layout.tile_cell(goals.start).tile, workers)?;
        Ok(Some(coarse))
    }

    #[inline(always)]
    fn pace_in(&self, tile: usize) -> f64 {
        self.pace[0] + self.pace[1] * self.costs.least.in_tile(tile)
    }

    /// Dijkstra's search from the goals, until it has settled the corners of the start's tile.
    fn search(&mut self, goals: &Goals, start: usize, workers: &Workers) -> Result<()> {
        let (stride, mut heap) = (self.stride, BinaryHeap::new());
        let offer = |corners: &mut [f64], heap: &mut _, corner: usize, distance: f64| {
            if distance < corners[corner] {
                corners[corner] = distance;
                push_keyed(heap, corner, distance)?;
            }
            Ok(())
        };
        // The way to a goal is no shorter than that to the corner nearest to it, less the way between those two.
        workers.for_all(&goals.cells, |&TileCell { tile, row, col }| {
            let [down, right] = [row, col].map(|at| at.min(SIDE - 1 - at) as f64 + 0.5);
            let corner = tile + row / (SIDE / 2) * stride + col / (SIDE / 2);
            let between = self.unit.on_squares(down, right) * self.pace_in(tile);
            offer(&mut self.corners, &mut heap, corner, -between)
        })?;
        let side = SIDE as f64;
        let [vertical, horizontal, diagonal] = [(side, 0.0), (0.0, side), (side, side)]
            .map(|(rows, cols)| self.unit.on_squares(rows, cols));
        let mut unsettled = 4;
        while let Some(entry) = heap.pop().filter(|_| unsettled > 0) {
            let (at, distance) = (entry.item, entry.key());
            if distance > self.corners[at] {
                continue;
            }
            self.reach = distance;
            unsettled -= u32::from([0, 1, stride, stride + 1].contains(&at.wrapping_sub(start)));
            let (up, down) = (at - stride, at + stride);
            let [a, b, c, d] = [up - 1, up, at - 1, at].map(|tile| self.pace_in(tile));
            for (corner, length, pace) in [
                (up, vertical, a.at_most(b)),
                (down, vertical, c.at_most(d)),
                (at - 1, horizontal, a.at_most(c)),
                (at + 1, horizontal, b.at_most(d)),
                (up - 1, diagonal, a),
                (up + 1, diagonal, b),
                (down - 1, diagonal, c),
                (down + 1, diagonal, d),
            ] {
                if pace < f64::INFINITY {
                    offer(
                        &mut self.corners,
                        &mut heap,
                        corner,
                        distance + length * pace,
                    )?;
                }
            }
            workers.count(CORNER_WORK, 0.0)?;
        }
        Ok(())
    }

    /// The bound for some rows and columns of a tile that has an open cell.
    #[inline(always)]
    pub fn bound<N: Number>(&self, tile: usize, row: N, col: N) -> N {
        let corner = |at: usize| self.corners[tile + at].at_most(self.reach);
        let (a, b, c, d) = (
            corner(0),
            corner(1),
            corner(self.stride),
            corner(self.stride + 1),
        );
        let (down, right) = (
            (row + 0.5) * (1.0 / SIDE as f64),
            (col + 0.5) * (1.0 / SIDE as f64),
        );
        let crossing = self.pace_in(tile) * SIDE as f64;
        let (height, width) = (
            self.unit.vertical * crossing,
            self.unit.horizontal * crossing,
        );
        // Each side gives its own distance, less the way straight to it.
        let top = right * (b - a) + a - down * height;
        let bottom = right * (d - c) + c + (down + -1.0) * height;
        let left = down * (c - a) + a - right * width;
        let far = down * (d - b) + b + (right + -1.0) * width;
        top.at_least(bottom).at_least(left.at_least(far))
    }
}

/// Whether the goals are far, and the tiles on the straight way to them are dearer than the cheapest ones.
fn pays(graph: &Graph, costs: &Costs, goals: &Goals) -> bool {
    let (layout, (row, col)) = (graph.terrain.layout, goals.start);
    let [_, rows, cols] = goals.bounds.map(|ends| ends.map(|end| end as usize));
    let goal = (row.clamp(rows[0], rows[1]), col.clamp(cols[0], cols[1]));
    let tiles = row.abs_diff(goal.0).max(col.abs_diff(goal.1)) / SIDE;
    // Filling the array of corners must take no longer than the route.
    if tiles < 4 || tiles < (layout.tiles() / 200).isqrt() {
        return false;
    }
    let on_the_way = cells_between([goals.start, goal], tiles.min(16));
    let least = on_the_way.map(|cell| costs.least.in_tile(layout.tile_cell(cell).tile));
    let dearer =
        least.filter(|&cost| cost > LEAST_CONTRAST * costs.least.overall && cost < f64::INFINITY);
    4 * dearer.count() > tiles.min(16)
}
