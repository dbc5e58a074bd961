//! The options that hold places, polygons and tables of costs.

use gridwave::Grid;
use gridwave_app::Options;
use gridwave_app::options::{self, CostTable, Form, Row};
use gridwave_formats::class_named;

use crate::cache::{self, Object};
use crate::error::{Error, Result};
use crate::places::{places, with_walls};
use crate::value::{Value, each};

/// The value of an option whose form needs the map.
pub fn located(row: &Row, value: &Value, grid: &Grid, options: &Options) -> Result<options::Value> {
    let name = row.name;
    let cells = |value: &Value| -> Result<_> {
        Ok(options.cells_of(row, places(value, name, grid)?, grid)?)
    };
    Ok(match (row.form, value) {
        (Form::Zone, _) => options::Value::Cells(with_walls(value, name, grid)?),
        (Form::Named, Value::Record(all)) => options::Value::Named(each(all, |(name, place)| {
            Ok(((*name).into(), cells(place)?))
        })?),
        (Form::Named, _) => return Err(Error::expected(name, "an object of places", value)),
        // The package sends the id of a schedule, once it has seen to it that this is held.
        (Form::Schedule, _) => match cache::get(value.count(name)?) {
            Some(Object::Schedule(timetable)) => options::Value::Schedule(timetable),
            _ => return Err(Error::expected(name, "a Schedule", value)),
        },
        _ => options::Value::Cells(cells(value)?),
    })
}

/// The corners of a polygon, as x and y in turn.
pub fn outline(value: &Value, name: &str) -> Result<Vec<f64>> {
    let mut flat = Vec::new();
    for corner in value.items() {
        match corner.items() {
            [x, y] => flat.extend([x.number(name)?, y.number(name)?]),
            _ => return Err(Error::bad_type(name, "must be an array of [x, y] corners")),
        }
    }
    Ok(flat)
}

/// The entries of an object whose values are costs or "wall".
pub fn costs<'a>(value: &Value<'a>, name: &str) -> Result<Vec<(&'a str, f64)>> {
    let Value::Record(entries) = value else {
        return Err(Error::expected(
            name,
            "an object with a cost for each class",
            value,
        ));
    };
    each(entries, |(class, cost)| match cost {
        Value::Text("wall") => Ok((*class, f64::INFINITY)),
        _ => Ok((*class, cost.number(name)?)),
    })
}

pub fn cost_table(value: &Value, name: &str) -> Result<CostTable> {
    let costs = each(&costs(value, name)?, |&(class, cost)| {
        Ok((class_named(class)?, cost))
    })?;
    Ok(CostTable { costs, file: None })
}
