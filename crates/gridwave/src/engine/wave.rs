//! One fixed point, from its seeds to the end: on tiles while they pay, and cell by cell after.

use super::agenda::Agenda;
use super::band::Band;
use super::crew::WORK_PER_REPORT;
use super::tuning::Tuning;
use super::{Crew, Lane, Rule, Run, Sheet};
use crate::simd::with_simd;
use crate::{Cell, Result};

pub(crate) struct Wave<'a, T: Lane> {
    pub rule: Rule<'a, T>,
    pub sheet: Sheet<T>,
    pub(super) crew: &'a Crew<'a>,
    /// The work that finishing cell by cell takes before it settles anything. `None` never hands over.
    pub hand_over_cost: Option<u64>,
}

impl<'a, T: Lane> Wave<'a, T> {
    pub fn new(rule: Rule<'a, T>, crew: &'a Crew<'a>) -> Result<Self> {
        let hand_over_cost = (!T::IS_NARROW).then_some(20_000);
        Ok(Self {
            sheet: Sheet::new(rule.terrain.layout)?,
            rule,
            crew,
            hand_over_cost,
        })
    }

    /// Values from `bound` up are not wanted. Those that the sheet holds afterwards may be too high.
    pub fn set_bound(&mut self, bound: f64) {
        self.sheet.storage.ledger.bound = bound;
    }

    /// Offers a value to a cell, in the current layer.
    #[inline]
    pub fn seed(&mut self, cell: Cell, value: f64) {
        let spot = self.sheet.layout.spot(cell);
        let value = self.rule.gated(spot, value);
        let key = value
            + self
                .rule
                .aim
                .as_ref()
                .map_or(0.0, |aim| aim.estimate(cell, 1));
        if value >= self.sheet.get(cell) || self.sheet.storage.ledger.prunes(key) {
            return;
        }
        let mut band = self.sheet.band();
        if key > T::ROOM.into() {
            band.ledger.halt.get_or_insert(super::Halt::Outgrown);
            return;
        }
        band.open(&self.rule, spot.tile)[spot.row][spot.col] = T::from_f64(value);
        // A narrow sweep takes a single row for an edge that was delivered to.
        let rows = if T::IS_NARROW {
            u16::MAX
        } else {
            1 << spot.row
        };
        band.schedule(spot.tile, key, rows, 1 << spot.col);
    }

    /// Spreads the seeds until nothing below the bound can improve.
    pub fn settle(&mut self) -> Run<()> {
        let (rule, crew) = (&self.rule, self.crew);
        let patience = Patience {
            tuning: crew.tuning,
            hand_over_cost: self.hand_over_cost,
        };
        let open_count = rule.terrain.open_count as u64;
        let mut band = self.sheet.band();
        loop {
            if let Some(halt) = band.ledger.halt.take() {
                return Err(halt);
            }
            if band.ledger.agenda.lowest() == f64::INFINITY {
                band.ledger.agenda.clear();
                return Ok(());
            }
            let (work, cells) = (band.ledger.work, band.ledger.cells);
            let allowance = patience.allowance::<T>(cells, band.ledger.agenda.waiting());
            if work >= allowance {
                return T::finish(&mut band, rule, crew);
            }
            #[cfg(feature = "threads")]
            if super::parallel::pays(&band, rule, crew)
                && let Some(pool) = crew.pool()
            {
                super::parallel::run(&mut band, rule, crew, pool, patience)?;
                continue;
            }
            let pause = work + WORK_PER_REPORT.min(crew.tuning.threads_from).max(1);
            band.run_until(&crew.tuning, rule, f64::INFINITY, allowance.min(pause));
            crew.count(
                band.ledger.work - work,
                band.ledger.cells as f64 / open_count.max(1) as f64,
            )?;
        }
    }
}

impl<T: Lane> Band<'_, T> {
    /// [`Band::run`], with the best instructions that the CPU has.
    #[inline(never)]
    pub fn run_until(&mut self, tuning: &Tuning, rule: &Rule<T>, horizon: f64, most_work: u64) {
        if T::IS_NARROW && rule.fire.is_none() && rule.aim.is_none() {
            // A plain field's visits are short enough to gain by a loop of their own.
            with_simd!(tuning.level, simd => self.run(simd, &Rule::new(rule.terrain, rule.metric), horizon, most_work));
        } else {
            with_simd!(tuning.level, simd => self.run(simd, rule, horizon, most_work));
        }
    }
}

/// Decides, from the work that sweeps have really done, when to stop sweeping.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    tuning: Tuning,
    hand_over_cost: Option<u64>,
}

impl Patience {
    /// Sweeps may do as much work as settling their `cells` one by one would have taken. That
    /// bounds the worst case at twice the fallback's.
    pub fn allowance<T: Lane>(&self, cells: u64, waiting: usize) -> u64 {
        self.hand_over_cost.map_or(u64::MAX, |cost| {
            self.tuning
                .hand_over_at
                .unwrap_or(cost + cells * T::work_per_cell(waiting))
        })
    }
}
