//! Routes with a state, with waypoints, or that must end within a limit.

use super::{Goals, RouteProblem};
use crate::engine::trace::Path;
use crate::graph::{Bits, Graph, MoveKind};
use crate::hashing::{Table, slot};
use crate::memory::{collect, push};
use crate::plan::Units;
use crate::query::search::{Answer, RouteSearch, Solution};
use crate::query::state::{StateProblem, StateSearch};
use crate::workers::Workers;
use crate::{Cell, Grid, Result};

impl RouteProblem<'_> {
    /// The state of a walker that needs the label search.
    pub(super) fn labelled(&self) -> Option<&StateProblem> {
        let has_budget = self.budget.counts() != [0; 2];
        let state = self.state.as_deref();
        state.filter(|state| state.needs_labels() || (has_budget && !state.rules.via.is_empty()))
    }

    pub(super) fn state_search<'s>(
        &'s self,
        state: &'s StateProblem,
        walkable: &'s Grid,
        workers: &'s Workers,
    ) -> Result<StateSearch<'s>> {
        let metric = self.settings.metric(self.options.features())?;
        Ok(StateSearch {
            walkable,
            units: self.units,
            plain: Units::choose(metric, &walkable.terrain().links, std::iter::empty()),
            rules: &state.rules,
            budget: self.budget,
            limit: self.limit,
            past_fire: None,
            workers,
        })
    }

    /// With no other state, the legs between cells to pass in order are plain routes. The cost is in counts.
    pub(super) fn search_in_legs(
        &self,
        graph: Graph,
        via: &[Cell],
        (start, goals): (Cell, Goals),
        workers: &Workers,
    ) -> Result<Solution> {
        let (mut path, mut cost) = (Path::walk(vec![start]), 0.0);
        for ends in via.chunks(1).chain(goals) {
            let leg = RouteSearch {
                limit: self.limit,
                ..RouteSearch::leg(path.cells[path.cells.len() - 1], ends)
            };
            let found = leg.run(graph, self.units.whole, workers)?;
            let Some(more) = found.cost() else {
                return Ok(Solution::default());
            };
            cost += more;
            path.join(&found.path)?;
        }
        let costs = vec![(0, cost)];
        Ok(Solution { costs, path })
    }

    /// Every cell in which the walker can end within its limit, by tile.
    pub(super) fn flood_with_state(
        &self,
        state: &StateProblem,
        start: Cell,
        workers: &Workers,
    ) -> Result<Vec<(usize, Bits)>> {
        let walkable = self.walkable.between(&[start], &[])?;
        let search = self.state_search(state, &walkable, workers)?;
        let (layout, mut tiles) = (
            self.walkable.terrain().layout,
            Table::<usize, Bits>::default(),
        );
        search.field_by_labels(&[(start, 0.0)], &mut |cell, _| {
            let at = layout.tile_cell(cell);
            slot(&mut tiles, at.tile)?[at.row] |= 1 << at.col;
            Ok(())
        })?;
        collect(tiles)
    }
}

/// The costs are in counts.
pub(super) fn search(
    mut search: StateSearch,
    start: Cell,
    goals: Goals,
    want: Answer,
) -> Result<Solution> {
    let mut found = Solution::default();
    // Each route spends the least that its cost allows, so one unit less gives the next step of a trade-off.
    while let Some((path, cost)) = search.route(start, goals)? {
        let spent = path
            .kinds
            .iter()
            .filter(|kind| kind.1 != MoveKind::Link)
            .count() as u64;
        push(&mut found.costs, (spent, cost))?;
        found.path = path;
        if want != Answer::Tradeoff || spent == 0 {
            break;
        }
        search.budget.breaks = search.budget.breaks.min(spent - 1);
        search.budget.jumps = search.budget.jumps.min(spent - 1);
    }
    found.costs.reverse();
    Ok(found)
}
