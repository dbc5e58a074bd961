//! What can be seen from a cell.
//!
//! Each eighth of the view is swept outward, a line of cells at a time. The light that is left is a list of
//! ranges of slopes, and every side of a cell that can't be seen through cuts its shadow out of them. Slopes
//! are fractions of whole numbers, so two cells always agree on the line between them.

use bytemuck::allocation::try_zeroed_vec;

use super::Grid;
use crate::error::check_range;
use crate::memory::push;
use crate::{Cell, Error, Result, TOLERANCE, Wrap};

/// How far a ray goes to the side, over how far it goes ahead.
#[derive(Clone, Copy)]
struct Slope(i64, i64);

impl Slope {
    fn is_below(self, other: Self) -> bool {
        self.0 * other.1 < other.0 * self.1
    }
}

/// The rays from one slope to a greater one.
type Beam = [Slope; 2];

struct View<'a> {
    grid: &'a Grid,
    eye: Cell,
    /// Whether the rows, and the columns, join at their ends.
    wraps: [bool; 2],
    /// The square of the radius.
    reach: f64,
    seen: Vec<bool>,
}

/// The rows and columns that one step ahead, and one to the side, pass.
#[derive(Clone, Copy)]
struct Octant {
    ahead: [i64; 2],
    aside: [i64; 2],
}

impl Octant {
    fn offset(self, depth: i64, side: i64) -> [i64; 2] {
        [0, 1].map(|axis| depth * self.ahead[axis] + side * self.aside[axis])
    }
}

impl Grid {
    /// Which cells can be seen from an open cell, in row order, within `radius` in the unit of the cell size.
    ///
    /// Two open cells see each other if the line between their centres passes through no wall, and through no
    /// fence that is shut both ways. It may graze their corners on one side, but not on both. A wall is seen if
    /// any light falls on it. Sight stays on its floor, and crosses a wrapped edge, but never goes all the way round.
    ///
    /// Apart from making the mask, the time follows the number of cells that are seen.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let seen = Grid::from_rows(&["..#."])?.visible((0, 0), f64::INFINITY)?;
    /// assert_eq!(seen, [true, true, true, false]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn visible(&self, cell: Cell, radius: f64) -> Result<Vec<bool>> {
        self.check_sight()?;
        self.check_open("viewer", cell)?;
        if radius != f64::INFINITY {
            check_range("radius", radius, 0.0, crate::error::LARGEST)?;
        }
        let (radius, cells) = (radius * (1.0 + TOLERANCE), self.terrain().layout.cells());
        let mut view = View {
            grid: self,
            eye: cell,
            wraps: [Wrap::Rows, Wrap::Cols]
                .map(|axis| [Some(axis), Some(Wrap::Both)].contains(&self.wrap())),
            reach: radius * radius,
            // Huge pages would have a small view clear megabytes of the mask.
            seen: try_zeroed_vec(cells).map_err(|()| Error::out_of_memory(cells))?,
        };
        view.mark(cell, [0, 0]);
        for [y, x] in [[1, 1], [1, -1], [-1, 1], [-1, -1]] {
            for (ahead, aside) in [([y, 0], [0, x]), ([0, x], [y, 0])] {
                view.sweep(Octant { ahead, aside })?;
            }
        }
        Ok(view.seen)
    }

    fn check_sight(&self) -> Result<()> {
        let moves = self.chosen_moves().unwrap_or_default();
        if moves.hex_layout().is_some() {
            let complaint = "does not combine with sight, which needs square cells";
            return Err(Error::in_option("hex", complaint));
        } else if moves.joins_layers() {
            let complaint = "must not join layers, since sight stays within one";
            return Err(Error::in_option("moves", complaint));
        } else if self.latitudes().is_some() {
            let complaint = "is needed for sight on a map in degrees, whose lines are not straight";
            return Err(Error::in_option("cell_size", complaint));
        }
        Ok(())
    }
}

