//! One visit of a wave over headings.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::{Simd, prelude::*, u32x8};

use super::TurnWave;
use super::kernel::{PlaneLane, Step, moved, sweep, transpose, turn};
use crate::Result;
use crate::engine::kernel::{LAST, Lines};
use crate::graph::{CostTile, SIDE, ones};

/// A plane and the costs of a tile, by columns, for the moves along its rows.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Columns<T> {
    values: Lines<T>,
    costs: CostTile,
}

impl<'a, T: PlaneLane> TurnWave<'a, T> {
    #[inline(always)]
    pub(super) fn visit<S: Simd>(
        &mut self,
        simd: S,
        place: usize,
        columns: &mut Columns<T>,
    ) -> Result<()> {
        for plane in ones(self.settle(simd, place, columns).into()) {
            let step = self.steps[plane];
            if step.down != 0 {
                self.offer_row(simd, place, plane)?;
            }
            if step.right != 0 {
                self.offer_column(place, plane)?;
            }
        }
        Ok(())
    }

    /// Only floats serve a cost map, and saying so keeps the other lanes' loops short.
    #[inline(always)]
    fn costs(&self, place: usize) -> Option<&'a CostTile> {
        let costs = self
            .graph
            .costs()
            .filter(|_| T::NEVER.into() == f64::INFINITY);
        costs.map(|costs| costs.cells.tile(self.planes.tiles[place].number))
    }

    /// Sweeps and turns until the tile's planes agree. Returns a bit for each that has changed.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, place: usize, columns: &mut Columns<T>) -> u8 {
        let (count, costs) = (self.steps.len(), self.costs(place));
        costs.inspect(|costs| transpose(costs, &mut columns.costs));
        let (tiles, planes) = self.planes.split::<T>();
        let (tile, planes) = (&mut tiles[place], &mut planes[place * count..][..count]);
        let fresh = std::mem::take(&mut tile.fresh);
        tile.key = f64::INFINITY;
        // These planes have yet to make their moves. Those that gained by moves have yet to turn both ways, and those that gained
        // by a turn only have yet to turn farther the same way.
        let (mut to_sweep, mut moved, mut turned, mut changed) = (fresh, fresh, [0u8; 2], fresh);

        while to_sweep | turned[0] | turned[1] != 0 {
            for at in ones(std::mem::take(&mut to_sweep).into()) {
                let (mut step, is_along_rows) = (self.steps[at], self.steps[at].down == 0);
                let (lines, costs) = match is_along_rows {
                    true => {
                        T::transpose(simd, &planes[at], &mut columns.values);
                        (step.down, step.right) = (step.right, 0);
                        (&mut columns.values, costs.and(Some(&columns.costs)))
                    }
                    false => (&mut planes[at], costs),
                };
                let barred = &tile.barred[at];
                // Each way of slanting gets a loop of its own.
                let gains = match step.right {
                    0 => sweep(simd, lines, &Step { right: 0, ..step }, costs, barred),
                    1.. => sweep(simd, lines, &Step { right: 1, ..step }, costs, barred),
                    _ => sweep(simd, lines, &Step { right: -1, ..step }, costs, barred),
                };
                if gains && is_along_rows {
                    T::transpose(simd, &columns.values, &mut planes[at]);
                }
                moved |= u8::from(gains) << at;
            }
            // Turning farther can wait until the moves gain no more.
            let to_turn = match std::mem::take(&mut moved) {
                0 => turned,
                moved => [moved; 2],
            };
            for way in 0..2 {
                turned[way] &= !to_turn[way];
                for from in ones(to_turn[way].into()) {
                    let to = (from + [1, count - 1][way]) & (count - 1);
                    let [source, target] = planes
                        .get_disjoint_mut([from, to])
                        .expect("a turn changes the heading");
                    let blocked = self.footprint.map(|_| &tile.blocked[to]);
                    let gains = turn(simd, (source, target), self.turns[[from, to][way]], blocked);
                    turned[way] |= u8::from(gains) << to;
                    to_sweep |= u8::from(gains) << to;
                }
            }
            changed |= to_sweep;
        }
        changed
    }

    /// The place of the tile beside one, unless it is all wall.
    #[inline(always)]
    fn beside(&mut self, place: usize, down: i8, right: i8) -> Result<Option<usize>> {
        let (terrain, tile) = (self.graph.terrain, self.planes.tiles[place].number);
        let other = terrain.layout.beside(tile, down.into(), right.into());
        (terrain.walls[other] != [u16::MAX; SIDE])
            .then(|| self.open(other))
            .transpose()
    }

    /// Makes a plane's moves into the tile above or below.
    #[inline(always)]
    fn offer_row<S: Simd>(&mut self, simd: S, place: usize, plane: usize) -> Result<()> {
        let (step, count) = (self.steps[plane], self.steps.len());
        let Some(other) = self.beside(place, step.down, 0)? else {
            return Ok(());
        };
        let (exit, entry) = if step.down > 0 { (LAST, 0) } else { (0, LAST) };
        let (left, entered) = (self.costs(place), self.costs(other));
        let costs = left
            .zip(entered)
            .map(|(left, entered)| [&left[exit], &entered[entry]]);
        let (tiles, planes) = self.planes.split::<T>();
        let leaving = T::load(simd, &planes[place * count + plane][exit]);
        let offers = moved::<S, T>(leaving, &step, costs, tiles[other].barred[plane][entry]);
        let (line, mut gains) = (
            &mut planes[other * count + plane][entry],
            u32x8::splat(simd, 0),
        );
        let before = *line;
        T::lower(line, offers, &mut gains);
        if gains.simd_eq(0).all_true() {
            return Ok(());
        }
        let mut range = [T::NEVER, T::zeroed()];
        for col in 0..SIDE {
            widen(&mut range, line[col], line[col] < before[col]);
        }
        self.wake(other, plane, range)
    }

    /// Makes a plane's moves into the tile to its left or right, and into the one at the corner.
    #[inline(always)]
    fn offer_column(&mut self, place: usize, plane: usize) -> Result<()> {
        match self.steps[plane].down {
            0 => self.offer_cells(place, plane, 0, 0..SIDE),
            down @ 1.. => {
                self.offer_cells(place, plane, 0, 0..LAST)?;
                self.offer_cells(place, plane, down, LAST..SIDE)
            }
            down => {
                self.offer_cells(place, plane, 0, 1..SIDE)?;
                self.offer_cells(place, plane, down, 0..1)
            }
        }
    }

    /// Makes the moves from some rows of a plane's last column, which all end in the tile that is so far `down`.
    #[inline(never)]
    fn offer_cells(
        &mut self,
        place: usize,
        plane: usize,
        down: i8,
        rows: std::ops::Range<usize>,
    ) -> Result<()> {
        let (step, count) = (self.steps[plane], self.steps.len());
        let Some(other) = self.beside(place, down, step.right)? else {
            return Ok(());
        };
        let (exit, entry) = if step.right > 0 { (LAST, 0) } else { (0, LAST) };
        let (left, entered) = (self.costs(place), self.costs(other));
        let (tiles, planes) = self.planes.split::<T>();
        let barred = if step.down == 0 {
            &tiles[other].blocked[plane]
        } else {
            &tiles[other].barred[plane]
        };
        let ends = planes.get_disjoint_mut([place * count + plane, other * count + plane]);
        let ([source, target], mut range) =
            (ends.expect("the tiles differ"), [T::NEVER, T::zeroed()]);
        for from in rows {
            let (from, to) = (
                from % SIDE,
                from.wrapping_add_signed(step.down.into()) % SIDE,
            );
            let costs = left
                .zip(entered)
                .map(|(left, entered)| [left[from][exit], entered[to][entry]]);
            let (offer, held) = (
                source[from][exit].after(&step, costs),
                &mut target[to][entry],
            );
            if offer < *held && barred[to] >> entry & 1 == 0 {
                *held = offer;
                widen(&mut range, offer, true);
            }
        }
        match range[0] < T::NEVER {
            true => self.wake(other, plane, range),
            false => Ok(()),
        }
    }
}

/// Makes the least and the most of some values take in another, if that `counts`.
#[inline(always)]
fn widen<T: PlaneLane>([least, most]: &mut [T; 2], value: T, counts: bool) {
    let low = select_unpredictable(counts, value, T::NEVER);
    let high = select_unpredictable(counts, value, T::zeroed());
    *least = if low < *least { low } else { *least };
    *most = if high > *most { high } else { *most };
}
