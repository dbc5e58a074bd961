//! What fences and a query's rules add to a move: its *toll*. That is 0, a price, or +∞ if they forbid the move.
//!
//! One formula gives both the toll of one move, and the moves that are forbidden in a whole tile.

use bytemuck::Zeroable;

use super::fences::way_of;
use super::rules::Forbidden;
use super::stencil::passed_over;
use super::{Corners, Graph, Marks, OFFSETS, Offset, Offset3, SIDE, Stencil};
use crate::Cell;

/// A number, or a bit for each cell that stands for +∞.
trait Toll: Default {
    fn plus(self, other: Self) -> Self;
    fn dearer(self, other: Self) -> Self;
    fn cheaper(self, other: Self) -> Self;
}

impl Toll for f64 {
    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn dearer(self, other: Self) -> Self {
        self.max(other)
    }

    fn cheaper(self, other: Self) -> Self {
        self.min(other)
    }
}

impl Toll for Marks {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn dearer(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn cheaper(self, other: Self) -> Self {
        self & other
    }
}

/// What the fences charge for a walk. `crossing` gives that for the step between two cells that share a side, and
/// `wall` forbids a wall. Both take offsets from the walk's start.
#[inline(always)]
fn across_fences<T: Toll>(
    stencil: Stencil,
    offset @ [deep, down, right]: Offset3,
    crossing: impl Fn(Offset, Offset) -> T,
    wall: impl Fn(Offset) -> T,
) -> T {
    let (start, end) = ([0, 0], [down, right]);
    if deep != 0 {
        return T::default();
    } else if let Some([[_, one @ ..], [_, other @ ..]]) = passed_over(offset) {
        return (crossing(start, one).plus(crossing(one, other))).plus(crossing(other, end));
    }
    let corners = match stencil {
        Stencil::Eight(rule) | Stencil::Sixteen(rule) if down != 0 && right != 0 => rule,
        _ => return crossing(start, end),
    };
    let (below, beside) = ([down, 0], [0, right]);
    let one = crossing(start, below).plus(crossing(below, end));
    let other = crossing(start, beside).plus(crossing(beside, end));
    match corners {
        Corners::Never => one.dearer(other),
        // A way round through a wall would let walkers out wherever a fence meets one.
        Corners::One => one.plus(wall(below)).cheaper(other.plus(wall(beside))),
        Corners::Always => one.cheaper(other),
    }
}

#[inline(always)]
fn between(from: Offset, to: Offset) -> Offset {
    [to[0] - from[0], to[1] - from[1]]
}

impl Graph<'_> {
    /// Whether a move may have a toll.
    #[inline(always)]
    pub fn has_tolls(&self) -> bool {
        self.rules.is_some() || !self.terrain.fences.is_empty()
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
        if terrain.fences.is_empty() {
            return 0.0;
        }
        let near = |[down, right]: Offset| layout.tile_cell(near([0, down, right]));
        let crossing = |one, other| {
            let (left, entered) = if self.metric.is_backward {
                (other, one)
            } else {
                (one, other)
            };
            terrain
                .fences
                .get(near(left), way_of(between(left, entered)))
        };
        let wall = |part| {
            if near(part).is_set(&terrain.walls) {
                f64::INFINITY
            } else {
                0.0
            }
        };
        match across_fences(self.metric.stencil, offset, crossing, wall) {
            f64::INFINITY => f64::INFINITY,
            price => price * self.metric.weights.per_toll,
        }
    }
}

/// The fences and the rules in and around a tile, as a wave meets them.
#[derive(Zeroable)]
pub(crate) struct TileTolls {
    /// For each of [`OFFSETS`], the cells that a fence keeps the wave from leaving by it.
    shut: [Marks; 8],
    /// The cells that a fence with a price leads out of.
    priced: Marks,
    no_entry: Marks,
    no_exit: Marks,
    no_passing: Marks,
    has_fences: bool,
    has_prices: bool,
    has_rules: bool,
}

