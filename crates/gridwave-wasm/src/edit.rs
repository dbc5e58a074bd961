//! Changing a map. After an error, nothing has changed.

use gridwave::{Edit, Grid, Wrap};
use gridwave_app::options::Words;
use gridwave_formats::unfence_all;

use crate::error::{Error, Result};
use crate::options::Given;
use crate::reply::Reply;
use crate::value::{Call, Value, each};
use crate::{fences, grid, links, places};

/// Makes the kind of edit that the first argument names.
pub fn apply(grid: &mut Grid, call: &Call) -> Result<Reply> {
    match call.argument(0).text("kind")? {
        "set" => set(grid, call.argument(1), call.argument(2))?,
        "cellSize" => grid::cell_size(call.argument(1))?.apply(grid)?,
        "link" => {
            let parts = [1, 2, 3].map(|index| call.argument(index));
            grid.add_links(&links::links(
                parts,
                Given::of("link", call.argument(4))?,
                grid,
            )?)?;
        }
        "fence" => {
            let ends = [1, 2].map(|index| call.argument(index));
            fences::add(grid, ends, Given::of("fence", call.argument(3))?)?;
        }
        "unfence" => {
            let pairs = links::pairs(
                [call.argument(1), call.argument(2), &Value::Number(0.0)],
                grid,
            )?;
            return Ok(Reply::Number(unfence_all(grid, &pairs)? as f64));
        }
        "wrap" => grid.set_wrap(match call.argument(1) {
            Value::Missing => None,
            word => Some(Wrap::meaning("wrap", word.text("wrap")?)?),
        })?,
        "unlink" => {
            let one = places::cell(call.argument(1), "from", grid)?;
            let other = places::cell(call.argument(2), "to", grid)?;
            return Ok(Reply::Number(grid.unlink(one, other)? as f64));
        }
        kind => unreachable!("there is no edit {kind}"),
    }
    Ok(Reply::Null)
}

fn set(grid: &mut Grid, places: &Value, values: &Value) -> Result<()> {
    let cells = places::with_walls(places, "cells", grid)?;
    let edits = match values {
        Value::Bytes(_) | Value::Integers(_) | Value::Floats(_) => {
            each(&values.numbers("value")?, |&cost| pricing(cost, grid))?
        }
        _ => each(values.items(), |value| match *value {
            Value::Flag(true) => Ok(Edit::Open),
            Value::Flag(false) => Ok(Edit::Wall),
            Value::Number(cost) => pricing(cost, grid),
            _ => Err(Error::expected("value", "true, false or a cost", value)),
        })?,
    };
    let is_one = matches!(values, Value::Flag(_) | Value::Number(_));
    if !is_one && edits.len() != cells.len() {
        let (values, cells) = (edits.len(), cells.len());
        let complaint = format!("has the length {values}, but there are {cells} cells to set");
        return Err(Error::bad_value("value", complaint));
    }
    // A plain map stays plain if it can.
    let is_dear = |edit: &Edit| matches!(*edit, Edit::Cost(cost) if cost != 1.0);
    let stays_plain = !grid.has_costs() && !edits.iter().any(is_dear);
    let edits = edits.iter().cycle().map(|&edit| match edit {
        Edit::Cost(_) if stays_plain => Edit::Open,
        _ => edit,
    });
    Ok(grid.edit(cells.into_iter().zip(edits))?)
}

fn pricing(cost: f64, grid: &Grid) -> Result<Edit> {
    Ok(match cost {
        f64::INFINITY => Edit::Wall,
        _ if cost.is_nan() => Edit::Solid,
        0.0 if !grid.has_costs() => {
            let advice = "0 could mean a wall or free ground on a plain map: give false for a \
                          wall, or make the map with Grid.fromCosts";
            return Err(Error::bad_value("value", advice));
        }
        _ => Edit::Cost(cost),
    })
}
