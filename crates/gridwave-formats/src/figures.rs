//! Lines and boxes between two cells.

use gridwave::Cell;

use crate::error::bail;
use crate::{Position, Result, Shape, memory};

/// What is drawn between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    /// The cells along a line, with no diagonal gap.
    Line,
    /// The cells of the smallest box that holds both.
    Box,
}

impl Figure {
    pub(crate) const ALL: [Figure; 2] = [Figure::Line, Figure::Box];

    pub(crate) fn name(self) -> &'static str {
        ["line", "box"][self as usize]
    }

    /// Its cells, walls included.
    pub fn cells(self, ends: [Position; 2], shape: Shape) -> Result<Vec<Cell>> {
        let (from, to) = (shape.cell(ends[0])?, shape.cell(ends[1])?);
        let between = |of: &dyn Fn(Cell) -> usize| of(from).min(of(to))..=of(from).max(of(to));
        let layers = between(&|cell| cell.0 / shape.rows);
        if self == Figure::Box {
            let rows = between(&|cell| cell.0 % shape.rows);
            let cols = between(&|cell| cell.1);
            let rows =
                layers.flat_map(|layer| rows.clone().map(move |row| layer * shape.rows + row));
            return memory::collect(rows.flat_map(|row| cols.clone().map(move |col| (row, col))));
        }
        if layers.start() != layers.end() {
            bail!(
                Place,
                "a line lies in one layer, but this one runs from {:?} to {:?}; give a line for each layer, or a box",
                ends[0],
                ends[1]
            );
        }
        memory::collect(line_cells(from, to))
    }
}

/// The cells along a line, each beside the last. They are the same whichever end comes first.
pub fn line_cells(one: Cell, other: Cell) -> impl Iterator<Item = Cell> {
    let (from, to) = (one.min(other), one.max(other));
    let (rows, cols) = ((to.0 - from.0) as u128, to.1.abs_diff(from.1) as u128);
    // The next step crosses whichever side of the cell the line meets first.
    let next = move |&(down, across): &(u128, u128)| match (down, across) == (rows, cols) {
        true => None,
        false if (2 * down + 1) * cols < (2 * across + 1) * rows => Some((down + 1, across)),
        false => Some((down, across + 1)),
    };
    std::iter::successors(Some((0, 0)), next).map(move |(down, across)| {
        let col = match to.1 < from.1 {
            true => from.1 - across as usize,
            false => from.1 + across as usize,
        };
        (from.0 + down as usize, col)
    })
}
