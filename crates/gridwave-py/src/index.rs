//! The keys of `grid[key]`.

use crate::arrays::helper;
use crate::error::{Error, bad_value};
use crate::grid::Grid;
use crate::keywords::{Object, items};
use crate::places::{Tuple, position, with_walls};
use gridwave::Cell;
use gridwave_formats::{Position, Shape, memory};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PySlice, PyTuple};

/// The numbers that a slice picks along one axis.
#[derive(Clone, Copy)]
pub struct Span {
    first: usize,
    step: isize,
    pub count: usize,
}

impl Span {
    pub fn at(self, index: usize) -> usize {
        self.first.wrapping_add_signed(index as isize * self.step)
    }

    pub fn index_of(self, number: usize) -> Option<usize> {
        let index = usize::try_from(number.wrapping_sub(self.first) as isize / self.step).ok()?;
        (index < self.count && self.at(index) == number).then_some(index)
    }
}

/// The layers, rows and columns of `grid[rows, cols]`, where any part may be a slice.
pub struct Block(pub [Span; 3]);

impl Block {
    pub fn len(&self) -> usize {
        self.0.iter().map(|span| span.count).product()
    }

    fn cells(&self, shape: Shape) -> impl Iterator<Item = Cell> {
        let [layers, rows, cols] = self.0;
        (0..self.len()).map(move |index| {
            let line = index / cols.count;
            let top = layers.at(line / rows.count) * shape.rows;
            let row = top + rows.at(line % rows.count);
            (row, cols.at(index % cols.count))
        })
    }
}

/// What the key of `grid[key] = value` stands for.
pub enum Key {
    Cells(Vec<Cell>),
    /// A block so large that the map is best written anew.
    Block(Block),
}

/// A block is large if it covers at least 1 in this many of the map's cells.
const LARGE_BLOCK: usize = 10;

fn block(parts: &[Bound<'_, PyAny>], shape: Shape, has_classes: bool) -> PyResult<Key> {
    let spans = helper(parts[0].py(), "spans")?.call1((parts, Tuple(shape.sides())))?;
    let spans: [(usize, isize, usize); 3] = spans.extract()?;
    let block = Block(spans.map(|(first, step, count)| Span { first, step, count }));
    // Only an edit of the cell itself takes its class away if its cost stays the same.
    if !has_classes && block.len() * LARGE_BLOCK >= shape.all_rows() * shape.cols {
        return Ok(Key::Block(block));
    }
    let cells = memory::collect(block.cells(shape)).map_err(Error::from)?;
    Ok(Key::Cells(cells))
}

impl Grid {
    /// A cell that is used as an index.
    pub fn on_map(&self, value: Object, name: &str) -> PyResult<Cell> {
        let shape = self.shape();
        let position = position(value, name, shape)?;
        match shape.cell(position) {
            Ok(cell) => Ok(cell),
            Err(_) if position.len() == shape.axes().len() => {
                Err(off_map(value.py(), position, shape)?)
            }
            Err(error) => Err(Error::from(error).into()),
        }
    }

    pub fn key(&self, key: Object) -> PyResult<Key> {
        let (py, shape) = (key.py(), self.shape());
        let (pair, triple) = (items::<2>(key), shape.layers.and_then(|_| items::<3>(key)));
        let parts = match (&pair, &triple) {
            (Some(pair), _) => &pair[..],
            (_, Some(triple)) => &triple[..],
            _ => std::slice::from_ref(key),
        };
        let is_list = |part: Object| {
            !part.is_instance_of::<PyInt>() && part.len().is_ok_and(|len| len == shape.axes().len())
        };
        if parts.iter().any(|part| part.is_instance_of::<PySlice>()) {
            let has_classes = self.lock().base.grid.has_classes();
            return block(parts, shape, has_classes);
        } else if parts.len() == shape.axes().len()
            && key.is_instance_of::<PyTuple>()
            && parts.iter().all(is_list)
        {
            let complaint = "could be cells, or rows and columns as in NumPy: \
                             give a list of cells, as in grid[[(0, 1), (2, 3)]]";
            return Err(bad_value("index", complaint));
        }
        let cells = with_walls(key, "index", &self.current())?;
        let is_off = |cell: &&Cell| cell.0 >= shape.all_rows() || cell.1 >= shape.cols;
        match cells.iter().find(is_off) {
            Some(&stray) => Err(off_map(py, shape.position(stray), shape)?),
            None => Ok(Key::Cells(cells)),
        }
    }
}

fn off_map(py: Python<'_>, position: Position, shape: Shape) -> PyResult<PyErr> {
    let sides = shape.sides();
    let message = format!("cell {position:?} is off the map, of shape {sides:?}");
    let error = helper(py, "OffMapError")?.call1((message,))?;
    Ok(PyErr::from_value(error))
}
