//! Results as GeoJSON, by RFC 7946: in WGS 84, with outlines anticlockwise, and cut at 180°.

mod antimeridian;
mod outline;

use std::io::{self, Write};

use geographiclib_rs::{Geodesic, InverseGeodesic};
use geojson::{Feature, FeatureCollection, GeometryValue, Position};
use gridwave::{Cell, Values};
use gridwave_formats::progress::{Progress, poll};
use gridwave_formats::{Georef, Result, bail, error, memory, wrap_longitude};

use crate::system::{Conversion, System};
use crate::{Point, Polygon};
use outline::Outliner;

/// About 10 cm, in degrees.
const GAP: f64 = 1e-6;

/// How far, in cells, an edge may stray from its true course.
/// An outline passes close to centres, but a route only has to stay in its cells.
const OUTLINE_DEVIATION: f64 = 0.002;
const ROUTE_DEVIATION: f64 = 0.1;
const MAX_HALVINGS: usize = 16;

/// Gathers the features of one file.
pub struct GeoJsonWriter<'a> {
    georef: &'a Georef,
    conversion: Conversion,
    collection: FeatureCollection,
}

impl<'a> GeoJsonWriter<'a> {
    /// Fails unless the map can be placed on the Earth.
    pub fn new(georef: Option<&'a Georef>) -> Result<Self> {
        let Some(georef) = georef.filter(|georef| georef.has_crs()) else {
            bail!(
                Option,
                "GeoJSON is in longitude and latitude, but the map names no coordinate system; give it one with gdal_translate -a_srs, or write another format"
            );
        };
        Ok(GeoJsonWriter {
            georef,
            conversion: Conversion::new(System::wgs_84()?, georef)?,
            collection: FeatureCollection {
                bbox: None,
                ..FeatureCollection::new([])
            },
        })
    }

    /// Adds a line through the centres of the cells, or a point if there is only one. `names` are those of its ends.
    pub fn add_route(&mut self, cells: &[Cell], cost: f64, [from, to]: [String; 2]) -> Result<()> {
        let centres = cells
            .iter()
            .map(|&(row, col)| [col as f64 + 0.5, row as f64 + 0.5]);
        let line = self.in_degrees(centres, ROUTE_DEVIATION)?;
        let mut parts: Vec<_> = antimeridian::cut_line(&line)
            .iter()
            .map(|part| positions(part))
            .collect();
        let geometry = match (line.len(), parts.len()) {
            (1, _) => GeometryValue::Point {
                coordinates: parts.remove(0).remove(0),
            },
            (_, 1) => GeometryValue::LineString {
                coordinates: parts.remove(0),
            },
            _ => GeometryValue::MultiLineString { coordinates: parts },
        };
        let earth = Geodesic::wgs84();
        let metres =
            |leg: &[Point]| -> f64 { earth.inverse(leg[0][1], leg[0][0], leg[1][1], leg[1][0]) };
        let length = (line.windows(2).map(metres).sum::<f64>() * 1e3).round() / 1e3 + 0.0;
        let mut feature = Feature::from(geometry);
        feature.set_property("cost", cost);
        feature.set_property("length", length);
        feature.set_property("from", from);
        feature.set_property("to", to);
        self.collection.features.push(feature);
        Ok(())
    }

    /// Adds a feature for each level, which holds the centres of the cells whose value is at most that.
    pub fn add_levels(&mut self, values: Values, levels: &[f64], progress: Progress) -> Result<()> {
        let outliner = Outliner::new(values, self.georef.shape())?;
        for (done, &level) in levels.iter().enumerate() {
            poll(progress, done as f64 / levels.len() as f64)?;
            let mut coordinates = Vec::new();
            for polygon in outliner.polygons(level)? {
                for part in antimeridian::cut_polygon(self.placed(&polygon)?) {
                    coordinates.push(part.iter().map(|ring| positions(ring)).collect());
                }
            }
            let mut feature = Feature::from(GeometryValue::MultiPolygon { coordinates });
            feature.set_property("level", level);
            self.collection.features.push(feature);
        }
        Ok(())
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, &self.collection)?;
        writeln!(out)
    }

    /// A polygon in degrees, with its inside still to the left of each ring.
    fn placed(&self, polygon: &Polygon) -> Result<Polygon> {
        let [_, a, b, _, d, e] = self.georef.transform();
        let is_mirrored = a * e - b * d > 0.0;
        let place = |ring: &Vec<Point>| match is_mirrored {
            true => self.in_degrees(ring.iter().rev().copied(), OUTLINE_DEVIATION),
            false => self.in_degrees(ring.iter().copied(), OUTLINE_DEVIATION),
        };
        polygon.iter().map(place).collect()
    }

    /// A path in degrees. Its edges are straight there, so on a projected map they are halved until
    /// they stray from their course by less than `max_deviation` cells.
    fn in_degrees(
        &self,
        path: impl ExactSizeIterator<Item = Point>,
        max_deviation: f64,
    ) -> Result<Vec<Point>> {
        // This covers the copies that follow.
        memory::check_room_if_large(path.len() * 8 * size_of::<Point>())?;
        // A map that spans 360° meets itself, and two polygons must not touch along a line.
        // So a small gap is left there.
        let [west, _, east, _] = self.georef.extent();
        let (west, east) = match east - west > 360.0 - GAP && (west + 180.0).abs() > GAP {
            true => (west + GAP, east.min(west + 360.0) - GAP),
            false => (west, east),
        };
        let convert = |[col, row]: Point| {
            let (mut x, mut y) = self.georef.point(row, col);
            if self.georef.in_degrees() {
                x = x.clamp(west, east);
                // A raster with a row of centres on a pole reaches half a cell past it.
                y = y.clamp(-90.0, 90.0);
            }
            let degrees = self.conversion.to_file([x, y]);
            degrees.map(antimeridian::wrapped).ok_or_else(|| {
                error!(Format, "the map's point ({x:?}, {y:?}) is not on the Earth; check its coordinate system")
            })
        };
        let (mut placed, mut ahead, mut here) = (Vec::<Point>::new(), Vec::new(), [0.0; 2]);
        for point in path {
            ahead.push(point);
            while let Some(&next) = ahead.last() {
                let (end, length) = (convert(next)?, (next[0] - here[0]).hypot(next[1] - here[1]));
                // The edge bends by no more than its difference in longitude, which bounds how far it strays.
                let turn = placed
                    .last()
                    .map_or(0.0, |last| wrap_longitude(end[0] - last[0], 0.0).abs());
                let strays = turn.to_radians() * length / 4.0 > max_deviation;
                if strays && !self.georef.in_degrees() && ahead.len() < MAX_HALVINGS {
                    ahead.push([0, 1].map(|axis| here[axis].midpoint(next[axis])));
                } else {
                    memory::push(&mut placed, end)?;
                    here = next;
                    ahead.pop();
                }
            }
        }
        Ok(placed)
    }
}

/// Nine decimals of a degree are a tenth of a millimetre.
fn positions(path: &[Point]) -> Vec<Position> {
    let rounded = |degrees: f64| (degrees * 1e9).round() / 1e9;
    path.iter().map(|point| point.map(rounded).into()).collect()
}
