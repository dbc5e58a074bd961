//! The options that an escape refuses.

use super::Escape;
use crate::error::{LARGEST, check_positive, check_range};
use crate::{Error, Grid, Result};

pub(super) fn check_options(query: &Escape) -> Result<()> {
    let grid = query.settings.grid;
    if query.settings.options.moves().is_any_angle() {
        return Err(Error::in_option(
            "moves",
            "at any angle is not exact enough for a race with fire; use 16, which is within 2.8% of the true distance",
        ));
    }
    check_positive("speed", query.speed.unwrap_or(1.0))?;
    check_positive("fire_speed", query.fire_speed)?;
    check_range("delay", query.delay, 0.0, LARGEST)?;
    check_range("until", query.until.unwrap_or(0.0), 0.0, LARGEST)?;
    for &(cell, time) in query.fires.get()?.iter() {
        check_range("fire_times", time, 0.0, LARGEST)
            .map_err(|error| grid.terrain().layout.blame(cell, error))?;
    }
    let sides = |grid: &Grid| (grid.rows(), grid.cols());
    if query
        .within
        .is_some_and(|counted| sides(counted) != sides(grid))
    {
        let complaint = format!(
            "must have the map's {} rows and {} columns",
            grid.rows(),
            grid.cols()
        );
        return Err(Error::in_option("within", complaint));
    }
    query.arrival.map_or(Ok(()), |times| {
        grid.terrain()
            .layout
            .check_len(times.len(), |error| error.naming("arrival", ""))
    })?;
    query.settings.check_breaks(query.breaks)?;
    let refusal = || Error::in_option("breaks", "does not combine with ");
    let refusal = match query.breaks {
        0 => return Ok(()),
        _ if query.until.is_some() => {
            return Err(refusal().naming("until", ", since a broken wall never burns"));
        }
        _ if grid.has_costs() => refusal().then("a cost map"),
        _ if query.settings.options.walk.is_some() => refusal().naming("walk", ""),
        _ if query.arrival.is_some() => refusal().naming("arrival", ""),
        _ if query.fire_speed > query.pace() => {
            let faster = refusal().then("a ").naming("fire_speed", " above ");
            faster.naming("speed", "")
        }
        _ => return Ok(()),
    };
    Err(refusal
        .then(", since fire could then follow the walker through a broken wall and catch up"))
}
