//! Breadth-first search and Dijkstra's search for any moves, which the caller lists.

use std::collections::{BinaryHeap, VecDeque};

use gridwave::{Cell, UNREACHED};

use super::{Entry, Packed, refill};

/// A map's rows are those of all its layers.
#[derive(Default)]
pub struct General {
    pub steps: Vec<i32>,
    pub values: Vec<f64>,
    queue: VecDeque<Packed>,
    heap: BinaryHeap<Entry<u64>>,
}

impl General {
    /// `moves` gives the open cells next to a cell.
    pub fn count<I: Iterator<Item = Cell>>(
        &mut self,
        (rows, cols): Cell,
        source: Cell,
        moves: impl Fn(Cell) -> I,
    ) {
        refill(&mut self.steps, rows * cols, UNREACHED);
        let (steps, index) = (&mut self.steps[..], |(row, col): Cell| row * cols + col);
        steps[index(source)] = 0;
        self.queue.push_back(Packed::new(source));
        while let Some(cell) = self.queue.pop_front().map(Packed::cell) {
            let next = steps[index(cell)] + 1;
            moves(cell).for_each(|to| {
                if steps[index(to)] == UNREACHED {
                    steps[index(to)] = next;
                    self.queue.push_back(Packed::new(to));
                }
            });
        }
    }

    /// `moves` gives the open cells next to a cell, and `price` the cost of going to one.
    pub fn add_up<I: Iterator<Item = Cell>>(
        &mut self,
        (rows, cols): Cell,
        source: Cell,
        moves: impl Fn(Cell) -> I,
        price: impl Fn(Cell, Cell) -> f64,
    ) {
        refill(&mut self.values, rows * cols, f64::INFINITY);
        let (values, index) = (&mut self.values[..], |(row, col): Cell| row * cols + col);
        values[index(source)] = 0.0;
        self.heap.push(Entry(0, Packed::new(source)));
        while let Some(Entry(key, packed)) = self.heap.pop() {
            let (cell, value) = (packed.cell(), f64::from_bits(key));
            if value > values[index(cell)] {
                continue;
            }
            moves(cell).for_each(|to| {
                // A cell that is settled needs no price.
                if values[index(to)] > value {
                    let offer = value + price(cell, to);
                    if offer < values[index(to)] {
                        values[index(to)] = offer;
                        self.heap.push(Entry(offer.to_bits(), Packed::new(to)));
                    }
                }
            });
        }
    }
}
