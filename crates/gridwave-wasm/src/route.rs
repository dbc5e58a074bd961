//! `route`, `routes` and `tradeoff`.

use gridwave::{Grid, Route};
use gridwave_app::{RouteOptions, RouteRequest, RoutesRequest, SearchOptions, UNWATCHED};
use gridwave_formats::memory;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::places;
use crate::reply::Reply;
use crate::value::{Call, each};

pub fn one(mut grid: Grid, call: &Call) -> Result<Reply> {
    let (options, routing) = options(&mut grid, call)?;
    let request = RouteRequest {
        start: places::cell(call.argument(0), "start", &grid)?,
        goals: places::places(call.argument(1), "goal", &grid)?.on(&grid, &options)?,
        map: grid.into(),
        options,
        routing,
    };
    let query = request.query(UNWATCHED)?;
    if call.name == "route" {
        return reply(&request.map.grid, query.run()?.as_ref());
    }
    let offer = |&(budget, cost): &(u64, f64)| Ok(Reply::numbers([budget as f64, cost]));
    Ok(Reply::List(each(&query.tradeoff()?, offer)?))
}

pub fn many(mut grid: Grid, call: &Call) -> Result<Reply> {
    let (options, routing) = options(&mut grid, call)?;
    let starts = places::cells(call.argument(0), "starts", &grid)?;
    let goals = places::cells(call.argument(1), "goals", &grid)?;
    if starts.len() != goals.len() {
        let (starts, goals) = (starts.len(), goals.len());
        let complaint = format!("has the length {goals}, but `starts` has {starts}");
        return Err(Error::bad_value("goals", complaint));
    }
    let request = RoutesRequest {
        map: grid.into(),
        options,
        routing,
        pairs: memory::collect(starts.into_iter().zip(goals))?,
    };
    let routes = request.query(UNWATCHED)?.run()?;
    let replies = each(&routes, |route| reply(&request.map.grid, route.as_ref()))?;
    Ok(Reply::List(replies))
}

fn options(grid: &mut Grid, call: &Call) -> Result<(SearchOptions, RouteOptions)> {
    let mut given = Options::at(call, 2)?;
    let routing = RouteOptions {
        breaks: given.count("breaks")?,
        jumps: given.count("jumps")?,
        break_cost: given.number("breakCost")?,
        closest: call.name != "tradeoff" && given.flag("closest")?,
    };
    given.solidify(grid)?;
    let options = given.search(grid)?;
    given.finish()?;
    Ok((options, routing))
}

pub fn reply(grid: &Grid, route: Option<&Route>) -> Result<Reply> {
    let Some(route) = route else {
        return Ok(Reply::Null);
    };
    Ok(Reply::record([
        ("cells", Reply::cells(grid, route.cells())?),
        ("cost", Reply::Number(route.cost())),
        ("broken", Reply::cells(grid, route.broken())?),
        ("links", Reply::sizes(route.links())),
        ("jumps", Reply::Number(route.jumps() as f64)),
        ("complete", Reply::Flag(route.complete())),
    ]))
}
