//! Single routes, with breaks and jumps.

use super::oracle::route::{Budget, Curve, layers, replay};
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{
    assert_close, by_path, for_cases, for_flat_cases, for_tolled_cases, on_every_path, with_rules,
};
use crate::{Cell, Corners, Distance, Grid, Link, Matrix, Moves, Route, RouteQuery, Travel, Walk};

#[derive(Debug)]
struct Case {
    world: World,
    start: Cell,
    goals: Vec<Cell>,
    budget: Budget,
}

impl Case {
    fn new(random: &mut Random, world: World, budget: Budget) -> Self {
        let open = world.cleared().open_cells();
        let mut targets = open.clone();
        if matches!(budget, Budget::Breaks { most: 1.., .. }) && random.chance(0.3) {
            targets.extend(world.cells().filter(|&cell| world.at(cell) == Ground::Wall));
        }
        let most_goals = random.pick(&[1, 1, 1, 3, 12]);
        let start = random.pick(&open);
        if random.chance(0.3) {
            // A near goal, which the search will try to reach without flooding the map.
            targets.retain(|goal| goal.0.abs_diff(start.0).max(goal.1.abs_diff(start.1)) <= 6);
        }
        let (start, goals) = match random.chance(0.35) {
            true => (open[0], vec![open[open.len() - 1]]),
            false => (start, random.some(&targets, 1..=most_goals)),
        };
        Self {
            world,
            start,
            goals,
            budget,
        }
    }

    fn walking(random: &mut Random) -> Self {
        let mut world = any_world(random);
        if random.chance(0.15) {
            random.add_clearance(&mut world);
        }
        Self::new(random, world, Budget::free_breaks(0))
    }

    fn breaking(random: &mut Random, budgets: &[usize]) -> Self {
        let mut world = any_world(random);
        // More walls, or few routes would have a use for their breaks.
        let (rubble, spared) = (
            random.pick(&[0.0, 0.2, 0.5]),
            random.pick(&world.open_cells()),
        );
        for cell in world.open_cells() {
            if cell != spared && random.chance(rubble) {
                world.set(cell, Ground::Wall);
            }
        }
        let most = random.pick(budgets);
        let steep = random.pick(&[255.0, 3000.0, 32_760.0, 65_530.0, 70_000.0]);
        let cost = random.pick(&[0.0, 0.0, 0.0, 0.3, 1.0, 2.0, 25.0, steep]);
        Self::new(random, world, Budget::Breaks { most, cost })
    }

    fn jumping(random: &mut Random, budgets: &[usize]) -> Self {
        let mut world = any_world(random);
        while !world.allows_jumps() {
            world = any_world(random);
        }
        if random.chance(0.1) {
            random.add_clearance(&mut world);
        }
        let most = random.pick(budgets);
        Self::new(random, world, Budget::Jumps { most })
    }

    fn breaking_and_jumping(random: &mut Random, budgets: &[usize]) -> Self {
        loop {
            let case = Self::breaking(random, budgets);
            if let (true, Budget::Breaks { most: breaks, cost }) =
                (case.world.allows_jumps(), case.budget)
            {
                let jumps = random.pick(budgets);
                let budget = Budget::Both {
                    breaks,
                    cost,
                    jumps,
                };
                return Self { budget, ..case };
            }
        }
    }

    fn query<'a>(&self, grid: &'a Grid) -> RouteQuery<'a> {
        let query = match self.goals[..] {
            [goal] => RouteQuery::new(grid, self.start, goal),
            _ => RouteQuery::to_any(grid, self.start, self.goals.iter().copied()),
        };
        let query = with_rules!(query, self.world);
        match self.budget {
            Budget::Jumps { most } => query.jumps(most as u64),
            Budget::Both {
                breaks,
                cost,
                jumps,
            } => query
                .breaks(breaks as u64)
                .break_cost(cost)
                .jumps(jumps as u64),
            Budget::Breaks { most: 0, .. } => query,
            Budget::Breaks { most, cost: 0.0 } if !self.world.has_costs => {
                query.breaks(most as u64)
            }
            Budget::Breaks { most, cost } => query.breaks(most as u64).break_cost(cost),
        }
    }
}

