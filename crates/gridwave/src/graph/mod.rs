//! Which moves exist on a map, and what they cost. Nothing else in the crate decides either.

mod budget;
mod cheap;
mod costs;
mod layout;
mod lines;
mod metric;
mod moves;
mod pack;
mod stencil;
mod terrain;

pub(crate) use budget::BudgetMove;
pub(crate) use costs::{CostTile, Costs, check_cost};
pub(crate) use layout::{Bits, Layout, SIDE, TileCell, ones, open_count, shifted};
pub(crate) use lines::{BitLines, WallLines};
pub(crate) use metric::{Metric, Price};
pub use moves::{Corners, CostModel, Moves, Travel};
pub(crate) use stencil::{OFFSETS, Offset, Stencil};
pub(crate) use terrain::Terrain;

use crate::{Cell, Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MoveKind {
    Walk,
    Break,
    Jump,
}

/// One legal move, in the direction of the wave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub from: Cell,
    pub to: Cell,
    pub kind: MoveKind,
    price: Price,
    extra: f64,
}

impl Move {
    /// This is [`Graph::after`] for a caller who has both cells' costs from [`Graph::cost_tile`].
    #[inline(always)]
    pub fn after(&self, value: f64, cost_left: f64, cost_entered: f64) -> f64 {
        self.plus_extra(self.price.after(value, cost_left, cost_entered))
    }

    #[inline(always)]
    fn plus_extra(&self, value: f64) -> f64 {
        if self.kind == MoveKind::Break {
            value + self.extra
        } else {
            value
        }
    }
}

/// A map with its moves. A walk never enters a wall but may leave one, since a wall that a budget
/// has broken holds a value like any other cell.
#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    pub terrain: &'a Terrain,
    pub metric: Metric,
}

impl<'a> Graph<'a> {
    #[inline(always)]
    pub fn new(terrain: &'a Terrain, metric: Metric) -> Self {
        debug_assert!(!metric.priced || terrain.costs.is_some());
        Self { terrain, metric }
    }

