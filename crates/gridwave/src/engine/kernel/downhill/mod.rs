//! The first tight move to a lower value, for each cell of a finished field.

mod counts;
mod floats;
mod steps;

use std::ops::Range;

use bytemuck::cast;
use fearless_simd::{i16x16, i32x8, mask32x8, prelude::*};

pub(crate) use counts::{Counts, MOST_COUNT};
pub(crate) use floats::Floats;
pub(crate) use steps::Steps;

use crate::graph::{Graph, OFFSETS, Offset, SIDE, Stencil};
use crate::simd::{prefetch_at, with_simd};
use crate::tuning;

pub(crate) const STAY: Offset = [0, 0];
/// This marks a reached cell that has no lower neighbour to go to.
pub(crate) const LEVEL: Offset = [2, 2];

/// How many columns are worked on at once, and how many of them one vector holds.
const WIDTH: usize = 512;
const LANES: usize = 8;

/// Part of a row, in lines as wide as a tile. Of the first line and the last, only the cell beside the rest counts.
#[repr(align(64))]
pub(crate) struct Strip<V>([V; WIDTH + 2 * SIDE]);

/// A strip, and the first of [`LANES`] places in it.
type Place<'a, R> = (&'a <R as Reader>::Strip, usize);

/// For each diagonal and each lane, how many of the two cells beside it may be walls. It is -1 where a hexagon lacks
/// that move.
type MostWalls = [[i32; LANES]; 4];

/// A way to read a field.
pub(crate) trait Reader {
    type Strip;
    type Value: Copy;
    const UNREACHED: Self::Value;

    fn blank() -> Self::Strip;

    /// The field, in row order.
    fn values(&self) -> &[Self::Value];

    /// Puts the values of row `row` of a tile into a strip, from its place `at` on. The tile may be a spare one.
    fn put<S: Simd>(
        &self,
        simd: S,
        values: &[Self::Value; SIDE],
        tile_and_row: (usize, usize),
        place: (&mut Self::Strip, usize),
    );

    /// Starts loading whatever else `put` reads for a row of a tile, which need not exist.
    #[inline(always)]
    fn fetch(&self, _tile: usize, _row: usize) {}

    /// The moves of a line of the middle strip, from its place `at` on. The diagonals count only with `most_walls`.
    fn moves<S: Simd>(
        &self,
        simd: S,
        strips: [&Self::Strip; 3],
        at: usize,
        most_walls: Option<&MostWalls>,
    ) -> i16x16<S>;
}

/// A reader that finds the moves by [comparing](compared) the values of neighbours, [`LANES`] at a time.
trait Compare: Reader {
    fn is_reached<S: Simd>(simd: S, cells: Place<Self>) -> mask32x8<S>;

    /// Whether cells beside a tight diagonal are walls.
    fn is_wall<S: Simd>(simd: S, cells: Place<Self>) -> mask32x8<S>;

    /// Whether `there` is lower than `here`, and explains its value by a move of this offset.
    fn is_tight<S: Simd>(
        &self,
        simd: S,
        offset: Offset,
        there: Place<Self>,
        here: Place<Self>,
    ) -> mask32x8<S>;
}

/// Fills `out` with the moves of one layer's rows from `top` on. Returns how many cells are `LEVEL`.
pub(crate) fn point<R: Reader>(graph: &Graph, reader: &R, top: usize, out: &mut [Offset]) -> usize {
    with_simd!(tuning::get().level, simd => point_rows(simd, graph, reader, top, out))
}

