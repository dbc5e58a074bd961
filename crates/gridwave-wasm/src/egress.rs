//! `egress`, and the options that it shares with an escape.

use gridwave::{Cell, EgressCheck, ExitLoad, Grid, Moves, Room};
use gridwave_app::options::OUTSIDES;
use gridwave_app::{EgressAnswer, EgressRequest, Population, SearchOptions, UNWATCHED};
use gridwave_io::memory;

use crate::error::Result;
use crate::options::Options;
use crate::places::{self, places};
use crate::reply::Reply;
use crate::route;
use crate::value::{Call, Value, each};

pub fn solve(mut grid: Grid, call: &Call) -> Result<Reply> {
    let mut given = Options::at(call, 1)?;
    given.default_moves = Some(Moves::ANY);
    let options = given.search(&mut grid)?;
    if let Some(width) = given.number("minWall")? {
        grid = grid.with_min_wall(width)?;
    }
    let request = EgressRequest {
        exits: doors(call.argument(0), &grid)?,
        outside: given.choose("outside", OUTSIDES)?,
        max_travel: given.number("maxTravel")?,
        people: population(&mut given, &grid)?,
        speed: given.number("speed")?,
        flow: given.number("flow")?,
        delay: given.number("delay")?,
        map: grid.into(),
        options,
    };
    given.finish()?;
    reply(&request, &request.run(UNWATCHED)?)
}

/// The whole width of the exits, however wide the walker is.
pub fn doors(exits: &Value, grid: &Grid) -> Result<Vec<Cell>> {
    Ok(places(exits, "exits", grid)?.on(grid, &SearchOptions::default())?)
}

/// `people`: one number, or one for each cell.
pub fn population(given: &mut Options, grid: &Grid) -> Result<Option<Population>> {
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

pub fn optional(number: Option<f64>) -> Reply {
    number.map(Reply::Number).into()
}

fn reply(request: &EgressRequest, check: &EgressCheck) -> Result<Reply> {
    let (grid, count) = (&request.map.grid, check.headcount());
    let room = |room: &Room| {
        Ok(Reply::record([
            ("cell", Reply::cell(grid, room.cell())),
            ("area", Reply::Number(room.area())),
        ]))
    };
    let exit = |load: &ExitLoad| {
        Ok(Reply::record([
            ("cell", Reply::cell(grid, load.exit().cell())),
            ("width", Reply::Number(load.exit().width())),
            ("area", Reply::Number(load.area())),
            ("farthest", Reply::Number(load.farthest())),
            ("people", optional(load.people())),
            ("time", optional(load.time())),
        ]))
    };
    let distance = |index: usize| {
        check
            .field()
            .get((index / grid.cols(), index % grid.cols()))
    };
    let values =
        (0..grid.rows() * grid.cols()).map(|index| distance(index).unwrap_or(f64::INFINITY));
    let is_outside = |cell| grid.is_open(cell) && !check.inside().is_open(cell);
    let answer = EgressAnswer { request, check };
    Ok(Reply::record([
        ("farthest", Reply::Number(check.farthest())),
        ("farthestCell", Reply::cell(grid, check.farthest_cell())),
        ("route", route::reply(grid, Some(check.route()))?),
        ("walkTime", Reply::Number(check.walk_time())),
        ("values", Reply::Floats(memory::collect(values)?)),
        ("outside", Reply::mask(grid, is_outside)?),
        ("area", Reply::Number(check.area())),
        ("areaSealed", Reply::Number(check.area_sealed())),
        ("areaOutside", Reply::Number(check.area_outside())),
        ("areaOver", optional(check.area_over())),
        ("passed", check.passed().map(Reply::Flag).into()),
        (
            "sealedRooms",
            Reply::List(each(answer.sealed_rooms(), room)?),
        ),
        ("exits", Reply::List(each(check.exits(), exit)?)),
        ("time", optional(check.time())),
        ("peopleSealed", optional(count.map(|count| count.sealed))),
        ("peopleLeftOut", optional(count.map(|count| count.left_out))),
    ]))
}
