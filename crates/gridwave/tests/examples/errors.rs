//! Bad input gets an error that says which option or cell is at fault.

use gridwave::{
    Cell, Corners, Distance, Error, ErrorKind, Escape, Grid, Moves, Result, RouteQuery,
};

use crate::{INF, corner_to_corner, costs, plain};

const NAN: f64 = f64::NAN;
const WALL: Cell = (1, 1);

fn room() -> Grid {
    plain("..../.#../....")
}

fn distance(grid: &Grid) -> Distance<'_> {
    Distance::new(grid).sources([(0, 0)])
}

fn escape(grid: &Grid) -> Escape<'_> {
    Escape::new(grid, (0, 3)).fires([(0, 0)])
}

#[track_caller]
pub fn refusal<T>(result: Result<T>, kind: ErrorKind) -> Error {
    let error = result.err().expect("bad input was accepted");
    assert_eq!(error.kind(), kind, "{error}");
    error
}

/// The error must blame one of `options`, and its message must name them all.
#[track_caller]
pub fn assert_names<T>(result: Result<T>, options: &[&str]) {
    let error = refusal(result, ErrorKind::Option);
    assert!(options.contains(&error.option().unwrap()), "{error}");
    for option in options {
        assert!(
            error.to_string().contains(&format!("`{option}`")),
            "{error}"
        );
    }
}

#[track_caller]
fn assert_route_names(query: RouteQuery, options: &[&str]) {
    assert_names(query.run(), options);
    assert_names(query.cost(), options);
    assert_names(query.tradeoff(), options);
}

#[track_caller]
fn assert_escape_names(query: Escape, options: &[&str]) {
    assert_names(query.run(), options);
    assert_names(query.time(), options);
    assert_names(query.slack(), options);
    assert_names(query.run_with_slack(), options);
}

/// Sets an option that all three queries have.
macro_rules! assert_all_name {
    ($grid:expr, $method:ident($value:expr), $option:expr) => {
        assert_names(distance($grid).$method($value).run(), &[$option]);
        assert_route_names(corner_to_corner($grid).$method($value), &[$option]);
        assert_escape_names(escape($grid).$method($value), &[$option]);
    };
}

#[test]
fn bad_values_of_shared_options() {
    let grid = &room();
    for length in [NAN, -1.0, 0.0, 0.999, 2.001, INF] {
        assert_all_name!(grid, moves(Moves::EIGHT.diagonal(length)), "diagonal");
    }
    for radius in [NAN, -0.1, INF] {
        assert_all_name!(grid, clearance(radius), "clearance");
        assert_names(grid.with_clearance(radius), &["clearance"]);
    }
    assert_all_name!(grid, threads(0), "threads");
}

#[test]
fn bad_cell_sizes() {
    let mut grid = room();
    for size in [NAN, -1.0, 0.0, 1e-320, 1e308, INF] {
        assert_names(grid.set_cell_size(size, 1.0), &["cell_size"]);
        assert_names(grid.set_cell_size(1.0, size), &["cell_size"]);
    }
    assert_eq!(grid.cell_size(), (1.0, 1.0));
}

#[test]
fn bad_values_of_distance_options() {
    let grid = &room();
    for limit in [NAN, -1.0, -INF] {
        assert_names(distance(grid).limit(limit).run(), &["limit"]);
    }
    for start in [NAN, INF, -INF] {
        let result = distance(grid).sources_with_starts([((2, 3), start)]).run();
        assert_eq!(refusal(result, ErrorKind::Option).cell(), Some((2, 3)));
    }
    let field = distance(grid).run().unwrap();
    for factor in [NAN, -1.2, 1e308, INF] {
        assert_names(field.flee(factor), &["factor"]);
    }
}

#[test]
fn bad_break_costs() {
    let grid = &room();
    for cost in [NAN, -1.0, 1e308, INF] {
        let query = corner_to_corner(grid).breaks(1).break_cost(cost);
        assert_route_names(query, &["break_cost"]);
    }
}

#[test]
fn bad_values_of_escape_options() {
    let grid = &room();
    for speed in [NAN, -1.0, 0.0, 1e-320, 1e308, INF] {
        assert_escape_names(escape(grid).speed(speed), &["speed"]);
        assert_escape_names(escape(grid).fire_speed(speed), &["fire_speed"]);
    }
    for delay in [NAN, -0.5, INF] {
        assert_escape_names(escape(grid).delay(delay), &["delay"]);
    }
}

#[test]
fn options_for_diagonals_need_eight_moves_and_square_cells() {
    let grid = &mut room();
    assert_all_name!(grid, moves(Moves::FOUR.diagonal(1.5)), "diagonal");
    assert_all_name!(grid, moves(Moves::FOUR.corners(Corners::One)), "corners");
    assert_names(
        grid.regions(Moves::FOUR.corners(Corners::One)),
        &["corners"],
    );
    grid.set_cell_size(1.0, 1.0 + 1e-8).unwrap();
    assert_all_name!(grid, moves(Moves::EIGHT.diagonal(1.5)), "diagonal");
    grid.set_cell_size(1.0, 1.0 + 1e-10).unwrap();
    assert!(
        distance(grid)
            .moves(Moves::EIGHT.diagonal(1.5))
            .run()
            .is_ok()
    );
}

