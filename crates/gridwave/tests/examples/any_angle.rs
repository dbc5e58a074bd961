//! Any angle: known answers, and what is refused.

use gridwave::{Corners, Distance, Escape, Grid, Link, Moves, RouteQuery, Walk};

use crate::errors::assert_names;
use crate::{assert_close, corner_to_corner, costs, plain, serpentine};

#[test]
fn a_route_bends_only_at_the_corners_of_walls() {
    let grid = plain("...#...../...#...../........./.........");
    let query = RouteQuery::new(&grid, (0, 0), (0, 8)).moves(Moves::ANY);
    let route = query.run().unwrap().unwrap();
    assert_eq!(route.cells(), [(0, 0), (2, 2), (2, 4), (0, 8)]);
    assert_close(route.cost(), 8f64.sqrt() + 2.0 + 20f64.sqrt());
}

#[test]
fn corridors_one_cell_wide_have_their_length() {
    let lines = [(1, 1), (1, 65_534), (65_534, 1), (1, 70_000), (70_000, 1)];
    let lines = lines.map(|(rows, cols)| (Grid::open(rows, cols).unwrap(), rows + cols - 2));
    for (grid, length) in lines.into_iter().chain([(serpentine(101), 51 * 100 + 100)]) {
        let (end, length) = ((grid.rows() - 1, grid.cols() - 1), Some(length as f64));
        assert_eq!(corner_to_corner(&grid).moves(Moves::ANY).cost(), Ok(length));
        let field = Distance::new(&grid)
            .sources([(0, 0)])
            .moves(Moves::ANY)
            .run()
            .unwrap();
        assert_eq!(field.get(end), length);
        assert_eq!(
            field.route_from(end).unwrap().map(|route| route.cost()),
            length
        );
    }
}

#[test]
fn a_wide_walker_takes_the_stairs_to_the_nearer_exit() {
    let mut grid = Grid::from_fn(200, 100, |(row, col)| row >= 50 || col != 50).unwrap();
    grid.set_layers(2).unwrap();
    grid.set_cell_size(0.5, 0.5).unwrap();
    grid.link(Link::new((82, 28), (182, 28), 7.0)).unwrap();
    let exits = [(110, 99), (182, 8)];
    let query = Distance::new(&grid).sources(exits).moves(Moves::ANY);
    let field = query.clearance(0.75).run().unwrap();
    // The wall is three cells thick for this walker, and a cell longer.
    let (start, route) = ((11, 82), field.route_from((11, 82)).unwrap().unwrap());
    assert_eq!(
        route.cells(),
        [start, (51, 52), (82, 28), (182, 28), exits[1]]
    );
    let length = (50.0 + 31f64.hypot(24.0) + 20.0) * 0.5 + 7.0;
    assert_close(route.cost(), length);
    assert!((length..1.015 * length).contains(&field.get(start).unwrap()));
    assert_eq!(field.nearest().unwrap()[start.0 * 100 + start.1], 1);
}

#[test]
fn what_needs_moves_between_cells_is_refused_with_a_pointer_to_16() {
    let (flat, mut hilly) = (plain("../.."), plain("../.."));
    hilly.set_elevation(&[0.0, 1.0, 2.0, 3.0]).unwrap();
    let route = |grid| corner_to_corner(grid).moves(Moves::ANY);
    let escape = Escape::new(&flat, (0, 0)).moves(Moves::ANY).run();
    let refusals = [
        (route(&flat).breaks(1), &["breaks", "moves"][..]),
        (route(&flat).jumps(1), &["jumps", "moves"]),
        (
            route(&flat).moves(Moves::ANY.corners(Corners::One)),
            &["corners", "moves"],
        ),
        (
            route(&flat).moves(Moves::ANY.diagonal(1.5)),
            &["diagonal", "moves"],
        ),
        (route(&hilly).walk(Walk::Tobler), &["walk", "moves"]),
        (route(&hilly).max_slope(1.0), &["max_slope", "moves"]),
    ];
    let results = refusals.map(|(query, names)| (query.run().map(drop), names));
    for (result, names) in results
        .into_iter()
        .chain([(escape.map(drop), &["moves"][..])])
    {
        let message = result.as_ref().unwrap_err().to_string();
        assert!(
            message.contains("any angle") && message.contains("16"),
            "{message}"
        );
        assert_names(result, names);
    }
}

#[test]
fn the_way_down_a_field_takes_a_free_link_and_not_the_walk_beside_it() {
    let mut grid = plain("....");
    grid.link(Link::new((0, 0), (0, 1), 0.0)).unwrap();
    let field = Distance::new(&grid)
        .sources([(0, 3)])
        .moves(Moves::ANY)
        .run()
        .unwrap();
    let route = field.route_from((0, 0)).unwrap().unwrap();
    assert_eq!((route.cost(), route.links()), (2.0, &[0][..]));
}

#[test]
fn a_cheap_diagonal_counts_beside_the_dearest_cells() {
    let grid = costs("1 1e12/1e12 1");
    let query = Distance::new(&grid).sources_with_starts([((0, 0), 0.0), ((1, 1), 5.0)]);
    let field = query.moves(Moves::ANY).run().unwrap();
    assert_close(field.get((1, 1)).unwrap(), 2f64.sqrt());
}

#[test]
fn one_of_two_equal_ways_around_a_pillar_is_kept() {
    let grid = plain("##.##/....#/.#.../..#.#/#...#");
    let query = RouteQuery::new(&grid, (3, 1), (2, 2)).moves(Moves::ANY);
    assert_eq!(query.cost(), Ok(Some(6.0)));
}
