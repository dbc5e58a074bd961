//! What fences and a query's rules add to a move: its *toll*. That is 0, a price, or +∞ if they forbid the move.

use super::fences::way_of;
use super::stencil::passed_over;
use super::{Corners, Graph, Offset, Offset3, Stencil, TileCell};
use crate::Cell;
use crate::number::Number;

/// A toll for one move or for many. A bit stands for +∞.
pub(crate) trait Toll {
    fn plus(self, other: Self) -> Self;
    fn dearer(self, other: Self) -> Self;
    fn cheaper(self, other: Self) -> Self;
}

impl<N: Number> Toll for N {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn dearer(self, other: Self) -> Self {
        self.at_least(other)
    }

    #[inline(always)]
    fn cheaper(self, other: Self) -> Self {
        self.at_most(other)
    }
}

/// The sides of cells that a walk within a layer crosses. Every solver charges for fences through this.
#[derive(Clone, Copy)]
pub(crate) struct Crossings {
    /// Each as the cell that is left, by its offset from the walk's start, and the way out of it.
    pub sides: [(Offset, usize); 4],
    shape: Shape,
}

#[derive(Clone, Copy)]
enum Shape {
    One,
    /// A knight's move crosses three sides in a row.
    Three,
    /// A diagonal has two ways round its corner, and each crosses two sides.
    Round(Corners),
}

impl Crossings {
    #[inline(always)]
    pub fn of(stencil: Stencil, end @ [down, right]: Offset) -> Self {
        let (start, below, beside) = ([0, 0], [down, 0], [0, right]);
        let side = |from: Offset, to: Offset| (from, way_of([to[0] - from[0], to[1] - from[1]]));
        let (shape, sides) = match (passed_over([0, down, right]), stencil) {
            (Some([[_, one @ ..], [_, other @ ..]]), _) => {
                let last = side(other, end);
                (
                    Shape::Three,
                    [side(start, one), side(one, other), last, last],
                )
            }
            (_, Stencil::Eight(rule) | Stencil::Sixteen(rule)) if down != 0 && right != 0 => {
                let sides = [
                    side(start, below),
                    side(below, end),
                    side(start, beside),
                    side(beside, end),
                ];
                (Shape::Round(rule), sides)
            }
            _ => (Shape::One, [side(start, end); 4]),
        };
        Self { sides, shape }
    }

    /// What the fences charge for the walk. `fence` gives the toll of one of the `sides` by its number, and `wall` forbids
    /// the cell that is left there if it is a wall.
    #[inline(always)]
    pub fn charge<T: Toll>(&self, fence: impl Fn(usize) -> T, wall: impl Fn(usize) -> T) -> T {
        let rule = match self.shape {
            Shape::One => return fence(0),
            // In this order, the sum rounds alike for a move and its reverse.
            Shape::Three => return fence(0).plus(fence(2)).plus(fence(1)),
            Shape::Round(rule) => rule,
        };
        let (one, other) = (fence(0).plus(fence(1)), fence(2).plus(fence(3)));
        match rule {
            Corners::Never => one.dearer(other),
            // A way round through a wall would let walkers out wherever a fence meets one.
            Corners::One => one.plus(wall(1)).cheaper(other.plus(wall(3))),
            Corners::Always => one.cheaper(other),
        }
    }
}

impl Graph<'_> {
    /// Whether a move may have a toll.
    #[inline(always)]
    pub fn has_tolls(&self) -> bool {
        self.rules.is_some() || !self.terrain.fences.is_empty()
    }

    /// Whether a move from a real tile or its rim may have one.
    #[inline(always)]
    pub fn has_tolls_near(&self, tile: usize) -> bool {
        self.terrain.fences.are_near(tile) || self.rules.is_some_and(|rules| rules.are_near(tile))
    }

    /// Whether the rules let the wave go from one cell to another, by any kind of move.
    #[inline]
    pub(super) fn permits(&self, from: Cell, to: Cell) -> bool {
        let (Some(rules), layout) = (self.rules, &self.terrain.layout) else {
            return true;
        };
        let (left, entered) = if self.metric.is_backward {
            (to, from)
        } else {
            (from, to)
        };
        !rules.in_cell(layout.tile_cell(left)).leave
            && !rules.in_cell(layout.tile_cell(entered)).enter
    }

    /// The toll of a walk between two cells of the map.
    #[inline(never)]
    pub fn toll(&self, from: Cell, offset: Offset3) -> f64 {
        self.toll_among(from, offset, |_| false)
    }

    /// The same, if some open cells beside the walk stand as walls do.
    #[inline(always)]
    pub fn toll_among(
        &self,
        from: Cell,
        offset @ [deep, down, right]: Offset3,
        stands: impl Fn(TileCell) -> bool,
    ) -> f64 {
        let (terrain, layout) = (self.terrain, &self.terrain.layout);
        let near = |part| {
            layout
                .moved(from, part)
                .expect("a move passes cells of the map")
        };
        if let Some(rules) = self.rules {
            let is_barred = |part| rules.in_cell(layout.tile_cell(near(part))).pass;
            let passes = passed_over(offset).is_none_or(|cells| !cells.into_iter().any(is_barred));
            if !(passes && self.permits(from, near(offset))) {
                return f64::INFINITY;
            }
        }
        if terrain.fences.is_empty() || deep != 0 {
            return 0.0;
        }
        let crossings = Crossings::of(self.metric.stencil, [down, right]);
        let left = |side: usize| {
            let [down, right] = crossings.sides[side].0;
            layout.tile_cell(if side == 0 {
                from
            } else {
                near([0, down, right])
            })
        };
        let wall = |side| {
            if left(side).is_set(&terrain.walls) || stands(left(side)) {
                f64::INFINITY
            } else {
                0.0
            }
        };
        crossings.charge(
            |side| self.fence_toll(left(side), crossings.sides[side].1),
            wall,
        )
    }
}
