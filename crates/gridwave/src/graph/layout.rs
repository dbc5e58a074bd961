//! How a map is cut into tiles.

use super::Offset;
use crate::{Cell, Error, ErrorKind, Result};

/// Cells along the side of a tile.
pub(crate) const SIDE: usize = 16;

/// One bit for each cell of a tile: bit `col` of element `row`.
pub(crate) type Bits = [u16; SIDE];

/// The numbering of a map's tiles, in row order. A ring of spare tiles lies around the map, so that
/// each real tile has eight neighbours at fixed offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub rows: usize,
    pub cols: usize,
    /// The difference between the numbers of a tile and the one below it. One spare column serves both sides of the map.
    pub stride: usize,
}

/// A cell by its tile, and its row and column within the tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TileCell {
    pub tile: usize,
    pub row: usize,
    pub col: usize,
}

impl Layout {
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        let refuse = |why| {
            Err(Error::new(
                ErrorKind::Shape,
                format!("a map of {rows} × {cols} cells {why}"),
            ))
        };
        if rows == 0 || cols == 0 {
            return refuse("is empty; it needs at least one row and one column");
        }
        let stride = cols.div_ceil(SIDE) + 1;
        let tiles = (rows.div_ceil(SIDE) + 3).saturating_mul(stride);
        // Tiles, rows and columns are each numbered in 32 bits.
        if tiles.max(rows).max(cols) > i32::MAX as usize || tiles.checked_mul(SIDE * SIDE).is_none()
        {
            return refuse("is too large; solve it in parts");
        }
        Ok(Self { rows, cols, stride })
    }

    pub fn cells(&self) -> usize {
        self.rows * self.cols
    }

    /// A cell's place in row order.
    #[inline(always)]
    pub fn index(&self, (row, col): Cell) -> usize {
        row * self.cols + col
    }

    /// How many rows of real tiles there are.
    pub fn tile_rows(&self) -> usize {
        self.rows.div_ceil(SIDE)
    }

    /// How many tiles there are, spare ones included.
    pub fn tiles(&self) -> usize {
        (self.tile_rows() + 2) * self.stride + 1
    }

    /// The real tiles that hold the map's row `row`.
    #[inline(always)]
    pub fn tiles_of_row(&self, row: usize) -> std::ops::Range<usize> {
        let first = (row / SIDE + 1) * self.stride + 1;
        first..first + self.stride - 1
    }

    /// Whether a tile holds cells of the map.
    pub fn is_real(&self, tile: usize) -> bool {
        (self.stride..self.tiles() - self.stride).contains(&tile)
            && !(tile as u32).is_multiple_of(self.stride as u32)
    }

    pub fn contains(&self, (row, col): Cell) -> bool {
        row < self.rows && col < self.cols
    }

    /// This is right for cells just off the map too, even those that wrapped below 0.
    #[inline(always)]
    pub fn tile_cell(&self, (row, col): Cell) -> TileCell {
        let (row, col) = (row.wrapping_add(SIDE), col.wrapping_add(SIDE));
        TileCell {
            tile: row / SIDE * self.stride + col / SIDE,
            row: row % SIDE,
            col: col % SIDE,
        }
    }

    #[inline(always)]
    pub fn cell(&self, spot: TileCell) -> Cell {
        let (top, left) = self.corner(spot.tile);
        (top + spot.row, left + spot.col)
    }

    /// The top left cell of a real tile.
    #[inline(always)]
    pub fn corner(&self, tile: usize) -> Cell {
        debug_assert!(self.is_real(tile));
        let (tile, stride) = (tile as u32, self.stride as u32);
        (
            ((tile / stride) as usize - 1) * SIDE,
            ((tile % stride) as usize - 1) * SIDE,
        )
    }

    /// The tile that lies `down` and `right` tiles from `tile`.
    #[inline(always)]
    pub fn beside(&self, tile: usize, down: isize, right: isize) -> usize {
        tile.wrapping_add_signed(down * self.stride as isize + right)
    }

    /// Every cell, in row order.
    pub fn all_cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| (row, col)))
    }

    /// The cells on the map's edge, in row order.
    pub fn border(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| {
            let whole = row == 0 || row + 1 == self.rows;
            let gap = if whole { 1 } else { (self.cols - 1).max(1) };
            (0..self.cols).step_by(gap).map(move |col| (row, col))
        })
    }

    /// Checks that an array has one item for each cell. `subject` begins the error by naming the array.
    pub fn check_len(&self, len: usize, subject: impl FnOnce(Error) -> Error) -> Result<()> {
        if len == self.cells() {
            return Ok(());
        }
        let message = format!(
            " has {len} cells, but a map of {} × {} has {}",
            self.rows,
            self.cols,
            self.cells()
        );
        Err(subject(Error::new(ErrorKind::Shape, "")).then(&message))
    }
}

impl TileCell {
    #[inline(always)]
    pub fn is_set(self, bits: &[Bits]) -> bool {
        bits[self.tile][self.row] >> self.col & 1 != 0
    }

    pub fn set(self, bits: &mut [Bits], on: bool) {
        let row = &mut bits[self.tile][self.row];
        *row = *row & !(1 << self.col) | u16::from(on) << self.col;
    }
}

/// The cell at an offset from `cell`. It wraps below 0.
#[inline(always)]
pub(crate) fn shifted((row, col): Cell, [down, right]: Offset) -> Cell {
    (
        row.wrapping_add_signed(down.into()),
        col.wrapping_add_signed(right.into()),
    )
}

/// How many cells of a tile with these walls are open.
#[inline(always)]
pub(crate) fn open_count(walls: &Bits) -> usize {
    let words: [u64; 4] = bytemuck::cast(*walls);
    words.iter().map(|bits| bits.count_zeros() as usize).sum()
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
