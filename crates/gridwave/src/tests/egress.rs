//! Checks of buildings, against floods, one field for each exit, and the least time of a queue.

use super::random::Random;
use super::{for_flat_cases, on_every_path};
use crate::{Cell, Distance, Egress, Escape, Grid, Group, Link, Moves, People};

fn cells(grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
    let cols = grid.cols();
    (0..grid.rows()).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// A plan, and its cells marked E.
fn plan(rows: &[&str], cell_size: f64) -> (Grid, Vec<Cell>) {
    let at = |(row, col): Cell| rows[row].as_bytes()[col];
    let mut grid = Grid::from_fn(rows.len(), rows[0].len(), |cell| at(cell) != b'#').unwrap();
    grid.set_cell_size(cell_size, cell_size).unwrap();
    let exits = cells(&grid).filter(|&cell| at(cell) == b'E').collect();
    (grid, exits)
}

fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(1.0)
}

#[test]
fn forty_metres_take_forty_seconds_and_a_hundred_people_queue_for_a_metre() {
    let mut corridor = Grid::open(20, 801).unwrap();
    corridor.set_cell_size(0.05, 0.05).unwrap();
    let query = Egress::new(&corridor)
        .outside(&[])
        .exits((0..20).map(|row| (row, 0)));
    let walk = query.clone().speed(1.0).max_travel(40.0).run().unwrap();
    assert!(is_near(walk.farthest(), 40.0) && is_near(walk.walk_time(), 40.0));
    assert_eq!((walk.passed(), walk.time()), (Some(true), None));
    assert!(is_near(walk.exits()[0].exit().width(), 1.0));

    let queue = query.clone().people(People::Evenly(100.0)).run().unwrap();
    assert!((100.0..102.0).contains(&(queue.time().unwrap() * 1.3 * 0.7 + 1e-9)));
    assert_eq!(queue.exits()[0].people(), Some(100.0));
    let walker = [Group::new(1).within([(10, 800)])];
    let late = query.people(People::Groups(&walker)).speed(1.0).delay(30.0);
    assert!((late.run().unwrap().time().unwrap() - 70.0).abs() < 1e-3);
}

#[derive(Debug)]
struct Case {
    rows: Vec<String>,
    /// The people in each cell.
    people: Vec<f64>,
    moves: Moves,
    clearance: f64,
}

/// A walled yard of rubble on a sheet of paper, with doors in its top wall.
fn yard(random: &mut Random) -> Case {
    let (rows, cols) = (random.whole(6..=24), random.whole(7..=40));
    let first_door = random.whole(2..=cols - 3);
    let mut letter =
        |row: usize, col: usize| match row.min(col).min(rows - 1 - row).min(cols - 1 - col) {
            0 => '.',
            1 if row == 1
                && (2..cols - 2).contains(&col)
                && (col == first_door || random.chance(0.2)) =>
            {
                'E'
            }
            1 => '#',
            _ if row > 2 && random.chance(0.2) => '#',
            _ => '.',
        };
    let drawn = (0..rows)
        .map(|row| (0..cols).map(|col| letter(row, col)).collect())
        .collect();
    Case {
        rows: drawn,
        people: (0..rows * cols)
            .map(|_| random.pick(&[0.0, 0.0, f64::NAN, 1.0, 3.0]))
            .collect(),
        moves: random.pick(&[Moves::FOUR, Moves::EIGHT, Moves::SIXTEEN, Moves::ANY]),
        clearance: random.pick(&[0.0, 0.0, 0.5]),
    }
}

