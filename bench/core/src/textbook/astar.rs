//! A* with a binary heap and the octile distance: 8 moves, no cut corners.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use gridwave::Cell;

use super::{DIAGONAL, Path, STRAIGHT};
use crate::maps::Mask;

/// Lengths are in fixed point, so that equal routes tie exactly and the tie-break works.
const ONE: u64 = 1 << 36;
const ROOT_TWO: u64 = (std::f64::consts::SQRT_2 * ONE as f64) as u64;

#[derive(Clone, Copy, Default)]
struct Node {
    cost: u64,
    parent: u32,
    /// The query that last wrote this node. With it, a query need not clear the map.
    query: u32,
}

pub struct AStar<'a> {
    map: &'a Mask,
    nodes: Vec<Node>,
    query: u32,
    /// From the high bits down: the estimate of the whole route (64), roughly what is left of
    /// it (32), the row (16) and the column (16).
    heap: BinaryHeap<Reverse<u128>>,
}

impl<'a> AStar<'a> {
    pub fn new(map: &'a Mask) -> Self {
        assert!(map.rows.max(map.cols) <= 1 << 16, "too large for this A*");
        Self {
            map,
            nodes: vec![Node::default(); map.cells.len()],
            query: 0,
            heap: BinaryHeap::new(),
        }
    }

    pub fn run(&mut self, start: Cell, goal: Cell) -> Option<Path> {
        let map = self.map;
        self.query += 1;
        self.heap.clear();
        self.offer(start, 0, map.index(start), goal);
        while let Some(Reverse(key)) = self.heap.pop() {
            let cell = (usize::from((key >> 16) as u16), usize::from(key as u16));
            let cost = (key >> 64) as u64 - octile(cell, goal);
            let index = map.index(cell);
            if cost > self.nodes[index].cost {
                continue;
            }
            if cell == goal {
                let parent =
                    |&at: &usize| Some(self.nodes[at].parent as usize).filter(|&p| p != at);
                let cells = successors(Some(index), parent).map(|at| map.cell(at));
                return Some(Path::from_goal(cells, cost as f64 / ONE as f64));
            }
            for step in STRAIGHT {
                if let Some(to) = map.step(cell, step)
                    && map.get(to)
                {
                    self.offer(to, cost + ONE, index, goal);
                }
            }
            for step in DIAGONAL {
                if let Some(to) = map.step(cell, step)
                    && map.get(to)
                    && map.get((to.0, cell.1))
                    && map.get((cell.0, to.1))
                {
                    self.offer(to, cost + ROOT_TWO, index, goal);
                }
            }
        }
        None
    }

    #[inline(always)]
    fn offer(&mut self, cell: Cell, cost: u64, parent: usize, goal: Cell) {
        let node = &mut self.nodes[self.map.index(cell)];
        if node.query != self.query || cost < node.cost {
            *node = Node {
                cost,
                parent: parent as u32,
                query: self.query,
            };
            let left = octile(cell, goal);
            let low = left >> 24 << 32 | (cell.0 << 16 | cell.1) as u64;
            let key = u128::from(cost + left) << 64 | u128::from(low);
            self.heap.push(Reverse(key));
        }
    }
}

fn octile(from: Cell, to: Cell) -> u64 {
    let (down, across) = (from.0.abs_diff(to.0) as u64, from.1.abs_diff(to.1) as u64);
    down.min(across) * ROOT_TWO + down.abs_diff(across) * ONE
}
