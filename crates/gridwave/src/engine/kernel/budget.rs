//! What one break or jump offers to each cell of a tile.

use fearless_simd::{f64x4, prelude::*, u64x4};

use super::window::{Padded, RIM, WIDTH, gather, walls_around};
use super::{Lane, Lines};
use crate::Cell;
use crate::graph::{BudgetMove, Graph, Offset3, SIDE, Stencil, is_diagonal};
use crate::number::Number;
use crate::simd::vectorized;

/// Not every CPU can shift each lane by its own amount.
const COLUMN_BITS: [u16; SIDE] = {
    let (mut bits, mut col) = ([0; SIDE], 0);
    while col < SIDE {
        bits[col] = 1 << col;
        col += 1;
    }
    bits
};

/// The values and the costs of a tile, with the rim of cells around it.
pub(crate) struct Window<T> {
    values: Padded<T>,
    costs: Padded<f64>,
}

impl<T: Lane> Window<T> {
    pub fn new() -> Self {
        Self {
            values: [[T::NEVER; WIDTH]; WIDTH],
            costs: [[1.0; WIDTH]; WIDTH],
        }
    }

    /// Whether this serves a graph. If not, a [`WeightedWindow`] does.
    pub fn serves(graph: &Graph) -> bool {
        let is_plain = !graph.has_tolls() && !graph.terrain.layout.wraps_at_all();
        !graph.metric.is_weighted
            || T::IS_INTEGER && matches!(graph.metric.stencil, Stencil::Hex(_)) && is_plain
    }

    /// The offers to a real tile that beat its values, with `NEVER` elsewhere.
    #[inline(always)]
    pub fn gains<'a>(
        &mut self,
        graph: &Graph,
        spend: BudgetMove,
        tile: usize,
        values_of: impl Fn(usize) -> &'a Lines<T>,
    ) -> Lines<T> {
        let mut best = [[T::NEVER; SIDE]; SIDE];
        let (targets, offsets) = (
            graph.budget_targets(spend, tile),
            match graph.metric.stencil {
                stencil @ Stencil::Hex(_) => stencil.offsets(),
                _ => graph.budget_offsets(spend),
            },
        );
        if targets == [0; SIDE] {
            return best;
        }
        let (layout, slanted) = (graph.terrain.layout, offsets.len() > 4);
        gather(&mut self.values, layout, tile, slanted, values_of);
        if let Some(costs) = graph.costs().filter(|_| !T::IS_INTEGER) {
            gather(&mut self.costs, layout, tile, slanted, |tile| {
                costs.cells.tile(tile)
            });
        }
        for &back in offsets {
            let [top, left] = back.map(|way| RIM.wrapping_add_signed(way.into()).min(2 * RIM));
            let (price, extra) = graph.budget_price(spend, back);
            let (extra, mut allowed) = (T::from_f64(extra), targets);
            if is_diagonal(back) {
                let passing = match graph.metric.stencil {
                    Stencil::Hex(hex) => std::array::from_fn(|row| !hex.lacking(back, row)),
                    _ => graph.passing(tile, back),
                };
                allowed = std::array::from_fn(|row| targets[row] & passing[row]);
            }
            for row in 0..SIDE {
                for col in 0..SIDE {
                    let value = self.values[top + row][left + col];
                    let left_cost = self.costs[top + row][left + col];
                    let offer = value.after(price, left_cost, self.costs[RIM + row][RIM + col]);
                    let offer = kept(allowed[row] & COLUMN_BITS[col] != 0, offer.plus(extra));
                    best[row][col] = offer.lesser(best[row][col]);
                }
            }
        }
        for (row, line) in best.iter_mut().enumerate() {
            for (col, offer) in line.iter_mut().enumerate() {
                *offer = kept(
                    offer.clearly_below(self.values[RIM + row][RIM + col]),
                    *offer,
                );
            }
        }
        best
    }
}

/// A tile of one layer, with its rim.
#[derive(Default)]
struct Layer {
    values: Padded<f64>,
    costs: Padded<f64>,
    heights: Padded<f64>,
    walls: [u32; WIDTH],
}

/// The same as a [`Window`] where each move has a weight of its own. It has the tile's own layer, and one beside that.
#[derive(Default)]
pub(crate) struct WeightedWindow([Layer; 2]);

