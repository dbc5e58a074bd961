//! The shape of a walker who is wider than a cell, and the cells where walls leave it no room.

use std::ops::Range;

use super::Bitmap;
use crate::graph::{Layout, Terrain};
use crate::memory::collect;
use crate::{Cell, Grid, Moves, Result, TOLERANCE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Footprint {
    /// A disc, or a ball among voxels. Its cell is its centre, and it may overhang the map's edge.
    Disc { radius: f64 },
    /// A square, or a cube among voxels. Its cell is its corner of least layer, row and column, and it stays on the map.
    Square { side: usize },
}

/// A rectangle of cells in one layer.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Window {
    /// The least window that holds the cells. There must be one.
    pub fn around(cells: &[Cell]) -> Self {
        let span = |of: fn(&Cell) -> usize| {
            let (first, all) = (of(&cells[0]), cells.iter().map(of));
            all.clone().fold(first, usize::min)..all.fold(first, usize::max) + 1
        };
        Self {
            rows: span(|cell| cell.0),
            cols: span(|cell| cell.1),
        }
    }

    pub fn cells(&self) -> usize {
        self.rows.len() * self.cols.len()
    }
}

/// The cells around one wall in which a walker has no room, on a map whose cells are equal rectangles.
pub(super) struct Inflation {
    /// `spans[n]` is how many columns are blocked to one side, `n` rows from the wall. It counts the wall's own column.
    spans: Vec<usize>,
    /// A disc is blocked on all sides of a wall. A square is blocked only above it and to its left.
    is_round: bool,
    layout: Layout,
}

const FAR: usize = usize::MAX / 2;

impl Inflation {
    /// `None` if the cells that a wall blocks are not the same pattern everywhere within a layer.
    pub fn new(footprint: Footprint, grid: &Grid) -> Result<Option<Self>> {
        let layout = grid.terrain().layout;
        let (rows, cols) = (layout.layer_rows(), layout.cols);
        let spans = match footprint {
            _ if grid.lattice() != Moves::FOUR || layout.wraps_at_all() => return Ok(None),
            Footprint::Disc { radius } if grid.latitudes().is_none() => {
                // A disc that only touches a wall's square has room.
                let (radius, (height, width)) = (radius * (1.0 - TOLERANCE), grid.cell_size());
                let within =
                    |reach: f64, most: usize| ((reach + 0.5).ceil() as usize).min(most + 1);
                collect((0..within(radius / height, rows)).map(|gap| {
                    let rise = (gap as f64 - 0.5).max(0.0) * height;
                    let run = ((radius - rise) * (radius + rise)).max(0.0).sqrt();
                    within(run / width, cols)
                }))?
            }
            Footprint::Square { side } => {
                collect(std::iter::repeat_n(side.min(cols + 1), side.min(rows + 1)))?
            }
            _ => return Ok(None),
        };
        Ok(Some(Self {
            spans,
            is_round: matches!(footprint, Footprint::Disc { .. }),
            layout,
        }))
    }

    /// The offsets from a wall of the cells that it blocks.
    pub fn offsets(&self) -> Result<Vec<[isize; 2]>> {
        let reach = |span: usize| 1 - span as isize..if self.is_round { span as isize } else { 1 };
        let row =
            |down: isize| reach(self.spans[down.unsigned_abs()]).map(move |right| [down, right]);
        collect(reach(self.spans.len()).flat_map(row))
    }

    /// The cells that walls in a window can block, which are also those whose walls can block the window.
    pub fn spread(&self, window: &Window) -> Window {
        let widen = |range: &Range<usize>, by: usize, within: Range<usize>| {
            range.start.saturating_sub(by).max(within.start)..(range.end + by).min(within.end)
        };
        let layer = self.layout.layer_around(window.rows.start);
        Window {
            rows: widen(&window.rows, self.spans.len() - 1, layer),
            cols: widen(&window.cols, self.spans[0] - 1, 0..self.layout.cols),
        }
    }

    /// The cells of the whole map that a wall blocks. Walls may be among them.
    pub fn blocked(&self, terrain: &Terrain) -> Result<Bitmap> {
        let (layout, last) = (self.layout, self.spans.len() as isize - 1);
        let span = |down: isize| self.spans[down.unsigned_abs()] as isize;
        // Rows of bits take a pass for each row of the footprint, so a scan is quicker for a tall one or a narrow map.
        if self
            .spans
            .len()
            .saturating_mul(layout.cols.div_ceil(64) + 2)
            / 2
            > layout.cols
        {
            let mut blocked = Bitmap::empty(layout)?;
            for top in (0..layout.rows).step_by(layout.layer_rows()) {
                let (rows, cols) = (layout.layer_around(top), 0..layout.cols);
                self.scan(terrain, &Window { rows, cols }, |cell, is_blocked| {
                    if is_blocked {
                        blocked.insert(cell);
                    }
                })?;
            }
            Ok(blocked)
        } else if self.is_round {
            let disc = collect((-last..=last).map(|down| (down, 1 - span(down)..span(down))))?;
            Bitmap::of_walls(terrain)?.dilated(disc)
        } else {
            let square = collect((0..=last).map(|down| (down, 0..span(down))))?;
            Ok(Bitmap::of_open_cells(terrain)?.eroded(&square)?.inverted())
        }
    }

    /// Calls `visit` with each open cell of a window, and whether a wall blocks it. The nearest wall
    /// in each column blocks a span of the row, so the time for a cell does not depend on the footprint.
    #[inline]
    pub fn scan(
        &self,
        terrain: &Terrain,
        window: &Window,
        mut visit: impl FnMut(Cell, bool),
    ) -> Result<()> {
        let Window { rows, cols } = self.spread(window);
        // A square must stay on the map, so for it there are walls below the last row and right of the last column.
        let (floor, from_right_edge) = match self.is_round {
            true => (FAR, 0),
            false => (
                self.layout.layer_around(rows.start).end,
                self.spans[0].saturating_sub(self.layout.cols - cols.end),
            ),
        };
        let next_wall = |from: usize, col: usize| {
            let mut rest = from..rows.end;
            rest.find(|&row| terrain.is_wall((row, col)))
                .unwrap_or(floor)
        };
        // For each column: the rows of the nearest walls above and below, and the span that they block in this row.
        let mut columns = collect(cols.clone().map(|col| [FAR, next_wall(rows.start, col), 0]))?;
        for row in rows.start..window.rows.end {
            let mut from_left = 0usize;
            for (col, [above, below, blocked]) in cols.clone().zip(&mut columns) {
                if *below == row {
                    (*above, *below) = (row, next_wall(row + 1, col));
                }
                let is_behind = !self.is_round && *above != row;
                let gap = if is_behind { FAR } else { row.abs_diff(*above) };
                let span = self.spans.get(gap.min(*below - row)).copied().unwrap_or(0);
                from_left = from_left.saturating_sub(1).max(span);
                *blocked = span.max(usize::from(self.is_round).min(from_left));
            }
            if row < window.rows.start {
                continue;
            }
            let mut from_right = from_right_edge;
            for (col, &[above, _, blocked]) in cols.clone().zip(&columns).rev() {
                from_right = from_right.saturating_sub(1).max(blocked);
                if above != row && window.cols.contains(&col) {
                    visit((row, col), from_right > 0);
                }
            }
        }
        Ok(())
    }
}
