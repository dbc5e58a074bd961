//! Geometry as well-known text, such as `POINT (4.3 44.6)`.

use gridwave_formats::{Result, bail, error, memory, quoted};
use wkt::Wkt;
use wkt::types::{LineString, Point, Polygon};

use super::Geometry;

/// The parser recurses into each collection.
const MAX_COLLECTIONS: usize = 32;

/// Parsed text takes up to about this many bytes for each of its own.
const MEMORY_PER_BYTE: usize = 32;

/// `code` is the system that earlier rows have named, as PostGIS does with `SRID=4326;`.
pub fn read(text: &str, code: &mut Option<u32>) -> Result<Geometry> {
    let refusal = || {
        error!(
            Format,
            "{} is not geometry in well-known text, such as POINT (4.3 44.6)",
            quoted(text)
        )
    };
    let mut shape = text;
    if let Some((own, rest)) = text
        .strip_prefix("SRID=")
        .and_then(|rest| rest.split_once(';'))
    {
        let own = own.parse().map_err(|_| refusal())?;
        if *code.get_or_insert(own) != own {
            bail!(Format, "the file has two coordinate systems; keep one");
        }
        shape = rest;
    }
    memory::check_room_if_large(text.len().saturating_mul(MEMORY_PER_BYTE))?;
    let is_shallow = shape.to_ascii_uppercase().matches("COLLECTION").count() <= MAX_COLLECTIONS;
    let parsed: Option<Wkt> = is_shallow.then(|| shape.parse().ok()).flatten();
    let mut geometry = Geometry::default();
    add(&mut geometry, &parsed.ok_or_else(refusal)?);
    let is_finite = geometry.vertices().flatten().all(|part| part.is_finite());
    is_finite.then_some(geometry).ok_or_else(refusal)
}

fn add(geometry: &mut Geometry, shape: &Wkt) {
    let point = |point: &Point| point.coord().map(|at| [at.x, at.y]);
    let line = |line: &LineString| line.coords().iter().map(|at| [at.x, at.y]).collect();
    let polygon = |polygon: &Polygon| polygon.rings().iter().map(line).collect();
    match shape {
        Wkt::Point(one) => geometry.points.extend(point(one)),
        Wkt::LineString(one) => geometry.lines.push(line(one)),
        Wkt::Polygon(one) => geometry.polygons.push(polygon(one)),
        Wkt::MultiPoint(all) => geometry
            .points
            .extend(all.points().iter().filter_map(point)),
        Wkt::MultiLineString(all) => geometry.lines.extend(all.line_strings().iter().map(line)),
        Wkt::MultiPolygon(all) => geometry.polygons.extend(all.polygons().iter().map(polygon)),
        Wkt::GeometryCollection(all) => {
            all.geometries().iter().for_each(|part| add(geometry, part))
        }
    }
}
