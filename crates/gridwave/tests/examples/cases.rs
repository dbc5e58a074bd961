//! Small cases that path finders often get wrong, each named for the fault that it rules out.

use std::f64::consts::SQRT_2;

use gridwave::{
    Corners, CostModel, Distance, ErrorKind, Escape, Grid, Moves, RouteQuery, Travel, Values,
};

use crate::{assert_close, corner_to_corner, costs, escape, plain, values};

fn entering(grid: &Grid) -> Distance<'_> {
    Distance::new(grid).cost_model(CostModel::Enter)
}

#[test]
fn costs_do_not_wrap() {
    let grid = costs("1 200 200 1");
    let field = entering(&grid).sources([(0, 0)]).travel(Travel::From).run();
    assert_eq!(values(&field.unwrap()), [0.0, 200.0, 400.0, 401.0]);
}

#[test]
fn sizes_do_not_wrap() {
    let error = Grid::from_mask(65_536, 65_536, &[true; 4]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Shape);
    let wraps_to_four = usize::MAX / 2 + 3;
    let error = Grid::from_mask(wraps_to_four, 2, &[true; 4]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Shape);
}

#[test]
fn memory_does_not_grow_with_the_budget() {
    let grid = plain(".#./###/.#.");
    let query = corner_to_corner(&grid).breaks(1_000_000_000);
    let used =
        allocation_counter::measure(|| assert_eq!(query.run().unwrap().unwrap().cost(), 4.0));
    assert!(used.bytes_total < 4 << 20, "{used:?}");
}

#[test]
fn a_cell_can_be_visited_again_with_fewer_breaks_spent() {
    let grid = plain(".#.#/..#.");
    let cost = |breaks| corner_to_corner(&grid).breaks(breaks).cost().unwrap();
    assert_eq!([0, 1, 2].map(cost), [None, Some(4.0), Some(4.0)]);
}

#[test]
fn a_cell_can_be_visited_again_with_fewer_jumps_spent() {
    let grid = plain("..##./...#.");
    let cost = |jumps| corner_to_corner(&grid).jumps(jumps).cost().unwrap();
    assert_eq!([0, 1, 2].map(cost), [None, Some(5.0), Some(3.0)]);
}

#[test]
fn cells_can_improve_more_often_than_there_are_cells() {
    let grid = costs("9 50 50/5 5 9");
    let query = Distance::new(&grid).sources([(0, 1), (1, 1)]);
    let field = query.moves(Moves::EIGHT).run().unwrap();
    let expected = [7.0 * SQRT_2, 0.0, 36.5, 5.0, 0.0, 7.0];
    for (value, expected) in values(&field).into_iter().zip(expected) {
        assert_close(value, expected);
    }
}

#[test]
fn rows_and_columns_are_not_swapped() {
    let grid = plain(".#./.#./...");
    assert_eq!(RouteQuery::new(&grid, (0, 0), (0, 2)).cost(), Ok(Some(6.0)));
}

#[test]
fn arrays_are_in_row_order() {
    let grid = costs("1 9 2/3 4 5");
    let query = entering(&grid).sources([(0, 0)]).travel(Travel::From);
    let field = query.run().unwrap();
    assert!(matches!(
        field.values(),
        Values::Float([0.0, 9.0, 11.0, 3.0, 7.0, 12.0])
    ));
}

#[test]
fn a_negative_cost_is_an_error_that_names_its_cell() {
    let error = Grid::from_costs(1, 3, &[2.0, -5.0, 3.0]).unwrap_err();
    assert_eq!(
        (error.kind(), error.cell()),
        (ErrorKind::Cost, Some((0, 1)))
    );
    assert!(
        error.to_string().replace(' ', "").contains("0,1"),
        "{error}"
    );
}

#[test]
fn no_data_is_not_a_cost() {
    let grid = costs("NaN NaN NaN/4 9 4");
    let query = RouteQuery::new(&grid, (1, 0), (1, 2)).cost_model(CostModel::Enter);
    assert_eq!(query.cost(), Ok(Some(13.0)));
    assert_eq!(query.breaks(3).break_cost(0.0).cost(), Ok(Some(13.0)));
}

#[test]
fn a_route_over_zero_costs_ends() {
    let grid = costs("0 0 0/0 0 0/0 0 0");
    let field = Distance::new(&grid).sources([(0, 2)]).run().unwrap();
    let direct = RouteQuery::new(&grid, (0, 0), (0, 2)).run();
    for route in [direct, field.route_from((0, 0))] {
        let route = route.unwrap().unwrap();
        assert_eq!((route.cost(), route.cells().last()), (0.0, Some(&(0, 2))));
        assert!(route.cells().len() <= 9);
    }
}

