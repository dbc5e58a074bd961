//! Every board of a few cells, the smallest first.

use crate::board::{DOORS, FENCED, KEYS, OPEN, WALL};
use crate::{Board, Problem, Result};

const MOST_CELLS: usize = 8;

pub fn boards(problem: &Problem) -> impl Iterator<Item = Result<Board>> {
    let limits = &problem.limits;
    let sides = move || limits.sides.clone().take_while(|&side| side <= MOST_CELLS);
    let mut sizes = Vec::new();
    for layers in limits.layers.clone().take(2) {
        sizes.extend(sides().flat_map(|rows| sides().map(move |cols| [layers, rows, cols])));
    }
    let cells = |size: &[usize; 3]| size.iter().product::<usize>();
    sizes.retain(|size| cells(size) <= MOST_CELLS);
    sizes.sort_by_key(cells);
    let (legend, mut kinds) = (&problem.legend, vec![OPEN]);
    match legend.has_sums() {
        true => kinds.extend(FENCED),
        false => kinds.push(WALL),
    }
    let first_lock = legend
        .locks()
        .filter(|kind| [KEYS.start, DOORS.start].contains(kind));
    kinds.extend(legend.markers().chain(first_lock));
    let budget = 1.clamp(*limits.budget.start(), *limits.budget.end());
    let all = sizes.into_iter().flat_map(move |size| {
        let kinds = kinds.clone();
        // The digits of each number are the cells of a board.
        (0..kinds.len().pow(cells(&size) as u32)).map(move |mut number| {
            Board::from_fn(size, budget, |_| {
                let digit = number % kinds.len();
                number /= kinds.len();
                kinds[digit]
            })
        })
    });
    let keep = |board| Ok(problem.allows(&board)?.then_some(board));
    let tidy = all.filter(|board| problem.tidied(board.clone()) == *board);
    tidy.map(keep).filter_map(Result::transpose)
}
