//! A map's walls as whole rows and whole columns of bits, so that a word covers many cells of a line.

use fearless_simd::{Level, prelude::*, u16x16};

use super::{Bits, Layout, SIDE};
use crate::memory::{copied, filled};
use crate::simd::with_simd;
use crate::{Cell, Result};

/// Each word of a line starts so many cells after the one before. The two share the rest of their bits, so that a scan
/// can look at the cells around it without joining words.
pub(crate) const PITCH: usize = 3 * SIDE;

/// So many lines of wall lie before the first line and after the last, and a tile's width of wall before each.
const MARGIN: usize = 4;

/// The lines that run in one direction. The first words of all lines come first, then all second words, and so on. So
/// one vector holds the same places in neighbouring lines.
#[derive(Debug)]
pub(crate) struct BitLines {
    words: Vec<u64>,
    /// How far it is from a word to the next of its line.
    stride: usize,
    /// A place's bit is `(place ^ flip) + offset` from the start of its line.
    flip: i32,
    offset: i32,
}

impl BitLines {
    /// `tile_at` takes a tile's number across the lines, and along them.
    #[inline(always)]
    fn new([lines, len]: [usize; 2], tile_at: impl Fn(usize, usize) -> Bits) -> Result<Self> {
        let (stride, count) = (
            lines.next_multiple_of(SIDE) + 2 * MARGIN,
            (len + SIDE) / PITCH + 1,
        );
        // One more word of wall ends each line.
        let mut words = filled((count + 1) * stride, u64::MAX)?;
        for across in 0..lines.div_ceil(SIDE) {
            let mut line_words = [u64::MAX; SIDE];
            for along in 0..3 * count {
                let walls = if along * SIDE < len {
                    tile_at(across, along)
                } else {
                    [u16::MAX; SIDE]
                };
                for (word, walls) in line_words.iter_mut().zip(walls) {
                    *word = *word >> SIDE | u64::from(walls) << PITCH;
                }
                if along % 3 == 2 {
                    words[along / 3 * stride + MARGIN + across * SIDE..][..SIDE]
                        .copy_from_slice(&line_words);
                }
            }
        }
        let (flip, offset) = (0, SIDE as i32);
        Ok(Self {
            words,
            stride,
            flip,
            offset,
        })
    }

    /// The same lines, running the other way.
    #[inline(always)]
    fn mirrored(&self) -> Result<Self> {
        let (mut words, stride) = (filled(self.words.len(), u64::MAX)?, self.stride);
        for (to, from) in words
            .chunks_mut(stride)
            .zip(self.words.rchunks(stride).skip(1))
        {
            for (to, from) in to.iter_mut().zip(from) {
                *to = from.reverse_bits();
            }
        }
        let (flip, offset) = (-1, ((words.len() / stride - 1) * PITCH) as i32);
        Ok(Self {
            words,
            stride,
            flip,
            offset,
        })
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The index of a word that holds a place in a line, and its bit there, which is from 1 to [`PITCH`]. Both may be
    /// just off the map.
    #[inline(always)]
    pub fn locate(&self, line: i32, place: i32) -> (usize, u32) {
        let before = ((place ^ self.flip) + self.offset - 1) as u32;
        let first = (before / PITCH as u32) as usize * self.stride;
        (
            first + (line + MARGIN as i32) as usize,
            before % PITCH as u32 + 1,
        )
    }

    /// The 64 walls from a place on, which start at the lowest bit.
    #[inline(always)]
    pub fn word(&self, line: i32, place: i32) -> u64 {
        let (at, bit) = self.locate(line, place);
        self.words[at] >> bit | self.words[at + self.stride] << (PITCH as u32 - bit)
    }

    fn set(&mut self, line: usize, place: usize, is_wall: bool) {
        let (at, bit) = self.locate(line as i32, place as i32);
        let mut set = |at: usize, bit: u32| {
            self.words[at] = self.words[at] & !(1 << bit) | u64::from(is_wall) << bit
        };
        set(at, bit);
        if bit < SIDE as u32 {
            set(at - self.stride, bit + PITCH as u32);
        } else if bit == PITCH as u32 {
            set(at + self.stride, 0);
        }
    }

    fn try_clone(&self) -> Result<Self> {
        let words = copied(&self.words)?;
        Ok(Self { words, ..*self })
    }
}

/// The lines for each straight move of [`OFFSETS`](super::OFFSETS): up, left, right and down.
#[derive(Debug)]
pub(crate) struct WallLines(pub [BitLines; 4]);

impl WallLines {
    pub(super) fn new(layout: Layout, walls: &[Bits]) -> Result<Self> {
        let tile = |row: usize, col: usize| &walls[(row + 1) * layout.stride + col + 1];
        with_simd!(Level::new(), simd => {
            let rows = BitLines::new([layout.rows, layout.cols], #[inline(always)] |row, col| *tile(row, col))?;
            let cols = BitLines::new([layout.cols, layout.rows], #[inline(always)] |col, row| {
                let (walls, mut columns) = (u16x16::load_array_ref(simd, tile(row, col)), [0; SIDE]);
                for (at, column) in columns.iter_mut().enumerate() {
                    *column = !(walls & (1 << at)).simd_eq(0).to_bitmask() as u16;
                }
                columns
            })?;
            Ok(Self([cols.mirrored()?, rows.mirrored()?, rows, cols]))
        })
    }

    #[inline(always)]
    pub fn rows(&self) -> &BitLines {
        &self.0[2]
    }

    #[inline(always)]
    pub fn cols(&self) -> &BitLines {
        &self.0[3]
    }

    /// This is [`Terrain::walls_around`](super::Terrain::walls_around), without the tiles' edges.
    #[inline(always)]
    pub fn walls_around(&self, [row, col]: [i32; 2]) -> u32 {
        let (at, bit) = self.rows().locate(row, col);
        let words = &self.rows().words[at - 1..][..3];
        let three = |line: usize| (words[line] >> (bit - 1) & 7) as u32;
        three(0) | three(1) << 3 | three(2) << 6
    }

    pub(super) fn set(&mut self, (row, col): Cell, is_wall: bool) {
        for (lines, (line, place)) in
            self.0
                .iter_mut()
                .zip([(col, row), (row, col), (row, col), (col, row)])
        {
            lines.set(line, place, is_wall);
        }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let [up, left, right, down] = self.0.each_ref().map(BitLines::try_clone);
        Ok(Self([up?, left?, right?, down?]))
    }
}
