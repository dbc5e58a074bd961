//! Cells and sets of cells, as Python gives them.

use crate::arrays::{Array, check_shape, helper, plain, shape_text, true_cells};
use crate::error::{Error, bad_value, reserve, wrong_type};
use crate::keywords::{integer, number, pair};
use crate::map::LabelledMap;
use gridwave::{Cell, Grid};
use gridwave_app::Places;
use gridwave_io::memory;
use numpy::PyArray2;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

/// One `(row, col)`. The library checks that it is on the map.
pub fn cell(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Cell> {
    if let Some(cell) = try_cell(value, name)? {
        return Ok(cell);
    }
    let is_float =
        |part: &Bound<'_, PyAny>| number(part, name).is_ok() && matches!(integer(part), Ok(None));
    if pair(value).is_some_and(|parts| parts.iter().any(is_float)) {
        return Err(PyErr::from_value(
            helper(value.py(), "float_cells")?.call1((name, value.repr()?))?,
        ));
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

/// Cells, a boolean mask or "border".
pub fn places(value: &Bound<'_, PyAny>, name: &str, map: &LabelledMap) -> PyResult<Places> {
    let grid = &map.base.grid;
    if let Some(array) = plain(value).filter(|array| array.ndim() == 2)
        && (array.dtype().kind() == b'b' || array.is_instance_of::<PyArray2<i64>>())
        && array.is_aligned()
    {
        return from_array(array, name, grid);
    }
    if let Ok(list) = value.cast::<PyList>()
        && let Some(cells) = list_of_cells(list, name)?
    {
        return Ok(listed(cells));
    }
    if let Ok(word) = value.cast::<PyString>() {
        return match &*word.to_cow()? {
            "border" => Ok(picked(memory::border(grid).map_err(Error::from)?)),
            other => Err(bad_value(
                name,
                format!("must be cells, a boolean mask or \"border\", not {other:?}"),
            )),
        };
    }
    if let Some(cell) = try_cell(value, name)? {
        return Ok(listed(vec![cell]));
    }
    let array = helper(value.py(), "places")?.call1((value, name, map.labels.as_deref()))?;
    from_array(array.cast()?, name, grid)
}

fn listed(cells: Vec<Cell>) -> Places {
    let is_mask = false;
    Places { cells, is_mask }
}

fn picked(cells: Vec<Cell>) -> Places {
    let is_mask = true;
    Places { cells, is_mask }
}

fn from_array(array: &Array<'_>, name: &str, grid: &Grid) -> PyResult<Places> {
    if array.dtype().kind() == b'b' {
        check_shape(name, array.shape(), grid)?;
        return true_cells(array).map(picked);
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
    Ok(listed(cells))
}

/// The places to edit or to make solid, among which a mask or the border picks walls too.
pub fn with_walls(value: &Bound<'_, PyAny>, name: &str, map: &LabelledMap) -> PyResult<Vec<Cell>> {
    if !value.cast::<PyString>().is_ok_and(|word| word == "border") {
        return Ok(places(value, name, map)?.cells);
    }
    let [rows, cols] = map.base.shape();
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
