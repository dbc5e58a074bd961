//! Map files for gridwave's command line and Python package.
//!
//! This crate is internal: its API may change in any release.

mod cell_list;
mod characters;
mod crs;
mod error;
mod georef;
mod input;
mod inspect;
mod locate;
mod map;
mod memory;
mod options;
mod place;
mod raster;
mod read;
mod samples;
mod scenario;
mod terrain;
mod text;
mod write;

pub use error::{Error, ErrorKind, Result};
pub use georef::Georef;
pub use input::{Input, read_file, read_stdin};
pub use inspect::{Inspection, Summary, inspect};
pub use locate::Located;
pub use map::{Map, read_map};
pub use memory::DEFAULT_MAX_CELLS;
pub use options::{Format, Marker, ReadOptions, Unknown};
pub use place::{Place, Source};
pub use raster::{Raster, read_raster};
pub use scenario::{Scenario, read_scenarios};
pub use text::decode_text;
pub use write::{Layer, OutputFormat, check_output, output_warning, save_route, write_atomically};
