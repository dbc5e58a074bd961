//! The three questions. Each query checks its options, has a [`Plan`](crate::Plan) run its solvers, and reads
//! its routes out with the [`tracer`].

mod corridor;
pub(crate) mod distance;
pub(crate) mod egress;
mod enclosure;
pub(crate) mod escape;
mod matrix;
mod options;
mod path;
mod people;
mod places;
pub(crate) mod route;
mod search;
mod taut;
mod tracer;
mod unbudgeted;

pub use corridor::Corridor;
pub use matrix::Matrix;
pub use path::Route;
pub use people::{Headcount, People};
