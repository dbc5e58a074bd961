//! How much of the map a search for one goal has spanned.

use crate::graph::SIDE;

/// The box around the goal and the cells that a search has expanded.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    low: [u16; 2],
    high: [u16; 2],
}

impl Extent {
    pub fn of(goal: [u16; 2]) -> Self {
        let (low, high) = (goal, goal);
        Self { low, high }
    }

    #[inline(always)]
    pub fn include(&mut self, point: [u16; 2]) {
        for at in 0..2 {
            self.low[at] = self.low[at].min(point[at]);
            self.high[at] = self.high[at].max(point[at]);
        }
    }

    /// Scans reach past the box, so it counts a few tiles more each way.
    pub fn tiles(self) -> u64 {
        let side = |at: usize| u64::from(self.high[at] - self.low[at]) / SIDE as u64 + 4;
        side(0) * side(1)
    }
}
