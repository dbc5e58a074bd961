//! One query at one size, in a new process: the worker of the `scale` section.
//!
//! A large map repeats a small one, so that building its grid takes no array of its own size.

use gridwave::{Cell, Distance, Escape, Grid, Moves, RouteQuery, Values};

use crate::maps::{Map, Mask, generate};
use crate::textbook::{AStar, Bfs, Budget, Dijkstra, Evacuation, Fire, PrunedSearch};
use crate::timing::time;
use crate::{Result, agree};

/// Past this side the textbook searches take minutes.
pub const COMPARED_UP_TO: usize = 4096;

type Probe = fn(&Site) -> Result<Reading>;

pub const QUERIES: &[(&str, Probe)] = &[
    ("plain field, 4 moves", plain_field),
    ("plain field, 8 moves", diagonal_field),
    ("cost field, 8 moves", cost_field),
    ("route, 8 moves", route),
    ("route, 4 moves, 16 breaks", breaks),
    ("escape", escape),
    ("slack of every cell", slack),
];

pub struct Reading {
    pub seconds: f64,
    pub bytes: Option<f64>,
}

impl Reading {
    pub fn parse(line: &str) -> Option<Self> {
        let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
        Some(Self {
            seconds: numbers.next()??,
            bytes: numbers.next().flatten(),
        })
    }
}

pub fn run(query: &str, side: usize) -> Result<()> {
    let known = QUERIES.iter().find(|(name, _)| *name == query);
    let Some((_, probe)) = known.filter(|_| side.is_power_of_two() && side >= 4) else {
        return Err(format!("no probe {query:?} at {side}²").into());
    };
    let block = generate::city((side / 2).min(1024));
    let Reading { seconds, bytes } = probe(&Site { query, side, block })?;
    let bytes = bytes.map_or(String::new(), |bytes| bytes.to_string());
    println!("{seconds} {bytes}");
    Ok(())
}

/// A line of the kernel's account of this process, in bytes.
fn memory(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(key))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0)
}

/// Times `query`, and measures the memory of both steps.
fn measure<T>(
    build: impl FnOnce() -> gridwave::Result<Grid>,
    query: impl FnOnce(&Grid) -> gridwave::Result<T>,
) -> Result<(Reading, T)> {
    let before = memory("VmRSS:");
    let grid = build()?;
    let (seconds, answer) = time(|| query(&grid));
    let bytes = memory("VmHWM:").zip(before).map(|(peak, idle)| peak - idle);
    Ok((Reading { seconds, bytes }, answer?))
}

pub struct Site<'a> {
    query: &'a str,
    side: usize,
    /// Its border is open, so the map's centre and corners are open and connected.
    block: Mask,
}

impl Site<'_> {
    fn measure<T>(&self, query: impl FnOnce(&Grid) -> gridwave::Result<T>) -> Result<(Reading, T)> {
        measure(|| self.block.tiled_grid(self.side), query)
    }

    /// The whole map, if it is small enough for the textbook.
    fn whole<T: Copy>(&self, cell: impl FnMut(Cell) -> T) -> Option<Map<T>> {
        (self.side <= COMPARED_UP_TO).then(|| Map::square(self.side, cell))
    }

    fn mask(&self) -> Option<Mask> {
        self.whole(|cell| self.block.tiled(cell))
    }

    fn centre(&self) -> Cell {
        (self.side / 2, self.side / 2)
    }

    fn far_corner(&self) -> Cell {
        (self.side - 1, self.side - 1)
    }

    fn distance<'g>(&self, grid: &'g Grid) -> Distance<'g> {
        Distance::new(grid).sources([self.centre()]).threads(1)
    }

    fn route<'g>(&self, grid: &'g Grid) -> RouteQuery<'g> {
        RouteQuery::new(grid, (0, 0), self.far_corner()).threads(1)
    }

    fn fire(&self) -> Fire {
        Fire {
            origin: (0, 0),
            pace: 3,
            exits: vec![self.far_corner()],
        }
    }
}

