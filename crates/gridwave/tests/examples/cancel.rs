//! Long work reports its progress, and stops when told to.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::thread;

use gridwave::{Distance, ErrorKind, Escape, Grid, Moves, Result, RouteQuery, Schedule};

use crate::{corner_to_corner, serpentine};

type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Large enough that every query on it is long work.
const SIDE: usize = 3000;

#[track_caller]
fn assert_cancels<T>(query: impl FnOnce(Progress) -> Result<T>) {
    let callers = Mutex::new(Vec::new());
    let result = query(&|_| {
        callers.lock().unwrap().push(thread::current().id());
        ControlFlow::Break(())
    });
    assert_eq!(result.err().map(|e| e.kind()), Some(ErrorKind::Cancelled));
    assert_eq!(callers.into_inner().unwrap(), [thread::current().id()]);

    // The scratch space was left in mid-search.
    let small = serpentine(41);
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let field = Distance::new(&small).sources([(0, 0)]).moves(moves).run();
        assert_eq!(field.unwrap().max(), Some(880.0));
        assert_eq!(
            corner_to_corner(&small).moves(moves).cost(),
            Ok(Some(880.0))
        );
    }
}

#[test]
fn a_walker_with_a_state_can_be_cancelled() {
    let grid = Grid::open(SIDE, SIDE).unwrap();
    let field = || Distance::new(&grid).sources([(0, 0)]);
    assert_cancels(|progress| field().turn_cost(1.0).progress(progress).run());
    assert_cancels(|progress| field().schedule(&Schedule::new()).progress(progress).run());
    assert_cancels(|progress| {
        field()
            .key("a", [(9, 9)])
            .door("a", [(5, 5)])
            .progress(progress)
            .run()
    });
    assert_cancels(|progress| {
        corner_to_corner(&grid)
            .visit([(0, SIDE - 1)])
            .progress(progress)
            .run()
    });
}

#[test]
fn a_field_can_be_cancelled() {
    for grid in [Grid::open(2 * SIDE, SIDE).unwrap(), serpentine(SIDE)] {
        for moves in [Moves::FOUR, Moves::EIGHT] {
            for threads in [1, 2] {
                let query = Distance::new(&grid).sources([(0, 0)]).moves(moves);
                assert_cancels(|progress| query.threads(threads).progress(progress).run());
            }
        }
    }
}

#[test]
fn directions_and_labels_can_be_cancelled() {
    let open = Grid::open(2 * SIDE, SIDE).unwrap();
    let free = Grid::from_costs(700, 700, &vec![0.0; 700 * 700]).unwrap();
    for grid in [open, free] {
        // With one source, the labels need no directions.
        let field = Distance::new(&grid)
            .sources([(0, 0), (699, 699)])
            .run()
            .unwrap();
        assert_cancels(|progress| field.with_progress(progress).directions().map(drop));
        assert_cancels(|progress| field.with_progress(progress).nearest());
        let view = field.with_progress(&|_| ControlFlow::Continue(()));
        assert_eq!(view.directions().unwrap()[1], [0, -1]);
        assert!(std::ptr::eq(
            view.directions().unwrap(),
            field.directions().unwrap()
        ));
    }
}

#[test]
fn a_route_can_be_cancelled() {
    let grid = serpentine(SIDE);
    let query = || RouteQuery::new(&grid, (0, 0), (SIDE - 2, 0));
    assert_cancels(|progress| query().progress(progress).run());
    assert_cancels(|progress| query().breaks(50).progress(progress).tradeoff());
    assert_cancels(|progress| query().jumps(50).progress(progress).cost());
}

#[test]
fn many_short_layers_can_be_cancelled() {
    let grid = Grid::open(400, 400).unwrap();
    assert_cancels(|progress| {
        corner_to_corner(&grid)
            .jumps(250)
            .progress(progress)
            .tradeoff()
    });
}

#[test]
fn an_escape_can_be_cancelled() {
    let grid = serpentine(SIDE);
    let query = || {
        Escape::new(&grid, (0, 1))
            .fires([(0, 0)])
            .exits([(SIDE - 2, 0)])
    };
    assert_cancels(|progress| query().progress(progress).run());
    assert_cancels(|progress| query().progress(progress).time());
    assert_cancels(|progress| query().breaks(2).progress(progress).slack());
}

#[test]
fn progress_is_a_share_and_changes_no_answer() {
    let grid = serpentine(SIDE);
    let shares = Mutex::new(Vec::new());
    let progress = |share| {
        shares.lock().unwrap().push(share);
        ControlFlow::Continue(())
    };
    let query = Distance::new(&grid).sources([(0, 0)]).progress(&progress);
    assert_eq!(
        query.run().unwrap().max(),
        Some((grid.open_count() - 1) as f64)
    );
    let shares = shares.lock().unwrap();
    assert!(!shares.is_empty() && shares.iter().all(|share| (0.0..=1.0).contains(share)));
}
