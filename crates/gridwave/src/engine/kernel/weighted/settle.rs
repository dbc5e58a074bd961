//! Settling a tile by sweeps down, up, right and left. Each makes the moves within 45° of its own
//! direction, so a straight way takes one sweep.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::{Fan, Ground, first_waiting, lower, middle, place};
use crate::engine::kernel::float::{load, turn};
use crate::engine::kernel::window::{Padded, RIM, WIDTH};
use crate::engine::kernel::{Changes, Lines, transpose};
use crate::graph::{Graph, SIDE, Stencil, ones};
use crate::number::Sixteen;
use crate::simd::vectorized;

/// The moves of a sweep, as the lines and the lanes that they cross. A stencil has the first so many.
const CONE: [[i8; 2]; 5] = [[1, 0], [1, -1], [1, 1], [2, -1], [2, 1]];

/// Where the diagonals are among those.
const DIAGONALS: Range<usize> = 1..3;

/// The work of a transpose, and of one move from one line.
const TRANSPOSE_WORK: u64 = 70;
const MOVE_WORK: u64 = 8;

const UNREACHED: Padded<f64> = [[f64::INFINITY; WIDTH]; WIDTH];

/// The tile along one axis.
#[derive(Default)]
#[repr(align(64))]
struct View {
    ground: Ground,
    values: Padded<f64>,
    /// The weights of each move from each line, for the sweep forward and the one backward.
    weights: [[Lines<f64>; CONE.len()]; 2],
    /// For each of the two sweeps, the lines whose weights are known, and those with values to spread.
    weighed: [u16; 2],
    unspread: [u16; 2],
    /// Whether the weights of all diagonals are known, from the other view.
    has_diagonals: bool,
}

#[derive(Default)]
pub(crate) struct Space {
    views: [View; 2],
    /// The same tile in another layer, what is offered to it, and the weights of the moves to one row there.
    pub beyond: Ground,
    offered: Padded<f64>,
    weights: [Lines<f64>; 3],
}

impl Space {
    #[inline(always)]
    pub fn ground(&mut self) -> &mut Ground {
        &mut self.views[0].ground
    }

    /// The settled tile, with what it offers to its rim.
    #[inline(always)]
    pub fn values(&self) -> &Padded<f64> {
        &self.views[0].values
    }

    /// Spreads the `fresh` rows and columns over the ground. Returns the rows that changed, and the work.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        rows: &mut Lines<f64>,
        fresh: Changes,
    ) -> (u16, u64) {
        let [upright, sideways] = &mut self.views;
        sideways.ground.turn(simd, graph, &upright.ground);
        upright.values = UNREACHED;
        for (line, row) in upright.values[RIM..].iter_mut().zip(&*rows) {
            line[RIM..][..SIDE].copy_from_slice(row);
        }
        (upright.weighed, upright.unspread) = ([0; 2], [fresh.rows; 2]);
        (sideways.weighed, sideways.unspread) = ([0; 2], [fresh.cols; 2]);
        (upright.has_diagonals, sideways.has_diagonals) = (false, false);
        let (mut changed, mut work) = (fresh.rows, 0);
        // A wave that has come in by a side crosses the tile soonest that way.
        let mut skips_upright = fresh.cols.count_ones() < fresh.rows.count_ones();
        while upright.unspread != [0; 2] || sideways.unspread != [0; 2] {
            if !std::mem::take(&mut skips_upright) {
                upright.take_diagonals(simd, graph, sideways);
                let (lines, lanes) = upright.sweep(simd, graph, &mut work);
                sideways.unspread = sideways.unspread.map(|unspread| unspread | lanes);
                changed |= lines;
            }
            if sideways.unspread != [0; 2] {
                transpose::floats(simd, &upright.values, &mut sideways.values);
                sideways.take_diagonals(simd, graph, upright);
                let (_, lanes) = sideways.sweep(simd, graph, &mut work);
                upright.unspread = upright.unspread.map(|unspread| unspread | lanes);
                changed |= lanes;
                transpose::floats(simd, &sideways.values, &mut upright.values);
                work += 2 * TRANSPOSE_WORK;
            }
        }
        for (row, line) in rows.iter_mut().zip(&upright.values[RIM..]) {
            row.copy_from_slice(&line[RIM..][..SIDE]);
        }
        (changed, work)
    }

    /// What some `rows` of the settled tile offer to the layer `deep` from it, whose ground is `beyond`. The work comes with it.
    #[inline(always)]
    pub fn offers_beyond<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        deep: i8,
        rows: u16,
    ) -> (&Padded<f64>, u64) {
        let (View { ground, values, .. }, mut work) = (&self.views[0], 0);
        self.offered = UNREACHED;
        let has = |offset| graph.metric.stencil.walks().contains(&offset);
        for down in (-1..=1).filter(|&down| has([deep, down, 0])) {
            let moves = if has([deep, down, 1]) { 3 } else { 1 };
            for (weights, [_, right]) in self.weights.iter_mut().zip(&CONE[..moves]) {
                let offset = [deep, down, *right];
                ground.weigh(simd, graph, (rows, offset), &self.beyond, weights);
            }
            for row in ones(rows.into()).map(|row| row % SIDE) {
                let ([ahead, left, right], [to, _]) = (&self.weights, place(row, down, 0));
                let fan = Fan {
                    ahead: Some(&ahead[row]),
                    sideways: (moves > 1).then_some([&left[row], &right[row]]),
                };
                let values = Sixteen(load(simd, middle(&values[RIM + row])));
                let fire = self.beyond.fire(to);
                lower(simd, values, fan, &mut self.offered[to], fire);
                work += moves as u64 * MOVE_WORK;
            }
        }
        (&self.offered, work)
    }
}

