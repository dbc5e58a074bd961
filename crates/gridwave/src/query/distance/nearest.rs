//! The source in which each cell's directions end.

use std::ops::ControlFlow;

use bytemuck::Pod;

use super::Field;
use super::directions::UNWATCHED;
use crate::graph::Offset;
use crate::memory::zeroed;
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
        self.nearest_with(&UNWATCHED)
    }

    /// [`Field::nearest`], with a callback as for [`Distance::progress`](crate::Distance::progress).
    pub fn nearest_with(
        &self,
        progress: &(dyn Fn(f64) -> ControlFlow<()> + Sync),
    ) -> Result<Vec<i32>> {
        if self.problem.sources.len() > i32::MAX as usize {
            let message = "there are too many sources to number in 32 bits";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        let (directions, roots) = (self.directions_with(progress)?, self.roots()?);
        let workers = Workers::new(None, Some(progress));
        if directions.len() < i32::MAX as usize {
            return label::<i32>(directions, self.cols(), roots, &workers);
        }
        let wide = label::<i64>(directions, self.cols(), roots, &workers)?;
        let mut labels = zeroed(wide.len())?;
        for (label, wide) in labels.iter_mut().zip(wide) {
            *label = wide as i32;
        }
        Ok(labels)
    }
}

/// A label from -1 up, or below that a link to the cell whose label this one shares.
trait Entry: Pod + Into<i64> {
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

/// Following each cell's moves would jump between rows. So one pass in row order skips all moves up
/// and left, and one pass back then finds nearly every link already labelled.
fn label<E: Entry>(
    directions: &[Offset],
    cols: usize,
    roots: &[(usize, usize)],
    workers: &Workers,
) -> Result<Vec<E>> {
    let mut entries: Vec<E> = zeroed(directions.len())?;
    let (mut roots, mut first) = (roots.iter().peekable(), 0);
    while first < entries.len() {
        let end = roots
            .peek()
            .map_or(entries.len(), |root| root.0)
            .min(first + PART);
        for (index, &[down, right]) in (first..).zip(&directions[first..end]) {
            let next =
                index.wrapping_add_signed(isize::from(down) * cols as isize + isize::from(right));
            entries[index] = match next.cmp(&index) {
                std::cmp::Ordering::Less => entries[next],
                std::cmp::Ordering::Equal => E::new(-1),
                std::cmp::Ordering::Greater => E::link_to(next),
            };
        }
        workers.count((end - first) as u64, 1.0)?;
        first = end;
        if let Some(&(index, source)) = roots.next_if(|root| root.0 == end) {
            (entries[index], first) = (E::new(source as i64), index + 1);
        }
    }
    for first in (0..entries.len()).step_by(PART).rev() {
        for index in (first..entries.len().min(first + PART)).rev() {
            if let Some(link) = entries[index].link() {
                let known = entries[link];
                entries[index] = if known.link().is_none() {
                    known
                } else {
                    resolve(&mut entries, link)
                };
            }
        }
        workers.count(PART as u64, 1.0)?;
    }
    Ok(entries)
}

/// Follows the links from a cell to a label, and gives it to every cell on the way.
#[cold]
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
        let (moves, roots) = (field.directions().unwrap(), field.roots().unwrap());
        let wide = label::<i64>(moves, 300, roots, &Workers::new(None, None)).unwrap();
        assert!(
            wide.into_iter()
                .eq(field.nearest().unwrap().into_iter().map(i64::from))
        );
    }
}
