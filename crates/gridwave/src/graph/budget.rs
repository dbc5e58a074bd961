//! The moves that spend a unit of budget.

use super::stencil::KNIGHT_JUMPS;
use super::{Bits, Graph, Move, MoveKind, Offset, Price, shifted};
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

    pub fn kind(self) -> MoveKind {
        match self {
            Self::Break { .. } => MoveKind::Break,
            Self::Jump => MoveKind::Jump,
        }
    }
}

impl Graph<'_> {
    /// The offsets of these moves. The reverse of each is among them too.
    #[inline(always)]
    pub fn budget_offsets(&self, spend: BudgetMove) -> &'static [Offset] {
        match spend {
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
    #[inline(always)]
    pub fn budget_targets(&self, spend: BudgetMove, tile: usize) -> Bits {
        match spend {
            BudgetMove::Break { .. } => self.terrain.breakable(tile),
            BudgetMove::Jump => self.terrain.walls[tile].map(|walls| !walls),
        }
    }

    #[inline(always)]
    fn budget_move(&self, spend: BudgetMove, from: Cell, to: Cell, offset: Offset) -> Move {
        let (kind, (price, extra)) = (spend.kind(), self.budget_price(spend, offset));
        Move {
            from,
            to,
            kind,
            price,
            extra,
        }
    }

    /// This is [`Graph::budget_targets`] for one cell, which may lie just off the map.
    #[inline(always)]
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
        self.budget_offsets(spend)
            .iter()
            .filter_map(move |&offset| {
                let to = shifted(from, offset);
                (self.is_budget_target(spend, to) && self.passes(from, offset))
                    .then(|| self.budget_move(spend, from, to, offset))
            })
    }

    /// The moves of this kind that end in a cell of the map. They may start just off it.
    pub fn budget_predecessors(&self, spend: BudgetMove, to: Cell) -> impl Iterator<Item = Move> {
        let is_target = self.is_budget_target(spend, to);
        let offsets = self.budget_offsets(spend).iter();
        offsets
            .filter(move |&&back| is_target && self.passes(to, back))
            .map(move |&back| self.budget_move(spend, shifted(to, back), to, back))
    }
}
