//! Stairs, choice, runs, hazards, lost exits, open country and bad input.

use std::ops::ControlFlow;
use std::sync::Mutex;

use gridwave::{
    Cell, Choice, Egress, ErrorKind, Escape, Fate, Grid, Group, Hex, Link, Moves, Passage, People,
    State, Walk,
};

use super::assert_within;
use super::plan::{Cut, Plan, USUAL, crowd, watch};
use super::public::{by_hand, hall, one_room};

/// Floors of 10 × 20 m in cells of 25 cm, with an exit all along the ground floor's last row. Each stair joins a
/// floor to the one below, in a column, and has a width.
fn tower(floors: usize, stairs: &[(usize, usize, f64)]) -> (Grid, Vec<Cell>) {
    let mut grid = Grid::open(40 * floors, 80).unwrap();
    grid.set_floors(floors).unwrap();
    grid.set_cell_size(0.25, 0.25).unwrap();
    for &(floor, col, width) in stairs {
        grid.link(Link::new((40 * floor + 30, col), (40 * floor - 10, col), 8.0).width(width))
            .unwrap();
    }
    (grid, (0..80).map(|col| (39, col)).collect())
}

fn on_floor(floor: usize, count: usize, cols: std::ops::Range<usize>) -> Group {
    Group::new(count).within(
        (40 * floor..40 * floor + 40).flat_map(|row| cols.clone().map(move |col| (row, col))),
    )
}

fn check<'a>((grid, exits): &'a (Grid, Vec<Cell>), groups: &'a [Group]) -> Egress<'a> {
    Egress::new(grid)
        .outside(&[])
        .exits(exits.iter().copied())
        .people(People::Groups(groups))
}

#[test]
fn a_stair_passes_people_by_its_width() {
    for width in [1.1, 2.0, 4.0] {
        let time = crowd(check(
            &tower(2, &[(1, 40, width)]),
            &[on_floor(1, 400, 0..80)],
        ))
        .time();
        assert_within(
            time,
            400.0 / (1.01 * (width - 0.3)) + (8.0 / 0.8 + 2.25) / 1.19,
            0.05,
        );
    }
}

#[test]
fn a_full_stair_backs_up_onto_its_floor_and_takes_turns_with_the_one_below() {
    let building = tower(3, &[(1, 40, 1.1), (2, 40, 1.1)]);
    let crowd = crowd(check(
        &building,
        &[on_floor(1, 150, 0..80), on_floor(2, 150, 0..80)],
    ));
    assert_within(
        crowd.time(),
        300.0 / (1.01 * 0.8) + (8.0 / 0.8 + 2.25) / 1.19,
        0.02,
    );
    let mut most = 0;
    watch(&crowd, 5.0, |time, spots| {
        most = most.max(
            spots
                .iter()
                .filter(|spot| spot.state == State::OnStair)
                .count(),
        );
        let on_top = spots
            .iter()
            .filter(|spot| spot.floor == 2 && spot.state != State::OnStair);
        assert!(time != 150.0 || (40..110).contains(&on_top.count()));
    });
    assert!((25..=48).contains(&most), "{most}");
}

#[test]
fn the_quickest_choice_fills_a_second_stair_and_a_second_door() {
    let (building, people) = (
        tower(2, &[(1, 10, 1.1), (1, 70, 1.1)]),
        [on_floor(1, 300, 0..39)],
    );
    let times = [Choice::Nearest, Choice::Quickest]
        .map(|choice| crowd(check(&building, &people).choice(choice)).time());
    assert!(times[1] < 0.6 * times[0], "{times:?}");

    let rooms = [
        [0.0, 0.0, 10.0, 20.0],
        [10.0, 2.0, 10.5, 3.0],
        [10.0, 17.0, 10.5, 18.0],
        [10.5, 0.0, 14.0, 20.0],
    ];
    let plan = Plan::new(&rooms, &[[10.5, 0.0, 14.0, 0.0]], USUAL);
    let people = [plan.group(300, [0.0, 0.0, 10.0, 12.0])];
    let query = plan.query().people(People::Groups(&people));
    assert_within(crowd(query.clone()).time(), by_hand(300.0, 1.0), 0.05);
    assert_within(
        crowd(query.choice(Choice::Quickest)).time(),
        by_hand(150.0, 1.0) + 20.0,
        0.1,
    );
}

