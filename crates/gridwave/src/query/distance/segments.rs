//! Labelling cells with the source that their moves lead to, a stretch of cells at a time.
//!
//! Following each cell's moves would take a load that waits for the one before. But two cells side by side share their
//! label if one moves to the other, or if they move to the same row and to cells there that are known to share theirs.
//! That can be worked out for 64 cells at once, and it joins them into *segments*. Only one move out of each segment
//! has to be followed. The cells are taken in row order as one long line, so rows need no care.

use std::hint::select_unpredictable;

use bytemuck::{Zeroable, cast};
use fearless_simd::{i8x32, prelude::*};

use super::flow::Flow;
use crate::Result;
use crate::engine::kernel::downhill::STAY;
use crate::graph::{Layout, Offset, SIDE};
use crate::memory::{filled, zeroed};
use crate::simd::with_simd;
use crate::workers::Workers;

/// How many cells a word holds, and how many words are passed between two counts of work.
const CELLS: usize = 64;
const PART: usize = 1 << 10;

/// The moves of some cells, with a bit for each.
#[derive(Clone, Copy, Zeroable)]
struct Word {
    /// The parts of the moves to one of the eight neighbours. A diagonal has two, and a longer move none.
    up: u64,
    down: u64,
    left: u64,
    right: u64,
    /// The cells that lead to no source.
    unreached: u64,
}

/// Where the segments start among the cells of a word.
#[derive(Clone, Copy, Zeroable)]
struct Starts {
    /// The cells that are in the same segment as the one before.
    joined: u64,
    /// How many segments start in earlier words.
    before: usize,
}

pub(super) struct Segments<'a> {
    layout: Layout,
    flow: &'a Flow,
    roots: &'a [(usize, usize)],
    workers: &'a Workers<'a>,
    /// Whether each offset goes equally far in row order, wherever it starts. If not, no cells are joined.
    is_regular: bool,
    words: Vec<Word>,
    starts: Vec<Starts>,
}

impl<'a> Segments<'a> {
    pub fn new(
        layout: Layout,
        flow: &'a Flow,
        roots: &'a [(usize, usize)],
        workers: &'a Workers,
    ) -> Result<Self> {
        let len = layout.cells().div_ceil(CELLS);
        let is_regular = flow.deep.is_empty() && !layout.wraps_at_all();
        let (words, starts) = (zeroed(len)?, zeroed(len)?);
        let mut segments = Self {
            layout,
            flow,
            roots,
            workers,
            is_regular,
            words,
            starts,
        };
        if is_regular {
            segments.read_moves()?;
            segments.join()?;
        }
        Ok(segments)
    }

