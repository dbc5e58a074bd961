//! Moving one person through one step of time.

use super::guide::{Leg, Next, settled};
use super::run::{Run, Status, Stride};
use crate::memory::push;
use crate::{Cell, Choice, Fate, Result, State};

/// Someone who makes less than this share of their speed is shown as queueing.
const CRAWL: f64 = 0.3;

impl Run<'_> {
    pub(super) fn take_turn(&mut self, who: usize) -> Result<()> {
        if self.is_still_blocked(who) {
            self.walkers[who].clock = self.end;
            return Ok(());
        }
        self.take_quicker_way(who)?;
        let (scene, walker, at) = (self.scene, &mut self.walkers[who], self.bodies[who].at);
        if walker.leg.is_none()
            && let Next::Walk(leg) = self.guides[walker.guide].next(scene, walker.cell, at)?
        {
            walker.leg = Some(leg);
        }
        walker.stride = Stride::FREE;
        if let Some(leg) = walker.leg.filter(|_| scene.rules.queues) {
            self.look_ahead(who, &leg)?;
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
            let Some(mut leg) = self.next_leg(who)? else {
                return Ok(());
            };
            let (walker, body) = (&mut self.walkers[who], &mut self.bodies[who]);
            let (from, since) = (body.at, walker.clock);
            let speed = walker.rate * walker.stride.share / leg.pace;
            let most = walker.stride.room.min((self.end - since) * speed);
            let metres = leg.length.min(most.max(0.0));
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
            if leg.cell != walker.cell && !self.enter(who, leg.cell)? {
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
            }
        }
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

    /// Moves someone into the next cell. Returns whether they may walk on.
    #[inline]
    fn enter(&mut self, who: usize, cell: Cell) -> Result<bool> {
        let (scene, walker) = (self.scene, &self.walkers[who]);
        let (from, time, here) = (walker.cell, walker.clock, walker.patch);
        let gates = scene.gates.crossed(self.patches.gates(here), from, cell);
        let gate = { gates }.find(|&gate| !walker.passed.contains(&(gate as u32)));

        if walker.stride.aside.is_some() && !self.may_step_aside(who, from, cell) {
            self.walkers[who].leg = None;
            self.bodies[who].at = settled(self.bodies[who].at, from);
            return self.stand(who).map(|()| false);
        } else if self.is_caught(who, time)? {
            return Ok(false);
        }
        let patch = self.patches.visit(cell)?;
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
        (walker.cell, self.bodies[who].moved) = (cell, time);
        Ok(!self.is_caught(who, time)?)
    }
}
