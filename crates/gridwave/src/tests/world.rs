//! A map and the rules of moving on it, as plain data: the model that the oracles search.

use std::fmt;

use super::geometry::{Shape, Surface};
use super::tolls::Tolls;
use crate::{Cell, Corners, CostModel, Grid, Link, Moves};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Open(f64),
    Wall,
    Solid,
}

#[derive(Clone)]
pub struct World {
    pub rows: usize,
    pub cols: usize,
    pub ground: Vec<Ground>,
    pub has_costs: bool,
    pub cell_size: (f64, f64),
    pub shape: Shape,
    /// `rows` counts those of all layers.
    pub layers: Option<usize>,
    pub depth: f64,
    pub links: Vec<Link>,
    pub surface: Surface,
    /// Among squares, `None` is 4 moves.
    pub corners: Option<Corners>,
    pub diagonal: Option<f64>,
    pub model: CostModel,
    pub clearance: Option<f64>,
    pub size: Option<usize>,
    pub tolls: Tolls,
}

impl World {
    pub fn grid(&self) -> Grid {
        // A link's ends may turn into walls once it is made.
        let (mut opened, ends) = (
            self.clone(),
            self.links.iter().flat_map(|link| [link.from(), link.to()]),
        );
        let closed = Vec::from_iter(ends.filter(|&end| !self.is_open(end)));
        closed
            .iter()
            .for_each(|&end| opened.set(end, Ground::Open(1.0)));
        let mut grid = opened.cells_as_grid();
        let (height, width) = self.cell_size;
        grid.set_cell_size(height, width).unwrap();
        grid.set_cell_depth(self.depth).unwrap();
        self.links.iter().for_each(|&link| grid.link(link).unwrap());
        for end in closed {
            match self.at(end) {
                Ground::Solid => grid.set_solid(end).unwrap(),
                _ => grid.set_open(end, false).unwrap(),
            }
        }
        if !self.surface.heights.is_empty() {
            grid.set_elevation(&self.surface.heights).unwrap();
        }
        if let Some((top, height, width)) = self.surface.degrees {
            grid.set_degrees(top, height, width).unwrap();
        }
        self.layers
            .inspect(|&count| grid.set_layers(count).unwrap());
        self.tolls.put_on(&mut grid);
        grid
    }

    fn cells_as_grid(&self) -> Grid {
        if self.has_costs {
            return Grid::from_costs(self.rows, self.cols, &self.costs()).unwrap();
        }
        let mut grid = Grid::from_mask(self.rows, self.cols, &self.mask()).unwrap();
        for cell in self.cells().filter(|&cell| self.at(cell) == Ground::Solid) {
            grid.set_solid(cell).unwrap();
        }
        grid
    }

    pub fn moves(&self) -> Moves {
        let moves = match self.shape {
            Shape::Squares if self.corners.is_none() => Moves::FOUR,
            Shape::Squares => Moves::EIGHT,
            Shape::Knights => Moves::SIXTEEN,
            Shape::Hexagons(layout) => Moves::hex(layout),
            Shape::Voxels(axes) => [Moves::SIX, Moves::EIGHTEEN, Moves::TWENTY_SIX][axes - 1],
        };
        let moves = self.corners.map_or(moves, |corners| moves.corners(corners));
        self.diagonal.map_or(moves, |length| moves.diagonal(length))
    }

    /// Whether the walker may have a size.
    pub fn has_even_squares(&self) -> bool {
        matches!(self.shape, Shape::Squares | Shape::Knights) && self.surface.degrees.is_none()
    }

    pub fn allows_jumps(&self) -> bool {
        matches!(self.shape, Shape::Squares | Shape::Knights)
    }

    pub fn mask(&self) -> Vec<bool> {
        self.cells().map(|cell| self.is_open(cell)).collect()
    }

