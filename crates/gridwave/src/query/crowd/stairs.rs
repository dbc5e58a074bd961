//! Stairs, which pass people at their rate and hold only as many as fit.

use super::gates::mouth;
use super::guide::{Next, settled};
use super::run::{Run, Status, Stride};
use super::site::{between, centre, length};
use super::spacing::JAM;
use crate::memory::push;
use crate::sorting::sort_by_key;
use crate::{Cell, Fate, Passage, Result, State};

/// If no one has passed any gate for this many seconds, stairs that feed one another have locked, and people
/// push out onto the landings.
const GRIDLOCK: f64 = 60.0;

/// Someone who waits for a stair, or is on it.
#[derive(Clone, Copy)]
struct Rider {
    who: usize,
    ends: [Cell; 2],
    /// The cost from where they waited to the stair's own cell.
    approach: f64,
    /// When they are half-way, and when they may step off.
    half_way: f64,
    ready: f64,
}

#[derive(Default)]
pub(super) struct Stair {
    waiting: Vec<Rider>,
    /// The stream from the link's first cell, and the one to it.
    streams: [Stream; 2],
}

#[derive(Default)]
struct Stream {
    riders: Vec<Rider>,
    /// Those who have stepped off, and may still stand in the way.
    landed: Vec<usize>,
    /// When the next may step off.
    free_at: f64,
}

