//! A tile with the rim of cells around it, in one piece.

use super::Lines;
use crate::graph::{Layout, Marks, REACH, SIDE, Terrain};

/// Every move from a tile ends within its rim.
pub(crate) const RIM: usize = REACH;
pub(crate) const WIDTH: usize = SIDE + 2 * RIM;

pub(crate) type Padded<T> = [[T; WIDTH]; WIDTH];

/// Copies a tile and its rim. The rim's corners are left as they were unless `slanted`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn gather<'a, T: Copy + 'a>(
    window: &mut Padded<T>,
    layout: Layout,
    tile: usize,
    slanted: bool,
    lines_of: impl Fn(usize) -> &'a Lines<T>,
) {
    for (down, from, to, rows) in [
        (-1, SIDE - RIM, 0, RIM),
        (0, 0, RIM, SIDE),
        (1, 0, RIM + SIDE, RIM),
    ] {
        let middle = layout.beside(tile, down, 0);
        let lines = lines_of(middle);
        for row in 0..rows {
            window[to + row][RIM..][..SIDE].copy_from_slice(&lines[from + row]);
        }
        if down == 0 || slanted {
            let (left, right) = (lines_of(middle - 1), lines_of(middle + 1));
            for row in 0..rows {
                window[to + row][..RIM].copy_from_slice(&left[from + row][SIDE - RIM..]);
                window[to + row][RIM + SIDE..].copy_from_slice(&right[from + row][..RIM]);
            }
        }
    }
}

/// The walls of a tile and its rim.
#[inline(always)]
pub(super) fn walls_around(terrain: &Terrain, tile: usize) -> Marks {
    Marks::around(&terrain.layout, tile, &terrain.walls)
}
