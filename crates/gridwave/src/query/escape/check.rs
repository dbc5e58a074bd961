//! Checking the options of an escape.

use super::Escape;
use crate::error::{LARGEST, check_positive, check_range};
use crate::plan::Features;
use crate::{Error, Result};

pub(super) fn check_options(query: &Escape) -> Result<()> {
    let layout = query.settings.grid.terrain().layout;
    check_positive("speed", query.speed.unwrap_or(1.0))?;
    check_positive("fire_speed", query.fire_speed)?;
    check_range("delay", query.delay, 0.0, LARGEST)?;
    check_range("until", query.until.unwrap_or(0.0), 0.0, LARGEST)?;
    for &(cell, time) in query.fires.get()?.iter() {
        check_range("fire_times", time, 0.0, LARGEST).map_err(|error| layout.blame(cell, error))?;
    }
    let (rows, cols) = (layout.rows, layout.cols);
    if (query.within).is_some_and(|counted| (counted.rows(), counted.cols()) != (rows, cols)) {
        let complaint = format!("must have the map's {rows} rows and {cols} columns");
        return Err(Error::in_option("within", complaint));
    }
    if let Some(times) = query.arrival {
        layout.check_len(times.len(), |error| error.naming("arrival", ""))?;
    }
    let features = Features::ESCAPE
        | query.state_features()
        | Features::NO_UNTIL.when(query.until.is_none())
        | (Features::BREAKS | Features::ESCAPE_BREAKS).when(query.breaks > 0)
        | Features::ARRIVAL.when(query.arrival.is_some())
        | Features::UNTIL.when(query.until.is_some())
        | Features::FAST_FIRE.when(query.fire_speed > query.pace())
        | Features::MIN_GAP.when(query.min_gap > 0.0);
    query.settings.check(features).map(drop)
}
