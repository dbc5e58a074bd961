//! The first tight move to a lower value, for each cell of a finished field. The loops are plain,
//! since the compiler vectorises them.

use std::ops::Range;

use bytemuck::cast;

use crate::UNREACHED;
use crate::graph::{Corners, Graph, OFFSETS, Offset, SIDE, Stencil};
use crate::simd::prefetch_at;

pub(crate) const STAY: Offset = [0, 0];
/// This marks a reached cell that has no lower neighbour to go to.
pub(crate) const LEVEL: Offset = [2, 2];

/// How many columns are worked on at once.
const WIDTH: usize = 512;

/// Each loop covers this many of them, and starts loading as many for the row after next.
const PART: usize = 32;

/// Part of a row, with one more cell at each end.
type Strip<V> = [V; WIDTH + 2];

/// A way to read a field, and to compare the values of neighbours.
pub(crate) trait Reader {
    type Strip;

    /// Cells off the map, which are not reached.
    fn blank() -> Self::Strip;

    /// Reads some columns of a row into a strip, from its place `at` on.
    fn read(&self, row: usize, cols: Range<usize>, strip: &mut Self::Strip, at: usize);

    /// Starts loading a part of a row, which need not exist.
    fn fetch(&self, row: usize, col: usize);

    fn clear(strip: &mut Self::Strip, places: Range<usize>);

    fn is_reached(strip: &Self::Strip, at: usize) -> bool;

    /// Whether a cell beside a tight diagonal is open.
    fn is_open(strip: &Self::Strip, at: usize) -> bool;

    /// Whether `there` is lower than `here`, and explains its value by a move of this offset.
    fn is_tight(
        &self,
        offset: Offset,
        there: (&Self::Strip, usize),
        here: (&Self::Strip, usize),
    ) -> bool;
}

/// Fills `out` with the moves of one layer's rows from `top` on. Returns how many cells are `LEVEL`.
#[inline(always)]
pub(crate) fn point<R: Reader>(graph: &Graph, reader: &R, top: usize, out: &mut [Offset]) -> usize {
    let (layout, mut level) = (graph.terrain.layout, 0);
    let layer = layout.layer_around(top);
    let [above, here, below] = &mut [R::blank(), R::blank(), R::blank()];
    let (mut strips, mut moves) = ([above, here, below], [0u16; WIDTH]);
    for left in (0..layout.cols).step_by(WIDTH) {
        let width = WIDTH.min(layout.cols - left);
        let cols = left.saturating_sub(1)..layout.cols.min(left + width + 1);
        let first = cols.start + 1 - left;
        // Each row is read one turn before its moves are found, and the first of all two turns.
        for turn in 0..out.len() / layout.cols + 2 {
            strips.rotate_left(1);
            let row = (top + turn).wrapping_sub(1);
            if layer.contains(&row) {
                R::clear(strips[2], 0..1);
                R::clear(strips[2], width + 1..width.next_multiple_of(PART) + 2);
                reader.read(row, cols.clone(), strips[2], first);
            } else {
                R::clear(strips[2], 0..width.next_multiple_of(PART) + 2);
            }
            let Some(done) = turn.checked_sub(2) else {
                continue;
            };
            let strips = [&*strips[0], &*strips[1], &*strips[2]];
            // The compiler vectorises stores to a local array, which it knows to overlap nothing.
            let parts = moves.as_chunks_mut().0.iter_mut();
            for (first, part) in (0..width).step_by(PART).zip(parts) {
                reader.fetch(row + 2, left + first);
                level += point_any_part(reader, strips, first, graph.metric.stencil, part);
            }
            let out = &mut out[done * layout.cols + left..][..width];
            out.copy_from_slice(bytemuck::cast_slice(&moves[..width]));
        }
    }
    level
}

