//! The labels of one run of the search, and which of them beat which.

use super::successors::Listed;
use super::{Entry, Frontier, LabelSearch, StateSpace, Walker};
use crate::engine::state::{Poses, State};
use crate::engine::tiles::{Halt, Keyed, reserve_heap};
use crate::graph::{SIDE, TileCell};
use crate::hashing::{Table, slot};
use crate::memory::{extend, push, reserve, zeroed};
use crate::{Cell, Result, TOLERANCE};

/// Routes whose costs differ by this share are equally cheap, and the one that spends less wins.
pub(super) const TIE: f64 = TOLERANCE / 10.0;

/// A label that spends less than a cheaper one is kept if it costs at most this share more. That is far
/// above [`TIE`], since the whole route may cost many times what the label does.
const KEPT_GAP: f64 = 1e-7;

/// Each unit spent raises a key by this share, so that of equal labels the one that spends least is
/// expanded first. It is above the heuristic's own lean toward the goal.
const SPENDING_LEAN: f64 = 4e-11;

/// The lists of one state are kept in square patches with this side, which are made when the search first meets them.
const PATCH: usize = 4;

/// What a label holds in place of the next one once it is beaten.
const BEATEN: u32 = u32::MAX;

/// The breaks and the jumps so far.
pub(super) type Spent = [u32; 2];

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub cost: f64,
    pub spent: Spent,
    cell: [u32; 2],
    /// Twice the number of the label before this one, plus 1 if a link leads from there.
    pub parent: u32,
    /// The number of the next label in its list. Labels count from 1, and 0 ends the list.
    next: u32,
}

impl Label {
    #[inline(always)]
    pub fn new(parent: u32, (row, col): Cell, cost: f64, spent: Spent) -> Self {
        Self {
            cost,
            spent,
            cell: [row as u32, col as u32],
            parent,
            next: 0,
        }
    }

    #[inline(always)]
    pub fn cell(&self) -> Cell {
        (self.cell[0] as usize, self.cell[1] as usize)
    }

    #[inline(always)]
    pub fn is_beaten(&self) -> bool {
        self.next == BEATEN
    }

    #[inline(always)]
    fn total(&self) -> u32 {
        self.spent[0] + self.spent[1]
    }
}

/// A patch's row and column, and the words of its state.
type PatchName = (u64, (u64, u64));

pub(super) struct Pass<'a> {
    pub search: &'a LabelSearch<'a>,
    /// All ones for each budget that is tracked, and else 0.
    pub masks: Spent,
    pub labels: Vec<Label>,
    /// The state of each label. A plain walker has none.
    pub states: Vec<State>,
    /// The number of the first label in each list. A plain walker's lists are in the order of the tiles, and only the
    /// tiles that the search meets take memory.
    firsts: Vec<u32>,
    /// Where the lists of each patch end.
    patches: Table<PatchName, u32>,
    /// Each set of keys that some list has.
    pub key_sets: Table<u16, ()>,
    pub poses: Option<Poses<'a>>,
    /// Room for the moves from one label.
    pub moves: Vec<Listed>,
    pub comparisons: u64,
    /// The numbers of the labels that have reached a goal, and the least of their costs.
    pub goals: Vec<u32>,
    pub least_cost: f64,
    /// A label that spends less is kept if it costs at most this much more.
    least_gap: f64,
    /// How little more such a label has cost, and still been dropped.
    pub least_gap_dropped: f64,
    /// Why the search was broken off.
    pub halt: Option<Halt>,
}

impl<'a> Pass<'a> {
    pub fn new(search: &'a LabelSearch<'a>, least_gap: f64) -> Result<Self> {
        let terrain = search.graph.terrain;
        let (lists, headings) = match search.walker {
            Walker::Plain(_) => (terrain.layout.tiles() * SIDE * SIDE, None),
            Walker::Stateful(space) => (0, space.rules.headings.as_ref()),
        };
        let footprint = headings.and_then(|headings| headings.footprint.as_ref());
        let unused = Label {
            next: BEATEN,
            ..Label::new(0, (0, 0), f64::INFINITY, [0; 2])
        };
        Ok(Self {
            search,
            masks: (search.is_tracked).map(|is_tracked| u32::MAX * u32::from(is_tracked)),
            labels: vec![unused],
            states: vec![State::FIRST],
            firsts: zeroed(lists)?,
            patches: Table::default(),
            key_sets: Table::default(),
            poses: footprint.map(|own| Poses::new(terrain, own)).transpose()?,
            moves: Vec::new(),
            comparisons: 0,
            goals: Vec::new(),
            least_cost: f64::INFINITY,
            least_gap,
            least_gap_dropped: f64::INFINITY,
            halt: None,
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..])
            + size_of_val(&self.states[..])
            + size_of_val(&self.firsts[..])
            + self.patches.capacity() * size_of::<(PatchName, u32)>()
    }

    /// Whether `one` makes `other`, which is in the same list, needless.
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

    #[inline(always)]
    fn is_beaten_in(&mut self, list: usize, label: &Label) -> bool {
        let mut number = self.firsts[list];
        while number != 0 {
            let other = self.labels[number as usize];
            if self.beats(&other, label) {
                return true;
            }
            number = other.next;
        }
        false
    }

