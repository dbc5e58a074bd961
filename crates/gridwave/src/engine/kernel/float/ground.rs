//! The cells under a tile's values, with their rim.

use fearless_simd::prelude::*;

use super::sheet::{Around, Axis, Sheet, around};
use crate::engine::kernel::FireRule;
use crate::engine::kernel::window::walls_around;
use crate::graph::Graph;
use crate::simd::vectorized;

/// Only the sheets that the wave reads are filled.
#[derive(Default)]
pub(crate) struct Ground {
    pub(super) axis: Axis,
    /// These are all 1 where costs don't count.
    pub(super) costs: Sheet,
    pub(super) heights: Sheet,
    /// +∞ in the walls, and 0 elsewhere.
    pub(super) barriers: Sheet,
    pub(super) has_walls: bool,
    pub(super) fire: Sheet,
    pub(super) fire_rule: Option<FireRule>,
    pub(super) tile: usize,
    has_ones: bool,
}

impl Ground {
    /// Reads all but the fire.
    #[inline(never)]
    pub fn read<S: Simd>(&mut self, simd: S, graph: &Graph, tile: usize, axis: Axis) {
        vectorized!(simd, {
            let (terrain, metric) = (graph.terrain, &graph.metric);
            let heights = terrain.heights.as_ref().filter(|_| metric.reads_heights());
            for (numbers, sheet) in [
                (graph.costs().map(|all| &all.cells), &mut self.costs),
                (heights.map(|all| &all.cells), &mut self.heights),
            ] {
                if let Some(numbers) = numbers {
                    let tiles = around(&terrain.layout, tile, |tile| numbers.tile(tile));
                    sheet.gather(simd, axis, &tiles);
                    if metric.is_weighted {
                        sheet.extend(simd);
                    }
                }
            }
            if !std::mem::replace(&mut self.has_ones, !metric.priced) && !metric.priced {
                self.costs.fill(1.0);
            }
            let walls = walls_around(terrain, tile);
            let has_walls = walls.iter().fold(0, |all, row| all | row) != 0;
            if has_walls || self.has_walls {
                self.barriers.set_barriers(simd, axis, &walls);
                self.barriers.extend(simd);
            }
            (self.axis, self.has_walls, self.tile) = (axis, has_walls, tile);
            self.fire_rule = None;
        });
    }

    /// Adds the fire's times to what was read.
    #[inline(always)]
    pub fn read_fire<S: Simd>(&mut self, simd: S, times: &Around, rule: FireRule) {
        self.fire.gather(simd, self.axis, times);
        self.fire_rule = Some(rule);
    }
}
