//! The keys of `grid[key]`.

use crate::arrays::helper;
use crate::error::{Error, bad_value};
use crate::grid::Grid;
use crate::keywords::{Object, items};
use crate::places::{Tuple, position, with_walls};
use gridwave::Cell;
use gridwave_io::{Position, Shape};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PySlice, PyTuple};

impl Grid {
    /// A cell that is used as an index.
    pub fn on_map(&self, value: Object<'_, '_>, name: &str) -> PyResult<Cell> {
        let shape = self.form();
        let position = position(value, name, shape)?;
        match shape.cell(position) {
            Ok(cell) => Ok(cell),
            Err(_) if position.len() == shape.axes().len() => {
                Err(off_map(value.py(), position, shape)?)
            }
            Err(error) => Err(Error::from(error).into()),
        }
    }

    /// The cells that the key of `grid[key] = value` stands for.
    pub fn cells_at(&self, key: Object<'_, '_>) -> PyResult<Vec<Cell>> {
        let (py, shape) = (key.py(), self.form());
        let (pair, triple) = (items::<2>(key), shape.layers.and_then(|_| items::<3>(key)));
        let parts = match (&pair, &triple) {
            (Some(pair), _) => &pair[..],
            (_, Some(triple)) => &triple[..],
            _ => std::slice::from_ref(key),
        };
        let is_list = |part: Object<'_, '_>| {
            !part.is_instance_of::<PyInt>() && part.len().is_ok_and(|len| len == shape.axes().len())
        };
        let key = if parts.iter().any(|part| part.is_instance_of::<PySlice>()) {
            &helper(py, "block")?.call1((parts, Tuple(shape.sides())))?
        } else if parts.len() == shape.axes().len()
            && key.is_instance_of::<PyTuple>()
            && parts.iter().all(is_list)
        {
            let complaint = "could be cells, or rows and columns as in NumPy: \
                             give a list of cells, as in grid[[(0, 1), (2, 3)]]";
            return Err(bad_value("index", complaint));
        } else {
            key
        };
        let cells = with_walls(key, "index", &self.snapshot())?;
        match cells
            .iter()
            .find(|cell| cell.0 >= shape.all_rows() || cell.1 >= shape.cols)
        {
            Some(&stray) => Err(off_map(py, shape.position(stray), shape)?),
            None => Ok(cells),
        }
    }
}

fn off_map(py: Python<'_>, position: Position, shape: Shape) -> PyResult<PyErr> {
    let message = format!(
        "cell {position:?} is off the map, of shape {:?}",
        shape.sides()
    );
    Ok(PyErr::from_value(
        helper(py, "OffMapError")?.call1((message,))?,
    ))
}
