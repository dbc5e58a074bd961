//! The poses in which a walker's outline overlaps a wall, as a mask for each heading.
//!
//! The outline covers a few runs of cells in each row. Every run is made of *bars* of 1, 2, 4, 8 or 16 cells. The walls
//! around a tile are smeared by each of those lengths, and a bar is then one shift of those words.

use super::{Headings, Outline};
use crate::graph::{Bits, Hex, SIDE, Terrain};
use crate::hashing::{Table, slot};
use crate::memory::{extend, push, zeroed};
use crate::workers::Workers;
use crate::{Cell, Result};

const BAR_LENGTHS: usize = 5;

/// A strip is a word of 64 walls for each row. Strips begin this many columns apart, so that one holds a whole bar for
/// each column of a tile.
const STRIP_PITCH: usize = 32;

/// The work of testing one corner of an outline against one cell.
const CORNER_WORK: u64 = 10;

#[derive(Clone, Copy, Debug)]
struct Bar {
    /// Where its word for a tile's first row is.
    word: u32,
    shift: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Footprint {
    /// The bars of each heading. Among hexagons it has two lists, for walkers in even lines and in odd ones.
    bars: Vec<Vec<Bar>>,
    hex: Option<Hex>,
    /// How many rows the strips begin above a tile, and how many columns to its left.
    margins: [usize; 2],
    strips: usize,
    /// Whether the map's top joins its bottom, and its left its right.
    wraps: [bool; 2],
}

impl Footprint {
    pub fn new(
        outline: &Outline,
        headings: &Headings,
        (sides, wraps): ([f64; 2], [bool; 2]),
        workers: &Workers,
    ) -> Result<Self> {
        let (reach, hex) = (outline.reach, headings.hex());
        let margins = [reach, reach.next_multiple_of(SIDE)];
        let mut footprint = Self {
            bars: Vec::new(),
            hex,
            margins,
            strips: (margins[1] + reach) / STRIP_PITCH + 1,
            wraps,
        };
        let ways = || -(reach as isize)..=reach as isize;
        for heading in 0..headings.all.len() {
            let corners = outline.facing(headings.direction(heading, sides));
            for parity in 0..footprint.parities() {
                let mut bars = Vec::new();
                for (row, down) in ways().enumerate() {
                    let covers = |right| outline.overlaps(&corners, [down, right], parity);
                    let covered = Vec::from_iter(ways().map(covers));
                    let mut col = margins[1] - reach;
                    for run in covered.chunk_by(|a, b| a == b) {
                        if run[0] {
                            extend(&mut bars, footprint.bars_of(row, col, run.len()))?;
                        }
                        col += run.len();
                    }
                    workers.count(CORNER_WORK * (corners.len() * covered.len()) as u64, 0.0)?;
                }
                push(&mut footprint.bars, bars)?;
            }
        }
        Ok(footprint)
    }

    fn parities(&self) -> usize {
        1 + usize::from(self.hex.is_some())
    }

    fn rows(&self) -> usize {
        SIDE + 2 * self.margins[0]
    }

    /// The bars that cover a run, whose row and column count from the corner of the strips. The last may overlap another.
    fn bars_of(&self, row: usize, col: usize, len: usize) -> impl Iterator<Item = Bar> {
        let level = (len.ilog2() as usize).min(BAR_LENGTHS - 1);
        (0..len).step_by(1 << level).map(move |done| {
            let first = col + done.min(len - (1 << level));
            let word = (level * self.strips + first / STRIP_PITCH) * self.rows() + row;
            let (word, shift) = (word as u32, (first % STRIP_PITCH) as u32);
            Bar { word, shift }
        })
    }

    /// Room for [`Footprint::add_overlaps`] to work in.
    pub fn scratch(&self) -> Result<Vec<u64>> {
        zeroed(BAR_LENGTHS * self.strips * self.rows())
    }

