//! Walkers with a state, in random combinations, against Dijkstra's search over whole states.

use super::geometry::Shape;
use super::oracle::escape::{self, Scene};
use super::oracle::state::{Oracle, Plans, Walker, headings_of};
use super::random::{Random, Variety};
use super::world::World;
use super::{
    assert_close, close_within, finite, for_cases, for_flat_cases, for_tolled_cases, with_rules,
};
use crate::{
    Cell, Distance, ErrorKind, Escape, Grid, Moves, RouteQuery, Routes, Schedule, Travel, tuning,
};

/// The engine paths that differ for a walker with a state.
const PATHS: [&str; 5] = [
    "default",
    "no levels and no tiles",
    "f64 lanes",
    "queue or heap only",
    SSE2,
];
const SSE2: &str = if cfg!(target_arch = "x86_64") {
    "SSE2"
} else {
    "tiles only"
};

fn on_paths(check: impl Fn()) {
    for path in PATHS {
        let _note = super::OnFailure(|| format!("engine path: {path}"));
        tuning::on(path, &check);
    }
}

#[derive(Debug)]
struct Case {
    world: World,
    walker: Walker,
    sources: Vec<(Cell, f64)>,
    goals: Vec<Cell>,
    limit: f64,
}

/// How likely a case is to have each part of a state.
#[derive(Clone, Copy, Default)]
struct Odds {
    turns: f64,
    doors: f64,
    waypoints: f64,
    time: f64,
    budgets: f64,
}

const ALL: Odds = Odds {
    turns: 0.45,
    doors: 0.45,
    waypoints: 0.35,
    time: 0.45,
    budgets: 0.25,
};

impl Random {
    fn case(&mut self, odds: Odds) -> Case {
        let variety = self.pick(&[Variety::Steps, Variety::Lengths, Variety::Costs]);
        let (world, mut walker) = (self.world(variety), Walker::default());
        let open = world.open_cells();
        // Amounts near the cost of a move make the rules bind, and whole multiples of it make ties.
        let step = world
            .neighbours(open[0])
            .next()
            .map_or(1.0, |(_, length)| length);
        let step = if world.surface.degrees.is_some() {
            step
        } else {
            world.cell_size.0
        };
        let is_on_the_ground =
            !matches!(world.shape, Shape::Voxels(_)) && world.surface.degrees.is_none();
        if self.chance(odds.turns) && is_on_the_ground {
            self.add_turns(&world, &mut walker, step);
        }
        if self.chance(odds.doors) {
            for name in 0..self.whole(1..=4) {
                let most = self.pick(&[1, 3, 1 + open.len() / 8]);
                walker
                    .keys
                    .extend(self.some(&open, 0..=2).into_iter().map(|cell| (name, cell)));
                walker.doors.extend(
                    self.some(&open, 0..=most)
                        .into_iter()
                        .map(|cell| (name, cell)),
                );
                let (across, has_wall) = (self.pick(&open).1, self.chance(0.3));
                walker.doors.extend(
                    open.iter()
                        .filter(|cell| has_wall && cell.1 == across)
                        .map(|&cell| (name, cell)),
                );
            }
        }
        if self.chance(odds.waypoints) {
            (walker.via, walker.visit) = (self.some(&open, 0..=2), self.some(&open, 0..=3));
        }
        if self.chance(odds.budgets) {
            if walker.footprint.is_none() {
                (walker.breaks, walker.break_cost) =
                    (self.pick(&[0, 1, 2]), self.pick(&[0.0, 1.0, 2.5]));
            }
            walker.jumps = if world.allows_jumps() {
                self.pick(&[0, 1, 2])
            } else {
                0
            };
        }
        let mut limit = if self.chance(0.25) {
            step * self.whole(0..=30) as f64
        } else {
            f64::INFINITY
        };
        walker.delay = step * self.pick(&[0.0, 0.0, 1.0, 2.5]);
        if self.chance(odds.time) {
            let repeats = self.chance(0.3);
            limit = if repeats {
                limit.min(40.0 * step)
            } else {
                limit
            };
            (walker.plans, walker.stay) =
                (Some(self.plans(&world, step, repeats)), self.chance(0.3));
        }
        let starts = self.pick(&[0.0, 0.0, 1.0, -1.0, 0.3]) * step;
        let sources = self.some(&open, 1..=3).into_iter();
        let sources = sources
            .map(|cell| (cell, starts * self.whole(0..=4) as f64))
            .collect();
        let goals = self.some(&open, 1..=2);
        Case {
            world,
            walker,
            sources,
            goals,
            limit,
        }
    }

