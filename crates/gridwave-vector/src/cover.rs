//! The cells under a line or a polygon. Points are in columns and rows from the top left corner.

use std::ops::Range;

use gridwave::Cell;
use gridwave_io::{Result, memory};

use crate::{Point, Polygon, edges};

/// A line that enters a cell by less than this share of it is rounding, and does not cross it.
const GRAZE: f64 = 1e-7;

/// Gathers cells of a map, and leaves out whatever lies off it.
pub struct Cover {
    rows: usize,
    cols: usize,
    cells: Vec<Cell>,
}

impl Cover {
    pub fn new(rows: usize, cols: usize) -> Cover {
        let cells = Vec::new();
        Cover { rows, cols, cells }
    }

    /// Each cell once, in row order.
    pub fn into_cells(mut self) -> Vec<Cell> {
        self.cells.sort_unstable();
        self.cells.dedup();
        self.cells
    }

    /// Adds every cell that the line crosses.
    pub fn line(&mut self, line: &[Point]) -> Result<()> {
        for pair in line.windows(2) {
            let (top, bottom) = top_first(pair[0], pair[1]);
            let is_level = bottom[1] - top[1] <= 2.0 * GRAZE;
            for row in crossed(top[1], bottom[1], self.rows) {
                let x = |y: usize| x_at((y as f64).clamp(top[1], bottom[1]), top, bottom);
                let (a, b) = match is_level {
                    true => (top[0], bottom[0]),
                    false => (x(row), x(row + 1)),
                };
                self.add(row, crossed(a.min(b), a.max(b), self.cols))?;
            }
        }
        Ok(())
    }

    /// Adds the cells whose centres the polygon holds.
    pub fn polygon(&mut self, polygon: &Polygon) -> Result<()> {
        let mut crossings = Vec::new();
        for (one, other) in polygon.iter().flat_map(|ring| edges(ring)) {
            let (top, bottom) = top_first(one, other);
            for row in centres(top[1], bottom[1], self.rows) {
                memory::push(&mut crossings, (row, x_at(row as f64 + 0.5, top, bottom)))?;
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        // A closed ring leaves each row as often as it enters.
        for &[(row, enters), (_, leaves)] in crossings.as_chunks().0 {
            self.add(row, centres(enters, leaves, self.cols))?;
        }
        Ok(())
    }

    fn add(&mut self, row: usize, mut cols: Range<usize>) -> Result<()> {
        cols.try_for_each(|col| memory::push(&mut self.cells, (row, col)))
    }
}

fn top_first(one: Point, other: Point) -> (Point, Point) {
    if one[1] <= other[1] {
        (one, other)
    } else {
        (other, one)
    }
}

fn x_at(y: f64, top: Point, bottom: Point) -> f64 {
    top[0] + (bottom[0] - top[0]) * ((y - top[1]) / (bottom[1] - top[1]))
}

/// Those of `count` cells in a row that a stretch passes through. One with no length picks a cell too.
fn crossed(from: f64, to: f64, count: usize) -> Range<usize> {
    if to < -GRAZE || from > count as f64 + GRAZE {
        return 0..0;
    }
    let first = ((from + GRAZE) as usize).min(count - 1);
    first..((to - GRAZE).ceil() as usize).clamp(first + 1, count)
}

/// Those of `count` cells in a row whose centres lie in `from..to`.
fn centres(from: f64, to: f64, count: usize) -> Range<usize> {
    let next = |at: f64| ((at - 0.5).ceil() as usize).min(count);
    next(from)..next(to)
}
