//! The geometry of hexagons, and the pixels that each one covers.

use gridwave::{Cell, Hex};
use gridwave_formats::{Result, memory};

use super::canvas::Point;

/// The distance between two lines of hexagons, in cell sizes.
const LINE_PITCH: f64 = 0.866_025_403_784_438_6;

/// Hexagons lie in straight lines, and every other line is shifted by half a cell.
#[derive(Clone, Copy)]
pub struct HexGrid {
    /// Whether the lines are rows, and not columns.
    pub in_rows: bool,
    shifted_parity: usize,
    lines: usize,
    per_line: usize,
}

/// The two hexagons whose centres are nearest to a pixel. Their common edge is antialiased.
#[derive(Clone, Copy)]
pub struct HexPixel {
    /// Their indices in row order, the nearer one first, or [`OFF_MAP`].
    pub cells: [u32; 2],
    /// How far the pixel's centre is from their common edge, in pixels.
    pub depth: f32,
}

pub const OFF_MAP: u32 = u32::MAX;

impl HexGrid {
    pub fn new(layout: Hex, rows: usize, cols: usize) -> Self {
        let in_rows = matches!(layout, Hex::OddR | Hex::EvenR);
        let (lines, per_line) = if in_rows { (rows, cols) } else { (cols, rows) };
        Self {
            in_rows,
            shifted_parity: usize::from(matches!(layout, Hex::OddR | Hex::OddQ)),
            lines,
            per_line,
        }
    }

    /// Turns (x, y) into (along the lines, across them), and back.
    pub fn orient<T>(self, (x, y): (T, T)) -> (T, T) {
        if self.in_rows { (x, y) } else { (y, x) }
    }

    pub fn is_shifted(self, (row, col): Cell) -> bool {
        self.orient((col, row)).1 % 2 == self.shifted_parity
    }

    /// The width and height of the whole map, in cell sizes.
    pub fn extent(self) -> (f64, f64) {
        let across = (self.lines as f64 + 1.0 / 3.0) * LINE_PITCH;
        self.orient((self.per_line as f64 + 0.5, across))
    }

    /// A centre as (along, across) in cell sizes. It may be off the map.
    fn lattice_point(self, line: i64, place: i64) -> (f64, f64) {
        let shift = (line.rem_euclid(2) as usize == self.shifted_parity) as u8;
        (
            place as f64 + 0.5 + 0.5 * f64::from(shift),
            (line as f64 + 2.0 / 3.0) * LINE_PITCH,
        )
    }

    /// Where a cell's centre lies when the map is drawn at this size.
    pub fn centre(self, (row, col): Cell, (width, height): (usize, usize)) -> Point {
        let (place, line) = self.orient((col as i64, row as i64));
        let ((x, y), extent) = (self.orient(self.lattice_point(line, place)), self.extent());
        (
            (x / extent.0 * width as f64) as f32,
            (y / extent.1 * height as f64) as f32,
        )
    }

    /// Every pixel of the map at this size, in row order.
    pub fn hex_pixels(self, (width, height): (usize, usize)) -> Result<Vec<HexPixel>> {
        let extent = self.extent();
        let zoom = (width as f64 / extent.0, height as f64 / extent.1);
        let mut hex_pixels = memory::with_capacity(width * height)?;
        for y in 0..height {
            hex_pixels.extend((0..width).map(|x| {
                let point = ((x as f64 + 0.5) / zoom.0, (y as f64 + 0.5) / zoom.1);
                self.pixel(self.orient(point), zoom.0.min(zoom.1))
            }));
        }
        Ok(hex_pixels)
    }

    fn pixel(self, (along, across): (f64, f64), zoom: f64) -> HexPixel {
        let first_line = (across / LINE_PITCH - 2.0 / 3.0).floor() as i64;
        let [mut nearest, mut second] = [(f64::INFINITY, OFF_MAP); 2];
        for line in [first_line, first_line + 1] {
            let first_place = (along - self.lattice_point(line, 0).0).floor() as i64;
            for place in [first_place, first_place + 1] {
                let centre = self.lattice_point(line, place);
                let (dx, dy) = (centre.0 - along, centre.1 - across);
                let found = (dx * dx + dy * dy, self.index(line, place));
                if found.0 < nearest.0 {
                    (nearest, second) = (found, nearest);
                } else if found.0 < second.0 {
                    second = found;
                }
            }
        }
        HexPixel {
            cells: [nearest.1, second.1],
            depth: ((second.0 - nearest.0) / 2.0 * zoom) as f32,
        }
    }

    fn index(self, line: i64, place: i64) -> u32 {
        let (lines, per_line) = (self.lines as i64, self.per_line as i64);
        if !(0..lines).contains(&line) || !(0..per_line).contains(&place) {
            return OFF_MAP;
        }
        let ((col, row), (cols, _)) = (self.orient((place, line)), self.orient((per_line, lines)));
        (row * cols + col) as u32
    }
}
