//! On any plan, no one is lost, passes a wall or jams for good.

use fastrand::Rng;
use gridwave::{
    Cell, Choice, Corners, Crowd, Distance, Egress, Escape, Fate, Grid, Group, Link, Moves, People,
    Walk,
};

use super::plan::assert_walks;

struct World {
    grid: Grid,
    open: Vec<Cell>,
    exits: Vec<Cell>,
    groups: Vec<Group>,
    /// The exit of each group.
    sent: Vec<Option<usize>>,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Rubble and slanted walls, perhaps on several floors, with costs, and with links of any length.
fn world(rng: &mut Rng) -> Option<World> {
    let (floors, rows, cols) = (pick(rng, &[1, 1, 2, 3]), rng.usize(1..50), rng.usize(1..50));
    let (rubble, prices) = (
        pick(rng, &[0.0, 0.02, 0.1, 0.3]),
        pick(rng, &[&[1.0][..], &[1.0], &[0.0, 0.9, 1.0, 4.0]]),
    );
    let cost = |_| {
        if rng.f64() < rubble {
            f64::INFINITY
        } else {
            pick(rng, prices)
        }
    };
    let mut costs = Vec::from_iter((0..floors * rows * cols).map(cost));
    for _ in 0..rng.usize(..8) {
        let (mut at, step) = (
            [rng.f64() * (floors * rows) as f64, rng.f64() * cols as f64],
            [rng.f64() - 0.5, rng.f64() - 0.5],
        );
        for _ in 0..rng.usize(..100) {
            costs
                [(at[0] as usize).min(floors * rows - 1) * cols + (at[1] as usize).min(cols - 1)] =
                f64::INFINITY;
            at = [at[0] + step[0], at[1] + step[1]];
        }
    }
    let mut grid = match prices.len() {
        1 => Grid::from_fn(floors * rows, cols, |(row, col)| {
            costs[row * cols + col] == 1.0
        }),
        _ => Grid::from_costs(floors * rows, cols, &costs),
    }
    .unwrap();
    let side = pick(rng, &[0.05, 0.1, 0.15, 0.3, 0.5, 1.0, 2.0, 10.0]);
    grid.set_cell_size(side, side * pick(rng, &[1.0, 1.0, 1.2]))
        .unwrap();
    if floors > 1 {
        grid.set_floors(floors).unwrap();
    }
    let all = (0..floors * rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    let open = Vec::from_iter(all.filter(|&cell| grid.is_open(cell)));
    open.first()?;
    for _ in 0..rng.usize(..3 * floors - 1) {
        let link = Link::new(
            pick(rng, &open),
            pick(rng, &open),
            pick(rng, &[0.0, 0.5, 6.0]),
        );
        let link = link
            .one_way(rng.f64() < 0.2)
            .width(pick(rng, &[0.5, 1.1, 3.0]));
        if link.from() != link.to() {
            grid.link(link).unwrap();
        }
    }
    let mut exits = Vec::new();
    for _ in 0..rng.usize(1..4) {
        let (row, col) = pick(rng, &open);
        exits.extend(
            (col..col + rng.usize(1..12))
                .map(|col| (row, col))
                .filter(|&cell| grid.is_open(cell)),
        );
    }
    let count = grid.group_exits(&exits).unwrap().len();
    let most = (open.len() as f64 * side * side).min(60.0) as usize;
    let (mut groups, mut sent) = (Vec::new(), Vec::new());
    for _ in 0..rng.usize(1..4) {
        let mut group =
            Group::new(rng.usize(..=most)).speed(pick(rng, &[0.6, 1.2]), 1.2 + rng.f64());
        if rng.bool() {
            group = group
                .delay(0.0, 20.0)
                .within((0..rng.usize(1..9)).map(|_| pick(rng, &open)));
        }
        sent.push(rng.bool().then(|| rng.usize(..count)));
        groups.push(sent[sent.len() - 1].into_iter().fold(group, Group::exit));
    }
    Some(World {
        grid,
        open,
        exits,
        groups,
        sent,
    })
}

fn for_worlds(count: u64, check: impl Fn(&World, &mut Rng)) {
    let setting = |name| Some(std::env::var(name).ok()?.parse::<u64>().expect(name));
    let all = 0..count * setting("GRIDWAVE_ROUNDS").unwrap_or(1);
    for seed in setting("GRIDWAVE_SEED").map_or(all, |seed| seed..seed + 1) {
        let mut rng = Rng::with_seed(seed);
        let run =
            std::panic::AssertUnwindSafe(|| world(&mut rng).map(|world| check(&world, &mut rng)));
        assert!(
            std::panic::catch_unwind(run).is_ok(),
            "GRIDWAVE_SEED={seed}"
        );
    }
}

impl World {
    /// Just those are sealed whom a plain field gives no way out, and the rest are done in a time that queues explain.
    fn check(&self, crowd: &Crowd, moves: Moves) {
        let exits = self.grid.group_exits(&self.exits).unwrap();
        let fields = Vec::from_iter(self.sent.iter().map(|sent| {
            let cells = sent.map_or(&self.exits[..], |exit| exits[exit].cells());
            Distance::new(&self.grid)
                .moves(moves)
                .sources(cells.iter().copied())
                .run()
                .unwrap()
        }));
        let mut longest = 0.0_f64;
        for person in crowd.persons() {
            let (way, sent) = (
                fields[person.group.unwrap()].get(person.start),
                self.sent[person.group.unwrap()],
            );
            assert_eq!(way.is_none(), person.fate == Fate::Sealed, "{person:?}");
            assert_eq!(person.exit.is_some(), person.fate == Fate::Safe);
            assert!(
                person
                    .exit
                    .is_none_or(|exit| exits[exit].cells().contains(&person.end))
            );
            assert!(sent.is_none() || person.exit.is_none() || person.exit == sent);
            longest = longest.max(way.unwrap_or(0.0));
        }
        let (count, people) = (crowd.headcount(), crowd.persons().len() as f64);
        assert_eq!(count.safe + count.trapped + count.sealed, people);
        // The narrowest gap passes someone every 15 s.
        assert!(
            crowd.end() <= 100.0 + 25.0 * people + 20.0 * longest,
            "{crowd:?}"
        );
        if !self.grid.has_costs() && !self.grid.has_elevation() {
            assert_walks(&self.grid, crowd, 0.3_f64.max(crowd.end() / 1000.0));
        }
    }
}

const MOVES: [Moves; 5] = [
    Moves::FOUR,
    Moves::EIGHT,
    Moves::SIXTEEN,
    Moves::EIGHT.corners(Corners::Always),
    Moves::ANY,
];

#[test]
fn everyone_with_a_way_out_gets_out() {
    for_worlds(150, |world, rng| {
        let moves = if rng.bool() {
            Moves::ANY
        } else {
            pick(rng, &MOVES)
        };
        let query = Egress::new(&world.grid)
            .outside(&[])
            .min_gap(0.0)
            .moves(moves);
        let query = query
            .exits(world.exits.iter().copied())
            .people(People::Groups(&world.groups));
        let query = query
            .choice(pick(rng, &[Choice::Nearest, Choice::Quickest]))
            .seed(rng.u64(..));
        let check = query.clone().lose_each_exit(rng.f64() < 0.2).run().unwrap();
        let crowd = check.crowd().unwrap();
        world.check(crowd, moves);
        assert_eq!(crowd.headcount().trapped, 0.0);
        assert_eq!(
            query.threads(1).run().unwrap().crowd().unwrap().persons(),
            crowd.persons()
        );
        for loss in check.without() {
            let (count, all) = (loss.headcount.unwrap(), crowd.headcount());
            assert_eq!(count.safe + count.sealed, all.safe + all.sealed);
        }
        assert!(
            check
                .one_way_out()
                .is_none_or(|(length, _)| length <= 1.001 * check.farthest() + 1e-9)
        );
    });
}

#[test]
fn no_one_is_ever_in_a_cell_that_is_lost() {
    for_worlds(150, |world, rng| {
        let (mut grid, moves) = (world.grid.clone(), pick(rng, &MOVES[..4]));
        let (cells, side) = (grid.rows() * grid.cols(), grid.cell_size().0);
        let is_hilly = rng.f64() < 0.2;
        if is_hilly {
            grid.set_elevation(&Vec::from_iter((0..cells).map(|_| 0.2 * side * rng.f64())))
                .unwrap();
        }
        let times = Vec::from_iter((0..cells).map(|_| {
            if rng.f64() < 0.02 {
                90.0 * rng.f64() - 5.0
            } else {
                f64::NAN
            }
        }));
        let mut query = Escape::everyone(&grid)
            .moves(moves)
            .exits(world.exits.iter().copied())
            .arrival(&times);
        query = query
            .fires((0..rng.usize(..2)).map(|_| pick(rng, &world.open)))
            .fire_speed(0.3);
        if is_hilly {
            query = query.walk(pick(rng, &[Walk::Tobler, Walk::RWalk]));
        }
        let query = query
            .people(People::Groups(&world.groups))
            .choice(pick(rng, &[Choice::Nearest, Choice::Quickest]));
        let (crowd, lost) = (query.crowd().unwrap(), query.fire_times().unwrap());
        let lost = |(row, col): Cell| lost[row * grid.cols() + col];
        for person in crowd
            .persons()
            .iter()
            .filter(|person| person.fate != Fate::Sealed)
        {
            assert_eq!(
                lost(person.end) <= person.time,
                person.fate == Fate::Trapped,
                "{person:?}"
            );
            assert!(person.fate == Fate::Trapped || lost(person.start) > person.delay);
        }
        if !is_hilly {
            world.check(&crowd, moves);
        }
    });
}

#[test]
fn someone_alone_takes_the_time_of_the_field() {
    for_worlds(100, |world, rng| {
        let (mut grid, moves) = (world.grid.clone(), pick(rng, &MOVES[..4]));
        grid.set_links(&[]).unwrap();
        // Less floor than this may be refused as too full.
        if world.open.len() as f64 * grid.cell_size().0.powi(2) < 0.1 {
            return;
        }
        let query = Egress::new(&grid)
            .outside(&[])
            .min_gap(0.0)
            .moves(moves)
            .speed(2.0);
        let walker = [Group::new(1).within([pick(rng, &world.open)])];
        let query = query
            .exits(world.exits.iter().copied())
            .people(People::Groups(&walker));
        let check = query.queues(false).run().unwrap();
        let person = check.crowd().unwrap().persons()[0];
        match check.field().get(person.start) {
            Some(way) => assert!(
                (person.time - way / 2.0).abs() < 1e-3 + 1e-4 * way,
                "{person:?}, {way}"
            ),
            None => assert_eq!(person.fate, Fate::Sealed),
        }
    });
}