#[inline(always)]
fn point_rows<S: Simd, R: Reader>(
    simd: S,
    graph: &Graph,
    reader: &R,
    top: usize,
    out: &mut [Offset],
) -> usize {
    let (layout, stencil, mut level) = (graph.terrain.layout, graph.metric.stencil, 0);
    let layer = layout.layer_around(top);
    let [above, here, below] = &mut [R::blank(), R::blank(), R::blank()];
    let mut strips = [above, here, below];
    let most_walls = [0, 1].map(|row| most_walls(stencil, row));
    for left in (0..layout.cols).step_by(WIDTH) {
        let cols = left..layout.cols.min(left + WIDTH);
        // Each row is read one turn before its moves are found, and the first of all two turns.
        for turn in 0..out.len() / layout.cols + 2 {
            strips.rotate_left(1);
            let row = (top + turn).wrapping_sub(1);
            read(
                simd,
                graph,
                reader,
                layer.contains(&row).then_some(row),
                cols.clone(),
                strips[2],
            );
            let Some(done) = turn.checked_sub(2) else {
                continue;
            };
            let strips = [&*strips[0], &*strips[1], &*strips[2]];
            let out = &mut out[done * layout.cols..][cols.clone()];
            let most_walls = &most_walls[layout.row_in_tile(top + done) % 2];
            // The row after next is fetched meanwhile, so that the wait for memory overlaps the arithmetic.
            let later = layout.tile_cell((row + 2, left));
            let values = reader
                .values()
                .as_ptr()
                .wrapping_add(layout.index((row + 2, left)));
            let fetch = |line: usize| {
                prefetch_at(values.cast::<[R::Value; SIDE]>().wrapping_add(line));
                reader.fetch(later.tile + line, later.row);
            };
            level += match stencil.has_diagonals() {
                true => point_strip(simd, reader, strips, Some(most_walls), fetch, out),
                false => point_strip(simd, reader, strips, None, fetch, out),
            };
        }
    }
    level
}

fn most_walls(stencil: Stencil, row: usize) -> MostWalls {
    std::array::from_fn(|way| {
        let [down, right] = OFFSETS[4 + way];
        let barred = |one: u16, other: u16| {
            stencil.barred([0, down, right], row, |side| {
                if side[1] == 0 { one } else { other }
            })
        };
        let barred = [
            barred(0, 0),
            barred(u16::MAX, 0),
            barred(u16::MAX, u16::MAX),
        ];
        std::array::from_fn(|lane| {
            2 - barred
                .iter()
                .map(|bits| i32::from(bits >> lane & 1))
                .sum::<i32>()
        })
    })
}

/// Reads some columns of a row into a strip, with the cell on either side. A row off the map has no number.
#[inline(always)]
fn read<S: Simd, R: Reader>(
    simd: S,
    graph: &Graph,
    reader: &R,
    row: Option<usize>,
    cols: Range<usize>,
    strip: &mut R::Strip,
) {
    let (layout, mut last) = (graph.terrain.layout, [R::UNREACHED; SIDE]);
    let (values, tiles, row) = match row {
        Some(row) => {
            let values = &reader.values()[row * layout.cols..][..layout.cols];
            (values, layout.tiles_of_row(row), layout.row_in_tile(row))
        }
        None => (&[][..], 1..layout.stride, 0),
    };
    let (lines, rest) = values.as_chunks::<SIDE>();
    last[..rest.len()].copy_from_slice(rest);
    let (first, count) = (
        cols.start / SIDE,
        cols.len().div_ceil(SIDE).min(WIDTH / SIDE),
    );
    let whole = lines.get(first..).unwrap_or_default();
    for (at, line) in whole.iter().take(count + 1).enumerate() {
        reader.put(
            simd,
            line,
            (tiles.start + first + at, row),
            (strip, (at + 1) * SIDE),
        );
    }
    for at in (whole.len() + 1..count + 2).chain([0]) {
        let number = (first + at).wrapping_sub(1);
        let line = match lines.get(number) {
            Some(line) => line,
            None if number == lines.len() => &last,
            None => &const { [R::UNREACHED; SIDE] },
        };
        reader.put(
            simd,
            line,
            (tiles.start.wrapping_add(number), row),
            (strip, at * SIDE),
        );
    }
}

