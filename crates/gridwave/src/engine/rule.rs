//! What a wave computes.

use super::aim::Aim;
use super::lane::Block;
use super::{Lane, Sheet};
use crate::grid::{Costs, Terrain};
use crate::layout::Spot;
use crate::metric::Metric;

#[derive(Clone, Copy)]
pub(crate) struct Rule<'a, T: Lane> {
    pub terrain: &'a Terrain,
    pub metric: Metric,
    /// The fire's time in each cell, and what it does to the values there.
    pub fire: Option<(&'a Sheet<T>, Gate)>,
    /// The goals, for a wave that need not cover the map.
    pub aim: Option<Aim<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Gate {
    /// Escape: a value counts only where it is below the fire's time minus `margin`.
    Before { margin: f64 },
    /// Slack, turned upside down: a value is at least `top` minus the fire's time.
    Floor { top: f64 },
}

impl Gate {
    #[inline(always)]
    pub fn apply(self, value: f64, fire: f64) -> f64 {
        match self {
            Self::Before { margin } if value < fire - margin => value,
            Self::Before { .. } => f64::INFINITY,
            Self::Floor { top } if value > top - fire => value,
            Self::Floor { top } => top - fire,
        }
    }
}

impl<'a, T: Lane> Rule<'a, T> {
    #[inline(always)]
    pub fn new(terrain: &'a Terrain, metric: Metric) -> Self {
        Self {
            terrain,
            metric,
            fire: None,
            aim: None,
        }
    }

    /// The cell costs, if they count. A fire ignores those of its map.
    #[inline(always)]
    pub(super) fn costs(&self) -> Option<&'a Costs> {
        self.terrain.costs.as_ref().filter(|_| self.metric.priced)
    }

    /// `None` if nothing in the tile burns.
    #[inline(always)]
    pub(super) fn fire_in(&self, tile: usize) -> Option<(&'a Block<T>, Gate)> {
        let (fire, gate) = self.fire?;
        Some((fire.block(tile)?, gate))
    }

    /// What is left of a value that arrives at `spot`.
    #[inline(always)]
    pub(super) fn gated(&self, spot: Spot, value: f64) -> f64 {
        match self.fire_in(spot.tile) {
            Some((fire, gate)) => gate.apply(value, fire[spot.row][spot.col].widened()),
            None => value,
        }
    }
}
