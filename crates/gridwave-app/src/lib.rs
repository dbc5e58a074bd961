//! What every front end shares. This crate is internal: its API may change in any release.
//!
//! A front end turns its arguments into a request, which owns all that a search needs. It runs the
//! request's query, and lends the result to an [`Answer`], which reports, draws and saves it.
//! Nothing here prints or starts a thread, and only a path that the caller gives is ever opened.

mod answer;
mod basemap;
mod distance;
mod escape;
mod info;
pub mod json;
mod links;
pub mod options;
mod places;
mod polled;
mod rasters;
mod route;
pub mod text;
mod wave;

pub use answer::{Answer, Medium};
pub use basemap::{Basemap, MapFile};
pub use distance::{DistanceRequest, FieldAnswer, FieldPart, HeldField, Sources};
pub use escape::{EscapeAnswer, EscapeRequest, Fate};
pub use gridwave_io::progress::{Progress, UNWATCHED};
pub use gridwave_picture::Colour;
pub use info::{MARKERS, MapAnswer, MapReport};
pub use links::{restore_links, restoring};
pub use options::SearchOptions;
pub use places::{Locator, Places, Role, Warn};
pub use rasters::{RegionsAnswer, WallDistanceAnswer};
pub use route::{RouteAnswer, RouteOptions, RouteRequest, RoutesRequest};
