//! Times one Rust peer on one job for `bench/peers`, which compares its answer.
//!
//! Usage: `gridwave-peers PEER FILE COLS MOVES MODEL SECONDS START [GOAL]`. `FILE` holds the costs as
//! f64 in row order, with +inf in walls, and is overwritten with the answer: the field, or the cost
//! of the route to `GOAL`. Cells are flat indices. The best time in seconds is printed.

use bracket_pathfinding::prelude::{BaseMap, DijkstraMap, SmallVec};
use grid_pathfinding::PathingGrid;
use grid_util::{ValueGrid, point::Point};
use ordered_float::OrderedFloat;
use pathfinding::prelude::{astar, bfs_reach, dijkstra_reach};
use std::error::Error;
use std::f64::consts::SQRT_2;
use std::hash::{Hash, Hasher};
use std::hint::black_box;
use std::time::Instant;

/// The map with a wall around it, so that no move needs a test of bounds.
struct Map {
    cols: usize,
    open: Vec<bool>,
    costs: Vec<f64>,
    moves: Vec<(isize, f64)>,
    is_plain: bool,
    mean: bool,
}

impl Map {
    fn new(given: &[f64], cols: usize, moves: usize, mean: bool) -> Self {
        let width = cols + 2;
        let mut costs = vec![f64::INFINITY; width * (given.len() / cols + 2)];
        for (row, given) in given.chunks(cols).enumerate() {
            costs[(row + 1) * width + 1..][..cols].copy_from_slice(given);
        }
        let down = width as isize;
        let straight = [1, -1, down, -down].map(|step| (step, 1.0));
        let diagonal = [down + 1, down - 1, 1 - down, -1 - down].map(|step| (step, SQRT_2));
        Self {
            cols: width,
            open: costs.iter().map(|cost| cost.is_finite()).collect(),
            is_plain: given.iter().all(|&cost| cost == 1.0 || cost.is_infinite()),
            moves: straight.into_iter().chain(diagonal).take(moves).collect(),
            costs,
            mean,
        }
    }

    fn padded(&self, cell: usize) -> usize {
        let cols = self.cols - 2;
        (cell / cols + 1) * self.cols + cell % cols + 1
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f64)> + use<'_> {
        let moves = self.moves.iter();
        moves
            .map(move |&(step, length)| (cell.wrapping_add_signed(step), length))
            .filter(|&(next, _)| self.open[next])
    }

    fn price(&self, from: usize, to: usize, length: f64) -> f64 {
        match (self.is_plain, self.mean) {
            (true, _) => length,
            (_, true) => length * 0.5 * (self.costs[from] + self.costs[to]),
            (_, false) => length * self.costs[to],
        }
    }
}

impl BaseMap for Map {
    fn get_available_exits(&self, cell: usize) -> SmallVec<[(usize, f32); 10]> {
        let mut exits = SmallVec::new();
        self.neighbours(cell)
            .for_each(|(next, _)| exits.push((next, 1.0)));
        exits
    }
}

/// A cell that carries its depth, so that a breadth-first search can stand in for Dijkstra's.
#[derive(Clone, Eq)]
struct Reached {
    cell: u32,
    steps: u32,
}

impl PartialEq for Reached {
    fn eq(&self, other: &Self) -> bool {
        self.cell == other.cell
    }
}

impl Hash for Reached {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cell.hash(state);
    }
}

fn breadth_first(map: &Map, start: usize) -> Vec<f32> {
    let mut field = vec![f32::MAX; map.open.len()];
    let first = Reached {
        cell: start as u32,
        steps: 0,
    };
    let onward = |from: &Reached| {
        let steps = from.steps + 1;
        map.neighbours(from.cell as usize)
            .map(move |(cell, _)| Reached {
                cell: cell as u32,
                steps,
            })
    };
    for Reached { cell, steps } in bfs_reach(first, onward) {
        field[cell as usize] = steps as f32;
    }
    field
}

fn dijkstra(map: &Map, start: usize) -> Vec<f64> {
    let mut field = vec![f64::INFINITY; map.open.len()];
    let onward = |&from: &u32| {
        let priced = move |(to, length)| {
            (
                to as u32,
                OrderedFloat(map.price(from as usize, to, length)),
            )
        };
        map.neighbours(from as usize).map(priced)
    };
    for reached in dijkstra_reach(&(start as u32), onward) {
        field[reached.node as usize] = reached.total_cost.0;
    }
    field
}

/// The steps of a route on a plain map with 4 moves.
fn a_star(map: &Map, start: usize, goal: usize) -> Option<usize> {
    let (row, col) = (goal / map.cols, goal % map.cols);
    let onward = |&from: &usize| map.neighbours(from).map(|(to, _)| (to, 1));
    let left = |&cell: &usize| (cell / map.cols).abs_diff(row) + (cell % map.cols).abs_diff(col);
    astar(&start, onward, left, |&cell| cell == goal).map(|(_, steps)| steps)
}

