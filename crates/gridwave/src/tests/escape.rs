//! Escapes, and the slack of every cell.

use super::oracle::escape::{Oracle, Scene, simulate};
use super::oracle::route::{Curve, replay};
use super::random::{Random, Variety};
use super::world::{Ground, World};
use super::{
    assert_close, bits, by_path, close_within, finite, for_cases, for_flat_cases, for_tolled_cases,
    on_every_path, with_rules,
};
use crate::{Cell, Escape, Grid, Outcome, Slack};

#[derive(Debug)]
struct Case {
    scene: Scene,
    start: Cell,
    delay: f64,
    safest: bool,
}

impl Case {
    /// A case in whole ticks, which can be simulated.
    fn ticking(random: &mut Random) -> Self {
        let mut world = random.world(Variety::Steps);
        world.links.clear();
        let breaks = random.pick(&[0, 0, 0, 1, 2]);
        let mut scene = scene(random, world, breaks);
        scene.fire_speed = 1.0 / random.pick(&[1.0, 1.0, 2.0, 3.0]);
        Self {
            start: random.pick(&scene.world.open_cells()),
            delay: random.pick(&[0.0, 0.0, 1.0, 2.0, 7.0]),
            safest: false,
            scene,
        }
    }

    fn mixed(random: &mut Random) -> Self {
        let variety = random.pick(&[Variety::Steps, Variety::Costs, Variety::Costs]);
        let mut world = random.world(variety);
        if random.chance(0.15) {
            random.add_clearance(&mut world);
        }
        let mut scene = scene(random, world, 0);
        (scene.speed, scene.fire_speed) = (speed(random), speed(random));
        if scene.world.has_costs && random.chance(0.7) {
            // Or hardly anyone would get out.
            scene.speed *= 8.0;
        }
        if random.chance(0.3) {
            scene.arrival = Some(arrival(random, &scene));
            scene.fires.truncate(random.whole(0..=1));
        }
        Self::with_walker(random, scene)
    }

    /// Fires start at their own times, and the last of what is known may come first.
    fn timed(random: &mut Random) -> Self {
        let mut scene = match random.chance(0.3) {
            true => Self::breaking(random).scene,
            false => Self::mixed(random).scene,
        };
        let times = [0.0, 1.0, 2.5, 7.0, 40.0];
        scene.ignitions = scene.fires.iter().map(|_| random.pick(&times)).collect();
        if scene.breaks == 0 && random.chance(0.5) {
            scene.until = Some(random.pick(&[0.0, 3.0, 12.5, 60.0]));
        }
        Self::with_walker(random, scene)
    }

    fn breaking(random: &mut Random) -> Self {
        let variety = random.pick(&[Variety::Steps, Variety::Lengths]);
        let (world, breaks) = (random.world(variety), random.pick(&[1, 1, 2, 3, 9]));
        let mut scene = scene(random, world, breaks);
        let speeds = [speed(random), speed(random)];
        (scene.speed, scene.fire_speed) = (speeds[0].max(speeds[1]), speeds[0].min(speeds[1]));
        Self::with_walker(random, scene)
    }

    /// Favours a far start that has a chance, and a delay that makes it a close one, or a tie.
    fn with_walker(random: &mut Random, scene: Scene) -> Self {
        let oracle = Oracle::new(&scene);
        let slack = |cell| oracle.slack[oracle.floor.index(cell)];
        let starts = random.some(&oracle.floor.open_cells(), 1..=20);
        let hopeful = starts.iter().filter(|&&start| slack(start) > 0.0);
        let hopeful = hopeful.max_by_key(|start| {
            let away = |out: &Cell| out.0.abs_diff(start.0) + out.1.abs_diff(start.1);
            oracle.ways_out.iter().map(away).min()
        });
        let start = *hopeful.unwrap_or(&starts[0]);
        let share = random.pick(&[0.0, 0.0, 0.0, 0.5, 0.99, 0.99, 1.0]);
        Self {
            start,
            delay: finite(slack(start)).unwrap_or(3.0).max(0.0) * share,
            safest: random.chance(0.35),
            scene,
        }
    }

