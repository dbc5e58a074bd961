//! Jump point search (Harabor and Grastien, 2011 and 2014): A* over only the cells where a wall
//! forces a route to turn, found by scanning the walls a word at a time. It serves a few goals on a
//! plain map with a few links, in whole counts.

mod cells;
mod direct;
mod nodes;
mod ray;
mod roughness;
mod scan;
mod stops;
mod turns;

use std::cell::RefCell;

use fearless_simd::Simd;

use cells::path_to;
use nodes::{Node, Nodes, Point};
use roughness::Walls;
use scan::{MOST_NEW_NODES, MOST_RISE, Scanner};
use stops::Stops;
use turns::ANY_WAY;

use super::extent::Extent;
use super::nodes::NONE;
use crate::Cell;
use crate::engine::heuristic::cells_between;
use crate::engine::tiles::{Attempt, Halt, Watch};
use crate::engine::trace::Path;
use crate::graph::{Corners, Graph, OFFSETS, SIDE, Stencil};
use crate::simd::with_simd;
use crate::workers::Workers;

/// Above this key, the keys of the next nodes might not fit.
const MOST_KEY: u32 = u32::MAX - (1 << 28);

/// The work of a node, its runs aside.
const NODE_WORK: u64 = 25;

/// The walls around the search are first looked at after twice this much work.
const FIRST_LOOK: u64 = 8000;

/// The search gives up once it has done this much work for each tile that it spans and each move of
/// the stencil, which is about what sweeping those tiles takes.
const FLOOD_WORK: u64 = 70;

const MOST_SPARE_BYTES: usize = 32 << 20;

thread_local!(pub(super) static SPARE: RefCell<Nodes> = RefCell::default());

pub(crate) struct JumpPoints<'a> {
    pub graph: &'a Graph<'a>,
    pub start: Cell,
    pub goals: &'a [Cell],
    pub wants_cells: bool,
    pub watch: Watch<'a>,
    /// Whether to halt as too slow on finding itself among rough walls, or slower than tiles would be.
    pub may_give_up: bool,
}

