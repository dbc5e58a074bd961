//! A crowd's time hangs neither on the size of the cells, nor on how the plan is turned.

use gridwave::{Group, People};

use super::assert_within;
use super::plan::{Cut, Plan, USUAL, crowd};
use super::public::{by_hand, corner, counterflow, one_room, two_necks};

/// These draw whole metres exactly.
const SIZES: [Cut; 4] = [Cut(0.05, 0.0), Cut(0.25, 0.0), Cut(0.5, 0.0), Cut(1.0, 0.0)];

fn turns(side: f64) -> [Cut; 3] {
    [17.0, 30.0, 45.0].map(|degrees| Cut(side, degrees))
}

#[track_caller]
fn assert_steady(cuts: &[&[Cut]], time: impl Fn(Cut) -> f64) {
    let usual = time(USUAL);
    for &cut in cuts.iter().copied().flatten() {
        println!("{cut:?}");
        assert_within(time(cut), usual, 0.05);
    }
}

/// Where a crowd parts or meets, one seed differs from the next by a few per cent.
fn mean_time(plan: &Plan, people: &[Group], runs: usize) -> f64 {
    let crowd = crowd(plan.query().people(People::Groups(people)).runs(runs));
    crowd.run_times().iter().sum::<f64>() / runs as f64
}

#[test]
fn at_an_exit() {
    let time = |cut| one_room(cut).crowd(&[Group::new(100)]).time();
    assert_steady(&[&SIZES[..2], &turns(0.05)], time);
}

#[test]
fn at_an_inner_door_which_takes_its_time_by_hand() {
    for (width, side) in [(1.0, 0.05), (2.0, 0.1), (4.0, 0.1)] {
        let (room, people) = ([0.0, 0.0, 10.0, 12.0], 100.0 * width);
        let rooms = [
            room,
            [10.0, 3.0, 11.0, 3.0 + width],
            [11.0, 0.0, 13.0, 12.0],
        ];
        assert_steady(&[&SIZES, &turns(side)], |cut| {
            let plan = Plan::new(&rooms, &[[13.0, 0.0, 13.0, 12.0]], cut);
            let time = plan.crowd(&[plan.group(people as usize, room)]).time();
            assert_within(time, by_hand(people, width) + 3.0 / 1.19, 0.06);
            time
        });
    }
}

#[test]
fn through_two_necks() {
    assert_steady(&[&SIZES, &turns(0.05)], |cut| two_necks(cut).1.time());
}

#[test]
fn round_a_wide_corner() {
    assert_steady(&[&SIZES[1..], &turns(0.1)], corner);
}

#[test]
fn against_another_stream() {
    assert_steady(&[&SIZES[1..], &turns(0.1)], |cut| {
        let (plan, people) = counterflow(100, cut);
        // In the largest cells everyone has one to themselves, and only a delay makes the runs differ.
        mean_time(&plan, &people.map(|group| group.delay(0.0, 1.0)), 12)
    });
}

#[test]
fn past_a_pillar_which_takes_only_its_own_width() {
    let rooms = [
        [0.0, 0.0, 15.0, 7.0],
        [15.0, 0.0, 16.0, 2.0],
        [15.0, 3.0, 16.0, 7.0],
        [16.0, 0.0, 24.0, 7.0],
    ];
    assert_steady(&[&SIZES[1..], &turns(0.1)], |cut| {
        let plan = Plan::new(&rooms, &[[24.0, 0.0, 24.0, 7.0]], cut);
        mean_time(&plan, &[plan.group(300, rooms[0])], 5)
    });
}
