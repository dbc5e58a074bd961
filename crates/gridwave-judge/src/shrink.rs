//! Makes a failing input smaller, for as long as it goes on failing.
//!
//! Every step removes a run of something: boards, layers, rows, columns, units of budget, or walls
//! and sources. Long runs are tried first, and again after each success.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::board::{GOAL, OPEN, SOURCE, START, Size, WALL};
use crate::{Board, Error, Problem};

/// How a solution did on a smaller input.
pub enum Trial {
    Fails,
    Passes,
    /// Shrinking has taken long enough.
    GiveUp,
}

/// Something that can be removed from a board.
#[derive(Clone, Copy)]
enum Part {
    /// The layers, rows or columns, by the number of that axis.
    Slices(usize),
    Budget,
    /// The walls and the sources.
    Obstacles,
}

impl Part {
    const ALL: [Part; 5] = {
        use Part::*;
        [Slices(0), Slices(1), Slices(2), Budget, Obstacles]
    };

    fn count(self, board: &Board) -> usize {
        match self {
            Part::Slices(axis) => board.size[axis],
            Part::Budget => board.budget,
            Part::Obstacles => board.count(WALL) + board.count(SOURCE),
        }
    }

    /// Removes a run of these parts, unless that would leave no cell.
    fn remove(self, board: &mut Board, run: Range<usize>) {
        match self {
            Part::Slices(axis) if run.len() == board.size[axis] => {}
            Part::Slices(axis) => *board = cut(board, axis, run),
            Part::Budget => board.budget -= run.len(),
            Part::Obstacles => {
                let cells = board.cells.iter_mut();
                let obstacles = cells.filter(|kind| matches!(**kind, WALL | SOURCE));
                let run = obstacles.skip(run.start).take(run.len());
                run.for_each(|kind| *kind = OPEN);
            }
        }
    }
}

/// Something that can be removed from an input.
#[derive(Clone)]
enum Target {
    Boards,
    /// The same run of parts goes from each of these boards.
    Within(Range<usize>, Part),
}

impl Target {
    /// Each board alone, and all boards together. A solution that forgets to clear its arrays fails
    /// only while two boards use the same cell, so they must shrink in the same way.
    fn all(boards: usize) -> impl Iterator<Item = Target> {
        let groups = (0..boards).map(|index| index..index + 1);
        let groups = (boards > 1).then_some(0..boards).into_iter().chain(groups);
        let within =
            groups.flat_map(|group| Part::ALL.map(|part| Target::Within(group.clone(), part)));
        std::iter::once(Target::Boards).chain(within)
    }

    fn count(&self, input: &[Board]) -> usize {
        match self {
            Target::Boards => input.len(),
            Target::Within(group, part) => {
                let counts = input[group.clone()].iter().map(|board| part.count(board));
                counts.min().unwrap_or(0)
            }
        }
    }

    fn remove(&self, input: &[Board], run: Range<usize>) -> Vec<Board> {
        let mut smaller = input.to_vec();
        match self {
            Target::Boards => drop(smaller.drain(run)),
            Target::Within(group, part) => {
                for board in &mut smaller[group.clone()] {
                    part.remove(board, run.clone());
                }
            }
        }
        smaller
    }
}

/// The board without a run of its layers, rows or columns. If that would remove the start, the goal
/// or the last source, it moves to the nearest cell that is left.
fn cut(board: &Board, axis: usize, run: Range<usize>) -> Board {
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

/// Each input that is one step smaller: without all of a target, then without a half, a quarter and so on.
fn candidates(input: &[Board]) -> impl Iterator<Item = Vec<Board>> {
    let counted = |target: Target| (target.count(input), target);
    let targets: Vec<_> = Target::all(input.len()).map(counted).collect();
    let steps = (0..usize::BITS).flat_map(move |halvings| {
        let pieces = 1 << halvings;
        let divisible = targets
            .clone()
            .into_iter()
            .filter(move |target| target.0 > pieces / 2);
        divisible.map(move |(count, target)| (target, count, count.div_ceil(pieces)))
    });
    let removals = steps.flat_map(move |(target, count, length)| {
        let firsts = (0..count).step_by(length);
        firsts.map(move |first| target.remove(input, first..count.min(first + length)))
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
                let opened = candidate.into_iter().map(|b| self.with_open_corners(b));
                let candidate: Vec<_> = opened.collect();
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
