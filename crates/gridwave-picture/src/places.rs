//! What is marked on a picture in one snapshot, and in which panels.

use gridwave::Cell;
use gridwave_formats::{Result, memory};

use super::links::Badges;
use super::marks::Mark;
use super::panels::Panels;
use super::steps::{self, Step, StepKind};
use super::timeline::{Snapshot, Walker};
use super::{FIRE, Picture, Subject};

/// The cells that have one mark.
pub struct Group<'a> {
    pub mark: Mark,
    pub cells: &'a [Cell],
    /// The budget level of each cell. If this is empty, they are marked at every level.
    levels: &'a [usize],
}

impl Group<'_> {
    /// Each panel and cell in it that gets the mark.
    pub fn spots<'s>(&'s self, panels: &'s Panels<'s>) -> impl Iterator<Item = (usize, Cell)> {
        self.cells
            .iter()
            .enumerate()
            .flat_map(move |(index, &cell)| {
                let levels = self
                    .levels
                    .get(index..=index)
                    .unwrap_or(&panels.budget_levels);
                (levels.iter()).filter_map(move |&level| panels.find(level, cell))
            })
    }
}

pub struct Places<'a> {
    picture: &'a Picture<'a>,
    badges: &'a Badges,
    /// How many steps of the route are behind the walker.
    walked: usize,
    /// The marks along those steps, each with its cells and their budget levels.
    passed: [(Mark, Vec<Cell>, Vec<usize>); 3],
    start: Option<Cell>,
    start_mark: Mark,
}

impl<'a> Places<'a> {
    pub fn new(picture: &'a Picture<'a>, badges: &'a Badges, snapshot: &Snapshot) -> Result<Self> {
        let walked = match snapshot.walker {
            Some(Walker::Waiting) => 0,
            Some(Walker::Running(moves)) => moves as usize,
            // An animated wave shows its route only in the last frame.
            None if snapshot.time.is_finite() => 0,
            _ => picture.route.len(),
        };
        let mut passed = [Mark::Up, Mark::Down, Mark::Broken].map(|mark| (mark, vec![], vec![]));
        for step in steps::steps(picture).take(walked) {
            let breaks = !picture.grid.is_open(step.to);
            let climbs = step.kind == StepKind::Climb;
            let level_left = step.level.saturating_sub(breaks.into());
            let marked = [
                (climbs && step.to > step.from, step.from, level_left),
                (climbs && step.to < step.from, step.from, level_left),
                (breaks, step.to, step.level),
            ];
            for ((_, cells, levels), (applies, cell, level)) in passed.iter_mut().zip(marked) {
                if applies {
                    memory::push(cells, cell)?;
                    memory::push(levels, level)?;
                }
            }
        }
        Ok(Self {
            picture,
            badges,
            walked,
            passed,
            start: picture.start_cell(),
            start_mark: match snapshot.walker {
                Some(Walker::Caught) => Mark::Caught,
                _ => Mark::Start,
            },
        })
    }

    /// The steps that are behind the walker.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        steps::steps(self.picture).take(self.walked)
    }

    /// Each panel and cell in it that those steps enter.
    pub fn route_spots<'s>(
        &'s self,
        panels: &'s Panels<'s>,
    ) -> impl Iterator<Item = (usize, Cell)> {
        let spots = move |step: Step| {
            step.cells()
                .filter_map(move |cell| panels.find(step.level, cell))
        };
        self.steps().flat_map(spots)
    }

    /// The groups that have cells, from the bottom up.
    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        let Picture {
            route,
            sources,
            mut goals,
            mut exits,
            fires,
            ..
        } = *self.picture;
        let end = &route[route.len().saturating_sub(1)..];
        match self.picture.subject {
            Subject::Map | Subject::Wave(_) if goals.is_empty() => goals = end,
            Subject::Slack { .. } | Subject::Escape { .. } if exits.is_empty() => exits = end,
            _ => {}
        }
        let always = |(mark, cells)| Group {
            mark,
            cells,
            levels: &[],
        };
        let passed = self.passed.iter().map(|(mark, cells, levels)| Group {
            mark: *mark,
            cells,
            levels,
        });
        let hazard = match self.picture.hazard {
            FIRE => Mark::Fire,
            _ => Mark::Hazard,
        };
        let below = [
            (Mark::Link, &self.badges.unlettered[..]),
            (Mark::Source, sources),
            (hazard, fires),
        ];
        let above = [
            (Mark::Exit, exits),
            (Mark::Goal, goals),
            (self.start_mark, self.start.as_slice()),
        ];
        (below.map(always).into_iter().chain(passed))
            .chain(above.map(always))
            .filter(|group| !group.cells.is_empty())
    }
}
