//! `escape`, `slack`, `escapeEveryone` and `fireTimes`.

use gridwave::{Grid, Outcome, Slack, UNREACHED};
use gridwave_app::options::OUTSIDES;
use gridwave_app::{EscapeRequest, Fate, SearchOptions, UNWATCHED};
use gridwave_formats::memory;

use crate::egress;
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
        "escapeEveryone" => evacuation(&request, query.slack()?),
        "slack" => Ok(Reply::Floats(query.slack()?.into_values())),
        _ => Ok(Reply::Floats(query.fire_times()?)),
    }
}

fn request(mut grid: Grid, call: &Call) -> Result<EscapeRequest> {
    let has_walker = call.name == "escape";
    let mut given = Options::at(call, usize::from(has_walker))?;
    given.solidify(&mut grid)?;
    let options = given.search(&mut grid)?;
    let fires = given.read("fires", |fires, name| {
        let fires = places(fires, name, &grid)?;
        fires.check_burning(&grid)?;
        // A fire has no width.
        Ok(fires.on(&grid, &SearchOptions::default())?)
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
    let start = has_walker.then(|| places::cell(call.argument(0), "start", &grid));
    let has_delay = has_walker || call.name == "escapeEveryone";
    let mut request = EscapeRequest {
        start: start.transpose()?,
        fires,
        fire_times,
        exits,
        until: given.number("until")?,
        people: match call.name {
            "escapeEveryone" => egress::population(&mut given, &grid)?,
            _ => None,
        },
        arrival: given.read("arrival", |times, name| arrival(times, name, &grid))?,
        min_gap: given.number("minGap")?,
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
    let outside = given.choose("outside", OUTSIDES)?;
    given.finish()?;
    if let (true, Some(doors)) = (request.has_outside(outside)?, doors) {
        request.find_inside(outside, &egress::doors(doors, &request.map.grid)?)?;
    }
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

fn evacuation(request: &EscapeRequest, slack: Slack) -> Result<Reply> {
    let (grid, count) = (&request.map.grid, request.headcount(&slack)?);
    let mask = |fate| Reply::mask(grid, |cell| Fate::of(&slack, cell) == Some(fate));
    let mut entries = egress::numbers(&[
        ("peopleSafe", count.map(|count| count.safe)),
        ("peopleTrapped", count.map(|count| count.trapped)),
        ("peopleSealed", count.map(|count| count.sealed)),
        ("peopleLeftOut", count.map(|count| count.left_out)),
    ]);
    for (name, fate) in [
        ("safe", Fate::Safe),
        ("trapped", Fate::Trapped),
        ("sealed", Fate::Sealed),
    ] {
        entries.push((name, mask(fate)?));
    }
    entries.push(("slack", Reply::Floats(slack.into_values())));
    Ok(Reply::Record(entries))
}