    fn query<'a>(&'a self, query: Escape<'a>) -> Escape<'a> {
        let scene = &self.scene;
        let mut query = with_rules!(query, scene.world)
            .fires_with_times(scene.timed_fires())
            .fire_speed(scene.fire_speed)
            .speed(
                scene.speed
                    * scene
                        .world
                        .surface
                        .walk
                        .map_or(1.0, crate::Walk::level_speed),
            )
            .delay(self.delay);
        if let Some(exits) = &scene.exits {
            query = query.exits(exits.iter().copied());
        }
        if let Some(arrival) = &scene.arrival {
            query = query.arrival(arrival);
        }
        if let Some(until) = scene.until {
            query = query.until(until);
        }
        if scene.breaks > 0 {
            query = query.breaks(scene.breaks as u64);
        }
        query
    }

    fn walker<'a>(&'a self, grid: &'a Grid, start: Cell) -> Escape<'a> {
        self.query(Escape::new(grid, start)).safest(self.safest)
    }
}

fn scene(random: &mut Random, mut world: World, breaks: usize) -> Scene {
    world.surface.walk = world.surface.walk.filter(|_| breaks == 0);
    let mut doors = world.cleared().open_cells();
    if breaks > 0 && random.chance(0.2) {
        doors.extend(world.cells().filter(|&cell| world.at(cell) == Ground::Wall));
    }
    let fires = random.pick(&[0, 1, 1, 1, 1, 2, 3, 8]);
    Scene {
        fires: random.some(&world.open_cells(), fires..=fires),
        ignitions: Vec::new(),
        until: None,
        fire_speed: 1.0,
        arrival: None,
        exits: (random.chance(0.6) || world.layers.is_some()).then(|| random.some(&doors, 1..=3)),
        speed: 1.0,
        breaks,
        world,
    }
}

fn speed(random: &mut Random) -> f64 {
    let any = random.real(0.2, 3.0);
    let extreme = random.pick(&[1e-4, 1.0 / 250.0, 15.0, 63.0, 1000.0]);
    random.pick(&[1.0, 1.0, 1.0, 0.1, 1.0 / 3.0, 0.5, 1.4, 2.0, any, extreme])
}

/// Times that follow no front: whole or not, with cells that never burn.
fn arrival(random: &mut Random, scene: &Scene) -> Vec<f64> {
    let world = &scene.world;
    let crossing = (world.rows + world.cols) as f64 * world.cell_size.0 / scene.speed;
    let (never, whole) = (random.pick(&[0.0, 0.3, 0.9]), random.chance(0.5));
    let time = |_| match random.real(0.0, 3.0 * crossing) {
        _ if random.chance(never) => random.pick(&[f64::NAN, f64::INFINITY]),
        time if whole => time.round(),
        time => time,
    };
    world.cells().map(time).collect()
}

fn check(case: &Case) {
    let checker = checker(case);
    on_every_path(|| checker(""));
}

/// Checks the case on the current path of the engine, and returns a fingerprint.
fn checker(case: &Case) -> impl Fn(&str) -> (Vec<u64>, Vec<u64>, [Answer; 2]) {
    let (grid, oracle) = (case.scene.world.grid(), Oracle::new(&case.scene));
    let mut curve = oracle.quickest(case.start, case.delay);
    if case.safest && curve.best().is_some() {
        curve = oracle.safest(case.start);
    }
    let time = curve.best().map(|cost| oracle.time_out(case.delay, cost));
    move |_| {
        let query = case.walker(&grid, case.start);
        let burns = query.fire_times().unwrap();
        for ((cell, &time), &expected) in oracle.floor.cells().zip(&burns).zip(&oracle.fire) {
            let right = close_within(time, expected, 0.0);
            assert!(right, "{cell:?} burns at {time}, not {expected}");
        }
        assert_close("time()", query.time().unwrap(), time);

        let slack = case.query(Escape::everyone(&grid)).slack().unwrap();
        check_slack(case, &oracle, &slack);
        let (together, same_slack) = query.run_with_slack().unwrap();
        assert!(bits(slack.values()) == bits(same_slack.values()));

        let outcomes = [query.run().unwrap(), together].map(|outcome| {
            assert_close("the time out", outcome.time(), time);
            assert_eq!(outcome.escaped(), time.is_some());
            assert_eq!(outcome.escaped(), slack.is_safe(case.start));
            let (own, listed) = (outcome.slack(), slack.get(case.start).unwrap());
            assert!(
                close_within(own, listed, oracle.tie),
                "slack {own}, not {listed}"
            );
            check_route(case, &oracle, &curve, &outcome);
            (outcome.time(), outcome.route().map(|r| r.cells().to_vec()))
        });
        (bits(&burns), bits(slack.values()), outcomes)
    }
}