    fn add_turns(&mut self, world: &World, walker: &mut Walker, step: f64) {
        let (headings, any) = (headings_of(world), self.real(0.0, 4.0));
        walker.turn_cost = Some(step * self.pick(&[0.0, 0.5, 1.0, 2.0, 6.0, 0.1, 3000.0, any]));
        walker.heading = self.chance(0.5).then(|| self.pick(&headings).1);
        walker.final_heading = self.chance(0.4).then(|| self.pick(&headings).1);
        if self.chance(0.6) || !world.tolls.fences.is_empty() || !world.tolls.occupied.is_empty() {
            return;
        }
        let (side, most) = (
            world.cell_size.0.min(world.cell_size.1),
            self.pick(&[0.8, 1.7, 1.7, 4.0]),
        );
        let mut length = || {
            let any = self.real(0.1, most);
            side * self.pick(&[0.5, any, any])
        };
        let [ahead, behind, left, right] = [length(), -length(), length(), -length()];
        let rectangle =
            |back, front, low, high| vec![(back, low), (front, low), (front, high), (back, high)];
        let (whole, triangle) = (
            rectangle(behind, ahead, right, left),
            vec![(ahead, 0.0), (behind, right), (behind, left)],
        );
        walker.footprint = Some(match self.whole(0..=2) {
            0 => (whole.clone(), vec![whole]),
            1 => (triangle.clone(), vec![triangle]),
            _ => (
                vec![
                    (behind, right),
                    (ahead, right),
                    (ahead, 0.0),
                    (0.0, 0.0),
                    (0.0, left),
                    (behind, left),
                ],
                vec![
                    rectangle(behind, ahead, right, 0.0),
                    rectangle(behind, 0.0, right, left),
                ],
            ),
        });
    }

    fn plans(&mut self, world: &World, step: f64, repeats: bool) -> Plans {
        let (open, mut plans, is_whole) = (world.open_cells(), Plans::default(), self.chance(0.7));
        let time = |random: &mut Self, most: usize| match is_whole {
            true => step * random.whole(0..=most) as f64,
            false => step * random.real(0.0, most as f64),
        };
        for cell in self.some(&open, 0..=2 + open.len().min(24)) {
            let (start, length) = (time(self, 14) - step, time(self, 6));
            let every = (repeats && self.chance(0.3)).then(|| 2.0 * step + time(self, 6));
            let end = if every.is_none() && self.chance(0.15) {
                f64::INFINITY
            } else {
                start + length
            };
            plans.blocks.push((cell, start, end, every));
        }
        for first in self.some(&open, 0..=3) {
            let (mut cells, mut times) = (vec![first], vec![time(self, 2)]);
            for at in 0..self.whole(0..=10) {
                let onward = Vec::from_iter(
                    world
                        .neighbours(cells[at])
                        .map(|walk| walk.0)
                        .filter(|&to| world.is_open(to)),
                );
                cells.push(if onward.is_empty() {
                    cells[at]
                } else {
                    self.pick(&onward)
                });
                times.push(
                    times[at]
                        + if self.chance(0.8) {
                            step
                        } else {
                            time(self, 3)
                        },
                );
            }
            plans.routes.push((cells, times));
        }
        plans
    }
}

fn schedule(plans: &Plans) -> Schedule {
    let mut schedule = Schedule::new();
    for &(cell, start, end, every) in &plans.blocks {
        schedule.block([cell], start, end, every).unwrap();
    }
    (plans.routes.iter()).for_each(|(cells, times)| schedule.reserve_cells(cells, times).unwrap());
    schedule
}

/// Gives a query of any type a walker's keys, doors, schedule and delay.
macro_rules! with_doors {
    ($query:expr, $world:expr, $walker:expr) => {{
        let query = with_rules!($query, $world).delay($walker.delay);
        let query =
            ($walker.keys.iter()).fold(query, |query, key| query.key(&key.0.to_string(), [key.1]));
        let query = ($walker.doors.iter()).fold(query, |query, door| {
            query.door(&door.0.to_string(), [door.1])
        });
        ($walker.plans.iter()).fold(query, |query, plans| query.schedule(&schedule(plans)))
    }};
}

