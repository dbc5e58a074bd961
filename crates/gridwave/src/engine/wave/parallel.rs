//! One wave on several threads: cutting the map into bands of rows for a [`Team`], and joining them again.

use super::team::Team;
use crate::Result;
use crate::engine::search::Fallback;
use crate::engine::tiles::{Band, BandState, Effort, Halt, Rule, TileLane, TileQueue};
use crate::memory::reserve;
use crate::tuning::Tuning;
use crate::workers::Workers;

/// More bands even out the load, but work beside a cut may have to be done again.
const BANDS_PER_THREAD: usize = 8;

/// Whether a wave has proved large, and has far to go.
pub(super) fn pays<T: TileLane>(band: &Band<T>, rule: &Rule<T>, tuning: &Tuning) -> bool {
    let (Effort { work, cells }, terrain) = (band.state.effort, rule.graph.terrain);
    let cells_left = (terrain.open_count as u64).saturating_sub(cells);
    let work_left = cells_left.saturating_mul(work) / cells.max(1);
    let is_large = work >= tuning.threads_from && work_left >= 4 * tuning.threads_from;
    let is_tall = terrain.layout.tile_rows() > tuning.band_height;
    // At any angle, the last bits depend on the order of the tiles.
    let has_one_answer = !rule.graph.metric.is_any_angle;
    has_one_answer
        && rule.heuristic.is_none()
        && band.state.history.stamp == 1
        && is_tall
        && is_large
}

/// Runs until the wave is settled, halts or should hand over. `whole` is then as if it had done the work.
pub(super) fn run<T: TileLane>(
    whole: &mut Band<T>,
    rule: &Rule<T>,
    workers: &Workers,
    pool: &rayon::ThreadPool,
    fallback: Fallback,
) -> Result<()> {
    let (terrain, tuning, threads) = (
        rule.graph.terrain,
        workers.tuning,
        pool.current_num_threads(),
    );
    let height = terrain.layout.tile_rows() / (threads * BANDS_PER_THREAD);
    let band_tiles = height.max(tuning.band_height) * terrain.layout.stride;
    let effort = whole.state.effort;
    let mut states = split(whole, band_tiles)?;
    let parts = (whole.blocks.chunks_mut(band_tiles)).zip(whole.tiles.chunks_mut(band_tiles));
    let bands = (parts.zip(&mut states).enumerate()).map(|(at, ((blocks, tiles), state))| Band {
        first: at * band_tiles,
        blocks,
        tiles,
        state,
    });
    let outcome = Team::new(bands, effort, rule, tuning, fallback, threads).run(pool, workers);
    let joined = join(whole, states);
    whole.state.check(joined);
    outcome
}

/// Shares the waiting tiles out among bands of `band_tiles` each.
fn split<T: TileLane>(whole: &mut Band<T>, band_tiles: usize) -> Result<Vec<BandState<T>>> {
    let mut states = Vec::new();
    states.resize_with(whole.tiles.len().div_ceil(band_tiles), || BandState::<T> {
        bound: whole.state.bound,
        ..BandState::default()
    });
    while let Some(tile) = whole.state.queue.pop(f64::INFINITY) {
        let queue = &mut states[tile as usize / band_tiles].queue;
        requeue(queue, whole.tiles[tile as usize].key, tile)?;
    }
    Ok(states)
}

fn join<T: TileLane>(whole: &mut Band<T>, states: Vec<BandState<T>>) -> Result<()> {
    let main = &mut *whole.state;
    for mut state in states {
        reserve(&mut main.touched, state.touched.len())?;
        reserve(&mut main.history.changed, state.history.changed.len())?;
        main.touched.append(&mut state.touched);
        main.history.changed.append(&mut state.history.changed);
        main.effort.work += state.effort.work;
        main.effort.cells += state.effort.cells;
        // An error replaces any other reason to halt, since the scratch space must then be thrown away.
        if let Some(halt) = state.halt
            && !matches!(main.halt, Some(Halt::Failed(_)))
        {
            main.halt = Some(halt);
        }
        while let Some(tile) = state.queue.pop(f64::INFINITY) {
            requeue(&mut main.queue, whole.tiles[tile as usize].key, tile)?;
        }
    }
    Ok(())
}

/// Queues a tile unless it has been visited since it was last queued.
fn requeue(queue: &mut impl TileQueue, key: f64, tile: u32) -> Result<()> {
    if key < f64::INFINITY {
        queue.push(key, tile)
    } else {
        Ok(())
    }
}
