//! Fences, seams and a query's rules: their model, and the checks that the other property tests don't make.

use std::collections::{BTreeMap, BTreeSet};

use super::geometry::Shape;
use super::oracle::route::{Budget, Curve, layers};
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{assert_close, close_within, finite, for_tolled_cases, with_rules};
use crate::{
    Cell, Corners, Corridor, Distance, Fence, Grid, Hex, Matrix, RouteQuery, Travel, Wrap,
};

#[derive(Clone, Debug, Default)]
pub struct Tolls {
    /// What each crossing costs, from one cell to another.
    pub fences: BTreeMap<(Cell, Cell), f64>,
    /// Whether the rows wrap, and whether the columns do.
    pub wraps: [bool; 2],
    pub occupied: BTreeSet<Cell>,
    pub stops: BTreeSet<Cell>,
}

impl Tolls {
    pub fn put_on(&self, grid: &mut Grid) {
        let wrap = [
            [None, Some(Wrap::Cols)],
            [Some(Wrap::Rows), Some(Wrap::Both)],
        ];
        grid.set_wrap(wrap[usize::from(self.wraps[0])][usize::from(self.wraps[1])])
            .unwrap();
        let fence = |(&(from, to), &price)| Fence::new(from, to).cost(price).one_way(true);
        grid.add_fences(&Vec::from_iter(self.fences.iter().map(fence)))
            .unwrap();
    }
}

impl World {
    /// Whether a way that comes to a cell must end there.
    pub fn halts_in(&self, cell: Cell) -> bool {
        self.tolls.occupied.contains(&cell) || self.tolls.stops.contains(&cell)
    }

    /// What fences add to a walk, or +∞ if it passes over a cell that would halt it.
    pub fn toll(&self, from: Cell, to: Cell) -> f64 {
        let tolls = &self.tolls;
        if tolls.fences.is_empty() && tolls.occupied.is_empty() && tolls.stops.is_empty() {
            return 0.0;
        }
        let along = |cells: &[Cell]| -> f64 {
            let price = |pair: &[Cell]| tolls.fences.get(&(pair[0], pair[1])).unwrap_or(&0.0);
            cells.windows(2).map(price).sum()
        };
        let gap = self.gap(from, to);
        match Vec::from_iter(self.passed(from, gap))[..] {
            [one, other] if gap.contains(&2) || gap.contains(&-2) => {
                let is_first = self.gap(from, one)[1..].contains(&0);
                match self.halts_in(one) || self.halts_in(other) {
                    true => f64::INFINITY,
                    false if is_first => along(&[from, one, other, to]),
                    false => along(&[from, other, one, to]),
                }
            }
            [one, other] if matches!(self.shape, Shape::Squares | Shape::Knights) => {
                let counts =
                    |&side: &Cell| self.corners != Some(Corners::One) || self.is_open(side);
                let ways = [one, other]
                    .into_iter()
                    .filter(counts)
                    .map(|side| along(&[from, side, to]));
                ways.reduce(if self.corners == Some(Corners::Never) {
                    f64::max
                } else {
                    f64::min
                })
                .unwrap()
            }
            _ => along(&[from, to]),
        }
    }

    /// The cells of the same layer that share a side with a cell.
    fn sides(&self, cell: Cell) -> Vec<Cell> {
        let is_side = |&other: &Cell| match (self.shape, self.gap(cell, other).map(isize::abs)) {
            (Shape::Hexagons(_), _) => self
                .straight(cell, other)
                .is_some_and(|gap| close_within(gap, self.cell_size.0, 1e-9)),
            (_, gap) => gap == [0, 0, 1] || gap == [0, 1, 0],
        };
        self.around(cell, 1).filter(is_side).collect()
    }
}

