//! Whole distance fields, against the tuned searches.

use std::time::Duration;

use gridwave::{Cell, Distance, Moves, Travel, UNREACHED, Walk};

use crate::maps::generate::{self, Generator};
use crate::maps::{Costs, Map, Mask, movingai};
use crate::options::Options;
use crate::table::{Comparison, Unit};
use crate::timing::{Times, duel};
use crate::tuned::ground::{Ground, RWalk, Tobler};
use crate::tuned::{Bfs, Dijkstra};
use crate::{Result, agree};

const OPEN: &str = "plain, city and game maps";
const TANGLED: &str = "plain, mazes, dense noise and corridors";
const OTHER: &str = "plain, other maps";

#[rustfmt::skip]
const PLAIN_MAPS: [(&str, &str, Generator<Mask>); 9] = [
    (TANGLED, "maze", generate::maze),
    (TANGLED, "35% walls", |side| generate::noise(side, 0.35)),
    (TANGLED, "serpentine along rows", generate::serpentine_along_rows),
    (TANGLED, "serpentine along columns", generate::serpentine_along_columns),
    (TANGLED, "spiral", generate::spiral),
    (OTHER, "open", generate::open),
    (OTHER, "blocks", generate::city),
    (OTHER, "rooms", generate::rooms),
    (OTHER, "10% walls", |side| generate::noise(side, 0.1)),
];

const GROUNDS: [(&str, Generator<Costs>); 3] = [
    ("smooth", generate::smooth),
    ("noisy", |side| generate::white_noise(&generate::open(side))),
    ("roads", generate::roads),
];

type Timer = fn(&str, &Costs, &[Cell], Duration) -> Result<Times>;

/// Each job with costs: the group that it counts in, its name there, its maps' side, and its timer.
#[rustfmt::skip]
const JOBS: [(&str, &str, usize, Timer); 9] = [
    ("costs, 4 moves", "", 1024, time_costs::<f64, 4>),
    ("costs, 8 moves", "", 1024, time_costs::<f64, 8>),
    ("costs, 16 moves", "", 1024, time_costs::<f64, 16>),
    ("r.walk", "8 moves, ", 1024, time_costs::<RWalk, 8>),
    ("r.walk", "16 moves, ", 1024, time_costs::<RWalk, 16>),
    ("tobler", "8 moves, ", 1024, time_costs::<Tobler, 8>),
    ("costs on 80²", "4 moves, ", 80, time_costs::<f64, 4>),
    ("costs on 80²", "8 moves, ", 80, time_costs::<f64, 8>),
    ("costs on 80²", "16 moves, ", 80, time_costs::<f64, 16>),
];

pub fn run(options: &Options) -> Result<()> {
    let table =
        |title, method| Comparison::new(title, method, ["tuned", "gridwave"], Unit::NanosPerCell);
    let mut cases = table(
        "Fields against tuned searches",
        "One thread, map prepared, output reused. Plain maps have 4 moves, and the baseline is a \
         breadth-first search without branches. With costs it is Dijkstra's search with a ring of \
         buckets. Times are per reached cell, over a few sources, one at a time.",
    );
    let mut groups = [OPEN, TANGLED, OTHER]
        .map(|group| (group, Vec::new()))
        .to_vec();
    let mut case = |group, name: &str, measure: &dyn Fn(&str) -> Result<Times>| -> Result<()> {
        let name = format!("{group}: {name}");
        if options.wants(&name) {
            let times = measure(&name)?;
            cases.row(&name, times);
            match groups.iter_mut().find(|known| known.0 == group) {
                Some((_, rows)) => rows.push(times),
                None => groups.push((group, vec![times])),
            }
        }
        Ok(())
    };

    let plain = |name: &str, map: &Mask| {
        let sources = map
            .largest_region()
            .sample(if options.quick { 1 } else { 5 });
        time_plain(name, map, &sources, options.patience(30))
    };
    for (name, path) in movingai::all_files(options, "map")? {
        case(group_of(&name), &name, &|name| {
            plain(name, &movingai::read_map(&path)?)
        })?;
    }
    let side = options.side(1024);
    for (group, kind, make) in PLAIN_MAPS {
        case(group, &format!("{kind}, {side}²"), &|name| {
            plain(name, &make(side))
        })?;
    }
    for (group, job, side, time) in JOBS {
        let side = options.side(side).max(80);
        let sources = [(side / 3, side * 2 / 5), (side - 1, side / 9)];
        for (ground, make) in GROUNDS {
            case(group, &format!("{job}{ground}, {side}²"), &|name| {
                time(
                    name,
                    &make(side),
                    &sources,
                    options.patience(side as u64 / 5),
                )
            })?;
        }
    }

    let mut means = table(
        "Fields against tuned searches, in all",
        "Geometric means of the rows above.",
    );
    for (group, rows) in groups.iter().filter(|group| !group.1.is_empty()) {
        means.row(group, Times::geometric_mean(rows));
    }
    Ok(())
}

