//! The cost of each cell, stored so that a kernel can read any tile in one piece.

use super::{Layout, SIDE, TileCell};
use crate::error::short;
use crate::memory::Aligned;
use crate::{Cell, Error, ErrorKind, Result};

pub(crate) type CostTile = [[f64; SIDE]; SIDE];

pub(super) const BROKEN_WALL_COST: f64 = 1.0;

const TILE: usize = SIDE * SIDE;

/// Where each tile starts. The tiles of a thin map are mostly off it, where any finite cost will
/// do, so they overlap there.
#[derive(Clone, Copy, Debug)]
enum Packing {
    Apart,
    /// Each tile starts right after the `rows` real rows of the one before.
    Short {
        rows: usize,
        stride: usize,
    },
    /// As many tiles as fit lie side by side, each with `cols` real columns.
    Narrow {
        cols: usize,
    },
}

impl Packing {
    fn of(layout: Layout) -> Self {
        let Layout { rows, cols, stride } = layout;
        match (rows, cols) {
            (..SIDE, SIDE..) => Self::Short { rows, stride },
            (SIDE.., ..SIDE) => Self::Narrow { cols },
            _ => Self::Apart,
        }
    }

    #[inline(always)]
    fn start(self, tile: usize) -> usize {
        match self {
            Self::Apart => tile * TILE,
            Self::Short { rows, stride } => tile.saturating_sub(stride).min(stride) * rows * SIDE,
            Self::Narrow { cols } => {
                let (tile_row, abreast) = (tile / 2, SIDE / cols);
                tile_row / abreast * TILE + tile_row % abreast * cols
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Costs {
    /// These are finite everywhere, in walls too.
    values: Aligned<CostTile>,
    packing: Packing,
    /// Bounds on the open cells' costs. Edits only widen them.
    pub least: f64,
    pub greatest: f64,
}

impl Costs {
    /// Every cell is a wall so far.
    pub(super) fn new(layout: Layout) -> Result<Self> {
        let packing = Packing::of(layout);
        Ok(Self {
            values: Aligned::zeroed(packing.start(layout.tiles() - 1).div_ceil(TILE) + 1)?,
            packing,
            least: f64::INFINITY,
            greatest: 0.0,
        })
    }

    /// Every cell costs 1.
    pub(super) fn ones(layout: Layout) -> Result<Self> {
        let mut costs = Self::new(layout)?;
        costs.values.fill([[1.0; SIDE]; SIDE]);
        (costs.least, costs.greatest) = (1.0, 1.0);
        Ok(costs)
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let values = self.values.try_clone()?;
        Ok(Self { values, ..*self })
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

    /// Where a cell's cost lies, for prefetching. The tile need not exist.
    #[inline(always)]
    pub fn address(&self, tile: usize, index: usize) -> *const f64 {
        (self.cells().as_ptr()).wrapping_add(tile.wrapping_mul(TILE).wrapping_add(index))
    }

    /// Sets the cost of an open cell of the map, or of a wall for `None`.
    pub(super) fn set(&mut self, at: TileCell, cost: Option<f64>) {
        let index = self.packing.start(at.tile) + at.row * SIDE + at.col;
        // Adding 0 turns -0 into 0.
        self.values.as_flattened_mut().as_flattened_mut()[index] =
            cost.unwrap_or(BROKEN_WALL_COST) + 0.0;
        self.least = self.least.min(cost.unwrap_or(f64::INFINITY));
        self.greatest = self.greatest.max(cost.unwrap_or(0.0));
    }

    /// All tiles, unless they overlap, so that whole rows of them can be written at once.
    pub(super) fn separate_tiles(&mut self) -> Option<&mut [CostTile]> {
        matches!(self.packing, Packing::Apart).then_some(&mut self.values[..])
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
