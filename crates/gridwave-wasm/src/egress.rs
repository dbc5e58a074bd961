//! `egress`, and the options that it shares with an escape.

use gridwave::Grid;
use gridwave_app::options::scope::EGRESS;
use gridwave_app::{EgressAnswer, EgressRequest, Population, UNWATCHED};
use gridwave_formats::{Group, memory};

use crate::error::{Error, Result};
use crate::options::Given;
use crate::places::{self, places};
use crate::reply::Reply;
use crate::value::{Call, Value, each};

pub fn solve(mut grid: Grid, call: &Call) -> Result<Reply> {
    let mut given = Given::at(call, 1)?;
    let request = &EgressRequest {
        options: given.search(EGRESS, &mut grid)?,
        exits: places(call.argument(0), "exits", &grid)?.as_drawn(&grid)?,
        people: population(&mut given, &grid)?,
        map: grid.into(),
    };
    let check = &request.with_query(UNWATCHED, |query| query.run())?;
    Reply::tree(&request.map.grid, EgressAnswer { request, check })
}

/// `people`: one number, one for each cell, or groups.
pub fn population(given: &mut Given, grid: &Grid) -> Result<Option<Population>> {
    given.read("people", |people, name| {
        if let Value::Number(count) = people {
            return Ok(Population::Evenly(*count));
        }
        if matches!(people.items().first(), None | Some(Value::Record(_))) {
            return each(people.items(), |given| group(given, grid)).map(Population::of_groups);
        }
        let counts = people.numbers(name)?;
        places::check_length(name, counts.len(), grid)?;
        Ok(Population::PerCell(memory::collect(
            counts.iter().copied(),
        )?))
    })
}

fn group(given: &Value, grid: &Grid) -> Result<Group> {
    if !matches!(given, Value::Record(_)) {
        return Err(Error::expected(
            "people",
            "groups, each with a count",
            given,
        ));
    }
    let mut parts = Given::of("group", given)?;
    let range = |value: &Value, name: &str| match value.items() {
        [low, high] => Ok((low.number(name)?, high.number(name)?)),
        _ => value.number(name).map(|only| (only, only)),
    };
    let group = Group {
        place: parts.read("where", |place, name| Ok(places(place, name, grid)?.cells))?,
        count: parts
            .get("count")
            .unwrap_or(&Value::Missing)
            .size("count")?,
        speed: parts.read("speed", range)?,
        delay: parts.read("delay", range)?,
        exit: parts.read("exit", Value::size)?,
    };
    parts.finish().map(|()| group)
}
