//! The ways that a walker can face, and what turning costs.

use std::f64::consts::FRAC_PI_2;

use super::Footprint;
use crate::graph::{Hex, Layout, Offset, Offset3, Stencil};
use crate::{Cell, Error, Result};

const MOST_HEADINGS: usize = 16;

/// The directions of 16 moves, in order round the compass. Those of 8 are every second, and those of 4 every fourth.
#[rustfmt::skip]
const COMPASS: [Offset; MOST_HEADINGS] = [
    [0, 1], [1, 2], [1, 1], [2, 1], [1, 0], [2, -1], [1, -1], [1, -2],
    [0, -1], [-1, -2], [-1, -1], [-2, -1], [-1, 0], [-2, 1], [-1, 1], [-1, 2],
];

/// A walker faces along one of its moves. It turns on the spot, from each heading to the one before or after it.
#[derive(Clone, Debug)]
pub(crate) struct Headings {
    /// Each heading as users write it, in order round the compass.
    pub all: Vec<Offset>,
    /// What the turn between each heading and the next costs.
    pub turns: Vec<f64>,
    /// The headings that the walker must start and end with.
    pub ends: [Option<u8>; 2],
    pub footprint: Option<Footprint>,
    hex: Option<Hex>,
}

impl Headings {
    /// `turn_cost` is that of a right angle, and `sides` are a cell's height and width.
    pub fn new(stencil: Stencil, sides: [f64; 2], turn_cost: f64) -> Self {
        let hex = match stencil {
            Stencil::Hex(hex) => Some(hex),
            _ => None,
        };
        let exists = |&[down, right]: &Offset| match hex {
            Some(hex) if hex.shifts_rows() => right != 0,
            Some(_) => down != 0,
            None => true,
        };
        let every = MOST_HEADINGS / stencil.walks().len();
        let all = Vec::from_iter(COMPASS.into_iter().step_by(every).filter(exists));
        let mut headings = Self {
            all,
            turns: Vec::new(),
            ends: [None; 2],
            footprint: None,
            hex,
        };
        let count = headings.all.len();
        let right_angles = |at: usize| {
            // Equal angles are given exactly, so that a whole cost stays whole.
            if count <= 6 || (count == 8 && sides[0] == sides[1]) {
                return 4.0 / count as f64;
            }
            let [a, b] = [at, (at + 1) % count].map(|at| headings.direction(at, sides));
            // Unlike the system's, this arc tangent has the same bits everywhere.
            libm::atan2(a[1] * b[0] - a[0] * b[1], a[0] * b[0] + a[1] * b[1]) / FRAC_PI_2
        };
        headings.turns = Vec::from_iter((0..count).map(|at| turn_cost * right_angles(at)));
        headings
    }

    /// A heading as a unit vector in map units, down and right.
    pub fn direction(&self, heading: usize, [height, width]: [f64; 2]) -> [f64; 2] {
        let [down, right] = self.all[heading].map(f64::from);
        let [down, right] = match self.hex {
            Some(hex) if hex.shifts_rows() => [down * 3f64.sqrt(), right],
            Some(_) => [down, right * 3f64.sqrt()],
            None => [down * height, right * width],
        };
        let length = (down * down + right * right).sqrt();
        [down / length, right / length]
    }

    /// The number of the heading that an option gives, which may be any multiple of a move.
    pub fn number(&self, option: &'static str, (down, right): (i32, i32)) -> Result<u8> {
        let is_along = |heading: &Offset| {
            let ([a, b], [c, d]) = (heading.map(i64::from), [down, right].map(i64::from));
            a * d == b * c && a * c + b * d > 0
        };
        let found = self.all.iter().position(is_along);
        found.map(|number| number as u8).ok_or_else(|| {
            let names = self
                .all
                .iter()
                .map(|[down, right]| format!("({down}, {right})"));
            let names = Vec::from_iter(names).join(", ");
            let complaint = format!(
                "must be the direction of a move, not ({down}, {right}); these moves have {names}"
            );
            Error::in_option(option, complaint)
        })
    }

    /// The two headings beside one, each with the cost of turning to it.
    #[inline]
    pub fn beside(&self, heading: u8) -> [(u8, f64); 2] {
        let (at, last) = (usize::from(heading), self.all.len() - 1);
        let before = if at == 0 { last } else { at - 1 };
        let after = if at == last { 0 } else { at + 1 };
        [
            (before as u8, self.turns[before]),
            (after as u8, self.turns[at]),
        ]
    }

    /// The offset of the walk from a cell that a search makes for a walker with this heading.
    #[inline]
    pub fn walk(&self, heading: u8, is_backward: bool, layout: &Layout, from: Cell) -> Offset3 {
        let [down, right] = self.all[usize::from(heading)].map(|way| match is_backward {
            true => -way,
            false => way,
        });
        let Some(hex) = self.hex.filter(|_| down != 0 && right != 0) else {
            return [0, down, right];
        };
        // Of the two slanted moves to the next line, one keeps its column or its row.
        let [_, row, col] = layout.position(from);
        match hex.shifts_rows() {
            true => [0, down, right * i8::from(hex.shifts(row) == (right > 0))],
            false => [0, down * i8::from(hex.shifts(col) == (down > 0)), right],
        }
    }

    pub fn hex(&self) -> Option<Hex> {
        self.hex
    }
}
