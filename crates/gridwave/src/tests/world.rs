//! A map and the rules of moving on it, as plain data: the model that the oracles search.

use std::f64::consts::SQRT_2;
use std::fmt;

use crate::{Cell, Corners, CostModel, Grid, Moves};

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
    /// `None` is 4 moves.
    pub corners: Option<Corners>,
    pub diagonal: Option<f64>,
    pub model: CostModel,
    pub clearance: Option<f64>,
    pub size: Option<usize>,
}

impl World {
    pub fn grid(&self) -> Grid {
        let mut grid = if self.has_costs {
            Grid::from_costs(self.rows, self.cols, &self.costs()).unwrap()
        } else {
            let mut grid = Grid::from_mask(self.rows, self.cols, &self.mask()).unwrap();
            for cell in self.cells().filter(|&cell| self.at(cell) == Ground::Solid) {
                grid.set_solid(cell).unwrap();
            }
            grid
        };
        let (height, width) = self.cell_size;
        grid.set_cell_size(height, width).unwrap();
        grid
    }

    pub fn moves(&self) -> Moves {
        let eight = |corners| Moves::EIGHT.corners(corners);
        let moves = self.corners.map_or(Moves::FOUR, eight);
        self.diagonal.map_or(moves, |length| moves.diagonal(length))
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

    pub fn set(&mut self, cell: Cell, ground: Ground) {
        let index = self.index(cell);
        self.ground[index] = ground;
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        matches!(self.at(cell), Ground::Open(_))
    }

    pub fn on_border(&self, (row, col): Cell) -> bool {
        row == 0 || col == 0 || row == self.rows - 1 || col == self.cols - 1
    }

    pub fn shifted(&self, (row, col): Cell, down: isize, right: isize) -> Option<Cell> {
        let row = row.checked_add_signed(down)?;
        let col = col.checked_add_signed(right)?;
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    /// The length of the move between two cells, if there is one. The cells themselves may be walls.
    pub fn length(&self, from: Cell, to: Cell) -> Option<f64> {
        let (height, width) = self.cell_size;
        match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (1, 0) => Some(height),
            (0, 1) => Some(width),
            (1, 1) => {
                let sides = [(from.0, to.1), (to.0, from.1)].map(|side| self.is_open(side));
                let passes = match self.corners? {
                    Corners::Never => sides[0] && sides[1],
                    Corners::One => sides[0] || sides[1],
                    Corners::Always => true,
                };
                passes.then(|| match height == width {
                    true => height * self.diagonal.unwrap_or(SQRT_2),
                    false => height.hypot(width),
                })
            }
            _ => None,
        }
    }

    /// Every move from a cell, into walls too, with its length.
    pub fn neighbours(&self, from: Cell) -> impl Iterator<Item = (Cell, f64)> {
        let around = (0..9).filter_map(move |way| self.shifted(from, way / 3 - 1, way % 3 - 1));
        around.filter_map(move |to| Some((to, self.length(from, to)?)))
    }

    /// What a move costs, before any charge for breaking. A broken wall costs 1.
    pub fn price(&self, from: Cell, to: Cell, length: f64) -> f64 {
        let cost = |cell| match self.at(cell) {
            Ground::Open(cost) => cost,
            _ => 1.0,
        };
        match self.model {
            CostModel::Mean => length * (cost(from) + cost(to)) / 2.0,
            CostModel::Enter => length * cost(to),
        }
    }

    /// The straight distance between two centres.
    pub fn straight(&self, a: Cell, b: Cell) -> f64 {
        let (height, width) = self.cell_size;
        (a.0.abs_diff(b.0) as f64 * height).hypot(a.1.abs_diff(b.1) as f64 * width)
    }

    /// The cells that the walker covers from a cell, with `None` for each that is off the map.
    pub fn covered(&self, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
        let side = self.size.unwrap_or(1) as isize;
        (0..side * side).map(move |at| self.shifted(cell, at / side, at % side))
    }

    /// The world as the walker sees it: every wall blocks every cell within the clearance, and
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
        let (height, width) = self.cell_size;
        let walls: Vec<Cell> = self.cells().filter(|&cell| !self.is_open(cell)).collect();
        for cell in self.open_cells() {
            let blocks = |wall: &Cell| {
                let down = cell.0.abs_diff(wall.0) as f64 * height;
                let across = cell.1.abs_diff(wall.1) as f64 * width;
                down * down + across * across <= radius * radius * (1.0 + 1e-10)
            };
            if walls.iter().any(blocks) {
                cleared.set(cell, Ground::Wall);
            }
        }
        cleared
    }

    /// The world as a fire sees it: no costs, and no width.
    pub fn bare(&self) -> Self {
        let mut bare = self.clone();
        (bare.has_costs, bare.clearance, bare.size) = (false, None, None);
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
        write!(f, "{:?}, {:?}, ", self.moves(), self.model)?;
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
