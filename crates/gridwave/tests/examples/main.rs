//! Examples with known answers, through the public API.

mod allocation;
mod any_angle;
mod beyond;
mod cancel;
mod cases;
mod edits;
mod errors;
mod extremes;
mod game;
mod layers;
mod matrix;
mod model;
mod plans;
mod rules;
mod sight;
mod state;
mod steering;

use gridwave::{Cell, Escape, Field, Grid, RouteQuery};

const INF: f64 = f64::INFINITY;

/// A plain map drawn with `/` between its rows. All but `#` is open, so letters can mark places.
fn plain(drawing: &str) -> Grid {
    let rows: Vec<&[u8]> = drawing.split('/').map(str::as_bytes).collect();
    Grid::from_fn(rows.len(), rows[0].len(), |(row, col)| {
        rows[row][col] != b'#'
    })
    .unwrap()
}

/// A cost map drawn as numbers, with `/` between its rows.
fn costs(drawing: &str) -> Grid {
    let words = drawing.split([' ', '/']);
    let costs: Vec<f64> = words.map(|word| word.parse().unwrap()).collect();
    let rows = drawing.split('/').count();
    Grid::from_costs(rows, costs.len() / rows, &costs).unwrap()
}

/// The cells of a drawing that hold `letter`.
fn marked(drawing: &str, letter: char) -> Vec<Cell> {
    let rows = drawing.split('/').enumerate();
    rows.flat_map(|(row, line)| line.match_indices(letter).map(move |(col, _)| (row, col)))
        .collect()
}

/// The escape in a drawing: from `S`, ahead of each `F`, to any `E` or else off the map.
fn escape<'a>(grid: &'a Grid, drawing: &str) -> Escape<'a> {
    let query = Escape::new(grid, marked(drawing, 'S')[0]).fires(marked(drawing, 'F'));
    match marked(drawing, 'E') {
        exits if exits.is_empty() => query,
        exits => query.exits(exits),
    }
}

fn corner_to_corner(grid: &Grid) -> RouteQuery<'_> {
    RouteQuery::new(grid, (0, 0), (grid.rows() - 1, grid.cols() - 1))
}

/// One corridor from the top left, to and fro along every other row.
fn serpentine(side: usize) -> Grid {
    let is_open = |(row, col): Cell| row % 2 == 0 || col == [side - 1, 0][row / 2 % 2];
    Grid::from_fn(side, side, is_open).unwrap()
}

/// A field's values in row order, +inf where it has none.
fn values(field: &Field) -> Vec<f64> {
    let cells = (0..field.rows()).flat_map(|row| (0..field.cols()).map(move |col| (row, col)));
    cells.map(|cell| field.get(cell).unwrap_or(INF)).collect()
}

#[track_caller]
fn assert_close(answer: f64, expected: f64) {
    let close = (answer - expected).abs() <= 1e-9 * expected.abs();
    assert!(close, "{answer} is not {expected}");
}
