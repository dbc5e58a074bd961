//! The connected parts of a map.

use super::Grid;
use crate::memory::{push, zeroed};
use crate::{Error, ErrorKind, Moves, Result};

/// Open cells `start..end` of one row.
struct Run {
    start: usize,
    end: usize,
    label: usize,
}

impl Grid {
    /// How many groups of open cells there are between which `moves` find no way.
    ///
    /// ```
    /// use gridwave::{Corners, Grid, Moves};
    ///
    /// let grid = Grid::from_rows(&[".#", "#."])?;
    /// assert_eq!(grid.regions(Moves::FOUR)?, 2);
    /// assert_eq!(grid.regions(Moves::EIGHT.corners(Corners::Always))?, 1);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn regions(&self, moves: Moves) -> Result<usize> {
        let parents = self.join_runs(moves, |_, _| {})?;
        Ok((0..parents.len())
            .filter(|&run| parents[run] == run)
            .count())
    }

    /// The number of each cell's [region](Grid::regions), in row order, or -1 in a wall. Regions
    /// count from 0, by their first cell. Two cells have a route exactly when their numbers agree.
    ///
    /// ```
    /// use gridwave::{Grid, Moves};
    ///
    /// let grid = Grid::from_rows(&[".#.", "#.."])?;
    /// assert_eq!(grid.region_labels(Moves::FOUR)?, [0, -1, 1, -1, 1, 1]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn region_labels(&self, moves: Moves) -> Result<Vec<i32>> {
        let (cols, mut labels) = (self.cols(), zeroed::<i32>(self.terrain().layout.cells())?);
        // Until the runs are joined, a cell holds one more than the number of its run.
        let mut parents = self.join_runs(moves, |row, run| {
            labels[row * cols..][run.start..run.end].fill((run.label + 1) as i32);
        })?;
        if parents.len() > i32::MAX as usize {
            let message = "the map has too many parts to number in 32 bits; label it in pieces";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        let (mut numbers, mut count) = (zeroed::<i32>(parents.len() + 1)?, 0);
        numbers.fill(-1);
        for run in 0..parents.len() {
            let root = root(&mut parents, run);
            if numbers[root + 1] < 0 {
                (numbers[root + 1], count) = (count, count + 1);
            }
            numbers[run + 1] = numbers[root + 1];
        }
        labels
            .iter_mut()
            .for_each(|label| *label = numbers[*label as usize]);
        Ok(labels)
    }

    /// Calls `visit` with each run and its row, in row order. Returns the parent of each run, in a
    /// forest that has a tree for each region.
    fn join_runs(&self, moves: Moves, mut visit: impl FnMut(usize, &Run)) -> Result<Vec<usize>> {
        let lean = usize::from(moves.stencil()?.slips_between_walls());
        let mut line = zeroed(self.cols())?;
        let (mut parents, mut above, mut here) = (Vec::new(), Vec::<Run>::new(), Vec::new());
        for row in 0..self.rows() {
            self.terrain().read_row(row, &mut line);
            let (mut end, mut first_above) = (0, 0);
            for cells in line.chunk_by(|a, b| a == b) {
                let start = end;
                end += cells.len();
                if !cells[0] {
                    continue;
                }
                let label = parents.len();
                push(&mut parents, label)?;
                first_above += above[first_above..]
                    .iter()
                    .take_while(|run| run.end + lean <= start)
                    .count();
                for run in above[first_above..]
                    .iter()
                    .take_while(|run| run.start < end + lean)
                {
                    let other = root(&mut parents, run.label);
                    parents[other] = label;
                }
                let run = Run { start, end, label };
                visit(row, &run);
                push(&mut here, run)?;
            }
            std::mem::swap(&mut above, &mut here);
            here.clear();
        }
        Ok(parents)
    }
}

fn root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}
