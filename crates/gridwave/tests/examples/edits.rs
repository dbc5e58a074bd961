//! Results and grids are independent of each other, and of the thread that made them.

use gridwave::{Distance, Error, Escape, Field, Grid, Outcome, Route, RouteQuery, Slack};

use crate::{INF, corner_to_corner, plain, serpentine, values};

#[test]
fn parts_of_a_field_made_after_an_edit_describe_the_old_map() {
    let mut grid = plain(".#./...");
    let field = Distance::new(&grid).sources([(0, 0)]).run().unwrap();
    grid.set_open((0, 1), true).unwrap();
    grid.set_solid((1, 1)).unwrap();
    grid.set_cost((0, 0), 9.0).unwrap();
    grid.set_cell_size(2.0, 3.0).unwrap();

    assert_eq!(values(&field), [0.0, INF, 4.0, 1.0, 2.0, 3.0]);
    let directions = [[0, 0], [0, 0], [1, 0], [-1, 0], [0, -1], [0, -1]];
    assert_eq!(field.directions().unwrap(), directions);
    assert_eq!(field.nearest().unwrap(), [0, -1, 0, 0, 0, 0]);
    assert_eq!(field.route_from((0, 2)).unwrap().unwrap().cost(), 4.0);
    assert_eq!(
        values(&field.flee(2.0).unwrap()),
        [-4.0, INF, -8.0, -5.0, -6.0, -7.0]
    );
    assert_eq!(
        RouteQuery::new(&grid, (0, 0), (0, 2)).cost(),
        Ok(Some(18.0))
    );
}

#[test]
fn results_outlive_their_grid_and_the_scratch_space() {
    let grid = plain("....");
    let field = Distance::new(&grid).sources([(0, 0)]).run().unwrap();
    let slack = Escape::everyone(&grid).fires([(0, 0)]).slack().unwrap();
    drop(grid);
    Distance::new(&serpentine(50))
        .sources([(0, 9)])
        .run()
        .unwrap();
    gridwave::release_scratch();
    assert_eq!(field.route_from((0, 3)).unwrap().unwrap().cost(), 3.0);
    assert_eq!(slack.values(), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(corner_to_corner(&serpentine(41)).cost(), Ok(Some(880.0)));
}

#[test]
fn a_new_cell_size_changes_the_clearance() {
    let mut grid = plain("#....");
    assert_eq!(grid.with_clearance(1.0).unwrap().open_count(), 3);
    grid.set_cell_size(0.5, 0.5).unwrap();
    assert_eq!(grid.with_clearance(1.0).unwrap().open_count(), 2);
}

#[test]
fn one_grid_serves_many_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Grid, Field<'static>, Route, Outcome, Slack, Error)>();

    let grid = &Grid::open(90, 90).unwrap();
    std::thread::scope(|scope| {
        for row in 0..8 {
            scope.spawn(move || {
                let query = Distance::new(grid).sources([(row, 0)]);
                let field = query.clearance(row as f64).run().unwrap();
                assert_eq!(field.max(), Some((178 - row) as f64));
            });
        }
    });
}
