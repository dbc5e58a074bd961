//! The key at which a wave may stop, which falls as it reaches goals.

use crate::engine::kernel::Lane;
use crate::graph::TileCell;

#[derive(Clone, Copy)]
pub(crate) struct Bound {
    /// Tiles with this key or more are not visited, so their values may stay too high.
    pub end: f64,
    /// The least key that was skipped because of `end`.
    pub least_pruned: f64,
    /// The best goal so far, with its value.
    pub best: Option<(f64, TileCell)>,
    /// Reaching a goal lowers `end` to its value, plus this share of that. With `None`, goals are ignored.
    pub leeway: Option<f64>,
}

impl Default for Bound {
    fn default() -> Self {
        Self {
            end: f64::INFINITY,
            least_pruned: f64::INFINITY,
            best: None,
            leeway: None,
        }
    }
}

impl Bound {
    /// An end from here up stands for no limit, where it must be a finite whole number.
    pub const FAR_END: f64 = 1e18;

    #[inline(always)]
    pub fn prunes(&mut self, key: f64) -> bool {
        if key >= self.end {
            self.least_pruned = self.least_pruned.lesser(key);
        }
        key >= self.end
    }

    pub fn reach_goal(&mut self, goal: TileCell, value: f64) {
        let Some(leeway) = self.leeway else { return };
        if !self.prunes(value) && self.best.is_none_or(|best| (value, goal) < best) {
            self.best = Some((value, goal));
            let end = value * (1.0 + leeway);
            self.end = if leeway > 0.0 { end.next_up() } else { end };
        }
    }
}