/// With the stencil as a constant, each has a loop of its own.
#[inline(always)]
fn point_any_part<R: Reader>(
    reader: &R,
    strips: [&R::Strip; 3],
    first: usize,
    stencil: Stencil,
    moves: &mut [u16; PART],
) -> usize {
    debug_assert!(matches!(stencil, Stencil::Four | Stencil::Eight(_)));
    use Corners::{Always, Never, One};
    use Stencil::{Eight, Four};
    match stencil {
        Four => point_part(reader, strips, first, Four, moves),
        Eight(Never) => point_part(reader, strips, first, Eight(Never), moves),
        Eight(One) => point_part(reader, strips, first, Eight(One), moves),
        _ => point_part(reader, strips, first, Eight(Always), moves),
    }
}

/// Finds the moves of a part of the middle strip. Returns how many of them are `LEVEL`.
#[inline(always)]
fn point_part<R: Reader>(
    reader: &R,
    strips: [&R::Strip; 3],
    first: usize,
    stencil: Stencil,
    moves: &mut [u16; PART],
) -> usize {
    let code = |offset: Offset| u32::from(cast::<_, u16>(offset));
    let one_stops = stencil.stopped(1, 0) & 1 != 0;
    let both_stop = stencil.stopped(1, 1) & 1 != 0;
    let mut level = 0u32;
    assert!(first <= WIDTH - PART);
    if !(0..PART).fold(false, |any, col| {
        any | R::is_reached(strips[1], first + col + 1)
    }) {
        *moves = [cast(STAY); PART];
        return 0;
    }
    for (col, direction) in moves.iter_mut().enumerate() {
        let at = first + col + 1;
        let cell = |[down, right]: Offset| {
            let strip = strips[(down + 1) as usize];
            (strip, at.wrapping_add_signed(right.into()))
        };
        let wall = |offset| !R::is_open(cell(offset).0, cell(offset).1);
        let mut pick = code(LEVEL);
        macro_rules! try_ways {
            ($($way:literal)*) => {$(
                let offset @ [down, right] = OFFSETS[$way];
                let (one, other) = (wall([down, 0]), wall([0, right]));
                let passes = $way < 4 || !(one_stops & (one | other) | both_stop & one & other);
                pick = if passes & reader.is_tight(offset, cell(offset), cell(STAY)) { code(offset) } else { pick };
            )*};
        }
        if stencil.has_diagonals() {
            try_ways!(7 6 5 4);
        }
        try_ways!(3 2 1 0);
        pick = if R::is_reached(strips[1], at) {
            pick
        } else {
            code(STAY)
        };
        level += u32::from(pick == code(LEVEL));
        *direction = pick as u16;
    }
    level as usize
}

#[inline(always)]
fn fetch_part<T>(values: &[T], index: usize) {
    prefetch_at(values.as_ptr().wrapping_add(index).cast::<[T; PART]>());
}

/// Reads a field of whole counts, as `count` gives them for each value.
pub(crate) struct Counts<'a, T, F> {
    values: &'a [T],
    cols: usize,
    count: F,
    straight: i32,
    diagonal: i32,
}

impl<'a, T, F: Fn(T) -> i32> Counts<'a, T, F> {
    /// No count may be within a move of the lowest `i32`.
    pub fn new(graph: &Graph, values: &'a [T], count: F) -> Self {
        let (cols, metric) = (graph.terrain.layout.cols, &graph.metric);
        let (straight, diagonal) = (metric.vertical.enter as i32, metric.diagonal.enter as i32);
        Self {
            values,
            cols,
            count,
            straight,
            diagonal,
        }
    }
}

