//! Counting the connected parts of a map.

use super::Grid;
use crate::memory::{push, zeroed};
use crate::{Moves, Result};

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
        let lean = usize::from(moves.stencil()?.slips_between_walls());
        let mut line = zeroed(self.cols())?;
        let (mut parents, mut above, mut here) = (Vec::new(), Vec::<Run>::new(), Vec::new());
        let mut joins = 0;
        for row in 0..self.rows() {
            self.terrain.read_row(row, &mut line);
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
                    joins += usize::from(other != label);
                    parents[other] = label;
                }
                push(&mut here, Run { start, end, label })?;
            }
            std::mem::swap(&mut above, &mut here);
            here.clear();
        }
        Ok(parents.len() - joins)
    }
}

fn root(parents: &mut [usize], mut label: usize) -> usize {
    while parents[label] != label {
        parents[label] = parents[parents[label]];
        label = parents[label];
    }
    label
}
