//! The way down a field. Moves are read off the values afterwards, in a fixed order, so they do not
//! depend on how the wave ran.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::value::Stored;
use super::{Field, Value};
use crate::engine::kernel::downhill::{self, LEVEL, STAY};
use crate::graph::{Graph, OFFSETS, Offset, SIDE, offset_between, shifted};
use crate::memory::{push, reserve, zeroed};
use crate::query::tracer::{Settled, Tracer};
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Result, Route};

/// The work of looking for a way out of one level cell.
const LEVEL_WORK: u64 = 30;

pub(super) const UNWATCHED: fn(f64) -> ControlFlow<()> = |_| ControlFlow::Continue(());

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
        self.directions_with(&UNWATCHED)
    }

    /// [`Field::directions`], with a callback as for [`Distance::progress`](crate::Distance::progress).
    pub fn directions_with(
        &self,
        progress: &(dyn Fn(f64) -> ControlFlow<()> + Sync),
    ) -> Result<&[[i8; 2]]> {
        if let Some(directions) = self.directions.get() {
            return Ok(directions);
        }
        let workers = self.problem.options.workers(Some(progress))?;
        let mut directions = zeroed(self.rows() * self.cols())?;
        let mut level = match &self.values {
            Stored::Int(values) => self.point_downhill(values, &workers, &mut directions)?,
            Stored::Float(values) => self.point_downhill(values, &workers, &mut directions)?,
        };
        for &(index, _) in self.roots()? {
            level -= usize::from(std::mem::replace(&mut directions[index], STAY) == LEVEL);
        }
        if level > 0 {
            self.cross_level_ground(&workers, &mut directions)?;
        }
        Ok(self.directions.get_or_init(|| directions))
    }

    /// The route that the [directions](Field::directions) take from an open cell to its source, or
    /// `None` if the cell is unreached. Its cost leaves out the source's start value.
    pub fn route_from(&self, start: Cell) -> Result<Option<Route>> {
        self.grid().check_open("start", start)?;
        if self.get(start).is_none() {
            return Ok(None);
        }
        let (roots, workers) = (self.roots()?, Workers::new(None, None));
        let is_root = |cell| (roots.binary_search_by_key(&self.index(cell), |root| root.0)).is_ok();
        let mut tracer = Tracer::new(start, &workers);
        while !tracer.descend(&self.settled(), is_root)? {
            match self.directions()?[self.index(tracer.here())] {
                STAY => return Ok(None),
                offset => tracer.step_to(shifted(tracer.here(), offset))?,
            }
        }
        let (path, graph) = (tracer.finish(), self.problem.graph());
        let count = graph.along(path.cells.iter().rev().copied()).last();
        Route::new(path, count.unwrap_or(0.0) * self.problem.units.scale).map(Some)
    }

    /// The sources that no other source undercuts. Of several in one cell, the first counts.
    pub(super) fn roots(&self) -> Result<&[(usize, usize)]> {
        if let Some(roots) = self.roots.get() {
            return Ok(roots);
        }
        let mut roots = Vec::new();
        for (source, &(cell, start)) in self.problem.sources.iter().enumerate() {
            if self.get(cell) == Some(start) {
                push(&mut roots, (self.index(cell), source))?;
            }
        }
        roots.sort_unstable();
        roots.dedup_by_key(|root| root.0);
        Ok(self.roots.get_or_init(|| roots))
    }

    /// The field as the tracer reads it.
    pub(super) fn settled(&self) -> Settled<'_, impl Fn(Cell) -> f64> {
        let units = &self.problem.units;
        // Scaled steps are rounded, but any lower neighbour is then exactly one step lower.
        let metric = match units.scale {
            1.0 => units.metric,
            _ => units.metric.in_steps_of(0.0),
        };
        Settled {
            graph: Graph::new(self.grid().terrain(), metric),
            value: |cell| self.get(cell).unwrap_or(f64::INFINITY),
        }
    }

    /// Points each cell where the tracer would go from it. Returns how many are left `LEVEL`.
    fn point_downhill<T: Value>(
        &self,
        values: &[T],
        workers: &Workers,
        directions: &mut [Offset],
    ) -> Result<usize> {
        let (graph, level, left) = (
            self.settled().graph,
            workers.tuning.level,
            AtomicUsize::new(0),
        );
        workers.for_chunks(directions, SIDE * self.cols(), |tile_row, out| {
            let count =
                with_simd!(level, simd => downhill::point(simd, &graph, values, tile_row, out));
            left.fetch_add(count, Relaxed);
        })?;
        Ok(left.into_inner())
    }

    /// Resolves the cells that only free moves leave, breadth first from where their ground ends.
    /// Each then points to a cell that was resolved before it, so there is no cycle.
    fn cross_level_ground(&self, workers: &Workers, directions: &mut [Offset]) -> Result<()> {
        let (settled, cols) = (self.settled(), self.cols());
        let way_out = |cell: Cell, directions: &[Offset]| {
            let mut walks = settled.tight_walks(cell, (settled.value)(cell));
            let (next, _) = walks.find(|walk| directions[self.index(walk.0)] != LEVEL)?;
            Some((cell, offset_between(cell, next)))
        };
        let (mut ring, mut next) = (Vec::new(), Vec::new());
        for index in (0..directions.len()).filter(|&index| directions[index] == LEVEL) {
            if let Some(found) = way_out((index / cols, index % cols), directions) {
                push(&mut ring, found)?;
            }
            workers.count(LEVEL_WORK, 1.0)?;
        }
        while !ring.is_empty() {
            for &(cell, offset) in &ring {
                directions[self.index(cell)] = offset;
            }
            for (cell, _) in ring.drain(..) {
                reserve(&mut next, OFFSETS.len())?;
                workers.count(4 * LEVEL_WORK, 1.0)?;
                settled.graph.for_successors(cell, |step| {
                    if directions[self.index(step.to)] == LEVEL {
                        next.extend(way_out(step.to, directions));
                    }
                });
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut ring, &mut next);
        }
        // Only values that this query did not write can leave any.
        for direction in directions
            .iter_mut()
            .filter(|direction| **direction == LEVEL)
        {
            *direction = STAY;
        }
        Ok(())
    }
}
