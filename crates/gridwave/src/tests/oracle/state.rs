//! A walker with a state: Dijkstra's search over whole states, and a replay of a route.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::f64::consts::{FRAC_PI_2, TAU};

use crate::tests::geometry::Shape;
use crate::tests::world::{Ground, World};
use crate::tests::{assert_close, close_within};
use crate::{Cell, Hex, Route};

type Point = (f64, f64);

/// Everything about a walker but where it starts and ends.
#[derive(Clone, Debug, Default)]
pub struct Walker {
    pub turn_cost: Option<f64>,
    pub heading: Option<(i32, i32)>,
    pub final_heading: Option<(i32, i32)>,
    /// The outline, and convex parts that make it up.
    pub footprint: Option<(Vec<Point>, Vec<Vec<Point>>)>,
    /// Each with the number of its name.
    pub keys: Vec<(usize, Cell)>,
    pub doors: Vec<(usize, Cell)>,
    pub via: Vec<Cell>,
    pub visit: Vec<Cell>,
    pub plans: Option<Plans>,
    pub delay: f64,
    pub stay: bool,
    pub breaks: u64,
    pub break_cost: f64,
    pub jumps: u64,
}

/// What a schedule is made of.
#[derive(Clone, Debug, Default)]
pub struct Plans {
    /// A cell, a start, an end and a period.
    pub blocks: Vec<(Cell, f64, f64, Option<f64>)>,
    pub routes: Vec<(Vec<Cell>, Vec<f64>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Whole {
    pub cell: Cell,
    heading: usize,
    keys: u32,
    via: usize,
    visited: u32,
    pub spent: [u64; 2],
    /// How many of the moments at which anything shuts or opens have passed. Between two, it is best to be early.
    epoch: usize,
    /// Whether a turn has ended just as the cell shuts, so that only a move which takes no time may follow.
    is_due: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// It has an angle.
    Walk(f64),
    Jump,
    Link,
}

pub struct Oracle<'a> {
    world: &'a World,
    walker: &'a Walker,
    /// The angle of each heading, rising, with its name. There is just one if headings don't matter.
    headings: Vec<(f64, (i32, i32))>,
    fits: Vec<Vec<bool>>,
    moves: Vec<Vec<(Cell, f64, Kind)>>,
    shut: Vec<Vec<(f64, f64)>>,
    moments: Vec<f64>,
    /// No walker is followed past this time.
    horizon: f64,
    /// Moves take their cost divided by this.
    pub speed: f64,
}

/// Whether one time is before another by more than rounding.
fn is_before(one: f64, other: f64) -> bool {
    one < other && !close_within(one, other, 1e-12)
}

/// Where a centre lies, down and right, for a row within a layer and a column that may be off the map.
fn centre(world: &World, row: isize, col: isize) -> Point {
    let (odd, pitch) = (
        |line: isize| line.rem_euclid(2) as f64 / 2.0,
        0.75f64.sqrt(),
    );
    let (down, right) = (row as f64, col as f64);
    let (down, right) = match world.shape {
        Shape::Hexagons(Hex::OddR) => (down * pitch, right + odd(row)),
        Shape::Hexagons(Hex::EvenR) => (down * pitch, right - odd(row)),
        Shape::Hexagons(Hex::OddQ) => (down + odd(col), right * pitch),
        Shape::Hexagons(Hex::EvenQ) => (down - odd(col), right * pitch),
        _ => (down, right),
    };
    (down * world.cell_size.0, right * world.cell_size.1)
}

fn displacement(world: &World, (row, col): Cell, down: isize, right: isize) -> Point {
    let (row, col) = ((row % world.layer_rows()) as isize, col as isize);
    let (from, to) = (
        centre(world, row, col),
        centre(world, row + down, col + right),
    );
    (to.0 - from.0, to.1 - from.1)
}

fn angle((down, right): Point) -> f64 {
    down.atan2(right).rem_euclid(TAU)
}

/// Each heading that the moves of a world have.
pub fn headings_of(world: &World) -> Vec<(f64, (i32, i32))> {
    let mut all = Vec::new();
    for (down, right) in
        (-2..=2isize).flat_map(|down| (-2..=2isize).map(move |right| (down, right)))
    {
        let way = displacement(world, (0, 0), down, right);
        let sign = |part: f64| (part > 1e-9) as i32 - (part < -1e-9) as i32;
        let name = match (world.shape, down.abs() + right.abs(), (down * right).abs()) {
            (Shape::Hexagons(_), ..) => close_within(way.0.hypot(way.1), world.cell_size.0, 0.0)
                .then_some((sign(way.0), sign(way.1))),
            (_, 1, _) | (Shape::Knights, _, 2) => Some((down as i32, right as i32)),
            (_, _, 1) => world.corners.map(|_| (down as i32, right as i32)),
            _ => None,
        };
        all.extend(name.map(|name| (angle(way), name)));
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all
}

/// Whether two convex polygons overlap by more than a touch: no side of either parts them.
fn overlap(one: &[Point], other: &[Point], touch: f64) -> bool {
    let mut sides = [one, other]
        .into_iter()
        .flat_map(|all| (0..all.len()).map(|at| (all[at], all[(at + 1) % all.len()])));
    sides.all(|(a, b)| {
        let length = (b.0 - a.0).hypot(b.1 - a.1);
        let across = |p: &Point| (p.0 * (b.1 - a.1) - p.1 * (b.0 - a.0)) / length;
        let range = |all: &[Point]| {
            all.iter()
                .map(across)
                .fold((f64::MAX, f64::MIN), |(low, high), x| {
                    (low.min(x), high.max(x))
                })
        };
        let (first, second) = (range(one), range(other));
        first.1.min(second.1) - first.0.max(second.0) > touch
    })
}

fn fits(world: &World, parts: &[Vec<Point>], cell: Cell, angle: f64) -> bool {
    let ((height, width), (sin, cos)) = (world.cell_size, angle.sin_cos());
    let turned = |&(ahead, left): &Point| (ahead * sin - left * cos, ahead * cos + left * sin);
    let parts = Vec::from_iter(
        parts
            .iter()
            .map(|part| Vec::from_iter(part.iter().map(turned))),
    );
    let radius = parts
        .iter()
        .flatten()
        .fold(0.0, |most: f64, p| most.max(p.0.hypot(p.1)));
    let [rows, cols] = [height, width].map(|side| (1.2 * radius / side) as isize + 2);
    let corners = match world.shape {
        Shape::Hexagons(hex) => {
            let first = if matches!(hex, Hex::OddR | Hex::EvenR) {
                0.5
            } else {
                0.0
            };
            let corner = |at| ((f64::from(at) + first) * TAU / 6.0).sin_cos();
            Vec::from_iter(
                (0..6)
                    .map(corner)
                    .map(|(down, right)| (down / 3f64.sqrt(), right / 3f64.sqrt())),
            )
        }
        _ => vec![(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)],
    };
    let mut around = (-rows..=rows).flat_map(|down| (-cols..=cols).map(move |right| (down, right)));
    !around.any(|(down, right)| {
        world
            .shifted(cell, [0, down, right])
            .is_some_and(|wall| !world.is_open(wall))
            && {
                let at = displacement(world, cell, down, right);
                let wall = Vec::from_iter(
                    corners
                        .iter()
                        .map(|p| (at.0 + p.0 * height, at.1 + p.1 * width)),
                );
                parts.iter().any(|part| overlap(part, &wall, 1e-7 * height))
            }
    })
}

impl<'a> Oracle<'a> {
    pub fn new(world: &'a World, walker: &'a Walker, horizon: f64) -> Self {
        let has_headings = walker.turn_cost.is_some() || walker.footprint.is_some();
        let headings = match has_headings || walker.heading.or(walker.final_heading).is_some() {
            true => headings_of(world),
            false => vec![(f64::NAN, (0, 0))],
        };
        let room = |cell| {
            let footprint = walker.footprint.as_ref();
            let has_room = |&(angle, _): &(f64, _)| {
                footprint.is_none_or(|own| world.is_open(cell) && fits(world, &own.1, cell, angle))
            };
            Vec::from_iter(headings.iter().map(has_room))
        };
        let mut flanked = world.clone();
        walker
            .doors
            .iter()
            .for_each(|door| flanked.set(door.1, Ground::Wall));
        let moves_from = |from: Cell| {
            let walks = flanked.neighbours(from).filter_map(|(to, length)| {
                let [_, down, right] = world.gap(from, to);
                let extra = match world.at(to) {
                    Ground::Open(_) => 0.0,
                    Ground::Wall => walker.break_cost,
                    Ground::Solid => return None,
                };
                let kind = Kind::Walk(angle(displacement(world, from, down, right)));
                let toll = flanked.toll(from, to) - world.toll(from, to);
                Some((to, world.price(from, to, length) + toll + extra, kind))
            });
            let jumps = (world.around(from, 2).filter(|_| walker.jumps > 0))
                .filter_map(|to| Some((to, world.jump_price(from, to)?, Kind::Jump)));
            let links = world
                .links_at(from, true)
                .map(|(to, cost)| (to, cost, Kind::Link));
            Vec::from_iter(
                walks
                    .chain(jumps)
                    .chain(links)
                    .filter(|step| step.1.is_finite()),
            )
        };
        let mut shut = vec![Vec::new(); world.ground.len()];
        for plans in walker.plans.iter() {
            for &(cell, start, end, every) in plans.blocks.iter().filter(|block| block.1 < block.2)
            {
                let shifts = (0..).map_while(|at| {
                    if at == 0 {
                        Some(0.0)
                    } else {
                        Some(f64::from(at) * every?)
                    }
                });
                let spans = shifts.map(|shift| (start + shift, end + shift));
                // One that begins past the horizon shows that the cell does not stay open.
                let mut is_needed = true;
                shut[world.index(cell)].extend(
                    spans.take_while(|span| std::mem::replace(&mut is_needed, span.0 <= horizon)),
                );
            }
            for (cells, times) in &plans.routes {
                for (at, &cell) in cells.iter().enumerate() {
                    shut[world.index(cell)]
                        .push((times[at], *times.get(at + 1).unwrap_or(&f64::INFINITY)));
                }
            }
        }
        let mut moments = Vec::from_iter(shut.iter().flatten().flat_map(|span| [span.0, span.1]));
        moments.sort_by(f64::total_cmp);
        moments.dedup();
        Self {
            world,
            walker,
            fits: world.cells().map(room).collect(),
            moves: world.cells().map(moves_from).collect(),
            headings,
            shut,
            moments,
            horizon,
            speed: 1.0,
        }
    }

    /// The headings with which the walker may be in a cell, of those that a `wanted` one allows.
    pub fn poses(&self, cell: Cell, wanted: Option<(i32, i32)>) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |&at| {
            self.fits[self.world.index(cell)][at]
                && wanted.is_none_or(|name| name == self.headings[at].1)
        })
    }

