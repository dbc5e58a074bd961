//! Questions about one route, from the start to the goal.

use gridwave::{CostModel, Grid, Route, RouteQuery};

use super::page::{Page, counted};
use super::{Question, THREADS, spread};
use crate::board::WALL;
use crate::{Board, Result};

fn query<'a>(question: Question, board: &Board, grid: &'a Grid, budget: u64) -> RouteQuery<'a> {
    let query = RouteQuery::new(grid, board.start(), board.goal());
    let query = query.moves(board.moves()).threads(THREADS);
    match question {
        Question::Breaks => query.breaks(budget),
        Question::Jumps => query.jumps(budget),
        _ => query,
    }
}

/// Some problems count a route's cells, so that its start is 1. The others count its moves.
fn first_number(question: Question) -> usize {
    matches!(question, Question::Maze | Question::Breaks).into()
}

pub fn length(question: Question, board: &Board) -> Result<Option<f64>> {
    let moves = query(question, board, &board.grid()?, board.budget as u64).cost()?;
    Ok(moves.map(|moves| moves + first_number(question) as f64))
}

/// The cost of a route on which entering a wall costs 1, and all else is free.
pub fn fewest_breaks(board: &Board) -> Result<f64> {
    let grid = Grid::from_cost_rows(board.size[1], board.cols(), |row, costs| {
        for (cost, &kind) in costs.iter_mut().zip(&board.cells[board.index((row, 0))..]) {
            *cost = f64::from(kind == WALL);
        }
    })?;
    let query = query(Question::FewestBreaks, board, &grid, 0).cost_model(CostModel::Enter);
    Ok(query.cost()?.expect("a map without walls has a route"))
}

fn spent(question: Question, route: &Route) -> String {
    match question {
        Question::Breaks => format!(", and breaks {}", counted(route.broken().len(), "wall")),
        Question::Jumps => format!(", with {}", counted(route.jumps(), "jump")),
        _ => String::new(),
    }
}

pub fn explain(question: Question, page: &mut Page) -> Result<()> {
    let (board, first) = (page.board, first_number(question));
    let grid = board.grid()?;
    let Some(route) = query(question, board, &grid, board.budget as u64).run()? else {
        return explain_no_route(question, &grid, page);
    };
    let unit = if first == 1 { "cell" } else { "move" };
    let length = counted(route.cost() as usize + first, unit);
    let spent = spent(question, &route);
    page.say(format_args!("The shortest route has {length}{spent}."))?;
    page.draw_route(&route, first, "")
}

/// Shows the route that a larger budget would allow, or else where walking ends.
fn explain_no_route(question: Question, grid: &Grid, page: &mut Page) -> Result<()> {
    let board = page.board;
    let needed = match question {
        Question::Breaks => Some((fewest_breaks(board)? as u64, "break")),
        Question::Jumps => {
            let tradeoff = query(question, board, grid, u64::MAX).tradeoff()?;
            tradeoff.first().map(|&(jumps, _)| (jumps, "jump"))
        }
        _ => None,
    };
    if let Some((needed, noun)) = needed
        && let Some(route) = query(question, board, grid, needed).run()?
    {
        let (needed, budget) = (counted(needed as usize, noun), board.budget);
        page.say(format_args!(
            "Every route needs at least {needed}, as this one does, and the limit is {budget}."
        ))?;
        return page.draw_route(&route, first_number(question), "");
    }
    let however = match question {
        Question::Jumps => ", with any number of jumps",
        _ => "",
    };
    page.say(format_args!("No route reaches the goal{however}."))?;
    let field = spread::steps(board, grid, [board.start()])?;
    let (steps, goal) = (spread::labels(&field), board.goal());
    let caption = "The steps on foot from the start, with G for the goal";
    page.draw(caption, &|cell| {
        steps(cell).or((cell == goal).then(|| "G".into()))
    })
}

pub fn explain_fewest_breaks(page: &mut Page) -> Result<()> {
    let (board, fewest) = (page.board, fewest_breaks(page.board)?);
    let walls = counted(fewest as usize, "wall");
    page.say(format_args!("The best route breaks {walls}."))?;
    let route = query(Question::Breaks, board, &board.grid()?, fewest as u64).run()?;
    route.map_or(Ok(()), |route| page.draw_route(&route, 0, ""))
}