impl Run<'_> {
    pub(super) fn wait_for_stair(
        &mut self,
        who: usize,
        number: usize,
        ends: [Cell; 2],
        approach: f64,
    ) -> Result<()> {
        self.walkers[who].status = Status::AtStair;
        let rider = Rider {
            who,
            ends,
            approach,
            half_way: 0.0,
            ready: 0.0,
        };
        push(&mut self.stairs[number].waiting, rider)?;
        self.mark(who, self.walkers[who].clock, Some(State::Queueing))
    }

    /// Lets someone who is held up in the mouth of their stair wait for it where they are. Returns whether they do.
    pub(super) fn reaches_stair(&mut self, who: usize) -> Result<bool> {
        let (scene, walker) = (self.scene, &self.walkers[who]);
        let (gates, near) = (&scene.gates, self.patches.gates(walker.patch));
        let stairs = near.iter().rev().map(|&gate| &gates.all[gate as usize]);
        let stairs = stairs.take_while(|gate| matches!(gate.kind, Passage::Stair(_)));
        let reach = stairs.fold(0.0, |most, gate| mouth(gate.width).max(most));
        let (mut cell, mut at) = (walker.cell, settled(self.bodies[who].at, walker.cell));
        let (mut metres, mut cost) = (0.0, 0.0);
        while metres < reach {
            match self.guides[walker.guide].next(scene, cell, at)? {
                Next::Walk(leg) if gates.crossed(near, cell, leg.cell).next().is_none() => {
                    let more = leg.length + leg.beyond;
                    (metres, cost) = (metres + more, cost + more * leg.pace);
                    at = settled(leg.along(at, more, scene.site.scale(cell.0)), leg.cell);
                    cell = leg.cell;
                }
                Next::Stair(number, to) => {
                    return self
                        .wait_for_stair(who, number, [cell, to], cost)
                        .map(|()| true);
                }
                _ => break,
            }
        }
        Ok(false)
    }

    pub(super) fn serve_stairs(&mut self) -> Result<()> {
        for number in 0..self.stairs.len() {
            let Stair { waiting, streams } = &self.stairs[number];
            if waiting.is_empty() && streams.iter().all(|stream| stream.riders.is_empty()) {
                continue;
            }
            let mut stair = std::mem::take(&mut self.stairs[number]);
            // A short stair is crossed within a step, by more people than it holds.
            loop {
                for stream in &mut stair.streams {
                    self.let_off(number, stream)?;
                }
                if !self.let_on(number, &mut stair)? {
                    break;
                }
            }
            self.stairs[number] = stair;
        }
        Ok(())
    }

    /// Returns whether anyone got on.
    fn let_on(&mut self, number: usize, stair: &mut Stair) -> Result<bool> {
        let (scene, gate) = (self.scene, self.scene.gates.of_stair(number));
        let link = scene.site.plan.links()[number];
        let area = link.cost() * scene.site.metres_per_cost() * scene.gates.all[gate].usable;
        let room = if scene.rules.queues {
            (JAM * area).max(1.0) as usize
        } else {
            usize::MAX
        };
        let (mut waiting, mut any) = (std::mem::take(&mut stair.waiting), false);
        sort_by_key(&mut waiting, |rider| {
            (self.walkers[rider.who].clock.to_bits(), rider.who)
        });
        for mut rider in waiting {
            let (who, flight) = (rider.who, scene.flight(number, rider.ends));
            let stream = &mut stair.streams[usize::from(rider.ends[0] != link.from())];
            let mut time = self.walkers[who].clock.max(self.now - scene.step);
            if scene.rules.queues {
                time = time.max(self.queues[gate].free_at);
            }
            if self.walkers[who].status == Status::Done {
                continue;
            } else if time >= self.end || stream.riders.len() >= room {
                self.walkers[who].held_by = Some(gate as u32);
                self.queues[gate].wanted_at = self.end;
                push(&mut stair.waiting, rider)?;
                continue;
            } else if self.is_caught(who, time)? {
                continue;
            }
            if scene.rules.queues {
                self.pass(who, gate, time, flight.headway);
            }
            self.leave(who);
            let walker = &mut self.walkers[who];
            let [approach, climb] = [rider.approach, flight.cost].map(|cost| cost / walker.rate);
            (rider.half_way, rider.ready) =
                (time + approach + climb / 2.0, time + approach + climb);
            (walker.status, walker.cell, walker.leg) = (Status::OnStair, rider.ends[0], None);
            (walker.due, walker.needs) = (rider.ready, walker.needs + approach + climb);
            (self.bodies[who].at, self.bodies[who].moved) = (centre(rider.ends[0]), self.end);
            self.mark(who, time, Some(State::OnStair))?;
            push(&mut stream.riders, rider)?;
            any = true;
        }
        Ok(any)
    }

    fn let_off(&mut self, number: usize, stream: &mut Stream) -> Result<()> {
        let (scene, mut riders) = (self.scene, std::mem::take(&mut stream.riders));
        let width = scene.gates.all[scene.gates.of_stair(number)].width;
        if let Some(&Rider {
            ends: [_, landing], ..
        }) = riders.first()
        {
            let (scale, reach) = (scene.site.scale(landing.0), mouth(width));
            let gap = |who: usize| length(between(self.bodies[who].at, centre(landing), scale));
            stream
                .landed
                .retain(|&who| self.is_on_floor(who) && gap(who) < reach);
        }
        // A stair empties only as fast as its own people clear the landing. There they take turns with the floor's.
        let room = ((1.0 + 2.0 * width) * (scene.step / 0.5).max(1.0)) as usize;
        sort_by_key(&mut riders, |rider| (rider.ready.to_bits(), rider.who));
        for rider in riders {
            let (who, landing) = (rider.who, rider.ends[1]);
            let mut time = rider.ready.max(self.now);
            if scene.rules.queues {
                let has_room =
                    stream.landed.len() < room || self.now > self.last_passage + GRIDLOCK;
                time = if has_room {
                    time.max(stream.free_at)
                } else {
                    f64::INFINITY
                };
            }
            if self.is_caught_on(number, &rider, time.min(self.end))? {
                continue;
            } else if time >= self.end {
                push(&mut stream.riders, rider)?;
                continue;
            }
            stream.free_at = time + scene.flight(number, rider.ends).headway;
            self.last_passage = self.last_passage.max(time);
            let patch = self.patches.visit(landing)?;
            self.join(who, patch);
            let walker = &mut self.walkers[who];
            (walker.status, walker.clock, walker.entered) = (Status::Walking, time, time);
            walker.fans_until = time + mouth(width) / self.persons[who].speed;
            (walker.held_by, walker.stride, walker.best.1) = (None, Stride::FREE, time);
            (self.bodies[who].heading, self.bodies[who].moved) = ([0.0; 2], time);
            self.mark(who, time, Some(State::Walking))?;
            if !self.is_caught(who, time)? && scene.rules.queues {
                push(&mut stream.landed, who)?;
            }
        }
        Ok(())
    }

    /// Follows someone on a stair up to a time. They share the fate of the nearer end, unless fire does not take it.
    fn is_caught_on(&mut self, number: usize, rider: &Rider, time: f64) -> Result<bool> {
        let (site, who, [from, to]) = (&self.scene.site, rider.who, rider.ends);
        let lost_at = |cell| match site.plan.links()[number].carries_fire() {
            true => site.lost_at(cell),
            false => f64::INFINITY,
        };
        let mut caught = Some(lost_at(from)).filter(|&lost| lost <= time.min(rider.half_way));
        if caught.is_none() && time >= rider.half_way {
            if self.walkers[who].cell != to {
                (self.walkers[who].cell, self.bodies[who].at) = (to, centre(to));
                self.mark(who, rider.half_way, Some(State::OnStair))?;
            }
            caught = Some(lost_at(to).max(rider.half_way)).filter(|&lost| lost <= time);
        }
        caught.map_or(Ok(false), |time| {
            self.finish(who, Fate::Trapped, time).map(|()| true)
        })
    }
}