    /// Whether a walker may arrive in a cell at one time, and remain until another.
    pub fn is_open(&self, cell: Cell, from: f64, to: f64) -> bool {
        let is_clear = |&(start, end): &(f64, f64)| {
            !is_before(from, end) || (is_before(from, start) && !is_before(start, to))
        };
        self.shut[self.world.index(cell)].iter().all(is_clear)
    }

    fn may_arrive(&self, cell: Cell, time: f64) -> bool {
        self.is_open(cell, time, time)
    }

    fn may_remain(&self, state: Whole, from: f64, to: f64) -> bool {
        !is_before(from, to) || (!state.is_due && self.is_open(state.cell, from, to))
    }

    fn swaps(&self, from: Cell, to: Cell, time: f64) -> bool {
        let mut routes = self.walker.plans.iter().flat_map(|plans| &plans.routes);
        routes.any(|(cells, times)| {
            (1..cells.len()).any(|at| {
                (cells[at - 1], cells[at]) == (to, from) && close_within(times[at], time, 1e-12)
            })
        })
    }

    fn arrive(&self, mut state: Whole, cell: Cell, time: f64) -> Whole {
        let walker = self.walker;
        (walker.keys.iter().filter(|key| key.1 == cell)).for_each(|key| state.keys |= 1 << key.0);
        (0..walker.visit.len())
            .for_each(|at| state.visited |= u32::from(walker.visit[at] == cell) << at);
        while walker.via.get(state.via) == Some(&cell) {
            state.via += 1;
        }
        let epoch = self
            .moments
            .iter()
            .filter(|&&moment| !is_before(time, moment))
            .count();
        Whole {
            cell,
            epoch,
            ..state
        }
    }

