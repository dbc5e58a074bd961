//! Giving values to many cells of a band that is the whole map.

use super::{Band, Halt, Rule, TileLane, TileQueue};
use crate::Cell;
use crate::engine::kernel::Line;
use crate::graph::{SIDE, TileCell};
use crate::number::Number;
use crate::simd::prefetch_at;

impl<T: TileLane> Band<'_, T> {
    /// Lowers a cell, under a rule without goals. [`Band::queue_seeded`] must follow, so that a tile is queued once
    /// however many seeds it holds.
    #[inline(always)]
    pub fn seed_cell(&mut self, rule: &Rule<T>, cell: Cell, value: f64) {
        let at @ TileCell { tile, row, col } = rule.graph.terrain.layout.tile_cell(cell);
        let value = rule.past_fire(at, value);
        if self.state.bound.prunes(value) {
            return;
        } else if value > T::ROOM.into() {
            self.state.halt.get_or_insert(Halt::Overflow);
            return;
        }
        let held = &mut self.open(rule, tile)[row][col];
        if T::from_f64(value) < *held {
            *held = T::from_f64(value);
            // Integer kernels have a shortcut for tiles whose new values are all on an edge. Marking every row rules
            // it out.
            let own = &mut self.tiles[tile];
            own.fresh.rows |= if T::IS_INTEGER { u16::MAX } else { 1 << row };
            own.fresh.cols |= 1 << col;
            own.key = value.at_most(own.key);
        }
    }

    /// Queues the tiles that have been seeded in this budget level.
    pub fn queue_seeded(&mut self) {
        for at in 0..self.state.history.changed.len() {
            let tile = self.state.history.changed[at];
            let key = self.tiles[tile as usize].key;
            if key < f64::INFINITY {
                let queued = self.state.queue.push(key, tile);
                self.state.check(queued);
            }
        }
    }

    /// Does one tile of [`Wave::overlay`](crate::engine::Wave::overlay). `numbers` start at its first cell, and end
    /// with its last row.
    #[inline(always)]
    pub fn overlay_tile(&mut self, rule: &Rule<T>, tile: usize, numbers: &[f64]) {
        let terrain = rule.graph.terrain;
        self.fetch(rule, tile + 2);
        let lines = self.open(rule, tile).iter_mut().zip(terrain.walls[tile]);
        for (row, (held, walls)) in lines.enumerate() {
            // Whatever follows the end of a row lies in walls, so only the last row needs padding.
            let rest = numbers.get(row * terrain.layout.cols..).unwrap_or_default();
            prefetch_at(rest.as_ptr().cast::<Line<f64>>().wrapping_add(2));
            let mut line = [f64::INFINITY; SIDE];
            match rest.first_chunk() {
                Some(whole) => line = *whole,
                None => line[..rest.len()].copy_from_slice(rest),
            }
            for (col, (held, number)) in held.iter_mut().zip(line).enumerate() {
                // Adding 0 turns -0 into 0.
                let lower = T::from_f64(f64::NEG_INFINITY.if_below(number, number + 0.0, 0.0))
                    .lesser(*held);
                let counts = (number < f64::INFINITY) & (u64::from(walls) & 1 << col == 0);
                *held = if counts { lower } else { *held };
            }
        }
    }
}
