//! How far each cell is from a wall, in a straight line.

use super::Grid;
use crate::Result;
use crate::memory::{reserve, zeroed};

impl Grid {
    /// For each cell, in row order, the exact straight distance from its centre to the nearest
    /// wall's, in the unit of the cell size. It is 0 in walls, and +∞ on a map that has none. The
    /// map's edge is no wall.
    ///
    /// ```
    /// let grid = gridwave::Grid::from_rows(&["#..", "..."])?;
    /// assert_eq!(grid.wall_distance()?, [0.0, 1.0, 4.0, 1.0, 2.0, 5.0].map(f64::sqrt));
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn wall_distance(&self) -> Result<Vec<f64>> {
        let (cols, aspect, height) = (self.cols(), self.aspect(), self.cell_size.0);
        let mut distances: Vec<f64> = zeroed(self.terrain().layout.cells())?;
        let (mut open, mut gaps) = (zeroed(cols)?, zeroed::<f64>(cols)?);
        // First the rows to the nearest wall above, and then to the nearest in the whole column.
        gaps.fill(f64::INFINITY);
        for (row, line) in distances.chunks_exact_mut(cols).enumerate() {
            self.terrain().read_row(row, &mut open);
            for (gap, &is_open) in gaps.iter_mut().zip(&open) {
                *gap = if is_open { *gap + 1.0 } else { 0.0 };
            }
            line.copy_from_slice(&gaps);
        }
        let mut envelope = Vec::new();
        reserve(&mut envelope, cols)?;
        for line in distances.chunks_exact_mut(cols).rev() {
            for (gap, &above) in gaps.iter_mut().zip(&*line) {
                *gap = above.min(*gap + 1.0);
            }
            find_envelope(&gaps, aspect, &mut envelope);
            let mut end = cols;
            for wall in envelope.iter().rev() {
                let first = ((wall.nearest_from + 1.0) as usize).min(end);
                for (col, distance) in (first..).zip(&mut line[first..end]) {
                    let across = (col as f64 - wall.col) * aspect;
                    *distance = (wall.gap_squared + across * across).sqrt() * height;
                }
                end = first;
            }
        }
        Ok(distances)
    }
}

/// A column's nearest wall, as one row sees it.
struct Wall {
    col: f64,
    gap_squared: f64,
    /// Past this column it is nearer than all walls to its left.
    nearest_from: f64,
}

/// Lists the walls that are nearest to some part of a row, from the left. The squares of their
/// distances are parabolas, and this is Felzenszwalb and Huttenlocher's lower envelope of them.
fn find_envelope(gaps: &[f64], aspect: f64, envelope: &mut Vec<Wall>) {
    envelope.clear();
    for (col, gap) in gaps.iter().enumerate().filter(|(_, gap)| gap.is_finite()) {
        let (col, gap_squared) = (col as f64, gap * gap);
        let mut nearest_from = f64::NEG_INFINITY;
        while let Some(last) = envelope.last() {
            let lean = (gap_squared - last.gap_squared) / (aspect * aspect * (col - last.col));
            nearest_from = 0.5 * (col + last.col + lean);
            if nearest_from > last.nearest_from {
                break;
            }
            envelope.pop();
        }
        envelope.push(Wall {
            col,
            gap_squared,
            nearest_from,
        });
    }
}
