//! A square walker's escape, put as that of its top left cell.

use super::Escape;
use crate::Cell;
use crate::graph::Layout;

/// The cells from which the walker can step off the map, in row order.
pub(super) fn border(query: &Escape) -> impl Iterator<Item = Cell> + use<> {
    let (layout, side) = (
        query.settings.grid.terrain().layout,
        query.settings.options.side(),
    );
    let places = |cells: usize| cells.saturating_sub(side.unwrap_or(1) - 1).max(1);
    let (rows, cols) = (places(layout.rows), places(layout.cols));
    Layout {
        rows,
        cols,
        ..layout
    }
    .border()
}

/// Gives each cell the earliest of the times in the square that has it at the top left. What cells
/// get whose square leaves the map means nothing.
pub(super) fn spread_over_squares(times: &mut [f64], cols: usize, side: usize) {
    for (stride, side) in [(1, side.min(cols)), (cols, side.min(times.len() / cols))] {
        let mut covered = 1;
        while covered < side {
            let more = covered.min(side - covered);
            for at in 0..times.len() - more * stride {
                times[at] = times[at].min(times[at + more * stride]);
            }
            covered += more;
        }
    }
}