fn any_world(random: &mut Random) -> World {
    let variety = random.pick(&[Variety::Steps, Variety::Costs, Variety::WildCosts]);
    random.world(variety)
}

fn check_against_layers(case: &Case) {
    let floor = case.world.cleared();
    let layers = layers(&floor, case.start, case.budget, |_, _| true);
    check(case, &Curve::from_layers(&floor, &layers, &case.goals));
}

fn check(case: &Case, curve: &Curve) {
    let (grid, floor) = (case.world.grid(), case.world.cleared());
    let results = by_path(|path| {
        let query = case.query(&grid);
        assert_close("cost()", query.cost().unwrap(), curve.best());

        let route = query.run().unwrap();
        assert_close(
            "the route's cost",
            route.as_ref().map(|r| r.cost()),
            curve.best(),
        );
        if let Some(route) = &route {
            let (_, spent) = replay(&floor, route, case.budget);
            assert_eq!(route.cells()[0], case.start);
            assert!(case.goals.contains(route.cells().last().unwrap()));
            curve.assert_spends_least(spent);
        }

        let is_mixed = matches!(case.budget, Budget::Both { .. });
        let tradeoff = query.tradeoff();
        assert_eq!(tradeoff.is_err(), is_mixed);
        let tradeoff = tradeoff.unwrap_or_default();
        let budgets = Vec::from_iter(tradeoff.iter().map(|&(budget, _)| budget as usize));
        if let Some(falls) = curve.falls().filter(|_| !is_mixed) {
            assert_eq!(budgets, falls, "the trade-off, for costs {:?}", curve.0);
        }
        for &(budget, cost) in &tradeoff {
            assert_close(
                "a trade-off's cost",
                Some(cost),
                Some(curve.0[budget as usize]),
            );
        }
        let fingerprint = |route: Option<Route>| route.map(|r| (r.cells().to_vec(), r.cost()));
        let route = fingerprint(route);
        if path.starts_with("bands") {
            let alone = fingerprint(query.threads(1).run().unwrap());
            assert_eq!(route, alone, "the threads changed the route");
        }
        (route, tradeoff)
    });
    // Equal routes may differ between methods, which the input alone chooses, but not between CPUs.
    if let Some(other_cpu) = results.get("SSE2") {
        assert_eq!(*other_cpu, results["tiles only"]);
        assert_eq!(
            results["SSE2 jump points"],
            results["jump points and cones"]
        );
    }
}

#[test]
fn routes_match_dijkstra() {
    for_cases(1200, 70, Case::walking, check_against_layers);
}

#[test]
fn routes_with_fences_seams_and_rules_match_a_layered_search() {
    let make = |random: &mut Random| match random.whole(0..=7) {
        0 | 1 => Case::breaking(random, &[1, 2, 3]),
        2 => Case::jumping(random, &[1, 3]),
        3 => Case::breaking_and_jumping(random, &[1, 2]),
        _ => Case::walking(random),
    };
    for_tolled_cases(600, 56, make, check_against_layers);
}

#[test]
fn breaks_match_trying_every_set_of_walls() {
    let make = |random: &mut Random| Case::breaking(random, &[1, 2, 3]);
    for_cases(800, 4, make, |case| {
        let curve = Curve::from_every_set(&case.world, case.start, &case.goals, case.budget);
        check(case, &curve);
    });
}

#[test]
fn breaks_match_a_layered_search() {
    let make = |random: &mut Random| Case::breaking(random, &[1, 1, 2, 3, 6]);
    for_cases(500, 70, make, check_against_layers);
}

#[test]
fn jumps_match_a_layered_search() {
    let make = |random: &mut Random| Case::jumping(random, &[1, 1, 2, 3, 6]);
    for_cases(400, 70, make, check_against_layers);
}

#[test]
fn breaks_with_jumps_match_a_layered_search() {
    let make = |random: &mut Random| Case::breaking_and_jumping(random, &[1, 1, 2, 3, 6]);
    for_cases(240, 28, make, check_against_layers);
    let make = |random: &mut Random| Case::breaking_and_jumping(random, &[1, 20]);
    for_cases(60, 18, make, check_against_layers);
    let make = |random: &mut Random| Case::breaking_and_jumping(random, &[2, 26]);
    for_cases(40, 18, make, check_against_layers);
    let make = |random: &mut Random| Case::breaking_and_jumping(random, &[1, 3]);
    for_cases(30, 90, make, check_against_layers);
}

