//! Random worlds, of the kinds that stress a tiled engine.

use std::f64::consts::SQRT_2;
use std::ops::RangeInclusive;

use super::geometry::{Shape, Surface};
use super::tolls::Tolls;
use super::world::{Ground, World};
use crate::{Cell, Corners, CostModel};

const TILE: usize = 16;

/// What a random world may have beyond walls. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Variety {
    /// Every move takes 1.
    Steps,
    /// Any diagonal and cell size.
    Lengths,
    /// Costs of like sizes, and zero.
    Costs,
    /// Costs over many orders of magnitude.
    WildCosts,
}

pub struct Random {
    rng: fastrand::Rng,
    largest: usize,
    /// Whether worlds may be more than one flat map with four or eight moves.
    leaves_the_flat: bool,
    /// Whether they may have fences, seams and rules.
    pub adds_tolls: bool,
}

impl Random {
    pub fn new(seed: u64, largest: usize, leaves_the_flat: bool) -> Self {
        let rng = fastrand::Rng::with_seed(seed);
        Self {
            rng,
            largest,
            leaves_the_flat,
            adds_tolls: false,
        }
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    pub fn whole(&mut self, range: RangeInclusive<usize>) -> usize {
        // The same seed gives the same case where a usize has 32 bits.
        self.rng.u64(*range.start() as u64..=*range.end() as u64) as usize
    }

    pub fn real(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.rng.f64()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.whole(0..=choices.len() - 1)]
    }

    /// Some of `cells`, repeats allowed.
    pub fn some(&mut self, cells: &[Cell], count: RangeInclusive<usize>) -> Vec<Cell> {
        (0..self.whole(count)).map(|_| self.pick(cells)).collect()
    }

    /// A world with at least one open cell.
    pub fn world(&mut self, variety: Variety) -> World {
        let (rows, cols) = (self.side(), self.side());
        let eight = self.chance(0.55);
        let mut world = World {
            rows,
            cols,
            ground: Vec::new(),
            has_costs: variety >= Variety::Costs && self.chance(0.5),
            cell_size: (1.0, 1.0),
            shape: Shape::Squares,
            layers: None,
            depth: 1.0,
            links: Vec::new(),
            surface: Surface::default(),
            corners: eight.then(|| self.pick(&[Corners::Never, Corners::One, Corners::Always])),
            diagonal: None,
            model: self.pick(&[CostModel::Mean, CostModel::Enter]),
            clearance: None,
            size: None,
            tolls: Tolls::default(),
        };
        if variety >= Variety::Lengths && self.chance(0.4) {
            let mut size = || self.pick(&[0.1, 0.05, 0.5, 1.0, 2.0, 3.0, 30.0]);
            let (height, width) = (size(), size());
            world.cell_size = (height, self.pick(&[height, width]));
        }
        if eight && variety == Variety::Steps {
            world.diagonal = Some(1.0);
        } else if eight && world.cell_size.0 == world.cell_size.1 && self.chance(0.5) {
            let any = self.real(1.0, 2.0);
            world.diagonal = Some(self.pick(&[1.0, 1.0, 1.5, 2.0, any]));
        }
        if self.leaves_the_flat {
            self.reshape(&mut world, variety);
        }
        self.fill(&mut world, variety);
        if self.leaves_the_flat {
            self.furnish(&mut world, variety);
        }
        if self.adds_tolls {
            self.add_tolls(&mut world, variety);
        }
        world
    }

    fn fill(&mut self, world: &mut World, variety: Variety) {
        let (rows, cols) = (world.rows, world.cols);
        let mut open = self.layout(&World {
            layers: None,
            ..world.clone()
        });
        open[self.whole(0..=rows * cols - 1)] = true;
        let costs = match world.has_costs {
            true => self.costs(world, variety),
            false => vec![1.0; rows * cols],
        };
        let solid_share = self.pick(&[0.0, 0.0, 0.1, 0.6]);
        let ground = open.into_iter().zip(costs).map(|(open, cost)| match open {
            true => Ground::Open(cost),
            false if self.chance(solid_share) => Ground::Solid,
            false => Ground::Wall,
        });
        world.ground = ground.collect();
    }

    /// Gives the walker a radius or a size, unless that would leave it no room. Many radii just touch a wall.
    pub fn add_clearance(&mut self, world: &mut World) {
        let any = self.real(0.0, 9.0);
        let cells = self.pick(&[0.0, 0.5, 1.0, 1.5, SQRT_2 / 2.0, 2.0, 2.5, 5.5, 17.0, any]);
        world.clearance = Some(cells * self.pick(&[world.cell_size.0, world.cell_size.1]));
        world.size = None;
        world.tolls.fences.clear();
        world.tolls.occupied.clear();
        if self.chance(0.35) && world.has_even_squares() {
            (world.clearance, world.size) = (None, Some(self.pick(&[1, 2, 2, 3, 4, 17])));
        }
        if world.surface.degrees.is_some() || world.cleared().open_cells().is_empty() {
            (world.clearance, world.size) = (None, None);
        }
    }

