//! Telling the walls of a drawing from its thin strokes.

use super::bitmap::Brush;
use super::{Bitmap, Grid};
use crate::error::{LARGEST, check_range};
use crate::graph::OFFSETS;
use crate::memory::collect;
use crate::plan::Features;
use crate::{Moves, Result, TOLERANCE};

impl Grid {
    /// The map without the walls that are thinner than `width`, in the unit of the cell size: the door
    /// swings, labels and furniture of a drawing. Solid walls stay.
    ///
    /// A wall stays where a square or a disc of that width, rounded up to whole cells, fits in it.
    ///
    /// ```
    /// use gridwave::Grid;
    ///
    /// let plan = Grid::from_rows(&["##..#.", "##..#.", "##...#"])?;
    /// assert_eq!(plan.with_min_wall(2.0)?.open_count(), 12);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn with_min_wall(&self, width: f64) -> Result<Self> {
        check_range("min_wall", width, 0.0, LARGEST)?;
        Features::MIN_WALL.check(self, Moves::FOUR)?;
        let layout = self.terrain().layout;
        let cells = |side: f64, most: usize| {
            ((width / side * (1.0 - TOLERANCE)).ceil() as usize).clamp(1, most + 1)
        };
        let rows = cells(self.meta.cell_size.0, layout.layer_rows());
        let cols = cells(self.meta.cell_size.1, layout.cols);
        let walls = Bitmap::of_walls(self.terrain())?;
        if rows > layout.layer_rows() || cols > layout.cols {
            return self.with_all(true, &walls);
        }
        let (square, disc) = (
            brush(rows, cols, |_| 0)?,
            brush(rows, cols, |row| inset_of_disc(row, rows, cols))?,
        );
        // A square doesn't fit in a slanted wall, but a disc does. A disc also fits where two thin strokes
        // cross, so it counts only if it fits in a neighbouring cell too.
        let (discs, mut beside) = (walls.eroded(&disc)?, Bitmap::empty(layout)?);
        for [down, right] in OFFSETS {
            beside = beside.with_moved(&discs, down.into(), right.into());
        }
        let in_discs = beside
            .with(&discs, |beside, fits| beside & fits)
            .dilated(disc)?;
        let in_squares = walls.eroded(&square)?.dilated(square)?;
        self.with_all(
            true,
            &in_squares
                .with(&in_discs, |one, other| one | other)
                .inverted(),
        )
    }
}

/// A shape that is so many cells high and wide, and leaves out `inset` cells at both ends of each row. Its own cell
/// is in the middle of its top row.
fn brush(rows: usize, cols: usize, inset: impl Fn(usize) -> usize) -> Result<Brush> {
    let middle = (cols - 1) / 2;
    collect((0..rows).map(|row| {
        let inset = inset(row).min(middle);
        (
            row as isize,
            inset as isize - middle as isize..(cols - inset - middle) as isize,
        )
    }))
}

/// The disc's diameter is half a cell less than its height and width, or a small one would fill its whole square.
fn inset_of_disc(row: usize, rows: usize, cols: usize) -> usize {
    // These are in half cells, from the middle.
    let (tall, wide) = (rows as f64 - 0.5, cols as f64 - 0.5);
    let rise = (2 * row + 1).abs_diff(rows) as f64 / tall;
    let reach = wide * (1.0 - rise * rise).sqrt();
    ((cols as f64 - 1.0 - reach) / 2.0).ceil() as usize
}
