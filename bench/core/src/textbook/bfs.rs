//! Breadth-first search with 4 moves.

use std::collections::VecDeque;

use gridwave::{Cell, UNREACHED};

use super::{Packed, STRAIGHT, refill};
use crate::maps::Mask;

#[derive(Default)]
pub struct Bfs {
    pub steps: Vec<i32>,
    queue: VecDeque<Packed>,
}

impl Bfs {
    pub fn run(&mut self, map: &Mask, sources: &[Cell]) {
        self.run_until(map, sources, |_, _| true, |_| false);
    }

    /// Enters a cell only if `may_enter(index, steps)`, and stops at the first that `is_goal`.
    pub fn run_until(
        &mut self,
        map: &Mask,
        sources: &[Cell],
        may_enter: impl Fn(usize, i32) -> bool,
        is_goal: impl Fn(usize) -> bool,
    ) -> Option<Cell> {
        refill(&mut self.steps, map.cells.len(), UNREACHED);
        let (steps, queue) = (&mut self.steps[..], &mut self.queue);
        queue.clear();
        for &source in sources.iter().filter(|&&at| may_enter(map.index(at), 0)) {
            steps[map.index(source)] = 0;
            queue.push_back(Packed::new(source));
        }
        while let Some(cell) = queue.pop_front().map(Packed::cell) {
            if is_goal(map.index(cell)) {
                return Some(cell);
            }
            let next = steps[map.index(cell)] + 1;
            for step in STRAIGHT {
                let Some(to) = map.step(cell, step) else {
                    continue;
                };
                let index = map.index(to);
                if steps[index] == UNREACHED && map.cells[index] && may_enter(index, next) {
                    steps[index] = next;
                    queue.push_back(Packed::new(to));
                }
            }
        }
        None
    }
}
