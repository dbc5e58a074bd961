//! Adding what fences and rules charge to the weights of a tile's moves.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::ground::Ground;
use super::row::Row;
use super::sheet::{PITCH, Sheet, for_barriers};
use super::weigh::Plane;
use crate::engine::kernel::{RIM, WIDTH};
use crate::graph::{Crossings, Graph, Marks, Offset, Offset3, SIDE, TileCell, ones};
use crate::simd::vectorized;

/// How far down and right a move starts from the corner that it is [filed](Plane) under.
#[inline(always)]
fn start_of(offset: Offset) -> Offset {
    offset.map(|way| (-way).max(0))
}

impl Plane {
    /// Forbids the moves in some lines that break a rule. The offset counts rows and columns.
    #[inline(never)]
    pub(super) fn obey_rules<S: Simd>(
        &mut self,
        simd: S,
        [ground, beyond]: [&Ground; 2],
        offset: Offset3,
        lines: u32,
    ) {
        let barred = ground
            .rules
            .barred(offset, &beyond.rules)
            .at(start_of([offset[1], offset[2]]));
        vectorized!(simd, {
            for_barriers(
                simd,
                ground.axis,
                &barred.0,
                #[inline(always)]
                |line, barriers| {
                    if lines >> line & 1 != 0 {
                        self.add(line, barriers);
                    }
                },
            )
        });
    }
}

/// For each way out of a cell, what a fence charges for it, in a tile with its rim.
#[derive(Zeroable)]
pub(super) struct FenceSheets {
    sheets: [Sheet; 8],
    /// A bit for each way whose sheet shows the current tile.
    pub known: u8,
}

impl FenceSheets {
    #[inline(never)]
    fn read<S: Simd>(&mut self, simd: S, graph: &Graph, ground: &Ground, way: usize) {
        let (layout, sheet) = (&graph.terrain.layout, &mut self.sheets[way]);
        vectorized!(simd, {
            let mut shut = Marks::default();
            if let Some(all) = graph.shut_by_fences(way) {
                shut = Marks::around(layout, ground.tile, all);
            }
            sheet.set_barriers(simd, ground.axis, &shut.0);
            if let Some(all) = graph.charged_by_fences(way) {
                let tiles = layout.tiles_around(ground.tile);
                for (row, cols) in Marks::around(layout, ground.tile, all)
                    .0
                    .into_iter()
                    .enumerate()
                {
                    for col in ones(cols) {
                        let [down, right] = [row, col].map(|at| at + SIDE - RIM);
                        let at = TileCell {
                            tile: tiles[down / SIDE * 3 + right / SIDE],
                            row: down % SIDE,
                            col: right % SIDE,
                        };
                        sheet.set_cell(ground.axis.order([row, col]), graph.fence_toll(at, way));
                    }
                }
            }
            sheet.extend(simd);
        });
        self.known |= 1 << way;
    }

    /// Adds the tolls to the moves in some lines of a plane. The offset counts the ground's lines, and the cells along them.
    #[inline(never)]
    pub fn charge<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        ground: &Ground,
        plane: &mut Plane,
        offset: Offset,
        lines: u32,
    ) {
        let (crossings, start) = (
            Crossings::of(graph.metric.stencil, ground.axis.order(offset)),
            start_of(offset),
        );
        for (_, way) in crossings.sides {
            if self.known >> way & 1 == 0 {
                self.read(simd, graph, ground, way);
            }
        }
        let skipped = |cell: Offset| {
            [0, 1].map(|axis| (start[axis] + ground.axis.order(cell)[axis]) as usize)
        };
        let fences = crossings
            .sides
            .map(|(cell, way)| self.sheets[way].skipping(skipped(cell)));
        let walls = crossings
            .sides
            .map(|(cell, _)| ground.barriers.skipping(skipped(cell)));
        vectorized!(simd, {
            for line in ones(lines).map(|line| line.min(WIDTH - 1)) {
                let tolls = crossings.charge(
                    #[inline(always)]
                    |side| Row::load(simd, &fences[side][line * PITCH..]),
                    #[inline(always)]
                    |side| Row::load(simd, &walls[side][line * PITCH..]),
                );
                plane.add(line, tolls);
            }
        });
    }
}