    /// The numbers of the words, in parts that have been counted as work.
    fn parts(&self) -> impl DoubleEndedIterator<Item = Result<std::ops::Range<usize>>> + use<'a> {
        let (len, workers) = (self.words.len(), self.workers);
        (0..len).step_by(PART).map(move |first| {
            workers.count((PART * CELLS) as u64, 1.0)?;
            Ok(first..len.min(first + PART))
        })
    }

    fn read_moves(&mut self) -> Result<()> {
        let ((whole, rest), mut last) = (self.flow.offsets.as_chunks::<CELLS>(), [STAY; CELLS]);
        last[..rest.len()].copy_from_slice(rest);
        for part in self.parts() {
            let part = part?;
            with_simd!(self.workers.tuning.level, simd => {
                for at in part {
                    self.words[at] = Word::new(simd, whole.get(at).unwrap_or(&last));
                }
            });
        }
        let ends =
            (self.roots.iter().map(|root| root.0)).chain(self.flow.links.iter().map(|link| link.0));
        for index in ends {
            self.words[index / CELLS].unreached &= !(1 << (index % CELLS));
        }
        Ok(())
    }

    /// Joins the cells that move down from the last row back, and then the rest from the first row on.
    fn join(&mut self) -> Result<()> {
        let cols = self.layout.cols;
        for part in self.parts().rev() {
            for at in part?.rev() {
                let (own, before) = (self.words[at], self.before(at));
                let sideways = own.left & own.sideways() | before.right & before.sideways();
                let onward =
                    self.joined_from(own.down & before.down, [before, own], at * CELLS + cols);
                self.starts[at].joined = sideways | own.unreached & before.unreached | onward;
            }
        }
        for part in self.parts() {
            for at in part? {
                let (own, before) = (self.words[at], self.before(at));
                let above = (at * CELLS).wrapping_sub(cols);
                self.starts[at].joined |=
                    self.joined_from(own.up & before.up, [before, own], above);
            }
        }
        Ok(())
    }

    /// For each cell of a word, the move of the cell before it.
    #[inline(always)]
    fn before(&self, at: usize) -> Word {
        let (own, last) = (
            self.words[at],
            self.words
                .get(at.wrapping_sub(1))
                .copied()
                .unwrap_or(Word::zeroed()),
        );
        let shifted = |own: u64, last: u64| own << 1 | last >> (CELLS - 1);
        Word {
            up: shifted(own.up, last.up),
            down: shifted(own.down, last.down),
            left: shifted(own.left, last.left),
            right: shifted(own.right, last.right),
            unreached: shifted(own.unreached, last.unreached),
        }
    }

    /// Those of `pairs` whose two moves end in one segment, as far as that is known. The moves go to the row in which
    /// the cell `first` lies straight ahead of the word's first.
    #[inline(always)]
    fn joined_from(&self, pairs: u64, [before, own]: [Word; 2], first: usize) -> u64 {
        if pairs == 0 {
            return 0;
        }
        let (behind, ahead) = (self.joined_at(first.wrapping_sub(1)), self.joined_at(first));
        let beyond = self.joined_at(first.wrapping_add(1));
        // Every gap between the two ends must be closed. The middle one is not between them if just one leans inward.
        let skips_the_middle = before.right ^ own.left;
        pairs & (!before.left | behind) & (skips_the_middle | ahead) & (!own.right | beyond)
    }

    /// The joins of the cells from `first` on. That may have wrapped below 0, and there are none off the map.
    #[inline(always)]
    fn joined_at(&self, first: usize) -> u64 {
        let word =
            |cell: usize| u128::from(self.starts.get(cell / CELLS).map_or(0, |word| word.joined));
        ((word(first.wrapping_add(CELLS)) << CELLS | word(first)) >> (first % CELLS)) as u64
    }

    /// The number of the segment that holds a cell.
    #[inline(always)]
    fn holding(&self, index: usize) -> usize {
        let word = self.starts[index / CELLS];
        word.before + (!word.joined << (CELLS - 1 - index % CELLS)).count_ones() as usize - 1
    }

    /// The label of each cell.
    pub fn labels(mut self) -> Result<Vec<i32>> {
        let mut count = 0;
        for word in &mut self.starts {
            word.before = count;
            count += word.joined.count_zeros() as usize;
        }
        let mut entries = filled(count, NO_SOURCE)?;
        for &(index, source) in self.roots {
            entries[self.holding(index)] = source as Entry;
        }
        for &(index, next) in &self.flow.links {
            entries[self.holding(index)] = link_to(self.holding(self.layout.index(next)));
        }
        self.link(&mut entries)?;
        for first in (0..count).step_by(PART * CELLS).rev() {
            self.workers.count(4 * (PART * CELLS) as u64, 1.0)?;
            // Nearly every link now leads to a later segment, which has its label already.
            for segment in (first..count.min(first + PART * CELLS)).rev() {
                let entry = entries[segment];
                let known =
                    entries[select_unpredictable(entry < NO_SOURCE, linked(entry), segment)];
                entries[segment] = if known < NO_SOURCE {
                    resolve(&mut entries, segment)
                } else {
                    known
                };
            }
        }
        self.spread(&entries)
    }

    /// Gives each segment its label if that is known from the earlier ones, and else a link.
    fn link(&self, entries: &mut [Entry]) -> Result<()> {
        let (layout, flow) = (self.layout, self.flow);
        for part in self.parts() {
            let part = part?;
            with_simd!(self.workers.tuning.level, _simd => {
                for at in part {
                    // The cells that leave a segment lie side by side, and the first will do for all.
                    let is_later = self.starts[at].joined & !self.before(at).sideways();
                    let mut exits = !(self.words[at].sideways() | is_later | self.words[at].unreached);
                    while exits != 0 {
                        let index = at * CELLS + exits.trailing_zeros() as usize;
                        let next = match flow.offsets.get(index) {
                            Some(&[down, right]) if self.is_regular => {
                                let ahead = isize::from(down) * layout.cols as isize + isize::from(right);
                                index.wrapping_add_signed(ahead)
                            }
                            Some(_) => self.irregular_next(index),
                            None => index,
                        };
                        let (segment, next) = (self.holding(index), self.holding(next));
                        if next != segment {
                            entries[segment] = select_unpredictable(next < segment, entries[next], link_to(next));
                        }
                        exits &= exits - 1;
                    }
                }
            });
        }
        Ok(())
    }

    /// The cell that a cell moves to, which is itself if it has no move.
    #[inline(never)]
    fn irregular_next(&self, index: usize) -> usize {
        let next = self
            .flow
            .next((index / self.layout.cols, index % self.layout.cols));
        next.map_or(index, |(cell, _)| self.layout.index(cell))
    }

    /// Writes each segment's label to its cells.
    fn spread(&self, entries: &[Entry]) -> Result<Vec<i32>> {
        let mut labels: Vec<i32> = zeroed(self.words.len() * CELLS + SIDE)?;
        for part in self.parts() {
            let part = part?;
            with_simd!(self.workers.tuning.level, _simd => {
                for at in part {
                    let Starts { joined, mut before } = self.starts[at];
                    let labels = &mut labels[at * CELLS..][..CELLS + SIDE];
                    // Each store fills a line, and the later ones put right what it wrote past its segment.
                    let mut places = !joined | 0x0001_0001_0001_0001;
                    while places != 0 {
                        let place = places.trailing_zeros() as usize;
                        before += (!joined >> place & 1) as usize;
                        labels[place..][..SIDE].fill(entries[before - 1] as i32);
                        places &= places - 1;
                    }
                }
            });
        }
        labels.truncate(self.layout.cells());
        Ok(labels)
    }
}

