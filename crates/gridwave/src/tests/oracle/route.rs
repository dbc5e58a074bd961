//! Routes with a budget: a layered search, a trial of every set of walls, and a replay.

use super::least_values;
use crate::tests::world::{Ground, World};
use crate::tests::{assert_close, finite};
use crate::{Cell, Route};

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Breaks { most: usize, cost: f64 },
    Jumps { most: usize },
}

impl Budget {
    pub fn free_breaks(most: usize) -> Self {
        Self::Breaks { most, cost: 0.0 }
    }

    pub fn most(self) -> usize {
        let (Self::Breaks { most, .. } | Self::Jumps { most }) = self;
        most
    }

    /// The cost of a single move and the budget that it spends, if it is allowed.
    pub fn toll(self, world: &World, from: Cell, to: Cell) -> Option<(f64, usize)> {
        let [deep, down, right] = world.gap(from, to);
        let is_jump = deep == 0 && (down * right).abs() == 2;
        let walk = || Some(world.price(from, to, world.length(from, to)?));
        match (self, world.at(to)) {
            (Self::Jumps { .. }, Ground::Open(_)) if is_jump => {
                Some((world.price(from, to, world.cell_size.0), 1))
            }
            (_, Ground::Open(_)) => Some((walk()?, 0)),
            (Self::Breaks { cost, .. }, Ground::Wall) => Some((walk()? + cost, 1)),
            _ => None,
        }
    }
}

/// The cheapest cost to each cell for each exact amount spent, entering a cell only where
/// `may_enter(cell, cost so far)`.
pub fn layers(
    world: &World,
    start: Cell,
    budget: Budget,
    may_enter: impl Fn(Cell, f64) -> bool,
) -> Vec<Vec<f64>> {
    let reach = match budget {
        Budget::Breaks { .. } => 1,
        Budget::Jumps { .. } => 2,
    };
    let seed = may_enter(start, 0.0).then_some(((start, 0), 0.0));
    least_values(world, budget.most(), seed, |(from, spent), cost, offers| {
        let walks = world
            .around(from, reach)
            .filter_map(|to| Some((to, budget.toll(world, from, to)?)));
        for (to, (toll, spends)) in
            walks.chain(world.links_at(from, true).map(|(to, cost)| (to, (cost, 0))))
        {
            if may_enter(to, cost + toll) {
                offers.push(((to, spent + spends), cost + toll));
            }
        }
    })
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
        let thriftier = self.0[..spent]
            .iter()
            .position(|&c| c <= best * (1.0 + 1e-11));
        assert_eq!(
            thriftier, None,
            "the route spends {spent}, and less would do"
        );
    }
}

/// Walks a route move by move, and checks all that it says of itself. Returns the cost so far at
/// each cell, and the budget spent.
pub fn replay(world: &World, route: &Route, budget: Budget) -> (Vec<f64>, usize) {
    let cells = route.cells();
    let (mut cost, mut spent) = (0.0, 0);
    let mut costs = vec![cost];
    for (at, pair) in cells.windows(2).enumerate() {
        let toll = match route.links().contains(&at) {
            true => world.link_cost(pair[0], pair[1]).map(|cost| (cost, 0)),
            false => budget.toll(world, pair[0], pair[1]),
        };
        let Some((toll, spends)) = toll else {
            panic!("{pair:?} is no move, in {cells:?}");
        };
        (cost, spent) = (cost + toll, spent + spends);
        costs.push(cost);
    }
    assert!(spent <= budget.most(), "{cells:?} spends {spent}");
    assert_close("the route's stated cost", Some(route.cost()), Some(cost));

    let walls = Vec::from_iter(cells.iter().copied().filter(|&cell| !world.is_open(cell)));
    assert_eq!(route.broken(), walls, "the broken cells");
    assert_eq!(route.jumps(), spent - walls.len(), "the jumps");
    let distinct = std::collections::HashSet::<&Cell>::from_iter(cells);
    assert_eq!(distinct.len(), cells.len(), "{cells:?} has a loop");
    (costs, spent)
}
