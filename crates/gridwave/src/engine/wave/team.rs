//! How threads share the bands of a wave. The bands are dealt out to them. A thread advances its band with the
//! lowest key for a short turn, and posts its offers to the bands across the cuts. A thread that runs out of
//! work, or stays ahead of the others, takes over one of their bands.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::engine::search::Fallback;
use crate::engine::tiles::{Band, EdgeOffers, Effort, Rule, RunLimit, TileLane, TileQueue};
use crate::memory::push;
use crate::simd::with_simd;
use crate::tuning::Tuning;
use crate::workers::Workers;

/// The work of a turn, and the least for each thread. Shorter turns fight over the lock, and in longer ones a band
/// runs ahead of its neighbours, and has more to do again.
const WORK_PER_TURN: u64 = 40_000;
const TURN_WORK_PER_THREAD: u64 = 3000;

/// A thread takes another's band after so many turns ahead of it. It then finds the band's front in the wrong
/// cache, which takes as long as several turns.
const MOST_TURNS_AHEAD: u32 = 32;

/// A band, unless a thread has taken it, and the offers that wait for it.
struct Slot<'a, T: TileLane> {
    band: Option<Band<'a, T>>,
    inbox: Vec<EdgeOffers<T>>,
    /// No key in its queue or its inbox is below this.
    lowest: f64,
    /// The thread that it belongs to.
    owner: usize,
    /// How many tiles were in its queue after its last turn.
    waiting: usize,
}

/// All that the threads share and change.
struct Board<'a, T: TileLane> {
    slots: Vec<Slot<'a, T>>,
    /// These are sums over the bands.
    effort: Effort,
    waiting: usize,
    /// How many threads have a band, and how many wait for one.
    taken: usize,
    idle: usize,
    has_ended: bool,
}

pub(super) struct Team<'a, T: TileLane> {
    board: Mutex<Board<'a, T>>,
    changed: Condvar,
    rule: &'a Rule<'a, T>,
    tuning: Tuning,
    fallback: Fallback,
    band_tiles: usize,
    threads: usize,
}

/// Ends the wave when a thread leaves it for any reason, so that none of the others waits for ever.
struct Leaving<'t, 'a, T: TileLane>(&'t Team<'a, T>);

impl<T: TileLane> Drop for Leaving<'_, '_, T> {
    fn drop(&mut self) {
        self.0.lock().has_ended = true;
        self.0.changed.notify_all();
    }
}

impl<'a, T: TileLane> Team<'a, T> {
    /// All bands but the last have the same size. `effort` is that of the wave so far.
    pub fn new(
        bands: impl Iterator<Item = Band<'a, T>>,
        effort: Effort,
        rule: &'a Rule<'a, T>,
        tuning: Tuning,
        fallback: Fallback,
        threads: usize,
    ) -> Self {
        let (mut slots, mut band_tiles) = (Vec::new(), 0);
        for (band, owner) in bands.zip((0..threads).cycle()) {
            band_tiles = band.tiles.len().max(band_tiles);
            let lowest = band.state.queue.lowest();
            slots.push(Slot {
                band: Some(band),
                inbox: Vec::new(),
                lowest,
                owner,
                waiting: 0,
            });
        }
        let board = Board {
            slots,
            effort,
            waiting: 0,
            taken: 0,
            idle: 0,
            has_ended: false,
        };
        Self {
            board: Mutex::new(board),
            changed: Condvar::new(),
            rule,
            tuning,
            fallback,
            band_tiles,
            threads,
        }
    }

    /// Runs until the wave is settled, halts, should hand over or is cancelled. No offer is left in the post.
    pub fn run(self, pool: &rayon::ThreadPool, workers: &Workers) -> Result<()> {
        let (team, mut reported) = (&self, self.lock().effort.work);
        let all_cells = self.rule.graph.terrain.open_count as f64;
        // Only the calling thread may report, and it takes turns like the others.
        let outcome = pool.in_place_scope(|scope| {
            for thread in 1..team.threads {
                scope.spawn(move |_| drop(team.work(thread, &mut |_| Ok(()))));
            }
            team.work(0, &mut |Effort { work, cells }| {
                let more = work - std::mem::replace(&mut reported, work);
                workers.count(more / team.threads as u64, cells as f64 / all_cells)
            })
        });
        for slot in &mut self.lock().slots {
            let band = slot.band.as_mut().expect("every turn has ended");
            deliver(band, self.rule, &self.tuning, &mut slot.inbox);
        }
        outcome
    }

