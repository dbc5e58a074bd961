//! The time out, where the fire matters only at the exits.

use super::{EscapeProblem, Outcome};
use crate::memory::ItemList;
use crate::query::distance::StepField;
use crate::{Cell, Result};

impl EscapeProblem<'_> {
    /// The time out from two plain fields.
    pub(super) fn time_from_fields(&self, start: Cell) -> Result<Outcome> {
        let (query, clock) = (self.query, &self.clock);
        let steps_from = |sources| StepField::new(&self.walkable, &query.settings, sources);
        // In whole ticks, every fire starts at 0.
        let (fires, start) = (ItemList::new(self.fires.iter().map(|fire| fire.0)), [start]);
        let (fire, walker) = (steps_from(&fires.get()?[..])?, steps_from(&start)?);
        let (step, fire_step) = (clock.walker.vertical.enter, clock.fire.vertical.enter);
        let needed = clock.needed(query.delay);
        let in_time = |&end: &Cell| {
            let count = walker.get(end) * step;
            (count.is_finite() && fire.get(end) * fire_step - count > needed).then_some(count)
        };
        let count = self.ends.iter().filter_map(in_time).reduce(f64::min);
        Ok(Outcome {
            time: count.map(|count| self.time_out(count)),
            ..Outcome::empty()
        })
    }
}
