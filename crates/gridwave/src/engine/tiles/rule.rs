//! What a wave computes.

use super::{TileLane, TileValues};
use crate::Cell;
use crate::engine::heuristic::Heuristic;
use crate::engine::kernel::{Block, FireRule};
use crate::graph::{Graph, TileCell};

#[derive(Clone, Copy)]
pub(crate) struct Rule<'a, T: TileLane> {
    pub graph: Graph<'a>,
    /// The fire's time in each cell, and what it does to the values there.
    pub fire: Option<(&'a TileValues<T>, FireRule)>,
    /// The goals, for a wave that need not cover the map.
    pub heuristic: Option<Heuristic<'a>>,
}

impl<'a, T: TileLane> Rule<'a, T> {
    /// Lets the compiler drop the fire's branches from a kernel that never meets one.
    #[inline(always)]
    pub fn without_fire(&self) -> Self {
        Self {
            fire: None,
            ..*self
        }
    }

    #[inline(always)]
    pub fn new(graph: Graph<'a>) -> Self {
        Self {
            graph,
            fire: None,
            heuristic: None,
        }
    }

    pub fn with_fire(self, times: &'a TileValues<T>, rule: FireRule) -> Self {
        let fire = Some((times, rule));
        Self { fire, ..self }
    }

    pub fn toward(self, goals: Heuristic<'a>) -> Self {
        let heuristic = Some(goals);
        Self { heuristic, ..self }
    }

    /// `None` if nothing in the tile burns.
    #[inline(always)]
    pub(super) fn fire_in(&self, tile: usize) -> Option<(&'a Block<T>, FireRule)> {
        let (fire, rule) = self.fire?;
        Some((fire.block(tile)?, rule))
    }

    /// What the fire leaves of a value that arrives in a cell.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn past_fire(&self, at: TileCell, value: f64) -> f64 {
        match self.fire_in(at.tile) {
            Some((fire, rule)) => rule.apply(value, fire[at.row][at.col].widened()),
            None => value,
        }
    }

    /// A lower bound on the cost from a square of `side` cells to a goal. It is 0 without goals.
    #[inline(always)]
    pub fn cost_left(&self, corner: Cell, side: usize) -> f64 {
        (self.heuristic.as_ref()).map_or(0.0, |goals| goals.estimate(corner, side))
    }
}
