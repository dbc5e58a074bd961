//! Vector arithmetic on one tile. A kernel knows nothing of queues, threads or other tiles, and the
//! tests hold each against the moves of [`Graph`](crate::graph::Graph).

pub(crate) mod budget;
pub(crate) mod downhill;
pub(crate) mod float;
pub(crate) mod integer;
mod lane;
mod transpose;

pub(crate) use lane::{
    Block, Lane, Line, Lines, MOST_BREAK_COST, MOST_STEP, Quads, edge, join_quads, rows_of,
};

use crate::graph::{Layout, SIDE};

/// The rows and the columns of a tile in which values have fallen, as bits.
#[derive(Clone, Copy, Default, bytemuck::Zeroable)]
pub(crate) struct Changes {
    pub rows: u16,
    pub cols: u16,
}

/// What the fire's time in a cell does to a value that arrives there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FireRule {
    /// For a walker, a value counts only where it is below the fire's time minus `margin`.
    Before { margin: f64 },
    /// For the slack, which a wave holds as `top` minus it, a value is at least `top` minus the fire's time.
    Floor { top: f64 },
}

impl FireRule {
    #[inline(always)]
    pub fn apply(self, value: f64, fire: f64) -> f64 {
        match self {
            Self::Before { margin } if value < fire - margin => value,
            Self::Before { .. } => f64::INFINITY,
            Self::Floor { top } if value > top - fire => value,
            Self::Floor { top } => top - fire,
        }
    }
}

/// Copies a tile and its rim. The rim's corners are left as they were unless `slanted`.
#[inline(always)]
fn gather<'a, T: Copy + 'a, const WIDTH: usize>(
    window: &mut [[T; WIDTH]; WIDTH],
    layout: Layout,
    tile: usize,
    slanted: bool,
    lines_of: impl Fn(usize) -> &'a Lines<T>,
) {
    let rim = (WIDTH - SIDE) / 2;
    for (down, from, to, rows) in [
        (-1, SIDE - rim, 0, rim),
        (0, 0, rim, SIDE),
        (1, 0, rim + SIDE, rim),
    ] {
        let middle = layout.beside(tile, down, 0);
        let lines = lines_of(middle);
        for row in 0..rows {
            window[to + row][rim..][..SIDE].copy_from_slice(&lines[from + row]);
        }
        if down == 0 || slanted {
            let (left, right) = (lines_of(middle - 1), lines_of(middle + 1));
            for row in 0..rows {
                window[to + row][..rim].copy_from_slice(&left[from + row][SIDE - rim..]);
                window[to + row][rim + SIDE..].copy_from_slice(&right[from + row][..rim]);
            }
        }
    }
}
