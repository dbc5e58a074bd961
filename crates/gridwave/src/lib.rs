//! A wavefront engine for grids.
#![allow(dead_code, unused_imports)]

mod error;
mod grid;
mod layout;
mod memory;
mod moves;

pub use error::{Error, ErrorKind, Result};
pub use grid::Grid;
pub use moves::{Corners, CostModel, Moves, Travel};

/// A cell as `(row, col)`, counted from 0 at the top left.
pub type Cell = (usize, usize);

/// What an integer field holds in walls and unreached cells.
pub const UNREACHED: i32 = i32::MAX;

/// Two costs or times that are this close, relative to their size, count as equal.
const TOLERANCE: f64 = 1e-9;
