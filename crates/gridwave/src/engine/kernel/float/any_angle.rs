//! Settling a tile at any angle. A [triangle](super::triangles) leads from one line to the next, so the sweeps take the
//! rows and the columns in turn. Its far corners may lie in different tiles, so the rim spreads too.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::ground::Ground;
use super::row::PARTS;
use super::sheet::{Axis, Sheet};
use super::triangles::{Kind, Triangles};
use crate::engine::kernel::{Changes, RIM, WIDTH};
use crate::graph::{Graph, ones};
use crate::simd::{Prefetcher, vectorized};

/// The work of a transpose, and of relaxing one line.
const TRANSPOSE_WORK: u64 = 50;
const LINE_WORK: u64 = 20;

#[derive(Zeroable)]
pub(super) struct AnyAngle {
    /// The triangles from row to row, and from column to column.
    triangles: [Triangles; 2],
    /// The first row of the tile that those are for. On a flat map they serve every tile.
    top: usize,
    pub is_measured: bool,
}

impl AnyAngle {
    /// Spreads the `fresh` values of the first sheet, which has the result too. The second sheet is scratch space, and the
    /// second ground is the first along the other axis. Returns the work.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        (sheets, grounds): ([&mut Sheet; 2], [&Ground; 2]),
        fresh: Changes,
        least_gain: f64,
        prefetcher: &mut Prefetcher,
    ) -> u64 {
        let is_skewed = graph.terrain.degrees.is_some();
        let top = if is_skewed {
            graph.terrain.layout.corner(grounds[0].tile).0
        } else {
            0
        };
        let first_row = top as isize - RIM as isize;
        if !self.is_measured || self.top != top {
            (self.top, self.is_measured) = (top, true);
            self.measure(graph, first_row);
        }
        let fresh = grounds[0].axis.order([fresh.rows, fresh.cols]);
        let mut unspread = fresh.map(|lines| [u32::from(lines) << RIM; 2]);
        let ([mut values, mut other], mut side, mut work) = (sheets, 0, 0);
        // Whether each sheet lacks some gains of the other one.
        let mut is_stale = [false, true];
        while unspread != [[0; 2]; 2] || is_stale[0] {
            if std::mem::take(&mut is_stale[side]) {
                values.transpose(simd, other);
                work += TRANSPOSE_WORK;
            }
            let ground = grounds[side];
            let sweep = Sweep {
                triangles: &mut self.triangles[usize::from(ground.axis == Axis::Columns)],
                kind: Kind {
                    is_skewed,
                    least_gain,
                },
                by_row: (is_skewed && ground.axis == Axis::Rows).then_some((graph, first_row)),
                ground,
                prefetcher,
            };
            let waiting = std::mem::take(&mut unspread[side]);
            let (left, fallen) = match graph.metric.priced {
                true => sweep.run::<S, true>(simd, values, waiting, &mut work),
                false => sweep.run::<S, false>(simd, values, waiting, &mut work),
            };
            (unspread[side], side) = (left, 1 - side);
            unspread[side] = unspread[side].map(|lines| lines | fallen);
            is_stale[side] |= fallen != 0;
            std::mem::swap(&mut values, &mut other);
        }
        work
    }

    #[inline(never)]
    fn measure(&mut self, graph: &Graph, first_row: isize) {
        let [upright, sideways] = &mut self.triangles;
        upright.set(None, graph.triangle(0, 1));
        if graph.terrain.degrees.is_none() {
            return sideways.set(None, graph.triangle(0, 0));
        }
        for (cell, row) in (0..WIDTH).zip(first_row..) {
            sideways.set(Some(cell), graph.triangle(row, row));
        }
    }
}

struct Sweep<'a> {
    triangles: &'a mut Triangles,
    kind: Kind,
    /// The graph and the window's first row, if the lines are rows of a map in degrees. Each pair then has its own triangle.
    by_row: Option<(&'a Graph<'a>, isize)>,
    ground: &'a Ground,
    prefetcher: &'a mut Prefetcher,
}

impl Sweep<'_> {
    /// Spreads the lines that are `waiting` to go forward, and backward. Returns those that then wait, and the
    /// places along the lines at which values fell.
    #[inline(never)]
    fn run<S: Simd, const PRICED: bool>(
        self,
        simd: S,
        values: &mut Sheet,
        mut waiting: [u32; 2],
        work: &mut u64,
    ) -> ([u32; 2], u32) {
        let fallen = vectorized!(simd, {
            let mut fallen = 0;
            let first = !values.leads_forward(waiting[0] | waiting[1]);
            for way in [first, !first].map(usize::from) {
                while waiting[way] != 0 {
                    let from = match way {
                        0 => waiting[way].trailing_zeros() as usize,
                        _ => waiting[way].ilog2() as usize,
                    };
                    waiting[way] &= !(1 << from);
                    let to = (from + 1).wrapping_sub(2 * way);
                    if from >= WIDTH || to >= WIDTH {
                        continue;
                    }
                    if let Some((graph, first_row)) = self.by_row {
                        let [from, to] = [from, to].map(|line| first_row + line as isize);
                        self.triangles.set(None, graph.triangle(from, to));
                    }
                    self.prefetcher.advance();
                    *work += LINE_WORK;
                    let rows @ [_, held] = [values.row(simd, from), values.row(simd, to)];
                    let lowered =
                        self.triangles
                            .relax::<S, PRICED>(self.ground, self.kind, [from, to], rows);
                    if let Some(lowered) = lowered.filter(
                        #[inline(always)]
                        |lowered| lowered.is_below(held),
                    ) {
                        values.set(to, lowered);
                        waiting = waiting.map(|lines| lines | 1 << to);
                        for part in 0..PARTS {
                            fallen |= (lowered.0[part].simd_lt(held.0[part]).to_bitmask() as u32)
                                << (4 * part);
                        }
                    }
                }
            }
            fallen
        });
        (
            waiting,
            ones(fallen).fold(0, |cells, bit| cells | 1 << (bit % 4 * PARTS + bit / 4)),
        )
    }
}
