//! Exits, as groups of cells that touch.

use crate::memory::{collect, extend, push, zeroed};
use crate::sorting::sort;
use crate::{Cell, Grid, Result};

/// A way out: some cells of one floor that touch, by a side or a corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    cells: Vec<Cell>,
    cell: Cell,
    pub(super) width: f64,
}

impl Grid {
    /// Groups the cells that touch. The exits are in the order of their first cells in `cells`.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let exits = Grid::open(3, 9)?.group_exits(&[(0, 1), (0, 2), (0, 3), (2, 8)])?;
    /// assert_eq!((exits.len(), exits[0].cell(), exits[0].width()), (2, (0, 2), 3.0));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn group_exits(&self, cells: &[Cell]) -> Result<Vec<Exit>> {
        for &cell in cells {
            self.check_on_map("exit", cell)?;
        }
        let (layout, mut sorted) = (self.terrain().layout, collect(cells.iter().copied())?);
        sort(&mut sorted);
        let mut is_taken = zeroed::<bool>(sorted.len())?;
        let mut take = |cell: Cell| {
            let at = sorted.partition_point(|&other| other < cell);
            sorted.get(at) == Some(&cell) && !std::mem::replace(&mut is_taken[at], true)
        };
        let mut exits = Vec::new();
        for &first in cells {
            if !take(first) {
                continue;
            }
            let (mut group, mut done) = (vec![first], 0);
            while let Some(&cell) = group.get(done) {
                let touching = layout.neighbours(cell).filter(|&next| take(next));
                extend(&mut group, touching)?;
                done += 1;
            }
            push(&mut exits, Exit::new(group, self.cell_size())?)?;
        }
        Ok(exits)
    }
}

impl Exit {
    fn new(mut cells: Vec<Cell>, (height, width): (f64, f64)) -> Result<Self> {
        sort(&mut cells);
        let length = |(down, across): (f64, f64)| (down * height).hypot(across * width);
        let corners = corners(&cells)?;
        let between = |a: [i64; 2], b: [i64; 2]| ((a[0] - b[0]) as f64, (a[1] - b[1]) as f64);
        let pairs = corners
            .iter()
            .flat_map(|&a| corners.iter().map(move |&b| between(a, b)));
        let measured = pairs
            .filter(|&span| span > (0.0, 0.0))
            .map(|span| (length(span), span));
        let longest = measured.max_by(|a, b| a.0.total_cmp(&b.0));
        // The width runs between the outer sides of the two end cells, so one cell is added. It is measured in
        // the exit's direction, which matters if cells are oblong.
        let width = match longest {
            Some((length, span)) => length + length / span.0.hypot(span.1),
            // A single cell could face either way, so its shorter side is the safe choice.
            None => height.min(width),
        };
        let mean = |of: fn(&Cell) -> usize| {
            cells.iter().map(|cell| of(cell) as f64).sum::<f64>() / cells.len() as f64
        };
        let middle = (mean(|cell| cell.0), mean(|cell| cell.1));
        let off_middle = |cell: &Cell| length((cell.0 as f64 - middle.0, cell.1 as f64 - middle.1));
        let measured = cells.iter().map(|cell| (off_middle(cell), *cell));
        let (_, cell) = measured
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a group has a cell");
        Ok(Self { cells, cell, width })
    }

    /// Its cells, in row order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The one of them that is nearest to its middle.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// The distance between its two farthest centres, plus one cell. In a [check](crate::EgressCheck::exits)
    /// it is the width of the door beside it, if that is less.
    pub fn width(&self) -> f64 {
        self.width
    }
}

/// The corners of the convex hull of some cells in row order. The two cells that are farthest apart are among
/// them.
fn corners(cells: &[Cell]) -> Result<Vec<[i64; 2]>> {
    let mut corners: Vec<[i64; 2]> = Vec::new();
    for side in [1, -1] {
        let start = corners.len();
        for next in cells.iter().map(|&(row, col)| [row as i64, col as i64]) {
            while let [.., a, b] = corners[start..]
                && side * ((b[0] - a[0]) * (next[1] - a[1]) - (b[1] - a[1]) * (next[0] - a[0])) <= 0
            {
                corners.pop();
            }
            push(&mut corners, next)?;
        }
    }
    Ok(corners)
}
