//! The small calls of a game loop, which should take as long on a huge map as on a small one.

use gridwave::{Cell, Distance, Field, Grid, Moves, RouteQuery};

use crate::maps::{Costs, Map, generate};
use crate::options::Options;
use crate::table::{Table, figure};
use crate::textbook::Dijkstra;
use crate::timing::duel;
use crate::{Result, agree};

const DISTRICT: usize = 256;
const REPEATS: usize = 20;

/// Places in the district.
const START: Cell = (104, 104);
const GOAL: Cell = (136, 120);
const TOWER: Cell = (120, 112);
const PILLAR: Cell = (128, 128);
const ROOM: Cell = (72, 72);
const RANGE: f64 = 40.0;

/// A call, and its answer as the textbook gives it for the district alone.
struct Case {
    name: &'static str,
    call: fn(&mut Scene) -> gridwave::Result<Option<f64>>,
    expected: fn(&Costs) -> f64,
}

const CASES: &[Case] = &[
    Case {
        name: "route",
        call: |scene| cost(scene.route(START, GOAL)),
        expected: |map| cost_to_goal(map, |_| false),
    },
    Case {
        name: "edit, then a route with clearance",
        call: |scene| cost(scene.rebuild_tower()?.route(START, GOAL).clearance(2.0)),
        expected: |map| cost_to_goal(map, |wall| is_within(wall, 2)),
    },
    Case {
        name: "edit, then a route with size",
        call: |scene| cost(scene.rebuild_tower()?.route(START, GOAL).size(3)),
        expected: |map| cost_to_goal(map, |(down, right)| down.min(right) >= 0),
    },
    Case {
        name: "two routes, with two radii",
        call: |scene| {
            cost(scene.route(START, GOAL).clearance(2.0))?;
            cost(scene.route(START, GOAL).clearance(1.0))
        },
        expected: |map| cost_to_goal(map, |wall| is_within(wall, 1)),
    },
    Case {
        name: "reach",
        call: |scene| {
            let range = scene.distance(START).limit(RANGE).reach()?;
            Ok(Some(range.cells().len() as f64))
        },
        expected: |map| {
            let values = field(map, START).cells.into_iter();
            values
                .filter(|&value| value <= RANGE * (1.0 + 1e-9))
                .count() as f64
        },
    },
    Case {
        name: "no route, to a sealed room",
        call: |scene| Ok(cost(scene.route(START, ROOM))?.or(Some(f64::INFINITY))),
        expected: |map| field(map, START).get(ROOM),
    },
    Case {
        name: "closest, from a sealed room",
        call: |scene| cost(scene.route(ROOM, GOAL).closest(true)),
        expected: |map| field(map, ROOM).get((ROOM.0 + 3, ROOM.1 + 3)),
    },
    Case {
        name: "closest, to a wall",
        call: |scene| cost(scene.route(START, PILLAR).closest(true)),
        expected: |map| {
            let (values, (row, col)) = (field(map, START), PILLAR);
            let sides = [
                (row - 1, col),
                (row, col - 1),
                (row, col + 1),
                (row + 1, col),
            ];
            sides
                .map(|side| values.get(side))
                .into_iter()
                .fold(f64::INFINITY, f64::min)
        },
    },
    Case {
        name: "next_step, all along a route",
        call: |scene| {
            let mut cell = scene.at(START);
            while let Some(next) = scene.field.next_step(cell)? {
                cell = next;
            }
            Ok((cell == scene.at(GOAL))
                .then(|| scene.field.get(scene.at(START)))
                .flatten())
        },
        expected: |map| field(map, GOAL).get(START),
    },
];