impl WeightedWindow {
    /// The least offer to each cell of a real tile, but for tolls and for those from across a seam. Offers that would gain nothing
    /// may be left out.
    #[inline(never)]
    pub fn offers<'a, S: Simd, T: Lane>(
        &mut self,
        simd: S,
        graph: &Graph,
        (spend, tile): (BudgetMove, usize),
        values_of: &dyn Fn(usize) -> &'a Lines<T>,
    ) -> Lines<f64> {
        let (layout, mut best) = (graph.terrain.layout, [[f64::INFINITY; SIDE]; SIDE]);
        let layers = if graph.metric.stencil.joins_layers() {
            3
        } else {
            1
        };
        for deep in [0, -1, 1].into_iter().take(layers) {
            let Some(source) = layout.in_layer_beside(tile, deep) else {
                continue;
            };
            let (layer, mut values) = (
                &mut self.0[usize::from(deep != 0)],
                [[T::NEVER; WIDTH]; WIDTH],
            );
            gather(&mut values, layout, source, true, values_of);
            for (to, from) in layer
                .values
                .as_flattened_mut()
                .iter_mut()
                .zip(values.as_flattened())
            {
                *to = from.widened();
            }
            layer.read_ground(graph, source);
            self.lower(simd, graph, (spend, tile), deep, &mut best);
        }
        best
    }

    /// Lowers `best` to the offers from the layer that is `deep` from the tile's own.
    #[inline(never)]
    fn lower<S: Simd>(
        &self,
        simd: S,
        graph: &Graph,
        (spend, tile): (BudgetMove, usize),
        deep: i8,
        best: &mut Lines<f64>,
    ) {
        vectorized!(simd, {
            let (targets, top) = (
                graph.budget_targets(spend, tile),
                graph.terrain.layout.corner(tile).0,
            );
            let layer = |[deep, ..]: Offset3| &self.0[usize::from(deep != 0)];
            let offsets = graph.weighted_budget_offsets(spend).iter();
            for &back in offsets.filter(|back| back[0] == deep) {
                let place =
                    |part: Offset3| [part[0] + back[0], part[1] + back[1], part[2] + back[2]];
                for row in (0..SIDE).filter(|&row| targets[row] != 0) {
                    let mut lower = 0;
                    for col in (0..SIDE).step_by(4) {
                        let held = quad_at(simd, &self.0[0].values, (row, col), [0; 3]);
                        let values = quad_at(simd, &layer(back).values, (row, col), back);
                        lower |= (values.simd_lt(held).to_bitmask() as u16) << col;
                    }
                    let mut allowed = targets[row] & lower;
                    if allowed != 0 && spend != BudgetMove::Jump {
                        // The same walls bar a move and its reverse.
                        let walls = |at: Offset3| {
                            (layer(at).walls[shifted(row, at[1])] >> shifted(0, at[2])) as u16
                        };
                        allowed &= !graph.metric.stencil.barred(back, row, walls);
                    }
                    while allowed != 0 {
                        let col = allowed.trailing_zeros() as usize % SIDE / 4 * 4;
                        let weights = graph.budget_weight(
                            spend,
                            (top + row).wrapping_add_signed(back[1].into()),
                            back.map(|way| -way),
                            #[inline(always)]
                            |part| {
                                quad_at(simd, &layer(place(part)).costs, (row, col), place(part))
                            },
                            #[inline(always)]
                            |part| {
                                quad_at(simd, &layer(place(part)).heights, (row, col), place(part))
                            },
                        );
                        let offers = quad_at(simd, &layer(back).values, (row, col), back) + weights;
                        let is_barred = (u64x4::load_array(simd, [1, 2, 4, 8])
                            & u64::from(allowed >> col))
                        .simd_eq(0);
                        let least = f64x4::from_slice(simd, &best[row][col..col + 4]);
                        best[row][col..col + 4].copy_from_slice(
                            &is_barred.select(least, offers.at_most(least)).to_array(),
                        );
                        allowed &= !(0xF << col);
                    }
                }
            }
        })
    }
}

impl Layer {
    fn read_ground(&mut self, graph: &Graph, tile: usize) {
        let (terrain, layout) = (graph.terrain, graph.terrain.layout);
        let heights = terrain
            .heights
            .as_ref()
            .filter(|_| graph.metric.reads_heights());
        for (window, numbers) in [
            (&mut self.costs, graph.costs().map(|costs| &costs.cells)),
            (&mut self.heights, heights.map(|heights| &heights.cells)),
        ] {
            if let Some(numbers) = numbers {
                gather(window, layout, tile, true, |tile| numbers.tile(tile));
            }
        }
        self.walls = walls_around(terrain, tile).0;
    }
}

/// The row of a window that is `by` from a row of its tile, or likewise the column.
#[inline(always)]
fn shifted(line: usize, by: i8) -> usize {
    (RIM + line).wrapping_add_signed(by.into())
}

/// The four cells at an offset from a cell of the tile and the three after it.
#[inline(always)]
fn quad_at<S: Simd>(
    simd: S,
    window: &Padded<f64>,
    (row, col): Cell,
    [_, down, right]: Offset3,
) -> f64x4<S> {
    f64x4::from_slice(
        simd,
        &window[shifted(row, down)][shifted(col, right)..][..4],
    )
}

#[inline(always)]
fn kept<T: Lane>(keep: bool, value: T) -> T {
    if keep { value } else { T::NEVER }
}