/// Those, and the rest that routes and fields share.
macro_rules! with_state {
    ($query:expr, $case:expr) => {{
        let walker = &$case.walker;
        let query = with_doors!($query, $case.world, walker)
            .stay(walker.stay)
            .limit($case.limit);
        let query = (walker.turn_cost.iter()).fold(query, |query, &cost| query.turn_cost(cost));
        let query = (walker.heading.iter()).fold(query, |query, &way| query.heading(way));
        let query =
            (walker.final_heading.iter()).fold(query, |query, &way| query.final_heading(way));
        let query =
            (walker.footprint.iter()).fold(query, |query, own| query.footprint(own.0.clone()));
        match walker.breaks {
            0 => query.jumps(walker.jumps),
            most => query
                .jumps(walker.jumps)
                .breaks(most)
                .break_cost(walker.break_cost),
        }
    }};
}

fn check_route(case: &Case) {
    let (world, walker, grid, start) = (
        &case.world,
        &case.walker,
        case.world.grid(),
        case.sources[0].0,
    );
    let ends_anywhere = !walker.visit.is_empty() && case.sources.len() == 1;
    let (query, goals) = match ends_anywhere {
        true => (RouteQuery::anywhere(&grid, start), &[][..]),
        false => (
            RouteQuery::to_any(&grid, start, case.goals.clone()),
            &case.goals[..],
        ),
    };
    let query = with_state!(query, case)
        .via(walker.via.clone())
        .visit(walker.visit.clone());
    let oracle = Oracle::new(world, walker, walker.delay + case.limit);
    let has_room = |cell: &Cell, heading| oracle.poses(*cell, heading).next().is_some();
    if !has_room(&start, walker.heading)
        || !(ends_anywhere
            || goals
                .iter()
                .any(|goal| has_room(goal, walker.final_heading)))
    {
        return assert_eq!(query.run().unwrap_err().kind(), ErrorKind::Place);
    }
    let states = oracle.search(&[(start, 0.0)], goals, &|_, _| true);
    let ends = (states.iter()).filter(|&(state, &time)| {
        (ends_anywhere || goals.contains(&state.cell)) && oracle.is_done(state, time)
    });
    let least_with = |most| {
        (ends
            .clone()
            .filter(|end| end.0.spent.iter().sum::<u64>() <= most))
        .map(|end| *end.1)
        .reduce(f64::min)
    };
    let least = least_with(u64::MAX);
    on_paths(|| {
        let route = query.run().unwrap();
        assert_close(
            "the arrival",
            route.as_ref().map(|route| walker.delay + route.cost()),
            least,
        );
        assert_close(
            "the cost alone",
            query.cost().unwrap(),
            route.as_ref().map(|route| route.cost()),
        );
        if let Some(route) = route {
            assert_close(
                "the replay's end",
                Some(oracle.replay(&route, goals)),
                least,
            );
            assert!(route.cells()[0] == start && route.complete());
            let fewer = ((route.broken().len() + route.jumps()) as u64)
                .checked_sub(1)
                .and_then(least_with);
            assert!(fewer.is_none_or(|fewer| !close_within(
                fewer * 0.01,
                least.unwrap() * 0.01,
                0.0
            ) || fewer - least.unwrap() > 1e-11 * fewer));
        }
    });
    if walker.breaks.min(walker.jumps) == 0 {
        for (most, cost) in query.tradeoff().unwrap() {
            assert_close(
                "a step of the trade-off",
                Some(walker.delay + cost),
                least_with(most),
            );
        }
    }
}

