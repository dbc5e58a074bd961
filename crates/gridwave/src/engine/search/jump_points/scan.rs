//! Finding a node's successors.

use super::nodes::{Node, Nodes, Point};
use super::ray::{LONGEST_SCAN, Ray};
use super::turns::{cuts_corners, turns};
use crate::graph::{OFFSETS, Stencil, WallLines, ones};

/// A diagonal run also stops and leaves a node: after so many cells, or once it has strayed so many moves from the
/// way to the goal.
const CELLS_PER_RUN: usize = 48;
const STRAY_MOVES: u32 = 24;

/// Each of a node's four runs may add two nodes for each cell, and each of its scans one.
pub(super) const MOST_NEW_NODES: usize = 8 * CELLS_PER_RUN + 4;

/// No key is more moves than this above that of the node that it was found from.
pub(super) const MOST_RISE: u32 = STRAY_MOVES + 16 + 2 * LONGEST_SCAN;

/// The work of one cell of a run, with the first words of its two scans.
const RUN_WORK: u64 = 10;

pub(super) struct Scanner<'a> {
    pub lines: &'a WallLines,
    pub goal: Point,
    pub straight: u32,
    /// With four moves, this is two straight ones.
    pub diagonal: u32,
    pub nodes: &'a mut Nodes,
    /// The number of the node that is being expanded.
    pub parent: u32,
    pub work: u64,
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

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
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
                (0, _) => self.scan_from_node::<0>(stencil, here, cost),
                (1, _) => self.scan_from_node::<1>(stencil, here, cost),
                (2, _) => self.scan_from_node::<2>(stencil, here, cost),
                (3, _) => self.scan_from_node::<3>(stencil, here, cost),
                (_, Stencil::Four) => {}
                (4, _) => self.run::<4, 0, 1>(stencil, here, cost, most_key),
                (5, _) => self.run::<5, 0, 2>(stencil, here, cost, most_key),
                (6, _) => self.run::<6, 3, 1>(stencil, here, cost, most_key),
                _ => self.run::<7, 3, 2>(stencil, here, cost, most_key),
            }
        }
    }

    #[inline(always)]
    fn scan_from_node<const WAY: usize>(&mut self, stencil: Stencil, from: Point, cost: u32) {
        let ray = Ray::<WAY>::new(self.lines, from);
        let along = Ray::<WAY>::ALONG;
        let (mut moves, mut is_dead_end) =
            ray.first_stop(stencil, ray.words(0), from, &mut self.work);
        let to_goal = (self.goal[along] - from[along]) * Ray::<WAY>::SIGN;
        if from[1 - along] == self.goal[1 - along] && (1..=moves).contains(&to_goal) {
            (moves, is_dead_end) = (to_goal, false);
        }
        self.end_scan::<WAY>(from, cost, (moves, is_dead_end));
    }

    #[inline(always)]
    fn end_scan<const WAY: usize>(
        &mut self,
        from: Point,
        cost: u32,
        (moves, is_dead_end): (i32, bool),
    ) {
        if !is_dead_end {
            let [down, right] = OFFSETS[WAY].map(i32::from);
            let end = [from[0] + down * moves, from[1] + right * moves];
            self.add(end, cost + moves as u32 * self.straight, WAY);
        }
    }

    /// Goes along a diagonal, or with four moves along a column, and scans in two directions from
    /// each cell. Its first move must be legal. It pauses in line with the goal, so that these scans
    /// need not look for it.
    #[inline(always)]
    fn run<const WAY: usize, const ONE: usize, const OTHER: usize>(
        &mut self,
        stencil: Stencil,
        from: Point,
        mut cost: u32,
        most_key: u32,
    ) {
        let offset @ [down, right] = OFFSETS[WAY].map(i32::from);
        let mut one = Ray::<ONE>::new(self.lines, from);
        let mut other = Ray::<OTHER>::new(self.lines, from);
        let step = [self.straight, self.diagonal][usize::from(right != 0)];
        let (mut here, mut work) = (from, self.work);
        for left in (0..CELLS_PER_RUN).rev() {
            here = [here[0] + down, here[1] + right];
            (one, other, cost) = (one.moved(offset), other.moved(offset), cost + step);
            work += RUN_WORK;
            let words = [one.words(0), other.words(0)];
            let must_turn = cuts_corners(stencil)
                && Ray::<ONE>::is_wall_end(words[0][behind(right)])
                    | Ray::<OTHER>::is_wall_end(words[1][behind(down)]);
            let is_in_line = here[0] == self.goal[0] || right != 0 && here[1] == self.goal[1];
            let pauses = left % 4 == 0 && (left == 0 || self.key(here, cost) > most_key.into());
            if must_turn || is_in_line || pauses {
                self.add(here, cost, WAY);
                break;
            }
            let stop = one.first_stop(stencil, words[0], here, &mut work);
            self.end_scan::<ONE>(here, cost, stop);
            let stop = other.first_stop(stencil, words[1], here, &mut work);
            self.end_scan::<OTHER>(here, cost, stop);
            if is_blocked::<OTHER>(stencil, offset, words[1]) {
                break;
            }
        }
        self.work = work;
    }
}

/// Which of a ray's words holds the line that a run has just left, if it crosses lines this `way`.
#[inline(always)]
fn behind(way: i32) -> usize {
    if way > 0 { 1 } else { 2 }
}

/// Whether a run's next move is illegal, given the words of its ray along the row.
#[inline(always)]
fn is_blocked<const WAY: usize>(stencil: Stencil, [down, right]: Point, words: [u64; 3]) -> bool {
    let (wall, ahead) = (Ray::<WAY>::is_wall, words[behind(-down)]);
    let [upright, level] = [wall(ahead, 0), wall(words[0], 1)].map(u16::from);
    match right {
        0 => upright != 0,
        _ => wall(ahead, 1) | (stencil.stopped(upright, level) != 0),
    }
}
