//! Snapping, the closest route, and many routes at once.

use std::collections::BTreeSet;

use super::geometry::Shape;
use super::oracle::route::{Budget, Curve, layers, replay};
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{assert_close, close_within, for_cases, on_every_path, with_rules};
use crate::{Cell, Distance, ErrorKind, Escape, RouteQuery, Routes};

/// A world whose cells have one size.
fn even_world(random: &mut Random) -> World {
    let mut worlds = std::iter::repeat_with(|| random.world(Variety::Costs));
    worlds
        .find(|world| world.surface.degrees.is_none())
        .unwrap()
}

fn any_world(random: &mut Random) -> World {
    let mut world = even_world(random);
    if random.chance(0.3) {
        random.add_clearance(&mut world);
    }
    world
}

fn any_cells(random: &mut Random, world: &World, most: usize) -> Vec<Cell> {
    random.some(&Vec::from_iter(world.cells()), 1..=most)
}

/// Of some cells, in their order, those nearest to any of `places` and at most `within` from it.
/// Those on the nearest floor come before all others, and count only if it is the same one or `within` is `None`.
fn nearest(world: &World, cells: Vec<Cell>, places: &[Cell], within: Option<f64>) -> Vec<Cell> {
    let lesser = |a: (usize, f64), b| if b < a { b } else { a };
    let away = |cell: Cell| {
        let to = |&place: &Cell| {
            world
                .straight(cell, place)
                .map_or(world.apart(cell, place), |gap| (0, gap))
        };
        places.iter().map(to).reduce(lesser).unwrap()
    };
    let most = within.map_or((usize::MAX, 0.0), |within| (0, within));
    let least = cells.iter().map(|&cell| away(cell)).fold(most, lesser);
    let ties = |(floors, gap)| floors == least.0 && close_within(gap, least.1, 0.0);
    Vec::from_iter(cells.into_iter().filter(|&cell| ties(away(cell))))
}

fn snapped(world: &World, cell: Cell, within: f64) -> Option<Cell> {
    nearest(world, world.open_cells(), &[cell], Some(within))
        .first()
        .copied()
}

/// Where a place snaps for the walker. From an open cell, each step must lead through an open cell, and away.
fn snapped_for_walker(world: &World, cell: Cell, within: f64) -> Option<Cell> {
    let floor = world.cleared();
    if !world.is_open(cell) {
        return snapped(&floor, cell, within);
    }
    let mut straight = world.clone();
    (straight.corners, straight.surface.max_slope) = (None, None);
    straight.shape = match world.shape {
        Shape::Knights => Shape::Squares,
        Shape::Voxels(_) => Shape::Voxels(1),
        shape => shape,
    };
    let away = |other| world.straight(cell, other).unwrap();
    let (mut reached, mut waiting) = (BTreeSet::from([cell]), vec![cell]);
    while let Some(from) = waiting.pop() {
        for (to, _) in straight.neighbours(from) {
            if world.is_open(to) && away(to) > away(from) * (1.0 + 1e-12) && reached.insert(to) {
                waiting.push(to);
            }
        }
    }
    let fitting = reached.into_iter().filter(|&cell| floor.is_open(cell));
    nearest(world, fitting.collect(), &[cell], Some(within))
        .first()
        .copied()
}

#[test]
fn each_query_snaps_its_places_to_the_nearest_open_cells() {
    let make = |random: &mut Random| {
        let world = any_world(random);
        let places = [(); 3].map(|()| any_cells(random, &world, 1)[0]);
        let within = random.pick(&[0.0, 1.0, 2.5, 5.0, 20.0, f64::INFINITY]) * world.cell_size.1;
        (world, places, within)
    };
    for_cases(600, 50, make, |(world, [start, goal, fire], within)| {
        let (grid, within) = (world.grid(), *within);
        let ends = [start, goal].map(|&cell| snapped_for_walker(world, cell, within));
        let flame = snapped(world, *fire, within);
        assert_eq!(
            grid.with_moves(world.moves()).snap(*fire, within),
            Ok(flame)
        );

        let route = |start, goal| with_rules!(RouteQuery::new(&grid, start, goal), world);
        let field = |source| with_rules!(Distance::new(&grid), world).sources([source]);
        let escape = |start, exit, fire| {
            with_rules!(Escape::new(&grid, start), world)
                .exits([exit])
                .fires([fire])
        };
        let answer = route(*start, *goal).snap(within).run();
        let ([Some(from), Some(to)], Some(flame)) = (ends, flame) else {
            assert_eq!(answer.is_err(), ends.contains(&None));
            let error = escape(*start, *goal, *fire).snap(within).run().unwrap_err();
            assert!(error.kind() == ErrorKind::Place && error.to_string().contains("`snap`"));
            return;
        };
        assert_eq!(answer, route(from, to).run());
        let fields = [field(*goal).snap(within), field(to)].map(|query| query.run().unwrap());
        assert_eq!(fields[0].values(), fields[1].values());
        assert_eq!(fields[0].nearest(), fields[1].nearest());
        let escapes = [
            escape(*start, *goal, *fire).snap(within),
            escape(from, to, flame),
        ];
        assert_eq!(escapes[0].run(), escapes[1].run());
        assert_eq!(escapes[0].time(), escapes[1].time());
    });
}