fn check_field(case: &Case) {
    let (world, walker, grid) = (&case.world, &case.walker, case.world.grid());
    let oracle = Oracle::new(world, walker, case.limit);
    let (cells, margin) = (
        Vec::from_iter(case.sources.iter().map(|source| source.0)),
        1e-9 * case.sources[0].1.abs() + 1e-12,
    );
    let from_here = |cell: Cell| {
        let times = Oracle::new(world, walker, f64::INFINITY).field(&[(cell, 0.0)], &cells);
        let each = case
            .sources
            .iter()
            .map(|&(source, start)| times[world.index(source)] + start);
        each.filter(|&value| value <= case.limit + 1e-9 * case.limit + margin)
            .fold(f64::INFINITY, f64::min)
    };
    for travel in [Travel::From, Travel::To] {
        let query = with_state!(Distance::new(&grid), case)
            .sources_with_starts(case.sources.clone())
            .travel(travel);
        let heading = if travel == Travel::From {
            walker.heading
        } else {
            walker.final_heading
        };
        if travel == Travel::To && walker.plans.is_some() {
            assert_eq!(query.run().unwrap_err().option(), Some("schedule"));
            continue;
        } else if cells
            .iter()
            .all(|&cell| oracle.poses(cell, heading).next().is_none())
        {
            assert_eq!(query.run().unwrap_err().kind(), ErrorKind::Place);
            continue;
        }
        let expected: Vec<(Cell, f64)> = match travel {
            Travel::From => world
                .cells()
                .zip(oracle.field(&case.sources, &[]))
                .collect(),
            // Each cell takes a search of its own. A walker who starts where others must stop can't come back there.
            Travel::To => (case.goals.iter().chain(
                walker
                    .doors
                    .iter()
                    .chain(&walker.keys)
                    .map(|own| &own.1)
                    .step_by(5)
                    .take(2),
            ))
            .filter(|&&cell| {
                !world.halts_in(cell) && cells.iter().all(|&source| !world.halts_in(source))
            })
            .map(|&cell| (cell, from_here(cell)))
            .collect(),
        };
        on_paths(|| {
            let (field, reach) = (query.run().unwrap(), query.reach().unwrap());
            for &(cell, value) in &expected {
                let found = field.get(cell).unwrap_or(f64::INFINITY);
                assert!(
                    close_within(found, value, margin),
                    "{travel:?}: {cell:?} holds {found}, not {value}"
                );
            }
            assert!(world.cells().all(|cell| reach.get(cell) == field.get(cell)));
            assert_eq!(
                matches!(field.values(), crate::Values::Int(_)),
                query.gives_integers()
            );
        });
    }
}

fn field_case(odds: Odds) -> impl Fn(&mut Random) -> Case {
    move |random| {
        random.case(Odds {
            waypoints: 0.0,
            ..odds
        })
    }
}

#[test]
fn routes_with_any_state_are_the_cheapest() {
    for_cases(400, 10, |random| random.case(ALL), check_route);
    for_tolled_cases(200, 9, |random| random.case(ALL), check_route);
}

#[test]
fn fields_with_any_state_hold_the_least_over_all_states() {
    for_cases(300, 9, field_case(ALL), check_field);
    for_tolled_cases(150, 8, field_case(ALL), check_field);
}

#[test]
fn turns_are_right_across_tiles() {
    let odds = Odds {
        turns: 1.0,
        ..Odds::default()
    };
    for_flat_cases(90, 40, field_case(odds), |case| {
        check_field(case);
        check_route(case);
    });
}

#[test]
fn doors_are_right_across_tiles() {
    let odds = Odds {
        doors: 1.0,
        waypoints: 0.3,
        ..Odds::default()
    };
    for_cases(80, 30, |random| random.case(odds), check_route);
    for_cases(80, 30, field_case(odds), check_field);
    for_tolled_cases(60, 20, |random| random.case(odds), check_route);
    for_tolled_cases(60, 20, field_case(odds), check_field);
}

#[test]
fn a_budget_that_is_tried_as_unlimited_is_still_kept() {
    let make = |random: &mut Random| {
        let mut case = random.case(Odds {
            turns: 0.7,
            doors: 0.5,
            ..Odds::default()
        });
        (case.walker.footprint, case.walker.breaks) = (None, 25);
        case
    };
    for_flat_cases(30, 7, make, |case| {
        check_route(case);
        check_field(case);
    });
    let thick = Grid::from_fn(1, 40, |(_, col)| col == 0 || col > 30).unwrap();
    let cost = |most| {
        RouteQuery::new(&thick, (0, 0), (0, 39))
            .turn_cost(1.0)
            .breaks(most)
            .cost()
    };
    assert_eq!((cost(29), cost(30)), (Ok(None), Ok(Some(39.0))));
    let range = Distance::new(&thick)
        .sources([(0, 0)])
        .breaks(29)
        .reach()
        .unwrap();
    assert_eq!(range.cells().len(), 30);
}

