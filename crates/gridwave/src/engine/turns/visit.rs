//! One visit of a wave over headings.

use fearless_simd::{Simd, prelude::*, u32x8};

use super::TurnWave;
use super::kernel::{PlaneLane, Step, moved, sweep, transpose, turn};
use crate::Result;
use crate::engine::kernel::{LAST, Lines};
use crate::graph::{CostTile, SIDE, ones};

impl<'a, T: PlaneLane> TurnWave<'a, T> {
    #[inline(always)]
    pub(super) fn visit<S: Simd>(&mut self, simd: S, place: usize) -> Result<()> {
        for plane in ones(self.settle(simd, place).into()) {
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
    fn costs(&self, tile: usize) -> Option<&'a CostTile> {
        let costs = self
            .graph
            .costs()
            .filter(|_| T::NEVER.into() == f64::INFINITY);
        costs.map(|costs| costs.cells.tile(tile))
    }

    /// Sweeps and turns until the tile's planes agree. Returns a bit for each that has changed.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, place: usize) -> u8 {
        let (count, costs) = (
            self.steps.len(),
            self.costs(self.planes.tiles[place].number),
        );
        let costs_by_column = costs.map(|costs| {
            let mut columns = [[0.0; SIDE]; SIDE];
            transpose(costs, &mut columns);
            columns
        });
        let (tiles, planes) = self.planes.split::<T>();
        let (tile, planes) = (&mut tiles[place], &mut planes[place * count..][..count]);
        let fresh = std::mem::take(&mut tile.fresh);
        tile.key = f64::INFINITY;
        // These planes have yet to make their moves, and to turn to the next heading and to the one before.
        let (mut to_sweep, mut to_turn, mut changed) = (fresh, [fresh; 2], fresh);
        let mut columns: Lines<T> = bytemuck::Zeroable::zeroed();
        while to_sweep != 0 {
            for at in ones(std::mem::take(&mut to_sweep).into()) {
                let (mut step, is_along_rows) = (self.steps[at], self.steps[at].down == 0);
                let (lines, costs) = match is_along_rows {
                    true => {
                        T::transpose(simd, &planes[at], &mut columns);
                        (step.down, step.right) = (step.right, 0);
                        (&mut columns, costs_by_column.as_ref())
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
                    T::transpose(simd, &columns, &mut planes[at]);
                }
                to_turn = to_turn.map(|bits| bits | u8::from(gains) << at);
            }
            // A plane that has gained by a turn need not turn back, unless its moves gain too.
            for (way, waiting) in std::mem::take(&mut to_turn).into_iter().enumerate() {
                for from in ones(waiting.into()) {
                    let to = (from + [1, count - 1][way]) & (count - 1);
                    let [source, target] = planes
                        .get_disjoint_mut([from, to])
                        .expect("a turn changes the heading");
                    let blocked = self.footprint.map(|_| &tile.blocked[to]);
                    let gains = turn(simd, (source, target), self.turns[[from, to][way]], blocked);
                    to_turn[way] |= u8::from(gains) << to;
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
        let [left, entered] =
            [place, other].map(|place| self.costs(self.planes.tiles[place].number));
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
        let mut least = T::NEVER;
        for col in 0..SIDE {
            let gained = if line[col] < before[col] {
                line[col]
            } else {
                T::NEVER
            };
            least = if gained < least { gained } else { least };
        }
        self.wake(other, plane, least)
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
        let [left, entered] =
            [place, other].map(|place| self.costs(self.planes.tiles[place].number));
        let (tiles, planes) = self.planes.split::<T>();
        let barred = if step.down == 0 {
            &tiles[other].blocked[plane]
        } else {
            &tiles[other].barred[plane]
        };
        let ends = planes.get_disjoint_mut([place * count + plane, other * count + plane]);
        let ([source, target], mut least) = (ends.expect("the tiles differ"), T::NEVER);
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
            let gains = (offer < *held) & (barred[to] >> entry & 1 == 0);
            let gained = std::hint::select_unpredictable(gains, offer, T::NEVER);
            *held = if gained < *held { gained } else { *held };
            least = if gained < least { gained } else { least };
        }
        match least < T::NEVER {
            true => self.wake(other, plane, least),
            false => Ok(()),
        }
    }
}
