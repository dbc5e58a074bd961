//! The calls of a game loop: their refusals, and that local work takes only local memory.

use std::ops::ControlFlow;

use allocation_counter::measure;
use gridwave::{Distance, Edit, ErrorKind, Escape, Grid, Moves, RouteQuery, Routes};

use crate::{INF, plain, serpentine};

#[test]
fn refusals_name_their_options() {
    let grid = plain("..../..../..#.");
    let route = || RouteQuery::new(&grid, (0, 0), (2, 2));
    let errors = [
        route().size(2).clearance(1.0).run().unwrap_err(),
        route().size(2).breaks(1).run().unwrap_err(),
        Escape::new(&grid, (0, 0))
            .size(2)
            .breaks(1)
            .run()
            .unwrap_err(),
        route().size(0).run().unwrap_err(),
        route().snap(-1.0).run().unwrap_err(),
        route().closest(true).tradeoff().unwrap_err(),
        route().snap(0.5).run().unwrap_err(),
        Routes::new(&grid, [((0, 0), (0, 1)), ((0, 0), (0, 3))])
            .size(2)
            .run()
            .unwrap_err(),
    ];
    let expected = [
        "`size` does not combine with `clearance`; leave one of them out",
        "`size` does not combine with `breaks`; leave one of them out",
        "`size` does not combine with `breaks`; leave one of them out",
        "`size` must be 1 or more, not 0",
        "`snap` must be a number from 0 to 1e30, not -1",
        "`closest` does not combine with `tradeoff`; leave one of them out",
        "the goal (2, 2) is in a wall; choose an open cell, or raise `snap`, since no cell within 0.5 will do",
        "the goal (0, 3) is the top left of a square that meets a wall or leaves the map; move it, or lower `size` (pair 1)",
    ];
    assert_eq!(errors.map(|error| error.to_string()), expected);
    let off_the_map = RouteQuery::new(&grid, (0, 0), (3, 0))
        .snap(INF)
        .closest(true);
    assert_eq!(off_the_map.run().unwrap_err().cell(), Some((3, 0)));
    assert_eq!(grid.with_size(usize::MAX).unwrap().open_count(), 0);
}

#[test]
fn a_goal_that_may_be_broken_does_not_snap() {
    let grid = plain("..#");
    let query = RouteQuery::new(&grid, (0, 0), (0, 2)).snap(1.0);
    assert_eq!(query.cost(), Ok(Some(1.0)));
    assert_eq!(query.breaks(1).cost(), Ok(Some(2.0)));
}

#[test]
fn a_square_burns_in_any_of_its_cells_and_leaves_by_any_side() {
    let hall = plain("######/#...../#...../######");
    let walker = Escape::new(&hall, (1, 2)).size(2);
    assert_eq!(walker.time(), Ok(Some(3.0)));
    assert_eq!(walker.fires([(2, 3)]).fire_speed(0.01).time(), Ok(None));
}

#[test]
fn a_bad_edit_among_good_ones_changes_nothing() {
    let mut grid = plain("...");
    let edits = [
        ((0, 0), Edit::Solid),
        ((0, 1), Edit::Cost(2.0)),
        ((0, 2), Edit::Cost(-1.0)),
    ];
    assert_eq!(grid.edit(edits).unwrap_err().cell(), Some((0, 2)));
    assert!(grid.open_count() == 3 && !grid.has_costs());
}

#[test]
fn many_routes_report_on_the_calling_thread_and_can_be_cancelled() {
    let (grid, caller) = (serpentine(301), std::thread::current().id());
    let stop = |share: f64| {
        assert!(std::thread::current().id() == caller && (0.0..=1.0).contains(&share));
        ControlFlow::Break(())
    };
    for threads in [1, 3] {
        let query = Routes::new(&grid, vec![((0, 0), (300, 0)); 100_000]).threads(threads);
        assert_eq!(
            query.progress(&stop).run().unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
}

#[test]
fn a_frame_takes_no_memory_of_the_maps_size() {
    const SIDE: usize = 2000;
    let plain = Grid::open(SIDE, SIDE).unwrap();
    let priced = Grid::from_cost_rows(SIDE, SIDE, |_, costs| costs.fill(2.0)).unwrap();
    for mut grid in [plain, priced] {
        let cell = [(9, 10), (11, 10), (10, 9), (10, 11)];
        grid.edit(cell.map(|wall| (wall, Edit::Wall))).unwrap();
        let mut frame = |tower: usize| {
            grid.set_open((1010, 1000 + tower), false).unwrap();
            // The Python package runs each query on a clone.
            let grid = grid.clone();
            let near = RouteQuery::new(&grid, (1000, 1000), (1020, 1000)).moves(Moves::EIGHT);
            for query in [
                near.clone().clearance(1.0),
                near.clone().clearance(2.5),
                near.size(3),
            ] {
                assert!(query.run().unwrap().is_some());
            }
            let range = Distance::new(&grid)
                .sources([(500, 500)])
                .limit(4.0)
                .reach();
            assert!(range.unwrap().get((500, 502)).is_some());
            for (start, goal) in [((10, 10), (1900, 1900)), ((1000, 1000), (1010, 1000))] {
                let route = RouteQuery::new(&grid, start, goal).closest(true).run();
                assert!(!route.unwrap().unwrap().complete());
            }
        };
        frame(0);
        let used = measure(|| frame(1));
        assert!(used.bytes_total < (SIDE * SIDE / 16) as u64, "{used:?}");
    }
}
