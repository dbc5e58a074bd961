//! What egress needs to know about a map as the drawing of a building.

use gridwave::{Cell, Grid};

use crate::error::bail;
use crate::{Group, Result, memory};

/// A building's floors, and what was done to its drawing.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// One for each layer of a building file, and none for any other map.
    pub floors: Vec<Floor>,
    /// The map as it was drawn, if any of its walls have been left out since.
    pub drawn: Option<Grid>,
    /// Each option that changed the walls, with its value.
    pub changes: Vec<(String, String)>,
    /// The groups that a building file lists.
    pub people: Vec<Group>,
}

/// A floor, which lies at the top left of its layer. The rest of that is padding.
#[derive(Clone, Debug)]
pub struct Floor {
    /// What its users call it.
    pub name: String,
    /// The rows of its own map.
    pub rows: usize,
    /// The columns of its own map.
    pub cols: usize,
}

impl Plan {
    /// The plan of a map that was not read from a file.
    pub const BLANK: &Plan = &Plan {
        floors: Vec::new(),
        drawn: None,
        changes: Vec::new(),
        people: Vec::new(),
    };

    /// Whether the map comes from a building file.
    pub fn is_building(&self) -> bool {
        !self.floors.is_empty()
    }

    /// Removes the walls that are thinner than `width`, and records the change.
    pub fn drop_thin_walls(&mut self, grid: &mut Grid, width: f64) -> Result<()> {
        let thick = grid.with_min_wall(width)?;
        if thick.open_count() > grid.open_count() && !has_ground_of_cost_1(grid) {
            bail!(
                Option,
                "`min_wall` gives erased walls a cost of 1, which no cell of this cost map has; open them with `open` PLACE=COST"
            );
        }
        self.drawn.get_or_insert(std::mem::replace(grid, thick));
        self.changes.push(("min_wall".into(), width.to_string()));
        Ok(())
    }

    /// The cells where the search for the outside starts: the edge of the map, or of each floor's own drawing.
    pub fn edge(&self, grid: &Grid) -> Result<Vec<Cell>> {
        let mut edge = memory::border(grid)?;
        for (top, floor) in (0..).step_by(grid.layer_rows()).zip(&self.floors) {
            let bottom = (0..floor.cols).map(|col| (top + floor.rows - 1, col));
            let right = (0..floor.rows).map(|row| (top + row, floor.cols - 1));
            (bottom.chain(right)).try_for_each(|cell| memory::push(&mut edge, cell))?;
        }
        Ok(edge)
    }
}

/// Whether any cell costs 1. An opened wall gets that cost, which would be a guess on a map where nothing else has it.
pub(crate) fn has_ground_of_cost_1(grid: &Grid) -> bool {
    let mut cells = (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
    !grid.has_costs() || cells.any(|cell| grid.cost(cell) == Some(1.0))
}
