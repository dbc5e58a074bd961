//! Fields and routes at any angle, against the exact distance over a graph of all clear legs.

use super::geometry::{Shape, Surface};
use super::oracle::distances;
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{
    assert_close, bits, close_within, finite, for_cases, for_flat_cases, on_every_path, with_rules,
};
use crate::{
    Cell, Corners, CostModel, Distance, Grid, Matrix, Moves, Route, RouteQuery, Travel, tuning,
};

/// The engine path on which cones never give up.
const CONES: &str = "jump points and cones";

/// A world whose own moves are the eight that cut no corner.
fn any_world(random: &mut Random, variety: Variety) -> World {
    let mut worlds = std::iter::repeat_with(|| random.world(variety));
    let mut world = worlds
        .find(|world| world.shape == Shape::Squares && world.surface == Surface::default())
        .unwrap();
    (world.corners, world.diagonal) = (Some(Corners::Never), None);
    let (height, width) = world.cell_size;
    (world.model, world.cell_size.1) = (CostModel::Mean, width.clamp(height / 1.2, height * 1.2));
    world
}

/// Whether a leg stays a whole cell from every wall's centre, in rows or in columns.
pub fn is_clear(world: &World, from: Cell, to: Cell) -> bool {
    let [deep, down, right] = world.gap(from, to);
    let blocks = |wall: Cell| {
        let [_, row, col] = world.gap(from, wall);
        (down * col - right * row).abs() < down.abs() + right.abs() || wall == from
    };
    let mut between = (from.0.min(to.0)..=from.0.max(to.0))
        .flat_map(|row| (from.1.min(to.1)..=from.1.max(to.1)).map(move |col| (row, col)));
    deep == 0 && between.all(|cell| world.is_open(cell) || !blocks(cell))
}

/// Whether routes to one goal are found by cones, unless those give up.
fn suits_cones(world: &World) -> bool {
    let is_flat = world.layers.is_none_or(|count| count == 1) && world.links.is_empty();
    is_flat && !world.has_costs && world.cell_size.0 == world.cell_size.1
}

/// The true cost of going from a cell to each other, on a plain map.
fn true_distances(world: &World, source: Cell) -> Vec<f64> {
    true_distances_among(world, source, world.open_cells())
}

/// The same for some cells, which include the source and all where a way may bend.
fn true_distances_among(world: &World, source: Cell, mut waiting: Vec<Cell>) -> Vec<f64> {
    let mut values = vec![f64::INFINITY; world.ground.len()];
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
            // Cones and a wave may pass a wall on different sides.
            let routes = Vec::from_iter(routes);
            (bits(&values), (!suits_cones(world)).then_some(routes))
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
            let query = RouteQuery::new(&grid, cells[0], goal).moves(Moves::ANY);
            for path in ["tiles only", CONES] {
                let cost = tuning::on(path, || query.cost()).unwrap();
                assert_close(path, cost, finite(expected[world.index(goal)]));
            }
        }
    });
}

/// Checks the routes from the first cell to each, on a map that suits cones.
fn check_shortest(world: &World, grid: &Grid, cells: &[Cell]) {
    let is_wall = |cell, offset| {
        world
            .shifted(cell, offset)
            .is_some_and(|cell| !world.is_open(cell))
    };
    let may_bend = |&cell: &Cell| {
        let diagonals = [[0, -1, -1], [0, -1, 1], [0, 1, -1], [0, 1, 1]];
        cells.contains(&cell) || diagonals.iter().any(|&offset| is_wall(cell, offset))
    };
    let places = Vec::from_iter(world.open_cells().into_iter().filter(may_bend));
    let expected = true_distances_among(world, cells[0], places);
    for &goal in cells {
        for ends @ [from, to] in [[cells[0], goal], [goal, cells[0]]] {
            let query = RouteQuery::new(grid, from, to).moves(Moves::ANY);
            let route = tuning::on(CONES, || query.run()).unwrap();
            let (what, cost) = (
                format!("the length of {ends:?}"),
                route.as_ref().map(Route::cost),
            );
            assert_close(&what, cost, finite(expected[world.index(goal)]));
            let Some(route) = route else { continue };
            check_legs(world, &route, ends);
            for three in route.cells().windows(3) {
                assert!(
                    !is_clear(world, three[0], three[2]),
                    "{three:?} need not bend"
                );
            }
        }
    }
}

