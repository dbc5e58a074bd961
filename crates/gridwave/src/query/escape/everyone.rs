//! A whole crowd, racing the hazard together.

use std::sync::Arc;

use super::Escape;
use super::problem::EscapeProblem;
use crate::grid::Bitmap;
use crate::plan::Features;
use crate::query::crowd::{Population, Site, Stage, evacuate};
use crate::query::egress::fit_to_doorways;
use crate::{Crowd, Error, Field, Loss, People, Result};

impl<'a> Escape<'a> {
    /// What becomes of the [people](Escape::people). Each takes the way that would leave them the most time to
    /// spare if they were alone, and is trapped if their cell is reached while they stand in it. Lengths are metres.
    ///
    /// Without [queues](Escape::queues), the headcount of a number or a raster is [that of the slack](crate::Slack::headcount).
    ///
    /// ```
    /// use gridwave::{Escape, Grid, People};
    ///
    /// // Anyone could be out in time, but the door passes only 0.91 people a second.
    /// let room = Grid::from_fn(5, 9, |(row, col)| col < 8 || row == 2)?;
    /// let query = Escape::everyone(&room).exits([(2, 8)]).until(30.0).people(People::Evenly(100.0));
    /// assert_eq!(query.crowd()?.headcount().safe, 27.0);
    /// assert_eq!(query.queues(false).crowd()?.headcount().safe, 100.0);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn crowd(&self) -> Result<Crowd> {
        let stage = Stage::whole(self.settings.progress);
        let standing = stage.standing();
        let query = self.clone().progress(&standing);
        let (site, population, field) = query.gather()?;
        let count = match self.people.filter(|_| !self.rules.queues) {
            Some(People::Groups(_)) | None => None,
            Some(people) => Some(query.slack()?.headcount(people)?),
        };
        let crowd = evacuate(site, self.rules, &population, field, stage)?;
        Ok(count.into_iter().fold(crowd, Crowd::with_headcount))
    }

    /// [`Escape::crowd`] again with each exit, and then each link, shut in turn.
    pub fn without(&self) -> Result<Vec<Loss>> {
        if self.exits.is_none() {
            let complaint = "shuts the exits in turn, but there are none; give the ";
            return Err(Error::in_option("lose_each_exit", complaint).naming("exits", ""));
        }
        let stage = Stage::whole(self.settings.progress);
        let (site, population, _) = self.clone().progress(&stage.standing()).gather()?;
        let (passages, mut losses) = (site.passages()?, Vec::new());
        let (height, width) = site.walkable.cell_size();
        for (number, &(shut, cell)) in passages.iter().enumerate() {
            let (site, stage) = (site.without(shut)?, stage.part(number, passages.len()));
            let field = site.distances(Some(&stage.standing()))?;
            let mut sealed = Bitmap::of_open_cells(site.walkable.terrain())?;
            if let Some(counted) = self.within {
                sealed = sealed.with(&Bitmap::of_open_cells(counted.terrain())?, |a, b| a & b);
            }
            if let Some(field) = &field {
                sealed = sealed.with(&field.reached_cells()?, |open, reached| open & !reached);
            }
            let crowd = evacuate(site, self.rules, &population, field, stage)?;
            let loss = Loss {
                shut,
                cell,
                farthest: None,
                area_sealed: sealed.count() as f64 * height * width,
                passed: None,
                time: Some(crowd.time()),
                headcount: Some(crowd.headcount()),
            };
            crate::memory::push(&mut losses, loss)?;
        }
        Ok(losses)
    }

    /// The place and its people, and the distances to its exits.
    fn gather(&self) -> Result<(Site, Arc<Population>, Option<Arc<Field<'static>>>)> {
        let people = (self.people)
            .ok_or_else(|| Error::in_option("people", "must be given, to make a crowd"))?;
        self.rules.check(self.people)?;
        let problem = EscapeProblem::new(self)?;
        problem.check_exits()?;
        let (mut options, grid) = (self.settings.options, self.settings.grid);
        let features =
            Features::CROWD | self.state_features() | Features::BREAKS.when(self.breaks > 0);
        options.moves = Some(self.settings.check(features)?);
        options.shun_gaps(self.min_gap)?;

        let plan = grid.with_min_gap(self.min_gap)?;
        let mut exits = grid.group_exits(&problem.ends)?;
        // Under a clearance the exits don't span their doors, and so don't part the inside from the outside.
        if self.within.is_some() && self.exits.is_some() && options.radius().is_none() {
            fit_to_doorways(&plan, &mut exits)?;
        }
        (options.clearance, options.snap) = (None, None);
        let hazard = Some(self.fire_times()?);
        let site = Site {
            walkable: problem.walkable.into_owned(),
            plan,
            options,
            exits,
            steps_off: self.exits.is_none(),
            hazard: (hazard.filter(|times| times.iter().any(|&time| time < f64::INFINITY)))
                .map(Arc::new),
            speed: self
                .speed
                .unwrap_or(options.walk.map_or(1.0, crate::Walk::level_speed)),
            delay: self.delay,
            shut: None,
        };
        let field = site.distances(self.settings.progress)?;
        let population = Population::new(&site, people, self.within, field.as_deref())?;
        Ok((site, Arc::new(population), field))
    }
}
