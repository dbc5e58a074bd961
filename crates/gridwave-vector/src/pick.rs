//! Lays features over a map.

use gridwave::{Cell, Grid};
use gridwave_io::{Error, Georef, Message, Result, bail, error, memory};

use crate::Point;
use crate::cover::Cover;
use crate::read::{Feature, Geometry, Origin, Vectors};
use crate::system::System;

/// No place on Earth is this many cells from a map, and sums of such numbers can't overflow.
const FARTHEST: f64 = 1e15;

/// The cells of one feature.
#[derive(Debug)]
pub struct Picked {
    pub origin: Origin,
    pub id: Option<String>,
    /// The cell of each point, which may be a wall.
    pub points: Vec<Cell>,
    /// The open cells under its lines and polygons, in row order.
    pub covered: Vec<Cell>,
}

/// Every feature of a file, in order. At least one has a cell.
#[derive(Debug)]
pub struct Picks {
    pub features: Vec<Picked>,
    pub warnings: Vec<Message>,
}

impl Vectors {
    /// Finds each feature's cells. A point off the map is an error, and other features are clipped.
    pub fn pick(&self, grid: &Grid, georef: Option<&Georef>) -> Result<Picks> {
        let overlay = Overlay::new(self, grid, georef)?;
        let mut features = memory::with_capacity(self.features.len())?;
        for feature in &self.features {
            let blame = |error| feature.origin.blame(feature.id.as_deref(), error);
            features.push(overlay.pick(feature).map_err(blame)?);
        }
        let is_idle = |picked: &&Picked| picked.points.is_empty() && picked.covered.is_empty();
        let idle = memory::collect(features.iter().filter(is_idle))?;
        if idle.len() == features.len() {
            return Err(overlay.nothing_picked(&self.features[0]));
        }
        let rough = (overlay.systems.as_ref()).and_then(|(file, map)| file.warning(map));
        let warnings = rough.into_iter().chain(idle_warning(&idle)).collect();
        Ok(Picks { features, warnings })
    }
}

fn idle_warning(idle: &[&Picked]) -> Option<Message> {
    let first = idle.first()?;
    let name = first.origin.with_id(first.id.as_deref());
    let subject = match idle.len() - 1 {
        0 => format!("{name} picks"),
        more => format!("{name} and {more} more pick"),
    };
    Some(format!("{subject} no open cell; a polygon picks those whose centres it holds").into())
}

struct Overlay<'a> {
    grid: &'a Grid,
    georef: &'a Georef,
    /// The file's system and the map's, unless the file is in the map's own coordinates.
    systems: Option<(&'a System, System)>,
    /// What may be added to x without moving a place: whole turns, on a map in degrees.
    turns: &'static [f64],
}

impl<'a> Overlay<'a> {
    fn new(vectors: &'a Vectors, grid: &'a Grid, georef: Option<&'a Georef>) -> Result<Self> {
        let Some(georef) = georef else {
            bail!(
                Place,
                "the file holds coordinates, but the map has none; on this one, list cells as ROW,COL"
            );
        };
        let with_map = |file| System::of_map(Some(georef)).map(|map| (file, map));
        Ok(Overlay {
            grid,
            georef,
            systems: vectors.system.as_ref().map(with_map).transpose()?,
            turns: match georef.in_degrees() {
                true => &[0.0, 360.0, -360.0],
                false => &[0.0],
            },
        })
    }

    fn pick(&self, feature: &Feature) -> Result<Picked> {
        let cell = |&point| self.cell(point).ok_or_else(|| self.misplaced(point));
        let points = feature.geometry.points.iter().map(cell);
        Ok(Picked {
            origin: feature.origin,
            id: feature.id.clone(),
            points: points.collect::<Result<_>>()?,
            covered: self.covered(&feature.geometry)?,
        })
    }

    /// A point of the file, in the map's coordinates.
    fn project(&self, point: Point) -> Option<Point> {
        match &self.systems {
            Some((file, map)) => file.convert(point, map),
            None => Some(point),
        }
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        self.cell_at(self.project(point)?)
    }

