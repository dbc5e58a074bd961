//! The baselines: textbook searches on flat arrays, which keep their buffers between queries.

mod astar;
mod bfs;
mod budget;
mod dijkstra;
mod escape;
mod general;
mod visibility;

pub use astar::AStar;
pub use bfs::Bfs;
pub use budget::{Budget, PrunedSearch, StateSearch};
pub use dijkstra::Dijkstra;
pub use escape::{Evacuation, Fire};
pub use general::General;
pub use visibility::TrueDistance;

use gridwave::Cell;

pub const STRAIGHT: [(isize, isize); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];
pub const DIAGONAL: [(isize, isize); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

pub struct Path {
    pub cells: Vec<Cell>,
    pub cost: f64,
}

impl Path {
    fn from_goal(backwards: impl Iterator<Item = Cell>, cost: f64) -> Self {
        let mut cells: Vec<Cell> = backwards.collect();
        cells.reverse();
        Self { cells, cost }
    }
}

/// A cell in half the space, for queues.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Packed(u32, u32);

impl Packed {
    fn new((row, col): Cell) -> Self {
        Self(row as u32, col as u32)
    }

    fn cell(self) -> Cell {
        (self.0 as usize, self.1 as usize)
    }
}

/// A heap entry that compares by one integer, the least first.
struct Entry<K>(K, Packed);

impl<K: Ord> Ord for Entry<K> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        other.0.cmp(&self.0)
    }
}

impl<K: Ord> PartialOrd for Entry<K> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<K: Ord> PartialEq for Entry<K> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<K: Ord> Eq for Entry<K> {}

fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
