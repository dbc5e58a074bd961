//! The number types that a wave can count in, with the few vector operations that it needs.

use bytemuck::Pod;
use fearless_simd::{f64x4, prelude::*};

use super::Ramp;
use crate::graph::{Price, SIDE};

/// The number of a tile's last row, and of its last column.
pub(crate) const LAST: usize = SIDE - 1;

/// A row or a column of a tile.
pub(crate) type Line<T> = [T; SIDE];

/// A tile's rows, or its columns.
pub(crate) type Lines<T> = [Line<T>; SIDE];

/// A tile's rows, then copies of its first and last columns. Neighbours deliver into those copies,
/// which spares them a scatter, and a visit merges them.
pub(crate) type Block<T> = [Line<T>; SIDE + 2];

#[inline(always)]
pub(crate) fn rows_of<T>(block: &Block<T>) -> &Lines<T> {
    block.first_chunk().expect("a block starts with its rows")
}

/// A block's rows, and the copies of its two columns.
#[inline(always)]
pub(crate) fn split_block<T>(block: &mut Block<T>) -> (&mut Lines<T>, &mut [Line<T>]) {
    (block.split_first_chunk_mut()).expect("a block starts with its rows")
}

/// A line of f64 values in registers.
pub(crate) type Quads<S> = [f64x4<S>; 4];

#[inline(always)]
pub(crate) fn join_quads<S: Simd>(quads: Quads<S>) -> Line<f64> {
    bytemuck::cast([
        quads[0].to_array(),
        quads[1].to_array(),
        quads[2].to_array(),
        quads[3].to_array(),
    ])
}

/// An edge of a tile, as its index in a [`Block`].
pub(crate) mod edge {
    use super::SIDE;

    pub const TOP: usize = 0;
    pub const BOTTOM: usize = SIDE - 1;
    pub const LEFT: usize = SIDE;
    pub const RIGHT: usize = SIDE + 1;

    /// The number of the row or the column that a line of a block lies in.
    #[inline(always)]
    pub const fn position(side: usize) -> usize {
        if side < SIDE {
            side
        } else {
            (side - SIDE) * (SIDE - 1)
        }
    }

    /// Each edge, the way down and right to the tile beyond it, and that tile's facing edge.
    pub const CROSSINGS: [(usize, isize, isize, usize); 4] = [
        (TOP, -1, 0, BOTTOM),
        (BOTTOM, 1, 0, TOP),
        (LEFT, 0, -1, RIGHT),
        (RIGHT, 0, 1, LEFT),
    ];
}

/// The dearest step, and the dearest break, that 16-bit lanes take.
pub(crate) const MOST_STEP: u16 = 32;
pub(crate) const MOST_BREAK_COST: u16 = 1000;

/// `u16` and `u32` hold whole counts on plain maps. `f64` does everything.
pub(crate) trait Lane: Pod + Default + PartialOrd + Into<f64> + Send + Sync {
    /// What a cell holds until it is reached.
    const NEVER: Self;
    /// A tile in which nothing is reached.
    const BLANK: &'static Block<Self>;
    /// A value past this, on a tile's edge or in a seed, leaves no room to settle the tile.
    const ROOM: Self;
    const IS_INTEGER: bool;

    /// Converts a value, and saturates.
    fn from_f64(value: f64) -> Self;

    /// This is [`Price::after`] in the lane's own arithmetic.
    fn after(self, price: Price, cost_left: f64, cost_entered: f64) -> Self;

    /// Adds, and saturates.
    fn plus(self, more: Self) -> Self;

    /// Whether `self` is below `other` by more than rounding.
    fn clearly_below(self, other: Self) -> bool;

    /// The least value of a line.
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self;

    /// The least of value plus bound along a line of whole counts, in which some lane is reached.
    fn least_on_ramp<S: Simd>(simd: S, line: &Line<Self>, ramp: Ramp) -> Self;

    /// The largest value below `end`, or -∞.
    fn largest_below<S: Simd>(simd: S, lines: &Lines<Self>, end: f64) -> f64;

    /// [`Lane::widened`] for a line.
    fn quads<S: Simd>(simd: S, line: &Line<Self>) -> Quads<S>;

    /// The lesser value in each lane.
    fn lower<S: Simd>(simd: S, a: &Line<Self>, b: &Line<Self>) -> Line<Self>;

    /// A bit for each lane that is not `NEVER`.
    fn reached<S: Simd>(simd: S, line: &Line<Self>) -> u16;

    /// Whether no value is past `ROOM`.
    fn has_room<S: Simd>(simd: S, line: &Line<Self>) -> bool;

    /// The offers that are below what is held, with `NEVER` in the other lanes.
    fn gains<S: Simd>(simd: S, offers: &Line<Self>, held: &Line<Self>) -> Line<Self>;

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// The value as a float, with +∞ for `NEVER`.
    #[inline(always)]
    fn widened(self) -> f64 {
        if self == Self::NEVER {
            f64::INFINITY
        } else {
            self.into()
        }
    }
}
