//! One map of an input. Every problem's symbols are read into the same five kinds of cell.

use gridwave::{Cell, Grid, Moves};

use crate::Result;

/// What a cell holds. Only a wall is 0, so the library can take these bytes as a mask.
pub(crate) type CellKind = u8;
pub(crate) const WALL: CellKind = 0;
pub(crate) const OPEN: CellKind = 1;
pub(crate) const START: CellKind = 2;
pub(crate) const GOAL: CellKind = 3;
/// Where something spreads from: a fire, water, a ripe tomato or a field of distances.
pub(crate) const SOURCE: CellKind = 4;

/// The number of layers, rows and columns, or a position among them.
pub(crate) type Size = [usize; 3];

/// A map and its budget. As in the library, a [`Cell`] counts the rows of all layers in turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) size: Size,
    /// How many breaks or jumps a route may make.
    pub budget: usize,
    /// In row order.
    pub(crate) cells: Vec<CellKind>,
}

impl Board {
    pub(crate) fn from_fn(
        size: Size,
        budget: usize,
        mut kind: impl FnMut(Size) -> CellKind,
    ) -> Self {
        let mut cells = Vec::with_capacity(size.iter().product());
        for layer in 0..size[0] {
            for row in 0..size[1] {
                cells.extend((0..size[2]).map(|col| kind([layer, row, col])));
            }
        }
        Board {
            size,
            budget,
            cells,
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub fn grid(&self) -> Result<Grid> {
        let [layers, rows, cols] = self.size;
        let mut grid = Grid::from_bytes(layers * rows, cols, &self.cells)?;
        if layers > 1 {
            grid.set_layers(layers)?;
        }
        Ok(grid)
    }

    pub fn moves(&self) -> Moves {
        match self.size {
            [1, ..] => Moves::FOUR,
            _ => Moves::SIX,
        }
    }

    /// The marked start, or else the first cell.
    pub fn start(&self) -> Cell {
        self.cell(self.find(START).unwrap_or(0))
    }

    /// The marked goal, or else the last cell.
    pub fn goal(&self) -> Cell {
        self.cell(self.find(GOAL).unwrap_or(self.cells.len() - 1))
    }

    /// The fires, the water, the ripe tomatoes, or the goals of a field.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        memchr::memchr_iter(SOURCE, &self.cells).map(|index| self.cell(index))
    }

    pub(crate) fn cols(&self) -> usize {
        self.size[2]
    }

    pub(crate) fn find(&self, kind: CellKind) -> Option<usize> {
        memchr::memchr(kind, &self.cells)
    }

    pub(crate) fn count(&self, kind: CellKind) -> usize {
        memchr::memchr_iter(kind, &self.cells).count()
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        (index / self.cols(), index % self.cols())
    }

    pub(crate) fn index(&self, (row, col): Cell) -> usize {
        row * self.cols() + col
    }

    pub(crate) fn position(&self, index: usize) -> Size {
        let (row, col) = self.cell(index);
        [row / self.size[1], row % self.size[1], col]
    }

    pub(crate) fn index_at(&self, [layer, row, col]: Size) -> usize {
        self.index((layer * self.size[1] + row, col))
    }

    /// How messages write a cell: with its layer, if there are several.
    pub(crate) fn name(&self, (row, col): Cell) -> String {
        match self.size {
            [1, ..] => format!("({row}, {col})"),
            [_, rows, _] => format!("({}, {}, {col})", row / rows, row % rows),
        }
    }
}
