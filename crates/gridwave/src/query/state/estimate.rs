//! The heuristic of a route with a state.
//!
//! It is what the rest of the route would cost a walker with no state but its waypoints. A wave from each waypoint, and
//! one from the goals, give the true distances, so walls never mislead the search. Where it can, that wave has headings too. The best order for the cells to
//! visit comes from the table of Held and Karp.

use super::StateSearch;
use super::distances::{Distances, first_end};
use crate::engine::heuristic::{Guide, Heuristic};
use crate::engine::search::Aim;
use crate::engine::state::{State, StateRules};
use crate::graph::ones;
use crate::memory::{collect, copied, filled, push};
use crate::sorting::sort;
use crate::{Cell, Result};

/// Overestimating by this share settles ties in favour of the label that is nearer the goal.
const LEAN: f64 = 1e-11;

/// With more targets than this, their waves would take too much memory.
const MOST_WAVES: usize = 20;
const MOST_TURN_WAVES: usize = 4;

/// The least cost from a cell to a target, for a walker with some heading or with any.
pub(super) type Bound<'a> = Box<dyn Fn(Cell, Option<u8>) -> f64 + 'a>;

pub(super) struct Estimate<'a> {
    /// These are sorted. A route without goals ends at its last waypoint.
    goals: Option<Vec<Cell>>,
    /// One for each cell to pass in order, then one for the goals, and then one for each cell to visit.
    bounds: Vec<Bound<'a>>,
    /// The least cost on from each cell to pass in order, and 0 for the goals.
    onward: Vec<f64>,
    /// For each set of visited cells and each cell of it, the least cost on from there.
    tours: Vec<f64>,
    visits: usize,
    /// No route ends before this time.
    earliest: f64,
}

/// Cells to head for, and those from which the walker will do so.
struct Target<'a> {
    cells: &'a [Cell],
    from: &'a [Cell],
    /// The walker's headings at those two ends, where they are given.
    headings: [Option<u8>; 2],
}

impl StateSearch<'_> {
    /// Calls `search` with the heuristic for a route. Without waves, it has only the distances that there would be with no walls.
    pub(super) fn with_estimate<R>(
        &self,
        start: Cell,
        goals: Option<&[Cell]>,
        is_worth_waves: bool,
        search: impl FnOnce(&Estimate) -> Result<R>,
    ) -> Result<R> {
        let StateRules { via, visit, .. } = self.rules;
        let [first, last] = (self.rules.headings.as_ref()).map_or([None; 2], |all| all.ends);
        let stops = collect(
            std::iter::once(start)
                .chain(via.iter().copied())
                .chain(visit.iter().copied()),
        )?;
        let ends = via
            .chunks(1)
            .chain([goals.unwrap_or_default()])
            .chain(visit.chunks(1));
        let targets = collect(ends.enumerate().map(|(at, cells)| Target {
            cells,
            from: if visit.is_empty() {
                &stops[at..=at]
            } else {
                &stops
            },
            headings: [first.filter(|_| at == 0), last.filter(|_| at == via.len())],
        }))?;
        // A wave knows nothing of breaks and jumps.
        let has_waves =
            is_worth_waves && self.budget.counts() == [0; 2] && targets.len() <= MOST_WAVES;
        let has_planes =
            self.waved_headings().is_some() && visit.is_empty() && targets.len() <= MOST_TURN_WAVES;
        let (graph, mut guides, mut bounds) = (self.graph(), Vec::new(), Vec::<Bound>::new());
        for Target { cells, from, .. } in &targets {
            let guide = (!has_waves && !cells.is_empty())
                .then(|| Guide::new(&graph, from[0], cells, self.budget, self.workers));
            push(&mut guides, guide.transpose()?)?;
        }
        for (target, guide) in targets.iter().zip(&guides) {
            let bound: Bound = match guide {
                _ if target.cells.is_empty() => Box::new(|_, _| 0.0),
                Some(guide) => {
                    let heuristic = Heuristic::new(&graph, guide, self.budget);
                    Box::new(move |cell, _| heuristic.estimate(cell, 1))
                }
                None => {
                    let seeds = collect(target.cells.iter().map(|&cell| (cell, 0.0)))?;
                    match has_planes {
                        true => {
                            self.true_cost_with_turns(target.from[0], &seeds, target.headings)?
                        }
                        false => self.true_distance(&seeds, target.from)?,
                    }
                }
            };
            push(&mut bounds, bound)?;
        }
        search(&Estimate::new(self, goals, bounds)?)
    }

    /// A wave from a target, which spreads until it is well past the cells that the walker will come from.
    fn true_distance(&self, seeds: &[(Cell, f64)], from: &[Cell]) -> Result<Bound<'_>> {
        let (plain, is_in_counts) = (self.plain, self.units.whole);
        let graph = self.walkable.graph(plain.metric.reversed());
        let length = move |count| {
            if is_in_counts {
                count
            } else {
                plain.length(count)
            }
        };
        let guesses = from.iter().map(|&from| first_end(&graph, from, seeds[0].0));
        let most = if is_in_counts {
            self.limit
        } else {
            self.limit / plain.scale * (1.0 + 1e-6)
        };
        let mut end = guesses.fold(0.0, f64::max);
        loop {
            let wave = Distances::new((graph, plain.whole), seeds, end.min(most), self.workers)?;
            let is_inside = |&from: &Cell| 1.1 * wave.at_least(from) < wave.end;
            if end >= most || wave.end == f64::INFINITY || from.iter().all(is_inside) {
                return Ok(Box::new(move |cell, _| length(wave.at_least(cell))));
            }
            end *= 3.0;
        }
    }
}