#[test]
fn the_corner_rules_differ() {
    let by_rule = |drawing| {
        let grid = plain(drawing);
        let moves =
            [Corners::Never, Corners::One, Corners::Always].map(|c| Moves::EIGHT.corners(c));
        moves.map(|moves| corner_to_corner(&grid).moves(moves).cost().unwrap())
    };
    assert_eq!(by_rule(".#/.."), [Some(2.0), Some(SQRT_2), Some(SQRT_2)]);
    assert_eq!(by_rule(".#/#."), [None, None, Some(SQRT_2)]);
}

#[test]
fn start_at_the_goal_is_not_the_same_as_no_route() {
    let route = corner_to_corner(&plain(".")).run().unwrap().unwrap();
    assert_eq!((route.cells(), route.cost()), (&[(0, 0)][..], 0.0));
    assert!(corner_to_corner(&plain(".#.")).run().unwrap().is_none());
}

#[test]
fn every_source_is_zero() {
    let grid = plain("....");
    let field = Distance::new(&grid)
        .sources([(0, 0), (0, 3)])
        .run()
        .unwrap();
    assert!(matches!(field.values(), Values::Int([0, 1, 1, 0])));
}

#[test]
fn sources_may_be_neighbours() {
    let grid = plain("...");
    let field = Distance::new(&grid)
        .sources([(0, 0), (0, 1)])
        .run()
        .unwrap();
    assert!(matches!(field.values(), Values::Int([0, 0, 1])));
    assert_eq!(field.nearest().unwrap(), [0, 1, 1]);
}

#[test]
fn a_search_leaves_no_state_behind() {
    let grid = plain(".../##./...");
    let search = || {
        RouteQuery::new(&grid, (0, 0), (2, 0))
            .run()
            .unwrap()
            .unwrap()
    };
    let around = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)];
    for route in [search(), search()] {
        assert_eq!((route.cost(), route.cells()), (6.0, &around[..]));
    }
}

#[test]
fn stepping_off_the_map_counts_and_a_tie_burns() {
    for (drawing, time) in [
        ("S", Some(1.0)),
        ("###/#S./###", Some(2.0)),
        ("F##/#S./###", Some(2.0)),
        ("##F/#S./###", None),
        ("##F/#S./#.#/#.#", Some(3.0)),
    ] {
        let grid = plain(drawing);
        assert_eq!(escape(&grid, drawing).time(), Ok(time), "{drawing}");
        assert_eq!(
            escape(&grid, drawing).run().unwrap().time(),
            time,
            "{drawing}"
        );
    }
}

#[test]
fn rounding_buys_no_break() {
    let grid = plain("....../....../....#./......");
    let query = corner_to_corner(&grid).moves(Moves::EIGHT).breaks(1);
    let route = query.run().unwrap().unwrap();
    assert_close(route.cost(), 2.0 + 3.0 * SQRT_2);
    assert!(route.broken().is_empty());
    assert_eq!(query.tradeoff().unwrap().len(), 1);
}

#[test]
fn rounding_does_not_beat_the_fire() {
    let drawing = "F..E..S";
    let mut grid = plain(drawing);
    grid.set_cell_size(0.1, 0.1).unwrap();
    assert!(!escape(&grid, drawing).run().unwrap().escaped());
    assert_eq!(escape(&grid, drawing).time(), Ok(None));
    let everyone = Escape::everyone(&grid).fires([(0, 0)]).exits([(0, 3)]);
    let slack = everyone.slack().unwrap();
    assert!(!slack.is_safe((0, 6)));
    assert_eq!((slack.safe(), slack.trapped(), slack.sealed()), (5, 2, 0));
}

#[test]
fn a_field_points_toward_its_sources() {
    let grid = costs("9 1 1 1");
    let field = entering(&grid).sources([(0, 0), (0, 3)]).run().unwrap();
    assert_eq!(values(&field), [0.0, 2.0, 1.0, 0.0]);
    assert_eq!(
        field.directions().unwrap(),
        [[0, 0], [0, 1], [0, 1], [0, 0]]
    );
}

#[test]
fn sweeps_do_not_stop_early() {
    let mut grid = costs("9 50 1/1 50 50/1 9 50");
    grid.set_cell_size(1.0, 2.0).unwrap();
    let query = entering(&grid).sources([(2, 0)]).travel(Travel::From);
    let field = query.moves(Moves::EIGHT).run().unwrap();
    // Right, up, across to the cheap corner, and down.
    assert_close(field.get((1, 2)).unwrap(), 18.0 + 50.0 + 5f64.sqrt() + 50.0);
}

#[test]
fn the_first_way_out_is_not_taken_for_the_shortest() {
    let drawing = "###./#S.#/...#/...#";
    assert_eq!(escape(&plain(drawing), drawing).time(), Ok(Some(3.0)));
}
