//! Values stored by tile, the order in which tiles are visited, and what a visit does.

mod band;
mod bound;
mod heuristic;
mod layers;
mod output;
mod queue;
mod rule;
mod values;
mod visit_float;
mod visit_integer;

use std::cell::RefCell;
use std::thread::LocalKey;

use fearless_simd::Simd;

#[cfg(feature = "threads")]
pub(crate) use band::Effort;
pub(crate) use band::{Band, BandState};
pub(crate) use bound::Bound;
pub(crate) use heuristic::Heuristic;
pub(crate) use output::Convert;
pub(crate) use queue::{Keyed, TileQueue, reserve_heap};
pub(crate) use rule::Rule;
pub(crate) use values::TileValues;

use super::kernel::Lane;
use crate::Error;
use values::Scratch;

/// Why a solver stopped short of the answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A value outgrew the integer lanes.
    Outgrown,
    /// Another solver would be quicker on this map.
    Wasteful,
    Failed(Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A number type with a kernel, and with the queue that suits its keys.
pub(crate) trait TileLane: Lane {
    type Queue: TileQueue;
    /// The space that visits share.
    type Workspace: Default;

    /// What this thread has kept from earlier waves.
    fn spare() -> &'static LocalKey<RefCell<Vec<Scratch<Self>>>>;

    /// Settles a tile, and makes offers to its neighbours. Returns the work.
    fn visit<S: Simd>(
        simd: S,
        band: &mut Band<Self>,
        rule: &Rule<Self>,
        tile: usize,
        space: &mut Self::Workspace,
    ) -> u64;
}

pub(super) fn release_scratch() {
    u16::spare().take();
    f64::spare().take();
}
