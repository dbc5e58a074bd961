//! Square maps of the usual kinds and of the worst ones, the same on every run.

use std::ops::Range;

use fastrand::Rng;

use super::{Costs, Map, Mask};
use crate::textbook::STRAIGHT;

/// Makes a map from its side.
pub type Generator<M> = fn(usize) -> M;

pub fn open(side: usize) -> Mask {
    Map::square(side, |_| true)
}

pub fn noise(side: usize, wall_share: f64) -> Mask {
    let mut rng = Rng::with_seed(1);
    Map::square(side, |_| rng.f64() >= wall_share)
}

/// Slanted buildings on about a quarter of the ground. The border is open, so that copies join up.
pub fn city(side: usize) -> Mask {
    const PLOT: usize = 40;
    const REACH: usize = 24;
    let mut rng = Rng::with_seed(2);
    let mut map = open(side);
    let centres = || (PLOT / 2..side).step_by(PLOT);
    let around =
        |centre: usize| centre.saturating_sub(REACH).max(1)..(side - 1).min(centre + REACH);
    for (row, col) in centres().flat_map(|row| centres().map(move |col| (row, col))) {
        if rng.f64() < 0.15 {
            continue;
        }
        let (sin, cos) = (rng.f64() * std::f64::consts::PI).sin_cos();
        let (length, width) = (10.0 + 8.0 * rng.f64(), 7.0 + 7.0 * rng.f64());
        for cell in around(row).flat_map(|r| around(col).map(move |c| (r, c))) {
            let (y, x) = (cell.0 as f64 - row as f64, cell.1 as f64 - col as f64);
            if (x * cos + y * sin).abs() < length && (y * cos - x * sin).abs() < width {
                map.set(cell, false);
            }
        }
    }
    map
}

/// A floor plan: rooms 12 to 60 cells across, with doors 3 wide.
pub fn rooms(side: usize) -> Mask {
    let mut map = open(side);
    divide(&mut map, &mut Rng::with_seed(3), 0..side, 0..side);
    map
}

fn divide(map: &mut Mask, rng: &mut Rng, rows: Range<usize>, cols: Range<usize>) {
    const NARROWEST: usize = 12;
    const WIDEST: usize = 60;
    const DOOR: usize = 3;
    let level = rows.len() > cols.len();
    let (across, along) = if level { (rows, cols) } else { (cols, rows) };
    if across.len() <= WIDEST {
        return;
    }
    let wall = rng.usize(across.start + NARROWEST..across.end - NARROWEST);
    let cell = |at| if level { (wall, at) } else { (at, wall) };
    along.clone().for_each(|at| map.set(cell(at), false));
    for _ in 0..along.len().div_ceil(WIDEST) {
        let door = rng.usize(along.start..along.end - DOOR);
        (door..door + DOOR).for_each(|at| map.set(cell(at), true));
    }
    for half in [across.start..wall, wall + 1..across.end] {
        if level {
            divide(map, rng, half, along.clone());
        } else {
            divide(map, rng, along.clone(), half);
        }
    }
}

/// A depth-first maze with corridors one cell wide.
pub fn maze(side: usize) -> Mask {
    let mut rng = Rng::with_seed(4);
    let mut map = Map::square(side, |cell| cell == (0, 0));
    let mut trail = vec![(0, 0)];
    while let Some(&here) = trail.last() {
        let mut ways = STRAIGHT;
        rng.shuffle(&mut ways);
        let two_away = |(down, right): (isize, isize)| map.step(here, (2 * down, 2 * right));
        let Some(next) = ways
            .into_iter()
            .filter_map(two_away)
            .find(|&to| !map.get(to))
        else {
            trail.pop();
            continue;
        };
        map.set((here.0.midpoint(next.0), here.1.midpoint(next.1)), true);
        map.set(next, true);
        trail.push(next);
    }
    map
}

fn on_serpentine(side: usize, lane: usize, along: usize) -> bool {
    match lane % 4 {
        1 => along == side - 1,
        3 => along == 0,
        _ => true,
    }
}

/// One corridor from the top left, to and fro along the rows.
pub fn serpentine_along_rows(side: usize) -> Mask {
    Map::square(side, |(row, col)| on_serpentine(side, row, col))
}

