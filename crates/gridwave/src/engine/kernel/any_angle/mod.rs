//! The kernel for moves at any angle. A cell is reached from the best point between a straight neighbour
//! and a diagonal one, where the value is taken to be linear. The true distance is convex there, and so
//! not undercut, unless two fronts meet between those neighbours.
//!
//! Those two neighbours may lie in different tiles, so this kernel reads the values of its rim.

mod ground;
mod lanes;

use std::ops::Range;

use fearless_simd::{f64x4, prelude::*};

use ground::Ground;
use lanes::{block, neighbours};

use crate::engine::kernel::window::{Padded, RIM, WIDTH, gather};
use crate::engine::kernel::{Changes, Lines, transpose};
use crate::graph::{Graph, Triangle};
use crate::simd::vectorized;

const QUADS: usize = WIDTH / 4;

/// The work of a transpose, and of relaxing one line.
const TRANSPOSE_WORK: u64 = 70;
const LINE_WORK: u64 = 20;

type Lanes = [f64; WIDTH];
type Row<S> = [f64x4<S>; QUADS];

#[derive(Default)]
#[repr(align(64))]
pub(crate) struct AnyAngle {
    /// These are upright, and then transposed.
    values: [Padded<f64>; 2],
    grounds: [Ground; 2],
    triangles: [Triangles; 2],
    /// The first row of the tile that those are for. On a flat map they serve every tile.
    measured_at: Option<isize>,
}

impl AnyAngle {
    /// `values_of` gives any tile's.
    #[inline(always)]
    pub fn read<'a, S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        tile: usize,
        values_of: impl Fn(usize) -> &'a Lines<f64>,
    ) {
        ground::read(simd, graph, tile, &mut self.grounds);
        let (layout, degrees) = (graph.terrain.layout, graph.terrain.degrees.as_ref());
        let top = degrees.map_or(0, |_| self.grounds[0].top as isize);
        if self.measured_at.replace(top) != Some(top) {
            measure(&mut self.triangles, graph, top - RIM as isize);
        }
        gather(&mut self.values[0], layout, tile, true, values_of);
    }

    /// Spreads the `fresh` rows and columns, and returns the tile with its rim, and the work.
    /// A value falls only by more than `least_gain` times the price of a move.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        fresh: Changes,
        least_gain: f64,
    ) -> (&Padded<f64>, u64) {
        let [upright, sideways] = &mut self.values;
        let mut unspread = [fresh.rows, fresh.cols].map(|lines| [u32::from(lines) << RIM; 2]);
        // A wave that has come in by a side crosses the tile soonest that way.
        let mut axis = usize::from(fresh.cols.count_ones() < fresh.rows.count_ones());
        let mut work = 0;
        while unspread != [[0; 2]; 2] {
            let is_skewed = graph.terrain.degrees.is_some();
            let moves = Sweep {
                triangles: &mut self.triangles[axis],
                priced: graph.metric.priced,
                is_skewed,
                by_row: (is_skewed && axis == 0).then_some(graph),
                least_gain,
            };
            let (ground, lines) = (&self.grounds[axis], &mut unspread[axis]);
            let lanes = if axis == 0 {
                moves.sweep(simd, upright, ground, lines, &mut work)
            } else if *lines != [0; 2] {
                transpose::floats(simd, upright, sideways);
                let lanes = moves.sweep(simd, sideways, ground, lines, &mut work);
                if lanes != 0 {
                    transpose::floats(simd, sideways, upright);
                }
                work += 2 * TRANSPOSE_WORK;
                lanes
            } else {
                0
            };
            axis = 1 - axis;
            unspread[axis] = unspread[axis].map(|lines| lines | lanes);
        }
        (upright, work)
    }
}

/// The [`Triangle`] that leads into each lane of a line. In degrees they differ from row to row, and so
/// from lane to lane of a transposed tile.
#[derive(Default)]
#[repr(align(32))]
struct Triangles {
    /// What the cell left and the cell entered add to the price of each move.
    straight: [Lanes; 2],
    diagonal: [Lanes; 2],
    /// The distance between lines, in lane widths.
    aspect: Lanes,
    /// For each unit of a straight move's price: how much lower a diagonal neighbour must be for the
    /// best point to be that cell itself, and what is then added to the straight neighbour's value.
    most_slant: Lanes,
    least_rise: Lanes,
    skews: [Lanes; 2],
}

