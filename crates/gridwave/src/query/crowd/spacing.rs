//! How people get in each other's way: they slow down where the crowd is dense, and keep their distance.
//!
//! Distance is kept only from those who are ahead and going much the same way. So the front of any stream is free
//! to move, and opposing streams slow each other but never lock.

use super::guide::{Leg, Next, settled};
use super::lanes::Mesh;
use super::patches::{NO_ONE, Throng};
use super::run::{Run, Status};
use super::site::{Point, between, cell_at, dot, float, length, unit};
use super::walk::MARGIN;
use crate::graph::{Graph, MoveKind};
use crate::number::Number;
use crate::{Cell, Result};

/// In the SFPE Handbook, speed is in proportion to 1 − 0.266 × density, above 0.54 people to a square metre.
const SLOWING: f64 = 0.266;
const FREE_DENSITY: f64 = 0.54;

/// By that rule, no one would move at this density.
pub(super) const JAM: f64 = 1.0 / SLOWING;

/// However dense the crowd, people who have room make this share of their speed.
const LEAST_SHARE: f64 = 0.1;

/// At the head of a queue people close up at the speed of the greatest flow, so that the gate sets the pace.
const CLOSING_SHARE: f64 = 0.6;

/// Between these densities, people turn from their own shortest way to the lanes of the crowd.
const LANES: [f64; 2] = [0.4, 0.8];

/// People drift to the side where the crowd is thinner: by this slope for each person a m² less in the next square.
const DRIFT: f64 = 0.8;

/// The metres that people keep between their centres, which packs a queue nearly to a jam.
const SPACING: f64 = 0.5;

/// The steps of a slanted wall are evened out over this many metres.
const STAIRCASE: f64 = 0.4;

/// A shorter move than this, in metres, is not worth making.
const SHUFFLE: f64 = 0.08;

/// No one gives way to someone who is more than this many metres behind them.
const BEHIND: f64 = 0.25;

/// The cosine and the sine of each angle by which people turn aside.
const TURNS: [Point; 3] = [[0.866, 0.5], [0.5736, 0.8192], [0.1736, 0.9848]];

/// Someone who stands behind another looks round again after this many seconds.
const DOZE: f64 = 3.0;

/// Someone who gets nowhere for this many seconds, and is in no queue, squeezes past.
const PATIENCE: f64 = 10.0;

/// So does someone whom the crowd has carried through this many gates and no nearer to their exit.
const MOST_LAPS: u8 = 8;

/// No more people than this are looked at, nor given way to, which bounds the work if a raster heaps them up.
const MOST_SEEN: usize = 64;
const MOST_OTHERS: usize = 15;

/// The people who may be in someone's way, each with where they stand from there, in metres.
#[derive(Default)]
pub(super) struct Others {
    count: usize,
    all: [(Point, u32); MOST_OTHERS + 1],
}

impl Others {
    /// How far someone can go on a heading, up to `most`, and who stops them.
    #[inline]
    fn room(&self, heading: Point, most: f64) -> (f64, u32) {
        let mut least = (most, NO_ONE);
        for &(offset, other) in &self.all[..self.count] {
            let along = dot(offset, heading);
            let overlap = SPACING * SPACING - (dot(offset, offset) - along * along);
            let room = along - overlap.at_least(0.0).sqrt();
            let stops = (along > 0.0) & (overlap > 0.0) & (room < least.0);
            least = if stops { (room, other) } else { least };
        }
        (least.0.at_least(0.0), least.1)
    }
}

