//! Maps as the flat arrays that the textbook searches read.

pub mod generate;
pub mod movingai;

use gridwave::{Cell, Grid};

use crate::textbook::STRAIGHT;

pub struct Map<T> {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<T>,
}

/// True is open.
pub type Mask = Map<bool>;
/// +inf is a wall.
pub type Costs = Map<f64>;

impl<T: Copy> Map<T> {
    pub fn square(side: usize, mut cell: impl FnMut(Cell) -> T) -> Self {
        let mut cells = Vec::with_capacity(side * side);
        for row in 0..side {
            cells.extend((0..side).map(|col| cell((row, col))));
        }
        Self {
            rows: side,
            cols: side,
            cells,
        }
    }

    pub fn index(&self, (row, col): Cell) -> usize {
        row * self.cols + col
    }

    pub fn cell(&self, index: usize) -> Cell {
        (index / self.cols, index % self.cols)
    }

    pub fn get(&self, cell: Cell) -> T {
        self.cells[self.index(cell)]
    }

    pub fn set(&mut self, cell: Cell, value: T) {
        let index = self.index(cell);
        self.cells[index] = value;
    }

    /// Where a move leads, if that is on the map.
    #[inline]
    pub fn step(&self, (row, col): Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let row = row.wrapping_add_signed(down);
        let col = col.wrapping_add_signed(right);
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    /// A cell of the plane tiled with this map, whose sides must be powers of two.
    pub fn tiled(&self, (row, col): Cell) -> T {
        debug_assert!(self.rows.is_power_of_two() && self.cols.is_power_of_two());
        self.get((row & (self.rows - 1), col & (self.cols - 1)))
    }
}

impl Mask {
    pub fn grid(&self) -> gridwave::Result<Grid> {
        Grid::from_mask(self.rows, self.cols, &self.cells)
    }

    pub fn tiled_grid(&self, side: usize) -> gridwave::Result<Grid> {
        Grid::from_fn(side, side, |cell| self.tiled(cell))
    }

    pub fn largest_region(&self) -> Region {
        let mut unseen = self.cells.clone();
        let mut largest = Vec::new();
        for seed in 0..unseen.len() {
            if !std::mem::take(&mut unseen[seed]) {
                continue;
            }
            let mut region = vec![self.cell(seed)];
            let mut done = 0;
            while let Some(&cell) = region.get(done) {
                let neighbours = STRAIGHT.iter().filter_map(|&step| self.step(cell, step));
                region.extend(neighbours.filter(|&to| std::mem::take(&mut unseen[self.index(to)])));
                done += 1;
            }
            if region.len() > largest.len() {
                largest = region;
            }
        }
        Region(largest)
    }
}

impl Costs {
    pub fn grid(&self) -> gridwave::Result<Grid> {
        Grid::from_costs(self.rows, self.cols, &self.cells)
    }

    pub fn tiled_grid(&self, side: usize) -> gridwave::Result<Grid> {
        Grid::from_cost_rows(side, side, |row, costs| {
            for (col, cost) in costs.iter_mut().enumerate() {
                *cost = self.tiled((row, col));
            }
        })
    }
}

/// Open cells that can all reach each other.
pub struct Region(pub Vec<Cell>);

impl Region {
    /// The same `count` cells on every run; none if the region is empty.
    pub fn sample(&self, count: usize) -> Vec<Cell> {
        let mut rng = fastrand::Rng::with_seed(7);
        let picks = (0..count).filter_map(|_| rng.choice(&self.0));
        picks.copied().collect()
    }

    /// The same 200 pairs of cells on every run, each at most 48 rows and columns apart.
    pub fn near_pairs(&self) -> Vec<(Cell, Cell)> {
        let (cells, is_near) = (self.sample(20_000), |&(a, b): &(Cell, Cell)| {
            a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) <= 48
        });
        let pairs = cells.chunks_exact(2).map(|pair| (pair[0], pair[1]));
        pairs.filter(is_near).take(200).collect()
    }

    pub fn nearest(&self, (row, col): Cell) -> Cell {
        let away = |cell: &Cell| cell.0.abs_diff(row) + cell.1.abs_diff(col);
        let nearest = self.0.iter().copied().min_by_key(away);
        nearest.expect("generated maps have open cells")
    }
}
