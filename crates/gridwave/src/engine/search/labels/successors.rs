//! The labels that follow from one: by a move, a turn or a wait.

use std::ops::ControlFlow;

use super::lists::{Label, Pass, Spent};
use super::{Entry, Frontier, LabelSearch, StateSpace, Walker};
use crate::engine::state::State;
use crate::engine::tiles::Attempt;
use crate::graph::{BudgetMove, Move, MoveKind, Offset3};
use crate::{Cell, Result};

impl Pass<'_> {
    pub(super) fn start(
        &mut self,
        start: (Cell, f64),
        frontier: &mut Frontier<Entry>,
    ) -> Result<()> {
        let label = Label::new(0, start.0, start.1, [0; 2]);
        let Walker::Stateful(space) = self.search.walker else {
            self.offer(label, frontier);
            return Ok(());
        };
        let (rules, (cell, cost)) = (space.rules, start);
        let mut state = rules.on_reaching(cell, State::FIRST);
        if let Some(timetable) = &rules.timetable {
            let open = timetable.opening(cell, cost);
            if open.start >= open.end || !timetable.lasts(open.start, cost) {
                return Ok(());
            }
            state.until = open.end;
        }
        let headings = rules.headings.as_ref();
        let first = headings.and_then(|all| all.ends[usize::from(rules.is_backward)]);
        for heading in 0..headings.map_or(1, |headings| headings.all.len() as u8) {
            if first.is_none_or(|first| first == heading) && self.fits(cell, heading)? {
                self.offer_with_state(space, (label, State { heading, ..state }), true, frontier)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        node: Entry,
        frontier: &mut Frontier<Entry>,
    ) -> ControlFlow<()> {
        let (number, search) = (node.item as u32, self.search);
        let label = self.labels[number as usize];
        let state = *self.states.get(number as usize).unwrap_or(&State::FIRST);
        if !self.goals.is_empty() {
            if self.is_done(node.key()) {
                return ControlFlow::Break(());
            } else if self.is_hopeless(&label, self.least_through(&label, &state)) {
                return ControlFlow::Continue(());
            }
        }
        let cell = label.cell();
        let is_goal = match search.walker {
            Walker::Plain(goals) => goals.is_goal(search.graph.terrain.layout.tile_cell(cell)),
            Walker::Stateful(StateSpace { rules, aim, .. }) => {
                aim.is_some_and(|aim| aim.is_goal(cell) && rules.may_end(&state, label.cost))
            }
        };
        if is_goal {
            self.least_cost = self.least_cost.min(label.cost);
            self.goals.push(number);
        } else if let Walker::Stateful(space) = search.walker {
            if (space.is_last)
                .is_some_and(|is_last| space.rules.may_end(&state, label.cost) && is_last(cell))
            {
                return ControlFlow::Break(());
            }
            if let Err(halt) = self.expand_state(space, number, frontier) {
                self.halt = Some(halt);
                return ControlFlow::Break(());
            }
        } else {
            search.for_moves(cell, label.spent, self.masks, None, |step, spent| {
                let parent = 2 * number + u32::from(step.kind == MoveKind::Link);
                let cost = search.graph.after(label.cost, &step);
                self.offer(Label::new(parent, step.to, cost, spent), frontier);
            });
        }
        ControlFlow::Continue(())
    }

    #[inline(never)]
    fn expand_state(
        &mut self,
        space: &StateSpace,
        number: u32,
        frontier: &mut Frontier<Entry>,
    ) -> Attempt<()> {
        let (label, state) = (self.labels[number as usize], self.states[number as usize]);
        let (rules, cell) = (space.rules, label.cell());
        let on_the_spot = |cost| Label::new(2 * number, cell, cost, label.spent);
        let lasts =
            |time| (rules.timetable.as_ref()).is_none_or(|own| own.lasts(time, state.until));
        for (heading, price) in rules
            .headings
            .iter()
            .flat_map(|all| all.beside(state.heading))
        {
            if lasts(label.cost + price) && self.fits(cell, heading)? {
                let turned = (on_the_spot(label.cost + price), State { heading, ..state });
                self.offer_with_state(space, turned, true, frontier)?;
            }
        }

        let legs = space.legs.filter(|_| !rules.is_door(cell));
        if let Some(legs) = legs.filter(|_| self.begins_leg(space, number)) {
            for &(to, price) in legs(cell)?.iter() {
                let next = Label::new(2 * number, to, label.cost + price, label.spent);
                self.offer_with_state(space, (next, rules.on_reaching(to, state)), true, frontier)?;
            }
        }

        // The earliest time at which a move could set off for a later safe interval than the one that it is offered.
        let mut wake = f64::INFINITY;
        let mut moves = std::mem::take(&mut self.moves);
        self.search
            .list_moves(space, (&label, &state), self.masks, &mut moves)?;
        for &(step, spent, mut cost) in &moves {
            let is_leg = legs.is_some() && !rules.is_door(step.to);
            let Some(mut next) = rules.after_move(cell, step.to, state) else {
                continue;
            };
            if is_leg || !self.fits(step.to, state.heading)? {
                continue;
            }
            if let Some(timetable) = &rules.timetable {
                let (open, length) = (timetable.opening(step.to, cost), cost - label.cost);
                if !lasts(open.start) {
                    continue;
                }
                if lasts(open.end) {
                    let later = timetable.opening(step.to, open.end).start;
                    if lasts(later) {
                        // Waking a little early lets the move end just as its cell opens, however the sum rounds.
                        wake = wake.min(later * (1.0 - 1e-14) - length);
                    }
                }
                let burns = || self.past_fire(cell, open.start - length) == f64::INFINITY;
                if open.start >= open.end
                    || timetable.swaps([cell, step.to], open.start, state.until)
                    || (open.start > cost && burns())
                {
                    continue;
                }
                (cost, next.until) = (open.start, open.end);
            }
            let parent = 2 * number + u32::from(step.kind == MoveKind::Link);
            let moved = (Label::new(parent, step.to, cost, spent), next);
            self.offer_with_state(space, moved, true, frontier)?;
        }
        self.moves = moves;
        if wake < f64::INFINITY {
            let wake = wake.max(label.cost.next_up());
            self.offer_with_state(space, (on_the_spot(wake), state), false, frontier)?;
        }
        Ok(())
    }

    /// Whether a label needs legs of its own. If it came by a leg and gained nothing, those of its parent are as good.
    fn begins_leg(&self, space: &StateSpace, number: u32) -> bool {
        let parent = self.labels[number as usize].parent as usize / 2;
        self.states[parent] != self.states[number as usize]
            || (parent != 0 && space.rules.is_door(self.labels[parent].cell()))
    }

    #[inline]
    pub(super) fn fits(&mut self, cell: Cell, heading: u8) -> Result<bool> {
        (self.poses.as_mut()).map_or(Ok(true), |poses| poses.fits(cell, heading))
    }
}

/// A move, with what the walker has spent after it, and its cost then.
pub(super) type Listed = (Move, Spent, f64);

impl LabelSearch<'_> {
    /// Calls `visit` with each move from a cell, and what has been spent after it. Walks and breaks must lead `ahead`,
    /// if that is given.
    #[inline(always)]
    fn for_moves(
        &self,
        cell: Cell,
        spent: Spent,
        masks: Spent,
        ahead: Option<Offset3>,
        mut visit: impl FnMut(Move, Spent),
    ) {
        let graph = &self.graph;
        let mut visit = |step: Move, spent| {
            let is_free = matches!(step.kind, MoveKind::Jump | MoveKind::Link);
            if is_free || ahead.is_none_or(|ahead| ahead == step.offset) {
                visit(step, spent);
            }
        };
        match ahead.filter(|_| graph.metric.is_weighted) {
            // Weighing the other walks would take most of the time.
            Some(ahead) => (graph.weighted_successor(cell, ahead).into_iter())
                .chain(graph.links_at(cell, true))
                .for_each(|step| visit(step, spent)),
            None => graph.for_successors(cell, |step| visit(step, spent)),
        }
        for (kind, (spend, most)) in self.budget.moves().into_iter().enumerate() {
            if masks[kind] == 0 || u64::from(spent[kind]) < most {
                let mut more = spent;
                more[kind] += 1;
                graph.for_budget_successors(spend, cell, |step| visit(step, more));
            }
        }
    }

    /// The moves of a walker with a state, before its keys, footprint and schedule have had their say.
    pub(super) fn list_moves(
        &self,
        space: &StateSpace,
        (label, state): (&Label, &State),
        mut masks: Spent,
        moves: &mut Vec<Listed>,
    ) -> Result<()> {
        let (graph, cell, is_backward) = (&self.graph, label.cell(), space.rules.is_backward);
        let (terrain, budget, mut listed) = (graph.terrain, self.budget, Ok(()));
        let headings = space.rules.headings.as_ref();
        let ahead = headings.map(|all| all.walk(state.heading, is_backward, &terrain.layout, cell));
        moves.clear();
        let mut list = |item: Listed| {
            if let Err(error) = crate::memory::push(moves, item) {
                listed = Err(error);
            }
        };
        let has_left =
            |kind: usize| masks[kind] == 0 || u64::from(label.spent[kind]) < budget.counts()[kind];
        // A jump may leave a broken wall but not land in one, so it is the one move that differs from its reverse.
        let mut forward_only = *self;
        if is_backward {
            let forward = graph.with_metric(graph.metric.reversed());
            let jumps = forward.budget_predecessors(BudgetMove::Jump, cell, |_| true);
            for mut step in jumps.take_while(|_| has_left(1)) {
                let breaks = terrain.is_wall(step.from);
                let is_breakable =
                    || terrain.layout.contains(step.from) && !terrain.is_solid(step.from);
                if !breaks || (has_left(0) && is_breakable()) {
                    let extra = if breaks { budget.break_cost } else { 0.0 };
                    let cost = forward.after(label.cost, &step) + extra;
                    (step.from, step.to) = (step.to, step.from);
                    list((
                        step,
                        [label.spent[0] + u32::from(breaks), label.spent[1] + 1],
                        cost,
                    ));
                }
            }
            (forward_only.budget.jumps, masks[1]) = (0, u32::MAX);
        }
        forward_only.for_moves(cell, label.spent, masks, ahead, |step, spent| {
            let toll = space.rules.door_toll(graph, &step);
            if toll < f64::INFINITY {
                list((step, spent, graph.after(label.cost, &step) + toll));
            }
        });
        listed
    }
}
