//! Links, layers, hexagons, slopes and degrees: known answers, and what is refused.

use gridwave::{
    Corners, Distance, ErrorKind, Escape, Grid, Hex, Link, Moves, RouteQuery, Travel, Values, Walk,
};

use crate::errors::{assert_names, refusal};
use crate::{INF, assert_close, corner_to_corner, costs, plain, values};

fn stack(drawing: &str, layers: usize) -> Grid {
    let mut grid = plain(drawing);
    grid.set_layers(layers).unwrap();
    grid
}

#[test]
fn a_route_walks_away_from_its_goal_to_reach_a_teleporter() {
    let mut grid = Grid::open(300, 300).unwrap();
    grid.link(Link::new((0, 0), (299, 298), 1.0)).unwrap();
    let route = RouteQuery::new(&grid, (40, 40), (299, 299))
        .run()
        .unwrap()
        .unwrap();
    assert_eq!((route.cost(), route.links()), (82.0, &[80][..]));
    assert_eq!(grid.unlink((299, 298), (0, 0)), Ok(1));
    assert_eq!(
        RouteQuery::new(&grid, (40, 40), (299, 299)).cost(),
        Ok(Some(518.0))
    );
}

#[test]
fn a_dear_link_keeps_a_field_whole_until_it_overflows() {
    let field = |cost| {
        let mut grid = plain(".#..");
        grid.link(Link::new((0, 0), (0, 2), cost)).unwrap();
        Distance::new(&grid).sources([(0, 0)]).run()
    };
    assert_eq!(
        field(1e9).unwrap().values(),
        Values::Int(&[0, i32::MAX, 1_000_000_000, 1_000_000_001])
    );
    assert_eq!(values(&field(0.5).unwrap()), [0.0, INF, 0.5, 1.5]);
    refusal(field(3e9), ErrorKind::Overflow);
}

#[test]
fn fire_climbs_the_stairs_unless_told_not_to() {
    let slack = |fire| {
        let mut grid = stack("..../....", 2);
        grid.link(Link::new((0, 0), (1, 0), 2.0).fire(fire))
            .unwrap();
        Escape::new(&grid, (1, 1))
            .fires([(0, 1)])
            .exits([(1, 3)])
            .run()
            .unwrap()
            .slack()
    };
    assert_eq!([true, false].map(slack), [4.0, INF]);
}

#[test]
fn a_move_between_voxels_has_its_true_length_and_needs_its_box() {
    let mut grid = stack("../#./../..", 2);
    grid.set_cell_depth(2.0).unwrap();
    let cost = |moves| {
        corner_to_corner(&grid)
            .moves(moves)
            .cost()
            .unwrap()
            .unwrap()
    };
    assert_close(cost(Moves::SIX), 4.0);
    assert_close(cost(Moves::TWENTY_SIX), 1.0 + 5f64.sqrt());
    assert_close(
        cost(Moves::TWENTY_SIX.corners(Corners::Always)),
        6f64.sqrt(),
    );
}

#[test]
fn a_knights_move_pays_for_four_cells() {
    let grid = costs("1 2 99/99 3 6");
    assert_close(
        corner_to_corner(&grid)
            .moves(Moves::SIXTEEN)
            .cost()
            .unwrap()
            .unwrap(),
        3.0 * 5f64.sqrt(),
    );
}

#[test]
fn a_hill_takes_longer_up_than_down() {
    let mut grid = Grid::open(1, 2).unwrap();
    grid.set_cell_size(1000.0, 1000.0).unwrap();
    grid.set_elevation(&[0.0, 50.0]).unwrap();
    let seconds = |travel| {
        Distance::new(&grid)
            .sources([(0, 0)])
            .walk(Walk::Tobler)
            .travel(travel)
            .run()
            .unwrap()
            .max()
            .unwrap()
    };
    assert_close(seconds(Travel::To), 600.0);
    assert_close(seconds(Travel::From), 600.0 * 0.35f64.exp());
}

#[test]
fn a_cell_with_no_height_stays_a_wall() {
    let mut grid = Grid::open(1, 2).unwrap();
    grid.set_elevation(&[3.0, f64::NAN]).unwrap();
    assert!(grid.is_solid((0, 1)) && grid.to_elevation().unwrap().unwrap()[1].is_nan());
    assert_eq!(
        [0, 1, 2].map(|col| grid.height((0, col))),
        [Some(3.0), None, None]
    );
    assert_eq!(
        refusal(grid.set_open((0, 1), true), ErrorKind::Place).cell(),
        Some((0, 1))
    );
    assert_names(grid.set_elevation(&[0.0, INF]), &["elevation"]);
    refusal(grid.set_elevation(&[0.0]), ErrorKind::Shape);
}

#[test]
fn bad_links_are_refused_with_their_cells() {
    let mut grid = stack("../.#", 2);
    let error = refusal(grid.link(Link::new((0, 0), (1, 1), 1.0)), ErrorKind::Place);
    assert_eq!(
        error.to_string(),
        "the link's end (1, 0, 1) is in a wall; choose an open cell"
    );
    assert_eq!(error.position(), Some((1, 0, 1)));
    refusal(grid.link(Link::new((0, 0), (0, 0), 1.0)), ErrorKind::Place);
    refusal(
        grid.link(Link::new((usize::MAX, 0), (0, 0), 1.0)),
        ErrorKind::Place,
    );
    for cost in [-1.0, INF, f64::NAN] {
        refusal(grid.link(Link::new((0, 0), (0, 1), cost)), ErrorKind::Cost);
    }
    assert!(grid.links().is_empty());
    refusal(grid.cell_at(0, 1, 0), ErrorKind::Place);
}

