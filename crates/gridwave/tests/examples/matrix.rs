//! Matrices and corridors, held against one route at a time.

use std::ops::ControlFlow;

use gridwave::{Cell, Corridor, CostModel, ErrorKind, Grid, Matrix, Moves, RouteQuery};

use crate::{INF, assert_close, costs, plain};

/// Under `enter`, a route costs something else on the way back.
fn cheapest(grid: &Grid, starts: &[Cell], goals: &[Cell]) -> f64 {
    let cost = |&start| {
        let query = RouteQuery::to_any(grid, start, goals.iter().copied()).moves(Moves::EIGHT);
        let route = query.cost_model(CostModel::Enter).run().unwrap();
        route.map_or(INF, |route| route.cost())
    };
    starts.iter().map(cost).fold(INF, f64::min)
}

/// A cost map with walls, and some patches of its open cells.
fn world(seed: u64, side: usize) -> (Grid, Vec<Vec<Cell>>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let cost = |_| {
        if rng.f64() < 0.3 {
            INF
        } else {
            1.0 + 9.0 * rng.f64()
        }
    };
    let costs: Vec<f64> = (0..side * side).map(cost).collect();
    let grid = Grid::from_costs(side, side, &costs).unwrap();
    let cells = std::iter::repeat_with(|| (rng.usize(..side), rng.usize(..side)));
    let mut open = cells.filter(|&cell| grid.is_open(cell));
    let patches = (0..7)
        .map(|at| open.by_ref().take(1 + at % 3).collect())
        .collect();
    (grid, patches)
}

#[track_caller]
fn assert_same(found: f64, expected: f64) {
    match expected.is_finite() {
        true => assert_close(found, expected),
        false => assert_eq!(found, INF),
    }
}

#[test]
fn a_matrix_holds_the_cost_of_each_route_whichever_side_is_solved() {
    // The last map is large enough for threads.
    for (seed, side) in (0..12).map(|seed| (seed, 14)).chain([(13, 420)]) {
        let (grid, patches) = world(seed, side);
        let (origins, destinations) = patches.split_at(1 + seed as usize % 6);
        let query = Matrix::new(&grid)
            .moves(Moves::EIGHT)
            .cost_model(CostModel::Enter);
        let query = origins.iter().cloned().fold(query, Matrix::origin);
        let query = destinations
            .iter()
            .cloned()
            .fold(query, Matrix::destination);
        let matrix = query.clone().threads(3).run().unwrap();
        assert_eq!(matrix, query.threads(1).run().unwrap());
        assert_eq!(matrix.len(), origins.len() * destinations.len());
        for (origin, row) in origins.iter().zip(matrix.chunks(destinations.len())) {
            for (destination, &cost) in destinations.iter().zip(row) {
                assert_same(cost, cheapest(&grid, origin, destination));
            }
        }
    }
}

#[test]
fn a_corridor_holds_the_cost_of_the_best_route_through_each_cell() {
    for seed in 0..8 {
        let (grid, patches) = world(seed, 9);
        let (starts, goals) = (&patches[2], &patches[1]);
        let query = Corridor::new(&grid, starts.clone(), goals.clone()).moves(Moves::EIGHT);
        let corridor = query.cost_model(CostModel::Enter).run().unwrap();
        for (at, cost) in corridor.into_iter().enumerate() {
            let via = [(at / 9, at % 9)];
            let through = || cheapest(&grid, starts, &via) + cheapest(&grid, &via, goals);
            assert_same(cost, if grid.is_open(via[0]) { through() } else { INF });
        }
    }
}

#[test]
fn places_are_snapped_and_checked() {
    let grid = plain("#...");
    let matrix = Matrix::new(&grid).origins([(0, 3)]).destinations([(0, 0)]);
    let corridor = Corridor::new(&grid, [(0, 0)], [(0, 3)]);
    assert!(
        matrix
            .run()
            .unwrap_err()
            .to_string()
            .starts_with("the destination (0, 0)")
    );
    assert!(
        corridor
            .run()
            .unwrap_err()
            .to_string()
            .starts_with("the start (0, 0)")
    );
    assert_eq!(matrix.snap(1.0).run().unwrap(), [2.0]);
    assert_eq!(corridor.snap(1.0).run().unwrap(), [INF, 2.0, 2.0, 2.0]);
    let no_goal = Corridor::new(&grid, [(0, 1)], []).run();
    assert_eq!(no_goal.unwrap_err().kind(), ErrorKind::Place);
}

#[test]
fn a_matrix_may_be_empty_or_have_an_empty_patch() {
    let grid = costs("1 3");
    let query = Matrix::new(&grid).origin([]).origins([(0, 0)]);
    assert_eq!(query.run().unwrap(), []);
    assert_eq!(
        query.destinations([(0, 0), (0, 1)]).run().unwrap(),
        [INF, INF, 0.0, 2.0]
    );
}

#[test]
fn both_can_be_cancelled() {
    let (grid, stop) = (Grid::open(2048, 2048).unwrap(), |_| ControlFlow::Break(()));
    let cells = || (0..40).map(|col| (0, col));
    let matrix = Matrix::new(&grid).origins(cells()).destinations(cells());
    let corridor = Corridor::new(&grid, cells(), cells()).moves(Moves::EIGHT);
    assert_eq!(
        matrix.progress(&stop).run().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(
        corridor.progress(&stop).run().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}
