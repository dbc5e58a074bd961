//! Extreme shapes, values and budgets.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridwave::{Distance, ErrorKind, Escape, Grid, Moves, RouteQuery, Values};

use crate::{INF, assert_close, corner_to_corner, plain, serpentine, values};

#[test]
fn one_cell() {
    let grid = Grid::open(1, 1).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let field = Distance::new(&grid)
            .sources([(0, 0)])
            .moves(moves)
            .run()
            .unwrap();
        assert_eq!((field.get((0, 0)), field.reached()), (Some(0.0), 1));
        assert_eq!(field.directions().unwrap(), [[0, 0]]);
        let route = corner_to_corner(&grid).moves(moves);
        assert_eq!(route.clone().breaks(3).tradeoff().unwrap(), [(0, 0.0)]);
        assert_eq!(route.jumps(3).cost(), Ok(Some(0.0)));
        let walker = Escape::new(&grid, (0, 0)).moves(moves);
        assert_eq!(walker.clone().exits([(0, 0)]).time(), Ok(Some(0.0)));
        assert_eq!(walker.fires([(0, 0)]).time(), Ok(None));
    }
}

#[test]
fn a_thin_map_either_way() {
    let steps = Vec::from_iter((0..70_000).map(f64::from));
    for (rows, cols) in [(1, 70_000), (70_000, 1)] {
        let (first, second) = ((0, 0), (1 % rows, 1 % cols));
        let last = (rows - 1, cols - 1);
        let priced = Grid::from_costs(rows, cols, &vec![1.0; 70_000]).unwrap();
        for grid in [Grid::open(rows, cols).unwrap(), priced] {
            for moves in [Moves::FOUR, Moves::EIGHT] {
                let field = Distance::new(&grid)
                    .sources([first])
                    .moves(moves)
                    .run()
                    .unwrap();
                assert!(values(&field) == steps);
                let route = corner_to_corner(&grid).moves(moves).run().unwrap().unwrap();
                assert_eq!((route.cost(), route.cells().len()), (69_999.0, 70_000));
                let walker = Escape::new(&grid, second).fires([first]).exits([last]);
                let outcome = walker.moves(moves).run().unwrap();
                assert_eq!((outcome.time(), outcome.slack()), (Some(69_998.0), 1.0));
            }
        }
    }
}

/// In the 1000 × 1000 serpentine each lane with its turn is this many steps.
const LANE: usize = 1001;
/// The end of the corridor, after 500 lanes.
const END: (usize, usize) = (999, 0);
const LENGTH: f64 = (500 * LANE - 1) as f64;

#[test]
fn a_long_serpentine_has_exact_distances() {
    let grid = serpentine(1000);
    let field = Distance::new(&grid).sources([(0, 0)]).run().unwrap();
    assert!(matches!(field.values(), Values::Int(_)));
    for (lane, along) in (0..500).flat_map(|lane| (0..1000).map(move |along| (lane, along))) {
        let cell = (2 * lane, [along, 999 - along][lane % 2]);
        assert_eq!(
            field.get(cell),
            Some((lane * LANE + along) as f64),
            "{cell:?}"
        );
    }
    assert_eq!((field.max(), field.reached()), (Some(LENGTH), 500 * LANE));
    assert_eq!(field.route_from(END).unwrap().unwrap().cost(), LENGTH);
}

#[test]
fn a_limit_may_fall_either_side_of_16_bits() {
    let grid = serpentine(1000);
    for limit in [32_767, 32_768, 65_533, 65_534, 65_535, 65_536, 131_072] {
        let query = Distance::new(&grid).sources([(0, 0)]).limit(limit as f64);
        let field = query.run().unwrap();
        assert_eq!(
            (field.reached(), field.max()),
            (limit + 1, Some(limit as f64))
        );
    }
}

#[test]
fn a_long_serpentine_has_exact_routes() {
    let grid = serpentine(1000);
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let route = RouteQuery::new(&grid, (0, 0), END)
            .moves(moves)
            .run()
            .unwrap()
            .unwrap();
        assert_eq!((route.cost(), route.cells().len()), (LENGTH, 500 * LANE));
    }
    // A break at a lane's start cuts out that lane and the next, but for two steps.
    let cost = |breaks: u64| LENGTH - (breaks * 2 * 999) as f64;
    let query = RouteQuery::new(&grid, (0, 0), END).breaks(3);
    assert_eq!(
        query.tradeoff().unwrap(),
        [0, 1, 2, 3].map(|k| (k, cost(k)))
    );
    let route = query.run().unwrap().unwrap();
    assert_eq!((route.cost(), route.broken().len()), (cost(3), 3));
    assert_eq!(route.cells().len() as f64, cost(3) + 1.0);
}

