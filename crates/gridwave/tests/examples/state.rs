//! Walkers with a state, schedules, limits and empty lists of places.

use gridwave::{
    Distance, Error, ErrorKind, Escape, Grid, Hex, Moves, People, RouteQuery, Routes, Schedule,
    Travel, Values,
};

use crate::{
    INF, assert_close, corner_to_corner, costs, escape, marked, plain, serpentine, values,
};

const FORKLIFT: [(f64, f64); 4] = [(1.5, 0.5), (-1.5, 0.5), (-1.5, -0.5), (1.5, -0.5)];

fn blocked(cell: (usize, usize), start: f64, end: f64, every: Option<f64>) -> Schedule {
    let mut schedule = Schedule::new();
    schedule.block([cell], start, end, every).unwrap();
    schedule
}

#[test]
fn a_turn_costs_in_proportion_to_its_angle() {
    let grid = Grid::open(5, 5).unwrap();
    let on_the_spot = |moves, to| {
        let query = RouteQuery::new(&grid, (2, 2), (2, 2))
            .moves(moves)
            .turn_cost(90.0);
        query
            .heading((0, 1))
            .final_heading(to)
            .cost()
            .unwrap()
            .unwrap()
    };
    assert_eq!(on_the_spot(Moves::FOUR, (0, -7)), 180.0);
    assert_eq!(on_the_spot(Moves::EIGHT, (-1, -1)), 135.0);
    assert_close(
        on_the_spot(Moves::SIXTEEN, (1, 2)),
        0.5f64.atan().to_degrees(),
    );
    assert_close(on_the_spot(Moves::hex(Hex::OddR), (1, -1)), 120.0);

    let route = corner_to_corner(&grid)
        .turn_cost(3.0)
        .heading((1, 0))
        .run()
        .unwrap()
        .unwrap();
    assert_eq!(
        *route.times().unwrap(),
        [0.0, 1.0, 2.0, 3.0, 4.0, 8.0, 9.0, 10.0, 11.0]
    );
    assert_eq!(route.headings()[4..6], [[1, 0], [0, 1]]);
}

#[test]
fn a_long_walker_turns_only_where_it_has_room() {
    let aisle = plain("###########/.......#.../.........../.......#.../###########");
    let turn_round = |col| {
        let query = RouteQuery::new(&aisle, (2, col), (2, col))
            .footprint(FORKLIFT)
            .turn_cost(0.5);
        query.heading((0, 1)).final_heading((0, -1)).cost().unwrap()
    };
    assert_eq!((turn_round(3), turn_round(7)), (Some(1.0), Some(3.0)));
}

#[test]
fn a_wave_over_headings_outgrows_its_lanes() {
    let grid = serpentine(401);
    let (steps, turns) = (402.0 * 200.0 + 400.0, 400.0);
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let field = Distance::new(&grid)
            .sources([(0, 0)])
            .moves(moves)
            .turn_cost(1.0)
            .run()
            .unwrap();
        assert_eq!(field.max(), Some(steps + turns));
        let route = corner_to_corner(&grid).moves(moves).turn_cost(1.0);
        assert_eq!(route.cost(), Ok(Some(steps + turns)));
    }
}

#[test]
fn keys_are_fetched_and_listed() {
    let drawing = "b.A.S.a.B.G";
    let grid = plain(drawing);
    let locks = [("red", 'a', 'A'), ("blue", 'b', 'B')];
    let query = locks.iter().fold(
        RouteQuery::new(&grid, (0, 4), (0, 10)),
        |query, &(name, key, door)| {
            query
                .key(name, marked(drawing, key))
                .door(name, marked(drawing, door))
        },
    );
    let route = query.run().unwrap().unwrap();
    assert_eq!((route.cost(), route.key_steps()), (18.0, &[2, 8][..]));
    assert_eq!(route.keys(), ["red", "blue"]);
    assert_eq!(query.door("green", [(0, 9)]).run(), Ok(None));
}

