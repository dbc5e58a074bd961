//! The question of the fewest turns between two cells.

use gridwave::{Grid, RouteQuery};

use super::page::{Page, counted, numbered};
use super::{THREADS, spread};
use crate::{Board, Result};

/// A turn costs more than all the steps of a route. So the best has the fewest turns, and is the shortest of those.
fn turn_cost(board: &Board) -> f64 {
    board.cell_count() as f64
}

fn query<'a>(board: &Board, grid: &'a Grid) -> RouteQuery<'a> {
    let query = RouteQuery::new(grid, board.start(), board.goal());
    query
        .moves(board.moves())
        .turn_cost(turn_cost(board))
        .threads(THREADS)
}

fn turns(board: &Board, cost: f64) -> f64 {
    (cost / turn_cost(board)).floor()
}

pub fn count(board: &Board) -> Result<Option<f64>> {
    let cost = query(board, &board.grid()?).cost()?;
    Ok(cost.map(|cost| turns(board, cost)))
}

pub fn explain(page: &mut Page) -> Result<()> {
    let (board, grid) = (page.board, page.board.grid()?);
    let end = |cell| {
        [board.start(), board.goal()]
            .contains(&cell)
            .then(|| "C".to_owned())
    };
    let Some(route) = query(board, &grid).run()? else {
        page.say("Walls part the two ends.")?;
        let field = spread::steps(board, &grid, [board.start()])?;
        let lit = |cell| end(cell).or(field.get(cell).map(|_| "+".into()));
        return page.draw("The cells that a beam from the first can reach, as +", &lit);
    };
    let mirrors = counted(turns(board, route.cost()) as usize, "mirror");
    page.say(format_args!("The best beam meets {mirrors}."))?;
    let (cells, steps) = (route.cells(), numbered(route.cells())?);
    page.draw("The beam, with / and \\ for the mirrors", &|cell| {
        end(cell).or_else(|| {
            let step = *steps.get(&cell)?;
            let (before, after) = (cells[step - 1], cells[step + 1]);
            let symbol = match (before.0.cmp(&after.0), before.1.cmp(&after.1)) {
                (down, _) if down.is_eq() => "-",
                (_, right) if right.is_eq() => "|",
                (down, right) if down == right => "\\",
                _ => "/",
            };
            Some(symbol.into())
        })
    })
}
