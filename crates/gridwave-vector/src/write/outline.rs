//! The polygons round the cells within a level, in columns and rows from the top left corner.

use gridwave::{UNREACHED, Values};
use gridwave_formats::{Result, error, memory};

use crate::{Point, Polygon, edges};

/// An outline keeps this share of a cell from each centre, so that no two rings touch.
const MARGIN: f64 = 0.01;

pub struct Outliner {
    /// The values are negated, since marching squares outlines those at or above a level.
    negated: Vec<f64>,
    rows: usize,
    cols: usize,
}

impl Outliner {
    pub fn new(values: Values, (rows, cols): (usize, usize)) -> Result<Outliner> {
        let negated = match values {
            Values::Float(values) => memory::collect(values.iter().map(|value| -value))?,
            Values::Int(steps) => memory::collect(steps.iter().map(|&step| match step {
                UNREACHED => f64::NEG_INFINITY,
                _ => -f64::from(step),
            }))?,
        };
        Ok(Outliner {
            negated,
            rows,
            cols,
        })
    }

    /// Seen as the map is drawn, the inside is to the left of each ring.
    pub fn polygons(&self, level: f64) -> Result<Vec<Polygon>> {
        let rings = contour::contour_rings(&self.negated, -level, self.cols, self.rows)
            .map_err(|cause| error!(Format, "the level {level} can't be outlined: {cause}"))?;
        let points = |ring: contour::Ring| ring.iter().map(|point| [point.x, point.y]).collect();
        let rings: Vec<Vec<Point>> = rings.into_iter().map(points).collect();
        let outlines = outline_of_each(&rings)?;
        let mut polygons = vec![Polygon::new(); rings.len()];
        for (number, mut ring) in rings.into_iter().enumerate() {
            ring.iter_mut()
                .for_each(|point| *point = self.interpolated(*point, -level));
            match outlines[number] {
                outline if outline == number => polygons[outline].insert(0, ring),
                outline => polygons[outline].push(ring),
            }
        }
        polygons.retain(|polygon| !polygon.is_empty());
        Ok(polygons)
    }

    /// Moves a point from midway between two centres to where the field meets the level.
    /// Beside a wall or the map's edge, it stays.
    fn interpolated(&self, mut point: Point, level: f64) -> Point {
        let (col, row) = (point[0] as usize, point[1] as usize);
        let (axis, stride, is_inside) = match point[0].fract() == 0.0 {
            true => (0, 1, (1..self.cols).contains(&col)),
            false => (1, self.cols, (1..self.rows).contains(&row)),
        };
        if is_inside {
            let at = row * self.cols + col;
            let (before, after) = (self.negated[at - stride], self.negated[at]);
            if (after - before).is_finite() {
                let share = (level - before) / (after - before);
                point[axis] += share.clamp(MARGIN, 1.0 - MARGIN) - 0.5;
            }
        }
        point
    }
}

/// For each ring, the number of the outline that it is, or that it is a hole in.
///
/// Along a row of centres, crossings pair up: each pair bounds one stretch of one polygon. So the
/// ring just left of a hole's leftmost point belongs to the same polygon, and is met before it.
fn outline_of_each(rings: &[Vec<Point>]) -> Result<Vec<usize>> {
    let mut crossings = Vec::new();
    for (number, ring) in rings.iter().enumerate() {
        for &[x, y] in ring[1..].iter().filter(|point| point[0].fract() == 0.0) {
            memory::push(&mut crossings, (y as usize, x as usize, number))?;
        }
    }
    crossings.sort_unstable();
    let mut outlines: Vec<_> = (rings.iter().enumerate())
        .map(|(number, ring)| is_outline(ring).then_some(number))
        .collect();
    for &[(_, _, left), (_, _, right)] in crossings.as_chunks().0 {
        outlines[right] = outlines[right].or(outlines[left]);
    }
    let found = outlines.into_iter().enumerate();
    Ok(found
        .map(|(number, outline)| outline.unwrap_or(number))
        .collect())
}

fn is_outline(ring: &[Point]) -> bool {
    let twice_area = edges(ring).map(|(a, b)| a[1] * b[0] - a[0] * b[1]);
    twice_area.sum::<f64>() > 0.0
}
