//! The cells that no scan may pass, which are the goals and the entrances of links, and the heuristic that they give.

use super::nodes::Point;
use super::point;
use crate::Cell;
use crate::engine::heuristic::find_shortcuts;
use crate::graph::{Graph, Move, OFFSETS};

/// Each stop adds to the time of every node.
const MOST_STOPS: usize = 12;

/// A dearer link, in straight moves, would need too many buckets of keys.
const DEAREST_LINK: f64 = 2000.0;

/// Where a diagonal ties with a straight move, the order of moves proves nothing. So the search counts that as so many
/// parts, and a diagonal as one more. No route has enough diagonals for those to add up to a move.
const PARTS: u32 = 1 << 16;

#[derive(Clone, Copy, Default)]
struct Stop {
    point: Point,
    /// The least that the way on to a goal can cost.
    rest: u32,
}

pub(super) struct Stops {
    all: [Stop; MOST_STOPS],
    len: usize,
    /// The first so many are the goals, and the links that are shortcuts. The others don't change the heuristic.
    targets: usize,
    /// How many of the search's units make one of the graph's counts.
    pub scale: u32,
    pub straight: u32,
    /// With four moves, this is two straight ones.
    pub diagonal: u32,
}

impl Stops {
    pub fn fit(graph: &Graph, goals: usize) -> bool {
        let (links, dearest) = (
            &graph.terrain.links,
            DEAREST_LINK * graph.metric.vertical.enter,
        );
        goals + 2 * links.len() <= MOST_STOPS
            && (links.is_empty()
                || graph
                    .link_moves()
                    .all(|step| graph.after(0.0, &step) <= dearest))
    }

    #[inline]
    pub fn new(graph: &Graph, goals: &[Cell]) -> Self {
        let metric = &graph.metric;
        let (straight, diagonal) = (metric.vertical.enter as u32, metric.diagonal.enter as u32);
        let (scale, diagonal) = match metric.stencil.has_diagonals() {
            true if straight == diagonal => (PARTS, PARTS * diagonal + 1),
            true => (1, diagonal),
            false => (1, 2 * straight),
        };
        let mut stops = Self {
            all: Default::default(),
            len: 0,
            targets: goals.len(),
            scale,
            straight: scale * straight,
            diagonal,
        };
        goals.iter().for_each(|&goal| stops.add(goal, 0));
        if !graph.terrain.links.is_empty() {
            stops.add_links(graph);
        }
        stops
    }

    fn add(&mut self, cell: Cell, rest: u32) {
        self.all[self.len] = Stop {
            point: point(cell),
            rest,
        };
        self.len += 1;
    }

    #[inline(never)]
    fn add_links(&mut self, graph: &Graph) {
        let (counts, mut entrances) = (
            |units: u64| (units / u64::from(self.scale)) as f64,
            Vec::new(),
        );
        find_shortcuts(
            graph,
            MOST_STOPS,
            &|cell| counts(self.estimate(point(cell))),
            &|from, to| counts(self.between(point(from), point(to))),
            &mut |cell, rest| entrances.push((cell, (rest * f64::from(self.scale)) as u32)),
        );
        self.targets += entrances.len();
        let others = graph.link_moves().map(|step| (step.from, u32::MAX));
        for (cell, rest) in entrances.into_iter().chain(others) {
            if self.len < self.targets || self.least(|stop| u32::from(stop != point(cell))) != 0 {
                self.add(cell, rest);
            }
        }
    }

    pub fn price(&self, graph: &Graph, link: &Move) -> u32 {
        graph.after(0.0, link) as u32 * self.scale
    }

    #[inline(always)]
    fn between(&self, from: Point, to: Point) -> u64 {
        let (down, across) = (from[0].abs_diff(to[0]), from[1].abs_diff(to[1]));
        let [diagonals, straights] = [down.min(across), down.abs_diff(across)].map(u64::from);
        diagonals * u64::from(self.diagonal) + straights * u64::from(self.straight)
    }

    /// The least that the way from a cell to a goal can cost.
    #[inline(always)]
    pub fn estimate(&self, from: Point) -> u64 {
        let first = self.between(from, self.all[0].point);
        if self.targets > 1 {
            first.min(self.through_others(from))
        } else {
            first
        }
    }

    #[inline(never)]
    fn through_others(&self, from: Point) -> u64 {
        let through = |stop: &Stop| self.between(from, stop.point) + u64::from(stop.rest);
        (self.all[1..self.targets].iter().map(through)).fold(u64::MAX, u64::min)
    }

    /// The least that `measure` gives for any stop.
    #[inline(always)]
    pub fn least(&self, measure: impl Fn(Point) -> u32) -> u32 {
        let (mut least, mut at) = (measure(self.all[0].point), 1);
        while at < self.len {
            (least, at) = (least.min(measure(self.all[at].point)), at + 1);
        }
        least
    }

    /// Whether a stop is in a cell's row or column.
    #[inline(always)]
    pub fn are_in_line_with(&self, from: Point) -> bool {
        self.least(|[row, col]| ((row ^ from[0]) as u32).min((col ^ from[1]) as u32)) == 0
    }

    /// How many straight moves it takes to the first stop in a direction.
    #[inline(never)]
    pub fn moves_to_first(&self, from: Point, way: usize) -> u32 {
        let [down, right] = OFFSETS[way].map(i32::from);
        self.least(|[row, col]| {
            let (rows, cols) = (row - from[0], col - from[1]);
            let moves = rows * down + cols * right;
            if moves > 0 && rows * right == cols * down {
                moves as u32
            } else {
                u32::MAX
            }
        })
    }
}
