//! A number for each cell, stored so that a kernel can read any tile in one piece.

use super::{Layout, SIDE, TileCell};
use crate::Result;
use crate::memory::Aligned;

pub(crate) type CostTile = [[f64; SIDE]; SIDE];

const TILE: usize = SIDE * SIDE;

/// Where each tile starts. The tiles of a thin map are mostly off it, where any finite number will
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
    fn of(layout: Layout) -> Self {
        let (rows, cols) = (layout.layer_rows(), layout.cols);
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

/// These are finite everywhere, in walls and off the map too.
#[derive(Debug)]
pub(crate) struct CellNumbers {
    values: Aligned<CostTile>,
    packing: Packing,
}

impl CellNumbers {
    pub fn zeroed(layout: Layout) -> Result<Self> {
        let packing = Packing::of(layout);
        let values = Aligned::zeroed(packing.start(layout.tiles() - 1).div_ceil(TILE) + 1)?;
        Ok(Self { values, packing })
    }

    pub fn set_row(&mut self, layout: Layout, row: usize, line: &[f64]) {
        let (tiles, row) = (layout.tiles_of_row(row), layout.row_in_tile(row));
        for (part, tile) in line.chunks(SIDE).zip(tiles) {
            self.starting_at(TileCell { tile, row, col: 0 })[..part.len()].copy_from_slice(part);
        }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let values = self.values.try_clone()?;
        Ok(Self { values, ..*self })
    }

    pub(super) fn fill(&mut self, value: f64) {
        self.values.fill([[value; SIDE]; SIDE]);
    }

    #[inline(always)]
    fn cells(&self) -> &[f64] {
        self.values.as_flattened().as_flattened()
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn tile(&self, tile: usize) -> &CostTile {
        let cells = &self.cells()[self.packing.start(tile)..][..TILE];
        cells.as_chunks().0.try_into().expect("a tile is square")
    }

    #[inline(always)]
    pub fn get(&self, at: TileCell) -> f64 {
        self.cells()[self.packing.start(at.tile) + at.row * SIDE + at.col]
    }

    /// A cell's number, and all that are stored after it.
    #[inline(always)]
    pub(super) fn starting_at(&mut self, at: TileCell) -> &mut [f64] {
        let index = self.packing.start(at.tile) + at.row * SIDE + at.col;
        &mut self.values.as_flattened_mut().as_flattened_mut()[index..]
    }

    /// Where a cell's number lies unless tiles overlap, which will do for prefetching. The tile need not exist.
    #[inline(always)]
    pub fn address(&self, tile: usize, index: usize) -> *const f64 {
        (self.cells().as_ptr()).wrapping_add(tile.wrapping_mul(TILE).wrapping_add(index))
    }

    /// All tiles, unless they overlap, so that whole rows can be written at once.
    pub(super) fn separate_tiles(&mut self) -> Option<&mut [CostTile]> {
        let are_apart = (self.packing.shift, self.packing.pitch) == (0, TILE);
        are_apart.then_some(&mut self.values[..])
    }
}
