//! People who weigh the queues, and change their minds.
//!
//! Every few seconds, everyone's way is followed to its end, to count who is ahead of whom at each gate. Then,
//! from the back of the crowd to its front, each person compares the other ways on offer, and is counted on the
//! one that they take. So no more go to an empty door than it can pass. A new way comes on offer by solving the
//! field again, with each queue's wait as a toll on its gate.

use std::sync::Arc;

use super::guide::Guide;
use super::outlook::Outlook;
use super::patches::NO_ONE;
use super::run::{Run, Status};
use super::ways::{Aim, Tolls, Way};
use crate::memory::{collect, filled, push, zeroed};
use crate::sorting::sort_by_key;
use crate::workers::Workers;
use crate::{Cell, Choice, Passage, Result};

/// The seconds between two reviews, or four steps if those are longer.
const REVIEW: f64 = 10.0;

/// People change their way to gain this many seconds, and this share of their time too.
const LEAST_GAIN: (f64, f64) = (10.0, 0.1);

/// After so many changes people keep to their way, so that everyone gets out in the end.
const MOST_CHANGES: u8 = 6;

/// The most ways that are added for a family at one review, and that it has in all.
const MOST_NEW_WAYS: usize = 4;
const MOST_WAYS: usize = 10;

#[derive(Default)]
pub(super) struct Chooser {
    next_review: f64,
    /// How many reviews have found a queue worth avoiding, and how many people had set off when the count began.
    reviews: usize,
    crowd: usize,
}

/// Everyone with their outlook, the nearest to being out first.
type Order = Vec<(usize, Outlook)>;

/// The people who are on their way to one gate.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Load {
    /// When the first of them comes.
    first: f64,
    /// The seconds that all take to pass, and those who are ahead of the person who is choosing.
    all: f64,
    ahead: f64,
    /// The longest that it holds anyone up.
    wait: f64,
    /// The last to choose who is on their way to it.
    chooser: usize,
}

/// When someone would be out by one way, and whether the hazard would let them.
#[derive(Clone, Copy)]
struct Prospect {
    guide: usize,
    outlook: Outlook,
    time: f64,
    is_safe: bool,
}

