//! What `grid[key] = value` does to each cell.

use crate::arrays::helper;
use crate::error::{Result, bad_value};
use crate::index::{Block, Key};
use crate::keywords::{Object, number};
use crate::places::Tuple;
use gridwave::{Edit, Grid};
use gridwave_formats::Shape;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

/// One edit for all the cells, or a number for each.
enum Edits<'py> {
    One(Edit),
    Flags(PyReadonlyArray1<'py, f64>),
    /// The flag says whether the map has costs afterwards.
    Costs(PyReadonlyArray1<'py, f64>, bool),
}

/// Does `grid[key] = value`.
pub fn assign(grid: &crate::grid::Grid, key: Object, value: Object) -> Result<()> {
    let picked = grid.key(key)?;
    let count = match &picked {
        Key::Cells(cells) => cells.len(),
        Key::Block(block) => block.len(),
    };
    let edits = Edits::new([key, value], count, grid.shape(), grid.has_costs())?;
    // This is the last chance to stop, since an edit is never left half done.
    key.py().check_signals()?;
    match picked {
        Key::Cells(cells) => {
            let each = (0..count).map(edits.by_index()?);
            Ok(grid.lock().base.grid.edit(cells.into_iter().zip(each))?)
        }
        Key::Block(block) => edits.rewrite(&mut grid.lock().base.grid, &block),
    }
}

impl<'py> Edits<'py> {
    /// `key` stands for `count` cells of a map of this shape.
    fn new(
        [key, value]: [Object<'_, 'py>; 2],
        count: usize,
        shape: Shape,
        has_costs: bool,
    ) -> PyResult<Self> {
        let is_one = value.is_instance_of::<PyFloat>()
            || value.len().is_err()
            || value.is_instance_of::<PyString>();
        if is_one {
            return Ok(Self::One(one(value, has_costs)?));
        }
        let values =
            helper(value.py(), "edit_values")?.call1((key, value, count, Tuple(shape.sides())))?;
        let (array, are_booleans): (PyReadonlyArray1<f64>, bool) = values.extract()?;
        if are_booleans {
            return Ok(Self::Flags(array));
        }
        let numbers = array.as_slice()?;
        if !has_costs && numbers.contains(&0.0) {
            pricing(0.0, has_costs)?;
        }
        // A plain map stays plain if it can.
        let is_cost = |&cost: &f64| cost < f64::INFINITY && cost != 1.0;
        let is_priced = has_costs || numbers.iter().any(is_cost);
        Ok(Self::Costs(array, is_priced))
    }

    /// Whether any of them gives a cell a cost.
    fn are_priced(&self) -> bool {
        matches!(self, Self::One(Edit::Cost(_)) | Self::Costs(_, true))
    }

    /// The edit for each cell, by its place among them.
    fn by_index(&self) -> PyResult<impl Fn(usize) -> Edit + Clone> {
        let numbers = match self {
            Self::One(_) => &[],
            Self::Flags(array) | Self::Costs(array, _) => array.as_slice()?,
        };
        Ok(move |index: usize| match *self {
            Self::One(edit) => edit,
            Self::Costs(_, true) => Edit::Cost(numbers[index]),
            _ if numbers[index].is_nan() => Edit::Solid,
            _ => opening(numbers[index] != 0.0 && numbers[index].is_finite()),
        })
    }

    /// Makes the edits to a block by writing the whole map anew.
    fn rewrite(&self, grid: &mut Grid, block: &Block) -> Result<()> {
        let (edit, [layers, rows, cols]) = (self.by_index()?, block.0);
        let layer_rows = grid.layer_rows();
        Ok(grid.rewrite(self.are_priced(), |row, costs| {
            let layer = layers.index_of(row / layer_rows);
            let Some((layer, row)) = layer.zip(rows.index_of(row % layer_rows)) else {
                return;
            };
            let first = (layer * rows.count + row) * cols.count;
            for index in 0..cols.count {
                let cost = &mut costs[cols.at(index)];
                *cost = match edit(first + index) {
                    Edit::Cost(new) => new,
                    Edit::Open if cost.is_finite() => *cost,
                    Edit::Open => 1.0,
                    Edit::Solid => f64::NAN,
                    _ => f64::INFINITY,
                };
            }
        })?)
    }
}

fn one(value: Object, has_costs: bool) -> PyResult<Edit> {
    if let Ok(open) = value.extract() {
        return Ok(opening(open));
    }
    let cost = number(value, "value")?;
    // A boolean array of no dimensions, such as one cell of a DataArray, passes for a number.
    match value.getattr_opt("dtype")? {
        Some(dtype) if dtype.eq("bool")? => Ok(opening(cost != 0.0)),
        _ => pricing(cost, has_costs),
    }
}

fn opening(open: bool) -> Edit {
    if open { Edit::Open } else { Edit::Wall }
}

fn pricing(cost: f64, has_costs: bool) -> PyResult<Edit> {
    Ok(match cost {
        cost if cost.is_nan() => Edit::Solid,
        f64::INFINITY => Edit::Wall,
        1.0 if !has_costs => Edit::Open,
        0.0 if !has_costs => {
            let advice = "0 could mean a wall or free ground on a plain map: assign False for \
                          a wall, or make the map with gw.Grid.from_costs";
            return Err(bad_value("value", advice));
        }
        cost => Edit::Cost(cost),
    })
}
