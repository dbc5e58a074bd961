//! Times calls through the Rust library. The README describes the requests and the replies.
//!
//! With any argument, it lists the options that a search can take instead.

mod request;

use std::hint::black_box;
use std::time::Instant;

use gridwave::{Field, Grid, Moves, Route, Slack, UNREACHED, Values};
use gridwave_app::options::{ROWS, scope::SEARCHES};
use gridwave_app::{
    Basemap, CorridorRequest, DistanceRequest, EgressRequest, EscapeRequest, MatrixRequest,
    Patches, Population, RouteRequest, RoutesRequest, Sources, UNWATCHED, arrival_past,
};
use gridwave_formats::{Input, ReadOptions, read_map};
use serde_json::Value as Json;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    if std::env::args().len() > 1 {
        let rows = ROWS.iter().filter(|row| row.scope & SEARCHES != 0);
        rows.for_each(|row| println!("{}", row.name));
        return Ok(());
    }
    for line in std::io::stdin().lines() {
        println!("{:?}", answer(&serde_json::from_str(&line?)?)?);
    }
    Ok(())
}

/// The best time of `work`, and the checksum of the numbers that `read` finds in its result.
fn measure<T>(
    patience: f64,
    mut work: impl FnMut() -> Result<T>,
    read: impl FnOnce(T) -> Vec<f64>,
) -> Result<[f64; 2]> {
    let began = Instant::now();
    let result = work()?;
    let mut best = began.elapsed().as_secs_f64();
    let known = |value: f64| {
        if value.abs() < UNREACHED.into() {
            value
        } else {
            -1.0
        }
    };
    let weighted = read(result).into_iter().zip((1..=251).cycle());
    let checksum = weighted
        .map(|(value, weight)| known(value) * f64::from(weight))
        .sum();
    let mut spent = best;
    while spent < patience {
        let (repeats, began) = (1 + (2e-4 / best.max(1e-8)) as u32, Instant::now());
        (0..repeats).try_for_each(|_| work().map(black_box).map(drop))?;
        let taken = began.elapsed().as_secs_f64();
        (best, spent) = (best.min(taken / f64::from(repeats)), spent + taken);
    }
    Ok([best, checksum])
}

fn floats<T: Copy + Into<f64>>(items: impl AsRef<[T]>) -> Vec<f64> {
    items.as_ref().iter().map(|&item| item.into()).collect()
}

fn numbers(values: Values) -> Vec<f64> {
    match values {
        Values::Int(values) => floats(values),
        Values::Float(values) => floats(values),
    }
}