impl Triangles {
    #[inline(always)]
    fn set(&mut self, lanes: Range<usize>, triangle: Triangle) {
        let (straight, diagonal, width) = (triangle.straight, triangle.diagonal, triangle.width);
        let (along, hypotenuse) = (straight.length(), diagonal.length());
        let set = |all: &mut Lanes, value| all[lanes.clone()].fill(value);
        set(&mut self.straight[0], straight.leave);
        set(&mut self.straight[1], straight.enter);
        set(&mut self.diagonal[0], diagonal.leave);
        set(&mut self.diagonal[1], diagonal.enter);
        set(&mut self.aspect, along / width);
        set(&mut self.most_slant, width / along * width / hypotenuse);
        set(&mut self.least_rise, along / hypotenuse);
        set(&mut self.skews[0], triangle.skews[0]);
        set(&mut self.skews[1], triangle.skews[1]);
        // Past the outer lanes the cost is +∞, which must not be multiplied by 0 or less.
        (self.skews[0][0], self.skews[1][WIDTH - 1]) = (1.0, 1.0);
    }
}

/// Sets the triangles of a window that starts in row `first`.
#[inline(never)]
fn measure([upright, sideways]: &mut [Triangles; 2], graph: &Graph, first: isize) {
    upright.set(0..WIDTH, graph.triangle(0, 1));
    if graph.terrain.degrees.is_none() {
        return sideways.set(0..WIDTH, graph.triangle(0, 0));
    }
    for (lane, row) in (0..WIDTH).zip(first..) {
        sideways.set(lane..lane + 1, graph.triangle(row, row));
    }
}

/// The ways from one line to the next.
struct Sweep<'a> {
    triangles: &'a mut Triangles,
    priced: bool,
    is_skewed: bool,
    /// The graph, if the lines are rows of a map in degrees, so that each pair has its own triangle.
    by_row: Option<&'a Graph<'a>>,
    least_gain: f64,
}

