//! One run of a crowd: its state, and the loop over steps of time.
//!
//! In each step, everyone looks ahead and then walks, until the step ends or they come to a gate. The gates then
//! take their arrivals in the order of the exact times, and those who are through before the step ends walk on.

use std::sync::Arc;

use super::choice::Chooser;
use super::guide::{Guide, Leg};
use super::lanes::Mesh;
use super::patches::{NO_ONE, Patches};
use super::queues::Queue;
use super::replay::Trail;
use super::scene::Scene;
use super::site::{Point, cell_at, centre};
use super::spacing::Others;
use super::stairs::Stair;
use crate::memory::{collect, push, with_room};
use crate::simd::prefetch;
use crate::sorting::sort_by_key;
use crate::workers::Workers;
use crate::{Cell, Error, ErrorKind, Fate, Person, Result, State};

/// A walk of more steps than this is refused. At a usual speed, they take ten days.
const MOST_STEPS: f64 = 2e6;

/// More people than this overflow the CPU's cache.
const LARGE: usize = 1000;

/// They take their turns by tiles, with this many patches along a side.
const TILE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Idle,
    /// They walk from the time on their clock, which a gate may have put forward.
    Walking,
    /// They wait for room on a stair.
    AtStair,
    OnStair,
    Done,
}

pub(super) struct Walker {
    pub status: Status,
    pub cell: Cell,
    pub patch: u32,
    /// When they came into that cell.
    pub entered: f64,
    /// Until this time they fan out from the end of a stair, which is wider than its cell.
    pub fans_until: f64,
    /// What is left of the leg that they are on.
    pub leg: Option<Leg>,
    /// The index of their guide, and how often they have changed it for a queue.
    pub guide: usize,
    pub changes: u8,
    /// The cost that they cover in a second when no one is in their way.
    pub rate: f64,
    /// The time up to which they have walked.
    pub clock: f64,
    /// When they would have been here if nothing had held them up since the last gate.
    pub due: f64,
    /// The last gates that let them through, the latest first. Cell by cell, a slanted one may be crossed thrice.
    pub passed: [u32; 4],
    /// Whether they have been given a turn at a gate, and are not yet in the cell beyond.
    pub has_turn: bool,
    /// The gate whose queue they stand in, as far as they know.
    pub held_by: Option<u32>,
    pub stride: Stride,
    /// The lowest value that they have got to, and when.
    pub best: (f64, f64),
    /// How many gates they have passed since then.
    pub laps: u8,
    /// Someone who stands in their way. They don't look again until that one moves, or until the time.
    pub waits_for: (u32, f64),
    /// The deadline that a quicker way must have to be as good as their safest. It moves on as they walk.
    pub needs: f64,
}

/// How someone walks in one step.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    /// The share of their own speed.
    pub share: f64,
    /// The metres that are free before them.
    pub room: f64,
    /// The heading on which they step round someone, and the cost of a metre there.
    pub aside: Option<(Point, f64)>,
}

impl Stride {
    pub const FREE: Self = Self {
        share: 1.0,
        room: f64::INFINITY,

        aside: None,
    };
}

/// What others see of someone. It is kept apart from the rest, since it is read many times as often.
pub(super) struct Body {
    pub at: Point,
    /// Where their way leads. It is 0 until they set off.
    pub heading: Point,
    /// When they last moved.
    pub moved: f64,
    /// The next and the one before in their patch's list.
    pub next: u32,
    before: u32,
}

pub(super) struct Run<'a> {
    pub scene: &'a Scene,
    pub persons: Vec<Person>,
    pub walkers: Vec<Walker>,
    pub bodies: Vec<Body>,
    pub patches: Patches<'a>,
    pub mesh: Option<Mesh>,
    /// Each family's nearest way and its safest, and then those that [`Chooser`] adds.
    pub guides: Vec<Guide>,
    pub queues: Vec<Queue>,
    pub stairs: Vec<Stair>,
    /// Who has come to which gate in this step.
    pub arrivals: Vec<(usize, usize)>,
    /// Those who have set off and are not done.
    pub active: Vec<usize>,
    /// Those who have not set off, the last first, with the time at which they do or are trapped.
    idle: Vec<(f64, usize)>,
    /// How many steps there have been, and the start and the end of this one.
    pub steps: usize,
    pub now: f64,
    pub end: f64,
    /// When anyone last passed a gate.
    pub last_passage: f64,
    pub chooser: Chooser,
    pub trail: Option<Trail>,
}

