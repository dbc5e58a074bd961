//! The kernel for whole steps between hexagons. Sweeps from one shifted line to the next make four of
//! the six moves, and those along the lines the other two.

use fearless_simd::{prelude::*, u16x16};

use super::straight::entry_steps;
use super::{Block, LAST, Lane, Line, Lines, Whole, edge, split_block};
use crate::graph::{Bits, Hex, SIDE, Stencil};

/// Space for a tile's columns, and for what entering each cell adds, by row and by column.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Space {
    columns: Lines<u16>,
    steps: [Lines<u16>; 2],
}

/// Settles a tile. Returns how many sweeps ran.
#[inline(always)]
pub(crate) fn settle_tile<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    walls: &Bits,
    step: u16,
    hex: Hex,
    space: &mut Space,
) -> u64 {
    let [row_steps, column_steps] =
        entry_steps(simd, walls, u16::splat(simd, step), &mut space.steps);
    let (rows, sides) = split_block(block);
    let columns = &mut space.columns;
    u16::transpose(simd, rows, columns);
    columns[0] = u16::lower(simd, &columns[0], &sides[0]);
    columns[LAST] = u16::lower(simd, &columns[LAST], &sides[1]);
    let (shifted, crossing, steps) = match hex.shifts_rows() {
        true => {
            u16::transpose(simd, columns, rows);
            (&mut *rows, &mut *columns, [row_steps, column_steps])
        }
        false => (&mut *columns, &mut *rows, [column_steps, row_steps]),
    };
    let is_open = *walls == [0; SIDE];
    let mut sweeps = 0;
    loop {
        let changed = sweep(simd, shifted, steps[0], Some(hex));
        if !changed && sweeps > 0 {
            sweeps += 1;
            break;
        }
        u16::transpose(simd, shifted, crossing);
        sweep(simd, crossing, steps[1], None);
        u16::transpose(simd, crossing, shifted);
        sweeps += 2;
        // With no wall in the way, any route can make its moves along the lines last, so one round is enough.
        if is_open {
            break;
        }
    }
    (sides[0], sides[1]) = (columns[0], columns[LAST]);
    sweeps
}

/// Carries values from line to line, in both directions at once. Returns whether any fell.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn sweep<S: Simd>(
    simd: S,
    lines: &mut Lines<u16>,
    steps: &Lines<u16>,
    shifts: Option<Hex>,
) -> bool {
    let mut carried = [u16::load(simd, &lines[0]), u16::load(simd, &lines[LAST])];
    let mut changes = u16x16::splat(simd, 0);
    for at in 1..SIDE {
        for (way, to) in [(0, at), (1, LAST - at)] {
            let (values, held) = (carried[way], u16::load(simd, &lines[to]));
            let nearer = match shifts {
                None => values,
                Some(hex) if hex.shifts(to) => {
                    values.min(values.shift_elements_left::<1>(u16::MAX))
                }
                Some(_) => values.min(values.shift_elements_right::<1>(u16::MAX)),
            };
            carried[way] = held.min(nearer.saturating_add(u16::load(simd, &steps[to])));
            changes |= carried[way] ^ held;
            lines[to] = carried[way].to_array();
        }
    }
    !changes.simd_eq(0).all_true()
}

/// What an edge of a tile offers to the facing edge `side` of a neighbour with these walls.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn offers_across<S: Simd>(
    simd: S,
    values: &Line<u16>,
    side: usize,
    walls: &Bits,
    step: u16,
    hex: Hex,
) -> Line<u16> {
    let (stencil, theirs) = (Stencil::Hex(hex), edge::position(side));
    let (stencil, blocked) = match side {
        edge::LEFT | edge::RIGHT => (stencil.transposed(), u16::column_walls(simd, walls, theirs)),
        _ => (stencil, u16::walls(simd, walls[theirs])),
    };
    let (values, onward) = (u16::load(simd, values), if theirs == 0 { 1 } else { -1 });
    let barred = |lean| stencil.barred([0, onward, lean], LAST - theirs, |_| 0);
    let lower = (values | u16::walls(simd, barred(-1))).shift_elements_left::<1>(u16::MAX);
    let higher = (values | u16::walls(simd, barred(1))).shift_elements_right::<1>(u16::MAX);
    (values.min(lower).min(higher).saturating_add(blocked | step)).to_array()
}
