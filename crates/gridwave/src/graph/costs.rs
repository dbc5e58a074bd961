//! The cost of each cell, with bounds on them.

use super::cheap::LeastCosts;
use super::{Bits, CellNumbers, Layout, SIDE, TileCell, ones};
use crate::error::short;
use crate::number::Number;
use crate::{Cell, Error, ErrorKind, Result};

pub(super) const BROKEN_WALL_COST: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct Costs {
    pub cells: CellNumbers,
    pub least: LeastCosts,
    /// No open cell costs more. Edits never lower this.
    pub greatest: f64,
}

impl Costs {
    /// Every cell is a wall so far.
    pub(super) fn new(layout: Layout) -> Result<Self> {
        Ok(Self {
            cells: CellNumbers::zeroed(layout)?,
            least: LeastCosts::new(layout)?,
            greatest: 0.0,
        })
    }

    /// Every cell costs 1.
    pub(super) fn ones(layout: Layout, walls: &[Bits]) -> Result<Self> {
        let mut costs = Self::new(layout)?;
        costs.cells.fill(1.0);
        costs.greatest = 1.0;
        for tile in (0..walls.len()).filter(|&tile| walls[tile] != [u16::MAX; SIDE]) {
            costs.least.lower(tile, 1.0);
        }
        Ok(costs)
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let (cells, least) = (self.cells.try_clone()?, self.least.try_clone()?);
        Ok(Self {
            cells,
            least,
            ..*self
        })
    }

    /// The costs of the open cells of a tile with these walls.
    fn open_in(&self, tile: usize, walls: &Bits) -> impl Iterator<Item = f64> {
        let lines = self.cells.tile(tile).iter().zip(walls);
        lines.flat_map(|(line, walls)| ones((!walls).into()).map(|col| line[col]))
    }

    /// By how much the open cells of a tile cost less than `usual`, in all.
    pub fn savings_in(&self, tile: usize, walls: &Bits, usual: f64) -> f64 {
        // A sum for each column lets the compiler use vectors.
        let mut sums = [0.0; SIDE];
        for (line, &walls) in self.cells.tile(tile).iter().zip(walls) {
            let add = |col: usize| sums[col % SIDE] += (usual - line[col % SIDE]).at_least(0.0);
            match walls {
                0 => (0..SIDE).for_each(add),
                _ => ones((!walls).into()).for_each(add),
            }
        }
        sums.iter().sum()
    }

    /// Sets the cost of an open cell of the map, or of a wall for `None`. `walls` are its tile's, after the edit.
    pub(super) fn set(&mut self, at: TileCell, cost: Option<f64>, walls: &Bits) {
        let held = &mut self.cells.starting_at(at)[0];
        // Adding 0 turns -0 into 0.
        let before = std::mem::replace(held, cost.unwrap_or(BROKEN_WALL_COST) + 0.0);
        let least = self.least.by_tile[at.tile];
        self.greatest = self.greatest.max(cost.unwrap_or(0.0));
        if let Some(cost) = cost.filter(|&cost| cost <= least) {
            self.least.lower(at.tile, cost + 0.0);
        } else if before == least && !self.open_in(at.tile, walls).any(|cost| cost == least) {
            let risen = self.open_in(at.tile, walls).fold(f64::INFINITY, f64::min);
            self.least.raise(at.tile, risen);
        }
    }
}

pub(crate) fn check_cost(layout: &Layout, cell: Cell, cost: f64) -> Result<()> {
    if cost < 0.0 {
        let message = format!(
            "cell {} costs {}, but a cost must be 0 or more; make it a wall if it is one",
            layout.name(cell),
            short(cost)
        );
        return Err(layout.blame(cell, Error::new(ErrorKind::Cost, message)));
    }
    Ok(())
}