#[test]
fn a_walker_stays_one_step_ahead_through_a_long_serpentine() {
    let grid = serpentine(1000);
    let walker = Escape::new(&grid, (0, 1)).fires([(0, 0)]).exits([END]);
    let (outcome, slack) = walker.run_with_slack().unwrap();
    assert_eq!((outcome.time(), outcome.slack()), (Some(LENGTH - 1.0), 1.0));
    assert_eq!((slack.get(END), slack.trapped()), (Some(LENGTH), 1));
    assert_eq!(walker.clone().delay(1.0).time(), Ok(None));
    // A fire that gains a step in 400,000 catches up; one that gains a step in 600,000 does not.
    let escapes = |steps: f64| {
        walker
            .clone()
            .fire_speed(1.0 + 1.0 / steps)
            .run()
            .unwrap()
            .escaped()
    };
    assert_eq!([escapes(400_000.0), escapes(600_000.0)], [false, true]);
}

#[test]
fn values_cross_the_edges_of_the_number_types() {
    let grid = Grid::open(40, 40).unwrap();
    let largest = f64::from(i32::MAX - 1);
    let starts = [
        32_750.0,
        65_500.0,
        65_535.0,
        -65_560.0,
        largest - 78.0,
        -largest,
    ];
    for start in starts {
        let query = Distance::new(&grid).sources_with_starts([((0, 0), start)]);
        let field = query.run().unwrap();
        assert!(matches!(field.values(), Values::Int(_)));
        let expected = (0..1600).map(|index| start + f64::from(index / 40 + index % 40));
        assert!(values(&field) == Vec::from_iter(expected), "from {start}");
    }
}

#[test]
fn an_integer_past_the_largest_is_an_error() {
    let grid = plain("...");
    let largest = f64::from(i32::MAX - 1);
    let from = |start| Distance::new(&grid).sources_with_starts([((0, 0), start)]);
    assert_eq!(from(largest - 2.0).run().unwrap().max(), Some(largest));
    let error = from(largest - 1.0).run().err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Overflow);

    // Floats hold it, and a value that is beaten or cut off does no harm.
    let mut floats = [0.0; 3];
    from(largest).run_into(&mut floats).unwrap();
    assert_eq!(floats, [largest, largest + 1.0, largest + 2.0]);
    assert_eq!(
        values(&from(largest).sources([(0, 2)]).run().unwrap()),
        [2.0, 1.0, 0.0]
    );
    assert_eq!(values(&from(largest).limit(5.0).run().unwrap()), [INF; 3]);
}

#[test]
fn start_values_may_span_all_the_integers() {
    let grid = plain("..#..");
    let query = Distance::new(&grid).sources_with_starts([((0, 0), -2e9), ((0, 4), 2e9)]);
    assert_eq!(
        values(&query.run().unwrap()),
        [-2e9, 1.0 - 2e9, INF, 2e9 + 1.0, 2e9]
    );
}

#[test]
fn tiny_and_huge_costs_keep_their_precision() {
    for cost in [1e-300, 1e-20, 1e20] {
        let grid = Grid::from_costs(40, 40, &[cost; 1600]).unwrap();
        let field = Distance::new(&grid).sources([(0, 0)]).run().unwrap();
        assert_close(field.max().unwrap(), 78.0 * cost);
        assert_close(
            corner_to_corner(&grid).cost().unwrap().unwrap(),
            78.0 * cost,
        );
    }
}

#[test]
fn a_sum_too_large_for_a_float_is_an_error_and_not_a_missing_route() {
    let cost =
        Grid::from_costs(1, 4, &[f64::MAX; 4]).and_then(|grid| corner_to_corner(&grid).cost());
    assert!(cost.is_err(), "{cost:?}");
}

