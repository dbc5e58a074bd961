//! Fields and routes at any angle, against the exact distance over a graph of all clear legs.

use super::geometry::{Shape, Surface};
use super::oracle::distances;
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{assert_close, bits, finite, for_cases, on_every_path};
use crate::{Cell, Corners, Distance, Moves, Route, RouteQuery, Travel};

/// A world whose own moves are the eight that cut no corner.
fn any_world(random: &mut Random, variety: Variety) -> World {
    let mut worlds = std::iter::repeat_with(|| random.world(variety));
    let mut world = worlds
        .find(|world| world.shape == Shape::Squares && world.surface == Surface::default())
        .unwrap();
    (world.corners, world.diagonal) = (Some(Corners::Never), None);
    world
}

/// Whether a leg stays a whole cell from every wall's centre, in rows or in columns.
fn is_clear(world: &World, from: Cell, to: Cell) -> bool {
    let [deep, down, right] = world.gap(from, to);
    let blocks = |wall: Cell| {
        let [_, row, col] = world.gap(from, wall);
        (down * col - right * row).abs() < down.abs() + right.abs() || wall == from
    };
    let mut between = (from.0.min(to.0)..=from.0.max(to.0))
        .flat_map(|row| (from.1.min(to.1)..=from.1.max(to.1)).map(move |col| (row, col)));
    deep == 0 && between.all(|cell| world.is_open(cell) || !blocks(cell))
}

/// The true cost of going from a cell to each other, on a plain map.
fn true_distances(world: &World, source: Cell) -> Vec<f64> {
    let (mut values, mut waiting) = (vec![f64::INFINITY; world.ground.len()], world.open_cells());
    values[world.index(source)] = 0.0;
    while let Some(at) = (0..waiting.len()).min_by(|&a, &b| {
        values[world.index(waiting[a])].total_cmp(&values[world.index(waiting[b])])
    }) {
        let from = waiting.swap_remove(at);
        let (value, legs) = (
            values[world.index(from)],
            waiting
                .iter()
                .filter_map(|&to| Some((to, world.straight(from, to)?))),
        );
        for (to, cost, is_link) in legs.map(|(to, cost)| (to, cost, false)).chain(
            world
                .links_at(from, true)
                .map(|(to, cost)| (to, cost, true)),
        ) {
            if value + cost < values[world.index(to)] && (is_link || is_clear(world, from, to)) {
                values[world.index(to)] = value + cost;
            }
        }
    }
    values
}

/// Checks each leg, and adds up the cost along it by sampling.
fn check_legs(world: &World, route: &Route, ends: [Cell; 2]) {
    let (cells, mut cost, mut doubt) = (route.cells(), 0.0, 0.0);
    assert_eq!([cells[0], cells[cells.len() - 1]], ends);
    for (at, leg) in cells.windows(2).enumerate() {
        if route.links().contains(&at) {
            cost += world.link_cost(leg[0], leg[1]).unwrap();
            continue;
        }
        assert!(
            leg[0] != leg[1] && is_clear(world, leg[0], leg[1]),
            "{leg:?} of {cells:?} is not clear"
        );
        let [_, down, right] = world.gap(leg[0], leg[1]);
        // Every side of a cell is crossed between two of these samples.
        let samples = 2 * down.abs().max(1) * right.abs().max(1);
        for sample in 0..samples {
            let along =
                |way: isize| (way as f64 * (sample as f64 + 0.5) / samples as f64).round() as isize;
            let Ground::Open(price) = world.at(world
                .shifted(leg[0], [0, along(down), along(right)])
                .unwrap())
            else {
                panic!("{leg:?} crosses a wall");
            };
            cost += price * world.straight(leg[0], leg[1]).unwrap() / samples as f64;
            doubt += 1e-15 * cost;
        }
    }
    assert!(
        (route.cost() - cost).abs() <= 1e-9 * cost + doubt,
        "{cells:?} costs {cost}, not {}",
        route.cost()
    );
}