impl JumpPoints<'_> {
    /// Whether nodes can name the map's cells, and the moves and so many goals suit the search.
    pub fn fits(graph: &Graph, goals: usize) -> bool {
        let (layout, metric) = (graph.terrain.layout, &graph.metric);
        // Where a diagonal ties with two straight moves, the order of moves proves nothing.
        let is_strict = metric.diagonal.enter < 2.0 * metric.vertical.enter;
        !metric.is_weighted
            && layout.is_flat()
            && layout.rows.max(layout.cols) < 0xFFFF
            && (is_strict || !metric.stencil.has_diagonals())
            && Stops::fit(graph, goals)
    }

    /// Whether the walls between two cells suggest that this is quicker than tiles.
    pub fn pays(graph: &Graph, [start, goal]: [Cell; 2]) -> bool {
        let parts = (start.0.abs_diff(goal.0).max(start.1.abs_diff(goal.1)) / SIDE).clamp(1, 7);
        let walls = Walls::at(graph, cells_between([start, goal], parts));
        // With four moves, tiles go straight to the goal unless long walls stand in the way.
        !walls.are_rough(1) && (graph.metric.stencil.has_diagonals() || walls.are_long())
    }

    /// The route and its cost. The route is empty unless its cells are wanted.
    pub fn run(&self, workers: &Workers) -> Attempt<(Path, f64)> {
        debug_assert!(Self::fits(self.graph, self.goals.len()) && !self.graph.metric.priced);
        let (terrain, metric) = (self.graph.terrain, &self.graph.metric);
        if let ([goal], true) = (self.goals, terrain.links.is_empty())
            && let Some(legs) =
                direct::clear_legs(terrain.wall_lines()?, metric.stencil, self.start, *goal)
        {
            let costs = legs.map(|(way, moves)| metric.price(OFFSETS[way]).enter * moves as f64);
            return Ok((
                Path::walk(direct::cells_along(legs, self.start)),
                costs[0] + costs[1],
            ));
        }
        let mut nodes = SPARE.try_with(RefCell::take).unwrap_or_default();
        let stops = Stops::new(self.graph, self.goals);
        let answer = self.search(&stops, &mut nodes, workers).and_then(|last| {
            let cost = f64::from(nodes.get(last).cost / stops.scale);
            match self.wants_cells {
                true => Ok((path_to(self.graph, last, &nodes, workers)?, cost)),
                false => Ok((Path::default(), cost)),
            }
        });
        // A refused allocation may have left the nodes half grown.
        if nodes.bytes() <= MOST_SPARE_BYTES && !matches!(answer, Err(Halt::Failed(_))) {
            let _ = SPARE.try_with(|spare| spare.replace(nodes));
        }
        answer
    }

    fn search(&self, stops: &Stops, nodes: &mut Nodes, workers: &Workers) -> Attempt<u32> {
        let scanner = &mut Scanner {
            lines: self.graph.terrain.wall_lines()?,
            stops,
            nodes,
            parent: NONE,
            work: 0,
        };
        // With the stencil as a constant, each kind has a loop of its own.
        match self.graph.metric.stencil {
            Stencil::Four => {
                with_simd!(workers.tuning.level, simd => self.expand_all(simd, scanner, Stencil::Four, workers))
            }
            Stencil::Eight(Corners::Never) => {
                with_simd!(workers.tuning.level, simd => self.expand_all(simd, scanner, Stencil::Eight(Corners::Never), workers))
            }
            stencil => with_simd!(workers.tuning.level, simd => {
                let corners = if stencil == Stencil::Eight(Corners::One) { Corners::One } else { Corners::Always };
                self.expand_all(simd, scanner, Stencil::Eight(corners), workers)
            }),
        }
    }

    /// Returns the number of a goal's node.
    #[inline(always)]
    fn expand_all<S: Simd>(
        &self,
        simd: S,
        scanner: &mut Scanner,
        stencil: Stencil,
        workers: &Workers,
    ) -> Attempt<u32> {
        let (stops, start) = (scanner.stops, point(self.start));
        scanner
            .nodes
            .reset(stops.estimate(start) as u32, stops.straight);
        self.enter(scanner, start, 0)?;
        // A bucket is not sorted, so the search goes on until the one that holds the goal is empty.
        let (mut best, mut best_key, mut next_look) = (None, u32::MAX, 0);
        let mut extent = Extent::of(point(self.goals[0]).map(|place| place as u16));
        while let Some((node, number)) = scanner.nodes.pop(best_key) {
            if node.key >= best_key {
                continue;
            }
            if node.key == node.cost && self.goals.contains(&node.cell()) {
                (best, best_key) = (Some(number), node.key - node.key % stops.scale);
                continue;
            }
            let work = scanner.work;
            extent.include(node.point);
            if work >= next_look || node.key > MOST_KEY {
                next_look = self.look(node, extent, work)?;
            }
            (scanner.nodes).make_room(MOST_NEW_NODES, node.key + MOST_RISE * stops.straight)?;
            (scanner.parent, scanner.work) = (number, work + NODE_WORK);
            if scanner.expand(simd, stencil, node) && !self.graph.terrain.links.is_empty() {
                self.take_links(scanner, node)?;
            }
            workers.count(scanner.work - work, 0.0)?;
        }
        best.ok_or(Halt::NoRoute)
    }

    #[inline(never)]
    fn take_links(&self, scanner: &mut Scanner, node: Node) -> Attempt<()> {
        for link in self.graph.links_at(node.cell(), true) {
            self.enter(
                scanner,
                point(link.to),
                node.cost + scanner.stops.price(self.graph, &link),
            )?;
        }
        Ok(())
    }

    /// Gives up if another solver should go on, and else says after how much work to look again.
    #[cold]
    fn look(&self, node: Node, extent: Extent, work: u64) -> Attempt<u64> {
        if node.key > MOST_KEY {
            return Err(Halt::Overflow);
        }
        let next_look = (self.watch)(work)?.min(2 * work.max(FIRST_LOOK));
        if work > 0 && self.may_give_up {
            let walls = Walls::around(self.graph, node.cell());
            let moves = self.graph.metric.stencil.offsets().len() as u64;
            let outlasts_tiles =
                work > FLOOD_WORK * moves * extent.tiles() && !walls.are_corridors();
            if outlasts_tiles || walls.are_rough(2) {
                return Err(Halt::TooSlow);
            }
        }
        Ok(next_look)
    }

    /// Adds the start, or the far end of a link. Every move from it is worth making.
    #[inline(never)]
    fn enter(&self, scanner: &mut Scanner, point: Point, cost: u32) -> Attempt<()> {
        let key = u64::from(cost) + scanner.stops.estimate(point);
        if key > u64::from(MOST_KEY) {
            return Err(Halt::Overflow);
        }
        scanner.nodes.make_room(1, key as u32)?;
        scanner.add(self.graph.metric.stencil, point, cost, ANY_WAY, false);
        Ok(())
    }
}

fn point((row, col): Cell) -> Point {
    [row as i32, col as i32]
}
