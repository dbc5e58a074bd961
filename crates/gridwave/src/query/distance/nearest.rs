//! The source in which each cell's directions end.

use std::hint::select_unpredictable;
use std::ops::{Range, Sub};

use bytemuck::{Pod, cast};

use super::Field;
use super::flow::Flow;
use crate::graph::{OFFSETS, Offset, SIDE};
use crate::memory::{collect, zeroed};
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Error, ErrorKind, Result};

/// How many cells are passed between two counts of work.
const PART: usize = 1 << 16;

impl Field<'_> {
    /// For each cell, in row order, the number of the source where its [directions](Field::directions)
    /// end, or -1.
    ///
    /// ```
    /// use gridwave::{Distance, Grid};
    ///
    /// let field = Distance::new(&Grid::open(1, 4)?).sources([(0, 3), (0, 0)]).run()?;
    /// assert_eq!(field.nearest()?, [1, 1, 0, 0]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn nearest(&self) -> Result<Vec<i32>> {
        if self.problem.source_count() > i32::MAX as usize {
            let message = "there are too many sources to number in 32 bits";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        let (flow, workers) = (self.flow()?, Workers::new(None, self.progress.0));
        if flow.offsets.len() < i32::MAX as usize {
            return self.label::<i32>(flow, &workers);
        }
        let wide = self.label::<i64>(flow, &workers)?;
        collect(wide.into_iter().map(|label| label as i32))
    }
}

/// What a cell holds during labelling. From -1 up it is a finished label. Below that it is a link, which is the
/// index of a cell that will get the same label.
trait Entry: Pod + Ord + From<i32> + Into<i64> + Sub<Output = Self> {
    fn new(value: i64) -> Self;

    #[inline(always)]
    fn link_to(index: usize) -> Self {
        Self::new(-2 - index as i64)
    }

    #[inline(always)]
    fn link(self) -> Option<usize> {
        usize::try_from(-2 - self.into()).ok()
    }
}

impl Entry for i32 {
    fn new(value: i64) -> Self {
        value as Self
    }
}

impl Entry for i64 {
    fn new(value: i64) -> Self {
        value
    }
}

impl Field<'_> {
    /// Following each cell's moves to their end would jump between rows and miss the cache. So a first pass, in
    /// row order, resolves all moves up and along a row, and leaves links for those down. A second pass runs
    /// backward, and finds that nearly every link leads to a cell that is already labelled.
    fn label<E: Entry>(&self, flow: &Flow, workers: &Workers) -> Result<Vec<E>> {
        let layout = self.grid().terrain().layout;
        let cols = self.cols();
        let stencil = self.problem.units.metric.stencil;
        let stays_near =
            stencil.walks().len() <= OFFSETS.len() && !stencil.joins_layers() && !layout.wraps;
        let mut entries: Vec<E> = zeroed(layout.cells())?;
        let mut roots = self.roots()?.iter().peekable();
        let mut links = flow.links.iter().peekable();
        for (first, moves) in (0..).step_by(cols).zip(flow.offsets.chunks_exact(cols)) {
            let (done, rest) = entries.split_at_mut(first);
            let (above, row) = (&done[first.saturating_sub(cols)..], &mut rest[..cols]);
            if stays_near {
                with_simd!(workers.tuning.level, _simd => link_row(moves, first, above, row));
            } else {
                for (col, entry) in row.iter_mut().enumerate() {
                    let next = flow
                        .next((first / cols, col))
                        .map(|(next, _)| layout.index(next));
                    *entry = next.map_or(E::from(-1), |next| {
                        done.get(next).copied().unwrap_or(E::link_to(next))
                    });
                }
            }
            while let Some(&(index, source)) = roots.next_if(|root| root.0 < first + cols) {
                row[index - first] = E::new(source as i64);
            }
            while let Some(&(index, next)) = links.next_if(|link| link.0 < first + cols) {
                row[index - first] = E::link_to(layout.index(next));
            }
            if stays_near {
                with_simd!(workers.tuning.level, _simd => skip_along_row(moves, row));
            }
            workers.count(cols as u64, 1.0)?;
        }
        for first in (0..entries.len()).step_by(PART).rev() {
            let part = first..entries.len().min(first + PART);
            with_simd!(workers.tuning.level, _simd => label_part(&mut entries, part));
            workers.count(PART as u64, 1.0)?;
        }
        Ok(entries)
    }
}

/// Compares two moves as one number each, which takes no branch.
#[inline(always)]
fn is(taken: Offset, wanted: Offset) -> bool {
    cast::<_, u16>(taken) == cast::<_, u16>(wanted)
}

