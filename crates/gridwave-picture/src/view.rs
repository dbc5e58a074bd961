//! How the cells of one panel map to pixels.

use std::ops::Range;

use gridwave::Cell;

use super::Picture;
use super::canvas::Point;
use super::hexagons::HexGrid;
use super::world;

/// The largest side of a cell, in pixels: room for a mark and a number.
const LARGEST_CELL: f64 = 72.0;
/// A thin map is stretched across to this many pixels, so that it stays visible.
const THINNEST_MAP: usize = 32;
/// Hexagons of fewer pixels have no shape to show, and are drawn as rectangles.
const SMALLEST_HEXAGON: f32 = 2.5;

/// One axis of a view, cut into blocks. A block is one cell and several pixels on an enlarged map,
/// and several cells and one pixel on a shrunk one.
#[derive(Clone, Copy)]
pub struct Axis {
    pub cells: usize,
    pub pixels: usize,
}

impl Axis {
    pub fn blocks(self) -> usize {
        self.cells.min(self.pixels)
    }

    pub fn cells_of(self, block: usize) -> Range<usize> {
        self.share(self.cells, block)
    }

    pub fn pixels_of(self, block: usize) -> Range<usize> {
        self.share(self.pixels, block)
    }

    pub fn block_of(self, cell: usize) -> usize {
        (cell as u64 * self.blocks() as u64 / self.cells as u64) as usize
    }

    pub fn pixels_per_cell(self) -> f32 {
        self.pixels as f32 / self.cells as f32
    }

    /// Where the middle of a cell lies, in pixels.
    pub fn centre(self, cell: usize) -> f32 {
        ((cell as f64 + 0.5) * self.pixels as f64 / self.cells as f64) as f32
    }

    fn share(self, total: usize, block: usize) -> Range<usize> {
        let edge =
            |block: usize| (block as u64 * total as u64).div_ceil(self.blocks() as u64) as usize;
        edge(block)..edge(block + 1)
    }
}

/// The proportions of one layer of a map, before it is given a size in pixels.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub hex_grid: Option<HexGrid>,
    /// The width and height, measured in the longer side of a cell.
    pub extent: (f64, f64),
    /// That side, in the unit of the scale bar.
    pub side: f64,
}

impl Shape {
    pub fn of(picture: &Picture) -> Self {
        let (rows, cols) = (picture.grid.layer_rows(), picture.grid.cols());
        let hex_grid = picture.hex.map(|hex| HexGrid::new(hex, rows, cols));
        let (height, width) = world::cell_size(picture);
        let side = height.max(width);
        let rectangle = (cols as f64 * (width / side), rows as f64 * (height / side));
        Self {
            rows,
            cols,
            hex_grid,
            extent: hex_grid.map_or(rectangle, HexGrid::extent),
            side,
        }
    }

    /// The largest view within `width` × `height` that does not enlarge the map.
    pub fn within(self, width: usize, height: usize) -> View {
        let (across, down) = self.extent;
        let zoom = (width as f64 / across).min(height as f64 / down).min(1.0);
        let fit = |length: f64, most: usize| ((length * zoom).round() as usize).clamp(1, most);
        self.sized(
            fit(across, width.min(self.cols)),
            fit(down, height.min(self.rows)),
        )
    }

    /// Enlarges a table of panels up to `wanted` pixels or shrinks it down to `most`. The factor is
    /// whole, so that cells are all one size and regular patterns get no moiré.
    pub fn for_image(self, (columns, rows): (usize, usize), [wanted, most]: [f64; 2]) -> View {
        let (across, down) = self.extent;
        let longest = (across * columns as f64).max(down * rows as f64);
        let pixels = |length: f64| {
            if longest <= wanted {
                (length * (wanted / longest).floor().min(LARGEST_CELL)).round() as usize
            } else {
                (length / (longest / most).ceil()).ceil() as usize
            }
        };
        let visible = |length| pixels(length).max(THINNEST_MAP);
        self.sized(visible(across), visible(down))
    }

    pub fn sized(self, width: usize, height: usize) -> View {
        let axis = |cells, pixels| Axis { cells, pixels };
        let mut view = View {
            x: axis(self.cols, width),
            y: axis(self.rows, height),
            hex_grid: None,
        };
        view.hex_grid = (self.hex_grid).filter(|_| view.cell_side() >= SMALLEST_HEXAGON);
        view
    }
}

#[derive(Clone, Copy)]
pub struct View {
    pub x: Axis,
    pub y: Axis,
    /// If cells are drawn as hexagons, each is a block.
    pub hex_grid: Option<HexGrid>,
}

impl View {
    pub fn size(self) -> (usize, usize) {
        (self.x.pixels, self.y.pixels)
    }

    pub fn blocks(self) -> usize {
        self.x.blocks() * self.y.blocks()
    }

    pub fn block_of(self, (row, col): Cell) -> (usize, usize) {
        (self.y.block_of(row), self.x.block_of(col))
    }

    pub fn centre(self, cell @ (row, col): Cell) -> Point {
        match self.hex_grid {
            Some(hex_grid) => hex_grid.centre(cell, self.size()),
            None => (self.x.centre(col), self.y.centre(row)),
        }
    }

    /// The pixels of a block, across and down, in a panel with this corner. For a hexagon they are
    /// a rectangle within it.
    pub fn pixels_of(self, (left, top): Point, (row, col): (usize, usize)) -> [Range<usize>; 2] {
        let [xs, ys] = if self.hex_grid.is_some() {
            let ((x, y), reach) = (self.centre((row, col)), 0.37 * self.cell_side());
            [x, y].map(|at| (at - reach).round() as usize..(at + reach).round() as usize)
        } else {
            [self.x.pixels_of(col), self.y.pixels_of(row)]
        };
        [(xs, left as usize), (ys, top as usize)]
            .map(|(range, by)| range.start + by..range.end + by)
    }

    /// The shorter side of a cell, in pixels.
    pub fn cell_side(self) -> f32 {
        match self.hex_grid.map(HexGrid::extent) {
            Some((across, down)) => {
                (self.x.pixels as f64 / across).min(self.y.pixels as f64 / down) as f32
            }
            None => self.x.pixels_per_cell().min(self.y.pixels_per_cell()),
        }
    }
}