impl Random {
    pub fn add_tolls(&mut self, world: &mut World, variety: Variety) {
        for (axis, len) in [world.layer_rows(), world.cols].into_iter().enumerate() {
            let is_paired = match world.shape {
                Shape::Hexagons(hex) => matches!(hex, Hex::OddR | Hex::EvenR) == (axis == 0),
                _ => false,
            };
            // On a shorter map, two of the oracle's moves would join the same cells.
            let fits = len >= 5 && world.surface.degrees.is_none() && !(is_paired && len % 2 == 1);
            world.tolls.wraps[axis] = fits && self.chance(0.3);
        }
        let [fenced, occupied, stops] = [0; 3].map(|_| self.pick(&[0.0, 0.0, 0.002, 0.03, 0.15]));
        let (one_way, priced) = (
            self.pick(&[0.0, 0.5]),
            variety > Variety::Steps && self.chance(0.4),
        );
        for cell in world.cells() {
            if self.chance(2.0 * fenced)
                && !matches!(world.shape, Shape::Voxels(2..))
                && !world.sides(cell).is_empty()
            {
                let other = self.pick(&world.sides(cell));
                let price = if priced {
                    self.pick(&[0.5, 3.0, 40.0, f64::INFINITY])
                } else {
                    f64::INFINITY
                };
                world.tolls.fences.insert((cell, other), price);
                if !self.chance(one_way) {
                    world.tolls.fences.insert((other, cell), price);
                }
            }
            world
                .tolls
                .occupied
                .extend(self.chance(occupied).then_some(cell));
            world.tolls.stops.extend(self.chance(stops).then_some(cell));
        }
    }
}

fn cheapest(world: &World, start: Cell, goals: &[Cell]) -> Option<f64> {
    Curve::from_layers(
        world,
        &layers(world, start, Budget::free_breaks(0), |_, _| true),
        goals,
    )
    .best()
}

fn with_places(random: &mut Random) -> (World, Vec<Cell>, Vec<Cell>) {
    let variety = random.pick(&[Variety::Steps, Variety::Costs]);
    let world = random.world(variety);
    let mut places = random.some(&world.open_cells(), 4..=4);
    places.extend(
        world
            .open_cells()
            .into_iter()
            .filter(|&cell| world.halts_in(cell))
            .take(4),
    );
    let origins = random.some(&places, 1..=4);
    let destinations = if random.chance(0.3) {
        origins.clone()
    } else {
        random.some(&places, 1..=4)
    };
    (world, origins, destinations)
}

#[test]
fn a_matrix_and_a_corridor_hold_what_routes_cost() {
    for_tolled_cases(200, 36, with_places, |(world, origins, destinations)| {
        let grid = world.grid();
        let query = with_rules!(Matrix::new(&grid), world).origins(origins.iter().copied());
        let costs = query
            .destinations(destinations.iter().copied())
            .run()
            .unwrap();
        let pairs = origins
            .iter()
            .flat_map(|&from| destinations.iter().map(move |&to| (from, to)));
        for ((from, to), &cost) in pairs.zip(&costs) {
            assert_close("an entry", finite(cost), cheapest(world, from, &[to]));
        }
        let (start, goal) = (origins[0], destinations[0]);
        let through = with_rules!(Corridor::new(&grid, [start], [goal]), world)
            .run()
            .unwrap();
        assert_close(
            "the corridor's least",
            through.iter().copied().filter_map(finite).reduce(f64::min),
            finite(costs[0]),
        );
        for cell in world
            .cells()
            .filter(|&cell| world.halts_in(cell) && cell != start && cell != goal)
        {
            assert_eq!(through[world.index(cell)], f64::INFINITY, "at {cell:?}");
        }
    });
}

#[test]
fn the_closest_route_ends_in_the_nearest_cell_of_the_range() {
    for_tolled_cases(200, 36, with_places, |(world, starts, goals)| {
        if world.layers.is_some() || world.surface.degrees.is_some() {
            return;
        }
        let (grid, start, goal) = (world.grid(), starts[0], goals[0]);
        let route = with_rules!(RouteQuery::new(&grid, start, goal), world)
            .closest(true)
            .run()
            .unwrap()
            .unwrap();
        let end = *route.cells().last().unwrap();
        assert_eq!(end == goal, cheapest(world, start, &[goal]).is_some());
        assert_close(
            "its cost",
            Some(route.cost()),
            cheapest(world, start, &[end]),
        );
        let range = with_rules!(Distance::new(&grid), world)
            .sources([start])
            .reach()
            .unwrap();
        let nearest = range
            .cells()
            .iter()
            .filter_map(|&cell| world.straight(cell, goal))
            .reduce(f64::min);
        if end != goal {
            assert_close("its end's distance", world.straight(end, goal), nearest);
        }
    });
}

