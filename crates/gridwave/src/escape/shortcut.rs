//! The time out, where the fire matters only at the exits.

use std::borrow::Cow;

use super::Outcome;
use super::race::Race;
use crate::distance::Steps;
use crate::{Cell, Result};

impl Race<'_> {
    /// A fire that is no slower than the walker, and catches them anywhere, is at their exit first too.
    pub(super) fn is_decided_at_the_exits(&self) -> bool {
        let (query, same_map) = (self.query, matches!(self.walkable, Cow::Borrowed(_)));
        self.fits_narrow_lanes()
            && same_map
            && Steps::fit(&self.walkable)
            && !query.safest
            && self.clock.fire.vertical.enter <= self.clock.forward.vertical.enter
    }

    /// The time out from two plain fields.
    pub(super) fn time_from_fields(&self, start: Cell) -> Result<Outcome> {
        let (query, clock) = (self.query, &self.clock);
        let steps_from = |sources| Steps::new(&self.walkable, &query.settings, sources);
        let start = [start];
        let (fire, walker) = (steps_from(&query.fires.get()?[..])?, steps_from(&start)?);
        let (step, fire_step) = (clock.forward.vertical.enter, clock.fire.vertical.enter);
        let needed = clock.needed(query.delay, fire.most() * fire_step);
        let in_time = |&end: &Cell| {
            let count = walker.get(end) * step;
            (count.is_finite() && fire.get(end) * fire_step - count > needed).then_some(count)
        };
        let count = self.ends.get()?.iter().filter_map(in_time).reduce(f64::min);
        Ok(Outcome {
            time: count.map(|count| self.time_out(count)),
            ..Outcome::empty()
        })
    }
}