/// Gives each cell of a row the entry of the cell that it moves up to, or else a link to its next cell.
#[inline(always)]
fn link_row<E: Entry>(moves: &[Offset], first: usize, above: &[E], row: &mut [E]) {
    let (cols, own) = (E::new(row.len() as i64), E::link_to(first));
    for ((entry, &[down, right]), col) in row.iter_mut().zip(moves).zip(0..i32::MAX) {
        let link =
            own - E::from(col) - E::from(right.into()) - if down > 0 { cols } else { E::from(0) };
        *entry = if [down, right] == [0, 0] {
            E::from(-1)
        } else {
            link
        };
    }
    for (skip_own, skip_above, offset) in [(0, 0, [-1, 0]), (1, 0, [-1, -1]), (0, 1, [-1, 1])] {
        let cells = row[skip_own..].iter_mut().zip(&moves[skip_own..]);
        for ((entry, &taken), &next) in cells.zip(above.get(skip_above..).unwrap_or_default()) {
            *entry = select_unpredictable(is(taken, offset), next, *entry);
        }
    }
}

/// Gives each cell that moves left or right the entry of the cell where it leaves the row.
#[inline(always)]
fn skip_along_row<E: Entry>(moves: &[Offset], row: &mut [E]) {
    let has = |part: &[Offset], wanted| part.iter().fold(false, |any, &own| any | is(own, wanted));
    let mut carried = row[0];
    for (entries, moves) in row.chunks_mut(SIDE).zip(moves.chunks(SIDE)) {
        let moves = if has(moves, [0, -1]) { moves } else { &[] };
        for (entry, &taken) in entries.iter_mut().zip(moves) {
            carried = select_unpredictable(is(taken, [0, -1]), carried, *entry);
            *entry = carried;
        }
        carried = entries[entries.len() - 1];
    }
    for (entries, moves) in row.rchunks_mut(SIDE).zip(moves.rchunks(SIDE)) {
        let moves = if has(moves, [0, 1]) { moves } else { &[] };
        for (entry, &taken) in entries.iter_mut().zip(moves).rev() {
            carried = select_unpredictable(is(taken, [0, 1]), carried, *entry);
            *entry = carried;
        }
        carried = entries[0];
    }
}

/// Labels some cells, last first. All after them are labelled.
#[inline(always)]
fn label_part<E: Entry>(entries: &mut [E], part: Range<usize>) {
    for first in part.clone().step_by(SIDE).rev() {
        let cells = first..part.end.min(first + SIDE);
        let (least, own) = (entries[cells.clone()].iter().copied().min(), entries[first]);
        if least >= Some(E::from(-1)) {
            continue;
        }
        // Neighbouring cells often all link to one cell, or to a run of cells. Those are labelled in one go.
        let link = own.link().unwrap_or(first);
        let pairs = entries[cells.clone()].iter().zip(0..);
        if pairs
            .clone()
            .fold(true, |all, (&entry, _)| all & (entry == own))
        {
            let label = resolve(entries, link);
            entries[cells].fill(label);
        } else if link >= cells.end
            && pairs.fold(true, |all, (&entry, at)| all & (entry == own - E::from(at)))
        {
            entries.copy_within(link..link + cells.len(), first);
        } else {
            for index in cells.rev() {
                let known = entries[entries[index].link().unwrap_or(index)];
                entries[index] = if known < E::from(-1) {
                    resolve(entries, index)
                } else {
                    known
                };
            }
        }
    }
}

/// Follows the links from a cell to a label, and gives it to every cell on the way.
#[inline(never)]
fn resolve<E: Entry>(entries: &mut [E], mut index: usize) -> E {
    let mut label = entries[index];
    while let Some(link) = label.link() {
        label = entries[link];
    }
    while let Some(link) = std::mem::replace(&mut entries[index], label).link() {
        index = link;
    }
    label
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Distance, Grid};

    #[test]
    fn a_map_past_32_bits_would_get_the_same_labels() {
        let grid =
            Grid::from_fn(300, 300, |(row, col)| row % 7 != 3 || col % 90 == row % 90).unwrap();
        let field = Distance::new(&grid)
            .sources([(0, 0), (299, 5), (151, 299)])
            .run()
            .unwrap();
        let flow = field.flow().unwrap();
        let wide = field.label::<i64>(flow, &Workers::new(None, None)).unwrap();
        assert!(
            wide.into_iter()
                .eq(field.nearest().unwrap().into_iter().map(i64::from))
        );
    }
}