#[test]
fn breaks_with_jumps_are_refused_once_their_levels_fill_the_table() {
    let costs = |row: usize, line: &mut [f64]| {
        for (col, cost) in line.iter_mut().enumerate() {
            *cost = [f64::INFINITY, 50.0, 90.0][(row * row + col * 7 + row * col) % 3];
        }
        line[0] = 1.0;
    };
    let grid = Grid::from_cost_rows(60, 60, costs).unwrap();
    let query = RouteQuery::new(&grid, (0, 0), (59, 59))
        .breaks(8)
        .break_cost(0.0)
        .jumps(8);
    let cost = query.run().unwrap().map(|route| route.cost());
    // The cost alone needs only two rows of levels at a time.
    assert_eq!(
        crate::tuning::with_small_table(|| query.cost()).unwrap(),
        cost
    );
    let error = crate::tuning::with_small_table(|| query.run()).unwrap_err();
    assert_eq!(error.option(), Some("jumps"));
    assert!(
        error
            .to_string()
            .contains("more than 1 MiB of budget levels"),
        "{error}"
    );
}

#[test]
fn routes_across_many_tiles_match_a_layered_search() {
    let make = |random: &mut Random| match random.whole(0..=3) {
        0 => Case::breaking(random, &[1, 3]),
        1 => Case::jumping(random, &[1, 3]),
        _ => Case::walking(random),
    };
    for_cases(60, 200, make, check_against_layers);
}

#[test]
fn large_budgets_match_a_layered_search() {
    let make = |random: &mut Random| match random.chance(0.5) {
        true => Case::breaking(random, &[11, 20, 70]),
        false => Case::jumping(random, &[11, 20, 40]),
    };
    for_cases(160, 40, make, check_against_layers);
}

#[test]
fn budgets_that_seldom_bind_match_a_layered_search() {
    let make = |random: &mut Random| match random.chance(0.5) {
        true => Case::breaking(random, &[25, 40]),
        false => Case::jumping(random, &[25]),
    };
    for_cases(200, 36, make, check_against_layers);
}

#[test]
fn jump_points_find_the_cheapest_route_between_any_two_cells() {
    let make = |random: &mut Random| {
        let mut world = random.world(Variety::Steps);
        let diagonal = random.pick(&[None, None, Some(1.5), Some(1.1), Some(1.9)]);
        world.diagonal = diagonal.filter(|_| world.corners.is_some());
        // A few edits show that the scanned lines follow the walls.
        let edits = random.some(&Vec::from_iter(world.cells()), 0..=20);
        (random.some(&world.open_cells(), 30..=30), edits, world)
    };
    let check = |(cells, edits, world): &(Vec<Cell>, Vec<Cell>, World)| {
        let (mut grid, mut world, start) = (world.grid(), world.clone(), cells[0]);
        let budget = Budget::free_breaks(0);
        for edits in [&[][..], edits] {
            for &cell in edits.iter().filter(|cell| !cells.contains(cell)) {
                world.toggle(&mut grid, cell);
            }
            let costs = layers(&world, start, budget, |_, _| true).remove(0);
            for &goal in cells {
                let query = RouteQuery::new(&grid, start, goal).moves(world.moves());
                let route = crate::tuning::on("jump points and cones", || query.run().unwrap());
                let expected = super::finite(costs[world.index(goal)]);
                assert_close("the cost", route.as_ref().map(Route::cost), expected);
                if let Some(route) = route {
                    replay(&world, &route, budget);
                    assert_eq!(
                        (route.cells()[0], route.cells().last()),
                        (start, Some(&goal))
                    );
                }
            }
        }
    };
    for_flat_cases(1000, 70, make, check);
    // Scans and runs pause only on larger maps.
    for_flat_cases(20, 450, make, check);
}

