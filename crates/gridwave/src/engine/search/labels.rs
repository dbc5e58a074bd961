//! A* over a cell and a state. A *label* is one way to reach a cell, and a cell keeps each label that no
//! other one there beats. The state is what the way has spent of each budget.
//!
//! A budget that does not bind need not multiply the labels. So a pass first treats it as unlimited, and
//! only if the route then overspends it does the next pass *track* it.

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

/// A cell has at most so many lists of labels, and the map about so many.
const MOST_LISTS_IN_A_CELL: u64 = 32;
const MOST_LISTS: usize = 1 << 26;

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

/// The search halts as too slow once it has more labels than [`LabelSearch::most_labels`].
pub(crate) struct LabelSearch<'a> {
    pub graph: Graph<'a>,
    pub start: Cell,
    pub budget: Budget,
    /// `None` if there are no goals.
    pub heuristic: Option<Heuristic<'a>>,
    /// What a fire leaves of a cost that arrives in a cell: all of it, or +∞.
    pub past_fire: Option<&'a dyn Fn(TileCell, f64) -> f64>,
    pub workers: &'a Workers<'a>,
}

impl LabelSearch<'_> {
    pub fn most_labels(&self) -> usize {
        let for_cells = self.graph.terrain.layout.cells().saturating_mul(2);
        (self.workers.tuning.spare_labels.saturating_add(for_cells)).min(1 << 30)
    }

    /// The cheapest route within the budget, with its cost. Of equal ones, it spends the least in all.
    pub fn route(&self) -> Attempt<Option<(Path, f64)>> {
        let mut tracked = self.small_budgets();
        loop {
            let pass = self.pass(tracked)?;
            if !self.track_overspent(&mut tracked, pass.best().as_slice()) {
                return Ok(pass.route()?);
            }
        }
    }

    /// The same from one pass that tracks nothing. It halts as too slow if the budget binds.
    pub fn route_if_budget_is_ample(&self) -> Attempt<Option<(Path, f64)>> {
        let mut tracked = self.budget.counts().map(|most| most == 0);
        let pass = self.pass(tracked)?;
        match self.track_overspent(&mut tracked, pass.best().as_slice()) {
            true => Err(Halt::TooSlow),
            false => Ok(pass.route()?),
        }
    }

    /// The cells that can be reached within the budget. Some come more than once.
    pub fn reachable(&self) -> Attempt<impl Iterator<Item = Cell> + use<>> {
        let mut tracked = self.small_budgets();
        loop {
            let mut labels = self.pass(tracked)?.labels;
            labels.retain(|label| label.cost < f64::INFINITY);
            if !self.track_overspent(&mut tracked, &labels) {
                return Ok(labels.into_iter().map(|label| label.cell()));
            }
        }
    }

    /// A small budget nearly always binds, so a pass without it would be wasted.
    fn small_budgets(&self) -> [bool; 2] {
        (self.budget.counts()).map(|most| most <= self.workers.tuning.small_budget)
    }

    /// Marks each budget that one of the labels overspends. Returns whether there is any.
    fn track_overspent(&self, tracked: &mut [bool; 2], labels: &[Label]) -> bool {
        let before = *tracked;
        for (kind, most) in self.budget.counts().into_iter().enumerate() {
            tracked[kind] |= labels
                .iter()
                .any(|label| u64::from(label.spent[kind]) > most);
        }
        *tracked != before
    }

    fn pass(&self, tracked: [bool; 2]) -> Attempt<Pass<'_>> {
        let mut least_gap = 0.0;
        loop {
            let mut pass = Pass::new(self, tracked, least_gap)?;
            with_heap(|heap| {
                let mut frontier = Frontier::new(heap);
                pass.offer(0, self.start, 0.0, [0; 2], &mut frontier);
                frontier.finish(|entry| entry);
                super::run(self, &mut pass, heap, 0, self.workers)
            })?;
            // A route may end so dear that a label dropped near the start was a tie after all.
            let tie = TIE * pass.least_cost;
            if pass.goals.is_empty() || pass.least_gap_dropped > tie {
                return Ok(pass);
            }
            least_gap = 2.0 * tie;
        }
    }
}

struct Pass<'a> {
    search: &'a LabelSearch<'a>,
    heuristic: Option<Heuristic<'a>>,
    /// All ones for each part of the state that is tracked, and else 0.
    masks: State,
    labels: Vec<Label>,
    /// The number of the first label in each list, by tile. Only the tiles that the search meets take memory.
    firsts: Vec<u32>,
    /// How many lists each cell has: a power of 2. A jump nearly always shortens a route, so labels with
    /// different numbers of jumps seldom beat each other. Keeping them apart spares comparing them.
    lists: usize,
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
    fn new(search: &'a LabelSearch<'a>, tracked: [bool; 2], least_gap: f64) -> Result<Self> {
        let mut heuristic = search.heuristic;
        if let Some(heuristic) = heuristic.as_mut().filter(|_| !tracked[1]) {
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
        let jumps = heuristic
            .filter(|_| tracked[1])
            .map_or(0, |_| search.budget.jumps);
        let lists = (jumps.min(MOST_LISTS_IN_A_CELL - 1) as usize + 1)
            .min(MOST_LISTS / places)
            .next_power_of_two();
        Ok(Self {
            search,
            heuristic,
            masks: tracked.map(|is_tracked| u32::MAX * u32::from(is_tracked)),
            labels: vec![unused],
            firsts: zeroed(places * lists)?,
            lists,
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
        let list = ((at.tile * SIDE + at.row) * SIDE + at.col) * self.lists
            + (spent[1] as usize & (self.lists - 1));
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
        let (Some(heuristic), jumps) = (&mut self.heuristic, self.search.budget.jumps) else {
            return label.cost;
        };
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
        if (self.heuristic.as_ref()).is_some_and(|goals| goals.is_goal(layout.tile_cell(cell))) {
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

    fn route(&self) -> Result<Option<(Path, f64)>> {
        let Some(best) = self.best() else {
            return Ok(None);
        };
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
        if pass.labels.len() as u64 + pass.comparisons / COMPARISONS_PER_LABEL
            > self.most_labels() as u64
        {
            return Err(Halt::TooSlow);
        }
        Ok(reserve(&mut pass.labels, nodes)?)
    }
}