impl View<'_> {
    fn sweep(&mut self, octant: Octant) -> Result<()> {
        let (mut beams, mut left) = (Vec::new(), Vec::new());
        push(&mut beams, [Slope(0, 1), Slope(1, 1)])?;
        let mut depth = 1;
        while !beams.is_empty() && self.is_near(octant.offset(depth, 0)) {
            for beam in beams.drain(..) {
                self.pass_line(octant, depth, beam, &mut left)?;
            }
            std::mem::swap(&mut beams, &mut left);
            depth += 1;
        }
        Ok(())
    }

    /// Takes a beam through the line of cells at `depth`, and adds what is left of it to `left`.
    fn pass_line(
        &mut self,
        octant: Octant,
        depth: i64,
        [mut low, high]: Beam,
        left: &mut Vec<Beam>,
    ) -> Result<()> {
        let (near, far, start) = (2 * depth - 1, 2 * depth + 1, left.len());
        let side_at = |slope: Slope, line: i64| (slope.0 * line + slope.1) / (2 * slope.1);
        let sides = side_at(low, near)..=side_at(high, far).min(depth);
        for side in sides.clone() {
            // Light enters a cell through its front, or through the side that faces the axis.
            let corners = [(-1, far), (-1, near), (1, near)];
            let [back, front, end] = corners.map(|(half, line)| Slope(2 * side + half, line));
            let offset = octant.offset(depth, side);
            let (cell, was_lit) = (self.cell_at(offset), low);
            let mut is_lit = false;
            for (from, [first, last]) in [
                (octant.offset(depth, side - 1), [back, front]),
                (octant.offset(depth - 1, side), [front, end]),
            ] {
                if !was_lit.is_below(last) || high.is_below(first) {
                    continue;
                }
                let is_screened = self.is_screened(self.cell_at(from), cell);
                is_lit |= !is_screened && low.is_below(last);
                if is_screened || !cell.is_some_and(|cell| self.grid.is_open(cell)) {
                    if low.is_below(first) {
                        push(left, [low, first])?;
                    }
                    low = if low.is_below(last) { last } else { low };
                }
            }
            if let Some(wall) = cell.filter(|&cell| is_lit && !self.grid.is_open(cell)) {
                self.mark(wall, offset);
            }
        }
        if low.is_below(high) {
            push(left, [low, high])?;
        }
        for &[low, high] in &left[start..] {
            let first = (low.0 * depth + low.1 - 1) / low.1;
            for offset in (first..=high.0 * depth / high.1).map(|side| octant.offset(depth, side)) {
                self.cell_at(offset)
                    .inspect(|&cell| self.mark(cell, offset));
            }
        }
        Ok(())
    }

    /// The cell at an offset from the eye, on its floor.
    fn cell_at(&self, offset: [i64; 2]) -> Option<Cell> {
        let (grid, (_, row, col)) = (self.grid, self.grid.position(self.eye));
        let along = |axis: usize, from: usize, length: usize| {
            let (at, length) = (from as i64 + offset[axis], length as i64);
            match self.wraps[axis] && offset[axis].abs() < length {
                true => Some(at.rem_euclid(length) as usize),
                false => (0..length).contains(&at).then_some(at as usize),
            }
        };
        let within = along(0, row, grid.layer_rows())?;
        Some((self.eye.0 - row + within, along(1, col, grid.cols())?))
    }

    /// Whether a fence that is shut both ways parts two cells.
    fn is_screened(&self, one: Option<Cell>, other: Option<Cell>) -> bool {
        let is_shut = |from, to| self.grid.fence_cost(from, to) == f64::INFINITY;
        (one.zip(other)).is_some_and(|(one, other)| is_shut(one, other) && is_shut(other, one))
    }

    fn is_near(&self, [rows, cols]: [i64; 2]) -> bool {
        let (height, width) = self.grid.cell_size();
        let (down, across) = (rows as f64 * height, cols as f64 * width);
        down * down + across * across <= self.reach
    }

    fn mark(&mut self, cell: Cell, offset: [i64; 2]) {
        self.seen[self.grid.terrain().layout.index(cell)] |= self.is_near(offset);
    }
}