fn answer(asked: &Json) -> Result<[f64; 2]> {
    let (call, site, given) = (
        asked["call"].as_str().unwrap_or_default(),
        &asked["site"],
        &asked["options"],
    );
    let patience = asked["patience"].as_f64().unwrap_or_default();
    let (mut grid, build) = (request::grid(site)?, request::builder(site)?);
    for cell in request::cells(&given["solid"], &grid) {
        grid.set_solid(cell)?;
    }
    let [here, there, fires] = [&asked["here"], &asked["there"], &given["fires"]]
        .map(|places| request::cells(places, &grid));
    let options = request::options(call, given, &grid)?;
    grid.set_wrap(options.wrap)?;
    let map = Basemap::from(grid.clone());
    let people = given["people"].as_f64().map(Population::Evenly);

    // Only the library's query is timed. A request turns the table's options into calls of its builder.
    macro_rules! ask {
        ($request:ident { $($fields:tt)* }) => { $request { map: map.clone(), options: options.clone(), $($fields)* } };
    }
    macro_rules! time {
        ($work:expr, $read:expr) => {
            measure(patience, || Ok($work), $read)
        };
    }
    let starts = request::array(&given["start_values"])?.unwrap_or(vec![0.0; here.len()]);
    let sources = Sources::Listed(here.iter().copied().zip(starts).collect());
    let distance = ask!(DistanceRequest { sources });
    let (distance, route) = (
        distance.query(UNWATCHED)?,
        ask!(RouteRequest {
            start: here[0],
            goals: there.clone(),
            ends_anywhere: false
        }),
    );
    let values = |field: Field| numbers(field.values());
    let cost = |route: Option<Route>| Vec::from_iter(route.map(|route| route.cost()));
    let mask = |grid: Grid| floats(grid.to_mask().unwrap_or_default());
    match call {
        "distance" if given["out"].is_object() => {
            let mut out = vec![0; grid.rows() * grid.cols()];
            let [time, _] = time!(distance.run_into(&mut out).map(drop)?, |()| Vec::new())?;
            Ok([time, measure(0.0, || Ok(&out), floats)?[1]])
        }
        "distance" if given["dtype"] == "float64" => time!(
            distance.run_into_vec(vec![0.0; grid.rows() * grid.cols()])?,
            values
        ),
        "distance" => time!(distance.run()?, values),
        "directions" => time!(
            distance
                .run()
                .and_then(|field| field.directions().map(drop).map(|()| field))?,
            |field: Field| floats(field.directions().unwrap_or_default().as_flattened())
        ),
        "nearest" => time!(distance.run()?.nearest()?, floats),
        "flee" | "next_step" | "route_from" => match (call, distance.run()?) {
            ("flee", field) => time!(field.flee(1.2)?, values),
            ("route_from", field) => time!(field.route_from(there[0])?, cost),
            (_, field) => time!(
                field.next_step(there[0])?.ok_or("no step")?,
                |(row, col)| vec![row as f64, col as f64]
            ),
        },
        "next_steps" => {
            let field = distance.run()?;
            time!(field.next_steps(&there)?, |all| all
                .iter()
                .flat_map(|&(row, col)| [row as f64, col as f64])
                .collect())
        }
        "steer" => {
            let (field, points) = (distance.run()?, request::numbers(&asked["there"]));
            time!(field.steer(points.as_chunks().0)?, |all| all.concat())
        }
        "visible" => time!(
            grid.visible(here[0], options.limit.unwrap_or_default())?,
            floats
        ),
        "arrival_from" => {
            let frame: Vec<f64> = request::array(&given["arrival"])?.unwrap_or_default();
            let work = || {
                let mut arrival = arrival_past(Some(100.0), None)?;
                (0..4).try_for_each(|time| arrival.add(time.into(), &frame))?;
                Ok(arrival.into_times())
            };
            measure(patience, work, floats)
        }
        "reach" => time!(distance.reach()?, |reach| numbers(reach.values())),
        "route" => time!(route.query(UNWATCHED)?.run()?, cost),
        "cells" => time!(
            route.query(UNWATCHED)?.run()?.ok_or("no route")?,
            |route| vec![route.cells().len() as f64]
        ),
        "tradeoff" => time!(route.query(UNWATCHED)?.tradeoff()?, |all| {
            all.into_iter()
                .flat_map(|(budget, cost)| [budget as f64, cost])
                .collect()
        }),
        "routes" => {
            let routes = ask!(RoutesRequest {
                pairs: here.into_iter().zip(there).collect()
            });
            time!(routes.query(UNWATCHED)?.run()?, |all| all
                .into_iter()
                .flat_map(cost)
                .collect())
        }
        "matrix" => {
            let (origins, destinations) = (Patches::of_cells(here)?, Patches::of_cells(there)?);
            let matrix = ask!(MatrixRequest {
                origins,
                destinations
            });
            time!(matrix.query(UNWATCHED)?.run()?, floats)
        }
        "corridor" => {
            let corridor = ask!(CorridorRequest {
                starts: here,
                goals: there
            });
            time!(corridor.query(UNWATCHED)?.run()?, floats)
        }
        "escape" | "slack" | "escape_everyone" => {
            let (start, exits) = ((call == "escape").then_some(here[0]), Some(there.clone()));
            let fire_times = given["fire_times"].as_f64().map(|time| vec![time]);
            let arrival = request::array(&given["arrival"])?;
            let mut escape = ask!(EscapeRequest {
                start,
                fires,
                fire_times,
                people,
                exits,
                arrival,
                inside: None
            });
            if start.is_some() {
                return time!(escape.query(UNWATCHED)?.run()?, |out| vec![
                    out.time().unwrap_or(f64::INFINITY)
                ]);
            }
            let work = || {
                escape.find_inside(|| gridwave_formats::Result::Ok(there.clone()))?;
                let slack = escape.query(UNWATCHED)?.slack()?;
                escape.turnout(&slack, UNWATCHED)?;
                Ok(slack)
            };
            measure(patience, work, Slack::into_values)
        }
        "egress" => {
            let egress = ask!(EgressRequest {
                exits: there,
                people
            });
            time!(
                egress.with_query(UNWATCHED, |query| query.run())?,
                |check| numbers(check.field().values())
            )
        }
        "region_labels" => time!(grid.region_labels(Moves::FOUR)?, floats),
        "wall_distance" => time!(grid.wall_distance()?, floats),
        "grid" => time!(build()?, mask),
        "load" => {
            let input = Input::Path(site["text"].as_str().unwrap_or_default().as_ref());
            time!(
                read_map(input, &ReadOptions::default())?.grid().clone(),
                mask
            )
        }
        "with_clearance" => time!(
            build()?.with_clearance(options.clearance.unwrap_or(0.0))?,
            mask
        ),
        "with_size" => time!(build()?.with_size(options.size.unwrap_or(1))?, mask),
        "with_min_wall" => time!(
            build()?.with_min_wall(options.min_wall.unwrap_or(0.0))?,
            mask
        ),
        _ => Err(format!("there is no call {call:?}").into()),
    }
}
