//! Moving one person through one step of time.

use super::guide::{Leg, Next, settled};
use super::run::{Run, Status, Stride};
use super::site::cell_at;
use super::spacing::Others;
use crate::memory::push;
use crate::number::Number;
use crate::{Cell, Choice, Fate, Result, State};

/// Someone who makes less than this share of their speed is shown as queueing.
const CRAWL: f64 = 0.3;

/// No one leaves their way for a cell that is lost within this many seconds.
pub(super) const MARGIN: f64 = 3.0;

impl Run<'_> {
    pub(super) fn take_turn(&mut self, who: usize, others: &mut Others) -> Result<()> {
        if self.is_still_blocked(who) {
            self.walkers[who].clock = self.end;
            return Ok(());
        }
        // The answer changes slowly, so each asks at their start and then only now and again.
        if self.bodies[who].moved < 0.0 || (who + self.steps).is_multiple_of(4) {
            self.take_quicker_way(who)?;
        }
        let (scene, walker, at) = (self.scene, &mut self.walkers[who], self.bodies[who].at);
        if walker.leg.is_none()
            && let Next::Walk(leg) = self.guides[walker.guide].next(scene, walker.cell, at)?
        {
            walker.leg = Some(leg);
        }
        walker.stride = Stride::FREE;
        if let Some(leg) = walker.leg.filter(|_| scene.rules.queues) {
            self.look_ahead(who, &leg, others)?;
        }
        match self.walkers[who].status {
            Status::Walking => self.walk(who),
            _ => Ok(()),
        }
    }

    /// Of the ways that leave as much time as their safest, people take the quickest. So they turn to the nearest
    /// exit as soon as that is one of them.
    fn take_quicker_way(&mut self, who: usize) -> Result<()> {
        let (scene, walker) = (self.scene, &mut self.walkers[who]);
        if walker.guide % 2 == 1 && walker.guide < 2 * scene.families.len() && walker.changes == 0 {
            let patches = (scene.rules.choice == Choice::Quickest).then_some(&mut self.patches);
            let nearest = &mut self.guides[walker.guide - 1];
            let outlook = nearest.outlook(scene, patches, walker.cell, self.bodies[who].at)?;
            if outlook.deadline >= walker.needs {
                (walker.guide, walker.best.0) = (walker.guide - 1, f64::INFINITY);
            }
        }
        Ok(())
    }

    /// Walks on until the step ends, there is no more room, or a gate is in the way.
    pub(super) fn walk(&mut self, who: usize) -> Result<()> {
        let scene = self.scene;
        loop {
            let leap = self.leap(who)?;
            let Some(mut leg) = leap.map_or_else(|| self.next_leg(who), |leg| Ok(Some(leg)))?
            else {
                return Ok(());
            };
            let (walker, body) = (&mut self.walkers[who], &mut self.bodies[who]);
            let (from, since) = (body.at, walker.clock);
            let speed = walker.rate * walker.stride.share / leg.pace;
            // Whoever is trapped stays where the hazard reached them.
            let until = self.end.at_most(scene.site.lost_at(walker.cell));
            let most = walker.stride.room.at_most((until - since) * speed);
            let metres = leg.length.at_most(most.at_least(0.0));
            if metres > 0.0 {
                body.at = leg.along(from, metres, scene.site.scale(walker.cell.0));
                let alone = metres * leg.pace / walker.rate;
                walker.clock += alone / walker.stride.share;
                (walker.due, walker.needs) = (walker.due + alone, walker.needs + alone);
                (walker.stride.room, body.moved) = (walker.stride.room - metres, walker.clock);
                leg.length -= metres;

                let is_slow = walker.stride.share < CRAWL || walker.held_by.is_some();
                self.trace(
                    who,
                    (since, from),
                    if is_slow {
                        State::Queueing
                    } else {
                        State::Walking
                    },
                )?;
            }
            let walker = &mut self.walkers[who];
            if leg.length > 0.0 {
                walker.leg = walker.stride.aside.is_none().then_some(leg);
                return self.stand(who);
            }
            walker.leg = Some(leg);
            if leg.cell != walker.cell && !self.enter(who, leg.cell, leap.is_some())? {
                return Ok(());
            }
            let (length, beyond) = (leg.beyond, 0.0);
            self.walkers[who].leg = (length > 0.0).then_some(Leg {
                length,
                beyond,
                ..leg
            });
            if length <= 0.0 {
                self.bodies[who].at = settled(self.bodies[who].at, leg.cell);
                if leap.is_some() && metres >= most {
                    return self.stand(who);
                }
            }
        }
    }

    /// A leg across several cells at once, where there is nothing to meet on them.
    #[inline]
    fn leap(&mut self, who: usize) -> Result<Option<Leg>> {
        let (scene, walker, at) = (self.scene, &self.walkers[who], self.bodies[who].at);
        let (way, cell) = (&self.guides[walker.guide].way, walker.cell);
        let is_mid_move = walker.leg.is_some() && !way.is_any_angle();
        if is_mid_move || walker.has_turn || !self.is_in_the_open(who, cell) {
            return Ok(None);
        }
        let guide = &mut self.guides[walker.guide];
        let (heading, pace, unit) = match (walker.stride.aside, walker.leg) {
            (Some((heading, pace)), _) => (heading, pace, None),
            (None, Some(leg)) => (leg.heading, leg.pace, None),
            (None, None) => match guide.next(scene, cell, at)? {
                Next::Walk(leg) => (
                    leg.heading,
                    leg.pace,
                    (leg.beyond > 0.0).then_some(2.0 * leg.beyond),
                ),
                _ => return Ok(None),
            },
        };
        let (way, speed) = (&guide.way, walker.rate * walker.stride.share / pace);
        let most = walker
            .stride
            .room
            .at_most((self.end - walker.clock) * speed);
        let most = most.at_most(way.leap);
        let length = unit.map_or(most, |unit| (most / unit) as u32 as f64 * unit);
        let mut leg = Leg {
            heading,
            length,
            cell,
            beyond: 0.0,
            pace,
        };
        leg.cell = cell_at(leg.along(at, length, scene.site.scale(cell.0)));
        let fall = way.value(cell) - way.value(leg.cell);
        // One move is repeated only if each of them is a best one, so that the way's own time is kept.
        let is_on_way = match unit {
            Some(_) => (fall - length * pace).abs() < 1e-4 * length,
            None => fall > 0.0 || walker.stride.aside.is_some(),
        };
        let is_clear =
            is_on_way && fall.is_finite() && self.gate_between(who, cell, leg.cell).is_none();
        Ok((is_clear && length > 0.0).then_some(leg))
    }

    /// Whether someone can go a leap from a cell in any direction, and meet neither a wall nor the hazard.
    #[inline]
    pub(super) fn is_in_the_open(&self, who: usize, cell: Cell) -> bool {
        let walker = &self.walkers[who];
        self.guides[walker.guide].way.is_roomy(cell)
            && self.patches.all[walker.patch as usize].lost_around > self.end + MARGIN
    }

    /// The first narrowing between two cells that has not just let someone through.
    #[inline]
    pub(super) fn gate_between(&self, who: usize, from: Cell, to: Cell) -> Option<usize> {
        let walker = &self.walkers[who];
        let mut gates = self
            .scene
            .gates
            .crossed(self.patches.gates(walker.patch), from, to);
        // One move may cross more gates than they remember, and takes those in order.
        let is_next = |gate: u32| !walker.has_turn || gate > walker.passed[0];
        gates.find(|&gate| is_next(gate as u32) && !walker.passed.contains(&(gate as u32)))
    }

    /// The leg that someone walks next. It is `None` once they have come to a stair or an exit, or can't go on.
    #[inline]
    fn next_leg(&mut self, who: usize) -> Result<Option<Leg>> {
        let (scene, walker, at) = (self.scene, &mut self.walkers[who], self.bodies[who].at);
        let (guide, cell) = (&mut self.guides[walker.guide], walker.cell);
        if walker.leg.is_some() {
            return Ok(walker.leg);
        } else if let Some((heading, pace)) = walker.stride.aside
            && !guide.way.ends_in(cell)
        {
            let leg = Leg::to_side(cell, at, heading, scene.site.scale(cell.0), pace);
            return Ok(Some(leg));
        }
        match guide.next(scene, cell, at)? {
            Next::Walk(leg) => return Ok(Some(leg)),
            Next::Stair(number, to) => self.wait_for_stair(who, number, [cell, to], 0.0)?,
            Next::Out(number) if !walker.has_turn && scene.rules.queues => {
                push(&mut self.arrivals, (who, scene.gates.of_exit(number)))?;
            }
            Next::Out(number) => self.go_out(who, number)?,
        }
        Ok(None)
    }

    fn go_out(&mut self, who: usize, exit: usize) -> Result<()> {
        let (site, walker) = (&self.scene.site, &self.walkers[who]);
        let last_step = if site.steps_off {
            site.usual_scale()[0]
        } else {
            0.0
        };
        let (time, out) = (
            walker.clock,
            walker.clock + last_step / self.persons[who].speed,
        );
        if !self.is_caught(who, time)? {
            self.persons[who].exit = Some(exit);
            self.finish(who, Fate::Safe, out)?;
        }
        Ok(())
    }

    /// Spends the rest of the step where they are.
    fn stand(&mut self, who: usize) -> Result<()> {
        let walker = &mut self.walkers[who];
        let since = std::mem::replace(&mut walker.clock, self.end);
        match self.end - since > (1.0 - CRAWL) * self.scene.step {
            true => self.mark(who, since, Some(State::Queueing)),
            false => Ok(()),
        }
    }

    /// Moves someone into the next cell, to which the way may be known to be clear. Returns whether they may walk on.
    #[inline]
    fn enter(&mut self, who: usize, cell: Cell, is_clear: bool) -> Result<bool> {
        let walker = &self.walkers[who];
        let (from, time, here) = (walker.cell, walker.clock, walker.patch);
        let gate = (!is_clear)
            .then(|| self.gate_between(who, from, cell))
            .flatten();
        if !is_clear && walker.stride.aside.is_some() && !self.may_step_aside(who, from, cell) {
            self.walkers[who].leg = None;
            self.bodies[who].at = settled(self.bodies[who].at, from);
            return self.stand(who).map(|()| false);
        } else if self.is_caught(who, time)? {
            return Ok(false);
        }
        let patch = self.patches.visit_from(here, cell)?;
        if patch != here && self.is_too_full(patch, here) {
            return self.stand(who).map(|()| false);
        } else if let Some(gate) = gate {
            return push(&mut self.arrivals, (who, gate)).map(|()| false);
        }
        if patch != here {
            self.leave(who);
            self.join(who, patch);
        }
        let walker = &mut self.walkers[who];
        if std::mem::take(&mut walker.has_turn) {
            walker.held_by = walker.held_by.filter(|gate| !walker.passed.contains(gate));
        }
        (walker.cell, walker.entered, self.bodies[who].moved) = (cell, time, time);
        Ok(!self.is_caught(who, time)?)
    }
}
