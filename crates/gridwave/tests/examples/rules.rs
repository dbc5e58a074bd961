//! Fences, seams, and the rules of one query, on maps small enough to check by eye.

use gridwave::{
    Corners, Distance, ErrorKind, Escape, Fence, Grid, Hex, Moves, RouteQuery, Values, Wrap,
};

fn cost(query: RouteQuery) -> Option<f64> {
    query.cost().unwrap()
}

#[test]
fn an_occupied_cell_has_a_distance_but_is_out_of_range() {
    let grid = Grid::open(1, 4).unwrap();
    let query = Distance::new(&grid)
        .sources([(0, 0)])
        .occupied([(0, 0), (0, 2)]);
    assert_eq!(
        query.run().unwrap().values(),
        Values::Int(&[0, 1, 2, gridwave::UNREACHED])
    );
    assert_eq!(query.reach().unwrap().cells(), [(0, 0), (0, 1)]);
}

#[test]
fn a_fields_map_keeps_none_of_its_rules_but_its_flee_map_does() {
    let grid = Grid::open(1, 9).unwrap();
    let field = Distance::new(&grid)
        .sources([(0, 0)])
        .occupied([(0, 0), (0, 4)])
        .run()
        .unwrap();
    assert_eq!(
        cost(RouteQuery::new(field.grid(), (0, 0), (0, 8))),
        Some(8.0)
    );
    let away = field.flee(1.2).unwrap();
    assert_eq!(
        away.route_from((0, 1)).unwrap().unwrap().cells(),
        [(0, 1), (0, 2), (0, 3)]
    );
}

#[test]
fn occupied_cells_are_no_walls_for_the_corner_rule() {
    let grid = Grid::open(2, 2).unwrap();
    let query = RouteQuery::new(&grid, (0, 0), (1, 1)).occupied([(0, 1), (1, 0)]);
    assert_eq!(cost(query.clone()), None);
    assert_eq!(cost(query.moves(Moves::EIGHT.diagonal(1.0))), Some(1.0));
}

#[test]
fn a_wide_walker_keeps_clear_of_occupied_cells_but_those_at_its_ends() {
    let grid = Grid::open(4, 8).unwrap();
    let square = RouteQuery::new(&grid, (0, 0), (0, 6)).size(2);
    assert_eq!(
        cost(square.clone().occupied([(0, 0), (1, 1), (1, 7)])),
        Some(6.0)
    );
    assert_eq!(cost(square.clone().occupied([(1, 3)])), Some(10.0));
    assert_eq!(cost(square.occupied([(1, 3), (3, 4)])), None);
    let disc = RouteQuery::new(&grid, (0, 0), (0, 7)).clearance(0.6);
    assert_eq!(cost(disc.occupied([(0, 1), (1, 4)])), Some(13.0));
}

#[test]
fn a_pen_of_walls_and_fences_holds_unless_corners_may_always_be_cut() {
    let mut grid = Grid::from_rows(&["..", "#."]).unwrap();
    grid.fence(Fence::new((0, 0), (0, 1))).unwrap();
    let out =
        |corners| cost(RouteQuery::new(&grid, (0, 0), (1, 1)).moves(Moves::EIGHT.corners(corners)));
    assert_eq!(
        [Corners::Never, Corners::One, Corners::Always].map(|rule| out(rule).is_some()),
        [false, false, true]
    );
    assert!(!grid.is_clear((0, 0), (0, 1)) && grid.is_clear((0, 1), (1, 1)));
}

#[test]
fn fire_crosses_a_fence_at_once_or_not_at_all() {
    let mut grid = Grid::open(1, 4).unwrap();
    grid.add_fences(&[
        Fence::new((0, 0), (0, 1)).cost(9.0),
        Fence::new((0, 2), (0, 3)),
    ])
    .unwrap();
    let times = Escape::new(&grid, (0, 3))
        .fires([(0, 0)])
        .fire_times()
        .unwrap();
    assert_eq!(times, [0.0, 1.0, 2.0, f64::INFINITY]);
}

