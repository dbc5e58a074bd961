//! Scanning the walls along straight lines, a word at a time: one line from a node, and four at once from a run.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::{prelude::*, u64x4};

use super::turns::cuts_corners;
use crate::graph::{BitLines, PITCH, Stencil};

/// After so many words a scan pauses and leaves a node to go on from, so that a near goal on a large, empty map takes
/// little work.
const MOST_WORDS: u32 = 6;
const LAST_BIT: u32 = 62;

pub(super) const LONGEST_SCAN: u32 = MOST_WORDS * PITCH as u32 + LAST_BIT;

/// The bits of a word that show something new after the word before it. The last bit of each is left to the next, since
/// a turn there may depend on the cell beyond.
const USED: u64 = u64::MAX >> 1;
const FRESH: u64 = USED & u64::MAX << (LAST_BIT + 1 - PITCH as u32);

/// A word, or a vector of them.
trait Words:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}
impl Words for u64 {}
impl<S: Simd> Words for u64x4<S> {}

/// The cells of a line that are walls or forced turns, given its walls and those of the two beside it.
#[inline(always)]
fn stops<W: Words>(stencil: Stencil, [one, own, other]: [W; 3]) -> W {
    match cuts_corners(stencil) {
        true => own | one & !(one >> 1) | other & !(other >> 1),
        false => own | !one & one << 1 | !other & other << 1,
    }
}

/// Where a scan has ended: at a wall, a forced turn or a pause.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub moves: u32,
    /// Its bit in the words of the line before the scan's, of its own, and of the one after.
    bit: u32,
    walls: [u64; 3],
}

impl End {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.walls[1] >> self.bit & 1 == 0
    }

    /// If this is a bend in a corridor one cell wide, whether that leads to the line after.
    #[inline(always)]
    pub fn bend(self) -> Option<bool> {
        let [before, own, after] = self.walls;
        let between = before & after;
        let bends = between << 1 & (between & own) >> 1 & (before ^ after) & !own;
        (bends >> self.bit & 1 != 0).then_some(before >> self.bit & 1 != 0)
    }
}

#[inline(always)]
pub(super) fn scan(stencil: Stencil, lines: &BitLines, line: i32, place: i32) -> End {
    let (mut at, first) = lines.locate(line, place);
    let (mut wanted, mut passed, last) = (
        USED & !1 << first,
        0,
        at + MOST_WORDS as usize * lines.stride(),
    );
    loop {
        let words: &[u64; 3] = lines.words()[at - 1..]
            .first_chunk()
            .expect("each line has two beside it");
        let found = stops(stencil, *words) & wanted;
        if found != 0 || at >= last {
            let bit = found.trailing_zeros().min(LAST_BIT);
            return End {
                moves: passed + bit - first,
                bit,
                walls: *words,
            };
        }
        (at, wanted, passed) = (at + lines.stride(), FRESH, passed + PITCH as u32);
    }
}

/// The scans in one direction from four cells of a run, which lie in four lines side by side.
#[derive(Clone, Copy)]
pub(super) struct Beam<'a, S: Simd> {
    lines: &'a BitLines,
    /// The index of the first lane's word, and the bit of the run's first cell.
    at: usize,
    first: u32,
    /// The bit of each lane's cell.
    pub cells: u64x4<S>,
    /// The walls in the lines before those of the lanes, in their own, and in those after.
    pub walls: [u64x4<S>; 3],
}

/// Where the scans of a beam have ended: the stops in each lane's last word, and how many words came before that.
pub(super) struct Ends {
    stops: [u64; 4],
    words: [u64; 4],
    first: u32,
    /// The most words that came before any lane's last.
    pub most_words: u64,
}

impl<'a, S: Simd> Beam<'a, S> {
    /// `line` is the first lane's, and `place` is that of the run's first cell. `lead` has a bit in each lane, for how far
    /// its cell is ahead of that.
    #[inline(always)]
    pub fn new(lines: &'a BitLines, line: i32, place: i32, lead: u64x4<S>) -> Self {
        let (at, first) = lines.locate(line, place);
        Self {
            lines,
            at,
            first,
            cells: lead << first,
            walls: read(lead.simd, lines, at),
        }
    }

    /// Scans in the lanes that are `wanted`, which have all their bits set. Returns a bit for each that has ended at a
    /// forced turn or a pause, with where that is.
    #[inline(always)]
    pub fn scan(mut self, stencil: Stencil, wanted: u64x4<S>) -> (u32, Ends) {
        let zero = u64x4::splat(wanted.simd, 0);
        let ahead = (zero - self.cells - self.cells) & USED;
        let (mut found, mut walls) = (
            stops(stencil, self.walls) & ahead | !wanted,
            self.walls[1] | !wanted,
        );
        let (mut words, last) = (zero, self.at + MOST_WORDS as usize * self.lines.stride());
        let mut most_words = 0;
        while self.at < last {
            let goes_on = found.simd_eq(zero);
            if !goes_on.any_true() {
                break;
            }
            (self.at, most_words) = (self.at + self.lines.stride(), most_words + 1);
            let next = read(zero.simd, self.lines, self.at);
            found = goes_on.select(stops(stencil, next) & FRESH, found);
            walls = goes_on.select(next[1], walls);
            words = goes_on.select(words + 1, words);
        }
        let is_open = (found & (zero - found) & walls).simd_eq(zero);
        let ends = Ends {
            stops: found.to_array(),
            words: words.to_array(),
            first: self.first,
            most_words,
        };
        (is_open.to_bitmask() as u32, ends)
    }
}

impl Ends {
    /// How far a lane's scan has ended ahead of the run's first cell.
    #[inline(always)]
    pub fn moves(&self, lane: usize) -> u32 {
        self.words[lane] as u32 * PITCH as u32 + self.stops[lane].trailing_zeros().min(LAST_BIT)
            - self.first
    }
}

#[inline(always)]
fn read<S: Simd>(simd: S, lines: &BitLines, at: usize) -> [u64x4<S>; 3] {
    let words = &lines.words()[at - 1..at + 5];
    let four = |first: usize| u64x4::from_slice(simd, &words[first..first + 4]);
    [four(0), four(1), four(2)]
}
