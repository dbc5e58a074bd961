//! Moves that each have a weight of their own. A line's weights are worked out when a sweep first comes to it.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::ground::Ground;
use super::row::Row;
use super::settle::{Steps, StepsAlong};
use super::sheet::Sheet;
use super::tolls::FenceSheets;
use super::weigh::Plane;
use crate::engine::kernel::WIDTH;
use crate::graph::{Graph, Offset, Stencil};
use crate::number::Number;

/// The moves within a layer, without their reverses, as the lines and the cells along them that they cross.
/// A stencil has the first so many.
#[rustfmt::skip]
const MOVES: [Offset; 8] = [[0, 1], [1, 0], [1, 1], [1, -1], [1, 2], [1, -2], [2, 1], [2, -1]];

/// The work of one move into a line, and of weighing it.
const MOVE_WORK: u64 = 3;
const WEIGH_WORK: u64 = 6;

#[derive(Zeroable)]
pub(super) struct Planes {
    /// The weights of [`MOVES`], and of their reverses if those differ.
    planes: [[Plane; MOVES.len()]; 2],
    /// How many moves there are, and which half of the planes holds their reverses.
    moves: usize,
    reverse: usize,
    /// A bit for each line whose weights are known.
    weighed: u32,
    /// Whether the weights are those of any tile without walls.
    are_plain: bool,
    fences: FenceSheets,
    pub work: u64,
}

impl Planes {
    /// Forgets the weights of an earlier wave.
    pub fn forget(&mut self) {
        self.are_plain = false;
    }

    /// Forgets the last tile's weights, unless they serve this one too.
    #[inline(always)]
    pub fn start(&mut self, graph: &Graph, ground: &Ground) {
        let metric = &graph.metric;
        let are_plain = metric.weighs_alike_everywhere() && !ground.has_walls && !ground.has_tolls;
        if !(std::mem::replace(&mut self.are_plain, are_plain) && are_plain) {
            (self.weighed, self.fences.known) = (0, 0);
        }
        let has_lopsided_tolls = ground.has_tolls && !graph.has_mutual_tolls();
        self.reverse = usize::from(!metric.is_symmetric() || has_lopsided_tolls);
        self.moves = match metric.stencil {
            Stencil::Four | Stencil::Six => 2,
            Stencil::Sixteen(_) => 8,
            _ => 4,
        };
    }

    /// Works out those of some `lines` that are not known yet.
    #[inline(never)]
    pub fn weigh<S: Simd>(&mut self, simd: S, graph: &Graph, ground: &Ground, lines: u32) {
        let lines = lines & !self.weighed & ((1 << WIDTH) - 1);
        if lines == 0 {
            return;
        }
        let has_fences = graph.terrain.fences.are_near(ground.tile);
        let ([forward, backward], grounds) = (&mut self.planes, [ground; 2]);
        let mut charge = |plane: &mut Plane, offset| {
            self.fences
                .charge(simd, graph, ground, plane, offset, lines)
        };
        for ((plane, reverse), [down, right]) in
            forward.iter_mut().zip(backward).zip(MOVES).take(self.moves)
        {
            if self.reverse == 0 || graph.metric.pays_alike_both_ways() && !ground.has_tolls {
                plane.weigh(simd, graph, grounds, [0, down, right], lines, Some(reverse));
            } else {
                plane.weigh(simd, graph, grounds, [0, down, right], lines, None);
                reverse.weigh(simd, graph, grounds, [0, -down, -right], lines, None);
                if has_fences {
                    charge(reverse, [-down, -right]);
                }
            }
            if has_fences {
                charge(plane, [down, right]);
            }
        }
        self.weighed |= lines;
        self.work +=
            WEIGH_WORK * (self.moves * (self.reverse + 1)) as u64 * u64::from(lines.count_ones());
    }

    /// The plane of one of the stencil's moves.
    #[inline(always)]
    pub fn of(&self, offset @ [down, right]: Offset) -> &Plane {
        let is_listed = |&listed: &Offset| listed == offset || listed == [-down, -right];
        let at = MOVES
            .iter()
            .position(is_listed)
            .expect("every move is listed");
        &self.planes[if MOVES[at] == offset { 0 } else { self.reverse }][at]
    }
}

pub(super) struct Weights<'a, S> {
    pub simd: S,
    pub graph: &'a Graph<'a>,
    pub ground: &'a Ground,
    pub table: &'a mut Planes,
}

impl<S: Simd> Steps<S> for Weights<'_, S> {
    #[inline(always)]
    fn reach_and_work(&self) -> (u32, u64) {
        (
            1 + u32::from(self.table.moves > 4),
            MOVE_WORK * self.table.moves as u64,
        )
    }

    #[inline(always)]
    fn prepare(&mut self, line: usize) {
        // The moves into a line are filed under it, or under one of the two before.
        if 0b111 << line >> 2 & !self.table.weighed != 0 {
            self.table
                .weigh(self.simd, self.graph, self.ground, 0b111_1111 << line >> 4);
        }
    }

    #[inline(always)]
    fn across(&self, values: &Sheet, behind: Row<S>, line: usize, is_forward: bool) -> Row<S> {
        // A sweep backward makes the reverse moves. Those that go right are the reverses of those that go left.
        let (planes, mirror, [near, far]) = match is_forward {
            true => (&self.table.planes[0], 0, [line - 1, line - 2]),
            false => (&self.table.planes[self.table.reverse & 1], 1, [line; 2]),
        };
        let mut offers = planes[1].offers(behind, near, 0);
        macro_rules! both_sides {
            ($values:expr, $filed:expr, $first:literal) => {
                let right = MOVES[$first][1];
                offers = offers.at_most(planes[$first + mirror].offers($values, $filed, right));
                offers =
                    offers.at_most(planes[$first + 1 - mirror].offers($values, $filed, -right));
            };
        }
        if self.table.moves > 2 {
            both_sides!(behind, near, 2);
        }
        if self.table.moves > 4 {
            both_sides!(behind, near, 4);
            let farther = values.row(self.simd, if is_forward { line - 2 } else { line + 2 });
            both_sides!(farther, far, 6);
        }
        offers + self.ground.barriers.row(self.simd, line)
    }

    #[inline(always)]
    fn along(&self, line: usize) -> StepsAlong<S> {
        let (planes, walls) = (
            &self.table.planes,
            self.ground.barriers.row(self.simd, line),
        );
        let right = planes[0][0].row(self.simd, line).shifted(1);
        let left = planes[self.table.reverse & 1][0].row(self.simd, line);
        StepsAlong {
            leave: None,
            enter: [right + walls, left + walls],
        }
    }
}