impl<T: Copy, F: Fn(T) -> i32> Reader for Counts<'_, T, F> {
    type Strip = Strip<i32>;

    #[inline(always)]
    fn blank() -> Self::Strip {
        [UNREACHED; WIDTH + 2]
    }

    #[inline(always)]
    fn read(&self, row: usize, cols: Range<usize>, strip: &mut Self::Strip, at: usize) {
        let values = &self.values[row * self.cols..][cols];
        for (count, &value) in strip[at..].iter_mut().zip(values) {
            *count = (self.count)(value);
        }
    }

    #[inline(always)]
    fn fetch(&self, row: usize, col: usize) {
        fetch_part(self.values, row * self.cols + col);
    }

    #[inline(always)]
    fn clear(strip: &mut Self::Strip, places: Range<usize>) {
        strip[places].fill(UNREACHED);
    }

    #[inline(always)]
    fn is_reached(strip: &Self::Strip, at: usize) -> bool {
        strip[at] != UNREACHED
    }

    /// An open cell there is no farther than the diagonal's end, so it is reached.
    #[inline(always)]
    fn is_open(strip: &Self::Strip, at: usize) -> bool {
        Self::is_reached(strip, at)
    }

    #[inline(always)]
    fn is_tight(
        &self,
        offset: Offset,
        there: (&Self::Strip, usize),
        here: (&Self::Strip, usize),
    ) -> bool {
        let step = if offset[0] * offset[1] == 0 {
            self.straight
        } else {
            self.diagonal
        };
        there.0[there.1] < here.0[here.1].wrapping_sub(step - 1)
    }
}

/// Reads any field of floats, with the costs under it.
pub(crate) struct Floats<'a> {
    pub graph: Graph<'a>,
    pub values: &'a [f64],
}

pub(crate) struct FloatStrip {
    values: Strip<f64>,
    /// These are +∞ in walls.
    costs: Strip<f64>,
}

impl Reader for Floats<'_> {
    type Strip = FloatStrip;

    #[inline(always)]
    fn blank() -> FloatStrip {
        let (values, costs) = ([f64::INFINITY; WIDTH + 2], [f64::INFINITY; WIDTH + 2]);
        FloatStrip { values, costs }
    }

    #[inline(always)]
    fn read(&self, row: usize, cols: Range<usize>, strip: &mut FloatStrip, at: usize) {
        let (terrain, layout) = (self.graph.terrain, self.graph.terrain.layout);
        strip.values[at..][..cols.len()]
            .copy_from_slice(&self.values[row * layout.cols..][cols.clone()]);
        let (first_tile, line) = (layout.tiles_of_row(row).start, layout.row_in_tile(row));
        for part in cols.start / SIDE..cols.end.div_ceil(SIDE) {
            let (tile, left) = (first_tile + part, part * SIDE);
            let mut costs = self.graph.cost_tile(tile)[line];
            let walls = u64::from(terrain.walls[tile][line]);
            for (col, cost) in costs.iter_mut().enumerate() {
                *cost = if walls & (1 << col) != 0 {
                    f64::INFINITY
                } else {
                    *cost
                };
            }
            let (from, to) = (cols.start.max(left), cols.end.min(left + SIDE));
            let places = &mut strip.costs[at + from - cols.start..][..to - from];
            match places.first_chunk_mut() {
                Some(whole) => *whole = costs,
                None => places.copy_from_slice(&costs[from - left..to - left]),
            }
        }
    }

    #[inline(always)]
    fn fetch(&self, row: usize, col: usize) {
        let layout = self.graph.terrain.layout;
        fetch_part(self.values, layout.index((row, col)));
        for col in (col..col + PART).step_by(SIDE) {
            if let Some(costs) = self.graph.costs() {
                let at = layout.tile_cell((row, col));
                let line = costs.cells.address(at.tile, at.row * SIDE);
                prefetch_at(line.cast::<[f64; SIDE]>());
            }
        }
    }

    #[inline(always)]
    fn clear(strip: &mut FloatStrip, places: Range<usize>) {
        strip.values[places.clone()].fill(f64::INFINITY);
        strip.costs[places].fill(f64::INFINITY);
    }

    #[inline(always)]
    fn is_reached(strip: &FloatStrip, at: usize) -> bool {
        strip.values[at] < f64::INFINITY
    }

    #[inline(always)]
    fn is_open(strip: &FloatStrip, at: usize) -> bool {
        strip.costs[at] < f64::INFINITY
    }

    #[inline(always)]
    fn is_tight(
        &self,
        offset: Offset,
        (there, from): (&FloatStrip, usize),
        (here, to): (&FloatStrip, usize),
    ) -> bool {
        let price = self.graph.metric.price(offset);
        let arrival = price.after(there.values[from], there.costs[from], here.costs[to]);
        (arrival <= here.values[to]) & (there.values[from] < here.values[to])
    }
}