/// Finds the moves of the middle strip. Returns how many of them are `LEVEL`.
#[inline(always)]
fn point_strip<S: Simd, R: Reader>(
    simd: S,
    reader: &R,
    strips: [&R::Strip; 3],
    most_walls: Option<&MostWalls>,
    fetch: impl Fn(usize),
    out: &mut [Offset],
) -> usize {
    let lines = out.len().div_ceil(SIDE).min(WIDTH / SIDE);
    let ((whole, rest), mut last) = (out.as_chunks_mut::<SIDE>(), [STAY; SIDE]);
    let (level, mut counts) = (i16x16::splat(simd, cast(LEVEL)), i16x16::splat(simd, 0));
    for line in 0..lines {
        fetch(line);
        let moves = reader.moves(simd, strips, (line + 1) * SIDE, most_walls);
        counts -= moves.simd_eq(level).to_vector();
        *whole.get_mut(line).unwrap_or(&mut last) = cast(moves.to_array());
    }
    rest.copy_from_slice(&last[..rest.len()]);
    counts.reduce_sum() as usize
}

#[inline(always)]
fn compared<S: Simd, R: Compare>(
    simd: S,
    reader: &R,
    strips: [&R::Strip; 3],
    at: usize,
    most_walls: Option<&MostWalls>,
) -> i16x16<S> {
    let moves = straight_moves(simd, reader, strips, at).saturating_narrow(straight_moves(
        simd,
        reader,
        strips,
        at + LANES,
    ));
    let is_level = moves.simd_eq(cast::<_, i16>(LEVEL));
    // Straight moves win ties, so in most lines no diagonal need be tried.
    let most = match most_walls {
        Some(most) if is_level.any_true() => most,
        _ => return moves,
    };
    let slanted = diagonals(simd, reader, strips, at, most).saturating_narrow(diagonals(
        simd,
        reader,
        strips,
        at + LANES,
        most,
    ));
    is_level.select(slanted, moves)
}

/// A move as one number, in each lane.
#[inline(always)]
fn code<S: Simd>(simd: S, offset: Offset) -> i32x8<S> {
    i32x8::splat(simd, cast::<_, i16>(offset).into())
}

/// The cells at an offset from those that start at `at` in the middle strip.
#[inline(always)]
fn beside<T>(strips: [&T; 3], at: usize, [down, right]: Offset) -> (&T, usize) {
    (
        strips[(down + 1) as usize],
        at.wrapping_add_signed(right.into()),
    )
}

/// The first tight straight move of the cells from `at` on.
#[inline(always)]
fn straight_moves<S: Simd, R: Compare>(
    simd: S,
    reader: &R,
    strips: [&R::Strip; 3],
    at: usize,
) -> i32x8<S> {
    let (here, mut pick) = (beside(strips, at, STAY), code(simd, LEVEL));
    // The last move that is tried wins, so they are tried in reverse. A loop would not be unrolled for every target.
    macro_rules! try_ways {
        ($($way:literal)*) => {$(
            let is_tight = reader.is_tight(simd, OFFSETS[$way], beside(strips, at, OFFSETS[$way]), here);
            pick = is_tight.select(code(simd, OFFSETS[$way]), pick);
        )*};
    }
    try_ways!(3 2 1 0);
    R::is_reached(simd, here).select(pick, code(simd, STAY))
}

/// Their first tight diagonal.
#[inline(always)]
fn diagonals<S: Simd, R: Compare>(
    simd: S,
    reader: &R,
    strips: [&R::Strip; 3],
    at: usize,
    most_walls: &MostWalls,
) -> i32x8<S> {
    let (here, mut pick) = (beside(strips, at, STAY), code(simd, LEVEL));
    macro_rules! try_ways {
        ($($way:literal)*) => {$(
            let offset @ [down, right] = OFFSETS[4 + $way];
            // A mask is -1 where it is set.
            let one = R::is_wall(simd, beside(strips, at, [down, 0])).to_vector();
            let other = R::is_wall(simd, beside(strips, at, [0, right])).to_vector();
            let passes = (i32x8::load_array(simd, most_walls[$way]) + one + other).simd_gt(-1);
            let is_tight = reader.is_tight(simd, offset, beside(strips, at, offset), here);
            pick = (passes & is_tight).select(code(simd, offset), pick);
        )*};
    }
    try_ways!(3 2 1 0);
    pick
}

#[inline(always)]
fn counts_at<S: Simd>(simd: S, (strip, at): (&Strip<i32>, usize)) -> i32x8<S> {
    i32x8::from_slice(simd, &strip.0[at..][..LANES])
}
