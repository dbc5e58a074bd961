//! The triangles across which a wave at any angle advances.

use super::{Degrees, Graph, Price};

/// No triangle is thinner than this, as one at a pole would be. The kernel divides by its width.
const LEAST_WIDTH: f64 = 1e-3;

/// A cell, a straight neighbour, and a diagonal neighbour on either side of that one.
#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub straight: Price,
    /// The price of the hypotenuse, if the corner at the straight neighbour is a right angle.
    pub diagonal: Price,
    /// The distance between the straight neighbour and a diagonal one.
    pub width: f64,
    /// On the earth it is not quite a right angle. Each true diagonal is so much longer, first the one on the side of the lower row or column.
    pub skews: [f64; 2],
}

impl Graph<'_> {
    /// The triangle that leads from row `from` to row `to`. If those are the same, it leads along
    /// that row. Rows off the map stand for the nearest one on it.
    pub fn triangle(&self, from: isize, to: isize) -> Triangle {
        let metric = &self.metric;
        let Some(degrees) = &self.terrain.degrees else {
            let sides = [metric.vertical, metric.horizontal];
            return Triangle {
                straight: sides[usize::from(from == to)],
                diagonal: metric.diagonal,
                width: sides[usize::from(from != to)].length(),
                skews: [0.0; 2],
            };
        };
        let (length, width, diagonals) = match from == to {
            true => {
                let (up, down) = (degrees.step_below(from - 1), degrees.step_below(from));
                (degrees.row_width(from), up.0.min(down.0), [up.1, down.1])
            }
            false => {
                let (straight, diagonal) = degrees.step_below(from.min(to));
                (straight, degrees.row_width(from), [diagonal; 2])
            }
        };
        let width = width.max(LEAST_WIDTH * length);
        let hypotenuse = (length * length + width * width).sqrt();
        let price = |length: f64| {
            let leave = length * metric.weights.share_left * f64::from(u8::from(metric.priced));
            Price {
                leave,
                enter: length - leave,
            }
        };
        Triangle {
            straight: price(length),
            diagonal: price(hypotenuse),
            width,
            skews: diagonals.map(|diagonal| diagonal - hypotenuse),
        }
    }
}

impl Degrees {
    /// The lengths of a straight move and of a diagonal, between a row and the next. Off the map they are the nearest ones on it.
    pub(super) fn step_below(&self, row: isize) -> (f64, f64) {
        let row = (row.max(0) as usize).min(self.latitudes.len().saturating_sub(2));
        (
            self.lengths(row, [0, 1, 0])[0],
            self.lengths(row, [0, 1, 1])[0],
        )
    }

    pub(super) fn row_width(&self, row: isize) -> f64 {
        let row = (row.max(0) as usize).min(self.latitudes.len() - 1);
        self.lengths(row, [0, 0, 1])[0]
    }
}