/// The time out, and the route's cells.
type Answer = (Option<f64>, Option<Vec<Cell>>);

fn check_slack(case: &Case, oracle: &Oracle, slack: &Slack) {
    let (mut safe, mut trapped, mut sealed) = (0, 0, 0);
    assert_eq!(slack.values().len(), oracle.slack.len());
    for (index, cell) in oracle.floor.cells().enumerate() {
        let (value, expected) = (slack.values()[index], oracle.slack[index]);
        if expected.is_nan() {
            assert!(
                value.is_nan() && slack.get(cell).is_none(),
                "{cell:?} is a wall"
            );
        } else {
            let right = close_within(value, expected, oracle.tie);
            assert!(right, "{cell:?} has slack {value}, not {expected}");
            assert_eq!(slack.get(cell), Some(value));
        }
        let is_safe = expected > case.delay + oracle.tie;
        assert_eq!(slack.is_safe(cell), is_safe, "{cell:?} has slack {value}");
        safe += usize::from(is_safe);
        trapped += usize::from(!is_safe && expected.is_finite());
        sealed += usize::from(expected == f64::NEG_INFINITY);
    }
    assert_eq!(
        (slack.safe(), slack.trapped(), slack.sealed()),
        (safe, trapped, sealed)
    );
}

fn check_route(case: &Case, oracle: &Oracle, curve: &Curve, outcome: &Outcome) {
    assert_eq!(outcome.route().is_some(), outcome.escaped());
    let Some(route) = outcome.route() else {
        return assert!(outcome.times().is_empty());
    };
    let (costs, spent) = replay(&oracle.floor, route, oracle.budget());
    let cells = route.cells();
    assert_eq!(cells[0], case.start);
    assert!(
        oracle.ways_out.contains(cells.last().unwrap()),
        "{cells:?} leads nowhere"
    );
    let time_out = oracle.time_out(case.delay, route.cost());
    assert_close("the route's time out", Some(time_out), outcome.time());
    curve.assert_spends_least(spent);

    assert_eq!(outcome.times().len(), cells.len());
    let mut margin = f64::INFINITY;
    for ((&cell, cost), &time) in cells.iter().zip(costs).zip(outcome.times()) {
        let expected = case.delay + cost / case.scene.speed;
        assert_close("a time on the route", Some(time), Some(expected));
        margin = margin.min(oracle.margin(cell, cost));
    }
    assert!(margin > case.delay + oracle.tie, "{cells:?} burns");
    let attains = close_within(margin, outcome.slack(), oracle.tie);
    assert!(
        attains || !case.safest,
        "{cells:?} has a margin of only {margin}"
    );
}

#[test]
fn escapes_match_a_simulation() {
    for_cases(700, 50, Case::ticking, |case| {
        let grid = case.scene.world.grid();
        let expected = simulate(&case.scene, case.start, case.delay as usize);
        let expected = expected.map(|tick| tick as f64);
        on_every_path(|| {
            let query = case.walker(&grid, case.start);
            assert_eq!(query.time().unwrap(), expected);
            assert_eq!(query.run().unwrap().time(), expected);
        });
    });
}

#[test]
fn escapes_with_every_option_match_the_oracle() {
    for_cases(700, 70, Case::mixed, check);
}

#[test]
fn escapes_with_fences_seams_and_rules_match_the_oracle() {
    let make = |random: &mut Random| loop {
        let case = if random.chance(0.25) {
            Case::breaking(random)
        } else {
            Case::mixed(random)
        };
        let (scene, world) = (&case.scene, &case.scene.world);
        let has_prices = world.tolls.fences.values().any(|price| price.is_finite());
        let has_edge = world.tolls.wraps != [true; 2];
        if !(scene.breaks > 0 && has_prices) && (scene.exits.is_some() || has_edge) {
            break case;
        }
    };
    for_tolled_cases(250, 50, make, check);
}

#[test]
fn escapes_through_walls_match_the_oracle() {
    for_cases(350, 50, Case::breaking, check);
}

#[test]
fn a_way_without_fire_has_endless_slack_however_long_it_is() {
    for length in [100, 29_000, 31_000, 40_000, 70_000] {
        let hall = Grid::from_fn(1, length, |(_, col)| col != 3).unwrap();
        let query = Escape::everyone(&hall).fires([(0, 0)]);
        let slack = query.exits([(0, length - 1)]).breaks(1).slack().unwrap();
        assert_eq!(slack.values()[..3], [0.0, 1.0, 2.0], "{length}");
        let beyond = &slack.values()[4..];
        assert!(
            beyond.iter().all(|&slack| slack == f64::INFINITY),
            "{length}"
        );
    }
}

