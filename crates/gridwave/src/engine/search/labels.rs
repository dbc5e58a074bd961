//! A* over a cell and a state. A *label* is one way to reach a cell, and a cell keeps each label that no
//! other one there beats. The state is what the way has spent of each budget.
//!
//! A large budget that does not bind would take a wave through many levels for nothing. This search treats
//! it as unlimited, and checks afterwards that the route is within it.

use std::ops::ControlFlow;

use super::frontier::with_heap;
use super::{Entry, Frontier, Space};
use crate::engine::heuristic::Heuristic;
use crate::engine::tiles::{Attempt, Halt, Keyed};
use crate::engine::trace::Path;
use crate::graph::{Budget, Graph, Move, MoveKind, SIDE, TileCell};
use crate::memory::{reserve, zeroed};
use crate::workers::Workers;
use crate::{Cell, Result, TOLERANCE};

/// Routes whose costs differ by this share are equally cheap, and the one that spends less wins.
const TIE: f64 = TOLERANCE / 10.0;

/// A label that spends less than a cheaper one is kept if it costs at most this share more. That is far
/// above [`TIE`], since the whole route may cost many times what the label does.
const KEPT_GAP: f64 = 1e-7;

/// Each unit spent raises a key by this share, so that of equal labels the one that spends least is
/// expanded first. It is above the heuristic's own lean toward the goal.
const SPENDING_LEAN: f64 = 4e-11;

/// So many comparisons take about as long as making a label, and count toward the same limit.
const COMPARISONS_PER_LABEL: u64 = 64;

/// The search halts as too slow once it has made so many labels, and two more for each cell of the map.
const SPARE_LABELS: u64 = 1 << 23;

/// The breaks and the jumps so far.
type State = [u32; 2];

#[derive(Clone, Copy)]
struct Label {
    /// This becomes +∞ once another label beats this one.
    cost: f64,
    spent: State,
    cell: [u32; 2],
    /// Twice the number of the label before this one, plus 1 if a link leads from there.
    parent: u32,
    /// The number of the next label in its list. Labels count from 1, and 0 ends the list.
    next: u32,
}

impl Label {
    #[inline(always)]
    fn cell(&self) -> Cell {
        (self.cell[0] as usize, self.cell[1] as usize)
    }

    #[inline(always)]
    fn total(&self) -> u32 {
        self.spent[0] + self.spent[1]
    }
}

pub(crate) struct LabelSearch<'a> {
    pub graph: Graph<'a>,
    pub start: Cell,
    pub budget: Budget,
    /// Which of the two budgets limit the search. The others count as unlimited.
    pub is_tracked: [bool; 2],
    pub heuristic: Heuristic<'a>,
    /// What a fire leaves of a cost that arrives in a cell: all of it, or +∞.
    pub past_fire: Option<&'a dyn Fn(TileCell, f64) -> f64>,
    pub workers: &'a Workers<'a>,
}

impl LabelSearch<'_> {
    /// The cheapest route with its cost. Of equal ones, it spends the least in all. The search halts as too slow
    /// if that route overspends a budget.
    pub fn route(&self) -> Attempt<Option<(Path, f64)>> {
        let mut least_gap = 0.0;
        loop {
            let mut pass = Pass::new(self, least_gap)?;
            with_heap(|heap| {
                let mut frontier = Frontier::new(heap);
                pass.offer(0, self.start, 0.0, [0; 2], &mut frontier);
                frontier.finish(|entry| entry);
                super::run(self, &mut pass, heap, 0, self.workers)
            })?;
            // A route may end so dear that a label dropped near the start was a tie after all.
            let tie = TIE * pass.least_cost;
            if pass.goals.is_empty() || pass.least_gap_dropped > tie {
                return pass.route();
            }
            least_gap = 2.0 * tie;
        }
    }
}

struct Pass<'a> {
    search: &'a LabelSearch<'a>,
    heuristic: Heuristic<'a>,
    /// All ones for each part of the state that is tracked, and else 0.
    masks: State,
    labels: Vec<Label>,
    /// The number of the first label in each cell, by tile. Only the tiles that the search meets take memory.
    firsts: Vec<u32>,
    comparisons: u64,
    /// The labels that have reached a goal, and the least of their costs.
    goals: Vec<Label>,
    least_cost: f64,
    /// A label that spends less is kept if it costs at most this much more.
    least_gap: f64,
    /// How little more such a label has cost, and still been dropped.
    least_gap_dropped: f64,
}

