//! The way down a field. Moves are read off the values afterwards, in a fixed order, so they do not
//! depend on how the wave ran.

use super::value::Stored;
use super::{Field, Value};
use crate::engine::tuning;
use crate::layout::{SIDE, shifted};
use crate::memory::{push, reserve, zeroed};
use crate::metric::{Metric, OFFSETS};
use crate::simd::with_simd;
use crate::{Cell, Corners, Error, ErrorKind, Result, Route};

const STAY: [i8; 2] = [0, 0];
/// A reached cell with no lower neighbour to go to, until it is resolved.
const LEVEL: [i8; 2] = [2, 2];

impl Field<'_> {
    /// For each cell, in row order, the next move toward its source on a cheapest route, as
    /// `[down, right]`. It is `[0, 0]` where the moves end, and in walls and unreached cells. The
    /// moves never form a cycle. They are made on first use.
    ///
    /// ```
    /// use gridwave::{Distance, Grid};
    ///
    /// let field = Distance::new(&Grid::open(1, 3)?).sources([(0, 1)]).run()?;
    /// assert_eq!(field.directions()?, [[0, 1], [0, 0], [0, -1]]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn directions(&self) -> Result<&[[i8; 2]]> {
        if let Some(directions) = self.directions.get() {
            return Ok(directions);
        }
        let mut directions = zeroed(self.rows() * self.cols())?;
        match &self.values {
            Stored::Int(values) => self.point_downhill(values, &mut directions)?,
            Stored::Float(values) => self.point_downhill(values, &mut directions)?,
        }
        self.roots()?
            .iter()
            .for_each(|&(index, _)| directions[index] = STAY);
        self.cross_level_ground(&mut directions)?;
        Ok(self.directions.get_or_init(|| directions))
    }

    /// For each cell, in row order, the number of the source where its [directions](Field::directions)
    /// end, or -1.
    ///
    /// ```
    /// use gridwave::{Distance, Grid};
    ///
    /// let field = Distance::new(&Grid::open(1, 4)?).sources([(0, 3), (0, 0)]).run()?;
    /// assert_eq!(field.nearest()?, [1, 1, 0, 0]);
    /// # Ok::<(), gridwave::Error>(())
    /// ```
    pub fn nearest(&self) -> Result<Vec<i32>> {
        if self.plan.sources.len() > i32::MAX as usize {
            return Err(Error::new(
                ErrorKind::Overflow,
                "there are too many sources to number in 32 bits",
            ));
        }
        let (directions, cols) = (self.directions()?, self.cols() as isize);
        let next = |index: usize| {
            index.wrapping_add_signed(
                isize::from(directions[index][0]) * cols + isize::from(directions[index][1]),
            )
        };
        let mut nearest = zeroed(directions.len())?;
        nearest.fill(-1);
        self.roots()?
            .iter()
            .for_each(|&(index, source)| nearest[index] = source as i32);
        for first in 0..nearest.len() {
            let mut end = first;
            while nearest[end] < 0 && directions[end] != STAY {
                end = next(end);
            }
            let mut index = first;
            while index != end {
                nearest[index] = nearest[end];
                index = next(index);
            }
        }
        Ok(nearest)
    }

    /// The route that the [directions](Field::directions) take from an open cell to its source, or
    /// `None` if the cell is unreached. Its cost leaves out the source's start value.
    pub fn route_from(&self, start: Cell) -> Result<Option<Route>> {
        self.grid().check_open("start", start)?;
        if self.get(start).is_none() {
            return Ok(None);
        }
        let (roots, mut cells, mut cell) = (self.roots()?, vec![start], start);
        while roots
            .binary_search_by_key(&self.index(cell), |root| root.0)
            .is_err()
        {
            let offset = match self.moves_from(cell).find(|&(_, lower)| lower) {
                Some((offset, _)) => offset,
                None => self.directions()?[self.index(cell)],
            };
            if offset == STAY {
                return Ok(None);
            }
            cell = shifted(cell, offset);
            push(&mut cells, cell)?;
        }
        let cost = self
            .plan
            .metric
            .along(self.grid().terrain(), cells.iter().rev().copied())
            .last()
            .unwrap_or(0.0);
        Ok(Some(Route::walked(cells, cost * self.plan.scale)))
    }

    /// The sources that no other source undercuts. Of several in one cell, the first counts.
    fn roots(&self) -> Result<&[(usize, usize)]> {
        if let Some(roots) = self.roots.get() {
            return Ok(roots);
        }
        let mut roots = Vec::new();
        for (source, &(cell, start)) in self.plan.sources.iter().enumerate() {
            if self.get(cell) == Some(start) {
                push(&mut roots, (self.index(cell), source))?;
            }
        }
        roots.sort_unstable();
        roots.dedup_by_key(|root| root.0);
        Ok(self.roots.get_or_init(|| roots))
    }

    /// Scaled steps are rounded, but any lower neighbour is then exactly one step lower.
    fn metric_of_values(&self) -> Metric {
        if self.plan.scale == 1.0 {
            self.plan.metric
        } else {
            self.plan.metric.in_steps_of(0.0)
        }
    }

    /// The moves from a reached cell that begin a cheapest route, and whether each leads lower.
    fn moves_from(&self, cell: Cell) -> impl Iterator<Item = ([i8; 2], bool)> {
        let (terrain, metric, value) = (
            self.grid().terrain(),
            self.metric_of_values(),
            self.at(self.index(cell)),
        );
        metric.offsets().iter().filter_map(move |&offset| {
            let next = shifted(cell, offset);
            let there = self.get(next)?;
            let tight = metric.arrive(terrain, metric.price(offset), there, next, cell) <= value;
            (tight && metric.passes(terrain, cell, offset)).then_some((offset, there < value))
        })
    }

    /// The first of [`Field::moves_from`] that leads lower, for whole rows at a time.
    fn point_downhill<T: Value>(&self, values: &[T], directions: &mut [[i8; 2]]) -> Result<()> {
        let (metric, cols) = (self.metric_of_values(), self.cols());
        let mut rows = [Row::new(cols)?, Row::new(cols)?, Row::new(cols)?];
        let mut picks: Vec<u64> = zeroed(cols)?;
        let code = |offset: [i8; 2]| u64::from(bytemuck::cast::<_, u16>(offset));
        with_simd!(tuning::get().level, _simd => {
            rows[2].read(self, values, 0);
            for (row, line) in directions.chunks_exact_mut(cols).enumerate() {
                rows.rotate_left(1);
                rows[2].read(self, values, row + 1);
                picks.fill(code(LEVEL));
                let here = rows[1].window(0, cols);
                for &offset in OFFSETS[..metric.offsets().len()].iter().rev() {
                    let other = &rows[1usize.wrapping_add_signed(offset[0].into())];
                    let (there, price) = (other.window(offset[1], cols), metric.price(offset));
                    let sides = (other.window(0, cols).walls, rows[1].window(offset[1], cols).walls);
                    let most_walls = match metric.corners {
                        Some(Corners::Never) if !offset.contains(&0) => 0.0,
                        Some(Corners::One) if !offset.contains(&0) => 1.0,
                        _ => 2.0,
                    };
                    for (col, pick) in picks[..cols].iter_mut().enumerate() {
                        let arrival = price.after(there.values[col], there.costs[col], here.costs[col]);
                        let tight = (arrival <= here.values[col]) & (there.values[col] < here.values[col]);
                        *pick = if tight & (sides.0[col] + sides.1[col] <= most_walls) { code(offset) } else { *pick };
                    }
                }
                for ((direction, &pick), &value) in line.iter_mut().zip(&picks).zip(here.values) {
                    *direction = bytemuck::cast(if value < f64::INFINITY { pick as u16 } else { 0 });
                }
            }
        });
        Ok(())
    }

    /// Resolves the cells that only free moves leave, breadth first from where their ground ends.
    /// Each then points to a cell that was resolved before it, so there is no cycle.
    fn cross_level_ground(&self, directions: &mut [[i8; 2]]) -> Result<()> {
        if !directions.contains(&LEVEL) {
            return Ok(());
        }
        let cols = self.cols();
        let way_out = |cell: Cell, directions: &[[i8; 2]]| {
            let resolved = |&(offset, _): &([i8; 2], bool)| {
                directions[self.index(shifted(cell, offset))] != LEVEL
            };
            self.moves_from(cell)
                .find(resolved)
                .map(|(offset, _)| (cell, offset))
        };
        let (mut ring, mut next) = (Vec::new(), Vec::new());
        for index in (0..directions.len()).filter(|&index| directions[index] == LEVEL) {
            way_out((index / cols, index % cols), directions)
                .map_or(Ok(()), |found| push(&mut ring, found))?;
        }
        while !ring.is_empty() {
            ring.iter()
                .for_each(|&(cell, offset)| directions[self.index(cell)] = offset);
            for (cell, _) in ring.drain(..) {
                reserve(&mut next, OFFSETS.len())?;
                let around = self
                    .plan
                    .metric
                    .offsets()
                    .iter()
                    .map(|&offset| shifted(cell, offset));
                let waiting = around.filter(|&cell| {
                    self.get(cell).is_some() && directions[self.index(cell)] == LEVEL
                });
                next.extend(waiting.filter_map(|cell| way_out(cell, directions)));
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut ring, &mut next);
        }
        // Only values that this query did not write can leave any.
        directions
            .iter_mut()
            .filter(|direction| **direction == LEVEL)
            .for_each(|direction| *direction = STAY);
        Ok(())
    }
}

