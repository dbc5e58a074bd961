//! What is marked on a picture in one snapshot, and in which panels.

use gridwave::{Booking, Cell};
use gridwave_formats::{Result, memory};

use super::marks::Mark::{self, *};
use super::panels::Spot;
use super::scene::Scene;
use super::steps::{self, Step, StepKind};
use super::timeline::{Snapshot, Walker};
use super::{FIRE, Rules, Subject};

pub struct Places<'a> {
    scene: &'a Scene<'a>,
    /// The kinds of mark that may occur, from the bottom up.
    pub marks: [Mark; 17],
    /// How many steps of the route are behind the walker.
    walked: usize,
    /// The marks along those steps. Unlike the others, each belongs to one budget level.
    passed: Vec<(Mark, Spot)>,
    /// The marks of the query's own rules.
    ruled: Vec<(Mark, Cell)>,
    start: Option<Cell>,
}

/// Without a time, every cell that is ever shut is marked, and each other walker where it ends.
fn ruled(rules: &Rules, time: f64) -> Result<Vec<(Mark, Cell)>> {
    let mut ruled = Vec::new();
    let mut add = |mark, cell: &Cell| memory::push(&mut ruled, (mark, *cell));
    rules
        .via
        .iter()
        .chain(rules.visit)
        .try_for_each(|cell| add(Waypoint, cell))?;
    for (mark, named) in [(Key, rules.keys), (Door, rules.doors)] {
        named
            .iter()
            .flat_map(|(_, cells)| cells)
            .try_for_each(|cell| add(mark, cell))?;
    }
    let is_shut = |cell: &&Cell| {
        !time.is_finite() || rules.schedule.is_some_and(|all| all.is_shut(**cell, time))
    };
    for booking in rules.bookings() {
        match booking {
            Booking::Block { cells, .. } => cells
                .iter()
                .filter(is_shut)
                .try_for_each(|cell| add(Shut, cell))?,
            Booking::Route { cells, times } => {
                let entered = times.partition_point(|&arrival| arrival <= time);
                cells[..entered]
                    .last()
                    .map_or(Ok(()), |cell| add(Other, cell))?
            }
        }
    }
    Ok(ruled)
}

impl<'a> Places<'a> {
    pub fn new(scene: &'a Scene<'a>, snapshot: &Snapshot) -> Result<Self> {
        let picture = scene.picture;
        let walked = match snapshot.walker {
            Some(Walker::Waiting) => 0,
            Some(Walker::Running(moves)) => moves as usize,
            // An animated wave shows its route only in the last frame.
            None if snapshot.time.is_finite() => 0,
            _ => picture.route.len(),
        };
        let mut passed = Vec::new();
        let mut pass = |mark, level, cell| match scene.panels.find(level, cell) {
            Some(spot) => memory::push(&mut passed, (mark, spot)),
            None => Ok(()),
        };
        for step in steps::steps(picture).take(walked) {
            let breaks = !picture.grid.is_open(step.to);
            if step.kind == StepKind::Climb {
                let mark = if step.to > step.from { Up } else { Down };
                pass(mark, step.level.saturating_sub(breaks.into()), step.from)?;
            }
            if breaks {
                pass(Broken, step.level, step.to)?;
            }
        }
        let ruled = ruled(&picture.rules, snapshot.time)?;
        let hazard = if picture.hazard == FIRE { Fire } else { Hazard };
        let is_caught = snapshot.walker == Some(Walker::Caught);
        let start = if is_caught { Caught } else { Start };
        Ok(Self {
            scene,
            marks: [
                Stop, Shut, Occupied, Door, Key, Waypoint, Link, Source, hazard, Up, Down, Broken,
                Other, Wait, Exit, Goal, start,
            ],
            walked,
            passed,
            ruled,
            start: picture.start_cell(),
        })
    }

    /// The steps that are behind the walker.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        steps::steps(self.scene.picture).take(self.walked)
    }

    /// Where the walker has stood idle so far, and for how long.
    pub fn waits(&self) -> impl Iterator<Item = (Cell, f64)> {
        let picture = self.scene.picture;
        let all = picture
            .route
            .iter()
            .copied()
            .zip(picture.waits.iter().copied());
        all.take(self.walked + 1).filter(|&(_, wait)| wait > 0.0)
    }

    /// The spots that those steps enter.
    pub fn route_spots(&self) -> impl Iterator<Item = Spot> {
        let panels = &self.scene.panels;
        let spots = move |step: Step| {
            step.cells()
                .filter_map(move |cell| panels.find(step.level, cell))
        };
        self.steps().flat_map(spots)
    }

    /// The spots that get one of the [`marks`](Self::marks).
    pub fn spots(&self, mark: Mark) -> impl Iterator<Item = Spot> {
        let picture = self.scene.picture;
        let end = &picture.route[picture.route.len().saturating_sub(1)..];
        let cells = match (mark, &picture.subject) {
            (Link, _) => &self.scene.badges.unlettered,
            (Occupied, _) => picture.rules.occupied,
            (Stop, _) => picture.rules.stop_at,
            (Source, _) => picture.sources,
            (Fire | Hazard, _) => picture.fires,
            (Exit, Subject::Slack { .. } | Subject::Escape(_)) if picture.exits.is_empty() => end,
            (Exit, _) => picture.exits,
            (Goal, Subject::Map | Subject::Wave(_)) if picture.goals.is_empty() => end,
            (Goal, _) => picture.goals,
            (Start | Caught, _) => self.start.as_slice(),
            _ => &[],
        };
        let passed = self.passed.iter().filter(move |passed| passed.0 == mark);
        let ruled = self
            .ruled
            .iter()
            .filter(move |ruled| ruled.0 == mark)
            .map(|ruled| ruled.1);
        let waits = (mark == Wait).then(|| self.waits()).into_iter().flatten();
        let all = cells
            .iter()
            .copied()
            .chain(ruled)
            .chain(waits.map(|wait| wait.0));
        let listed = all.flat_map(|cell| self.scene.panels.find_all(cell));
        listed.chain(passed.map(|passed| passed.1))
    }
}
