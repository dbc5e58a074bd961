//! Breadth-first search over (cell, set of keys), with 4 moves and up to six keys. Unlike the plain search, it is quicker
//! with branches than without.

use gridwave::{Cell, UNREACHED};

use super::Padding;
use crate::maps::Mask;

const SETS: usize = 64;

pub struct KeySearch {
    padding: Padding,
    /// For each cell, a bit for each set of keys with which it cannot be entered. So one word holds all its layers, and
    /// walls and doors need no test of their own.
    shut: Vec<u64>,
    seen: Vec<u64>,
    keys: Vec<u8>,
    steps: Vec<i32>,
    /// Each entry is a cell above a set of keys.
    fronts: [Vec<u32>; 2],
}

impl KeySearch {
    /// Each key and each door has the number of its name.
    pub fn new(map: &Mask, keys: &[(usize, Cell)], doors: &[(usize, Cell)]) -> Self {
        let padding = Padding::around(map, 1);
        let mut shut = padding.pad(
            map.cells
                .iter()
                .map(|&open| if open { 0 } else { u64::MAX }),
            u64::MAX,
        );
        let mut held = vec![0; shut.len()];
        for &(name, cell) in keys {
            held[padding.index(cell)] |= 1 << name;
        }
        for &(name, cell) in doors {
            let lacking = (0..SETS).filter(|set| set >> name & 1 == 0);
            lacking.for_each(|set| shut[padding.index(cell)] |= 1 << set);
        }
        Self {
            padding,
            seen: shut.clone(),
            steps: vec![UNREACHED; shut.len()],
            shut,
            keys: held,
            fronts: Default::default(),
        }
    }

    /// Fills the field, or stops at a goal and returns the steps to it.
    pub fn run(&mut self, source: Cell, goal: Option<Cell>) -> Option<i32> {
        let len = self.shut.len();
        let (seen, steps, keys) = (
            &mut self.seen[..len],
            &mut self.steps[..len],
            &self.keys[..len],
        );
        let ([front, next], stride) = (&mut self.fronts, self.padding.stride());
        seen.copy_from_slice(&self.shut);
        steps.fill(UNREACHED);
        front.insert(0, (self.padding.index(source) * SETS) as u32);
        let (mut count, mut level) = (1, 0);
        while count > 0 {
            if next.len() <= 4 * count {
                next.resize(8 * count, 0);
            }
            let mut found = 0;
            for &entry in &front[..count] {
                let cell = entry as usize / SETS;
                let set = (entry as usize % SETS) | usize::from(keys[cell]);
                steps[cell] = steps[cell].min(level);
                for to in [cell - stride, cell - 1, cell + 1, cell + stride] {
                    if seen[to] >> set & 1 == 0 {
                        seen[to] |= 1 << set;
                        next[found] = (to * SETS + set) as u32;
                        found += 1;
                    }
                }
            }
            if goal.is_some_and(|goal| steps[self.padding.index(goal)] == level) {
                return Some(level);
            }
            std::mem::swap(front, next);
            (count, level) = (found, level + 1);
        }
        None
    }

    /// The last run's field without its rim. Copying it out is not timed.
    pub fn steps(&self) -> Vec<i32> {
        self.padding.indices().map(|at| self.steps[at]).collect()
    }
}
