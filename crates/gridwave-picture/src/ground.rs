//! Paints the blocks of a panel, as rectangles or as hexagons.

use std::ops::Range;

use gridwave_formats::{Result, memory};

use super::block::Block;
use super::canvas::{Canvas, Point, is_stripe};
use super::hexagons::HexPixel;
use super::palette::{self, Rgb, mix};
use super::scene::Scene;
use super::timeline::Snapshot;

/// Cells of this many pixels get grid lines.
const GRID_LINE_CELL: f32 = 12.0;
/// In cells of this many pixels, a wall that the wave breaks into gets a dot in the wave's colour.
pub const SPOTTED_CELL: f32 = 6.0;

/// The middle third of some pixels.
pub fn middle(pixels: Range<usize>) -> Range<usize> {
    let third = (pixels.len() + 1) / 3;
    pixels.start + third..pixels.end - third
}

fn differ(a: Option<usize>, b: Option<usize>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

/// What a hexagon shows, worked out once for all its pixels.
struct HexStyle {
    block: Block,
    colour: Rgb,
    spot: Option<Rgb>,
    zone: Option<usize>,
}

impl Scene<'_> {
    pub fn paint(&self, canvas: &mut Canvas, corners: &[Point], snapshot: &Snapshot) -> Result<()> {
        let colour = |block| self.colour(block, snapshot);
        let style = |block| HexStyle {
            block,
            colour: colour(block),
            spot: block.is_entered().then(|| colour(block.bare())),
            zone: self.zone(block),
        };
        for (panel, &corner) in corners.iter().enumerate() {
            let blocks = || self.blocks_at(panel, snapshot);
            if let Some(hex_pixels) = &self.hex_pixels {
                let styles = memory::collect(blocks().map(style))?;
                self.paint_hexagons(canvas, corner, hex_pixels, &styles);
                continue;
            }
            self.paint_rectangles(canvas, corner, blocks(), colour);
            if self.has_borders() {
                let zones = memory::collect(blocks().map(|block| self.zone(block)))?;
                self.paint_borders(canvas, corner, &zones);
            }
        }
        Ok(())
    }

    fn paint_rectangles(
        &self,
        canvas: &mut Canvas,
        corner: Point,
        mut blocks: impl Iterator<Item = Block>,
        colour_of: impl Fn(Block) -> Rgb,
    ) {
        let view = self.view;
        let has_lines = view.cell_side() >= GRID_LINE_CELL;
        for row in 0..view.y.blocks() {
            let mut col = 0;
            // Equal neighbours are painted at once, unless a grid line parts them.
            let blocks: Vec<_> = blocks.by_ref().take(view.x.blocks()).collect();
            for run in blocks.chunk_by(|a, b| !has_lines && a == b && !a.is_entered()) {
                let colour = colour_of(run[0]);
                let [mut xs, mut ys] = view.pixels_of(corner, (row, col));
                col += run.len();
                xs.end = view.pixels_of(corner, (row, col - 1))[0].end;
                if has_lines && colour != palette::WALL {
                    canvas.fill(xs.clone(), ys.clone(), mix(colour, palette::WALL, 14));
                    (xs.end, ys.end) = (xs.end - 1, ys.end - 1);
                }
                canvas.fill(xs.clone(), ys.clone(), colour);
                if run[0].is_hatched() {
                    canvas.hatch(xs, ys);
                } else if run[0].is_entered() && view.cell_side() >= SPOTTED_CELL {
                    canvas.fill(middle(xs), middle(ys), colour_of(run[0].bare()));
                }
            }
        }
    }

    /// A border takes the last pixels of the block on its left, or above it.
    fn paint_borders(&self, canvas: &mut Canvas, corner: Point, zones: &[Option<usize>]) {
        let width = self.view.x.blocks();
        for (index, &zone) in zones.iter().enumerate() {
            let borders = |step| differ(zone, zones.get(index + step).copied().flatten());
            let [xs, ys] = self.view.pixels_of(corner, (index / width, index % width));
            if (index + 1) % width > 0 && borders(1) {
                canvas.fill(xs.end - 1..xs.end, ys.clone(), palette::BORDER);
            }
            if borders(width) {
                canvas.fill(xs, ys.end - 1..ys.end, palette::BORDER);
            }
        }
    }

    fn paint_hexagons(
        &self,
        canvas: &mut Canvas,
        (left, top): Point,
        hex_pixels: &[HexPixel],
        blocks: &[HexStyle],
    ) {
        let side = self.view.cell_side();
        let (has_lines, is_spotted) = (side >= GRID_LINE_CELL, side >= SPOTTED_CELL);
        for (index, pixel) in hex_pixels.iter().enumerate() {
            let x = left as usize + index % self.view.x.pixels;
            let y = top as usize + index / self.view.x.pixels;
            let [own, other] = pixel.cells.map(|cell| blocks.get(cell as usize));
            let look = |cell: Option<&HexStyle>| match cell {
                Some(look) if look.block.is_hatched() && is_stripe(x, y) => palette::HATCH,
                Some(look) if is_spotted && pixel.depth > 0.32 * side => {
                    look.spot.unwrap_or(look.colour)
                }
                Some(look) => look.colour,
                None => palette::PAPER,
            };
            let mut colour = look(own);
            if pixel.depth < 1.0 {
                let within = |reach: f32, most: f32| (most * (reach - pixel.depth).max(0.0)) as u8;
                colour = mix(colour, look(other), within(0.5, 255.0));
                if own.zip(other).is_some_and(|(a, b)| differ(a.zone, b.zone)) {
                    colour = mix(colour, palette::BORDER, within(1.0, 255.0));
                } else if has_lines && own.or(other).is_some() {
                    // Unlike squares, hexagons are hard to count without lines, in walls too.
                    let rule = match look(own) {
                        palette::WALL => palette::SOLID,
                        _ => palette::WALL,
                    };
                    colour = mix(colour, rule, within(1.0, 56.0));
                }
            }
            canvas.set(x, y, colour);
        }
    }
}
