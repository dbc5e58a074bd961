//! Settling a tile that has no walls.

use fearless_simd::{prelude::*, u16x16};

use crate::engine::kernel::{Block, LAST, Line, Whole, edge};
use crate::graph::SIDE;

/// In a tile with no walls, a cell is reached in a straight line from an edge, once that edge is
/// settled along itself. That needs no transpose. `rows` and `cols` name the edges with new values,
/// and each turn takes one of each.
#[inline(always)]
pub(super) fn settle_open<S: Simd>(
    simd: S,
    block: &mut Block<u16>,
    step: u16x16<S>,
    mut rows: u16,
    mut cols: u16,
) {
    static RAMPS: [Line<u16>; 2] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0],
    ];
    loop {
        let (from_bottom, from_right) = (usize::from(rows & 1 == 0), usize::from(cols & 1 == 0));
        let level = u16::load(simd, &block[from_bottom * LAST]);
        let upright = u16::load(simd, &block[edge::LEFT + from_right]);
        let (mut level, upright) = settle_edges(level, upright, step);
        let down = u16::load(simd, &RAMPS[from_bottom]) * step;
        let across = u16::load(simd, &RAMPS[from_right]) * step;
        for (side, col) in [(edge::LEFT, 0), (edge::RIGHT, LAST)] {
            let offers = down
                .saturating_add(level[col])
                .min(upright.saturating_add(across[col]));
            offers
                .min(u16::load(simd, &block[side]))
                .store_array(&mut block[side]);
        }
        let upright = upright.to_array();
        for distance in 0..SIDE {
            let row = distance ^ (from_bottom * LAST);
            let offers = across.saturating_add(upright[row]).min(level);
            offers
                .min(u16::load(simd, &block[row]))
                .store_array(&mut block[row]);
            level = level.saturating_add(step);
        }
        (rows, cols) = (rows & rows.wrapping_sub(1), cols & cols.wrapping_sub(1));
        if rows | cols == 0 {
            break;
        }
    }
}

/// Settles two edges along themselves at once, so that neither waits for its own last step.
#[inline(always)]
fn settle_edges<S: Simd>(
    mut one: u16x16<S>,
    mut other: u16x16<S>,
    step: u16x16<S>,
) -> (u16x16<S>, u16x16<S>) {
    loop {
        let before = (one, other);
        (one, other) = (spread_one(one, step), spread_one(other, step));
        let changes = (one ^ before.0) | (other ^ before.1);
        if changes.simd_eq(0).all_true() {
            return (one, other);
        }
    }
}

/// Lets each lane take a step from the lanes beside it.
#[inline(always)]
fn spread_one<S: Simd>(line: u16x16<S>, step: u16x16<S>) -> u16x16<S> {
    line.min(u16::beside(line).saturating_add(step))
}
