//! Maps with more links than a search looks at, and with links that come and go.

use super::random::Random;
use super::{assert_close, for_flat_cases};
use crate::{Cell, Distance, Edit, Grid, Link, Moves, RouteQuery};

const SIDE: usize = 200;

fn anywhere(random: &mut Random) -> Cell {
    (random.whole(0..=SIDE - 1), random.whole(0..=SIDE - 1))
}

fn near(random: &mut Random, (row, col): Cell, reach: usize) -> Cell {
    let mut moved = |at: usize| random.whole(at.saturating_sub(reach)..=(at + reach).min(SIDE - 1));
    (moved(row), moved(col))
}

/// A field has no estimate of the cost that is left, so it is the oracle for a route, which has.
#[test]
fn a_short_route_among_many_links_costs_what_the_field_says() {
    let make = |random: &mut Random| {
        let walls = random.pick(&[0.0, 0.2, 0.38]);
        let mask = Vec::from_iter((0..SIDE * SIDE).map(|_| !random.chance(walls)));
        let mut grid = Grid::from_mask(SIDE, SIDE, &mask).unwrap();
        let start = anywhere(random);
        let goal = near(random, start, 12);
        for _ in 0..random.whole(200..=1500) {
            let from = anywhere(random);
            let reach = random.pick(&[5, 30, SIDE]);
            let to = near(random, from, reach);
            if from != to && grid.is_open(from) && grid.is_open(to) {
                let cost = random.pick(&[0.0, 0.5, 3.0, 40.0]);
                grid.link(Link::new(from, to, cost)).unwrap();
            }
        }
        grid.edit([start, goal].map(|end| (end, Edit::Open)))
            .unwrap();
        (
            grid,
            start,
            goal,
            random.pick(&[Moves::FOUR, Moves::EIGHT, Moves::SIXTEEN]),
        )
    };
    for_flat_cases(120, 1, make, |(grid, start, goal, moves)| {
        let field = Distance::new(grid)
            .moves(*moves)
            .sources([*goal])
            .run()
            .unwrap();
        let cost = RouteQuery::new(grid, *start, *goal)
            .moves(*moves)
            .cost()
            .unwrap();
        assert_close("the cost", cost, field.get(*start));
    });
}

#[test]
fn links_that_come_and_go_leave_what_a_plain_list_would() {
    let make = |random: &mut Random| {
        let ends = Vec::from_iter((0..9).map(|_| anywhere(random)));
        let step = |_| {
            (
                random.chance(0.6),
                random.pick(&ends),
                random.pick(&ends),
                random.real(0.0, 9.0),
            )
        };
        Vec::from_iter((0..120).map(step).filter(|step| step.1 != step.2))
    };
    for_flat_cases(12, 1, make, |steps| {
        let (mut grid, mut list) = (Grid::open(SIDE, SIDE).unwrap(), Vec::<Link>::new());
        for (turn, &(is_added, from, to, cost)) in steps.iter().enumerate() {
            if is_added {
                list.push(Link::new(from, to, cost));
                grid.link(Link::new(from, to, cost)).unwrap();
            } else {
                let before = list.len();
                list.retain(|link| ![(from, to), (to, from)].contains(&(link.from(), link.to())));
                assert_eq!(grid.unlink(from, to), Ok(before - list.len()));
            }
            if turn % 7 == 0 {
                let mut fresh = Grid::open(SIDE, SIDE).unwrap();
                list.iter().for_each(|&link| fresh.link(link).unwrap());
                let route = |grid| RouteQuery::new(grid, from, to).run();
                assert_eq!(route(&grid), route(&fresh));
                assert_eq!(grid.links(), list);
            }
        }
    });
}
