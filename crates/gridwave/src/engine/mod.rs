//! The wavefront engine. Every job is one fixed point: a cell's value is the best of its
//! neighbours' values plus a step. A [`Wave`] settles it a tile at a time, lowest key first.
//! `docs/architecture.md` gives the overview.

// Loops over the lanes of several arrays read best, and vectorise best, with an index.
#![allow(clippy::needless_range_loop)]

mod agenda;
mod aim;
mod band;
mod crew;
mod history;
mod lane;
mod narrow;
mod output;
#[cfg(feature = "threads")]
mod parallel;
mod rule;
mod search;
mod sheet;
mod spend;
mod trace;
mod transpose;
pub(crate) mod tuning;
mod wave;
mod wide;

pub(crate) use crew::Crew;
pub(crate) use lane::{Lane, Line, MOST_BREAK_COST, MOST_STEP, Quads, join_quads};
pub(crate) use narrow::queue::Queue;
pub(crate) use output::Convert;
pub(crate) use rule::{Gate, Rule};
pub(crate) use search::{Findings, Search, Want, stage};
pub(crate) use sheet::{Sheet, release_scratch};
pub(crate) use spend::{Spend, Staging};
pub(crate) use wave::Wave;

use crate::{Error, Result};

/// Why a wave stopped short of its fixed point.
#[derive(Debug)]
pub(crate) enum Halt {
    /// A value outgrew 16-bit lanes.
    Outgrown,
    /// Sweeps cost more here than settling cell by cell would.
    Wasteful,
    Failed(Error),
}

pub(crate) type Run<T> = std::result::Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Tries a job in 16-bit lanes if it `fits` them, and does it in f64 if that stops short. Both
/// count in the same units, so the answer does not depend on which one finished.
pub(crate) fn narrow_or_wide<R>(
    fits: bool,
    narrow: impl FnOnce() -> Run<R>,
    wide: impl FnOnce() -> Run<R>,
) -> Result<R> {
    let first = if fits && tuning::get().narrow_lanes {
        narrow()
    } else {
        Err(Halt::Outgrown)
    };
    match first {
        Ok(done) => Ok(done),
        Err(Halt::Failed(error)) => Err(error),
        Err(_) => wide().map_err(Halt::into_error),
    }
}

impl Halt {
    /// For a wave in f64, which has no other reason to stop.
    pub fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            _ => unreachable!("f64 lanes neither overflow nor give up"),
        }
    }
}