/// A world in pieces, with a budget that its walker may have.
fn broken_world(random: &mut Random) -> (World, Budget) {
    let mut world = even_world(random);
    let (rubble, spared) = (
        random.pick(&[0.0, 0.3, 0.6]),
        random.pick(&world.open_cells()),
    );
    for cell in world.open_cells() {
        if cell != spared && random.chance(rubble) {
            world.set(cell, random.pick(&[Ground::Wall, Ground::Solid]));
        }
    }
    let (most, cost) = (random.pick(&[1, 2, 5]), random.pick(&[0.0, 2.0, 0.3]));
    let none = Budget::free_breaks(0);
    let budget = random.pick(&[
        none,
        none,
        Budget::Breaks { most, cost },
        if world.allows_jumps() {
            let (breaks, jumps) = (most, 2);
            [
                Budget::Jumps { most },
                Budget::Both {
                    breaks,
                    cost,
                    jumps,
                },
            ][usize::from(cost > 0.0)]
        } else {
            none
        },
    ]);
    if !matches!(
        budget,
        Budget::Breaks { most: 1.., .. } | Budget::Both { .. }
    ) && random.chance(0.3)
    {
        random.add_clearance(&mut world);
    }
    (world, budget)
}

macro_rules! with_budget {
    ($query:expr, $budget:expr) => {
        match $budget {
            Budget::Both {
                breaks,
                cost,
                jumps,
            } => $query
                .breaks(breaks as u64)
                .break_cost(cost)
                .jumps(jumps as u64),
            Budget::Jumps { most } => $query.jumps(most as u64),
            Budget::Breaks { most, cost } => $query.breaks(most as u64).break_cost(cost),
        }
    };
}

#[test]
fn the_closest_route_is_the_cheapest_to_the_nearest_cells_in_reach() {
    let make = |random: &mut Random| {
        let (world, budget) = broken_world(random);
        let (start, most) = (
            random.pick(&world.cleared().open_cells()),
            random.pick(&[1, 1, 3, 30]),
        );
        let goals = any_cells(random, &world, most);
        (world, budget, start, goals)
    };
    for_cases(500, 60, make, |(world, budget, start, goals)| {
        let (grid, floor) = (world.grid(), world.cleared());
        let layers = layers(&floor, *start, *budget, |_, _| true);
        let is_reached = |&cell: &Cell| {
            layers
                .iter()
                .any(|layer| layer[floor.index(cell)].is_finite())
        };
        let ends = nearest(
            world,
            floor.cells().filter(is_reached).collect(),
            goals,
            None,
        );
        let curve = Curve::from_layers(&floor, &layers, &ends);
        on_every_path(|| {
            let query = RouteQuery::to_any(&grid, *start, goals.iter().copied());
            let query = with_budget!(with_rules!(query, world), *budget).closest(true);
            let route = query.run().unwrap().unwrap();
            assert_close("the cost", Some(route.cost()), curve.best());
            assert_close("cost()", query.cost().unwrap(), curve.best());
            curve.assert_spends_least(replay(&floor, &route, *budget).1);
            assert!(route.cells()[0] == *start && ends.contains(route.cells().last().unwrap()));
            assert_eq!(route.complete(), goals.iter().any(is_reached));
        });
    });
}

#[test]
fn many_routes_are_the_single_ones_on_any_number_of_threads() {
    let make = |random: &mut Random| {
        let (world, budget) = broken_world(random);
        let open = world.cleared().open_cells();
        let starts = random.some(&open, 0..=9);
        let pairs = Vec::from_iter(starts.into_iter().map(|start| (start, random.pick(&open))));
        (world, budget, pairs, random.chance(0.3))
    };
    for_cases(100, 50, make, |(world, budget, pairs, closest)| {
        let grid = world.grid();
        on_every_path(|| {
            let single = |&(start, goal): &(Cell, Cell)| {
                let query = with_rules!(RouteQuery::new(&grid, start, goal), world);
                with_budget!(query, *budget)
                    .closest(*closest)
                    .run()
                    .unwrap()
            };
            let query = with_rules!(Routes::new(&grid, pairs.iter().copied()), world);
            let routes = with_budget!(query, *budget)
                .closest(*closest)
                .run()
                .unwrap();
            assert_eq!(routes, Vec::from_iter(pairs.iter().map(single)));
        });
    });
}
