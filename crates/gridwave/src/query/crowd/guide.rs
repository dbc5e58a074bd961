//! Reading the next leg of a walk off a way.
//!
//! At any angle, people glide down the slope of the values, from one side of a cell to another. With a fixed set
//! of moves they make just those moves, at just their costs, so someone who is alone takes the field's own time.
//! Either way each leg leads to an open cell with a lower value. So no one passes a wall, or walks in a circle.

use std::sync::Arc;

use super::outlook::Outlooks;
use super::scene::Scene;
use super::site::{Point, between, centre, float, length, unit};
use super::ways::{LEAST_COST, Way};
use crate::graph::{Graph, Move, MoveKind};
use crate::memory::{push, zeroed};
use crate::number::Number;
use crate::{Cell, Error, ErrorKind, Result};

/// The cells along the side of a block.
const BLOCK: usize = 8;

/// It marks a block whose cells must be asked one by one for their exits.
const DIVIDED: u32 = u32::MAX;

/// A straight piece of a walk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// Its direction, as a unit vector in metres.
    pub heading: Point,
    /// After `length` metres the walker is in `cell`, and then goes on for `beyond`.
    pub length: f64,
    pub cell: Cell,
    pub beyond: f64,
    /// The cost of a metre.
    pub pace: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Next {
    Walk(Leg),
    /// The number of a link, and its far end.
    Stair(usize, Cell),
    /// The number of an exit.
    Out(usize),
}

/// A way, with what one run has worked out about it.
pub(super) struct Guide {
    pub way: Arc<Way>,
    /// The index of the [family](super::scene::Family) whose people may follow it.
    pub family: usize,
    /// For each cell that was asked about: one more than the index of the next, and the bits of the move's cost as
    /// an `f32`, which is NaN for a link.
    moves: Vec<[u32; 2]>,
    /// For each cell that was asked about, one more than the number of the exit that it leads to.
    exits: Vec<u32>,
    /// The same for each block of cells, or [`DIVIDED`].
    block_exits: Vec<u32>,
    trail: Vec<usize>,
    pub outlooks: Outlooks,
    /// The heading of the lane in each patch. It is empty until someone is in a crowd.
    pub lanes: Vec<Point>,
}

impl Leg {
    /// The leg from a point to the side of its cell. Its cell may be a wall, or off the map.
    #[inline]
    pub fn to_side(cell: Cell, at: Point, heading: Point, scale: Point, pace: f64) -> Self {
        let to_side = |axis: usize, first: usize| match heading[axis] {
            0.0 => f64::INFINITY,
            part => (float(first) + f64::from(part > 0.0) - at[axis]) * scale[axis] / part,
        };
        let onward =
            |first: usize, part: f64| first.wrapping_add_signed(if part < 0.0 { -1 } else { 1 });
        let (length, cell) = match (to_side(0, cell.0), to_side(1, cell.1)) {
            (down, right) if down < right => (down, (onward(cell.0, heading[0]), cell.1)),
            (_, right) => (right, (cell.0, onward(cell.1, heading[1]))),
        };
        Self {
            heading,
            length: length.at_least(0.0),
            cell,
            beyond: 0.0,
            pace,
        }
    }

    /// The point so many metres along it.
    #[inline]
    pub fn along(&self, from: Point, metres: f64, scale: Point) -> Point {
        [0, 1].map(|axis| from[axis] + self.heading[axis] * metres / scale[axis])
    }
}

/// The nearest point within a cell. It undoes rounding, and crosses the seam of a map that circles the earth.
#[inline]
pub(super) fn settled(at: Point, (row, col): Cell) -> Point {
    let within = |at: f64, first: f64| match (at - first).abs() < 3.0 {
        true => at.at_least(first + 1e-6).at_most(first + (1.0 - 1e-6)),
        false => first + 0.5,
    };
    [within(at[0], float(row)), within(at[1], float(col))]
}

impl Guide {
    pub fn new(way: Arc<Way>, family: usize) -> Self {
        Self {
            way,
            family,
            moves: Vec::new(),
            exits: Vec::new(),
            block_exits: Vec::new(),
            trail: Vec::new(),
            outlooks: Outlooks::default(),
            lanes: Vec::new(),
        }
    }

