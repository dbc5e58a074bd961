//! Scanning the walls along a straight line, a word at a time.

use super::nodes::Point;
use super::turns::cuts_corners;
use crate::graph::{BitLines, OFFSETS, Stencil, WallLines};

/// A scan moves on by this many cells with each word.
const CELLS_PER_WORD: i32 = 55;

/// A long scan stops and leaves a node to go on from, so that a near goal on a large, empty map takes little work. It
/// stops at a multiple of the pitch, so that scans along one line share that node.
const CELLS_PER_SCAN: i32 = 220;
const PAUSE_PITCH: i32 = 128;

pub(super) const LONGEST_SCAN: u32 = (CELLS_PER_SCAN + PAUSE_PITCH + CELLS_PER_WORD) as u32;

/// The work of each word after the first.
const WORD_WORK: u64 = 3;

/// The walls from a cell on, in one of the four straight directions.
#[derive(Clone, Copy)]
pub(super) struct Ray<'a, const WAY: usize> {
    lines: &'a BitLines,
    position: usize,
}

impl<'a, const WAY: usize> Ray<'a, WAY> {
    /// Which of a point's two numbers changes along the ray, and how.
    pub const ALONG: usize = (OFFSETS[WAY][0] == 0) as usize;
    pub const SIGN: i32 = OFFSETS[WAY][Self::ALONG] as i32;

    #[inline(always)]
    pub fn new(walls: &'a WallLines, from: Point) -> Self {
        let lines = [&walls.cols, &walls.rows][Self::ALONG];
        let position = lines.position(from[1 - Self::ALONG] as isize, from[Self::ALONG] as isize);
        Self { lines, position }
    }

    #[inline(always)]
    pub fn moved(self, offset: Point) -> Self {
        let by = offset[1 - Self::ALONG] as isize * self.lines.line_bits()
            + offset[Self::ALONG] as isize;
        let position = self.position.wrapping_add_signed(by);
        Self { position, ..self }
    }

    /// The walls from so many moves on: in the ray's own line, in the one before it, and in the one after.
    #[inline(always)]
    pub fn words(self, moves: i32) -> [u64; 3] {
        match Self::SIGN {
            1 => self.lines.words::<true>(self.position + moves as usize),
            _ => self.lines.words::<false>(self.position - moves as usize),
        }
    }

    #[inline(always)]
    pub fn is_wall(word: u64, moves: u32) -> bool {
        word >> if Self::SIGN > 0 { moves } else { 63 - moves } & 1 != 0
    }

    /// Whether a line starts with the last cell of a wall.
    #[inline(always)]
    pub fn is_wall_end(word: u64) -> bool {
        Self::is_wall(word, 0) & !Self::is_wall(word, 1)
    }

    /// How far it is to a wall, a forced turn or a pause, and whether that is a wall. `words` are the first.
    #[inline(always)]
    pub fn first_stop(
        self,
        stencil: Stencil,
        mut words: [u64; 3],
        from: Point,
        work: &mut u64,
    ) -> (i32, bool) {
        let mut moves = 0;
        loop {
            let (more, is_wall) = stop_in(stencil, Self::SIGN > 0, words);
            if more <= CELLS_PER_WORD {
                return (moves + more, is_wall);
            }
            (moves, *work) = (moves + CELLS_PER_WORD, *work + WORD_WORK);
            let past_pause = (Self::SIGN * from[Self::ALONG] + moves).rem_euclid(PAUSE_PITCH);
            if moves - past_pause >= CELLS_PER_SCAN {
                return (moves - past_pause, false);
            }
            words = self.words(moves);
        }
    }
}

/// How far it is to the first wall or forced turn in some words of walls, and whether that is a wall.
#[inline(always)]
fn stop_in(stencil: Stencil, forward: bool, [own, one, other]: [u64; 3]) -> (i32, bool) {
    let later = |bits: u64| if forward { bits << 1 } else { bits >> 1 };
    let earlier = |bits: u64| if forward { bits >> 1 } else { bits << 1 };
    let wall_ends = |side: u64| match cuts_corners(stencil) {
        true => side & !earlier(side),
        false => later(side) & !side,
    };
    let stops = later(earlier(own | wall_ends(one) | wall_ends(other)));
    let first = |bits: u64| {
        if forward {
            bits.trailing_zeros()
        } else {
            bits.leading_zeros()
        }
    };
    (first(stops) as i32, first(stops) == first(own))
}