impl Run<'_> {
    pub(super) fn review_choices(&mut self, workers: &Workers) -> Result<()> {
        let scene = self.scene;
        if scene.rules.choice != Choice::Quickest || self.now < self.chooser.next_review {
            return Ok(());
        }
        self.chooser.next_review = self.now + REVIEW.max(4.0 * scene.step);
        let mut loads = self.choose(workers)?;
        if loads.iter().all(|load| load.wait <= LEAST_GAIN.0) {
            return Ok(());
        }
        // A field takes time in proportion to the map, so new ways are sought ever less often while the crowd shrinks.
        if self.active.len() > 2 * self.chooser.crowd {
            (self.chooser.reviews, self.chooser.crowd) = (0, self.active.len());
        }
        self.chooser.reviews += 1;
        if !self.chooser.reviews.is_power_of_two() {
            return Ok(());
        }
        for (number, family) in scene.families.iter().enumerate() {
            let (rate, start) = (family.rate, scene.start);
            let safest = family.safest.as_ref().map(|_| Aim::Safest { rate, start });
            for aim in std::iter::once(Aim::Nearest).chain(safest) {
                for _ in 0..MOST_NEW_WAYS {
                    if self.guides_of(number).count() >= MOST_WAYS {
                        break;
                    }
                    let tolls = self.tolls(&loads, rate)?;
                    let way = Way::solve(&scene.site, (family.exit, aim), &tolls, None, None)?;
                    workers.count(20 * scene.site.layout().cells() as u64, 0.0)?;
                    push(&mut self.guides, Guide::new(Arc::new(way), number))?;
                    loads = self.choose(workers)?;
                    let newest = self.guides.len() - 1;
                    let is_taken = self
                        .active
                        .iter()
                        .any(|&who| self.walkers[who].guide == newest);
                    self.drop_unused_guides()?;
                    if !is_taken {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn guides_of(&self, family: usize) -> impl Iterator<Item = usize> {
        let has_two = self.scene.site.hazard.is_some();
        let is_own = move |&at: &usize| self.guides[at].family == family;
        (0..self.guides.len())
            .filter(is_own)
            .filter(move |&at| has_two || at != 2 * family + 1)
    }

    fn drop_unused_guides(&mut self) -> Result<()> {
        let mut is_used = zeroed::<bool>(self.guides.len())?;
        is_used[..2 * self.scene.families.len()].fill(true);
        (self.active.iter()).for_each(|&who| is_used[self.walkers[who].guide] = true);
        for &who in &self.active {
            let guide = &mut self.walkers[who].guide;
            *guide = is_used[..*guide].iter().filter(|&&is_used| is_used).count();
        }
        let mut is_used = is_used.into_iter();
        self.guides.retain(|_| is_used.next() == Some(true));
        Ok(())
    }

    fn outlook_of(&mut self, who: usize, guide: usize) -> Result<Outlook> {
        let (cell, at) = (self.walkers[who].cell, self.bodies[who].at);
        self.guides[guide].outlook(self.scene, Some(&mut self.patches), cell, at)
    }

    /// Lets everyone choose among the ways on offer. Returns the load on each gate after that.
    fn choose(&mut self, workers: &Workers) -> Result<Vec<Load>> {
        let (order, mut loads) = self.count_loads(workers)?;
        let mut any = false;
        for &(who, outlook) in order.iter().rev() {
            let (walker, own) = (&self.walkers[who], self.walkers[who].guide);
            for stop in self.guides[own].outlooks.stops(&outlook) {
                let load = &mut loads[stop.gate];
                (load.ahead, load.chooser) = (load.ahead - stop.headway, who);
            }
            let kept = self.prospect(who, own, outlook, &loads);
            let waits = kept.time - self.now - outlook.cost / walker.rate;
            let has_turn = walker.has_turn || walker.status != Status::Walking;
            let is_content = waits <= LEAST_GAIN.0 && (kept.is_safe || waits <= 0.0);
            if has_turn || is_content || walker.changes >= MOST_CHANGES {
                continue;
            }
            let mut best = kept;
            best.time -= LEAST_GAIN.0 + LEAST_GAIN.1 * (kept.time - self.now);
            for guide in collect(self.guides_of(self.guides[own].family))? {
                let outlook = self.outlook_of(who, guide)?;
                let other = self.prospect(who, guide, outlook, &loads);
                if other.is_safe && (other.time < best.time || !best.is_safe) {
                    best = other;
                }
            }
            workers.count(1000, 0.0)?;
            if best.guide != own {
                self.change(who, [kept, best], &mut loads);
                any = true;
            }
        }
        Ok(if any {
            self.count_loads(workers)?.1
        } else {
            loads
        })
    }

    fn count_loads(&mut self, workers: &Workers) -> Result<(Order, Vec<Load>)> {
        let mut order = Vec::new();
        for at in 0..self.active.len() {
            let who = self.active[at];
            push(
                &mut order,
                (who, self.outlook_of(who, self.walkers[who].guide)?),
            )?;
            workers.count(500, 0.0)?;
        }
        sort_by_key(&mut order, |(who, outlook)| (outlook.cost.to_bits(), *who));
        let empty = Load {
            first: f64::INFINITY,
            all: 0.0,
            ahead: 0.0,
            wait: 0.0,
            chooser: usize::MAX,
        };
        let mut loads = filled(self.queues.len(), empty)?;
        for (who, outlook) in &order {
            let (walker, mut waits) = (&self.walkers[*who], 0.0);
            for stop in self.guides[walker.guide].outlooks.stops(outlook) {
                let arrival = self.now + waits + (outlook.cost - stop.cost) / walker.rate;
                let load = &mut loads[stop.gate];
                load.first = load.first.min(arrival);
                let wait = (load.first + load.all - arrival).max(0.0);
                (load.wait, waits) = (load.wait.max(wait), waits + wait);
                load.all += stop.headway;
                load.ahead = load.all;
            }
        }
        Ok((order, loads))
    }

    /// At a gate that someone is heading for they keep their place. At any other they come last.
    fn prospect(&self, who: usize, guide: usize, outlook: Outlook, loads: &[Load]) -> Prospect {
        let (rate, mut waits) = (self.walkers[who].rate, 0.0);
        for stop in self.guides[guide].outlooks.stops(&outlook) {
            let load = &loads[stop.gate];
            let before = if load.chooser == who {
                load.ahead
            } else {
                load.all
            };
            if before > 0.0 && load.first < f64::INFINITY {
                let arrival = self.now + waits + (outlook.cost - stop.cost) / rate;
                waits += (load.first + before - arrival).max(0.0);
            }
        }
        Prospect {
            guide,
            outlook,
            time: self.now + waits + outlook.cost / rate,
            is_safe: self.now + waits < outlook.deadline,
        }
    }

    fn change(&mut self, who: usize, [old, new]: [Prospect; 2], loads: &mut [Load]) {
        let walker = &mut self.walkers[who];
        for stop in self.guides[old.guide].outlooks.stops(&old.outlook) {
            loads[stop.gate].all -= stop.headway;
        }
        for stop in self.guides[new.guide].outlooks.stops(&new.outlook) {
            let (load, walk) = (&mut loads[stop.gate], new.outlook.cost - stop.cost);
            load.first = load.first.min(self.now + walk / walker.rate);
            load.all += stop.headway;
        }
        (walker.guide, walker.changes) = (new.guide, walker.changes + 1);
        (walker.held_by, walker.waits_for.0) = (None, NO_ONE);
        // The time that they have lost is no fault of the gates on their new way.
        (walker.best, walker.due) = ((f64::INFINITY, self.now), walker.clock);
    }

    /// The waits as costs: on the cells across each narrowing, on those around each exit, and on the stairs.
    fn tolls(&self, loads: &[Load], rate: f64) -> Result<Tolls> {
        let (site, gates) = (&self.scene.site, &self.scene.gates);
        let mut tolls = Tolls {
            cells: Vec::new(),
            stairs: zeroed(self.stairs.len())?,
        };
        for (gate, load) in loads.iter().enumerate().filter(|(_, load)| load.wait > 1.0) {
            let toll = load.wait * rate;
            let mut add = |cell: Cell| push(&mut tolls.cells, (cell, toll));
            match (gates.narrowings.get(gate), gates.all[gate].kind) {
                (Some(line), _) => line.cells().try_for_each(add)?,
                (_, Passage::Exit(number)) => {
                    let cells = site.exits[number].cells();
                    let around = cells
                        .iter()
                        .flat_map(|&cell| site.layout().neighbours(cell));
                    around
                        .filter(|cell| cells.binary_search(cell).is_err())
                        .try_for_each(&mut add)?;
                }
                (_, Passage::Stair(number)) => tolls.stairs[number] = toll,
                (_, Passage::Narrowing) => unreachable!("the narrowings come first"),
            }
        }
        // Where two tolls fall on one cell the later is set, which must be the greater.
        sort_by_key(&mut tolls.cells, |&(cell, toll)| (cell, toll.to_bits()));
        Ok(tolls)
    }
}
