//! The cost with one break at most, from a field at each end.

use crate::memory::zeroed;
use crate::query::distance::StepField;
use crate::query::options::Settings;
use crate::query::search::{RouteSearch, Solution};
use crate::{Grid, Result, UNREACHED};

/// Counts in steps. The goals are open cells.
pub(super) fn cost(search: &RouteSearch, grid: &Grid, settings: &Settings) -> Result<Solution> {
    let breaks = search.budget.breaks;
    debug_assert!(breaks <= 1 && search.budget.jumps == 0);
    let to_goal = StepField::new(grid, settings, search.goals)?;
    let mut cost = to_goal.get(search.start);
    if breaks == 1 {
        let from_start = StepField::new(grid, settings, &[search.start])?;
        let steps = steps_through_a_wall(grid, &from_start, &to_goal)?;
        cost = cost.min(steps + search.budget.break_cost);
    }
    let mut found = Solution::default();
    let cost = cost.is_finite().then_some((breaks, cost));
    found.costs.extend(cost);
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