impl<'a> Run<'a> {
    pub fn new(scene: &'a Scene, number: usize) -> Result<Self> {
        let (site, population) = (&scene.site, &scene.population);
        let drawn = population.draw(site.layout().cols, scene.rules.seed, number)?;
        let guides = (scene.families.iter().enumerate()).flat_map(|(number, family)| {
            let ways = [
                &family.nearest,
                family.safest.as_ref().unwrap_or(&family.nearest),
            ];
            ways.map(|way| Guide::new(Arc::clone(way), number))
        });
        let mut run = Self {
            scene,
            persons: with_room(drawn.len())?,
            walkers: with_room(drawn.len())?,
            bodies: with_room(drawn.len())?,
            patches: Patches::new(scene)?,
            mesh: None,
            guides: collect(guides)?,
            queues: collect(
                scene
                    .gates
                    .all
                    .iter()
                    .map(|gate| Queue::new(gate, scene.start)),
            )?,
            stairs: collect(site.plan.links().iter().map(|_| Stair::default()))?,
            arrivals: Vec::new(),
            active: Vec::new(),
            idle: Vec::new(),
            steps: 0,
            now: 0.0,
            end: 0.0,
            last_passage: scene.start,
            chooser: Chooser::default(),
            trail: None,
        };
        let batches = population.batches.iter().zip(&scene.family_of);
        let families = batches.flat_map(|(batch, &family)| (0..batch.count).map(move |_| family));
        for ((person, at), family) in drawn.into_iter().zip(families) {
            run.add(person, at, family)?;
        }
        sort_by_key(&mut run.idle, |&(time, who)| {
            std::cmp::Reverse((time.to_bits(), who))
        });
        Ok(run)
    }

    fn add(&mut self, person: Person, mut at: Point, family: usize) -> Result<()> {
        let (scene, site, who) = (self.scene, &self.scene.site, self.persons.len());
        let mut cell = person.start;
        // Whoever stood in an exit that is now walled up stands beside it.
        if !site.walkable.is_open(cell) {
            cell = site
                .walkable
                .snap(cell, crate::error::LARGEST)?
                .unwrap_or(cell);
            at = centre(cell);
        }
        let rate = person.speed / site.metres_per_cost();
        let cost = scene.families[family].nearest.value(cell);
        let guide = 2 * family + usize::from(site.hazard.is_some());
        // A way is good enough that leaves nearly as much time as the safest.
        let spare = -self.guides[guide].way.value(cell) / scene.families[family].rate;
        let spare = scene.start + spare - person.delay;
        self.walkers.push(Walker {
            status: Status::Idle,
            cell,
            patch: 0,
            entered: 0.0,
            fans_until: 0.0,
            leg: None,
            guide,
            changes: 0,
            rate,
            clock: person.delay,
            due: person.delay,
            passed: [u32::MAX; 4],
            has_turn: false,
            held_by: None,
            stride: Stride::FREE,
            best: (f64::INFINITY, person.delay),
            laps: 0,
            waits_for: (NO_ONE, 0.0),
            needs: person.delay + spare - 0.05 * spare.max(0.0),
        });
        self.bodies.push(Body {
            at,
            heading: [0.0; 2],

            moved: f64::NEG_INFINITY,
            next: NO_ONE,
            before: NO_ONE,
        });
        self.persons.push(person);
        if cost == f64::INFINITY {
            return Ok(());
        } else if cost / rate > MOST_STEPS * scene.step {
            return Err(too_long(scene, cell, cost / rate));
        }
        let patch = self.patches.visit(cell)?;
        self.join(who, patch);
        let time = person.delay.min(site.lost_at(cell)).max(0.0) + 0.0;
        push(&mut self.idle, (time, who))
    }

    /// Makes one step, which skips any time in which nothing happens. Returns whether there was one to make.
    pub fn step(&mut self, workers: &Workers) -> Result<bool> {
        self.now = match (self.active.is_empty(), self.idle.last()) {
            (true, None) => return Ok(false),
            (true, Some(&(time, _))) => time.max(self.end),
            (false, _) => self.end,
        };
        (self.steps, self.end) = (self.steps + 1, self.now + self.scene.step);
        while let Some((time, who)) = self.idle.pop_if(|(time, _)| *time < self.end) {
            if !self.is_caught(who, time)? {
                self.walkers[who].status = Status::Walking;
                push(&mut self.active, who)?;
            }
        }
        self.review_choices(workers)?;
        let left = (self.active.len() + self.idle.len()) as f64 / self.persons.len() as f64;
        let mut others = Others::default();
        let is_large = self.active.len() > LARGE;
        if is_large && self.steps % 64 == 1 {
            // Those who take their turns together then read the same ground and the same neighbours.
            let [tall, wide] = self.patches.square.map(|cells| TILE * cells);
            let tile = |(row, col): Cell| (row / tall, col / wide);
            sort_by_key(&mut self.active, |&who| (tile(self.walkers[who].cell), who));
        }
        for at in 0..self.active.len() {
            if is_large {
                self.prefetch(at);
            }
            let (who, walker) = (self.active[at], &self.walkers[self.active[at]]);
            if walker.status == Status::Walking && walker.clock < self.end {
                self.take_turn(who, &mut others)?;
            }
            if at % 256 == 0 {
                workers.count(200 * (self.active.len() - at).min(256) as u64, 1.0 - left)?;
            }
        }
        self.serve_gates()?;
        self.serve_stairs()?;
        if self.scene.site.hazard.is_some() {
            for at in 0..self.active.len() {
                self.check_hazard(self.active[at])?;
            }
        }
        (self.active).retain(|&who| self.walkers[who].status != Status::Done);
        Ok(true)
    }

