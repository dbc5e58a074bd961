//! Reading a route out of a settled wave, from the goal back to the start.

use super::{Lane, Spend, Wave};
use crate::layout::{Bits, shifted};
use crate::memory::{push, reserve, zeroed};
use crate::{Cell, Result};

/// The work of looking around one cell.
const CELL_WORK: u64 = 30;

pub(super) struct Trace {
    start: Cell,
    /// From the goal back.
    cells: Vec<Cell>,
    /// Where the walk is stuck: the cells that free moves lead from, each with the index of the cell
    /// that it leads to. The first is the last of `cells`. All hold `level`.
    plateau: Vec<(Cell, usize)>,
    level: f64,
    /// The cells of `plateau` but the first, by tile. Empty until there is one.
    seen: Vec<Bits>,
}

impl Trace {
    pub fn new(start: Cell, goal: Cell) -> Self {
        Self {
            start,
            cells: vec![goal],
            plateau: Vec::new(),
            level: 0.0,
            seen: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<Cell> {
        self.cells.reverse();
        assert_eq!(
            self.cells[0], self.start,
            "every reached cell has a predecessor"
        );
        self.cells
    }

    /// Goes back as far as walking in the current layer explains the values.
    pub fn walk<T: Lane>(&mut self, wave: &Wave<T>) -> Result<()> {
        let layout = wave.sheet.layout;
        'walk: loop {
            let cell = self.cells[self.cells.len() - 1];
            self.level = wave.sheet.get(cell);
            wave.crew.count(CELL_WORK, 1.0)?;
            for (cell, _) in self.plateau.drain(..).skip(1) {
                layout.spot(cell).set(&mut self.seen, false);
            }
            if cell == self.start {
                return Ok(());
            }
            if let Some((before, _)) =
                walks_into(wave, cell, self.level).find(|&(_, value)| value < self.level)
            {
                push(&mut self.cells, before)?;
                continue;
            }
            // Only moves that cost nothing lead here. Search them breadth first, which cannot circle.
            push(&mut self.plateau, (cell, 0))?;
            let mut at = 0;
            while let Some(&(here, _)) = self.plateau.get(at) {
                for (before, value) in walks_into(wave, here, self.level) {
                    if value < self.level || before == self.start {
                        self.leave_plateau(at, before)?;
                        continue 'walk;
                    }
                    if self.seen.is_empty() {
                        self.seen = zeroed(layout.tiles())?;
                    }
                    if before != cell && !layout.spot(before).is_set(&self.seen) {
                        layout.spot(before).set(&mut self.seen, true);
                        push(&mut self.plateau, (before, at))?;
                    }
                }
                at += 1;
                wave.crew.count(CELL_WORK, 1.0)?;
            }
            return Ok(());
        }
    }

    /// Takes the break or the jump that ended the last walk. `wave` is now a layer lower.
    pub fn drop_a_layer<T: Lane>(&mut self, wave: &Wave<T>, spend: Spend) -> Result<()> {
        let (terrain, metric) = (wave.rule.terrain, &wave.rule.metric);
        if self
            .plateau
            .first()
            .is_none_or(|&(cell, _)| wave.sheet.get(cell) <= self.level)
        {
            return Ok(());
        }
        for at in 0..self.plateau.len() {
            let cell = self.plateau[at].0;
            if wave.sheet.get(cell) <= self.level {
                return self.leave_plateau(self.plateau[at].1, cell);
            }
            let is_break = matches!(spend, Spend::Break { .. });
            for &offset in spend
                .offsets(metric)
                .iter()
                .filter(|_| terrain.is_wall(cell) == is_break)
            {
                let (before, (price, extra)) = (shifted(cell, offset), spend.price(metric, offset));
                let value =
                    metric.arrive(terrain, price, wave.sheet.get(before), before, cell) + extra;
                if value <= self.level && (!is_break || metric.passes(terrain, cell, offset)) {
                    return self.leave_plateau(at, before);
                }
            }
        }
        unreachable!("a value that is new in a layer comes from the layer before")
    }

    /// Goes back over the plateau to its cell number `at`, and from there to `before`.
    fn leave_plateau(&mut self, mut at: usize, before: Cell) -> Result<()> {
        reserve(&mut self.cells, self.plateau.len())?;
        let from = self.cells.len();
        self.cells.push(before);
        while at != 0 {
            self.cells.push(self.plateau[at].0);
            at = self.plateau[at].1;
        }
        self.cells[from..].reverse();
        Ok(())
    }
}

/// The neighbours, with their values, from which a move arrives in `cell` with at most `level`.
#[inline(always)]
fn walks_into<T: Lane>(
    wave: &Wave<T>,
    cell: Cell,
    level: f64,
) -> impl Iterator<Item = (Cell, f64)> {
    let (terrain, metric) = (wave.rule.terrain, &wave.rule.metric);
    let offsets = if terrain.is_wall(cell) {
        &[]
    } else {
        metric.offsets()
    };
    offsets.iter().filter_map(
        #[inline(always)]
        move |&offset| {
            let before = shifted(cell, offset);
            let value = wave.sheet.get(before);
            let tight = value <= level
                && metric.arrive(terrain, metric.price(offset), value, before, cell) <= level;
            (tight && metric.passes(terrain, cell, offset)).then_some((before, value))
        },
    )
}
