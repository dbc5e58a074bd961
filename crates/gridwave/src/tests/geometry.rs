//! Where a world's cells lie, which are neighbours, and what a walk between two costs.

use std::f64::consts::SQRT_2;

use geographiclib_rs::{Geodesic, InverseGeodesic};

use super::world::{Ground, World};
use crate::{Cell, Corners, CostModel, Hex, Walk};

/// Layers, rows and columns.
type Gap = [isize; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Squares,
    Knights,
    Hexagons(Hex),
    /// A move may run along this many axes at once.
    Voxels(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub heights: Vec<f64>,
    pub walk: Option<Walk>,
    pub max_slope: Option<f64>,
    /// The top's latitude, and a cell's height and width.
    pub degrees: Option<(f64, f64, f64)>,
    /// The metres of each move in degrees, by its upper row and by the rows and columns that it crosses.
    metres: Vec<[[f64; 3]; 3]>,
}

impl Surface {
    pub fn set_degrees(&mut self, rows: usize, degrees @ (top, height, width): (f64, f64, f64)) {
        let latitude = |row: usize| (top - (row as f64 + 0.5) * height).clamp(-90.0, 90.0);
        let metres = |row: usize, down: usize, across: usize| -> f64 {
            let exact: f64 = Geodesic::wgs84().inverse(
                latitude(row),
                0.0,
                latitude(row + down),
                across as f64 * width,
            );
            // The model keeps 33 binary digits.
            let unit = (exact.max(1e-9).log2().floor() - 32.0).exp2();
            (exact / unit).round() * unit
        };
        let table = |row| [0, 1, 2].map(|down| [0, 1, 2].map(|across| metres(row, down, across)));
        (self.degrees, self.metres) = (Some(degrees), (0..rows).map(table).collect());
    }
}

impl World {
    pub fn layer_rows(&self) -> usize {
        self.layers.map_or(self.rows, |layers| self.rows / layers)
    }

    /// Whether the rows wrap, and whether the columns do.
    fn wraps(&self) -> [bool; 2] {
        let circles = |(.., width): (f64, f64, f64)| width * self.cols as f64 > 359.99;
        let [rows, cols] = self.tolls.wraps;
        [rows, cols || self.surface.degrees.is_some_and(circles)]
    }

    fn position(&self, (row, col): Cell) -> Gap {
        let (layer, row) = self.layers.map_or((0, row), |_| {
            (row / self.layer_rows(), row % self.layer_rows())
        });
        [layer, row, col].map(|at| at as isize)
    }

    pub fn on_border(&self, cell: Cell) -> bool {
        let sides = [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]];
        sides.iter().any(|&side| self.shifted(cell, side).is_none())
    }

    pub fn shifted(&self, cell: Cell, gap: Gap) -> Option<Cell> {
        let (at, rows, cols) = (
            self.position(cell),
            self.layer_rows() as isize,
            self.cols as isize,
        );
        let [layer, row, col] = [0, 1, 2].map(|axis| at[axis] + gap[axis]);
        let wrapped = |at: isize, len, wraps| if wraps { at.rem_euclid(len) } else { at };
        let (row, col) = (
            wrapped(row, rows, self.wraps()[0]),
            wrapped(col, cols, self.wraps()[1]),
        );
        let layers = self.layers.unwrap_or(1) as isize;
        let is_on_map =
            (0..layers).contains(&layer) && (0..rows).contains(&row) && (0..cols).contains(&col);
        is_on_map.then_some(((layer * rows + row) as usize, col as usize))
    }

    pub fn gap(&self, from: Cell, to: Cell) -> Gap {
        let (from, to) = (self.position(from), self.position(to));
        let mut gap = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        for (axis, len) in [(1, self.layer_rows() as isize), (2, self.cols as isize)] {
            if self.wraps()[axis - 1] {
                gap[axis] = (gap[axis] + len / 2).rem_euclid(len) - len / 2;
            }
        }
        gap
    }

    /// The straight distance between two centres, unless they are on different floors.
    pub fn straight(&self, a: Cell, b: Cell) -> Option<f64> {
        let (deep, flat) = self.apart(a, b);
        (deep == 0 || matches!(self.shape, Shape::Voxels(_)))
            .then(|| flat.hypot(deep as f64 * self.depth))
    }

    /// The distance from a centre to a wall's square, cube or inner circle, unless they are on different floors.
    pub fn room(&self, cell: Cell, wall: Cell) -> Option<f64> {
        let (centres, (height, width)) = (self.straight(cell, wall)?, self.cell_size);
        if matches!(self.shape, Shape::Hexagons(_)) {
            return Some(centres - height / 2.0);
        }
        let gaps = self
            .gap(cell, wall)
            .map(|gap| (gap.abs() as f64 - 0.5).max(0.0));
        Some(
            (gaps[0] * self.depth)
                .hypot(gaps[1] * height)
                .hypot(gaps[2] * width),
        )
    }

    /// How many layers lie between two centres, and their distance as seen from above.
    pub fn apart(&self, a: Cell, b: Cell) -> (usize, f64) {
        let ((height, width), pitch) = (self.cell_size, 0.75f64.sqrt());
        let centre = |cell| {
            let [_, row, col] = self.position(cell).map(|at| at as f64);
            match self.shape {
                Shape::Hexagons(Hex::OddR) => (row * pitch, col + row % 2.0 / 2.0),
                Shape::Hexagons(Hex::EvenR) => (row * pitch, col - row % 2.0 / 2.0),
                Shape::Hexagons(Hex::OddQ) => (row + col % 2.0 / 2.0, col * pitch),
                Shape::Hexagons(Hex::EvenQ) => (row - col % 2.0 / 2.0, col * pitch),
                _ => (row, col),
            }
        };
        let (from, to) = (centre(a), centre(b));
        let (down, across) = match self.shape {
            Shape::Hexagons(Hex::OddR | Hex::EvenR) => (pitch, 1.0),
            Shape::Hexagons(_) => (1.0, pitch),
            _ => (1.0, 1.0),
        };
        let nearer = |gap: f64, period: f64, wraps: bool| {
            if wraps {
                gap.abs().min(period - gap.abs())
            } else {
                gap
            }
        };
        let rows = nearer(
            to.0 - from.0,
            self.layer_rows() as f64 * down,
            self.tolls.wraps[0],
        );
        let cols = nearer(
            to.1 - from.1,
            self.cols as f64 * across,
            self.tolls.wraps[1],
        );
        (
            self.gap(a, b)[0].unsigned_abs(),
            (rows * height).hypot(cols * width),
        )
    }

    /// The cells that a knight's move passes over, or the rest of the box of any other move.
    pub fn passed(&self, from: Cell, gap: Gap) -> impl Iterator<Item = Cell> {
        let (corners, part): (_, fn(Gap, isize) -> Gap) = match gap {
            [0, -2 | 2, _] => (0..2, |[_, down, right], corner| {
                [0, down / 2, right * corner]
            }),
            [0, _, -2 | 2] => (0..2, |[_, down, right], corner| {
                [0, down * corner, right / 2]
            }),
            _ => (1..7, |gap, corner| {
                [0, 1, 2].map(|axis| gap[axis] * (corner >> axis & 1))
            }),
        };
        let between = corners
            .map(move |corner| part(gap, corner))
            .filter(move |&part| part != gap && part != [0; 3]);
        let mut parts = Vec::from_iter(between);
        parts.sort();
        parts.dedup();
        parts
            .into_iter()
            .map(move |part| self.shifted(from, part).unwrap())
    }

    /// Whether the rules have a move between two cells.
    fn has_move(&self, from: Cell, to: Cell) -> bool {
        let gap = self.gap(from, to);
        let (axes, reach) = (
            gap.iter().filter(|&&way| way != 0).count(),
            gap.map(isize::abs).into_iter().max(),
        );
        let open = || self.passed(from, gap).map(|cell| self.is_open(cell));
        let passes = || match self.corners {
            _ if axes == 1 => true,
            None => false,
            Some(Corners::Never) => open().all(|open| open),
            Some(Corners::One) => open().any(|open| open),
            Some(Corners::Always) => true,
        };
        match self.shape {
            Shape::Hexagons(_) => self
                .straight(from, to)
                .is_some_and(|gap| (gap / self.cell_size.0 - 1.0).abs() < 0.01),
            Shape::Voxels(most) => reach == Some(1) && axes <= most && passes(),
            _ if gap[0] != 0 => false,
            Shape::Knights if (gap[1] * gap[2]).abs() == 2 => open().all(|open| open),
            _ => reach == Some(1) && passes(),
        }
    }

    /// The length of the move between two cells, if there is one. The cells themselves may be walls.
    pub fn length(&self, from: Cell, to: Cell) -> Option<f64> {
        if !self.has_move(from, to) {
            return None;
        }
        let ((height, width), surface) = (self.cell_size, &self.surface);
        let length = match self.gap(from, to).map(isize::unsigned_abs) {
            [_, down, across] if surface.degrees.is_some() => {
                surface.metres[from.0.min(to.0)][down][across]
            }
            _ if matches!(self.shape, Shape::Hexagons(_)) => height,
            [0, 1, 1] if height == width => height * self.diagonal.unwrap_or(SQRT_2),
            [0, 1, 0] => height,
            [0, 0, 1] => width,
            _ => self.straight(from, to)?,
        };
        let is_steep = |most| {
            let (height, gap) = (|cell| surface.heights[self.index(cell)], self.gap(from, to));
            let is_halved = match (gap[1] * gap[2]).abs() {
                1 => self.corners == Some(Corners::Never),
                product => product == 2,
            };
            if !is_halved {
                return self.rise(from, to).abs() / length > most;
            }
            let middle = self.passed(from, gap).map(height).sum::<f64>() / 2.0;
            [from, to]
                .iter()
                .any(|&end| (height(end) - middle).abs() / (length / 2.0) > most)
        };
        (!surface.max_slope.is_some_and(is_steep)).then_some(length)
    }

    fn rise(&self, from: Cell, to: Cell) -> f64 {
        self.surface.heights[self.index(to)] - self.surface.heights[self.index(from)]
    }

    /// The cells up to `reach` rows and columns away, in the layers beside too if those are voxels.
    pub fn around(&self, from: Cell, reach: isize) -> impl Iterator<Item = Cell> {
        let (deep, reach) = match self.shape {
            Shape::Voxels(_) => (1, reach),
            Shape::Knights => (0, 2),
            _ => (0, reach),
        };
        let gaps = (-deep..=deep).flat_map(move |deep| {
            (-reach..=reach)
                .flat_map(move |down| (-reach..=reach).map(move |right| [deep, down, right]))
        });
        gaps.filter_map(move |gap| self.shifted(from, gap))
    }

    /// Every walk from a cell, into walls too, with its length.
    pub fn neighbours(&self, from: Cell) -> impl Iterator<Item = (Cell, f64)> {
        (self.around(from, 1)).filter_map(move |to| Some((to, self.length(from, to)?)))
    }

    /// What a knight's jump between two cells costs, if there is one.
    pub fn jump_price(&self, from: Cell, to: Cell) -> Option<f64> {
        let [deep, down, right] = self.gap(from, to);
        if deep != 0 || (down * right).abs() != 2 || !self.is_open(to) {
            return None;
        }
        let length = match self.surface.degrees {
            Some(_) => self.surface.metres[from.0 - usize::from(down < 0)][1][0],
            None => self.cell_size.0,
        };
        let is_steep = |most| self.rise(from, to).abs() / length > most;
        (!self.surface.max_slope.is_some_and(is_steep))
            .then(|| self.price_over(from, to, length, false))
    }

    /// What a walk costs, before any charge for breaking. A broken wall costs 1. It is +∞ across a fence that can't be crossed.
    pub fn price(&self, from: Cell, to: Cell, length: f64) -> f64 {
        self.price_over(from, to, length, self.shape == Shape::Knights) + self.toll(from, to)
    }

    fn price_over(&self, from: Cell, to: Cell, length: f64, pays_for_passing: bool) -> f64 {
        let cost = |cell| match self.at(cell) {
            Ground::Open(cost) => cost,
            _ => 1.0,
        };
        let (mut sum, mut count) = match self.model {
            CostModel::Mean => (cost(from) + cost(to), 2.0),
            CostModel::Enter => (cost(to), 1.0),
        };
        if let (true, gap @ ([_, -2 | 2, _] | [_, _, -2 | 2])) =
            (pays_for_passing, self.gap(from, to))
        {
            sum += self.passed(from, gap).map(cost).sum::<f64>();
            count += 2.0;
        }
        let (flat, Some(walk)) = (length * sum / count, self.surface.walk) else {
            return length * sum / count;
        };
        let rise = self.rise(from, to);
        let seconds_per_metre_up = match rise / length {
            slope if walk == Walk::Tobler => {
                return flat / (6.0 / 3.6 * (-3.5 * (slope + 0.05).abs()).exp());
            }
            0.0.. => 6.0,
            -0.2125.. => 1.9998,
            _ => -1.9998,
        };
        0.72 * length + seconds_per_metre_up * rise + if self.has_costs { flat } else { 0.0 }
    }
}
