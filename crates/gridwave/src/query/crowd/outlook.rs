//! Looking along a way to its end: what it costs, which gates it passes, and how much time it leaves.
//!
//! Ways merge, so each cell's answer is kept, and a later look stops at the first cell that has one.

use super::guide::{Guide, Next, settled};
use super::patches::Patches;
use super::scene::Scene;
use super::site::Point;
use crate::memory::{push, zeroed};
use crate::{Cell, Result};

#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The cost of the rest of the way.
    pub cost: f64,
    /// The last moment to leave for someone who is alone, and as slow as any of the guide's family.
    pub deadline: f64,
    /// One more than the index of the first stop, or 0 if there is none.
    first_stop: u32,
}

/// A gate on a way.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub gate: usize,
    pub headway: f64,
    /// The cost of the way from there on.
    pub cost: f64,
    next: u32,
}

#[derive(Default)]
pub(super) struct Outlooks {
    /// One more than the index of each cell's outlook, or 0 if it has none yet.
    numbers: Vec<u32>,
    all: Vec<Outlook>,
    stops: Vec<Stop>,
    /// The cells of the present look, each with the cost of going on to the next, and the link if it is one.
    trail: Vec<(Cell, f64, Option<usize>)>,
}

impl Outlooks {
    pub fn stops(&self, outlook: &Outlook) -> impl Iterator<Item = &Stop> {
        let stop = |number: u32| self.stops.get((number as usize).wrapping_sub(1));
        std::iter::successors(stop(outlook.first_stop), move |last| stop(last.next))
    }

    fn add_stop(&mut self, outlook: &mut Outlook, gate: usize, headway: f64) -> Result<()> {
        let (cost, next) = (outlook.cost, outlook.first_stop);
        let stop = Stop {
            gate,
            headway,
            cost,
            next,
        };
        push(&mut self.stops, stop)?;
        outlook.first_stop = self.stops.len() as u32;
        Ok(())
    }

    fn keep(&mut self, index: usize, outlook: Outlook) -> Result<()> {
        push(&mut self.all, outlook)?;
        self.numbers[index] = self.all.len() as u32;
        Ok(())
    }
}

impl Guide {
    /// The outlook from a point of a cell that has a way out. Without `patches` it lists no narrowings.
    pub fn outlook(
        &mut self,
        scene: &Scene,
        mut patches: Option<&mut Patches>,
        mut cell: Cell,
        at: Point,
    ) -> Result<Outlook> {
        let (site, gates, mut at) = (&scene.site, &scene.gates, settled(at, cell));
        let (layout, rate) = (site.layout(), scene.families[self.family].rate);
        if self.outlooks.numbers.is_empty() {
            self.outlooks.numbers = zeroed(layout.cells())?;
        }
        while self.outlooks.numbers[layout.index(cell)] == 0 {
            match self.next(scene, cell, at)? {
                Next::Walk(leg) => {
                    let metres = leg.length + leg.beyond;
                    if leg.cell != cell {
                        push(&mut self.outlooks.trail, (cell, metres * leg.pace, None))?;
                    }
                    at = settled(leg.along(at, metres, site.scale(cell.0)), leg.cell);
                    cell = leg.cell;
                }
                Next::Stair(number, to) => {
                    let cost = scene.flight(number, [cell, to]).cost;
                    push(&mut self.outlooks.trail, (cell, cost, Some(number)))?;
                    (cell, at) = (to, super::site::centre(to));
                }
                Next::Out(number) => {
                    let mut outlook = Outlook {
                        cost: 0.0,
                        deadline: site.lost_at(cell),
                        first_stop: 0,
                    };
                    let gate = gates.of_exit(number);
                    (self.outlooks).add_stop(&mut outlook, gate, gates.all[gate].headway)?;
                    self.outlooks.keep(layout.index(cell), outlook)?;
                }
            }
        }

        let known = &mut self.outlooks;
        let mut outlook = known.all[known.numbers[layout.index(cell)] as usize - 1];
        while let Some((from, cost, stair)) = known.trail.pop() {
            outlook.cost += cost;
            outlook.deadline = (outlook.deadline - cost / rate).min(site.lost_at(from));
            if let Some(number) = stair {
                let headway = scene.flight(number, [from, cell]).headway;
                known.add_stop(&mut outlook, gates.of_stair(number), headway)?;
            } else if let Some(patches) = &mut patches {
                let patch = patches.visit(from)?;
                for gate in gates.crossed(patches.gates(patch), from, cell) {
                    known.add_stop(&mut outlook, gate, gates.all[gate].headway)?;
                }
            }
            known.keep(layout.index(from), outlook)?;
            cell = from;
        }
        Ok(outlook)
    }
}
