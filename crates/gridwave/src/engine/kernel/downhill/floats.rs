//! Comparing neighbours in a field of floats, whose moves have one price for each direction.

use fearless_simd::{f64x4, i16x16, i64x4, mask32x8, mask64x4, prelude::*};

use super::{Compare, MostWalls, Place, Reader, Strip, compared, counts_at};
use crate::engine::kernel::Whole;
use crate::graph::{Graph, Offset, SIDE};
use crate::simd::prefetch_at;

/// Reads any field of floats, with the costs under it.
pub(crate) struct Floats<'a> {
    pub graph: Graph<'a>,
    pub values: &'a [f64],
}

pub(crate) struct FloatStrip {
    values: Strip<f64>,
    costs: Strip<f64>,
    /// This is -1 in walls, and 0 elsewhere.
    walls: Strip<i32>,
}

#[inline(always)]
fn quad_at<S: Simd>(simd: S, strip: &Strip<f64>, at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &strip.0[at..][..4])
}

#[inline(always)]
fn join_masks<S: Simd>([low, high]: [mask64x4<S>; 2]) -> mask32x8<S> {
    let (low, high): (i64x4<S>, i64x4<S>) = (low.to_vector(), high.to_vector());
    mask32x8::from_vector(low.narrow(high))
}

impl Reader for Floats<'_> {
    type Strip = FloatStrip;
    type Value = f64;
    const UNREACHED: f64 = f64::INFINITY;

    #[inline(always)]
    fn blank() -> FloatStrip {
        FloatStrip {
            values: Strip([0.0; _]),
            costs: Strip([0.0; _]),
            walls: Strip([0; _]),
        }
    }

    #[inline(always)]
    fn values(&self) -> &[f64] {
        self.values
    }

    #[inline(always)]
    fn put<S: Simd>(
        &self,
        simd: S,
        values: &[f64; SIDE],
        (tile, row): (usize, usize),
        (strip, at): (&mut FloatStrip, usize),
    ) {
        let walls = u32::walls(simd, self.graph.terrain.walls[tile][row]);
        strip.values.0[at..][..SIDE].copy_from_slice(values);
        strip.costs.0[at..][..SIDE].copy_from_slice(&self.graph.cost_tile(tile)[row]);
        walls
            .cast_signed()
            .store_slice(&mut strip.walls.0[at..][..SIDE]);
    }

    #[inline(always)]
    fn fetch(&self, tile: usize, row: usize) {
        if let Some(costs) = self.graph.costs() {
            let line = costs.cells.address(tile, row * SIDE);
            prefetch_at(line.cast::<[f64; SIDE]>());
        }
    }

    #[inline(always)]
    fn moves<S: Simd>(
        &self,
        simd: S,
        strips: [&Self::Strip; 3],
        at: usize,
        most_walls: Option<&MostWalls>,
    ) -> i16x16<S> {
        compared(simd, self, strips, at, most_walls)
    }
}

impl Compare for Floats<'_> {
    #[inline(always)]
    fn is_reached<S: Simd>(simd: S, (strip, at): Place<Self>) -> mask32x8<S> {
        let [low, high] = [
            quad_at(simd, &strip.values, at),
            quad_at(simd, &strip.values, at + 4),
        ];
        join_masks([low.simd_lt(f64::INFINITY), high.simd_lt(f64::INFINITY)])
    }

    #[inline(always)]
    fn is_wall<S: Simd>(simd: S, (strip, at): Place<Self>) -> mask32x8<S> {
        mask32x8::from_vector(counts_at(simd, (&strip.walls, at)))
    }

    #[inline(always)]
    fn is_tight<S: Simd>(
        &self,
        simd: S,
        offset: Offset,
        (there, from): Place<Self>,
        (here, to): Place<Self>,
    ) -> mask32x8<S> {
        let (price, mut tight) = (
            self.graph.metric.price(offset),
            [mask64x4::splat(simd, false); 2],
        );
        for (tight, lane) in tight.iter_mut().zip([0, 4]) {
            let (start, end) = (
                quad_at(simd, &there.values, from + lane),
                quad_at(simd, &here.values, to + lane),
            );
            let (left, entered) = (
                quad_at(simd, &there.costs, from + lane),
                quad_at(simd, &here.costs, to + lane),
            );
            // This is `Price::after`.
            let arrival = (start + left * price.leave) + entered * price.enter;
            *tight = arrival.simd_le(end) & start.simd_lt(end);
        }
        join_masks(tight)
    }
}
