//! The least cost of crossing so many layers, rows and columns of a map that has no walls.

use crate::graph::{Graph, Stencil};
use crate::number::Number;

/// Overestimating by this factor settles ties in favour of the tile nearer the goal. It is above
/// rounding noise, and far below the tolerance of a result.
const LEAN: f64 = 1.0 + 1e-11;

#[derive(Clone, Copy)]
pub(super) struct OpenCost {
    /// The least that a straight move can cost.
    pub vertical: f64,
    pub horizontal: f64,
    /// What a diagonal saves over two straight moves.
    pub shortcut: f64,
    /// `None` unless there are voxels, moves at any angle, or links that are shortcuts.
    extras: Option<Extras>,
}

#[derive(Clone, Copy)]
struct Extras {
    /// `deep` is the least cost of a move to the next layer. `savings` is what is saved by combining it with a
    /// vertical move, and with a horizontal one. `overlap` corrects for a move along all three axes. `most` caps the
    /// cost.
    deep: f64,
    savings: [f64; 2],
    overlap: f64,
    most: f64,
    /// Whether the way is a straight line, and not made of straight moves and diagonals.
    is_direct: bool,
}

impl Extras {
    const NONE: Self = Self {
        deep: 0.0,
        savings: [0.0; 2],
        overlap: 0.0,
        most: f64::INFINITY,
        is_direct: false,
    };
}

impl OpenCost {
    #[inline]
    pub fn new(graph: &Graph, least_cost: f64) -> Self {
        let least = |offset| graph.least_price(offset, least_cost) * LEAN;
        let (vertical, horizontal) = (least([0, 1, 0]), least([0, 0, 1]));
        let shortcut = match graph.metric.stencil.has_diagonals() {
            true => vertical + horizontal - least([0, 1, 1]),
            false => 0.0,
        };
        let open = Self {
            vertical,
            horizontal,
            shortcut,
            extras: graph.metric.is_any_angle.then_some(Extras {
                is_direct: true,
                ..Extras::NONE
            }),
        };
        if graph.metric.is_weighted {
            open.for_weights(graph, least_cost)
        } else {
            open
        }
    }

    fn for_weights(mut self, graph: &Graph, least_cost: f64) -> Self {
        let (stencil, least) = (graph.metric.stencil, |offset| {
            graph.least_price(offset, least_cost) * LEAN
        });
        if graph.terrain.layout.wraps {
            // Any column may be close, by way of the seam.
            self.horizontal = 0.0;
        }
        self.shortcut = self.shortcut.clamp(0.0, self.vertical.min(self.horizontal));
        if stencil.joins_layers() {
            let mut extras = Extras {
                deep: least([1, 0, 0]),
                ..Extras::NONE
            };
            if stencil != Stencil::Six {
                extras.savings = [
                    extras.deep + self.vertical - least([1, 1, 0]),
                    extras.deep + self.horizontal - least([1, 0, 1]),
                ];
                self.extras = Some(extras);
                extras.overlap = least([1; 3]) - self.across(1.0, 1.0, 1.0);
            }
            self.extras = Some(extras);
            return self;
        }
        // A knight's move is shorter than a straight move plus a diagonal. In degrees, the least lengths come from
        // different rows. So the prices are scaled down until no single move is cheaper than its estimate.
        let share = stencil.walks().iter().fold(1.0, |share: f64, &offset| {
            let [_, down, right] = offset.map(|way| f64::from(way.abs()));
            share.min(least(offset) / self.across(0.0, down, right))
        });
        self.vertical *= share;
        self.horizontal *= share;
        self.shortcut *= share;
        self
    }

    /// Caps the cost at `most`.
    pub fn at_most(mut self, most: f64) -> Self {
        if most < f64::INFINITY {
            self.extras.get_or_insert(Extras::NONE).most = most;
        }
        self
    }

    /// Whether `vertical`, `horizontal` and `shortcut` are all that the cost depends on.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        self.extras.is_none()
    }

    #[inline(always)]
    pub fn across<N: Number>(&self, layers: f64, rows: N, cols: N) -> N {
        let diagonals = rows.at_most(cols);
        let walk = rows * self.vertical + cols * self.horizontal - diagonals * self.shortcut;
        let Some(extras) = self.extras else {
            return walk;
        };
        let (savings, most) = (extras.savings, walk.filled(extras.most));
        if extras.is_direct {
            let (down, across) = (rows * self.vertical, cols * self.horizontal);
            return (down * down + across * across).root().at_most(most);
        }
        let layers = walk.filled(layers);
        let saved = rows.at_most(layers) * savings[0] + cols.at_most(layers) * savings[1];
        (walk + layers * extras.deep - saved + diagonals.at_most(layers) * extras.overlap)
            .at_most(most)
    }
}
