//! Every board of a few cells, the smallest first.

use crate::board::{OPEN, WALL};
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
    let of_count = |count| {
        sizes
            .iter()
            .copied()
            .filter(move |size| cells(size) == count)
    };
    let sizes: Vec<_> = (1..=MOST_CELLS).flat_map(of_count).collect();
    let markers = problem.legend.markers().map(|(kind, _)| kind);
    let kinds: Vec<_> = [OPEN, WALL].into_iter().chain(markers).collect();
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
    all.filter_map(|board| {
        problem
            .allows(&board)
            .map(|is_allowed| is_allowed.then_some(board))
            .transpose()
    })
}
