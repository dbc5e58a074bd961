//! Finding a node's successors.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u64x4};

use super::nodes::{Node, Nodes, Point};
use super::ray::{Beam, End, LONGEST_SCAN, scan};
use super::stops::Stops;
use super::turns::{cuts_corners, ways_on};
use crate::graph::{Corners, OFFSETS, Stencil, WallLines, ones};
use crate::simd::vectorized;

/// A run pauses and leaves a node after about half as many cells as the goal is away, within these limits.
const SHORTEST_RUN: u32 = 5;
const LONGEST_RUN: u32 = 65;

/// A run with no stop ahead pauses after so many cells, since the search may well end before it is taken up again.
/// That gets less likely as the keys rise, so each move of detour so far adds a cell.
const STRAYING_RUN: u32 = 9;

/// A corridor pauses at its first bend after so many cells.
const LONGEST_CORRIDOR: u32 = 2 * LONGEST_RUN;

/// Each of a node's four runs may add two nodes for each cell, and each of its scans one.
pub(super) const MOST_NEW_NODES: usize = 8 * LONGEST_RUN as usize + 4;

/// No key is more moves than this above that of the node that it was found from.
pub(super) const MOST_RISE: u32 = 4 * LONGEST_RUN + 2 * LONGEST_SCAN;

/// The work of four cells of a run with their scans, of each further word of those, and of a corridor's bend.
const RUN_WORK: u64 = 28;
const WORD_WORK: u64 = 8;
const BEND_WORK: u64 = 12;

pub(super) struct Scanner<'a> {
    pub lines: &'a WallLines,
    pub stops: &'a Stops,
    pub nodes: &'a mut Nodes,
    /// The number of the node that is being expanded.
    pub parent: u32,
    pub work: u64,
}

