//! Links, as arguments and as replies.

use gridwave::{Cell, Grid, Link};
use gridwave_formats::paired;

use crate::error::{Error, Result};
use crate::options::Given;
use crate::places;
use crate::reply::Reply;
use crate::value::{Value, each};

/// The cells of two ends in pairs, each with its cost.
pub fn pairs([from, to, cost]: [&Value; 3], grid: &Grid) -> Result<Vec<(Cell, Cell, f64)>> {
    let (from, to) = (
        places::cells(from, "from", grid)?,
        places::cells(to, "to", grid)?,
    );
    let costs = match cost {
        Value::List(_) | Value::Bytes(_) | Value::Integers(_) | Value::Floats(_) => {
            cost.numbers("cost")?
        }
        _ => vec![cost.number("cost")?].into(),
    };
    Ok(paired([&from, &to], &costs)?)
}

/// Links from their ends, their costs and their options.
pub fn links(parts: [&Value; 3], mut options: Given, grid: &Grid) -> Result<Vec<Link>> {
    let pairs = pairs(parts, grid)?;
    let (one_way, width) = (options.flag("oneWay")?, options.number("width")?);
    let fire = options.read("fire", Value::flag)?.unwrap_or(true);
    options.finish()?;
    each(&pairs, |&(from, to, cost)| {
        let link = Link::new(from, to, cost).one_way(one_way).fire(fire);
        Ok(width.into_iter().fold(link, Link::width))
    })
}

/// Adds links in the form that [`reply`] gives them. Their ends may be walls by now.
pub fn restore(grid: &mut Grid, links: &Value) -> Result<()> {
    let links = each(links.items(), |given| {
        if !matches!(given, Value::Record(_)) {
            return Err(Error::expected(
                "links",
                "objects, each with from, to and cost",
                given,
            ));
        }
        let mut options = Given::of("link", given)?;
        let parts = ["from", "to", "cost"].map(|name| options.get(name).unwrap_or(&Value::Missing));
        self::links(parts, options, grid)
    })?;
    Ok(grid.set_links(&links.concat())?)
}

pub fn reply(grid: &Grid) -> Result<Reply> {
    let links = each(grid.links(), |link| {
        let mut parts = vec![
            ("from", Reply::cell(grid, link.from())),
            ("to", Reply::cell(grid, link.to())),
            ("cost", Reply::Number(link.cost())),
            ("oneWay", Reply::Flag(link.is_one_way())),
            ("fire", Reply::Flag(link.carries_fire())),
        ];
        parts.extend(
            link.given_width()
                .map(|width| ("width", Reply::Number(width))),
        );
        Ok(Reply::Record(parts))
    })?;
    Ok(Reply::List(links))
}
