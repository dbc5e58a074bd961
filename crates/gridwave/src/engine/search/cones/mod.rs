//! The shortest route at any angle, to one goal on a plain map. It bends only where it wraps around a
//! wall's corner, so this is A* over cones of straight rays from those corners, as in Anya (Harabor,
//! Grastien, Öz and Aksakalli, 2016). A cone reads the walls a word at a time.

mod cone;
mod scan;

use scan::Scanner;

use super::extent::Extent;
use crate::Cell;
use crate::engine::tiles::{Attempt, Halt, Watch};
use crate::engine::trace::{Path, cost_of_legs};
use crate::graph::Graph;
use crate::memory::push;
use crate::workers::Workers;

/// Past this much work, bends and cones might outgrow their numbers.
const MOST_WORK: u64 = 1 << 34;

pub(crate) struct Cones<'a> {
    pub graph: Graph<'a>,
    pub start: Cell,
    pub goal: Cell,
    pub watch: Watch<'a>,
}

impl Cones<'_> {
    /// Whether bends can name the map's cells, and a leg costs its length in square cells.
    pub fn fits(graph: &Graph) -> bool {
        let (layout, metric) = (graph.terrain.layout, &graph.metric);
        metric.is_any_angle
            && !metric.priced
            && metric.vertical.enter == metric.horizontal.enter
            && graph.is_simple()
            && layout.rows.max(layout.cols) < 0xFFFF
    }

    /// The route, as its start, its bends and its goal, and its cost.
    pub fn run(&self, workers: &Workers) -> Attempt<(Path, f64)> {
        let bends = self.bends(workers)?;
        let cost = cost_of_legs(&self.graph, 0.0, &bends);
        Ok((Path::walk(bends), cost))
    }

    fn bends(&self, workers: &Workers) -> Attempt<Vec<Cell>> {
        debug_assert!(Self::fits(&self.graph));
        let mut cells = vec![self.goal];
        if self.start == self.goal {
            return Ok(cells);
        }
        let scanner = self.search(workers)?;
        let mut number = scanner.best.1;
        while number != 0 {
            let bend = scanner.bends[number];
            push(&mut cells, (bend.point[0].into(), bend.point[1].into()))?;
            number = bend.parent;
        }
        push(&mut cells, self.start)?;
        cells.reverse();
        Ok(cells)
    }

    fn search(&self, workers: &Workers) -> Attempt<Scanner<'_>> {
        let [start, goal] = [self.start, self.goal].map(|(row, col)| [row as u16, col as u16]);
        let mut scanner = Scanner::new(self.graph.terrain.wall_lines()?, start, goal)?;
        let (mut extent, mut next_look) = (Extent::of(goal), 0);
        while let Some(next) = scanner.queue.pop()
            && next.key() < scanner.best.0
        {
            let (cone, key, work) = (next.item, next.key(), scanner.work);
            extent.include(scanner.bends[cone.bend].point);
            if work >= next_look {
                next_look = self.look(extent, work, workers)?;
            }
            scanner.follow(cone, key)?;
            workers.count(scanner.work - work, 0.0)?;
        }
        match scanner.best.0.is_finite() {
            true => Ok(scanner),
            false => Err(Halt::NoRoute),
        }
    }

    /// Gives up if a wave should go on, and else says after how much work to look again. Among many
    /// small walls, each corner may see so many others that a wave is quicker.
    #[cold]
    fn look(&self, extent: Extent, work: u64, workers: &Workers) -> Attempt<u64> {
        let per_tile = workers.tuning.cone_work_per_tile;
        let allowance = MOST_WORK.min(per_tile.saturating_mul(extent.tiles()));
        if work >= allowance {
            return Err(Halt::TooSlow);
        }
        Ok((self.watch)(work)?.min(allowance))
    }
}
