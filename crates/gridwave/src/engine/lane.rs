//! The two number types that a wave can count in.

use std::cell::RefCell;
use std::thread::LocalKey;

use bytemuck::Pod;
use fearless_simd::{f64x4, prelude::*};

use super::agenda::Agenda;
use super::band::Band;
use super::sheet::Storage;
use super::{Crew, Rule, Run};
use crate::layout::SIDE;
use crate::metric::Price;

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

/// `u16` counts whole steps on plain maps with four moves. `f64` does everything.
pub(crate) trait Lane: Pod + PartialOrd + Into<f64> + Send + Sync {
    /// Not reached.
    const NEVER: Self;
    /// A tile in which nothing is reached.
    const BLANK: &'static Block<Self>;
    /// A value past this, on a tile's edge or in a seed, leaves no room to settle the tile.
    const ROOM: Self;
    /// Whether these are the 16-bit lanes.
    const IS_NARROW: bool;

    type Agenda: Agenda;
    /// Space that visits share.
    type Workspace: Default;

    fn spare_storage() -> &'static LocalKey<RefCell<Vec<Storage<Self>>>>;

    /// Saturates.
    fn from_f64(value: f64) -> Self;

    /// [`Price::after`].
    fn after(self, price: Price, cost_left: f64, cost_entered: f64) -> Self;

    /// Saturates.
    fn plus(self, more: Self) -> Self;

    /// Whether `self` is below `other` by more than rounding.
    fn clearly_below(self, other: Self) -> bool;

    /// The least value of a line.
    fn least<S: Simd>(simd: S, line: &Line<Self>) -> Self;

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

    /// Settles a tile and delivers to its neighbours. Returns the work, roughly in nanoseconds.
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<Self>,
        rule: &Rule<Self>,
        tile: usize,
        space: &mut Self::Workspace,
    ) -> u64;

    /// What a cell would cost the queue or the heap, while the front spans `waiting` tiles.
    fn work_per_cell(waiting: usize) -> u64;

    /// Finishes a wave on which sweeps have proved wasteful.
    fn finish(band: &mut Band<Self>, rule: &Rule<Self>, crew: &Crew) -> Run<()>;

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// `NEVER` becomes +∞.
    #[inline(always)]
    fn widened(self) -> f64 {
        if self == Self::NEVER {
            f64::INFINITY
        } else {
            self.into()
        }
    }
}
