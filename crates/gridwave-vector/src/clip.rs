//! Cuts lines and rings to a rectangle, by the method of Sutherland and Hodgman.

use crate::{Point, edges};

/// The least and the greatest x, and the same for y.
#[derive(Clone, Copy)]
pub struct Window(pub [[f64; 2]; 2]);

impl Window {
    pub fn holds(&self, point: &Point) -> bool {
        (0..2).all(|axis| (self.0[axis][0]..=self.0[axis][1]).contains(&point[axis]))
    }

    /// The part of a ring's inside that is within the window. Where it leaves, it follows the window's edge.
    pub fn ring(&self, mut ring: Vec<Point>) -> Vec<Point> {
        for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let bound = self.0[axis][side];
            let is_inside = |point: Point| [point[axis] >= bound, point[axis] <= bound][side];
            let mut kept = Vec::new();
            for (from, to) in edges(&ring) {
                kept.extend(is_inside(from).then_some(from));
                if is_inside(from) != is_inside(to) {
                    let share = (bound - from[axis]) / (to[axis] - from[axis]);
                    let mut crossing =
                        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
                    crossing[axis] = bound;
                    kept.push(crossing);
                }
            }
            ring = kept;
        }
        ring
    }

    /// Pieces that together cover the part of a line that is within the window.
    pub fn line(&self, line: Vec<Point>) -> Vec<Vec<Point>> {
        match line.iter().all(|point| self.holds(point)) {
            true => vec![line],
            // A segment can be clipped as a ring that goes there and back.
            false => line
                .windows(2)
                .map(|ends| self.ring(ends.to_vec()))
                .collect(),
        }
    }
}
