//! The kernel in f64, for costs, slopes, any cell size and any stencil.

mod any_angle;
mod downhill;
mod ground;
mod prices;
mod row;
mod settle;
mod sheet;
mod tile;
mod tolls;
mod triangles;
mod weigh;
mod weights;

use fearless_simd::{f64x4, prelude::*};

pub(crate) use downhill::Downhill;
pub(crate) use ground::Ground;
pub(crate) use settle::axis_across;
pub(crate) use sheet::{Axis, around};
pub(crate) use tile::{KeptTile, Tile};

use super::{Block, Lane, Line, Quads, Ramp, join_quads};
use crate::graph::{Price, SIDE};
use crate::number::Number;

type Lines = super::Lines<f64>;

impl Lane for f64 {
    const NEVER: Self = Self::INFINITY;
    const ROOM: Self = Self::INFINITY;
    const BLANK: &'static Block<Self> = &[[Self::NEVER; SIDE]; SIDE + 2];
    const IS_INTEGER: bool = false;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn after(self, price: Price, cost_left: f64, cost_entered: f64) -> Self {
        price.after(self, cost_left, cost_entered)
    }

    #[inline(always)]
    fn plus(self, more: Self) -> Self {
        self + more
    }

    #[inline(always)]
    fn clearly_below(self, other: Self) -> bool {
        // Capping the size keeps -∞ from turning into NaN.
        self + self.abs().lesser(Self::MAX) * 1e-13 < other
    }

    #[inline(always)]
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self {
        let [a, b, c, d] = load(simd, line);
        a.at_most(b).at_most(c.at_most(d)).reduce_min()
    }

    fn least_on_ramp<S: Simd>(_: S, _: &Line<Self>, _: Ramp) -> Self {
        unreachable!("only whole lanes have ramps")
    }

    #[inline(always)]
    fn largest_below<S: Simd>(simd: S, lines: &Lines, end: f64) -> f64 {
        let none = f64x4::splat(simd, f64::NEG_INFINITY);
        let mut largest = none;
        for line in lines {
            for &part in &load(simd, line) {
                largest = largest.max(part.simd_lt(end).select(part, none));
            }
        }
        largest.reduce_max()
    }

    #[inline(always)]
    fn quads<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S> {
        load(simd, line)
    }

    #[inline(always)]
    fn lower<S: Simd>(simd: S, a: &Line<Self>, b: &Line<Self>) -> Line<Self> {
        let (mut a, b) = (load(simd, a), load(simd, b));
        for part in 0..4 {
            a[part] = a[part].at_most(b[part]);
        }
        join_quads(a)
    }

    #[inline(always)]
    fn reached<S: Simd>(simd: S, line: &Line<Self>) -> u16 {
        let mut bits = 0;
        for (at, part) in load(simd, line).iter().enumerate() {
            bits |= (part.simd_lt(Self::NEVER).to_bitmask() as u16) << (4 * at);
        }
        bits
    }

    #[inline(always)]
    fn has_room<S: Simd>(_: S, _: &Line<Self>) -> bool {
        true
    }

    #[inline(always)]
    fn gains<S: Simd>(simd: S, offers: &Line<Self>, held: &Line<Self>) -> Line<Self> {
        let (mut offers, held) = (load(simd, offers), load(simd, held));
        let never = f64x4::splat(simd, Self::NEVER);
        for at in 0..4 {
            offers[at] = offers[at].simd_lt(held[at]).select(offers[at], never);
        }
        join_quads(offers)
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, line: &Line<f64>) -> Quads<S> {
    let mut parts = [f64x4::splat(simd, 0.0); 4];
    for at in 0..4 {
        parts[at] = f64x4::from_slice(simd, &line[4 * at..][..4]);
    }
    parts
}