    fn turns(&self, state: Whole) -> impl Iterator<Item = (usize, f64)> {
        let count = self.headings.len();
        let beside = [
            (state.heading + 1) % count,
            (state.heading + count - 1) % count,
        ];
        let possible = move |&to: &usize| count > 1 && self.fits[self.world.index(state.cell)][to];
        beside.into_iter().filter(possible).map(move |to| {
            let gap = (self.headings[to].0 - self.headings[state.heading].0).abs();
            (
                to,
                gap.min(TAU - gap) / FRAC_PI_2 * self.walker.turn_cost.unwrap_or(0.0),
            )
        })
    }

    /// The moves that a state allows, each with what is spent after it. Time plays no part.
    fn steps(
        &self,
        state: Whole,
        starts: &[Cell],
        goals: &[Cell],
    ) -> Vec<(Cell, f64, Kind, [u64; 2])> {
        let (world, walker, mut steps) = (self.world, self.walker, Vec::new());
        for &(to, cost, kind) in &self.moves[world.index(state.cell)] {
            let spent = [
                state.spent[0] + u64::from(!world.is_open(to)),
                state.spent[1] + u64::from(kind == Kind::Jump),
            ];
            let is_off_course = matches!(kind, Kind::Walk(way) if (way - self.headings[state.heading].0).abs() > 1e-6);
            let is_barred = is_off_course
                || spent[0] > walker.breaks
                || spent[1] > walker.jumps
                || !self.fits[world.index(to)][state.heading]
                || walker
                    .doors
                    .iter()
                    .any(|door| door.1 == to && state.keys >> door.0 & 1 == 0)
                || (world.halts_in(state.cell) && !starts.contains(&state.cell))
                || (world.tolls.occupied.contains(&to) && !goals.contains(&to));
            if !is_barred {
                steps.push((to, cost / self.speed, kind, spent));
            }
        }
        steps
    }

