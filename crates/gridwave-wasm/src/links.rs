//! Links, as arguments and as replies.

use gridwave::{Grid, Link};

use crate::error::{Error, Result};
use crate::options::Given;
use crate::places;
use crate::reply::Reply;
use crate::value::{Value, each};

/// A link from its ends, its cost and its options.
pub fn link([from, to, cost]: [&Value; 3], mut options: Given, grid: &Grid) -> Result<Link> {
    let from = places::cell(from, "from", grid)?;
    let to = places::cell(to, "to", grid)?;
    let link = Link::new(from, to, cost.number("cost")?)
        .one_way(options.flag("oneWay")?)
        .fire(options.read("fire", Value::flag)?.unwrap_or(true));
    let link = options.number("width")?.into_iter().fold(link, Link::width);
    options.finish().map(|()| link)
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
        link(parts, options, grid)
    })?;
    Ok(grid.set_links(&links)?)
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
