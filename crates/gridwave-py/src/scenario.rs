//! The arguments that `escape`, `slack` and `escape_everyone` share.

use crate::arrays::{check_shape, floats};
use crate::error::Result;
use crate::files::Encode;
use crate::keywords::{Keywords, Object, count, flag, number};
use crate::places::Places;
use crate::search::{MOVE_OPTIONS, Progress, SEARCH_OPTIONS, Search, configured, with_given};
use crate::site::Site;
use gridwave::{Cell, Slack};
use gridwave_io::Layer;
use gridwave_picture::Picture;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::Path;

const FIRE_OPTIONS: &[&str] = &["speed", "fire_speed", "arrival", "breaks", "solid"];

pub fn keywords<'py>(
    function: &str,
    options: Option<&Bound<'py, PyDict>>,
    own: &[&'static str],
) -> PyResult<Keywords<'py>> {
    Keywords::new(
        function,
        options,
        &[own, FIRE_OPTIONS, MOVE_OPTIONS, SEARCH_OPTIONS],
    )
}

/// The arguments of a call, owned, so that its result can be drawn or saved later.
pub struct Scenario {
    pub site: Site,
    pub search: Search,
    start: Option<Cell>,
    fires: Vec<Cell>,
    exits: Option<Vec<Cell>>,
    arrival: Option<Vec<f64>>,
    speed: Option<f64>,
    fire_speed: Option<f64>,
    delay: Option<f64>,
    safest: Option<bool>,
    breaks: Option<u64>,
}

impl Scenario {
    pub fn new<'py>(
        grid: Object<'_, 'py>,
        start: Option<Cell>,
        fires: Option<Object<'_, 'py>>,
        exits: Option<Object<'_, 'py>>,
        keywords: &Keywords<'py>,
    ) -> Result<Self> {
        let (py, search) = (grid.py(), Search::new(keywords)?);
        let site = Site::for_search(grid, keywords)?;
        let grid = &site.grid;
        let fires = fires
            .map(|fires| Places::new(fires, "fires", &site))
            .transpose()?;
        let exits = exits
            .map(|exits| Places::new(exits, "exits", &site))
            .transpose()?;
        let arrival = keywords.read("arrival", |arrival, name| {
            let (times, shape) = floats(arrival, name, &site)?;
            check_shape(name, &shape, grid).map(|()| times)
        })?;
        let view = py.detach(|| search.view(grid))?;
        Ok(Self {
            // Fire ignores clearance.
            fires: fires.map(|fires| fires.on(grid)).unwrap_or_default(),
            exits: exits.map(|exits| exits.on(&view)),
            speed: keywords.read("speed", number)?,
            fire_speed: keywords.read("fire_speed", number)?,
            delay: keywords.read("delay", number)?,
            safest: keywords.read("safest", flag)?,
            breaks: keywords.read("breaks", count)?,
            site,
            search,
            start,
            arrival,
        })
    }

    pub fn query<'a>(&'a self, progress: Progress<'a>) -> gridwave::Escape<'a> {
        let query = match self.start {
            Some(start) => gridwave::Escape::new(&self.site.grid, start),
            None => gridwave::Escape::everyone(&self.site.grid),
        };
        with_given!(
            configured!(query.fires(self.fires.iter().copied()), self.search, progress),
            exits: self.exits.as_ref().map(|exits| exits.iter().copied()),
            arrival: self.arrival.as_deref(),
            speed: self.speed,
            fire_speed: self.fire_speed,
            delay: self.delay,
            safest: self.safest,
            breaks: self.breaks,
        )
    }

    pub fn slack_picture<'a>(&'a self, slack: &'a Slack) -> Picture<'a> {
        Picture::slack(&self.site.grid, slack.values(), self.delay.unwrap_or(0.0)).verdicts(slack)
    }

    /// Adds the places and a title to a picture, and encodes it.
    pub fn finish(&self, picture: Picture<'_>, title: &str, encode: Encode) -> Result<Vec<u8>> {
        let view = self.search.view(&self.site.grid)?;
        let picture = picture.fires(&self.fires).clearance(&view).title(title);
        encode(with_given!(picture, start: self.start, exits: self.exits.as_deref()))
    }

    pub fn save_slack(&self, slack: &Slack, path: &Path) -> Result<()> {
        let layer = Layer::slack(&self.site.grid, slack.values())?;
        Ok(layer.save(path, self.site.georef(), self.site.inputs())?)
    }
}
