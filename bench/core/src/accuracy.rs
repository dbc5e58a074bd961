//! How far answers at any angle are from the true distance.

use gridwave::{Cell, Distance, Grid, Link, Moves, Route, RouteQuery};

use crate::Result;
use crate::maps::Mask;
use crate::textbook::TrueDistance;

/// Nearer than this to the source, a share of the distance says little.
const NEAR: f64 = 20.0;

/// Seeded cells of a map's largest region, with their true distances from one of them.
pub struct Trial {
    pub grid: Grid,
    /// The same map with a link that is too dear to take, so that its routes come from a wave.
    pub linked: Grid,
    pub source: Cell,
    pub goals: Vec<(Cell, f64)>,
}

/// How far some answers are above the true distance, in percent.
#[derive(Clone, Copy, Debug)]
pub struct Excess {
    pub least: f64,
    pub mean: f64,
    pub worst: f64,
}

impl Trial {
    pub fn new(map: &Mask, count: usize) -> Result<Self> {
        let (grid, places) = (map.grid()?, map.largest_region().sample(count + 1));
        let truth = TrueDistance::new(map, &grid, places[0]);
        let goals = places.iter().map(|&cell| (cell, truth.to(cell)));
        let (goals, mut linked) = (
            Vec::from_iter(goals.filter(|goal| goal.1 > NEAR)),
            grid.clone(),
        );
        let far = goals.first().ok_or("no cell is far from the source")?.0;
        linked.link(Link::new(places[0], far, 1e9))?;
        Ok(Self {
            grid,
            linked,
            source: places[0],
            goals,
        })
    }

    pub fn field(&self, moves: Moves) -> Distance<'_> {
        Distance::new(&self.grid)
            .sources([self.source])
            .moves(moves)
            .threads(1)
    }

    pub fn routes(&self, grid: &Grid, moves: Moves) -> Result<Vec<Option<Route>>> {
        let route = |goal: &(Cell, f64)| {
            Ok(RouteQuery::new(grid, self.source, goal.0)
                .moves(moves)
                .run()?)
        };
        self.goals.iter().map(route).collect()
    }

    /// The excess of a field's values, and of the routes that lead down it.
    pub fn excess_of_field(&self) -> Result<[Excess; 2]> {
        let field = self.field(Moves::ANY).run()?;
        let values = self
            .goals
            .iter()
            .map(|goal| field.get(goal.0).unwrap_or(f64::INFINITY));
        let routes = self.goals.iter().map(|goal| field.route_from(goal.0));
        let routes = routes.collect::<gridwave::Result<Vec<_>>>()?;
        Ok([self.excess(values), self.excess_of_routes(&routes)?])
    }

    /// Checks that each leg is clear, and that a route costs its length.
    pub fn excess_of_routes(&self, routes: &[Option<Route>]) -> Result<Excess> {
        let mut costs = Vec::new();
        for (route, goal) in routes.iter().zip(&self.goals) {
            let route = route.as_ref().ok_or("a route is missing")?;
            let (cells, mut length) = (route.cells(), 0.0);
            for leg in cells.windows(2) {
                if !self.grid.is_clear(leg[0], leg[1]) {
                    return Err(format!("{leg:?} is not clear").into());
                }
                length +=
                    (leg[0].0.abs_diff(leg[1].0) as f64).hypot(leg[0].1.abs_diff(leg[1].1) as f64);
            }
            let ends = [cells[0], cells[cells.len() - 1]];
            if !ends.contains(&self.source)
                || !ends.contains(&goal.0)
                || (route.cost() - length).abs() > 1e-9 * length
            {
                return Err(format!("{route:?} is no way of that cost to {:?}", goal.0).into());
            }
            costs.push(length);
        }
        Ok(self.excess(costs.into_iter()))
    }

    fn excess(&self, answers: impl Iterator<Item = f64>) -> Excess {
        let shares = Vec::from_iter(
            answers
                .zip(&self.goals)
                .map(|(answer, goal)| 100.0 * (answer / goal.1 - 1.0)),
        );
        Excess {
            least: shares.iter().copied().fold(f64::INFINITY, f64::min),
            mean: shares.iter().sum::<f64>() / shares.len() as f64,
            worst: shares.iter().copied().fold(0.0, f64::max),
        }
    }
}

impl Excess {
    /// Whether all are the true distance, but for rounding.
    pub fn is_none(self) -> bool {
        self.least > -1e-7 && self.worst < 1e-7
    }
}