    /// Asks for what the turns after one will read to be brought into the cache. Each read needs the one before.
    #[inline]
    fn prefetch(&self, turn: usize) {
        let later = |turns: usize| self.active[(turn + turns).min(self.active.len() - 1)];
        prefetch(&self.bodies, later(400));
        prefetch(&self.walkers, later(16));
        let walker = &self.walkers[later(8)];
        prefetch(&self.patches.all, walker.patch as usize);
        if walker.waits_for.0 != NO_ONE {
            prefetch(&self.walkers, walker.waits_for.0 as usize);
        }
        let (walker, body) = (&self.walkers[later(3)], &self.bodies[later(3)]);
        let (way, scale) = (
            &self.guides[walker.guide].way,
            self.scene.site.usual_scale(),
        );
        let ahead = [0, 1].map(|axis| body.at[axis] + 0.2 * body.heading[axis] / scale[axis]);
        let ahead = Some(cell_at(ahead))
            .filter(|&cell| self.scene.site.layout().contains(cell))
            .unwrap_or(walker.cell);
        way.prefetch(walker.cell);
        way.prefetch(ahead);
        self.patches.prefetch(walker.patch, ahead);
    }

    /// Traps someone if the hazard has reached them by the end of the step. Those on a stair are checked there.
    fn check_hazard(&mut self, who: usize) -> Result<()> {
        match self.walkers[who].status {
            Status::Walking | Status::AtStair => self.is_caught(who, self.end).map(drop),
            _ => Ok(()),
        }
    }

    /// Traps someone if their cell is lost by a time. A tie burns.
    #[inline]
    pub fn is_caught(&mut self, who: usize, time: f64) -> Result<bool> {
        let lost = self.scene.site.lost_at(self.walkers[who].cell);
        if lost <= time {
            self.finish(who, Fate::Trapped, lost.max(self.walkers[who].entered))?;
        }
        Ok(lost <= time)
    }

    pub fn finish(&mut self, who: usize, fate: Fate, time: f64) -> Result<()> {
        if self.walkers[who].status != Status::OnStair {
            self.leave(who);
        }
        let (walker, person) = (&mut self.walkers[who], &mut self.persons[who]);
        (walker.status, self.bodies[who].moved) = (Status::Done, self.end);
        (person.fate, person.end, person.time) = (fate, walker.cell, time);
        self.mark(who, time, (fate == Fate::Trapped).then_some(State::Trapped))
    }

    /// Puts someone on a patch's list.
    pub fn join(&mut self, who: usize, patch: u32) {
        self.walkers[who].patch = patch;
        let patch = &mut self.patches.rolls[patch as usize];
        let next = std::mem::replace(&mut patch.first, who as u32);
        patch.people += 1;
        (self.bodies[who].next, self.bodies[who].before) = (next, NO_ONE);
        if let Some(next) = self.bodies.get_mut(next as usize) {
            next.before = who as u32;
        }
    }

    /// Takes someone off their patch's list.
    pub fn leave(&mut self, who: usize) {
        self.note_wait(who);
        let patch = &mut self.patches.rolls[self.walkers[who].patch as usize];
        let Body { next, before, .. } = self.bodies[who];
        patch.people -= 1;
        match self.bodies.get_mut(before as usize) {
            Some(before) => before.next = next,
            None => patch.first = next,
        }
        if let Some(next) = self.bodies.get_mut(next as usize) {
            next.before = before;
        }
    }

    /// Adds someone's wait so far to the map of waits, if they stand in a queue.
    pub fn note_wait(&mut self, who: usize) {
        let walker = &self.walkers[who];
        if walker.held_by.is_some() || walker.stride.share < 0.5 {
            let longest = &mut self.patches.all[walker.patch as usize].longest_wait;
            *longest = longest.max(walker.clock - walker.due);
        }
    }
}

fn too_long(scene: &Scene, cell: Cell, seconds: f64) -> Error {
    let layout = scene.site.layout();
    let message = format!(
        "the walk from {} takes {seconds:.1e} s, which is too long to follow a crowd for; check the costs, and the ",
        layout.name(cell)
    );
    layout.blame(
        cell,
        Error::new(ErrorKind::Option, message).naming("speed", ""),
    )
}