#[test]
fn a_key_is_fetched_from_near_or_far_on_a_large_map() {
    let grid = Grid::open(1024, 1024).unwrap();
    let cost = |key| {
        RouteQuery::new(&grid, (0, 0), (0, 9))
            .door("a", [(0, 9)])
            .key("a", [key])
            .cost()
    };
    assert_eq!(
        [(3, 0), (1000, 0)].map(cost),
        [Ok(Some(15.0)), Ok(Some(2009.0))]
    );
}

#[test]
fn a_field_with_doors_depends_on_the_way_of_travel() {
    let hall = Grid::open(1, 5).unwrap();
    let query = Distance::new(&hall)
        .sources([(0, 1)])
        .key("a", [(0, 0)])
        .door("a", [(0, 3)]);
    assert_eq!(
        query.clone().travel(Travel::From).run().unwrap().values(),
        Values::Int(&[1, 0, 1, 4, 5])
    );
    let field = query.run().unwrap();
    assert_eq!(values(&field), [1.0, 0.0, 1.0, 2.0, INF]);

    let refusals = [
        field.directions().err(),
        field.directions_3d().err(),
        field.next_step((0, 2)).err(),
        field.nearest().err(),
        field.route_from((0, 2)).err(),
        field.flee(1.2).err(),
    ];
    assert!(field.has_state() && !field.is_verifiable());
    assert!(refusals.iter().all(|error| {
        error
            .as_ref()
            .unwrap()
            .to_string()
            .contains("ask for a route")
    }));
}

#[test]
fn sixteen_cells_are_visited_in_the_best_order() {
    let grid = Grid::open(61, 61).unwrap();
    let lattice = (0..16)
        .map(|at| at * 7 % 16)
        .map(|at| (at / 4 * 20, at % 4 * 20));
    let tour = RouteQuery::new(&grid, (0, 0), (0, 0)).visit(lattice);
    assert_eq!(tour.cost(), Ok(Some(320.0)));
    assert_eq!(
        tour.visit([(1, 1)]).run().unwrap_err().option(),
        Some("visit")
    );
}

#[test]
fn many_waypoints_are_passed_in_order() {
    let hall = Grid::open(1, 9).unwrap();
    let patrol = RouteQuery::new(&hall, (0, 0), (0, 0)).via([(0, 8), (0, 0)].repeat(30));
    assert_eq!(patrol.cost(), Ok(Some(480.0)));
    assert_eq!(patrol.clone().moves(Moves::ANY).cost(), Ok(Some(480.0)));
    assert_eq!(patrol.turn_cost(1.0).cost(), Ok(Some(480.0 + 2.0 * 59.0)));
}

#[test]
fn a_span_includes_its_start_but_not_its_end() {
    let hall = Grid::open(1, 3).unwrap();
    let times = |start, end| {
        let route = corner_to_corner(&hall)
            .schedule(&blocked((0, 1), start, end, None))
            .run()
            .unwrap();
        route.map(|route| route.times().unwrap().into_owned())
    };
    assert_eq!(times(0.0, 1.0).unwrap(), [0.0, 1.0, 2.0]);
    assert_eq!(times(2.0, INF).unwrap(), [0.0, 1.0, 2.0]);
    assert_eq!(times(1.5, 4.0).unwrap(), [0.0, 4.0, 5.0]);
    assert_eq!(times(1.0, INF), None);
}

#[test]
fn the_size_of_the_clock_widens_no_tie() {
    let (hall, now) = (Grid::open(1, 3).unwrap(), 1.8e9);
    let query =
        corner_to_corner(&hall)
            .delay(now)
            .schedule(&blocked((0, 1), now + 1.99, now + 5.0, None));
    assert_eq!(query.cost(), Ok(Some(6.0)));
    let field = Distance::new(&hall)
        .sources([(0, 0)])
        .delay(now)
        .schedule(&blocked((0, 1), now + 1.99, now + 5.0, None));
    assert_eq!(values(&field.run().unwrap()), [now, now + 1.0, now + 6.0]);
}

