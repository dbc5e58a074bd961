//! A route or a field for a walker with a state, by each of the solvers that a plan can name.

use super::distances::Distances;
use crate::engine::search::{LabelSearch, STATE_BYTES, StateSpace, Walker};
use crate::engine::state::StateRules;
use crate::engine::tiles::{Attempt, Halt};
use crate::engine::trace::Path;
use crate::graph::{Budget, Graph, TileCell};
use crate::memory::collect;
use crate::plan::{Job, Plan, Solver, Units};
use crate::query::search::FEW_LEVELS;
use crate::workers::Workers;
use crate::{Cell, Error, ErrorKind, Grid, Result};

#[derive(Clone, Copy)]
pub(in crate::query) struct StateSearch<'a> {
    pub walkable: &'a Grid,
    /// What the search counts in, and what a walker without a state would.
    pub units: Units,
    pub plain: Units,
    pub rules: &'a StateRules,
    pub budget: Budget,
    /// The largest count that is reached.
    pub limit: f64,
    pub past_fire: Option<&'a dyn Fn(TileCell, f64) -> f64>,
    pub workers: &'a Workers<'a>,
}

impl<'a> StateSearch<'a> {
    pub(super) fn graph(&self) -> Graph<'a> {
        self.walkable.graph(self.units.metric)
    }

    pub fn plan(&self, is_route: bool) -> Plan {
        let rules = self.rules;
        let is_bare =
            self.budget.counts() == [0; 2] && rules.timetable.is_none() && self.past_fire.is_none();
        // The times along legs are worked out afterwards, from the map alone.
        let doors_add_tolls = self.walkable.terrain().fences.has_prices()
            && self.units.metric.stencil.has_diagonals();
        let job = Job::State {
            is_route,
            budget: self.budget,
            only_doors: is_bare && rules.doors != 0 && rules.headings.is_none() && !doors_add_tolls,
            only_turns: is_bare && rules.doors == 0 && self.waved_headings().is_some(),
        };
        Plan::new(job, &self.graph(), self.units.whole, &self.workers.tuning)
    }

    /// The cheapest route with its cost, in counts. Without `goals`, it ends at its last waypoint.
    pub fn route(&self, start: Cell, goals: Option<&[Cell]>) -> Result<Option<(Path, f64)>> {
        self.plan(true).run(|solver| match solver {
            Solver::Legs => self.route_by_legs(start, goals),
            _ => Ok(self.with_estimate(start, goals, true, |estimate| {
                let space = StateSpace {
                    aim: Some(estimate),
                    ..self.space()
                };
                self.by_labels(&space, &[(start, 0.0)], &mut |search| search.route())
            })?),
        })
    }

    /// Calls `reach` with each cell that the walker can end in, and a count. The least for each cell is its value.
    pub fn field_by_labels(
        &self,
        starts: &[(Cell, f64)],
        reach: &mut dyn FnMut(Cell, f64) -> Result<()>,
    ) -> Result<()> {
        // A walker may end in a wall that it has broken, but starts in none.
        let mut reach = |cell, count| match self.rules.is_backward && !self.walkable.is_open(cell) {
            true => Ok(()),
            false => reach(cell, count),
        };
        let space = StateSpace {
            states_per_key_set: self.states_per_key_set(starts)?,
            ..self.space()
        };
        self.by_labels(&space, starts, &mut |search| search.field(&mut reach))
    }

    /// A field with no limit has a state for each heading in each cell that is joined to its starts. Those cells are
    /// counted only if they could be too many.
    fn states_per_key_set(&self, starts: &[(Cell, f64)]) -> Result<u64> {
        let (rules, terrain) = (self.rules, self.walkable.terrain());
        let headings = rules
            .headings
            .as_ref()
            .map_or(1, |headings| headings.all.len()) as u64;
        let most =
            (headings * terrain.open_count as u64) << (rules.keys & rules.doors).count_ones();
        if self.limit < f64::INFINITY
            || most <= self.workers.tuning.table_bytes as u64 / STATE_BYTES
        {
            return Ok(0);
        }
        let graph = self.walkable.graph(self.units.metric.in_steps_of(1.0));
        let seeds = collect(starts.iter().map(|start| (start.0, 0.0)))?;
        let (flood, mut cells) = (
            Distances::new((graph, false), &seeds, f64::INFINITY, self.workers)?,
            0,
        );
        (self.workers).for_all(terrain.layout.all_cells(), |cell| {
            cells += u64::from(flood.get(cell).is_some());
            Ok(())
        })?;
        Ok(headings * cells)
    }

    pub(super) fn space(&self) -> StateSpace<'a> {
        StateSpace {
            rules: self.rules,
            aim: None,
            limit: self.limit,
            legs: None,
            most_bytes: self.workers.tuning.table_bytes,
            states_per_key_set: 0,
            is_last: None,
        }
    }

    pub(super) fn labels<'s>(
        &self,
        space: &'s StateSpace,
        starts: &'s [(Cell, f64)],
    ) -> LabelSearch<'s>
    where
        'a: 's,
    {
        LabelSearch {
            graph: self.graph(),
            starts,
            budget: self.budget,
            is_tracked: [true; 2],
            walker: Walker::Stateful(space),
            past_fire: self.past_fire,
            workers: self.workers,
        }
    }

    /// A large budget is first tried as unlimited.
    fn by_labels<R>(
        &self,
        space: &StateSpace,
        starts: &[(Cell, f64)],
        run: &mut dyn FnMut(&LabelSearch) -> Attempt<R>,
    ) -> Result<R> {
        let mut search = self.labels(space, starts);
        search.is_tracked = self.budget.counts().map(|most| most <= FEW_LEVELS);
        loop {
            match run(&search) {
                Ok(answer) => return Ok(answer),
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) if search.is_tracked == [true; 2] => return Err(self.too_many_states()),
                Err(_) => search.is_tracked = [true; 2],
            }
        }
    }

    /// Names the options that multiply the states.
    #[cold]
    pub(super) fn too_many_states(&self) -> Error {
        let (rules, mebibytes) = (self.rules, self.workers.tuning.table_bytes >> 20);
        let has_footprint = (rules.headings.as_ref()).map(|all| all.footprint.is_some());
        let options = [
            ("turn_cost", has_footprint == Some(false)),
            ("footprint", has_footprint == Some(true)),
            ("doors", rules.doors != 0),
            ("via", !rules.via.is_empty()),
            ("visit", !rules.visit.is_empty()),
            ("schedule", rules.timetable.is_some()),
            ("breaks", self.budget.breaks > 0),
            ("jumps", self.budget.jumps > 0),
        ];
        let message = format!(
            "the search has more states than fit in {mebibytes} MiB; use a smaller map or a lower "
        );
        let mut error = Error::new(ErrorKind::Option, message).naming("limit", "");
        for (at, (option, _)) in options.into_iter().filter(|option| option.1).enumerate() {
            let joint = if at == 0 { ", or ask less of " } else { " or " };
            error = error.then(joint).naming(option, "");
        }
        error
    }
}
