//! Telling the walls of a drawing from its thin strokes.

use std::ops::Range;

use super::Grid;
use crate::error::{LARGEST, check_range};
use crate::graph::Layout;
use crate::memory::{collect, zeroed};
use crate::plan::Features;
use crate::{Cell, Moves, Result, TOLERANCE};

/// A shape, as the columns that it covers in each of its rows.
type Brush = Vec<Range<usize>>;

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
        let (walls, mut cover) = (WallRuns::new(self)?, zeroed::<usize>(layout.cells())?);
        let square = collect(std::iter::repeat_n(0..cols, rows))?;
        let disc = disc(rows, cols)?;
        for cell in layout.all_cells() {
            // A square doesn't fit in a slanted wall, but a disc does. A disc also fits where two thin strokes
            // cross, so it counts only if it fits in a neighbouring cell too.
            let mut around = (layout.neighbours(cell)).filter(|&next| walls.hold(&disc, next));
            let brush = match cell {
                _ if walls.hold(&square, cell) => &square,
                _ if walls.hold(&disc, cell) && around.next().is_some() => &disc,
                _ => continue,
            };
            for (row, span) in (cell.0..).zip(brush) {
                let length = &mut cover[layout.index((row, cell.1 + span.start))];
                *length = span.len().max(*length);
            }
        }
        // So far each cell holds the longest covered span that starts in it. Carrying what is left of each span
        // to the right leaves 0 only in the cells that no brush covers.
        for index in 1..cover.len() {
            cover[index] = cover[index].max(cover[index - 1].saturating_sub(1));
        }
        self.with_all(true, &|cell| cover[layout.index(cell)] == 0)
    }
}

/// A disc that is so many cells high and wide. Its diameter is half a cell less, or a small one would fill its
/// whole square.
fn disc(rows: usize, cols: usize) -> Result<Brush> {
    // These are in half cells, from the middle.
    let (tall, wide) = (rows as f64 - 0.5, cols as f64 - 0.5);
    collect((0..rows).map(|row| {
        let rise = (2 * row + 1).abs_diff(rows) as f64 / tall;
        let reach = wide * (1.0 - rise * rise).sqrt();
        let inset = ((cols as f64 - 1.0 - reach) / 2.0).ceil() as usize;
        let inset = inset.min((cols - 1) / 2);
        inset..cols - inset
    }))
}

/// For each cell, how many walls in a row start in it and run to the right.
struct WallRuns {
    layout: Layout,
    lengths: Vec<usize>,
}

impl WallRuns {
    fn new(grid: &Grid) -> Result<Self> {
        let layout = grid.terrain().layout;
        let mut lengths = zeroed(layout.cells())?;
        for (row, line) in lengths.chunks_exact_mut(layout.cols).enumerate() {
            let mut run = 0;
            for (col, length) in line.iter_mut().enumerate().rev() {
                run = if grid.is_open((row, col)) { 0 } else { run + 1 };
                *length = run;
            }
        }
        Ok(Self { layout, lengths })
    }

    /// Whether a brush with this top left corner covers only walls, all in one layer.
    fn hold(&self, brush: &Brush, (top, left): Cell) -> bool {
        let fits = |(row, span): (usize, &Range<usize>)| {
            let first = (row, left + span.start);
            self.layout.contains(first) && self.lengths[self.layout.index(first)] >= span.len()
        };
        (top..).zip(brush).all(fits) && top + brush.len() <= self.layout.layer_around(top).end
    }
}