/// A row of the map, with an unreached cell at each end.
struct Row<V = Vec<f64>> {
    values: V,
    costs: V,
    /// 1 in a wall, else 0.
    walls: V,
}

impl Row {
    fn new(cols: usize) -> Result<Self> {
        let len = cols.next_multiple_of(SIDE) + 2;
        let mut row = Self {
            values: zeroed(len)?,
            costs: zeroed(len)?,
            walls: zeroed(len)?,
        };
        row.values.fill(f64::INFINITY);
        row.costs.fill(1.0);
        Ok(row)
    }

    #[inline(always)]
    fn read<T: Value>(&mut self, field: &Field, values: &[T], row: usize) {
        if row == field.rows() {
            return self.values.fill(f64::INFINITY);
        }
        let (terrain, metric) = (field.grid().terrain(), &field.plan.metric);
        for (value, stored) in self.values[1..]
            .iter_mut()
            .zip(&values[row * field.cols()..][..field.cols()])
        {
            *value = stored.to_f64();
        }
        let tiles = terrain.layout.tiles_of_row(row);
        if let Some(costs) = &terrain.costs {
            for (line, tile) in self.costs[1..]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(&costs.tiles[tiles.clone()])
            {
                *line = tile[row % SIDE];
            }
        }
        if metric.corners.is_some() {
            for (line, walls) in self.walls[1..]
                .as_chunks_mut::<SIDE>()
                .0
                .iter_mut()
                .zip(&terrain.walls[tiles])
            {
                for (col, wall) in line.iter_mut().enumerate() {
                    *wall = if walls[row % SIDE] & (1 << col) != 0 {
                        1.0
                    } else {
                        0.0
                    };
                }
            }
        }
    }

    /// The cells that lie `right` of the map's.
    #[inline(always)]
    fn window(&self, right: i8, cols: usize) -> Row<&[f64]> {
        let first = 1usize.wrapping_add_signed(right.into());
        Row {
            values: &self.values[first..][..cols],
            costs: &self.costs[first..][..cols],
            walls: &self.walls[first..][..cols],
        }
    }
}