#[test]
fn a_period_costs_only_the_waits_that_are_tried() {
    let hall = Grid::open(1, 3).unwrap();
    let gate = blocked((0, 1), 0.0, 3.0, Some(5.0));
    assert_eq!(
        corner_to_corner(&hall).schedule(&gate).limit(1e15).cost(),
        Ok(Some(4.0))
    );

    let mut never = gate.clone();
    never.block([(0, 1)], 3.0, 5.0, Some(5.0)).unwrap();
    assert_eq!(
        corner_to_corner(&hall).schedule(&never).limit(1e5).cost(),
        Ok(None)
    );
    assert!(never.is_shut((0, 1), 1004.0) && !gate.is_shut((0, 1), 1004.0));
}

#[test]
fn a_plain_route_can_be_reserved() {
    let grid = costs("1 3 1/1 1 1");
    let first = RouteQuery::new(&grid, (0, 0), (0, 1))
        .delay(1.0)
        .run()
        .unwrap()
        .unwrap();
    assert_eq!(*first.times().unwrap(), [1.0, 3.0]);
    let mut schedule = Schedule::new();
    schedule.reserve(&first).unwrap();
    let shut = [0.0, 2.9, 3.0].map(|time| schedule.shut_at(time).unwrap());
    assert_eq!(shut, [vec![], vec![(0, 0)], vec![(0, 1)]]);

    let query = RouteQuery::new(&grid, (1, 1), (0, 1)).schedule(&schedule);
    assert_eq!(
        (query.cost(), query.stay(true).cost()),
        (Ok(Some(2.0)), Ok(None))
    );
}

#[test]
fn an_escape_waits_for_a_gate_only_while_the_fire_allows() {
    let drawing = "F...S..E";
    let grid = plain(drawing);
    let out = |opens| {
        escape(&grid, drawing)
            .schedule(&blocked((0, 6), 0.0, opens, None))
            .run()
            .unwrap()
    };
    assert_eq!((out(5.0).time(), out(5.0).slack()), (Some(6.0), 1.0));
    assert_eq!((out(6.0).time(), out(6.0).slack()), (None, 0.0));
}

#[test]
fn a_hazard_reaches_the_walls_that_a_table_of_costs_opens() {
    let mut grid = plain("..#..");
    grid.set_classes([0, 0, 1, 0, 0]).unwrap();
    let swimmer = Escape::new(&grid, (0, 0))
        .exits([(0, 4)])
        .cost_table([(1, 1.0)]);
    assert_eq!(
        swimmer
            .clone()
            .arrival(&[INF, INF, 3.0, INF, INF])
            .run()
            .unwrap()
            .slack(),
        1.0
    );
    assert_eq!(swimmer.until(9.0).fire_times().unwrap(), [9.0; 5]);
}

#[test]
fn a_limit_cuts_off_dearer_routes() {
    let grid = plain(".#./.#./...");
    let query = || RouteQuery::new(&grid, (0, 0), (0, 2));
    for moves in [Moves::FOUR, Moves::SIXTEEN, Moves::ANY] {
        assert_eq!(
            [6.0, 5.9].map(|limit| query().moves(moves).limit(limit).cost()),
            [Ok(Some(6.0)), Ok(None)]
        );
    }
    assert_eq!(
        [8.0, 7.9].map(|limit| query().turn_cost(1.0).limit(limit).cost()),
        [Ok(Some(8.0)), Ok(None)]
    );
    assert_eq!(query().breaks(1).limit(5.0).tradeoff(), Ok(vec![(1, 2.0)]));
    let closest = query().closest(true).limit(5.0).run().unwrap().unwrap();
    assert_eq!(
        (closest.cells().last(), closest.complete()),
        (Some(&(1, 2)), false)
    );
}

