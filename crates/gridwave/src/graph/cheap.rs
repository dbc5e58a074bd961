//! The least cost in each part of a map, kept exact under edits. The heuristic is built on it. It is kept by tile so
//! that one cheap cell need not weaken the heuristic everywhere.

use std::sync::OnceLock;

use super::Layout;
use crate::Result;
use crate::memory::{copied, filled};
use crate::number::Number;

/// Up to this many tiles may be set apart as cheaper than the rest.
const MOST_CHEAP_TILES: usize = 16;

/// The few tiles with cells that cost less than `usual`, which all other open cells cost at least.
#[derive(Clone, Debug)]
pub(crate) struct CheapTiles {
    pub tiles: Vec<usize>,
    pub usual: f64,
}

#[derive(Debug)]
pub(crate) struct LeastCosts {
    /// These are +∞ where no cell is open.
    pub(super) by_tile: Vec<f64>,
    by_tile_row: Vec<f64>,
    pub overall: f64,
    stride: usize,
    cheap: OnceLock<CheapTiles>,
}

fn least(costs: &[f64]) -> f64 {
    (costs.iter()).fold(f64::INFINITY, |least, cost| cost.at_most(least))
}

impl LeastCosts {
    pub(super) fn new(layout: Layout) -> Result<Self> {
        Ok(Self {
            by_tile: filled(layout.tiles(), f64::INFINITY)?,
            by_tile_row: filled(layout.tile_rows() + 3, f64::INFINITY)?,
            overall: f64::INFINITY,
            stride: layout.stride,
            cheap: OnceLock::new(),
        })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            by_tile: copied(&self.by_tile)?,
            by_tile_row: copied(&self.by_tile_row)?,
            cheap: OnceLock::new(),
            ..*self
        })
    }

    /// Notes that a cell of a tile is open at this cost.
    pub(super) fn lower(&mut self, tile: usize, cost: f64) {
        self.by_tile[tile] = self.by_tile[tile].min(cost);
        self.lower_row_of(tile, cost);
    }

    /// Notes that a cell is open at this cost, in some tile of the same row, whose own least is right.
    pub(super) fn lower_row_of(&mut self, tile: usize, cost: f64) {
        let row = &mut self.by_tile_row[tile / self.stride];
        (*row, self.overall) = (row.min(cost), self.overall.min(cost));
        self.cheap.take();
    }

    /// Notes that a tile's least cost has risen.
    pub(super) fn raise(&mut self, tile: usize, cost: f64) {
        let row = tile / self.stride;
        let before = std::mem::replace(&mut self.by_tile[tile], cost);
        debug_assert!(before <= cost);
        // Mostly another part is as cheap, and the search for it ends at once.
        let renewed = |parts: &[f64]| match parts.contains(&before) {
            true => before,
            false => least(parts),
        };
        if self.by_tile_row[row] == before {
            self.by_tile_row[row] = renewed(&self.by_tile[row * self.stride..][..self.stride]);
        }
        if self.overall == before {
            self.overall = renewed(&self.by_tile_row);
        }
        self.cheap.take();
    }

    /// This is +∞ if no cell of the tile is open.
    #[inline(always)]
    pub fn in_tile(&self, tile: usize) -> f64 {
        self.by_tile[tile]
    }

    pub fn cheap_tiles(&self) -> &CheapTiles {
        // Never waiting for another thread keeps this safe in a forked child.
        if self.cheap.get().is_none() {
            let _ = self.cheap.set(self.find_cheap_tiles());
        }
        self.cheap.wait()
    }

    fn find_cheap_tiles(&self) -> CheapTiles {
        let mut lowest = [(f64::INFINITY, 0); MOST_CHEAP_TILES + 1];
        let rows = self.by_tile.chunks(self.stride).zip(&self.by_tile_row);
        for (first, (tiles, &row_least)) in (0..).step_by(self.stride).zip(rows) {
            if row_least >= lowest[MOST_CHEAP_TILES].0 {
                continue;
            }
            for (tile, &cost) in (first..).zip(tiles) {
                if cost < lowest[MOST_CHEAP_TILES].0 {
                    let place = lowest.partition_point(|other| other.0 <= cost);
                    lowest[place..].rotate_right(1);
                    lowest[place] = (cost, tile);
                }
            }
        }
        let costs = lowest.iter().map(|lowest| lowest.0);
        let usual = costs.rev().find(|cost| cost.is_finite()).unwrap_or(0.0);
        let cheaper = lowest.iter().take_while(|lowest| lowest.0 < usual);
        CheapTiles {
            tiles: cheaper.map(|lowest| lowest.1).collect(),
            usual,
        }
    }
}
