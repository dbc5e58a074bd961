//! The cost with one break at most, from a field at each end.

use crate::graph::Budget;
use crate::memory::zeroed;
use crate::query::distance::StepField;
use crate::query::options::Settings;
use crate::query::search::{RouteSearch, Solution};
use crate::{Grid, Result, UNREACHED};

/// Counts in steps. The goals are open cells.
pub(super) fn cost(search: &RouteSearch, grid: &Grid, settings: &Settings) -> Result<Solution> {
    let Budget {
        breaks,
        jumps,
        break_cost,
    } = search.budget;
    debug_assert!(breaks <= 1 && jumps == 0);
    let (to_goal, mut found) = (
        StepField::new(grid, settings, search.goals)?,
        Solution::default(),
    );
    let mut cost = to_goal.get(search.start);
    if breaks == 1 {
        let from_start = StepField::new(grid, settings, &[search.start])?;
        cost = cost.min(steps_through_a_wall(grid, &from_start, &to_goal)? + break_cost);
    }
    found
        .costs
        .extend(cost.is_finite().then_some((breaks, cost)));
    Ok(found)
}

fn steps_through_a_wall(grid: &Grid, from_start: &StepField, to_goal: &StepField) -> Result<f64> {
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
    Ok(match fewest {
        UNREACHED => f64::INFINITY,
        _ => f64::from(fewest) + 2.0,
    })
}
