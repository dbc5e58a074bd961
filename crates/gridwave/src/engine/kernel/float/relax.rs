//! What one line of f64 values offers to the next: [`Price::after`], sixteen cells at a time.

use fearless_simd::{f64x4, prelude::*};

use super::load;
use crate::engine::kernel::{FireRule, Line, Quads};
use crate::graph::{Corners, Price, Stencil};
use crate::number::{Number, Sixteen};

/// The cells under a line of values.
pub(super) struct LineGround<'a> {
    pub costs: &'a Line<f64>,
    pub walls: u16,
    pub fire: Option<(&'a Line<f64>, FireRule)>,
}

/// The moves from one line to the next.
#[derive(Clone, Copy)]
pub(super) struct LineMoves {
    pub straight: Price,
    pub diagonal: Price,
    pub stencil: Stencil,
    pub priced: bool,
}

#[repr(align(64))]
struct Barriers([[f64; 4]; 16]);

/// For four bits, +∞ in the lanes that are set and -∞ in the rest. A maximum with it blocks the former.
static BARRIERS: Barriers = {
    let mut table = [[f64::NEG_INFINITY; 4]; 16];
    let mut at = 0;
    while at < 64 {
        if (at / 4) >> (at % 4) & 1 != 0 {
            table[at / 4][at % 4] = f64::INFINITY;
        }
        at += 1;
    }
    Barriers(table)
};

#[inline(always)]
pub(in crate::engine::kernel) fn block<S: Simd, const N: usize>(
    simd: S,
    mut values: [f64x4<S>; N],
    bits: impl Into<u32>,
) -> [f64x4<S>; N] {
    let bits = bits.into() as usize;
    for part in 0..N {
        let barrier = &BARRIERS.0[bits >> (4 * part) & 15];
        values[part] = values[part].at_least(f64x4::load_array_ref(simd, barrier));
    }
    values
}

#[inline(always)]
pub(super) fn lesser<S: Simd>(mut a: Quads<S>, b: Quads<S>) -> Quads<S> {
    for part in 0..4 {
        a[part] = a[part].at_most(b[part]);
    }
    a
}

#[inline(always)]
fn add_cost<S: Simd>(simd: S, mut values: Quads<S>, costs: &Line<f64>, factor: f64) -> Quads<S> {
    let costs = load(simd, costs);
    for part in 0..4 {
        values[part] += costs[part] * factor;
    }
    values
}

/// Each lane's lower neighbour, and its upper one.
#[inline(always)]
pub(in crate::engine::kernel) fn neighbours<S: Simd, const N: usize>(
    simd: S,
    values: [f64x4<S>; N],
) -> ([f64x4<S>; N], [f64x4<S>; N]) {
    let never = f64x4::splat(simd, f64::INFINITY);
    let (mut lower, mut upper) = (values, values);
    for part in 0..N {
        lower[part] = if part > 0 { values[part - 1] } else { never }.slide::<3>(values[part]);
        upper[part] = values[part].slide::<1>(if part + 1 < N {
            values[part + 1]
        } else {
            never
        });
    }
    (lower, upper)
}

/// The best offer of `values`, which lie on `from`, to each cell of `to`. `CLEAR` promises that
/// there is no wall and no fire.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    values: Quads<S>,
    from: &LineGround,
    to: &LineGround,
    moves: &LineMoves,
) -> Quads<S> {
    let leaving = leave(simd, values, from, moves.straight, moves.priced);
    let mut offers = enter(simd, leaving, to, moves.straight, moves.priced);
    if DIAGONALS {
        // Rounding is monotonic, so the better diagonal can be chosen before the last addition.
        let leaving = leave(simd, values, from, moves.diagonal, moves.priced);
        let best = better_diagonal::<S, CLEAR>(simd, leaving, from.walls, to.walls, moves.stencil);
        offers = lesser(offers, enter(simd, best, to, moves.diagonal, moves.priced));
    }
    if CLEAR {
        return offers;
    }
    if let Some((fire, rule)) = to.fire {
        offers = rule.apply(Sixteen(offers), Sixteen(load(simd, fire))).0;
    }
    block(simd, offers, to.walls)
}

#[inline(always)]
fn leave<S: Simd>(
    simd: S,
    values: Quads<S>,
    from: &LineGround,
    price: Price,
    priced: bool,
) -> Quads<S> {
    match priced {
        true => add_cost(simd, values, from.costs, price.leave),
        false => values,
    }
}

#[inline(always)]
fn enter<S: Simd>(
    simd: S,
    mut values: Quads<S>,
    to: &LineGround,
    price: Price,
    priced: bool,
) -> Quads<S> {
    if priced {
        return add_cost(simd, values, to.costs, price.enter);
    }
    for part in 0..4 {
        values[part] += price.enter;
    }
    values
}

/// The lesser of each lane's two neighbours that the walls of both lines let pass.
#[inline(always)]
fn better_diagonal<S: Simd, const CLEAR: bool>(
    simd: S,
    values: Quads<S>,
    from: u16,
    to: u16,
    stencil: Stencil,
) -> Quads<S> {
    match stencil {
        // Either side cell stops the move, so each can be applied alone, which saves a pass.
        Stencil::Eight(Corners::Never) if !CLEAR => {
            let (lower, upper) = neighbours(simd, block(simd, values, to));
            block(simd, lesser(lower, upper), from)
        }
        Stencil::Eight(Corners::One) if !CLEAR => {
            let (lower, upper) = neighbours(simd, values);
            let lower = block(simd, lower, stencil.stopped(from, to << 1));
            lesser(lower, block(simd, upper, stencil.stopped(from, to >> 1)))
        }
        _ => {
            let (lower, upper) = neighbours(simd, values);
            lesser(lower, upper)
        }
    }
}
