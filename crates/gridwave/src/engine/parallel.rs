//! One wave on several threads. The sheet is cut into bands of rows. In each round every band
//! advances to a shared horizon, and then the offers across the cuts are delivered.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::prelude::*;

use super::agenda::Agenda;
use super::band::{Band, Ledger, Mark};
use super::crew::WORK_PER_REPORT;
use super::tuning::Tuning;
use super::wave::Patience;
use super::{Crew, Lane, Rule, Run};
use crate::simd::with_simd;

/// More bands even out the load. Fewer leave fewer cuts, where news comes a round late.
const BANDS_PER_THREAD: usize = 8;

/// The work of a round, for each thread. Shorter rounds wait more, and longer ones redo more.
const WORK_PER_ROUND: u64 = 100_000;

/// Whether a wave has proved large, and has far to go.
pub(super) fn pays<T: Lane>(band: &Band<T>, rule: &Rule<T>, crew: &Crew) -> bool {
    let (ledger, least) = (&band.ledger, crew.tuning.threads_from);
    let cells_left = (rule.terrain.open_count as u64).saturating_sub(ledger.cells);
    let work_left = cells_left.saturating_mul(ledger.work) / ledger.cells.max(1);
    let first_layer = ledger.stamp == 1;
    let tall = rule.terrain.layout.tile_rows() > crew.tuning.band_height;
    rule.aim.is_none() && first_layer && tall && ledger.work >= least && work_left >= 4 * least
}

/// What the calling thread and the pool tell each other.
#[derive(Default)]
struct Signals {
    cancelled: AtomicBool,
    cells: AtomicU64,
}

/// Runs until the wave is settled, halted or out of patience. `whole` is then as if it had done the work.
pub(super) fn run<T: Lane>(
    whole: &mut Band<T>,
    rule: &Rule<T>,
    crew: &Crew,
    pool: &rayon::ThreadPool,
    patience: Patience,
) -> Run<()> {
    let (layout, tuning) = (rule.terrain.layout, crew.tuning);
    let height = (layout.tile_rows() / (pool.current_num_threads() * BANDS_PER_THREAD))
        .max(tuning.band_height);
    let band_tiles = height * layout.stride;
    let main = &mut *whole.ledger;
    let mut ledgers: Vec<Ledger<T>> = Vec::new();
    ledgers.resize_with(whole.marks.len().div_ceil(band_tiles), || Ledger {
        bound: main.bound,
        ..Ledger::default()
    });
    (ledgers[0].work, ledgers[0].cells) = (main.work, main.cells);
    for (key, tile) in take_waiting(&mut main.agenda, whole.marks) {
        ledgers[tile as usize / band_tiles].agenda.push(key, tile);
    }
    let parts = whole
        .blocks
        .chunks_mut(band_tiles)
        .zip(whole.marks.chunks_mut(band_tiles))
        .zip(&mut ledgers);
    let mut bands: Vec<_> = parts
        .enumerate()
        .map(|(at, ((blocks, marks), ledger))| Band {
            first: at * band_tiles,
            blocks,
            marks,
            ledger,
        })
        .collect();

    let (signals, mut outcome) = (Signals::default(), Ok(()));
    pool.in_place_scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        scope.spawn(|_| {
            let _running = running;
            rounds(&mut bands, rule, &tuning, patience, &signals);
        });
        while outcome.is_ok()
            && ended.recv_timeout(Duration::from_millis(4)) == Err(RecvTimeoutError::Timeout)
        {
            outcome = crew.count(
                WORK_PER_REPORT,
                signals.cells.load(Relaxed) as f64 / rule.terrain.open_count as f64,
            );
        }
        signals.cancelled.store(true, Relaxed);
    });

    (main.work, main.cells) = (0, 0);
    for mut ledger in ledgers {
        main.touched.append(&mut ledger.touched);
        main.changed.append(&mut ledger.changed);
        main.work += ledger.work;
        main.cells += ledger.cells;
        main.halt = main.halt.take().or(ledger.halt);
        for (key, tile) in take_waiting(&mut ledger.agenda, whole.marks) {
            main.agenda.push(key, tile);
        }
    }
    Ok(outcome?)
}

/// Empties an agenda, and gives the tiles that still wait, with their keys.
fn take_waiting(agenda: &mut impl Agenda, marks: &[Mark]) -> impl Iterator<Item = (f64, u32)> {
    std::iter::from_fn(|| agenda.pop(f64::INFINITY)).filter_map(|tile| {
        let mark = &marks[tile as usize];
        mark.is_waiting().then_some((mark.key, tile))
    })
}

fn rounds<T: Lane>(
    bands: &mut [Band<T>],
    rule: &Rule<T>,
    tuning: &Tuning,
    patience: Patience,
    signals: &Signals,
) {
    let band_tiles = bands[0].marks.len();
    let wanted = WORK_PER_ROUND * rayon::current_num_threads() as u64;
    let least_cost = rule.costs().map_or(1.0, |costs| costs.least);
    // How far the horizon lies past the lowest key. It follows the work that rounds turn out to do.
    let mut window = (rule.metric.vertical.length() * least_cost).max(f64::MIN_POSITIVE);
    let mut work_before = bands[0].ledger.work;
    while !signals.cancelled.load(Relaxed) {
        let lowest = bands
            .iter_mut()
            .map(|band| band.ledger.agenda.lowest())
            .fold(f64::INFINITY, f64::min);
        if lowest == f64::INFINITY {
            return;
        }
        if lowest.is_finite() {
            window = window.max(lowest.abs() * 1e-6).min(1e300);
        }
        let advance = |band: &mut Band<T>| {
            band.run_until(tuning, rule, lowest + window, band.ledger.work + wanted)
        };
        bands.par_iter_mut().with_max_len(1).for_each(advance);

        for sender in 0..bands.len() {
            while let Some(letter) = bands[sender].ledger.outbox.pop() {
                let band = &mut bands[letter.tile / band_tiles];
                with_simd!(tuning.level, simd => band.deliver(simd, rule, letter.tile, letter.side, &letter.offers));
            }
        }
        let (work, cells) = bands.iter().fold((0, 0), |sum, band| {
            (sum.0 + band.ledger.work, sum.1 + band.ledger.cells)
        });
        let waiting = bands.iter().map(|band| band.ledger.agenda.waiting()).sum();
        if work >= patience.allowance::<T>(cells, waiting)
            || bands.iter().any(|band| band.ledger.halt.is_some())
        {
            return;
        }
        signals.cells.store(cells, Relaxed);
        window *= (wanted as f64 / (work - work_before + 1) as f64)
            .sqrt()
            .clamp(0.5, 2.0);
        work_before = work;
    }
}
