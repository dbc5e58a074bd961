//! What a tile that has been settled offers to its neighbours.

use fearless_simd::Simd;

use super::{Band, Rule, TileLane};
use crate::engine::kernel::{Changes, Line, edge};
use crate::graph::{OFFSETS, SIDE, ones};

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

    /// Makes the diagonal moves that leave by those of the tile's corners that have `changed`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn offer_corners<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        changed: Changes,
    ) {
        let (graph, layout, mut hopeful) = (&rule.graph, rule.graph.terrain.layout, 0);
        let corner = |way: usize| OFFSETS[4 + way].map(|way| usize::from(way > 0) * (SIDE - 1));
        let least_cost = graph.costs().map_or(1.0, |_| 0.0);
        for way in 0..4 {
            let ([row, col], [down, right]) = (corner(way), OFFSETS[4 + way]);
            let next = layout.beside(tile, down.into(), right.into());
            let value = self.blocks[tile - self.first][row][col];
            let least = value.after(graph.metric.diagonal, least_cost, least_cost);
            let (row_there, col_there) = (SIDE - 1 - row, SIDE - 1 - col);
            let open = !graph.terrain.walls[next][row_there] >> col_there;
            let is_new = (changed.rows >> row) & (changed.cols >> col) & open & 1 != 0;
            hopeful |= u32::from(is_new & (least < self.held(next)[row_there][col_there])) << way;
        }
        for way in ones(hopeful).map(|way| way % 4) {
            let ([row, col], (top, left)) = (corner(way), layout.corner(tile));
            if let Some(step) = graph.successor((top + row, left + col), OFFSETS[4 + way]) {
                let offer = graph.after(self.blocks[tile - self.first][row][col].into(), &step);
                let to = layout.tile_cell(step.to);
                self.deliver_to_corner(simd, rule, to, rule.past_fire(to, offer));
            }
        }
    }
}