impl View {
    /// Both views make the diagonal moves, and turning their weights over is quicker than weighing them again.
    #[inline(always)]
    fn take_diagonals<S: Simd>(&mut self, simd: S, graph: &Graph, other: &Self) {
        let pays = self.weighed == [0; 2] && other.weighed == [u16::MAX; 2];
        if pays && !self.has_diagonals && graph.metric.stencil.has_diagonals() {
            for (way, weights) in self.weights.iter_mut().enumerate() {
                for at in DIAGONALS {
                    // Transposing swaps a diagonal's direction from line to line with its direction along the line.
                    turn(simd, &other.weights[2 - at][2 - way], &mut weights[at]);
                }
            }
            self.has_diagonals = true;
        }
    }

    /// Sweeps both ways. Returns the lines and the lanes of the tile in which values fell.
    #[inline(never)]
    fn sweep<S: Simd>(&mut self, simd: S, graph: &Graph, work: &mut u64) -> (u16, u16) {
        vectorized!(simd, {
            let moves = match graph.metric.stencil {
                Stencil::Four | Stencil::Six => 1,
                Stencil::Sixteen(_) => 5,
                _ => 3,
            };
            let (mut lines, mut lanes) = (0, 0);
            // The sweep that leads away from the new values goes first.
            let first =
                usize::from(self.unspread[0].trailing_zeros() > self.unspread[0].leading_zeros());
            for way in [first, 1 - first] {
                while self.unspread[way] != 0 {
                    let line = first_waiting(self.unspread[way].into(), way);
                    self.unspread[way] &= !(1 << line);
                    let (fallen_lines, fallen_lanes) =
                        self.relax(simd, graph, moves, way, line % SIDE);
                    self.unspread = self.unspread.map(|unspread| unspread | fallen_lines);
                    (lines, lanes) = (lines | fallen_lines, lanes | fallen_lanes);
                    *work += moves as u64 * MOVE_WORK;
                }
            }
            (lines, lanes)
        })
    }

    /// Makes a sweep's moves from one line. Returns the lines and the lanes of the tile in which values fell.
    #[inline(always)]
    fn relax<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        moves: usize,
        way: usize,
        line: usize,
    ) -> (u16, u16) {
        let (onward, weights) = (1 - 2 * way as i8, &mut self.weights[way]);
        let offset = |at: usize| [0, CONE[at][0] * onward, CONE[at][1]];
        if self.weighed[way] >> line & 1 == 0 {
            // Lines are weighed four at a time, so the formula is chosen once for all four.
            let lines = 0b1111 << (line / 4 * 4);
            self.weighed[way] |= lines;
            for at in (0..moves).filter(|at| !(self.has_diagonals && DIAGONALS.contains(at))) {
                let ground = &self.ground;
                ground.weigh(simd, graph, (lines, offset(at)), ground, &mut weights[at]);
            }
        }
        let values = Sixteen(load(simd, middle(&self.values[RIM + line])));
        let (mut lines, mut lanes, weights) = (0, 0, weights.each_ref().map(|all| &all[line]));
        let near = Fan {
            ahead: Some(weights[0]),
            sideways: (moves > 1).then_some([weights[1], weights[2]]),
        };
        let far = Fan {
            ahead: None,
            sideways: Some([weights[3], weights[4]]),
        };
        macro_rules! reach {
            ($fan:expr, $lines:expr) => {
                let [to, _] = place(line, $lines * onward, 0);
                let fire = self.ground.fire(to);
                let fell = lower(simd, values, $fan, &mut self.values[to], fire);
                // Bits that are shifted out belong to the rim.
                let target = (1u32 << to >> RIM) as u16;
                lines |= if fell != 0 { target } else { 0 };
                lanes |= if target != 0 { fell } else { 0 };
            };
        }
        reach!(near, 1);
        if moves > 3 {
            reach!(far, 2);
        }
        (lines, lanes)
    }
}
