//! The true distance at any angle: Dijkstra's search over the cells at the corners of walls, joined where the way is clear.

use gridwave::{Cell, Grid};

use super::DIAGONAL;
use crate::maps::Mask;

/// The distance from a source to each cell where a shortest way may bend.
pub struct TrueDistance<'a> {
    grid: &'a Grid,
    bends: Vec<(Cell, f64)>,
}

fn length(from: Cell, to: Cell) -> f64 {
    ((from.0.abs_diff(to.0).pow(2) + from.1.abs_diff(to.1).pow(2)) as f64).sqrt()
}

impl<'a> TrueDistance<'a> {
    pub fn new(map: &Mask, grid: &'a Grid, source: Cell) -> Self {
        let is_open = |cell, offset| map.step(cell, offset).is_some_and(|to| map.get(to));
        let is_corner = |&cell: &Cell| {
            let juts = |&(down, right): &(isize, isize)| {
                !is_open(cell, (down, right))
                    && is_open(cell, (down, 0))
                    && is_open(cell, (0, right))
            };
            map.get(cell) && DIAGONAL.iter().any(juts)
        };
        let corners = (0..map.cells.len())
            .map(|index| map.cell(index))
            .filter(is_corner);
        let mut waiting = Vec::from_iter(
            corners
                .map(|cell| (cell, f64::INFINITY))
                .chain([(source, 0.0)]),
        );
        let mut bends = Vec::new();
        while let Some(at) = (0..waiting.len())
            .min_by(|&a, &b| waiting[a].1.total_cmp(&waiting[b].1))
            .filter(|&at| waiting[at].1.is_finite())
        {
            let (from, value) = waiting.swap_remove(at);
            for (to, held) in &mut waiting {
                if value + length(from, *to) < *held && grid.is_clear(from, *to) {
                    *held = value + length(from, *to);
                }
            }
            bends.push((from, value));
        }
        Self { grid, bends }
    }

    pub fn to(&self, cell: Cell) -> f64 {
        self.bends
            .iter()
            .rev()
            .fold(f64::INFINITY, |best, &(bend, value)| {
                match value + length(bend, cell) {
                    through if through < best && self.grid.is_clear(bend, cell) => through,
                    _ => best,
                }
            })
    }
}
