//! Dijkstra's search over (cell, heading), in whole numbers, with a ring of buckets. It is quicker with branches on open
//! ground, and without them among scattered walls, so it has both forms.

use std::f64::consts::SQRT_2;

use gridwave::Cell;

use super::Padding;
use crate::maps::Mask;

/// The eight moves, in order round the compass. Every second one is straight.
#[rustfmt::skip]
const COMPASS: [(isize, isize); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

/// A straight move counts this much, so that a diagonal and half a move are whole to 3 parts in 10¹⁰.
const STRAIGHT: u32 = 66_922;

pub struct HeadingSearch<const HEADINGS: usize> {
    padding: Padding,
    /// For each cell, a bit for each heading in which the walker can move on.
    ways: Vec<u8>,
    /// A cell's headings lie side by side, in one cache line.
    values: Vec<u32>,
    least: Vec<u32>,
    turn: u32,
    /// A bucket is no wider than the cheapest move or turn, so it needs no order. Each entry is a value above a state.
    ring: Vec<Bucket>,
}

#[derive(Clone, Default)]
struct Bucket {
    entries: Vec<u64>,
    len: usize,
}

impl<const HEADINGS: usize> HeadingSearch<HEADINGS> {
    /// `turn_cost` is that of a right angle, and must be a whole number above 0.
    pub fn new(map: &Mask, turn_cost: f64) -> Self {
        let padding = Padding::around(map, 1);
        let ways_of = |index| {
            let is_open = |step| {
                map.step(map.cell(index), step)
                    .is_some_and(|to| map.get(to))
            };
            let can_move =
                |(down, right)| is_open((down, right)) && is_open((down, 0)) && is_open((0, right));
            (0..HEADINGS).fold(0, |ways, at| {
                ways | u8::from(can_move(COMPASS[at * 8 / HEADINGS])) << at
            })
        };
        let ways = padding.pad((0..map.cells.len()).map(ways_of), 0);
        let mut values = Vec::with_capacity(ways.len() * HEADINGS);
        gridwave::prefer_huge_pages(values.spare_capacity_mut());
        values.resize(ways.len() * HEADINGS, 0);
        let turn = (turn_cost * f64::from(STRAIGHT) * 4.0 / HEADINGS as f64) as u32;
        let buckets = (turn.max(2 * STRAIGHT) >> turn.min(STRAIGHT).ilog2()) as usize + 2;
        Self {
            padding,
            least: vec![0; ways.len()],
            ways,
            values,
            turn,
            ring: vec![Bucket::default(); buckets.next_power_of_two()],
        }
    }

    pub fn run<const BRANCHES: bool>(&mut self, source: Cell) {
        let (values, ring, turn) = (&mut self.values[..], &mut self.ring[..], self.turn);
        let (shift, wrap, stride) = (
            turn.min(STRAIGHT).ilog2(),
            ring.len() - 1,
            self.padding.stride() as isize,
        );
        let moves: [(isize, u32); HEADINGS] = std::array::from_fn(|at| {
            let (down, right) = COMPASS[at * 8 / HEADINGS];
            let length = if down * right == 0 { 1.0 } else { SQRT_2 };
            (
                (down * stride + right) * HEADINGS as isize,
                (length * f64::from(STRAIGHT)).round() as u32,
            )
        });
        values.fill(u32::MAX);
        let first = self.padding.index(source) * HEADINGS;
        values[first..][..HEADINGS].fill(0);
        ring[0]
            .entries
            .splice(..0, first as u64..(first + HEADINGS) as u64);
        ring[0].len = HEADINGS;
        let mut current = 0;
        while ring.iter().any(|bucket| bucket.len > 0) {
            let mut bucket = std::mem::take(&mut ring[current]);
            let room = 3 * bucket.len + 2;
            for (_, other) in ring
                .iter_mut()
                .enumerate()
                .filter(|other| other.0 != current && room > 2)
            {
                if other.entries.len() < other.len + room {
                    other.entries.resize(2 * (other.len + room), 0);
                }
            }
            for &entry in &bucket.entries[..bucket.len] {
                let (value, state) = ((entry >> 32) as u32, entry as u32 as usize);
                if value > values[state] {
                    continue;
                }
                let (cell, heading) = (state / HEADINGS, state % HEADINGS);
                let (ahead, length) = moves[heading];
                let next = [
                    state.wrapping_add_signed(ahead),
                    cell * HEADINGS + (heading + 1) % HEADINGS,
                    cell * HEADINGS + (heading + HEADINGS - 1) % HEADINGS,
                ];
                let (offers, held) = (
                    [value + length, value + turn, value + turn],
                    next.map(|at| values[at]),
                );
                let can_move = self.ways[cell] >> heading & 1 != 0;
                let gains = [
                    can_move & (offers[0] < held[0]),
                    offers[1] < held[1],
                    offers[2] < held[2],
                ];
                let entry = |at: usize| u64::from(offers[at]) << 32 | next[at] as u64;
                let bucket_of = |at: usize| (offers[at] >> shift) as usize & wrap;
                if BRANCHES {
                    for at in 0..3 {
                        if gains[at] {
                            let to = &mut ring[bucket_of(at)];
                            (values[next[at]], to.entries[to.len]) = (offers[at], entry(at));
                            to.len += 1;
                        }
                    }
                    continue;
                }
                // Each successor is written to its bucket, but only one that gains stays there.
                for at in 0..3 {
                    values[next[at]] =
                        std::hint::select_unpredictable(gains[at], offers[at], held[at]);
                }
                let (to, counts) = (&mut ring[bucket_of(0)], gains.map(usize::from));
                to.entries[to.len] = entry(0);
                to.len += counts[0];
                let to = &mut ring[bucket_of(1)];
                let slots = &mut to.entries[to.len..][..2];
                slots[0] = entry(1);
                slots[counts[1]] = entry(2);
                to.len += counts[1] + counts[2];
            }
            bucket.len = 0;
            ring[current] = bucket;
            current = (current + 1) & wrap;
        }
        for (least, all) in self.least.iter_mut().zip(values.as_chunks::<HEADINGS>().0) {
            *least = all.iter().fold(u32::MAX, |least, &value| least.min(value));
        }
    }

    /// The last run's field as lengths, without its rim. Converting it is not timed.
    pub fn values(&self) -> Vec<f64> {
        let length = |at: usize| match self.least[at] {
            u32::MAX => f64::INFINITY,
            count => f64::from(count) / f64::from(STRAIGHT),
        };
        self.padding.indices().map(length).collect()
    }
}
