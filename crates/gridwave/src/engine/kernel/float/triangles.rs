//! Moves at any angle. A cell is reached from the best point between a straight neighbour and a diagonal one,
//! where the value is taken to be linear. The true distance is convex there, and so not undercut, unless two
//! fronts meet between those neighbours.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::ground::Ground;
use super::row::{PARTS, Row};
use crate::engine::kernel::WIDTH;
use crate::graph::Triangle;
use crate::number::Number;

type Cells = [[f64; 4]; PARTS];

/// The [`Triangle`] that leads into each cell of a line. In degrees they differ from row to row of the map, and so
/// from cell to cell of a column.
#[derive(Zeroable)]
#[repr(align(32))]
pub(super) struct Triangles {
    /// What the cell left and the cell entered add to the price of each move.
    straight: [Cells; 2],
    diagonal: [Cells; 2],
    /// The distance between lines, in widths of a cell.
    aspect: Cells,
    /// For each unit of a straight move's price: how much lower a diagonal neighbour must be for the
    /// best point to be that cell itself, and what is then added to the straight neighbour's value.
    most_slant: Cells,
    least_rise: Cells,
    skews: [Cells; 2],
}

/// What a line's triangles have at their far corners.
struct Sides<S: Simd> {
    /// The value of the better diagonal neighbour. Triangles are priced as the straight move is, so a dearer neighbour is raised.
    values: Row<S>,
    /// The price of the straight move.
    prices: Row<S>,
    /// What a diagonal move offers, if it may be better than a triangle's.
    diagonals: Row<S>,
}

/// What a sweep knows of all its triangles.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub is_skewed: bool,
    /// A value falls only by more than this share of the price of a move.
    pub least_gain: f64,
}

impl Triangles {
    /// Sets the triangle into one cell, or into all.
    #[inline(always)]
    pub fn set(&mut self, cell: Option<usize>, triangle: Triangle) {
        let (straight, diagonal, width) = (triangle.straight, triangle.diagonal, triangle.width);
        let (along, hypotenuse) = (straight.length(), diagonal.length());
        let set = |all: &mut Cells, value| match cell {
            Some(cell) => all[cell % PARTS][cell % WIDTH / PARTS] = value,
            None => *all = [[value; 4]; PARTS],
        };
        set(&mut self.straight[0], straight.leave);
        set(&mut self.straight[1], straight.enter);
        set(&mut self.diagonal[0], diagonal.leave);
        set(&mut self.diagonal[1], diagonal.enter);
        set(&mut self.aspect, along / width);
        set(&mut self.most_slant, width / along * width / hypotenuse);
        set(&mut self.least_rise, along / hypotenuse);
        set(&mut self.skews[0], triangle.skews[0]);
        set(&mut self.skews[1], triangle.skews[1]);
    }

    /// Lowers the values `held` in a line, from those `behind` it. `None` if none falls.
    #[inline(always)]
    pub fn relax<S: Simd, const PRICED: bool>(
        &self,
        ground: &Ground,
        kind: Kind,
        lines @ [from, to]: [usize; 2],
        [behind, held]: [Row<S>; 2],
    ) -> Option<Row<S>> {
        let simd = held.0[0].simd;
        let Sides {
            values: sides,
            prices,
            diagonals,
        } = self.sides::<S, PRICED>(ground, kind, lines, behind);
        let walls = ground.barriers.row(simd, from) + ground.barriers.row(simd, to);
        // This is the straight neighbour's value, or less where the diagonal one is best by itself.
        let starts = behind.at_most(sides + prices * Row::load(simd, &self.most_slant)) + walls;
        macro_rules! or_diagonal {
            ($offers:expr) => {
                if PRICED {
                    $offers.at_most(diagonals + walls)
                } else {
                    $offers
                }
            };
        }
        if !or_diagonal!(starts + prices * Row::load(simd, &self.least_rise)).is_below(held) {
            return None;
        }
        let fall = (starts - sides) * Row::load(simd, &self.aspect);
        let slant = sides
            .if_below(starts, fall, fall.filled(0.0))
            .at_most(prices);
        let between = starts + (prices * prices - slant * slant).root();
        // A diagonal may be far cheaper than the straight move, whose price then says nothing of its gain.
        let needed = or_diagonal!(between + prices * kind.least_gain);
        Some(needed.if_below(held, or_diagonal!(between), held))
    }

    #[inline(always)]
    fn sides<S: Simd, const PRICED: bool>(
        &self,
        ground: &Ground,
        kind: Kind,
        [from, to]: [usize; 2],
        behind: Row<S>,
    ) -> Sides<S> {
        let simd = behind.0[0].simd;
        let open = behind + ground.barriers.row(simd, to);
        let (mut lower, mut upper) = (open.shifted(1), open.shifted(-1));
        let skews = [
            Row::load(simd, &self.skews[0]),
            Row::load(simd, &self.skews[1]),
        ];
        let enter = Row::load(simd, &self.straight[1]);
        if !PRICED {
            if kind.is_skewed {
                (lower, upper) = (lower + skews[0], upper + skews[1]);
            }
            return Sides {
                values: lower.at_most(upper),
                prices: enter,
                diagonals: enter.filled(f64::INFINITY),
            };
        }
        let (left, entered) = (ground.costs.row(simd, from), ground.costs.row(simd, to));
        let (lower_left, upper_left) = (left.shifted_in(1, 0.0), left.shifted_in(-1, 0.0));
        if kind.is_skewed {
            lower = lower + skews[0] * (lower_left + entered) * 0.5;
            upper = upper + skews[1] * (upper_left + entered) * 0.5;
        }
        let leave = Row::load(simd, &self.diagonal[0]);
        let (lower_leave, upper_leave, own_leave) =
            (lower_left * leave, upper_left * leave, left * leave);
        let zero = leave.filled(0.0);
        Sides {
            values: (lower + (lower_leave - own_leave).at_least(zero))
                .at_most(upper + (upper_leave - own_leave).at_least(zero)),
            prices: left * Row::load(simd, &self.straight[0]) + entered * enter,
            diagonals: (lower + lower_leave).at_most(upper + upper_leave)
                + entered * Row::load(simd, &self.diagonal[1]),
        }
    }
}
