//! The keywords that hold places, polygons and tables of costs.

use crate::error::{Result, bad_value, wrong_type};
use crate::keywords::{Object, items, number};
use crate::map::LabelledMap;
use crate::places::{places_for, with_walls};
use crate::schedule::Schedule;
use crate::terrain::{class_cost, entries};
use gridwave_app::Options;
use gridwave_app::options::{CostTable, Form, Row, Value};
use gridwave_formats::{Classes, Input, class_named, class_of, memory};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// The value of an option whose form needs the map.
pub fn located(row: &Row, value: Object, map: &LabelledMap, options: &Options) -> Result<Value> {
    let cells = |value: Object| -> Result<_> {
        let places = places_for(value, row.name, map, options)?;
        let usable = || options.cells_of(row, places, &map.base.grid);
        Ok(value.py().detach(usable)?)
    };
    Ok(match row.form {
        Form::Zone => Value::Cells(with_walls(value, row.name, map)?),
        Form::Schedule => {
            let refusal = |_| wrong_type(row.name, "a gridwave.Schedule", value);
            Value::Schedule(value.cast::<Schedule>().map_err(refusal)?.get().current())
        }
        Form::Named => {
            let mut named = Vec::new();
            for (name, place) in entries(value, row.name, "a mapping from names to places")? {
                let refusal = |_| wrong_type(row.name, "a mapping whose names are strings", &name);
                named.push((name.extract().map_err(refusal)?, cells(&place)?));
            }
            Value::Named(named)
        }
        _ => Value::Cells(cells(value)?),
    })
}

/// The corners of a polygon, as x and y in turn. It is a list of pairs, or geometry.
pub fn outline(value: Object, name: &str) -> PyResult<Vec<f64>> {
    let expected = "a list of (x, y) corners, or a polygon";
    let corners = match value.getattr_opt("__geo_interface__")? {
        None => value.clone(),
        Some(geometry) if geometry.get_item("type")?.eq("Polygon")? => {
            geometry.get_item("coordinates")?.get_item(0)?
        }
        Some(_) => return Err(bad_value(name, "must be one polygon")),
    };
    let mut flat = Vec::new();
    for corner in corners
        .try_iter()
        .map_err(|_| wrong_type(name, expected, value))?
    {
        let corner = corner?;
        let [x, y] = items(&corner).ok_or_else(|| wrong_type(name, expected, &corner))?;
        flat.extend([number(&x, name)?, number(&y, name)?]);
    }
    Ok(flat)
}

/// A mapping from numbers or characters to costs, or the path of a CSV file of them.
pub fn cost_table(value: Object, name: &str) -> Result<CostTable> {
    let mut table = CostTable::default();
    if !value.hasattr("items")?
        && let Ok(path) = value.extract::<PathBuf>()
    {
        table.costs = Classes::read(Input::Path(&path), Default::default())?.pairs()?;
        return Ok(table);
    }
    for (class, cost) in entries(value, name, "a mapping from classes to costs")? {
        let class = match class.cast::<PyString>() {
            Ok(text) => class_named(text.to_str()?)
                .map_err(|error| bad_value(name, format!("has a bad class: {error}")))?,
            Err(_) => class_of(number(&class, name)?),
        };
        memory::push(&mut table.costs, (class, class_cost(&cost, name)?))?;
    }
    Ok(table)
}
