//! One wave on several threads. The map is cut into bands of rows. In each round every band
//! advances to a shared horizon, and then the offers across the cuts are delivered.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;

use crate::Result;
use crate::engine::search::Fallback;
use crate::engine::tiles::{
    Band, BandState, Bound, Effort, Halt, Rule, RunLimit, TileLane, TileQueue,
};
use crate::memory::reserve;
use crate::simd::with_simd;
use crate::tuning::Tuning;
use crate::workers::{WORK_PER_REPORT, Workers};

/// More bands even out the load, but a value takes an extra round to cross each cut between two.
const BANDS_PER_THREAD: usize = 8;

/// The work of a round, for each thread. Shorter rounds wait more, and longer ones redo more.
const WORK_PER_ROUND: u64 = 100_000;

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

/// What the calling thread and the pool tell each other.
#[derive(Default)]
struct Signals {
    cancelled: AtomicBool,
    cells: AtomicU64,
}

/// Runs until the wave is settled, halts or should hand over. `whole` is then as if it had done the work.
pub(super) fn run<T: TileLane>(
    whole: &mut Band<T>,
    rule: &Rule<T>,
    workers: &Workers,
    pool: &rayon::ThreadPool,
    fallback: Fallback,
) -> Result<()> {
    let (terrain, tuning) = (rule.graph.terrain, workers.tuning);
    let height = terrain.layout.tile_rows() / (pool.current_num_threads() * BANDS_PER_THREAD);
    let band_tiles = height.max(tuning.band_height) * terrain.layout.stride;
    // A wave with a limit or a goal takes memory only where it passes.
    let bound = whole.state.bound;
    let may_fill_the_map = bound.end >= Bound::FAR_END && bound.leeway.is_none();
    let mut states = split(whole, band_tiles)?;
    let parts = (whole.blocks.chunks_mut(band_tiles)).zip(whole.tiles.chunks_mut(band_tiles));
    let mut bands = Vec::new();
    for ((blocks, tiles), state) in parts.zip(&mut states) {
        let first = bands.len() * band_tiles;
        bands.push(Band {
            first,
            blocks,
            tiles,
            state,
        });
    }

    let (signals, mut outcome) = (Signals::default(), Ok(()));
    pool.in_place_scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        scope.spawn(|_| {
            let _running = running;
            if may_fill_the_map {
                bands.par_iter_mut().for_each(Band::touch_pages);
            }
            rounds(&mut bands, rule, &tuning, fallback, &signals);
        });
        let pause = Duration::from_millis(4);
        while outcome.is_ok() && ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let share = signals.cells.load(Relaxed) as f64 / terrain.open_count as f64;
            outcome = workers.count(WORK_PER_REPORT, share);
        }
        signals.cancelled.store(true, Relaxed);
    });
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
    states[0].effort = std::mem::take(&mut whole.state.effort);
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

fn rounds<T: TileLane>(
    bands: &mut [Band<T>],
    rule: &Rule<T>,
    tuning: &Tuning,
    fallback: Fallback,
    signals: &Signals,
) {
    let (graph, wanted) = (
        rule.graph,
        WORK_PER_ROUND * rayon::current_num_threads() as u64,
    );
    let least_cost = graph.costs().map_or(1.0, |costs| costs.least.overall);
    // The horizon lies this far past the lowest key. It follows the work that rounds turn out to do.
    let mut window = (graph.metric.vertical.length() * least_cost).max(f64::MIN_POSITIVE);
    let mut work_before = bands[0].state.effort.work;
    while !signals.cancelled.load(Relaxed) {
        let keys = bands.iter_mut().map(|band| band.state.queue.lowest());
        let lowest = keys.fold(f64::INFINITY, f64::min);
        if lowest == f64::INFINITY {
            return;
        }
        if lowest.is_finite() {
            window = window.max(lowest.abs() * 1e-6).min(1e300);
        }
        bands.par_iter_mut().with_max_len(1).for_each(|band| {
            let (horizon, most_work) = (lowest + window, band.state.effort.work + wanted);
            T::run(band, tuning, rule, RunLimit { horizon, most_work });
        });
        deliver_across_cuts(bands, rule, tuning);

        let states = || bands.iter().map(|band| &band.state);
        let work: u64 = states().map(|state| state.effort.work).sum();
        let cells = states().map(|state| state.effort.cells).sum();
        let waiting = states().map(|state| state.queue.waiting()).sum();
        let allowance = fallback.allowance(tuning, &graph, cells, waiting);
        if work >= allowance || states().any(|state| state.halt.is_some()) {
            return;
        }
        signals.cells.store(cells, Relaxed);
        let shortfall = wanted as f64 / (work - work_before + 1) as f64;
        window *= shortfall.sqrt().clamp(0.5, 2.0);
        work_before = work;
    }
}

fn deliver_across_cuts<T: TileLane>(bands: &mut [Band<T>], rule: &Rule<T>, tuning: &Tuning) {
    let band_tiles = bands[0].tiles.len();
    for sender in 0..bands.len() {
        while let Some(sent) = bands[sender].state.outbox.pop() {
            let band = &mut bands[sent.tile / band_tiles];
            with_simd!(tuning.level, simd => band.deliver(simd, rule, sent.tile, sent.side, &sent.offers));
        }
    }
}