pub fn serpentine_along_columns(side: usize) -> Mask {
    Map::square(side, |(row, col)| on_serpentine(side, col, row))
}

/// One corridor from the top left, clockwise to the centre.
pub fn spiral(side: usize) -> Mask {
    Map::square(side, |(row, col)| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        // Even rings are open. Flipping the cell below each ring's first cuts the open rings
        // and pierces the walls.
        let flipped = (row, col) == (ring + 1, ring);
        ring.is_multiple_of(2) != flipped
    })
}

/// Costs from 1 to 9 on the open cells of `mask`.
pub fn white_noise(mask: &Mask) -> Costs {
    let mut rng = Rng::with_seed(5);
    Map::square(mask.rows, |cell| match mask.get(cell) {
        true => f64::from(rng.u8(1..=9)),
        false => f64::INFINITY,
    })
}

/// Costs from 1e-6 to 1e6, even in their logarithm.
pub fn log_uniform(side: usize) -> Costs {
    let mut rng = Rng::with_seed(6);
    Map::square(side, |_| 10f64.powf(12.0 * rng.f64() - 6.0))
}

/// Hills between costs 1 and 9: value noise 128, 64 and 32 cells across, which wraps at the edges.
pub fn smooth(side: usize) -> Costs {
    let mut rng = Rng::with_seed(7);
    let octaves = [(128, 4.0), (64, 2.0), (32, 1.0)].map(|(span, weight)| {
        let heights = Map::square(side.div_ceil(span), |_| rng.f64() * weight * 8.0 / 7.0);
        (span, heights)
    });
    Map::square(side, |(row, col)| {
        let octave = |(span, heights): &(usize, Costs)| {
            let blend = |from: f64, to: f64, at: usize| {
                let share = (at % span) as f64 / *span as f64;
                from + (to - from) * share * share * (3.0 - 2.0 * share)
            };
            let height = |r: usize, c: usize| heights.get((r % heights.rows, c % heights.cols));
            let edge = |r| blend(height(r, col / span), height(r, col / span + 1), col);
            blend(edge(row / span), edge(row / span + 1), row)
        };
        1.0 + octaves.iter().map(octave).sum::<f64>()
    })
}

/// Winding roads that cost 1 or 2, about 64 cells apart, through rough country that costs 5 to 50.
pub fn roads(side: usize) -> Costs {
    let (mut rng, hills) = (Rng::with_seed(8), smooth(side));
    let mut map = Map::square(side, |cell| 5.0 * (hills.get(cell) + rng.f64()));
    for road in 0..side.div_ceil(32) {
        let (mut across, mut slope) = (rng.f64() * side as f64, 0.0_f64);
        let cost = f64::from(rng.u8(1..=2));
        for along in 0..side {
            let before = across as usize;
            slope = (slope + 0.3 * (rng.f64() - 0.5)).clamp(-1.0, 1.0);
            across = (across + slope).rem_euclid(side as f64);
            // Paving both cells keeps the road whole for 4 moves.
            for at in [before, across as usize].map(|at| at % side) {
                map.set(
                    if road % 2 == 0 {
                        (at, along)
                    } else {
                        (along, at)
                    },
                    cost,
                );
            }
        }
    }
    map
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::textbook::Bfs;

    #[test]
    fn the_worst_cases_are_one_corridor_from_the_corner() {
        for make in [serpentine_along_rows, serpentine_along_columns, spiral] {
            let map = make(64);
            let open = map.cells.iter().filter(|&&open| open).count();
            let mut bfs = Bfs::default();
            bfs.run(&map, &[(0, 0)]);
            let reached = bfs.steps.iter().filter(|&&steps| steps < i32::MAX);
            assert!(open >= 64 * 32);
            assert!(*reached.max().unwrap() as usize >= open - 4);
        }
    }

    #[test]
    fn every_room_and_corridor_is_connected() {
        for map in [rooms(300), maze(101)] {
            let open = map.cells.iter().filter(|&&open| open).count();
            assert_eq!(map.largest_region().0.len(), open);
        }
    }
}
