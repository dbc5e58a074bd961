//! The first tight move to a lower value, for each cell of a finished field.

use bytemuck::{Pod, cast};
use fearless_simd::{f64x4, i32x8, mask16x16, prelude::*, u16x16};

use crate::graph::{Bits, Graph, OFFSETS, Offset, SIDE};
use crate::{Cell, UNREACHED};

pub(crate) const STAY: Offset = [0, 0];
/// This marks a reached cell that has no lower neighbour to go to.
pub(crate) const LEVEL: Offset = [2, 2];

/// What a finished field holds. Integers count steps of 1.
pub(crate) trait Number: Pod + Sync {
    const IS_INTEGER: bool;
    const UNREACHED: Self;
}

impl Number for i32 {
    const IS_INTEGER: bool = true;
    const UNREACHED: Self = UNREACHED;
}

impl Number for f64 {
    const IS_INTEGER: bool = false;
    const UNREACHED: Self = Self::INFINITY;
}

/// A tile with the cells around it.
type Window<T> = [[T; SIDE + 2]; SIDE + 2];

/// Fills `out`, which holds the map's rows in one row of tiles and starts as `STAY`. Returns how many
/// cells are `LEVEL`.
#[inline(always)]
pub(crate) fn point<S: Simd, T: Number>(
    simd: S,
    graph: &Graph,
    field: &[T],
    tile_row: usize,
    out: &mut [Offset],
) -> usize {
    let (layout, mut level) = (graph.terrain.layout, 0);
    let (mut values, mut costs) = (
        [[T::UNREACHED; SIDE + 2]; SIDE + 2],
        [[1.0; SIDE + 2]; SIDE + 2],
    );
    for (left, tile) in (0..)
        .step_by(SIDE)
        .zip(layout.tiles_of_row(tile_row * SIDE))
    {
        if graph.terrain.walls[tile] == [u16::MAX; SIDE] {
            continue;
        }
        gather_field(&mut values, field, layout.cols, (tile_row * SIDE, left));
        if let Some(map) = graph.costs() {
            super::gather(&mut costs, layout, tile, true, |tile| map.tile(tile));
        }
        let mut passing = [[u16::MAX; SIDE]; 8];
        for way in 4..graph.metric.stencil.offsets().len() {
            passing[way] = graph.passing(tile, OFFSETS[way]);
        }
        for (row, line) in (0..SIDE).zip(out.chunks_exact_mut(layout.cols)) {
            let (moves, unresolved) = point_line(simd, graph, (&values, &costs), &passing, row);
            level += unresolved.count_ones() as usize;
            match line[left..].first_chunk_mut() {
                Some(whole) => *whole = moves,
                None => line[left..].copy_from_slice(&moves[..layout.cols - left]),
            }
        }
    }
    level
}

#[inline(always)]
fn gather_field<T: Number>(window: &mut Window<T>, field: &[T], cols: usize, (top, left): Cell) {
    let (first, end) = (left.saturating_sub(1), (left + SIDE + 1).min(cols));
    for (row, line) in window.iter_mut().enumerate() {
        let start = (top + row).checked_sub(1).map(|row| row * cols);
        let cells = start.and_then(|start| field.get(start + first..start + end));
        match cells.and_then(<[T]>::first_chunk) {
            Some(whole) => *line = *whole,
            None => {
                *line = [T::UNREACHED; SIDE + 2];
                let cells = cells.unwrap_or_default();
                line[first + 1 - left..][..cells.len()].copy_from_slice(cells);
            }
        }
    }
}

/// The moves of one row, and a bit for each of its reached cells that has none.
#[inline(always)]
fn point_line<S: Simd, T: Number>(
    simd: S,
    graph: &Graph,
    windows: (&Window<T>, &Window<f64>),
    passing: &[Bits; 8],
    row: usize,
) -> ([Offset; SIDE], u16) {
    let mut unresolved = below(simd, &windows.0[row + 1][1..], &[T::UNREACHED; SIDE]);
    let mut moves = u16x16::splat(simd, cast(STAY));
    macro_rules! assign {
        ($cells:expr, $offset:expr) => {
            let cells = mask16x16::from_bitmask(simd, u64::from($cells));
            moves = cells.select(u16x16::splat(simd, cast($offset)), moves);
        };
    }
    macro_rules! try_ways {
        ($($way:literal)*) => {$(
            let ways = tight(simd, graph, windows, row, OFFSETS[$way]) & passing[$way][row];
            assign!(ways & unresolved, OFFSETS[$way]);
            unresolved &= !ways;
        )*};
    }
    try_ways!(0 1 2 3);
    if unresolved != 0 {
        if graph.metric.stencil.has_diagonals() {
            try_ways!(4 5 6 7);
        }
        assign!(unresolved, LEVEL);
    }
    (cast(moves.to_array()), unresolved)
}

/// The cells of a row whose neighbour at `offset` is lower, and explains their value.
#[inline(always)]
fn tight<S: Simd, T: Number>(
    simd: S,
    graph: &Graph,
    (values, costs): (&Window<T>, &Window<f64>),
    row: usize,
    offset: Offset,
) -> u16 {
    let [down, col] = offset.map(|way| (way + 1) as usize);
    let (there, here) = (&values[row + down][col..], &values[row + 1][1..]);
    if T::IS_INTEGER {
        return below(simd, there, here);
    }
    let (price, mut bits) = (graph.metric.price(offset), 0);
    for at in [0, 4, 8, 12] {
        let (there, here) = (quad(simd, there, at), quad(simd, here, at));
        let arrival = match graph.metric.priced {
            true => {
                let leaving = there + quad(simd, &costs[row + down][col..], at) * price.leave;
                leaving + quad(simd, &costs[row + 1][1..], at) * price.enter
            }
            false => there + price.enter,
        };
        bits |= ((arrival.simd_le(here) & there.simd_lt(here)).to_bitmask() as u16) << at;
    }
    bits
}

/// A bit for each of the first sixteen places in which `a` is below `b`.
#[inline(always)]
fn below<S: Simd, T: Number>(simd: S, a: &[T], b: &[T]) -> u16 {
    let mut bits = 0;
    if T::IS_INTEGER {
        for at in [0, 8] {
            let a = i32x8::from_slice(simd, bytemuck::cast_slice(&a[at..][..8]));
            let b = i32x8::from_slice(simd, bytemuck::cast_slice(&b[at..][..8]));
            bits |= (a.simd_lt(b).to_bitmask() as u16) << at;
        }
    } else {
        for at in [0, 4, 8, 12] {
            bits |= (quad(simd, a, at).simd_lt(quad(simd, b, at)).to_bitmask() as u16) << at;
        }
    }
    bits
}

#[inline(always)]
fn quad<S: Simd, T: Number>(simd: S, line: &[T], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, bytemuck::cast_slice(&line[at..][..4]))
}
