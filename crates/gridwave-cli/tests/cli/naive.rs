//! Slow and plain answers to the judges' problems, which share nothing with the library.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::Cell;

const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const KNIGHT: [(isize, isize); 8] = [
    (1, 2),
    (2, 1),
    (-1, 2),
    (-2, 1),
    (1, -2),
    (2, -1),
    (-1, -2),
    (-2, -1),
];

/// Rows of `#` for a wall, `.` for open ground, and any markers.
pub struct Board(pub Vec<Vec<u8>>);

impl Board {
    pub fn size(&self) -> Cell {
        (self.0.len(), self.0[0].len())
    }

    pub fn find(&self, symbol: u8) -> Vec<Cell> {
        let (rows, cols) = self.size();
        let all = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        all.filter(|&(row, col)| self.0[row][col] == symbol)
            .collect()
    }

    pub fn is_wall(&self, (row, col): Cell) -> bool {
        self.0[row][col] == b'#'
    }

    pub fn on_border(&self, cell: Cell) -> bool {
        self.around(cell, &STEPS).len() < 4
    }

    fn around(&self, (row, col): Cell, moves: &[(isize, isize)]) -> Vec<Cell> {
        let (rows, cols) = self.size();
        let ends = moves.iter().map(|&(down, right)| {
            (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            )
        });
        ends.filter(|&(row, col)| row < rows && col < cols)
            .collect()
    }

    fn open_around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.around(cell, &STEPS)
            .into_iter()
            .filter(|&next| !self.is_wall(next))
    }

    /// The steps from the nearest `marker` to each cell that has a route.
    pub fn steps_from(&self, marker: u8) -> HashMap<Cell, usize> {
        let mut queue = VecDeque::from(self.find(marker));
        let mut steps: HashMap<_, _> = queue.iter().map(|&cell| (cell, 0)).collect();
        while let Some(cell) = queue.pop_front() {
            let further = steps[&cell] + 1;
            for next in self.open_around(cell) {
                steps.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    further
                });
            }
        }
        steps
    }

    /// Plays the fire `F` and the walker `J` a tick at a time.
    pub fn escape_time(&self) -> Option<usize> {
        let mut burning: HashSet<_> = self.find(b'F').into_iter().collect();
        let mut walkers = self.find(b'J');
        let mut been: HashSet<_> = walkers.iter().copied().collect();
        let mut tick = 1;
        while !walkers.iter().any(|&cell| self.on_border(cell)) {
            let caught: Vec<_> = burning
                .iter()
                .flat_map(|&cell| self.open_around(cell))
                .collect();
            burning.extend(caught);
            let next = walkers.iter().flat_map(|&cell| self.open_around(cell));
            walkers = next
                .filter(|cell| !burning.contains(cell) && been.insert(*cell))
                .collect();
            if walkers.is_empty() {
                return None;
            }
            tick += 1;
        }
        Some(tick)
    }

    /// The moves from corner to corner, by a search over (cell, breaks left, jumps left).
    pub fn moves_across(&self, breaks: usize, jumps: usize) -> Option<usize> {
        let (rows, cols) = self.size();
        let mut seen = HashSet::new();
        let mut queue = VecDeque::from([((0, 0), breaks, jumps, 0)]);
        while let Some((cell, breaks, jumps, moves)) = queue.pop_front() {
            if cell == (rows - 1, cols - 1) {
                return Some(moves);
            }
            if !seen.insert((cell, breaks, jumps)) {
                continue;
            }
            for next in self.around(cell, &STEPS) {
                if let Some(breaks) = breaks.checked_sub(self.is_wall(next).into()) {
                    queue.push_back((next, breaks, jumps, moves + 1));
                }
            }
            for next in self.around(cell, &KNIGHT) {
                if jumps > 0 && !self.is_wall(next) {
                    queue.push_back((next, breaks, jumps - 1, moves + 1));
                }
            }
        }
        None
    }
}