impl<'a> Pass<'a> {
    fn new(search: &'a LabelSearch<'a>, least_gap: f64) -> Result<Self> {
        let mut heuristic = search.heuristic;
        if !search.is_tracked[1] {
            heuristic.allow_jumps(u64::MAX);
        }
        let unused = Label {
            cost: f64::INFINITY,
            spent: [0; 2],
            cell: [0; 2],
            parent: 0,
            next: 0,
        };
        let places = search.graph.terrain.layout.tiles() * SIDE * SIDE;
        Ok(Self {
            search,
            heuristic,
            masks: search
                .is_tracked
                .map(|is_tracked| u32::MAX * u32::from(is_tracked)),
            labels: vec![unused],
            firsts: zeroed(places)?,
            comparisons: 0,
            goals: Vec::new(),
            least_cost: f64::INFINITY,
            least_gap,
            least_gap_dropped: f64::INFINITY,
        })
    }

    /// Whether `one` makes `other`, which is in the same cell, needless.
    #[inline(always)]
    fn beats(&mut self, one: &Label, other: &Label) -> bool {
        self.comparisons += 1;
        let has_as_much_left =
            |kind: usize| one.spent[kind] & self.masks[kind] <= other.spent[kind];
        if one.cost > other.cost || !has_as_much_left(0) || !has_as_much_left(1) {
            return false;
        } else if one.total() <= other.total() {
            return true;
        }
        let gap = other.cost - one.cost;
        let is_clear = gap > KEPT_GAP * other.cost && gap > self.least_gap;
        if is_clear && gap < self.least_gap_dropped {
            self.least_gap_dropped = gap;
        }
        is_clear
    }

