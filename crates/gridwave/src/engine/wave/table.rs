//! The levels of two budgets. Level (b, j) holds each cell's least value with at most b breaks and j jumps.
//!
//! One wave for each j climbs through the breaks, which makes a *row* of the table. Each of its levels also
//! starts from the same level of the row before, and from one jump out of that.

use super::{BudgetLevels, Wave};
use crate::engine::kernel::{Lines, rows_of};
use crate::engine::tiles::{Attempt, Halt, TileLane, TileValues};
use crate::graph::{Budget, SIDE, TileCell};
use crate::memory::{collect, push, zeroed};
use crate::{Error, Result, TOLERANCE};

/// A tile as one level left it.
struct Version {
    /// The jumps, then the breaks, so that versions are saved in rising order.
    level: [u32; 2],
    tile: u32,
    /// The number of the tile's version before this one. Versions count from 1, and 0 ends the list.
    earlier: u32,
}

/// The tiles that each level has changed.
pub(crate) struct BudgetTable<T> {
    budget: Budget,
    /// Tracing a route needs every row, but solving needs only the last two.
    keeps_all: bool,
    versions: Vec<Version>,
    /// The values of the last so many versions.
    values: Vec<Lines<T>>,
    /// The number of each tile's last version.
    latest: Vec<u32>,
    /// The cheapest goal with its cost, and the level that reaches it with the fewest breaks and jumps.
    pub best: Option<(f64, TileCell, [u32; 2])>,
}

impl<T: TileLane> BudgetTable<T> {
    pub fn new(budget: Budget, tiles: usize, keeps_all: bool) -> Result<Self> {
        Ok(Self {
            budget,
            keeps_all,
            versions: Vec::new(),
            values: Vec::new(),
            latest: zeroed(tiles)?,
            best: None,
        })
    }

    /// Solves every level that gains, from a seeded wave, which ends at the last. It halts as too slow
    /// once the table is full, or the caller `gives_up`.
    pub fn fill(&mut self, wave: &mut Wave<T>, gives_up: &dyn Fn(&Wave<T>) -> bool) -> Attempt<()> {
        let (budget, end) = (self.budget, wave.values.state().bound.end);
        let mut breaking = BudgetLevels::new(Budget { jumps: 0, ..budget });
        let mut jumping = BudgetLevels::new(Budget {
            breaks: 0,
            ..budget
        });
        let all = (budget.breaks as f64 + 1.0) * (budget.jumps as f64 + 1.0);
        let (mut done, mut row_before) = (0.0, 0..0);
        for jumps in 0..=budget.jumps.min(u32::MAX.into()) as u32 {
            if jumps > 0 {
                wave.restart()?;
            }
            if let Some(heuristic) = &mut wave.rule.heuristic {
                heuristic.allow_jumps(budget.jumps - u64::from(jumps));
            }
            let mut has_gained = jumps == 0;
            for breaks in 0..=budget.breaks.min(u32::MAX.into()) as u32 {
                let level = [jumps, breaks];
                if wave.rule.heuristic.is_some() {
                    wave.report_level((0.0, 1.0), done, all);
                    done += 1.0;
                }
                wave.set_end(self.end_at(level).min(end));
                if breaks > 0 {
                    wave.spend(&mut breaking)?;
                }
                if jumps > 0 {
                    let below = [jumps - 1, breaks];
                    let versions = self.versions[row_before.clone()].iter();
                    let changed = versions.take_while(|version| version.level == below);
                    let mut changed = collect(changed.map(|version| version.tile))?;
                    row_before.start += changed.len();
                    wave.spend_from(&mut jumping, &mut changed, &|tile| self.tile(below, tile))?;
                }
                wave.settle()?;
                if let Some((cost, goal)) = wave.values.state_mut().bound.best.take() {
                    self.best = Some((cost, goal, level));
                }
                has_gained = has_gained || self.beats(wave, [jumps - 1, breaks]);
                self.save(wave, level)?;
                if gives_up(wave) {
                    return Err(Halt::TooSlow);
                } else if row_before.is_empty() && wave.values.state().history.changed.is_empty() {
                    break;
                }
            }
            if !has_gained {
                break;
            }
            let first = (self.versions).partition_point(|version| version.level[0] < jumps);
            row_before = first..self.versions.len();
            if !self.keeps_all {
                self.values.drain(..self.values.len() - row_before.len());
            }
        }
        Ok(())
    }

