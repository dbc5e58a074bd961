//! The cells under a tile's values, with their rim.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::sheet::{Around, Axis, Sheet, around};
use crate::engine::kernel::FireRule;
use crate::engine::kernel::window::walls_around;
use crate::graph::{Graph, TileRules};
use crate::simd::vectorized;

/// Only the sheets that the wave reads are filled.
#[derive(Zeroable)]
pub(crate) struct Ground {
    pub(super) axis: Axis,
    pub(super) costs: Sheet,
    pub(super) heights: Sheet,
    /// +∞ in the walls, and 0 elsewhere.
    pub(super) barriers: Sheet,
    pub(super) has_walls: bool,
    pub(super) rules: TileRules,
    pub(super) has_tolls: bool,
    pub(super) fire: Sheet,
    fire_rule: FireRule,
    burns: bool,
    pub(super) tile: usize,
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
            let walls = walls_around(terrain, tile);
            let has_walls = !walls.is_empty();
            if has_walls || self.has_walls {
                self.barriers.set_barriers(simd, axis, &walls.0);
                self.barriers.extend(simd);
            }
            (self.axis, self.has_walls, self.tile) = (axis, has_walls, tile);
            self.rules.read(graph, tile);
            (self.burns, self.has_tolls) =
                (false, self.rules.apply || terrain.fences.are_near(tile));
        });
    }

    /// Adds the fire's times to what was read.
    #[inline(always)]
    pub fn read_fire<S: Simd>(&mut self, simd: S, times: &Around, rule: FireRule) {
        self.fire.gather(simd, self.axis, times);
        (self.fire_rule, self.burns) = (rule, true);
    }

    #[inline(always)]
    pub(super) fn fire_rule(&self) -> Option<FireRule> {
        self.burns.then_some(self.fire_rule)
    }
}
