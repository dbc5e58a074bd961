//! The solvers. Every job is one fixed point: a cell's value is the best of its neighbours' values
//! plus a step. A [`Wave`] settles it a tile at a time, and hands over to a scalar search where
//! that is quicker. `docs/architecture.md` gives the overview.

// Loops over the lanes of several arrays read best, and vectorise best, with an index.
#![allow(clippy::needless_range_loop)]

mod budget;
pub(crate) mod kernel;
#[cfg(feature = "threads")]
mod parallel;
pub(crate) mod scalar;
pub(crate) mod tiles;
mod wave;

pub(crate) use budget::LayerSeeds;
pub(crate) use wave::Wave;

pub(crate) fn release_scratch() {
    tiles::release_scratch();
    scalar::release_scratch();
}