impl Scanner<'_> {
    /// Working out a node's moves here, and not when it is expanded, lets the CPU correct a wrong guess at them sooner.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn add(
        &mut self,
        stencil: Stencil,
        here: Point,
        cost: u32,
        way_in: usize,
        has_bends: bool,
    ) {
        let point = here.map(|place| place as u16);
        self.nodes.add(
            point,
            cost,
            #[inline(always)]
            || Node {
                point,
                cost,
                key: cost + self.stops.estimate(here) as u32,
                parent: self.parent,
                way_in: way_in as u8,
                ways_on: ways_on(stencil, way_in, self.lines.walls_around(here)),
                has_bends,
            },
        );
    }

    /// Returns whether the node is in line with a stop.
    #[inline(always)]
    pub fn expand<S: Simd>(&mut self, simd: S, stencil: Stencil, node: Node) -> bool {
        let (here, cost, ways) = (node.point(), node.cost, u32::from(node.ways_on));
        let is_in_line = self.stops.are_in_line_with(here);
        // A branch for each way lets the CPU run ahead, where a loop over the bits would wait for them.
        macro_rules! scan_each {
            ($($way:literal)*) => {$(
                if ways >> $way & 1 != 0 {
                    self.scan_from_node(simd, stencil, (here, cost), $way, is_in_line);
                }
            )*};
        }
        scan_each!(0 1 2 3);
        for way in ones(ways & 0xF0) {
            // With its way as a constant, each run has a loop of its own.
            match (way, stencil) {
                (4, Stencil::Four) => self.run(simd, stencil, node, 0),
                (_, Stencil::Four) => self.run(simd, stencil, node, 3),
                (4, _) => self.run(simd, stencil, node, 4),
                (5, _) => self.run(simd, stencil, node, 5),
                (6, _) => self.run(simd, stencil, node, 6),
                _ => self.run(simd, stencil, node, 7),
            }
        }
        is_in_line
    }

    #[inline(always)]
    fn scan_from_node<S: Simd>(
        &mut self,
        simd: S,
        stencil: Stencil,
        (from, cost): (Point, u32),
        way: usize,
        is_in_line: bool,
    ) {
        let along = usize::from(OFFSETS[way][0] == 0);
        let end = scan(stencil, &self.lines.0[way], from[1 - along], from[along]);
        let to_stop = if is_in_line {
            self.stops.moves_to_first(from, way)
        } else {
            u32::MAX
        };
        if to_stop > end.moves && !end.is_open() {
            return;
        } else if to_stop > end.moves && !cuts_corners(stencil) && end.bend().is_some() {
            return self.follow_corridor(simd, stencil, from, cost, way, end);
        }
        self.end_scan(stencil, from, cost, way, end.moves.min(to_stop));
    }

    /// Goes on from bend to bend, and adds a node only where the corridor ends. This takes no branch on the way that each
    /// bend turns, which a maze makes impossible to predict.
    #[inline(never)]
    fn follow_corridor<S: Simd>(
        &mut self,
        simd: S,
        stencil: Stencil,
        from: Point,
        cost: u32,
        mut way: usize,
        mut end: End,
    ) {
        vectorized!(simd, {
            let along = usize::from(OFFSETS[way][0] == 0);
            let (mut line, mut place, mut moves) = (from[1 - along], from[along], 0);
            loop {
                place += select_unpredictable(way < 2, -(end.moves as i32), end.moves as i32);
                (moves, self.work) = (moves + end.moves, self.work + BEND_WORK);
                let is_level = matches!(way, 1 | 2);
                let here = select_unpredictable(is_level, [line, place], [place, line]);
                match end.bend() {
                    Some(is_after)
                        if moves < LONGEST_CORRIDOR && !self.stops.are_in_line_with(here) =>
                    {
                        way = usize::from(!is_level) ^ (3 * usize::from(is_after));
                    }
                    _ if end.is_open() => {
                        return self.add(
                            stencil,
                            here,
                            cost + moves * self.stops.straight,
                            way,
                            true,
                        );
                    }
                    _ => return,
                }
                (line, place) = (place, line);
                // Corridors are followed only where no corner is cut, and there all stencils scan alike.
                end = scan(Stencil::Four, &self.lines.0[way % 4], line, place);
            }
        })
    }

    #[inline(always)]
    fn end_scan(&mut self, stencil: Stencil, from: Point, cost: u32, way: usize, moves: u32) {
        let [down, right] = OFFSETS[way].map(|way| i32::from(way) * moves as i32);
        self.add(
            stencil,
            [from[0] + down, from[1] + right],
            cost + moves * self.stops.straight,
            way,
            false,
        );
    }

    /// How many cells a run may have. It pauses in line with a stop, so that its own scans need not look for those.
    #[inline(always)]
    fn run_length(&self, node: Node, [down, right]: Point) -> u32 {
        let (from, to_goal) = (node.point(), (node.key - node.cost) >> self.nodes.shift());
        let to_line = |[row, col]: Point| {
            let rows = (row - from[0]) * down;
            let cols = if right == 0 {
                rows
            } else {
                (col - from[1]) * right
            };
            // A stop that is not ahead wraps around to a large number.
            (rows.min(cols) - 1) as u32
        };
        let longest = match self.stops.least(to_line) {
            ahead if ahead < 1 << 31 => (ahead + 1).min(LONGEST_RUN),
            _ => (STRAYING_RUN + self.nodes.bucket(node.key) as u32).min(LONGEST_RUN),
        };
        longest.min((to_goal / 2 + 1).max(SHORTEST_RUN))
    }

    /// Goes along a diagonal, or with four moves along a column, and scans in two directions from each cell. Its first
    /// move must be legal. It does four cells at a time.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn run<S: Simd>(&mut self, simd: S, stencil: Stencil, node: Node, way: usize) {
        let (is_slanted, mut here, mut cost) = (stencil != Stencil::Four, node.point(), node.cost);
        let offset @ [down, right] = OFFSETS[way].map(i32::from);
        let (step, mut left) = (
            [self.stops.straight, self.stops.diagonal][usize::from(is_slanted)],
            self.run_length(node, offset),
        );
        let ways = match is_slanted {
            true => [1 + usize::from(right > 0), 3 * usize::from(down > 0)],
            false => [1, 2],
        };
        // Lanes are in the order of the lines, which a run may cross backward.
        let orders =
            [down, if is_slanted { right } else { down }].map(|way| &ORDERS[usize::from(way < 0)]);
        let lead =
            |order: &Order| u64x4::load_array(simd, if is_slanted { order.lead } else { [1; 4] });
        loop {
            let next @ [row, col] = [here[0] + down, here[1] + right];
            let (line, place) = if is_slanted { (col, row) } else { (row, col) };
            let level = Beam::new(
                &self.lines.0[ways[0]],
                row - orders[0].back,
                col,
                lead(orders[0]),
            );
            let other = Beam::new(
                &self.lines.0[ways[1]],
                line - orders[1].back,
                place,
                lead(orders[1]),
            );
            let blocked = orders[0].cells_of(is_blocked(stencil, &level, down < 0));
            let mut pauses = 1 << (left - 1).min(4);
            if cuts_corners(stencil) {
                pauses |= orders[0].cells_of(has_cut_a_corner(&level, down < 0));
                pauses |= orders[1].cells_of(has_cut_a_corner(&other, right < 0));
            }
            let (last, pause) = (blocked.trailing_zeros(), pauses.trailing_zeros());
            let scanned = (last + 1).min(pause) as usize;
            let wanted = |order: &Order| u64x4::load_array(simd, order.first_cells[scanned.min(4)]);
            let (one, one_ends) = level.scan(stencil, wanted(orders[0]));
            let (two, two_ends) = other.scan(stencil, wanted(orders[1]));
            let ends = [one_ends, two_ends];
            for (beam, lane) in ones(one | two << 4).map(|at| (at / 4 % 2, at % 4)) {
                let cell = lane as i32 ^ orders[beam].back;
                let moves = ends[beam].moves(lane) - if is_slanted { cell as u32 } else { 0 };
                let from = [next[0] + down * cell, next[1] + right * cell];
                self.end_scan(
                    stencil,
                    from,
                    cost + step * (cell as u32 + 1),
                    ways[beam] % 4,
                    moves,
                );
            }
            self.work += RUN_WORK + WORD_WORK * (ends[0].most_words + ends[1].most_words);
            if last.min(pause) < 4 {
                if pause <= last {
                    let cell = [
                        next[0] + down * pause as i32,
                        next[1] + right * pause as i32,
                    ];
                    self.add(stencil, cell, cost + step * (pause + 1), way, false);
                }
                return;
            }
            (here, cost, left) = (
                [here[0] + 4 * down, here[1] + 4 * right],
                cost + 4 * step,
                left - 4,
            );
        }
    }
}

