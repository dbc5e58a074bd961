//! A walker's outline, and the cells that it overlaps.

use crate::error::{LARGEST, check_range};
use crate::graph::Hex;
use crate::{Error, Result};

const MOST_CORNERS: usize = 256;

/// An outline may reach so many cells from the walker's own.
const MOST_REACH: usize = 128;

/// An overlap of less than this share of a cell is only a touch, and rounding.
const TOUCH: f64 = 1e-10;

type Point = [f64; 2];

/// A simple polygon, whose corners are each so far ahead of the walker and so far to its left.
pub(crate) struct Outline {
    corners: Vec<Point>,
    /// A cell's height and width.
    sides: [f64; 2],
    hex: Option<Hex>,
    /// No cell that is more rows or columns away is overlapped.
    pub reach: usize,
}

impl Outline {
    pub fn new(given: &[(f64, f64)], sides: [f64; 2], hex: Option<Hex>) -> Result<Self> {
        let refuse = |complaint: &str| Err(Error::in_option("footprint", complaint));
        if given.len() > MOST_CORNERS + 1 {
            let count = given.len();
            return refuse(&format!(
                "may have {MOST_CORNERS} corners at most, not {count}"
            ));
        }
        let mut corners = Vec::from_iter(given.iter().map(|&(ahead, left)| [ahead, left]));
        for &part in corners.as_flattened() {
            check_range("footprint", part, -LARGEST, LARGEST)?;
        }
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        if crosses_itself(&corners) {
            return refuse("crosses itself; list its corners in order round the outline");
        } else if area(&corners) == 0.0 {
            return refuse("has no area; give three corners or more that are not in one line");
        }
        let radius = corners.iter().map(|[x, y]| (x * x + y * y).sqrt());
        let cells = radius.fold(0.0, f64::max) / sides[0].min(sides[1]);
        if cells > MOST_REACH as f64 {
            let complaint = format!(
                "reaches {cells:.0} cells from the walker's own, but {MOST_REACH} is the most; give it in map units, or check the "
            );
            return Err(Error::in_option("footprint", complaint).naming("cell_size", ""));
        }
        // The lines of hexagons lie closer than their cells are wide.
        let lines = if hex.is_some() { 1.16 * cells } else { cells };
        Ok(Self {
            corners,
            sides,
            hex,
            reach: lines as usize + 2,
        })
    }

    /// The corners of a walker who faces along a unit vector. They are in cells, down and right.
    pub fn facing(&self, [down, right]: Point) -> Vec<Point> {
        let [height, width] = self.sides;
        let turned = |&[ahead, left]: &Point| {
            [
                (ahead * down - left * right) / height,
                (ahead * right + left * down) / width,
            ]
        };
        Vec::from_iter(self.corners.iter().map(turned))
    }

    /// Whether corners from [`Outline::facing`] overlap the cell at an offset from the walker's. Among hexagons that
    /// depends on the `parity` of the walker's row or column.
    pub fn overlaps(&self, corners: &[Point], offset: [isize; 2], parity: usize) -> bool {
        let (mut centre, pitch) = (offset.map(|way| way as f64), 0.75f64.sqrt());
        let mut normals: &[Point] = &[[1.0, 0.0], [0.0, 1.0]];
        let in_rows = [[0.0, 1.0], [pitch, 0.5], [pitch, -0.5]];
        let in_columns = in_rows.map(|[down, right]| [right, down]);
        if let Some(hex) = self.hex {
            let across = usize::from(!hex.shifts_rows());
            let shift = |line: usize| 0.5 * f64::from(u8::from(hex.shifts(line % 2)));
            centre[1 - across] += shift(parity + offset[across].unsigned_abs()) - shift(parity);
            centre[across] *= pitch;
            normals = if across == 0 { &in_rows } else { &in_columns };
        }
        let is_beyond = |axis: usize, sign: f64| {
            (corners.iter()).all(|corner| sign * (corner[axis] - centre[axis]) >= 0.6)
        };
        if (0..2).any(|axis| is_beyond(axis, 1.0) || is_beyond(axis, -1.0)) {
            return false;
        }
        let from_centre = |corner: &Point| [corner[0] - centre[0], corner[1] - centre[1]];
        let (mut inside, mut spare) = (Vec::from_iter(corners.iter().map(from_centre)), Vec::new());
        for &[down, right] in normals {
            clip(&inside, [down, right], &mut spare);
            clip(&spare, [-down, -right], &mut inside);
        }
        area(&inside) > TOUCH
    }
}

fn sides(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> + Clone {
    let nexts = corners.iter().cycle().skip(1);
    corners.iter().zip(nexts).map(|(&from, &to)| [from, to])
}

fn area(corners: &[Point]) -> f64 {
    let twice: f64 = sides(corners).map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
    twice.abs() / 2.0
}

fn crosses_itself(corners: &[Point]) -> bool {
    let side_of = |[a, b]: [Point; 2], point: Point| {
        (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])
    };
    let parts = |line, [from, to]: [Point; 2]| side_of(line, from) * side_of(line, to) < 0.0;
    let all = sides(corners);
    (all.clone()).any(|one| {
        all.clone()
            .any(|other| parts(one, other) && parts(other, one))
    })
}

/// The part of a polygon that lies at most half a cell from the origin along a unit vector, by the method of Sutherland
/// and Hodgman.
fn clip(corners: &[Point], normal: Point, kept: &mut Vec<Point>) {
    let excess = |point: Point| point[0] * normal[0] + point[1] * normal[1] - 0.5;
    kept.clear();
    for [from, to] in sides(corners) {
        let (before, after) = (excess(from), excess(to));
        if before <= 0.0 {
            kept.push(from);
        }
        if (before <= 0.0) != (after <= 0.0) {
            let share = before / (before - after);
            kept.push([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
        }
    }
}
