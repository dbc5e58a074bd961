//! Cells and sizes as users write them: pairs on a flat map, and triples on a stack.
//!
//! The library keeps a stack's layers one below another, so all its cells are pairs.

use std::fmt;
use std::ops::Deref;

use gridwave::{Cell, Grid};
use serde::{Serialize, Serializer};

use crate::Result;
use crate::error::{bail, error};

/// `(row, col)` or `(layer, row, col)`. It debugs as a tuple, and displays as it is typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    numbers: [usize; 3],
    is_triple: bool,
}

impl Position {
    /// The position with these numbers, if there are two or three.
    #[inline]
    pub fn new(numbers: &[usize]) -> Option<Position> {
        match *numbers {
            [row, col] => Some((row, col).into()),
            [layer, row, col] => Some((layer, row, col).into()),
            _ => None,
        }
    }

    /// The numbers with a separator between them.
    pub fn joined(&self, separator: &str) -> String {
        let numbers: Vec<_> = self.iter().map(usize::to_string).collect();
        numbers.join(separator)
    }
}

impl From<Cell> for Position {
    #[inline]
    fn from((row, col): Cell) -> Position {
        let (numbers, is_triple) = ([0, row, col], false);
        Position { numbers, is_triple }
    }
}

impl From<(usize, usize, usize)> for Position {
    #[inline]
    fn from(triple: (usize, usize, usize)) -> Position {
        let (numbers, is_triple) = (triple.into(), true);
        Position { numbers, is_triple }
    }
}

impl Deref for Position {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.numbers[usize::from(!self.is_triple)..]
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.joined(", "))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [layer, row, col] = self.numbers;
        match self.is_triple {
            true => write!(f, "{layer},{row},{col}"),
            false => write!(f, "{row},{col}"),
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// The sides of a map. It displays as `3 x 4`, or `2 x 3 x 4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Shape {
    /// A flat map has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<usize>,
    /// The rows of one layer.
    pub rows: usize,
    /// The columns.
    pub cols: usize,
}

impl Shape {
    /// The shape of a grid.
    #[inline]
    pub fn of(grid: &Grid) -> Shape {
        Shape {
            layers: grid.is_stack().then(|| grid.layers()),
            rows: grid.layer_rows(),
            cols: grid.cols(),
        }
    }

    /// The shape of an array, if it has two sides or three.
    #[inline]
    pub fn from_sides(sides: &[usize]) -> Option<Shape> {
        let sides = Position::new(sides)?;
        let [layers, rows, cols] = sides.numbers;
        let layers = sides.is_triple.then_some(layers);
        Some(Shape { layers, rows, cols })
    }

    /// The sides of an array of this shape.
    #[inline]
    pub fn sides(self) -> Position {
        match self.layers {
            Some(layers) => (layers, self.rows, self.cols).into(),
            None => (self.rows, self.cols).into(),
        }
    }

    /// The rows of all layers together.
    #[inline]
    pub fn all_rows(self) -> usize {
        self.rows.saturating_mul(self.layers.unwrap_or(1))
    }

    /// What a cell's numbers are called.
    pub fn axes(self) -> &'static [&'static str] {
        &["layer", "row", "col"][usize::from(self.layers.is_none())..]
    }

    /// How a cell is typed: `ROW,COL` or `LAYER,ROW,COL`.
    pub fn form(self) -> String {
        self.axes().join(",").to_uppercase()
    }

    /// Cuts a grid of all the rows into this shape's layers.
    pub fn cut(self, grid: &mut Grid) -> Result<()> {
        Ok(self.layers.map_or(Ok(()), |count| grid.set_layers(count))?)
    }

    /// A cell as users write it.
    #[inline]
    pub fn position(self, (row, col): Cell) -> Position {
        match self.layers {
            Some(_) => (row / self.rows, row % self.rows, col).into(),
            None => (row, col).into(),
        }
    }

    /// The library's cell at a position, which must be on the map.
    #[inline]
    pub fn cell(self, position: Position) -> Result<Cell> {
        let [layer, row, col] = position.numbers;
        let is_inside = layer < self.layers.unwrap_or(1) && row < self.rows && col < self.cols;
        match is_inside && position.is_triple == self.layers.is_some() {
            true => Ok((layer * self.rows + row, col)),
            false => Err(self.refusal(position)),
        }
    }

    #[cold]
    fn refusal(self, position: Position) -> crate::Error {
        let [_, row, col] = position.numbers;
        let axes = self.axes().join(", ");
        let error = match (self.layers, position.is_triple) {
            (Some(_), false) => error!(
                Place,
                "cell {position:?} has no layer, but the map is a stack of {self} cells; write ({axes}), as in (0, {row}, {col})"
            ),
            (None, true) => error!(
                Place,
                "cell {position:?} has a layer, but the map is flat; write ({axes}), or read the map with `layers`"
            ),
            _ => error!(
                Place,
                "cell {position:?} is off the map, which has {self} cells; cells are ({axes}), counted from 0"
            ),
        };
        match self.layers {
            None if !position.is_triple => error.with_cell((row, col)),
            _ => error.with_position(position),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sides().joined(" x "))
    }
}

/// The size of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellSize {
    /// One length for every side.
    Side(f64),
    /// A height and a width.
    Flat(f64, f64),
    /// A depth, a height and a width.
    Deep(f64, f64, f64),
}

impl CellSize {
    /// The size with these sides, if there are one to three.
    pub fn new(sides: &[f64]) -> Option<CellSize> {
        match *sides {
            [side] => Some(CellSize::Side(side)),
            [height, width] => Some(CellSize::Flat(height, width)),
            [depth, height, width] => Some(CellSize::Deep(depth, height, width)),
            _ => None,
        }
    }

    /// The size that a grid has, with a side for each of its dimensions.
    pub fn of(grid: &Grid) -> CellSize {
        let (height, width) = grid.cell_size();
        match grid.is_stack() {
            true => CellSize::Deep(grid.cell_depth(), height, width),
            false => CellSize::Flat(height, width),
        }
    }

    /// A side for each dimension of a map of this shape.
    pub fn sides(self, shape: Shape) -> Vec<f64> {
        match self {
            CellSize::Side(side) => vec![side; shape.axes().len()],
            CellSize::Flat(height, width) => vec![height, width],
            CellSize::Deep(depth, height, width) => vec![depth, height, width],
        }
    }

    /// Gives a grid this size. After an error it has the size that it had.
    pub fn apply(self, grid: &mut Grid) -> Result<()> {
        let (depth, height, width) = match (self, grid.is_stack()) {
            (CellSize::Side(side), is_stack) => (is_stack.then_some(side), side, side),
            (CellSize::Flat(height, width), false) => (None, height, width),
            (CellSize::Deep(depth, height, width), true) => (Some(depth), height, width),
            (CellSize::Flat(..), true) => bail!(
                Option,
                "`cell_size` has two sides, but the map is a stack; give one side, or a depth, a height and a width"
            ),
            (CellSize::Deep(..), false) => bail!(
                Option,
                "`cell_size` has three sides, but the map is flat; give one side, or a height and a width"
            ),
        };
        let mut sized = grid.clone();
        sized.set_cell_size(height, width)?;
        depth.map_or(Ok(()), |depth| sized.set_cell_depth(depth))?;
        *grid = sized;
        Ok(())
    }
}
