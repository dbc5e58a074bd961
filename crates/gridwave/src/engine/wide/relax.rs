//! What one line of f64 values offers to the next: [`Price::after`], sixteen cells at a time.

use fearless_simd::{f64x4, prelude::*};

use super::load;
use crate::Corners;
use crate::engine::{Gate, Line, Quads};
use crate::metric::{Metric, Price};

/// The cells under a line of values.
pub(super) struct Ground<'a> {
    pub costs: &'a Line<f64>,
    pub walls: u16,
    pub fire: Option<(&'a Line<f64>, Gate)>,
}

/// The moves from one line to the next.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub straight: Price,
    pub diagonal: Price,
    pub corners: Option<Corners>,
    pub priced: bool,
}

impl Stride {
    #[inline(always)]
    pub fn new(metric: &Metric, straight: Price) -> Self {
        Self {
            straight,
            diagonal: metric.diagonal,
            corners: metric.corners,
            priced: metric.priced,
        }
    }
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
fn block<S: Simd>(simd: S, mut values: Quads<S>, bits: u16) -> Quads<S> {
    for part in 0..4 {
        let barrier = &BARRIERS.0[usize::from(bits) >> (4 * part) & 15];
        values[part] = values[part].max(f64x4::load_array_ref(simd, barrier));
    }
    values
}

#[inline(always)]
pub(super) fn lesser<S: Simd>(mut a: Quads<S>, b: Quads<S>) -> Quads<S> {
    for part in 0..4 {
        a[part] = a[part].min(b[part]);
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
fn neighbours<S: Simd>(simd: S, values: Quads<S>) -> (Quads<S>, Quads<S>) {
    let never = f64x4::splat(simd, f64::INFINITY);
    let padded = [never, values[0], values[1], values[2], values[3], never];
    let (mut lower, mut upper) = (values, values);
    for part in 0..4 {
        lower[part] = padded[part].slide::<3>(padded[part + 1]);
        upper[part] = padded[part + 1].slide::<1>(padded[part + 2]);
    }
    (lower, upper)
}

/// The best offer of `values`, which lie on `from`, to each cell of `to`. `CLEAR` promises that
/// there is no wall and no fire.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONALS: bool, const CLEAR: bool>(
    simd: S,
    values: Quads<S>,
    from: &Ground,
    to: &Ground,
    stride: &Stride,
) -> Quads<S> {
    let mut offers = values;
    if stride.priced {
        offers = add_cost(simd, offers, from.costs, stride.straight.leave);
        offers = add_cost(simd, offers, to.costs, stride.straight.enter);
    } else {
        for part in 0..4 {
            offers[part] += stride.straight.enter;
        }
    }

    if DIAGONALS {
        let leaving = if stride.priced {
            add_cost(simd, values, from.costs, stride.diagonal.leave)
        } else {
            values
        };
        // Rounding is monotonic, so the better diagonal can be chosen before the last addition.
        let mut best = match stride.corners {
            // The side cells are the one ahead of the origin and the one behind the target.
            Some(Corners::Never) if !CLEAR => {
                let (lower, upper) = neighbours(simd, block(simd, leaving, to.walls));
                block(simd, lesser(lower, upper), from.walls)
            }
            Some(Corners::One) if !CLEAR => {
                let (lower, upper) = neighbours(simd, leaving);
                lesser(
                    block(simd, lower, from.walls & to.walls << 1),
                    block(simd, upper, from.walls & to.walls >> 1),
                )
            }
            _ => {
                let (lower, upper) = neighbours(simd, leaving);
                lesser(lower, upper)
            }
        };
        if stride.priced {
            best = add_cost(simd, best, to.costs, stride.diagonal.enter);
        } else {
            for part in 0..4 {
                best[part] += stride.diagonal.enter;
            }
        }
        offers = lesser(offers, best);
    }

    if CLEAR {
        return offers;
    }
    if let Some((fire, gate)) = to.fire {
        let (fire, never) = (load(simd, fire), f64x4::splat(simd, f64::INFINITY));
        match gate {
            Gate::Before { margin } => {
                for part in 0..4 {
                    offers[part] = offers[part]
                        .simd_lt(fire[part] - margin)
                        .select(offers[part], never);
                }
            }
            Gate::Floor { top } => {
                for part in 0..4 {
                    offers[part] = offers[part].max(f64x4::splat(simd, top) - fire[part]);
                }
            }
        }
    }
    block(simd, offers, to.walls)
}
