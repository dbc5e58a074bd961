//! A hazard that comes as the frames of a simulation.

use gridwave::Arrival;
use gridwave_formats::{Result, bail};

/// An arrival with no frames yet, from the one limit that the user must give.
pub fn arrival_past(above: Option<f64>, below: Option<f64>) -> Result<Arrival> {
    Ok(match (above, below) {
        (Some(limit), None) => Arrival::above(limit)?,
        (None, Some(limit)) => Arrival::below(limit)?,
        _ => bail!(
            Option,
            "frames need one limit: give `above`, as for a depth of water, or `below`, as for visibility"
        ),
    })
}

/// Checks that there are frames, and a time for each.
pub fn check_frames(frames: usize, times: usize) -> Result<()> {
    if frames == 0 {
        bail!(Option, "`frames` is empty; give at least one");
    } else if frames != times {
        bail!(
            Option,
            "`times` must have a time for each of the {frames} frames, but has {times}; time must be their first axis"
        );
    }
    Ok(())
}
