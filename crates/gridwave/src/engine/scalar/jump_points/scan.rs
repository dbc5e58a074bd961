//! Finding a node's successors, by scanning the walls a word at a time.

use super::nodes::{Node, Nodes, Point};
use super::turns::{cuts_corners, turns};
use crate::graph::{OFFSETS, Stencil, WallLines, ones};

/// A scan moves on by this many cells with each word, and pauses after so many words. A run
/// pauses after so many cells, or once it has strayed so many moves from the way to the goal. The
/// pauses keep the work for a near goal small on a large, empty map.
const CELLS_PER_WORD: i32 = 55;
const WORDS_PER_SCAN: i32 = 6;
const CELLS_PER_RUN: usize = 48;
const STRAY_MOVES: u32 = 24;

/// Each of a node's four runs may add two nodes for each cell, and each of its scans one.
pub(super) const MOST_NEW_NODES: usize = 8 * CELLS_PER_RUN + 4;

/// No key is more moves than this above that of the node that it was found from.
pub(super) const MOST_RISE: u32 = STRAY_MOVES + 4 + 2 * (CELLS_PER_WORD * WORDS_PER_SCAN) as u32;

pub(super) struct Scanner<'a> {
    pub lines: &'a WallLines,
    pub goal: Point,
    pub straight: u32,
    /// With four moves, this is two straight ones.
    pub diagonal: u32,
    pub nodes: &'a mut Nodes,
    /// The number of the node that is being expanded.
    pub parent: u32,
}

impl Scanner<'_> {
    /// A cost so far, plus the least that the way on to the goal can cost.
    #[inline(always)]
    pub fn key(&self, [row, col]: Point, cost: u32) -> u64 {
        let (down, across) = (row.abs_diff(self.goal[0]), col.abs_diff(self.goal[1]));
        let [diagonals, straights] = [down.min(across), down.abs_diff(across)].map(u64::from);
        u64::from(cost)
            + diagonals * u64::from(self.diagonal)
            + straights * u64::from(self.straight)
    }

    #[inline(always)]
    pub fn add(&mut self, point: Point, cost: u32, way_in: usize) {
        self.nodes.add(Node {
            point: point.map(|place| place as u16),
            cost,
            key: self.key(point, cost) as u32,
            parent: self.parent,
            way_in: way_in as u8,
        });
    }

    #[inline(always)]
    pub fn expand(&mut self, stencil: Stencil, node: Node) {
        let (here, cost, [row, col]) = (node.point(), node.cost, node.point.map(usize::from));
        let walls = self.lines.walls_around((row, col));
        let ways = turns(stencil, node.way_in.into(), walls) & stencil.open_moves(walls);
        let most_key = node.key + STRAY_MOVES * self.straight;
        for way in ones(ways.into()) {
            match (way, stencil) {
                (0, Stencil::Four) => self.run::<0, 1, 2>(stencil, here, cost, most_key),
                (3, Stencil::Four) => self.run::<3, 1, 2>(stencil, here, cost, most_key),
                (0, _) => _ = self.scan::<0>(stencil, here, cost),
                (1, _) => _ = self.scan::<1>(stencil, here, cost),
                (2, _) => _ = self.scan::<2>(stencil, here, cost),
                (3, _) => _ = self.scan::<3>(stencil, here, cost),
                (_, Stencil::Four) => {}
                (4, _) => self.run::<4, 0, 1>(stencil, here, cost, most_key),
                (5, _) => self.run::<5, 0, 2>(stencil, here, cost, most_key),
                (6, _) => self.run::<6, 3, 1>(stencil, here, cost, most_key),
                _ => self.run::<7, 3, 2>(stencil, here, cost, most_key),
            }
        }
    }

    /// Looks along a straight line for the goal or a forced turn, and adds a node there. Returns
    /// whether the very next cell is a wall.
    #[inline(always)]
    fn scan<const WAY: usize>(&mut self, stencil: Stencil, from: Point, cost: u32) -> bool {
        let [down, right] = OFFSETS[WAY].map(i32::from);
        let (lines, along) = if down == 0 {
            (&self.lines.rows, 1)
        } else {
            (&self.lines.cols, 0)
        };
        let (first, sign) = (
            lines.position(from[1 - along] as isize, from[along] as isize),
            down + right,
        );
        let (mut moves, mut is_dead_end) = (0, false);
        for _ in 0..WORDS_PER_SCAN {
            let position = first.wrapping_add_signed((sign * moves) as isize);
            let stop = match sign {
                1 => first_stop::<true>(stencil, lines.words::<true>(position)),
                _ => first_stop::<false>(stencil, lines.words::<false>(position)),
            };
            moves += stop.0.min(CELLS_PER_WORD);
            if stop.0 <= CELLS_PER_WORD {
                is_dead_end = stop.1;
                break;
            }
        }
        let (is_blocked, to_goal) = (
            is_dead_end & (moves == 1),
            (self.goal[along] - from[along]) * sign,
        );
        if from[1 - along] == self.goal[1 - along] && (1..=moves).contains(&to_goal) {
            (moves, is_dead_end) = (to_goal, false);
        }
        if !is_dead_end {
            let end = [from[0] + down * moves, from[1] + right * moves];
            self.add(end, cost + moves as u32 * self.straight, WAY);
        }
        is_blocked
    }

    /// Goes along a diagonal, or with four moves along a column, and scans in two directions from
    /// each cell. Its first move must be legal.
    #[inline(always)]
    fn run<const WAY: usize, const ONE: usize, const OTHER: usize>(
        &mut self,
        stencil: Stencil,
        mut here: Point,
        mut cost: u32,
        most_key: u32,
    ) {
        let ([down, right], rows) = (OFFSETS[WAY].map(i32::from), &self.lines.rows);
        let wall = |[row, col]: Point| rows.is_wall(rows.position(row as isize, col as isize));
        for left in (0..CELLS_PER_RUN).rev() {
            let [row, col] = [here[0] + down, here[1] + right];
            (here, cost) = (
                [row, col],
                cost + if right == 0 {
                    self.straight
                } else {
                    self.diagonal
                },
            );
            let must_turn = cuts_corners(stencil)
                && (wall([row - down, col]) & !wall([row - down, col + right])
                    | wall([row, col - right]) & !wall([row + down, col - right]));
            if left == 0 || must_turn || here == self.goal || self.key(here, cost) > most_key.into()
            {
                return self.add(here, cost, WAY);
            }
            let sides = [
                self.scan::<ONE>(stencil, here, cost),
                self.scan::<OTHER>(stencil, here, cost),
            ];
            let is_stopped = right != 0 && stencil.stopped(sides[0].into(), sides[1].into()) != 0;
            if is_stopped | wall([row + down, col + right]) {
                return;
            }
        }
    }
}

/// How far it is to the first wall or forced turn in some words of walls, and whether that is a wall.
#[inline(always)]
fn first_stop<const FORWARD: bool>(stencil: Stencil, [own, one, other]: [u64; 3]) -> (i32, bool) {
    let later = |bits: u64| if FORWARD { bits << 1 } else { bits >> 1 };
    let earlier = |bits: u64| if FORWARD { bits >> 1 } else { bits << 1 };
    let wall_ends = |side: u64| match cuts_corners(stencil) {
        true => side & !earlier(side),
        false => later(side) & !side,
    };
    let stops = later(earlier(own | wall_ends(one) | wall_ends(other)));
    let first = |bits: u64| {
        if FORWARD {
            bits.trailing_zeros()
        } else {
            bits.leading_zeros()
        }
    };
    (first(stops) as i32, first(stops) == first(own))
}
