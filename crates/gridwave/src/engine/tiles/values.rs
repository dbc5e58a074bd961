//! A value for each cell, stored by tile. A tile costs nothing until a wave touches it.

use bytemuck::Zeroable;

use super::band::TileState;
use super::{Band, BandState, Halt, TileLane};
use crate::engine::kernel::Block;
use crate::graph::Layout;
use crate::memory::{Aligned, HUGE_PAGE, zeroed};
use crate::{Cell, Result};

/// How much a thread keeps between queries, for each lane type.
const MOST_SPARE_BYTES: usize = 256 << 20;
const MOST_SPARE_WAVES: usize = 3;

/// The memory behind a wave. Between queries every tile's state is zero.
#[derive(Default)]
pub(crate) struct Scratch<T: TileLane> {
    pub(super) blocks: Aligned<Block<T>>,
    pub(super) tiles: Vec<TileState>,
    state: BandState<T>,
    /// Which pages of `blocks` have ever been written. Only those take up memory.
    resident: Vec<bool>,
}

impl<T: TileLane> Scratch<T> {
    fn new(tiles: usize) -> Result<Self> {
        Ok(Self {
            blocks: Aligned::zeroed(tiles)?,
            tiles: zeroed(tiles)?,
            state: BandState::default(),
            resident: zeroed((tiles * size_of::<Block<T>>()).div_ceil(HUGE_PAGE))?,
        })
    }

    /// This takes time for the touched tiles only.
    fn reset(&mut self) {
        for &tile in &self.state.touched {
            self.tiles[tile as usize] = TileState::zeroed();
            self.resident[tile as usize * size_of::<Block<T>>() / HUGE_PAGE] = true;
        }
        self.state.clear();
    }

    fn bytes(&self) -> usize {
        self.resident.iter().filter(|&&page| page).count() * HUGE_PAGE
            + self.state.history.capacity_bytes()
    }
}

pub(crate) struct TileValues<T: TileLane> {
    pub layout: Layout,
    pub(super) scratch: Scratch<T>,
    /// A wave that failed may have touched tiles that it could not list.
    is_reusable: bool,
}

impl<T: TileLane> TileValues<T> {
    /// No cell is reached yet.
    pub fn new(layout: Layout) -> Result<Self> {
        let tiles = layout.tiles();
        let spare = T::spare().try_with(|spare| {
            let mut spare = spare.borrow_mut();
            spare.retain(|scratch| scratch.tiles.len() >= tiles);
            spare.pop()
        });
        let scratch = match spare {
            Ok(Some(scratch)) => scratch,
            _ => Scratch::new(tiles)?,
        };
        Ok(Self {
            layout,
            scratch,
            is_reusable: true,
        })
    }

    /// `None` if no cell of the tile is reached.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn block(&self, tile: usize) -> Option<&Block<T>> {
        let is_touched = self.scratch.tiles[tile].is_touched();
        is_touched.then(|| &self.scratch.blocks[tile])
    }

    /// +∞ if the cell is not reached. It may lie just off the map.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn get(&self, cell: Cell) -> f64 {
        let at = self.layout.tile_cell(cell);
        self.block(at.tile)
            .map_or(f64::INFINITY, |block| block[at.row][at.col].widened())
    }

    /// The tiles that the wave has touched, with their values.
    pub fn touched(&self) -> impl Iterator<Item = (usize, &Block<T>)> {
        let tiles = self.state().touched.iter();
        tiles.map(|&tile| (tile as usize, &self.scratch.blocks[tile as usize]))
    }

    pub fn state(&self) -> &BandState<T> {
        &self.scratch.state
    }

    pub fn state_mut(&mut self) -> &mut BandState<T> {
        &mut self.scratch.state
    }

    /// Takes the reason why the wave has halted, if it has.
    pub fn take_halt(&mut self) -> Option<Halt> {
        let halt = self.scratch.state.halt.take();
        self.is_reusable &= !matches!(halt, Some(Halt::Failed(_)));
        halt
    }

    /// The whole map as one band.
    pub fn band(&mut self) -> Band<'_, T> {
        Band {
            first: 0,
            blocks: &mut self.scratch.blocks,
            tiles: &mut self.scratch.tiles,
            state: &mut self.scratch.state,
        }
    }

    /// Goes back to the last checkpoint.
    pub fn undo(&mut self) {
        self.scratch.state.history.undo(&mut self.scratch.blocks);
    }
}

impl<T: TileLane> Drop for TileValues<T> {
    fn drop(&mut self) {
        self.take_halt();
        if !self.is_reusable || std::thread::panicking() {
            return;
        }
        // While a thread is ending, there is nobody to keep the scratch space for.
        let _ = T::spare().try_with(|spare| {
            let (mut spare, mut scratch) = (spare.borrow_mut(), std::mem::take(&mut self.scratch));
            scratch.reset();
            let bytes = scratch.bytes() + spare.iter().map(Scratch::bytes).sum::<usize>();
            if spare.len() < MOST_SPARE_WAVES && bytes <= MOST_SPARE_BYTES {
                spare.push(scratch);
            }
        });
    }
}
