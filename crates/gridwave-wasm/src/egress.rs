//! `egress`, and the options that it shares with an escape.

use gridwave::{Cell, EgressCheck, ExitLoad, Grid, Moves, Room};
use gridwave_app::options::{OUTSIDES, SEALED};
use gridwave_app::{EgressAnswer, EgressRequest, Population, SearchOptions, UNWATCHED};
use gridwave_formats::memory;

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
        min_gap: given.number("minGap")?,
        ignore_sealed: given.choose("sealed", SEALED)?,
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

/// The entries of a record, with null for each number that is missing.
pub fn numbers(figures: &[(&'static str, Option<f64>)]) -> Vec<(&'static str, Reply)> {
    let entry = |&(name, figure): &(_, Option<f64>)| (name, figure.map(Reply::Number).into());
    figures.iter().map(entry).collect()
}

/// A record of a cell and some numbers.
fn placed(grid: &Grid, cell: Cell, figures: &[(&'static str, Option<f64>)]) -> Reply {
    let mut entries = numbers(figures);
    entries.push(("cell", Reply::cell(grid, cell)));
    Reply::Record(entries)
}

fn reply(request: &EgressRequest, check: &EgressCheck) -> Result<Reply> {
    let (grid, count) = (&request.map.grid, check.headcount());
    let room = |room: &Room| Ok(placed(grid, room.cell(), &[("area", Some(room.area()))]));
    let exit = |load: &ExitLoad| {
        let figures = [
            ("width", Some(load.exit().width())),
            ("area", Some(load.area())),
            ("farthest", Some(load.farthest())),
            ("people", load.people()),
            ("time", load.time()),
        ];
        Ok(placed(grid, load.exit().cell(), &figures))
    };
    let mut values = memory::zeroed(grid.rows() * grid.cols())?;
    for (index, value) in values.iter_mut().enumerate() {
        let cell = (index / grid.cols(), index % grid.cols());
        *value = check.field().get(cell).unwrap_or(f64::INFINITY);
    }
    let is_outside = |cell| grid.is_open(cell) && !check.inside().is_open(cell);
    let answer = EgressAnswer { request, check };
    let figures = [
        ("farthest", Some(check.farthest())),
        ("walkTime", Some(check.walk_time())),
        ("area", Some(check.area())),
        ("areaSealed", Some(check.area_sealed())),
        ("areaOutside", Some(check.area_outside())),
        ("areaOver", check.area_over()),
        ("time", check.time()),
        ("peopleSealed", count.map(|count| count.sealed)),
        ("peopleLeftOut", count.map(|count| count.left_out)),
    ];
    let mut entries = numbers(&figures);
    let mut add = |name, reply| entries.push((name, reply));
    add("farthestCell", Reply::cell(grid, check.farthest_cell()));
    add("passed", check.passed().map(Reply::Flag).into());
    add("route", route::reply(grid, Some(check.route()))?);
    add("values", Reply::Floats(values));
    add("outside", Reply::mask(grid, is_outside)?);
    add(
        "sealedRooms",
        Reply::List(each(&answer.sealed_rooms(), room)?),
    );
    add("exits", Reply::List(each(check.exits(), exit)?));
    add(
        "doubts",
        Reply::List(answer.doubts().map(Reply::Text).collect()),
    );
    Ok(Reply::Record(entries))
}
