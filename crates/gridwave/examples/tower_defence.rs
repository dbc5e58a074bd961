//! A tower-defence loop without graphics: 2,000 units walk from a gate to the base, while the player
//! builds a tower in their way each frame.
//!
//! Run it with `cargo run --release --example tower_defence`.

use std::time::Instant;

use gridwave::{Cell, Distance, Field, Grid, Moves, Result, RouteQuery};

const ROWS: usize = 128;
const COLS: usize = 256;
const GATE: Cell = (ROWS / 2, 0);
const BASE: Cell = (ROWS / 2, COLS - 1);
const UNITS: usize = 2000;

struct Game {
    grid: Grid,
    /// The way to the base from everywhere, which all units share.
    flow: Field<'static>,
    units: Vec<Cell>,
    arrivals: usize,
}

fn flow_field(grid: &Grid) -> Result<Field<'static>> {
    Distance::new(grid)
        .sources([BASE])
        .moves(Moves::EIGHT)
        .run()
}

/// Whether a tower would cut the gate off. It is quick enough to ask wherever the cursor goes.
fn would_block(grid: &mut Grid, site: Cell) -> Result<bool> {
    if site == GATE || site == BASE {
        return Ok(true);
    }
    let was_open = grid.is_open(site);
    grid.set_open(site, false)?;
    // Diagonals that cut no corner join nothing new, so four moves give the same verdict.
    let way = RouteQuery::new(grid, GATE, BASE).cost();
    grid.set_open(site, was_open)?;
    Ok(way?.is_none())
}

impl Game {
    fn new() -> Result<Self> {
        let grid = Grid::open(ROWS, COLS)?;
        Ok(Self {
            flow: flow_field(&grid)?,
            grid,
            units: Vec::from_iter((0..UNITS).map(|unit| (unit * 37 % ROWS, unit * COLS / UNITS))),
            arrivals: 0,
        })
    }

    /// Builds a tower, unless it would block the way. Returns whether it did.
    fn build(&mut self, site: Cell) -> Result<bool> {
        if would_block(&mut self.grid, site)? {
            return Ok(false);
        }
        self.grid.set_open(site, false)?;
        self.flow = flow_field(&self.grid)?;
        for unit in self.units.iter_mut().filter(|unit| **unit == site) {
            *unit = self.grid.snap(site, f64::INFINITY)?.unwrap_or(GATE);
        }
        Ok(true)
    }

    /// Moves each unit one cell. One that has arrived, or is walled in, starts again at the gate.
    fn advance(&mut self) -> Result<()> {
        for unit in &mut self.units {
            self.arrivals += usize::from(*unit == BASE);
            *unit = self.flow.next_step(*unit)?.unwrap_or(GATE);
        }
        Ok(())
    }
}

/// The player tries to close seven columns, from the top and from the bottom in turn.
fn sites() -> impl Iterator<Item = Cell> {
    (1..8).flat_map(|wall| {
        let row = move |step| [step, ROWS - 1 - step][wall % 2];
        (0..ROWS).map(move |step| (row(step), wall * COLS / 8))
    })
}

fn main() -> Result<()> {
    let (mut game, began) = (Game::new()?, Instant::now());
    let (mut frames, mut towers) = (0, 0);
    for site in sites() {
        towers += u32::from(game.build(site)?);
        game.advance()?;
        frames += 1;
    }
    let way = game.flow.get(GATE).unwrap_or(f64::INFINITY);
    println!(
        "{towers} towers were built, and {} refused.",
        frames - towers
    );
    println!(
        "The way is now {way:.1} long, and {} units got through.",
        game.arrivals
    );
    eprintln!("A frame took {:.0?}.", began.elapsed() / frames);
    Ok(())
}