    /// What someone does next who is at a point of a cell that has a way out.
    #[inline]
    pub fn next(&mut self, scene: &Scene, cell: Cell, at: Point) -> Result<Next> {
        if self.way.ends_in(cell) {
            return Ok(Next::Out(self.way.exit_at(cell)));
        } else if self.way.is_any_angle()
            && let Some(leg) = self.glide(scene, cell, at)
        {
            return Ok(Next::Walk(leg));
        }
        let (to, cost) = self.next_move(scene, cell)?;
        Ok(match cost.is_nan() {
            true => Next::Stair(self.way.stair([cell, to]), to),
            false => Next::Walk(hop(scene, [cell, to], at, cost)),
        })
    }

    /// The number of the exit that the way from a cell leads to, if it has one. A block of cells whose corners agree
    /// is taken to lead to one exit, which keeps the answers for a large crowd in the cache.
    #[inline]
    pub fn exit_near(&mut self, scene: &Scene, cell @ (row, col): Cell) -> Result<Option<u32>> {
        let layout = scene.site.layout();
        let across = layout.cols.div_ceil(BLOCK);
        if self.block_exits.is_empty() {
            self.block_exits = zeroed(layout.rows.div_ceil(BLOCK) * across)?;
        }
        let block = row / BLOCK * across + col / BLOCK;
        if self.block_exits[block] == 0 {
            self.block_exits[block] = self
                .common_exit(scene, cell)?
                .map_or(DIVIDED, |exit| exit + 1);
        }
        match self.block_exits[block] {
            DIVIDED => self.exit_from(scene, cell),
            exit => Ok(Some(exit - 1)),
        }
    }

    /// The exit of all four corners of a cell's block. Large cells leave room for whole rooms between those.
    #[cold]
    fn common_exit(&mut self, scene: &Scene, (row, col): Cell) -> Result<Option<u32>> {
        let (layout, mut exits) = (scene.site.layout(), [None; 4]);
        for (exit, [down, right]) in exits.iter_mut().zip([[0, 0], [0, 1], [1, 0], [1, 1]]) {
            let corner = (
                row - row % BLOCK + down * (BLOCK - 1),
                col - col % BLOCK + right * (BLOCK - 1),
            );
            if layout.contains(corner) && scene.site.is_picture() {
                *exit = self.exit_from(scene, corner)?;
            }
        }
        Ok(exits[0].filter(|_| exits == [exits[0]; 4]))
    }

    /// The number of the exit that the way from a cell leads to, if it has one.
    pub fn exit_from(&mut self, scene: &Scene, mut cell: Cell) -> Result<Option<u32>> {
        let layout = scene.site.layout();
        if self.way.value(cell) == f64::INFINITY {
            return Ok(None);
        }
        if self.exits.is_empty() {
            self.exits = zeroed(layout.cells())?;
        }
        while self.exits[layout.index(cell)] == 0 {
            if self.way.ends_in(cell) {
                self.exits[layout.index(cell)] = self.way.exit_at(cell) as u32 + 1;
                break;
            }
            push(&mut self.trail, layout.index(cell))?;
            cell = match self.way.is_any_angle() {
                true => {
                    best_move(&self.way, cell)
                        .ok_or_else(|| too_uneven(scene, cell))?
                        .to
                }
                false => self.next_move(scene, cell)?.0,
            };
        }
        let exit = self.exits[layout.index(cell)];
        self.trail
            .drain(..)
            .for_each(|index| self.exits[index] = exit);
        Ok(Some(exit - 1))
    }

    /// It is `None` where the slope may mislead: at a link, and where costs change sharply.
    #[inline]
    fn glide(&self, scene: &Scene, cell @ (row, col): Cell, at: Point) -> Option<Leg> {
        let (way, site) = (&*self.way, &scene.site);
        let (terrain, values) = (way.terrain(), way.values());
        let (layout, scale) = (&terrain.layout, site.scale(row));
        if way.has_stairs() && scene.link_ends.holds(cell) {
            return None;
        }
        let (index, cols) = (layout.index(cell), layout.cols);
        let floor = layout.layer_around(row);
        let fall = |is_on_map: bool, index: usize| match is_on_map {
            true => values[layout.index(cell)] - values[index],
            false => 0.0,
        };
        let slope = |back: f64, forth: f64| match back > forth {
            true => -back.at_least(0.0),
            false => forth.at_least(0.0),
        };
        let up = fall(row > floor.start, index.wrapping_sub(cols));
        let down = slope(up, fall(row + 1 < floor.end, index + cols)) / scale[0];
        let left = fall(col > 0, index.wrapping_sub(1));
        let right = slope(left, fall(col + 1 < cols, index + 1)) / scale[1];
        let steepness = length([down, right]);
        if steepness <= 0.0 {
            return None;
        }
        let heading = [down / steepness, right / steepness];
        let mut leg = Leg::to_side(cell, at, heading, scale, 1.0);
        if terrain.costs.is_some() {
            let [here, there] = [cell, leg.cell].map(|cell| terrain.cost(cell));
            if here.max(there) > 1.5 * here.min(there) {
                return None;
            }
            leg.pace = site.walkable.terrain().cost(cell).max(LEAST_COST);
        }
        // Distances run to the centre of an exit's cell.
        if way.ends_in(leg.cell) {
            leg.beyond = 0.5 * scale[usize::from(leg.cell.0 == row)];
        }
        Some(leg)
    }