    fn cell_at(&self, [x, y]: Point) -> Option<Cell> {
        let mut turns = self.turns.iter();
        turns.find_map(|turn| self.georef.cell(x + turn, y).ok())
    }

    fn covered(&self, geometry: &Geometry) -> Result<Vec<Cell>> {
        let mut cover = Cover::new(self.grid.rows(), self.grid.cols());
        for &turn in self.turns {
            for line in &geometry.lines {
                cover.line(&self.in_cells(line, turn)?)?;
            }
            for rings in &geometry.polygons {
                let rings = rings.iter().map(|ring| self.in_cells(ring, turn));
                cover.polygon(&rings.collect::<Result<_>>()?)?;
            }
        }
        let mut cells = cover.into_cells();
        cells.retain(|&cell| self.grid.is_open(cell));
        Ok(cells)
    }

    fn in_cells(&self, path: &[Point], turn: f64) -> Result<Vec<Point>> {
        let place = |point| {
            let [x, y] = self.project(point)?;
            let (row, col) = self.georef.offset(x + turn, y);
            (row.abs() < FARTHEST && col.abs() < FARTHEST).then_some([col, row])
        };
        let placed = |&point| place(point).ok_or_else(|| self.misplaced(point));
        path.iter().map(placed).collect()
    }

    fn misplaced(&self, point @ [x, y]: Point) -> Error {
        let advice = self
            .likely_mistake(point)
            .map_or_else(|| self.extent(), String::from);
        error!(Place, "the point ({x:?}, {y:?}) is off the map{advice}")
    }

    fn nothing_picked(&self, first: &Feature) -> Error {
        let Geometry {
            lines, polygons, ..
        } = &first.geometry;
        let vertex = lines
            .iter()
            .chain(polygons.iter().flatten())
            .flatten()
            .next();
        let error = match vertex {
            Some(&vertex) if self.cell(vertex).is_none() => self.misplaced(vertex),
            _ => error!(
                Place,
                "it is empty, lies in walls, or holds no cell's centre"
            ),
        };
        (first.origin.blame(first.id.as_deref(), error)).within("no feature picks an open cell")
    }

    /// The end of a sentence, if another reading of the numbers would put them on the map.
    fn likely_mistake(&self, point @ [x, y]: Point) -> Option<&'static str> {
        let in_degrees = match &self.systems {
            Some((file, _)) => file.in_degrees(),
            None => self.georef.in_degrees(),
        };
        let as_degrees = || {
            let map = System::of_map(Some(self.georef)).ok()?;
            self.cell_at(System::wgs_84().ok()?.convert(point, &map)?)
        };
        Some(match (self.cell([y, x]), in_degrees) {
            (Some(_), true) => {
                ", but would be on it with longitude and latitude swapped; give the longitude first"
            }
            (Some(_), false) => ", but would be on it with x and y swapped; give x first",
            (None, true) if self.cell_at(point).is_some() => {
                ", but looks like the map's own coordinates; in CSV, name the columns x,y, and in GeoJSON, name the system in \"crs\""
            }
            (None, false) if as_degrees().is_some() => {
                ", but looks like a longitude and a latitude; in CSV, name the columns lon,lat, and in GeoJSON, leave out \"crs\""
            }
            _ => return None,
        })
    }

    /// The end of a sentence that says where the map lies, in the file's own terms.
    fn extent(&self) -> String {
        let (rows, cols) = (self.grid.rows() as f64, self.grid.cols() as f64);
        let corner = |row, col| {
            let corner = self.georef.point(row, col).into();
            let [x, y] = match &self.systems {
                Some((file, map)) => map.convert(corner, file)?,
                None => corner,
            };
            let [x, y] = [x, y].map(|part| (part * 1e4).round() / 1e4);
            Some(format!("({x}, {y})"))
        };
        match corner(rows, 0.0).zip(corner(0.0, cols)) {
            Some((one, other)) => format!(", which runs from {one} to {other}"),
            None => String::new(),
        }
    }
}
