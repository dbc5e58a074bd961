//! The cheapest route from a start to any goal: one layer of the wave for each unit of budget.

use super::enclosure::Enclosure;
use super::path::Path;
use super::taut::{cost_of_legs, pulled_taut};
use super::tracer::{Settled, Tracer};
use crate::engine::kernel::Block;
use crate::engine::scalar::{Cones, JumpPoints};
use crate::engine::tiles::{Attempt, Goals, Halt, Heuristic, Rule, TileLane};
use crate::engine::{LayerSeeds, Wave};
use crate::graph::{BudgetMove, Graph, SIDE, TileCell};
use crate::memory::push;
use crate::workers::Workers;
use crate::{Cell, TOLERANCE};

/// Up to this budget, solving the layers in full is quicker than trying again under a low ceiling.
pub(super) const FEW_LAYERS: u64 = 24;

/// For each tile that they touch, layers may do this much work before the budget is put to the test.
/// It is about a quarter of what the search without a budget takes.
const LAYER_WORK_PER_TILE: u64 = 4000;

/// Into how many spans a replay cuts its layers, at least.
const LEAST_PARTS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Want {
    Cost,
    Route,
    /// The cost at every budget, not only at the best.
    Tradeoff,
}

pub(super) struct RouteSearch<'a> {
    pub start: Cell,
    pub goals: &'a [Cell],
    pub spend: BudgetMove,
    pub budget: u64,
    pub want: Want,
    /// Whether to explore every equally cheap route, so that the one traced does not depend on the lane type.
    pub keep_ties: bool,
}

#[derive(Default)]
pub(super) struct Found {
    /// The budgets at which the cost falls. Only the last is sure, unless the trade-off was wanted.
    pub costs: Vec<(u64, f64)>,
    /// This runs from the start to the goal. It is empty unless a route was wanted and found.
    pub path: Path,
}

impl Found {
    pub fn cost(&self) -> Option<f64> {
        self.costs.last().map(|&(_, cost)| cost)
    }
}

/// Until a layer reaches the goal, only this bounds the search. Without it, a goal that is close
/// but walled in would flood the map, and a large budget would solve each poor layer in full.
struct Ceiling {
    /// The least that a route can cost.
    floor: f64,
    room: f64,
    /// So much room that it prunes little on the way to the goal.
    generous: f64,
}

impl Ceiling {
    fn height(&self) -> f64 {
        (self.floor + self.room).next_up()
    }

    fn raise(&mut self, least_pruned: f64, covered_much: bool) {
        self.room = 4.0
            * self
                .room
                .max(least_pruned - self.floor)
                .max(self.floor * TOLERANCE);
        if covered_much && self.room > self.generous {
            self.room = f64::INFINITY;
        }
    }
}