    /// A level that spends less than the best route only has to tie with it. Any other must gain more than rounding could.
    fn end_at(&self, [jumps, breaks]: [u32; 2]) -> f64 {
        match self.best {
            None => f64::INFINITY,
            Some((cost, _, best)) if jumps + breaks < best[0] + best[1] => {
                (cost * (1.0 + TOLERANCE / 10.0)).next_up()
            }
            Some((cost, ..)) => cost * (1.0 - TOLERANCE),
        }
    }

    /// Whether the wave has just changed a cell to less than it holds at `level`. Cells past the bound
    /// don't count, since their values may be too high in either.
    fn beats(&self, wave: &mut Wave<T>, level: [u32; 2]) -> bool {
        let mut bound = wave.values.state().bound;
        let beats = wave.changed_tiles().any(|(tile, new)| {
            let (old, (top, left)) = (self.tile(level, tile), wave.values.layout.corner(tile));
            (0..SIDE * SIDE)
                .map(|at| (at / SIDE, at % SIDE))
                .any(|(row, col)| {
                    let key = || {
                        new[row][col].widened() + wave.rule.cost_left((top + row, left + col), 1)
                    };
                    new[row][col].clearly_below(old[row][col]) && !bound.prunes(key())
                })
        });
        wave.values.state_mut().bound = bound;
        beats
    }

    fn save(&mut self, wave: &Wave<T>, level: [u32; 2]) -> Attempt<()> {
        for (tile, values) in wave.changed_tiles() {
            if size_of_val(&self.values[..]) + size_of_val(&self.versions[..])
                >= wave.workers.tuning.table_bytes
            {
                return Err(Halt::TooSlow);
            }
            let (earlier, tile) = (self.latest[tile], tile as u32);
            push(&mut self.values, *values)?;
            push(
                &mut self.versions,
                Version {
                    level,
                    tile,
                    earlier,
                },
            )?;
            self.latest[tile as usize] = self.versions.len() as u32;
        }
        Ok(())
    }

    /// A tile's values at a level. This is quick only for the last two rows.
    pub fn tile(&self, level: [u32; 2], tile: usize) -> &Lines<T> {
        let mut number = self.latest[tile] as usize;
        while number > 0 && self.versions[number - 1].level > level {
            number = self.versions[number - 1].earlier as usize;
        }
        match number > 0 && self.versions[number - 1].level[0] == level[0] {
            true => &self.values[self.values.len() + number - 1 - self.versions.len()],
            false => rows_of(T::BLANK),
        }
    }

    /// Drops the levels that were solved after this one.
    pub fn go_back_to(&mut self, level: [u32; 2]) {
        while let Some(version) = self.versions.pop_if(|version| version.level > level) {
            self.latest[version.tile as usize] = version.earlier;
            self.values.pop();
        }
    }

    /// The error for a table that is full.
    pub fn refusal(wave: &Wave<T>) -> Halt {
        let complaint = format!(
            " would take more than {} MiB of budget levels on this map; lower one of them",
            wave.workers.tuning.table_bytes >> 20
        );
        Error::in_option("jumps", "together with ")
            .naming("breaks", complaint)
            .into()
    }
}

impl<T: TileLane> Wave<'_, T> {
    /// Forgets every value, but keeps the bound and the count of work.
    fn restart(&mut self) -> Result<()> {
        let fresh = TileValues::new(self.values.layout)?;
        let old = std::mem::replace(&mut self.values, fresh);
        let (old, new) = (old.state(), self.values.state_mut());
        (new.bound, new.history.work) = (old.bound, old.history.work + old.effort.work);
        Ok(())
    }

    fn changed_tiles(&self) -> impl Iterator<Item = (usize, &Lines<T>)> {
        let changed = self.values.state().history.changed.iter();
        changed
            .filter_map(|&tile| Some((tile as usize, rows_of(self.values.block(tile as usize)?))))
    }
}