#[test]
fn jump_points_take_links_to_the_cheapest_of_a_few_goals() {
    let make = |random: &mut Random| {
        let mut world = random.world(Variety::Steps);
        let diagonal = random.pick(&[None, None, Some(1.0), Some(1.5)]);
        world.diagonal = diagonal.filter(|_| world.corners.is_some());
        let (open, mut grid) = (world.open_cells(), world.grid());
        for _ in 0..random.whole(0..=4) {
            let (from, to) = (random.pick(&open), random.pick(&open));
            let link = Link::new(from, to, random.pick(&[0.0, 1.0, 7.0, 60.0]));
            if from != to {
                grid.link(link.one_way(random.chance(0.3))).unwrap();
            }
        }
        (
            grid,
            world.moves(),
            random.some(&open, 1..=4),
            random.some(&open, 10..=10),
        )
    };
    // A field has no heuristic and no jump points.
    let check = |(grid, moves, goals, starts): &(Grid, Moves, Vec<Cell>, Vec<Cell>)| {
        let field = Distance::new(grid)
            .moves(*moves)
            .sources(goals.iter().copied());
        let field = field.travel(Travel::To).run().unwrap();
        for &start in starts {
            let query = RouteQuery::to_any(grid, start, goals.iter().copied()).moves(*moves);
            let route = crate::tuning::on("jump points and cones", || query.run().unwrap());
            assert_close(
                "the cost",
                route.as_ref().map(Route::cost),
                field.get(start),
            );
            let Some(route) = route else { continue };
            assert!(route.cells()[0] == start && goals.contains(route.cells().last().unwrap()));
            for (at, pair) in route.cells().windows(2).enumerate() {
                let joins = |link: &Link| {
                    [[link.from(), link.to()], [link.to(), link.from()]]
                        .contains(&[pair[0], pair[1]])
                };
                match route.links().contains(&at) {
                    true => assert!(grid.links().iter().any(joins)),
                    false => assert_eq!(
                        pair[0]
                            .0
                            .abs_diff(pair[1].0)
                            .max(pair[0].1.abs_diff(pair[1].1)),
                        1
                    ),
                }
                assert!(field.get(pair[1]) <= field.get(pair[0]) && grid.is_open(pair[1]));
            }
        }
    };
    for_flat_cases(1200, 70, make, check);
    for_flat_cases(20, 450, make, check);
}

/// Costs that are even over whole tiles make the coarse search's bound as tight as it gets, and so does an even slope
/// for the bound from heights.
#[test]
fn routes_over_patches_and_ramps_cost_what_the_field_says() {
    let make = |random: &mut Random| {
        let (rows, cols, patch) = (
            random.whole(20..=150),
            random.whole(20..=150),
            random.pick(&[16, 32, 21]),
        );
        let kinds =
            [(); 3].map(|()| random.pick(&[0.0, 0.1, 1.0, 1.0, 2.0, 5.0, 40.0, f64::INFINITY]));
        let patches = Vec::from_iter((0..100).map(|_| random.pick(&kinds)));
        let mut costs = Vec::from_iter(
            (0..rows * cols).map(|at| patches[at / cols / patch * 10 + at % cols / patch]),
        );
        let ends = Vec::from_iter(
            (0..10).map(|_| (random.whole(0..=rows - 1), random.whole(0..=cols - 1))),
        );
        for (row, col) in &ends {
            costs[row * cols + col] = costs[row * cols + col].min(40.0);
        }
        let mut grid = Grid::from_costs(rows, cols, &costs).unwrap();
        grid.set_cell_size(1.0, random.pick(&[1.0, 1.0, 0.4, 3.0]))
            .unwrap();
        let tilt = [(); 2].map(|()| random.real(-0.4, 0.4));
        let heights = Vec::from_iter(
            (0..rows * cols).map(|at| (at / cols) as f64 * tilt[0] + (at % cols) as f64 * tilt[1]),
        );
        grid.set_elevation(&heights).unwrap();
        let moves = random.pick(&[
            Moves::FOUR,
            Moves::EIGHT,
            Moves::EIGHT.corners(Corners::Always),
            Moves::SIXTEEN,
        ]);
        (
            grid,
            moves,
            random.pick(&[None, None, Some(Walk::Tobler), Some(Walk::RWalk)]),
            ends,
            random.whole(1..=2),
        )
    };
    for_flat_cases(120, 1, make, |(grid, moves, walk, ends, goals)| {
        let (goals, starts) = ends.split_at(*goals);
        let mut field = Distance::new(grid)
            .moves(*moves)
            .sources(goals.iter().copied());
        field = walk.iter().fold(field, |field, &walk| field.walk(walk));
        let field = field.travel(Travel::To).run().unwrap();
        for &start in starts {
            let mut query = RouteQuery::to_any(grid, start, goals.iter().copied()).moves(*moves);
            query = walk.iter().fold(query, |query, &walk| query.walk(walk));
            let route = crate::tuning::on("a coarse search first", || query.run().unwrap());
            assert_close(
                "the cost",
                route.map(|route| route.cost()),
                field.get(start),
            );
        }
    });
}

