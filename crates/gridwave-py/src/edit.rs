//! What `grid[key] = value` does to each cell.

use crate::arrays::helper;
use crate::error::{Error, bad_value};
use crate::keywords::{Object, number};
use crate::places::Tuple;
use gridwave::Edit;
use gridwave_io::{Shape, memory};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

/// One edit for all the cells, or one for each.
pub struct Edits(Vec<Edit>);

impl Edits {
    /// `key` stands for `count` cells of a map of this shape.
    pub fn new(
        [key, value]: [Object<'_, '_>; 2],
        count: usize,
        shape: Shape,
        has_costs: bool,
    ) -> PyResult<Self> {
        let is_one = value.is_instance_of::<PyFloat>()
            || value.len().is_err()
            || value.is_instance_of::<PyString>();
        if is_one {
            return Ok(Self(vec![one(value, has_costs)?]));
        }
        let values =
            helper(value.py(), "edit_values")?.call1((key, value, count, Tuple(shape.sides())))?;
        let (numbers, are_booleans): (PyReadonlyArray1<f64>, bool) = values.extract()?;
        let numbers = numbers.as_slice()?;
        let mut edits = memory::with_capacity(count).map_err(Error::from)?;
        // A plain map stays plain if it can.
        let is_priced = numbers.iter().any(|&cost| cost.is_finite() && cost != 1.0);
        for &number in numbers {
            edits.push(match number {
                _ if are_booleans && !number.is_nan() => opening(number != 0.0),
                1.0 if is_priced => Edit::Cost(1.0),
                cost => pricing(cost, has_costs)?,
            });
        }
        Ok(Self(edits))
    }

    pub fn get(&self, index: usize) -> Edit {
        self.0[index % self.0.len()]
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
