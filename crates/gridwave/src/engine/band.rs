//! The scheduler: which tiles wait, and what neighbours hand each other.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::agenda::Agenda;
use super::history::History;
use super::lane::Block;
use super::wide::heap::Frontier;
use super::{Halt, Lane, Line, Rule};
use crate::layout::{SIDE, Spot};
use crate::simd::prefetch;

/// The scheduler's state for one tile.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Mark {
    /// Where the tile waits in the agenda, or +∞.
    pub key: f64,
    /// The last layer that changed the tile. 0 means untouched: its block holds nothing.
    stamp: u32,
    /// The rows and columns with values that have not spread yet.
    pub rows: u16,
    pub cols: u16,
}

impl Mark {
    #[inline(always)]
    pub fn is_touched(&self) -> bool {
        self.stamp != 0
    }

    #[inline(always)]
    #[cfg(feature = "threads")]
    pub fn is_waiting(&self) -> bool {
        self.is_touched() && self.key < f64::INFINITY
    }
}

/// Offers for an edge of a tile in another band.
#[cfg_attr(not(feature = "threads"), allow(dead_code))]
pub(crate) struct Letter<T> {
    pub tile: usize,
    pub side: usize,
    pub offers: Line<T>,
}

/// The scheduler's state for a band.
pub(crate) struct Ledger<T: Lane> {
    pub agenda: T::Agenda,
    pub touched: Vec<u32>,
    /// Names the current layer. It only grows.
    pub stamp: u32,
    /// The tiles that the current layer has changed.
    pub changed: Vec<u32>,
    pub history: History<T>,
    pub outbox: Vec<Letter<T>>,
    /// Empty, and kept for its allocation.
    pub frontier: Frontier,
    /// Keys from here up are of no interest.
    pub bound: f64,
    /// The least key that the bound has turned away.
    pub least_pruned: f64,
    /// The best goal so far, and how far above its value to put the bound, relatively. `None`
    /// leaves the goals unwatched.
    pub best: Option<(f64, Spot)>,
    pub leeway: Option<f64>,
    /// The work done in this layer, and the open cells in the tiles that it has changed.
    pub work: u64,
    pub cells: u64,
    pub halt: Option<Halt>,
}

impl<T: Lane> Default for Ledger<T> {
    fn default() -> Self {
        Self {
            agenda: T::Agenda::default(),
            touched: Vec::new(),
            stamp: 1,
            changed: Vec::new(),
            history: History::default(),
            outbox: Vec::new(),
            frontier: Frontier::new(),
            bound: f64::INFINITY,
            least_pruned: f64::INFINITY,
            best: None,
            leeway: None,
            work: 0,
            cells: 0,
            halt: None,
        }
    }
}

impl<T: Lane> Ledger<T> {
    /// As new, but keeps its allocations.
    pub fn clear(&mut self) {
        let Self {
            mut agenda,
            mut touched,
            mut changed,
            mut history,
            frontier,
            ..
        } = std::mem::take(self);
        agenda.clear();
        touched.clear();
        changed.clear();
        history.clear();
        *self = Self {
            agenda,
            touched,
            changed,
            history,
            frontier,
            ..Self::default()
        };
    }

    #[inline(always)]
    pub fn prunes(&mut self, key: f64) -> bool {
        if key >= self.bound {
            self.least_pruned = self.least_pruned.lesser(key);
        }
        key >= self.bound
    }

    pub fn reach_goal(&mut self, goal: Spot, value: f64) {
        let Some(leeway) = self.leeway else { return };
        if !self.prunes(value) && self.best.is_none_or(|best| (value, goal) < best) {
            self.best = Some((value, goal));
            let bound = value * (1.0 + leeway);
            self.bound = if leeway > 0.0 { bound.next_up() } else { bound };
        }
    }
}

/// A run of tiles that one thread owns: the whole sheet, or some rows of it.
pub(crate) struct Band<'a, T: Lane> {
    /// The number of the first tile.
    pub first: usize,
    pub blocks: &'a mut [Block<T>],
    pub marks: &'a mut [Mark],
    pub ledger: &'a mut Ledger<T>,
}