#[test]
fn a_check_agrees_with_plain_fields_and_no_exit_passes_more_than_its_flow() {
    for_flat_cases(60, 1, yard, |case| {
        let (grid, doors) = plan(&Vec::from_iter(case.rows.iter().map(String::as_str)), 0.5);
        let walkable = grid.with_clearance(case.clearance).unwrap();
        let query = Egress::new(&grid)
            .exits(doors.iter().copied())
            .moves(case.moves);
        let query = query
            .clearance(case.clearance)
            .max_travel(4.0)
            .people(People::PerCell(&case.people));
        let query = query.speed(0.8).flow(2.0).delay(5.0);
        if !doors.iter().any(|&door| walkable.is_open(door)) {
            return assert!(query.run().unwrap_err().to_string().contains("`clearance`"));
        }
        let check = query.run().unwrap();
        let (rows, cols) = (grid.rows(), grid.cols());
        let is_inside =
            |(row, col): Cell| (1..rows - 1).contains(&row) && (1..cols - 1).contains(&col);
        let counted =
            Grid::from_fn(rows, cols, |cell| is_inside(cell) && walkable.is_open(cell)).unwrap();
        let ways = |doors: &[Cell]| {
            let sources = doors.iter().copied().filter(|&door| counted.is_open(door));
            Distance::new(&counted)
                .moves(case.moves)
                .sources(sources)
                .run()
                .ok()
        };
        let all = ways(&doors).unwrap();
        let way = |cell| all.get(cell).map(|way| way * 0.5);
        let area = |holds: &dyn Fn(Cell) -> bool| {
            cells(&grid).filter(|&cell| holds(cell)).count() as f64 / 4.0
        };
        let is_sealed = |cell| counted.is_open(cell) && way(cell).is_none();
        assert_eq!(check.area(), area(&|cell| counted.is_open(cell)));
        assert_eq!(check.area_sealed(), area(&is_sealed));
        assert_eq!(
            check.area_over(),
            Some(area(&|cell| way(cell) > Some(4.0 + 1e-8)))
        );
        assert!(is_near(check.farthest(), all.max().unwrap() * 0.5));
        assert!(is_near(
            check.farthest(),
            way(check.farthest_cell()).unwrap()
        ));
        assert!(doors.contains(check.route().cells().last().unwrap()));
        let rooms = check.sealed_rooms();
        assert!(
            rooms.iter().all(|room| is_sealed(room.cell()))
                && rooms.is_sorted_by(|a, b| a.area() >= b.area())
        );
        assert_eq!(
            rooms.iter().map(|room| room.area()).sum::<f64>(),
            check.area_sealed()
        );

        let people = |(row, col): Cell| case.people[row * cols + col].max(0.0);
        let heads = |holds: &dyn Fn(Cell) -> bool| {
            cells(&grid)
                .filter(|&cell| holds(cell))
                .map(people)
                .sum::<f64>()
        };
        let count = check.headcount().unwrap();
        assert_eq!(count.safe, heads(&|cell| way(cell).is_some()));
        assert_eq!(
            (count.sealed, count.left_out),
            (heads(&is_sealed), heads(&|cell| !counted.is_open(cell)))
        );

        let runs = doors.chunk_by(|a, b| a.1 + 1 == b.1);
        let (nearest, sources) = (
            check.field().nearest().unwrap(),
            doors.iter().filter(|&&door| counted.is_open(door)),
        );
        let sources = Vec::from_iter(sources);
        assert_eq!(check.exits().len(), runs.clone().count());
        for (load, door) in check.exits().iter().zip(runs) {
            assert_eq!(load.exit().cells(), door);
            // Walls just inside may leave a narrower doorway than the exit.
            let is_free = |&(row, col): &Cell| (1..=3).all(|down| grid.is_open((row + down, col)));
            let (width, drawn) = (load.exit().width(), door.len() as f64 * 0.5);
            assert!(width == drawn || (width >= 0.5 && width < drawn && !door.iter().all(is_free)));
            let own = ways(door);
            let comes = |&(row, col): &Cell| {
                usize::try_from(nearest[row * cols + col])
                    .is_ok_and(|at| door.contains(sources[at]))
            };

            for cell in cells(&grid).filter(comes) {
                let (own, least) = (
                    own.as_ref().unwrap().get(cell).unwrap() * 0.5,
                    way(cell).unwrap(),
                );
                let allowed = if case.moves == Moves::ANY {
                    0.03 * least + 0.25
                } else {
                    1e-9
                };
                assert!(own - least <= allowed, "{cell:?} goes {own}, not {least}");
            }
            let passing = 1.0 / (2.0 * (width - 0.3));
            let (people, time) = (load.people().unwrap(), load.time().unwrap());
            assert!(people == 0.0 || time >= 5.0 + people * passing - 1e-9);
        }
        let loads = check.exits().iter().filter_map(|load| load.people());
        assert_eq!(loads.sum::<f64>(), count.safe);
        if case.moves != Moves::ANY {
            on_every_path(|| {
                query
                    .run()
                    .map(|check| (check.exits().to_vec(), check.route().clone()))
            });
        }
    });
}

#[test]
fn an_exit_is_as_wide_as_its_two_farthest_cells() {
    let make = |random: &mut Random| {
        let all = Vec::from_iter(cells(&Grid::open(9, 9).unwrap()));
        random.some(&all, 1..=40)
    };
    for_flat_cases(100, 1, make, |doors| {
        let exits = Grid::open(9, 9).unwrap().group_exits(doors).unwrap();
        let apart = |a: Cell, b: Cell| (a.0.abs_diff(b.0) as f64).hypot(a.1.abs_diff(b.1) as f64);
        let as_floor = Grid::from_fn(9, 9, |cell| doors.contains(&cell)).unwrap();
        assert_eq!(
            Ok(exits.len()),
            as_floor.regions(Moves::EIGHT.corners(crate::Corners::Always))
        );
        assert!(exits[0].cells().contains(&doors[0]));
        for exit in exits {
            let pairs = exit
                .cells()
                .iter()
                .flat_map(|&a| exit.cells().iter().map(move |&b| apart(a, b)));
            assert!(is_near(exit.width(), pairs.fold(0.0, f64::max) + 1.0));
            assert!(exit.cells().contains(&exit.cell()));
        }
    });
}