fn plain_field(site: &Site) -> Result<Reading> {
    let (reading, field) = site.measure(|grid| site.distance(grid).run())?;
    agree::equation(site.query, &field, site.centre(), false)?;
    let Values::Int(values) = field.values() else {
        return Err("a plain field should hold integers".into());
    };
    if let Some(map) = site.mask() {
        let mut bfs = Bfs::default();
        bfs.run(&map, &[site.centre()]);
        agree::fields(site.query, &bfs.steps, values)?;
    }
    Ok(reading)
}

fn diagonal_field(site: &Site) -> Result<Reading> {
    let cost = |cell| match site.block.tiled(cell) {
        true => 1.0,
        false => f64::INFINITY,
    };
    float_field(site, || site.block.tiled_grid(site.side), cost)
}

fn cost_field(site: &Site) -> Result<Reading> {
    let terrain = generate::smooth(site.block.rows);
    let cost = |cell| terrain.tiled(cell);
    float_field(site, || terrain.tiled_grid(site.side), cost)
}

fn float_field(
    site: &Site,
    build: impl FnOnce() -> gridwave::Result<Grid>,
    cost: impl FnMut(Cell) -> f64,
) -> Result<Reading> {
    let (reading, field) = measure(build, |grid| site.distance(grid).moves(Moves::EIGHT).run())?;
    agree::equation(site.query, &field, site.centre(), true)?;
    let Values::Float(values) = field.values() else {
        return Err("a field with diagonals should hold floats".into());
    };
    if let Some(map) = site.whole(cost) {
        let mut dijkstra = Dijkstra::default();
        dijkstra.run(&map, site.centre());
        agree::fields(site.query, &dijkstra.values, values)?;
    }
    Ok(reading)
}

fn route(site: &Site) -> Result<Reading> {
    let (reading, route) = site.measure(|grid| site.route(grid).moves(Moves::EIGHT).run())?;
    let route = route.ok_or("no route joins the corners")?;
    if let Some(map) = site.mask() {
        let path = AStar::new(&map).run((0, 0), site.far_corner());
        agree::routes(site.query, path.as_ref(), Some(&route))?;
    }
    Ok(reading)
}

/// The roads give a straight way between most places, so that breaks would go unused. A wall
/// across the middle makes the route spend one.
fn breaks(site: &Site) -> Result<Reading> {
    let is_open = |cell: Cell| cell.0 != site.side / 2 && site.block.tiled(cell);
    let build = || Grid::from_fn(site.side, site.side, is_open);
    let (reading, route) = measure(build, |grid| site.route(grid).breaks(16).run())?;
    let route = route.ok_or("no route joins the corners")?;
    agree::value(site.query, 2.0 * (site.side - 1) as f64, route.cost())?;
    if let Some(map) = site.whole(is_open) {
        let path = PrunedSearch::default().run(&map, (0, 0), site.far_corner(), Budget::Breaks(16));
        agree::routes(site.query, path.as_ref(), Some(&route))?;
    }
    Ok(reading)
}

fn escape(site: &Site) -> Result<Reading> {
    let (fire, start) = (site.fire(), site.centre());
    let (reading, outcome) = site.measure(|grid| fire.light(Escape::new(grid, start)).run())?;
    // The walker has a straight road, away from the fire.
    agree::value(site.query, Some(site.side as f64 - 2.0), outcome.time())?;
    if let Some(map) = site.mask() {
        let path = Evacuation::new(&map, &fire).spread().escape(start);
        agree::routes(site.query, path.as_ref(), outcome.route())?;
    }
    Ok(reading)
}

fn slack(site: &Site) -> Result<Reading> {
    let fire = site.fire();
    let (reading, slack) = site.measure(|grid| fire.light(Escape::everyone(grid)).slack())?;
    // Running away from a slower fire, the walker is never nearer to it than at the start.
    let burns = f64::from(fire.pace) * site.side as f64;
    agree::value(site.query, Some(burns), slack.get(site.centre()))?;
    if let Some(map) = site.mask() {
        let mut textbook = Evacuation::new(&map, &fire);
        let expected = textbook.spread().find_slack().slack_values();
        agree::slack(site.query, &expected, slack.values())?;
    }
    Ok(reading)
}