/// How four cells of a run lie in the lanes of a beam.
struct Order {
    /// The lane of the first cell.
    back: i32,
    /// Each lane has the bit with the number of its cell.
    lead: [u64; 4],
    /// The lanes of the first so many cells.
    first_cells: [[u64; 4]; 5],
    /// For each set of lanes, four bits that give the set of their cells.
    sets: u64,
}

const ALL: u64 = u64::MAX;

#[rustfmt::skip]
static ORDERS: [Order; 2] = [
    Order {
        back: 0,
        lead: [1, 2, 4, 8],
        first_cells: [[0; 4], [ALL, 0, 0, 0], [ALL, ALL, 0, 0], [ALL, ALL, ALL, 0], [ALL; 4]],
        sets: 0xFEDC_BA98_7654_3210,
    },
    Order {
        back: 3,
        lead: [8, 4, 2, 1],
        first_cells: [[0; 4], [0, 0, 0, ALL], [0, 0, ALL, ALL], [0, ALL, ALL, ALL], [ALL; 4]],
        sets: 0xF7B3_D591_E6A2_C480,
    },
];

impl Order {
    /// A bit for each cell whose lane is not 0.
    #[inline(always)]
    fn cells_of<S: Simd>(&self, lanes: u64x4<S>) -> u32 {
        !(self.sets >> (4 * lanes.simd_eq(0).to_bitmask())) as u32 & 0xF
    }
}

/// The walls in the lines that a run has just left, and in those that it enters next.
#[inline(always)]
fn behind_and_ahead<S: Simd>(beam: &Beam<S>, is_backward: bool) -> [u64x4<S>; 2] {
    let [before, _, after] = beam.walls;
    let swap = (before ^ after) & (ALL * u64::from(is_backward));
    [before ^ swap, after ^ swap]
}

/// The cells after which a run's next move is illegal, given its beam along the rows.
#[inline(always)]
fn is_blocked<S: Simd>(stencil: Stencil, beam: &Beam<S>, is_backward: bool) -> u64x4<S> {
    let [_, ahead] = behind_and_ahead(beam, is_backward);
    let (level, slanted) = (beam.walls[1] >> 1, ahead >> 1);
    beam.cells
        & match stencil {
            Stencil::Four => ahead,
            Stencil::Eight(Corners::Never) => slanted | ahead | level,
            Stencil::Eight(Corners::One) => slanted | ahead & level,
            _ => slanted,
        }
}

/// The cells that a run has entered past the end of a wall, so that a route may have to turn there.
#[inline(always)]
fn has_cut_a_corner<S: Simd>(beam: &Beam<S>, is_backward: bool) -> u64x4<S> {
    let [behind, _] = behind_and_ahead(beam, is_backward);
    beam.cells & behind & !(behind >> 1)
}
