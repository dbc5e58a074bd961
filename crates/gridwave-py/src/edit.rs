//! What `grid[key] = value` does to each cell.

use crate::arrays::helper;
use crate::error::{Result, bad_value};
use crate::index::Block;
use crate::keywords::{Object, number};
use crate::places::Tuple;
use gridwave::{Edit, Grid};
use gridwave_formats::Shape;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

/// One edit for all the cells, or a number for each.
pub enum Edits<'py> {
    One(Edit),
    Flags(PyReadonlyArray1<'py, f64>),
    /// With whether the map has costs afterwards.
    Costs(PyReadonlyArray1<'py, f64>, bool),
}

impl<'py> Edits<'py> {
    /// `key` stands for `count` cells of a map of this shape.
    pub fn new(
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
    pub fn are_priced(&self) -> bool {
        matches!(self, Self::One(Edit::Cost(_)) | Self::Costs(_, true))
    }

    /// The edit for each cell, by its place among them.
    pub fn by_index(&self) -> PyResult<impl Fn(usize) -> Edit + Clone> {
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
    pub fn rewrite(&self, grid: &mut Grid, block: &Block) -> Result<()> {
        let (edit, [layers, rows, cols]) = (self.by_index()?, block.spans());
        let layer_rows = grid.layer_rows();
        Ok(grid.rewrite(self.are_priced(), |row, costs| {
            let place = layers
                .index_of(row / layer_rows)
                .zip(rows.index_of(row % layer_rows));
            let Some(first) = place.map(|(layer, row)| (layer * rows.count + row) * cols.count)
            else {
                return;
            };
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

fn one(value: Object<'_, '_>, has_costs: bool) -> PyResult<Edit> {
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