#[test]
fn routes_stay_cheapest_as_cheap_cells_come_and_go() {
    let make = |random: &mut Random| {
        let mut world = random.world(Variety::Lengths);
        let (usual, cells) = (random.pick(&[1.0, 5.0, 1e9]), world.open_cells());
        world.has_costs = true;
        cells
            .iter()
            .for_each(|&cell| world.set(cell, Ground::Open(usual)));
        let mut edits = random.some(&cells, 1..=12);
        let (row, col) = edits[0];
        edits.extend(
            cells
                .iter()
                .filter(|cell| cell.0 == row && cell.1.abs_diff(col) < 9),
        );
        edits.extend(random.some(&edits.clone(), 0..=20));
        let edits = Vec::from_iter(
            edits
                .into_iter()
                .map(|cell| (cell, usual * random.pick(&[0.0, 0.01, 0.5, 1.0, 3.0]))),
        );
        let most = random.pick(&[0, 0, 0, 1]);
        (
            Case::new(random, world, Budget::Breaks { most, cost: 0.5 }),
            edits,
        )
    };
    for_cases(150, 130, make, |(case, edits)| {
        let (mut grid, mut world) = (case.world.grid(), case.world.clone());
        for some in edits.chunks(edits.len().div_ceil(3)) {
            for &(cell, cost) in some {
                grid.set_cost(cell, cost).unwrap();
                world.set(cell, Ground::Open(cost));
            }
            let least = world.costs().into_iter().fold(f64::INFINITY, f64::min);
            assert_eq!(grid.terrain().costs.as_ref().unwrap().least.overall, least);
            let layers = layers(&world, case.start, case.budget, |_, _| true);
            let expected = Curve::from_layers(&world, &layers, &case.goals).best();
            for path in ["tiles only", "queue or heap only"] {
                assert_close(
                    "the cost",
                    crate::tuning::on(path, || case.query(&grid).cost().unwrap()),
                    expected,
                );
            }
        }
    });
}

/// A matrix stops each wave early, and may solve a pair only one way round.
#[test]
fn a_matrix_holds_what_whole_fields_do() {
    let make = |random: &mut Random| {
        let world = any_world(random);
        let (mut open, middle) = (world.open_cells(), random.pick(&world.open_cells()));
        let origins = random.some(&open, 1..=5);
        open.retain(|cell| cell.0.abs_diff(middle.0).max(cell.1.abs_diff(middle.1)) < 30);
        let destinations = match random.chance(0.4) {
            true => origins.clone(),
            false => random.some(&open, 5..=12),
        };
        (world, origins, destinations)
    };
    for_cases(120, 150, make, |(world, origins, destinations)| {
        let grid = world.grid();
        let fields = Vec::from_iter(origins.iter().map(|&origin| {
            let field = Distance::new(&grid).sources([origin]).travel(Travel::From);
            with_rules!(field, world).run().unwrap()
        }));
        let query = Matrix::new(&grid).origins(origins.iter().copied());
        let query = with_rules!(query.destinations(destinations.iter().copied()), world);
        on_every_path(|| {
            let costs = query.run().unwrap();
            for (field, line) in fields.iter().zip(costs.chunks(destinations.len())) {
                for (&end, &cost) in destinations.iter().zip(line) {
                    match origins == destinations {
                        true => assert_close("a cost", super::finite(cost), field.get(end)),
                        false => assert_eq!(super::finite(cost), field.get(end)),
                    }
                }
            }
            super::bits(&costs)
        });
    });
}