    pub fn costs(&self) -> Vec<f64> {
        let cost = |ground: &Ground| match *ground {
            Ground::Open(cost) => cost,
            Ground::Wall => f64::INFINITY,
            Ground::Solid => f64::NAN,
        };
        self.ground.iter().map(cost).collect()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows * cols).map(move |index| (index / cols, index % cols))
    }

    pub fn open_cells(&self) -> Vec<Cell> {
        self.cells().filter(|&cell| self.is_open(cell)).collect()
    }

    pub fn index(&self, (row, col): Cell) -> usize {
        assert!(row < self.rows && col < self.cols, "off the map");
        row * self.cols + col
    }

    pub fn at(&self, cell: Cell) -> Ground {
        self.ground[self.index(cell)]
    }

    /// Opens a wall or builds one, here and on this world's grid.
    pub fn toggle(&mut self, grid: &mut Grid, cell: Cell) {
        let opens = !self.is_open(cell);
        grid.set_open(cell, opens).unwrap();
        self.set(
            cell,
            if opens {
                Ground::Open(1.0)
            } else {
                Ground::Wall
            },
        );
    }

    pub fn set(&mut self, cell: Cell, ground: Ground) {
        let index = self.index(cell);
        self.ground[index] = ground;
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        matches!(self.at(cell), Ground::Open(_))
    }

    /// The links that can be taken from a cell, or else to it: each as its other end and its cost.
    pub fn links_at(&self, cell: Cell, leaving: bool) -> impl Iterator<Item = (Cell, f64)> {
        let usable = self
            .links
            .iter()
            .filter(|link| self.is_open(link.from()) && self.is_open(link.to()));
        usable.filter_map(move |link| {
            let (near, far) = if leaving {
                (link.from(), link.to())
            } else {
                (link.to(), link.from())
            };
            let back = (far == cell && !link.is_one_way()).then_some(near);
            Some(((near == cell).then_some(far).or(back)?, link.cost()))
        })
    }

    /// The cost of the cheapest link from one cell to another.
    pub fn link_cost(&self, from: Cell, to: Cell) -> Option<f64> {
        let links = self.links_at(from, true).filter(|link| link.0 == to);
        links.map(|link| link.1).reduce(f64::min)
    }

    /// The cells that the walker covers from a cell, with `None` for each that is off the map.
    pub fn covered(&self, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
        let side = self.size.unwrap_or(1) as isize;
        (0..side * side).map(move |at| self.shifted(cell, [0, at / side, at % side]))
    }

    /// The world as the walker sees it: every wall blocks every disc that overlaps it, and
    /// every square that holds it.
    pub fn cleared(&self) -> Self {
        let mut cleared = self.clone();
        if cleared.size.take().is_some() {
            for cell in self.open_cells() {
                if !self
                    .covered(cell)
                    .all(|part| part.is_some_and(|part| self.is_open(part)))
                {
                    cleared.set(cell, Ground::Wall);
                }
            }
        }
        let Some(radius) = cleared.clearance.take() else {
            return cleared;
        };
        let walls: Vec<Cell> = self.cells().filter(|&cell| !self.is_open(cell)).collect();
        for cell in self.open_cells() {
            let blocks = |&wall: &Cell| {
                self.room(cell, wall)
                    .is_some_and(|room| room < radius * (1.0 - 5e-11))
            };
            if walls.iter().any(blocks) {
                cleared.set(cell, Ground::Wall);
            }
        }
        cleared
    }

    /// The world as a fire sees it: no costs, no slopes, no width, and only the links that it takes.
    pub fn bare(&self) -> Self {
        let mut bare = self.clone();
        (bare.has_costs, bare.clearance, bare.size) = (false, None, None);
        (bare.surface.walk, bare.surface.max_slope) = (None, None);
        bare.links.retain(Link::carries_fire);
        bare.tolls.fences.retain(|_, price| price.is_infinite());
        (bare.tolls.occupied, bare.tolls.stops) = Default::default();
        for cell in self.open_cells() {
            bare.set(cell, Ground::Open(1.0));
        }
        bare
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, cols, .. } = self;
        writeln!(f, "{rows} × {cols}, cell size {:?},", self.cell_size)?;
        writeln!(
            f,
            "layers {:?} of depth {}, {:?}, {:?},",
            self.layers, self.depth, self.links, self.surface
        )?;
        write!(
            f,
            "{:?}, {:?}, {:?}, ",
            self.tolls,
            self.moves(),
            self.model
        )?;
        writeln!(
            f,
            "clearance {:?}, size {:?} (X is solid)",
            self.clearance, self.size
        )?;
        for row in self.ground.chunks(self.cols) {
            let words = row.iter().map(|ground| match ground {
                Ground::Open(cost) if self.has_costs => cost.to_string(),
                Ground::Open(_) => ".".to_owned(),
                Ground::Wall => "#".to_owned(),
                Ground::Solid => "X".to_owned(),
            });
            let gap = if self.has_costs { " " } else { "" };
            writeln!(f, "{}", words.collect::<Vec<_>>().join(gap))?;
        }
        Ok(())
    }
}
