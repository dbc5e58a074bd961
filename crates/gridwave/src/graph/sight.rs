//! Straight legs between two centres, for a walker who is a square one cell wide.

use std::ops::RangeInclusive;

use super::{Graph, Offset, SIDE, Terrain, shifted, way_of};
use crate::Cell;

impl Terrain {
    /// Whether the walker can slide between two cells of one layer without overlapping a wall.
    pub fn is_clear(&self, one: Cell, other: Cell) -> bool {
        let ((top, from), (bottom, to)) = (one.min(other), one.max(other));
        if top == bottom {
            return self.is_open_along(top, from..=to);
        }
        swept(one, other).all(|(row, cols)| {
            self.is_open_along(row, cols.clone()) && self.is_open_along(row + 1, cols)
        })
    }

    /// Whether the walker would meet a fence that can't be crossed, one way or the other.
    pub fn is_fenced(&self, one: Cell, other: Cell) -> bool {
        let is_shut = |cell: Cell, offset: Offset| {
            let price = |cell, offset| self.fences.get(self.layout.tile_cell(cell), way_of(offset));
            price(cell, offset).max(price(shifted(cell, offset), offset.map(|by| -by)))
                == f64::INFINITY
        };
        let is_cut = |row: usize, cols: &RangeInclusive<usize>| {
            (*cols.start()..*cols.end()).any(|col| is_shut((row, col), [0, 1]))
        };
        match one.0 == other.0 {
            _ if self.fences.is_empty() => false,
            true => is_cut(one.0, &(one.1.min(other.1)..=one.1.max(other.1))),
            false => swept(one, other).any(|(row, mut cols)| {
                is_cut(row, &cols)
                    || is_cut(row + 1, &cols)
                    || cols.any(|col| is_shut((row, col), [1, 0]))
            }),
        }
    }

    fn is_open_along(&self, row: usize, cols: RangeInclusive<usize>) -> bool {
        !self.is_wall((row, *cols.start()))
            && self.open_run([row; 2], *cols.start(), cols.clone()) == cols
    }

    /// The columns around `col`, and `within` a range, that are open in both of two rows, as `col` is.
    pub fn open_run(
        &self,
        rows: [usize; 2],
        col: usize,
        within: RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        let firsts = rows.map(|row| self.layout.tiles_of_row(row).start);
        let lines = rows.map(|row| self.layout.row_in_tile(row));
        let walls_in = |at: usize, col: usize| self.walls[firsts[at] + col / SIDE][lines[at]];
        let walls = |col: usize| walls_in(0, col) | walls_in(1, col);
        let (mut first, mut last) = (col, col);
        while first > *within.start() {
            let ahead = walls(first - 1) << (SIDE - 1 - (first - 1) % SIDE);
            first -= (ahead.leading_zeros() as usize).min((first - 1) % SIDE + 1);
            if ahead != 0 {
                break;
            }
        }
        while last < *within.end() {
            let ahead = walls(last + 1) >> ((last + 1) % SIDE);
            last += (ahead.trailing_zeros() as usize).min(SIDE - (last + 1) % SIDE);
            if ahead != 0 {
                break;
            }
        }
        first.max(*within.start())..=last.min(*within.end())
    }
}

/// Between two rows the walker overlaps both, in every column that it comes within a cell of. This gives the upper row of
/// each such pair, and those columns.
#[inline]
fn swept(one: Cell, other: Cell) -> impl Iterator<Item = (usize, RangeInclusive<usize>)> {
    let ((top, from), (bottom, to)) = (one.min(other), one.max(other));
    let (down, across) = ((bottom - top) as i64, to as i64 - from as i64);
    (top..bottom).zip(0..).map(move |(row, step)| {
        let ends = [step, step + 1].map(|step| from as i64 * down + across * step);
        let [first, last] = [ends[0].min(ends[1]), ends[0].max(ends[1]) + down - 1];
        (row, (first / down) as usize..=(last / down) as usize)
    })
}

impl Graph<'_> {
    /// The integral of the cost along a straight line between two centres, with each cell's cost the same all over it.
    pub fn leg_cost(&self, from: Cell, to: Cell) -> f64 {
        let (down, across) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        let length_of = |height: f64, width: f64| {
            let [tall, wide] = [down as f64 * height, across as f64 * width];
            (tall * tall + wide * wide).sqrt()
        };
        let degrees = self.terrain.degrees.as_deref();
        let length = match degrees {
            None => length_of(
                self.metric.vertical.length(),
                self.metric.horizontal.length(),
            ),
            Some(_) => 1.0,
        };
        if !self.metric.priced && degrees.is_none() {
            return length;
        }
        // In degrees, each part is measured as if all cells had the size of those in its row.
        let length_in = |row: isize| {
            degrees.map_or(1.0, |degrees| {
                let height = (degrees.step_below(row - 1).0 + degrees.step_below(row).0) / 2.0;
                length_of(height, degrees.row_width(row))
            })
        };
        let mut row_length = length_in(from.0 as isize);
        // The leg is cut into parts so small that it crosses each side of a cell between two of them.
        let (row_pitch, col_pitch) = (across.max(1) as u64, down.max(1) as u64);
        let parts = 2 * row_pitch * col_pitch;
        let first = |count: usize, pitch| if count > 0 { pitch } else { parts };
        let (mut next_row, mut next_col) = (first(down, row_pitch), first(across, col_pitch));
        let toward = |at: usize, end: usize| if at < end { at + 1 } else { at - 1 };
        let (mut cell, mut done, mut sum) = (from, 0, 0.0);
        loop {
            let next = next_row.min(next_col).min(parts);
            sum += self.terrain.cost(cell) * (next - done) as f64 * row_length;
            if next == parts {
                return sum / parts as f64 * length;
            }
            if next == next_row {
                (cell.0, next_row) = (toward(cell.0, to.0), next_row + 2 * row_pitch);
                row_length = length_in(cell.0 as isize);
            }
            if next == next_col {
                (cell.1, next_col) = (toward(cell.1, to.1), next_col + 2 * col_pitch);
            }
            done = next;
        }
    }
}
