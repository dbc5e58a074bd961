//! The walks of a weighted metric, and the moves that leave a tile for one that is not beside it.

use super::{Graph, Move, MoveKind, Offset3, TileCell, cells_in};
use crate::Cell;

impl Graph<'_> {
    /// The offsets of the walks that have weights. There is none under a plain metric.
    #[inline(always)]
    pub(super) fn weighted_offsets(&self) -> &'static [Offset3] {
        match self.metric.is_weighted {
            true => self.metric.stencil.walks(),
            false => &[],
        }
    }

    /// The move by an offset between two cells of the map, if it is legal but for what those two are.
    #[inline(never)]
    pub fn weighted_move(&self, from: Cell, to: Cell, offset: Offset3) -> Option<Move> {
        let (terrain, layout) = (self.terrain, &self.terrain.layout);
        let near = |part: Offset3| match part {
            [0, 0, 0] => from,
            _ if part == offset => to,
            _ => layout
                .moved(from, part)
                .expect("a move passes cells of the map"),
        };
        let walls = |part| u16::from(terrain.is_wall(near(part))) * u16::MAX;
        let TileCell { row, col, .. } = layout.tile_cell(from);
        if self.metric.stencil.barred(offset, row, walls) >> col & 1 != 0 {
            return None;
        }
        let run = match &terrain.degrees {
            Some(degrees) if from.1.wrapping_add_signed(offset[2].into()) != to.1 => {
                degrees.length_across_seam(from.0, offset)
            }
            Some(degrees) => degrees.lengths(from.0, offset)[0],
            None => self.metric.length(offset),
        };
        let height = |part| self.height(near(part));
        let mut weight = (self.metric).weigh(offset, run, |part| terrain.cost(near(part)), height);
        if self.has_tolls() {
            weight += self.toll(from, offset);
        }
        (weight < f64::INFINITY).then(|| Move::weighing(from, to, MoveKind::Walk, offset, weight))
    }

    #[inline(always)]
    pub(super) fn height(&self, cell: Cell) -> f64 {
        let (heights, layout) = (self.terrain.heights.as_ref(), &self.terrain.layout);
        heights.map_or(0.0, |all| all.cells.get(layout.tile_cell(cell)))
    }

    /// The weighted walk from a cell of the map, if it is legal.
    #[inline]
    pub fn weighted_successor(&self, from: Cell, offset: Offset3) -> Option<Move> {
        let to = self.terrain.layout.moved(from, offset);
        self.weighted_move(from, to.filter(|&to| !self.terrain.is_wall(to))?, offset)
    }

    /// The weighted moves that end in a cell of the map, whatever it is, and start in one that is `wanted`.
    #[inline(always)]
    pub(super) fn weighted_moves_into(
        &self,
        to: Cell,
        offsets: &'static [Offset3],
        wanted: impl Fn(Cell) -> bool,
    ) -> impl Iterator<Item = Move> {
        offsets.iter().filter_map(move |&back| {
            let from = (self.terrain.layout.moved(to, back)).filter(|&from| wanted(from))?;
            self.weighted_move(from, to, back.map(|way| -way))
        })
    }

    /// The least that a walk can cost anywhere, if no cell costs less than `cost`.
    #[inline]
    pub fn least_price(&self, offset @ [_, down, right]: Offset3, cost: f64) -> f64 {
        let metric = &self.metric;
        match &self.terrain.degrees {
            _ if !metric.is_weighted => metric.price([down, right]).length() * cost,
            Some(degrees) => metric.least_weight(offset, degrees.least_length(offset), cost),
            None => metric.least_weight(offset, metric.length(offset), cost),
        }
    }

    /// Whether some move may leave a real tile by a link, or across the seam.
    #[inline(always)]
    pub fn has_far_moves(&self, tile: usize) -> bool {
        self.terrain.links.end_in(tile) || self.terrain.layout.wraps_at_all()
    }

    /// Calls `visit` with each such move.
    pub fn for_far_moves(&self, tile: usize, mut visit: impl FnMut(Move)) {
        self.links_of_tile(tile, true).for_each(&mut visit);
        let layout = &self.terrain.layout;
        if !layout.wraps_at_all() {
            return;
        }
        let (top, left) = layout.corner(tile);
        for cell in cells_in(layout.at_seams(tile)).map(|(row, col)| (top + row, left + col)) {
            let offsets = self.weighted_offsets().iter();
            (offsets.filter(|&&offset| layout.crosses_edge(cell, offset)))
                .filter_map(|&offset| self.weighted_successor(cell, offset))
                .for_each(&mut visit);
        }
    }
}
