//! The kernel for whole counts where fences or rules forbid some moves. The other integer kernels know which *cells*
//! can't be entered. This one knows for each direction which *moves* can't be made, and so also serves hexagons.

use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u16x16};

use super::{Block, LAST, Line, Lines, Whole, edge, split_block};
use crate::graph::{
    Bits, Crossings, Graph, OFFSETS, Offset, SIDE, Stencil, TileRules, Toll, way_of,
};

/// The numbers of the straight moves in [`OFFSETS`].
const UP: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const DOWN: usize = 3;

/// The moves that leave by an edge: the straight one, and the diagonals toward the line's first lane and its last.
#[inline(always)]
fn ways_across(straight: usize) -> [usize; 3] {
    match OFFSETS[straight] {
        [0, right] => [straight, way_of([-1, right]), way_of([1, right])],
        [down, _] => [straight, way_of([down, -1]), way_of([down, 1])],
    }
}

/// A bit for each cell of a tile from which a move is forbidden.
#[derive(Clone, Copy)]
struct Barred<S: Simd>(u16x16<S>);

impl<S: Simd> Toll for Barred<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    fn dearer(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    fn cheaper(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The cells of a real tile that have one of `all` at an offset of up to one row and one column.
#[inline(always)]
fn marks_at<S: Simd>(
    simd: S,
    graph: &Graph,
    all: &[Bits],
    tile: usize,
    [down, right]: Offset,
) -> u16x16<S> {
    macro_rules! sideways {
        ($tile:expr) => {
            match (u16::load(simd, &all[$tile]), right) {
                (own, 0) => own,
                (own, 1) => own >> 1 | u16::load(simd, &all[$tile + 1]) << LAST as u32,
                (own, _) => own << 1 | u16::load(simd, &all[$tile - 1]) >> LAST as u32,
            }
        };
    }
    let (own, stride) = (sideways!(tile), graph.terrain.layout.stride);
    match down {
        0 => own,
        1 => own.slide::<1>(sideways!(tile + stride)),
        _ => sideways!(tile - stride).slide::<LAST>(own),
    }
}

#[derive(Zeroable)]
#[repr(align(64))]
pub(crate) struct Space<T> {
    /// `barred` as vectors: by column for the moves along a row, and by row for the others.
    masks: [Lines<T>; 8],
    columns: Lines<T>,
    /// For each of [`OFFSETS`], the cells of the tile from which that move can't be made.
    pub barred: [Bits; 8],
    rules: TileRules,
    steps: [u16; 2],
}

impl<T: Whole> Space<T> {
    /// Reads a real tile, unless none of its moves has a toll. Returns whether it did.
    #[inline(always)]
    pub fn read<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        graph: &Graph,
        tile: usize,
    ) -> bool {
        self.rules.read(graph, tile);
        if !(self.rules.apply || graph.terrain.fences.are_near(tile)) {
            return false;
        }
        self.steps = [graph.metric.vertical, graph.metric.diagonal].map(|price| price.enter as u16);
        macro_rules! bar {
            ($($way:literal)*) => {$(
                self.barred[$way] = self.find_barred(simd, graph, tile, OFFSETS[$way]).to_array();
            )*$(
                let barred = self.barred[$way];
                for (at, mask) in self.masks[$way].iter_mut().enumerate() {
                    *mask = match OFFSETS[$way] {
                        [0, _] => T::column_walls(simd, &barred, at),
                        _ => T::walls(simd, self.barred[$way][at]),
                    }
                    .to_array();
                }
            )*};
        }
        bar!(0 1 2 3);
        if DIAGONALS {
            bar!(4 5 6 7);
        }
        true
    }

    /// The cells from which walls, fences or rules forbid a move.
    #[inline(always)]
    fn find_barred<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        tile: usize,
        offset @ [down, right]: Offset,
    ) -> u16x16<S> {
        let (stencil, walls) = (graph.metric.stencil, &graph.terrain.walls);
        let mut barred = marks_at(simd, graph, walls, tile, offset);
        if self.rules.apply {
            barred |= u16::load(
                simd,
                &self.rules.barred([0, down, right], &self.rules).own(),
            );
        }
        macro_rules! fences {
            ($stencil:expr) => {{
                let crossings = Crossings::of($stencil, offset);
                let charged = crossings.charge(
                    #[inline(always)]
                    |side| match graph.shut_by_fences(crossings.sides[side].1) {
                        Some(shut) => {
                            Barred(marks_at(simd, graph, shut, tile, crossings.sides[side].0))
                        }
                        None => Barred(u16::splat(simd, 0)),
                    },
                    #[inline(always)]
                    |side| Barred(marks_at(simd, graph, walls, tile, crossings.sides[side].0)),
                );
                charged.0
            }};
        }
        match stencil {
            _ if down == 0 || right == 0 => barred | fences!(Stencil::Four),
            Stencil::Eight(rule) => {
                let sides = [
                    marks_at(simd, graph, walls, tile, [down, 0]),
                    marks_at(simd, graph, walls, tile, [0, right]),
                ];
                let [one, both] = [
                    stencil.stopped(u16::MAX, 0),
                    stencil.stopped(u16::MAX, u16::MAX),
                ];
                barred
                    | fences!(Stencil::Eight(rule))
                    | (sides[0] | sides[1]) & one
                    | sides[0] & sides[1] & both
            }
            _ => {
                let lacking =
                    std::array::from_fn(|row| stencil.barred([0, down, right], row, |_| 0));
                barred | fences!(Stencil::Four) | u16::load(simd, &lacking)
            }
        }
    }

    /// What a line offers to the next. `masks` are those of the moves in [`ways_across`].
    #[inline(always)]
    fn offers<S: Simd, const DIAGONALS: bool>(
        values: T::Row<S>,
        [straight, diagonal]: [T::Row<S>; 2],
        masks: [T::Row<S>; 3],
    ) -> T::Row<S> {
        let ahead = T::advance(values, straight, masks[0]);
        if !DIAGONALS {
            return ahead;
        }
        let leftward = T::from_right(T::advance(values, diagonal, masks[1]));
        ahead.min(leftward.min(T::from_left(T::advance(values, diagonal, masks[2]))))
    }

    #[inline(always)]
    fn steps<S: Simd>(&self, simd: S) -> [T::Row<S>; 2] {
        [T::splat(simd, self.steps[0]), T::splat(simd, self.steps[1])]
    }

    /// What an edge of the tile offers to the facing edge `side` of its neighbour.
    #[inline(always)]
    pub fn offers_across<S: Simd, const DIAGONALS: bool>(
        &self,
        simd: S,
        values: &Line<T>,
        side: usize,
    ) -> Line<T> {
        let (ways, at) = match side {
            edge::TOP => (ways_across(DOWN), LAST),
            edge::BOTTOM => (ways_across(UP), 0),
            edge::LEFT => (ways_across(RIGHT), LAST),
            _ => (ways_across(LEFT), 0),
        };
        let mut masks = [T::load(simd, &self.masks[ways[0]][at]); 3];
        for (mask, way) in masks.iter_mut().zip(ways).skip(1) {
            *mask = match side < SIDE {
                true => T::load(simd, &self.masks[way][at]),
                false => T::column_walls(simd, &self.barred[way], at),
            };
        }
        let offers = Self::offers::<S, DIAGONALS>(T::load(simd, values), self.steps(simd), masks);
        offers.min(T::load(simd, &T::BLANK[0])).to_array()
    }

    /// Settles the tile that has been read. Returns how many sweeps ran.
    #[inline(always)]
    pub fn settle<S: Simd, const DIAGONALS: bool>(&mut self, simd: S, block: &mut Block<T>) -> u64 {
        let ((rows, sides), steps, mut sweeps) = (split_block(block), self.steps(simd), 0);
        let (masks, columns) = (&self.masks, &mut self.columns);
        while Self::sweep::<S, DIAGONALS>(simd, rows, steps, masks, [DOWN, UP]) || sweeps == 0 {
            T::transpose(simd, rows, columns);
            columns[0] = T::lower(simd, &columns[0], &sides[0]);
            columns[LAST] = T::lower(simd, &columns[LAST], &sides[1]);
            let changed = Self::sweep::<S, false>(simd, columns, steps, masks, [RIGHT, LEFT]);
            sweeps += 2;
            if changed || sweeps == 2 {
                T::transpose(simd, columns, rows);
            } else if !DIAGONALS {
                // Only diagonals can gain by turning back from row to row.
                break;
            }
        }
        (sides[0], sides[1]) = (columns[0], columns[LAST]);
        sweeps + 1
    }

    /// Carries values from line to line, in both directions at once. Returns whether any fell.
    #[inline(always)]
    fn sweep<S: Simd, const DIAGONALS: bool>(
        simd: S,
        lines: &mut Lines<T>,
        steps: [T::Row<S>; 2],
        masks: &[Lines<T>; 8],
        straight: [usize; 2],
    ) -> bool {
        let mut carried = [T::load(simd, &lines[0]), T::load(simd, &lines[LAST])];
        let mut changes = T::splat(simd, 0);
        macro_rules! carry {
            ($way:literal, $from:expr, $to:expr) => {
                let ([a, b, c], held) = (ways_across(straight[$way]), T::load(simd, &lines[$to]));
                let masks = [
                    T::load(simd, &masks[a][$from]),
                    T::load(simd, &masks[b][$from]),
                    T::load(simd, &masks[c][$from]),
                ];
                carried[$way] = held.min(Self::offers::<S, DIAGONALS>(carried[$way], steps, masks));
                changes |= carried[$way] ^ held;
                lines[$to] = carried[$way].to_array();
            };
        }
        for at in 1..SIDE {
            carry!(0, at - 1, at);
            carry!(1, SIDE - at, LAST - at);
        }
        !changes.simd_eq(T::splat(simd, 0)).all_true()
    }
}