impl<T: Lane> Band<'_, T> {
    /// Visits waiting tiles, up to the key `horizon` and until the work reaches `most_work`.
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, rule: &Rule<T>, horizon: f64, most_work: u64) {
        // Local copies stay in registers, which the compiler cannot assume of the originals.
        let (rule, mut space) = (&{ *rule }, T::Workspace::default());
        let band = &mut Band {
            first: self.first,
            blocks: &mut *self.blocks,
            marks: &mut *self.marks,
            ledger: &mut *self.ledger,
        };
        while band.ledger.work < most_work && band.ledger.halt.is_none() {
            let Some(tile) = band.ledger.agenda.pop(horizon) else {
                break;
            };
            let tile = tile as usize;
            let key = std::mem::replace(&mut band.marks[tile - band.first].key, f64::INFINITY);
            if band.ledger.prunes(key) {
                continue;
            }
            band.ledger.work += T::visit(simd, band, rule, tile, &mut space);
            if let Some(aim) = &rule.aim {
                for &goal in aim.goals_in(tile) {
                    let value = band.blocks[tile - band.first][goal.row][goal.col];
                    band.ledger.reach_goal(goal, value.widened());
                }
            }
        }
    }

    /// Offers values to an edge of `tile`, and queues the tile if it gains by any.
    #[inline(always)]
    pub fn deliver<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        side: usize,
        offers: &Line<T>,
    ) {
        let gains = self.gains(simd, tile, side, offers);
        let least = T::least(simd, &gains);
        if least < T::NEVER {
            self.accept(simd, rule, tile, side, &gains, least);
        }
    }

    /// The offers that an edge of `tile` would gain by. In another band, that may be all of them.
    #[inline(always)]
    pub fn gains<S: Simd>(&self, simd: S, tile: usize, side: usize, offers: &Line<T>) -> Line<T> {
        let at = tile.wrapping_sub(self.first);
        let held = match self.marks.get(at) {
            Some(mark) => select_unpredictable(mark.is_touched(), &self.blocks[at], T::BLANK),
            None => T::BLANK,
        };
        T::gains(simd, offers, &held[side])
    }

    /// Takes [`Band::gains`], of which `least` is the least.
    #[inline(always)]
    pub fn accept<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule<T>,
        tile: usize,
        side: usize,
        gains: &Line<T>,
        least: T,
    ) {
        if tile.wrapping_sub(self.first) >= self.marks.len() {
            return self.ledger.outbox.push(Letter {
                tile,
                side,
                offers: *gains,
            });
        }
        let key = match &rule.aim {
            Some(aim) => aim.key(simd, tile, side, gains),
            None => least.into(),
        };
        if self.ledger.prunes(key) {
            return;
        }
        self.check_room(simd, gains);
        let line = &mut self.open(rule, tile)[side];
        *line = T::lower(simd, line, gains);
        // Narrow sweeps need to know the edges only.
        let lanes = if T::IS_NARROW {
            0
        } else {
            T::reached(simd, gains)
        };
        let bit = select_unpredictable(side.is_multiple_of(SIDE), 1, 1 << (SIDE - 1));
        let (rows, cols) = select_unpredictable(side < SIDE, (bit, lanes), (lanes, bit));
        self.schedule(tile, key, rows, cols);
    }

    /// Starts loading a tile that the wave is likely to touch soon. It need not exist.
    #[inline(always)]
    pub fn fetch<S: Simd>(&self, simd: S, rule: &Rule<T>, tile: usize) {
        let at = tile.wrapping_sub(self.first);
        prefetch(simd, self.blocks, at);
        prefetch(simd, self.marks, at);
        prefetch(simd, &rule.terrain.walls, tile);
    }

    /// Halts the wave if a value is too large to spread.
    #[inline(always)]
    pub fn check_room<S: Simd>(&mut self, simd: S, values: &Line<T>) {
        if !T::has_room(simd, values) {
            self.ledger.halt.get_or_insert(Halt::Outgrown);
        }
    }

    /// The tile's block, ready to be changed.
    #[inline(always)]
    pub fn open(&mut self, rule: &Rule<T>, tile: usize) -> &mut Block<T> {
        let (mark, block) = (
            &mut self.marks[tile - self.first],
            &mut self.blocks[tile - self.first],
        );
        let ledger = &mut *self.ledger;
        if mark.stamp != ledger.stamp {
            if !mark.is_touched() {
                *block = [[T::NEVER; SIDE]; SIDE + 2];
                mark.key = f64::INFINITY;
                ledger.touched.push(tile as u32);
            }
            if ledger.history.wants(mark.stamp)
                && let Err(error) = ledger.history.save(tile, block)
            {
                ledger.halt = Some(error.into());
            }
            mark.stamp = ledger.stamp;
            ledger.changed.push(tile as u32);
            let walls: [u64; 4] = bytemuck::cast(rule.terrain.walls[tile]);
            ledger.cells += walls
                .iter()
                .map(|bits| u64::from(bits.count_zeros()))
                .sum::<u64>();
        }
        block
    }

    /// Queues an opened tile whose `rows` and `cols` have new values.
    #[inline(always)]
    pub fn schedule(&mut self, tile: usize, key: f64, rows: u16, cols: u16) {
        let mark = &mut self.marks[tile - self.first];
        mark.rows |= rows;
        mark.cols |= cols;
        if key < mark.key {
            mark.key = key;
            self.ledger.agenda.push(key, tile as u32);
        }
    }
}
