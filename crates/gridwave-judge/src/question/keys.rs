//! The question of a way out through doors that need keys.

use gridwave::{Cell, Distance, Grid, RouteQuery};

use super::THREADS;
use super::page::{Page, counted, numbered};
use crate::board::{CellKind, DOORS, KEYS, SOURCE};
use crate::{Board, Result};

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// Gives a query the keys and the doors of a board.
macro_rules! with_locks {
    ($query:expr, $board:expr) => {
        (NAMES.iter().zip(KEYS.zip(DOORS))).fold($query, |query, (name, (key, door))| {
            query
                .key(name, $board.all(key))
                .door(name, $board.all(door))
        })
    };
}

fn query<'a>(board: &Board, grid: &'a Grid) -> RouteQuery<'a> {
    let query = RouteQuery::to_any(grid, board.start(), board.sources());
    with_locks!(query.moves(board.moves()).threads(THREADS), board)
}

pub fn moves(board: &Board) -> Result<Option<f64>> {
    Ok(query(board, &board.grid()?).cost()?)
}

/// A cell's step, if it has one, after the symbol of its key, door or exit.
fn label(kind: CellKind, step: Option<usize>) -> Option<String> {
    let name = |first: CellKind| NAMES[usize::from(kind - first)];
    let symbol = match kind {
        SOURCE => ">".into(),
        _ if KEYS.contains(&kind) => name(KEYS.start).into(),
        _ if DOORS.contains(&kind) => name(DOORS.start).to_uppercase(),
        _ => String::new(),
    };
    Some(symbol + &step.map_or(String::new(), |step| step.to_string()))
        .filter(|text| !text.is_empty())
}

pub fn explain(page: &mut Page) -> Result<()> {
    let (board, grid) = (page.board, page.board.grid()?);
    let Some(route) = query(board, &grid).run()? else {
        page.say("No route reaches an exit, with all the keys that can be had.")?;
        let query = Distance::new(&grid).moves(board.moves()).threads(THREADS);
        let field = with_locks!(
            query
                .sources([board.start()])
                .travel(gridwave::Travel::From),
            board
        )
        .run()?;
        let step = |cell: Cell| field.get(cell).map(|moves| moves as usize);
        let caption = "The fewest moves to each cell, with > for an exit";
        return page.draw(caption, &|cell| label(board.kind(cell), step(cell)));
    };
    let (cells, last) = (route.cells(), route.cells().len() - 1);
    let taken = route.keys().iter().zip(route.key_steps());
    let taken = Vec::from_iter(taken.map(|(name, step)| format!("{name} at move {step}")));
    let taken = match taken.is_empty() {
        true => "no key".into(),
        false => taken.join(", "),
    };
    page.say(format_args!(
        "The shortest route has {}, and takes {taken}.",
        counted(last, "move")
    ))?;
    // A route may come back through a cell with another key, so each stretch has a map.
    let mut first = 0;
    for &end in route.key_steps().iter().chain([&last]) {
        let steps = numbered(&cells[first..=end])?;
        let step = |cell: Cell| steps.get(&cell).map(|step| first + step);
        let caption = format!("Moves {first} to {end}, with > for an exit");
        page.draw(&caption, &|cell| label(board.kind(cell), step(cell)))?;
        first = end;
    }
    Ok(())
}