#[test]
fn cones_find_the_shortest_route_before_and_after_edits() {
    let make = |random: &mut Random| {
        let mut world = any_world(random, Variety::Lengths);
        world.cell_size.1 = world.cell_size.0;
        let edits = random.some(&Vec::from_iter(world.cells()), 1..=8);
        (random.some(&world.open_cells(), 12..=12), edits, world)
    };
    for_flat_cases(400, 36, make, |(cells, edits, world)| {
        let (mut grid, mut world) = (world.grid(), world.clone());
        check_shortest(&world, &grid, cells);
        for &cell in edits.iter().filter(|cell| !cells.contains(cell)) {
            world.toggle(&mut grid, cell);
        }
        check_shortest(&world, &grid, cells);
    });
}

/// Here a cone spans several words, or a thin map is many words long.
#[test]
fn cones_find_the_shortest_route_among_far_walls() {
    let make = |random: &mut Random| {
        let mut world = any_world(random, Variety::Steps);
        let (thin, wide) = (random.whole(1..=4), random.whole(100..=180));
        (world.rows, world.cols) =
            random.pick(&[(thin, 400), (400, thin), (wide, 140), (140, wide)]);
        world.ground = vec![Ground::Open(1.0); world.rows * world.cols];
        for (top, left) in random.some(&world.open_cells(), 1..=10) {
            let (short, long) = (random.whole(1..=2), random.whole(1..=40));
            let (down, across) = random.pick(&[(short, long), (long, short), (1, 1)]);
            for row in top..world.rows.min(top + down) {
                (left..world.cols.min(left + across))
                    .for_each(|col| world.set((row, col), Ground::Wall));
            }
        }
        world.set((0, 0), Ground::Open(1.0));
        (random.some(&world.open_cells(), 6..=6), world)
    };
    for_flat_cases(24, 1, make, |(cells, world)| {
        check_shortest(world, &world.grid(), cells)
    });
}

