//! The eight problems: each reads its board, asks the library, and words the answer.

use std::io::{Read, Write};

use gridwave::{Cell, Distance, Escape, RouteQuery, UNREACHED, Values};

use super::decimals::Decimals;
use super::input::{Board, Input, Legend};
use crate::error::{Result, bail, filled, quote};

/// Judges count processor time, which threads only add to.
const THREADS: usize = 1;

const GOALS: Legend = Legend {
    spaced: true,
    wall: "0",
    open: b'1',
    start: None,
    mark: Some(b'2'),
};
const FIRE: Legend = Legend {
    spaced: false,
    wall: "#",
    open: b'.',
    start: Some(b'J'),
    mark: Some(b'F'),
};
const FIRE_CASES: Legend = Legend {
    start: Some(b'@'),
    mark: Some(b'*'),
    ..FIRE
};
const BREAKS: Legend = Legend {
    spaced: false,
    wall: "1",
    open: b'0',
    start: None,
    mark: None,
};
const JUMPS: Legend = Legend {
    spaced: true,
    ..BREAKS
};
const MAZE: Legend = Legend {
    wall: "0",
    open: b'1',
    ..BREAKS
};
const TOMATOES: Legend = Legend {
    spaced: true,
    wall: "-1",
    open: b'0',
    start: None,
    mark: Some(b'1'),
};

/// A problem of Baekjoon Online Judge.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Problem {
    /// Every cell's steps to the goal
    #[value(name = "14940")]
    Field,
    /// The time to escape a fire
    #[value(name = "4179")]
    Fire,
    /// The same, for several maps
    #[value(name = "5427")]
    FireCases,
    /// The cells on a route that may break one wall
    #[value(name = "2206")]
    OneBreak,
    /// The same, with K walls
    #[value(name = "14442")]
    Breaks,
    /// The moves on a route with K knight's jumps
    #[value(name = "1600")]
    Jumps,
    /// The cells on a route through a maze
    #[value(name = "2178")]
    Maze,
    /// The days until every tomato is ripe
    #[value(name = "7576")]
    Tomatoes,
}

/// Reads one whole input and writes its answer. Bad input gets no part of an answer.
pub fn answer(problem: Problem, source: &mut dyn Read, out: &mut impl Write) -> Result<()> {
    let input = &mut Input::new(source);
    let text = match problem {
        Problem::Field => {
            let [rows, cols] = input.numbers(["rows", "cols"])?;
            return write_field(&last_board(input, rows, cols, &GOALS)?, out);
        }
        Problem::Fire => {
            let [rows, cols] = input.numbers(["rows", "cols"])?;
            escape(&last_board(input, rows, cols, &FIRE)?, &FIRE)?
        }
        Problem::FireCases => {
            let [cases] = input.numbers(["cases"])?;
            let mut text = String::new();
            for _ in 0..cases {
                let [cols, rows] = input.numbers(["cols", "rows"])?;
                let line = escape(&input.board(rows, cols, &FIRE_CASES)?, &FIRE_CASES)?;
                text.try_reserve(line.len())?;
                text += &line;
            }
            input.finish()?;
            text
        }
        Problem::OneBreak => {
            let [rows, cols] = input.numbers(["rows", "cols"])?;
            count_cells(across(&last_board(input, rows, cols, &BREAKS)?)?.breaks(1))?
        }
        Problem::Breaks => {
            let [rows, cols, breaks] = input.numbers(["rows", "cols", "K"])?;
            count_cells(across(&last_board(input, rows, cols, &BREAKS)?)?.breaks(breaks as u64))?
        }
        Problem::Jumps => {
            let [jumps] = input.numbers(["K"])?;
            let [cols, rows] = input.numbers(["cols", "rows"])?;
            let board = last_board(input, rows, cols, &JUMPS)?;
            or_minus_one(across(&board)?.jumps(jumps as u64).cost()?)
        }
        Problem::Maze => {
            let [rows, cols] = input.numbers(["rows", "cols"])?;
            count_cells(across(&last_board(input, rows, cols, &MAZE)?)?)?
        }
        Problem::Tomatoes => {
            let [cols, rows] = input.numbers(["cols", "rows"])?;
            or_minus_one(ripening(&last_board(input, rows, cols, &TOMATOES)?)?)
        }
    };
    Ok(out.write_all(text.as_bytes())?)
}

fn last_board(
    input: &mut Input<impl Read>,
    rows: usize,
    cols: usize,
    legend: &Legend,
) -> Result<Board> {
    let board = input.board(rows, cols, legend)?;
    input.finish()?;
    Ok(board)
}

fn or_minus_one(count: Option<f64>) -> String {
    format!("{}\n", count.map_or(-1, |count| count as i64))
}

fn count_cells(query: RouteQuery) -> Result<String> {
    Ok(or_minus_one(query.cost()?.map(|steps| steps + 1.0)))
}

/// The route from the top left to the bottom right.
fn across(board: &Board) -> Result<RouteQuery<'_>> {
    let grid = &board.grid;
    let (start, goal): (Cell, Cell) = ((0, 0), (grid.rows() - 1, grid.cols() - 1));
    for (corner, line) in [(start, board.lines.0), (goal, board.lines.1)] {
        if !grid.is_open(corner) {
            bail!(
                "line {line}: the corner {corner:?} is a wall, but the problem promises that it is open; check which digit means a wall"
            );
        }
    }
    Ok(RouteQuery::new(grid, start, goal).threads(THREADS))
}

fn escape(board: &Board, legend: &Legend) -> Result<String> {
    let Some(start) = board.start else {
        bail!(
            "line {}: the map that begins here has no start; mark one cell with {}",
            board.lines.0,
            quote(legend.start.as_slice())
        );
    };
    let query = Escape::new(&board.grid, start)
        .fires(board.marks.iter().copied())
        .threads(THREADS);
    Ok(query
        .time()?
        .map_or("IMPOSSIBLE\n".into(), |time| format!("{}\n", time as i64)))
}

fn from_marks(board: &Board) -> Distance<'_> {
    Distance::new(&board.grid)
        .sources(board.marks.iter().copied())
        .threads(THREADS)
}

/// The largest distance from the marks, if they reach every open cell.
fn ripening(board: &Board) -> Result<Option<f64>> {
    let open = board.grid.open_count();
    if board.marks.is_empty() {
        return Ok((open == 0).then_some(0.0));
    }
    let field = from_marks(board).run()?;
    Ok(field.max().filter(|_| field.reached() == open))
}

fn write_field(board: &Board, out: &mut impl Write) -> Result<()> {
    if board.marks.is_empty() {
        bail!(
            "line {}: the map that begins here has no goal; mark a cell with 2",
            board.lines.0
        );
    }
    let field = from_marks(board).run()?;
    let Values::Int(steps) = field.values() else {
        unreachable!("a plain map with four moves gives integers");
    };
    let cols = board.grid.cols();
    let (mut decimals, mut line) = (Decimals::new(out), filled(cols, 0)?);
    for (steps, open) in steps.chunks(cols).zip(board.open.chunks(cols)) {
        for (shown, (&steps, &open)) in line.iter_mut().zip(steps.iter().zip(open)) {
            *shown = if steps == UNREACHED {
                -i32::from(open)
            } else {
                steps
            };
        }
        decimals.write_line(&line)?;
    }
    Ok(decimals.flush()?)
}
