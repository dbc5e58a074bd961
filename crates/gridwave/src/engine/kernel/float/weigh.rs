//! The weights of one move from every cell of a tile: the formula of `Metric::weigh_all`, in vectors.

use bytemuck::Zeroable;
use fearless_simd::{f64x4, prelude::*};

use super::ground::Ground;
use super::row::{PARTS, Row, row};
use super::sheet::{Axis, PITCH, Sheet};
use crate::engine::kernel::{RIM, WIDTH};
use crate::graph::{Batch, Flanks, Graph, Offset3, Quantity, Stencil, ones};
use crate::number::Number;
use crate::simd::vectorized;

/// The weights of a move, or +∞ where the walls beside it, its slope or its toll forbid it. Its two ends are not looked at.
///
/// A move is filed under the top left corner of the box that it spans. So a move and its reverse are
/// filed under the same cell, and can share a plane if they weigh the same.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Plane([[[f64; 4]; PARTS]; WIDTH]);

impl Plane {
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, line: usize) -> Row<S> {
        Row::load(simd, &self.0[line])
    }

    /// What `values` offer to the cells so far to the `right`, by the moves that are filed under a line.
    #[inline(always)]
    pub fn offers<S: Simd>(&self, values: Row<S>, line: usize, right: i8) -> Row<S> {
        let weights = self.row(values.0[0].simd, line);
        match right > 0 {
            true => (values + weights).shifted(right),
            false => values.shifted(right) + weights,
        }
    }

    /// Weighs the moves by an offset that are filed under some `lines`. They lead from one ground to another, which is
    /// the same unless they change layers. The offset counts the lines of those grounds, and the cells along them.
    /// Under a walk, the `reverse` moves can be weighed too if they pay for their cells alike, and have no tolls.
    #[inline(never)]
    pub fn weigh<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        grounds: [&Ground; 2],
        offset: Offset3,
        lines: u32,
        reverse: Option<&mut Self>,
    ) {
        vectorized!(simd, {
            let ([deep, down, right], axis) = (offset, grounds[0].axis);
            let [down, right] = axis.order([down, right]);
            let stencil = graph.metric.stencil;
            let mut moves = Moves {
                plane: self,
                reverse,
                stencil: axis.order([stencil, stencil.transposed()])[0],
                offset,
                grounds,
                start: [offset[1], offset[2]].map(|way| (-way).max(0) as usize),
                lines: lines & ((1 << WIDTH) - 1),
                lengths: Row::splat(simd, graph.metric.length([deep, down, right])),
                lengths_by_line: None,
            };
            let mut by_row = [0.0; WIDTH];
            if let Some(degrees) = &graph.terrain.degrees {
                let layout = &graph.terrain.layout;
                for (row, length) in (layout.corner(grounds[0].tile).0..).zip(&mut by_row) {
                    let upper = row.saturating_sub(RIM).min(layout.rows - 1);
                    *length = degrees.lengths(upper, [deep, down.abs(), right])[0];
                }
                let lanes = |part| [0, 1, 2, 3].map(|lane| by_row[PARTS * lane + part]);
                moves.lengths = row!(|part| f64x4::load_array(simd, lanes(part)));
                moves.lengths_by_line = (axis == Axis::Rows).then_some(&by_row);
            }
            graph.metric.weigh_all(offset, &mut moves);
            if grounds[0].rules.apply || grounds[1].rules.apply {
                self.obey_rules(simd, grounds, [deep, down, right], lines);
            }
        });
    }

    /// Adds a toll to each move that is filed under a line.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, line: usize, tolls: Row<S>) {
        (self.row(tolls.0[0].simd, line) + tolls).store(&mut self.0[line]);
    }
}

/// The moves that are filed under some lines of a plane.
struct Moves<'a, S: Simd> {
    plane: &'a mut Plane,
    reverse: Option<&'a mut Plane>,
    /// These two count the lines of the grounds, and the cells along them.
    stencil: Stencil,
    offset: Offset3,
    grounds: [&'a Ground; 2],
    /// How far down and right a move starts from the corner that it is filed under.
    start: [usize; 2],
    lines: u32,
    /// The lengths in any line. In degrees they differ from row to row of the map, and so may go by the line instead.
    lengths: Row<S>,
    lengths_by_line: Option<&'a [f64; WIDTH]>,
}

