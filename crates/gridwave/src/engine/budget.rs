//! Starting the next layer of a budget search: one break or one jump from each cell of the last.
//!
//! A wall holds the cost of standing in it, once broken. Sweeps never enter a wall but do leave
//! one, so they need not know about budgets.

use super::Wave;
use super::kernel::budget::Window;
use super::kernel::{Changes, Lines, rows_of};
use super::tiles::TileLane;
use crate::Result;
use crate::graph::{BudgetMove, Layout, SIDE, TileCell, ones};
use crate::memory::{push, reserve};
use crate::simd::with_simd;
use crate::sorting::{sort, sort_runs};

/// The work of looking for gains in one tile.
const TILE_WORK: u64 = 150;

/// Space that the layers of one search share.
#[derive(Default)]
pub(crate) struct LayerSeeds<T> {
    tiles: Vec<u32>,
    /// The new values of a tile, with its key. They wait here, since each must come from the last layer.
    gains: Vec<(u32, f64, Lines<T>)>,
}

impl<T: TileLane> Wave<'_, T> {
    /// Starts a new layer, and seeds it. Returns whether any cell gained.
    pub fn spend(&mut self, spend: BudgetMove, seeds: &mut LayerSeeds<T>) -> Result<bool> {
        self.list_tiles_in_reach(spend, &mut seeds.tiles)?;
        seeds.gains.clear();
        let (state, work) = (
            self.values.state_mut(),
            TILE_WORK * seeds.tiles.len() as u64,
        );
        state.layers.changed.clear();
        state.layers.stamp += 1;
        state.layers.work += work + std::mem::take(&mut state.effort).work;
        self.workers.count(work, 0.0)?;
        with_simd!(self.workers.tuning.level, simd => {
            let (graph, mut window) = (self.rule.graph, Window::new());
            for &tile in &seeds.tiles {
                let values_of = |tile| rows_of(self.values.block(tile).unwrap_or(T::BLANK));
                let gains = match graph.metric.is_weighted {
                    true => self.weighted_gains(spend, tile as usize),
                    false => window.gains(&graph, spend, tile as usize, values_of),
                };
                let mut least = [T::NEVER; SIDE];
                for line in &gains {
                    least = T::lower(simd, &least, line);
                }
                let corner = graph.terrain.layout.corner(tile as usize);
                let key = T::least(simd, &least).widened() + self.rule.cost_left(corner, SIDE);
                if !self.values.state_mut().bound.prunes(key) {
                    push(&mut seeds.gains, (tile, key, gains))?;
                }
            }
            let mut band = self.values.band();
            for &(tile, key, ref gains) in &seeds.gains {
                for (line, gains) in band.open(&self.rule, tile as usize).iter_mut().zip(gains) {
                    *line = T::lower(simd, line, gains);
                }
                for line in gains {
                    band.check_room(simd, line);
                }
                band.schedule(tile as usize, key, Changes::ALL);
            }
            Ok(!seeds.gains.is_empty())
        })
    }

    /// The offers to a real tile that beat its values, found cell by cell.
    #[inline(never)]
    fn weighted_gains(&self, spend: BudgetMove, tile: usize) -> Lines<T> {
        let (graph, values, mut gains) = (&self.rule.graph, &self.values, [T::BLANK[0]; SIDE]);
        for (row, targets) in graph.budget_targets(spend, tile).into_iter().enumerate() {
            for col in ones(targets.into()) {
                let cell = values.layout.cell(TileCell { tile, row, col });
                let held = values.get(cell);
                let moves = graph.budget_predecessors(spend, cell, |from| values.get(from) < held);
                let offers = moves.map(|step| graph.after(values.get(step.from), &step));
                let best = T::from_f64(offers.fold(f64::INFINITY, f64::min));
                if best.clearly_below(T::from_f64(held)) {
                    gains[row][col] = best;
                }
            }
        }
        gains
    }

    /// Lists the real tiles that a move from a changed tile can end in, in order.
    fn list_tiles_in_reach(&mut self, spend: BudgetMove, tiles: &mut Vec<u32>) -> Result<()> {
        let layout = self.values.layout;
        let stencil = self.rule.graph.metric.stencil;
        let slanted = spend == BudgetMove::Jump || stencil.has_diagonals();
        let (stride, lean) = (layout.stride as u32, u32::from(slanted));
        let changed = &mut self.values.state_mut().layers.changed;
        sort(changed);
        tiles.clear();
        reserve(tiles, 9 * changed.len())?;
        // These are three sorted runs.
        for (shift, lean) in [(stride.wrapping_neg(), lean), (0, 1), (stride, lean)] {
            let mut unseen = 0;
            for middle in changed.iter().map(|tile| tile.wrapping_add(shift)) {
                tiles.extend(unseen.max(middle - lean)..=middle + lean);
                unseen = middle + lean + 1;
            }
        }
        if layout.wraps {
            list_across_the_seam(layout, tiles)?;
        }
        tiles.retain(|&tile| layout.is_real(tile as usize));
        for at in (0..tiles.len()).filter(|_| stencil.joins_layers()) {
            for other in [-1, 1].map(|deep| layout.in_layer_beside(tiles[at] as usize, deep)) {
                other.map_or(Ok(()), |other| push(tiles, other as u32))?;
            }
        }
        sort_runs(tiles);
        tiles.dedup();
        Ok(())
    }
}

/// Adds the tiles at both ends of each row that has one such in the list. The last may be narrower than a move.
fn list_across_the_seam(layout: Layout, tiles: &mut Vec<u32>) -> Result<()> {
    let stride = layout.stride as u32;
    for at in 0..tiles.len() {
        let (row, col) = (tiles[at] / stride * stride, tiles[at] % stride);
        if col <= 1 || col + 2 >= stride {
            [1, stride - 2, stride - 1]
                .into_iter()
                .try_for_each(|col| push(tiles, row + col))?;
        }
    }
    Ok(())
}
