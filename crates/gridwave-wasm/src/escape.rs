//! `escape`, `slack`, `escapeEveryone` and `fireTimes`.

use gridwave::{Grid, Outcome, Slack, UNREACHED};
use gridwave_app::{EscapeRequest, Fate, SearchOptions, UNWATCHED};
use gridwave_io::memory;

use crate::error::Result;
use crate::options::Options;
use crate::places::{self, places};
use crate::reply::Reply;
use crate::route;
use crate::value::{Call, Value, each};

pub fn solve(grid: Grid, call: &Call) -> Result<Reply> {
    let request = request(grid, call)?;
    let (query, grid) = (request.query(UNWATCHED)?, &request.map.grid);
    match call.name {
        "escape" => outcome(grid, &query.run()?),
        "escapeEveryone" => evacuation(grid, query.slack()?),
        "slack" => Ok(Reply::Floats(query.slack()?.into_values())),
        _ => Ok(Reply::Floats(query.fire_times()?)),
    }
}

fn request(mut grid: Grid, call: &Call) -> Result<EscapeRequest> {
    let has_walker = call.name == "escape";
    let mut given = Options::at(call, usize::from(has_walker))?;
    given.solidify(&mut grid)?;
    let options = given.search(&mut grid)?;
    let mut located = |name, walker: &SearchOptions| {
        given.read(name, |value, name| {
            Ok(places(value, name, &grid)?.on(&grid, walker)?)
        })
    };
    // A fire has no width.
    let fires = located("fires", &SearchOptions::default())?.unwrap_or_default();
    let exits = located("exits", &options)?;
    let start = has_walker.then(|| places::cell(call.argument(0), "start", &grid));
    let has_delay = has_walker || call.name == "escapeEveryone";
    let request = EscapeRequest {
        start: start.transpose()?,
        fires,
        exits,
        arrival: given.read("arrival", |times, name| arrival(times, name, &grid))?,
        speed: given.number("speed")?,
        fire_speed: given.number("fireSpeed")?,
        delay: if has_delay {
            given.number("delay")?
        } else {
            None
        },
        safest: has_walker && given.flag("safest")?,
        breaks: given.count("breaks")?,
        ..EscapeRequest::new(grid.into(), options)
    };
    given.finish()?;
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

fn outcome(grid: &Grid, outcome: &Outcome) -> Result<Reply> {
    let times = memory::collect(outcome.times().iter().copied())?;
    Ok(Reply::record([
        ("escaped", Reply::Flag(outcome.escaped())),
        ("time", outcome.time().map(Reply::Number).into()),
        ("route", route::reply(grid, outcome.route())?),
        ("times", Reply::Floats(times)),
        ("slack", Reply::Number(outcome.slack())),
    ]))
}

fn evacuation(grid: &Grid, slack: Slack) -> Result<Reply> {
    let mask = |fate| Reply::mask(grid, |cell| Fate::of(&slack, cell) == Some(fate));
    Ok(Reply::record([
        ("safe", mask(Fate::Safe)?),
        ("trapped", mask(Fate::Trapped)?),
        ("sealed", mask(Fate::Sealed)?),
        ("slack", Reply::Floats(slack.into_values())),
    ]))
}