#[test]
fn options_that_do_not_combine_with_breaks() {
    let (grid, priced) = (&room(), &costs("1 2 3 4/1 inf 3 4"));
    let route = || corner_to_corner(grid).breaks(1);
    assert_names(route().jumps(1).tradeoff(), &["breaks", "jumps"]);
    assert_names(route().jumps(1).stages(INF), &["breaks", "jumps"]);
    assert_route_names(route().clearance(0.5), &["breaks", "clearance"]);
    assert_route_names(corner_to_corner(priced).breaks(1), &["break_cost"]);

    let walker = || escape(grid).breaks(1);
    assert_escape_names(walker().clearance(0.5), &["breaks", "clearance"]);
    assert_escape_names(walker().arrival(&[9.0; 12]), &["breaks", "arrival"]);
    assert_escape_names(walker().fire_speed(1.1), &["breaks", "fire_speed"]);
    assert_escape_names(walker().speed(0.9), &["breaks", "speed"]);
    assert_escape_names(escape(priced).breaks(1), &["breaks"]);
}

#[test]
fn places_off_the_map_or_in_a_wall() {
    let grid = &room();
    let field = distance(grid).run().unwrap();
    for cell in [WALL, (3, 0), (0, 4), (usize::MAX, usize::MAX)] {
        let assert_blames = |result: Result<()>| {
            let error = refusal(result, ErrorKind::Place);
            assert_eq!(error.cell(), Some(cell), "{error}");
            let place = format!("{},{}", cell.0, cell.1);
            assert!(
                error.to_string().replace(' ', "").contains(&place),
                "{error}"
            );
        };
        assert_blames(distance(grid).sources([cell]).run().map(drop));
        assert_blames(field.route_from(cell).map(drop));
        assert_blames(RouteQuery::new(grid, cell, (0, 0)).run().map(drop));
        assert_blames(
            RouteQuery::new(grid, cell, (0, 0))
                .breaks(1)
                .run()
                .map(drop),
        );
        assert_blames(RouteQuery::new(grid, (0, 0), cell).jumps(1).run().map(drop));
        assert_blames(
            RouteQuery::to_any(grid, (0, 0), [(0, 0), cell])
                .cost()
                .map(drop),
        );
        assert_blames(Escape::new(grid, cell).run().map(drop));
        assert_blames(escape(grid).fires([cell]).time().map(drop));
        assert_blames(escape(grid).exits([cell]).slack().map(drop));
    }
}

#[test]
fn a_solid_wall_is_no_goal() {
    let mut grid = room();
    grid.set_solid(WALL).unwrap();
    let result = RouteQuery::new(&grid, (0, 0), WALL).breaks(1).run();
    assert_eq!(refusal(result, ErrorKind::Place).cell(), Some(WALL));
}

#[test]
fn a_place_too_near_a_wall_blames_the_clearance() {
    let grid = &room();
    let result = distance(grid).sources([(0, 1)]).clearance(0.6).run();
    let error = refusal(result, ErrorKind::Place);
    assert_eq!(error.cell(), Some((0, 1)));
    assert!(error.to_string().contains("clearance"), "{error}");
}

#[test]
fn missing_places() {
    let grid = &room();
    refusal(escape(grid).exits([]).run(), ErrorKind::Place);
    refusal(Escape::everyone(grid).run(), ErrorKind::Place);
    refusal(Escape::everyone(grid).time(), ErrorKind::Place);
}

#[test]
fn arrays_of_the_wrong_size() {
    let grid = &room();
    for (rows, cols) in [(0, 0), (0, 3), (3, 0)] {
        refusal(Grid::open(rows, cols), ErrorKind::Shape);
    }
    refusal(Grid::from_bytes(2, 2, &[1; 3]), ErrorKind::Shape);
    refusal(Grid::from_costs(2, 2, &[1.0; 5]), ErrorKind::Shape);
    refusal(Grid::from_rows(&["...", ".."]), ErrorKind::Shape);
    refusal(Grid::from_rows(&[]), ErrorKind::Shape);
    refusal(distance(grid).run_into(&mut [0i32; 11]), ErrorKind::Shape);
    refusal(distance(grid).run_into(&mut [0.0; 13]), ErrorKind::Shape);
    refusal(distance(grid).attach(&[0i32; 11]), ErrorKind::Shape);
    let error = refusal(escape(grid).arrival(&[1.0; 11]).run(), ErrorKind::Shape);
    assert!(error.to_string().contains("arrival"), "{error}");
}

#[test]
fn integers_cannot_hold_a_field_of_floats() {
    let (grid, mut out) = (&room(), [0i32; 12]);
    let query = distance(grid).moves(Moves::EIGHT);
    refusal(query.run_into(&mut out), ErrorKind::Option);
}

#[test]
fn a_map_too_large_for_any_memory_is_an_error() {
    for side in [1 << 31, usize::MAX] {
        let kind = Grid::open(side, side).unwrap_err().kind();
        assert!(matches!(kind, ErrorKind::Shape | ErrorKind::OutOfMemory));
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut grid = room();
    for cost in [-1.0, -INF] {
        let error = refusal(grid.set_cost((2, 1), cost), ErrorKind::Cost);
        assert_eq!(error.cell(), Some((2, 1)));
    }
    refusal(grid.set_open((3, 0), true), ErrorKind::Place);
    refusal(grid.set_solid((0, 4)), ErrorKind::Place);
    refusal(grid.set_cost((3, 4), 2.0), ErrorKind::Place);
    assert!(!grid.has_costs());
    assert_eq!(grid.to_costs(), room().to_costs());
}