impl RouteSearch<'_> {
    pub fn run<T: TileLane>(&self, rule: Rule<T>, workers: &Workers) -> Attempt<Found> {
        let graph = rule.graph;
        let goals = Goals::new(graph.terrain.layout, self.start, self.goals, workers)?;
        let heuristic = self.heuristic(&graph, &goals);
        let ceiling = self.first_ceiling(&graph, heuristic, &goals);
        match self.run_under(ceiling, rule.toward(heuristic), workers) {
            Err(Halt::NoRoute) => Ok(Found::default()),
            result => result,
        }
    }

    /// Raises the ceiling until the answer is sure.
    fn run_under<T: TileLane>(
        &self,
        mut ceiling: Ceiling,
        rule: Rule<T>,
        workers: &Workers,
    ) -> Attempt<Found> {
        let (graph, layout) = (rule.graph, rule.graph.terrain.layout);
        let mut may_be_sealed =
            self.budget > FEW_LAYERS && self.breaks_walls() && !graph.terrain.solid.is_empty();
        // Long detours in poor layers must not end the use of integer lanes.
        let room = match self.want {
            Want::Tradeoff => f64::INFINITY,
            _ => T::ROOM.into(),
        };
        let mut may_not_bind = self.budget > FEW_LAYERS && self.want != Want::Tradeoff;
        let enclosure = self.enclosure(graph, workers);
        loop {
            let mut wave = Wave::new(rule, workers)?;
            wave.watch = Some(&enclosure);
            wave.set_end(ceiling.height().min(room));
            let Some((mut found, goal)) = self.climb(&mut wave, may_not_bind)? else {
                drop(wave);
                if let Some(found) = self.run_unbudgeted(rule, workers)? {
                    return Ok(found);
                }
                may_not_bind = false;
                continue;
            };
            let least_pruned = wave.values.state().bound.least_pruned;
            let covered_much = 8 * wave.values.state().touched.len() > layout.tiles();
            match goal.zip(found.costs.last().copied()) {
                // A thriftier route of the same cost may have been just over the ceiling.
                Some((_, (_, cost))) if cost * (1.0 + 2.0 * TOLERANCE) >= ceiling.height() => {
                    ceiling.raise(cost, false)
                }
                Some((goal, best)) if self.want == Want::Route => {
                    found.path = self.trace(&mut wave, layout.cell(goal), best)?;
                    return Ok(found);
                }
                None if least_pruned < f64::INFINITY => {
                    if ceiling.height() >= room {
                        return Err(Halt::Outgrown);
                    }
                    let check = covered_much && std::mem::take(&mut may_be_sealed);
                    if check && self.is_sealed::<T>(&graph, workers)? {
                        return Ok(found);
                    }
                    ceiling.raise(least_pruned, covered_much);
                }
                _ => return Ok(found),
            }
        }
    }

    fn breaks_walls(&self) -> bool {
        self.budget > 0 && self.spend != BudgetMove::Jump
    }

    fn heuristic<'g>(&self, graph: &Graph, goals: &'g Goals) -> Heuristic<'g> {
        match (self.budget, self.spend) {
            (0, _) => Heuristic::around_cheap_cells(graph, goals, f64::INFINITY),
            (_, BudgetMove::Break { .. }) => Heuristic::around_cheap_cells(graph, goals, 1.0),
            (_, BudgetMove::Jump) => Heuristic::new(
                graph,
                goals,
                graph.costs().map_or(1.0, |costs| costs.least.overall),
            ),
        }
    }

    /// Watches for goals that are shut in, where nothing but walls can stop the walker.
    fn enclosure<'e>(
        &'e self,
        graph: Graph<'e>,
        workers: &'e Workers,
    ) -> impl Fn(u64) -> Attempt<u64> {
        let enclosure = Enclosure {
            graph,
            start: self.start,
            goals: self.goals,
            workers,
        };
        move |work| {
            if self.budget == 0 {
                enclosure.look(work)
            } else {
                Ok(u64::MAX)
            }
        }
    }

    /// For one goal, and no budget.
    pub fn run_by_jump_points(&self, graph: Graph, workers: &Workers) -> Attempt<Found> {
        let search = JumpPoints {
            graph,
            start: self.start,
            goal: self.goals[0],
            wants_cells: self.want == Want::Route,
            watch: &self.enclosure(graph, workers),
            may_give_up: workers.tuning.jump_points.is_none(),
        };
        let mut found = Found::default();
        match search.run(workers) {
            Ok((cost, cells)) => (found.costs, found.path.cells) = (vec![(0, cost)], cells),
            Err(Halt::NoRoute) => {}
            Err(halt) => return Err(halt),
        }
        Ok(found)
    }

    /// For one goal at any angle.
    pub fn run_by_cones(&self, graph: Graph, workers: &Workers) -> Attempt<Found> {
        let search = Cones {
            graph,
            start: self.start,
            goal: self.goals[0],
            watch: &self.enclosure(graph, workers),
        };
        let mut found = Found::default();
        match search.run(workers) {
            Ok(bends) => {
                (found.costs, found.path.cells) =
                    (vec![(0, cost_of_legs(&graph, 0.0, &bends))], bends);
            }
            Err(Halt::NoRoute) => {}
            Err(halt) => return Err(halt),
        }
        Ok(found)
    }

    /// For any map at any angle. The cost is that of the route once it is taut, so one is always traced.
    pub fn run_and_pull_taut(&self, graph: Graph, workers: &Workers) -> Attempt<Found> {
        let want = Want::Route;
        let mut found = Self { want, ..*self }.run(Rule::<f64>::new(graph), workers)?;
        if let [(_, cost)] = &mut found.costs[..] {
            (found.path, *cost) = pulled_taut(&graph, &found.path)?;
        }
        Ok(found)
    }

    /// Whether solid walls alone cut the goals off, so that no number of breaks can help.
    fn is_sealed<T: TileLane>(&self, graph: &Graph, workers: &Workers) -> Attempt<bool> {
        let solid = graph.terrain.only_solid()?;
        // Integer lanes have a queue that suits the size of their own counts.
        let metric = if T::IS_INTEGER {
            graph.metric
        } else {
            graph.metric.in_steps_of(1.0)
        };
        let rule = Rule::<T>::new(Graph::new(&solid, metric));
        let (budget, want) = (0, Want::Cost);
        let walk = Self {
            budget,
            want,
            ..*self
        };
        Ok(walk.run(rule, workers)?.cost().is_none())
    }

    fn first_ceiling(&self, graph: &Graph, mut heuristic: Heuristic, goals: &Goals) -> Ceiling {
        if self.spend == BudgetMove::Jump {
            heuristic.allow_jumps(self.budget);
        }
        let tile = SIDE as f64 * graph.metric.diagonal.length();
        let length = Heuristic::new(graph, goals, 1.0).estimate(self.start, 1);
        let cost = graph.terrain.cost(self.start);
        let generous = (length + 2.0 * tile) * cost;
        let room = match self.budget {
            _ if self.want == Want::Tradeoff => f64::INFINITY,
            0 => f64::INFINITY,
            1..=FEW_LAYERS => generous,
            _ => tile * cost,
        };
        let floor = heuristic.estimate(self.start, 1);
        Ceiling {
            floor,
            room,
            generous,
        }
    }

    pub(super) fn set_budget_left<T: TileLane>(&self, wave: &mut Wave<T>, left: u64) {
        if let (BudgetMove::Jump, Some(heuristic)) = (self.spend, &mut wave.rule.heuristic) {
            heuristic.allow_jumps(left);
        }
    }

    /// Solves layer after layer while a cheaper route is possible. Returns the costs, and the best goal.
    /// If the budget `may_not_bind`, it gives up with `None` once the layers prove dear.
    fn climb<T: TileLane>(
        &self,
        wave: &mut Wave<T>,
        may_not_bind: bool,
    ) -> Attempt<Option<(Found, Option<TileCell>)>> {
        let (mut found, mut goal, mut seeds) = (Found::default(), None, LayerSeeds::default());
        let leeway = if self.keep_ties {
            TOLERANCE / 10.0
        } else {
            0.0
        };
        wave.values.state_mut().bound.leeway = Some(leeway);
        self.set_budget_left(wave, self.budget);
        let least_possible = wave.rule.cost_left(self.start, 1);
        wave.seed(self.start, 0.0);
        let mut history_full_at = None;
        for layer in 0..=self.budget {
            (wave.workers).begin_stage(stage(layer, self.budget), stage(layer + 1, self.budget));
            if layer > 0 && self.want == Want::Route {
                let layers = &mut wave.values.state_mut().layers;
                if layers.bytes() >= wave.workers.tuning.history_bytes {
                    history_full_at.get_or_insert(layer);
                }
                // Once the history is full, spans double in length, so their number grows slowly.
                let span_length = history_full_at.map_or(0, |full| (layer - full).div_ceil(2));
                layers.remember(layer, span_length)?;
            }
            self.set_budget_left(wave, self.budget - layer);
            if layer > 0 && !wave.spend(self.spend, &mut seeds)? {
                break;
            }
            wave.settle()?;
            if may_not_bind && layers_prove_dear(wave) {
                return Ok(None);
            }
            if let Some((cost, best)) = wave.values.state_mut().bound.best.take() {
                push(&mut found.costs, (layer, cost))?;
                goal = Some(best);
                // More budget must buy more than rounding.
                let end = cost * (1.0 - TOLERANCE);
                wave.set_end(end);
                if end <= least_possible {
                    break;
                }
            }
        }
        Ok(Some((found, goal)))
    }

    /// Walks back from the goal, undoing the layers. Spans of several are replayed in shorter ones.
    fn trace<T: TileLane>(
        &self,
        wave: &mut Wave<T>,
        goal: Cell,
        (spent, cost): (u64, f64),
    ) -> Attempt<Path> {
        let (mut tracer, mut seeds) = (Tracer::new(goal, wave.workers), LayerSeeds::default());
        let [from, to] = [self.start, goal].map(|cell| wave.values.layout.position(cell));
        tracer.expect(2 * from[1].abs_diff(to[1]).max(from[2].abs_diff(to[2])))?;
        wave.values.state_mut().bound.leeway = None;
        wave.set_end((cost * (1.0 + TOLERANCE)).next_up());
        while let Some(span) = wave.values.state().layers.spans.last() {
            let (first, layers) = (span.first, span.layers);
            if first > spent {
                wave.values.undo();
            } else if layers == 1 {
                tracer.walk(&settled(wave), self.start)?;
                wave.values.undo();
                tracer.drop_a_layer(&settled(wave), self.spend)?;
            } else {
                wave.values.undo();
                let layers = layers.min(spent + 1 - first);
                let span_length = layers.div_ceil(affordable_spans(wave).max(LEAST_PARTS));
                for layer in first..first + layers {
                    let span_length = if layer == first { 0 } else { span_length };
                    (wave.values.state_mut().layers).remember(layer, span_length)?;
                    self.set_budget_left(wave, spent - layer);
                    wave.spend(self.spend, &mut seeds)?;
                    wave.settle()?;
                }
            }
        }
        tracer.walk(&settled(wave), self.start)?;
        // Where rounding has spoiled a descent at any angle, one free move gets past that.
        while tracer.here() != self.start {
            let level = settled(wave).on_level_ground();
            if tracer.step_down(&level)?.is_none() {
                tracer.walk(&level, self.start)?;
                break;
            }
            tracer.walk(&settled(wave), self.start)?;
        }
        assert_eq!(
            tracer.here(),
            self.start,
            "every reached cell has a predecessor"
        );
        Ok(tracer.finish().reversed())
    }
}

fn settled<'a, T: TileLane>(wave: &'a Wave<T>) -> Settled<'a, impl Fn(Cell) -> f64> {
    Settled {
        graph: Graph::new(
            wave.rule.graph.terrain,
            wave.rule.graph.metric.for_descent(),
        ),
        value: |cell| wave.values.get(cell),
    }
}

fn layers_prove_dear<T: TileLane>(wave: &Wave<T>) -> bool {
    let (state, forced) = (wave.values.state(), wave.workers.tuning.unbudgeted_at);
    state.layers.work >= forced.unwrap_or(LAYER_WORK_PER_TILE * (state.touched.len() as u64 + 8))
}

fn affordable_spans<T: TileLane>(wave: &Wave<T>) -> u64 {
    let layer_bytes = wave.values.state().touched.len() * size_of::<Block<T>>();
    (wave.workers.tuning.history_bytes / layer_bytes) as u64
}

/// The share of the work that lies before a layer. A huge budget is never used up, so it counts less.
pub(super) fn stage(layer: u64, budget: u64) -> f64 {
    layer as f64 / (budget as f64 + 1.0).min(layer as f64 + 64.0)
}