    /// The earliest time of every state. The walker is in a cell, or sets off from it, only where `is_safe` allows.
    pub fn search(
        &self,
        starts: &[(Cell, f64)],
        goals: &[Cell],
        is_safe: &dyn Fn(Cell, f64) -> bool,
    ) -> HashMap<Whole, f64> {
        let rank =
            |time: f64| Reverse(time.to_bits() as i64 ^ (time.to_bits() as i64 >> 63 & i64::MAX));
        let (mut times, mut heap) = (HashMap::new(), BinaryHeap::new());
        let mut offer = |heap: &mut BinaryHeap<_>, state: Whole, cell, time: f64| {
            let state = self.arrive(state, cell, time);
            let is_new = times.get(&state).is_none_or(|&known| time < known);
            if is_new && !is_before(self.horizon, time) && is_safe(cell, time) {
                times.insert(state, time);
                heap.push((rank(time), time.to_bits(), state));
            }
        };
        let can_start =
            |&&(cell, start): &&(Cell, f64)| self.may_arrive(cell, start + self.walker.delay);
        for &(cell, start) in starts.iter().filter(can_start) {
            for heading in self.poses(cell, self.walker.heading) {
                offer(
                    &mut heap,
                    Whole {
                        heading,
                        ..Whole::default()
                    },
                    cell,
                    start + self.walker.delay,
                );
            }
        }
        let cells = Vec::from_iter(starts.iter().map(|start| start.0));
        while let Some((_, time, state)) = heap.pop() {
            let (here, time) = (state.cell, f64::from_bits(time));
            for (heading, cost) in self
                .turns(state)
                .filter(|turn| self.may_remain(state, time, time + turn.1))
            {
                let shuts =
                    |span: &(f64, f64)| is_before(time, span.0) && !is_before(time + cost, span.0);
                let is_due = state.is_due || self.shut[self.world.index(here)].iter().any(shuts);
                offer(
                    &mut heap,
                    Whole {
                        heading,
                        is_due,
                        ..state
                    },
                    here,
                    time + cost,
                );
            }
            for (to, cost, _, spent) in self.steps(state, &cells, goals) {
                let openings = self.shut[self.world.index(to)].iter().map(|span| span.1);
                for arrival in openings
                    .filter(|&end| end > time + cost && end.is_finite())
                    .chain([time + cost])
                {
                    let is_caught = arrival > time + cost && !is_safe(here, arrival - cost);
                    if self.may_remain(state, time, arrival)
                        && self.may_arrive(to, arrival)
                        && !((state.is_due || is_before(time, arrival))
                            && self.swaps(here, to, arrival))
                        && !is_caught
                    {
                        offer(
                            &mut heap,
                            Whole {
                                spent,
                                is_due: false,
                                ..state
                            },
                            to,
                            arrival,
                        );
                    }
                }
            }
        }
        times
    }

    /// Whether the walker has done all that it must.
    pub fn is_done(&self, state: &Whole, time: f64) -> bool {
        let walker = self.walker;
        walker
            .final_heading
            .is_none_or(|name| name == self.headings[state.heading].1)
            && state.via == walker.via.len()
            && state.visited.count_ones() as usize == walker.visit.len()
            && (!walker.stay || self.may_remain(*state, time, f64::INFINITY))
    }