#[test]
fn no_places_give_an_empty_answer() {
    for grid in [plain("..#."), costs("1 2 3 4")] {
        for query in [Distance::new(&grid), Distance::new(&grid).moves(Moves::ANY)] {
            let field = query.run().unwrap();
            assert_eq!((field.reached(), field.nearest()), (0, Ok(vec![-1; 4])));
            assert_eq!(
                (field.route_from((0, 0)), field.next_step((0, 0))),
                (Ok(None), Ok(None))
            );
            assert_eq!(field.directions().unwrap(), [[0, 0]; 4]);
            assert_eq!(query.reach().unwrap().cells(), []);
        }
        let empty = || Distance::new(&grid);
        for query in [
            empty().turn_cost(1.0),
            empty().door("a", [(0, 0)]),
            empty().schedule(&Schedule::new()),
        ] {
            assert_eq!(query.run().unwrap().reached(), 0);
        }
        let nowhere = RouteQuery::to_any(&grid, (0, 0), []);
        assert_eq!((nowhere.run(), nowhere.plan().is_ok()), (Ok(None), true));
        assert_eq!(nowhere.closest(true).run(), Ok(None));
    }
    let grid = plain("..#.");
    let routes = Routes::new(&grid, [((0, 2), (0, 0)), ((0, 1), (0, 0))])
        .run()
        .unwrap();
    assert_eq!((&routes[0], routes[1].is_some()), (&None, true));
    assert_eq!(
        Routes::new(&grid, [((5, 5), (0, 0))])
            .run()
            .unwrap_err()
            .kind(),
        ErrorKind::Place
    );
}

#[test]
fn bad_options_are_named() {
    let grid = plain("...../..#../.....");
    let (route, gate) = (
        || corner_to_corner(&grid),
        blocked((0, 1), 0.0, 1.0, Some(2.0)),
    );
    let names = (0..17).fold(route(), |query, name| {
        query.key(&name.to_string(), [(0, 1)])
    });
    let out = || Escape::new(&grid, (0, 0));
    let refusals: [(Option<Error>, &str); 21] = [
        (route().turn_cost(-1.0).run().err(), "turn_cost"),
        (route().turn_cost(f64::NAN).run().err(), "turn_cost"),
        (
            route().turn_cost(1.0).moves(Moves::ANY).run().err(),
            "turn_cost",
        ),
        (route().heading((1, 1)).run().err(), "heading"),
        (route().final_heading((0, 0)).run().err(), "final_heading"),
        (
            route().footprint([(0.0, 0.0), (1.0, 1.0)]).run().err(),
            "footprint",
        ),
        (
            route()
                .footprint([(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 2.0)])
                .run()
                .err(),
            "footprint",
        ),
        (
            route()
                .footprint([(0.0, 0.0), (500.0, 0.0), (0.0, 1.0)])
                .run()
                .err(),
            "footprint",
        ),
        (
            route().footprint(FORKLIFT).breaks(1).run().err(),
            "footprint",
        ),
        (names.run().err(), "keys"),
        (route().via([(0, 1)]).closest(true).run().err(), "via"),
        (route().limit(-1.0).run().err(), "limit"),
        (route().delay(-1.0).run().err(), "delay"),
        (route().schedule(&gate).run().err(), "limit"),
        (route().turn_cost(1.0).stages(INF).err(), "turn_cost"),
        (out().schedule(&gate).run().err(), "until"),
        (
            out()
                .door("a", [(0, 1)])
                .people(People::Evenly(1.0))
                .crowd()
                .err(),
            "keys",
        ),
        (Schedule::new().block([(0, 0)], 2.0, 1.0, None).err(), "end"),
        (
            Schedule::new().block([(0, 0)], 0.0, INF, Some(1.0)).err(),
            "every",
        ),
        (
            Schedule::new().block([(0, 0)], 0.0, 1.0, Some(0.0)).err(),
            "every",
        ),
        (
            Schedule::new()
                .reserve_cells(&[(0, 0), (0, 1)], &[1.0, 0.0])
                .err(),
            "times",
        ),
    ];
    for (number, (error, option)) in refusals.into_iter().enumerate() {
        assert_eq!(
            error.and_then(|error| error.option()),
            Some(option),
            "{number}"
        );
    }
    let misplaced = [
        route().key("a", [(1, 2)]),
        route().door("a", [(9, 9)]),
        route().via([(1, 2)]),
        route().schedule(&blocked((0, 5), 0.0, 1.0, None)),
        RouteQuery::new(&grid, (1, 1), (0, 0))
            .footprint(FORKLIFT)
            .heading((0, 1)),
    ];
    assert!(
        misplaced
            .iter()
            .all(|query| query.run().unwrap_err().kind() == ErrorKind::Place)
    );
}