#[test]
fn a_field_agrees_with_routes_limits_labels_and_a_matrix_for_any_walker() {
    let make = |random: &mut Random| {
        let variety = random.pick(&[Variety::Lengths, Variety::Costs]);
        let mut world = any_world(random, variety);
        if random.chance(0.5) {
            random.add_clearance(&mut world);
        }
        let open = world.cleared().open_cells();
        (random.some(&open, 1..=3), random.some(&open, 8..=8), world)
    };
    for_cases(200, 48, make, |(exits, cells, world)| {
        let (grid, cleared) = (world.grid(), world.cleared());
        let query = with_rules!(Distance::new(&grid), world)
            .moves(Moves::ANY)
            .sources(exits.iter().copied());
        let field = query.run().unwrap();
        let (nearest, cell_side) = (
            field.nearest().unwrap(),
            world.cell_size.0.max(world.cell_size.1),
        );
        let most = distances(
            &cleared,
            &Vec::from_iter(exits.iter().map(|&exit| (exit, 0.0))),
            Travel::To,
        );
        let matrix = with_rules!(Matrix::new(&grid), world).moves(Moves::ANY);
        let matrix = matrix
            .origins(cells.iter().copied())
            .destination(exits.iter().copied());
        for (&cell, entry) in cells.iter().zip(matrix.run().unwrap()) {
            let (value, most) = (field.get(cell), most[world.index(cell)]);
            assert_eq!((finite(entry), value.is_some()), (value, most.is_finite()));
            let query = RouteQuery::to_any(&grid, cell, exits.iter().copied());
            let direct = with_rules!(query, world).moves(Moves::ANY).run().unwrap();
            let down = field.route_from(cell).unwrap();
            assert_eq!([down.is_some(), direct.is_some()], [value.is_some(); 2]);
            let (Some(value), Some(down), Some(direct)) = (value, down, direct) else {
                continue;
            };
            let end = direct.cells()[direct.cells().len() - 1];
            assert!(exits.contains(&end) && value <= most * (1.0 + 1e-9));
            check_legs(&cleared, &direct, [cell, end]);
            check_legs(
                &cleared,
                &down,
                [cell, exits[nearest[world.index(cell)] as usize]],
            );
            // So near a source, and among so many walls, the error is larger than on real maps. On oblong cells, a direction may be 45° off.
            for cost in [down.cost(), direct.cost()]
                .into_iter()
                .filter(|_| !world.has_costs)
            {
                let is_oblong = world.cell_size.0 != world.cell_size.1;
                let margin = if is_oblong { 0.3 } else { 0.05 } * value + 0.3 * cell_side;
                assert!(
                    close_within(cost, value, margin),
                    "{cell:?} has {value}, and a route of {cost}"
                );
            }
        }
        let limit = field.get(cells[0]).unwrap_or(0.0);
        let (near, reach) = (
            query.clone().limit(limit).run().unwrap(),
            query.limit(limit).travel(Travel::To).reach().unwrap(),
        );
        for cell in world.cells() {
            let (value, doubt) = (field.get(cell).unwrap_or(f64::INFINITY), 1e-7 * limit);
            assert_eq!(near.get(cell), reach.get(cell));
            let is_right = match near.get(cell) {
                Some(near) => near <= limit + doubt && close_within(near, value, doubt),
                None => value >= limit - doubt,
            };
            assert!(
                is_right,
                "{cell:?} has {:?} under {limit}, not {value}",
                near.get(cell)
            );
        }
    });
}

/// Among pillars, a wave goes on lowering values after it has met the goal, while its bound prunes.
#[test]
fn a_route_from_a_wave_is_close_to_the_shortest_among_pillars() {
    for (side, start, goal) in [
        (128, (119, 15), (16, 81)),
        (256, (30, 107), (232, 174)),
        (512, (490, 188), (7, 334)),
    ] {
        let is_open =
            |(row, col): Cell| (row % 16 != 0 || col % 16 != 0) && (row != side / 2 || col < 9);
        let grid = Grid::from_fn(side, side, is_open).unwrap();
        let query = RouteQuery::new(&grid, start, goal).moves(Moves::ANY);
        let [exact, by_wave] =
            [CONES, "tiles only"].map(|path| tuning::on(path, || query.cost()).unwrap().unwrap());
        assert!(
            (exact..=exact * 1.02).contains(&by_wave),
            "{start:?} to {goal:?} costs {by_wave}, not {exact}"
        );
    }
}

#[test]
fn routes_over_smooth_costs_are_close_to_the_field() {
    let wave = |at: usize| (at as f64 / 25.0).sin();
    let costs = |row, line: &mut [f64]| {
        (line.iter_mut().enumerate())
            .for_each(|(col, cost)| *cost = 5.5 + 4.5 * wave(row) * wave(col + row / 2));
    };
    let grid = Grid::from_cost_rows(250, 250, costs).unwrap();
    let field = Distance::new(&grid)
        .sources([(100, 30)])
        .moves(Moves::ANY)
        .run()
        .unwrap();
    let shares = Vec::from_iter((0..25).map(|at| {
        let start = (20 + at / 5 * 50, 70 + at % 5 * 40);
        let cost = RouteQuery::new(&grid, start, (100, 30))
            .moves(Moves::ANY)
            .cost();
        cost.unwrap().unwrap() / field.get(start).unwrap()
    }));
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!(
        mean < 1.015 && shares.iter().all(|share| (0.985..1.06).contains(share)),
        "{shares:?}"
    );
}
