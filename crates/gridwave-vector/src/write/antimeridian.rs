//! Cuts lines and polygons where they cross 180°, so that none seems to span the world.

use crate::{Point, Polygon, edges};

/// The corners of the world, anticlockwise, each with how far along the world's edge it lies.
const CORNERS: [(f64, Point); 4] = [
    (180.0, [180.0, 90.0]),
    (540.0, [-180.0, 90.0]),
    (720.0, [-180.0, -90.0]),
    (1080.0, [180.0, -90.0]),
];
const PERIMETER: f64 = 1080.0;

/// Rounding in a raster's transform may put its edge this far past 180°.
const SLIVER: f64 = 1e-7;

/// The same place, with a longitude from −180 to 180.
pub fn wrapped([lon, lat]: Point) -> Point {
    match lon.abs() <= 180.0 + SLIVER {
        true => [lon.clamp(-180.0, 180.0), lat],
        false => [(lon + 180.0).rem_euclid(360.0) - 180.0, lat],
    }
}

fn crosses(from: Point, to: Point) -> bool {
    (to[0] - from[0]).abs() > 180.0
}

pub fn cut_line(line: &[Point]) -> Vec<Vec<Point>> {
    let (mut parts, mut part) = (Vec::new(), Vec::<Point>::new());
    for &to in line {
        if let Some(&from) = part.last().filter(|&&from| crosses(from, to)) {
            let (before, after) = (180.0 - from[0].abs(), 180.0 - to[0].abs());
            let share = before / (before + after).max(f64::MIN_POSITIVE);
            let edge = 180_f64.copysign(from[0]);
            let lat = from[1] + (to[1] - from[1]) * share;
            part.push([edge, lat]);
            parts.push(std::mem::replace(&mut part, vec![[-edge, lat]]));
        }
        part.push(to);
    }
    parts.push(part);
    parts
}

/// The rings are closed, and have the inside to their left. One may go round a pole.
pub fn cut_polygon(rings: Polygon) -> Vec<Polygon> {
    let is_cut = |ring: &Vec<Point>| edges(ring).any(|(from, to)| crosses(from, to));
    if !rings.iter().any(is_cut) {
        return vec![rings];
    }
    let (cut, whole): (Vec<_>, Vec<_>) = rings.into_iter().partition(is_cut);
    let mut arcs: Vec<_> = cut.iter().flat_map(|ring| arcs_of(ring)).collect();
    let mut polygons: Vec<Polygon> = Vec::new();
    while let Some(arc) = arcs.pop() {
        polygons.push(vec![closed(arc, &mut arcs)]);
    }
    for hole in whole {
        let around = polygons
            .iter_mut()
            .find(|polygon| holds(&polygon[0], hole[0]));
        if let Some(polygon) = around {
            polygon.push(hole);
        }
    }
    polygons
}

/// Splits a ring into arcs, each from one crossing of 180° to the next.
fn arcs_of(ring: &[Point]) -> Vec<Vec<Point>> {
    // A ring that ran along the cut would touch itself once closed.
    let inside = |&[lon, lat]: &Point| [lon.clamp(SLIVER - 180.0, 180.0 - SLIVER), lat];
    let mut arcs = cut_line(&ring.iter().map(inside).collect::<Vec<_>>());
    let first = arcs.remove(0);
    if let Some(last) = arcs.last_mut() {
        last.extend(&first[1..]);
    }
    arcs
}

/// Follows the world's edge anticlockwise from the end of each arc to the start of the next.
fn closed(mut ring: Vec<Point>, arcs: &mut Vec<Vec<Point>>) -> Vec<Point> {
    let along = |[lon, lat]: Point| if lon > 0.0 { 90.0 + lat } else { 630.0 - lat };
    loop {
        let here = along(ring[ring.len() - 1]);
        let ahead = |place: f64| (place - here).rem_euclid(PERIMETER);
        let starts = arcs.iter().map(|arc| ahead(along(arc[0]))).enumerate();
        let home = ahead(along(ring[0]));
        let next = starts
            .filter(|start| start.1 < home)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let mut corners = CORNERS.map(|(place, corner)| (ahead(place), corner));
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let passed = corners
            .iter()
            .filter(|corner| corner.0 < next.map_or(home, |next| next.1));
        ring.extend(passed.map(|corner| corner.1));
        match next {
            Some((number, _)) => ring.extend(arcs.swap_remove(number)),
            None => {
                ring.push(ring[0]);
                return ring;
            }
        }
    }
}

fn holds(ring: &[Point], [x, y]: Point) -> bool {
    let is_right = |&(a, b): &(Point, Point)| {
        (a[1] > y) != (b[1] > y) && x < a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1])
    };
    edges(ring).filter(is_right).count() % 2 == 1
}