impl TileTolls {
    /// Reads a real tile. Returns whether any move in it or its rim may have a toll.
    #[inline(always)]
    pub fn read(&mut self, graph: &Graph, tile: usize) -> bool {
        (self.has_fences, self.has_prices, self.has_rules) = (false, false, false);
        if !graph.terrain.fences.is_empty() {
            self.read_fences(graph, tile);
        }
        if graph.rules.is_some() {
            self.read_rules(graph, tile);
        }
        self.has_fences || self.has_prices || self.has_rules
    }

    #[inline(always)]
    fn read_fences(&mut self, graph: &Graph, tile: usize) {
        let (fences, layout) = (&graph.terrain.fences, &graph.terrain.layout);
        let ways = if matches!(graph.metric.stencil, Stencil::Hex(_)) {
            8
        } else {
            4
        };
        for (shut, offset) in self.shut.iter_mut().zip(OFFSETS).take(ways) {
            // Against the way of travel, a step meets the fence that its reverse does.
            let is_reversed = graph.metric.is_backward && !fences.are_mutual();
            let all = &fences.shut[way_of(offset.map(|way| if is_reversed { -way } else { way }))];
            *shut = if all.is_empty() {
                Marks::default()
            } else {
                Marks::around(layout, tile, all)
            };
            if is_reversed {
                *shut = shut.at(offset);
            }
            self.has_fences |= !shut.is_empty();
        }
        if fences.has_prices() && graph.metric.weights.per_toll > 0.0 {
            self.priced = Marks::around(layout, tile, &fences.priced);
            self.has_prices = !self.priced.is_empty();
        }
    }

    #[inline(never)]
    fn read_rules(&mut self, graph: &Graph, tile: usize) {
        let beside = |down, right| {
            graph
                .rules?
                .in_tile(graph.terrain.layout.beside(tile, down, right))
        };
        let tiles = [-1, 0, 1].map(|down| [-1, 0, 1].map(|right| beside(down, right)));
        if tiles.as_flattened().iter().all(Option::is_none) {
            return;
        }
        let marks = |of: fn(&Forbidden<[u16; SIDE]>) -> &[u16; SIDE]| {
            Marks::of(tiles.each_ref().map(|row| {
                row.each_ref()
                    .map(|all| all.as_ref().map_or(&[0; SIDE], of))
            }))
        };
        (self.no_entry, self.no_exit) = (marks(|all| &all.enter), marks(|all| &all.leave));
        if graph.metric.is_backward {
            std::mem::swap(&mut self.no_entry, &mut self.no_exit);
        }
        self.no_passing = marks(|all| &all.pass);
        self.has_rules = !self.no_passing.is_empty();
    }

    /// The cells from which a walk is forbidden. `beyond` is this tile in the layer where the walk ends.
    #[inline(always)]
    pub fn barred(
        &self,
        stencil: Stencil,
        offset @ [_, down, right]: Offset3,
        walls: &Marks,
        beyond: &Self,
    ) -> Marks {
        let mut barred = Marks::default();
        if self.has_fences {
            barred = across_fences(
                stencil,
                offset,
                #[inline(always)]
                |from, to| self.shut[way_of(between(from, to))].at(from),
                #[inline(always)]
                |cell| walls.at(cell),
            );
        }
        if self.has_rules {
            barred = barred | self.no_exit;
            for [_, cell @ ..] in passed_over(offset).into_iter().flatten() {
                barred = barred | self.no_passing.at(cell);
            }
        }
        match beyond.has_rules {
            true => barred | beyond.no_entry.at([down, right]),
            false => barred,
        }
    }

    /// The cells from which a walk may have a price. It may list too many.
    pub fn priced(&self, offset @ [deep, down, right]: Offset3) -> Option<Marks> {
        let mut cells = *(self.has_prices && deep == 0).then_some(&self.priced)?;
        // Every crossing of a walk leads out of one of its ends, or out of a cell that it passes.
        let passed = passed_over(offset).unwrap_or([[0, down, 0], [0, 0, right]]);
        for [_, cell @ ..] in [offset, passed[0], passed[1]] {
            cells = cells | self.priced.at(cell);
        }
        Some(cells)
    }
}