pub fn run(options: &Options) -> Result<()> {
    let sides = [DISTRICT, options.side(4096).max(2 * DISTRICT)];
    let [small, large] = sides.map(|side| format!("{side}², µs"));
    let mut table = Table::new(
        "Local work",
        "The same call in the middle of a small map and of a large one, with 8 moves on one \
         thread. Routes are about 35 moves long. Answers are checked against Dijkstra's search.",
        &["case", &small, &large, "ratio"],
    );
    for (ground, has_costs) in [("plain", false), ("costs", true)] {
        let named = CASES
            .iter()
            .map(|case| (format!("{}, {ground}", case.name), case));
        let cases = Vec::from_iter(named.filter(|(name, _)| options.wants(name)));
        if cases.is_empty() {
            continue;
        }
        let district = district(has_costs);
        let [small, large] = sides.map(|side| Scene::new(&district, side, has_costs));
        let (mut small, mut large) = (small?, large?);
        for (name, case) in cases {
            let repeat = |scene: &mut Scene| (0..REPEATS).try_fold(None, |_, _| (case.call)(scene));
            let (times, on_small, on_large) = duel(
                options.patience(200),
                || repeat(&mut small),
                || repeat(&mut large),
            );
            for answer in [on_small, on_large] {
                agree::value(&name, Some((case.expected)(&district)), answer?)?;
            }
            let times = times.per(REPEATS);
            let [small, large] = [times.baseline, times.ours].map(|time| figure(time * 1e6));
            table.row(&[
                name,
                small,
                large,
                format!("{}×", figure(1.0 / times.ratio())),
            ]);
        }
    }
    Ok(())
}

/// Pillars on open ground, a tower, and a sealed room of 7 × 7 cells.
fn district(has_costs: bool) -> Costs {
    let ground = generate::smooth(DISTRICT);
    Map::square(DISTRICT, |cell @ (row, col)| {
        let is_room_wall = row.abs_diff(ROOM.0).max(col.abs_diff(ROOM.1)) == 4;
        match is_room_wall || cell == TOWER || row % 16 == 0 && col % 16 == 0 {
            true => f64::INFINITY,
            false if has_costs => ground.get(cell),
            false => 1.0,
        }
    })
}

/// A map tiled with the district. Places are those of the district in its middle.
struct Scene {
    grid: Grid,
    offset: usize,
    /// The way to the goal.
    field: Field<'static>,
}

impl Scene {
    fn new(district: &Costs, side: usize, has_costs: bool) -> gridwave::Result<Self> {
        let grid = match has_costs {
            true => district.tiled_grid(side)?,
            false => Grid::from_fn(side, side, |cell| district.tiled(cell).is_finite())?,
        };
        let offset = side / DISTRICT / 2 * DISTRICT;
        let goal = (GOAL.0 + offset, GOAL.1 + offset);
        let field = Distance::new(&grid)
            .sources([goal])
            .moves(Moves::EIGHT)
            .run()?;
        Ok(Self {
            grid,
            offset,
            field,
        })
    }

    fn at(&self, (row, col): Cell) -> Cell {
        (row + self.offset, col + self.offset)
    }

    fn rebuild_tower(&mut self) -> gridwave::Result<&Self> {
        let tower = self.at(TOWER);
        self.grid.set_open(tower, true)?;
        self.grid.set_open(tower, false)?;
        Ok(self)
    }

    fn route(&self, start: Cell, goal: Cell) -> RouteQuery<'_> {
        let query = RouteQuery::new(&self.grid, self.at(start), self.at(goal));
        query.moves(Moves::EIGHT).threads(1)
    }

    fn distance(&self, source: Cell) -> Distance<'_> {
        let query = Distance::new(&self.grid).sources([self.at(source)]);
        query.moves(Moves::EIGHT).threads(1)
    }
}

fn cost(query: RouteQuery) -> gridwave::Result<Option<f64>> {
    Ok(query.run()?.map(|route| route.cost()))
}

fn field(map: &Costs, source: Cell) -> Costs {
    let mut dijkstra = Dijkstra::default();
    dijkstra.run(map, source);
    Map::square(DISTRICT, |cell| dijkstra.values[map.index(cell)])
}

/// For a walker who `covers` some of the cells up to two rows and columns from its own.
fn cost_to_goal(map: &Costs, covers: fn((isize, isize)) -> bool) -> f64 {
    let narrowed = Map::square(DISTRICT, |cell| {
        let offsets = (0..25).map(|at| (at / 5 - 2, at % 5 - 2));
        let mut covered = offsets
            .filter(|&offset| covers(offset))
            .filter_map(|offset| map.step(cell, offset));
        match covered.any(|part| map.get(part).is_infinite()) {
            true => f64::INFINITY,
            false => map.get(cell),
        }
    });
    field(&narrowed, START).get(GOAL)
}

/// Whether the square of a wall at this offset is nearer than `radius`. The sums are in half cells.
fn is_within((down, right): (isize, isize), radius: isize) -> bool {
    let gap = |cells: isize| (2 * cells.abs() - 1).max(0);
    gap(down).pow(2) + gap(right).pow(2) < (2 * radius).pow(2)
}
