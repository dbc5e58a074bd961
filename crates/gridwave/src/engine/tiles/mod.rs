//! Values stored by tile, the order in which tiles are visited, and what a visit does.

mod band;
mod bound;
mod deliveries;
mod history;
mod lanes;
mod offers;
mod output;
mod queue;
mod rim;
mod rule;
mod seeds;
mod values;
mod visit_float;
mod visit_whole;

pub(crate) use band::{Band, BandState};
#[cfg(feature = "threads")]
pub(crate) use band::{EdgeOffers, Effort};
pub(crate) use bound::Bound;
pub(super) use lanes::release_scratch;
pub(crate) use lanes::{RunLimit, TileLane};
pub(crate) use output::Convert;
pub(crate) use queue::{Keyed, TileQueue, push_keyed, reserve_heap};
pub(crate) use rule::Rule;
pub(crate) use values::TileValues;

use crate::Error;

/// Why a solver stopped short of the answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A value is too large for the integer lanes.
    Overflow,
    /// Another solver would be quicker on this map.
    TooSlow,
    /// The goals have proved out of reach.
    NoRoute,
    Failed(Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Halt>;

/// A search calls this with its work so far, first with 0. It answers when to call again, or halts the search.
pub(crate) type Watch<'a> = &'a dyn Fn(u64) -> Attempt<u64>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
