//! The kernel for whole counts with eight moves. Sweeps from row to row make the diagonals too, so
//! those from column to column need only straight moves.

use fearless_simd::prelude::*;

use super::{Block, Changes, LAST, Line, Lines, Whole, edge, split_block};
use crate::graph::{Bits, Corners, Metric, SIDE, Stencil};

/// How walls stop diagonals, as a constant, so that each case has a loop of its own.
const NO_WALLS: u8 = 0;
const NEVER: u8 = 1;
const ONE: u8 = 2;
const ALWAYS: u8 = 3;

/// Space for a tile's columns, and for its walls as vectors.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Space<T> {
    columns: Lines<T>,
    row_walls: Lines<T>,
    column_walls: Lines<T>,
}

/// The moves of a metric, ready for vectors.
#[derive(Clone, Copy)]
pub(crate) struct Steps<S: Simd, T: Whole> {
    simd: S,
    straight: T::Row<S>,
    diagonal: T::Row<S>,
    corners: u8,
}

impl<S: Simd, T: Whole> Steps<S, T> {
    #[inline(always)]
    pub fn new(simd: S, metric: &Metric) -> Self {
        debug_assert!(!metric.priced && metric.vertical.enter == metric.horizontal.enter);
        Self {
            simd,
            straight: T::splat(simd, metric.vertical.enter as u16),
            diagonal: T::splat(simd, metric.diagonal.enter as u16),
            corners: match metric.stencil {
                Stencil::Eight(Corners::Always) => ALWAYS,
                Stencil::Eight(Corners::One) => ONE,
                _ => NEVER,
            },
        }
    }

    /// The best of `held` and of the moves from the line before, whose walls are `from`.
    #[inline(always)]
    fn relax<const CORNERS: u8>(
        &self,
        values: T::Row<S>,
        [from, to]: [T::Row<S>; 2],
        held: T::Row<S>,
    ) -> T::Row<S> {
        let (none, step) = (T::splat(self.simd, 0), self.diagonal);
        // A diagonal's side cells are the one ahead of its start and the one behind its end.
        let slanted = match CORNERS {
            NO_WALLS => T::advance(T::beside(values), step, none),
            NEVER => T::beside(T::advance(values, step, to)) | (from | to),
            ONE => {
                let ahead = T::beside(T::advance(values, step, to));
                ahead.min(T::beside(T::advance(values, step, none)) | from) | to
            }
            _ => T::beside(T::advance(values, step, none)) | to,
        };
        held.min(T::advance(values, self.straight, to)).min(slanted)
    }

    /// What an edge of a tile with the walls `ours` offers to the facing edge `side` of its neighbour.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn offers_across(
        &self,
        values: &Line<T>,
        side: usize,
        ours: &Bits,
        theirs: &Bits,
    ) -> Line<T> {
        let (simd, at) = (self.simd, edge::position(side));
        let walls = match side {
            edge::TOP | edge::BOTTOM => {
                [T::walls(simd, ours[LAST - at]), T::walls(simd, theirs[at])]
            }
            _ => [
                T::column_walls(simd, ours, LAST - at),
                T::column_walls(simd, theirs, at),
            ],
        };
        let (values, never) = (T::load(simd, values), T::load(simd, &T::BLANK[0]));
        let offers = match self.corners {
            NEVER => self.relax::<NEVER>(values, walls, never),
            ONE => self.relax::<ONE>(values, walls, never),
            _ => self.relax::<ALWAYS>(values, walls, never),
        };
        offers.to_array()
    }

    /// Settles a tile whose `fresh` rows and columns have new values. Returns how many sweeps ran.
    #[inline(always)]
    pub fn settle_tile(
        &self,
        block: &mut Block<T>,
        walls: &Bits,
        fresh: Changes,
        space: &mut Space<T>,
    ) -> u64 {
        let simd = self.simd;
        let (rows, sides) = split_block(block);
        for (side, col) in [(&sides[0], 0), (&sides[1], LAST)] {
            if fresh.cols >> col & 1 != 0 {
                let others = T::walls(simd, !(1 << col));
                for (line, &value) in rows.iter_mut().zip(side) {
                    let offer = T::Row::splat(simd, value) | others;
                    *line = T::load(simd, line).min(offer).to_array();
                }
            }
        }
        let sweeps = if *walls == [0; SIDE] {
            self.settle::<NO_WALLS>(rows, space)
        } else {
            for at in 0..SIDE {
                space.row_walls[at] = T::walls(simd, walls[at]).to_array();
                space.column_walls[at] = T::column_walls(simd, walls, at).to_array();
            }
            match self.corners {
                NEVER => self.settle::<NEVER>(rows, space),
                ONE => self.settle::<ONE>(rows, space),
                _ => self.settle::<ALWAYS>(rows, space),
            }
        };
        (sides[0], sides[1]) = (space.columns[0], space.columns[LAST]);
        sweeps
    }

    /// With no wall in the way, any route can make its horizontal moves last, so one round is enough.
    #[inline(always)]
    fn settle<const CORNERS: u8>(&self, rows: &mut Lines<T>, space: &mut Space<T>) -> u64 {
        let mut sweeps = 0;
        loop {
            let changed = self.sweep::<CORNERS, true>(rows, &space.row_walls);
            if !changed && sweeps > 0 {
                return sweeps + 1;
            }
            T::transpose(self.simd, rows, &mut space.columns);
            let changed = self.sweep::<CORNERS, false>(&mut space.columns, &space.column_walls);
            sweeps += 2;
            // Only where diagonals cut corners can turning back from row to row beat moving along a row.
            if !changed && CORNERS == NEVER {
                return sweeps;
            }
            T::transpose(self.simd, &space.columns, rows);
            if CORNERS == NO_WALLS {
                return sweeps;
            }
        }
    }

    /// Carries values from line to line, in both directions at once, which halves the latency.
    /// Returns whether any fell.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn sweep<const CORNERS: u8, const DIAGONALS: bool>(
        &self,
        lines: &mut Lines<T>,
        walls: &Lines<T>,
    ) -> bool {
        let (simd, none) = (self.simd, T::splat(self.simd, 0));
        let mut carried = [T::load(simd, &lines[0]), T::load(simd, &lines[LAST])];
        let mut changes = none;
        // A loop over the two ways is too long to be unrolled for every target.
        macro_rules! carry {
            ($way:literal, $from:expr, $to:expr) => {
                let held = T::load(simd, &lines[$to]);
                let walls = match CORNERS {
                    NO_WALLS => [none; 2],
                    _ => [T::load(simd, &walls[$from]), T::load(simd, &walls[$to])],
                };
                carried[$way] = match DIAGONALS {
                    true => self.relax::<CORNERS>(carried[$way], walls, held),
                    false => held.min(T::advance(carried[$way], self.straight, walls[1])),
                };
                changes |= carried[$way] ^ held;
                lines[$to] = carried[$way].to_array();
            };
        }
        for at in 1..SIDE {
            carry!(0, at - 1, at);
            carry!(1, SIDE - at, LAST - at);
        }
        !changes.simd_eq(none).all_true()
    }
}