/// Moving AI names its artificial maps by their kind, the width of their corridors or their share of walls.
fn group_of(name: &str) -> &'static str {
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    if has(&["maze512-1-", "maze512-2-", "random512-35-", "random512-40-"]) {
        TANGLED
    } else if has(&["maze", "random", "room", "warehouse", "empty"]) {
        OTHER
    } else {
        OPEN
    }
}

/// Seconds per reached cell, with 4 moves.
pub fn time_plain(name: &str, map: &Mask, sources: &[Cell], patience: Duration) -> Result<Times> {
    if sources.is_empty() {
        return Err(format!("{name} has no open cell").into());
    }
    let grid = map.grid()?;
    let (mut bfs, mut out) = (Bfs::new(map), vec![UNREACHED; map.cells.len()]);
    let (mut total, mut reached) = (Times::default(), 0);
    for &source in sources {
        let query = || Distance::new(&grid).sources([source]).threads(1);
        let (times, (), outcome) = duel(
            patience,
            || bfs.run(source),
            || query().run_into(&mut out).map(drop),
        );
        outcome?;
        agree::fields(name, &bfs.steps(), &out)?;
        total += times;
        reached += out.iter().filter(|&&steps| steps != UNREACHED).count();
    }
    Ok(total.per(reached))
}

/// How a tuned search's ground is made from a cost and a height, and which `walk` prices it alike.
trait Model: Ground {
    const WALK: Option<Walk>;
    const NEW: fn(f64, f64) -> Self;
}

impl Model for f64 {
    const WALK: Option<Walk> = None;
    const NEW: fn(f64, f64) -> Self = |cost, _| cost;
}

impl Model for RWalk {
    const WALK: Option<Walk> = Some(Walk::RWalk);
    const NEW: fn(f64, f64) -> Self = Self;
}

impl Model for Tobler {
    const WALK: Option<Walk> = Some(Walk::Tobler);
    const NEW: fn(f64, f64) -> Self = Self;
}

/// Seconds per cell. A model with slopes gets smooth hills, 320 m high, on cells of 30 m.
fn time_costs<G: Model, const MOVES: usize>(
    name: &str,
    costs: &Costs,
    sources: &[Cell],
    patience: Duration,
) -> Result<Times> {
    let (side, mut grid) = (costs.rows, costs.grid()?);
    let smooth = generate::smooth(side);
    let hills = Costs::square(side, |(row, col)| 40.0 * smooth.get((col, row)));
    if G::WALK.is_some() {
        grid.set_cell_size(30.0, 30.0)?;
        grid.set_elevation(&hills.cells)?;
    }
    let ground = Map::square(side, |cell| G::NEW(costs.get(cell), hills.get(cell)));
    let mut dijkstra = Dijkstra::<G, MOVES>::new(&ground, grid.cell_size().0);
    let moves = match MOVES {
        4 => Moves::FOUR,
        8 => Moves::EIGHT,
        _ => Moves::SIXTEEN,
    };
    let (mut total, mut out) = (Times::default(), vec![f64::NAN; side * side]);
    for &source in sources {
        let query = Distance::new(&grid).sources([source]).moves(moves);
        let query = G::WALK.into_iter().fold(query, Distance::walk);
        let query = query.travel(Travel::From).threads(1);
        let (times, (), outcome) = duel(
            patience,
            || dijkstra.run(source),
            || query.run_into(&mut out).map(drop),
        );
        outcome?;
        agree::fields(name, &dijkstra.values(), &out)?;
        total += times;
    }
    Ok(total.per(out.len() * sources.len()))
}
