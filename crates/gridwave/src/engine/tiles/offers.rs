//! What a tile that has been settled offers to its neighbours.

use fearless_simd::Simd;

use super::{Band, Rule, TileLane};
use crate::engine::kernel::{LAST, Line, edge};
use crate::graph::{Bits, OFFSETS, Stencil, TileCell, ones};

/// Up to this many bytes of tiles stay in the cache, so that fetching ahead would only cost time.
const CACHED_BYTES: usize = 9 << 17;

impl<T: TileLane> Band<'_, T> {
    /// Makes the moves across all four edges. `offers` turns an edge's values into those of the
    /// facing edge of a neighbour.
    #[inline(always)]
    pub(super) fn offer_edges<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        offers: impl Fn(&Line<T>, usize, usize) -> Line<T>,
    ) {
        // Probing all four neighbours first leaves one unpredictable branch, not four.
        let (mut gains, mut least, mut gaining) = ([T::BLANK[0]; 4], [T::NEVER; 4], 0);
        let stride = rule.graph.terrain.layout.stride;
        let neighbours = [tile - stride, tile + stride, tile - 1, tile + 1];
        macro_rules! probe {
            ($($way:literal)*) => {$(
                let ((ours, _, _, theirs), next) = (edge::CROSSINGS[$way], neighbours[$way]);
                let offered = offers(&self.blocks[tile - self.first][ours], next, theirs);
                gains[$way] = self.gains(simd, next, theirs, &offered);
                least[$way] = T::least(simd, &gains[$way]);
                gaining |= u32::from(least[$way] < T::NEVER) << $way;
            )*};
        }
        probe!(0 1 2 3);
        for way in ones(gaining).map(|way| way % 4) {
            let (next, side) = (neighbours[way], edge::CROSSINGS[way].3);
            if size_of_val(self.blocks) > CACHED_BYTES {
                self.fetch(rule, (2 * next).wrapping_sub(tile));
            }
            self.accept(simd, rule, next, side, &gains[way], least[way]);
        }
    }

    /// Makes the diagonal moves that leave by the corners of a tile of whole counts, under a rule without fire.
    /// If there are tolls, `barred` has the cells from which each of [`OFFSETS`] is forbidden.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn offer_corners<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        barred: Option<&[Bits; 8]>,
    ) {
        let (terrain, metric) = (rule.graph.terrain, &rule.graph.metric);
        let (layout, step) = (terrain.layout, T::from_f64(metric.diagonal.enter));
        let corner = |way: usize| [way / 2 * LAST, way % 2 * LAST];
        let beyond = |way: usize| {
            layout.beside(tile, OFFSETS[4 + way][0].into(), OFFSETS[4 + way][1].into())
        };
        let (mut offers, mut gaining) = ([T::NEVER; 4], 0);
        macro_rules! probe {
            ($($way:literal)*) => {$(
                let ([row, col], next) = (corner($way), beyond($way));
                offers[$way] = self.blocks[tile - self.first][row][col].plus(step);
                let is_open = terrain.walls[next][LAST - row] >> (LAST - col) & 1 == 0;
                gaining |= u32::from(is_open & (offers[$way] < self.held(next)[LAST - row][LAST - col])) << $way;
            )*};
        }
        probe!(0 1 2 3);
        for way in ones(gaining).map(|way| way % 4) {
            let ([row, col], offset @ [down, right]) = (corner(way), OFFSETS[4 + way]);
            let barred = match (barred, metric.stencil) {
                (Some(barred), _) => barred[4 + way][row] >> col,
                (_, Stencil::Hex(hex)) => hex.lacking(offset, row) >> col,
                (_, stencil) => stencil.stopped(
                    terrain.walls[layout.beside(tile, down.into(), 0)][LAST - row] >> col,
                    terrain.walls[layout.beside(tile, 0, right.into())][row] >> (LAST - col),
                ),
            };
            if barred & 1 == 0 {
                let (tile, row, col) = (beyond(way), LAST - row, LAST - col);
                self.deliver_to_corner(simd, rule, TileCell { tile, row, col }, offers[way]);
            }
        }
    }
}