    /// Adds a label, unless the fire or another label rules it out.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn offer(
        &mut self,
        parent: u32,
        cell: Cell,
        cost: f64,
        spent: State,
        frontier: &mut Frontier<Entry>,
    ) {
        let at = self.search.graph.terrain.layout.tile_cell(cell);
        let list = (at.tile * SIDE + at.row) * SIDE + at.col;
        let (cell, first) = ([cell.0 as u32, cell.1 as u32], self.firsts[list]);
        let (label, mut number) = (
            Label {
                cost,
                spent,
                cell,
                parent,
                next: 0,
            },
            first,
        );
        while number != 0 {
            let other = self.labels[number as usize];
            if self.beats(&other, &label) {
                return;
            }
            number = other.next;
        }
        self.add(label, at, list, frontier);
    }

    #[inline(never)]
    fn add(&mut self, mut label: Label, at: TileCell, list: usize, frontier: &mut Frontier<Entry>) {
        let past_fire = (self.search.past_fire).map_or(label.cost, |rule| rule(at, label.cost));
        let least = self.least_through(&label);
        if past_fire == f64::INFINITY || self.is_hopeless(&label, least) {
            return;
        }
        // The labels that this one does not beat are linked again behind it.
        let mut number = self.firsts[list];
        while number != 0 {
            let other = self.labels[number as usize];
            match self.beats(&label, &other) {
                true => self.labels[number as usize].cost = f64::INFINITY,
                false => {
                    self.labels[number as usize].next = std::mem::replace(&mut label.next, number)
                }
            }
            number = other.next;
        }
        let (number, total) = (self.labels.len() as u32, f64::from(label.total()));
        self.firsts[list] = number;
        self.labels.push(label);
        // The last term orders the labels where all moves are free.
        let key = least + total * (least * SPENDING_LEAN + f64::MIN_POSITIVE);
        frontier.push(Keyed::new(key, number.into()), |entry| entry);
    }

    /// The least that a route by way of a label can cost.
    #[inline(always)]
    fn least_through(&mut self, label: &Label) -> f64 {
        let (heuristic, jumps) = (&mut self.heuristic, self.search.budget.jumps);
        if jumps > 0 && self.masks[1] != 0 {
            heuristic.allow_jumps(jumps - u64::from(label.spent[1]));
        }
        label.cost + heuristic.estimate(label.cell(), 1)
    }

    /// Whether a route that is already known leaves nothing to gain by a label.
    #[inline(always)]
    fn is_hopeless(&self, label: &Label, least: f64) -> bool {
        let is_as_good = |goal: &Label| goal.cost <= least && goal.total() <= label.total();
        least > self.least_cost * (1.0 + TIE) || self.goals.iter().any(is_as_good)
    }

    #[inline(always)]
    fn expand(&mut self, node: Entry, frontier: &mut Frontier<Entry>) {
        let (label, LabelSearch { graph, budget, .. }) =
            (self.labels[node.item as usize], self.search);
        let (cell, layout) = (label.cell(), &graph.terrain.layout);
        if !self.goals.is_empty() {
            let least = self.least_through(&label);
            if self.is_hopeless(&label, least) {
                return;
            }
        }
        if self.heuristic.is_goal(layout.tile_cell(cell)) {
            self.least_cost = self.least_cost.min(label.cost);
            self.goals.push(label);
            return;
        }
        let (parent, masks) = (2 * node.item as u32, self.masks);
        let mut offer = |step: Move, spent| {
            let parent = parent + u32::from(step.kind == MoveKind::Link);
            self.offer(
                parent,
                step.to,
                graph.after(label.cost, &step),
                spent,
                frontier,
            );
        };
        graph.for_successors(cell, |step| offer(step, label.spent));
        for (kind, (spend, most)) in budget.moves().into_iter().enumerate() {
            if masks[kind] == 0 || u64::from(label.spent[kind]) < most {
                let mut spent = label.spent;
                spent[kind] += 1;
                graph.for_budget_successors(spend, cell, |step| offer(step, spent));
            }
        }
    }

    /// The label in which the best route ends.
    fn best(&self) -> Option<Label> {
        let ties = (self.goals.iter()).filter(|goal| goal.cost <= self.least_cost * (1.0 + TIE));
        ties.min_by_key(|goal| (goal.total(), goal.cost.to_bits()))
            .copied()
    }

    fn route(&self) -> Attempt<Option<(Path, f64)>> {
        let Some(best) = self.best() else {
            return Ok(None);
        };
        let Budget { breaks, jumps, .. } = self.search.budget;
        if u64::from(best.spent[0]) > breaks || u64::from(best.spent[1]) > jumps {
            return Err(Halt::TooSlow);
        }
        let (mut path, mut label) = (Path::default(), best);
        path.push(label.cell(), MoveKind::Walk)?;
        while label.parent != 0 {
            let parent = self.labels[label.parent as usize / 2];
            let kind = match label.parent % 2 {
                1 => MoveKind::Link,
                _ if label.spent[0] > parent.spent[0] => MoveKind::Break,
                _ if label.spent[1] > parent.spent[1] => MoveKind::Jump,
                _ => MoveKind::Walk,
            };
            path.push(parent.cell(), kind)?;
            label = parent;
        }
        Ok(Some((path.reversed(), best.cost)))
    }
}

impl Space<Pass<'_>> for LabelSearch<'_> {
    type Node = Entry;

    fn graph(&self) -> &Graph<'_> {
        &self.graph
    }

    fn entry(&self, node: Entry) -> Entry {
        node
    }

    fn node(&self, pass: &Pass, entry: Entry) -> Option<Entry> {
        (pass.labels[entry.item as usize].cost < f64::INFINITY).then_some(entry)
    }

    fn expand(
        &self,
        pass: &mut Pass,
        node: Entry,
        frontier: &mut Frontier<Entry>,
    ) -> ControlFlow<()> {
        pass.expand(node, frontier);
        ControlFlow::Continue(())
    }

    fn prepare(&self, pass: &mut Pass, nodes: usize) -> Attempt<()> {
        let most = (SPARE_LABELS + 2 * self.graph.terrain.layout.cells() as u64).min(1 << 30);
        if pass.labels.len() as u64 + pass.comparisons / COMPARISONS_PER_LABEL > most {
            return Err(Halt::TooSlow);
        }
        Ok(reserve(&mut pass.labels, nodes)?)
    }
}
