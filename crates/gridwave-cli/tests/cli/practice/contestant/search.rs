//! Textbook searches, with a place for each mistake.

use std::collections::VecDeque;

use super::input::Map;

pub const NEVER: usize = usize::MAX;

const STEPS: [[isize; 3]; 6] = [
    [0, 0, 1],
    [0, 1, 0],
    [0, 0, -1],
    [0, -1, 0],
    [1, 0, 0],
    [-1, 0, 0],
];
const JUMPS: [[isize; 2]; 8] = [
    [1, 2],
    [2, 1],
    [-1, 2],
    [-2, 1],
    [1, -2],
    [2, -1],
    [-1, -2],
    [-2, -1],
];

pub struct Search<'a> {
    pub map: &'a Map,
    pub mistake: &'a str,
}

impl Search<'_> {
    pub fn moved(
        &self,
        cell: usize,
        by: impl Iterator<Item = [isize; 3]>,
    ) -> impl Iterator<Item = usize> {
        let [layers, rows, cols] = self.map.size;
        let from = self.map.position(cell);
        by.filter_map(move |by| {
            let [layer, row, col] = [0, 1, 2].map(|axis| from[axis].wrapping_add_signed(by[axis]));
            (layer < layers && row < rows && col < cols).then(|| (layer * rows + row) * cols + col)
        })
    }

    pub fn beside(&self, cell: usize) -> impl Iterator<Item = usize> {
        let count = match self.mistake {
            "only-right-and-down" => 2,
            "one-way-stairs" => 5,
            _ => 6,
        };
        self.moved(cell, STEPS.into_iter().take(count))
    }

    pub fn is_wall(&self, cell: usize) -> bool {
        self.map.cells[cell] == b'#'
    }

    pub fn take<T>(&self, queue: &mut VecDeque<T>) -> Option<T> {
        match self.mistake {
            "depth-first" => queue.pop_back(),
            _ => queue.pop_front(),
        }
    }

    /// The steps from `starts` to each cell, where `may_enter` gets a cell and the time.
    pub fn steps(&self, starts: &[usize], may_enter: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let mut steps = vec![NEVER; self.map.cells.len()];
        starts.iter().for_each(|&cell| steps[cell] = 0);
        let mut queue: VecDeque<_> = starts.iter().copied().collect();
        while let Some(cell) = self.take(&mut queue) {
            for next in self.beside(cell) {
                if steps[next] == NEVER && !self.is_wall(next) && may_enter(next, steps[cell] + 1) {
                    steps[next] = steps[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        if self.mistake == "sixteen-bits" {
            steps
                .iter_mut()
                .filter(|steps| **steps != NEVER)
                .for_each(|steps| *steps %= 1 << 16);
        }
        steps
    }

    /// The steps from the fires, the water, the ripe tomatoes or the goal.
    pub fn spread(&self) -> Vec<usize> {
        let mut sources = self.map.find(b'F');
        match self.mistake {
            "only-one-fire" => sources.truncate(1),
            "ignores-fire" => sources.clear(),
            "needs-a-fire" => assert!(!sources.is_empty(), "no fire was found"),
            _ => {}
        }
        let floods_den = self.mistake == "floods-the-den";
        self.steps(&sources, |cell, _| {
            self.map.cells[cell] != b'G' || floods_den
        })
    }

    /// The steps to the den, or else to the edge, ahead of what spreads.
    pub fn race(&self) -> usize {
        let fire = self.spread();
        let steps = self.steps(&self.map.find(b'S'), |cell, time| match self.mistake {
            "survives-a-tie" => time <= fire[cell],
            "zero-for-no-fire" => time < fire[cell] && fire[cell] != NEVER,
            _ => time < fire[cell],
        });
        let [_, rows, cols] = self.map.size;
        let is_edge = |cell: &usize| {
            [0, rows - 1].contains(&(cell / cols)) || [0, cols - 1].contains(&(cell % cols))
        };
        match self.map.find(b'G').first() {
            Some(&den) => steps[den],
            None => (0..steps.len())
                .filter(is_edge)
                .map(|cell| steps[cell])
                .min()
                .unwrap(),
        }
    }

    /// The moves from the start to the goal. A cell is visited again only with less spent.
    pub fn route(&self, breaks: usize, jumps: usize) -> usize {
        let count = self.map.cells.len();
        let start = self.map.find(b'S').pop().unwrap_or(0);
        let goal = self.map.find(b'G').pop().unwrap_or(count - 1);
        if self.mistake == "reads-the-last-layer" {
            return self.route_in_the_last_layer(goal);
        }
        let mut least_spent = vec![NEVER; count];
        least_spent[start] = 0;
        let mut queue = VecDeque::from([(start, 0, 0)]);
        let has_one_flag = self.mistake == "one-visited-flag";
        while let Some((cell, spent, moves)) = self.take(&mut queue) {
            if cell == goal {
                return moves;
            }
            let walks = self
                .beside(cell)
                .map(|next| (next, spent + usize::from(self.is_wall(next))));
            let leaps = JUMPS
                .into_iter()
                .filter(|_| spent < jumps)
                .map(|[row, col]| [0, row, col]);
            let leaps = self.moved(cell, leaps).map(|next| (next, spent + 1));
            for (next, spent) in walks.chain(leaps) {
                let is_allowed = !self.is_wall(next) || (breaks > 0 && spent <= breaks);
                if is_allowed && spent < least_spent[next] {
                    least_spent[next] = if has_one_flag { 0 } else { spent };
                    queue.push_back((next, spent, moves + 1));
                }
            }
        }
        NEVER
    }

    /// Searches to the end with one break, and takes the goal's count from the layer where it ended.
    fn route_in_the_last_layer(&self, goal: usize) -> usize {
        let mut moves = vec![[NEVER; 2]; self.map.cells.len()];
        moves[0][0] = 0;
        let (mut queue, mut last) = (VecDeque::from([(0, 0)]), 0);
        while let Some((cell, spent)) = queue.pop_front() {
            last = spent;
            for next in self.beside(cell) {
                let layer = spent + usize::from(self.is_wall(next));
                if layer < 2 && (layer > spent || moves[next][layer] == NEVER) {
                    moves[next][layer] = moves[cell][spent] + 1;
                    queue.push_back((next, layer));
                }
            }
        }
        moves[goal][last]
    }

    pub fn fewest_breaks(&self) -> usize {
        let mut breaks = vec![NEVER; self.map.cells.len()];
        breaks[0] = 0;
        let mut queue = VecDeque::from([0]);
        while let Some(cell) = self.take(&mut queue) {
            for next in self.beside(cell) {
                if breaks[next] != NEVER {
                    continue;
                }
                breaks[next] = breaks[cell] + usize::from(self.is_wall(next));
                match self.is_wall(next) || self.mistake == "one-visited-flag" {
                    true => queue.push_back(next),
                    false => queue.push_front(next),
                }
            }
        }
        breaks[breaks.len() - 1]
    }

    /// For each wall, the size of its region once it is opened. For an open cell, 0.
    pub fn rooms(&self) -> Vec<usize> {
        let count = self.map.cells.len();
        let (mut region, mut sizes) = (vec![NEVER; count], vec![0; count]);
        for (first, size) in sizes.iter_mut().enumerate() {
            let mut stack = vec![first];
            while let Some(cell) = stack.pop() {
                if !self.is_wall(cell) && region[cell] == NEVER {
                    region[cell] = first;
                    *size += 1;
                    stack.extend(self.beside(cell));
                }
            }
        }
        let room = |cell| {
            let mut regions: Vec<_> = self.beside(cell).map(|next| region[next]).collect();
            regions.sort_unstable();
            if self.mistake != "counts-twice" {
                regions.dedup();
            }
            1 + regions
                .iter()
                .filter_map(|&region| sizes.get(region))
                .sum::<usize>()
        };
        (0..count)
            .map(|cell| if self.is_wall(cell) { room(cell) } else { 0 })
            .collect()
    }
}