impl Sweep<'_> {
    /// Sweeps both ways. Returns the lanes in which values fell.
    #[inline(never)]
    fn sweep<S: Simd>(
        self,
        simd: S,
        values: &mut Padded<f64>,
        ground: &Ground,
        unspread: &mut [u32; 2],
        work: &mut u64,
    ) -> u32 {
        vectorized!(simd, {
            let (mut waiting, mut lanes) = (*unspread, 0);
            // The sweep that leads away from the new values goes first.
            let first = usize::from(
                waiting[0].trailing_zeros() + (32 - WIDTH as u32) > waiting[0].leading_zeros(),
            );
            for way in [first, 1 - first] {
                while waiting[way] != 0 {
                    let from = match way {
                        0 => waiting[way].trailing_zeros() as usize,
                        _ => waiting[way].ilog2() as usize,
                    };
                    waiting[way] &= !(1 << from);
                    let to = (from + 1).wrapping_sub(2 * way);
                    if from < WIDTH && to < WIDTH {
                        if let Some(graph) = self.by_row {
                            let row = |line: usize| (ground.top + line) as isize - RIM as isize;
                            self.triangles
                                .set(0..WIDTH, graph.triangle(row(from), row(to)));
                        }
                        let fell = self.relax(simd, values, ground, [from, to]);
                        waiting = waiting.map(|lines| lines | u32::from(fell != 0) << to);
                        (lanes, *work) = (lanes | fell, *work + LINE_WORK);
                    }
                }
            }
            *unspread = waiting;
            lanes
        })
    }

    /// Lowers one line from the one beside it. Returns the lanes that fell.
    #[inline(always)]
    fn relax<S: Simd>(
        &self,
        simd: S,
        values: &mut Padded<f64>,
        ground: &Ground,
        lines @ [from, to]: [usize; 2],
    ) -> u32 {
        let behind = load(simd, &values[from]);
        let held = load(simd, &values[to]);
        let zero = f64x4::splat(simd, 0.0);
        let (sides, prices, diagonals) = self.sides(simd, behind, ground, lines);
        // This is the straight neighbour's value, or less where the diagonal one is best by itself.
        let mut starts = behind;
        for part in 0..QUADS {
            starts[part] = behind[part]
                .min(sides[part] + prices[part] * quad(simd, &self.triangles.most_slant, part));
        }
        let starts = block(simd, starts, ground.walls[from] | ground.walls[to]);
        let mut may_fall = zero.simd_lt(zero);
        for part in 0..QUADS {
            let rise = prices[part] * quad(simd, &self.triangles.least_rise, part);
            let least = (starts[part] + rise).min(diagonals[part]);
            may_fall |= least.simd_lt(held[part]);
        }
        if !may_fall.any_true() {
            return 0;
        }
        let mut fell = 0;
        for part in 0..QUADS {
            let (start, side, price) = (starts[part], sides[part], prices[part]);
            let fall = (start - side) * quad(simd, &self.triangles.aspect, part);
            let slant = side.simd_lt(start).select(fall, zero).min(price);
            let between = start + (price * price - slant * slant).sqrt();
            let diagonal = diagonals[part];
            // A diagonal may be far cheaper than the straight move, whose price then says nothing of its gain.
            let is_lower = (between + price * self.least_gain)
                .min(diagonal)
                .simd_lt(held[part]);
            let offer = between.min(diagonal);
            fell |= (is_lower.to_bitmask() as u32) << (4 * part);
            (is_lower.select(offer, held[part])).store_slice(&mut values[to][4 * part..][..4]);
        }
        fell
    }

    /// For each lane: the value of the better diagonal neighbour, the price of the straight move, and what a
    /// diagonal move offers if it may be better than a triangle's. Those are priced as the straight move is, so a dearer neighbour is raised.
    #[inline(always)]
    fn sides<S: Simd>(
        &self,
        simd: S,
        behind: Row<S>,
        ground: &Ground,
        [from, to]: [usize; 2],
    ) -> (Row<S>, Row<S>, Row<S>) {
        let (straight, diagonal) = (&self.triangles.straight, &self.triangles.diagonal);
        let skews = &self.triangles.skews;
        let (mut sides, mut upper) = neighbours(simd, block(simd, behind, ground.walls[to]));
        let mut prices = load(simd, &straight[1]);
        let mut diagonals = [f64x4::splat(simd, f64::INFINITY); QUADS];
        if !self.priced {
            if self.is_skewed {
                for part in 0..QUADS {
                    sides[part] += quad(simd, &skews[0], part);
                    upper[part] += quad(simd, &skews[1], part);
                }
            }
            for part in 0..QUADS {
                sides[part] = sides[part].min(upper[part]);
            }
            return (sides, prices, diagonals);
        }
        let left = load(simd, &ground.costs[from]);
        let entered = load(simd, &ground.costs[to]);
        let (lower_left, upper_left) = neighbours(simd, left);
        if self.is_skewed {
            for part in 0..QUADS {
                sides[part] +=
                    quad(simd, &skews[0], part) * (lower_left[part] + entered[part]) * 0.5;
                upper[part] +=
                    quad(simd, &skews[1], part) * (upper_left[part] + entered[part]) * 0.5;
            }
        }
        for part in 0..QUADS {
            let leave = quad(simd, &diagonal[0], part);
            let lower = (sides[part], lower_left[part] * leave);
            let upper = (upper[part], upper_left[part] * leave);
            diagonals[part] = (lower.0 + lower.1).min(upper.0 + upper.1)
                + entered[part] * quad(simd, &diagonal[1], part);
            let leaving = left[part] * leave;
            sides[part] = (lower.0 + (lower.1 - leaving).max(0.0))
                .min(upper.0 + (upper.1 - leaving).max(0.0));
            prices[part] =
                left[part] * quad(simd, &straight[0], part) + entered[part] * prices[part];
        }
        let walls = ground.walls[from] | ground.walls[to];
        (sides, prices, block(simd, diagonals, walls))
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &[f64; WIDTH]) -> Row<S> {
    let mut row = [f64x4::splat(simd, 0.0); QUADS];
    for part in 0..QUADS {
        row[part] = quad(simd, line, part);
    }
    row
}

#[inline(always)]
fn quad<S: Simd>(simd: S, line: &Lanes, part: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &line[4 * part..][..4])
}
