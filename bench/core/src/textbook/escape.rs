//! Escape by two breadth-first searches, and slack by a backward search with a binary heap.

use std::collections::BinaryHeap;
use std::iter::successors;

use gridwave::{Cell, Escape, UNREACHED};

use super::{Bfs, Entry, Packed, Path, STRAIGHT, refill};
use crate::maps::Mask;

/// A fire on a plain map, where all times are whole numbers.
pub struct Fire {
    pub origin: Cell,
    /// How many moves the walker makes for each of the fire's.
    pub pace: i32,
    pub exits: Vec<Cell>,
}

impl Fire {
    /// Gives a gridwave query this fire and these exits, and holds it to one thread.
    pub fn light<'a>(&self, query: Escape<'a>) -> Escape<'a> {
        query
            .fires([self.origin])
            .fire_speed(1.0 / f64::from(self.pace))
            .exits(self.exits.iter().copied())
            .threads(1)
    }
}

const SEALED: i32 = i32::MIN;

pub struct Evacuation<'a> {
    map: &'a Mask,
    fire: &'a Fire,
    is_exit: Vec<bool>,
    flames: Bfs,
    walker: Bfs,
    slack: Vec<i32>,
    heap: BinaryHeap<Entry<i32>>,
}

impl<'a> Evacuation<'a> {
    pub fn new(map: &'a Mask, fire: &'a Fire) -> Self {
        let mut is_exit = vec![false; map.cells.len()];
        for &exit in &fire.exits {
            is_exit[map.index(exit)] = true;
        }
        Self {
            map,
            fire,
            is_exit,
            flames: Bfs::default(),
            walker: Bfs::default(),
            slack: Vec::new(),
            heap: BinaryHeap::new(),
        }
    }

    /// Finds when each cell burns, which every query needs first.
    pub fn spread(&mut self) -> &mut Self {
        self.flames.run(self.map, &[self.fire.origin]);
        self
    }

    pub fn escape(&mut self, start: Cell) -> Option<Path> {
        let (map, flames, pace) = (self.map, &self.flames.steps, self.fire.pace);
        let in_time = |index: usize, time| time < flames[index].saturating_mul(pace);
        let is_exit = |index: usize| self.is_exit[index];
        let exit = self.walker.run_until(map, &[start], in_time, is_exit)?;
        let time = |cell| self.walker.steps[map.index(cell)];
        let cells = successors(Some(exit), |&cell| {
            let mut neighbours = STRAIGHT.iter().filter_map(|&step| map.step(cell, step));
            neighbours.find(|&from| time(from) == time(cell) - 1)
        });
        Some(Path::from_goal(cells, f64::from(time(exit))))
    }

    pub fn find_slack(&mut self) -> &mut Self {
        let (map, flames, pace) = (self.map, &self.flames.steps, self.fire.pace);
        let burns = |cell| flames[map.index(cell)].saturating_mul(pace);
        refill(&mut self.slack, map.cells.len(), SEALED);
        for &exit in &self.fire.exits {
            self.slack[map.index(exit)] = burns(exit);
            self.heap.push(Entry(-burns(exit), Packed::new(exit)));
        }
        // Every step takes as long, so a cell's first offer is its best and no entry goes stale.
        while let Some(Entry(key, packed)) = self.heap.pop() {
            let offer = if -key == UNREACHED { -key } else { -key - 1 };
            for step in STRAIGHT {
                if let Some(to) = map.step(packed.cell(), step)
                    && self.slack[map.index(to)] == SEALED
                    && map.get(to)
                {
                    let slack = offer.min(burns(to));
                    self.slack[map.index(to)] = slack;
                    self.heap.push(Entry(-slack, Packed::new(to)));
                }
            }
        }
        self
    }

    /// The slack in gridwave's form, for comparison.
    pub fn slack_values(&self) -> Vec<f64> {
        let value = |(&slack, &open): (&i32, &bool)| match slack {
            _ if !open => f64::NAN,
            SEALED => f64::NEG_INFINITY,
            UNREACHED => f64::INFINITY,
            _ => f64::from(slack),
        };
        self.slack.iter().zip(&self.map.cells).map(value).collect()
    }
}
