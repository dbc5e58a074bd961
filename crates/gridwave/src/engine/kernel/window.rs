//! A tile with the rim of cells around it, in one piece.

use super::Lines;
use crate::graph::{Layout, REACH, SIDE, Terrain};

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

/// A bit for each wall in each row of a tile and its rim.
#[inline(always)]
pub(super) fn walls_around(terrain: &Terrain, tile: usize) -> [u32; WIDTH] {
    let (mut walls, stride) = ([0; WIDTH], terrain.layout.stride);
    for (middle, from, rows) in [
        (tile - stride, SIDE - RIM, 0..RIM),
        (tile, 0, RIM..RIM + SIDE),
        (tile + stride, 0, RIM + SIDE..WIDTH),
    ] {
        let [left, own, right] = terrain.walls[middle - 1..]
            .first_chunk()
            .expect("spare tiles ring the map");
        for (bits, row) in walls[rows].iter_mut().zip(from..) {
            let beyond = u32::from(right[row] << (SIDE - RIM)) << (2 * RIM);
            *bits = u32::from(left[row] >> (SIDE - RIM)) | u32::from(own[row]) << RIM | beyond;
        }
    }
    walls
}
