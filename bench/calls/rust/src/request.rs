//! Reading a request's map, places and options.

use gridwave::{Cell, Fence, Grid, Link};
use gridwave_app::options::scope::{DISTANCE, EGRESS};
use gridwave_app::options::{CostTable, Form, ROWS, Value};
use gridwave_app::{Entry, Options, Spots, Timetable};
use serde_json::Value as Json;

use crate::Result;

/// The items of a saved array, or none if `saved` is null.
pub fn array<T: bytemuck::Pod>(saved: &Json) -> Result<Option<Vec<T>>> {
    let Some(path) = saved["npy"].as_str() else {
        return Ok(None);
    };
    let file = std::fs::read(path)?;
    let header = 10 + usize::from(u16::from_le_bytes([file[8], file[9]]));
    Ok(Some(bytemuck::pod_collect_to_vec(&file[header..])))
}

fn counts(list: &Json) -> Vec<usize> {
    let items = list.as_array().into_iter().flatten();
    items
        .filter_map(|item| Some(item.as_u64()? as usize))
        .collect()
}

/// All the numbers in nested lists.
pub fn numbers(value: &Json) -> Vec<f64> {
    match value {
        Json::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => Vec::from_iter(value.as_f64()),
    }
}

fn costs(table: &Json) -> Result<Vec<(i64, f64)>> {
    let entries = table.as_object().into_iter().flatten();
    entries
        .map(|(class, cost)| Ok((class.parse()?, numbers(cost)[0])))
        .collect()
}

/// One cell, or a list of them.
pub fn cells(places: &Json, grid: &Grid) -> Vec<Cell> {
    match counts(places)[..] {
        [row, col] => vec![(row, col)],
        [layer, row, col] => vec![(layer * grid.layer_rows() + row, col)],
        _ => (places.as_array().into_iter().flatten())
            .flat_map(|cell| cells(cell, grid))
            .collect(),
    }
}

/// A function that makes a new map from the site's cells alone.
pub fn builder(site: &Json) -> Result<impl Fn() -> gridwave::Result<Grid>> {
    let (shape, saved) = (counts(&site["shape"]), &site["cells"]);
    let (&cols, rows) = shape.split_last().ok_or("a map needs a shape")?;
    let (rows, bytes) = (
        rows.iter().product(),
        array::<u8>(saved)?.unwrap_or_default(),
    );
    let costs = (saved["dtype"] != "bool").then(|| bytemuck::pod_collect_to_vec(&bytes));
    Ok(move || match &costs {
        Some(costs) => Grid::from_costs(rows, cols, costs),
        None => Grid::from_bytes(rows, cols, &bytes),
    })
}

pub fn grid(site: &Json) -> Result<Grid> {
    let mut grid = builder(site)?()?;
    if let [layers, _, _] = counts(&site["shape"])[..] {
        grid.set_layers(layers)?;
    }
    if let Some(side) = site["cell_size"].as_f64() {
        grid.set_cell_size(side, side)?;
    }
    if let Some(heights) = array(&site["elevation"])? {
        grid.set_elevation(&heights)?;
    }
    if let [Some(top), Some(side)] = [0, 1].map(|at| site["degrees"][at].as_f64()) {
        grid.set_degrees(top, side, side)?;
    }
    if site["table"].is_object() {
        grid.set_classes(grid.to_costs()?.into_iter().map(|class| class as i64))?;
        let classes = grid.classes()?.unwrap_or_default();
        grid = Grid::from_costs(
            grid.rows(),
            grid.cols(),
            &grid.with_cost_table(&costs(&site["table"])?)?.to_costs()?,
        )?;
        grid.set_classes(classes)?;
    }
    for (row, col) in cells(&site["fences"], &grid) {
        grid.fence(Fence::new((row, col), (row, col + 1)).cost(3.0))?;
    }
    for link in site["links"].as_array().into_iter().flatten() {
        let [from, to] = [0, 1].map(|end| cells(&link[end], &grid)[0]);
        grid.link(Link::new(
            from,
            to,
            link[2].as_f64().ok_or("a link needs a cost")?,
        ))?;
    }
    Ok(grid)
}

/// Sets those of the options that the table of options reads itself.
pub fn options(call: &str, given: &Json, grid: &Grid) -> Result<Options> {
    let mut options = Options::default();
    for row in ROWS {
        let value = match (row.form, &given[row.name]) {
            (Form::Data, _) | (_, Json::Null) => continue,
            (Form::Offset | Form::Outline, list) => Value::Numbers(numbers(list)),
            (Form::Costs, table) => Value::Costs(CostTable {
                costs: costs(table)?,
                file: None,
            }),
            (Form::Named, Json::Object(all)) => Value::Named(
                all.iter()
                    .map(|(name, place)| (name.clone(), cells(place, grid)))
                    .collect(),
            ),
            (Form::Schedule, block) => {
                let spots = Spots::Listed(
                    cells(&block["cells"], grid)
                        .into_iter()
                        .map(Into::into)
                        .collect(),
                );
                let [start, end] = ["start", "end"].map(|key| numbers(&block[key])[0]);
                let mut timetable = Timetable::default();
                timetable.add(vec![Entry::Block {
                    spots,
                    start,
                    end,
                    every: None,
                }])?;
                Value::Schedule(timetable)
            }
            (form, places) if form.needs_map() => Value::Cells(cells(places, grid)),
            (_, &Json::Bool(flag)) => Value::Flag(flag),
            (_, Json::String(text)) => Value::Text(text.clone()),
            (Form::Number(_), Json::Number(number)) => Value::Number(number.to_string().parse()?),
            (_, Json::Number(count)) => Value::Count(count.to_string().parse()?),
            _ => continue,
        };
        (row.set)(&mut options, value)?;
    }
    options.finish(if call == "egress" { EGRESS } else { DISTANCE })?;
    Ok(options)
}
