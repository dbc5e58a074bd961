//! The time out, where the fire matters only at the exits.

use std::borrow::Cow;

use super::Outcome;
use super::race::Race;
use crate::settings::Settings;
use crate::{Cell, Distance, Field, Result};

impl Race<'_> {
    /// A fire that is no slower than the walker, and catches them anywhere, is at their exit first too.
    pub(super) fn is_decided_at_the_exits(&self) -> bool {
        let (query, same_map) = (self.query, matches!(self.walkable, Cow::Borrowed(_)));
        self.fits_narrow_lanes()
            && same_map
            && !query.safest
            && self.clock.fire.vertical.enter <= self.clock.forward.vertical.enter
    }

    /// The time out from two plain fields, which have a quick way with corridors too long for 16 bits.
    pub(super) fn time_from_fields(&self, start: Cell) -> Result<Outcome> {
        let (clock, mut grid) = (&self.clock, self.query.settings.grid.clone());
        grid.set_cell_size(1.0, 1.0)?;
        let steps_from = |sources: &[Cell]| {
            let mut query = Distance::new(&grid).sources(sources.iter().copied());
            query.settings = Settings {
                grid: &grid,
                ..self.query.settings
            };
            query.run()
        };
        let (fires, walker) = (self.query.fires.get()?, steps_from(&[start])?);
        let fire = (!fires.is_empty()).then(|| steps_from(fires)).transpose()?;
        let (step, fire_step) = (clock.forward.vertical.enter, clock.fire.vertical.enter);
        let needed = clock.needed(
            self.query.delay,
            fire.as_ref().and_then(Field::max).unwrap_or(0.0) * fire_step,
        );
        let in_time = |&end: &Cell| {
            let burns = fire
                .as_ref()
                .and_then(|fire| fire.get(end))
                .map_or(f64::INFINITY, |steps| steps * fire_step);
            walker
                .get(end)
                .map(|steps| steps * step)
                .filter(|count| burns - count > needed)
        };
        let count = self.ends.get()?.iter().filter_map(in_time).reduce(f64::min);
        Ok(Outcome {
            time: count.map(|count| self.time_out(count)),
            ..Outcome::empty()
        })
    }
}
