//! How cells map to pixels.

use std::ops::Range;

use gridwave::Grid;

/// The largest side of a cell, in pixels: room for a mark and a number.
const LARGEST_CELL: f64 = 72.0;
/// A thin map is stretched across to this many pixels, so that it stays visible.
const THINNEST_MAP: usize = 32;

/// One direction of a view. It is cut into blocks: each holds whole cells and covers whole pixels.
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

#[derive(Clone, Copy)]
pub struct View {
    pub x: Axis,
    pub y: Axis,
}

impl View {
    pub fn for_still(grid: &Grid) -> Self {
        Self::for_image(grid, 1100.0, 1500.0)
    }

    pub fn for_animation(grid: &Grid) -> Self {
        Self::for_image(grid, 900.0, 1100.0)
    }

    /// The largest view within `width` × `height` that gives no cell's longer side two pixels.
    pub fn within(grid: &Grid, width: usize, height: usize) -> Self {
        let (across, down) = extent(grid);
        let zoom = (width as f64 / across).min(height as f64 / down).min(1.0);
        let fit = |length: f64, most: usize| ((length * zoom).round() as usize).clamp(1, most);
        Self::sized(grid, fit(across, width), fit(down, height))
    }

    /// Enlarges up to `wanted` pixels or shrinks down to `most`, by a whole factor, so that
    /// cells are all one size and regular patterns get no moiré.
    fn for_image(grid: &Grid, wanted: f64, most: f64) -> Self {
        let (across, down) = extent(grid);
        let longest = across.max(down);
        let pixels = |length: f64| {
            if longest <= wanted {
                (length * (wanted / longest).floor().min(LARGEST_CELL)).round() as usize
            } else {
                (length / (longest / most).ceil()).ceil() as usize
            }
        };
        let visible = |length| pixels(length).max(THINNEST_MAP);
        Self::sized(grid, visible(across), visible(down))
    }

    pub fn sized(grid: &Grid, width: usize, height: usize) -> Self {
        Self {
            x: Axis {
                cells: grid.cols(),
                pixels: width,
            },
            y: Axis {
                cells: grid.rows(),
                pixels: height,
            },
        }
    }

    /// The shorter side of a cell, in pixels.
    pub fn cell_side(self) -> f32 {
        self.x.pixels_per_cell().min(self.y.pixels_per_cell())
    }
}

/// The map's width and height, measured in the longer side of a cell.
fn extent(grid: &Grid) -> (f64, f64) {
    let (height, width) = grid.cell_size();
    let longer = height.max(width);
    (
        grid.cols() as f64 * (width / longer),
        grid.rows() as f64 * (height / longer),
    )
}