#[test]
fn the_closest_route_ends_as_near_as_the_state_and_the_limit_allow() {
    for_flat_cases(250, 10, field_case(ALL), |case| {
        let (world, walker, grid) = (&case.world, &case.walker, case.world.grid());
        let (start, goal) = (case.sources[0].0, case.goals[0]);
        let oracle = Oracle::new(world, walker, walker.delay + case.limit);
        if oracle.poses(start, walker.heading).next().is_none() {
            return;
        }
        let times = oracle.field(&[(start, 0.0)], &[]);
        let reached = world
            .cells()
            .filter(|&cell| times[world.index(cell)].is_finite());
        let nearest = reached
            .filter_map(|cell| world.straight(cell, goal))
            .reduce(f64::min);
        let query = with_state!(RouteQuery::new(&grid, start, goal), case).closest(true);
        let route = query.run().unwrap();
        let end = route.as_ref().map(|route| *route.cells().last().unwrap());
        assert_close(
            "the gap",
            end.and_then(|end| world.straight(end, goal)),
            nearest,
        );
        let arrival = route.map(|route| oracle.replay(&route, &[]));
        assert_close(
            "the arrival",
            arrival,
            end.map(|end| times[world.index(end)]),
        );
    });
}

#[test]
fn escapes_with_doors_and_schedules_are_the_quickest_and_know_their_slack() {
    let make = |random: &mut Random| {
        let mut case = random.case(Odds {
            doors: 0.7,
            time: 0.6,
            ..Odds::default()
        });
        (case.world.surface.walk, case.walker.stay) = (None, false);
        case.walker
            .doors
            .push((0, random.pick(&case.world.open_cells())));
        let scene = Scene {
            fires: random.some(&case.world.open_cells(), 0..=2),
            ignitions: vec![random.pick(&[0.0, 3.0, 10.0])],
            until: finite(case.limit),
            fire_speed: random.pick(&[0.1, 0.25, 0.5, 1.0]),
            arrival: None,
            exits: (random.chance(0.6) || case.world.layers.is_some()).then(|| case.goals.clone()),
            speed: random.pick(&[1.0, 1.0, 2.0, 0.7]),
            breaks: 0,
            world: case.world.clone(),
        };
        (case, scene)
    };
    for_cases(300, 10, make, |(case, scene)| {
        let (world, walker, grid, start) = (
            &case.world,
            &case.walker,
            case.world.grid(),
            case.sources[0].0,
        );
        let (fire, mut oracle) = (
            escape::Oracle::new(scene),
            Oracle::new(
                world,
                walker,
                walker.delay + case.limit + 1e6 * f64::from(u8::from(!has_period(walker))),
            ),
        );
        oracle.speed = scene.speed;
        let step_off = if world.surface.degrees.is_some() && scene.exits.is_none() {
            return;
        } else {
            fire.time_out(0.0, 0.0)
        };
        let leading_by = |start, lead: f64| {
            let is_safe =
                |cell, time: f64| fire.burns[world.index(cell)] - (time - walker.delay) > lead;
            let states = oracle.search(&[(start, 0.0)], &[], &is_safe).into_iter();
            let out = states.filter(|(state, time)| {
                fire.ways_out.contains(&state.cell)
                    && oracle.is_open(state.cell, *time, time + step_off)
            });
            out.map(|end| end.1 + step_off).reduce(f64::min)
        };
        let check_slack = |cell, slack: f64| {
            let tie = fire.tie + 1e-7;
            assert!(
                slack == f64::NEG_INFINITY || leading_by(cell, slack.min(1e300) - tie).is_some(),
                "{slack} at {cell:?}"
            );
            assert!(
                slack == f64::INFINITY || leading_by(cell, slack + tie).is_none(),
                "{slack} at {cell:?}"
            );
        };
        let query = with_doors!(Escape::new(&grid, start), world, walker);
        let query = query
            .fires_with_times(scene.timed_fires())
            .fire_speed(scene.fire_speed)
            .speed(scene.speed);
        let query = scene
            .until
            .iter()
            .fold(query, |query, &time| query.until(time));
        let query = scene
            .exits
            .iter()
            .fold(query, |query, exits| query.exits(exits.clone()));
        let (outcome, safest) = (
            query.run().unwrap(),
            query.clone().safest(true).run().unwrap(),
        );
        assert_close(
            "the time out",
            outcome.time(),
            leading_by(start, walker.delay + fire.tie),
        );
        assert_eq!(
            (query.time().unwrap(), outcome.escaped()),
            (outcome.time(), outcome.slack() > walker.delay)
        );
        check_slack(start, outcome.slack());
        if let Some(route) = outcome.route() {
            let walked =
                walker.delay + route.cost() / scene.speed + route.waits().iter().sum::<f64>();
            assert_close("the route's cost", Some(walked + step_off), outcome.time());
            assert_close(
                "the replay's end",
                Some(oracle.replay(route, &[]) + step_off),
                outcome.time(),
            );
            assert_close(
                "the safest way",
                safest.time(),
                leading_by(start, outcome.slack().min(1e300) - fire.tie - 1e-9),
            );
        }
        match query.slack() {
            Ok(slack) => {
                assert_eq!(slack.is_safe(start), outcome.escaped());
                (case.goals.iter().chain([&start, &walker.doors[0].1]))
                    .for_each(|&cell| check_slack(cell, slack.get(cell).unwrap()));
            }
            Err(error) => assert!(error.option() == Some("schedule") && walker.plans.is_some()),
        }
    });
}

