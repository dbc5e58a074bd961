//! Routes.

use std::path::Path;

use gridwave::{Cell, Route, RouteQuery};
use gridwave_io::{Result, save_route};
use gridwave_picture::Picture;
use serde::Serialize;

use crate::json::{Centres, Number};
use crate::options::{with_given, with_options};
use crate::polled::feed;
use crate::text::{counted, rounded};
use crate::{Answer, Basemap, Medium, Progress, SearchOptions};

pub struct RouteRequest {
    pub map: Basemap,
    pub options: SearchOptions,
    pub start: Cell,
    /// The route ends at the cheapest of these.
    pub goals: Vec<Cell>,
    pub breaks: Option<u64>,
    pub jumps: Option<u64>,
    pub break_cost: Option<f64>,
}

impl RouteRequest {
    /// A request with no budget to spend.
    pub fn new(map: Basemap, options: SearchOptions, start: Cell, goals: Vec<Cell>) -> Self {
        let (breaks, jumps, break_cost) = (None, None, None);
        RouteRequest {
            map,
            options,
            start,
            goals,
            breaks,
            jumps,
            break_cost,
        }
    }

    pub fn query<'a>(&'a self, progress: Progress<'a>) -> Result<RouteQuery<'a>> {
        let query = feed(&self.goals, progress, |goals| {
            RouteQuery::to_any(&self.map.grid, self.start, goals)
        })?;
        let query = with_options!(query, self.options, progress);
        Ok(with_given!(query, breaks: self.breaks, jumps: self.jumps, break_cost: self.break_cost))
    }
}

pub struct RouteAnswer<'a> {
    pub request: &'a RouteRequest,
    pub route: Option<&'a Route>,
    /// Each budget with its cost, if they were asked for.
    pub tradeoff: Option<&'a [(u64, f64)]>,
}

#[derive(Serialize)]
struct RouteReport<'a> {
    found: bool,
    cost: Option<Number>,
    route: &'a [Cell],
    broken: &'a [Cell],
    jumps: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    tradeoff: Option<Vec<Offer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route_xy: Option<Centres<'a>>,
}

#[derive(Serialize)]
struct Offer {
    budget: u64,
    cost: Number,
}

impl RouteAnswer<'_> {
    fn cells(&self) -> &[Cell] {
        self.route.map_or(&[], Route::cells)
    }

    pub fn report(&self) -> impl Serialize {
        let offer = |&(budget, cost)| Offer {
            budget,
            cost: Number(cost),
        };
        RouteReport {
            found: self.route.is_some(),
            cost: self.route.map(|route| Number(route.cost())),
            route: self.cells(),
            broken: self.route.map_or(&[], Route::broken),
            jumps: self.route.map_or(0, Route::jumps),
            tradeoff: self.tradeoff.map(|costs| costs.iter().map(offer).collect()),
            route_xy: self
                .map()
                .georef()
                .map(|georef| Centres(georef, self.cells())),
        }
    }

    pub fn summary(&self) -> String {
        let start = self.request.start;
        let (Some(route), Some(goal)) = (self.route, self.cells().last()) else {
            return format!("No route from {start:?}");
        };
        let unit = self.map().unit().map(|unit| format!(" {unit}"));
        format!(
            "Route from {start:?} to {goal:?}: cost {}{} in {}{}",
            rounded(route.cost()),
            unit.unwrap_or_default(),
            counted(route.cells().len() - 1, "move"),
            spending(route)
        )
    }
}

/// The budget that a route spends, as the end of a sentence.
pub(crate) fn spending(route: &Route) -> String {
    let spent = [
        (route.broken().len(), "broken wall"),
        (route.jumps(), "jump"),
    ];
    let some = spent.into_iter().filter(|&(count, _)| count > 0);
    some.map(|(count, noun)| format!(", {}", counted(count, noun)))
        .collect()
}

impl Answer for RouteAnswer<'_> {
    fn map(&self) -> &Basemap {
        &self.request.map
    }

    fn draw(&self, medium: Medium, progress: Progress) -> Result<Vec<u8>> {
        let walkable = self.request.options.walkable(&self.map().grid)?;
        medium.render(
            Picture::route(&self.map().grid, self.cells())
                .clearance(&walkable)
                .start(self.request.start)
                .goals(&self.request.goals)
                .title(&self.summary()),
            progress,
        )
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        save_route(
            path,
            self.cells(),
            self.map().georef(),
            self.map().inputs(),
            progress,
        )
    }
}