impl<'a> Estimate<'a> {
    fn new(search: &StateSearch, goals: Option<&[Cell]>, bounds: Vec<Bound<'a>>) -> Result<Self> {
        let StateRules {
            via,
            visit,
            timetable,
            ..
        } = search.rules;
        let mut onward = filled(via.len() + 1, 0.0)?;
        for (at, &cell) in via.iter().enumerate().rev() {
            onward[at] = bounds[at + 1](cell, None) + onward[at + 1];
        }
        let earliest = (timetable.as_ref().zip(goals)).map_or(0.0, |(timetable, goals)| {
            let each = goals.iter().map(|&goal| timetable.earliest_end(goal));
            each.fold(f64::INFINITY, f64::min)
        });
        let mut goals = goals.map(copied).transpose()?;
        goals.iter_mut().for_each(|goals| sort(goals));
        Ok(Self {
            goals,
            tours: tours(search, visit, &bounds[via.len()..])?,
            bounds,
            onward,
            visits: visit.len(),
            earliest,
        })
    }
}

/// The table of Held and Karp. `bounds` are those to the goals, and then to each cell.
fn tours(search: &StateSearch, cells: &[Cell], bounds: &[Bound]) -> Result<Vec<f64>> {
    let (count, all) = (cells.len(), (1u32 << cells.len()) - 1);
    let to = |bound: &Bound| Vec::from_iter(cells.iter().map(|&cell| bound(cell, None)));
    let legs = Vec::from_iter(bounds.iter().map(to));
    let mut tours = filled(count << count, f64::INFINITY)?;
    tours[all as usize * count..].copy_from_slice(&legs[0]);
    for visited in (1..all).rev() {
        for next in ones(all & !visited) {
            let rest = tours[(visited as usize | 1 << next) * count + next];
            let row = &mut tours[visited as usize * count..][..count];
            for (least, leg) in row.iter_mut().zip(&legs[1 + next]) {
                *least = if leg + rest < *least {
                    leg + rest
                } else {
                    *least
                };
            }
        }
        search.workers.count(10 * count as u64, 0.0)?;
    }
    Ok(tours)
}

impl Aim for Estimate<'_> {
    fn is_goal(&self, cell: Cell) -> bool {
        (self.goals.as_ref()).is_none_or(|goals| goals.binary_search(&cell).is_ok())
    }

    fn least_through(&self, cell: Cell, state: &State, cost: f64) -> f64 {
        let (via, heading) = (usize::from(state.via), Some(state.heading));
        let in_order = self.bounds[via](cell, heading) + self.onward[via];
        let by_way_of = |next: usize| {
            let visited = usize::from(state.visited) | 1 << next;
            self.bounds[self.onward.len() + next](cell, heading)
                + self.tours[visited * self.visits + next]
        };
        let unvisited = ones(((1 << self.visits) - 1) & !u32::from(state.visited));
        let left =
            (unvisited.map(by_way_of).reduce(f64::min)).map_or(in_order, |tour| tour.max(in_order));
        (cost + left).max(self.earliest) + left * LEAN
    }
}
