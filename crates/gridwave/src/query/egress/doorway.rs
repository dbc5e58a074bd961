//! Finding the true width of an exit.
//!
//! A user may draw an exit wider than its door, such as a line across the whole lobby. That would let too many
//! people through. So a front spreads a short way from each side of the exit, and the narrowest that it gets is
//! taken as the door.

use super::Exit;
use super::inside::Outside;
use crate::memory::{collect, extend, push};
use crate::sorting::sort;
use crate::{Cell, Grid, Result};

/// How far inside and outside an exit its door is looked for, in metres. A narrow place farther in is an inner
/// door.
const DEPTHS: [f64; 2] = [1.0, 3.0];

/// Narrows each exit of a plan that is clearly wider than its door.
pub(in crate::query) fn fit_to_doorways(plan: &Grid, exits: &mut [Exit]) -> Result<()> {
    Outside::new(plan, exits, &plan.border())?.fit_to_doorways(exits)
}

impl Outside<'_> {
    /// Narrows each exit that is clearly wider than its door.
    pub fn fit_to_doorways(&self, exits: &mut [Exit]) -> Result<()> {
        let (height, width) = self.plan.cell_size();
        for exit in exits.iter_mut().filter(|exit| exit.cells().len() > 1) {
            let (row, col) = exit.cell();
            let cells = || exit.cells().iter();
            // Beside a slanted exit, the next line of cells can be a cell shorter just because of the grid.
            let is_straight =
                cells().all(|cell| cell.0 == row) || cells().all(|cell| cell.1 == col);
            let leeway = height.max(width) * if is_straight { 0.5 } else { 1.5 };
            let door = self
                .narrowest(exit, false)?
                .min(self.narrowest(exit, true)?);
            if door < exit.width - leeway {
                exit.width = door;
            }
        }
        Ok(())
    }

    /// The least width of a front that spreads from one side of an exit. Parts of the front that run into a
    /// dead end don't count.
    fn narrowest(&self, exit: &Exit, is_outward: bool) -> Result<f64> {
        let (layout, (height, width)) = (self.plan.terrain().layout, self.plan.cell_size());
        let depth = (DEPTHS[usize::from(is_outward)] / height.min(width))
            .round()
            .max(1.0) as usize;
        let has = |front: &[Cell], cell: &Cell| front.binary_search(cell).is_ok();
        let is_out = |front: &[Cell]| is_outward && front.iter().any(|cell| has(&self.edge, cell));
        // The front spreads twice as far as it is measured, to show which of its parts are dead ends.
        let mut fronts = vec![Vec::new(), exit.cells().to_vec()];
        while let [.., behind, front] = &fronts[..]
            && fronts.len() - 2 <= depth.saturating_mul(2)
            && !front.is_empty()
            && !is_out(front)
        {
            let steps = [[0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0]];
            let beside = |&cell| steps.map(|step| layout.moved(cell, step));
            let is_ahead = |cell: &Cell| {
                let is_on_this_side = self.shut.is_open(*cell) && self.holds(*cell) == is_outward;
                is_on_this_side && !has(front, cell) && !has(behind, cell)
            };
            let mut next = collect(front.iter().flat_map(beside).flatten().filter(is_ahead))?;
            sort(&mut next);
            next.dedup();
            push(&mut fronts, next)?;
        }

        // Going from the last front back to the first, a part is kept if it touches a kept part of the next.
        let (mut least, mut kept_ahead) = (f64::INFINITY, None::<Vec<Cell>>);
        for (steps, front) in fronts[2..].iter().enumerate().rev() {
            let (mut cells, mut width) = (Vec::new(), 0.0);
            for part in self.plan.group_exits(front)? {
                let own = part.cells().iter().copied();
                let mut around = own.clone().flat_map(|cell| layout.neighbours(cell));
                let leads_on =
                    (kept_ahead.as_ref()).is_none_or(|next| around.any(|cell| has(next, &cell)));
                // The first front inside counts in full, since people in a dead end there use the exit too.
                if leads_on || (steps == 0 && !is_outward) {
                    width += part.width();
                    extend(&mut cells, own)?;
                }
            }
            if steps < depth && width > 0.0 {
                least = least.min(width);
            }
            sort(&mut cells);
            kept_ahead = Some(cells);
        }
        Ok(least)
    }
}
