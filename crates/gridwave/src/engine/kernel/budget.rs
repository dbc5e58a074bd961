//! What one break or jump offers to each cell of a tile.

use super::window::{Padded, RIM, WIDTH, gather};
use super::{Lane, Lines};
use crate::graph::{BudgetMove, Graph, SIDE, is_diagonal};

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
            graph.budget_offsets(spend),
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
                let passing = graph.passing(tile, back);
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

#[inline(always)]
fn kept<T: Lane>(keep: bool, value: T) -> T {
    if keep { value } else { T::NEVER }
}
