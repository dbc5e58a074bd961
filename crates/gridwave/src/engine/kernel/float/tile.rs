//! One tile with its rim, from reading it to writing it back. The moves that leave the tile need no code of
//! their own: what they offer is left in the rim.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::any_angle::AnyAngle;
use super::ground::Ground;
use super::prices::Prices;
use super::row::Row;
use super::settle::{Fire, settle};
use super::sheet::{Around, Sheet};
use super::weigh::Plane;
use super::weights::{Planes, Weights};
use crate::engine::kernel::{Changes, FireRule, Padded, RIM, WIDTH};
use crate::graph::{Graph, SIDE};
use crate::number::Number;
use crate::simd::{Prefetcher, vectorized};

/// The work of one move into another layer, from a whole tile.
const LAYER_MOVE_WORK: u64 = 150;

#[derive(Default)]
pub(crate) struct Tile {
    pub ground: Ground,
    values: Sheet,
    /// The values, or the offers to another layer, in row order.
    window: Padded<f64>,
    pub prefetcher: Prefetcher,
    planes: Planes,
    /// The same tile in another layer, the weights of one move to it, and what all such moves offer. At any
    /// angle, the ground and the sheet hold this tile along its other axis.
    pub beyond: Ground,
    plane: Plane,
    offers: Sheet,
    any_angle: AnyAngle,
}

thread_local!(static SPARE: Cell<Option<Box<Tile>>> = const { Cell::new(None) });

/// A [`Tile`] that this thread keeps for its next wave. Clearing a new one takes as long as several visits.
pub(crate) struct KeptTile(Option<Box<Tile>>);

impl Default for KeptTile {
    fn default() -> Self {
        let mut tile = SPARE
            .try_with(Cell::take)
            .ok()
            .flatten()
            .unwrap_or_default();
        tile.planes.forget();
        tile.any_angle.measured_at = None;
        Self(Some(tile))
    }
}

impl KeptTile {
    #[inline(always)]
    pub fn get(&mut self) -> &mut Tile {
        self.0.as_mut().expect("it is there until it is dropped")
    }

    pub fn release() {
        SPARE.take();
    }
}

impl Drop for KeptTile {
    fn drop(&mut self) {
        let _ = SPARE.try_with(|spare| spare.set(self.0.take()));
    }
}

impl Tile {
    /// Spreads the `fresh` values over the ground, which has been read. Returns the tile with its rim, and the work.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        held: &Around,
        fresh: Changes,
    ) -> (&Padded<f64>, u64) {
        let Self {
            ground,
            values,
            prefetcher,
            planes,
            ..
        } = self;
        let ([fresh, _], metric) = (ground.axis.order([fresh.rows, fresh.cols]), &graph.metric);
        values.gather(simd, ground.axis, held);
        if is_slack(ground) {
            raise_to_finite(simd, values);
        }
        macro_rules! settle {
            ($fire:literal, $steps:expr) => {
                settle::<S, $fire>(simd, values, ground, $steps, fresh, prefetcher)
            };
        }
        let work = match (
            metric.is_weighted,
            ground.fire_rule.is_some(),
            ground.has_walls,
        ) {
            (false, false, false) => settle!(false, Prices::<S, false>::new(simd, metric, ground)),
            (false, false, true) => settle!(false, Prices::<S, true>::new(simd, metric, ground)),
            (false, true, _) => settle!(true, Prices::<S, true>::new(simd, metric, ground)),
            (true, burns, _) => {
                planes.start(graph, ground);
                // The wave will cross all of a tile that is new to it, so that is weighed in one go.
                if held[1][1][SIDE / 2][SIDE / 2] == f64::INFINITY {
                    planes.weigh(simd, graph, ground, u32::MAX);
                }
                let weights = Weights {
                    simd,
                    graph,
                    ground,
                    table: planes,
                };
                let work = if burns {
                    settle!(true, weights)
                } else {
                    settle!(false, weights)
                };
                work + std::mem::take(&mut planes.work)
            }
        };
        write(simd, values, ground, &mut self.window);
        (&self.window, work)
    }

    /// This is [`Tile::settle`] at any angle. A value falls only by more than `least_gain` times the price of a move.
    #[inline(never)]
    pub fn settle_at_any_angle<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        held: &Around,
        fresh: Changes,
        least_gain: f64,
    ) -> (&Padded<f64>, u64) {
        let axis = self.ground.axis;
        self.values.gather(simd, axis, held);
        self.beyond
            .read(simd, graph, self.ground.tile, axis.other());
        let views = (
            [&mut self.values, &mut self.offers],
            [&self.ground, &self.beyond],
        );
        let work =
            (self.any_angle).settle(simd, graph, views, fresh, least_gain, &mut self.prefetcher);
        self.values.scatter(simd, axis, &mut self.window);
        (&self.window, work)
    }

    /// What the settled tile offers to the layer `deep` from it, whose ground has been read. The work comes with it.
    #[inline(never)]
    pub fn offers_beyond<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph,
        deep: i8,
    ) -> (&Padded<f64>, u64) {
        let (beyond, plane, offers, mut work) =
            (&self.beyond, &mut self.plane, &mut self.offers, 0);
        vectorized!(simd, {
            offers.fill(f64::INFINITY);
            for &[_, down, right] in graph
                .metric
                .stencil
                .walks()
                .iter()
                .filter(|walk| walk[0] == deep)
            {
                let [down, right] = self.ground.axis.order([down, right]);
                plane.weigh(
                    simd,
                    graph,
                    [&self.ground, beyond],
                    [deep, down, right],
                    u32::MAX,
                );
                for from in RIM..RIM + SIDE {
                    let to = from.wrapping_add_signed(down.into());
                    let more = plane.offers(self.values.row(simd, from), from.min(to), right);
                    offers.set(to, offers.row(simd, to).at_most(more));
                }
                work += LAYER_MOVE_WORK;
            }
            for line in 0..WIDTH {
                let fire = Fire::<S, true> {
                    ground: beyond,
                    line,
                    simd,
                };
                offers.set(
                    line,
                    fire.admit(offers.row(simd, line) + beyond.barriers.row(simd, line)),
                );
            }
        });
        write(simd, offers, beyond, &mut self.window);
        (&self.window, work)
    }
}

/// Only a slack can be -∞. Adding a wall's +∞ to that would give NaN, so the sweeps hold it as the lowest finite number.
#[inline(always)]
fn is_slack(ground: &Ground) -> bool {
    matches!(ground.fire_rule, Some(FireRule::Floor { .. }))
}

#[inline(always)]
fn raise_to_finite<S: Simd>(simd: S, values: &mut Sheet) {
    for line in 0..WIDTH {
        values.set(
            line,
            values.row(simd, line).at_least(Row::splat(simd, f64::MIN)),
        );
    }
}

#[inline(always)]
fn write<S: Simd>(simd: S, values: &Sheet, ground: &Ground, window: &mut Padded<f64>) {
    values.scatter(simd, ground.axis, window);
    if is_slack(ground) {
        for value in window.as_flattened_mut() {
            *value = value.if_below(f64::MIN / 2.0, f64::NEG_INFINITY, *value);
        }
    }
}
