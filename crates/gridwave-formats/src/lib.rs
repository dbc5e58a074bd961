//! Opens map files for [`gridwave`]: text, CSV, `.npy`, Moving AI, images, ROS, Esri ASCII, GeoTIFF and buildings.
//!
//! ```
//! use gridwave::Distance;
//! use gridwave_formats::{Marker, ReadOptions, load};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("plan.txt");
//! std::fs::write(&path, "S.~G\n....\n")?;
//! let map = load(&path, &ReadOptions::default().wall('~'))?;
//! assert!(map.warnings().is_empty() && map.georef().is_none());
//!
//! let field = Distance::new(map.grid()).sources(map.marked(Marker::Goal)?).run()?;
//! assert_eq!(field.get(map.marked(Marker::Start)?[0]), Some(5.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What these pages show is stable. Items hidden from them are internal: they serve gridwave's own
//! front ends, and may change in any release.

mod building;
mod cell_list;
mod characters;
mod classes;
mod crs;
mod edits;
mod error;
mod figures;
mod georef;
mod heights;
mod input;
mod inspect;
mod laying;
mod links;
mod locate;
mod map;
#[doc(hidden)]
pub mod memory;
mod message;
mod options;
mod place;
mod plan;
#[doc(hidden)]
pub mod progress;
mod projection;
mod raster;
mod read;
mod samples;
mod scenario;
mod shape;
mod terrain;
mod text;
mod write;

pub use error::{Error, ErrorKind, Result};
pub use georef::Georef;
pub use map::{Map, load};
pub use message::Message;
pub use options::{Format, Marker, ReadOptions, Unknown};
pub use text::Encoding;

#[doc(hidden)]
pub use {
    classes::Classes,
    edits::PickVectors,
    figures::{Figure, line_cells},
    heights::{check_not_degrees, read_elevation, set_elevation},
    input::{Input, read_file, read_stdin},
    inspect::{Inspection, Summary, inspect},
    laying::Laying,
    links::LinkSource,
    locate::Located,
    map::read_map,
    memory::DEFAULT_MAX_CELLS,
    message::{counted, escaped, quoted},
    place::{Opening, Place, Source},
    plan::{Floor, Plan},
    projection::Formula,
    raster::{Raster, read_raster},
    scenario::{Scenario, read_scenarios},
    shape::{CellSize, Position, Shape},
    text::{Row, Table, decode_text},
};

#[doc(hidden)]
pub use write::{
    Layer, OutputFormat, check_output, check_raster, flat_directions, output_warning, same_output,
    save_matrix, save_route, write_atomically,
};