    /// Adds a plain walker's label, unless the fire or another label rules it out.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn offer(&mut self, label: Label, frontier: &mut Frontier<Entry>) {
        let at = self.search.graph.terrain.layout.tile_cell(label.cell());
        let list = (at.tile * SIDE + at.row) * SIDE + at.col;
        if !self.is_beaten_in(list, &label) {
            self.add_plain(label, at, list, frontier);
        }
    }

    #[inline(never)]
    fn add_plain(
        &mut self,
        label: Label,
        at: TileCell,
        list: usize,
        frontier: &mut Frontier<Entry>,
    ) {
        let past_fire = (self.search.past_fire).map_or(label.cost, |rule| rule(at, label.cost));
        let least = self.least_through(&label, &State::FIRST);
        if past_fire < f64::INFINITY && !self.is_hopeless(&label, least) {
            self.add(label, Some(list), least, frontier);
        }
    }

    /// Adds a label with a state, unless the fire, the limit or another label rules it out. One that only waits is
    /// not `listed`, since its parent beats it.
    pub fn offer_with_state(
        &mut self,
        space: &StateSpace,
        (mut label, state): (Label, State),
        listed: bool,
        frontier: &mut Frontier<Entry>,
    ) -> Result<()> {
        label.cost = self.past_fire(label.cell(), label.cost);
        let least = self.least_through(&label, &state);
        // The heuristic leans a little high, so it alone must not rule out a route that costs exactly the limit.
        let is_past_limit =
            label.cost > space.limit || least > space.limit + TIE * space.limit.abs();
        if least == f64::INFINITY || is_past_limit || self.is_hopeless(&label, least) {
            return Ok(());
        }
        let list = listed
            .then(|| self.list(label.cell(), &state))
            .transpose()?;
        if list.is_some_and(|list| self.is_beaten_in(list, &label)) {
            return Ok(());
        }
        reserve(&mut self.labels, 1)?;
        reserve_heap(frontier.heap, 2)?;
        push(&mut self.states, state)?;
        self.add(label, list, least, frontier);
        Ok(())
    }

    #[inline]
    pub fn past_fire(&self, cell: Cell, cost: f64) -> f64 {
        let layout = &self.search.graph.terrain.layout;
        (self.search.past_fire).map_or(cost, |rule| rule(layout.tile_cell(cell), cost))
    }

    /// The place in `firsts` for a cell and a state.
    #[inline]
    fn list(&mut self, (row, col): Cell, state: &State) -> Result<usize> {
        let patch = ((row / PATCH) as u64) << 32 | (col / PATCH) as u64;
        let end = slot(&mut self.patches, (patch, state.words()))?;
        if *end == 0 {
            extend(&mut self.firsts, [0; PATCH * PATCH])?;
            *end = self.firsts.len() as u32;
            slot(&mut self.key_sets, state.keys)?;
        }
        Ok(*end as usize - 1 - (row % PATCH * PATCH + col % PATCH))
    }

    #[inline(always)]
    fn add(
        &mut self,
        mut label: Label,
        list: Option<usize>,
        least: f64,
        frontier: &mut Frontier<Entry>,
    ) {
        let own = self.labels.len() as u32;
        // The labels that this one does not beat are linked again behind it.
        let mut number = list.map_or(0, |list| std::mem::replace(&mut self.firsts[list], own));
        while number != 0 {
            let other = self.labels[number as usize];
            self.labels[number as usize].next = match self.beats(&label, &other) {
                true => BEATEN,
                false => std::mem::replace(&mut label.next, number),
            };
            number = other.next;
        }
        self.labels.push(label);
        // The last term orders the labels where all moves are free.
        let lean = least.max(0.0) * SPENDING_LEAN + f64::MIN_POSITIVE;
        let key = least + f64::from(label.total()) * lean;
        frontier.push(Keyed::new(key, own.into()), |entry| entry);
    }

    /// The least that a route by way of a label can cost.
    #[inline(always)]
    pub fn least_through(&self, label: &Label, state: &State) -> f64 {
        let (cell, cost, jumps) = (label.cell(), label.cost, self.search.budget.jumps);
        match self.search.walker {
            Walker::Plain(heuristic) if jumps == 0 => cost + heuristic.estimate(cell, 1),
            Walker::Plain(&(mut heuristic)) => {
                heuristic.allow_jumps(match self.masks[1] {
                    0 => u64::MAX,
                    _ => jumps - u64::from(label.spent[1]),
                });
                cost + heuristic.estimate(cell, 1)
            }
            Walker::Stateful(space) => {
                (space.aim).map_or(cost, |aim| aim.least_through(cell, state, cost))
            }
        }
    }

    /// Whether a route that is already known leaves nothing to gain by a label.
    #[inline(always)]
    pub fn is_hopeless(&self, label: &Label, least: f64) -> bool {
        let is_as_good = |goal: &Label| goal.cost <= least && goal.total() <= label.total();
        self.is_past_the_best(least) || self.goal_labels().any(is_as_good)
    }

    #[inline(always)]
    fn is_past_the_best(&self, cost: f64) -> bool {
        cost > self.least_cost * (1.0 + TIE)
    }

    /// Whether no label with this key or a higher one can matter. With a budget, one may yet tie and spend less.
    #[inline(always)]
    pub fn is_done(&self, key: f64) -> bool {
        self.search.budget.counts() == [0; 2] && key >= self.least_cost
    }

    #[inline(always)]
    fn goal_labels(&self) -> impl Iterator<Item = &Label> {
        self.goals.iter().map(|&goal| &self.labels[goal as usize])
    }

    /// The label in which the best route ends, with its number.
    pub fn best(&self) -> Option<(u32, &Label)> {
        let all = self.goals.iter().copied().zip(self.goal_labels());
        let ties = all.filter(|(_, goal)| !self.is_past_the_best(goal.cost));
        ties.min_by_key(|(_, goal)| (goal.total(), goal.cost.to_bits()))
    }
}