    /// Sets, in the mask of each heading, the cells of a real tile in which the walker would overlap a wall.
    pub fn add_overlaps(
        &self,
        terrain: &Terrain,
        tile: usize,
        words: &mut [u64],
        masks: &mut [Bits],
    ) {
        let ([layer, top, left], rows) = (terrain.layout.corner_position(tile), self.rows());
        let (level_len, mut any) = (self.strips * rows, 0);
        for (strip, words) in words[..level_len].chunks_exact_mut(rows).enumerate() {
            let col = (left + strip * STRIP_PITCH) as isize - self.margins[1] as isize;
            for (row, word) in (top as isize - self.margins[0] as isize..).zip(words) {
                *word = self.walls_from(terrain, layer, row, col);
                any |= *word;
            }
        }
        if any == 0 {
            return;
        }
        for level in 1..BAR_LENGTHS {
            let (shorter, longer) = words[(level - 1) * level_len..].split_at_mut(level_len);
            for (long, short) in longer.iter_mut().zip(shorter) {
                *long = *short | *short >> (1 << (level - 1));
            }
        }
        for (at, bars) in self.bars.iter().enumerate() {
            let mut hits = [0; SIDE];
            for bar in bars {
                let words = &words[bar.word as usize..][..SIDE];
                for row in 0..SIDE {
                    hits[row] |= words[row] >> bar.shift;
                }
            }
            let (heading, parity) = (at / self.parities(), at % self.parities());
            for row in 0..SIDE {
                masks[heading][row] |= hits[row] as u16
                    & match self.hex {
                        Some(hex) if !hex.shifts_rows() => 0x5555 << parity,
                        Some(_) if row % 2 != parity => 0,
                        _ => u16::MAX,
                    };
            }
        }
    }

    /// The walls of 64 cells in a row of a layer, from a column that begins a tile. The map's edge is no wall.
    fn walls_from(&self, terrain: &Terrain, layer: usize, row: isize, col: isize) -> u64 {
        let layout = &terrain.layout;
        let within = |at: isize, len: usize, wraps: bool| match wraps {
            true => Some(at.rem_euclid(len as isize) as usize),
            false => Some(at as usize).filter(|&at| at < len),
        };
        let Some(row) = within(row, layout.layer_rows(), self.wraps[0]) else {
            return 0;
        };
        let row = layer * layout.layer_rows() + row;
        let (tiles, line) = (
            &terrain.walls[layout.tiles_of_row(row)],
            layout.row_in_tile(row),
        );
        (0..64).step_by(SIDE).fold(0, |word, bit| {
            let first = col + bit;
            let part = match usize::try_from(first) {
                Ok(first) if first + SIDE <= layout.cols => tiles[first / SIDE][line],
                _ if self.wraps[1] => (0..SIDE).fold(0, |part, more| {
                    let col = (first + more as isize).rem_euclid(layout.cols as isize) as usize;
                    part | (tiles[col / SIDE][line] >> (col % SIDE) & 1) << more
                }),
                Ok(first) if first < layout.cols => {
                    tiles[first / SIDE][line] & !(u16::MAX << (layout.cols - first))
                }
                _ => 0,
            };
            word | u64::from(part) << bit
        })
    }
}

/// Says whether a walker fits, and keeps the masks of the tiles that it was asked about.
pub(crate) struct Poses<'a> {
    terrain: &'a Terrain,
    footprint: &'a Footprint,
    /// Where each tile's masks end.
    ends: Table<usize, usize>,
    masks: Vec<Bits>,
    scratch: Vec<u64>,
}

impl<'a> Poses<'a> {
    pub fn new(terrain: &'a Terrain, footprint: &'a Footprint) -> Result<Self> {
        Ok(Self {
            terrain,
            footprint,
            ends: Table::default(),
            masks: Vec::new(),
            scratch: footprint.scratch()?,
        })
    }

    pub fn fits(&mut self, cell: Cell, heading: u8) -> Result<bool> {
        let (at, footprint) = (self.terrain.layout.tile_cell(cell), self.footprint);
        let count = footprint.bars.len() / footprint.parities();
        let end = slot(&mut self.ends, at.tile)?;
        if *end == 0 {
            extend(&mut self.masks, std::iter::repeat_n([0; SIDE], count))?;
            *end = self.masks.len();
            let masks = &mut self.masks[*end - count..];
            footprint.add_overlaps(self.terrain, at.tile, &mut self.scratch, masks);
        }
        Ok(self.masks[*end - count + usize::from(heading)][at.row] >> at.col & 1 == 0)
    }
}