#[test]
fn a_fence_needs_a_side_and_a_price() {
    let mut grid = Grid::open(4, 4).unwrap();
    let good = Fence::new((0, 0), (0, 1));
    for (bad, kind) in [
        (Fence::new((0, 0), (0, 2)), ErrorKind::Place),
        (Fence::new((0, 0), (0, 0)), ErrorKind::Place),
        (Fence::new((0, 3), (0, 4)), ErrorKind::Place),
        (Fence::new((0, 3), (0, 0)), ErrorKind::Place),
        (good.cost(-1.0), ErrorKind::Cost),
        (good.cost(f64::NAN), ErrorKind::Cost),
    ] {
        assert_eq!(grid.add_fences(&[good, bad]).unwrap_err().kind(), kind);
        assert!(!grid.has_fences());
    }
    grid.fence(Fence::new((1, 1), (2, 2))).unwrap();
    let query = RouteQuery::new(&grid, (1, 1), (2, 2));
    assert_eq!(cost(query.clone().moves(Moves::hex(Hex::OddR))), Some(2.0));
    for moves in [Moves::EIGHT, Moves::hex(Hex::EvenR)] {
        assert_eq!(
            query.clone().moves(moves).cost().unwrap_err().cell(),
            Some((1, 1))
        );
    }
}

#[test]
fn parting_two_edges_takes_down_the_fences_across_them() {
    let mut grid = Grid::open(3, 3).unwrap();
    grid.set_wrap(Some(Wrap::Both)).unwrap();
    let (across_rows, across_cols) = (
        Fence::new((0, 0), (2, 0)),
        Fence::new((0, 0), (0, 2)).cost(2.0),
    );
    grid.add_fences(&[across_rows, across_cols]).unwrap();
    assert_eq!(grid.fences().unwrap(), [across_rows, across_cols]);
    assert_eq!(
        Escape::new(&grid, (1, 1))
            .fires([(0, 0)])
            .run()
            .unwrap_err()
            .option(),
        Some("exits")
    );
    grid.set_wrap(Some(Wrap::Cols)).unwrap();
    assert_eq!(grid.fences().unwrap(), [across_cols]);
    assert_eq!(
        RouteQuery::new(&grid, (0, 0), (1, 1))
            .moves(Moves::hex(Hex::OddQ))
            .cost()
            .unwrap_err()
            .option(),
        Some("wrap")
    );
    assert_eq!(
        Grid::open(2, 9)
            .unwrap()
            .set_wrap(Some(Wrap::Rows))
            .unwrap_err()
            .option(),
        Some("wrap")
    );
}

#[test]
fn a_table_of_costs_needs_classes_and_one_cost_for_each() {
    let mut grid = Grid::from_rows(&[".#."]).unwrap();
    let swim = |grid: &Grid, table: &[(i64, f64)]| {
        RouteQuery::new(grid, (0, 0), (0, 2))
            .cost_table(table.iter().copied())
            .cost()
    };
    assert_eq!(
        swim(&grid, &[(7, 3.0)]).unwrap_err().option(),
        Some("cost_table")
    );
    grid.set_classes([0, 7, 0]).unwrap();
    assert_eq!(swim(&grid, &[(7, 3.0), (99, 1.0)]), Ok(Some(4.0)));
    for bad in [&[(7, 3.0), (7, 4.0)][..], &[(7, -1.0)], &[(7, f64::NAN)]] {
        assert_eq!(swim(&grid, bad).unwrap_err().option(), Some("cost_table"));
    }
    grid.rewrite(false, |_, costs| costs[0] = f64::INFINITY)
        .unwrap();
    assert_eq!(grid.classes().unwrap().unwrap(), [Grid::NO_CLASS, 7, 0]);
    let many = Grid::open(1, 65_536)
        .unwrap()
        .set_classes((0..65_536).map(|class: i32| class.into()));
    assert_eq!(many.unwrap_err().kind(), ErrorKind::Overflow);
}

#[test]
fn a_cube_burns_in_any_of_its_layers() {
    let mut grid = Grid::open(2 * 2, 6).unwrap();
    grid.set_layers(2).unwrap();
    let mut arrival = [f64::INFINITY; 24];
    arrival[3 * 6 + 3] = 1.5;
    let walker = Escape::new(&grid, (0, 0))
        .exits([(0, 4)])
        .moves(Moves::SIX)
        .size(2);
    assert_eq!(walker.clone().time(), Ok(Some(4.0)));
    assert_eq!(walker.arrival(&arrival).time(), Ok(None));
}

#[test]
fn a_table_of_costs_opens_nothing_that_a_clearance_has_shut() {
    let mut grid = Grid::from_rows(&["#..."]).unwrap();
    grid.set_classes([1, 0, 0, 0]).unwrap();
    let priced = grid
        .with_clearance(1.0)
        .unwrap()
        .with_cost_table(&[(0, 2.0)])
        .unwrap();
    assert_eq!(
        priced.to_costs().unwrap(),
        [f64::INFINITY, f64::INFINITY, 2.0, 2.0]
    );
}