#[test]
fn fires_that_start_late_and_hazards_that_end_match_the_oracle() {
    for_cases(250, 50, Case::timed, check);
}

#[test]
fn escapes_across_many_tiles_match_the_oracle() {
    for_cases(16, 200, Case::mixed, check);
}

#[test]
fn escapes_with_more_breaks_than_they_need_match_the_oracle() {
    let make = |random: &mut Random| {
        let mut scene = Case::breaking(random).scene;
        let walls = scene.world.ground.len() - scene.world.open_cells().len();
        scene.breaks = random.pick(&[25, 25 + walls]);
        Case::with_walker(random, scene)
    };
    // Which of several equal routes comes out depends on whether the layers gave way.
    for_cases(120, 12, make, |case| drop(by_path(checker(case))));
}

#[test]
fn neither_a_late_cell_nor_the_clocks_origin_changes_a_verdict() {
    let make = |random: &mut Random| {
        let mut case = Case::mixed(random);
        let times = arrival(random, &case.scene).into_iter().map(f64::round);
        (case.scene.arrival, case.scene.fires) = (Some(times.collect()), Vec::new());
        (case.scene.speed, case.scene.world.has_costs) = (random.pick(&[0.5, 1.0, 2.0]), false);
        case.scene.world = case.scene.world.bare();
        (case.scene.world.cell_size, case.delay) = ((1.0, 1.0), random.pick(&[0.0, 1.0, 5.0]));
        (
            case,
            random.pick(&[1e12, 1e30, i64::MAX as f64, f64::MAX]),
            random.pick(&[0.0, 1.7e9]),
        )
    };
    for_flat_cases(300, 40, make, |(case, never, origin)| {
        let (grid, times) = (
            case.scene.world.grid(),
            case.scene.arrival.as_ref().unwrap(),
        );
        let restate = |&time: &f64| {
            if time.is_finite() {
                time + origin
            } else {
                *never
            }
        };
        let restated = Vec::from_iter(times.iter().map(restate));
        let query = case.walker(&grid, case.start).safest(false);
        let (outcome, slack) = query.run_with_slack().unwrap();
        let query = query.arrival(&restated).delay(case.delay + origin);
        let (same_outcome, same_slack) = query.run_with_slack().unwrap();
        let cost = |outcome: &Outcome| outcome.route().map(|route| route.cost());
        assert_close("the route's cost", cost(&same_outcome), cost(&outcome));
        for cell in case.scene.world.cells() {
            assert_eq!(same_slack.is_safe(cell), slack.is_safe(cell), "at {cell:?}");
        }
    });
}

#[test]
fn a_walker_gets_out_just_below_the_slack_and_not_from_there_on() {
    let make = |random: &mut Random| {
        let case = random.pick(&[Case::mixed, Case::mixed, Case::breaking])(random);
        let mut starts = random.some(&case.scene.world.cleared().open_cells(), 2..=2);
        starts.push(case.start);
        (case, starts)
    };
    for_cases(200, 50, make, |(case, starts)| {
        let grid = case.scene.world.grid();
        let slack = case.query(Escape::everyone(&grid)).slack().unwrap();
        let tie = Oracle::new(&case.scene).tie;
        let nudge = (10.0 * tie).max(1e-12);
        on_every_path(|| {
            for &start in starts {
                let verdict = |delay: f64| {
                    let query = case.walker(&grid, start).delay(delay);
                    let escaped = query.run().unwrap().escaped();
                    assert_eq!(query.time().unwrap().is_some(), escaped, "at delay {delay}");
                    assert_eq!(query.slack().unwrap().is_safe(start), escaped, "at {delay}");
                    escaped
                };
                match slack.get(start).unwrap() {
                    f64::INFINITY => assert!(verdict(1e12), "{start:?} never burns"),
                    slack if slack < nudge => assert!(!verdict(nudge), "{start:?} is lost"),
                    slack => {
                        assert!(verdict(slack - nudge), "{start:?} has slack {slack}");
                        assert!(!verdict(slack) && !verdict(slack + nudge), "from {start:?}");
                        // On the very edge of a tie either verdict will do, but only one.
                        verdict(slack - tie);
                    }
                }
            }
        });
    });
}