#[test]
fn a_leak_is_named_by_its_gap_and_not_by_a_door_on_the_way() {
    let mut rows = vec![".".repeat(40); 30];
    for (row, line) in rows.iter_mut().enumerate().take(26).skip(4) {
        let middle = match row {
            4 => "#####EEE########################".into(),
            25 => "######################.....#####".into(),
            14 | 15 => format!("#{}#", ".".repeat(30)),
            _ => format!("#{}#{}#", ".".repeat(14), ".".repeat(15)),
        };
        *line = format!("....{middle}....");
    }
    let (mut grid, doors) = plan(&Vec::from_iter(rows.iter().map(String::as_str)), 0.2);
    let error = Egress::new(&grid)
        .exits(doors.iter().copied())
        .run()
        .unwrap_err();
    assert_eq!(
        (error.option(), error.cell()),
        (Some("outside"), Some((25, 28)))
    );
    assert!(
        error
            .to_string()
            .starts_with("the exit at (4, 10) has no inside")
            && error.to_string().contains("about 1 wide")
    );

    let both = Vec::from_iter(doors.iter().copied().chain((26..31).map(|col| (25, col))));
    assert_eq!(
        Egress::new(&grid)
            .exits(both.iter().copied())
            .run()
            .unwrap()
            .exits()
            .len(),
        2
    );
    grid.link(Link::new((10, 10), (1, 1), 3.0)).unwrap();
    let error = Egress::new(&grid).exits(both).run().unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("a link ends outside, at (1, 1)")
    );
}

#[test]
fn floors_are_joined_by_stairs_and_the_paper_is_in_no_count() {
    let floor = |door| ["......", ".####.", door, ".####."];
    let (mut grid, doors) = plan(&[floor(".#..E."), floor(".#..#.")].concat(), 1.0);
    grid.set_layers(2).unwrap();
    let upstairs = Egress::new(&grid)
        .exits(doors.iter().copied())
        .run()
        .unwrap();
    assert_eq!((upstairs.area(), upstairs.area_sealed()), (5.0, 2.0));
    grid.link(Link::new((6, 2), (2, 2), 9.5)).unwrap();
    let check = Egress::new(&grid)
        .exits(doors.iter().copied())
        .run()
        .unwrap();
    assert_eq!(
        (check.farthest(), check.farthest_cell(), check.area_sealed()),
        (12.5, (6, 3), 0.0)
    );

    let mut blocked = grid.clone();
    blocked.set_open((6, 2), false).unwrap();
    let cut_off = |grid| {
        Egress::new(grid)
            .exits(doors.iter().copied())
            .max_travel(99.0)
            .run()
    };
    assert_eq!(cut_off(&blocked).unwrap().passed(), Some(false));
    let mut leaking = blocked.clone();
    leaking.set_open((5, 3), true).unwrap();
    assert_eq!(cut_off(&leaking).unwrap_err().option(), Some("outside"));

    let inside = grid.inside(&doors, &grid.border()).unwrap();
    let query = Escape::everyone(&grid).exits(doors).until(5.0);
    let slack = query.clone().within(&inside).slack().unwrap();
    assert_eq!((slack.safe(), slack.trapped(), slack.sealed()), (3, 2, 0));
    let count = slack.headcount(People::Evenly(10.0)).unwrap();
    assert_eq!((count.safe, count.trapped, count.left_out), (6.0, 4.0, 0.0));
    assert!(query.slack().unwrap().sealed() > 0);
}

#[test]
fn bad_options_are_refused_by_name() {
    let (grid, doors) = plan(&["####", "#..E", "####"], 1.0);
    let query = || Egress::new(&grid).exits(doors.iter().copied());
    let negative = [-1.0; 12];
    let refused = [
        (query().speed(0.0), "speed"),
        (query().flow(f64::NAN), "flow"),
        (query().delay(-1.0), "delay"),
        (query().max_travel(f64::INFINITY), "max_travel"),
        (query().people(People::Evenly(-1.0)), "people"),
        (query().people(People::PerCell(&negative)), "people"),
        (query().people(People::PerCell(&[1.0])), "people"),
        (query().moves(Moves::hex(crate::Hex::OddR)), "hex"),
        (query().moves(Moves::SIX), "moves"),
        (query().moves(Moves::EIGHT.diagonal(1.0)), "diagonal"),
        (query().size(2), "size"),
        (query().walk(crate::Walk::Tobler), "walk"),
    ];
    for (query, option) in refused {
        assert!(
            query
                .run()
                .unwrap_err()
                .to_string()
                .contains(&format!("`{option}`"))
        );
    }
    assert!(Egress::new(&grid).run().is_err() && query().exits([(0, 0)]).run().is_err());
    let escape = || Escape::everyone(&grid);
    let other = Grid::open(1, 1).unwrap();
    for (query, option) in [
        (escape().until(-1.0), "until"),
        (escape().until(9.0).breaks(1), "breaks"),
        (escape().fires_with_times([((1, 1), -1.0)]), "fire_times"),
        (escape().within(&other), "within"),
    ] {
        assert_eq!(query.slack().unwrap_err().option(), Some(option));
    }
}