#[test]
fn the_nearest_choice_keeps_to_its_exit_however_long_the_queue() {
    let plan = Plan::new(
        &[[0.0, 0.0, 30.0, 20.0]],
        &[[20.0, 0.0, 21.0, 0.0], [26.0, 0.0, 27.0, 0.0]],
        Cut(0.25, 0.0),
    );
    let crowd = plan.crowd(&[plan.group(1000, [0.0, 0.0, 20.0, 20.0])]);
    assert_eq!(crowd.exits()[1].people, 0.0);
}

#[test]
fn several_runs_report_the_ninety_fifth_percentile() {
    let (plan, people) = (one_room(Cut(0.25, 0.0)), [Group::new(10).delay(0.0, 60.0)]);
    let query = plan.query().people(People::Groups(&people)).seed(7);
    let (one, many) = (crowd(query.clone()), crowd(query.clone().runs(40)));
    assert_eq!(
        (many.run_times().len(), many.run_times()[0]),
        (40, one.time())
    );
    assert_eq!(
        many.run_times()
            .iter()
            .filter(|&&time| time > many.time())
            .count(),
        2
    );
    assert_eq!(
        many.times_out().iter().copied().fold(0.0, f64::max),
        many.time()
    );
    assert_ne!(crowd(query.seed(8)).time(), one.time());
}

#[test]
fn several_runs_report_the_ninety_fifth_percentile_of_the_trapped() {
    let (hall, people) = (Grid::open(9, 9).unwrap(), [Group::new(30).delay(0.0, 60.0)]);
    let query = Escape::everyone(&hall).exits([(0, 4)]).until(40.0);
    let crowd = query
        .people(People::Groups(&people))
        .runs(20)
        .crowd()
        .unwrap();
    let second_worst = |all: &[f64]| {
        let mut all = all.to_vec();
        all.sort_by(f64::total_cmp);
        all[18]
    };
    assert_eq!(crowd.headcount().trapped, second_worst(crowd.run_trapped()));
    assert_eq!(crowd.time(), second_worst(crowd.run_times()));
}

#[test]
fn a_raster_is_kept_to_and_its_fractions_add_up() {
    let plan = Grid::from_rows(&["....#.#"]).unwrap();
    let query = Egress::new(&plan).outside(&[]).exits([(0, 0)]);
    let whole =
        crowd(
            query
                .clone()
                .people(People::PerCell(&[0.0, 2.0, f64::NAN, 1.0, 4.0, 1.0, 0.0])),
        );
    assert!(
        whole
            .persons()
            .iter()
            .map(|person| person.start.1)
            .eq([1, 1, 3, 5])
    );
    let count =
        crowd(query.people(People::PerCell(&[0.0, 0.25, 0.5, 0.5, 4.0, 0.125, 0.0]))).headcount();
    assert_eq!(
        (count.safe, count.sealed, count.left_out),
        (1.25, 0.125, 4.0)
    );
}

#[test]
fn the_longest_waits_are_before_the_door() {
    let plan = one_room(USUAL);
    let crowd = plan.crowd(&[plan.group(40, [4.0, 0.0, 8.0, 5.0])]);
    let waits = crowd.waits().unwrap();
    let [door, back] = [7.9, 0.1]
        .map(|x| plan.cell(x, 2.5))
        .map(|(row, col)| waits[row * plan.grid.cols() + col]);
    assert_within(door, crowd.bottlenecks()[0].longest_wait, 0.1);
    assert!(back == 0.0 && waits[0].is_nan() && crowd.bottlenecks()[0].kind == Passage::Exit(0));
}

#[test]
fn a_door_that_is_lost_traps_those_who_still_queue() {
    let plan = one_room(USUAL);
    let mut times = vec![f64::INFINITY; plan.grid.rows() * plan.grid.cols()];
    (plan.exits.iter()).for_each(|&(row, col)| times[row * plan.grid.cols() + col] = 40.0);
    let query = Escape::everyone(&plan.grid)
        .moves(Moves::EIGHT)
        .exits(plan.exits.iter().copied());
    let query = query.arrival(&times).people(People::Evenly(100.0));
    let count = query.crowd().unwrap().headcount();
    assert!((35.0..=40.0 * 0.91).contains(&count.safe) && count.safe + count.trapped == 100.0);
    assert_eq!(query.queues(false).crowd().unwrap().headcount().safe, 100.0);
}

