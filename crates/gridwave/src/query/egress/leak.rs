//! Finding the gap through which the outside gets into a building, so that an error can point to it.
//!
//! A route is found from the map's edge to the place that should have been inside. The gap is the first narrow
//! point of that route after which it widens again.

use crate::memory::collect;
use crate::{Cell, Distance, Exit, Grid, Moves, Result};

/// A route has passed a gap once the free space around it is this many times that in the gap.
const WIDENING: f64 = 1.3;

/// The gap on the way from the edge to whichever of `cells` is farthest from it, and the gap's width.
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
    // Cells near walls are made costly, so the route keeps to the middle of each passage. The distance to the
    // nearest wall is then half the passage's width.
    let costs = collect(layout.all_cells().map(|cell| match shut.is_open(cell) {
        true => 1e-6 + 1.0 / room_at(cell).max(1e-3).powi(2),
        false => f64::INFINITY,
    }))?;
    let mut wall_averse = Grid::from_costs(layout.rows, layout.cols, &costs)?;
    if plan.is_stack() {
        wall_averse.set_layers(plan.layers())?;
    }
    let sources = edge.iter().copied().filter(|&cell| shut.is_open(cell));
    let query = Distance::new(&wall_averse).moves(Moves::FOUR);
    let field = query.sources(sources).run()?;
    // A cell beside a wall is costly to reach wherever it is. So in each group of `cells`, such as one side of
    // a door, only those in the middle are compared.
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
