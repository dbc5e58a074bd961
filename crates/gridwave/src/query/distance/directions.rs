//! The way down a field. Moves are read off the values afterwards, in a fixed order, so they do not
//! depend on how the wave ran.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Field;
use super::value::Stored;
use crate::engine::kernel::downhill::{self, Counts, Floats, LEVEL, Reader, STAY};
use crate::graph::{Graph, OFFSETS, Offset, offset_between, shifted};
use crate::memory::{push, reserve, zeroed};
use crate::query::tracer::{Settled, Tracer};
use crate::query::units::ROUNDER;
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Result, Route, UNREACHED};

/// The work of looking for a way out of one level cell.
const LEVEL_WORK: u64 = 30;

/// Counts up to this size fit 32 bits, with room for a move.
const MOST_COUNT: f64 = 2e9;

/// How many rows a thread takes at a time.
const ROWS: usize = 64;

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
        let mut level = self.point_downhill(&workers, &mut directions)?;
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
        let settled = self.settled();
        while !is_root(tracer.here()) {
            if tracer.step_down(&settled)?.is_some() {
                continue;
            }
            match self.directions()?[self.index(tracer.here())] {
                STAY => return Ok(None),
                offset => tracer.step_to(shifted(tracer.here(), offset))?,
            }
        }
        let (path, graph) = (tracer.finish(), self.problem.graph());
        let count = graph.along(path.cells.iter().rev().copied()).last();
        Route::new(path, self.problem.units.length(count.unwrap_or(0.0))).map(Some)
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
        let metric = self.problem.units.metric_of_lengths();
        Settled {
            graph: Graph::new(self.grid().terrain(), metric),
            value: |cell| self.get(cell).unwrap_or(f64::INFINITY),
        }
    }

    /// Points each cell where the tracer would go from it. Returns how many are left `LEVEL`.
    fn point_downhill(&self, workers: &Workers, out: &mut [Offset]) -> Result<usize> {
        let (graph, units) = (self.problem.graph(), &self.problem.units);
        let values = match &self.values {
            Stored::Int(values) => {
                return point(
                    &graph,
                    Counts::new(&graph, values, |count| count),
                    workers,
                    out,
                );
            }
            Stored::Float(values) => values,
        };
        // Whole counts fit twice as many to a vector as lengths do. One that is too large for that
        // is left level, as only a source can be on a plain map.
        if units.whole && self.problem.starts.0 > -MOST_COUNT {
            let per_length = 1.0 / units.scale;
            let count = move |length: f64| {
                let count = length * per_length - 0.2;
                let most = if length < f64::INFINITY {
                    MOST_COUNT
                } else {
                    UNREACHED.into()
                };
                (if count < most {
                    count + ROUNDER
                } else {
                    most + ROUNDER
                })
                .to_bits() as i32
            };
            let level = point(&graph, Counts::new(&graph, values, count), workers, out)?;
            if level
                == self
                    .roots()?
                    .iter()
                    .filter(|root| out[root.0] == LEVEL)
                    .count()
                && self.problem.starts.1 < MOST_COUNT
            {
                return Ok(level);
            }
        }
        let graph = self.settled().graph;
        point(&graph, Floats { graph, values }, workers, out)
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

fn point(
    graph: &Graph,
    reader: impl Reader + Sync,
    workers: &Workers,
    out: &mut [Offset],
) -> Result<usize> {
    let (simd_level, level) = (workers.tuning.level, AtomicUsize::new(0));
    workers.for_chunks(out, ROWS * graph.terrain.layout.cols, &|chunk, out| {
        let count =
            with_simd!(simd_level, _simd => downhill::point(graph, &reader, chunk * ROWS, out));
        level.fetch_add(count, Relaxed);
    })?;
    Ok(level.into_inner())
}
