//! A map's walls as whole rows and whole columns of bits, so that a word covers many cells of a line.

use fearless_simd::{Level, prelude::*, u16x16};

use super::{Bits, Layout, SIDE};
use crate::memory::{copied, filled};
use crate::simd::with_simd;
use crate::{Cell, Result};

/// This many bytes of wall lie before and after each line, so that a word can be read anywhere in it.
const MARGIN: usize = 8;

/// Lines of bits, with a line of wall before the first and after the last.
#[derive(Debug)]
pub(crate) struct BitLines {
    bytes: Vec<u8>,
    /// The bytes from one line to the next.
    stride: usize,
}

impl BitLines {
    fn walled(lines: usize, len: usize) -> Result<Self> {
        let stride = len.div_ceil(SIDE) * 2 + MARGIN;
        let len = (lines.next_multiple_of(SIDE) + 2) * stride + 2 * MARGIN;
        let bytes = filled(len, u8::MAX)?;
        Ok(Self { bytes, stride })
    }

    /// The number of the bit for a place in a line. Both may be just off the map.
    #[inline(always)]
    pub fn position(&self, line: isize, place: isize) -> usize {
        (((line + 1) * self.stride as isize + MARGIN as isize) * 8 + place) as usize
    }

    /// How many bits it is from one line to the next.
    #[inline(always)]
    pub fn line_bits(&self) -> isize {
        8 * self.stride as isize
    }

    /// At least 57 walls from a position on, which start at the lowest bit.
    #[inline(always)]
    pub fn word(&self, position: usize) -> u64 {
        word_of(&self.bytes[position / 8..][..8]) >> (position % 8)
    }

    /// At least 57 walls from a position on, in its own line and in the two beside it. Going
    /// `FORWARD` they start at the lowest bit, and else at the highest.
    #[inline(always)]
    pub fn words<const FORWARD: bool>(&self, position: usize) -> [u64; 3] {
        // This bound on the stride lets the compiler check all three lines at once.
        let stride = self.stride as u32 as usize;
        let first = position / 8 - if FORWARD { 0 } else { 7 };
        let bytes = &self.bytes[first - stride..][..2 * stride + 8];
        let word = |at: usize| match FORWARD {
            true => word_of(&bytes[at..at + 8]) >> (position % 8),
            false => word_of(&bytes[at..at + 8]) << (7 - position % 8),
        };
        [word(stride), word(0), word(2 * stride)]
    }

    fn set(&mut self, line: usize, place: usize, is_wall: bool) {
        let position = self.position(line as isize, place as isize);
        let byte = &mut self.bytes[position / 8];
        *byte = *byte & !(1 << (position % 8)) | u8::from(is_wall) << (position % 8);
    }

    #[inline(always)]
    fn set_sixteen(&mut self, line: usize, place: usize, walls: u16) {
        let at = self.position(line as isize, place as isize) / 8;
        self.bytes[at..at + 2].copy_from_slice(&walls.to_le_bytes());
    }

    fn try_clone(&self) -> Result<Self> {
        let bytes = copied(&self.bytes)?;
        Ok(Self { bytes, ..*self })
    }
}

#[derive(Debug)]
pub(crate) struct WallLines {
    pub rows: BitLines,
    pub cols: BitLines,
}

impl WallLines {
    pub(super) fn new(layout: Layout, walls: &[Bits]) -> Result<Self> {
        let mut rows = BitLines::walled(layout.rows, layout.cols)?;
        let mut cols = BitLines::walled(layout.cols, layout.rows)?;
        with_simd!(Level::new(), simd => {
            for top in (0..layout.rows).step_by(SIDE) {
                for (left, walls) in (0..).step_by(SIDE).zip(&walls[layout.tiles_of_row(top)]) {
                    for at in 0..SIDE {
                        let column = (u16x16::load_array_ref(simd, walls) & (1 << at)).simd_eq(0);
                        cols.set_sixteen(left + at, top, !column.to_bitmask() as u16);
                        rows.set_sixteen(top + at, left, walls[at]);
                    }
                }
            }
        });
        Ok(Self { rows, cols })
    }

    /// This is [`Terrain::walls_around`](super::Terrain::walls_around), without the tiles' edges.
    #[inline(always)]
    pub fn walls_around(&self, (row, col): Cell) -> u32 {
        let position = self.rows.position(row as isize, col as isize - 1);
        let [own, above, below] = self.rows.words::<true>(position);
        (above & 7 | (own & 7) << 3 | (below & 7) << 6) as u32
    }

    pub(super) fn set(&mut self, (row, col): Cell, is_wall: bool) {
        self.rows.set(row, col, is_wall);
        self.cols.set(col, row, is_wall);
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let (rows, cols) = (self.rows.try_clone()?, self.cols.try_clone()?);
        Ok(Self { rows, cols })
    }
}

#[inline(always)]
fn word_of(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes.try_into().expect("a word has eight bytes"))
}
