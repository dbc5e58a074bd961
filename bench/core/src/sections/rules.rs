//! What fences cost a field, and what the rules of one query cost a short route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridwave::{Cell, Distance, Fence, Grid, Moves, RouteQuery};

use crate::maps::{Costs, Map, generate};
use crate::options::Options;
use crate::table::{Comparison, Table, Unit, figure};
use crate::timing::duel;
use crate::{Result, agree};

pub fn fences(options: &Options) -> Result<()> {
    let side = options.side(1024);
    let mut table = Comparison::new(
        "Fences",
        &format!(
            "Fields of {side}² on one thread, without fences and with one that can't be crossed on a random tenth of the sides. Times are per cell."
        ),
        ["without", "with fences"],
        Unit::NanosPerCell,
    );
    for (ground, bare) in [
        ("city", generate::city(side).grid()?),
        ("20% walls", generate::noise(side, 0.2).grid()?),
        ("smooth costs", generate::smooth(side).grid()?),
    ] {
        let (mut fenced, mut rng) = (bare.clone(), fastrand::Rng::with_seed(1));
        let cells = (0..(side - 1) * (side - 1)).map(|at| (at / (side - 1), at % (side - 1)));
        let sides = cells.flat_map(|cell @ (row, col)| {
            [(row + 1, col), (row, col + 1)].map(|next| Fence::new(cell, next))
        });
        fenced.add_fences(&Vec::from_iter(sides.filter(|_| rng.f64() < 0.1)))?;
        let sources = [1, 2, 3].map(|part| bare.snap((part * side / 4, side / 2), f64::INFINITY));
        let sources = Vec::from_iter(sources.into_iter().filter_map(|source| source.ok()?));
        for (count, moves) in [(4, Moves::FOUR), (8, Moves::EIGHT)] {
            let name = format!("{ground}, {count} moves");
            if !options.wants(&name) {
                continue;
            }
            let solve = |grid, out: &mut [f64]| {
                Distance::new(grid)
                    .sources(sources.clone())
                    .moves(moves)
                    .threads(1)
                    .run_into(out)
                    .map(drop)
            };
            let [mut without, mut with] = [0, 1].map(|_| vec![0.0; side * side]);
            let (times, first, second) = duel(
                options.patience(300),
                || solve(&bare, &mut without),
                || solve(&fenced, &mut with),
            );
            first.and(second)?;
            agree::fields(
                &name,
                &dijkstra(&fenced, &sources, count == 8, &|_| false),
                &with,
            )?;
            table.row(&name, times.per(side * side));
        }
    }
    Ok(())
}

const DISTRICT: usize = 64;
const START: Cell = (14, 14);
const GOAL: Cell = (46, 30);
const REPEATS: usize = 20;

pub fn local(options: &Options) -> Result<()> {
    let sides = [DISTRICT, options.side(4096).max(2 * DISTRICT)];
    let [small, large] = sides.map(|side| format!("{side}², µs"));
    let mut table = Table::new(
        "Rules for one query",
        "A route of about 35 moves in the middle of a small map and of a large one, with 8 moves on one thread. Twenty cells lie \
         across its way. The table of costs has been used before.",
        &["case", &small, &large, "ratio"],
    );
    let class =
        |(row, col): Cell| i64::from((row % DISTRICT / 4 + col % DISTRICT / 4).is_multiple_of(3));
    let is_open = |(row, col): Cell| row % 16 != 0 || col % 16 != 0;
    let [small, large] = sides.map(|side| {
        let mut grid = Grid::from_fn(side, side, is_open)?;
        grid.set_classes((0..side * side).map(|at| class((at / side, at % side))))?;
        gridwave::Result::Ok(grid)
    });
    let (small, large) = (small?, large?);
    let barrier = Vec::from_iter((12..32).map(|col| (30, col)));
    let swimmer: Costs = Map::square(DISTRICT, |cell| match class(cell) {
        1 => 3.0,
        _ => {
            if is_open(cell) {
                1.0
            } else {
                f64::INFINITY
            }
        }
    });
    let swum = swimmer.grid()?;
    for name in ["no rule", "occupied", "stop_at", "cost_table"]
        .into_iter()
        .filter(|name| options.wants(name))
    {
        let route = |grid: &Grid| {
            let offset = grid.rows() / DISTRICT / 2 * DISTRICT;
            let at = |&(row, col): &Cell| (row + offset, col + offset);
            let query = RouteQuery::new(grid, at(&START), at(&GOAL))
                .moves(Moves::EIGHT)
                .threads(1);
            let query = match name {
                "occupied" => query.occupied(barrier.iter().map(at)),
                "stop_at" => query.stop_at(barrier.iter().map(at)),
                "cost_table" => query.cost_table([(1, 3.0)]),
                _ => query,
            };
            query.run().map(|route| route.map(|route| route.cost()))
        };
        let repeat = |grid| (0..REPEATS).try_fold(None, |_, _| route(grid));
        let (times, on_small, on_large) =
            duel(options.patience(200), || repeat(&small), || repeat(&large));
        let halts = |cell| matches!(name, "occupied" | "stop_at") && barrier.contains(&cell);
        let expected = dijkstra(
            if name == "cost_table" { &swum } else { &small },
            &[START],
            true,
            &halts,
        );
        for answer in [on_small, on_large] {
            agree::value(name, Some(expected[GOAL.0 * DISTRICT + GOAL.1]), answer?)?;
        }
        let times = times.per(REPEATS);
        let [small, large] = [times.baseline, times.ours].map(|time| figure(time * 1e6));
        table.row(&[
            name.to_owned(),
            small,
            large,
            format!("{}×", figure(1.0 / times.ratio())),
        ]);
    }
    Ok(())
}

/// The expected field, among two-way fences that can't be crossed. No way leads on from a cell that `halts`.
fn dijkstra(
    grid: &Grid,
    sources: &[Cell],
    has_diagonals: bool,
    halts: &dyn Fn(Cell) -> bool,
) -> Vec<f64> {
    let mut values = vec![f64::INFINITY; grid.rows() * grid.cols()];
    let mut heap = BinaryHeap::from_iter(sources.iter().map(|&source| Reverse((0, source))));
    let is_free = |from, to| grid.is_open(to) && grid.fence_cost(from, to) == 0.0;
    while let Some(Reverse((bits, from @ (row, col)))) = heap.pop() {
        let (value, held) = (f64::from_bits(bits), &mut values[row * grid.cols() + col]);
        if held.is_finite() {
            continue;
        }
        *held = value;
        for (down, right) in (0..9)
            .map(|at| (at / 3 - 1, at % 3 - 1))
            .filter(|_| !halts(from))
        {
            let to = (
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            );
            let (passes, length) = match down * right {
                0 => (is_free(from, to), 1.0),
                _ => {
                    let goes_round = |side| is_free(from, side) && is_free(side, to);
                    (
                        has_diagonals && goes_round((to.0, col)) && goes_round((row, to.1)),
                        std::f64::consts::SQRT_2,
                    )
                }
            };
            if let (true, Some(left), Some(entered)) = (passes, grid.cost(from), grid.cost(to)) {
                heap.push(Reverse((
                    (value + length * (left + entered) / 2.0).to_bits(),
                    to,
                )));
            }
        }
    }
    values
}
