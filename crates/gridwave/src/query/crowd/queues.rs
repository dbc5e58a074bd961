//! Letting people through the gates, one at a time and in the order in which they come.

use super::gates::Gate;
use super::run::Run;
use super::site::{between, centre, length};
use crate::number::Number;
use crate::sorting::sort_by_key;
use crate::{Cell, Passage, Result, State};

/// A gate still counts as busy for this many seconds after it could have passed the next person.
const LULL: f64 = 1.5;

/// The head of a queue reaches this many metres beyond a gate's ends.
const HEAD: f64 = 1.5;

/// The state of one gate.
pub(super) struct Queue {
    /// When the next person may pass.
    pub free_at: f64,
    /// The last time at which someone waited for room on it.
    pub wanted_at: f64,
    /// How many in a row have had to wait for it.
    streak: u32,
    pub passed: usize,
    /// The gate that most of them passed last, by a majority vote, and its lead in that.
    pub fed_by: (u32, usize),
    pub longest_wait: f64,
    /// Where that wait ended.
    pub cell: Cell,
}

impl Queue {
    pub fn new(gate: &Gate, start: f64) -> Self {
        // No one is out at the very start, so N people take at least N headways, as they do by hand.
        let is_exit = matches!(gate.kind, Passage::Exit(_));
        Self {
            free_at: if is_exit {
                start + gate.headway
            } else {
                f64::NEG_INFINITY
            },
            wanted_at: f64::NEG_INFINITY,
            streak: 0,
            passed: 0,
            fed_by: (u32::MAX, 0),
            longest_wait: 0.0,
            cell: gate.cell,
        }
    }
}

impl Run<'_> {
    /// Gives each arrival of this step a turn at their gate. Those whose turn comes in time walk on, perhaps to another.
    pub(super) fn serve_gates(&mut self) -> Result<()> {
        while !self.arrivals.is_empty() {
            let mut arrivals = std::mem::take(&mut self.arrivals);
            sort_by_key(&mut arrivals, |&(who, _)| {
                (self.walkers[who].clock.to_bits(), who)
            });
            for (who, gate) in arrivals {
                let arrival = self.walkers[who].clock;
                let turn = arrival.max(self.queues[gate].free_at);
                self.pass(who, gate, turn, self.scene.gates.all[gate].headway);
                let walker = &mut self.walkers[who];
                walker.passed.rotate_right(1);
                (walker.passed[0], walker.has_turn) = (gate as u32, true);
                match turn < self.end {
                    true => self.walk(who)?,
                    false => self.mark(who, arrival, Some(State::Queueing))?,
                }
            }
        }
        Ok(())
    }

    /// Lets someone through a gate at a time, and counts their wait.
    pub(super) fn pass(&mut self, who: usize, gate: usize, time: f64, headway: f64) {
        let (held_by, walker) = (self.queue_of(who), &mut self.walkers[who]);
        let (queue, waited) = (&mut self.queues[gate], time - walker.clock);
        queue.streak = if waited > 0.0 { queue.streak + 1 } else { 0 };
        // A corridor is a row of narrowings, and would lose for good each moment that someone is late for one.
        let is_inner = gate < self.scene.gates.narrowings.len();
        let late = Some(time - queue.free_at).filter(|&late| is_inner && late < 2.0 * LULL);
        queue.free_at = time + headway - late.unwrap_or(0.0).min(2.0 * headway);
        (queue.passed, walker.laps) = (queue.passed + 1, walker.laps.saturating_add(1));
        queue.fed_by = match queue.fed_by {
            (_, 0) => (walker.passed[0], 1),
            (gate, lead) if gate == walker.passed[0] => (gate, lead + 1),
            (gate, lead) => (gate, lead - 1),
        };
        (walker.clock, self.last_passage) = (time, time.max(self.last_passage));
        let kind = |gate: usize| self.scene.gates.all[gate].kind;
        let is_own = held_by.is_none_or(|held_by| held_by as usize == gate);

        // A queue that backs up through other narrowings is the fault of the one at its head.
        if !is_own && is_inner {
            return;
        }
        let is_queue = held_by.is_some() || queue.streak > 2 || waited >= 1.0;
        if is_queue && time - walker.due > queue.longest_wait {
            queue.longest_wait = time - walker.due;
            if let Passage::Stair(number) = kind(gate) {
                let link = self.scene.site.plan.links()[number];
                let gap = |end| length(between(centre(end), centre(walker.cell), [1.0; 2]));
                queue.cell = if gap(link.from()) <= gap(link.to()) {
                    link.from()
                } else {
                    link.to()
                };
            }
        }
        walker.held_by = (is_queue || waited > 0.0).then_some(gate as u32);
        self.note_wait(who);
        self.walkers[who].due = time;
    }

    /// The gate whose queue someone stands in.
    #[inline]
    pub(super) fn queue_of(&self, who: usize) -> Option<u32> {
        self.walkers[who].held_by.filter(|&gate| {
            let queue = &self.queues[gate as usize];
            queue.free_at.at_least(queue.wanted_at) + LULL > self.now
        })
    }

    pub(super) fn is_at_head(&self, who: usize, gate: u32) -> bool {
        let (site, gate) = (&self.scene.site, &self.scene.gates.all[gate as usize]);
        let scale = site.scale(self.walkers[who].cell.0);
        let is_near = |cell| {
            length(between(self.bodies[who].at, centre(cell), scale)) <= gate.width / 2.0 + HEAD
        };
        match gate.kind {
            Passage::Stair(number) => is_near(gate.cell) || is_near(site.plan.links()[number].to()),
            _ => is_near(gate.cell),
        }
    }
}
