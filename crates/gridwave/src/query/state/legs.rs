//! Keys and doors, by waves between the few cells where they matter.
//!
//! Away from the doors, every walker has the same moves whatever keys it holds. So one wave on the map with its doors
//! walled up gives the *legs* from a cell to every *site*: the keys, the waypoints and the cells beside a door. The label
//! search then runs over sites and doors alone. A wave serves every set of keys, and spreads only between its own doors.

use std::cell::{Cell as Shared, RefCell};
use std::rc::Rc;

use super::StateSearch;
use super::distances::{Distances, first_end};
use super::estimate::Estimate;
use crate::engine::search::{Aim, Legs, StateSpace};
use crate::engine::tiles::{Attempt, Halt};
use crate::engine::trace::Path;
use crate::graph::MoveKind;
use crate::hashing::{Table, slot};
use crate::memory::{collect, extend, push};
use crate::query::search::RouteSearch;
use crate::sorting::sort;
use crate::{Cell, Edit, Grid, Result};

/// With more sites than this, the legs between them could outnumber the moves between cells.
const MOST_SITES: usize = 1 << 14;

/// On a map with so many cells, a route tries a few labels first.
const LARGE_MAP: usize = 1 << 20;

/// A label takes about as long as a wave takes for so many cells.
const CELLS_PER_LABEL: usize = 32;

/// A field with doors, put as one without.
pub(in crate::query) struct OpenedDoors {
    /// The map with its doors walled up.
    pub shut: Grid,
    /// The sources that give the field on that map, in counts.
    pub seeds: Vec<(Cell, f64)>,
    /// The counts of the doors themselves, of which the least for each is its value.
    pub doors: Vec<(Cell, f64)>,
}

struct Sites<'a> {
    search: &'a StateSearch<'a>,
    shut: Grid,
    cells: Vec<Cell>,
    goals: &'a [Cell],
    /// Waves spread no farther than this.
    end: f64,
    /// Whether that has kept one from some cell.
    was_cut: Shared<bool>,
    legs: RefCell<Table<Cell, Legs>>,
    /// How many more cells the waves may reach before labels would have been quicker.
    allowance: Shared<usize>,
}

impl<'a> Sites<'a> {
    fn new(search: &'a StateSearch, goals: &'a [Cell]) -> Attempt<Self> {
        let (rules, graph) = (search.rules, search.graph());
        if rules.marks.len() > MOST_SITES {
            return Err(Halt::TooSlow);
        }
        let mut cells = collect(rules.marks.keys().chain(&rules.via).copied())?;
        let doors = collect(cells.iter().copied().filter(|&cell| rules.is_door(cell)))?;
        for &door in &doors {
            extend(&mut cells, graph.predecessors(door).map(|step| step.from))?;
        }
        cells.retain(|&cell| search.walkable.is_open(cell) && !rules.is_door(cell));
        sort(&mut cells);
        cells.dedup();
        if cells.len() > MOST_SITES {
            return Err(Halt::TooSlow);
        }
        let mut shut = search.walkable.clone();
        shut.edit(doors.into_iter().map(|door| (door, Edit::Wall)))?;
        let key_sets = 1 << (rules.keys & rules.doors).count_ones();
        Ok(Self {
            search,
            shut,
            cells,
            goals,
            end: search.limit,
            was_cut: false.into(),
            legs: RefCell::default(),
            allowance: (graph
                .terrain
                .open_count
                .saturating_mul(CELLS_PER_LABEL * key_sets))
            .into(),
        })
    }

    /// The value that a wave from `seeds` gives each site, and the nearest goal.
    fn spread(&self, seeds: &[(Cell, f64)], end: f64) -> Attempt<Vec<(Cell, f64)>> {
        let StateSearch { units, workers, .. } = self.search;
        let wave = Distances::new(
            (self.shut.graph(units.metric), units.whole),
            seeds,
            end,
            workers,
        )?;
        self.was_cut
            .set(self.was_cut.get() || wave.end < f64::INFINITY);
        let left = self.allowance.get().checked_sub(wave.cells);
        self.allowance.set(left.ok_or(Halt::TooSlow)?);
        let reached = |&cell: &Cell| Some((cell, wave.get(cell)?));
        let nearest = (self.goals.iter().filter_map(reached)).min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(collect(
            self.cells.iter().filter_map(reached).chain(nearest),
        )?)
    }

    fn legs_from(&self, cell: Cell, end: f64) -> Attempt<Legs> {
        if let Some(known) = self.legs.borrow().get(&cell) {
            return Ok(Rc::clone(known));
        }
        let legs = Rc::new(self.spread(&[(cell, 0.0)], end)?);
        *slot(&mut self.legs.borrow_mut(), cell)? = Rc::clone(&legs);
        Ok(legs)
    }

