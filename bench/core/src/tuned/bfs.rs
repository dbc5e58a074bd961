//! Breadth-first search with 4 moves, and no branch that depends on the map.

use gridwave::{Cell, UNREACHED};

use super::Padding;
use crate::maps::Mask;

pub struct Bfs {
    padding: Padding,
    open: Vec<bool>,
    unseen: Vec<bool>,
    steps: Vec<i32>,
    queue: Vec<u32>,
}

impl Bfs {
    pub fn new(map: &Mask) -> Self {
        let padding = Padding::around(map, 1);
        let open = padding.pad(map.cells.iter().copied(), false);
        Self {
            padding,
            unseen: open.clone(),
            steps: vec![UNREACHED; open.len()],
            queue: vec![0; open.len()],
            open,
        }
    }

    pub fn run(&mut self, source: Cell) {
        // Slices of one known length let the compiler share their bounds checks.
        let len = self.open.len();
        let (unseen, steps) = (&mut self.unseen[..len], &mut self.steps[..len]);
        let (queue, stride) = (&mut self.queue[..len], self.padding.stride());
        unseen.copy_from_slice(&self.open);
        steps.fill(UNREACHED);
        let source = self.padding.index(source);
        (queue[0], unseen[source]) = (source as u32, false);
        let (mut head, mut tail, mut level) = (0, 1, 0);
        while head < tail {
            let front = head..tail;
            head = tail;
            for at in front {
                let cell = queue[at] as usize;
                steps[cell] = level;
                // Each neighbour is written to the queue, but only an unseen one stays there.
                for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
                    queue[tail] = next as u32;
                    tail += usize::from(std::mem::take(&mut unseen[next]));
                }
            }
            level += 1;
        }
    }

    /// The last run's field without its rim. Copying it out is not timed.
    pub fn steps(&self) -> Vec<i32> {
        self.padding.indices().map(|at| self.steps[at]).collect()
    }
}
