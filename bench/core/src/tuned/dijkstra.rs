//! Dijkstra's search with a ring of buckets. A bucket is as wide as the cheapest move, so no cell in it
//! can improve another, and it needs no order.

use gridwave::Cell;

use super::Padding;
use super::ground::Ground;
use crate::maps::Map;

/// The straight moves, the diagonals, and the knight's moves.
#[rustfmt::skip]
const OFFSETS: [(isize, isize); 16] = [
    (-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1),
    (-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1),
];

/// Repeats `$body` for each of the first `$count` moves, so that its offset and length are constants.
macro_rules! unroll {
    ($way:ident < $count:expr => $body:block) => {
        unroll!($way, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($way:ident, $count:expr, $body:block, $($each:literal)*) => {
        $(let $way: usize = $each; if $way < $count $body)*
    };
}

/// A cell's value lies beside its ground, so that one cache line brings both.
#[derive(Clone, Copy)]
struct Node<G> {
    value: f64,
    ground: G,
}

pub struct Dijkstra<G, const MOVES: usize> {
    padding: Padding,
    cell_size: f64,
    nodes: Vec<Node<G>>,
    settled: Vec<bool>,
    /// Its length is a power of two, and it spans the dearest move.
    ring: Vec<Vec<u32>>,
    buckets_per_unit: f64,
}

impl<G: Ground, const MOVES: usize> Dijkstra<G, MOVES> {
    /// The ring grows with the ratio of the dearest move to the cheapest, so that must be modest.
    pub fn new(map: &Map<G>, cell_size: f64) -> Self {
        let padding = Padding::around(map, 2);
        let node = |ground| Node { value: 0.0, ground };
        let nodes = padding.pad(map.cells.iter().copied().map(node), node(G::WALL));
        let (mut cheapest, mut dearest) = (f64::MAX, 0.0_f64);
        for (cell, way) in padding
            .indices()
            .flat_map(|cell| (0..MOVES).map(move |way| (cell, way)))
        {
            let (_, price) = step(&nodes, padding.stride(), cell_size, cell, way);
            if price.is_finite() {
                (cheapest, dearest) = (cheapest.min(price), dearest.max(price));
            }
        }
        // The margin keeps rounding from putting an offer in the bucket that it came from.
        let buckets_per_unit = 1.000_001 / cheapest;
        let buckets = (dearest * buckets_per_unit) as usize + 2;
        Self {
            padding,
            cell_size,
            settled: vec![false; nodes.len()],
            nodes,
            ring: vec![Vec::new(); buckets.next_power_of_two()],
            buckets_per_unit,
        }
    }

    pub fn run(&mut self, source: Cell) {
        let (nodes, ring) = (&mut self.nodes[..], &mut self.ring[..]);
        let settled = &mut self.settled[..nodes.len()];
        let (stride, cell_size, wrap) = (self.padding.stride(), self.cell_size, ring.len() - 1);
        // Adding 2^52 leaves a rounded number in the low bits, which is quicker than a checked cast.
        let scale = self.buckets_per_unit;
        let bucket_of =
            |value: f64| (value * scale + (1u64 << 52) as f64).to_bits() as usize & wrap;
        nodes.iter_mut().for_each(|node| node.value = f64::INFINITY);
        settled.fill(false);
        let source = self.padding.index(source);
        nodes[source].value = 0.0;
        ring[0].push(source as u32);
        let (mut waiting, mut current) = (1, 0);
        while waiting > 0 {
            let mut bucket = std::mem::take(&mut ring[current]);
            waiting -= bucket.len();
            for cell in bucket.drain(..).map(|cell| cell as usize) {
                if std::mem::replace(&mut settled[cell], true) {
                    continue;
                }
                let value = nodes[cell].value;
                let mut lower = |nodes: &mut [Node<G>], next: usize, offer: f64| {
                    nodes[next].value = offer;
                    ring[bucket_of(offer)].push(next as u32);
                    waiting += 1;
                };
                if MOVES == 4 || G::IS_SLOW_TO_PRICE {
                    unroll!(way < MOVES => {
                        if !(G::IS_SLOW_TO_PRICE && settled[beside(cell, stride, OFFSETS[way])]) {
                            let (next, price) = step(nodes, stride, cell_size, cell, way);
                            if value + price < nodes[next].value {
                                lower(nodes, next, value + price);
                            }
                        }
                    });
                    continue;
                }
                // With many moves, it is quicker to price them all than to guess which will gain.
                let (mut offers, mut gains) = ([(0, 0.0); MOVES], 0u32);
                unroll!(way < MOVES => {
                    let (next, price) = step(nodes, stride, cell_size, cell, way);
                    offers[way % MOVES] = (next, value + price);
                    gains |= u32::from(value + price < nodes[next].value) << way;
                });
                while gains != 0 {
                    let (next, offer) = offers[gains.trailing_zeros() as usize % MOVES];
                    lower(nodes, next, offer);
                    gains &= gains - 1;
                }
            }
            ring[current] = bucket;
            current = (current + 1) & wrap;
        }
    }

    /// The last run's field without its rim. Copying it out is not timed.
    pub fn values(&self) -> Vec<f64> {
        self.padding
            .indices()
            .map(|at| self.nodes[at].value)
            .collect()
    }
}

#[inline(always)]
fn beside(cell: usize, stride: usize, (down, right): (isize, isize)) -> usize {
    cell.wrapping_add_signed(down * stride as isize + right)
}

/// Where a move leads, and its price. A wall's infinite cost bars a move with no test.
#[inline(always)]
fn step<G: Ground>(
    nodes: &[Node<G>],
    stride: usize,
    cell_size: f64,
    cell: usize,
    way: usize,
) -> (usize, f64) {
    let (down, right) = OFFSETS[way];
    let cost = |offset| nodes[beside(cell, stride, offset)].ground.cost();
    let ends = cost((0, 0)) + cost((down, right));
    let (share, sum) = match way {
        0..4 => (0.5, ends),
        4..8 if cost((down, 0)) + cost((0, right)) < f64::INFINITY => (0.5, ends),
        4..8 => (0.5, f64::INFINITY),
        _ => (
            0.25,
            ends + cost((down / 2, right / 2)) + cost((down - down / 2, right - right / 2)),
        ),
    };
    let run = cell_size * ((down * down + right * right) as f64).sqrt();
    let next = beside(cell, stride, (down, right));
    (
        next,
        nodes[cell]
            .ground
            .price(nodes[next].ground, run, run * share * sum),
    )
}
