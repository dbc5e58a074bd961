//! Jump point search (Harabor and Grastien, 2011 and 2014): A* over only the cells where a wall
//! forces a route to turn, found by scanning the walls a word at a time. It serves one goal on a
//! plain map, in whole counts.

mod nodes;
mod ray;
mod roughness;
mod scan;
mod turns;

use std::cell::RefCell;

use nodes::{Node, Nodes, Point};
use roughness::Walls;
use scan::{MOST_NEW_NODES, MOST_RISE, Scanner};
use turns::ANY_WAY;

use super::extent::Extent;
use crate::engine::tiles::{Attempt, Halt, Watch};
use crate::engine::trace::Path;
use crate::graph::{Corners, Graph, SIDE, Stencil};
use crate::memory::reserve;
use crate::simd::with_simd;
use crate::workers::Workers;
use crate::{Cell, Result};

/// Above this key, the keys of the next nodes might not fit.
const MOST_KEY: u32 = u32::MAX - (1 << 28);

/// The work of a node, its runs aside, and of listing a cell.
const NODE_WORK: u64 = 25;
const CELL_WORK: u64 = 4;

/// The walls around the search are first looked at after twice this much work.
const FIRST_LOOK: u64 = 8000;

/// The search gives up once it has done this much work for each tile that it spans and each move of
/// the stencil, which is about what sweeping those tiles takes.
const FLOOD_WORK: u64 = 50;

const MOST_SPARE_BYTES: usize = 32 << 20;

thread_local!(pub(super) static SPARE: RefCell<Nodes> = RefCell::default());

pub(crate) struct JumpPoints<'a> {
    pub graph: Graph<'a>,
    pub start: Cell,
    pub goal: Cell,
    pub wants_cells: bool,
    pub watch: Watch<'a>,
    /// Whether to halt as too slow on finding itself among rough walls, or slower than tiles would be.
    pub may_give_up: bool,
}

