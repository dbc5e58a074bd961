//! The kernel for whole steps with four moves, in which a tile's row is one vector of 16-bit lanes.

mod fire;
mod open;
mod settle;

use fearless_simd::{f64x4, i16x16, mask16x16, prelude::*, u16x16};

pub(crate) use settle::{Transposed, offers_across, settle_tile};

use super::{Block, Lane, Line, MOST_BREAK_COST, MOST_STEP, Quads};
use crate::graph::{Bits, Price, SIDE};

type Lines = [Line<u16>; SIDE];

impl Lane for u16 {
    const NEVER: Self = Self::MAX;
    /// This leaves enough for a route through every cell of the tile, a step out of it, and a break.
    const ROOM: Self = Self::MAX - (SIDE * SIDE + 2) as u16 * MOST_STEP - MOST_BREAK_COST;
    const BLANK: &'static Block<Self> = &[[Self::NEVER; SIDE]; SIDE + 2];
    const IS_INTEGER: bool = true;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as Self
    }

    #[inline(always)]
    fn after(self, price: Price, _: f64, _: f64) -> Self {
        self.saturating_add(price.enter as Self)
    }

    #[inline(always)]
    fn plus(self, more: Self) -> Self {
        self.saturating_add(more)
    }

    #[inline(always)]
    fn clearly_below(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self {
        load(simd, line).reduce_min()
    }

    #[inline(always)]
    fn largest_below<S: Simd>(simd: S, lines: &Lines, end: f64) -> f64 {
        // Counting from 1 leaves 0 for the values that don't count.
        let (end, mut largest) = (
            u16x16::splat(simd, end.ceil() as u16),
            u16x16::splat(simd, 0),
        );
        for line in lines {
            let values = load(simd, line);
            largest = largest.max((values + 1) & !lanes(end.simd_le(values)));
        }
        largest
            .reduce_max()
            .checked_sub(1)
            .map_or(f64::NEG_INFINITY, f64::from)
    }

    #[inline(always)]
    fn quads<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S> {
        let never = f64x4::splat(simd, f64::INFINITY);
        let mut quads = [never; 4];
        for (quad, part) in quads.iter_mut().zip(line.as_chunks::<4>().0) {
            let values = f64x4::load_array(
                simd,
                [
                    part[0].into(),
                    part[1].into(),
                    part[2].into(),
                    part[3].into(),
                ],
            );
            *quad = values.simd_eq(f64::from(Self::NEVER)).select(never, values);
        }
        quads
    }

    #[inline(always)]
    fn lower<S: Simd>(simd: S, a: &Line<Self>, b: &Line<Self>) -> Line<Self> {
        load(simd, a).min(load(simd, b)).to_array()
    }

    #[inline(always)]
    fn reached<S: Simd>(simd: S, line: &Line<Self>) -> u16 {
        !(load(simd, line).simd_eq(Self::NEVER).to_bitmask() as u16)
    }

    #[inline(always)]
    fn has_room<S: Simd>(simd: S, line: &Line<Self>) -> bool {
        // Adding 1 wraps `NEVER` to 0.
        (load(simd, line) + 1).simd_le(Self::ROOM + 1).all_true()
    }

    #[inline(always)]
    fn gains<S: Simd>(simd: S, offers: &Line<Self>, held: &Line<Self>) -> Line<Self> {
        let offers = load(simd, offers);
        (offers | lanes(load(simd, held).simd_le(offers))).to_array()
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line<u16>) -> u16x16<S> {
    u16x16::load_array_ref(simd, line)
}

#[inline(always)]
fn lanes<S: Simd>(mask: mask16x16<S>) -> u16x16<S> {
    mask.to_vector().bitcast()
}

#[inline(always)]
fn row_walls<S: Simd>(simd: S, walls: &Bits, row: usize) -> u16x16<S> {
    lanes(mask16x16::from_bitmask(simd, walls[row].into()))
}

#[inline(always)]
fn sign_lanes<S: Simd>(bits: u16x16<S>) -> u16x16<S> {
    (bits.bitcast::<i16x16<S>>() >> 15).bitcast()
}
