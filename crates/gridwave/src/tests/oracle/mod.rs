//! The documented model, computed the slow and plain way. Nothing here comes from the engine.

pub mod escape;
pub mod route;
pub mod state;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::world::World;
use crate::{Cell, Travel};

/// A cell, and a count of budget.
type State = (Cell, usize);

/// Dijkstra's search. `expand` lists the states one move on, each with the value it would get.
/// The result is indexed by the count, from 0 to `most`, and then by the cell.
fn least_values(
    world: &World,
    most: usize,
    seeds: impl IntoIterator<Item = (State, f64)>,
    expand: impl Fn(State, f64, &mut Vec<(State, f64)>),
) -> Vec<Vec<f64>> {
    let mut values = vec![vec![f64::INFINITY; world.ground.len()]; most + 1];
    let mut offers = Vec::from_iter(seeds);
    let mut heap = BinaryHeap::new();
    loop {
        for ((cell, count), value) in offers.drain(..) {
            if count <= most && value < values[count][world.index(cell)] {
                values[count][world.index(cell)] = value;
                heap.push(Reverse((rank(value), cell, count)));
            }
        }
        let Some(Reverse((key, cell, count))) = heap.pop() else {
            return values;
        };
        let value = values[count][world.index(cell)];
        if key == rank(value) {
            expand((cell, count), value, &mut offers);
        }
    }
}

/// An integer that sorts as the float does.
fn rank(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}

/// The cost of a field's move between a cell and its neighbour `nearer` to the source.
pub fn field_step(world: &World, travel: Travel, cell: Cell, nearer: Cell, length: f64) -> f64 {
    match travel {
        Travel::To => world.price(cell, nearer, length),
        Travel::From => world.price(nearer, cell, length),
    }
}

pub fn distances(world: &World, sources: &[(Cell, f64)], travel: Travel) -> Vec<f64> {
    let seeds = sources.iter().map(|&(cell, start)| ((cell, 0), start));
    let is_source = |cell| sources.iter().any(|source| source.0 == cell);
    let mut layers = least_values(world, 0, seeds, |(nearer, _), value, offers| {
        if world.halts_in(nearer) && !is_source(nearer) {
            return;
        }
        for (cell, length) in world.neighbours(nearer) {
            if world.is_open(cell) {
                let step = field_step(world, travel, cell, nearer, length);
                offers.push(((cell, 0), value + step));
            }
        }
        let links = world.links_at(nearer, travel == Travel::From);
        offers.extend(links.map(|(cell, cost)| ((cell, 0), value + cost)));
        offers.retain(|offer| travel == Travel::To || !world.tolls.occupied.contains(&offer.0.0));
    });
    layers.remove(0)
}
