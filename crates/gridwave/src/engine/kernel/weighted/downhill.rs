//! The first tight move to a lower value, for each cell of a tile of a finished field.

use fearless_simd::prelude::*;

use super::{Ground, line_at};
use crate::engine::kernel::float::load;
use crate::engine::kernel::{Lane, Lines, Padded};
use crate::graph::{Bits, Graph, Offset3, SIDE};

/// A tile with its rim, in the layer before, in its own and in the one after.
#[derive(Default)]
pub(crate) struct Downhill {
    grounds: [Ground; 3],
    values: [Padded<f64>; 3],
    weights: Lines<f64>,
}

impl Downhill {
    /// Calls `point` with each offset, a row, and the cells there that go that way. Returns the reached
    /// cells that go nowhere. `uphill` is the field's graph reversed, and `read` gives a tile's values.
    #[inline(always)]
    pub fn point<S: Simd>(
        &mut self,
        simd: S,
        uphill: &Graph,
        tile: usize,
        read: impl Fn(usize, &mut Padded<f64>),
        mut point: impl FnMut(Offset3, usize, u16),
    ) -> Bits {
        let (stencil, mut known) = (uphill.metric.stencil, [false; 3]);
        for (at, deep) in [(0, -1), (1, 0), (2, 1)] {
            if (deep == 0 || stencil.joins_layers())
                && let Some(tile) = uphill.terrain.layout.in_layer_beside(tile, deep)
            {
                read(tile, &mut self.values[at]);
                self.grounds[at].read(uphill, tile);
                known[at] = true;
            }
        }
        let mut level = [0; SIDE];
        for (row, cells) in level.iter_mut().enumerate() {
            *cells = f64::reached(simd, line_at(&self.values[1], row, [0; 3]));
        }
        for &offset in stencil.walks() {
            let layer = (offset[0] + 1) as usize;
            let rows = (0..SIDE).fold(0, |rows, row| {
                rows | u16::from(known[layer] && level[row] != 0) << row
            });
            let (own, beyond) = (&self.grounds[1], &self.grounds[layer]);
            own.weigh(simd, uphill, (rows, offset), beyond, &mut self.weights);
            for row in (0..SIDE).filter(|row| rows >> row & 1 != 0) {
                let here = load(simd, line_at(&self.values[1], row, [0; 3]));
                let there = load(simd, line_at(&self.values[layer], row, offset));
                let (weights, mut tight) = (load(simd, &self.weights[row]), 0);
                for part in 0..4 {
                    let is_tight = (there[part] + weights[part]).simd_le(here[part])
                        & there[part].simd_lt(here[part]);
                    tight |= (is_tight.to_bitmask() as u16) << (4 * part);
                }
                point(offset, row, tight & level[row]);
                level[row] &= !tight;
            }
        }
        level
    }
}