#[test]
fn moves_that_do_not_suit_the_map_or_an_option_are_refused_by_name() {
    let (flat, tall, hex) = (plain("../.."), stack("../..", 2), Moves::hex(Hex::EvenQ));
    let route = |grid, moves| corner_to_corner(grid).moves(moves);
    assert_names(corner_to_corner(&tall).run(), &["moves"]);
    assert_names(
        Escape::new(&tall, (0, 0)).moves(Moves::SIX).run(),
        &["exits"],
    );
    assert_names(flat.clone().set_layers(3), &["layers"]);
    assert_names(route(&flat, Moves::SIX).run(), &["moves", "layers"]);
    assert_names(
        route(&tall, Moves::EIGHTEEN.corners(Corners::One)).run(),
        &["corners"],
    );
    assert_names(
        route(&flat, hex.corners(Corners::Never)).run(),
        &["corners", "hex"],
    );
    assert_names(
        route(&flat, Moves::FOUR).walk(Walk::Tobler).run(),
        &["walk", "elevation"],
    );
    for (grid, moves, name) in [
        (&flat, hex, "hex"),
        (&tall, Moves::TWENTY_SIX, "moves"),
        (&flat, Moves::SIXTEEN, "moves"),
    ] {
        if moves != Moves::SIXTEEN {
            assert_names(route(grid, moves).jumps(1).run(), &["jumps", name]);
        }
        assert_names(route(grid, moves.diagonal(1.5)).run(), &["diagonal", name]);
    }
    assert_names(route(&flat, hex).size(2).run(), &["size", "hex"]);
}

#[test]
fn what_needs_cells_of_one_size_is_refused_in_degrees() {
    let mut grid = Grid::open(2, 2).unwrap();
    refusal(grid.set_degrees(100.0, 1.0, 1.0), ErrorKind::Shape);
    refusal(grid.set_degrees(0.0, 1.0, 200.0), ErrorKind::Shape);
    grid.set_degrees(50.0, 1.0, 1.0).unwrap();
    assert_names(
        corner_to_corner(&grid)
            .moves(Moves::EIGHT.diagonal(1.5))
            .run(),
        &["diagonal", "cell_size"],
    );
    grid.set_cell_size(1.0, 1.0).unwrap();
    assert_eq!(
        corner_to_corner(&grid).jumps(1).cost(),
        Ok(Some(2_f64.sqrt()))
    );
}

#[test]
fn a_world_joins_at_its_seam_though_its_width_is_rounded_or_its_last_column_repeats() {
    let metres = |cols: usize, width: f64, from: usize, to: usize| {
        let mut equator = Grid::open(1, cols).unwrap();
        equator.set_degrees(width / 2.0, width, width).unwrap();
        RouteQuery::new(&equator, (0, from), (0, to))
            .cost()
            .unwrap()
            .unwrap()
            .round()
    };
    assert_eq!(metres(43_200, 0.008_333_333, 43_080, 120), 222_639.0);
    assert_eq!(metres(361, 1.0, 2, 358), 445_278.0);
    assert_eq!(metres(359, 1.0, 2, 358), 39_629_739.0);
}

#[test]
fn even_latitudes_measure_as_degrees_do() {
    let (mut even, mut listed) = (Grid::open(9, 7).unwrap(), Grid::open(9, 7).unwrap());
    even.set_degrees(64.0, 0.5, 0.25).unwrap();
    let latitudes = Vec::from_iter((0..9).map(|row| 63.75 - 0.5 * f64::from(row)));
    listed.set_latitudes(&latitudes, 0.25).unwrap();
    let cost = |grid| RouteQuery::new(grid, (0, 0), (8, 6)).cost().unwrap();
    assert_eq!(cost(&even), cost(&listed));
    assert!(listed.set_latitudes(&[1.0; 9], 0.25).is_err());
}

#[test]
fn a_start_in_an_open_cell_never_snaps_through_a_wall() {
    let grid = Grid::from_rows(&["...", "...", "###", "...", "###"]).unwrap();
    let query = RouteQuery::new(&grid, (3, 1), (0, 0))
        .clearance(1.0)
        .snap(3.0);
    assert!(query.run().is_err());
}

#[test]
fn a_walker_passes_a_gap_only_if_its_disc_fits() {
    let mut grid =
        Grid::from_fn(21, 29, |(row, col)| row != 10 || (10..19).contains(&col)).unwrap();
    grid.set_cell_size(0.05, 0.05).unwrap();
    let cost = |radius| {
        RouteQuery::new(&grid, (1, 14), (19, 14))
            .clearance(radius)
            .cost()
            .unwrap()
    };
    assert!(cost(0.225).is_some() && cost(0.245).is_none());
}

#[test]
fn a_route_from_a_cell_to_itself_costs_nothing_anywhere() {
    let is_open = |(row, col)| row % 8 != 0 && col % 99 != 0;
    let grid = Grid::from_fn(9, 100, is_open).unwrap();
    for cell in (1..8).flat_map(|row| (1..99).map(move |col| (row, col))) {
        assert_eq!(RouteQuery::new(&grid, cell, cell).cost(), Ok(Some(0.0)));
    }
}
