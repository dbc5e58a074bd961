//! The goals of a wave, in the order of the tiles.

use crate::graph::{Bits, Layout, SIDE, TileCell, ones};
use crate::memory::{reserve, zeroed};
use crate::sorting::sort;
use crate::workers::Workers;
use crate::{Cell, Result};

pub(super) struct Goals {
    /// Where the wave toward them begins.
    pub start: Cell,
    /// These are sorted.
    pub cells: Vec<TileCell>,
    /// The first and last layer, row within a layer, and column, that hold a goal.
    pub bounds: [[u32; 2]; 3],
}

impl Goals {
    pub fn new(layout: Layout, start: Cell, goals: &[Cell], workers: &Workers) -> Result<Self> {
        let (mut cells, mut bounds) = (Vec::new(), [[u32::MAX, 0]; 3]);
        reserve(&mut cells, goals.len())?;
        // Marking many goals on the map sorts them in linear time, and can be cancelled.
        let are_many = goals.len() > layout.tiles();
        let mut marks: Vec<Bits> = zeroed(if are_many { layout.tiles() } else { 0 })?;
        workers.for_all(goals, |&(row, col)| {
            let position = layout.position((row, col)).map(|at| at as u32);
            for ([low, high], place) in bounds.iter_mut().zip(position) {
                (*low, *high) = (place.min(*low), place.max(*high));
            }
            match marks.is_empty() {
                true => cells.push(layout.tile_cell((row, col))),
                false => layout.tile_cell((row, col)).set(&mut marks, true),
            }
            Ok(())
        })?;
        sort(&mut cells);
        workers.for_all(marks.as_flattened().iter().enumerate(), |(at, &bits)| {
            let (tile, row) = (at / SIDE, at % SIDE);
            cells.extend(ones(bits.into()).map(|col| TileCell { tile, row, col }));
            Ok(())
        })?;
        Ok(Self {
            start,
            cells,
            bounds,
        })
    }
}

/// The cells that cut the straight line between two into so many `parts`, with both ends.
pub(crate) fn cells_between([start, goal]: [Cell; 2], parts: usize) -> impl Iterator<Item = Cell> {
    (0..=parts).map(move |part| {
        let (part, parts) = (part as u64, parts as u64);
        let between =
            |from: usize, to: usize| (from as u64 * (parts - part) + to as u64 * part) / parts;
        (
            between(start.0, goal.0) as usize,
            between(start.1, goal.1) as usize,
        )
    })
}
