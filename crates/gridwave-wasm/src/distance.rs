//! `distance` and `reach`, and the parts of a field.

use std::sync::Arc;

use gridwave::{Cell, Distance, Field, Grid, Values};
use gridwave_app::options::position;
use gridwave_app::options::scope::{DISTANCE, REACH, Scope};
use gridwave_app::{DistanceRequest, HeldField, Places, Sources, UNWATCHED, steer};
use gridwave_formats::memory;

use crate::error::{Error, Result};
use crate::options::Given;
use crate::reply::Reply;
use crate::value::{Call, Value};
use crate::{cache, places};

pub struct Solved {
    request: DistanceRequest,
    /// A field that flees from this one holds only this part, so that a chain of them is not kept.
    shared: Arc<Shared>,
}

struct Shared(Field<'static>);

impl HeldField for Shared {
    fn field(&self) -> &Field<'_> {
        &self.0
    }
}

impl Solved {
    pub(crate) fn field(&self) -> &Field<'static> {
        &self.shared.0
    }

    fn new(request: DistanceRequest, in_integers: Option<bool>) -> Result<Solved> {
        let query = request.query(UNWATCHED)?;
        let cells = request.map.grid.rows() * request.map.grid.cols();
        let field = match in_integers.unwrap_or_else(|| query.gives_integers()) {
            true => solve_as::<i32>(&query, cells)?,
            false => solve_as::<f64>(&query, cells)?,
        };
        drop(query);
        let shared = Arc::new(Shared(field));
        Ok(Solved { request, shared })
    }
}

fn solve_as<T>(query: &Distance, cells: usize) -> Result<Field<'static>>
where
    T: gridwave::Value + bytemuck::Zeroable,
{
    let spare = cache::make_room_for_field()
        .and_then(|solved| Arc::into_inner(solved.shared)?.0.into_vec::<T>());
    let values = match spare.filter(|values| values.len() == cells) {
        Some(values) => values,
        None => memory::zeroed(cells)?,
    };
    Ok(query.run_into_vec(values)?)
}

pub fn solve(grid: Grid, call: &Call) -> Result<Solved> {
    let mut given = Given::at(call, 1)?;
    let request = request(grid, call, DISTANCE, &mut given)?;
    let is_int32 =
        |dtype: &Value, name| Ok(position(name, &["int32", "float64"], dtype.text(name)?)? == 0);
    Solved::new(request, given.read("dtype", is_int32)?)
}

pub fn flee(from: Arc<Solved>, call: &Call) -> Result<Solved> {
    let (map, options) = (from.request.map.clone(), from.request.options.clone());
    let (from, factor) = (from.shared.clone(), call.argument(0).number("factor")?);
    let request = DistanceRequest {
        map,
        options,
        sources: Sources::Flee { from, factor },
    };
    Solved::new(request, Some(false))
}

pub fn reach(grid: Grid, call: &Call) -> Result<Reply> {
    let limit = call.argument(1).number("limit")?;
    let mut request = request(grid, call, REACH, &mut Given::at(call, 2)?)?;
    request.options.limit = Some(limit);
    let reach = request.query(UNWATCHED)?.reach()?;
    let values = match reach.values() {
        Values::Int(values) => Reply::Integers(memory::collect(values.iter().copied())?),
        Values::Float(values) => Reply::Floats(memory::collect(values.iter().copied())?),
    };
    let cells = Reply::cells(&request.map.grid, reach.cells())?;
    Ok(Reply::record([("cells", cells), ("values", values)]))
}

fn request(
    mut grid: Grid,
    call: &Call,
    query: Scope,
    given: &mut Given,
) -> Result<DistanceRequest> {
    let (options, starts) = (given.search(query, &mut grid)?, given.get("start_values"));
    let places = places::places(call.argument(0), "sources", &grid)?;
    let mut cells = with_starts(&places.cells, starts, &grid)?;
    if places.is_mask {
        let walkable = options.walkable(&grid)?;
        cells.retain(|&(cell, _)| walkable.is_open(cell));
        Places::check_kept("sources", places.cells.len(), cells.len())?;
    }
    let sources = Sources::Listed(cells);
    Ok(DistanceRequest {
        map: grid.into(),
        options,
        sources,
    })
}

/// Pairs the sources with one start value, with one for each source, or with one for each cell.
fn with_starts(cells: &[Cell], starts: Option<&Value>, grid: &Grid) -> Result<Vec<(Cell, f64)>> {
    let (cells, name) = (cells.iter().copied(), "startValues");
    let starts = match starts.unwrap_or(&Value::Number(0.0)) {
        &Value::Number(start) => return Ok(memory::collect(cells.map(|cell| (cell, start)))?),
        starts => starts.numbers(name)?,
    };
    let (given, sources, size) = (starts.len(), cells.len(), grid.rows() * grid.cols());
    if given == sources {
        return Ok(memory::collect(cells.zip(starts.iter().copied()))?);
    }
    if given != size {
        let complaint = format!(
            "has the length {given}: give one number, one for each of the {sources} sources, or \
             one for each of the {size} cells"
        );
        return Err(Error::bad_value(name, complaint));
    }
    let start = |(row, col): Cell| starts[row * grid.cols() + col];
    Ok(memory::collect(cells.map(|cell| (cell, start(cell))))?)
}

pub fn part(solved: &Solved, call: &Call) -> Result<Reply> {
    let (request, field) = (&solved.request, solved.field());
    let grid = field.grid();
    let cell = || places::cell(call.argument(0), "cell", grid);
    Ok(match call.name {
        "nextStep" => {
            let next = field.next_step(cell()?)?;
            next.map(|cell| Reply::cell(grid, cell)).into()
        }
        "nextSteps" => Reply::cells(
            grid,
            &field.next_steps(&places::cells(call.argument(0), "cells", grid)?)?,
        )?,
        "steer" => Reply::Floats(steer(field, &call.argument(0).numbers("points")?)?),
        "routeFrom" => Reply::route(grid, field.route_from(cell()?)?.as_ref())?,
        "reached" => Reply::mask(grid, |cell| field.get(cell).is_some())?,
        "directions" => {
            let moves = gridwave_formats::flat_directions(field, UNWATCHED)?;
            Reply::Offsets(memory::collect(moves.iter().copied())?)
        }
        "nearest" => Reply::Integers(field.nearest()?),
        "sources" => Reply::cells(grid, &request.source_cells()?)?,
        name => unreachable!("a field has no {name}"),
    })
}
