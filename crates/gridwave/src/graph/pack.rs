//! Packing rows of a map into tiles.

use fearless_simd::{f64x4, prelude::*, u8x16, u8x64};

use super::costs::BROKEN_WALL_COST;
use super::{Bits, CostTile, Layout, SIDE};

/// Returns how many cells are open.
#[inline(always)]
pub(super) fn pack_rows<S: Simd>(
    simd: S,
    layout: Layout,
    first_row: usize,
    open: &[u8],
    walls: &mut [Bits],
) -> usize {
    let mut count = 0;
    for (row, line) in (first_row..).zip(open.chunks_exact(layout.cols)) {
        let (whole, rest) = line.as_chunks::<SIDE>();
        let tiles = &mut walls[layout.tiles_of_row(row)];
        let row = layout.row_in_tile(row);
        let (fours, singles) = whole.as_chunks::<4>();
        for (bytes, tiles) in fours.iter().zip(tiles.as_chunks_mut::<4>().0) {
            let bits = u8x64::from_slice(simd, bytes.as_flattened())
                .simd_eq(0)
                .to_bitmask();
            for (at, tile) in tiles.iter_mut().enumerate() {
                tile[row] = (bits >> (at * SIDE)) as u16;
            }
            count += bits.count_zeros() as usize;
        }
        for (bytes, tile) in singles.iter().zip(&mut tiles[4 * fours.len()..]) {
            let bits = u8x16::load_array_ref(simd, bytes).simd_eq(0).to_bitmask() as u16;
            tile[row] = bits;
            count += bits.count_zeros() as usize;
        }
        if let Some(tile) = tiles.get_mut(whole.len()) {
            let shift_in = |bits: u16, &byte: &u8| bits << 1 | u16::from(byte != 0);
            let open = rest.iter().rfold(0, shift_in);
            tile[row] = !open;
            count += open.count_ones() as usize;
        }
    }
    count
}

/// What a row of costs held.
pub(super) struct Seen {
    pub least: f64,
    pub greatest: f64,
    pub open_count: usize,
    pub any_nan: bool,
}

/// Writes `values` to row `row` of each tile, and lowers the tile's least cost to them.
#[inline(always)]
pub(super) fn pack_costs<S: Simd>(
    simd: S,
    values: &[f64],
    row: usize,
    tiles: &mut [CostTile],
    walls: &mut [Bits],
    least_by_tile: &mut [f64],
) -> Seen {
    let (whole, rest) = values.as_chunks::<SIDE>();
    let mut padded = [f64::INFINITY; SIDE];
    padded[..rest.len()].copy_from_slice(rest);
    let (never, zero) = (f64x4::splat(simd, f64::INFINITY), f64x4::splat(simd, 0.0));
    let (mut overall, mut greatest, mut nan, mut open_count) =
        (f64::INFINITY, zero, zero.is_nan(), 0);
    for (at, (tile, walls)) in tiles.iter_mut().zip(walls).enumerate() {
        let (line, mut open_bits, mut least) = (whole.get(at).unwrap_or(&padded), 0u16, never);
        for part in 0..4 {
            // Adding 0 turns -0 into 0.
            let costs = f64x4::from_slice(simd, &line[4 * part..][..4]) + 0.0;
            let open = costs.simd_lt(never);
            least = least.min(open.select(costs, never));
            greatest = greatest.max(open.select(costs, zero));
            nan |= costs.is_nan();
            open.select(costs, f64x4::splat(simd, BROKEN_WALL_COST))
                .store_slice(&mut tile[row][4 * part..][..4]);
            open_bits |= (open.to_bitmask() as u16) << (4 * part);
        }
        let lesser = |a: f64, b: f64| if a < b { a } else { b };
        least_by_tile[at] = lesser(least.reduce_min(), least_by_tile[at]);
        overall = lesser(least.reduce_min(), overall);
        walls[row] = !open_bits;
        open_count += open_bits.count_ones() as usize;
    }
    Seen {
        least: overall,
        greatest: greatest.reduce_max(),
        open_count,
        any_nan: nan.any_true(),
    }
}
