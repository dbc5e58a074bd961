//! Hill shading, with the light from the top left.

use gridwave::Grid;
use gridwave_formats::{Result, memory};

use super::palette::{self, Rgb, mix};
use super::view::{Axis, View};

/// Shades run from `-STEPS`, facing away from the light, to `STEPS`. There are few of them, so
/// that they fit in a GIF's palette.
const STEPS: i16 = 12;

/// The shade of each block of the layer that starts at the row `top`. Slopes are measured against
/// the layer's own mean, so that lowlands show their shape as mountains do.
pub fn shades(grid: &Grid, top: usize, View { x, y, .. }: View) -> Result<Vec<i8>> {
    let middle = |axis: Axis, block: usize| {
        let cells = axis.cells_of(block.min(axis.blocks() - 1));
        cells.start + cells.len() / 2
    };
    let height = |row, col| {
        grid.height((top + middle(y, row), middle(x, col)))
            .unwrap_or(f64::NAN)
    };
    let facing = |block: usize| {
        let (row, col) = (block / x.blocks(), block % x.blocks());
        let across = height(row, col + 1) - height(row, col.saturating_sub(1));
        let down = height(row + 1, col) - height(row.saturating_sub(1), col);
        Some(across + down).filter(|rise| rise.is_finite())
    };
    let blocks = 0..x.blocks() * y.blocks();
    let rises = blocks.clone().filter_map(facing);
    let (count, sum) = rises.fold((0.0, 0.0), |(count, sum), rise| {
        (count + 1.0, sum + rise.abs())
    });
    let shade = |rise: f64| f64::from(STEPS) * rise / rise.hypot(1.8 * sum / count);
    memory::collect(blocks.map(|block| facing(block).map_or(0, |rise| shade(rise).round() as i8)))
}

/// Bare floor is shaded fully. A scale's colours are shaded less, so that they still match the legend.
pub fn shaded(colour: Rgb, shade: i8) -> Rgb {
    let shade = i16::from(shade);
    match colour {
        palette::FLOOR => mix(colour, palette::WALL, (5 * (STEPS - shade)) as u8),
        _ if shade < 0 => mix(colour, palette::WALL, (-5 * shade) as u8),
        _ => mix(colour, palette::PAPER, (3 * shade) as u8),
    }
}
