//! Contest problems on grids: their inputs, answers, explanations and test cases.
//!
//! A [`Problem`] is a row of one table, which says how its input is written, what its limits are and
//! which [`Question`] it asks. An input is one [`Board`] or several. This crate is internal, and
//! knows no files, processes or clocks.

mod board;
mod error;
mod generate;
mod legend;
mod problem;
mod problems;
mod question;
mod read;
mod shrink;

pub use board::Board;
pub use error::{Error, Result};
pub use problem::Problem;
pub use problems::PROBLEMS;
use question::Question;
pub use read::tokens;
pub use shrink::Trial;
