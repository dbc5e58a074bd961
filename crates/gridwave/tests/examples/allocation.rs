//! What a game loop relies on: no allocation for a repeated field, and little for a near goal.

use allocation_counter::measure;
use gridwave::{Distance, Grid, Moves, RouteQuery, Value};

use crate::serpentine;

#[track_caller]
fn assert_repeats_without_allocating<T: Value>(query: Distance, out: &mut [T]) {
    query.run_into(out).unwrap();
    let used = measure(|| assert!(query.run_into(out).unwrap().reached() > 1));
    assert_eq!(used.count_total, 0, "{used:?}");
}

#[test]
fn a_repeated_field_allocates_nothing() {
    let costs = Vec::from_iter((0..10_000).map(|index| f64::from(1 + index * index % 9)));
    let priced = Grid::from_costs(100, 100, &costs).unwrap();
    for grid in [Grid::open(100, 100).unwrap(), serpentine(100), priced] {
        let query = || Distance::new(&grid).sources([(0, 0), (50, 50)]);
        if !grid.has_costs() {
            assert_repeats_without_allocating(query(), &mut [0i32; 10_000]);
        }
        let out = &mut [0.0; 10_000];
        assert_repeats_without_allocating(query(), out);
        assert_repeats_without_allocating(query().moves(Moves::EIGHT), out);
        assert_repeats_without_allocating(query().limit(30.0).clearance(0.5), out);
    }
}

#[test]
fn a_repeated_near_route_takes_no_memory_of_the_maps_size() {
    let grid = Grid::from_fn(2000, 2000, |(row, col)| row != 1005 || col % 50 == 0).unwrap();
    let near = || RouteQuery::new(&grid, (1000, 1010), (1010, 1010));
    for query in [
        near(),
        near().moves(Moves::EIGHT),
        near().breaks(2),
        near().jumps(2),
    ] {
        query.run().unwrap();
        let used = measure(|| assert!(query.run().unwrap().is_some()));
        assert!(used.bytes_total < 2000 * 2000 / 8, "{used:?}");
    }
}
