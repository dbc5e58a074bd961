//! A set of cells as rows of bits, for work on a whole map that can take 64 cells at a time.

use std::ops::Range;

use crate::graph::{Layout, SIDE, Terrain};
use crate::memory::{collect, copied, extend, push, reserve, zeroed};
use crate::sorting::sort_by_key;
use crate::{Cell, Result};

const WORD: usize = u64::BITS as usize;

pub(crate) struct Bitmap {
    pub layout: Layout,
    /// The words of one row. The bits past its end are 0.
    stride: usize,
    words: Vec<u64>,
}

/// A shape, as the columns that it covers in each of its rows. Both are offsets from its own cell, and all its
/// rows must cover column 0 and nest.
pub(crate) type Brush = Vec<(isize, Range<isize>)>;

impl Bitmap {
    pub fn empty(layout: Layout) -> Result<Self> {
        let stride = layout.cols.div_ceil(WORD);
        let words = zeroed(stride * layout.rows)?;
        Ok(Self {
            layout,
            stride,
            words,
        })
    }

    pub fn of_walls(terrain: &Terrain) -> Result<Self> {
        let (layout, mut walls) = (terrain.layout, Self::empty(terrain.layout)?);
        for row in 0..layout.rows {
            let (tiles, line) = (
                &terrain.walls[layout.tiles_of_row(row)],
                layout.row_in_tile(row),
            );
            let word = |tiles: &[[u16; SIDE]]| {
                (tiles.iter()).rfold(0, |word, tile| word << SIDE | u64::from(tile[line]))
            };
            let ((whole, rest), words) = (tiles.as_chunks::<{ WORD / SIDE }>(), walls.row_mut(row));
            words
                .iter_mut()
                .zip(whole)
                .for_each(|(to, tiles)| *to = word(tiles));
            if let Some(last) = words.get_mut(whole.len()) {
                *last = word(rest);
            }
        }
        Ok(walls.trimmed())
    }

    pub fn of_open_cells(terrain: &Terrain) -> Result<Self> {
        Ok(Self::of_walls(terrain)?.inverted())
    }

    /// The cells whose values, in row order, pass a test.
    pub fn of_values<T: Copy>(
        layout: Layout,
        values: &[T],
        picks: impl Fn(T) -> bool,
    ) -> Result<Self> {
        let mut picked = Self::empty(layout)?;
        let parts = values
            .chunks(layout.cols)
            .flat_map(|line| line.chunks(WORD));
        for (word, part) in picked.words.iter_mut().zip(parts) {
            *word = part
                .iter()
                .rfold(0, |word, &value| word << 1 | u64::from(picks(value)));
        }
        Ok(picked)
    }

    pub fn try_clone(&self) -> Result<Self> {
        let words = copied(&self.words)?;
        Ok(Self { words, ..*self })
    }

    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.stride..][..self.stride]
    }

    pub fn holds(&self, (row, col): Cell) -> bool {
        self.row(row)[col / WORD] >> (col % WORD) & 1 != 0
    }

    #[inline]
    pub fn prefetch(&self, (row, col): Cell) {
        crate::simd::prefetch(&self.words, row * self.stride + col / WORD);
    }

    pub fn holds_run(&self, row: usize, mut cols: Range<usize>) -> bool {
        let words = self.row(row);
        cols.all(|col| words[col / WORD] >> (col % WORD) & 1 != 0)
    }

    pub fn count(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    pub fn remove(&mut self, (row, col): Cell) {
        self.row_mut(row)[col / WORD] &= !(1 << (col % WORD));
    }

    pub fn insert(&mut self, (row, col): Cell) {
        self.row_mut(row)[col / WORD] |= 1 << (col % WORD);
    }

    pub fn insert_run(&mut self, row: usize, cols: Range<usize>) {
        let (words, mut col) = (self.row_mut(row), cols.start);
        while col < cols.end {
            let len = (cols.end - col).min(WORD - col % WORD);
            words[col / WORD] |= u64::MAX >> (WORD - len) << (col % WORD);
            col += len;
        }
    }

    fn trimmed(mut self) -> Self {
        let on_map = u64::MAX >> (self.stride * WORD - self.layout.cols);
        let last_words = self.words[self.stride - 1..]
            .iter_mut()
            .step_by(self.stride);
        last_words.for_each(|word| *word &= on_map);
        self
    }

    pub fn inverted(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.trimmed()
    }

    /// Combines each word with the other's. `combine` must make 0 of two zeros.
    pub fn with(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        (self.words.iter_mut().zip(&other.words))
            .for_each(|(word, other)| *word = combine(*word, *other));
        self
    }

    /// Adds the cells of `other`, moved by an offset. Those that leave their layer are dropped.
    pub fn with_moved(mut self, other: &Self, down: isize, right: isize) -> Self {
        let rows = self.layout.layer_rows();
        for top in (0..self.layout.rows).step_by(rows) {
            for row in down.max(0) as usize..rows.saturating_add_signed(down.min(0)) {
                let from = other.row((top + row).wrapping_add_signed(-down));
                add_shifted(self.row_mut(top + row), from, right);
            }
        }
        self.trimmed()
    }

    /// The cells that a brush covers from any of these. It takes a pass for each row of the brush.
    pub fn dilated(&self, mut brush: Brush) -> Result<Self> {
        sort_by_key(&mut brush, |(_, cols)| cols.len());
        let (mut all, mut wide, mut covered) = (Self::empty(self.layout)?, self.try_clone()?, 0..1);
        for (down, cols) in brush {
            // Each step at most doubles one side, since what has fallen off the other edge can't come back.
            while covered != cols {
                let right = match covered.end < cols.end {
                    true => (cols.end - covered.end).min(covered.end),
                    false => (cols.start - covered.start).max(covered.start - 1),
                };
                covered = covered.start + right.min(0)..covered.end + right.max(0);
                wide = wide.try_clone()?.with_moved(&wide, 0, right);
            }
            all = all.with_moved(&wide, down, 0);
        }
        Ok(all)
    }

    /// The cells from which a brush covers only these, and stays within the layer.
    pub fn eroded(&self, brush: &Brush) -> Result<Self> {
        let mirrored = brush
            .iter()
            .map(|(down, cols)| (-down, 1 - cols.end..1 - cols.start));
        let mut misfits = self.try_clone()?.inverted().dilated(collect(mirrored)?)?;
        let reach = |of: fn(&(isize, Range<isize>)) -> isize, most: usize| {
            (brush.iter().map(of).fold(0, isize::max) as usize).min(most)
        };
        let (rows, cols) = (self.layout.layer_rows(), self.layout.cols);
        let inner_rows = reach(|line| -line.0, rows)..rows - reach(|line| line.0, rows);
        let (left, right) = (
            reach(|line| -line.1.start, cols),
            reach(|line| line.1.end - 1, cols),
        );
        for row in 0..self.layout.rows {
            let is_inner = inner_rows.contains(&self.layout.position((row, 0))[1]);
            misfits.insert_run(row, 0..if is_inner { left } else { cols });
            misfits.insert_run(row, cols - right..cols);
        }
        Ok(misfits.inverted())
    }

    pub fn runs(&self) -> Result<Runs> {
        let (mut ends, mut firsts) = (Vec::new(), zeroed(self.layout.rows + 1)?);
        for row in 0..self.layout.rows {
            let mut before = 0;
            for (first, &word) in (0u32..).step_by(WORD).zip(self.row(row)) {
                let mut changes = word ^ (word << 1 | before);
                before = word >> (WORD - 1);
                if changes != 0 {
                    reserve(&mut ends, WORD)?;
                    ends.extend((0..changes.count_ones()).map(|_| {
                        let col = first + changes.trailing_zeros();
                        changes &= changes - 1;
                        col
                    }));
                }
            }
            if before != 0 {
                push(&mut ends, self.layout.cols as u32)?;
            }
            firsts[row + 1] = ends.len() / 2;
        }
        Ok(Runs { ends, firsts })
    }
}

