//! A tile as the f64 sweeps see it: upright for vertical moves, and transposed for horizontal ones.

use fearless_simd::prelude::*;

use super::relax::{LineGround, LineMoves, relax};
use super::settle::turn;
use super::{LAST, Lines, load};
use crate::engine::kernel::transpose::column_bits;
use crate::engine::kernel::{FireRule, Line, edge, join_quads};
use crate::graph::{Bits, Metric, SIDE};

/// The cells under a tile's values.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub costs: &'a Lines,
    pub walls: &'a Bits,
    pub fire: Option<(&'a Lines, FireRule)>,
}

impl Ground<'_> {
    #[inline(always)]
    pub(super) fn line(&self, line: usize) -> LineGround<'_> {
        LineGround {
            costs: &self.costs[line],
            walls: self.walls[line],
            fire: self.fire.map(|(fire, rule)| (&fire[line], rule)),
        }
    }
}

/// All that the sweeps along one axis read.
pub(super) struct TileView<'a> {
    pub ground: Ground<'a>,
    pub moves: LineMoves,
}

/// Space for a transposed tile.
#[derive(Default)]
#[repr(align(64))]
pub(crate) struct Transposed {
    values: Lines,
    costs: Lines,
    fire: Lines,
    walls: Bits,
}

pub(crate) struct Tile<'a> {
    pub(super) upright: TileView<'a>,
    pub(super) sideways: TileView<'a>,
    pub(super) columns: &'a mut Lines,
}

impl<'a> Tile<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        ground: Ground<'a>,
        metric: &Metric,
        space: &'a mut Transposed,
    ) -> Self {
        if metric.priced {
            turn(simd, ground.costs, &mut space.costs);
        }
        if let Some((fire, _)) = ground.fire {
            turn(simd, fire, &mut space.fire);
        }
        space.walls = [0; SIDE];
        if *ground.walls != [0; SIDE] {
            for col in 0..SIDE {
                space.walls[col] = column_bits(simd, ground.walls, col);
            }
        }
        let transposed = Ground {
            costs: &space.costs,
            walls: &space.walls,
            fire: ground.fire.map(|(_, rule)| (&space.fire, rule)),
        };
        let view = |ground, straight| TileView {
            ground,
            moves: LineMoves {
                straight,
                diagonal: metric.diagonal,
                stencil: metric.stencil,
                priced: metric.priced,
            },
        };
        Self {
            upright: view(ground, metric.vertical),
            sideways: view(transposed, metric.horizontal),
            columns: &mut space.values,
        }
    }

    /// What an edge of this tile offers to the facing edge `side` of a neighbour. `None` if that is all wall.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn offers_across<S: Simd>(
        &self,
        simd: S,
        values: &Line<f64>,
        side: usize,
        neighbour: &Ground,
    ) -> Option<Line<f64>> {
        let theirs = edge::position(side);
        let (view, walls) = match side {
            edge::TOP | edge::BOTTOM => (&self.upright, neighbour.walls[theirs]),
            _ => (&self.sideways, column_bits(simd, neighbour.walls, theirs)),
        };
        if walls == u16::MAX {
            return None;
        }
        let fire = neighbour
            .fire
            .map(|(fire, rule)| (edge_of(fire, side), rule));
        let to = LineGround {
            costs: &edge_of(neighbour.costs, side),
            walls,
            fire: fire.as_ref().map(|(fire, rule)| (fire, *rule)),
        };
        let (values, from) = (load(simd, values), view.ground.line(LAST - theirs));
        Some(join_quads(match view.moves.stencil.has_diagonals() {
            true => relax::<S, true, false>(simd, values, &from, &to, &view.moves),
            false => relax::<S, false, false>(simd, values, &from, &to, &view.moves),
        }))
    }
}

#[inline(always)]
fn edge_of(lines: &Lines, side: usize) -> Line<f64> {
    if side < SIDE {
        return lines[side];
    }
    let (col, mut column) = (edge::position(side), [0.0; SIDE]);
    for row in 0..SIDE {
        column[row] = lines[row][col];
    }
    column
}