fn has_period(walker: &Walker) -> bool {
    (walker.plans.iter().flat_map(|plans| &plans.blocks)).any(|block| block.3.is_some())
}

#[test]
fn walkers_who_reserve_their_routes_in_turn_never_meet() {
    for_flat_cases(
        60,
        14,
        |random| {
            let world = random.world(Variety::Steps);
            let places = random.some(&world.open_cells(), 16..=16);
            (world, places)
        },
        |(world, places)| {
            let (grid, mut schedule, mut tracks) =
                (world.grid(), Schedule::new(), Vec::<Vec<Cell>>::new());
            for pair in places.chunks(2) {
                let query = with_rules!(Routes::new(&grid, [(pair[0], pair[1])]), world)
                    .schedule(&schedule)
                    .stay(true);
                let Some(route) = query.run().unwrap().remove(0) else {
                    continue;
                };
                schedule.reserve(&route).unwrap();
                let times = route.times().unwrap();
                let place_at = |tick: u32| {
                    route.cells()[times.partition_point(|&time| time <= tick.into()) - 1]
                };
                let track = Vec::from_iter((0..400).map(place_at));
                for (other, tick) in tracks
                    .iter()
                    .flat_map(|other| (1..400).map(move |tick| (other, tick)))
                {
                    assert_ne!(track[tick], other[tick]);
                    assert_ne!(
                        (track[tick - 1], track[tick]),
                        (other[tick], other[tick - 1])
                    );
                }
                tracks.push(track);
                let mut taken = Vec::from_iter(tracks.iter().map(|track| track[3]));
                taken.sort();
                assert_eq!(schedule.shut_at(3.0).unwrap(), taken);
            }
        },
    );
}

#[test]
fn a_footprint_of_many_tiles_overlaps_what_it_should() {
    let make = |random: &mut Random| {
        let mut world = random.world(Variety::Steps);
        let few = random.some(&Vec::from_iter(world.cells()), 1..=3);
        world.cells().for_each(|cell| {
            world.set(
                cell,
                if few.contains(&cell) && cell != (0, 0) {
                    super::world::Ground::Wall
                } else {
                    super::world::Ground::Open(1.0)
                },
            )
        });
        let (ahead, left) = (random.real(3.0, 36.0), random.real(0.2, 3.0));
        let outline = vec![(-1.0, -left), (ahead, -left), (ahead, left), (-1.0, left)];
        let heading = random.pick(&headings_of(&world)).1;
        let walker = Walker {
            footprint: Some((outline.clone(), vec![outline])),
            final_heading: Some(heading),
            ..Walker::default()
        };
        let sources = world
            .open_cells()
            .into_iter()
            .map(|cell| (cell, 0.0))
            .collect();
        Case {
            world,
            walker,
            sources,
            goals: Vec::new(),
            limit: 0.0,
        }
    };
    for_flat_cases(8, 40, make, check_field);
}

#[test]
fn too_many_states_are_refused_by_name() {
    let grid = Grid::open(200, 200).unwrap();
    let query = Distance::new(&grid)
        .sources([(0, 0)])
        .moves(Moves::SIXTEEN)
        .turn_cost(1.0)
        .schedule(&Schedule::new());
    let [error, limited] = [f64::INFINITY, 1e6]
        .map(|limit| tuning::with_small_table(|| query.clone().limit(limit).run().unwrap_err()));
    assert_eq!(error, limited);
    assert_eq!(
        error.to_string(),
        "the search has more states than fit in 1 MiB; use a smaller map or a lower `limit`, or ask less of `turn_cost` or `schedule`"
    );
}