impl Run<'_> {
    /// Whether the one whom someone waits for is still where they were.
    #[inline]
    pub(super) fn is_still_blocked(&mut self, who: usize) -> bool {
        let (other, since) = self.walkers[who].waits_for;
        let is_still = other != NO_ONE && self.bodies[other as usize].moved <= since;
        if is_still && self.now < since + DOZE {
            self.join_queue_of(who, other);
            return true;
        }
        self.walkers[who].waits_for.0 = NO_ONE;
        false
    }

    /// Decides how someone walks in this step, given the leg that their way leads along.
    pub(super) fn look_ahead(&mut self, who: usize, leg: &Leg, others: &mut Others) -> Result<()> {
        let (site, held_by) = (&self.scene.site, self.queue_of(who));
        let throng = self.patches.throng(self.walkers[who].patch);
        let lane = if site.is_fine() {
            self.lane(who, &throng, leg.heading)?
        } else {
            None
        };
        let heading = lane.unwrap_or(leg.heading);
        self.bodies[who].heading = heading;
        let density = throng.density_ahead(heading);
        let mut share = (1.0 - SLOWING * density) / (1.0 - SLOWING * FREE_DENSITY);
        if share < CLOSING_SHARE && held_by.is_some_and(|gate| self.is_at_head(who, gate)) {
            share = CLOSING_SHARE;
        }
        let walker = &mut self.walkers[who];
        (walker.held_by, walker.stride.share) = (held_by, share.clamp(LEAST_SHARE, 1.0));
        if !site.is_fine() {
            return Ok(());
        }

        let value = self.guides[walker.guide].way.value(walker.cell);
        if value < walker.best.0 {
            walker.laps = 0;
        }
        if value < walker.best.0 || held_by.is_some() {
            walker.best = (value.min(walker.best.0), self.now);
        }
        let speed = walker.rate * walker.stride.share / leg.pace;
        if self.now - walker.best.1 > PATIENCE + site.cell_side() / speed || walker.laps > MOST_LAPS
        {
            return Ok(());
        }
        let wanted = (speed * (self.end - walker.clock)).min(2.0 * SPACING);
        let is_walled = lane.is_some_and(|lane| self.clear_of_walls(who, lane, wanted) < wanted);
        let lane = self.for_own_exit(who, lane.filter(|_| !is_walled), wanted)?;
        let heading = match is_walled {
            true => self.follow_wall(who, leg)?,
            false => lane.unwrap_or(leg.heading),
        };
        self.bodies[who].heading = heading;
        self.find_others(who, wanted + SPACING, others);
        let (mut room, blocker) = others.room(heading, wanted);
        let mut aside = lane;
        if blocker != NO_ONE {
            self.join_queue_of(who, blocker);
            if self.reaches_stair(who)? {
                return Ok(());
            } else if self.may_overtake(who, blocker, &throng) {
                let veer = self.veer(who, blocker);
                aside = Some(veer).filter(|&veer| self.clear_of_walls(who, veer, wanted) >= wanted);
                (aside, room) = (self.for_own_exit(who, aside, wanted)?, f64::INFINITY);
            } else if let Some((heading, more)) = self.best_turn(who, others, [room, wanted])
                && self.for_own_exit(who, Some(heading), more)?.is_some()
            {
                (aside, room) = (Some(heading), more);
            } else if room < SHUFFLE.min(wanted / 2.0) {
                (aside, room, self.walkers[who].waits_for) = (None, 0.0, (blocker, self.now));
            }
            self.walkers[who].stride.room = room;
        }
        aside.map_or(Ok(()), |heading| self.turn(who, leg, heading))
    }

    /// The heading that the crowd gives someone, if it differs from their own.
    fn lane(&mut self, who: usize, throng: &Throng, own: Point) -> Result<Option<Point>> {
        let (scene, walker) = (self.scene, &self.walkers[who]);
        let share = (throng.density() - LANES[0]) / (LANES[1] - LANES[0]);
        if share <= 0.0 {
            return Ok(None);
        }
        let guide = &mut self.guides[walker.guide];
        if guide.lanes.is_empty() {
            let mesh = self
                .mesh
                .take()
                .map_or_else(|| Mesh::new(scene, &mut self.patches), Ok)?;
            guide.lanes = self
                .mesh
                .insert(mesh)
                .lanes(scene, &mut self.patches, &guide.way)?;
        }
        let (lane, share) = (guide.lanes[walker.patch as usize], share.min(1.0));
        if dot(lane, own) < -0.3 || lane == [0.0; 2] {
            return Ok(None);
        }
        let mixed = [0, 1].map(|axis| share * lane[axis] + (1.0 - share) * own[axis]);
        let drift = -DRIFT * share * throng.rise(turned(mixed, [0.0, 1.0]));
        let mixed = turned(mixed, [1.0, drift.clamp(-1.0, 1.0)]);
        let heading = unit(mixed);
        Ok((dot(heading, own) < 0.998).then_some(heading))
    }

    /// A slanted wall is a staircase of cells, along which a way zigzags. Someone in a crowd faces along the true wall,
    /// and hurries to make up for the zigzag, or they would hold up those beside them. Returns that heading.
    fn follow_wall(&mut self, who: usize, first: &Leg) -> Result<Point> {
        let (scene, walker, mut at) = (self.scene, &mut self.walkers[who], self.bodies[who].at);
        let (guide, scale) = (
            &mut self.guides[walker.guide],
            scene.site.scale(walker.cell.0),
        );
        let (mut leg, mut metres, mut chord) = (*first, 0.0, [0.0; 2]);
        while guide.way.is_any_angle() && metres < STAIRCASE {
            let more = leg.length + leg.beyond;
            (metres, chord) = (
                metres + more,
                [0, 1].map(|axis| chord[axis] + more * leg.heading[axis]),
            );
            at = settled(leg.along(at, more, scale), leg.cell);
            match guide.next(scene, leg.cell, at)? {
                Next::Walk(next) => leg = next,
                _ => break,
            }
        }
        if length(chord) <= metres / 2.0 {
            return Ok(first.heading);
        }
        walker.stride.share = (walker.stride.share * metres / length(chord)).min(1.0);
        Ok(unit(chord))
    }

    /// Whether someone passes another without waiting for a gap: where there are few people, or just off a stair.
    fn may_overtake(&self, who: usize, other: u32, throng: &Throng) -> bool {
        let [walker, other] = [who, other as usize].map(|at| &self.walkers[at]);
        let is_quicker = other.rate < walker.rate && throng.density() < FREE_DENSITY;
        walker.held_by.is_none() && (is_quicker || self.now < walker.fans_until)
    }

    /// A heading, unless so many metres on it would take someone to where another exit is the one to go to.
    fn for_own_exit(
        &mut self,
        who: usize,
        heading: Option<Point>,
        metres: f64,
    ) -> Result<Option<Point>> {
        let (scene, walker, at) = (self.scene, &self.walkers[who], self.bodies[who].at);
        let guide = &mut self.guides[walker.guide];
        let Some(towards) = heading.filter(|_| guide.way.has_several_exits) else {
            return Ok(heading);
        };
        let scale = scene.site.scale(walker.cell.0);
        let own = guide.exit_near(scene, walker.cell)?;
        // A cell on the very divide may lead either way, so they stay a little short of it.
        for metres in [metres, metres + 2.0 * scene.site.cell_side()] {
            let end = cell_at([0, 1].map(|axis| at[axis] + towards[axis] * metres / scale[axis]));
            if scene.site.layout().contains(end)
                && guide
                    .exit_near(scene, end)?
                    .is_some_and(|exit| Some(exit) != own)
            {
                return Ok(None);
            }
        }
        Ok(heading)
    }

    /// The heading that leads a little away from someone else.
    fn veer(&self, who: usize, other: u32) -> Point {
        let (body, [cosine, sine]) = (&self.bodies[who], TURNS[0]);
        let scale = self.scene.site.scale(self.walkers[who].cell.0);
        let offset = between(body.at, self.bodies[other as usize].at, scale);
        let side = dot(offset, turned(body.heading, [0.0, 1.0])).signum();
        turned(body.heading, [cosine, -side * sine])
    }

    fn join_queue_of(&mut self, who: usize, other: u32) {
        if let Some(gate) = self.queue_of(other as usize) {
            self.walkers[who].held_by = Some(gate);
        }
    }

    /// Lists those within `reach` metres to whom someone gives way.
    fn find_others(&self, who: usize, reach: f64, others: &mut Others) {
        let (walker, body) = (&self.walkers[who], &self.bodies[who]);
        let scale = self.scene.site.scale(walker.cell.0);
        // These are the squares of the metres to the patches before and after their own, on each axis.
        let first = self.patches.all[walker.patch as usize].corner;
        let gaps = [0, 1].map(|axis| {
            let within = body.at[axis] - f64::from(first[axis]);
            let gaps = [within, 0.0, float(self.patches.square[axis]) - within];
            gaps.map(|cells| cells * cells * scale[axis] * scale[axis])
        });
        // Which patches and which people count cannot be foreseen, so no branch asks. The lists are read in turns.
        let (mut seen, mut len) = ([0; MOST_SEEN], 0);
        for near in self.patches.around(walker.patch) {
            let [down, right] = near.offset.map(|offset| (offset + 1) as usize);
            seen[len % MOST_SEEN] = self.patches.rolls[near.patch as usize].first;
            len += usize::from(
                (seen[len % MOST_SEEN] != NO_ONE)
                    & (gaps[0][down] + gaps[1][right] < reach * reach),
            );
        }
        let (mut done, mut close) = (0, 0);
        while done < len.min(MOST_SEEN - 1) {
            let (next, other) = (seen[done], &self.bodies[seen[done] as usize]);
            let offset = between(body.at, other.at, scale);
            // Those who are close gather at the start of the list, which has been read.
            (seen[close % MOST_SEEN], seen[len.min(MOST_SEEN - 1)]) = (next, other.next);
            close += usize::from(
                (dot(offset, offset) < reach * reach) & (dot(offset, body.heading) > -BEHIND),
            );
            (done, len) = (done + 1, len + usize::from(other.next != NO_ONE));
        }
        others.count = 0;
        for &next in &seen[..close] {
            let other = &self.bodies[next as usize];
            let offset = between(body.at, other.at, scale);
            // This is the same for both but for its sign, so of two people only one gives way.
            let lead = dot(
                offset,
                [0, 1].map(|axis| body.heading[axis] + other.heading[axis]),
            );
            let is_ahead = (lead > 0.0) | ((lead == 0.0) & ((next as usize) < who));
            let is_going = (dot(other.heading, other.heading) > 0.0)
                & (dot(body.heading, other.heading) > -0.5);
            // Of two people on one spot, the first is just ahead.
            others.all[others.count] = (
                [0, 1].map(|axis| offset[axis] + 1e-6 * body.heading[axis]),
                next,
            );
            others.count = (others.count + usize::from(is_ahead & is_going)).min(MOST_OTHERS);
        }
    }

    /// The heading that gets someone farther than the `straight` room before them, if any does, and its room.
    fn best_turn(
        &self,
        who: usize,
        others: &Others,
        [straight, wanted]: [f64; 2],
    ) -> Option<(Point, f64)> {
        let (mut best, mut gain) = (None, straight);
        let first_side = if who.is_multiple_of(2) { 1.0 } else { -1.0 };
        for [cosine, sine] in TURNS {
            for sine in [sine * first_side, -sine * first_side] {
                let heading = turned(self.bodies[who].heading, [cosine, sine]);
                let is_better =
                    |&room: &f64| room * cosine > gain && room >= SHUFFLE.min(wanted / 2.0);
                let room = (Some(wanted).filter(is_better))
                    .and_then(|most| Some(others.room(heading, most).0).filter(is_better))
                    .and_then(|most| {
                        Some(self.clear_of_walls(who, heading, most)).filter(is_better)
                    });
                if let Some(room) = room {
                    (best, gain) = (Some((heading, room)), room * cosine);
                }
            }
        }
        best
    }

    /// Takes someone off their leg for this step.
    fn turn(&mut self, who: usize, leg: &Leg, heading: Point) -> Result<()> {
        let cell = cell_at(self.bodies[who].at);
        let patch = self.patches.visit_from(self.walkers[who].patch, cell)?;
        if patch != self.walkers[who].patch {
            self.leave(who);
            self.join(who, patch);
        }
        // With a few fixed moves, a slant is longer than it looks. No one may gain on those who walk alone.
        let detour = |[down, right]: Point| {
            let (short, long) = (down.abs().min(right.abs()), down.abs().max(right.abs()));
            match self.scene.site.options.moves().count() {
                Some(4) => long + short,
                Some(8) => long + (std::f64::consts::SQRT_2 - 1.0) * short,
                _ => 1.0,
            }
        };
        let pace = leg.pace * detour(heading);
        let walker = &mut self.walkers[who];
        if cell != walker.cell {
            walker.entered = walker.clock;
        }
        (walker.cell, walker.leg, walker.stride.aside) = (cell, None, Some((heading, pace)));
        Ok(())
    }

    /// How far someone can go on a heading, up to `most`, before the ground stops them.
    fn clear_of_walls(&self, who: usize, heading: Point, most: f64) -> f64 {
        let (walker, mut at) = (&self.walkers[who], self.bodies[who].at);
        let (mut cell, mut gone) = (cell_at(at), 0.0);
        // Half-way through a slanted move, people stand in a cell beside it. They may turn from there too.
        let is_astray = cell != walker.cell
            && (!self.may_step_aside(who, walker.cell, cell)
                || self.gate_between(who, walker.cell, cell).is_some());
        if is_astray || walker.has_turn {
            return 0.0;
        }
        let (scale, leap) = (
            self.scene.site.scale(cell.0),
            self.guides[walker.guide].way.leap,
        );
        loop {
            let is_open = self.is_in_the_open(who, cell);
            if is_open && gone + leap >= most {
                return most;
            }
            let mut leg = Leg::to_side(cell, at, heading, scale, 1.0);
            if is_open {
                leg.length = leap;
                leg.cell = cell_at(leg.along(at, leg.length, scale));
            }
            gone += leg.length;
            if gone >= most || !(is_open || self.may_step_aside(who, cell, leg.cell)) {
                return gone.at_most(most);
            }
            (cell, at) = (
                leg.cell,
                settled(leg.along(at, leg.length, scale), leg.cell),
            );
        }
    }

    /// Whether someone may leave their way for the next cell. No one steps back through a gate, onto much
    /// harder ground, or into the hazard.
    pub(super) fn may_step_aside(&self, who: usize, from: Cell, to: Cell) -> bool {
        let (scene, site, walker) = (self.scene, &self.scene.site, &self.walkers[who]);
        let (way, terrain) = (&self.guides[walker.guide].way, site.walkable.terrain());
        let is_on_floor = terrain.layout.layer_around(from.0).contains(&to.0);
        if !is_on_floor || to.1 >= terrain.layout.cols || way.value(to) == f64::INFINITY {
            return false;
        }
        let is_back = self.gate_between(who, from, to).is_some_and(|gate| {
            let heading =
                [0, 1].map(|axis| self.bodies[who].heading[axis] / site.scale(from.0)[axis]);
            !scene.gates.narrowings[gate].leads_to(to, heading)
        });
        let is_harder = terrain.costs.is_some() && terrain.cost(to) > 2.0 * terrain.cost(from);
        let is_lost = site.lost_at(to) < site.lost_at(from).min(self.end + MARGIN);
        let graph = || Graph::new(terrain, scene.metric);
        let is_steep = site.options.max_slope.is_some()
            && graph().after_step(0.0, from, to, MoveKind::Walk) == f64::INFINITY;
        !(is_back || is_harder || is_lost || is_steep)
    }

    /// Where cells are too large for people to keep their distance, a jammed one takes no more from one that is
    /// less full. The fullest can always empty, so none jams for good.
    #[inline]
    pub(super) fn is_too_full(&self, patch: u32, from: u32) -> bool {
        let is_counted = self.scene.rules.queues && !self.scene.site.is_fine();
        is_counted && self.patches.density(patch) > JAM.max(self.patches.density(from))
    }

    /// Whether someone stands on the floor.
    pub(super) fn is_on_floor(&self, who: usize) -> bool {
        matches!(self.walkers[who].status, Status::Walking | Status::AtStair)
    }
}

fn turned([down, right]: Point, [cosine, sine]: Point) -> Point {
    [down * cosine - right * sine, right * cosine + down * sine]
}
