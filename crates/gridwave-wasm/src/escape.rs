//! `escape`, `slack`, `escapeEveryone`, `fireTimes` and `arrivalFrom`.

use gridwave::{Grid, UNREACHED};
use gridwave_app::options::scope::{ESCAPE, EVERYONE, SLACK};
use gridwave_app::results::{EscapeParts, EvacuationParts};
use gridwave_app::{EscapeRequest, UNWATCHED, arrival_past, check_frames};
use gridwave_formats::memory;

use crate::egress;
use crate::error::Result;
use crate::options::Given;
use crate::places::{self, places};
use crate::reply::Reply;
use crate::value::{Call, Value, each};

pub fn solve(grid: Grid, call: &Call) -> Result<Reply> {
    let request = request(grid, call)?;
    let (query, grid) = (request.query(UNWATCHED)?, &request.map.grid);
    match call.name {
        "escape" => Reply::tree(grid, EscapeParts(&query.run()?)),
        "escapeEveryone" => {
            let slack = &query.slack()?;
            let turnout = request.turnout(slack, UNWATCHED)?;
            let people = turnout.as_ref();
            Reply::tree(
                grid,
                EvacuationParts {
                    grid,
                    slack,
                    people,
                },
            )
        }
        "slack" => Ok(Reply::Floats(query.slack()?.into_values())),
        _ => Ok(Reply::Floats(query.fire_times()?)),
    }
}

fn request(mut grid: Grid, call: &Call) -> Result<EscapeRequest> {
    let has_walker = call.name == "escape";
    let mut given = Given::at(call, usize::from(has_walker))?;
    let query = match call.name {
        "escape" => ESCAPE,
        "escapeEveryone" => EVERYONE,
        _ => SLACK,
    };
    let mut options = given.search(query, &mut grid)?;
    let mut times = given.get("arrival");
    if let Some(made @ Value::Record(_)) = times {
        let mut parts = Given::of("arrival", made)?;
        options.until = options.until.or(parts.number("until")?);
        times = parts.get("values").or(times);
    }
    let fires = given.read("fires", |fires, name| {
        let fires = places(fires, name, &grid)?;
        fires.check_burning(&grid)?;
        Ok(fires.as_drawn(&grid)?)
    })?;
    let (fires, doors) = (fires.unwrap_or_default(), given.get("exits"));
    let exits = match doors {
        Some(doors) => Some(places(doors, "exits", &grid)?.on(&grid, &options)?),
        None => None,
    };
    let fire_times = given.read("fireTimes", |times, name| match times {
        Value::Number(time) => Ok(memory::collect(fires.iter().map(|_| *time))?),
        _ => Ok(memory::collect(times.numbers(name)?.iter().copied())?),
    })?;
    let start = has_walker.then(|| places::start(call.argument(0), &grid));
    let mut request = EscapeRequest {
        start: start.transpose()?,
        fires,
        fire_times,
        exits,
        people: egress::population(&mut given, &grid)?,
        arrival: (times.map(|times| arrival(times, "arrival", &grid))).transpose()?,
        inside: None,
        map: grid.clone().into(),
        options,
    };
    request.find_inside(|| -> Result<_> {
        Ok(places(doors.unwrap_or(&Value::Missing), "exits", &grid)?.as_drawn(&grid)?)
    })?;
    Ok(request)
}

fn arrival(times: &Value, name: &str, grid: &Grid) -> Result<Vec<f64>> {
    let times = match times {
        Value::Integers(times) => each(times, |&time| match time {
            UNREACHED => Ok(f64::INFINITY),
            _ => Ok(time.into()),
        })?,
        _ => memory::collect(times.numbers(name)?.iter().copied())?,
    };
    places::check_length(name, times.len(), grid)?;
    Ok(times)
}

pub fn arrival_from(call: &Call) -> Result<Reply> {
    let (frames, times) = (call.argument(0).items(), call.argument(1).numbers("times")?);
    let mut given = Given::at(call, 2)?;
    let (above, below) = (given.number("above")?, given.number("below")?);
    given.finish()?;
    let mut arrival = arrival_past(above, below)?;
    check_frames(frames.len(), times.len())?;
    for (frame, &time) in frames.iter().zip(times.iter()) {
        arrival.add(time, &frame.numbers("frames")?)?;
    }
    Ok(Reply::record([
        ("until", Reply::Number(arrival.until())),
        ("values", Reply::Floats(arrival.into_times())),
    ]))
}
