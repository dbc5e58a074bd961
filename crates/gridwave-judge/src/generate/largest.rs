//! The largest boards that the limits allow, each aimed at one weakness.

use fastrand::Rng;

use super::random::between;
use crate::board::{CellKind, DOORS, GOAL, KEYS, OPEN, SOURCE, START, Size, WALL, fenced};
use crate::problem::LONGEST_TOUR;
use crate::{Board, Problem, Question, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// The widest wave, and the most routes that tie.
    Open,
    /// One corridor through the whole map: the deepest recursion, and answers past 16 bits.
    Serpentine,
    /// Many cells are reached again with another budget.
    Noise,
    /// The same with the far end walled off, so that no search ends early.
    Sealed,
    /// The longest queue: the far half is full of sources.
    Crowded,
    /// The most regions, and the most walls beside them.
    Checkerboard,
    /// The least rows, or the least columns, for arrays whose sides are swapped.
    Wide,
    Tall,
}

pub const PATTERNS: [Pattern; 8] = {
    use Pattern::*;
    [
        Open,
        Serpentine,
        Noise,
        Sealed,
        Crowded,
        Checkerboard,
        Wide,
        Tall,
    ]
};

pub fn board(problem: &Problem, pattern: Pattern, rng: &mut Rng) -> Result<Board> {
    let board = draw(problem, pattern, rng);
    if problem.allows(&board)? {
        return Ok(board);
    }
    // A maze must have a route. New random walls give one within a few tries.
    self::board(problem, Pattern::Noise, rng)
}

fn draw(problem: &Problem, pattern: Pattern, rng: &mut Rng) -> Board {
    let limits = &problem.limits;
    // Without a frame, a walker would step off the map at once.
    let frame = 2 * usize::from(problem.question == Question::Fire);
    let (least, most) = (*limits.sides.start(), limits.sides.end() - frame);
    let size = match pattern {
        Pattern::Wide => [*limits.layers.start(), least, most],
        Pattern::Tall => [*limits.layers.start(), most, least],
        _ => [*limits.layers.end(), most, most],
    };
    let budget = *limits.budget.end();
    let mut board = Board::from_fn(size, budget, |position| {
        match is_wall(pattern, size, budget, position, rng) {
            true => WALL,
            false => OPEN,
        }
    });
    match problem.question {
        Question::Rooms => board = outlined(&board),
        Question::Keys | Question::Tour => {
            place_errands(problem.question, pattern, &mut board, rng)
        }
        _ => place_markers(problem, pattern, &mut board),
    }
    let board = problem.tidied(board);
    if frame > 0 { framed(&board) } else { board }
}

fn is_wall(pattern: Pattern, size: Size, budget: usize, position: Size, rng: &mut Rng) -> bool {
    /// No random wall is this close to the start or the goal, so that they are seldom walled in.
    const CLEARING: usize = 6;
    let from_first: usize = position.iter().sum();
    let from_last = size.iter().sum::<usize>() - 3 - from_first;
    match pattern {
        Pattern::Open | Pattern::Crowded | Pattern::Wide | Pattern::Tall => false,
        Pattern::Serpentine => is_off_serpentine(size, position),
        Pattern::Noise => from_first.min(from_last) > CLEARING && rng.f64() < 0.3,
        // The seal is too thick for every break, and for a jump.
        Pattern::Sealed if from_last <= budget + 3 => from_last > 0,
        Pattern::Sealed => from_first > CLEARING && rng.f64() < 0.1,
        Pattern::Checkerboard => from_first % 2 == 1,
    }
}

/// Every other row is a wall with a gap at one end, and every other layer one with a gap in a corner.
fn is_off_serpentine([layers, rows, cols]: Size, [layer, row, col]: Size) -> bool {
    let is_divider = |index: usize, count: usize| index % 2 == 1 && index + 1 < count;
    let gap = |divider: usize, count: usize| if divider % 4 == 1 { count - 1 } else { 0 };
    if is_divider(layer, layers) {
        return (row, col) != (gap(layer, rows), gap(layer, cols));
    }
    is_divider(row, rows) && col != gap(row, cols)
}

/// A source goes in the first cell, the start beside it, and the goal in the last cell.
fn place_markers(problem: &Problem, pattern: Pattern, board: &mut Board) {
    let count = board.cell_count();
    let has_source = problem.legend.byte(SOURCE).is_some();
    if pattern == Pattern::Crowded && has_source && problem.question != Question::Field {
        board.cells[count / 2..].fill(SOURCE);
    }
    for kind in problem.legend.markers() {
        let index = match kind {
            START => usize::from(has_source),
            GOAL => count - 1,
            _ => 0,
        };
        board.cells[index] = kind;
    }
}

/// The start goes in the first cell and a source in the last. Keys or more sources lie anywhere, and each kind of door
/// bars the way to the last cell. A crowded board has keys all over it.
fn place_errands(question: Question, pattern: Pattern, board: &mut Board, rng: &mut Rng) {
    let (last, [_, rows, cols]) = (board.cell_count() - 1, board.size);
    let mut errands = vec![SOURCE; LONGEST_TOUR - 1];
    if question == Question::Keys {
        errands = Vec::from_iter(KEYS).repeat(if pattern == Pattern::Crowded { 50 } else { 1 });
        for index in 0..last {
            let (row, col) = board.cell(index);
            if let Some(door) = DOORS
                .clone()
                .nth(rows + cols - 3 - row - col)
                .filter(|_| board.cells[index] == OPEN)
            {
                board.cells[index] = door;
            }
        }
    }
    (board.cells[0], board.cells[last]) = (START, SOURCE);
    let mut open = Vec::from_iter((0..last).filter(|&index| board.cells[index] == OPEN));
    for kind in errands.into_iter().take(open.len()) {
        board.cells[open.swap_remove(between(0..=open.len() - 1, rng))] = kind;
    }
}

/// The board with a thin wall wherever wall meets open ground, and round its last cell.
fn outlined(board: &Board) -> Board {
    let last = board.cell_count() - 1;
    Board::from_fn(board.size, board.budget, |position| {
        let index = board.index_at(position);
        let differs = |next| next == last || board.cells.get(next) != Some(&board.cells[index]);
        fenced([index + 1, index + board.cols()].map(differs))
    })
}

/// The board within four walls, which have one door, below its last cell.
fn framed(board: &Board) -> Board {
    let [_, rows, cols] = board.size;
    let kind = |[_, row, col]: Size| -> CellKind {
        if (1..=rows).contains(&row) && (1..=cols).contains(&col) {
            board.cells[board.index((row - 1, col - 1))]
        } else if (row, col) == (rows + 1, cols) {
            OPEN
        } else {
            WALL
        }
    };
    Board::from_fn([1, rows + 2, cols + 2], board.budget, kind)
}
