//! The rules of the model, each on a map small enough to work out on paper.

use gridwave::{CostModel, Distance, Grid, Moves, RouteQuery, Travel, UNREACHED, Values};

use crate::{INF, corner_to_corner, costs, escape, plain, values};

#[test]
fn cost_models_and_ways_of_travel() {
    let grid = costs("2 4 8");
    let field = |model, travel| {
        let query = Distance::new(&grid).sources([(0, 0)]).cost_model(model);
        values(&query.travel(travel).run().unwrap())
    };
    assert_eq!(field(CostModel::Mean, Travel::To), [0.0, 3.0, 9.0]);
    assert_eq!(field(CostModel::Mean, Travel::From), [0.0, 3.0, 9.0]);
    assert_eq!(field(CostModel::Enter, Travel::To), [0.0, 2.0, 6.0]);
    assert_eq!(field(CostModel::Enter, Travel::From), [0.0, 4.0, 12.0]);
}

#[test]
fn walls_and_unreached_cells_hold_the_largest_value() {
    let grid = plain("..#.");
    let query = Distance::new(&grid).sources([(0, 0)]);
    let field = query.run().unwrap();
    assert!(matches!(
        field.values(),
        Values::Int([0, 1, UNREACHED, UNREACHED])
    ));
    assert_eq!(field.nearest().unwrap(), [0, 0, -1, -1]);
    let mut floats = [0.0; 4];
    query.run_into(&mut floats).unwrap();
    assert_eq!(floats, [0.0, 1.0, INF, INF]);
}

#[test]
fn the_cell_size_scales_lengths_and_nothing_else() {
    let mut grid = plain("...#.");
    grid.set_cell_size(10.0, 10.0).unwrap();
    let query = Distance::new(&grid).sources_with_starts([((0, 0), 3.0)]);
    assert_eq!(
        values(&query.limit(13.0).run().unwrap()),
        [3.0, 13.0, INF, INF, INF]
    );
    assert_eq!(
        corner_to_corner(&grid).breaks(1).break_cost(2.0).cost(),
        Ok(Some(42.0))
    );
}

#[test]
fn a_limit_is_not_lost_to_rounding() {
    let mut grid = plain(".....");
    grid.set_cell_size(0.1, 0.1).unwrap();
    for grid in [grid, costs("0.1 0.1 0.1 0.1 0.1")] {
        let field = Distance::new(&grid).sources([(0, 0)]).limit(0.3).run();
        assert_eq!(field.unwrap().reached(), 4);
    }
}

#[test]
fn on_oblong_cells_one_cell_length_is_the_height() {
    let mut grid = plain("S../...");
    grid.set_cell_size(3.0, 4.0).unwrap();
    assert_eq!(
        corner_to_corner(&grid).moves(Moves::EIGHT).cost(),
        Ok(Some(9.0))
    );
    assert_eq!(corner_to_corner(&grid).jumps(1).cost(), Ok(Some(3.0)));
    assert_eq!(escape(&grid, "S../...").speed(2.0).time(), Ok(Some(1.5)));
}

#[test]
fn a_broken_wall_still_stands_for_the_corner_rule() {
    let grid = plain(".#/#.");
    let query = corner_to_corner(&grid).moves(Moves::EIGHT).breaks(2);
    let route = query.run().unwrap().unwrap();
    assert_eq!((route.cost(), route.broken().len()), (2.0, 1));
}

#[test]
fn a_goal_may_be_a_wall_that_can_be_broken() {
    let grid = plain("..#");
    let route = corner_to_corner(&grid).breaks(1).run().unwrap().unwrap();
    assert_eq!((route.cost(), route.broken()), (2.0, &[(0, 2)][..]));
}

#[test]
fn the_tradeoff_lists_only_budgets_that_help() {
    let grid = plain(".##./.##./.##./....");
    let query = RouteQuery::new(&grid, (0, 0), (0, 3)).breaks(5);
    assert_eq!(query.tradeoff().unwrap(), [(0, 9.0), (2, 3.0)]);
}

#[test]
fn slack_is_not_the_fire_time_less_the_distance() {
    // The start burns at 6 and is 4 from the exit, but the fire cuts the corridor at 3.
    let drawing = "S...E/###.#/###.#/###F#";
    let outcome = escape(&plain(drawing), drawing).run().unwrap();
    assert_eq!((outcome.slack(), outcome.escaped()), (0.0, false));
}

#[test]
fn the_safest_route_may_be_the_longer() {
    let drawing = "F..E.S....E";
    let grid = plain(drawing);
    let time = |safest| escape(&grid, drawing).safest(safest).time().unwrap();
    assert_eq!([time(false), time(true)], [Some(2.0), Some(5.0)]);
    assert_eq!(escape(&grid, drawing).run().unwrap().slack(), 5.0);
}

#[test]
fn a_broken_border_cell_leads_off_the_map() {
    let drawing = "###/#S#/###";
    let grid = plain(drawing);
    assert_eq!(escape(&grid, drawing).run().unwrap().slack(), -INF);
    let outcome = escape(&grid, drawing).breaks(1).run().unwrap();
    assert_eq!((outcome.time(), outcome.slack()), (Some(2.0), INF));
}

#[test]
fn fire_ignores_costs_and_clearance() {
    let grid = costs("inf 100 100 100 100");
    let query = escape(&grid, "#F.SE").clearance(1.0);
    assert_eq!(query.fire_times().unwrap(), [INF, 0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn a_route_that_costs_exactly_the_search_ceiling_still_spends_the_least() {
    for (cols, door, start, goal, breaks, extra) in
        [(64, 12, 20, 60, 25, 16.0), (32, 13, 30, 30, 1, 34.0)]
    {
        let grid = Grid::from_fn(3, cols, |(row, col)| row != 1 || col == door).unwrap();
        let query = RouteQuery::new(&grid, (0, start), (2, goal))
            .breaks(breaks)
            .break_cost(extra);
        let route = query.run().unwrap().unwrap();
        assert_eq!(route.cost(), (start - door + 2 + goal - door) as f64);
        assert_eq!(route.broken(), []);
    }
}

#[test]
fn a_limit_that_was_rounded_down_still_reaches_its_step() {
    let grid = Grid::open(1, 5).unwrap();
    let field = Distance::new(&grid)
        .sources([(0, 0)])
        .limit(0.3 / 0.1)
        .run()
        .unwrap();
    assert_eq!(field.values(), Values::Int(&[0, 1, 2, 3, UNREACHED]));
}

#[test]
fn no_number_of_breaks_passes_solid_walls_until_one_is_breakable() {
    let mut grid = Grid::from_fn(90, 90, |(row, col)| (row * 7 + col * 3) % 5 != 1).unwrap();
    for col in 0..90 {
        grid.set_solid((60, col)).unwrap();
    }
    let cost = |grid: &Grid| {
        RouteQuery::new(grid, (0, 45), (89, 45))
            .breaks(1 << 40)
            .cost()
    };
    assert_eq!(cost(&grid), Ok(None));
    grid.set_open((60, 0), false).unwrap();
    assert_eq!(cost(&grid), Ok(Some(179.0)));
}