    /// The cell costs, if they count. A fire ignores those of its map.
    #[inline(always)]
    pub fn costs(&self) -> Option<&'a Costs> {
        self.terrain.costs.as_ref().filter(|_| self.metric.priced)
    }

    /// What the cells of a tile cost, as far as moves are concerned.
    #[inline(always)]
    pub fn cost_tile(&self, tile: usize) -> &'a CostTile {
        static ONES: CostTile = [[1.0; SIDE]; SIDE];
        self.costs().map_or(&ONES, |costs| costs.tile(tile))
    }

    /// The value at the end of a move that starts with `value`.
    #[inline(always)]
    pub fn after(&self, value: f64, step: &Move) -> f64 {
        let Some(costs) = self.costs() else {
            return step.plus_extra(value + step.price.enter);
        };
        let cost = |cell| costs.get(self.terrain.layout.tile_cell(cell));
        step.after(value, cost(step.from), cost(step.to))
    }

    #[inline(always)]
    fn walk(&self, from: Cell, to: Cell, offset: Offset) -> Move {
        Move {
            from,
            to,
            kind: MoveKind::Walk,
            price: self.metric.price(offset),
            extra: 0.0,
        }
    }

    /// The walk from a cell of the map by one of the stencil's offsets, if it is legal.
    #[inline(always)]
    pub fn successor(&self, from: Cell, offset: Offset) -> Option<Move> {
        let to = shifted(from, offset);
        (!self.terrain.is_wall(to) && self.passes(from, offset))
            .then(|| self.walk(from, to, offset))
    }

    /// The walk that ends in a cell of the map, and starts at one of the stencil's offsets from it, if it is legal.
    #[inline(always)]
    pub fn predecessor(&self, to: Cell, back: Offset) -> Option<Move> {
        (!self.terrain.is_wall(to) && self.passes(to, back))
            .then(|| self.walk(shifted(to, back), to, back))
    }

    /// Calls `visit` with each walk from a cell of the map.
    #[inline(always)]
    pub fn for_successors(&self, from: Cell, mut visit: impl FnMut(Move)) {
        let ways = (self.metric.stencil).open_moves(self.terrain.walls_around(from));
        // A branch for each move lets the CPU run ahead, where a loop over the bits would wait for them.
        macro_rules! visit_each {
            ($($way:literal)*) => {$(
                if ways >> $way & 1 != 0 {
                    visit(self.walk(from, shifted(from, OFFSETS[$way]), OFFSETS[$way]));
                }
            )*};
        }
        visit_each!(0 1 2 3);
        if ways >> 4 != 0 {
            visit_each!(4 5 6 7);
        }
    }

    /// The walks that end in a cell of the map, in the order of [`OFFSETS`] as seen from that cell.
    /// They may start in a wall, or just off the map.
    #[inline(always)]
    pub fn predecessors(&self, to: Cell) -> impl Iterator<Item = Move> {
        let ways = match self.metric.stencil {
            _ if self.terrain.is_wall(to) => 0,
            Stencil::Four => 0b1111,
            stencil => stencil.passing_moves(self.terrain.walls_around(to)),
        };
        ones(ways.into()).map(
            #[inline(always)]
            move |way| self.walk(shifted(to, OFFSETS[way % 8]), to, OFFSETS[way % 8]),
        )
    }

    /// Whether the walls beside a move let it pass. Its two ends are not looked at.
    #[inline(always)]
    fn passes(&self, cell: Cell, offset @ [down, right]: Offset) -> bool {
        let wall = |offset| u16::from(self.terrain.is_wall(shifted(cell, offset)));
        !is_diagonal(offset)
            || (self.metric.stencil).stopped(wall([down, 0]), wall([0, right])) & 1 == 0
    }

    /// The cells of a real tile from which the walls beside a diagonal let it pass.
    #[inline(always)]
    pub fn passing(&self, tile: usize, offset @ [down, right]: Offset) -> Bits {
        debug_assert!(is_diagonal(offset));
        let sides = [[down, 0], [0, right]].map(|side| self.terrain.walls_beside(tile, side));
        std::array::from_fn(|row| !self.metric.stencil.stopped(sides[0][row], sides[1][row]))
    }

    /// The value in each of some adjacent cells, for a walker who starts with 0 in the first.
    pub fn along(&self, cells: impl Iterator<Item = Cell>) -> impl Iterator<Item = f64> {
        cells.scan(None, move |last: &mut Option<(Cell, f64)>, to| {
            let value = last.map_or(0.0, |(from, value)| {
                self.after(value, &self.walk(from, to, offset_between(from, to)))
            });
            *last = Some((to, value));
            Some(value)
        })
    }

    /// Refuses costs so large that a route's sum could become infinite, and so pass for a wall.
    pub fn check_sums(&self) -> Result<()> {
        let (terrain, layout) = (self.terrain, self.terrain.layout);
        let most = 1e300 / self.metric.diagonal.length().max(1.0) / layout.cells() as f64;
        if self.costs().is_none_or(|costs| costs.greatest <= most) {
            return Ok(());
        }
        let is_too_large = |&cell: &Cell| !terrain.is_wall(cell) && terrain.cost(cell) > most;
        let Some(cell) = layout.all_cells().find(is_too_large) else {
            return Ok(());
        };
        let message = format!(
            "cell {cell:?} costs {:e}, which is too large to add up; if it is a wall, make it one",
            terrain.cost(cell)
        );
        Err(Error::new(ErrorKind::Overflow, message).at(cell))
    }
}

#[inline(always)]
pub(crate) fn is_diagonal(offset: Offset) -> bool {
    offset.map(i8::abs) == [1, 1]
}

/// The offset from a cell to one that is a move away.
#[inline(always)]
pub(crate) fn offset_between(from: Cell, to: Cell) -> Offset {
    [
        to.0.wrapping_sub(from.0) as i8,
        to.1.wrapping_sub(from.1) as i8,
    ]
}
