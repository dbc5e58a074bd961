//! The kernel for whole steps with four moves, in which a tile's row is one vector of 16-bit lanes.

mod fire;
mod open;
mod settle;

pub(super) use settle::entry_steps;
pub(crate) use settle::{Transposed, offers_across, settle_tile};
