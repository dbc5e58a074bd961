//! The question of a way between walls that drop a row each second.

use gridwave::{Cell, Distance, Grid, Moves, RouteQuery, Schedule};

use super::THREADS;
use super::page::{Page, counted};
use crate::board::WALL;
use crate::{Board, Result};

/// The board without its walls, and the times at which they shut its cells.
struct Crossing {
    grid: Grid,
    schedule: Schedule,
    start: Cell,
    goal: Cell,
    moves: Moves,
}

fn has_wall(board: &Board, (row, col): Cell, second: usize) -> bool {
    (row.checked_sub(second)).is_some_and(|row| board.kind((row, col)) == WALL)
}

impl Crossing {
    fn of(board: &Board) -> Result<Self> {
        let ([_, rows, cols], mut schedule) = (board.size, Schedule::new());
        for second in 0..rows {
            let walls = board.all(WALL).map(|(row, col)| (row + second, col));
            // A step is made before the walls drop, so a wall also bars the step that ends a second later.
            let start = second as f64;
            schedule.block(walls.filter(|wall| wall.0 < rows), start, start + 2.0, None)?;
        }
        Ok(Self {
            grid: Grid::open(rows, cols)?,
            schedule,
            start: (rows - 1, 0),
            goal: (0, cols - 1),
            moves: Moves::EIGHT.diagonal(1.0),
        })
    }

    fn query(&self) -> RouteQuery<'_> {
        let query = RouteQuery::new(&self.grid, self.start, self.goal).moves(self.moves);
        query.schedule(&self.schedule).threads(THREADS)
    }
}

pub fn seconds(board: &Board) -> Result<Option<f64>> {
    Ok(Crossing::of(board)?.query().cost()?)
}

pub fn explain(page: &mut Page) -> Result<()> {
    let crossing = Crossing::of(page.board)?;
    if let Some(route) = crossing.query().run()? {
        let seconds = counted(route.cost() as usize, "second");
        page.say(format_args!("The quickest way takes {seconds}."))?;
        let times = route.times().expect("a route with a schedule has times");
        let place =
            |second: usize| route.cells()[times.partition_point(|&time| time <= second as f64) - 1];
        return draw_seconds(page, "the walker", &|cell, second| place(second) == cell);
    }
    page.say("Wherever the walker goes, a wall lands on it.")?;
    let query = Distance::new(&crossing.grid)
        .moves(crossing.moves)
        .threads(THREADS);
    let field = query
        .sources([crossing.start])
        .schedule(&crossing.schedule)
        .run()?;
    let is_new = |cell, second| field.get(cell) == Some(second as f64);
    draw_seconds(
        page,
        "each cell that the walker can first be in then",
        &is_new,
    )
}

/// Draws the board side by side for each second at which it may still have a wall.
fn draw_seconds(
    page: &mut Page,
    marked: &str,
    is_marked: &dyn Fn(Cell, usize) -> bool,
) -> Result<()> {
    let (board, [_, rows, cols]) = (page.board, page.board.size);
    if !page.has_maps {
        return Ok(());
    }
    writeln!(
        page.out,
        "\nThe board after each second, with @ for {marked}:"
    )?;
    let heads = String::from_iter((0..rows).map(|second| format!("  {second:<cols$}")));
    writeln!(page.out, "{}", heads.trim_end())?;
    for row in 0..rows {
        for second in 0..rows {
            let symbol = |col| match (row, col) {
                cell if has_wall(board, cell, second) => '#',
                cell if is_marked(cell, second) => '@',
                _ => '.',
            };
            write!(page.out, "  {}", String::from_iter((0..cols).map(symbol)))?;
        }
        writeln!(page.out)?;
    }
    Ok(())
}
