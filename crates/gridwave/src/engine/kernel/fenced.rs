//! The kernel for whole counts where fences or rules forbid some moves. The other integer kernels know which *cells*
//! can't be entered. This one knows for each direction which *moves* can't be made, and so also serves hexagons.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::window::walls_around;
use super::{Block, LAST, Line, Lines, Whole, edge, split_block};
use crate::graph::{Bits, Graph, OFFSETS, SIDE, Stencil, TileTolls, way_of};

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

#[derive(Zeroable)]
#[repr(align(64))]
pub(crate) struct Space<T> {
    /// `barred` as vectors: by column for the moves along a row, and by row for the others.
    masks: [Lines<T>; 8],
    columns: Lines<T>,
    /// For each of [`OFFSETS`], the cells of the tile from which that move can't be made.
    pub barred: [Bits; 8],
    tolls: TileTolls,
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
        if !self.tolls.read(graph, tile) {
            return false;
        }
        let (metric, walls) = (&graph.metric, walls_around(graph.terrain, tile));
        self.steps = [metric.vertical, metric.diagonal].map(|price| price.enter as u16);
        macro_rules! bar {
            ($($way:literal)*) => {$(
                let offset @ [down, right] = OFFSETS[$way];
                let tolled = self.tolls.barred(metric.stencil, [0, down, right], &walls, &self.tolls);
                let mut barred = (tolled | walls.at(offset)).own();
                if $way >= 4 {
                    let [below, beside] = [walls.at([down, 0]).own(), walls.at([0, right]).own()];
                    for (row, bits) in barred.iter_mut().enumerate() {
                        *bits |= match metric.stencil {
                            Stencil::Hex(hex) => hex.lacking(offset, row),
                            stencil => stencil.stopped(below[row], beside[row]),
                        };
                    }
                }
                self.barred[$way] = barred;
                for (at, mask) in self.masks[$way].iter_mut().enumerate() {
                    *mask = match down {
                        0 => T::column_walls(simd, &barred, at),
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