    /// The cell that the best move leads to, and what that costs without tolls, or NaN for a link.
    fn next_move(&mut self, scene: &Scene, cell: Cell) -> Result<(Cell, f64)> {
        let layout = scene.site.layout();
        if self.moves.is_empty() {
            self.moves = zeroed(layout.cells())?;
        }
        let known = &mut self.moves[layout.index(cell)];
        if known[0] == 0 {
            let step = best_move(&self.way, cell).ok_or_else(|| too_uneven(scene, cell))?;
            let graph = Graph::new(scene.site.walkable.terrain(), scene.metric);
            let cost = match step.kind {
                MoveKind::Link => f64::NAN,
                _ if !self.way.is_repriced => self.way.graph().after(0.0, &step),
                kind => graph.after_step(0.0, cell, step.to, kind),
            };
            *known = [layout.index(step.to) as u32 + 1, (cost as f32).to_bits()];
        }
        let (to, cols) = (known[0] - 1, layout.cols as u32);
        let to = ((to / cols) as usize, (to % cols) as usize);
        Ok((to, f32::from_bits(known[1]).into()))
    }
}

fn best_move(way: &Way, cell: Cell) -> Option<Move> {
    let (graph, here) = (way.graph(), way.value(cell));
    let (mut best, mut least) = (None, f64::INFINITY);
    let mut offer = |step: Move| {
        let value = way.value(step.to);
        let through = graph.after(value, &step);
        // Of equal moves the first is kept, or rounding would make people zigzag.
        if value < here && through + 1e-13 * through.abs() < least {
            (best, least) = (Some(step), through);
        }
    };
    if !graph.metric.is_weighted || way.is_any_angle() {
        graph.for_successors(cell, offer);
        return best;
    }
    // A weight takes long to work out, and most moves could not be the best even on the cheapest ground.
    let cheapest = graph.costs().map_or(1.0, |costs| costs.least.overall);
    let may_be_best = |&&offset: &&_| {
        graph.terrain.layout.moved(cell, offset).is_some_and(|to| {
            way.value(to) + 0.99 * graph.least_price(offset, cheapest) <= here + 1e-9 * here.abs()
        })
    };
    let walks = graph.metric.stencil.walks().iter().filter(may_be_best);
    let walks = walks.filter_map(|&offset| graph.weighted_successor(cell, offset));
    walks.chain(graph.links_at(cell, true)).for_each(&mut offer);
    best
}

fn too_uneven(scene: &Scene, cell: Cell) -> Error {
    let layout = scene.site.layout();
    let message = format!(
        "a step from {} costs too little beside the whole way for people to follow it; raise the lowest costs",
        layout.name(cell)
    );
    layout.blame(cell, Error::new(ErrorKind::Cost, message))
}

/// The leg for one move of the map. People keep their place within the cell, unless that could graze a wall.
fn hop(scene: &Scene, [from, to]: [Cell; 2], at: Point, cost: f64) -> Leg {
    let (site, scale) = (&scene.site, scene.site.scale(from.0));
    let (down, mut right) = (
        to.0 as isize - from.0 as isize,
        to.1 as isize - from.1 as isize,
    );
    if right.abs() > 2 {
        right -= right.signum() * site.layout().cols as isize;
    }
    let span = [down as f64 * scale[0], right as f64 * scale[1]];
    let (metres, corners) = (length(span), [(from.0, to.1), (to.0, from.1)]);
    let pace = (cost / metres).max(LEAST_COST);
    let is_slanted = down != 0 && right != 0;
    if is_slanted && !corners.iter().all(|&cell| site.walkable.is_open(cell)) {
        let inward = between(at, centre(from), scale);
        if length(inward) > 1e-4 * scale[0] {
            return Leg {
                heading: unit(inward),
                length: length(inward),
                cell: from,
                beyond: 0.0,
                pace,
            };
        }
    }
    Leg {
        heading: span.map(|part| part / metres),
        length: metres / 2.0,
        cell: to,
        beyond: metres / 2.0,
        pace,
    }
}
