//! The moves that spend a unit of budget.

use super::stencil::KNIGHT_JUMPS;
use super::{Bits, Graph, Move, MoveKind, Offset, Price};
use crate::Cell;

/// What one unit of budget buys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BudgetMove {
    /// A walking move into a wall that is not solid, for `extra` on top of its price.
    Break { extra: f64 },
    /// A knight's jump to an open cell, priced as one straight move.
    Jump,
}

impl BudgetMove {
    pub const FREE_BREAK: Self = Self::Break { extra: 0.0 };

    /// The break that makes a weighted walk into a wall. No weighted metric has jumps.
    fn applied_to(self, walk: Move) -> Move {
        let Self::Break { extra } = self else {
            unreachable!("queries refuse jumps among weighted moves")
        };
        Move {
            kind: MoveKind::Break,
            extra: walk.extra + extra,
            ..walk
        }
    }

    pub fn kind(self) -> MoveKind {
        match self {
            Self::Break { .. } => MoveKind::Break,
            Self::Jump => MoveKind::Jump,
        }
    }
}

impl Graph<'_> {
    /// The offsets of these moves, unless they have weights. The reverse of each is among them too.
    #[inline(always)]
    pub fn budget_offsets(&self, spend: BudgetMove) -> &'static [Offset] {
        match spend {
            _ if self.metric.is_weighted => &[],
            BudgetMove::Break { .. } => self.metric.stencil.offsets(),
            BudgetMove::Jump => &KNIGHT_JUMPS,
        }
    }

    /// The price of such a move, and what is added to it.
    #[inline(always)]
    pub fn budget_price(&self, spend: BudgetMove, offset: Offset) -> (Price, f64) {
        match spend {
            BudgetMove::Break { extra } => (self.metric.price(offset), extra),
            BudgetMove::Jump => (self.metric.vertical, 0.0),
        }
    }

    /// The cells of a real tile in which such moves may end.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn budget_targets(&self, spend: BudgetMove, tile: usize) -> Bits {
        match spend {
            BudgetMove::Break { .. } => self.terrain.breakable(tile),
            BudgetMove::Jump => self.terrain.walls[tile].map(|walls| !walls),
        }
    }

    #[inline(always)]
    fn budget_move(
        &self,
        spend: BudgetMove,
        from: Cell,
        to: Cell,
        offset @ [down, right]: Offset,
    ) -> Move {
        let (kind, (price, extra)) = (spend.kind(), self.budget_price(spend, offset));
        Move {
            from,
            to,
            kind,
            offset: [0, down, right],
            price,
            extra,
        }
    }

    /// This is [`Graph::budget_targets`] for one cell, which may lie just off the map.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn is_budget_target(&self, spend: BudgetMove, cell: Cell) -> bool {
        let terrain = self.terrain;
        match spend {
            BudgetMove::Jump => !terrain.is_wall(cell),
            _ => terrain.is_wall(cell) && terrain.layout.contains(cell) && !terrain.is_solid(cell),
        }
    }

    /// The moves of this kind from a cell of the map.
    #[inline(always)]
    pub fn budget_successors(&self, spend: BudgetMove, from: Cell) -> impl Iterator<Item = Move> {
        let layout = &self.terrain.layout;
        let plain = self
            .budget_offsets(spend)
            .iter()
            .filter_map(move |&offset| {
                let to = layout.shifted(from, offset);
                (self.is_budget_target(spend, to) && self.passes(from, offset))
                    .then(|| self.budget_move(spend, from, to, offset))
            });
        plain.chain(self.weighted_offsets().iter().filter_map(move |&offset| {
            let to = layout
                .moved(from, offset)
                .filter(|&to| self.is_budget_target(spend, to))?;
            Some(spend.applied_to(self.weighted_move(from, to, offset)?))
        }))
    }

    /// The moves of this kind that end in a cell of the map. They may start just off it, and those
    /// that don't start in a cell that is `wanted` may be left out.
    pub fn budget_predecessors(
        &self,
        spend: BudgetMove,
        to: Cell,
        wanted: impl Fn(Cell) -> bool,
    ) -> impl Iterator<Item = Move> {
        let (plain, weighted) = match self.is_budget_target(spend, to) {
            true => (self.budget_offsets(spend), self.weighted_offsets()),
            false => (&[][..], &[][..]),
        };
        let plain = (plain.iter().filter(move |&&back| self.passes(to, back))).map(move |&back| {
            let from = self.terrain.layout.shifted(to, back);
            self.budget_move(spend, from, to, back.map(|way| -way))
        });
        let weighted = self.weighted_moves_into(to, weighted, wanted);
        plain.chain(weighted.map(move |walk| spend.applied_to(walk)))
    }
}
