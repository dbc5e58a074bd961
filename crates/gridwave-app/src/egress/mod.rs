//! The check of a plan with no fire.

mod doubts;
mod page;
mod report;

use std::path::Path;

use gridwave::{Cell, Egress, EgressCheck};
use gridwave_formats::{Layer, Result, bail, memory};
use gridwave_picture::Picture;

use crate::answer::Features;
use crate::options::{Outside, with_given, with_options};
use crate::polled::feed;
use crate::{Answer, Basemap, Medium, Population, Progress, SearchOptions, Style};

pub struct EgressRequest {
    pub map: Basemap,
    /// Its moves are given, and are any angle unless the user chose others.
    pub options: SearchOptions,
    /// The whole width of each exit, whether the walker fits in it or not.
    pub exits: Vec<Cell>,
    pub outside: Option<Outside>,
    pub max_travel: Option<f64>,
    pub min_gap: Option<f64>,
    pub ignore_sealed: Option<bool>,
    pub people: Option<Population>,
    pub speed: Option<f64>,
    pub flow: Option<f64>,
    pub delay: Option<f64>,
}

impl EgressRequest {
    pub fn run(&self, progress: Progress) -> Result<EgressCheck> {
        let (grid, plan) = (&self.map.grid, self.map.plan());
        self.map.check_scale("a plan is checked")?;
        if self.flow.is_some() && self.people.is_none() {
            bail!(
                Option,
                "`flow` is the pace of a queue; give `people` too, or leave it out"
            );
        }
        self.map.check_metres("the checks of a plan")?;
        let edge = match self.outside {
            Some(Outside::None) => Vec::new(),
            _ => plan.edge(grid)?,
        };
        let query = feed(&self.exits, progress, |exits| {
            Egress::new(grid).exits(exits)
        })?;
        let query = with_given!(
            with_options!(query.outside(&edge), self.options, grid, progress),
            max_travel: self.max_travel,
            min_gap: self.min_gap,
            ignore_sealed: self.ignore_sealed,
            people: self.people.as_ref().map(Population::lend),
            speed: self.speed,
            flow: self.flow,
            delay: self.delay,
        );
        Ok(query.run()?)
    }
}

pub struct EgressAnswer<'a> {
    pub request: &'a EgressRequest,
    pub check: &'a EgressCheck,
}

impl Answer for EgressAnswer<'_> {
    fn map(&self) -> &Basemap {
        &self.request.map
    }

    fn pictures(&self, medium: Medium, style: &Style, progress: Progress) -> Result<Vec<Vec<u8>>> {
        let (check, title) = (self.check, self.verdict());
        let exits = check.exits().iter().flat_map(|load| load.exit().cells());
        let exits = memory::collect(exits.copied())?;
        let picture = Picture::egress(
            &self.map().grid,
            check.field().values(),
            self.request.max_travel,
        )
        .inside(check.inside())
        .clearance(check.field().grid())
        .walker(check.route().cells(), &[])
        .steps_of(check.route())
        .exits(&exits)
        .unit("m")
        .length_unit("m")
        .title(&title);
        medium.render(
            picture,
            self.map(),
            self.request.options.moves,
            style,
            progress,
        )
    }

    fn page(&self, style: &Style, progress: Progress) -> Result<String> {
        Ok(self.contents(style, progress)?.html(style))
    }

    fn features<'a>(&'a self, style: &'a Style) -> Result<Features<'a>> {
        Features::levels(self.check.field().values(), style)
    }

    fn save_data(&self, path: &Path, progress: Progress) -> Result<()> {
        self.map()
            .save(Layer::field(self.check.field()), path, progress)
    }
}