/// Adds to a row the bits of another, moved to the right.
pub(crate) fn add_shifted(row: &mut [u64], from: &[u64], right: isize) {
    // Each word gets the low part of one word of the source, and the high part of the one before it.
    let (words, bits) = (
        right.div_euclid(WORD as isize),
        right.rem_euclid(WORD as isize) as u32,
    );
    let mut add = |words: isize, part: &dyn Fn(&mut [u64], &[u64])| {
        let skip = |count: isize| (count.max(0) as usize).min(from.len());
        part(&mut row[skip(words)..], &from[skip(-words)..]);
    };
    add(words, &|to, from| {
        to.iter_mut()
            .zip(from)
            .for_each(|(to, from)| *to |= from << bits)
    });
    if bits > 0 {
        add(words + 1, &|to, from| {
            to.iter_mut()
                .zip(from)
                .for_each(|(to, from)| *to |= from >> (u64::BITS - bits))
        });
    }
}

/// The stretches of cells along each row of a [`Bitmap`], numbered in row order.
pub(crate) struct Runs {
    /// The first column of each, and the one after its last.
    ends: Vec<u32>,
    /// The number of each row's first run, and then how many there are.
    firsts: Vec<usize>,
}

impl Runs {
    pub fn count(&self) -> usize {
        self.ends.len() / 2
    }

    /// The same cells, in runs that also end after each cell for which `is_last` holds.
    pub fn cut(&self, is_last: &dyn Fn(Cell) -> bool) -> Result<Self> {
        let (mut ends, mut firsts) = (Vec::new(), zeroed(self.firsts.len())?);
        for row in 0..firsts.len() - 1 {
            for cols in self.in_row(row).map(|run| self.cols(run)) {
                let cuts = (cols.start + 1..cols.end).filter(|&col| is_last((row, col - 1)));
                let all = [cols.start]
                    .into_iter()
                    .chain(cuts.flat_map(|col| [col; 2]))
                    .chain([cols.end]);
                extend(&mut ends, all.map(|col| col as u32))?;
            }
            firsts[row + 1] = ends.len() / 2;
        }
        Ok(Self { ends, firsts })
    }

    /// The numbers of a row's runs.
    pub fn in_row(&self, row: usize) -> Range<usize> {
        self.firsts[row]..self.firsts[row + 1]
    }

    pub fn cols(&self, run: usize) -> Range<usize> {
        let [start, end] = self.ends.as_chunks().0[run];
        start as usize..end as usize
    }

    /// Each run's number, row and columns.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, Range<usize>)> + Clone {
        let rows = 0..self.firsts.len() - 1;
        rows.flat_map(move |row| self.in_row(row).map(move |run| (run, row, self.cols(run))))
    }

    /// The first run that ends after a cell. It may be in a later row, or past the last.
    pub fn first_past(&self, (row, col): Cell) -> usize {
        let runs: &[[u32; 2]] = &self.ends.as_chunks().0[self.in_row(row)];
        self.firsts[row] + runs.partition_point(|run| run[1] as usize <= col)
    }

    /// The run that holds a cell.
    pub fn find(&self, cell: Cell) -> Option<usize> {
        Some(self.first_past(cell))
            .filter(|&run| self.in_row(cell.0).contains(&run) && self.cols(run).start <= cell.1)
    }
}
