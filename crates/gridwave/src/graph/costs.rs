//! The cost of each cell, stored so that a kernel can read any tile in one piece.

use super::cheap::LeastCosts;
use super::{Bits, Layout, SIDE, TileCell, ones};
use crate::error::short;
use crate::memory::Aligned;
use crate::{Cell, Error, ErrorKind, Result};

pub(crate) type CostTile = [[f64; SIDE]; SIDE];

pub(super) const BROKEN_WALL_COST: f64 = 1.0;

const TILE: usize = SIDE * SIDE;

/// Where each tile starts. The tiles of a thin map are mostly off it, where any finite cost will
/// do, so they overlap there.
#[derive(Clone, Copy, Debug)]
struct Packing {
    /// Tiles whose numbers differ only in this many low bits lie side by side, `width` columns apart.
    shift: u32,
    width: usize,
    /// Each such group starts this many cells after the one before.
    pitch: usize,
}

impl Packing {
    fn of(Layout { rows, cols, .. }: Layout) -> Self {
        let width = cols.next_power_of_two();
        let (shift, pitch) = match (rows, cols) {
            (..SIDE, SIDE..) => (0, rows * SIDE),
            // Every second tile of a narrow map is a spare one, and shares the place of a real one.
            (SIDE.., ..SIDE) => (1 + (SIDE / width).ilog2(), TILE),
            _ => (0, TILE),
        };
        Self {
            shift,
            width,
            pitch,
        }
    }

    #[inline(always)]
    fn start(self, tile: usize) -> usize {
        let group = tile >> self.shift;
        group * self.pitch + (tile - (group << self.shift)) / 2 * self.width
    }
}

#[derive(Debug)]
pub(crate) struct Costs {
    /// These are finite everywhere, in walls too.
    values: Aligned<CostTile>,
    packing: Packing,
    pub least: LeastCosts,
    /// No open cell costs more. Edits never lower this.
    pub greatest: f64,
}

impl Costs {
    /// Every cell is a wall so far.
    pub(super) fn new(layout: Layout) -> Result<Self> {
        let packing = Packing::of(layout);
        Ok(Self {
            values: Aligned::zeroed(packing.start(layout.tiles() - 1).div_ceil(TILE) + 1)?,
            packing,
            least: LeastCosts::new(layout)?,
            greatest: 0.0,
        })
    }

    /// Every cell costs 1.
    pub(super) fn ones(layout: Layout, walls: &[Bits]) -> Result<Self> {
        let mut costs = Self::new(layout)?;
        costs.values.fill([[1.0; SIDE]; SIDE]);
        costs.greatest = 1.0;
        for tile in (0..walls.len()).filter(|&tile| walls[tile] != [u16::MAX; SIDE]) {
            costs.least.lower(tile, 1.0);
        }
        Ok(costs)
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let (values, least) = (self.values.try_clone()?, self.least.try_clone()?);
        Ok(Self {
            values,
            least,
            ..*self
        })
    }

    #[inline(always)]
    fn cells(&self) -> &[f64] {
        self.values.as_flattened().as_flattened()
    }

    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &CostTile {
        let cells = &self.cells()[self.packing.start(tile)..][..TILE];
        cells.as_chunks().0.try_into().expect("a tile is square")
    }

    #[inline(always)]
    pub fn get(&self, at: TileCell) -> f64 {
        self.cells()[self.packing.start(at.tile) + at.row * SIDE + at.col]
    }

    /// Where a cell's cost lies unless tiles overlap, which will do for prefetching. The tile need not exist.
    #[inline(always)]
    pub fn address(&self, tile: usize, index: usize) -> *const f64 {
        (self.cells().as_ptr()).wrapping_add(tile.wrapping_mul(TILE).wrapping_add(index))
    }

    /// The costs of the open cells of a tile with these walls.
    pub fn open_in(&self, tile: usize, walls: &Bits) -> impl Iterator<Item = f64> {
        let lines = self.tile(tile).iter().zip(walls);
        lines.flat_map(|(line, walls)| ones((!walls).into()).map(|col| line[col]))
    }

    /// Sets the cost of an open cell of the map, or of a wall for `None`. `walls` are its tile's, after the edit.
    pub(super) fn set(&mut self, at: TileCell, cost: Option<f64>, walls: &Bits) {
        let index = self.packing.start(at.tile) + at.row * SIDE + at.col;
        let held = &mut self.values.as_flattened_mut().as_flattened_mut()[index];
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

    /// All tiles with their least costs, unless they overlap, so that whole rows can be written at once.
    pub(super) fn separate_tiles(&mut self) -> Option<(&mut [CostTile], &mut [f64])> {
        let are_apart = (self.packing.shift, self.packing.pitch) == (0, TILE);
        are_apart.then_some((&mut self.values[..], &mut self.least.by_tile[..]))
    }
}

pub(crate) fn check_cost(cell: Cell, cost: f64) -> Result<()> {
    if cost < 0.0 {
        let message = format!(
            "cell {cell:?} costs {}, but a cost must be 0 or more; make it a wall if it is one",
            short(cost)
        );
        return Err(Error::new(ErrorKind::Cost, message).at(cell));
    }
    Ok(())
}
