//! Times a field on one thread: `ROWS COLS ROW COL MOVES`, with a byte for each cell on standard input.
//! It prints the best time in milliseconds, and the sum of the values.

use std::error::Error;
use std::io::Read;
use std::time::{Duration, Instant};

use gridwave::{Distance, Grid, Moves};

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Result<Vec<usize>, _> = std::env::args().skip(1).map(|n| n.parse()).collect();
    let [rows, cols, row, col, moves] = numbers?[..] else {
        return Err("give ROWS COLS ROW COL MOVES".into());
    };
    let mut mask = Vec::new();
    std::io::stdin().read_to_end(&mut mask)?;
    let grid = Grid::from_bytes(rows, cols, &mask)?;
    let moves = if moves == 8 {
        Moves::EIGHT
    } else {
        Moves::FOUR
    };
    let solve = || {
        Distance::new(&grid)
            .sources([(row, col)])
            .moves(moves)
            .threads(1)
            .run()
    };

    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(200) {
        let start = Instant::now();
        solve()?;
        best = best.min(start.elapsed());
    }
    let field = solve()?;
    let sum: f64 = (0..rows * cols)
        .filter_map(|at| field.get((at / cols, at % cols)))
        .sum();
    println!("{} {sum}", best.as_secs_f64() * 1e3);
    Ok(())
}
