//! Routes with a budget: a layered search, a trial of every set of walls, and a replay.

use super::least_values;
use crate::tests::world::{Ground, World};
use crate::tests::{assert_close, finite};
use crate::{Cell, Route};

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Breaks {
        most: usize,
        cost: f64,
    },
    Jumps {
        most: usize,
    },
    Both {
        breaks: usize,
        cost: f64,
        jumps: usize,
    },
}

impl Budget {
    pub fn free_breaks(most: usize) -> Self {
        Self::Breaks { most, cost: 0.0 }
    }

    /// The most breaks and the most jumps, and the cost of a break.
    fn limits(self) -> ([usize; 2], f64) {
        match self {
            Self::Breaks { most, cost } => ([most, 0], cost),
            Self::Jumps { most } => ([0, most], 0.0),
            Self::Both {
                breaks,
                cost,
                jumps,
            } => ([breaks, jumps], cost),
        }
    }

    pub fn most(self) -> usize {
        self.limits().0.iter().sum()
    }

    /// The cost of a walk or a break, and how many breaks it takes, if there is that move.
    pub fn toll(self, world: &World, from: Cell, to: Cell) -> Option<(f64, usize)> {
        let walk = || Some(world.price(from, to, world.length(from, to)?));
        match world.at(to) {
            Ground::Open(_) => Some((walk()?, 0)),
            Ground::Wall => Some((walk()? + self.limits().1, 1)),
            Ground::Solid => None,
        }
    }
}

/// The cheapest cost to each cell for each exact number of breaks and jumps together, entering a cell
/// only where `may_enter(cell, cost so far)`.
pub fn layers(
    world: &World,
    start: Cell,
    budget: Budget,
    may_enter: impl Fn(Cell, f64) -> bool,
) -> Vec<Vec<f64>> {
    // A state counts the jumps, plus `per_break` for each break.
    let [breaks, jumps] = budget.limits().0;
    let (per_break, reach) = (jumps + 1, if jumps > 0 { 2 } else { 1 });
    let seed = may_enter(start, 0.0).then_some(((start, 0), 0.0));
    let by_state = least_values(
        world,
        breaks * per_break + jumps,
        seed,
        |(from, state), cost, offers| {
            if world.halts_in(from) && from != start {
                return;
            }
            let mut offer = |to, toll: f64, more| {
                if may_enter(to, cost + toll) {
                    offers.push(((to, state + more), cost + toll));
                }
            };
            for to in world.around(from, reach) {
                if let Some((toll, broken)) = budget.toll(world, from, to) {
                    offer(to, toll, broken * per_break);
                }
                if state % per_break < jumps
                    && let Some(toll) = world.jump_price(from, to)
                {
                    offer(to, toll, 1);
                }
            }
            (world.links_at(from, true)).for_each(|(to, toll)| offer(to, toll, 0));
        },
    );
    let mut by_total = vec![vec![f64::INFINITY; world.ground.len()]; breaks + jumps + 1];
    for (state, costs) in by_state.iter().enumerate() {
        for (least, &cost) in by_total[state / per_break + state % per_break]
            .iter_mut()
            .zip(costs)
        {
            *least = cost.min(*least);
        }
    }
    by_total
}

/// The cheapest cost to any goal for each budget from 0 up; +inf where there is no route.
pub struct Curve(pub Vec<f64>);

impl Curve {
    pub fn from_layers(world: &World, layers: &[Vec<f64>], goals: &[Cell]) -> Self {
        let mut best = f64::INFINITY;
        let costs = layers.iter().map(|layer| {
            let at_goals = goals.iter().map(|&goal| layer[world.index(goal)]);
            best = at_goals.fold(best, f64::min);
            best
        });
        Self(costs.collect())
    }

    /// The same with no search over budgets: knocks down every set of walls in turn.
    pub fn from_every_set(world: &World, start: Cell, goals: &[Cell], budget: Budget) -> Self {
        let walls = Vec::from_iter(world.cells().filter(|&cell| world.at(cell) == Ground::Wall));
        let mut costs = vec![f64::INFINITY; budget.most() + 1];
        for set in (0..1u32 << walls.len()).filter(|set| set.count_ones() <= budget.most() as u32) {
            let stands = |cell| (0..walls.len()).any(|i| walls[i] == cell && set >> i & 1 == 0);
            let reached = least_values(world, 0, [((start, 0), 0.0)], |(from, _), cost, offers| {
                for (to, _) in world.neighbours(from).filter(|&(to, _)| !stands(to)) {
                    let toll = budget.toll(world, from, to);
                    offers.extend(toll.map(|(toll, _)| ((to, 0), cost + toll)));
                }
                offers.extend(
                    world
                        .links_at(from, true)
                        .map(|(to, toll)| ((to, 0), cost + toll)),
                );
            });
            let cost = Self::from_layers(world, &reached, goals).0[0];
            for best in &mut costs[set.count_ones() as usize..] {
                *best = best.min(cost);
            }
        }
        Self(costs)
    }

    pub fn best(&self) -> Option<f64> {
        finite(*self.0.last()?)
    }

    /// The budgets at which a route first exists or its cost falls. `None` if a fall is so near
    /// the tolerance that it may count either way.
    pub fn falls(&self) -> Option<Vec<usize>> {
        let mut falls = Vec::new();
        let mut before = f64::INFINITY;
        for (budget, &cost) in self.0.iter().enumerate() {
            if cost < before * (1.0 - 2e-9) {
                falls.push(budget);
            } else if cost < before * (1.0 - 1e-11) {
                return None;
            }
            before = cost;
        }
        Some(falls)
    }

    /// Checks that no route as cheap spends less.
    pub fn assert_spends_least(&self, spent: usize) {
        let best = self.best().unwrap();
        let lower = self.0[..spent]
            .iter()
            .position(|&c| c <= best * (1.0 + 1e-11));
        assert_eq!(lower, None, "the route spends {spent}, and less would do");
    }
}

/// Walks a route move by move, and checks all that it says of itself. Returns the cost so far at
/// each cell, and the budget spent.
pub fn replay(world: &World, route: &Route, budget: Budget) -> (Vec<f64>, usize) {
    let cells = route.cells();
    let mut costs = vec![0.0];
    for (at, pair) in cells.windows(2).enumerate() {
        let toll = if route.links().contains(&at) {
            world.link_cost(pair[0], pair[1])
        } else if route.jump_steps().contains(&at) {
            world.jump_price(pair[0], pair[1])
        } else {
            budget.toll(world, pair[0], pair[1]).map(|toll| toll.0)
        };
        let Some(toll) = toll.filter(|_| at == 0 || !world.halts_in(pair[0])) else {
            panic!("{pair:?} is no move, in {cells:?}");
        };
        costs.push(costs[at] + toll);
    }
    assert_close(
        "the route's stated cost",
        Some(route.cost()),
        costs.last().copied(),
    );

    let walls = Vec::from_iter(cells.iter().copied().filter(|&cell| !world.is_open(cell)));
    assert_eq!(route.broken(), walls, "the broken cells");
    let ([breaks, jumps], spent) = (budget.limits().0, walls.len() + route.jumps());
    assert!(
        walls.len() <= breaks && route.jumps() <= jumps,
        "{cells:?} overspends"
    );
    let distinct = std::collections::HashSet::<&Cell>::from_iter(cells);
    assert_eq!(distinct.len(), cells.len(), "{cells:?} has a loop");
    (costs, spent)
}
