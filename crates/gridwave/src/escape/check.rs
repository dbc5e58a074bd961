//! The options that an escape refuses.

use super::Escape;
use crate::error::{LARGEST, check_positive, check_range};
use crate::{Error, Result};

pub(super) fn check_options(query: &Escape) -> Result<()> {
    let grid = query.settings.grid;
    check_positive("speed", query.speed)?;
    check_positive("fire_speed", query.fire_speed)?;
    check_range("delay", query.delay, 0.0, LARGEST)?;
    query.arrival.map_or(Ok(()), |times| {
        grid.terrain().layout.check_len("`arrival`", times.len())
    })?;
    query.settings.check_breaks(query.breaks)?;
    let lets_fire_catch_up = [
        (grid.has_costs(), "a cost map"),
        (query.arrival.is_some(), "`arrival`"),
        (
            query.fire_speed > query.speed,
            "a `fire_speed` above `speed`",
        ),
    ];
    match lets_fire_catch_up
        .into_iter()
        .find(|cause| cause.0 && query.breaks > 0)
    {
        Some((_, cause)) => {
            let complaint = format!(
                "does not combine with {cause}, since fire could then follow the walker through a broken wall and catch up"
            );
            Err(Error::in_option("breaks", complaint))
        }
        None => Ok(()),
    }
}
