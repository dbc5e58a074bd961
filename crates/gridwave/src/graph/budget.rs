//! The moves that spend a unit of budget.

use super::stencil::{KNIGHT_JUMPS, KNIGHT_WALKS};
use super::{Bits, Graph, Move, MoveKind, Offset, Offset3, Price, ones};
use crate::Cell;
use crate::number::Number;

/// How many walls a route may break, and how many jumps it may make.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub breaks: u64,
    pub jumps: u64,
    /// What a break costs on top of its move, in the solver's counts.
    pub break_cost: f64,
}

impl Budget {
    #[inline]
    pub fn counts(self) -> [u64; 2] {
        [self.breaks, self.jumps]
    }

    /// Both kinds of move, each with how many may be made.
    #[inline]
    pub fn moves(self) -> [(BudgetMove, u64); 2] {
        let extra = self.break_cost;
        [
            (BudgetMove::Break { extra }, self.breaks),
            (BudgetMove::Jump, self.jumps),
        ]
    }

    #[inline]
    pub fn is_mixed(self) -> bool {
        self.breaks > 0 && self.jumps > 0
    }

    /// The one of [`Budget::moves`] that a budget has, unless it is mixed.
    #[inline]
    pub fn only(self) -> (BudgetMove, u64) {
        debug_assert!(!self.is_mixed());
        self.moves()[usize::from(self.jumps > 0)]
    }
}

/// What one unit of budget buys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BudgetMove {
    /// A walking move into a wall that is not solid, for `extra` on top of its price.
    Break { extra: f64 },
    /// A knight's jump to an open cell, priced as one straight move.
    Jump,
}

impl BudgetMove {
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

    /// The same for those that have weights.
    #[inline(always)]
    pub fn weighted_budget_offsets(&self, spend: BudgetMove) -> &'static [Offset3] {
        match spend {
            BudgetMove::Jump if self.metric.is_weighted => KNIGHT_WALKS,
            _ => self.weighted_offsets(),
        }
    }

    /// The break or the jump between two cells of the map under a weighted metric, if it is legal but for what those two are.
    #[inline(always)]
    fn weighted_budget_move(
        &self,
        spend: BudgetMove,
        from: Cell,
        to: Cell,
        offset: Offset3,
    ) -> Option<Move> {
        let BudgetMove::Break { extra } = spend else {
            return self.weighted_jump(from, to, offset);
        };
        let mut step = self.weighted_move(from, to, offset)?;
        (step.kind, step.extra) = (MoveKind::Break, step.extra + extra);
        Some(step)
    }

    #[inline(never)]
    fn weighted_jump(&self, from: Cell, to: Cell, offset: Offset3) -> Option<Move> {
        let end = |part: Offset3| if part == offset { to } else { from };
        let (cost, height) = (
            |part| self.terrain.cost(end(part)),
            |part| self.height(end(part)),
        );
        let weight = self.budget_weight(BudgetMove::Jump, from.0, offset, cost, height);
        (weight < f64::INFINITY && self.permits(from, to))
            .then(|| Move::weighing(from, to, MoveKind::Jump, offset, weight))
    }

    /// What a break or a jump from a `row` of the map weighs, unless it is a break across the seam. `cost` and `height`
    /// are those at an offset from its start. A jump weighs what one move north or south would, if that led to where
    /// the jump lands.
    #[inline(always)]
    pub fn budget_weight<N: Number>(
        &self,
        spend: BudgetMove,
        row: usize,
        offset: Offset3,
        cost: impl Fn(Offset3) -> N,
        height: impl Fn(Offset3) -> N,
    ) -> N {
        let (walk, extra) = match spend {
            BudgetMove::Break { extra } => (offset, extra),
            BudgetMove::Jump => ([0, offset[1].signum(), 0], 0.0),
        };
        let run = match &self.terrain.degrees {
            Some(degrees) => degrees.lengths(row, walk)[0],
            None => self.metric.length(walk),
        };
        let place = |part: Offset3| if part == walk { offset } else { part };
        let weight = self.metric.weigh(
            walk,
            cost([0; 3]).filled(run),
            #[inline(always)]
            |part| cost(place(part)),
            #[inline(always)]
            |part| height(place(part)),
        );
        weight + extra
    }

    /// The price of a move without a weight, and what is added to it.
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
        let (price, extra) = self.budget_price(spend, offset);
        let step = Move::weighing(from, to, spend.kind(), [0, down, right], extra);
        Move { price, ..step }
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

    /// Calls `visit` with each move of this kind from a cell of the map.
    #[inline(always)]
    pub fn for_budget_successors(
        &self,
        spend: BudgetMove,
        from: Cell,
        mut visit: impl FnMut(Move),
    ) {
        let (layout, stencil) = (&self.terrain.layout, self.metric.stencil);
        let ways = match spend {
            _ if self.metric.is_weighted => 0,
            BudgetMove::Jump => u8::MAX,
            BudgetMove::Break { .. } => {
                let walls = self.terrain.walls_around(from);
                stencil.passing_moves(walls) & !stencil.open_moves(walls)
            }
        };
        for offset in ones(ways.into()).map(|way| self.budget_offsets(spend)[way]) {
            let to = layout.shifted(from, offset);
            if self.is_budget_target(spend, to) {
                visit(self.budget_move(spend, from, to, offset));
            }
        }
        for &offset in self.weighted_budget_offsets(spend) {
            if let Some(to) = layout.moved(from, offset)
                && self.is_budget_target(spend, to)
                && let Some(step) = self.weighted_budget_move(spend, from, to, offset)
            {
                visit(step);
            }
        }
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
            true => (
                self.budget_offsets(spend),
                self.weighted_budget_offsets(spend),
            ),
            false => (&[][..], &[][..]),
        };
        let plain = (plain.iter().filter(move |&&back| self.passes(to, back))).map(move |&back| {
            let from = self.terrain.layout.shifted(to, back);
            self.budget_move(spend, from, to, back.map(|way| -way))
        });
        plain.chain(weighted.iter().filter_map(move |&back| {
            let from = (self.terrain.layout.moved(to, back)).filter(|&from| wanted(from))?;
            self.weighted_budget_move(spend, from, to, back.map(|way| -way))
        }))
    }
}
