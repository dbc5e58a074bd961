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
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    /// The way is made of straight moves and diagonals.
    Squares,
    /// It is one straight line.
    Direct,
    /// It is made of two moves with neighbouring directions. Each such pair has a price for a row and one for a column,
    /// and the right pair gives the most.
    Pairs([[f64; 2]; 4]),
    /// `deep` is the least cost of a move to the next layer. `savings` is what is saved by combining it with a
    /// vertical move, and with a horizontal one. `overlap` corrects for a move along all three axes.
    Voxels {
        deep: f64,
        savings: [f64; 2],
        overlap: f64,
    },
}

/// The moves of sixteen that lead down and right, in the order of their directions.
const QUADRANT: [[i8; 2]; 5] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1]];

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
            shape: match graph.metric.is_any_angle {
                true => Shape::Direct,
                false => Shape::Squares,
            },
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
        // Any row or column may be close by way of a seam, unless the guide allows for that.
        let (layout, ignores_seams) = (graph.terrain.layout, !heads_across_seams(graph));
        self.vertical *= f64::from(!(ignores_seams && layout.wraps_rows));
        self.horizontal *= f64::from(!(ignores_seams && layout.wraps));
        self.shortcut = self.shortcut.clamp(0.0, self.vertical.min(self.horizontal));
        if stencil.joins_layers() {
            let (deep, mut savings, mut overlap) = (least([1, 0, 0]), [0.0; 2], 0.0);
            if stencil != Stencil::Six {
                savings = [
                    deep + self.vertical - least([1, 1, 0]),
                    deep + self.horizontal - least([1, 0, 1]),
                ];
                overlap =
                    least([1; 3]) - (self.on_squares(1.0, 1.0) + deep - savings[0] - savings[1]);
            }
            self.shape = Shape::Voxels {
                deep,
                savings,
                overlap,
            };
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
        match stencil {
            _ if ignores_seams && layout.wraps_at_all() => {}
            Stencil::Sixteen(_) => {
                self.shape = Shape::Pairs(knights_pairs(
                    QUADRANT.map(|[down, right]| least([0, down, right])),
                ));
            }
            Stencil::Hex(hex) => {
                let step = self.vertical;
                let [one, other] = match hex.shifts_rows() {
                    true => [[step, 0.0], [0.5 * step, step]],
                    false => [[0.0, step], [step, 0.5 * step]],
                };
                self.shape = Shape::Pairs([one, other, one, other]);
            }
            _ => {}
        }
        self
    }

    /// Whether [`OpenCost::on_squares`] is all that there is to the cost.
    pub fn is_on_squares(&self) -> bool {
        matches!(self.shape, Shape::Squares)
    }

    /// The cost within a layer by straight moves and diagonals, priced so that no other move is cheaper.
    #[inline(always)]
    pub fn on_squares<N: Number>(&self, rows: N, cols: N) -> N {
        rows * self.vertical + cols * self.horizontal - rows.at_most(cols) * self.shortcut
    }

    /// Between hexagons, the rows or the columns include the half cell by which every second line is shifted.
    #[inline(always)]
    pub fn across<N: Number>(&self, layers: f64, rows: N, cols: N) -> N {
        match self.shape {
            Shape::Squares => self.on_squares(rows, cols),
            Shape::Direct => {
                let (down, across) = (rows * self.vertical, cols * self.horizontal);
                (down * down + across * across).root()
            }
            Shape::Pairs([a, b, c, d]) => {
                let one = (rows * a[0] + cols * a[1]).at_least(rows * b[0] + cols * b[1]);
                one.at_least((rows * c[0] + cols * c[1]).at_least(rows * d[0] + cols * d[1]))
            }
            Shape::Voxels {
                deep,
                savings,
                overlap,
            } => {
                let layers = rows.filled(layers);
                let saved = rows.at_most(layers) * savings[0] + cols.at_most(layers) * savings[1];
                self.on_squares(rows, cols) + layers * deep - saved
                    + rows.at_most(cols).at_most(layers) * overlap
            }
        }
    }
}

/// Whether the guide also heads for the goals' images beyond the seams. The estimates through links don't know of those.
pub(super) fn heads_across_seams(graph: &Graph) -> bool {
    let terrain = graph.terrain;
    terrain.layout.wraps_at_all() && terrain.degrees.is_none() && terrain.links.is_empty()
}

/// The prices for a row and a column that fit each two neighbours in [`QUADRANT`], given the least price of each move.
fn knights_pairs(prices: [f64; 5]) -> [[f64; 2]; 4] {
    let moves = QUADRANT.map(|offset| offset.map(f64::from));
    std::array::from_fn(|at| {
        // The determinant of two neighbours is 1.
        let (one, next) = (moves[at], moves[at + 1]);
        let row = (prices[at] * next[1] - prices[at + 1] * one[1]).max(0.0);
        let col = (prices[at + 1] * one[0] - prices[at] * next[0]).max(0.0);
        // In degrees a third move may be cheaper than these prices make it.
        let shares = (moves.iter().zip(prices))
            .map(|([down, right], price)| price / (row * down + col * right));
        let share = shares.fold(1.0, f64::min);
        [row * share, col * share]
    })
}
