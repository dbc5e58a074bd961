//! The connected parts of a map.

use std::ops::Range;

use super::{Bitmap, Grid, Runs};
use crate::graph::{Graph, Layout, Metric, Offset3, Stencil};
use crate::memory::{collect, zeroed};
use crate::plan::Features;
use crate::{Cell, Error, ErrorKind, Moves, Result};

impl Grid {
    /// How many groups of open cells there are between which `moves` find no way. A link joins
    /// its ends whichever way it leads, and so does a fence that can be crossed one way.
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
        Ok(Regions::of_grid(self, moves)?.count)
    }

    /// The number of each cell's [region](Grid::regions), in row order, or -1 in a wall. Regions
    /// count from 0, by their first cell. Unless a link or a fence is one-way, two cells have a route exactly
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
        Regions::of_grid(self, moves)?.paint()
    }
}

/// The connected parts of a set of cells, numbered by their first cells.
pub(crate) struct Regions {
    pub count: usize,
    layout: Layout,
    runs: Runs,
    /// Each run's region. While runs are being joined, it is a union-find forest in which no parent comes after its child.
    labels: Vec<usize>,
}

impl Regions {
    /// Cells are joined by their sides, and perhaps by their corners, but never across a seam.
    pub fn of_cells(cells: &Bitmap, joins_corners: bool) -> Result<Self> {
        let mut regions = Self::apart(cells)?;
        regions.join_rows(joins_corners);
        Ok(regions.numbered())
    }

    pub fn of_grid(grid: &Grid, moves: Moves) -> Result<Self> {
        Features::check_joining(grid, moves)?;
        let stencil = moves.stencil()?.least_joining();
        let mut regions = Self::apart(&Bitmap::of_open_cells(grid.terrain())?)?;
        grid.check_fences(stencil)?;
        grid.check_seams(stencil)?;
        if grid.has_fences() {
            regions.runs = regions
                .runs
                .cut(&|cell @ (row, col)| grid.fence_cost(cell, (row, col + 1)) == f64::INFINITY)?;
            regions.labels = collect(0..regions.runs.count())?;
            let metric = Metric::lengths(moves, [1.0; 3])?.on_map(grid.terrain(), false);
            let graph = Graph::new(grid.terrain(), metric);
            regions.join_cell_by_cell(stencil, &|from, to, offset| {
                graph
                    .toll(from, offset)
                    .min(graph.toll(to, offset.map(|way| -way)))
                    < f64::INFINITY
            })?;
        } else {
            if !matches!(stencil, Stencil::Four | Stencil::Eight(_))
                || regions.layout.wraps_at_all()
            {
                regions.join_cell_by_cell(stencil, &|_, _, _| true)?;
            }
            regions.join_rows(matches!(stencil, Stencil::Eight(_)));
        }
        for link in grid.links() {
            if let [Some(one), Some(other)] =
                [link.from(), link.to()].map(|end| regions.runs.find(end))
            {
                join(&mut regions.labels, one, other);
            }
        }
        Ok(regions.numbered())
    }

    /// The region of a cell of the map.
    pub fn of(&self, cell: Cell) -> Option<usize> {
        self.runs.find(cell).map(|run| self.labels[run])
    }

    /// The region, row and columns of each run of cells, in row order.
    pub fn runs(&self) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
        (self.runs.iter()).map(|(run, row, cols)| (self.labels[run], row, cols))
    }

    /// The cells of those regions for which `is_picked` holds true.
    pub fn cells(&self, is_picked: &[bool]) -> Result<Bitmap> {
        let mut cells = Bitmap::empty(self.layout)?;
        for (_, row, cols) in self.runs().filter(|run| is_picked[run.0]) {
            cells.insert_run(row, cols);
        }
        Ok(cells)
    }

    /// Each run by itself.
    pub fn apart(cells: &Bitmap) -> Result<Self> {
        let (layout, runs) = (cells.layout, cells.runs()?);
        let (count, labels) = (runs.count(), collect(0..runs.count())?);
        Ok(Self {
            count,
            layout,
            runs,
            labels,
        })
    }

    /// Joins the runs that touch from one row to the next.
    fn join_rows(&mut self, joins_corners: bool) {
        let (runs, lean) = (&self.runs, usize::from(joins_corners));
        for row in (0..self.layout.rows).filter(|&row| self.layout.position((row, 0))[1] > 0) {
            let (mut above, mut here) = (runs.in_row(row - 1), runs.in_row(row));
            while !above.is_empty() && !here.is_empty() {
                let (upper, lower) = (runs.cols(above.start), runs.cols(here.start));
                if upper.start.max(lower.start) < upper.end.min(lower.end) + lean {
                    join(&mut self.labels, above.start, here.start);
                }
                // A run that ends no later than the other can touch nothing beyond that.
                above.start += usize::from(upper.end <= lower.end);
                here.start += usize::from(lower.end <= upper.end);
            }
        }
    }

    /// Joins runs across every move that `passes`. The stencil must have no move that walls beside it can block.
    fn join_cell_by_cell(
        &mut self,
        stencil: Stencil,
        passes: &dyn Fn(Cell, Cell, Offset3) -> bool,
    ) -> Result<()> {
        let (layout, run_of) = (self.layout, self.paint()?);
        for (run, row, cols) in self.runs.iter() {
            for cell in cols.map(|col| (row, col)) {
                let at = layout.tile_cell(cell);
                for &offset in stencil.walks().iter().filter(|&&offset| offset > [0; 3]) {
                    if let Some(next) = layout.moved(cell, offset)
                        && let Ok(other) = run_of[layout.index(next)].try_into()
                        && stencil.barred(offset, at.row, |_| 0) >> at.col & 1 == 0
                        && passes(cell, next, offset)
                    {
                        join(&mut self.labels, run, other);
                    }
                }
            }
        }
        Ok(())
    }

    fn numbered(mut self) -> Self {
        self.count = 0;
        for run in 0..self.labels.len() {
            let parent = std::mem::replace(&mut self.labels[run], self.count);
            self.labels[run] = self.labels[parent];
            self.count += usize::from(parent == run);
        }
        self
    }

    /// Each cell's label in row order, or -1.
    fn paint(&self) -> Result<Vec<i32>> {
        const BLOCK: usize = 8;
        if self.count > i32::MAX as usize {
            let message = "the map has too many parts to number in 32 bits; label it in pieces";
            return Err(Error::new(ErrorKind::Overflow, message));
        }
        let (cols, cells) = (self.layout.cols, self.layout.cells());
        let mut painted = zeroed::<i32>(cells + BLOCK)?;
        // Whole blocks suit short runs, whose lengths are hard to predict. What follows paints over the surplus.
        let mut done = 0;
        let mut paint_to = |end: usize, label: i32| {
            painted[done..][..BLOCK].fill(label);
            if end > done + BLOCK {
                painted[done + BLOCK..end].fill(label);
            }
            done = end;
        };
        self.runs().for_each(|(label, row, run)| {
            paint_to(row * cols + run.start, -1);
            paint_to(row * cols + run.end, label as i32);
        });
        paint_to(cells, -1);
        painted.truncate(cells);
        Ok(painted)
    }
}

fn join(parents: &mut [usize], one: usize, other: usize) {
    let [one, other] = [one, other].map(|mut run| {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    });
    parents[one.max(other)] = one.min(other);
}