#[test]
fn people_take_the_quickest_of_the_ways_with_most_time_to_spare() {
    let (hall, walker) = (Grid::open(1, 30).unwrap(), [Group::new(1).within([(0, 5)])]);
    let leaves_by = |lost: &[(usize, f64)]| {
        let mut times = [f64::INFINITY; 30];
        lost.iter().for_each(|&(col, time)| times[col] = time);
        let query = Escape::everyone(&hall)
            .exits([(0, 0), (0, 29)])
            .arrival(&times);
        query
            .people(People::Groups(&walker))
            .crowd()
            .unwrap()
            .persons()[0]
            .exit
    };
    assert_eq!(leaves_by(&[(1, 20.0)]), Some(1));
    assert_eq!(leaves_by(&[(1, 20.0), (28, 30.0)]), Some(0));
    // Their own cell is what leaves them least time, and either way is as good after that.
    assert_eq!(leaves_by(&[(1, 20.0), (5, 3.0)]), Some(0));
}

#[test]
fn each_exit_and_stair_is_lost_in_turn() {
    let plan = hall(2, Cut(0.1, 0.0));
    let both = plan
        .query()
        .people(People::Evenly(200.0))
        .max_travel(25.0)
        .lose_each_exit(true)
        .run()
        .unwrap();
    assert_eq!((both.passed(), both.without().len()), (Some(true), 2));
    for loss in both.without() {
        assert_within(loss.time.unwrap(), by_hand(200.0, 1.0), 0.03);
        assert_eq!(
            (loss.passed, loss.headcount.unwrap().safe),
            (Some(false), 200.0)
        );
    }

    let (building, people) = (
        tower(2, &[(1, 40, 1.1)]),
        [on_floor(0, 5, 0..80), on_floor(1, 7, 0..80)],
    );
    let lost = check(&building, &people)
        .lose_each_exit(true)
        .run()
        .unwrap();
    let escape = Escape::everyone(&building.0).exits(building.1.iter().copied());
    for losses in [
        lost.without(),
        &escape.people(People::Groups(&people)).without().unwrap(),
    ] {
        let sealed = losses
            .iter()
            .map(|loss| (loss.shut, loss.headcount.unwrap().sealed));
        assert!(sealed.eq([(Passage::Exit(0), 12.0), (Passage::Stair(0), 7.0)]));
        assert_eq!(losses[1].area_sealed, 200.0);
    }
}

#[test]
fn there_is_one_way_out_of_a_dead_end() {
    let rooms = [[0.0, 0.0, 40.0, 2.0], [19.0, 2.0, 21.0, 17.0]];
    let exits = [[0.0, 0.0, 0.0, 2.0], [40.0, 0.0, 40.0, 2.0]];
    let length = |plan: Plan| {
        plan.query()
            .lose_each_exit(true)
            .run()
            .unwrap()
            .one_way_out()
            .unwrap()
            .0
    };
    for cut in [USUAL, Cut(0.5, 0.0), Cut(0.1, 30.0)] {
        assert_within(length(Plan::new(&rooms, &exits, cut)), 15.0, 0.05);
        assert!(length(Plan::new(&rooms[..1], &exits, cut)) < 0.5);
        assert_within(length(Plan::new(&rooms[..1], &exits[..1], cut)), 40.0, 0.02);
    }
    // Two stairs are no use if they lead to one exit.
    let building = tower(2, &[(1, 10, 1.1), (1, 70, 1.1)]);
    let check = check(&building, &[]).lose_each_exit(true).run().unwrap();
    assert_within(check.one_way_out().unwrap().0, check.farthest(), 0.01);
}

#[test]
fn a_town_walks_uphill_ahead_of_the_water_and_queues_at_its_bridge() {
    let mut town = Grid::from_fn(30, 60, |(row, col)| col != 40 || row == 15).unwrap();
    town.set_cell_size(10.0, 10.0).unwrap();
    town.set_elevation(&Vec::from_iter((0..1800).map(|at| f64::from(at % 60))))
        .unwrap();
    let people = Vec::from_iter((0..1800).map(|at| if at % 60 < 40 { 10.0 } else { 0.0 }));
    let query = Escape::everyone(&town)
        .walk(Walk::Tobler)
        .exits((0..30).map(|row| (row, 59)));
    let query = query.people(People::PerCell(&people));
    let crowd = query.crowd().unwrap();
    assert_eq!(crowd.bottlenecks()[0].cell.0, 15);
    assert_within(crowd.time(), by_hand(12_000.0, 10.0) + 200.0, 0.1);
    let flooded = query.until(600.0).crowd().unwrap();
    assert_within(flooded.headcount().safe, 400.0 * 1.3 * 9.7, 0.1);
    assert!(
        flooded
            .persons()
            .iter()
            .all(|person| person.fate == Fate::Safe || person.time == 600.0)
    );
}

