//! Cells and sets of cells, as Python gives them.

use crate::arrays::{Array, check_shape, helper, plain, shape_text, true_cells};
use crate::error::{bad_value, reserve, wrong_type};
use crate::keywords::{integer, pair};
use crate::site::Site;
use gridwave::{Cell, Grid};
use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

/// One `(row, col)`. The library checks that it is on the map.
pub fn cell(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Cell> {
    if let Some(cell) = try_cell(value, name)? {
        return Ok(cell);
    }
    match value.len() {
        Ok(len) if len != 2 && !value.is_instance_of::<PyString>() => Err(bad_value(
            name,
            format!("must be one (row, col) pair, but its length is {len}"),
        )),
        _ => Err(wrong_type(name, "a (row, col) pair of integers", value)),
    }
}

/// `None` unless `value` is a pair of integers.
fn try_cell(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Option<Cell>> {
    let Some([row, col]) = pair(value) else {
        return Ok(None);
    };
    match (integer(&row)?, integer(&col)?) {
        (Some(row), Some(col)) => unsigned(row, col, name).map(Some),
        _ => Ok(None),
    }
}

fn unsigned(row: i64, col: i64, name: &str) -> PyResult<Cell> {
    match (row.try_into(), col.try_into()) {
        (Ok(row), Ok(col)) => Ok((row, col)),
        _ => Err(bad_value(
            name,
            format!(
                "has the cell ({row}, {col}), which is off the map: an index is never negative"
            ),
        )),
    }
}

/// Several places.
pub struct Places {
    pub cells: Vec<Cell>,
    /// A mask or the border picks only its open cells. A listed cell in a wall is an error.
    pub is_mask: bool,
}

impl Places {
    pub fn new(value: &Bound<'_, PyAny>, name: &str, site: &Site) -> PyResult<Self> {
        let grid = &site.grid;
        if let Some(array) = plain(value).filter(|array| array.ndim() == 2)
            && (array.dtype().kind() == b'b' || array.is_instance_of::<PyArray2<i64>>())
            && array.is_aligned()
        {
            return Self::from_array(array, name, grid);
        }
        if let Ok(list) = value.cast::<PyList>()
            && let Some(cells) = list_of_cells(list, name)?
        {
            return Ok(Self::listed(cells));
        }
        if let Ok(word) = value.cast::<PyString>() {
            return match &*word.to_cow()? {
                "border" => Ok(Self::picked(grid.border())),
                other => Err(bad_value(
                    name,
                    format!("must be cells, a boolean mask or \"border\", not {other:?}"),
                )),
            };
        }
        if let Some(cell) = try_cell(value, name)? {
            return Ok(Self::listed(vec![cell]));
        }
        let array = helper(value.py(), "places")?.call1((value, name, site.labels.as_deref()))?;
        Self::from_array(array.cast()?, name, grid)
    }

    fn listed(cells: Vec<Cell>) -> Self {
        let is_mask = false;
        Self { cells, is_mask }
    }

    fn picked(cells: Vec<Cell>) -> Self {
        let is_mask = true;
        Self { cells, is_mask }
    }

    fn from_array(array: &Array<'_>, name: &str, grid: &Grid) -> PyResult<Self> {
        if array.dtype().kind() == b'b' {
            check_shape(name, array.shape(), grid)?;
            return true_cells(array).map(Self::picked);
        }
        let &[count, 2] = array.shape() else {
            let shape = shape_text(array.shape());
            return Err(bad_value(
                name,
                format!("has shape {shape}: cells need shape (n, 2), and a mask must be boolean"),
            ));
        };
        let pairs = array.cast::<PyArray2<i64>>()?.try_readonly()?;
        let mut cells = reserve(count)?;
        for pair in pairs.as_array().rows() {
            cells.push(unsigned(pair[0], pair[1], name)?);
        }
        Ok(Self::listed(cells))
    }

    /// The cells to search with, on the map that the agent (or the fire) sees.
    pub fn on(mut self, view: &Grid) -> Vec<Cell> {
        if self.is_mask {
            self.cells.retain(|&cell| view.is_open(cell));
        }
        self.cells
    }
}

/// The places to edit or to make solid, among which a mask or the border picks walls too.
pub fn with_walls(value: &Bound<'_, PyAny>, name: &str, site: &Site) -> PyResult<Vec<Cell>> {
    if !value.cast::<PyString>().is_ok_and(|word| word == "border") {
        return Ok(Places::new(value, name, site)?.cells);
    }
    let [rows, cols] = site.shape();
    let mut cells = reserve(2 * (rows + cols))?;
    cells.extend((0..cols).flat_map(|col| [(0, col), (rows - 1, col)]));
    cells.extend((0..rows).flat_map(|row| [(row, 0), (row, cols - 1)]));
    Ok(cells)
}

fn list_of_cells(list: &Bound<'_, PyList>, name: &str) -> PyResult<Option<Vec<Cell>>> {
    let mut cells = reserve(list.len())?;
    for item in list {
        match try_cell(&item, name)? {
            Some(cell) => cells.push(cell),
            None => return Ok(None),
        }
    }
    Ok(Some(cells))
}
