//! The question of the shortest walk that visits every source.

use gridwave::{Grid, RouteQuery};

use super::page::{Page, counted, numbered};
use super::{THREADS, spread};
use crate::board::SOURCE;
use crate::{Board, Result};

fn query<'a>(board: &Board, grid: &'a Grid) -> RouteQuery<'a> {
    let query = RouteQuery::anywhere(grid, board.start()).visit(board.sources());
    query.moves(board.moves()).threads(THREADS)
}

pub fn moves(board: &Board) -> Result<Option<f64>> {
    match board.find(SOURCE) {
        Some(_) => Ok(query(board, &board.grid()?).cost()?),
        None => Ok(Some(0.0)),
    }
}

pub fn explain(page: &mut Page) -> Result<()> {
    let (board, grid) = (page.board, page.board.grid()?);
    if board.find(SOURCE).is_none() {
        return page.say("No cell is dirty, so it takes 0 moves.");
    }
    let Some(route) = query(board, &grid).run()? else {
        let field = spread::steps(board, &grid, [board.start()])?;
        let cut_off = board.sources().filter(|&cell| field.get(cell).is_none());
        let cut_off = counted(cut_off.count(), "dirty cell");
        page.say(format_args!("Furniture cuts off {cut_off}."))?;
        let steps = spread::labels(&field);
        return page.draw(
            "The moves from the start, with * for dirt",
            &|cell| match board.kind(cell) {
                SOURCE => Some(format!("*{}", steps(cell).unwrap_or_default())),
                _ => steps(cell),
            },
        );
    };
    let moves = counted(route.cost() as usize, "move");
    page.say(format_args!("The best order takes {moves}."))?;
    let steps = numbered(route.cells())?;
    let caption = "The move on which the robot first enters each cell, with * for dirt";
    page.draw(caption, &|cell| {
        let mark = if board.kind(cell) == SOURCE { "*" } else { "" };
        Some(format!("{mark}{}", steps.get(&cell)?))
    })
}