    /// If a thread has panicked, the scope passes that on. Until then the others only need to stop.
    fn lock(&self) -> MutexGuard<'_, Board<'a, T>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes turns until the wave ends, and calls `report` after each, and whenever it has waited for one.
    fn work(&self, thread: usize, report: &mut dyn FnMut(Effort) -> Result<()>) -> Result<()> {
        let turn = WORK_PER_TURN.max(TURN_WORK_PER_THREAD * self.threads as u64);
        let (_leaving, mut inbox, mut turns_ahead) = (Leaving(self), Vec::new(), 0);
        loop {
            let mut board = self.lock();
            let next = board.next(thread, &mut turns_ahead);
            if board.has_ended || next.is_none() && board.taken == 0 {
                return Ok(());
            }
            let Some(at) = next else {
                board.idle += 1;
                board = self
                    .changed
                    .wait(board)
                    .unwrap_or_else(PoisonError::into_inner);
                board.idle -= 1;
                let effort = board.effort;
                drop(board);
                report(effort)?;
                continue;
            };
            let slot = &mut board.slots[at];
            let mut band = slot.band.take().expect("the band is free");
            std::mem::swap(&mut slot.inbox, &mut inbox);
            (slot.lowest, slot.owner) = (f64::INFINITY, thread);
            board.taken += 1;
            drop(board);

            let before = band.state.effort;
            deliver(&mut band, self.rule, &self.tuning, &mut inbox);
            let (horizon, most_work) = (f64::INFINITY, before.work + turn);
            T::run(
                &mut band,
                &self.tuning,
                self.rule,
                RunLimit { horizon, most_work },
            );
            report(self.give_back(at, band, before))?;
        }
    }

    /// Frees a band after its turn, and returns the effort of the whole wave.
    fn give_back(&self, at: usize, band: Band<'a, T>, before: Effort) -> Effort {
        let (state, mut guard) = (&mut *band.state, self.lock());
        let board = &mut *guard;
        while let Some(sent) = state.outbox.pop() {
            let slot = &mut board.slots[sent.tile / self.band_tiles];
            let least = sent.offers.into_iter().fold(T::NEVER, T::lesser);
            slot.lowest = slot.lowest.min(least.widened());
            state.check(push(&mut slot.inbox, sent));
        }
        let slot = &mut board.slots[at];
        board.waiting += state.queue.waiting();
        board.waiting -= std::mem::replace(&mut slot.waiting, state.queue.waiting());
        board.effort.work += state.effort.work - before.work;
        board.effort.cells += state.effort.cells - before.cells;
        let Effort { work, cells } = board.effort;
        let allowance =
            (self.fallback).allowance(&self.tuning, &self.rule.graph, cells, board.waiting);
        board.has_ended |= work >= allowance || state.halt.is_some();
        slot.lowest = slot.lowest.min(state.queue.lowest());
        (slot.band, board.taken) = (Some(band), board.taken - 1);
        let has_idlers = board.idle > 0;
        drop(guard);
        if has_idlers {
            self.changed.notify_all();
        }
        Effort { work, cells }
    }
}

impl<T: TileLane> Board<'_, T> {
    /// The band for a thread's next turn, if any is free and has work.
    fn next(&self, thread: usize, turns_ahead: &mut u32) -> Option<usize> {
        let lowest = |is_own: bool| {
            let is_ready = |slot: &Slot<T>| slot.band.is_some() && slot.lowest < f64::INFINITY;
            (self.slots.iter().enumerate())
                .filter(|(_, slot)| is_ready(slot) && (slot.owner == thread) == is_own)
                .min_by(|(_, one), (_, other)| one.lowest.total_cmp(&other.lowest))
        };
        let (own, other) = (lowest(true), lowest(false));
        let is_ahead = own
            .zip(other)
            .is_some_and(|((_, own), (_, other))| other.lowest < own.lowest);
        *turns_ahead = if is_ahead { *turns_ahead + 1 } else { 0 };
        if *turns_ahead > MOST_TURNS_AHEAD {
            *turns_ahead = 0;
            return other.map(|(at, _)| at);
        }
        own.or(other).map(|(at, _)| at)
    }
}

#[inline(never)]
fn deliver<T: TileLane>(
    band: &mut Band<T>,
    rule: &Rule<T>,
    tuning: &Tuning,
    inbox: &mut Vec<EdgeOffers<T>>,
) {
    with_simd!(tuning.level, simd => {
        for sent in inbox.drain(..) {
            band.deliver(simd, rule, sent.tile, sent.side, &sent.offers);
        }
    });
}
