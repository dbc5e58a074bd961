//! A value for each cell, stored by tile. A tile costs nothing until a wave touches it.

use bytemuck::Zeroable;

use super::Lane;
use super::band::{Band, Ledger, Mark};
use super::lane::Block;
use crate::layout::Layout;
use crate::memory::{Aligned, HUGE_PAGE, zeroed};
use crate::{Cell, Result};

/// How much a thread keeps between queries, for each lane type.
const MOST_SPARE_BYTES: usize = 256 << 20;
const MOST_SPARE_SHEETS: usize = 3;

/// The memory behind a sheet. Between queries every mark is zero.
pub(crate) struct Storage<T: Lane> {
    pub(super) blocks: Aligned<Block<T>>,
    pub(super) marks: Vec<Mark>,
    pub(super) ledger: Ledger<T>,
    /// Which pages of `blocks` have ever been written. Only those take up memory.
    resident: Vec<bool>,
}

impl<T: Lane> Storage<T> {
    fn new(tiles: usize) -> Result<Self> {
        let (blocks, marks) = (Aligned::zeroed(tiles)?, zeroed(tiles)?);
        let resident = zeroed((tiles * size_of::<Block<T>>()).div_ceil(HUGE_PAGE))?;
        Ok(Self {
            blocks,
            marks,
            ledger: Ledger::default(),
            resident,
        })
    }

    fn placeholder() -> Self {
        Self {
            blocks: Aligned::default(),
            marks: Vec::new(),
            ledger: Ledger::default(),
            resident: Vec::new(),
        }
    }

    /// Takes time for the touched tiles only.
    fn reset(&mut self) {
        for &tile in &self.ledger.touched {
            self.marks[tile as usize] = Mark::zeroed();
            self.resident[tile as usize * size_of::<Block<T>>() / HUGE_PAGE] = true;
        }
        self.ledger.clear();
    }

    fn bytes(&self) -> usize {
        self.resident.iter().filter(|&&page| page).count() * HUGE_PAGE
            + self.ledger.history.capacity_bytes()
    }
}

pub(crate) struct Sheet<T: Lane> {
    pub layout: Layout,
    pub(super) storage: Storage<T>,
}

impl<T: Lane> Sheet<T> {
    /// No cell is reached yet.
    pub fn new(layout: Layout) -> Result<Self> {
        let tiles = layout.tiles();
        let spare = T::spare_storage().try_with(|spare| {
            let mut spare = spare.borrow_mut();
            spare.retain(|storage| storage.marks.len() >= tiles);
            spare.pop()
        });
        let storage = match spare {
            Ok(Some(storage)) => storage,
            _ => Storage::new(tiles)?,
        };
        Ok(Self { layout, storage })
    }

    /// `None` if no cell of the tile is reached.
    #[inline(always)]
    pub(super) fn block(&self, tile: usize) -> Option<&Block<T>> {
        self.storage.marks[tile]
            .is_touched()
            .then(|| &self.storage.blocks[tile])
    }

    /// +∞ if the cell is not reached. It may lie just off the map.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> f64 {
        let spot = self.layout.spot(cell);
        self.block(spot.tile)
            .map_or(f64::INFINITY, |block| block[spot.row][spot.col].widened())
    }

    /// The tiles that the wave has touched, with their values.
    pub(super) fn touched(&self) -> impl Iterator<Item = (usize, &Block<T>)> {
        self.storage
            .ledger
            .touched
            .iter()
            .map(|&tile| (tile as usize, &self.storage.blocks[tile as usize]))
    }

    /// The whole sheet as one band.
    pub(super) fn band(&mut self) -> Band<'_, T> {
        let Storage {
            blocks,
            marks,
            ledger,
            ..
        } = &mut self.storage;
        Band {
            first: 0,
            blocks,
            marks,
            ledger,
        }
    }
}

impl<T: Lane> Drop for Sheet<T> {
    fn drop(&mut self) {
        let mut storage = std::mem::replace(&mut self.storage, Storage::placeholder());
        if std::thread::panicking() {
            return;
        }
        // While a thread is ending, there is nobody to keep the storage for.
        let _ = T::spare_storage().try_with(|spare| {
            let mut spare = spare.borrow_mut();
            storage.reset();
            let bytes = storage.bytes() + spare.iter().map(Storage::bytes).sum::<usize>();
            if spare.len() < MOST_SPARE_SHEETS && bytes <= MOST_SPARE_BYTES {
                spare.push(storage);
            }
        });
    }
}

pub(crate) fn release_scratch() {
    u16::spare_storage().take();
    f64::spare_storage().take();
    super::narrow::queue::release_scratch();
}