#[test]
fn a_crowd_crosses_the_seam_of_a_map_in_degrees() {
    let mut earth = Grid::open(3, 36_000).unwrap();
    earth.set_degrees(0.015, 0.01, 0.01).unwrap();
    let walker = [Group::new(1).within([(1, 2)])];
    let query = Escape::everyone(&earth)
        .moves(Moves::EIGHT)
        .exits([(1, 35_998)]);
    assert_within(
        query
            .people(People::Groups(&walker))
            .crowd()
            .unwrap()
            .time(),
        4.0 * 1113.2,
        0.001,
    );
}

#[test]
fn progress_only_grows_and_a_run_can_be_cancelled() {
    let (plan, shares) = (hall(2, USUAL), Mutex::new(Vec::new()));
    let query = plan
        .query()
        .people(People::Evenly(200.0))
        .runs(2)
        .lose_each_exit(true);
    let note = |share| {
        shares.lock().unwrap().push(share);
        ControlFlow::Continue(())
    };
    query.clone().progress(&note).run().unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(
        shares.is_sorted() && shares[shares.len() - 1] > 0.9,
        "{shares:?}"
    );
    let stop = |share| {
        if share > 0.5 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    assert_eq!(
        query.progress(&stop).run().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn bad_input_is_refused_by_name() {
    let grid = Grid::from_rows(&["...#"]).unwrap();
    let query = || {
        Escape::everyone(&grid)
            .exits([(0, 0)])
            .people(People::Evenly(2.0))
    };
    let one = || Group::new(1);
    let groups = [
        one().speed(2.0, 1.0),
        one().delay(-1.0, 1.0),
        one().exit(1),
        one().within([(0, 3)]),
        Group::new(usize::MAX),
    ];
    let group = |at: usize| query().people(People::Groups(&groups[at..=at]));
    let refused = [
        (group(0), "speed"),
        (group(1), "delay"),
        (group(2), "people"),
        (group(3), "people"),
        (group(4), "people"),
        (query().people(People::Evenly(1e30)), "people"),
        (query().speed(1e-9), "speed"),
        (query().flow(1e-9), "flow"),
        (query().boundary(f64::NAN), "boundary"),
        (query().runs(0), "runs"),
        (query().choice(Choice::Quickest).queues(false), "choice"),
        (query().moves(Moves::hex(Hex::OddR)), "hex"),
        (query().breaks(1), "breaks"),
        (Escape::everyone(&grid), "people"),
    ];
    for (query, option) in refused {
        assert_eq!(query.crowd().unwrap_err().option(), Some(option));
    }
    let swamp = Grid::from_costs(1, 2, &[1.0, 1e12]).unwrap();
    let wading = Escape::everyone(&swamp)
        .exits([(0, 0)])
        .people(People::Evenly(2.0));
    assert!(wading.crowd().unwrap_err().to_string().contains("too long"));
    let narrow = Link::new((0, 0), (0, 2), 1.0).width(0.0);
    assert_eq!(
        grid.clone().link(narrow).unwrap_err().option(),
        Some("width")
    );
}

#[test]
fn what_a_crowd_cannot_heed_is_refused_by_name() {
    use gridwave::{Fence, Moves, Wrap};

    let mut plain = Grid::open(3, 9).unwrap();
    plain.set_classes([0_i64; 27]).unwrap();
    let (mut fenced, mut wrapped) = (plain.clone(), plain.clone());
    fenced.fence(Fence::new((1, 4), (1, 5))).unwrap();
    wrapped.set_wrap(Some(Wrap::Cols)).unwrap();
    let (people, exit, cell) = (People::Evenly(5.0), [(1, 8)], [(1, 4)]);
    macro_rules! each_rule {
        ($query:expr) => {
            [
                ("fence", $query(&fenced)),
                ("wrap", $query(&wrapped)),
                ("occupied", $query(&plain).occupied(cell)),
                ("stop_at", $query(&plain).stop_at(cell)),
                ("cost_table", $query(&plain).cost_table([(0, 2.0)])),
            ]
        };
    }
    let assert_names =
        |error: gridwave::Error, name| assert!(error.to_string().contains(name), "{error}");
    for queues in [true, false] {
        for (name, query) in each_rule!(Egress::new) {
            let query = query
                .outside(&[])
                .exits(exit)
                .moves(Moves::FOUR)
                .min_gap(0.0);
            assert_names(query.run().unwrap_err(), name);
            assert_names(query.people(people).queues(queues).run().unwrap_err(), name);
        }
        for (name, query) in each_rule!(Escape::everyone) {
            let query = query.exits(exit).people(people).queues(queues);
            assert_names(query.crowd().unwrap_err(), name);
            assert_names(query.without().unwrap_err(), name);
        }
    }
}