impl<S: Simd> Moves<'_, S> {
    /// This is [`Batch::update`] for any sheet of the ground. The formula may give the reverse moves' weights too.
    #[inline(always)]
    fn update_from<const CELLS: usize>(
        &mut self,
        sheet: impl Fn(&Ground) -> &Sheet,
        cells: [Offset3; CELLS],
        formula: impl Fn(Row<S>, Row<S>, [Row<S>; CELLS]) -> (Row<S>, Option<Row<S>>),
    ) {
        let (simd, [top, left]) = (self.lengths.0[0].simd, self.start);
        let mut views = [sheet(self.grounds[0]).skipping([0; 2]); CELLS];
        for (view, [deep, down, right]) in views.iter_mut().zip(cells) {
            let skipped = [
                top.wrapping_add_signed(down.into()),
                left.wrapping_add_signed(right.into()),
            ];
            *view = sheet(self.grounds[usize::from(deep != 0)]).skipping(skipped);
        }
        let (mut waiting, plane) = (self.lines, &mut self.plane.0);
        // The inner loop takes all the lines that have the same lengths, so what follows from those is worked out once.
        while waiting != 0 {
            let first = waiting.trailing_zeros() as usize;
            let (lengths, count) = match self.lengths_by_line {
                Some(lengths) => (Row::splat(simd, lengths[first]), 1),
                None => (self.lengths, (waiting >> first).trailing_ones() as usize),
            };
            waiting &= u32::MAX << (first + count);
            for line in first..WIDTH.min(first + count) {
                let mut read = [lengths; CELLS];
                for (numbers, view) in read.iter_mut().zip(views) {
                    *numbers = Row::load(simd, &view[line * PITCH..]);
                }
                let (weights, back) = formula(Row::load(simd, &plane[line]), lengths, read);
                weights.store(&mut plane[line]);
                if let (Some(back), Some(reverse)) = (back, &mut self.reverse) {
                    back.store(&mut reverse.0[line]);
                }
            }
        }
    }
}

impl<S: Simd> Batch for Moves<'_, S> {
    type Number = Row<S>;

    #[inline(always)]
    fn update<const CELLS: usize>(
        &mut self,
        quantity: Quantity,
        cells: [Offset3; CELLS],
        formula: impl Fn(Row<S>, Row<S>, [Row<S>; CELLS]) -> Row<S>,
    ) {
        let sheet: fn(&Ground) -> &Sheet = match quantity {
            Quantity::Cost => |ground| &ground.costs,
            Quantity::Height => |ground| &ground.heights,
        };
        self.update_from(
            sheet,
            cells,
            #[inline(always)]
            |weights, lengths, read| (formula(weights, lengths, read), None),
        );
    }

    /// It also forbids the moves that a hexagon doesn't have.
    #[inline(always)]
    fn bar(&mut self) {
        let (stencil, offset @ [_, down, right]) = (self.stencil, self.offset);
        let simd = self.lengths.0[0].simd;
        if let (Stencil::Hex(hex), true) = (stencil, down != 0 && right != 0) {
            for line in ones(self.lines) {
                let lacking = u32::from(hex.lacking([down, right], line + self.start[0]));
                let barrier = Row::barrier(simd, (lacking | lacking << 16) >> self.start[1]);
                self.plane.add(line, barrier);
            }
        }
        macro_rules! bar {
            ($cells:expr, |$walls:pat_param| $barrier:expr) => {
                self.update_from(
                    |ground| &ground.barriers,
                    $cells,
                    #[inline(always)]
                    |weights, _, $walls| (weights + $barrier, None),
                )
            };
        }
        match (stencil.flanks(offset), stencil.needs_both_sides()) {
            _ if !self.grounds.iter().any(|ground| ground.has_walls) => {}
            (Flanks::None, _) => {}
            (Flanks::Either(cells), _) | (Flanks::Sides(cells), true) => {
                bar!(cells, |[a, b]| a.at_least(b))
            }
            (Flanks::Sides(cells), false) => bar!(cells, |[a, b]| a.at_most(b)),
            (Flanks::Triples(cells), true) => {
                bar!(cells, |[a, b, c, d, e, f]| (a + b + c).at_least(d + e + f))
            }
            (Flanks::Triples(cells), false) => {
                bar!(cells, |[a, b, c, d, e, f]| (a + b + c).at_most(d + e + f))
            }
        }
    }

    #[inline(always)]
    fn finish(
        &mut self,
        ends: [Offset3; 2],
        formula: impl Fn(Row<S>, Row<S>, [Row<S>; 2]) -> [Row<S>; 2],
    ) {
        self.update_from(
            |ground| &ground.heights,
            ends,
            #[inline(always)]
            |weights, lengths, heights| {
                let [there, back] = formula(weights, lengths, heights);
                (there, Some(back))
            },
        );
    }
}
