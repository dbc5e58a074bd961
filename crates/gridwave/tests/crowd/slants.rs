//! However a plan is turned and cut, no door passes its crowd too soon.

use fastrand::Rng;
use gridwave::{Egress, Grid, People};

use super::plan::{Cut, Plan, crowd};
use super::public::{by_hand, check_row};

#[derive(Clone, Copy)]
enum Opening {
    Inner,
    /// A door with nothing drawn beyond it.
    Exit,
}

/// The errors in the time of a queue, in per cent and in order, at openings of 1 to 1.4 m in walls of so many metres.
fn errors(opening: Opening, side: f64, depth: f64) -> Vec<f64> {
    let rounds = std::env::var("GRIDWAVE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let error = |seed| {
        let mut rng = Rng::with_seed(seed);
        let (degrees, width, top) = (
            2.0 + 86.0 * rng.f64(),
            1.0 + 0.4 * rng.f64(),
            2.0 + rng.f64(),
        );
        let room @ [_, _, right, _] = [0.0, 0.0, 6.0 + rng.f64(), 7.0 + rng.f64()];
        let (far, cut) = (right + depth, Cut(side, degrees));
        let (gap, beyond) = ([right, top, far, top + width], [far, 0.0, far + 3.0, 8.0]);
        let plan = match opening {
            Opening::Exit => Plan::new(&[room, gap], &[[far, top, far, top + width]], cut),
            Opening::Inner => Plan::new(
                &[room, gap, beyond],
                &[[far + 3.0, 0.0, far + 3.0, 8.0]],
                cut,
            ),
        };
        let mut out = plan.crowd(&[plan.group(90, room)]).times_out().to_vec();
        out.sort_by(f64::total_cmp);
        // The walks of the first and the last are no part of the queue.
        100.0 * ((out[85] - out[10]) / by_hand(75.0, width) - 1.0)
    };
    let mut errors = Vec::from_iter((0..25 * rounds).map(error));
    let early = errors.iter().enumerate().find(|(_, error)| **error <= -5.0);
    assert_eq!(early, None, "in cells of {side}");
    errors.truncate(25);
    errors.sort_by(f64::total_cmp);
    errors
}

fn check(name: &str, opening: Opening, depth: f64) {
    let ranges = [0.05, 0.1, 0.2].map(|side| {
        let errors = errors(opening, side, depth);
        assert!(side > 0.05 || errors[24] < 5.0, "{errors:.1?}");
        let [least, most] =
            [0, 24].map(|at| format!("{:+}%", errors[at].round() + 0.0).replace('-', "−"));
        format!("{least} to {most}")
    });
    check_row(name, &ranges.join("; "));
}

#[test]
fn in_a_thick_wall() {
    check("a door in a wall of 0.5 m", Opening::Inner, 0.5);
}

#[test]
fn in_a_thin_wall() {
    check("a door in a wall of 0.3 m", Opening::Inner, 0.3);
}

#[test]
fn in_a_corridor() {
    check("a corridor of 5 m", Opening::Inner, 5.0);
}

#[test]
fn at_an_exit() {
    check(
        "an exit in a wall of 0.5 m, with no outside",
        Opening::Exit,
        0.5,
    );
}

#[test]
fn a_jog_in_a_wall_is_no_slant() {
    let rows = [
        "################",
        "#.......########",
        "#..............#",
        "#..............#",
        "#######.########",
        "#..............#",
        "################",
    ];
    let (plan, exit) = (Grid::from_rows(&rows).unwrap(), [(5, 1)]);
    let crowd = crowd(Egress::new(&plan).exits(exit).people(People::Evenly(60.0)));
    assert!(!crowd.bottlenecks().is_empty());
    assert!(crowd.bottlenecks().iter().all(|found| found.width >= 1.0));
}
