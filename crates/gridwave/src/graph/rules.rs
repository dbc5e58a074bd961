//! The cells that one query's walker may not enter, or may not leave. They take no time or memory of the map's size.

use std::sync::Arc;

use super::sparse::{Sparse, reserve_entries};
use super::{Bits, Layout, SIDE, TileCell, cells_in};
use crate::{Cell, Result};

/// A set of cells, by tile.
#[derive(Clone, Default)]
pub(crate) struct CellSet(Sparse<Bits>);

impl CellSet {
    pub fn insert(&mut self, at: TileCell) -> Result<()> {
        reserve_entries(&mut self.0, 1)?;
        self.0.entry(at.tile as u64).or_default()[at.row] |= 1 << at.col;
        Ok(())
    }

    #[inline(always)]
    fn in_tile(&self, tile: usize) -> Option<&Bits> {
        self.0.get(&(tile as u64))
    }

    #[inline]
    pub fn contains(&self, at: TileCell) -> bool {
        (self.in_tile(at.tile)).is_some_and(|bits| bits[at.row] >> at.col & 1 != 0)
    }

    /// The cells, in no order.
    pub fn cells(&self, layout: Layout) -> impl Iterator<Item = Cell> {
        self.0.iter().flat_map(move |(&tile, bits)| {
            let (top, left) = layout.corner(tile as usize);
            cells_in(*bits).map(move |(row, col)| (top + row, left + col))
        })
    }
}

/// `occupied` and `stop_at`, for walkers between some ends.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub occupied: Arc<CellSet>,
    pub stops: Arc<CellSet>,
    /// The starts and the goals that are among those cells. Without `starts`, a walker may start anywhere.
    pub starts: Option<CellSet>,
    pub goals: CellSet,
}

/// What the rules forbid the walker in some cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Forbidden<T> {
    pub enter: T,
    pub leave: T,
    /// A knight's move may not pass over these.
    pub pass: T,
}

impl Rules {
    pub fn applies_to(&self, at: TileCell) -> bool {
        self.occupied.contains(at) || self.stops.contains(at)
    }

    /// `None` if no rule applies in the tile.
    #[inline]
    pub(super) fn in_tile(&self, tile: usize) -> Option<Forbidden<Bits>> {
        const NONE: &Bits = &[0; SIDE];
        let (occupied, stops) = (self.occupied.in_tile(tile), self.stops.in_tile(tile));
        occupied.or(stops)?;
        let (occupied, stops) = (occupied.unwrap_or(NONE), stops.unwrap_or(NONE));
        let pass = std::array::from_fn(|row| occupied[row] | stops[row]);
        let without = |cells: &Bits, ends: &CellSet| {
            let ends = ends.in_tile(tile).unwrap_or(NONE);
            std::array::from_fn(|row| cells[row] & !ends[row])
        };
        let (enter, leave) = match &self.starts {
            Some(starts) => (without(occupied, &self.goals), without(&pass, starts)),
            // Whoever starts in a stop may leave it. So it is kept from being passed by not being entered.
            None => (without(&pass, &self.goals), *NONE),
        };
        Some(Forbidden { enter, leave, pass })
    }

    pub(super) fn in_cell(&self, at: TileCell) -> Forbidden<bool> {
        let bit = |bits: Bits| bits[at.row] >> at.col & 1 != 0;
        self.in_tile(at.tile)
            .map_or_else(Forbidden::default, |all| Forbidden {
                enter: bit(all.enter),
                leave: bit(all.leave),
                pass: bit(all.pass),
            })
    }
}
