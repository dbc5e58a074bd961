//! A wave over cells and headings, for four or eight moves on one flat map.
//!
//! A tile has a plane of values for each heading. A walker moves only straight ahead, so a single sweep settles a plane's
//! moves, and a turn is one pass from a plane to the next. A visit does both by turns until nothing gains, and then
//! offers the edges of the planes that changed to the tiles ahead. A footprint is just another mask for each plane.

mod kernel;
mod planes;
mod visit;

use std::collections::BinaryHeap;

use bytemuck::Zeroable;
use fearless_simd::Level;
use kernel::{PlaneLane, Step};
use planes::Planes;
pub(super) use planes::release_scratch;

use super::kernel::Lines;
use super::state::{Footprint, Headings};
use super::tiles::{Attempt, Halt, Keyed, TileQueue};
use crate::graph::{Graph, SIDE};
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Error, Result};

/// The work of visiting one plane.
const PLANE_WORK: u64 = 200;

/// Work is counted once for so many visits.
const BATCH: u64 = 64;

/// What a wave over headings computes.
#[derive(Clone, Copy)]
pub(crate) struct TurnRule<'a, 'b> {
    pub graph: Graph<'a>,
    pub headings: &'a Headings,
    /// The wave counts in this many parts of the graph's counts, so that a turn can be a whole number.
    pub parts: f64,
    /// What each turn costs, in those parts.
    pub turns: &'b [f64],
    pub is_backward: bool,
    /// A cell to spread toward first.
    pub toward: Option<Cell>,
    pub covers_the_map: bool,
}

impl TurnRule<'_, '_> {
    pub fn fits(graph: &Graph) -> bool {
        graph.is_simple() && !graph.metric.is_any_angle
    }
}

/// A wave with its number type hidden.
pub(crate) trait TurnValues {
    /// Offers a value to a cell with one heading, or with each in which the walker fits there.
    fn seed(&mut self, cell: Cell, heading: Option<u8>, value: f64) -> Result<()>;

    /// Spreads the seeds until the key of every waiting tile is past `horizon`. Returns the lowest of those keys, or +∞.
    /// It halts if a value may have outgrown the lanes, after which none can be trusted.
    fn spread(&mut self, horizon: f64, workers: &Workers) -> Attempt<f64>;

    /// A cell's value with one heading, or its least. It is final if, with [`TurnValues::onward`], it is within the
    /// horizon.
    fn get(&self, cell: Cell, heading: Option<u8>) -> f64;

    /// The least that the way from a cell can cost, to the one that the wave spreads toward.
    fn onward(&self, cell: Cell) -> f64;

    /// Calls `visit` with each tile that the wave has met, and what [`TurnValues::get`] gives for its cells.
    fn for_tiles(
        &self,
        heading: Option<u8>,
        workers: &Workers,
        visit: &mut dyn FnMut(usize, &mut Lines<f64>) -> Result<()>,
    ) -> Result<()>;
}

pub(crate) struct TurnWave<'a, T> {
    graph: Graph<'a>,
    steps: Vec<Step<T>>,
    turns: Vec<T>,
    footprint: Option<&'a Footprint>,
    toward: Option<Cell>,
    /// The least that a vertical, a horizontal and a diagonal move can cost.
    least_moves: [f64; 3],
    planes: Planes,
    /// The largest value that a seed or another tile has given a tile.
    highest: T,
    level: Level,
    /// The places of the waiting tiles.
    queue: BinaryHeap<Keyed<u32>>,
}

impl<'a, T: PlaneLane> TurnWave<'a, T> {
    pub fn new(rule: &TurnRule<'a, '_>, level: Level) -> Result<Self> {
        let turns = rule.turns;
        let (graph, footprint) = (rule.graph, rule.headings.footprint.as_ref());
        let step = |heading: usize| {
            let [_, down, right] = (rule.headings).walk(
                heading as u8,
                rule.is_backward,
                &graph.terrain.layout,
                (0, 0),
            );
            let price = graph.metric.price([down, right]);
            let length = T::from_f64(price.enter * rule.parts);
            Step {
                down,
                right,
                length,
                price,
            }
        };
        let least_cost = graph
            .costs()
            .map_or(rule.parts, |costs| costs.least.overall);
        let least = |offset| graph.metric.price(offset).length() * least_cost;
        let diagonal = match graph.metric.stencil.has_diagonals() {
            true => least([1, 1]),
            false => least([1, 0]) + least([0, 1]),
        };
        let mut planes = Planes::new(&graph, turns.len(), footprint)?;
        if rule.covers_the_map {
            planes.expect_all::<T>()?;
        }
        Ok(Self {
            graph,
            steps: Vec::from_iter((0..turns.len()).map(step)),
            turns: Vec::from_iter(turns.iter().map(|&turn| T::from_f64(turn))),
            footprint,
            toward: rule.toward,
            least_moves: [least([1, 0]), least([0, 1]), diagonal],
            planes,
            highest: T::zeroed(),
            level,
            queue: BinaryHeap::new(),
        })
    }

    /// [`TurnValues::onward`] for the best cell in a square.
    fn onward_from(&self, (top, left): Cell, side: usize) -> f64 {
        let Some((row, col)) = self.toward else {
            return 0.0;
        };
        let gap = |first: usize, to: usize| {
            (first.saturating_sub(to) + to.saturating_sub(first + side - 1)) as f64
        };
        let ([vertical, horizontal, diagonal], rows, cols) =
            (self.least_moves, gap(top, row), gap(left, col));
        let slanted = rows.min(cols);
        (rows - slanted) * vertical + (cols - slanted) * horizontal + slanted * diagonal
    }

