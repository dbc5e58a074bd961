//! The route to a near goal that no wall is in the way of, which takes no search.

use super::point;
use crate::Cell;
use crate::graph::{OFFSETS, Stencil, WallLines, shifted};

/// Farther than this, scanning is quicker than looking at each cell.
const MOST_MOVES: usize = 32;

/// The two legs of a route that is as short as on a map without walls, each as an index of [`OFFSETS`] and a number of
/// moves. Only the two routes that turn once are tried.
#[inline]
pub(super) fn clear_legs(
    lines: &WallLines,
    stencil: Stencil,
    start: Cell,
    goal: Cell,
) -> Option<[(usize, usize); 2]> {
    let (rows, cols) = (start.0.abs_diff(goal.0), start.1.abs_diff(goal.1));
    let (is_down, is_right) = (usize::from(goal.0 > start.0), usize::from(goal.1 > start.1));
    let (upright, level) = (3 * is_down, 1 + is_right);
    let [one, other] = match stencil.has_diagonals() {
        _ if rows.max(cols) > MOST_MOVES => return None,
        true => [
            (4 + 2 * is_down + is_right, rows.min(cols)),
            (
                if rows > cols { upright } else { level },
                rows.abs_diff(cols),
            ),
        ],
        false => [(upright, rows), (level, cols)],
    };
    let is_clear = |legs: &[(usize, usize); 2]| {
        let mut here = start;
        legs.iter().all(|&(way, moves)| {
            (0..moves).all(|_| {
                let ways = stencil.open_moves(lines.walls_around(point(here)));
                here = shifted(here, OFFSETS[way]);
                ways >> way & 1 != 0
            })
        })
    };
    [[one, other], [other, one]].into_iter().find(is_clear)
}

/// The cells of such a route.
#[inline]
pub(super) fn cells_along(legs: [(usize, usize); 2], mut here: Cell) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(1 + legs[0].1 + legs[1].1);
    cells.push(here);
    for (way, moves) in legs {
        cells.extend((0..moves).map(|_| {
            here = shifted(here, OFFSETS[way]);
            here
        }));
    }
    cells
}
