//! Fences, as arguments and as replies.

use gridwave::{Fence, Grid};

use crate::error::{Error, Result};
use crate::links::pairs;
use crate::options::Given;
use crate::reply::Reply;
use crate::value::{Value, each};

/// Adds the fences between two cells, or between arrays of them.
pub fn add(grid: &mut Grid, [from, to]: [&Value; 2], mut options: Given) -> Result<()> {
    let cost = options.get("cost").unwrap_or(&Value::Number(f64::INFINITY));
    let one_way = options.flag("oneWay")?;
    options.finish()?;
    let fence = |&(a, b, cost): &_| Ok(Fence::new(a, b).cost(cost).one_way(one_way));
    Ok(grid.add_fences(&each(&pairs([from, to, cost], grid)?, fence)?)?)
}

/// Adds fences in the form that [`reply`] gives them.
pub fn restore(grid: &mut Grid, fences: &Value) -> Result<()> {
    for given in fences.items() {
        if !matches!(given, Value::Record(_)) {
            return Err(Error::expected(
                "fences",
                "objects, each with from and to",
                given,
            ));
        }
        let mut options = Given::of("fence", given)?;
        let ends = ["from", "to"].map(|name| options.get(name).unwrap_or(&Value::Missing));
        add(grid, ends, options)?;
    }
    Ok(())
}

pub fn reply(grid: &Grid) -> Result<Reply> {
    let fences = each(&grid.fences()?, |fence| {
        Ok(Reply::record([
            ("from", Reply::cell(grid, fence.from())),
            ("to", Reply::cell(grid, fence.to())),
            ("cost", Reply::Number(fence.price())),
            ("oneWay", Reply::Flag(fence.is_one_way())),
        ]))
    })?;
    Ok(Reply::List(fences))
}
