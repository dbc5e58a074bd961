//! `egress`, and the options that it shares with an escape.

use gridwave::Grid;
use gridwave_app::options::scope::EGRESS;
use gridwave_app::{EgressAnswer, EgressRequest, Population, UNWATCHED};
use gridwave_formats::memory;

use crate::error::Result;
use crate::options::Given;
use crate::places::{self, places};
use crate::reply::Reply;
use crate::value::{Call, Value};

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

/// `people`: one number, or one for each cell.
pub fn population(given: &mut Given, grid: &Grid) -> Result<Option<Population>> {
    given.read("people", |people, name| {
        if let Value::Number(count) = people {
            return Ok(Population::Evenly(*count));
        }
        let counts = people.numbers(name)?;
        places::check_length(name, counts.len(), grid)?;
        Ok(Population::PerCell(memory::collect(
            counts.iter().copied(),
        )?))
    })
}
