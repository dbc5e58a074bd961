//! The kernel in f64 for any stencil whose moves have weights. It works on a tile with its rim, so the
//! moves that leave the tile need no code of their own: what they offer is left in the rim.

mod ground;
mod settle;

use fearless_simd::prelude::*;

pub(crate) use ground::Ground;
pub(crate) use settle::Space;

use super::float::load;
use super::window::{Padded, RIM, WIDTH};
use super::{FireRule, Line};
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

/// Lowers the cells at an offset from a row to what arrives there. Returns a bit for each that fell.
/// An offer is NaN where -∞ meets a barred move, and then lowers nothing.
#[inline(always)]
fn lower<S: Simd>(
    simd: S,
    values: &mut Padded<f64>,
    (row, offset @ [_, down, right]): (usize, Offset3),
    mut offers: Sixteen<S>,
    fire: Option<(&Padded<f64>, FireRule)>,
) -> u16 {
    if let Some((times, rule)) = fire {
        let times = Sixteen(load(simd, line_at(times, row, offset)));
        offers = match rule {
            FireRule::Before { margin } => {
                offers.if_below(times - margin, offers, offers.filled(f64::INFINITY))
            }
            FireRule::Floor { top } => {
                let floor = times.filled(top) - times;
                offers.if_below(floor, floor, offers)
            }
        };
    }
    let (held, [row, col], mut fell) = (
        load(simd, line_at(values, row, offset)),
        place(row, down, right),
        0,
    );
    for part in 0..4 {
        let is_lower = offers.0[part].simd_lt(held[part]);
        fell |= (is_lower.to_bitmask() as u16) << (4 * part);
        (is_lower.select(offers.0[part], held[part]))
            .store_slice(&mut values[row][col + 4 * part..][..4]);
    }
    fell
}
