//! Settling a tile by sweeps. A wall is a step of `u16::MAX` under saturating addition, so there
//! is no branch.

use fearless_simd::{prelude::*, u16x16};

use super::gate::{Before, Floor, LineGate};
use super::{Lines, load, row_walls, sign_lanes};
use crate::engine::Gate;
use crate::engine::lane::Block;
use crate::engine::transpose::{self};
use crate::layout::{Bits, SIDE};

/// The tile turned over, so that horizontal moves run from line to line.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Turned {
    values: Lines,
    fire: Lines,
    /// What entering each cell adds, by row and by column.
    steps: [Lines; 2],
}

#[inline(never)]
pub(super) fn settle_gated<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    walls: &Bits,
    step: u16x16<S>,
    turned: &mut Turned,
    fire: &Lines,
    gate: Gate,
) -> u64 {
    simd.vectorize(
        #[inline(always)]
        || {
            transpose::steps(simd, fire, &mut turned.fire);
            match gate {
                Gate::Before { margin } => settle(
                    simd,
                    block,
                    walls,
                    step,
                    turned,
                    fire,
                    Before::new(simd, margin),
                ),
                Gate::Floor { top } => settle(
                    simd,
                    block,
                    walls,
                    step,
                    turned,
                    fire,
                    Floor::new(simd, top),
                ),
            }
        },
    )
}

/// Sweeps the rows and the columns in turn until neither can improve. Returns how many sweeps ran.
#[inline(always)]
pub(super) fn settle<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    walls: &Bits,
    step: u16x16<S>,
    turned: &mut Turned,
    fire: &Lines,
    gate: impl LineGate<S>,
) -> u64 {
    let [row_steps, column_steps] = &mut turned.steps;
    let mut bits = load(simd, walls);
    for at in (0..SIDE).rev() {
        row_steps[at] = (row_walls(simd, walls, at) | step).to_array();
        column_steps[at] = (sign_lanes(bits) | step).to_array();
        bits += bits;
    }
    let (rows, sides) = block
        .split_first_chunk_mut::<SIDE>()
        .expect("a block starts with its rows");
    let columns = &mut turned.values;

    sweep(simd, rows, row_steps, fire, gate);
    transpose::steps(simd, rows, columns);
    columns[0] = load(simd, &columns[0])
        .min(load(simd, &sides[0]))
        .to_array();
    columns[SIDE - 1] = load(simd, &columns[SIDE - 1])
        .min(load(simd, &sides[1]))
        .to_array();
    let mut sweeps = 1;
    loop {
        sweep(simd, columns, column_steps, &turned.fire, gate);
        transpose::steps(simd, columns, rows);
        sweeps += 1;
        if is_settled(simd, rows, row_steps, fire, gate) {
            break;
        }
        sweep(simd, rows, row_steps, fire, gate);
        transpose::steps(simd, rows, columns);
        sweeps += 1;
        if is_settled(simd, columns, column_steps, &turned.fire, gate) {
            break;
        }
    }
    (sides[0], sides[1]) = (columns[0], columns[SIDE - 1]);
    sweeps
}

/// Carries values from line to line. Both directions run at once, which halves the latency.
#[inline(always)]
fn sweep<S: Simd>(simd: S, lines: &mut Lines, steps: &Lines, fire: &Lines, gate: impl LineGate<S>) {
    let (mut forward, mut backward) = (load(simd, &lines[0]), load(simd, &lines[SIDE - 1]));
    for at in 1..SIDE {
        forward = gate
            .apply(forward.saturating_add(load(simd, &steps[at])), &fire[at])
            .min(load(simd, &lines[at]));
        forward.store_array(&mut lines[at]);
        let at = SIDE - 1 - at;
        backward = gate
            .apply(backward.saturating_add(load(simd, &steps[at])), &fire[at])
            .min(load(simd, &lines[at]));
        backward.store_array(&mut lines[at]);
    }
}

/// Whether a sweep would change nothing. This is cheaper than one, since no line waits for another.
#[inline(always)]
fn is_settled<S: Simd>(
    simd: S,
    lines: &Lines,
    steps: &Lines,
    fire: &Lines,
    gate: impl LineGate<S>,
) -> bool {
    let mut gain = u16x16::splat(simd, 0);
    let (mut before, mut here) = (load(simd, &lines[1]), load(simd, &lines[0]));
    for at in 0..SIDE {
        let after = if at + 1 < SIDE {
            load(simd, &lines[at + 1])
        } else {
            before
        };
        gain |= here.saturating_sub(gate.apply(
            before.min(after).saturating_add(load(simd, &steps[at])),
            &fire[at],
        ));
        (before, here) = (here, after);
    }
    gain.simd_eq(0).all_true()
}
