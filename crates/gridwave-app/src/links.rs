//! Links that outlive the state of their ends.

use gridwave::{Cell, Edit, Grid, Link};
use gridwave_formats::Result;

/// The edit that gives a cell back what it holds now.
pub fn restoring(grid: &Grid, cell: Cell) -> Edit {
    match grid.cost(cell) {
        Some(cost) if grid.has_costs() => Edit::Cost(cost),
        Some(_) => Edit::Open,
        None if grid.is_solid(cell) => Edit::Solid,
        None => Edit::Wall,
    }
}

/// Gives a copy of a map the links of the original, whose ends may have become walls since.
pub fn restore_links(grid: &mut Grid, links: &[Link]) -> Result<()> {
    let ends = links.iter().flat_map(|link| [link.from(), link.to()]);
    let walls = ends.filter(|&cell| !grid.is_open(cell));
    let walls = gridwave_formats::memory::collect(walls.map(|cell| (cell, restoring(grid, cell))))?;
    grid.edit(walls.iter().map(|&(cell, _)| (cell, Edit::Open)))?;
    let linked = links.iter().try_for_each(|&link| grid.link(link));
    grid.edit(walls)?;
    Ok(linked?)
}