    fn side(&mut self) -> usize {
        let (largest, tiles) = (self.largest, self.largest / TILE);
        match self.whole(0..=9) {
            0 => self.whole(1..=largest.min(3)),
            1..=3 if tiles > 0 => self.whole(1..=tiles) * TILE + self.whole(0..=2) - 1,
            _ => self.whole(largest.div_ceil(2)..=largest),
        }
    }

    /// Which cells are open.
    fn layout(&mut self, world: &World) -> Vec<bool> {
        let mut open = match self.whole(0..=9) {
            0 => vec![true; world.rows * world.cols],
            1 => self.maze(world),
            2 => self.serpentine(world),
            3 => self.rooms(world),
            4 | 5 => self.patchwork(world),
            6 => self.slants(world),
            _ => {
                let walls = self.pick(&[0.01, 0.05, 0.1, 0.2, 0.3, 0.38, 0.45, 0.6, 0.9]);
                world.cells().map(|_| !self.chance(walls)).collect()
            }
        };
        let flaws = self.pick(&[0.0, 0.0, 0.0, 0.02]);
        open.iter_mut().for_each(|open| *open ^= self.chance(flaws));
        open
    }

    pub fn maze(&mut self, world: &World) -> Vec<bool> {
        let mut open: Vec<bool> = world.cells().map(|cell| cell == (0, 0)).collect();
        let mut trail = vec![(0, 0)];
        while let Some(&here) = trail.last() {
            let ways = [(0, 2), (0, -2), (2, 0), (-2, 0)].into_iter();
            let ends = ways.filter_map(|(down, right)| world.shifted(here, [0, down, right]));
            let fresh: Vec<Cell> = ends.filter(|&end| !open[world.index(end)]).collect();
            if fresh.is_empty() {
                trail.pop();
                continue;
            }
            let next = self.pick(&fresh);
            open[world.index(next)] = true;
            open[world.index(here).midpoint(world.index(next))] = true;
            trail.push(next);
        }
        open
    }

    fn serpentine(&mut self, world: &World) -> Vec<bool> {
        let (pitch, upright) = (self.pick(&[2, 2, 3, 5]), self.chance(0.5));
        let is_open = |(row, col): Cell| {
            let (lane, along, length) = match upright {
                true => (col, row, world.rows),
                false => (row, col, world.cols),
            };
            lane % pitch != pitch - 1 || along == [length - 1, 0][lane / pitch % 2]
        };
        world.cells().map(is_open).collect()
    }

    /// Long thin walls with a few doors, often along the edges of tiles.
    fn rooms(&mut self, world: &World) -> Vec<bool> {
        let pitch = self.pick(&[5, 8, TILE, TILE, 23]);
        let (offset, doors) = (self.whole(0..=1), self.pick(&[0.0, 0.05, 0.2]));
        let in_wall = |at: usize| (at + offset).is_multiple_of(pitch);
        let is_open = |(row, col)| !(in_wall(row) || in_wall(col)) || self.chance(doors);
        world.cells().map(is_open).collect()
    }

    /// Blocks that are wholly open, wholly wall or noisy, often the very tiles.
    fn patchwork(&mut self, world: &World) -> Vec<bool> {
        let block = self.pick(&[4, 7, TILE, TILE, TILE]);
        let blocks = 0..world.rows * world.cols;
        let walls = Vec::from_iter(blocks.map(|_| self.pick(&[0.0, 0.0, 0.0, 0.3, 1.0, 1.0])));
        let is_open = |(row, col)| !self.chance(walls[world.index((row / block, col / block))]);
        world.cells().map(is_open).collect()
    }

    /// Diagonal walls or diagonal lanes, on which the corner rules disagree.
    fn slants(&mut self, world: &World) -> Vec<bool> {
        let (pitch, lanes) = (self.pick(&[2, 3, 4, TILE]), self.chance(0.5));
        let slope = self.pick(&[1, pitch - 1]);
        let is_open = |(row, col): Cell| (row + slope * col).is_multiple_of(pitch) == lanes;
        world.cells().map(is_open).collect()
    }

    fn costs(&mut self, world: &World, variety: Variety) -> Vec<f64> {
        let kind = self.whole(0..=if variety == Variety::WildCosts { 9 } else { 6 });
        let (level, phase) = (self.pick(&[0.0, 0.1, 1.0, 7.0]), self.real(0.0, 6.0));
        let cost = |(row, col): Cell| match kind {
            0 => level,
            1 => self.whole(1..=9) as f64,
            2 => self.pick(&[0.0, 0.0, 0.0, 1.0, 2.0]),
            3 => self.pick(&[0.1, 0.2, 0.3]),
            4 => self.real(0.0, 3.0),
            5 => 5.0 + 4.0 * (row as f64 / 7.0 + phase).sin() * (col as f64 / 9.0).cos(),
            6 => [0.0, 50.0, 1.0][(row / 5 + col / 11) % 3],
            7 => self.pick(&[0.0, 1e-12, 1.0, 1.0, 1e12]),
            _ => 10f64.powf(self.real(-6.0, 6.0)),
        };
        world.cells().map(cost).collect()
    }
}
