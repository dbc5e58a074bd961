//! The kernel in f64 for any stencil whose moves have weights. It works on a tile with its rim, so the
//! moves that leave the tile need no code of their own: what they offer is left in the rim.

mod any_angle;
mod downhill;
mod ground;
mod settle;

use fearless_simd::prelude::*;

pub(crate) use any_angle::AnyAngle;
pub(crate) use downhill::Downhill;
pub(crate) use ground::Ground;
pub(crate) use settle::Space;

use super::float::{load, neighbours};
use super::window::{Padded, RIM, WIDTH};
use super::{FireRule, Line, join_quads};
use crate::graph::{Offset3, SIDE};
use crate::number::{Number, Sixteen};

/// The sixteen cells at an offset from a row of the tile.
#[inline(always)]
fn line_at(window: &Padded<f64>, row: usize, [_, down, right]: Offset3) -> &Line<f64> {
    let [row, col] = place(row, down, right);
    window[row][col..]
        .first_chunk()
        .expect("a move ends within the rim")
}

/// The row and the column of a window at which such cells start.
#[inline(always)]
fn place(row: usize, down: i8, right: i8) -> [usize; 2] {
    // The bounds are never met, and spare the checks.
    [
        (RIM + row).wrapping_add_signed(down.into()).min(WIDTH - 1),
        RIM.wrapping_add_signed(right.into()).min(WIDTH - SIDE),
    ]
}

/// Of some lines, the one that a sweep meets first. Way 0 goes forward, and way 1 backward.
#[inline(always)]
fn first_waiting(lines: u32, way: usize) -> usize {
    match way {
        0 => lines.trailing_zeros() as usize,
        _ => lines.ilog2() as usize,
    }
}

/// The weights of the moves from one line to another: straight ahead, and to the lane on either side.
#[derive(Clone, Copy)]
struct Fan<'a> {
    ahead: Option<&'a Line<f64>>,
    sideways: Option<[&'a Line<f64>; 2]>,
}

/// Lowers a row of a window to what the moves from a line of `values` offer. Returns a bit for each
/// cell that fell, but for those in the rim to the left and right.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn lower<S: Simd>(
    simd: S,
    values: Sixteen<S>,
    fan: Fan,
    row: &mut [f64; WIDTH],
    fire: Option<(&[f64; WIDTH], FireRule)>,
) -> u16 {
    let mut offers = match fan.ahead {
        Some(weights) => after(simd, values, weights, fire.is_some()),
        None => values.filled(f64::INFINITY),
    };
    if let Some([left, right]) = fan.sideways {
        let left = after(simd, values, left, fire.is_some());
        let right = after(simd, values, right, fire.is_some());
        let beside =
            Sixteen(neighbours(simd, left.0).1).at_most(Sixteen(neighbours(simd, right.0).0));
        offers = if fan.ahead.is_some() {
            offers.at_most(beside)
        } else {
            beside
        };
        for (col, offer) in [(RIM - 1, left.0[0][0]), (RIM + SIDE, right.0[3][3])] {
            row[col] =
                row[col].at_most(fire.map_or(offer, |(times, rule)| rule.apply(offer, times[col])));
        }
    }
    if let Some((times, rule)) = fire {
        offers = rule.apply(offers, Sixteen(load(simd, middle(times))));
    }
    let (held, mut fell) = (Sixteen(load(simd, middle(row))), 0);
    for part in 0..4 {
        fell |= (offers.0[part].simd_lt(held.0[part]).to_bitmask() as u16) << (4 * part);
    }
    row[RIM..][..SIDE].copy_from_slice(&join_quads(offers.at_most(held).0));
    fell
}

/// Only a slack can be -∞, which a barred move would turn into NaN.
#[inline(always)]
fn after<S: Simd>(
    simd: S,
    values: Sixteen<S>,
    weights: &Line<f64>,
    may_be_slack: bool,
) -> Sixteen<S> {
    let (weights, never) = (Sixteen(load(simd, weights)), values.filled(f64::INFINITY));
    match may_be_slack {
        true => weights.if_below(never, values + weights, never),
        false => values + weights,
    }
}

/// A row of a window without its rim.
#[inline(always)]
fn middle(row: &[f64; WIDTH]) -> &Line<f64> {
    row[RIM..]
        .first_chunk()
        .expect("a window is wider than a tile")
}