    /// The place of a real tile, which is added if it is new.
    #[inline(always)]
    fn open(&mut self, tile: usize) -> Result<usize> {
        match self.planes.place(tile) {
            Some(place) => Ok(place),
            None => self.add(tile),
        }
    }

    #[inline(never)]
    fn add(&mut self, tile: usize) -> Result<usize> {
        let onward = self.onward_from(self.graph.terrain.layout.corner(tile), SIDE);
        with_simd!(self.level, simd => (self.planes).add(simd, &self.graph, (tile, onward), &self.steps, self.footprint))
    }

    /// Notes that a plane of the tile in a place was lowered, to values from `least` to `most`.
    #[inline(always)]
    fn wake(&mut self, place: usize, plane: usize, [least, most]: [T; 2]) -> Result<()> {
        if most > self.highest {
            self.highest = most;
        }
        let tile = &mut self.planes.tiles[place];
        let key = least.into() + tile.onward;
        tile.fresh |= 1 << plane;
        if key < tile.key {
            tile.key = key;
            TileQueue::push(&mut self.queue, key, place as u32)?;
        }
        Ok(())
    }

    /// Halts unless every value in every tile is sure to fit the lanes.
    fn check_room(&self) -> Attempt<()> {
        // The way to a pose passes each other pose of its tile once at most, and one more step leaves the tile.
        let lengths = self
            .steps
            .iter()
            .map(|step| step.length)
            .chain(self.turns.iter().copied());
        let longest = lengths.fold(0.0, |most: f64, length| most.max(length.into()));
        match self.highest.into() + (SIDE * SIDE * self.steps.len()) as f64 * longest
            < T::NEVER.into()
        {
            true => Ok(()),
            false => Err(Halt::Overflow),
        }
    }

    fn chosen(&self, heading: Option<u8>) -> std::ops::Range<usize> {
        heading.map_or(0..self.steps.len(), |one| {
            usize::from(one)..usize::from(one) + 1
        })
    }
}

#[inline(always)]
fn widened<T: PlaneLane>(value: T) -> f64 {
    if value < T::NEVER {
        value.into()
    } else {
        f64::INFINITY
    }
}

impl<T: PlaneLane> TurnValues for TurnWave<'_, T> {
    fn seed(&mut self, cell: Cell, heading: Option<u8>, value: f64) -> Result<()> {
        let (at, value) = (
            self.graph.terrain.layout.tile_cell(cell),
            T::from_f64(value),
        );
        let (place, count) = (self.open(at.tile)?, self.steps.len());
        for plane in self.chosen(heading) {
            let (tiles, planes) = self.planes.split::<T>();
            let held = &mut planes[place * count + plane][at.row][at.col];
            if value < *held && tiles[place].blocked[plane][at.row] >> at.col & 1 == 0 {
                *held = value;
                self.wake(place, plane, [value; 2])?;
            }
        }
        Ok(())
    }

    fn spread(&mut self, horizon: f64, workers: &Workers) -> Attempt<f64> {
        let (work, tiles) = (
            PLANE_WORK * self.steps.len() as u64,
            self.graph.terrain.layout.tiles(),
        );
        let mut spare = Zeroable::zeroed();
        // A value that has outgrown the lanes only stops spreading, so it is enough to look now and then.
        while self
            .check_room()
            .map(|()| self.queue.lowest())
            .map(|key| key <= horizon && key < f64::INFINITY)?
        {
            with_simd!(self.level, simd => {
                for _ in 0..BATCH {
                    let Some(place) = TileQueue::pop(&mut self.queue, horizon) else { break };
                    if self.planes.tiles[place as usize].fresh != 0 {
                        self.visit(simd, place as usize, &mut spare)?;
                    }
                }
                Ok::<_, Error>(())
            })?;
            workers.count(BATCH * work, self.planes.tiles.len() as f64 / tiles as f64)?;
        }
        Ok(self.queue.lowest())
    }

    fn get(&self, cell: Cell, heading: Option<u8>) -> f64 {
        let at = self.graph.terrain.layout.tile_cell(cell);
        let planes = (self.planes.place(at.tile)).map_or(&[][..], |place| {
            &self.planes.of::<T>(place)[self.chosen(heading)]
        });
        (planes.iter()).fold(f64::INFINITY, |least, plane| {
            least.min(widened(plane[at.row][at.col]))
        })
    }

    fn onward(&self, cell: Cell) -> f64 {
        self.onward_from(cell, 1)
    }

    fn for_tiles(
        &self,
        heading: Option<u8>,
        workers: &Workers,
        visit: &mut dyn FnMut(usize, &mut Lines<f64>) -> Result<()>,
    ) -> Result<()> {
        let mut values = [[0.0; SIDE]; SIDE];
        for (place, tile) in self.planes.tiles.iter().enumerate() {
            let planes = &self.planes.of::<T>(place)[self.chosen(heading)];
            with_simd!(self.level, _simd => {
                for row in 0..SIDE {
                    let mut least = planes[0][row];
                    for plane in &planes[1..] {
                        for col in 0..SIDE {
                            let value = plane[row][col];
                            least[col] = if value < least[col] { value } else { least[col] };
                        }
                    }
                    for col in 0..SIDE {
                        values[row][col] = widened(least[col]);
                    }
                }
            });
            visit(tile.number, &mut values)?;
            workers.count(PLANE_WORK, 1.0)?;
        }
        Ok(())
    }
}