impl JumpPoints<'_> {
    /// Whether nodes can name the map's cells, and the moves suit the search.
    pub fn fits(graph: &Graph) -> bool {
        let (layout, metric) = (graph.terrain.layout, &graph.metric);
        let (straight, diagonal) = (metric.vertical.enter, metric.diagonal.enter);
        // Where a diagonal ties with one straight move or with two, the order of moves proves nothing.
        let is_strict = straight < diagonal && diagonal < 2.0 * straight;
        graph.is_simple()
            && layout.rows.max(layout.cols) < 0xFFFF
            && (is_strict || !metric.stencil.has_diagonals())
    }

    /// Whether the walls between two cells suggest that this is quicker than tiles.
    pub fn pays(graph: &Graph, [start, goal]: [Cell; 2]) -> bool {
        let parts = (start.0.abs_diff(goal.0).max(start.1.abs_diff(goal.1)) / SIDE).clamp(1, 7);
        let between =
            |from: usize, to: usize, part: usize| (from * (parts - part) + to * part) / parts;
        let samples = (0..=parts).map(|part| {
            (
                between(start.0, goal.0, part),
                between(start.1, goal.1, part),
            )
        });
        let walls = Walls::at(graph, samples);
        // With four moves, tiles go straight to the goal unless long walls stand in the way.
        !walls.are_rough(1) && (graph.metric.stencil.has_diagonals() || walls.are_long())
    }

    /// The route and its cost. The route is empty unless its cells are wanted.
    pub fn run(&self, workers: &Workers) -> Attempt<(Path, f64)> {
        debug_assert!(Self::fits(&self.graph) && !self.graph.metric.priced);
        let mut nodes = SPARE.try_with(RefCell::take).unwrap_or_default();
        let last = self.search(&mut nodes, workers);
        let cells = |last| self.cells_to(last, &nodes, workers);
        let answer = last.and_then(|last| Ok((Path::walk(cells(last)?), last.cost.into())));
        // A refused allocation may have left the nodes half grown.
        if nodes.bytes() <= MOST_SPARE_BYTES && !matches!(answer, Err(Halt::Failed(_))) {
            let _ = SPARE.try_with(|spare| spare.replace(nodes));
        }
        answer
    }

    fn search(&self, nodes: &mut Nodes, workers: &Workers) -> Attempt<Node> {
        let metric = &self.graph.metric;
        let (straight, diagonal) = (metric.vertical.enter as u32, metric.diagonal.enter as u32);
        let scanner = &mut Scanner {
            lines: self.graph.terrain.wall_lines()?,
            goal: point(self.goal),
            straight,
            diagonal: if metric.stencil.has_diagonals() {
                diagonal
            } else {
                2 * straight
            },
            nodes,
            parent: 0,
            work: 0,
        };
        // With the stencil as a constant, each kind has a loop of its own.
        match metric.stencil {
            Stencil::Four => {
                with_simd!(workers.tuning.level, _simd => self.expand_all(scanner, Stencil::Four, workers))
            }
            Stencil::Eight(Corners::Never) => {
                with_simd!(workers.tuning.level, _simd => self.expand_all(scanner, Stencil::Eight(Corners::Never), workers))
            }
            stencil => with_simd!(workers.tuning.level, _simd => {
                let corners = if stencil == Stencil::Eight(Corners::One) { Corners::One } else { Corners::Always };
                self.expand_all(scanner, Stencil::Eight(corners), workers)
            }),
        }
    }

    /// Returns the goal's node.
    #[inline(always)]
    fn expand_all(
        &self,
        scanner: &mut Scanner,
        stencil: Stencil,
        workers: &Workers,
    ) -> Attempt<Node> {
        let first_key = scanner.key(point(self.start), 0);
        if first_key > u64::from(MOST_KEY) {
            return Err(Halt::Overflow);
        }
        scanner.nodes.reset(first_key as u32, scanner.straight);
        scanner.nodes.make_room(1, first_key as u32)?;
        scanner.add(point(self.start), 0, ANY_WAY);
        // A bucket is not sorted, so the search goes on until the one that holds the goal is empty.
        let (mut best, mut best_key, mut next_look) = (None, u32::MAX, 0);
        let mut extent = Extent::of(scanner.goal.map(|place| place as u16));
        while let Some((node, number)) = scanner.nodes.pop(best_key) {
            if node.key >= best_key {
                continue;
            }
            if node.point() == scanner.goal {
                (best, best_key) = (Some(node), node.key);
                continue;
            }
            let work = scanner.work;
            extent.include(node.point);
            if work >= next_look || node.key > MOST_KEY {
                next_look = self.look(node, extent, work)?;
            }
            (scanner.nodes).make_room(MOST_NEW_NODES, node.key + MOST_RISE * scanner.straight)?;
            (scanner.parent, scanner.work) = (number, work + NODE_WORK);
            scanner.expand(stencil, node);
            workers.count(scanner.work - work, 0.0)?;
        }
        best.ok_or(Halt::NoRoute)
    }

    /// Gives up if another solver should go on, and else says after how much work to look again.
    #[cold]
    fn look(&self, node: Node, extent: Extent, work: u64) -> Attempt<u64> {
        if node.key > MOST_KEY {
            return Err(Halt::Overflow);
        }
        let next_look = (self.watch)(work)?.min(2 * work.max(FIRST_LOOK));
        let [row, col] = node.point.map(usize::from);
        if work > 0 && self.may_give_up {
            let walls = Walls::around(&self.graph, (row, col));
            let moves = self.graph.metric.stencil.offsets().len() as u64;
            let outlasts_tiles =
                work > FLOOD_WORK * moves * extent.tiles() && !walls.are_corridors();
            if outlasts_tiles || walls.are_rough(2) {
                return Err(Halt::TooSlow);
            }
        }
        Ok(next_look)
    }

    /// Lists every cell up to a node. From each node to the next there is a run, and then a scan.
    fn cells_to(&self, last: Node, nodes: &Nodes, workers: &Workers) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        if !self.wants_cells {
            return Ok(cells);
        }
        let most_moves = f64::from(last.cost) / self.graph.metric.vertical.enter;
        reserve(&mut cells, most_moves as usize + 1)?;
        let mut node = last;
        while usize::from(node.way_in) != ANY_WAY {
            let parent = nodes.get(node.parent);
            let (mut here, [row, col]) = (node.point(), parent.point());
            let (down, right) = (row - here[0], col - here[1]);
            let run = match self.graph.metric.stencil.has_diagonals() {
                true => [down, right].map(|way| way.signum() * down.abs().min(right.abs())),
                false => [down, 0],
            };
            for leg in [[down - run[0], right - run[1]], run] {
                let step = leg.map(i32::signum);
                let place = |at: i32, axis: usize| (here[axis] + at * step[axis]) as usize;
                let cell = |at| (place(at, 0), place(at, 1));
                cells.extend((0..leg[0].abs().max(leg[1].abs())).map(cell));
                here = [here[0] + leg[0], here[1] + leg[1]];
            }
            let moves = down.unsigned_abs() + right.unsigned_abs();
            workers.count(CELL_WORK * u64::from(moves), 1.0)?;
            node = parent;
        }
        cells.push(self.start);
        cells.reverse();
        Ok(cells)
    }
}

fn point((row, col): Cell) -> Point {
    [row as i32, col as i32]
}
