//! Questions about a walker who must keep ahead of fire or water.

use gridwave::{Cell, Escape, Grid};

use super::page::{Page, counted};
use super::{Question, THREADS, spread};
use crate::board::{GOAL, WALL};
use crate::{Board, Result};

/// The map on which the fire or the water spreads. The den is a wall to it.
fn without_den(board: &Board) -> Result<Grid> {
    let mut grid = board.grid()?;
    if board.find(GOAL).is_some() {
        grid.set_open(board.goal(), false)?;
    }
    Ok(grid)
}

/// When the fire or the water reaches each cell.
fn arrival(board: &Board) -> Result<Vec<f64>> {
    let grid = without_den(board)?;
    let query = Escape::everyone(&grid).fires(board.sources());
    Ok(query.threads(THREADS).fire_times()?)
}

fn ask<T>(
    question: Question,
    board: &Board,
    run: impl FnOnce(Escape) -> gridwave::Result<T>,
) -> Result<T> {
    let grid = board.grid()?;
    let query = Escape::new(&grid, board.start()).threads(THREADS);
    Ok(match question {
        Question::Flood => run(query.exits([board.goal()]).arrival(&arrival(board)?)),
        _ => run(query.fires(board.sources())),
    }?)
}

pub fn time(question: Question, board: &Board) -> Result<Option<f64>> {
    ask(question, board, |query| query.time())
}

pub fn explain(question: Question, page: &mut Page) -> Result<()> {
    let board = page.board;
    let (hazard, symbol, end) = match question {
        Question::Flood => ("water", "*", "to the den"),
        _ => ("fire", "F", "off the map"),
    };
    let outcome = ask(question, board, |query| query.run())?;
    if let (Some(route), Some(time)) = (outcome.route(), outcome.time()) {
        let steps = counted(time as usize, "step");
        page.say(format_args!("The quickest safe way {end} takes {steps}."))?;
        page.draw_route(route, 0, symbol)?;
    } else if outcome.slack() == f64::NEG_INFINITY {
        page.say(format_args!("Walls block every way {end}."))?;
    } else if outcome.slack() == 0.0 {
        page.say(format_args!(
            "The best way {end} meets the {hazard} in a tie, and the {hazard} wins a tie."
        ))?;
    } else {
        page.say(format_args!("The {hazard} cuts off every way {end}."))?;
    }
    draw_times(page, hazard)
}

/// The hazard is as fast as the walker, so a detour never helps. Comparing the two plain distance
/// fields is therefore enough to explain the answer.
fn draw_times(page: &mut Page, hazard: &str) -> Result<()> {
    let board = page.board;
    let walker = spread::steps(board, &without_den(board)?, [board.start()])?;
    let arrival = arrival(board)?;
    let shown = |time: f64| match time {
        f64::INFINITY => "-".into(),
        _ => time.to_string(),
    };
    let label = |cell: Cell| {
        let index = board.index(cell);
        let (walker, hazard) = (walker.get(cell).unwrap_or(f64::INFINITY), arrival[index]);
        let is_late = walker.is_finite() && walker >= hazard;
        let mark = if is_late { "!" } else { "" };
        match board.cells[index] {
            WALL => None,
            GOAL => Some("den".into()),
            _ => Some(format!("{mark}{}/{}", shown(walker), shown(hazard))),
        }
    };
    let caption = format!(
        "When the walker/the {hazard} can first be in each cell, with ! for too late and - for never"
    );
    page.draw(&caption, &label)
}
