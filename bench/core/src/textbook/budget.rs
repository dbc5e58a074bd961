//! Breadth-first searches over (cell, budget spent), with 4 moves.

use std::collections::VecDeque;
use std::iter::successors;

use gridwave::Cell;

use super::{Packed, Path, STRAIGHT, refill};
use crate::maps::Mask;

#[rustfmt::skip]
const KNIGHT: [(isize, isize); 8] =
    [(1, 2), (1, -2), (-1, 2), (-1, -2), (2, 1), (2, -1), (-2, 1), (-2, -1)];

#[derive(Clone, Copy)]
pub enum Budget {
    Breaks(u8),
    Jumps(u8),
}

impl Budget {
    /// Calls `visit(cell, spent, move)` for each state that is one move on.
    #[inline(always)]
    fn expand(self, map: &Mask, cell: Cell, spent: u8, mut visit: impl FnMut(Cell, u8, u8)) {
        for (step, code) in STRAIGHT.into_iter().zip(0..) {
            let Some(to) = map.step(cell, step) else {
                continue;
            };
            if map.get(to) {
                visit(to, spent, code);
            } else if matches!(self, Self::Breaks(most) if spent < most) {
                visit(to, spent + 1, code);
            }
        }
        if matches!(self, Self::Jumps(most) if spent < most) {
            for (step, code) in KNIGHT.into_iter().zip(4..) {
                if let Some(to) = map.step(cell, step)
                    && map.get(to)
                {
                    visit(to, spent + 1, code);
                }
            }
        }
    }
}

/// The search as it is taught: each state is visited once.
#[derive(Default)]
pub struct StateSearch {
    /// The move that first reached each state, a layer for each amount spent.
    came_by: Vec<u8>,
    queue: VecDeque<(Packed, u8)>,
}

const UNSEEN: u8 = u8::MAX;
const START: u8 = u8::MAX - 1;

impl StateSearch {
    pub fn run(&mut self, map: &Mask, start: Cell, goal: Cell, budget: Budget) -> Option<Path> {
        let (Budget::Breaks(most) | Budget::Jumps(most)) = budget;
        let layer = map.cells.len();
        let state = |cell, spent: u8| usize::from(spent) * layer + map.index(cell);
        refill(&mut self.came_by, layer * (usize::from(most) + 1), UNSEEN);
        let (came_by, queue) = (&mut self.came_by[..], &mut self.queue);
        queue.clear();
        came_by[state(start, 0)] = START;
        queue.push_back((Packed::new(start), 0));
        let spent = loop {
            let (packed, spent) = queue.pop_front()?;
            if packed.cell() == goal {
                break spent;
            }
            budget.expand(map, packed.cell(), spent, |to, spent, code| {
                if came_by[state(to, spent)] == UNSEEN {
                    came_by[state(to, spent)] = code;
                    queue.push_back((Packed::new(to), spent));
                }
            });
        };
        let states = successors(Some((goal, spent)), |&(cell, spent)| {
            let code = usize::from(came_by[state(cell, spent)]);
            let (down, right) = STRAIGHT.iter().chain(&KNIGHT).nth(code)?;
            let paid = code >= STRAIGHT.len() || !map.get(cell);
            Some((map.step(cell, (-down, -right))?, spent - u8::from(paid)))
        });
        Some(unit_steps(states.map(|(cell, _)| cell)))
    }
}

/// The contest refinement: a cell is entered again only with less spent than ever before.
#[derive(Default)]
pub struct PrunedSearch {
    least_spent: Vec<u8>,
    /// The queue, kept whole: each state with the position of its parent.
    states: Vec<(Packed, u8, u32)>,
}

impl PrunedSearch {
    pub fn run(&mut self, map: &Mask, start: Cell, goal: Cell, budget: Budget) -> Option<Path> {
        refill(&mut self.least_spent, map.cells.len(), u8::MAX);
        let (least_spent, states) = (&mut self.least_spent[..], &mut self.states);
        states.clear();
        least_spent[map.index(start)] = 0;
        states.push((Packed::new(start), 0, 0));
        let mut head = 0;
        loop {
            let &(packed, spent, _) = states.get(head)?;
            if packed.cell() == goal {
                break;
            }
            budget.expand(map, packed.cell(), spent, |to, spent, _| {
                if spent < least_spent[map.index(to)] {
                    least_spent[map.index(to)] = spent;
                    states.push((Packed::new(to), spent, head as u32));
                }
            });
            head += 1;
        }
        let trail = successors(Some(head), |&at| (at > 0).then(|| states[at].2 as usize));
        Some(unit_steps(trail.map(|at| states[at].0.cell())))
    }
}

fn unit_steps(backwards: impl Iterator<Item = Cell>) -> Path {
    let mut path = Path::from_goal(backwards, 0.0);
    path.cost = (path.cells.len() - 1) as f64;
    path
}
