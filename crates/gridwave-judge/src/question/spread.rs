//! Questions about the steps from the sources to every cell.

use std::io::Write;

use gridwave::{Cell, Distance, Field, Grid, UNREACHED, Values};

use super::THREADS;
use super::decimals::Decimals;
use super::page::{Page, counted};
use crate::board::{OPEN, SOURCE, WALL};
use crate::error::filled;
use crate::{Board, Result};

/// The steps from `sources`, on `grid` and with the board's moves.
pub fn steps(
    board: &Board,
    grid: &Grid,
    sources: impl IntoIterator<Item = Cell>,
) -> Result<Field<'static>> {
    let query = Distance::new(grid).moves(board.moves()).threads(THREADS);
    Ok(query.sources(sources).run()?)
}

/// The board must have a source.
pub fn field(board: &Board) -> Result<Field<'static>> {
    steps(board, &board.grid()?, board.sources())
}

/// The largest distance from the sources, if they reach every open cell.
pub fn days(board: &Board) -> Result<Option<f64>> {
    if board.find(SOURCE).is_none() {
        return Ok(board.find(OPEN).is_none().then_some(0.0));
    }
    let field = field(board)?;
    Ok(field.max().filter(|_| unreached(&field) == 0))
}

pub fn write_field(board: &Board, out: &mut dyn Write) -> Result<()> {
    let field = field(board)?;
    let Values::Int(steps) = field.values() else {
        unreachable!("a plain map with four moves gives integers");
    };
    let cols = board.cols();
    let (mut decimals, mut line) = (Decimals::new(out), filled(cols, 0)?);
    for (steps, cells) in steps.chunks(cols).zip(board.cells.chunks(cols)) {
        for (shown, (&steps, &kind)) in line.iter_mut().zip(steps.iter().zip(cells)) {
            *shown = match steps {
                UNREACHED => -i32::from(kind != WALL),
                _ => steps,
            };
        }
        decimals.write_line(&line)?;
    }
    Ok(decimals.flush()?)
}

/// The label of each cell that a field reaches.
pub fn labels(field: &Field) -> impl Fn(Cell) -> Option<String> {
    |cell| Some(field.get(cell)?.to_string())
}

fn unreached(field: &Field) -> usize {
    field.grid().open_count() - field.reached()
}

pub fn explain_field(page: &mut Page) -> Result<()> {
    let field = field(page.board)?;
    page.say(format_args!(
        "The map has {} (#), printed as 0, and {} with no route (.), printed as -1.",
        counted(page.board.count(WALL), "wall"),
        counted(unreached(&field), "open cell"),
    ))?;
    page.draw("The steps to the goal", &labels(&field))
}

pub fn explain_days(page: &mut Page) -> Result<()> {
    let board = page.board;
    match (board.find(SOURCE), board.find(OPEN)) {
        (_, None) => return page.say("No tomato is unripe, so it takes 0 days."),
        (None, _) => return page.say("No tomato is ripe, so none ever ripens."),
        _ => {}
    }
    let field = field(board)?;
    match (unreached(&field), field.max()) {
        (0, Some(day)) => page.say(format_args!("The last tomato ripens on day {day}.")),
        (left, _) => page.say(format_args!(
            "Empty cells cut {} off from every ripe tomato.",
            counted(left, "unripe one")
        )),
    }?;
    let caption = "The day when each ripens, with # for an empty cell and . for never";
    page.draw(caption, &labels(&field))
}