#[test]
fn regions_and_wall_distances_heed_fences_and_seams() {
    for_tolled_cases(
        200,
        24,
        |random| random.world(Variety::Steps),
        |world| {
            let (grid, mut mutual) = (world.grid(), world.clone());
            (mutual.tolls.occupied, mutual.tolls.stops) = Default::default();
            let mut labels = Vec::from_iter(world.cells().map(|_| -1));
            let mut count = 0;
            for first in world.open_cells() {
                let mut waiting = Vec::from_iter((labels[world.index(first)] < 0).then_some(first));
                count += waiting.len() as i32;
                while let Some(cell) = waiting.pop() {
                    if std::mem::replace(&mut labels[world.index(cell)], count - 1) < 0 {
                        let joins = |&to: &Cell| {
                            world.is_open(to)
                                && mutual.toll(cell, to).min(mutual.toll(to, cell)).is_finite()
                        };
                        waiting.extend(world.neighbours(cell).map(|walk| walk.0).filter(joins));
                        waiting.extend(
                            [true, false]
                                .into_iter()
                                .flat_map(|leaving| world.links_at(cell, leaving))
                                .map(|link| link.0),
                        );
                    }
                }
            }
            assert_eq!(grid.region_labels(world.moves()).unwrap(), labels);

            let walls = Vec::from_iter(world.cells().filter(|&cell| !world.is_open(cell)));
            for (cell, found) in world
                .cells()
                .zip(grid.with_moves(world.moves()).wall_distance().unwrap())
            {
                let nearest = walls
                    .iter()
                    .filter_map(|&wall| world.straight(cell, wall))
                    .reduce(f64::min);
                assert_close("a wall's distance", finite(found), nearest);
            }
        },
    );
}

#[test]
fn a_table_of_costs_follows_edits_of_cells_and_fences() {
    let make = |random: &mut Random| {
        let world = random.world(Variety::Costs);
        let classes = Vec::from_iter(world.cells().map(|_| random.pick(&[-5, 0, 1, 1 << 40])));
        let table = [-5, 1, 1 << 40]
            .map(|class| (class, random.pick(&[0.0, 1.0, 2.5, 9.0, f64::INFINITY])));
        let edits = random.some(&Vec::from_iter(world.cells()), 1..=12);
        (world, classes, table, edits)
    };
    for_tolled_cases(120, 30, make, |(world, classes, table, edits)| {
        let (mut grid, mut base, mut seen) = (world.grid(), world.clone(), world.clone());
        grid.set_classes(classes.iter().copied()).unwrap();
        let (before, fences) = (grid.snapshot(), grid.fences().unwrap());
        seen.has_costs = true;
        for (cell, class) in world.cells().zip(classes) {
            if let Some(&(_, cost)) = table.iter().find(|pair| pair.0 == *class) {
                seen.set(cell, finite(cost).map_or(Ground::Wall, Ground::Open));
            }
        }
        for (turn, &cell) in edits.iter().enumerate() {
            match world
                .sides(cell)
                .first()
                .filter(|_| turn % 2 == 1 && !matches!(world.shape, Shape::Voxels(2..)))
            {
                Some(&other) if seen.tolls.fences.contains_key(&(cell, other)) => {
                    assert_eq!(grid.unfence(cell, other), Ok(true));
                    seen.tolls
                        .fences
                        .retain(|&pair, _| pair != (cell, other) && pair != (other, cell));
                }
                Some(&other) => {
                    grid.fence(Fence::new(cell, other).cost(2.0)).unwrap();
                    seen.tolls
                        .fences
                        .extend([((cell, other), 2.0), ((other, cell), 2.0)]);
                }
                None => {
                    base.toggle(&mut grid, cell);
                    seen.set(cell, base.at(cell));
                }
            }
            let Some(&source) = seen.open_cells().first() else {
                continue;
            };
            let (plain, field) = (seen.grid(), |query: Distance| {
                with_rules!(query, world)
                    .sources([source])
                    .travel(Travel::From)
                    .run()
                    .unwrap()
            });
            assert_eq!(
                field(Distance::new(&grid).cost_table(*table)).values(),
                field(Distance::new(&plain)).values()
            );
            assert_eq!(grid.fences(), plain.fences());
        }
        let before = before.restore().unwrap();
        assert_eq!(
            (before.classes().unwrap().as_ref(), before.fences().unwrap()),
            (Some(classes), fences)
        );
    });
}
