//! Offers to a tile that are not for one of its edges: to a cell, or to many lines at once.

use std::ops::Range;

use fearless_simd::Simd;

use super::{Band, Halt, Rule, TileLane};
use crate::Cell;
use crate::engine::kernel::{Changes, Lines};
use crate::graph::{SIDE, TileCell, ones};
use crate::simd::vectorized;

impl<T: TileLane> Band<'_, T> {
    /// Offers a value to a cell of the map, and queues its tile if it gains.
    #[inline]
    pub fn offer_cell(&mut self, rule: &Rule<T>, cell: Cell, value: f64) {
        let at @ TileCell { tile, row, col } = rule.graph.terrain.layout.tile_cell(cell);
        let value = rule.past_fire(at, value);
        let key = value + rule.cost_left(cell, 1);
        if value >= self.held(tile)[row][col].widened() || self.state.bound.prunes(key) {
            return;
        }
        if key > T::ROOM.into() {
            self.state.halt.get_or_insert(Halt::Overflow);
        } else if self.owns(tile) {
            self.open(rule, tile)[row][col] = T::from_f64(value);
            // Integer kernels have a shortcut for tiles whose new values are all on an edge. Marking every row rules
            // it out.
            let rows = if T::IS_INTEGER { u16::MAX } else { 1 << row };
            let cols = 1 << col;
            self.schedule(tile, key, Changes { rows, cols });
        } else {
            let mut offers = T::BLANK[0];
            offers[col] = T::from_f64(value);
            self.send(tile, row, offers);
        }
    }

    /// Makes the moves from a settled tile over links, and across the seam.
    #[inline(never)]
    pub(super) fn offer_far(&mut self, rule: &Rule<T>, tile: usize) {
        rule.graph.for_far_moves(tile, |step| {
            let from = rule.graph.terrain.layout.tile_cell(step.from);
            let value = self.held(tile)[from.row][from.col].widened();
            self.offer_cell(rule, step.to, rule.graph.after(value, &step));
        });
    }

    /// Offers values to some rows of a tile, and queues it once if it gains by any. Only the offers that gain are left in `gains`.
    #[inline(never)]
    pub(super) fn deliver_rows<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        rows: Range<usize>,
        gains: &mut Lines<T>,
    ) {
        vectorized!(simd, {
            let held = self.held(tile);
            let (mut least, mut gaining) = (T::BLANK[0], 0);
            for row in rows.map(|row| row % SIDE) {
                gains[row] = T::gains(simd, &gains[row], &held[row]);
                least = T::lower(simd, &least, &gains[row]);
                gaining |= u16::from(T::reached(simd, &gains[row]) != 0) << row;
            }
            let rows = || ones(gaining.into()).map(|row| row % SIDE);
            if gaining == 0 || !self.owns(tile) {
                return rows().for_each(|row| self.send(tile, row, gains[row]));
            }
            let mut key = T::least(simd, &least).into();
            if let Some(heuristic) = &rule.heuristic {
                key = f64::INFINITY;
                for row in rows() {
                    key = key.min(heuristic.key(simd, tile, row, &gains[row]));
                }
            }
            if self.state.bound.prunes(key) {
                return;
            }
            for row in rows() {
                self.check_room(simd, &gains[row]);
            }
            let block = self.open(rule, tile);
            for row in rows() {
                block[row] = T::lower(simd, &block[row], &gains[row]);
            }
            // Integer sweeps need to know the rows only.
            let cols = if T::IS_INTEGER {
                0
            } else {
                T::reached(simd, &least)
            };
            let rows = gaining;
            self.schedule(tile, key, Changes { rows, cols });
        });
    }
}
