//! Fits the panels into a terminal. A block is one pixel there. A hexagon is a small rectangle of
//! pixels, and every other line of them is shifted, like bricks in a wall.

use gridwave::Cell;

use super::ansi::Colour;
use crate::Picture;
use crate::hexagons::HexGrid;
use crate::panels::{MOST_PANELS, Panels};
use crate::view::{Shape, View};

/// The characters between two panels.
pub const GUTTER: usize = 2;
/// Panels are left out before they shrink below this many characters and lines.
const SMALLEST_PANEL: (usize, usize) = (24, 8);

#[derive(Clone, Copy)]
pub struct Layout {
    /// A terminal never enlarges a map, so this view has one pixel for each block.
    pub view: View,
    /// How many panels stand side by side.
    pub columns: usize,
    /// Whether each has a line for its heading.
    pub has_headings: bool,
    /// A panel's width and height, in pixels.
    pub size: (usize, usize),
    /// The pixels in one line of text.
    pub per_line: usize,
    /// A block's width and height, in pixels.
    block_size: (usize, usize),
    hex_grid: Option<HexGrid>,
}

impl Layout {
    pub fn fit<'a>(
        picture: &'a Picture<'a>,
        (width, lines): (usize, usize),
        colour: Colour,
    ) -> (Panels<'a>, Self) {
        let (shape, per_line) = (Shape::of(picture), 1 + usize::from(colour != Colour::None));
        let whole = Self::whole(shape, per_line);
        let (whole_width, whole_lines) = (whole.size.0, whole.size.1.div_ceil(per_line));

        let all = Panels::new(picture, MOST_PANELS);
        let heading = all.headings().map(|text| text.len()).max().unwrap_or(0);
        let has_headings = heading > 0 && lines > 1;
        let across = (width + GUTTER) / (whole_width.min(SMALLEST_PANEL.0).max(heading) + GUTTER);
        let down = lines / (whole_lines.min(SMALLEST_PANEL.1) + usize::from(has_headings));
        let (across, down) = (across.max(1), down.max(1));
        let panels = Panels::new(picture, across * down);

        let room = |columns: usize, rows: usize| {
            let width = ((width + GUTTER) / columns).saturating_sub(GUTTER);
            let lines = (lines / rows).saturating_sub(has_headings.into());
            (width.max(1), lines.max(1))
        };
        let (columns, rows) = panels.arrange(|columns, rows| {
            let (width, lines) = room(columns, rows);
            let zoom = (width as f64 / whole_width as f64).min(lines as f64 / whole_lines as f64);
            // If several layouts show every cell, prefer the one with the most columns.
            match zoom {
                _ if columns > across || rows > down => 0.0,
                1.0.. => 2.0 + columns as f64,
                _ => zoom,
            }
        });
        let (width, lines) = room(columns, rows);
        let mut layout = match shape.hex_grid {
            Some(_) if whole_width <= width && whole_lines <= lines => whole,
            _ => Self::scaled(shape, (width, lines), per_line),
        };
        layout.columns = columns;
        layout.has_headings = has_headings;
        (panels, layout)
    }

    /// The layout that shows every cell.
    fn whole(shape: Shape, per_line: usize) -> Self {
        let plain = Self::plain(shape.sized(shape.cols, shape.rows), per_line);
        let Some(hex_grid) = shape.hex_grid else {
            return plain;
        };
        // A shift of half a hexagon must be a whole pixel, and a character is twice as tall as wide.
        let block_size = match (hex_grid.in_rows, per_line) {
            (true, _) => (2, per_line),
            (false, 1) => (3, 2),
            (false, _) => (2, 2),
        };
        let shift = hex_grid.orient((1, 0));
        Self {
            size: (
                shape.cols * block_size.0 + shift.0,
                shape.rows * block_size.1 + shift.1,
            ),
            block_size,
            hex_grid: Some(hex_grid),
            ..plain
        }
    }

    fn scaled(shape: Shape, (width, lines): (usize, usize), per_line: usize) -> Self {
        let mut view = shape.within(width, 2 * lines);
        // A character is twice as tall as it is wide, but a map that fits keeps all its rows.
        if per_line == 1 && (view.x.pixels < view.x.cells || view.y.pixels > lines) {
            view.y.pixels = view.y.pixels.div_ceil(2);
        }
        Self::plain(view, per_line)
    }

    fn plain(view: View, per_line: usize) -> Self {
        Self {
            view,
            columns: 1,
            has_headings: false,
            size: view.size(),
            per_line,
            block_size: (1, 1),
            hex_grid: None,
        }
    }

    fn corner(self, block @ (row, col): (usize, usize)) -> (usize, usize) {
        let shifted = self.hex_grid.filter(|hex_grid| hex_grid.is_shifted(block));
        let shift = shifted.map_or((0, 0), |hex_grid| hex_grid.orient((1, 0)));
        (
            col * self.block_size.0 + shift.0,
            row * self.block_size.1 + shift.1,
        )
    }

    /// The places of a block's pixels in a panel, in row order.
    pub fn pixels_of(self, block: (usize, usize)) -> impl Iterator<Item = usize> {
        let (left, top) = self.corner(block);
        let row =
            move |y: usize| (left..left + self.block_size.0).map(move |x| y * self.size.0 + x);
        (top..top + self.block_size.1).flat_map(row)
    }

    /// The column and line for a cell's mark.
    pub fn middle(self, cell: Cell) -> (usize, usize) {
        let (left, top) = self.corner(self.view.block_of(cell));
        (left + (self.block_size.0 - 1) / 2, top / self.per_line)
    }
}
