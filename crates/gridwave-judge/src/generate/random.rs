//! Small random boards.
//!
//! Most random boards are dull: the walker starts at the edge, or no fire comes near. So several are
//! drawn, and the one that [`interest`] scores highest is kept.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::board::{CellKind, DOORS, KEYS, OPEN, SOURCE, Size, WALL, fenced};
use crate::problem::LONGEST_TOUR;
use crate::{Board, Problem, Question, Result};

/// The sides grow as `progress` goes from 0 to 1.
pub fn board(problem: &Problem, progress: f64, rng: &mut Rng) -> Result<Board> {
    let longest = match progress {
        ..0.85 => 3 + (progress * 8.0) as usize,
        _ => 30,
    };
    let mut best = None;
    for _ in 0..one_of(&[1, 3, 10, 30], rng) {
        let board = allowed(problem, rng, |rng| draw(problem, longest, rng))?;
        let score = interest(problem.question, &board)?;
        if best.as_ref().is_none_or(|(most, _)| score > *most) {
            best = Some((score, board));
        }
    }
    Ok(best.expect("at least one board is drawn").1)
}

/// A long corridor with few walls. There a route that spends nothing and one that spends its budget
/// arrive almost together, which square boards seldom bring about.
pub fn thin_board(problem: &Problem, rng: &mut Rng) -> Result<Board> {
    let limits = &problem.limits;
    let side = |range, rng: &mut Rng| {
        between(range, rng).clamp(*limits.sides.start(), *limits.sides.end())
    };
    allowed(problem, rng, |rng| {
        let mut sides = [side(2..=3, rng), side(20..=40, rng)];
        sides.rotate_left(between(0..=1, rng));
        let size = [*limits.layers.start(), sides[0], sides[1]];
        filled(problem, size, up_to(2, &limits.budget, rng), 0.1, rng)
    })
}

/// Scores a board. It is best if its answer changes with one less break, jump or source, with its doors open
/// or with one less falling wall, and otherwise a larger answer is better.
fn interest(question: Question, board: &Board) -> Result<(bool, Option<u64>)> {
    let answer = question.measure(board)?;
    let mut easier = board.clone();
    let spare = if question == Question::FallingWalls {
        WALL
    } else {
        SOURCE
    };
    match board.cells.iter().rposition(|&kind| kind == spare) {
        _ if question == Question::Keys => {
            let doors = easier.cells.iter_mut().filter(|kind| DOORS.contains(kind));
            doors.for_each(|kind| *kind = OPEN);
        }
        Some(last) if question != Question::Field => easier.cells[last] = OPEN,
        None if board.budget > 0 => easier.budget -= 1,
        _ => return Ok((false, answer)),
    }
    let other = question.measure(&easier)?;
    Ok((answer != other, answer.max(other)))
}

fn allowed(problem: &Problem, rng: &mut Rng, draw: impl Fn(&mut Rng) -> Board) -> Result<Board> {
    loop {
        let board = draw(rng);
        if problem.allows(&board)? {
            return Ok(board);
        }
    }
}

/// A random board, which the problem may not allow. For example, its start may cover its goal.
fn draw(problem: &Problem, longest: usize, rng: &mut Rng) -> Board {
    let limits = &problem.limits;
    let layers = up_to(longest.div_ceil(2), &limits.layers, rng);
    let [rows, cols] = [(); 2].map(|()| up_to(longest, &limits.sides, rng));
    let budget = up_to(one_of(&[1, 2, 3, longest], rng), &limits.budget, rng);
    let walls = one_of(&[0.05, 0.2, 0.3, 0.4, 0.5, 0.7], rng);
    filled(problem, [layers, rows, cols], budget, walls, rng)
}

/// `walls` is the chance that a cell is a wall.
fn filled(problem: &Problem, size: Size, budget: usize, walls: f64, rng: &mut Rng) -> Board {
    let cell = |_| match problem.legend.has_sums() {
        true => fenced([(); 2].map(|()| rng.f64() < walls + 0.2)),
        false if rng.f64() < walls => WALL,
        false => OPEN,
    };
    let mut board = Board::from_fn(size, budget, cell);
    if problem.question == Question::Keys {
        for (key, door) in KEYS.zip(DOORS) {
            let has_some = usize::from(rng.bool());
            let doors = between(0..=board.cell_count() / 8, rng);
            scatter(&mut board, door, has_some * doors, rng);
            scatter(
                &mut board,
                key,
                has_some * one_of(&[0, 1, 1, 1, 2], rng),
                rng,
            );
        }
    }
    // The start and the goal come last, so that no source covers them.
    for kind in problem.legend.markers().rev() {
        let count = match (kind, problem.question) {
            (SOURCE, Question::Keys) => one_of(&[1, 1, 1, 2, 3], rng),
            (SOURCE, Question::Tour) => between(0..=LONGEST_TOUR, rng),
            (SOURCE, question) if question != Question::Field => {
                one_of(&[0, 1, 1, 2, 2, 3, 5], rng)
            }
            _ => 1,
        };
        scatter(&mut board, kind, count, rng);
    }
    problem.tidied(board)
}

/// Puts a kind in so many random cells, some of which may be the same.
fn scatter(board: &mut Board, kind: CellKind, count: usize, rng: &mut Rng) {
    for _ in 0..count {
        let index = between(0..=board.cell_count() - 1, rng);
        board.cells[index] = kind;
    }
}

/// Draws 32 bits on every platform, so that a seed means the same everywhere.
pub fn between(range: RangeInclusive<usize>, rng: &mut Rng) -> usize {
    rng.u32(*range.start() as u32..=*range.end() as u32) as usize
}

fn up_to(most: usize, limit: &RangeInclusive<usize>, rng: &mut Rng) -> usize {
    let (least, greatest) = (*limit.start(), *limit.end());
    between(least..=most.clamp(least, greatest), rng)
}

fn one_of<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[between(0..=choices.len() - 1, rng)]
}
