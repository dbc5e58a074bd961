//! Starting a wave from many cells. Each tile is queued once, however many of them it holds.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::{Band, Halt, Rule, TileLane, TileQueue};
use crate::engine::kernel::{Changes, Lane, Line, Lines, join_quads, rows_of};
use crate::graph::{SIDE, Terrain, TileCell};
use crate::simd::{prefetch_at, with_simd};
use crate::workers::Workers;
use crate::{Cell, Result};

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
        self.fetch(rule, tile + 2);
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

/// Calls `take` with each real tile, and with its part of a row-major array. That is +∞ in walls and off the map.
pub(crate) fn for_tiles_of(
    numbers: &[f64],
    terrain: &Terrain,
    workers: &Workers,
    take: &mut dyn FnMut(usize, &mut Lines<f64>),
) -> Result<()> {
    let (layout, mut lines, mut top) = (terrain.layout, *rows_of(f64::BLANK), 0);
    while top < layout.rows {
        let rows = SIDE.min(layout.layer_around(top).end - top);
        let strip = &numbers[top * layout.cols..][..rows * layout.cols];
        for (left, tile) in (0..).step_by(SIDE).zip(layout.tiles_of_row(top)) {
            with_simd!(workers.tuning.level, simd => {
                for (row, (line, &walls)) in lines.iter_mut().zip(&terrain.walls[tile]).enumerate() {
                    // Whatever follows the end of a row lies in walls, so only the strip's end needs care.
                    let rest = strip.get(row * layout.cols + left..).unwrap_or_default();
                    prefetch_at(rest.as_ptr().cast::<Line<f64>>().wrapping_add(2));
                    match rest.first_chunk() {
                        Some(whole) => *line = *whole,
                        None => line[..rest.len()].copy_from_slice(rest),
                    }
                    if walls != 0 {
                        let mut quads = f64::quads(simd, line);
                        for (at, quad) in quads.iter_mut().enumerate() {
                            let is_wall = mask64x4::from_bitmask(simd, u64::from(walls >> (4 * at)));
                            *quad = is_wall.select(f64x4::splat(simd, f64::INFINITY), *quad);
                        }
                        *line = join_quads(quads);
                    }
                }
            });
            take(tile, &mut lines);
        }
        workers.count(strip.len() as u64, 0.0)?;
        top += rows;
    }
    Ok(())
}