#[test]
fn a_leg_is_clear_when_no_wall_is_within_a_cell_of_it() {
    let make = |random: &mut Random| {
        let world = any_world(random, Variety::Steps);
        (random.some(&Vec::from_iter(world.cells()), 25..=25), world)
    };
    for_cases(200, 60, make, |(cells, world)| {
        let grid = world.grid();
        for (from, to) in cells
            .iter()
            .flat_map(|&from| cells.iter().map(move |&to| (from, to)))
        {
            assert_eq!(
                grid.is_clear(from, to),
                is_clear(world, from, to),
                "{from:?} to {to:?}"
            );
        }
    });
}

#[test]
fn fields_and_routes_lie_between_the_true_distance_and_that_of_eight_moves() {
    let make = |random: &mut Random| {
        let variety = random.pick(&[Variety::Lengths, Variety::Lengths, Variety::WildCosts]);
        let world = any_world(random, variety);
        (random.some(&world.open_cells(), 6..=6), world)
    };
    for_cases(240, 36, make, |(cells, world)| {
        let (grid, start) = (world.grid(), cells[0]);
        let most = distances(world, &[(start, 0.0)], Travel::From);
        let least = if world.has_costs {
            vec![0.0; most.len()]
        } else {
            true_distances(world, start)
        };
        let check = |cell: Cell, value: Option<f64>, is_field: bool| {
            // Where two fronts meet the distance is not convex, and a field may fall a little short.
            let dip = if is_field {
                0.15 * world.cell_size.0.max(world.cell_size.1)
            } else {
                0.0
            };
            let (least, most) = (least[world.index(cell)], most[world.index(cell)]);
            assert_eq!(value.is_some(), most.is_finite(), "at {cell:?}");
            let is_right = |value| {
                least * (1.0 - 1e-9) - dip <= value && (value <= most * (1.0 + 1e-9) || !is_field)
            };
            assert!(
                value.is_none_or(is_right),
                "{cell:?} has {value:?}, outside {least} to {most}"
            );
        };
        on_every_path(|| {
            let query = Distance::new(&grid).sources([start]).travel(Travel::From);
            let field = query
                .moves(Moves::ANY)
                .cost_model(world.model)
                .run()
                .unwrap();
            world
                .open_cells()
                .into_iter()
                .for_each(|cell| check(cell, field.get(cell), true));
            let nearest = field.nearest().unwrap();
            assert!(
                world
                    .cells()
                    .all(|cell| field.get(cell).is_some() == (nearest[world.index(cell)] == 0))
            );
            let routes = cells.iter().map(|&goal| {
                let query = RouteQuery::new(&grid, start, goal)
                    .moves(Moves::ANY)
                    .cost_model(world.model);
                let route = query.run().unwrap();
                assert_close(
                    "cost()",
                    query.cost().unwrap(),
                    route.as_ref().map(Route::cost),
                );
                check(goal, route.as_ref().map(Route::cost), false);
                route.inspect(|route| check_legs(world, route, [start, goal]))
            });
            let values = Vec::from_iter(world.cells().filter_map(|cell| field.get(cell)));
            (bits(&values), Vec::from_iter(routes))
        });
        let back = Distance::new(&grid)
            .sources([start])
            .moves(Moves::ANY)
            .run()
            .unwrap();
        for &cell in cells {
            back.route_from(cell)
                .unwrap()
                .inspect(|route| check_legs(world, route, [cell, start]));
        }
    });
}

/// A maze has no loops, so every way between two cells passes each wall on the same side.
#[test]
fn the_only_way_is_pulled_exactly_taut() {
    let make = |random: &mut Random| {
        let (mut world, scale) = (any_world(random, Variety::Lengths), random.whole(1..=4));
        (world.layers, world.links) = (None, Vec::new());
        let open = random.maze(&world);
        let is_open = |(row, col): Cell| open[world.index((row / scale, col / scale))];
        world.ground = Vec::from_iter(world.cells().map(|cell| {
            if is_open(cell) {
                Ground::Open(1.0)
            } else {
                Ground::Wall
            }
        }));
        (random.some(&world.open_cells(), 10..=10), world)
    };
    for_cases(100, 36, make, |(cells, world)| {
        let (grid, expected) = (world.grid(), true_distances(world, cells[0]));
        for &goal in cells {
            let cost = RouteQuery::new(&grid, cells[0], goal)
                .moves(Moves::ANY)
                .cost()
                .unwrap();
            assert_close("the length", cost, finite(expected[world.index(goal)]));
        }
    });
}
