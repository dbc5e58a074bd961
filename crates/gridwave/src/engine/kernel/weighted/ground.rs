//! The cells around a tile, and the weights of the moves from its lines.

use fearless_simd::prelude::*;

use super::{line_at, place};
use crate::engine::kernel::float::{block, load};
use crate::engine::kernel::window::{Padded, RIM, WIDTH, gather};
use crate::engine::kernel::{FireRule, Lines, join_quads, transpose};
use crate::graph::{Graph, Offset3, SIDE, Stencil, ones};
use crate::number::{Number, Sixteen};
use crate::simd::vectorized;

/// A tile and its rim, upright or transposed. Only the parts that the wave reads are filled.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Ground {
    pub(super) costs: Padded<f64>,
    heights: Padded<f64>,
    times: Padded<f64>,
    /// A bit for each wall in each row.
    pub(super) walls: [u32; WIDTH],
    /// Whether any move may be barred.
    has_bars: bool,
    rule: Option<FireRule>,
    is_transposed: bool,
    /// The map's row in which the tile starts.
    pub(super) top: usize,
}

impl Ground {
    /// Reads all but the fire.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read(&mut self, graph: &Graph, tile: usize) {
        let (terrain, layout) = (graph.terrain, graph.terrain.layout);
        if let Some(costs) = graph.costs() {
            gather(&mut self.costs, layout, tile, true, |tile| {
                costs.cells.tile(tile)
            });
        }
        if graph.metric.reads_heights()
            && let Some(heights) = &terrain.heights
        {
            gather(&mut self.heights, layout, tile, true, |tile| {
                heights.cells.tile(tile)
            });
        }
        self.rule = None;
        for (at, walls) in (SIDE - RIM..).zip(&mut self.walls) {
            let middle = tile + at / SIDE * layout.stride - layout.stride;
            let [left, own, right] = [middle - 1, middle, middle + 1]
                .map(|tile| u32::from(terrain.walls[tile][at % SIDE]));
            *walls = left >> (SIDE - RIM) | own << RIM | (right & ((1 << RIM) - 1)) << (RIM + SIDE);
        }
        self.has_bars = self.walls != [0; WIDTH] || matches!(graph.metric.stencil, Stencil::Hex(_));
        (self.is_transposed, self.top) = (false, layout.corner(tile).0);
    }

    /// Adds a fire to what was read. `times` gives those of any tile.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn read_fire<'a>(
        &mut self,
        graph: &Graph,
        tile: usize,
        times: impl Fn(usize) -> &'a Lines<f64>,
        rule: FireRule,
    ) {
        gather(&mut self.times, graph.terrain.layout, tile, true, times);
        self.rule = Some(rule);
    }

    /// Becomes the transpose of an upright ground.
    #[inline(always)]
    pub(super) fn turn<S: Simd>(&mut self, simd: S, graph: &Graph, upright: &Self) {
        let has_heights = graph.metric.reads_heights();
        for (is_read, from, to) in [
            (graph.metric.priced, &upright.costs, &mut self.costs),
            (has_heights, &upright.heights, &mut self.heights),
            (upright.rule.is_some(), &upright.times, &mut self.times),
        ] {
            if is_read {
                transpose::floats(simd, from, to);
            }
        }
        self.walls = [0; WIDTH];
        for (row, &walls) in upright.walls.iter().enumerate() {
            ones(walls).for_each(|col| self.walls[col % WIDTH] |= 1 << row);
        }
        (self.has_bars, self.rule) = (upright.has_bars, upright.rule);
        (self.is_transposed, self.top) = (true, upright.top);
    }

    #[inline(always)]
    pub(super) fn fire(&self, row: usize) -> Option<(&[f64; WIDTH], FireRule)> {
        self.rule.map(|rule| (&self.times[row], rule))
    }

    /// Writes the weights of the moves by an offset from some `lines`, with +∞ for those that cannot be
    /// made. `beyond` is the layer in which they end.
    #[inline(never)]
    pub(super) fn weigh<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        (lines, offset): (u16, Offset3),
        beyond: &Self,
        weights: &mut Lines<f64>,
    ) {
        vectorized!(simd, {
            let graph = &{ *graph };
            for line in ones(lines.into()).map(|line| line % SIDE) {
                weights[line] = join_quads(self.weights(simd, graph, line, offset, beyond).0);
            }
        });
    }

    #[inline(always)]
    fn weights<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        line: usize,
        offset: Offset3,
        beyond: &Self,
    ) -> Sixteen<S> {
        let layer = |part: Offset3| if part[0] == 0 { self } else { beyond };
        let weights = graph.metric.weigh(
            offset,
            self.lengths(simd, graph, line, offset),
            #[inline(always)]
            |part| Sixteen(load(simd, line_at(&layer(part).costs, line, part))),
            #[inline(always)]
            |part| Sixteen(load(simd, line_at(&layer(part).heights, line, part))),
        );
        if !(self.has_bars || beyond.has_bars) {
            return weights;
        }
        let walls = |part @ [_, down, right]: Offset3| {
            let [row, col] = place(line, down, right);
            (layer(part).walls[row] >> col) as u16
        };
        let stencil = graph.metric.stencil;
        let stencil = if self.is_transposed {
            stencil.transposed()
        } else {
            stencil
        };
        let barred = walls(offset) | stencil.barred(offset, line, walls);
        Sixteen(block(simd, weights.0, barred))
    }

    #[inline(always)]
    fn lengths<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        line: usize,
        [deep, along, across]: Offset3,
    ) -> Sixteen<S> {
        let offset = if self.is_transposed {
            [deep, across, along]
        } else {
            [deep, along, across]
        };
        let length = match &graph.terrain.degrees {
            None => graph.metric.length(offset),
            Some(degrees) if !self.is_transposed => degrees.lengths(self.top + line, offset)[0],
            Some(degrees) => {
                let lengths = degrees.lengths(self.top, offset).first_chunk();
                return Sixteen(load(simd, lengths.expect("the table covers whole tiles")));
            }
        };
        Sixteen(load(simd, &[0.0; SIDE])).filled(length)
    }
}
