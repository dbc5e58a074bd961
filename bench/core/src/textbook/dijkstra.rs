//! Dijkstra's search with a binary heap: 8 moves, no cut corners, the mean of both cells' costs.

use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use gridwave::Cell;

use super::{DIAGONAL, Entry, Packed, STRAIGHT, refill};
use crate::maps::Costs;

#[derive(Default)]
pub struct Dijkstra {
    pub values: Vec<f64>,
    /// Keyed by a value's bits, which sort as non-negative floats do and compare faster.
    heap: BinaryHeap<Entry<u64>>,
}

impl Dijkstra {
    pub fn run(&mut self, map: &Costs, source: Cell) {
        refill(&mut self.values, map.cells.len(), f64::INFINITY);
        let (values, heap) = (&mut self.values[..], &mut self.heap);
        values[map.index(source)] = 0.0;
        heap.push(Entry(0, Packed::new(source)));
        while let Some(Entry(key, packed)) = heap.pop() {
            let (cell, value) = (packed.cell(), f64::from_bits(key));
            if value > values[map.index(cell)] {
                continue;
            }
            let cost = map.get(cell);
            // A wall's infinite cost never improves anything, so it needs no test.
            let mut relax = |to: Cell, length: f64| {
                let offer = value + 0.5 * length * (cost + map.get(to));
                if offer < values[map.index(to)] {
                    values[map.index(to)] = offer;
                    heap.push(Entry(offer.to_bits(), Packed::new(to)));
                }
            };
            for step in STRAIGHT {
                if let Some(to) = map.step(cell, step) {
                    relax(to, 1.0);
                }
            }
            for step in DIAGONAL {
                if let Some(to) = map.step(cell, step)
                    && map.get((to.0, cell.1)) < f64::INFINITY
                    && map.get((cell.0, to.1)) < f64::INFINITY
                {
                    relax(to, SQRT_2);
                }
            }
        }
    }
}