impl Word {
    #[inline(always)]
    fn new<S: Simd>(simd: S, moves: &[Offset; CELLS]) -> Self {
        let (mut word, quarters) = (Self::zeroed(), cast::<_, [[[i8; 32]; 2]; 2]>(*moves));
        for (shift, [low, high]) in [(0, quarters[0]), (32, quarters[1])] {
            let (down, right) =
                i8x32::load_array(simd, low).deinterleave(i8x32::load_array(simd, high));
            let lengths = down.abs() | right.abs();
            let near = lengths.simd_eq(1).to_bitmask();
            word.up |= (down.simd_lt(0).to_bitmask() & near) << shift;
            word.down |= (down.simd_gt(0).to_bitmask() & near) << shift;
            word.left |= (right.simd_lt(0).to_bitmask() & near) << shift;
            word.right |= (right.simd_gt(0).to_bitmask() & near) << shift;
            word.unreached |= lengths.simd_eq(0).to_bitmask() << shift;
        }
        word
    }

    /// The cells that move along their row.
    #[inline(always)]
    fn sideways(&self) -> u64 {
        (self.left | self.right) & !(self.up | self.down)
    }
}

/// What a segment holds during labelling. From -1 up it is a finished label. Below that it is a link to a segment that
/// will get the same label.
type Entry = isize;

const NO_SOURCE: Entry = -1;

#[inline(always)]
fn link_to(segment: usize) -> Entry {
    -2 - segment as Entry
}

#[inline(always)]
fn linked(entry: Entry) -> usize {
    (-2 - entry) as usize
}

/// Follows the links from a segment to a label, and gives it to every segment on the way.
#[inline(never)]
fn resolve(entries: &mut [Entry], mut segment: usize) -> Entry {
    let mut label = entries[segment];
    while label < NO_SOURCE {
        label = entries[linked(label)];
    }
    while entries[segment] < NO_SOURCE {
        segment = linked(std::mem::replace(&mut entries[segment], label));
    }
    label
}