/// The length of a route on a plain map with 8 moves.
fn a_star_with_diagonals(map: &Map, start: usize, goal: usize) -> Option<f64> {
    let onward = |&from: &usize| {
        map.neighbours(from)
            .map(|(to, length)| (to, OrderedFloat(length)))
    };
    let left = |&cell: &usize| {
        let (down, across) = (
            (cell / map.cols).abs_diff(goal / map.cols),
            (cell % map.cols).abs_diff(goal % map.cols),
        );
        OrderedFloat(down.min(across) as f64 * SQRT_2 + down.abs_diff(across) as f64)
    };
    astar(&start, onward, left, |&cell| cell == goal).map(|(_, length)| length.0)
}

/// Times jump point search on a plain map that it has prepared, and gives the route's length.
fn jump_points(map: &Map, seconds: f64, ends: [usize; 2]) -> Option<f64> {
    let point = |cell: usize| Point::new((cell % map.cols) as i32, (cell / map.cols) as i32);
    let mut grid = PathingGrid::new(map.cols, map.open.len() / map.cols, false);
    grid.allow_diagonal_move = map.moves.len() == 8;
    for (cell, &open) in map.open.iter().enumerate() {
        grid.set_point(point(cell), !open);
    }
    grid.initialize();
    let [start, goal] = ends.map(point);
    let route = timed(seconds, || grid.get_path_single_goal(start, goal, false))?;
    let length =
        |pair: &[Point]| f64::from(pair[0].x - pair[1].x).hypot(f64::from(pair[0].y - pair[1].y));
    Some(route.windows(2).map(length).sum())
}

fn bracket(map: &Map, start: usize) -> Vec<f32> {
    let rows = map.open.len() / map.cols;
    let mut field = DijkstraMap::new(map.cols, rows, &[start], map, f32::MAX).map;
    // The crate leaves the start at the length of a round trip.
    field[start] = 0.0;
    field
}

/// Runs `work` twice at least, and until `seconds` have passed. Prints its best time.
fn timed<T>(seconds: f64, work: impl Fn() -> T) -> T {
    let (begun, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let start = Instant::now();
        let answer = black_box(work());
        best = best.min(start.elapsed().as_secs_f64());
        runs += 1;
        if runs >= 2 && begun.elapsed().as_secs_f64() >= seconds {
            println!("{best:e}");
            return answer;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [peer, file, cols, moves, model, seconds, start, goal @ ..] = &args[..] else {
        return Err("usage: PEER FILE COLS MOVES MODEL SECONDS START [GOAL]".into());
    };
    let bytes = std::fs::read(file)?;
    let costs: Vec<f64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&b| f64::from_ne_bytes(b))
        .collect();
    let map = &Map::new(&costs, cols.parse()?, moves.parse()?, model == "mean");
    let (seconds, start) = (seconds.parse()?, map.padded(start.parse()?));

    let counts_steps = map.is_plain && map.moves.len() == 4;
    let unpad = |field: Vec<f64>| {
        (0..costs.len())
            .map(|cell| field[map.padded(cell)])
            .collect()
    };
    let widen = |field: Vec<f32>| {
        let value = |steps| {
            if steps == f32::MAX {
                f64::INFINITY
            } else {
                f64::from(steps)
            }
        };
        unpad(field.into_iter().map(value).collect())
    };
    let answer: Vec<f64> = match (peer.as_str(), goal, counts_steps) {
        ("bracket-pathfinding", [], true) => widen(timed(seconds, || bracket(map, start))),
        ("pathfinding", [], true) => widen(timed(seconds, || breadth_first(map, start))),
        ("pathfinding", [], false) => unpad(timed(seconds, || dijkstra(map, start))),
        ("pathfinding", [goal], true) => {
            let goal = map.padded(goal.parse()?);
            vec![timed(seconds, || a_star(map, start, goal)).ok_or("no route")? as f64]
        }
        ("pathfinding", [goal], false) => {
            let goal = map.padded(goal.parse()?);
            vec![timed(seconds, || a_star_with_diagonals(map, start, goal)).ok_or("no route")?]
        }
        ("grid_pathfinding", [goal], _) => {
            vec![jump_points(map, seconds, [start, map.padded(goal.parse()?)]).ok_or("no route")?]
        }
        _ => return Err(format!("{peer} doesn't do this job").into()),
    };
    let bytes: Vec<u8> = answer
        .iter()
        .flat_map(|value| value.to_ne_bytes())
        .collect();
    Ok(std::fs::write(file, bytes)?)
}
