//! The connected parts of a map.

use super::Grid;
use crate::graph::Stencil;
use crate::memory::{push, zeroed};
use crate::plan::Features;
use crate::{Cell, Error, ErrorKind, Moves, Result};

/// Open cells `start..end` of one row.
struct Run {
    start: usize,
    end: usize,
    label: usize,
}

impl Grid {
    /// How many groups of open cells there are between which `moves` find no way. A link joins
    /// its ends whichever way it leads.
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
        Features::check_joining(self, moves)?;
        let stencil = moves.stencil()?.least_joining();
        if !self.has_only_runs(stencil) {
            return Ok(count_regions(&self.region_labels(moves)?));
        }
        let parents = self.join_runs(stencil, |_, _| {})?;
        let roots = (0..parents.len()).filter(|&run| parents[run] == run);
        Ok(roots.count())
    }

    /// The number of each cell's [region](Grid::regions), in row order, or -1 in a wall. Regions
    /// count from 0, by their first cell. Unless a link is one-way, two cells have a route exactly
    /// when their numbers agree.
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
        Features::check_joining(self, moves)?;
        let stencil = moves.stencil()?.least_joining();
        // Until the runs are joined, a cell holds one more than the number of its run.
        let mut parents = self.join_runs(stencil, |row, run| {
            labels[row * cols..][run.start..run.end].fill((run.label + 1) as i32);
        })?;
        if parents.len() > i32::MAX as usize {
            let message = "the map has too many parts to number in 32 bits; label it in pieces";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        if !self.has_only_runs(stencil) {
            self.join_the_rest(stencil, &labels, &mut parents);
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

    /// Whether [`Grid::join_runs`] alone finds the regions. It knows only the moves between touching squares.
    fn has_only_runs(&self, stencil: Stencil) -> bool {
        let terrain = self.terrain();
        matches!(stencil, Stencil::Four | Stencil::Eight(_))
            && terrain.links.is_empty()
            && !terrain.layout.wraps
    }

    /// Joins runs across every move and link, cell by cell. The stencil must have no move that walls beside it can block.
    fn join_the_rest(&self, stencil: Stencil, runs: &[i32], parents: &mut [usize]) {
        let layout = self.terrain().layout;
        let mut join = |one: Cell, other: Cell| {
            let [one, other] = [one, other].map(|cell| runs[layout.index(cell)]);
            if one > 0 && other > 0 {
                let [one, other] = [one, other].map(|run| root(parents, run as usize - 1));
                parents[one.min(other)] = one.max(other);
            }
        };
        for cell in layout.all_cells().filter(|&cell| self.is_open(cell)) {
            let at = layout.tile_cell(cell);
            for &offset in stencil.walks().iter().filter(|&&offset| offset > [0; 3]) {
                if let Some(next) = layout.moved(cell, offset)
                    && stencil.barred(offset, at.row, |_| 0) >> at.col & 1 == 0
                {
                    join(cell, next);
                }
            }
        }
        self.links()
            .iter()
            .for_each(|link| join(link.from(), link.to()));
    }

    /// Calls `visit` with each run and its row, in row order. Returns a union-find forest, as the parent of
    /// each run, in which runs that touch have the same root.
    fn join_runs(
        &self,
        stencil: Stencil,
        mut visit: impl FnMut(usize, &Run),
    ) -> Result<Vec<usize>> {
        let lean = usize::from(matches!(stencil, Stencil::Eight(_)));
        let mut line = zeroed(self.cols())?;
        let (mut parents, mut above, mut here) = (Vec::new(), Vec::<Run>::new(), Vec::new());
        for row in 0..self.rows() {
            if row.is_multiple_of(self.layer_rows()) {
                above.clear();
            }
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
                while (above.get(first_above)).is_some_and(|run| run.end + lean <= start) {
                    first_above += 1;
                }
                let rest = above[first_above..].iter();
                for run in rest.take_while(|run| run.start < end + lean) {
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

/// How many regions the [labels](Grid::region_labels) of a map have.
pub(crate) fn count_regions(labels: &[i32]) -> usize {
    (labels.iter().copied().fold(-1, i32::max) + 1) as usize
}

fn root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}
