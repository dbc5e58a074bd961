//! One map of an input. Every problem's symbols are read into the same kinds of cell.

use std::ops::Range;

use gridwave::{Cell, Fence, Grid, Moves};

use crate::Result;

/// What a cell holds. Only a wall is 0, so the library can take these bytes as a mask.
pub(crate) type CellKind = u8;
pub(crate) const WALL: CellKind = 0;
pub(crate) const OPEN: CellKind = 1;
pub(crate) const START: CellKind = 2;
pub(crate) const GOAL: CellKind = 3;
/// One of any number of places: a fire, water, a ripe tomato, a goal of a field, an exit or dirt.
pub(crate) const SOURCE: CellKind = 4;
/// Each key opens the doors that have the same place in their range.
pub(crate) const KEYS: Range<CellKind> = 5..11;
pub(crate) const DOORS: Range<CellKind> = 11..17;
/// Open ground with a thin wall on its right, below it, or both. None is kept for the map's edge.
pub(crate) const FENCED: Range<CellKind> = 17..20;

/// The kind of an open cell that may have thin walls on its right and below it.
pub(crate) fn fenced([right, below]: [bool; 2]) -> CellKind {
    match CellKind::from(right) + 2 * CellKind::from(below) {
        0 => OPEN,
        sides => FENCED.start + sides - 1,
    }
}

/// Whether a kind of cell has a thin wall on its right, and one below it.
pub(crate) fn fences_of(kind: CellKind) -> [bool; 2] {
    let sides = (kind + 1).saturating_sub(FENCED.start);
    [sides & 1 != 0, sides & 2 != 0]
}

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
        if self.cells.iter().fold(WALL, |last, &kind| last.max(kind)) >= FENCED.start {
            let mut fences = Vec::new();
            fences.try_reserve_exact(self.fences().count())?;
            fences.extend(self.fences().map(|[one, other]| Fence::new(one, other)));
            grid.add_fences(&fences)?;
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

    /// The fires, the water, the ripe tomatoes, the goals of a field, the exits or the dirt.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        self.all(SOURCE)
    }

    pub(crate) fn all(&self, kind: CellKind) -> impl Iterator<Item = Cell> {
        memchr::memchr_iter(kind, &self.cells).map(|index| self.cell(index))
    }

    /// The two cells that each thin wall stands between.
    pub(crate) fn fences(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.cells.iter().enumerate().flat_map(|(index, &kind)| {
            let cell @ (row, col) = self.cell(index);
            let sides = fences_of(kind)
                .into_iter()
                .zip([(row, col + 1), (row + 1, col)]);
            sides.filter_map(move |(is_fenced, next)| is_fenced.then_some([cell, next]))
        })
    }

    pub(crate) fn kind(&self, cell: Cell) -> CellKind {
        self.cells[self.index(cell)]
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
