//! Points, lines and polygons, to and from the cells of a map. This crate is internal: its API may
//! change in any release.
//!
//! In: text → [`Vectors`] → the map's coordinates → the cells of each feature.
//! Out: a route or a field → WGS 84 → GeoJSON.

mod clip;
mod cover;
mod overlay;
mod pick;
mod read;
mod system;
mod write;

pub use pick::{Overlaps, Picked, Picks};
pub use read::{Origin, Vectors};
pub use write::GeoJsonWriter;

/// `[x, y]`. That is longitude and latitude, or columns and rows from a map's top left corner.
type Point = [f64; 2];

/// Its outline first, and then its holes.
type Polygon = Vec<Vec<Point>>;

/// Each point of a ring with the next, whether or not the first is repeated at the end.
fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let next = ring.iter().cycle().skip(1);
    ring.iter().copied().zip(next.copied())
}
