//! The cost with one break at most, from a field at each end.

use crate::distance::Steps;
use crate::memory::zeroed;
use crate::settings::Settings;
use crate::{Cell, Grid, Result, UNREACHED};

/// In steps, or +∞. The goals are open cells. `break_cost` is `None` if there is no break to spend.
pub(super) fn cost_from_fields(
    grid: &Grid,
    settings: &Settings,
    start: Cell,
    goals: &[Cell],
    break_cost: Option<f64>,
) -> Result<f64> {
    let to_goal = Steps::new(grid, settings, goals)?;
    let Some(break_cost) = break_cost else {
        return Ok(to_goal.get(start));
    };
    let from_start = Steps::new(grid, settings, &[start])?;
    let (mut before, mut after) = (zeroed(grid.cols())?, zeroed(grid.cols())?);
    let mut fewest = UNREACHED;
    for row in 0..grid.rows() {
        from_start.least_beside(row, &mut before);
        to_goal.least_beside(row, &mut after);
        // An open cell can stand in for a wall: the way through it is never cheaper than walking.
        for (col, (before, &after)) in before.iter().zip(&after).enumerate() {
            if before.saturating_add(after) < fewest && !grid.is_solid((row, col)) {
                fewest = before + after;
            }
        }
    }
    let through_a_wall = if fewest == UNREACHED {
        f64::INFINITY
    } else {
        f64::from(fewest) + 2.0 + break_cost
    };
    Ok(to_goal.get(start).min(through_a_wall))
}
