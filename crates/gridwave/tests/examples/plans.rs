//! A plan names the solvers that its query would use, and refuses what the query refuses.

use gridwave::{Distance, Egress, Escape, Grid, Matrix, Moves, RouteQuery};

#[test]
fn a_plan_lists_its_solvers_up_to_one_that_never_gives_up() {
    let grid = Grid::open(40, 40).unwrap();
    let query = RouteQuery::new(&grid, (0, 0), (30, 20)).moves(Moves::EIGHT);
    let expected = "\
moves: 8
counts in: whole numbers, 33461 to a straight move and 47321 to a diagonal
solver 1: jump point search; gives up on rough ground, or once a wave would be quicker
solver 2: a wave on 32-bit tiles; gives up when a value outgrows them
solver 3: a wave on 64-bit tiles
heuristic: the least cost to the goals, were there no walls
budget: none";
    assert_eq!(query.plan().unwrap().to_string(), expected);

    let mixed = query.breaks(2).jumps(3).plan().unwrap().to_string();
    assert!(mixed.contains("solver 1: a wave on 32-bit"), "{mixed}");
    assert!(
        mixed.ends_with("budget: breaks up to 2, and jumps up to 3"),
        "{mixed}"
    );

    let escape = Escape::new(&grid, (5, 5)).fires([(0, 0)]).fire_speed(0.5);
    assert!(escape.plan().unwrap().to_string().contains("whole ticks"));
}

#[test]
fn a_matrix_and_a_building_give_the_plan_of_their_field() {
    let grid = Grid::open(40, 40).unwrap();
    let field = Distance::new(&grid).sources([(0, 0)]).moves(Moves::ANY);
    let plans = [
        Matrix::new(&grid).moves(Moves::ANY).plan(),
        Egress::new(&grid).exits([(0, 0)]).plan(),
    ];
    for plan in plans {
        assert_eq!(plan.unwrap().to_string(), field.plan().unwrap().to_string());
    }
}

#[test]
fn a_plan_is_refused_as_its_query_is() {
    let grid = Grid::open(4, 4).unwrap();
    let route = RouteQuery::new(&grid, (0, 0), (1, 1)).size(2).breaks(1);
    assert_eq!(route.plan().unwrap_err(), route.run().unwrap_err());
    let escape = Escape::new(&grid, (0, 0)).moves(Moves::ANY);
    assert_eq!(escape.plan().unwrap_err(), escape.run().unwrap_err());
    let building = Egress::new(&grid).exits([(0, 0)]).size(2);
    assert_eq!(building.plan().unwrap_err(), building.run().unwrap_err());
}
