//! Finding the gap through which the outside gets into a building.

use crate::memory::zeroed;
use crate::{Cell, Distance, Exit, Grid, Moves, Result};

/// A way has passed a gap once it is this many times as wide again.
const WIDENING: f64 = 1.3;

/// The gap on the way from the edge to the deepest of `cells`, and its width.
///
/// `shut` is the plan with walls in its exits and no links. All of `cells` are outside on it.
pub(super) fn find_leak(
    plan: &Grid,
    shut: &Grid,
    edge: &[Cell],
    cells: &[Cell],
) -> Result<(Cell, f64)> {
    let (layout, side) = (plan.terrain().layout, plan.cell_size().0);
    let room = plan.with_moves(None).wall_distance()?;
    let room_at = |cell| room[layout.index(cell)] / side;
    // A way that shuns walls keeps to the middle, where the room around it is half the width.
    let mut costs = zeroed(layout.cells())?;
    for (cell, cost) in layout.all_cells().zip(&mut costs) {
        *cost = match shut.is_open(cell) {
            true => 1e-6 + 1.0 / room_at(cell).max(1e-3).powi(2),
            false => f64::INFINITY,
        };
    }
    let mut shunning = Grid::from_costs(layout.rows, layout.cols, &costs)?;
    if plan.is_stack() {
        shunning.set_layers(plan.layers())?;
    }
    let sources = edge.iter().copied().filter(|&cell| shut.is_open(cell));
    let query = Distance::new(&shunning).moves(Moves::FOUR);
    let field = query.sources(sources).run()?;
    // Beside a wall every cell is dear to reach, so depth is compared in the middle of each side of a door.
    let sides = shut.group_exits(cells)?;
    let middles = sides.iter().map(Exit::cells).flat_map(|side| {
        let widest = side.iter().fold(0.0, |most, &cell| room_at(cell).max(most));
        (side.iter().copied()).filter(move |&cell| room_at(cell) * WIDENING >= widest)
    });
    let depth = |&cell: &Cell| field.get(cell).unwrap_or(0.0);
    let deepest = middles
        .max_by(|a, b| depth(a).total_cmp(&depth(b)))
        .unwrap_or(cells[0]);

    let way = field.route_from(deepest)?;
    let mut inward = way.iter().flat_map(|way| way.cells()).rev().copied();
    let mut gap = inward.next().unwrap_or(deepest);
    for cell in inward {
        if room_at(cell) > WIDENING * room_at(gap) + 1.0 {
            break;
        } else if room_at(cell) < room_at(gap) {
            gap = cell;
        }
    }
    Ok((gap, (2.0 * room_at(gap) - 1.0).max(1.0) * side))
}