    /// The least time in each cell, in row order.
    pub fn field(&self, starts: &[(Cell, f64)], goals: &[Cell]) -> Vec<f64> {
        let mut least = vec![f64::INFINITY; self.world.ground.len()];
        for (state, time) in self.search(starts, goals, &|_, _| true) {
            if self.is_done(&state, time) {
                let held = &mut least[self.world.index(state.cell)];
                *held = held.min(time);
            }
        }
        least
    }

    /// What the cheapest turn on the spot between two headings costs.
    fn turn(&self, state: Whole, to: usize) -> f64 {
        let mut costs = vec![f64::INFINITY; self.headings.len()];
        costs[state.heading] = 0.0;
        for heading in (0..costs.len()).cycle().take(costs.len().pow(2)) {
            for (next, cost) in self.turns(Whole { heading, ..state }) {
                costs[next] = costs[next].min(costs[heading] + cost);
            }
        }
        costs[to]
    }

    /// Checks each step of a route against the rules, and returns the time at which the walker is done.
    pub fn replay(&self, route: &Route, goals: &[Cell]) -> f64 {
        let (cells, times, walker) = (route.cells(), route.times().unwrap(), self.walker);
        let heading = |at: usize| match route.headings().get(at) {
            Some(&[down, right]) => self
                .poses(cells[at], Some((down.into(), right.into())))
                .next()
                .unwrap(),
            None => 0,
        };
        let (last, mut taken) = (cells.len() - 1, Vec::new());
        let mut first = self.poses(cells[0], walker.heading);
        let mut state = Whole {
            heading: heading(0),
            ..Whole::default()
        };
        if last == 0 && walker.heading.is_some() {
            state.heading = first.next().unwrap();
        } else {
            assert!(first.any(|heading| heading == state.heading));
        }
        assert_close("the departure", Some(times[0]), Some(walker.delay));
        for at in 0..=last {
            let before = state.keys;
            state = self.arrive(state, cells[at], times[at]);
            let new = (0..16).filter(|key| (state.keys & !before) >> key & 1 != 0);
            taken.extend(new.map(|key| (key.to_string(), at)));
            if at == last {
                break;
            }
            let is_of_kind = |kind| match kind {
                Kind::Link => route.links().contains(&at),
                Kind::Jump => route.jump_steps().contains(&at),
                Kind::Walk(_) => !route.links().contains(&at) && !route.jump_steps().contains(&at),
            };
            // The last heading is the one after the final turn, so the last move may have had any.
            let faced =
                (0..self.headings.len()).filter(|&own| own == heading(at + 1) || at + 1 == last);
            let ways = faced.flat_map(|own| {
                let (turned, turn) = (
                    Whole {
                        heading: own,
                        ..state
                    },
                    self.turn(state, own),
                );
                let steps = self.steps(turned, &cells[..1], goals).into_iter();
                let same = steps.filter(|step| step.0 == cells[at + 1] && is_of_kind(step.2));
                same.map(move |(_, cost, _, spent)| (Whole { spent, ..turned }, turn + cost))
            });
            let set_off = times[at] + route.waits().get(at).unwrap_or(&0.0);
            let on_time = ways.filter(|way| close_within(set_off + way.1, times[at + 1], 1e-12));
            let rest = |way: &(Whole, f64)| {
                self.turn(
                    Whole {
                        cell: cells[at + 1],
                        ..way.0
                    },
                    heading(at + 1),
                )
            };
            let way = on_time.min_by(|a, b| rest(a).total_cmp(&rest(b)));
            state = way
                .unwrap_or_else(|| panic!("step {at} is no move, in {route:?}"))
                .0;
            assert!(
                self.is_open(cells[at], times[at], times[at + 1]),
                "{at} in {route:?}"
            );
            assert!(
                !(is_before(times[at], times[at + 1])
                    && self.swaps(cells[at], cells[at + 1], times[at + 1]))
            );
        }
        let done = times[last] + self.turn(state, heading(last));
        state.heading = heading(last);
        assert!(self.is_open(cells[last], times[last], done) && self.is_done(&state, done));
        assert_eq!(
            state.spent,
            [route.broken().len() as u64, route.jumps() as u64]
        );
        let mut listed = Vec::from_iter(
            route
                .keys()
                .iter()
                .cloned()
                .zip(route.key_steps().iter().copied()),
        );
        assert!(listed.is_sorted_by_key(|key| key.1));
        listed.sort_by_key(|key| (key.1, key.0.parse::<u32>().unwrap()));
        assert_eq!(listed, taken);
        done
    }
}