#[test]
fn huge_budgets_cost_only_what_helps() {
    let corners_only =
        Grid::from_fn(200, 200, |cell| cell == (0, 0) || cell == (199, 199)).unwrap();
    let open = Grid::open(100, 100).unwrap();
    let mut sealed = plain(".#./###/.#.");
    for col in 0..3 {
        sealed.set_solid((1, col)).unwrap();
    }
    for budget in [1 << 16, 1 << 32, u64::MAX] {
        let route = corner_to_corner(&corners_only)
            .breaks(budget)
            .run()
            .unwrap()
            .unwrap();
        assert_eq!((route.cost(), route.broken().len()), (398.0, 397));
        let route = corner_to_corner(&open)
            .jumps(budget)
            .run()
            .unwrap()
            .unwrap();
        assert_eq!((route.cost(), route.jumps()), (66.0, 66));
        assert_eq!(
            corner_to_corner(&open).breaks(budget).tradeoff().unwrap(),
            [(0, 198.0)]
        );
        assert_eq!(corner_to_corner(&sealed).breaks(budget).cost(), Ok(None));
        let walker = Escape::new(&corners_only, (0, 0)).exits([(199, 199)]);
        assert_eq!(walker.breaks(budget).run().unwrap().time(), Some(398.0));
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let side = 2100;
    let is_open = |(row, col): (usize, usize)| row % 37 != 20 || col % 301 < 9;
    let mask = Grid::from_fn(side, side, is_open).unwrap();
    let fill = |row: usize, costs: &mut [f64]| {
        for (col, cost) in costs.iter_mut().enumerate() {
            *cost = 1.1 + ((row / 50 * 7 + col / 70 * 3) % 5) as f64;
        }
    };
    let priced = Grid::from_cost_rows(side, side, fill).unwrap();
    for (grid, moves) in [(mask, Moves::FOUR), (priced, Moves::EIGHT)] {
        let query = Distance::new(&grid).sources([(700, 1500)]).moves(moves);
        let field = |threads| values(&query.clone().threads(threads).run().unwrap());
        let alone = field(1);
        assert!(alone == field(2) && alone == field(7));

        let query = corner_to_corner(&grid).moves(moves);
        let route = |threads| query.clone().threads(threads).run().unwrap().unwrap();
        assert!(route(1).cells() == route(2).cells());
    }
}

/// How many times a search reports, which follows the work that it counts.
fn reports(search: impl FnOnce(&(dyn Fn(f64) -> ControlFlow<()> + Sync))) -> usize {
    let count = AtomicUsize::new(0);
    search(&|_| {
        count.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    });
    count.into_inner()
}

#[test]
fn a_budget_that_never_binds_takes_the_work_of_a_few_searches() {
    let (side, mut rng) = (500, fastrand::Rng::with_seed(5));
    let cost = |_| {
        if rng.f64() < 0.4 {
            INF
        } else {
            f64::from(rng.u8(1..=8))
        }
    };
    let mut costs = Vec::from_iter((0..side * side).map(cost));
    costs[..side].fill(1.0);
    (0..side).for_each(|row| costs[row * side + side - 1] = 8.0);
    let grid = Grid::from_costs(side, side, &costs).unwrap();
    let query = || corner_to_corner(&grid);
    for (huge, enough) in [
        (
            query().breaks(1 << 30).break_cost(3.0),
            query().breaks(1000).break_cost(3.0),
        ),
        (query().jumps(1 << 30), query().jumps(1000)),
    ] {
        let mut found = None;
        assert!(reports(|progress| found = huge.progress(progress).run().unwrap()) < 30);
        assert_eq!(found, enough.run().unwrap());
    }
    let plain = Grid::from_fn(side, side, |cell| grid.is_open(cell)).unwrap();
    let walker = Escape::new(&plain, (0, 5))
        .fires([(0, 0)])
        .exits([(side - 1, side - 1)]);
    let (walker, mut time) = (walker.breaks(1 << 30), None);
    assert!(reports(|progress| time = walker.progress(progress).time().unwrap()) < 60);
    assert_eq!(time, Some(993.0));
}

#[test]
fn a_field_on_a_thin_map_takes_little_more_memory_than_on_a_square_one() {
    let costs = vec![2.0; 640 * 640];
    let peak = |rows: usize, cols: usize| {
        gridwave::release_scratch();
        let used = allocation_counter::measure(|| {
            let grid = Grid::from_costs(rows, cols, &costs).unwrap();
            let field = Distance::new(&grid).sources([(0, 0)]).threads(1).run();
            assert_eq!(field.unwrap().max(), Some(2.0 * (rows + cols - 2) as f64));
        });
        used.bytes_max
    };
    let square = peak(640, 640);
    for width in [1, 2, 10, 16, 20] {
        let length = costs.len() / width;
        assert!(
            peak(width, length).max(peak(length, width)) < 3 * square,
            "{width} wide"
        );
    }
}

#[test]
fn one_late_cell_widens_no_tie() {
    let hall = Grid::open(2, 10).unwrap();
    for never in [1e12, 1e30, i64::MAX as f64] {
        let mut times = [20.0; 20];
        times[15] = never;
        let walker = Escape::new(&hall, (0, 0)).exits([(0, 9)]).arrival(&times);
        let (outcome, slack) = walker.run_with_slack().unwrap();
        assert_eq!(
            (outcome.time(), outcome.slack(), slack.safe()),
            (Some(9.0), 11.0, 20)
        );
    }
    let unix = [1.7e9 + 10.0; 20];
    let walker = |delay| {
        Escape::new(&hall, (0, 0))
            .exits([(0, 9)])
            .arrival(&unix)
            .delay(delay)
    };
    assert_eq!(walker(1.7e9).time(), Ok(Some(1.7e9 + 9.0)));
    assert_eq!(walker(1.7e9 + 1.0).time(), Ok(None));
}

#[test]
fn a_goal_in_a_sealed_room_floods_nothing_else() {
    let is_open = |(row, col): (usize, usize)| {
        row.abs_diff(2500).max(col.abs_diff(2500)) != 12 && (row * 7 + col * col) % 23 != 0
    };
    let plain = Grid::from_fn(3000, 3000, is_open).unwrap();
    let mut priced = plain.clone();
    priced.set_cost((1, 1), 2.0).unwrap();
    for grid in [plain, priced] {
        for moves in [Moves::FOUR, Moves::EIGHT] {
            let query = RouteQuery::new(&grid, (1, 2), (2500, 2501)).moves(moves);
            assert_eq!(
                reports(|progress| assert_eq!(query.progress(progress).run(), Ok(None))),
                0
            );
        }
    }
}

#[test]
fn cheap_cells_far_away_or_gone_do_not_widen_a_search() {
    let mut grid = Grid::from_costs(2000, 2000, &vec![5.0; 2000 * 2000]).unwrap();
    let check = |grid: &Grid| {
        let query = RouteQuery::new(grid, (1000, 500), (1000, 1500));
        assert_eq!(
            reports(|progress| assert_eq!(query.progress(progress).cost(), Ok(Some(5000.0)))),
            0
        );
    };
    for cell in [(3, 3), (1990, 40), (17, 1999)] {
        grid.set_cost(cell, 0.0).unwrap();
        check(&grid);
    }
    for cost in [0.0, 5.0] {
        (0..2000).for_each(|row| grid.set_cost((row, 9), cost).unwrap());
    }
    check(&grid);
}

#[test]
fn diagonals_stay_exact_past_what_32_bits_count() {
    // Each of the 279 turns cuts two corners.
    let grid = serpentine(560);
    let moves = Moves::EIGHT.corners(gridwave::Corners::One);
    let field = Distance::new(&grid)
        .sources([(0, 0)])
        .moves(moves)
        .run()
        .unwrap();
    let route = field.route_from((558, 0)).unwrap().unwrap();
    let expected = 280.0 * 559.0 - 2.0 * 279.0 + 2.0 * 279.0 * std::f64::consts::SQRT_2;
    assert_close(field.get((558, 0)).unwrap(), expected);
    assert_eq!(
        Some(route.cost()),
        RouteQuery::new(&grid, (0, 0), (558, 0))
            .moves(moves)
            .cost()
            .unwrap()
    );
    let directions = field.directions().unwrap();
    for pair in route.cells().windows(2) {
        let [down, right] = directions[pair[0].0 * 560 + pair[0].1].map(isize::from);
        assert_eq!(
            (
                pair[0].0.wrapping_add_signed(down),
                pair[0].1.wrapping_add_signed(right)
            ),
            pair[1]
        );
    }
}

#[test]
fn a_start_far_below_zero_keeps_the_precision_of_many_diagonals() {
    let zigzag = Grid::from_fn(2, 40_000, |(row, col)| (row + col) % 2 == 0).unwrap();
    let query = Distance::new(&zigzag).moves(Moves::EIGHT.corners(gridwave::Corners::Always));
    let field = query
        .sources_with_starts([((0, 0), -47_000.0)])
        .run()
        .unwrap();
    assert_close(
        field.get((1, 33_461)).unwrap(),
        33_461.0 * std::f64::consts::SQRT_2 - 47_000.0,
    );
}
