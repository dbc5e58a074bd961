//! The costs and the walls of a tile and its rim, upright and transposed.

use fearless_simd::prelude::*;

use crate::engine::kernel::transpose;
use crate::engine::kernel::window::{Padded, WIDTH, gather, walls_around};
use crate::graph::{Graph, ones};

#[derive(Default)]
#[repr(align(64))]
pub(super) struct Ground {
    /// These are read only where costs count.
    pub costs: Padded<f64>,
    /// A bit for each wall in each line.
    pub walls: [u32; WIDTH],
    /// The map's row in which the tile starts.
    pub top: usize,
}

#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    graph: &Graph,
    tile: usize,
    [upright, sideways]: &mut [Ground; 2],
) {
    let layout = graph.terrain.layout;
    if let Some(costs) = graph.costs() {
        gather(&mut upright.costs, layout, tile, true, |tile| {
            costs.cells.tile(tile)
        });
        transpose::floats(simd, &upright.costs, &mut sideways.costs);
    }
    (upright.walls, sideways.walls) = (walls_around(graph.terrain, tile), [0; WIDTH]);
    for (row, &walls) in upright.walls.iter().enumerate() {
        ones(walls).for_each(|col| sideways.walls[col % WIDTH] |= 1 << row);
    }
    upright.top = layout.corner(tile).0;
}