    /// Where the labels start: in the doors among `starts`, and at each site that the rest reach.
    fn first_labels(&self, starts: &[(Cell, f64)]) -> Attempt<Vec<(Cell, f64)>> {
        let in_doors = |wanted| {
            (starts.iter().copied())
                .filter(move |start| self.search.rules.is_door(start.0) == wanted)
        };
        let mut labels = self.spread(&collect(in_doors(false))?, self.end)?;
        extend(&mut labels, in_doors(true))?;
        Ok(labels)
    }

    /// A path of legs and of moves through doors, with every cell of each leg.
    fn in_full(&self, start: Cell, stops: &Path) -> Result<Path> {
        let StateSearch {
            units,
            rules,
            workers,
            ..
        } = self.search;
        let (graph, mut path) = (self.shut.graph(units.metric), Path::walk(vec![start]));
        let mut links = stops.steps(MoveKind::Link).peekable();
        for (at, &to) in stops.cells.iter().enumerate() {
            let from = path.cells[path.cells.len() - 1];
            if links.next_if(|&step| step + 1 == at).is_some() {
                path.push(to, MoveKind::Link)?;
            } else if from != to && (rules.is_door(from) || rules.is_door(to)) {
                path.push(to, MoveKind::Walk)?;
            } else if from != to {
                path.join(
                    &RouteSearch::leg(from, &[to])
                        .run(graph, units.whole, workers)?
                        .path,
                )?;
            }
        }
        Ok(path)
    }
}

impl StateSearch<'_> {
    pub(super) fn route_by_legs(
        &self,
        start: Cell,
        goals: Option<&[Cell]>,
    ) -> Attempt<Option<(Path, f64)>> {
        let search = |aim: &Estimate| {
            // Legs need a copy of the map, which on a large one takes longer than the few labels of a short route.
            let cells = self.walkable.terrain().layout.cells();
            let space = StateSpace {
                aim: Some(aim),
                most_bytes: cells / 8,
                ..self.space()
            };
            match (cells >= LARGE_MAP).then(|| self.labels(&space, &[(start, 0.0)]).route()) {
                None | Some(Err(Halt::TooSlow)) => {
                    self.along_legs(start, goals.unwrap_or_default(), aim)
                }
                Some(found) => found,
            }
        };
        self.with_estimate(start, goals, self.rules.has_waypoints(), |aim| {
            Ok(search(aim))
        })?
    }

    fn along_legs(
        &self,
        start: Cell,
        goals: &[Cell],
        aim: &dyn Aim,
    ) -> Attempt<Option<(Path, f64)>> {
        let mut sites = Sites::new(self, goals)?;
        // Short legs are tried first, so that a short route does not flood a large map.
        let far = sites
            .goals
            .iter()
            .chain(&self.rules.via)
            .chain(&self.rules.visit)
            .next();
        let mut end = 4.0 * first_end(&self.graph(), start, *far.unwrap_or(&start));
        loop {
            sites.end = end.min(self.limit);
            sites.was_cut.set(false);
            sites.legs.take();
            let space = StateSpace {
                aim: Some(aim),
                legs: Some(&|cell| sites.legs_from(cell, sites.end)),
                ..self.space()
            };
            let found = self
                .labels(&space, &sites.first_labels(&[(start, 0.0)])?)
                .route()?;
            let is_sure = !sites.was_cut.get() || end >= self.limit;
            match found {
                Some((stops, cost)) if is_sure || cost <= end => {
                    return Ok(Some((sites.in_full(start, &stops)?, cost)));
                }
                None if is_sure => return Ok(None),
                found => end = found.map_or(8.0 * end, |(_, cost)| cost),
            }
        }
    }

    pub fn field_by_legs(&self, starts: &[(Cell, f64)]) -> Attempt<OpenedDoors> {
        let sites = Sites::new(self, &[])?;
        let lowest = (starts.iter()).fold(f64::INFINITY, |least, start| least.min(start.1));
        // The other cells' values follow from those of the doors and the sites, so the later sets of keys may add nothing.
        let mut unsure = Table::<Cell, ()>::default();
        (sites.cells.iter().chain(self.rules.marks.keys()))
            .try_for_each(|&cell| slot(&mut unsure, cell).map(drop))?;
        let unsure = RefCell::new(unsure);
        let is_last = |cell| {
            let mut unsure = unsure.borrow_mut();
            unsure.remove(&cell);
            unsure.is_empty()
        };
        let space = StateSpace {
            is_last: Some(&is_last),
            legs: Some(&|cell| sites.legs_from(cell, self.limit - lowest)),
            ..self.space()
        };
        let (mut seeds, mut doors) = (Vec::new(), Vec::new());
        let mut reach = |cell, count| {
            let list = if self.rules.is_door(cell) {
                &mut doors
            } else {
                &mut seeds
            };
            push(list, (cell, count))
        };
        self.labels(&space, &sites.first_labels(starts)?)
            .field(&mut reach)?;
        extend(
            &mut seeds,
            starts
                .iter()
                .copied()
                .filter(|start| !self.rules.is_door(start.0)),
        )?;
        let shut = sites.shut;
        Ok(OpenedDoors { shut, seeds, doors })
    }
}
