//! Makes a failing input smaller, for as long as it goes on failing.
//!
//! Every step removes a run of something: boards, layers, rows, columns, units of budget, or walls,
//! sources, keys and doors. Long runs are tried first, and again after each success.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::board::{CellKind, GOAL, OPEN, SOURCE, START, Size};
use crate::{Board, Error, Problem};
use Part::*;

/// How a solution did on a smaller input.
pub enum Trial {
    Fails,
    Passes,
    /// Shrinking has taken long enough.
    GiveUp,
}

/// Something that can be removed from an input.
#[derive(Clone, Copy)]
enum Part {
    Boards,
    /// The layers, rows or columns, by the number of that axis.
    Slices(usize),
    Budget,
    /// All cells but open ground, the start and the goal.
    Obstacles,
}

fn is_obstacle(kind: CellKind) -> bool {
    !matches!(kind, OPEN | START | GOAL)
}

impl Part {
    /// How many of these parts can go from every one of the boards.
    fn count(self, boards: &[Board]) -> usize {
        let count = |board: &Board| match self {
            Boards => boards.len(),
            Slices(axis) => board.size[axis],
            Budget => board.budget,
            Obstacles => board
                .cells
                .iter()
                .filter(|&&kind| is_obstacle(kind))
                .count(),
        };
        boards.iter().map(count).min().unwrap_or(0)
    }

    /// Removes a run of these parts from each board in `group`, unless that would leave no cell.
    fn remove(self, input: &[Board], group: Range<usize>, run: Range<usize>) -> Vec<Board> {
        let mut smaller = input.to_vec();
        if let Boards = self {
            smaller.drain(run);
            return smaller;
        }
        for board in &mut smaller[group] {
            match self {
                Slices(axis) if run.len() < board.size[axis] => *board = cut(board, axis, &run),
                Budget => board.budget -= run.len(),
                Obstacles => {
                    let cells = board.cells.iter_mut();
                    let obstacles = cells.filter(|kind| is_obstacle(**kind));
                    let run = obstacles.skip(run.start).take(run.len());
                    run.for_each(|kind| *kind = OPEN);
                }
                _ => {}
            }
        }
        smaller
    }
}

/// The board without a run of its layers, rows or columns. If that would remove the start, the goal
/// or the last source, it moves to the nearest cell that is left.
fn cut(board: &Board, axis: usize, run: &Range<usize>) -> Board {
    let mut size = board.size;
    size[axis] -= run.len();
    let mut smaller = Board::from_fn(size, board.budget, |mut position: Size| {
        if position[axis] >= run.start {
            position[axis] += run.len();
        }
        board.cells[board.index_at(position)]
    });
    for kind in [SOURCE, GOAL, START] {
        if let (Some(index), None) = (board.find(kind), smaller.find(kind)) {
            let mut position = board.position(index);
            if position[axis] >= run.start {
                let shifted = position[axis].saturating_sub(run.len());
                position[axis] = shifted.max(run.start).min(size[axis] - 1);
            }
            let index = smaller.index_at(position);
            smaller.cells[index] = kind;
        }
    }
    smaller
}

/// Each input that is one step smaller: without all of a part, then without a half, a quarter and so on.
fn candidates(input: &[Board]) -> impl Iterator<Item = Vec<Board>> {
    // Parts go from all boards together, and from each alone. A solution that forgets to clear its
    // arrays fails only while two boards use the same cell, so they must shrink in the same way.
    let together = (input.len() > 1).then_some(0..input.len());
    let alone = (0..input.len()).map(|index| index..index + 1);
    let mut targets = vec![(Boards, 0..input.len(), input.len())];
    for group in together.into_iter().chain(alone) {
        for part in [Slices(0), Slices(1), Slices(2), Budget, Obstacles] {
            targets.push((part, group.clone(), part.count(&input[group.clone()])));
        }
    }
    let steps = (0..usize::BITS).flat_map(move |halvings| {
        let pieces = 1 << halvings;
        let all = targets.clone().into_iter();
        let divisible = all.filter(move |&(_, _, count)| count > pieces / 2);
        divisible.map(move |(part, group, count)| (part, group, count, count.div_ceil(pieces)))
    });
    let removals = steps.flat_map(move |(part, group, count, length)| {
        let firsts = (0..count).step_by(length);
        firsts.map(move |first| part.remove(input, group.clone(), first..count.min(first + length)))
    });
    removals.filter(move |smaller| !smaller.is_empty() && smaller != input)
}

impl Problem {
    /// Has `attempt` try smaller inputs that the problem allows. The last that fails is the smallest.
    pub fn shrink<E: From<Error>>(
        &self,
        input: &[Board],
        mut attempt: impl FnMut(&[Board]) -> Result<Trial, E>,
    ) -> Result<(), E> {
        let mut input = input.to_vec();
        let (mut tried, hasher) = (HashSet::new(), RandomState::new());
        'smaller: loop {
            for candidate in candidates(&input.clone()) {
                let candidate: Vec<_> = candidate
                    .into_iter()
                    .map(|board| self.tidied(board))
                    .collect();
                if !tried.insert(hasher.hash_one(&candidate)) || !self.allows_all(&candidate)? {
                    continue;
                }
                match attempt(&candidate)? {
                    Trial::Fails => {
                        input = candidate;
                        continue 'smaller;
                    }
                    Trial::Passes => {}
                    Trial::GiveUp => break,
                }
            }
            return Ok(());
        }
    }

    fn allows_all(&self, input: &[Board]) -> crate::Result<bool> {
        input
            .iter()
            .try_fold(true, |all, board| Ok(all && self.allows(board)?))
    }
}
