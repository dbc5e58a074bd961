//! The solvers. Every job is one fixed point: a cell's value is the best of its neighbours' values
//! plus a step. A [`Wave`] settles it a tile at a time, and hands over to a scalar search where
//! that is quicker. `docs/architecture.md` gives the overview.

// Loops over the lanes of several arrays read best, and vectorise best, with an index.
#![allow(clippy::needless_range_loop)]

pub(crate) mod heuristic;
pub(crate) mod kernel;
pub(crate) mod search;
pub(crate) mod state;
pub(crate) mod tiles;
pub(crate) mod trace;
pub(crate) mod turns;
mod wave;

pub(crate) use wave::{BudgetLevels, BudgetTable, Undo, Wave};

pub(crate) fn release_scratch() {
    tiles::release_scratch();
    search::release_scratch();
    turns::release_scratch();
}
