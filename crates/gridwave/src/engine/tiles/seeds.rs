//! Starting a wave from many cells. Each tile is queued once, however many of them it holds.

use fearless_simd::Simd;

use super::{Band, Halt, Rule, TileLane, TileQueue};
use crate::Cell;
use crate::engine::kernel::{Changes, Lane, Lines};
use crate::graph::TileCell;

impl<T: TileLane> Band<'_, T> {
    /// Lowers a cell of a band that is the whole map. [`Band::queue_seeded`] must follow.
    #[inline(always)]
    pub fn seed_cell(&mut self, rule: &Rule<T>, cell: Cell, value: f64) {
        let at @ TileCell { tile, row, col } = rule.graph.terrain.layout.tile_cell(cell);
        let value = rule.past_fire(at, value);
        if self.takes_seed(value) {
            let held = &mut self.open(rule, tile)[row][col];
            if T::from_f64(value) < *held {
                *held = T::from_f64(value);
                // Integer kernels have a shortcut for tiles whose new values are all on an edge. Marking every row
                // rules it out.
                let rows = if T::IS_INTEGER { u16::MAX } else { 1 << row };
                self.mark_seeded(
                    tile,
                    value,
                    Changes {
                        rows,
                        cols: 1 << col,
                    },
                );
            }
        }
    }

    /// The same for all cells of a tile, under a rule without fire. They hold +∞ where no seed is.
    #[inline(always)]
    pub fn seed_tile<S: Simd>(&mut self, simd: S, rule: &Rule<T>, tile: usize, lines: &Lines<f64>) {
        let mut least = f64::BLANK[0];
        for line in lines {
            least = f64::lower(simd, &least, line);
        }
        let (least, end) = (f64::least(simd, &least), self.state.bound.end);
        if !self.takes_seed(least) {
            return;
        }
        let (block, mut overflows) = (self.open(rule, tile), false);
        for (held, line) in block.iter_mut().zip(lines) {
            let mut seeds = T::BLANK[0];
            for (seed, &value) in seeds.iter_mut().zip(line) {
                overflows |= (value < end) & (value > T::ROOM.into());
                *seed = T::from_f64(if value < end { value } else { f64::INFINITY });
            }
            *held = T::lower(simd, held, &seeds);
        }
        if overflows {
            self.state.halt.get_or_insert(Halt::Overflow);
        }
        self.mark_seeded(tile, least, Changes::ALL);
    }

    /// Whether a seed is within the bound. One that is too large for the lanes halts the wave.
    #[inline(always)]
    fn takes_seed(&mut self, value: f64) -> bool {
        if self.state.bound.prunes(value) {
            return false;
        } else if value > T::ROOM.into() {
            self.state.halt.get_or_insert(Halt::Overflow);
        }
        value <= T::ROOM.into()
    }

    #[inline(always)]
    fn mark_seeded(&mut self, tile: usize, value: f64, fresh: Changes) {
        let own = &mut self.tiles[tile];
        own.fresh.rows |= fresh.rows;
        own.fresh.cols |= fresh.cols;
        if value < own.key {
            own.key = value;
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
}
